package io.parquetjdbc.session.write;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.commit.ChangeSet;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.Scope;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StorageEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The uncommitted writes of one transaction. Thread-safe. */
final class PendingWrites implements AutoCloseable {
    private final QueryContext context;
    private final ChangeSet changes = new ChangeSet(true);
    private final List<InsertBuffer> buffers = new ArrayList<>();
    private final Map<TableName, InsertTarget> targets = new HashMap<>();
    private final Set<InsertTarget> insertedTargets = new HashSet<>();
    private final Deque<Runnable> undoActions = new ArrayDeque<>();
    private @Nullable Scope firstTarget;
    private boolean closed;

    /** @param context owns the buffered rows, and is closed by {@link #close} */
    PendingWrites(QueryContext context) {
        this.context = context;
    }

    synchronized ListingEditor createEditor(QueryContext statementContext) {
        List<ListingEditor> editors = new ArrayList<>(buffers);
        editors.addFirst(changes.getOverlay(statementContext));
        return (directory, entries, queryContext) -> {
            List<StorageEntry> edited = entries;
            for (ListingEditor editor : editors) {
                edited = editor.editListing(directory, edited, queryContext);
            }
            return edited;
        };
    }

    synchronized @Nullable InsertTarget findTarget(TableName name) {
        return targets.get(name);
    }

    synchronized void putTarget(TableName name, InsertTarget target) {
        targets.put(name, target);
    }

    synchronized void clearTargets() {
        targets.clear();
    }

    synchronized @Nullable InsertBuffer findBuffer(InsertTarget target) {
        for (InsertBuffer buffer : buffers) {
            InsertTarget bufferTarget = buffer.getTarget();
            if (bufferTarget.getScope().getLocation().equals(target.getScope().getLocation())
                    && bufferTarget.getWriter().hasSameLayout(target.getWriter())) {
                return buffer;
            }
        }
        return null;
    }

    synchronized void checkSameStore(Scope target) {
        if (firstTarget == null) {
            firstTarget = target;
        } else if (!firstTarget.equals(target)) {
            ChangeSet.checkSameStore(firstTarget, target);
        }
    }

    synchronized void addUndoAction(Runnable action) {
        undoActions.push(action);
    }

    private void checkOpen() {
        if (closed) {
            throw new ParquetException(ErrorCode.CANCELLED, "The transaction was rolled back while the statement ran");
        }
    }

    /** Takes ownership of the files of a statement other than INSERT. */
    synchronized void addChanges(ChangeSet statementChanges) {
        checkOpen();
        List<InsertBuffer> replacedBuffers = buffers.stream()
                .filter(buffer ->
                        statementChanges.replacesTable(buffer.getTarget().getScope()))
                .toList();
        // Only rows in files can be replaced partition by partition, so the buffer is flushed first.
        flushBuffers(buffer -> !replacedBuffers.contains(buffer)
                && statementChanges.replacesPartOf(buffer.getTarget().getScope()));
        changes.merge(statementChanges);
        replacedBuffers.forEach(this::removeBuffer);
    }

    /** Writes the rows of the matching buffers to files of this transaction. */
    synchronized void flushBuffers(Predicate<InsertBuffer> filter) {
        for (InsertBuffer buffer : buffers.stream().filter(filter).toList()) {
            try (ChangeSet flushedChanges = new ChangeSet(true)) {
                writeRows(buffer, flushedChanges);
                addFlushedRows(buffer.getTarget(), flushedChanges, buffer);
            }
        }
    }

    /** Makes the commit check that the tables of {@code newTargets} still have their layout. */
    synchronized void addInsertedTargets(List<InsertTarget> newTargets) {
        insertedTargets.addAll(newTargets);
    }

    /** Takes ownership of the files of an INSERT, which also contain the rows of {@code flushedBuffer}. */
    synchronized void addFlushedRows(
            InsertTarget target, ChangeSet statementChanges, @Nullable InsertBuffer flushedBuffer) {
        checkOpen();
        insertedTargets.add(target);
        changes.merge(statementChanges);
        if (flushedBuffer != null) {
            removeBuffer(flushedBuffer);
        }
    }

    synchronized void addBufferedRows(InsertTarget target, RowBuffer rows) {
        checkOpen();
        insertedTargets.add(target);
        InsertBuffer buffer = findBuffer(target);
        if (buffer == null) {
            buffer = new InsertBuffer(target, context);
            buffers.add(buffer);
        }
        buffer.append(rows);
    }

    private void removeBuffer(InsertBuffer buffer) {
        buffers.remove(buffer);
        buffer.close();
    }

    private void writeRows(InsertBuffer buffer, ChangeSet output) {
        InsertTarget target = buffer.getTarget();
        target.write(
                BatchInsertSource.ofBatches(target.getColumns(), buffer.readRows())
                        .toQueryPlan(),
                output,
                context);
    }

    synchronized void commit() {
        buffers.forEach(buffer -> writeRows(buffer, changes));
        insertedTargets.stream()
                .filter(target -> !changes.replacesTable(target.getScope()))
                .forEach(target -> target.checkLayoutUnchanged(context));
        changes.commit(context);
        undoActions.clear();
    }

    /** Rolls back all uncommitted writes. */
    @Override
    public synchronized void close() {
        closed = true;
        try (context) {
            while (!undoActions.isEmpty()) {
                undoActions.pop().run();
            }
            changes.close();
        }
    }
}

package io.parquetjdbc.session.write;

import com.google.common.collect.Iterators;
import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.StoredSchema;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.catalog.commit.ChangeSet;
import io.parquetjdbc.catalog.commit.Claim;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.Recovery;
import io.parquetjdbc.catalog.commit.RelativePaths;
import io.parquetjdbc.catalog.commit.Scope;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.KeyResolver;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.vector.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output of one statement. Nothing is visible, even to its transaction, before {@link #complete}; closing it
 * discards any output that was not completed.
 */
public final class StatementOutput implements AutoCloseable {
    /**
     * An INSERT in a transaction is written immediately if its rows and the previously buffered rows exceed this size,
     * or the memory limit divided by {@code MEMORY_LIMIT_DIVISOR}.
     */
    private static final long MAX_BUFFERED_BYTES = 64 << 20;

    private static final int MEMORY_LIMIT_DIVISOR = 8;

    private final Catalog catalog;
    private final StorageView view;
    private final @Nullable PendingWrites transaction;
    private final QueryContext context;
    private final ChangeSet changes;
    private final List<Scope> targets = new ArrayList<>();

    /** The output of the statement of which this is one step, or null. */
    private final @Nullable StatementOutput parent;

    private final List<InsertTarget> insertTargets = new ArrayList<>();
    private boolean isInsert;

    /** Transfers the statement's files or rows to the transaction. */
    private Consumer<PendingWrites> transferToTransaction;

    StatementOutput(Catalog catalog, StorageView view, @Nullable PendingWrites transaction, QueryContext context) {
        this(catalog, view, transaction, null, context);
    }

    private StatementOutput(
            Catalog catalog,
            StorageView view,
            @Nullable PendingWrites transaction,
            @Nullable StatementOutput parent,
            QueryContext context) {
        this.catalog = catalog;
        this.view = view;
        this.transaction = transaction;
        this.parent = parent;
        this.context = context;
        this.changes = new ChangeSet(transaction != null || parent != null);
        this.transferToTransaction = pendingWrites -> pendingWrites.addChanges(changes);
    }

    /** Runs one of several steps of the statement on an output of its own, and takes over its changes. */
    public long runStep(ToLongFunction<StatementOutput> step) {
        try (StatementOutput stepOutput = new StatementOutput(catalog, view, transaction, this, context)) {
            long rowCount = step.applyAsLong(stepOutput);
            stepOutput.targets.forEach(this::addTarget);
            insertTargets.addAll(stepOutput.insertTargets);
            changes.merge(stepOutput.changes);
            return rowCount;
        }
    }

    /** Returns an editor that shows the changes of the transaction, and those of the earlier steps of the statement. */
    public ListingEditor createEditor() {
        ListingEditor transactionEditor = transaction == null ? ListingEditor.NONE : transaction.createEditor(context);
        if (parent == null) {
            return transactionEditor;
        }
        ListingEditor stepEditor = parent.changes.getOverlay(context);
        return (directory, entries, queryContext) -> stepEditor.editListing(
                directory, transactionEditor.editListing(directory, entries, queryContext), queryContext);
    }

    /** Writes the transaction's buffered rows to files, since only files can be rewritten. Call it before {@link #createEditor}. */
    public void flushBufferedRows() {
        if (transaction != null) {
            transaction.flushBuffers(_ -> true);
        }
    }

    public static WriteTarget requireNonExistent(WriteTarget destination) {
        if (destination.isOccupied()) {
            throw ParquetException.exists(destination.getLocation());
        }
        return destination;
    }

    private static void checkNotInLocationTable(WriteTarget destination, String extension) {
        if (extension.equals(".parquet")) {
            destination.checkNotInLocationTable();
        }
    }

    private void addTarget(Scope target, Directory directory) {
        catalog.checkWritable(directory, context);
        addTarget(target);
    }

    private void addTarget(Scope target) {
        if (transaction != null) {
            transaction.checkSameStore(target);
        } else if (!targets.isEmpty()) {
            ChangeSet.checkSameStore(targets.getFirst(), target);
        }
        if (targets.isEmpty() || !targets.getLast().getLocation().equals(target.getLocation())) {
            targets.add(target);
        }
    }

    /** Checks that a file may be written to {@code destination}, and returns a factory for that file. */
    public Supplier<NewFile> openFile(WriteTarget destination, String extension, boolean overwrite) {
        checkNotInLocationTable(destination, extension);
        Scope scope = (overwrite ? destination : requireNonExistent(destination)).getFileScope();
        addTarget(scope, scope.getParent());
        List<StoredFile> replacedFiles = destination.getExistingFile();
        return () -> {
            view.validate(context);
            return changes.createFile(scope, extension, overwrite, replacedFiles, context);
        };
    }

    /** Claims the directory of a new table, and returns a factory that creates a file in a partition. */
    public Function<List<String>, NewFile> createTable(WriteTarget destination, String extension) {
        checkNotInLocationTable(destination, extension);
        return openTable(destination.claimNewTable(extension));
    }

    /** Like {@link #createTable}, but replaces any existing table in the directory. */
    public Function<List<String>, NewFile> replaceTable(WriteTarget destination, String extension) {
        checkNotInLocationTable(destination, extension);
        return openTable(destination.claimExistingTable(extension, view));
    }

    private Function<List<String>, NewFile> openTable(Claim claim) {
        addTarget(claim.scope(), claim.scope().resolve(List.of()));
        changes.claimTable(claim);
        TableDirectory directory = new TableDirectory(claim.scope(), catalog, claim.extension(), claim.files());
        view.validate(context);
        return partition -> directory.createFile(partition, changes, context);
    }

    /**
     * Like {@link #createTable}, but adds files to the existing table in the directory.
     *
     * @param replacesPartitions whether a partition loses its old files when it gets a new one
     */
    public Function<List<String>, NewFile> extendTable(
            WriteTarget destination, String extension, boolean replacesPartitions) {
        Claim table = destination.claimExistingTable(extension, view);
        addTarget(table.scope(), table.scope().resolve(List.of()));
        view.validate(context);
        changes.expectSeveralParts();
        TableDirectory directory = new TableDirectory(table.scope(), catalog, extension, table.files());
        Set<List<String>> replacedPartitions = new HashSet<>();
        return partition -> {
            if (replacesPartitions && replacedPartitions.add(partition)) {
                WriteTarget target = destination;
                for (String name : directory.resolvePartitionPath(partition, context)) {
                    target = target.resolveChild(name);
                }
                changes.claimTable(target.claimExistingTable(extension, view));
            }
            return directory.createFile(partition, changes, context);
        };
    }

    /** Checks that the files of {@code table} may be changed. It must precede each of the methods that do so. */
    public void prepareChange(StoredTable table) {
        addTarget(table.getScope(), table.getScope().resolve(List.of()));
        Recovery.requireNoPendingMoves(view, table.getScope(), context);
        view.validate(context);
    }

    /** Makes the commit fail if another writer adds a file to {@code table}. The statement must replace all its files. */
    public void claimAllFiles(StoredTable table) {
        if (table.hasOwnDirectory()) {
            changes.claimTable(table.claimAllFiles(Claim.Kind.REPLACE, view));
        }
    }

    /** Makes the commit fail if another writer changes {@code table}, whose new rows might duplicate a key. */
    public void guardUniqueKeys(WriteTarget table, TableConstraints constraints) {
        if (!constraints.uniqueKeys().isEmpty()) {
            Recovery.requireNoPendingMoves(view, table.getTableScope(), context);
            changes.guardTable(table.claimUnchanged(view));
        }
    }

    /** Makes the commit fail if another writer changes {@code table}, which has its own directory. */
    public void guardTable(StoredTable table) {
        prepareChange(table);
        changes.guardTable(table.claimAllFiles(Claim.Kind.UNCHANGED, view));
    }

    void removeFile(StoredTable table, StoredTable.TableEntry entry) {
        changes.removeFile(table.getPartialClaim(), entry.path(), entry.file());
    }

    /** Removes the file of {@code entry}, and returns the file that takes its position in the table. */
    public NewFile replaceFile(StoredTable table, StoredTable.TableEntry entry) {
        removeFile(table, entry);
        return changes.createSuccessor(table.getScope(), entry.path(), List.of(entry.file()), context);
    }

    /** Removes the files of {@code entries}, which are in one directory, and returns a part file for their rows. */
    NewFile replaceFiles(StoredTable table, List<StoredTable.TableEntry> entries) {
        entries.forEach(entry -> removeFile(table, entry));
        StoredTable.TableEntry first = entries.getFirst();
        List<StoredFile> files =
                entries.stream().map(StoredTable.TableEntry::file).toList();
        // Any other name describes only the rows of its own file.
        return ChangeSet.isPartFileName(first.file().name())
                ? changes.createSuccessor(table.getScope(), first.path(), files, context)
                : changes.createPartFile(table.getScope(), first.directoryNames(), ".parquet", files, context);
    }

    public void dropTable(StoredTable table) {
        prepareChange(table);
        if (!table.hasOwnDirectory()) {
            table.getEntries().forEach(entry -> removeFile(table, entry));
            return;
        }
        changes.claimTable(table.claimAllFiles(Claim.Kind.DROP, view));
        if (!table.isLocation()) {
            changes.removeDirectory(table.getScope().resolve(List.of()));
        }
    }

    /** Drops {@code table}, and copies its files to the new table at {@code destination}. A file stays a file. */
    public void moveTable(StoredTable table, WriteTarget destination) {
        dropTable(table);
        boolean isOneFile = !table.hasOwnDirectory() && table.getEntries().size() == 1;
        WriteTarget target = isOneFile
                ? requireNonExistent(destination.resolveSibling(destination.getName() + ".parquet"))
                : destination;
        Scope scope = isOneFile ? target.getFileScope() : target.getTableScope();
        if (isOneFile) {
            addTarget(scope, scope.getParent());
        } else {
            openTable(target.claimNewTable(".parquet"));
        }
        for (StoredTable.TableEntry entry : table.getEntries()) {
            context.checkCancelled();
            String path = isOneFile
                    ? scope.path()
                    : RelativePaths.join(
                            String.join("/", entry.directoryNames()),
                            entry.file().name());
            requireNoKeyMaterialFile(entry.file());
            catalog.checkWritable(isOneFile ? scope.getParent() : scope.resolve(entry.directoryNames()), context);
            NewFile file = changes.createSuccessor(scope, path, List.of(entry.file()), context);
            file.copy(entry.file(), 0, entry.file().size(), context);
            file.seal();
        }
        if (table.hasSuccessMarker()) {
            changes.addSuccessMarker(scope);
        }
    }

    /** An encrypted file finds its key material by its own name and directory, so it would be unreadable after a move. */
    private void requireNoKeyMaterialFile(StoredFile file) {
        StoredFile materialFile = file.findSibling(
                KeyResolver.MATERIAL_FILE_PREFIX + file.name() + KeyResolver.MATERIAL_FILE_SUFFIX, context);
        if (materialFile != null) {
            throw ParquetException.unsupported("The keys of " + file.location() + " are in " + materialFile.name()
                    + ", which RENAME TO does not move. Move both files outside SQL");
        }
    }

    /** Removes the marker of {@code schema}, and its directory if nothing else remains in it. */
    public void dropSchema(StoredSchema schema) {
        Claim claim = schema.getPartialClaim();
        addTarget(claim.scope(), claim.scope().resolve(List.of()));
        WriteTarget marker = schema.getMarker();
        marker.getExistingFile()
                .forEach(file -> changes.removeFile(claim, marker.getFileScope().path(), file));
        changes.removeDirectory(claim.scope().resolve(List.of()));
    }

    /** Adds the result of {@code rows}, which has the table's columns, as new files, in a statement that also changes others. */
    public void appendRows(InsertTarget target, QueryPlan rows) {
        insertTargets.add(target);
        target.write(rows, changes, context);
    }

    public void addSuccessMarker(WriteTarget table) {
        changes.addSuccessMarker(table.getTableScope());
    }

    /** Inserts the result of {@code rows}, which has the table's columns, and returns the row count. */
    public long insertRows(InsertTarget target, QueryPlan rows) {
        isInsert = true;
        insertTargets.add(target);
        addTarget(target.getScope(), target.getScope().resolve(List.of()));
        view.validate(context);
        return transaction == null || parent != null
                ? target.write(rows, changes, context)
                : insertBuffered(transaction, target, rows);
    }

    private long insertBuffered(PendingWrites pendingWrites, InsertTarget target, QueryPlan query) {
        InsertBuffer existingBuffer = pendingWrites.findBuffer(target);
        long maxBytes = Math.min(MAX_BUFFERED_BYTES, context.memoryLimit() / MEMORY_LIMIT_DIVISOR)
                - (existingBuffer == null ? 0 : existingBuffer.getRetainedBytes());
        RowBuffer statementRows = InsertBuffer.createRowBuffer(target);
        try (BatchStream rows = PlanExecutor.run(query, context);
                MemoryReservation memory = context.reserve("buffer inserted rows")) {
            while (statementRows.getRetainedBytes() <= maxBytes) {
                Batch batch = rows.next();
                if (batch == null) {
                    // A value that cannot be stored must fail this statement, and not the commit.
                    target.checkStorable(statementRows.asBatch(), context);
                    transferToTransaction = transactionState -> {
                        transactionState.addChanges(changes);
                        transactionState.addBufferedRows(target, statementRows);
                    };
                    return statementRows.size();
                }
                target.getWriter().checkNotNullConstraints(batch);
                statementRows.append(batch, 0, batch.size());
                memory.resize(statementRows.getRetainedBytes());
            }
            long[] rowCount = {statementRows.size()};
            Iterator<Batch> remainingBatches = Stream.generate(rows::next)
                    .takeWhile(Objects::nonNull)
                    .peek(batch -> rowCount[0] += batch.size())
                    .iterator();
            Iterator<Batch> allBatches = Iterators.concat(
                    existingBuffer == null ? Collections.emptyIterator() : existingBuffer.readRows(),
                    InsertBuffer.splitBatch(statementRows.asBatch()),
                    remainingBatches);
            target.write(
                    BatchInsertSource.ofBatches(target.getColumns(), allBatches).toQueryPlan(), changes, context);
            transferToTransaction =
                    transactionState -> transactionState.addFlushedRows(target, changes, existingBuffer);
            return rowCount[0];
        }
    }

    boolean isInsert() {
        return isInsert;
    }

    /** Commits the output or transfers it to the transaction. Throws if the statement has been cancelled. */
    void complete() {
        targets.forEach(target -> Recovery.repairDirectories(view, target, context));
        context.checkCancelled();
        if (transaction != null) {
            transferToTransaction.accept(transaction);
            transaction.addInsertedTargets(insertTargets);
        } else {
            insertTargets.forEach(target -> target.checkLayoutUnchanged(context));
            changes.commit(context);
        }
    }

    @Override
    public void close() {
        changes.close();
    }
}

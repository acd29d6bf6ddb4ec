package io.parquetjdbc.session.write;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableLocks;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The write permission and the uncommitted writes of a connection. Thread-safe. */
public final class Transaction {
    private final boolean writable;
    private volatile ExecutionConfig executionConfig;
    private volatile boolean readOnly;
    private volatile boolean autoCommit = true;

    /** Held by a statement that writes, by a commit, and while a query of a transaction is planned. A rollback does not wait for it. */
    private final ReentrantLock writeLock = new ReentrantLock(true);

    private final InsertTargetCache autoCommitTargetCache = new InsertTargetCache();

    /** Null until a statement of the transaction changes something. */
    private @Nullable PendingWrites pendingWrites;

    public Transaction(boolean writable, ExecutionConfig executionConfig) {
        this.writable = writable;
        this.executionConfig = executionConfig;
    }

    public boolean isWritable() {
        return writable;
    }

    public boolean isAutoCommit() {
        return autoCommit;
    }

    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    public void checkWritable() {
        if (!writable || readOnly) {
            throw new ParquetException(
                    ErrorCode.READ_ONLY,
                    writable
                            ? "The connection was set to read-only"
                            : "The connection is read-only. To write files, connect with the option writable=true");
        }
    }

    /** Sets the configuration for the buffered rows of later transactions. */
    public void setExecutionConfig(ExecutionConfig executionConfig) {
        this.executionConfig = executionConfig;
    }

    /** The caller ends the current transaction before it enables auto-commit. */
    public void setAutoCommit(boolean autoCommit) {
        this.autoCommit = autoCommit;
    }

    private synchronized @Nullable PendingWrites getPendingWrites() {
        return pendingWrites;
    }

    /** Returns null in auto-commit mode. */
    private synchronized @Nullable PendingWrites getOrCreatePendingWrites() {
        if (pendingWrites == null && !autoCommit) {
            pendingWrites = new PendingWrites(new QueryContext(executionConfig, new CancellationToken(null)));
        }
        return pendingWrites;
    }

    private synchronized @Nullable PendingWrites detachPendingWrites() {
        PendingWrites detachedWrites = pendingWrites;
        pendingWrites = null;
        return detachedWrites;
    }

    /** Returns an editor that adds the transaction's uncommitted writes to a statement's listings. */
    public ListingEditor createEditor(QueryContext context) {
        PendingWrites writes = getPendingWrites();
        return writes == null ? ListingEditor.NONE : writes.createEditor(context);
    }

    /**
     * Runs {@code action}, the listings of a read-only statement, so that no write or commit of this transaction
     * interleaves.
     */
    public <T> T runListings(QueryContext context, Supplier<T> action) {
        if (autoCommit) {
            return action.get();
        }
        CancellableLocks.acquireLock(writeLock, context);
        try {
            return action.get();
        } finally {
            writeLock.unlock();
        }
    }

    /** Registers {@code action} to undo an in-memory change on rollback. Does nothing in auto-commit mode. */
    public void addUndoAction(Runnable action) {
        PendingWrites writes = getOrCreatePendingWrites();
        if (writes != null) {
            writes.addUndoAction(action);
        }
    }

    /**
     * Runs a statement that writes, and commits it or adds it to the transaction.
     *
     * @param statement writes to its output argument and returns its row counts; retried if its listings were
     *     inconsistent
     */
    public long[] runWriteStatement(
            Catalog catalog, QueryContext context, BiFunction<StorageView, StatementOutput, long[]> statement) {
        CancellableLocks.acquireLock(writeLock, context);
        try {
            PendingWrites writes = getOrCreatePendingWrites();
            Map.Entry<StatementOutput, long[]> result = StorageView.readConsistently(context, view -> {
                StatementOutput output = new StatementOutput(catalog, view, writes, context);
                try {
                    long[] rowCounts = statement.apply(view, output);
                    view.validate(context);
                    return Map.entry(output, rowCounts);
                } catch (RuntimeException | Error e) {
                    output.close();
                    clearTargets();
                    throw e;
                }
            });
            try (StatementOutput output = result.getKey()) {
                output.complete();
            }
            if (result.getKey().isInsert()) {
                autoCommitTargetCache.refreshVersion();
            } else {
                clearTargets();
            }
            return result.getValue();
        } finally {
            writeLock.unlock();
        }
    }

    /** Any statement but a successful INSERT may have changed a table's layout, or have failed because another writer did. */
    private void clearTargets() {
        autoCommitTargetCache.clear();
        PendingWrites writes = getPendingWrites();
        if (writes != null) {
            writes.clearTargets();
        }
    }

    /** A resolved target, and the number of files in its table. */
    public record ResolvedTarget(InsertTarget target, int fileCount) {}

    /** Returns the target of an earlier INSERT if it is still valid, and else resolves it. Returns null if {@code resolver} does. */
    public @Nullable InsertTarget getInsertTarget(
            TableName name, Supplier<@Nullable ResolvedTarget> resolver, QueryContext context) {
        PendingWrites writes = getPendingWrites();
        InsertTarget cachedTarget =
                writes != null ? writes.findTarget(name) : autoCommitTargetCache.findTarget(name, context);
        if (cachedTarget != null) {
            return cachedTarget;
        }
        long startNanos = System.nanoTime();
        ResolvedTarget resolved = resolver.get();
        if (resolved == null) {
            return null;
        } else if (writes != null) {
            writes.putTarget(name, resolved.target());
        } else {
            autoCommitTargetCache.put(name, resolved.target(), resolved.fileCount(), System.nanoTime() - startNanos);
        }
        return resolved.target();
    }

    /**
     * Commits the transaction, or rolls it back on failure. An interrupt does not stop the commit, and its status is
     * preserved.
     */
    public void commit() {
        boolean wasInterrupted = Thread.interrupted();
        writeLock.lock();
        try (PendingWrites writes = detachPendingWrites()) {
            autoCommitTargetCache.clear();
            if (writes != null) {
                writes.commit();
            }
        } finally {
            writeLock.unlock();
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public void rollback() {
        PendingWrites writes = detachPendingWrites();
        if (writes != null) {
            writes.close();
        }
    }
}

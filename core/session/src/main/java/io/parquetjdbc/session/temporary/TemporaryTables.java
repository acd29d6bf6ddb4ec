package io.parquetjdbc.session.temporary;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableLocks;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.QueryContext;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The temporary tables of one connection. Writes run one at a time, and reads never wait for them. Thread-safe. */
public final class TemporaryTables {
    public static final String SCHEMA = "temp";

    private final ReentrantLock writeLock = new ReentrantLock(true);
    private TemporaryCatalog published = new TemporaryCatalog();

    /** The tables before the first write of the current transaction, if it has had one. */
    private @Nullable TemporaryCatalog savepoint;

    /** The tables as the running write sees them, and the token that identifies its statement. */
    private @Nullable TemporaryCatalog working;

    private @Nullable CancellationToken writerToken;
    private boolean closed;

    /** Returns whether {@code name} is unqualified, or qualified as a temporary table is in DuckDB or PostgreSQL. */
    public static boolean acceptsName(TableName name) {
        return !name.isPath()
                && (name.parts().size() == 1
                        || switch (name.getSchema().toLowerCase(Locale.ROOT)) {
                            case SCHEMA, SCHEMA + "/" + Catalog.DEFAULT_SCHEMA, "pg_temp" -> true;
                            default -> false;
                        });
    }

    private TemporaryCatalog getCatalog(QueryContext context) {
        return working != null && context.cancellation().equals(writerToken) ? working : published;
    }

    /** Returns the table {@code name}, which is valid until {@code context} closes, or null. */
    public synchronized @Nullable TemporaryTable acquireTable(TableName name, QueryContext context) {
        TemporaryTable table = acceptsName(name) ? getCatalog(context).findTable(name.getAlias()) : null;
        if (table != null) {
            table.retain();
            context.onClose(table::release);
        }
        return table;
    }

    public synchronized boolean hasTable(TableName name) {
        return acceptsName(name) && published.findTable(name.getAlias()) != null;
    }

    public synchronized List<String> listNames() {
        return published.listTables().stream().map(TemporaryTable::name).toList();
    }

    /**
     * Runs {@code statement}, which may call {@link #putTable} and {@link #removeTable}. Other statements see its changes
     * only if it succeeds.
     *
     * @param transactionJoiner arranges a call of {@link #endTransaction}, or returns false in auto-commit mode
     */
    public <T> T runWrite(QueryContext context, BooleanSupplier transactionJoiner, Supplier<T> statement) {
        CancellableLocks.acquireLock(writeLock, context);
        try {
            startWrite(context.cancellation());
            T result = statement.get();
            context.checkCancelled();
            publishChanges(transactionJoiner);
            return result;
        } finally {
            discardChanges();
            writeLock.unlock();
        }
    }

    private synchronized void startWrite(CancellationToken token) {
        if (!closed) {
            published.retain();
            working = published;
            writerToken = token;
        }
    }

    private TemporaryCatalog getWorkingCatalog() {
        if (working == null) {
            throw new ParquetException(ErrorCode.CANCELLED, "The transaction was rolled back while the statement ran");
        }
        return working;
    }

    /** Adds {@code table}, or replaces the table of its name. */
    public synchronized void putTable(TemporaryTable table) {
        TemporaryCatalog previous = getWorkingCatalog();
        working = previous.withTable(table.name(), table);
        previous.release();
    }

    public synchronized void removeTable(String name) {
        TemporaryCatalog previous = getWorkingCatalog();
        working = previous.withTable(name, null);
        previous.release();
    }

    private synchronized void publishChanges(BooleanSupplier transactionJoiner) {
        TemporaryCatalog previous = published;
        published = getWorkingCatalog();
        working = null;
        if (savepoint == null && transactionJoiner.getAsBoolean()) {
            savepoint = previous;
        } else {
            previous.release();
        }
    }

    private synchronized void discardChanges() {
        TemporaryCatalog discarded = working;
        working = null;
        writerToken = null;
        if (discarded != null) {
            discarded.release();
        }
    }

    public synchronized void endTransaction(boolean isCommitted) {
        TemporaryCatalog obsolete = savepoint;
        savepoint = null;
        if (obsolete == null) {
            return;
        } else if (!isCommitted) {
            discardChanges();
            TemporaryCatalog restored = obsolete;
            obsolete = published;
            published = restored;
        }
        obsolete.release();
    }

    /** Moves all rows to disk, which frees their memory in the pool in which they were created. */
    public void spillTables() {
        List<TemporaryTable> tables;
        synchronized (this) {
            tables = published.listTables();
        }
        tables.forEach(table -> table.getSegments().forEach(Segment::spill));
    }

    /** Drops all tables. Later writes fail. */
    public synchronized void close() {
        closed = true;
        endTransaction(/* isCommitted= */ false);
        discardChanges();
        TemporaryCatalog previous = published;
        published = new TemporaryCatalog();
        previous.release();
    }
}

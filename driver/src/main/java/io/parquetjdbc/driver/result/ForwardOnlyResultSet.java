package io.parquetjdbc.driver.result;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.vector.Batch;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** A result set that reads each batch of its stream once, without copying it. */
public final class ForwardOnlyResultSet extends VectorResultSet {
    private @Nullable Batch prefetchedBatch;

    /** Waits for the first batch, so that most errors come from the call that ran the statement. */
    public ForwardOnlyResultSet(
            @Nullable AvaticaStatement statement,
            QueryResult result,
            ResultOptions resultOptions,
            CancellationToken cancellation)
            throws SQLException {
        super(statement, result, resultOptions, cancellation);
        prefetchedBatch = fetchBatch();
    }

    /** Creates a result set that belongs to no statement. */
    public ForwardOnlyResultSet(QueryResult result, ResultOptions resultOptions) throws SQLException {
        this(null, result, resultOptions, new CancellationToken(null));
    }

    @Override
    boolean advanceBatch() throws SQLException {
        checkOpen();
        precedingRowCount += batchSize;
        clearCurrentRow();
        Batch batch = prefetchedBatch != null && !cancellation.isCancelled() ? prefetchedBatch : fetchBatch();
        prefetchedBatch = null;
        if (batch == null) {
            return false;
        }
        loadBatch(batch, 0);
        return true;
    }

    /** On the last row of a batch, copies that batch and prefetches the next one. */
    @Override
    public boolean isLast() throws SQLException {
        checkOpen();
        if (batchSize == 0 || row + 1 < batchSize || prefetchedBatch != null) {
            return false;
        }
        loadBatch(getCurrentBatch().copy(), row);
        prefetchedBatch = fetchBatch();
        return prefetchedBatch == null;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return prefetchedBatch != null && batchSize == 0;
    }

    @Override
    void releaseRows() {
        prefetchedBatch = null;
    }

    @Override
    public int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        if (direction != FETCH_FORWARD) {
            throw SqlExceptions.of(
                    ErrorCode.INVALID_ARGUMENT,
                    "The fetch direction of a forward-only result must be FETCH_FORWARD, not " + direction);
        }
    }

    @Override
    public int getFetchDirection() throws SQLException {
        checkOpen();
        return FETCH_FORWARD;
    }

    private SQLException createScrollError(String methodName) throws SQLException {
        checkOpen();
        return SqlExceptions.createUnsupportedError(
                methodName + " on a forward-only result set",
                "Create the statement with ResultSet.TYPE_SCROLL_INSENSITIVE");
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw createScrollError("beforeFirst()");
    }

    @Override
    public void afterLast() throws SQLException {
        throw createScrollError("afterLast()");
    }

    @Override
    public boolean first() throws SQLException {
        throw createScrollError("first()");
    }

    @Override
    public boolean last() throws SQLException {
        throw createScrollError("last()");
    }

    @Override
    public boolean previous() throws SQLException {
        throw createScrollError("previous()");
    }

    @Override
    public boolean absolute(int rowNumber) throws SQLException {
        throw createScrollError("absolute()");
    }

    @Override
    public boolean relative(int offset) throws SQLException {
        throw createScrollError("relative()");
    }
}

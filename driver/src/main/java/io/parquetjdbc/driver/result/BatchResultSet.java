package io.parquetjdbc.driver.result;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.LeakedResultCleaner;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.ResultField;
import io.parquetjdbc.vector.Batch;
import java.sql.SQLException;
import java.time.ZoneId;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** The stream of a result set, its current batch, and its position in that batch. Subclasses move between batches. */
abstract class BatchResultSet extends ColumnLabelResultSet implements ResultBatches {
    private static final ColumnAccessor[] NO_ROW = {};

    final CancellationToken cancellation;
    private final BatchStream stream;
    private final ZoneId timeZone;
    private final ColumnAccessor[] columns;
    /**
     * Equal to {@code columns} while there is a current row and empty otherwise, so that one bounds check validates
     * both the position and the column index.
     */
    private ColumnAccessor[] currentColumns = NO_ROW;

    private @Nullable Batch currentBatch;
    private boolean isExhausted;
    private boolean closed;
    private @Nullable SQLException failure;
    /** The number of rows before the current batch, or before the position if there is no current row. */
    long precedingRowCount;
    /** The number of rows in the current batch, or 0 if there is no current row. */
    int batchSize;
    /** The current row's index in its batch. */
    int row;

    BatchResultSet(
            @Nullable AvaticaStatement statement,
            QueryResult result,
            ResultOptions resultOptions,
            CancellationToken cancellation)
            throws SQLException {
        super(
                statement,
                ResultField.getFields(result.columns()),
                new ParquetResultSetMetaData(result.columns(), resultOptions));
        this.stream = LeakedResultCleaner.registerResult(this, result.rows());
        this.cancellation = cancellation;
        this.timeZone = resultOptions.zone();
        this.columns = result.columns().stream()
                .map(column -> new ColumnAccessor(column.field(), resultOptions))
                .toArray(ColumnAccessor[]::new);
        cancellation.pause();
    }

    /** Returns the next batch of the stream, or null at its end. It is valid until the next call. */
    final @Nullable Batch fetchBatch() throws SQLException {
        if (failure != null) {
            throw failure;
        } else if (isExhausted) {
            return null;
        }
        cancellation.resume();
        try {
            Batch batch = SqlExceptions.translateExceptionsNullable(stream::next);
            if (batch == null) {
                isExhausted = true;
                stream.close();
            }
            return batch;
        } catch (SQLException e) {
            throw abortStream(e);
        } finally {
            cancellation.pause();
        }
    }

    /** Closes the stream, makes every later fetch throw {@code cause}, and returns {@code cause}. */
    final SQLException abortStream(SQLException cause) {
        failure = cause;
        stream.close();
        return cause;
    }

    @Override
    public final boolean next() throws SQLException {
        if (row + 1 < batchSize && !cancellation.isCancelled()) {
            row++;
            return true;
        }
        return advanceBatch();
    }

    @Override
    public final BatchStream readBatches() {
        return new ResultSetBatchStream(this);
    }

    @Override
    public final ZoneId getTimeZone() {
        return timeZone;
    }

    /** Implements {@link #next} when the current batch has no further row, or the statement is cancelled. */
    abstract boolean advanceBatch() throws SQLException;

    /** Makes row {@code rowInBatch} of {@code batch} the current row. */
    final void loadBatch(Batch batch, int rowInBatch) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].loadVector(batch.column(i));
        }
        currentBatch = batch;
        currentColumns = columns;
        batchSize = batch.size();
        row = rowInBatch;
    }

    /** Returns the batch of the current row, which must exist. */
    final Batch getCurrentBatch() {
        return requireNonNull(currentBatch);
    }

    final void clearCurrentRow() {
        currentColumns = NO_ROW;
        batchSize = 0;
        row = 0;
    }

    /** Releases the rows that a subclass retains. */
    abstract void releaseRows();

    @Override
    public final void close() {
        // Closing again must not trigger closeOnCompletion, since the statement may have a newer result.
        if (closed) {
            return;
        }
        closed = true;
        clearCurrentRow();
        stream.close();
        releaseRows();
        super.close();
    }

    @Override
    protected final void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlExceptions.createWrongStateError("The result set is closed");
        }
    }

    @Override
    public final int getRow() throws SQLException {
        checkOpen();
        return batchSize == 0 ? 0 : (int) Math.min(Integer.MAX_VALUE, precedingRowCount + row + 1);
    }

    @Override
    public final boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public final boolean isAfterLast() throws SQLException {
        checkOpen();
        return batchSize == 0 && precedingRowCount > 0;
    }

    @Override
    public final void setFetchSize(int rowCount) throws SQLException {
        SqlExceptions.checkNotNegative("fetch size", rowCount);
        super.setFetchSize(rowCount);
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        return SqlExceptions.unwrap(this, type);
    }

    @Override
    public final int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }

    final ColumnAccessor getColumnAccessor(int index) throws SQLException {
        ColumnAccessor[] accessors = currentColumns;
        if (index < 1 || index > accessors.length) {
            checkOpen();
            throw batchSize == 0
                    ? new SQLException(
                            "The result set is not on a row; call next() and check that it returns true", "24000")
                    : SqlExceptions.createInvalidIndexError("column", index, columns.length);
        }
        return accessors[index - 1];
    }
}

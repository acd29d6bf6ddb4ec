package io.parquetjdbc.driver.result;

import io.parquetjdbc.buffer.RandomAccessRows;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.runtime.LeakedResultCleaner;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.vector.Batch;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaStatement;

/** A result set that stores the rows of its stream as the cursor first reaches them, so that it can move to any row. */
public final class ScrollableResultSet extends VectorResultSet {
    private final QueryContext storageContext;
    private final RandomAccessRows storedRows;

    private ScrollableResultSet(
            AvaticaStatement statement, QueryResult result, ResultOptions resultOptions, QueryContext storageContext)
            throws SQLException {
        super(statement, result, resultOptions, storageContext.cancellation());
        this.storageContext = storageContext;
        this.storedRows = new RandomAccessRows(
                result.columns().stream().map(column -> column.field().type()).toList(), storageContext);
        storageContext.onClose(LeakedResultCleaner.registerCloseAction(this, storageContext::close));
    }

    /**
     * Creates a result set and waits for its first batch, so that most errors come from the call that ran the statement. The return
     * type lets callers be verified without loading this class.
     *
     * @param storageContext the context of the stored rows, which outlive the query's own. It must have the query's cancellation
     *     token, and is closed with the result set.
     */
    public static VectorResultSet open(
            AvaticaStatement statement, QueryResult result, ResultOptions resultOptions, QueryContext storageContext)
            throws SQLException {
        try {
            ScrollableResultSet resultSet = new ScrollableResultSet(statement, result, resultOptions, storageContext);
            resultSet.fetchRows(1);
            return resultSet;
        } catch (SQLException e) {
            storageContext.close();
            throw e;
        }
    }

    /**
     * Fetches until {@code minRowCount} rows are stored or the stream ends, and returns the number of stored rows. Storing
     * invalidates the current batch, so it clears the current row. After a failure the cursor is before the first row.
     */
    private long fetchRows(long minRowCount) throws SQLException {
        checkOpen();
        clearCurrentRow();
        precedingRowCount = 0;
        while (storedRows.getRowCount() < minRowCount) {
            Batch batch = fetchBatch();
            if (batch == null) {
                break;
            }
            cancellation.resume();
            try {
                SqlExceptions.run(() -> storedRows.append(batch));
            } catch (SQLException e) {
                throw abortStream(e);
            } finally {
                cancellation.pause();
            }
        }
        return storedRows.getRowCount();
    }

    /** Returns the 1-based number of the current row, 0 before the first row, or the row count plus 1 after the last. */
    private long getRowNumber() {
        return batchSize == 0 && precedingRowCount == 0 ? 0 : precedingRowCount + row + 1;
    }

    /** Moves to the 1-based {@code rowNumber}, or to the nearer end if there is no such row, and returns whether there is. */
    private boolean moveToRow(long rowNumber) throws SQLException {
        long rowInBatch = rowNumber - 1 - precedingRowCount;
        if (rowInBatch >= 0 && rowInBatch < batchSize && !cancellation.isCancelled()) {
            row = (int) rowInBatch;
            return true;
        }
        long rowCount = fetchRows(rowNumber);
        if (rowNumber < 1 || rowNumber > rowCount) {
            precedingRowCount = rowNumber < 1 ? 0 : rowCount;
            return false;
        }
        RandomAccessRows.Page page = SqlExceptions.translateExceptions(() -> storedRows.readPage(rowNumber - 1));
        precedingRowCount = page.firstRowIndex();
        loadBatch(page.rows(), (int) (rowNumber - 1 - precedingRowCount));
        return true;
    }

    @Override
    boolean advanceBatch() throws SQLException {
        return relative(1);
    }

    @Override
    public boolean previous() throws SQLException {
        return relative(-1);
    }

    @Override
    public boolean relative(int offset) throws SQLException {
        return moveToRow(getRowNumber() + offset);
    }

    @Override
    public boolean absolute(int rowNumber) throws SQLException {
        return moveToRow(rowNumber >= 0 ? rowNumber : fetchRows(Long.MAX_VALUE) + 1 + rowNumber);
    }

    @Override
    public boolean first() throws SQLException {
        return absolute(1);
    }

    @Override
    public boolean last() throws SQLException {
        return absolute(-1);
    }

    @Override
    public void beforeFirst() throws SQLException {
        moveToRow(0);
    }

    @Override
    public void afterLast() throws SQLException {
        moveToRow(Long.MAX_VALUE);
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return getRowNumber() == 0 && storedRows.getRowCount() > 0;
    }

    @Override
    public boolean isLast() throws SQLException {
        checkOpen();
        long rowNumber = getRowNumber();
        if (rowNumber == 0 || rowNumber != storedRows.getRowCount()) {
            return false;
        }
        boolean isLast = fetchRows(rowNumber + 1) == rowNumber;
        moveToRow(rowNumber);
        return isLast;
    }

    @Override
    void releaseRows() {
        storageContext.close();
    }

    @Override
    public int getType() {
        return TYPE_SCROLL_INSENSITIVE;
    }

    /** A hint: stored rows are read equally fast in both directions. */
    @Override
    public void setFetchDirection(int direction) throws SQLException {
        SqlExceptions.checkFetchDirection(direction);
        super.setFetchDirection(direction);
    }
}

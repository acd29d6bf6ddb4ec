package io.parquetjdbc.driver.result;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.Vector;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows after the cursor of a result set. It advances that cursor, so timeouts and cancellation apply as they do to JDBC calls. */
final class ResultSetBatchStream implements BatchStream {
    private final BatchResultSet resultSet;

    ResultSetBatchStream(BatchResultSet resultSet) {
        this.resultSet = resultSet;
    }

    @Override
    public @Nullable Batch next() {
        try {
            if (!resultSet.next()) {
                return null;
            }
        } catch (SQLException e) {
            throw SqlExceptions.toParquetException(e);
        }
        Batch batch = resultSet.getCurrentBatch();
        int firstRow = resultSet.row;
        resultSet.row = batch.size() - 1;
        if (firstRow == 0) {
            return batch;
        }
        int rowCount = batch.size() - firstRow;
        Vector[] columns = new Vector[batch.columnCount()];
        Arrays.setAll(columns, i -> batch.column(i).copyRangeOver(firstRow, rowCount, null));
        return new Batch(rowCount, columns);
    }

    @Override
    public void close() {
        resultSet.close();
    }
}

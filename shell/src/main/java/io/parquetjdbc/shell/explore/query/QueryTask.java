package io.parquetjdbc.shell.explore.query;

import io.parquetjdbc.shell.layout.Quantities;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One execution of a query, which another thread can cancel. */
final class QueryTask {
    private final String sql;
    private final int maxValueLength;
    private volatile QueryState state = new QueryState.Running();
    private volatile @Nullable Statement runningStatement;
    private volatile boolean isCancelled;
    private volatile long retainedBytes;

    QueryTask(String sql, int maxValueLength) {
        this.sql = sql;
        this.maxValueLength = maxValueLength;
    }

    QueryState getState() {
        return isCancelled ? new QueryState.Failed("Cancelled. Press R to read again.", null) : state;
    }

    boolean isFinished() {
        return !(state instanceof QueryState.Running);
    }

    long getRetainedBytes() {
        return retainedBytes;
    }

    void run(Connection connection) {
        QueryState outcome = new QueryState.Failed("The query ended with an internal error", null);
        try (Statement statement = connection.createStatement()) {
            runningStatement = statement;
            if (!isCancelled) {
                outcome = new QueryState.Succeeded(readRows(statement.executeQuery(sql)));
            }
        } catch (SQLException e) {
            outcome = new QueryState.Failed(String.valueOf(e.getMessage()), e.getSQLState());
        } catch (RuntimeException | OutOfMemoryError e) {
            // The thread's default handler would print an unescaped stack trace over the screen.
            outcome = new QueryState.Failed(e.toString(), null);
        } finally {
            runningStatement = null;
            state = outcome;
        }
    }

    private List<Row> readRows(ResultSet result) throws SQLException {
        ResultSetMetaData metadata = result.getMetaData();
        List<String> labels = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            labels.add(metadata.getColumnLabel(i));
        }
        List<Row> rows = new ArrayList<>();
        long byteCount = 2L * sql.length();
        while (!isCancelled && result.next()) {
            List<@Nullable String> values = new ArrayList<>(labels.size());
            for (int i = 1; i <= labels.size(); i++) {
                String value = result.getString(i);
                values.add(value == null ? null : truncateValue(value));
                byteCount += 64 + (value == null ? 0 : 2L * Math.min(value.length(), maxValueLength));
            }
            rows.add(new Row(labels, values));
        }
        retainedBytes = byteCount;
        return rows;
    }

    private String truncateValue(String value) {
        return value.length() <= maxValueLength
                ? value
                : value.substring(0, value.offsetByCodePoints(maxValueLength, -1)) + "... ("
                        + Quantities.formatCount(value.length(), "character") + ")";
    }

    /** Cancels the query. A call between the creation of its statement and the execution is lost, so callers repeat it. */
    void cancel() {
        isCancelled = true;
        Statement statement = runningStatement;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException _) {
            // The statement has been closed, so there is nothing to cancel.
        }
    }
}

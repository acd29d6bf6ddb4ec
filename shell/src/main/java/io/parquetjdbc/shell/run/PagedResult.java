package io.parquetjdbc.shell.run;

import io.parquetjdbc.shell.sql.SqlToken;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;

/** A result at the prompt that is printed one screen at a time. It stays open until it ends or the next statement starts. */
final class PagedResult implements AutoCloseable {
    /** The statements whose results are bounded by the catalog, the plan, or a limit that the user wrote. */
    private static final Pattern BOUNDED_STATEMENT = Pattern.compile(
            "(?is)^(DESC|DESCRIBE|SHOW|EXPLAIN|SUMMARIZE)\\b|\\b(LIMIT\\s+\\d+(\\s+OFFSET\\s+\\d+)?|ROWS?\\s+ONLY)\\s*$");

    private final Statement statement;
    private final ResultSet rows;
    /** Whether {@link #rows} is on a row that has not been printed. */
    private boolean hasPendingRow;

    private long printedRowCount;
    private long pageEndIndex;

    /** Takes ownership of {@code statement}, which has a result set. */
    PagedResult(Statement statement) throws SQLException {
        this.statement = statement;
        this.rows = statement.getResultSet();
        this.hasPendingRow = rows.next();
    }

    static boolean isBounded(String sql) {
        return BOUNDED_STATEMENT.matcher(SqlToken.removeComments(sql)).find();
    }

    Statement getStatement() {
        return statement;
    }

    boolean hasMoreRows() {
        return hasPendingRow;
    }

    long getPrintedRowCount() {
        return printedRowCount;
    }

    /** Returns the result, positioned on its next unprinted row if {@link #hasMoreRows}. */
    ResultSet getResultSet() {
        return rows;
    }

    /** Returns a view of the next {@code maxRowCount} rows. */
    ResultSet openPage(long maxRowCount) {
        pageEndIndex = printedRowCount + Math.min(maxRowCount, Long.MAX_VALUE - printedRowCount);
        return ResultSetProxies.overrideNext(rows, this::advanceRow);
    }

    private boolean advanceRow() throws SQLException {
        hasPendingRow = hasPendingRow || rows.next();
        if (!hasPendingRow || printedRowCount == pageEndIndex) {
            return false;
        }
        hasPendingRow = false;
        printedRowCount++;
        return true;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}

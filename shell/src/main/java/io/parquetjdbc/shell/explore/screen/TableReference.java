package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.QueryState;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.sql.SqlQuoting;
import java.util.List;
import java.util.regex.Pattern;

/** A table of the connection, and the queries on it. */
record TableReference(String schema, String name) {
    private static final String UNKNOWN_TABLE_STATE = "42P01";

    /** Whether {@code failure} of {@code parquet_files} means that the table has another format, such as CSV. */
    static boolean hasNoParquetFiles(QueryState.Failed failure) {
        return UNKNOWN_TABLE_STATE.equals(failure.sqlState());
    }

    String getDisplayName() {
        return schema.equals("main") ? name : schema + "." + name;
    }

    /** Whether this table is {@code file} itself, as opposed to a directory that contains it. */
    boolean isNamedAfter(FileReference file) {
        String directory = schema.equals("main") ? "" : schema + "/";
        return file.path().matches(Pattern.quote(directory + name) + "(\\.[^/]*)?");
    }

    /** Returns a query that reads no footer. */
    String getFilesQuery() {
        return "SELECT file_name, size FROM parquet_files(" + SqlQuoting.quoteString(getDisplayName()) + ")";
    }

    String getSizeQuery() {
        return "SELECT count(*) AS file_count, sum(size) AS size FROM (" + getFilesQuery() + ")";
    }

    Node createNode() {
        return new Node(getDisplayName(), this::readSummary, List.of(new FilesScreen(this), createRowsScreen()));
    }

    Screen createRowsScreen() {
        return new RowsScreen(
                new RowRange.OfTable(SqlQuoting.quoteIdentifier(schema) + "." + SqlQuoting.quoteIdentifier(name)));
    }

    private List<String> readSummary(QueryCache queries) {
        List<Row> files = queries.requireRows(getFilesQuery());
        return List.of(
                Quantities.formatCount(files.size(), "file"),
                Quantities.formatBytes(
                        files.stream().mapToLong(file -> file.getLong("size")).sum()));
    }
}

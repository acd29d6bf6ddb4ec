package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.sql.SqlQuoting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Parquet file, by its path from the location, and the queries on its footer. */
record FileReference(String path) {
    /** A column that has values, as opposed to a group. {@code id} is its {@code column_id}. */
    record Leaf(int id, String path, String sqlType) {}

    String getName() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Returns the call of the table function {@code functionName} on this file, with {@code options} of the form {@code name = value}. */
    String createCall(String functionName, String... options) {
        return functionName
                + Stream.concat(Stream.of(SqlQuoting.quoteString(path)), Stream.of(options))
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    String getFooterQuery() {
        return "FROM " + createCall("parquet_files");
    }

    Row readFooter(QueryCache queries) {
        return queries.requireRows(getFooterQuery()).getFirst();
    }

    List<Row> readSchema(QueryCache queries) {
        return queries.requireRows("SELECT * EXCLUDE (file_name) FROM " + createCall("parquet_schema"));
    }

    List<Leaf> readLeaves(QueryCache queries) {
        List<Leaf> leaves = new ArrayList<>();
        for (Row element : readSchema(queries)) {
            if (element.findText("type") != null) {
                leaves.add(new Leaf(leaves.size(), element.getText("path"), element.getText("sql_type")));
            }
        }
        return leaves;
    }

    List<Row> readRowGroups(QueryCache queries) {
        return queries.requireRows("SELECT * EXCLUDE (file_name) FROM " + createCall("parquet_row_groups"));
    }

    /** Returns the column chunks of {@code leaf}, one for each row group. */
    List<Row> readChunks(QueryCache queries, Leaf leaf) {
        return queries.requireRows(
                "SELECT * EXCLUDE (file_name) FROM " + createCall("parquet_column_chunks", "column_id = " + leaf.id()));
    }

    Node createNode() {
        return new Node(
                getName(),
                this::readSummary,
                List.of(
                        new ColumnsScreen(this, null),
                        new RowGroupsScreen(this),
                        new SchemaScreen(this),
                        new RowsScreen(new RowRange.OfFile(this, 0, null)),
                        new MetadataScreen(this)));
    }

    private List<String> readSummary(QueryCache queries) {
        Row footer = readFooter(queries);
        return List.of(
                Quantities.formatBytes(footer.getLong("size")),
                Quantities.formatCount(footer.getLong("num_rows"), "row"),
                Quantities.formatCount(footer.getLong("num_row_groups"), "row group"),
                Quantities.formatCount(footer.getLong("num_columns"), "column"));
    }

    /** Returns the node of {@code rowGroup}, a row of {@link #readRowGroups}. */
    Node createRowGroupNode(Row rowGroup) {
        long id = rowGroup.getLong("row_group_id");
        long rowCount = rowGroup.getLong("num_rows");
        List<String> summary = List.of(
                Quantities.formatBytes(rowGroup.getLong("total_compressed_size")),
                Quantities.formatCount(rowCount, "row") + " from row "
                        + Quantities.formatCount(rowGroup.getLong("first_row")));
        return new Node(
                "row group " + id,
                _ -> summary,
                List.of(
                        new ColumnsScreen(this, id),
                        new RowsScreen(new RowRange.OfFile(this, rowGroup.getLong("first_row"), rowCount))));
    }

    Node createColumnNode(Leaf leaf) {
        return new Node(
                leaf.path(),
                queries -> {
                    List<Row> chunks = readChunks(queries, leaf);
                    return List.of(
                            leaf.sqlType(),
                            Quantities.formatBytes(chunks.stream()
                                    .mapToLong(chunk -> chunk.getLong("total_compressed_size"))
                                    .sum()),
                            Quantities.formatCount(
                                    chunks.stream()
                                            .mapToLong(chunk -> chunk.getLong("num_values"))
                                            .sum(),
                                    "value"));
                },
                List.of(new ColumnRangesScreen(this, leaf)));
    }
}

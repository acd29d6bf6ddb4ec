package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A column chunk, and the queries on it. */
record ChunkReference(FileReference file, long rowGroupId, FileReference.Leaf leaf) {
    /** The select list of a chunk function, without the columns that are the same in all rows. */
    static final String SELECT_LIST = "* EXCLUDE (file_name, row_group_id, path_in_schema)";

    String createCall(String functionName) {
        return file.createCall(functionName, "row_group_id = " + rowGroupId, "column_id = " + leaf.id());
    }

    List<Row> readRows(QueryCache queries, String functionName) {
        return queries.requireRows("SELECT " + SELECT_LIST + " FROM " + createCall(functionName));
    }

    /** Returns the chunk's row of {@code parquet_column_chunks}. */
    Row readMetadata(QueryCache queries) {
        return readRows(queries, "parquet_column_chunks").getFirst();
    }

    Node createNode(String title) {
        return new Node(
                title,
                this::readSummary,
                List.of(
                        new PagesScreen(this),
                        new DictionaryScreen(this),
                        new ColumnIndexScreen(this),
                        new OffsetIndexScreen(this),
                        new BloomFilterScreen(this)));
    }

    private List<String> readSummary(QueryCache queries) {
        Row chunk = readMetadata(queries);
        long size = chunk.getLong("total_compressed_size");
        return List.of(
                leaf.sqlType(),
                Quantities.formatCount(chunk.getLong("num_values"), "value"),
                Quantities.formatBytes(size),
                chunk.getText("compression") + " "
                        + Quantities.formatRatio(chunk.getLong("total_uncompressed_size"), size));
    }

    /** Returns the codec, the encodings and the indexes in {@code chunk}, which has those columns of {@code parquet_column_chunks}. */
    static String formatStorage(Row chunk) {
        List<String> indexNames = new ArrayList<>();
        for (String name : List.of("column index", "offset index", "Bloom filter")) {
            if (chunk.getBoolean("has_" + name.toLowerCase(Locale.ROOT).replace(' ', '_'))) {
                indexNames.add(name);
            }
        }
        return chunk.getText("compression") + "; " + chunk.getText("encodings") + "; "
                + (indexNames.isEmpty() ? "no index" : String.join(", ", indexNames));
    }
}

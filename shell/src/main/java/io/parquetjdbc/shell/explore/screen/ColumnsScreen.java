package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The size and compression of each leaf column, in the row group {@code rowGroupId} or, if that is null, in the whole file. */
record ColumnsScreen(FileReference file, @Nullable Long rowGroupId) implements Screen {
    private static final String SELECT_CLAUSE = """
            SELECT column_id, any_value(path_in_schema) AS path, sum(total_compressed_size) AS size,
                sum(total_uncompressed_size) AS uncompressed_size, sum(num_values) AS value_count,
                CASE WHEN every(stats_null_count IS NOT NULL) THEN sum(stats_null_count) END AS null_count,
                string_agg(DISTINCT compression, ', ') AS compression,
                array_to_string(list_sort(list_distinct(string_split(string_agg(DISTINCT encodings, ', '), ', '))), ', ') AS encodings,
                every(has_column_index) AS has_column_index, every(has_offset_index) AS has_offset_index,
                every(has_bloom_filter) AS has_bloom_filter
            """;

    @Override
    public String getName() {
        return rowGroupId == null ? "Columns" : "Column chunks";
    }

    @Override
    public boolean isSortable() {
        return true;
    }

    @Override
    public Listing createListing(View view) {
        List<FileReference.Leaf> leaves = file.readLeaves(view.queries());
        String chunks = rowGroupId == null
                ? file.createCall("parquet_column_chunks")
                : file.createCall("parquet_column_chunks", "row_group_id = " + rowGroupId);
        List<Row> columns =
                view.queries().requireRows(SELECT_CLAUSE + "FROM " + chunks + " GROUP BY column_id ORDER BY column_id");
        if (columns.isEmpty()) {
            return Listing.ofMessage("The file has no row groups. The Schema tab lists its columns.");
        }
        LongSummaryStatistics sizes =
                columns.stream().mapToLong(column -> column.getLong("size")).summaryStatistics();
        List<GridColumn> gridColumns = List.of(
                GridColumn.ofText("Column", 14, 0),
                GridColumn.ofText("Type", 9, 5),
                GridColumn.ofNumber("Size", 1),
                GridColumn.ofNumber("Share", 3),
                GridColumn.ofGraph("", 10, 2),
                GridColumn.ofNumber("Ratio", 4),
                GridColumn.ofGraph("Compressed", 10, 6),
                GridColumn.ofNumber("Nulls", 7));
        return Listing.of(
                gridColumns,
                view.sort(view.filter(columns, column -> column.getText("path")), "size"),
                column -> createItem(column, leaves.get((int) column.getLong("column_id")), sizes));
    }

    private Item createItem(Row column, FileReference.Leaf leaf, LongSummaryStatistics sizes) {
        long size = column.getLong("size");
        long uncompressedSize = column.getLong("uncompressed_size");
        long nullCount = column.getLong("null_count");
        String knownNullShare =
                nullCount == 0 ? "0" : Quantities.formatPercentage(nullCount, column.getLong("value_count"));
        String nullShare = column.findText("null_count") == null ? "?" : knownNullShare;
        return new Item(
                List.of(
                        new Cell.PathText(leaf.path()),
                        Cell.of(leaf.sqlType(), Style.TYPE),
                        Cell.ofBytes(size),
                        Cell.of(Quantities.formatPercentage(size, sizes.getSum())),
                        Cell.ofBar(size, sizes.getMax(), Style.SIZE),
                        Cell.of(Quantities.formatRatio(uncompressedSize, size)),
                        Cell.ofBar(size, uncompressedSize, Style.COMPRESSION),
                        Cell.of(nullShare, nullCount == 0 ? Style.MUTED : Style.PLAIN)),
                "%s %s: %s, %s null, %s uncompressed\n%s"
                        .formatted(
                                leaf.path(),
                                leaf.sqlType(),
                                Quantities.formatCount(column.getLong("value_count"), "value"),
                                nullShare,
                                Quantities.formatBytes(uncompressedSize),
                                ChunkReference.formatStorage(column)),
                () -> rowGroupId == null
                        ? file.createColumnNode(leaf)
                        : new ChunkReference(file, rowGroupId, leaf).createNode(leaf.path()));
    }
}

package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import java.util.List;

/** The position and the rows of each page of a column chunk. A page opens its rows. */
record OffsetIndexScreen(ChunkReference chunk) implements Screen {
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofNumber("Page", 0),
            GridColumn.ofNumber("First row", 1),
            GridColumn.ofNumber("Rows", 3),
            GridColumn.ofNumber("Offset", 2),
            GridColumn.ofNumber("Size", 4),
            GridColumn.ofGraph("Bytes of the chunk", 18, 5));

    @Override
    public String getName() {
        return "Offset index";
    }

    @Override
    public Listing createListing(View view) {
        List<Row> pages = chunk.readRows(view.queries(), "parquet_page_index");
        if (pages.isEmpty()) {
            return Listing.ofMessage("This column chunk has no usable offset index.");
        }
        Row metadata = chunk.readMetadata(view.queries());
        return Listing.of(
                COLUMNS,
                view.filter(pages, page -> page.getText("first_row") + " " + page.getText("file_offset")),
                page -> createItem(page, metadata));
    }

    private Item createItem(Row page, Row metadata) {
        long firstRow = page.getLong("first_row");
        long rowCount = page.getLong("num_rows");
        double chunkSize = (double) metadata.getLong("total_compressed_size");
        long offsetInChunk = page.getLong("file_offset") - metadata.getLong("file_offset");
        String summary = Quantities.formatCount(rowCount, "row") + " from row " + Quantities.formatCount(firstRow);
        return new Item(
                List.of(
                        Cell.ofCount(page.getLong("page_id")),
                        Cell.ofCount(firstRow),
                        Cell.ofCount(rowCount),
                        Cell.ofCount(page.getLong("file_offset")),
                        Cell.ofBytes(page.getLong("size")),
                        new Cell.Range(offsetInChunk / chunkSize, (offsetInChunk + page.getLong("size")) / chunkSize)),
                summary,
                () -> new Node(
                        "page " + page.getText("page_id"),
                        _ -> List.of(summary),
                        List.of(new RowsScreen(new RowRange.OfFile(chunk.file(), firstRow, rowCount)))));
    }
}

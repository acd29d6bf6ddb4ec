package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import java.util.List;

/** The value range of each page of a column chunk. */
record ColumnIndexScreen(ChunkReference chunk) implements Screen {
    @Override
    public String getName() {
        return "Column index";
    }

    @Override
    public Listing createListing(View view) {
        if (!chunk.readMetadata(view.queries()).getBoolean("has_column_index")) {
            return Listing.ofMessage("This column chunk has no column index.");
        }
        List<Row> pages = chunk.readRows(view.queries(), "parquet_page_index");
        RangeAxis axis = new RangeAxis(pages, chunk.leaf().sqlType());
        return Listing.of(
                        RangeAxis.createColumns("Page"),
                        view.filter(pages, RangeAxis::formatBounds),
                        page -> Item.ofMetadata(
                                axis.createCells(page.getLong("page_id"), page, page.getLong("size")),
                                "page " + page.getText("page_id"),
                                RangeAxis.formatBounds(page),
                                page))
                .withNote(axis.formatOverlap("page"));
    }
}

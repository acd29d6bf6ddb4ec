package io.parquetjdbc.shell.explore.screen;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.List;

/** The page headers of a column chunk, which are read as far as the user scrolls. */
record PagesScreen(ChunkReference chunk) implements Screen {
    private static final List<GridColumn> COLUMNS = List.of(
            GridColumn.ofNumber("Page", 0),
            GridColumn.ofText("Type", 10, 3),
            GridColumn.ofText("Encoding", 14, 2),
            GridColumn.ofNumber("Values", 1),
            GridColumn.ofNumber("Size", 1),
            GridColumn.ofNumber("Ratio", 4),
            GridColumn.ofGraph("Compressed", 10, 5),
            GridColumn.ofNumber("Offset", 6));

    @Override
    public String getName() {
        return "Pages";
    }

    @Override
    public Listing createListing(View view) {
        String source = PagedQuery.filterSource(
                chunk.createCall("parquet_pages"), view.createSearchCondition("page_type || ' ' || encoding"));
        return PagedQuery.of(ChunkReference.SELECT_LIST, source, false).createListing(view, COLUMNS, (_, page) -> {
            long size = page.getLong("compressed_size");
            long uncompressedSize = page.getLong("uncompressed_size");
            String id = page.findText("page_id");
            return Item.ofMetadata(
                    List.of(
                            Cell.of(requireNonNullElse(id, "-")),
                            Cell.of(page.getText("page_type")),
                            Cell.of(page.getText("encoding"), Style.TYPE),
                            Cell.ofCount(page.getLong("num_values")),
                            Cell.ofBytes(size),
                            Cell.of(Quantities.formatRatio(uncompressedSize, size)),
                            Cell.ofBar(size, uncompressedSize, Style.COMPRESSION),
                            Cell.ofCount(page.getLong("file_offset"))),
                    id == null ? "dictionary page" : "page " + id,
                    "At offset %s, %s uncompressed, %s"
                            .formatted(
                                    Quantities.formatCount(page.getLong("file_offset")),
                                    Quantities.formatBytes(uncompressedSize),
                                    page.getBoolean("has_checksum") ? "with a checksum" : "without a checksum"),
                    page);
        });
    }
}

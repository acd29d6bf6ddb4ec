package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.Row;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The sections of a file by size, its writer, and its key-value metadata. */
record MetadataScreen(FileReference file) implements Screen {
    /** Two magic numbers and the length of the footer. */
    private static final int FRAMING_BYTES = 12;

    @Override
    public String getName() {
        return "Metadata";
    }

    @Override
    public Listing createListing(View view) {
        Row footer = file.readFooter(view.queries());
        long size = footer.getLong("size");
        long footerSize = footer.getLong("footer_size");
        long pagesSize = file.readRowGroups(view.queries()).stream()
                .mapToLong(group -> group.getLong("total_compressed_size"))
                .sum();
        List<Map.Entry<String, String>> entries = new ArrayList<>(List.of(
                Map.entry("Path", file.path()),
                Map.entry("Writer", footer.getText("created_by")),
                Map.entry("Pages", formatShare(pagesSize, size)),
                Map.entry(
                        "Indexes and padding",
                        formatShare(Math.max(0, size - pagesSize - footerSize - FRAMING_BYTES), size)),
                Map.entry("Footer", formatShare(footerSize, size))));
        view.queries()
                .requireFullRows("SELECT key, value FROM " + file.createCall("parquet_kv_metadata"))
                .forEach(row -> entries.add(Map.entry(row.getText("key"), row.getText("value"))));
        return Listing.of(
                List.of(GridColumn.ofText("Key", 20, 0), GridColumn.ofText("Value", 20, 1)),
                view.filter(entries, entry -> entry.getKey() + " " + entry.getValue()),
                entry -> new Item(
                        List.of(Cell.of(entry.getKey(), Style.TYPE), Cell.of(entry.getValue())),
                        entry.getValue(),
                        () -> Node.ofText(entry.getKey(), "File metadata", _ -> entry.getValue())));
    }

    private static String formatShare(long byteCount, long fileSize) {
        return Quantities.formatBytes(byteCount) + ", " + Quantities.formatPercentage(byteCount, fileSize)
                + " of the file";
    }
}

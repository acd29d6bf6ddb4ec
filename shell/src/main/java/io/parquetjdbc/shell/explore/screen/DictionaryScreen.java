package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import java.util.List;

/** The entries of a column chunk's dictionary. */
record DictionaryScreen(ChunkReference chunk) implements Screen {
    private static final List<GridColumn> COLUMNS =
            List.of(GridColumn.ofNumber("Id", 0), GridColumn.ofText("Value", 10, 1));

    @Override
    public String getName() {
        return "Dictionary";
    }

    @Override
    public Listing createListing(View view) {
        String call = chunk.createCall("parquet_dictionary");
        Listing listing = PagedQuery.of(
                        "id, value", PagedQuery.filterSource(call, view.createSearchCondition("value")), true)
                .createListing(
                        view,
                        COLUMNS,
                        (_, entry) -> new Item(
                                List.of(Cell.ofCount(entry.getLong("id")), Cell.ofValue(entry.findText("value"))),
                                entry.getText("value"),
                                () -> Node.ofText(
                                        "entry " + entry.getText("id"),
                                        chunk.leaf().sqlType(),
                                        queries -> queries.requireFullRows("SELECT value FROM " + call + " WHERE id = "
                                                        + entry.getText("id"))
                                                .getFirst()
                                                .getText("value"))));
        return listing.itemCount() == 0 && view.searchText().isEmpty()
                ? Listing.ofMessage("This column chunk has no dictionary.")
                : listing;
    }
}

package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.GridColumn;
import io.parquetjdbc.shell.layout.TerminalText;
import java.util.List;
import java.util.function.Function;

/** A text of any length, wrapped to the width. */
record TextScreen(Function<QueryCache, String> textReader) implements Screen {
    @Override
    public String getName() {
        return "Text";
    }

    @Override
    public Listing createListing(View view) {
        List<String> lines =
                TerminalText.wrapLines(view.theme().escapeText(textReader.apply(view.queries())), view.width());
        return Listing.of(
                List.of(GridColumn.ofText("", 1, 0)),
                view.filter(lines, line -> line),
                line -> new Item(List.of(Cell.of(line)), "", null));
    }
}

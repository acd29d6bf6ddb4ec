package io.parquetjdbc.shell.explore.screen;

import io.parquetjdbc.shell.explore.query.QueryCache;
import java.util.List;
import java.util.function.Function;

/**
 * An object that the explorer can open, such as a file or a column chunk, with one screen for each tab.
 *
 * @param summaryReader returns the parts of the line above the tabs
 */
public record Node(String title, Function<QueryCache, List<String>> summaryReader, List<Screen> screens) {
    public static Node ofLocation(String title) {
        return new Node(title, TablesScreen::readSummary, List.of(new TablesScreen()));
    }

    static Node ofText(String title, String summary, Function<QueryCache, String> textReader) {
        return new Node(title, _ -> List.of(summary), List.of(new TextScreen(textReader)));
    }
}

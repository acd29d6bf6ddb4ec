package io.parquetjdbc.shell.explore;

import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.layout.StyledLine;
import io.parquetjdbc.shell.layout.Theme;
import java.util.ArrayList;
import java.util.List;

/** Describes the keys, in one line for the current screen or in full. */
final class KeyLegend {
    private static final String HELP = """
            Up, Down, k, j|Move the selection
            PgUp, PgDn, Space|Move it by one screen
            Home, End, g, G|Move it to the first or last item
            :|Go to an item by its index from 0
            Right, Enter, l|Open the selected item
            Left, Esc, h|Go back; Esc first clears the search
            Tab, Shift-Tab, 1-5|Change the tab
            <, >|Scroll the columns; in Rows, Left and Right do too
            /|Search; in Rows, within the first visible column
            s|Sort by size, or restore the order
            Ctrl-C|Cancel a read; quit if there is none
            R|Read again
            q|Quit""";
    private static final int HELP_KEY_WIDTH = 22;

    private record Hint(String key, String action) {
        int getWidth() {
            return key.length() + action.length() + 3;
        }
    }

    private KeyLegend() {}

    static List<StyledLine> renderHelp(Theme theme, int width) {
        return HELP.lines()
                .map(line -> new StyledLine(theme, width)
                        .appendField(
                                "  " + line.substring(0, line.indexOf('|')), Style.ACCENT, HELP_KEY_WIDTH + 2, false)
                        .append(line.substring(line.indexOf('|') + 1), Style.PLAIN))
                .toList();
    }

    static StyledLine renderLegend(Navigator navigator, boolean isLoading, Theme theme, int width) {
        StyledLine line = new StyledLine(theme, width);
        List<Hint> hints = switch (navigator.getMode()) {
            case SEARCH, GO_TO -> {
                boolean isSearch = navigator.getMode() == Navigator.Mode.SEARCH;
                line.append(isSearch ? " Search: " : " Go to index: ", Style.ACCENT)
                        .append(isSearch ? navigator.getTab().searchText : navigator.getIndexText(), Style.PLAIN)
                        .append(" ", Style.SELECTED)
                        .append("  ", Style.PLAIN);
                yield List.of(new Hint("Enter", "accept"), new Hint("Esc", "discard"));
            }
            case HELP -> List.of(new Hint("Any key", "closes the help"));
            case BROWSE, CLOSED -> listHints(navigator, isLoading, theme, width);
        };
        hints.forEach(
                hint -> line.append(" " + hint.key(), Style.ACCENT).append(" " + hint.action() + " ", Style.MUTED));
        return line;
    }

    private static List<Hint> listHints(Navigator navigator, boolean isLoading, Theme theme, int width) {
        TabState tab = navigator.getTab();
        boolean hasColumnCursor = tab.screen.hasColumnCursor();
        List<Hint> hints = new ArrayList<>();
        hints.add(isLoading ? new Hint("Ctrl-C", "cancel") : new Hint(theme.selectGlyph("↑↓", "Up/Down"), "move"));
        if (tab.childFactory != null) {
            hints.add(new Hint(hasColumnCursor ? "Enter" : theme.selectGlyph("→", "Right"), "open"));
        }
        if (!tab.searchText.isEmpty()) {
            hints.add(new Hint("Esc", "clear"));
        } else if (navigator.getLevels().size() > 1) {
            hints.add(new Hint(hasColumnCursor ? "Esc" : theme.selectGlyph("←", "Left"), "back"));
        }
        if (tab.maxColumnOffset > 0) {
            hints.add(new Hint(hasColumnCursor ? theme.selectGlyph("←→", "<>") : "<>", "columns"));
        }
        hints.add(new Hint("/", "search"));
        if (navigator.getLevels().getLast().tabs.size() > 1) {
            hints.add(new Hint("Tab", "next"));
        }
        if (tab.screen.isSortable()) {
            hints.add(new Hint("s", tab.isSortedBySize ? "unsort" : "sort"));
        }
        hints.addAll(List.of(new Hint(":", "go to"), new Hint("?", "help"), new Hint("q", "quit")));
        // The last two hints always stay.
        while (hints.size() > 2 && hints.stream().mapToInt(Hint::getWidth).sum() > width) {
            hints.remove(hints.size() - 3);
        }
        return hints;
    }
}

package io.parquetjdbc.shell.explore;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.shell.explore.query.QueryCache;
import io.parquetjdbc.shell.explore.query.ResultUnavailableException;
import io.parquetjdbc.shell.explore.screen.Item;
import io.parquetjdbc.shell.explore.screen.Listing;
import io.parquetjdbc.shell.explore.screen.View;
import io.parquetjdbc.shell.layout.Cell;
import io.parquetjdbc.shell.layout.Grid;
import io.parquetjdbc.shell.layout.Quantities;
import io.parquetjdbc.shell.layout.Style;
import io.parquetjdbc.shell.layout.StyledLine;
import io.parquetjdbc.shell.layout.TerminalText;
import io.parquetjdbc.shell.layout.Theme;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes one frame: the path, the summary, the tabs, the listing, the details or error of the selection, and the legend. */
final class FrameRenderer {
    static final int MIN_WIDTH = 30;
    static final int MIN_HEIGHT = 10;
    private static final int DETAIL_LINE_COUNT = 2;
    /** The path, summary, tabs, column headers, rule and legend. */
    private static final int FIXED_LINE_COUNT = 6;
    /** The selection marker and a space, and one column at the right edge. */
    private static final int MARGIN_WIDTH = 3;

    private final Navigator navigator;
    private final QueryCache queries;
    private final Theme theme;
    private final int width;
    private final int height;
    private @Nullable String errorMessage;
    private String details = "";
    private String note = "";
    private String position = "";

    FrameRenderer(Navigator navigator, QueryCache queries, Theme theme, int width, int height) {
        this.navigator = navigator;
        this.queries = queries;
        this.theme = theme;
        this.width = width;
        this.height = height;
    }

    /** Returns at most {@code height} lines. The queries that they need are requested, but not started. */
    List<StyledLine> render() {
        queries.beginFrame();
        if (width < MIN_WIDTH || height < MIN_HEIGHT) {
            return List.of(createLine().append("Enlarge to " + MIN_WIDTH + " x " + MIN_HEIGHT, Style.ERROR));
        }
        List<StyledLine> body = new ArrayList<>();
        List<String> summary = new ArrayList<>();
        captureFailure(navigator::applyReplacements);
        navigator.getTab().childFactory = null;
        captureFailure(() -> summary.addAll(
                navigator.getLevels().getLast().node.summaryReader().apply(queries)));
        // Only the listing's error is shown, since another tab may work although the summary does not.
        errorMessage = null;
        captureFailure(() -> renderListing(body));

        boolean isHelp = navigator.getMode() == Navigator.Mode.HELP;
        List<StyledLine> detailLines = renderDetails(isHelp ? "" : requireNonNullElse(errorMessage, details));
        List<StyledLine> lines = new ArrayList<>(List.of(renderPath(), renderSummary(summary), renderTabs()));
        lines.addAll(isHelp ? KeyLegend.renderHelp(theme, width) : body);
        int ruleIndex = height - detailLines.size() - 2;
        lines.addAll(Collections.nCopies(height, createLine()));
        lines.subList(ruleIndex, lines.size()).clear();
        lines.add(renderRule());
        lines.addAll(detailLines);
        lines.add(KeyLegend.renderLegend(navigator, queries.isLoading(), theme, width));
        return lines;
    }

    /** Runs {@code action}, and keeps its failure for display. */
    private void captureFailure(Runnable action) {
        try {
            action.run();
        } catch (ResultUnavailableException e) {
            errorMessage = errorMessage == null ? e.getMessage() : errorMessage;
        } catch (RuntimeException e) {
            // Query results can contradict each other if the file is corrupt or was replaced.
            errorMessage = "The metadata is inconsistent. Press R to read it again. (" + e + ")";
        }
    }

    private StyledLine createLine() {
        return new StyledLine(theme, width);
    }

    private void renderListing(List<StyledLine> body) {
        TabState tab = navigator.getTab();
        int itemLineCount = height - FIXED_LINE_COUNT - DETAIL_LINE_COUNT;
        Listing listing = tab.screen.createListing(new View(
                queries,
                theme,
                width - MARGIN_WIDTH,
                itemLineCount,
                tab.selectedIndex,
                tab.columnOffset,
                tab.searchText,
                tab.isSortedBySize));
        tab.clampTo(listing, itemLineCount);
        if (listing.itemCount() == 0) {
            String message = tab.searchText.isEmpty() ? "There are no items." : "No item matches the search.";
            body.add(createLine());
            body.add(createLine().append("  " + (listing.columns().isEmpty() ? listing.note() : message), Style.MUTED));
            return;
        }
        note = listing.note();
        position = Quantities.formatCount(tab.selectedIndex + 1) + " of " + Quantities.formatCount(listing.itemCount())
                + (listing.isCountExact() ? "" : "+");
        Grid grid = tab.grid != null && tab.grid.getColumns().equals(listing.columns())
                ? tab.grid
                : new Grid(theme, listing.columns());
        tab.grid = grid;
        List<List<Cell>> rows = new ArrayList<>();
        for (long index = tab.firstVisibleIndex;
                index < Math.min(listing.itemCount(), tab.firstVisibleIndex + itemLineCount);
                index++) {
            rows.add(readCells(listing, index, tab));
            grid.measureRow(rows.getLast());
        }
        grid.fitWidth(width - MARGIN_WIDTH);
        body.add(grid.appendHeader(createLine().append("  ", Style.PLAIN), tab.screen.hasColumnCursor() ? 1 : -1));
        for (int i = 0; i < rows.size(); i++) {
            boolean isSelected = tab.firstVisibleIndex + i == tab.selectedIndex;
            body.add(grid.appendRow(
                    createLine().append(isSelected ? theme.selectGlyph("▸ ", "> ") : "  ", Style.ACCENT),
                    rows.get(i),
                    isSelected));
        }
    }

    private List<Cell> readCells(Listing listing, long index, TabState tab) {
        try {
            Item item = listing.itemFactory().apply(index);
            if (index == tab.selectedIndex) {
                tab.childFactory = item.childFactory();
                details = item.details();
                errorMessage = item.errorMessage();
            }
            return item.cells();
        } catch (ResultUnavailableException e) {
            errorMessage = index == tab.selectedIndex ? e.getMessage() : errorMessage;
            return List.of(
                    e.getMessage() == null ? Cell.of(theme.getEllipsis(), Style.MUTED) : Cell.of("!", Style.ERROR));
        }
    }

    private StyledLine renderPath() {
        List<String> titles = navigator.getLevels().stream()
                .map(level -> theme.escapeLine(level.node.title()))
                .toList();
        String ancestors = titles.subList(0, titles.size() - 1).stream()
                .map(title -> title + theme.selectGlyph(" › ", " > "))
                .collect(Collectors.joining());
        String ellipsis = theme.getEllipsis();
        String title = TerminalText.truncateStart(titles.getLast(), width - 2, ellipsis);
        return createLine()
                .append(" ", Style.PLAIN)
                .append(
                        TerminalText.truncateStart(
                                ancestors, width - 2 - TerminalText.getDisplayWidth(title), ellipsis),
                        Style.PLAIN)
                .append(title, Style.ACCENT);
    }

    private StyledLine renderSummary(List<String> summary) {
        return createLine().append(" " + String.join(theme.selectGlyph(" · ", ", "), summary), Style.MUTED);
    }

    private StyledLine renderTabs() {
        Navigator.Level level = navigator.getLevels().getLast();
        List<String> labels =
                level.tabs.stream().map(tab -> " " + tab.screen.getName() + " ").toList();
        int firstIndex = 0;
        while (String.join(" ", labels.subList(firstIndex, level.tabIndex + 1)).length() + 1 > width) {
            firstIndex++;
        }
        StyledLine line = createLine();
        for (int i = firstIndex; i < labels.size(); i++) {
            line.append(theme.selectGlyph("─", "-"), Style.MUTED)
                    .append(labels.get(i), i == level.tabIndex ? Style.SELECTED : Style.PLAIN);
        }
        return line.append(theme.selectGlyph("─", "-").repeat(line.getRemainingWidth()), Style.MUTED);
    }

    private StyledLine renderRule() {
        String rule = theme.selectGlyph("─", "-");
        String searchText = navigator.getTab().searchText;
        String suffix = position.isEmpty() ? "" : " " + position + " ";
        String label = searchText.isEmpty() ? note : "Search: " + searchText;
        Style labelStyle = searchText.isEmpty() ? Style.PLAIN : Style.ACCENT;
        if (queries.isLoading()) {
            label = "Reading" + theme.selectGlyph("…", "...");
            labelStyle = Style.TYPE;
        } else if (errorMessage != null) {
            label = "Error";
            labelStyle = Style.ERROR;
        }
        StyledLine line = createLine().append(rule, Style.MUTED);
        if (!label.isEmpty()) {
            line.append(
                    " "
                            + TerminalText.truncateEnd(
                                    theme.escapeLine(label), width - suffix.length() - 5, theme.getEllipsis())
                            + " ",
                    labelStyle);
        }
        return line.append(rule.repeat(Math.max(0, line.getRemainingWidth() - suffix.length() - 1)), Style.MUTED)
                .append(suffix, Style.PLAIN)
                .append(rule, Style.MUTED);
    }

    /** Wraps {@code text}. An error may take half of the screen, and covers the end of the listing. */
    private List<StyledLine> renderDetails(String text) {
        List<String> wrappedLines = TerminalText.wrapLines(theme.escapeText(text), width - 2);
        int lineCount = errorMessage == null
                ? DETAIL_LINE_COUNT
                : Math.clamp(wrappedLines.size(), DETAIL_LINE_COUNT, height / 2);
        return IntStream.range(0, lineCount)
                .mapToObj(i -> createLine()
                        .append(
                                i < wrappedLines.size() ? " " + wrappedLines.get(i) : "",
                                errorMessage == null ? Style.PLAIN : Style.ERROR))
                .toList();
    }
}

package io.parquetjdbc.shell.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Fits columns into a width by truncating text and omitting the least important columns, and renders one line for each row. */
public final class Grid {
    public static final int GAP_WIDTH = 2;
    private static final int MAX_GRAPH_WIDTH = 72;
    /** A longer value does not widen its column further while a graph can use the width. */
    private static final int PREFERRED_TEXT_WIDTH = 40;

    private final Theme theme;
    private final List<GridColumn> columns;
    private final int[] contentWidths;
    private final int[] widths;
    private final List<Integer> visibleIndexes = new ArrayList<>();

    public Grid(Theme theme, List<GridColumn> columns) {
        this.theme = theme;
        this.columns = columns;
        this.contentWidths = columns.stream()
                .mapToInt(column -> measureText(column.header()))
                .toArray();
        this.widths = new int[columns.size()];
    }

    public List<GridColumn> getColumns() {
        return columns;
    }

    /** Returns the columns that the last call of {@link #fitWidth} omitted. */
    public List<GridColumn> getOmittedColumns() {
        return IntStream.range(0, columns.size())
                .filter(index -> !visibleIndexes.contains(index))
                .mapToObj(columns::get)
                .toList();
    }

    private int measureText(String text) {
        return TerminalText.getDisplayWidth(theme.escapeLine(text));
    }

    /** Widens the columns for {@code cells}. They never become narrower, so the layout is stable during scrolling. */
    public void measureRow(List<Cell> cells) {
        for (int i = 0; i < cells.size(); i++) {
            contentWidths[i] = Math.max(
                    contentWidths[i],
                    switch (cells.get(i)) {
                        case Cell.Text(String text, Style _) -> measureText(text);
                        case Cell.PathText(String text) -> measureText(text);
                        case Cell.Bar _, Cell.Range _ -> 0;
                    });
        }
    }

    public void fitWidth(int maxWidth) {
        visibleIndexes.clear();
        int unusedWidth = maxWidth + GAP_WIDTH;
        for (int i = 0; i < widths.length; i++) {
            GridColumn column = columns.get(i);
            widths[i] = isGraph(i) ? column.minWidth() : Math.min(contentWidths[i], column.minWidth());
            visibleIndexes.add(i);
            unusedWidth -= widths[i] + GAP_WIDTH;
        }
        while (unusedWidth < 0 && visibleIndexes.size() > 1) {
            Integer droppedIndex = Collections.max(
                    visibleIndexes.reversed(),
                    Comparator.comparingInt(index -> columns.get(index).dropOrder()));
            visibleIndexes.remove(/* element */ droppedIndex);
            unusedWidth += widths[droppedIndex] + GAP_WIDTH;
        }
        unusedWidth = growColumns(
                unusedWidth, index -> isGraph(index) ? 0 : Math.min(contentWidths[index], PREFERRED_TEXT_WIDTH));
        growColumns(unusedWidth, index -> isGraph(index) ? MAX_GRAPH_WIDTH : contentWidths[index]);
    }

    private boolean isGraph(int index) {
        return columns.get(index).kind() == GridColumn.Kind.GRAPH;
    }

    /** Distributes {@code unusedWidth} evenly among the columns below their {@code widthLimit}, and returns the remainder. */
    private int growColumns(int unusedWidth, IntUnaryOperator widthLimit) {
        int remainder = unusedWidth;
        for (int previous = -1; remainder != previous; ) {
            previous = remainder;
            for (int index : visibleIndexes) {
                if (remainder > 0 && widths[index] < widthLimit.applyAsInt(index)) {
                    widths[index]++;
                    remainder--;
                }
            }
        }
        return remainder;
    }

    /** Appends the headers, with an accent on that of the column {@code accentIndex}, which may be -1. */
    public StyledLine appendHeader(StyledLine line, int accentIndex) {
        return appendRow(
                line,
                IntStream.range(0, columns.size())
                        .mapToObj(i -> Cell.of(columns.get(i).header(), i == accentIndex ? Style.ACCENT : Style.STRONG))
                        .toList(),
                false);
    }

    /** Appends {@code cells}, which may be fewer than the columns. If {@code isSelected}, the first is highlighted. */
    public StyledLine appendRow(StyledLine line, List<Cell> cells, boolean isSelected) {
        for (int index : visibleIndexes) {
            boolean isFirst = index == visibleIndexes.getFirst();
            line.append(isFirst ? "" : " ".repeat(GAP_WIDTH), Style.PLAIN);
            int width = Math.min(widths[index], line.getRemainingWidth());
            boolean isNumber = columns.get(index).kind() == GridColumn.Kind.NUMBER;
            switch (index < cells.size() ? cells.get(index) : Cell.EMPTY) {
                case Cell.Text(String text, Style style) ->
                    line.appendField(text, isSelected && isFirst ? Style.SELECTED : style, width, isNumber);
                case Cell.PathText(String text) ->
                    line.appendField(
                            TerminalText.truncateStart(theme.escapeLine(text), width, theme.getEllipsis()),
                            isSelected && isFirst ? Style.SELECTED : Style.PLAIN,
                            width,
                            false);
                case Cell.Bar bar -> appendBar(line, bar, width);
                case Cell.Range range -> appendRange(line, range, width);
            }
        }
        return line;
    }

    private void appendBar(StyledLine line, Cell.Bar bar, int width) {
        int filledWidth = (int) Math.round(bar.fraction() * width);
        String glyphs = filledWidth == 0 && bar.fraction() > 0 && width > 0
                ? theme.selectGlyph("▏", "|")
                : theme.selectGlyph("▆", "#").repeat(filledWidth);
        line.append(glyphs, bar.style());
        appendTrack(line, bar.style() == Style.SIZE ? " " : theme.selectGlyph("·", "."), width - glyphs.length());
    }

    private void appendRange(StyledLine line, Cell.Range range, int width) {
        int start = Math.max(0, Math.min((int) Math.round(range.start() * width), width - 1));
        int end = Math.min(width, Math.max((int) Math.round(range.end() * width), start + 1));
        appendTrack(line, theme.selectGlyph("·", "."), start);
        line.append(theme.selectGlyph("━", "=").repeat(end - start), Style.RANGE);
        appendTrack(line, theme.selectGlyph("·", "."), width - end);
    }

    private static void appendTrack(StyledLine line, String glyph, int width) {
        line.append(glyph.repeat(width), Style.MUTED);
    }
}

package io.parquetjdbc.shell.print;

import io.parquetjdbc.shell.layout.TerminalText;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Renders cells in bordered columns, and narrows the widest non-numeric columns to stay within {@code maxWidth}. */
final class TableRenderer {
    /** The minimum width at which strings are wrapped, which keeps a timestamp on one line. */
    private static final int MIN_WRAP_WIDTH = 19;
    /** The overhead per column: one separator, and one space on each side. */
    private static final int PADDING = 3;

    enum Border {
        TOP("┌┬┐"),
        MIDDLE("├┼┤"),
        BOTTOM("└┴┘");

        private final String junctions;

        Border(String junctions) {
            this.junctions = junctions;
        }
    }

    private final List<OutputColumn.ValueKind> valueKinds;
    private final int maxWidth;
    private final boolean useBoxDrawing;
    private final int[] contentWidths;
    private final int[] widths;
    private final StringBuilder buffer = new StringBuilder();

    TableRenderer(List<OutputColumn.ValueKind> valueKinds, int maxWidth, boolean useBoxDrawing) {
        this.valueKinds = valueKinds;
        this.maxWidth = maxWidth;
        this.useBoxDrawing = useBoxDrawing;
        this.contentWidths = new int[valueKinds.size()];
        this.widths = new int[valueKinds.size()];
    }

    void measureRows(List<List<String>> rows) {
        for (List<String> row : rows) {
            for (int i = 0; i < contentWidths.length; i++) {
                contentWidths[i] = Math.max(contentWidths[i], TerminalText.getDisplayWidth(row.get(i)));
            }
        }
        // Binary search for the largest text column width at which the table fits.
        int low = MIN_WRAP_WIDTH;
        int high = Math.max(low, maxWidth);
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            limitTextWidths(middle);
            if (fitsMaxWidth()) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        limitTextWidths(low);
    }

    private void limitTextWidths(int limit) {
        Arrays.setAll(
                widths,
                i -> valueKinds.get(i) == OutputColumn.ValueKind.NUMBER
                        ? contentWidths[i]
                        : Math.min(contentWidths[i], limit));
    }

    boolean fitsMaxWidth() {
        long total = 1;
        for (int width : widths) {
            total += width + PADDING;
        }
        return total <= maxWidth;
    }

    void addBorder(Border border) {
        String junctions = useBoxDrawing ? border.junctions : "+++";
        for (int i = 0; i < widths.length; i++) {
            buffer.append(junctions.charAt(i == 0 ? 0 : 1)).append((useBoxDrawing ? "─" : "-").repeat(widths[i] + 2));
        }
        buffer.append(junctions.charAt(2)).append(System.lineSeparator());
    }

    /** Appends {@code row}, and returns its height in lines. */
    int addRow(List<String> row) {
        List<List<String>> cells = new ArrayList<>(widths.length);
        int height = 1;
        for (int i = 0; i < widths.length; i++) {
            cells.add(TerminalText.wrapLines(row.get(i), widths[i]));
            height = Math.max(height, cells.get(i).size());
        }
        char bar = useBoxDrawing ? '│' : '|';
        for (int line = 0; line < height; line++) {
            for (int i = 0; i < widths.length; i++) {
                String segment = line < cells.get(i).size() ? cells.get(i).get(line) : "";
                int paddingWidth = widths[i] - TerminalText.getDisplayWidth(segment);
                boolean isRightAligned = valueKinds.get(i) == OutputColumn.ValueKind.NUMBER;
                buffer.append(bar);
                appendSpaces(1 + (isRightAligned ? paddingWidth : 0));
                buffer.append(segment);
                appendSpaces(1 + (isRightAligned ? 0 : paddingWidth));
            }
            buffer.append(bar).append(System.lineSeparator());
        }
        return height;
    }

    private void appendSpaces(int count) {
        for (int i = 0; i < count; i++) {
            buffer.append(' ');
        }
    }

    void writeTo(Writer output) throws IOException {
        output.append(buffer);
        buffer.setLength(0);
    }
}

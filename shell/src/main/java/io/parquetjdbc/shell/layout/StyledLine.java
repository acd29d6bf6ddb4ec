package io.parquetjdbc.shell.layout;

/** Builds one line of at most {@code maxWidth} terminal columns. All appended text is escaped. */
public final class StyledLine {
    private final StringBuilder ansiText = new StringBuilder();
    private final Theme theme;
    private final int maxWidth;
    private int width;

    public StyledLine(Theme theme, int maxWidth) {
        this.theme = theme;
        this.maxWidth = maxWidth;
    }

    public int getRemainingWidth() {
        return maxWidth - width;
    }

    /** Appends {@code text}, truncated to the remaining width. */
    public StyledLine append(String text, Style style) {
        String truncated = truncate(text, getRemainingWidth());
        // AttributedString.toAnsi would replace box-drawing characters.
        String attributes = theme.getAttributes(style).toAnsi().strip();
        ansiText.append(
                attributes.isEmpty() || truncated.isEmpty()
                        ? truncated
                        : "\033[" + attributes + "m" + truncated + "\033[0m");
        width += TerminalText.getDisplayWidth(truncated);
        return this;
    }

    /** Appends {@code text}, truncated or padded to {@code fieldWidth}. */
    public StyledLine appendField(String text, Style style, int fieldWidth, boolean isRightAligned) {
        String truncated = truncate(text, fieldWidth);
        String padding = " ".repeat(Math.max(0, fieldWidth - TerminalText.getDisplayWidth(truncated)));
        return append(isRightAligned ? padding + truncated : truncated + padding, style);
    }

    private String truncate(String text, int limit) {
        return TerminalText.truncateEnd(theme.escapeLine(text), limit, theme.getEllipsis());
    }

    public String toAnsi() {
        return ansiText.toString();
    }
}

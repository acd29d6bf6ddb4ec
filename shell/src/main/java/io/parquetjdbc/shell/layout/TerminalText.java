package io.parquetjdbc.shell.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/** Measures, escapes and wraps strings for a terminal, where a character occupies 0, 1 or 2 columns. */
public final class TerminalText {
    private TerminalText() {}

    /** Returns whether {@code text} is printable ASCII, the common case in which each character occupies one column. */
    private static boolean isPrintableAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    /** Escapes control characters other than line feeds, so that data cannot inject terminal control sequences. */
    public static String escapeControlCharacters(String text) {
        return escapeControlCharacters(text, "\n");
    }

    /** Escapes control characters other than {@code allowedCharacters}. */
    public static String escapeControlCharacters(String text, String allowedCharacters) {
        if (isPrintableAscii(text)) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(codePoint -> {
            if (!isControlCharacter(codePoint) || allowedCharacters.indexOf(codePoint) >= 0) {
                escaped.appendCodePoint(codePoint);
            } else {
                escaped.append(
                        switch (codePoint) {
                            case '\t' -> "\\t";
                            case '\r' -> "\\r";
                            // JSON output contains no C0 character, and stays valid with this form of the others.
                            default -> (codePoint < ' ' ? "\\x%02x" : "\\u%04x").formatted(codePoint);
                        });
            }
        });
        return escaped.toString();
    }

    public static boolean hasControlCharacters(String text) {
        return text.codePoints().anyMatch(TerminalText::isControlCharacter);
    }

    /** Includes the line and paragraph separators, and the bidirectional overrides and isolates, which reorder the rest of a line. */
    private static boolean isControlCharacter(int codePoint) {
        return Character.isISOControl(codePoint)
                || (codePoint >= 0x2028 && codePoint <= 0x202e)
                || (codePoint >= 0x2066 && codePoint <= 0x2069);
    }

    static String escapeNonAscii(String text) {
        return isPrintableAscii(text)
                ? text
                : text.chars()
                        .mapToObj(unit -> unit < 0x80 ? Character.toString(unit) : "\\u%04x".formatted(unit))
                        .collect(Collectors.joining());
    }

    /** Returns the line {@code text}, or if it exceeds {@code maxWidth}, its start and {@code ellipsis}, which is one column wide. */
    public static String truncateEnd(String text, int maxWidth, String ellipsis) {
        if (getDisplayWidth(text) <= Math.max(0, maxWidth)) {
            return text;
        }
        int end = 0;
        for (int width = 1; (width += getDisplayWidth(text.codePointAt(end))) <= maxWidth; ) {
            end = text.offsetByCodePoints(end, 1);
        }
        return maxWidth > 0 ? text.substring(0, end) + ellipsis : "";
    }

    /** Like {@link #truncateEnd}, but keeps the end of {@code text}. */
    public static String truncateStart(String text, int maxWidth, String ellipsis) {
        return new StringBuilder(truncateEnd(new StringBuilder(text).reverse().toString(), maxWidth, ellipsis))
                .reverse()
                .toString();
    }

    /** Returns the width of the longest line of {@code text}, in terminal columns. */
    public static int getDisplayWidth(String text) {
        return isPrintableAscii(text)
                ? text.length()
                : text.lines()
                        .mapToInt(line -> line.codePoints()
                                .map(TerminalText::getDisplayWidth)
                                .sum())
                        .max()
                        .orElse(0);
    }

    private static int getDisplayWidth(int codePoint) {
        return Math.max(0, WCWidth.wcwidth(codePoint));
    }

    /** Splits {@code text} into lines of at most {@code maxWidth} columns, preferably after a space or a comma. */
    public static List<String> wrapLines(String text, int maxWidth) {
        if (text.length() <= maxWidth && isPrintableAscii(text)) {
            return List.of(text);
        }
        List<String> lines = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            int start = 0;
            do {
                int end = findLineEnd(line, start, maxWidth);
                lines.add(line.substring(start, end));
                start = end;
            } while (start < line.length());
        }
        return lines;
    }

    private static int findLineEnd(String text, int start, int maxWidth) {
        int usedWidth = 0;
        int lastBreak = start;
        int position = start;
        while (position < text.length()) {
            int codePoint = text.codePointAt(position);
            usedWidth += getDisplayWidth(codePoint);
            if (usedWidth > maxWidth && position > start) {
                return lastBreak > start ? lastBreak : position;
            }
            position += Character.charCount(codePoint);
            if ((codePoint == ' ' || codePoint == ',') && usedWidth > maxWidth / 2) {
                lastBreak = position;
            }
        }
        return position;
    }
}

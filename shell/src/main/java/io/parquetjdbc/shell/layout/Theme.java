package io.parquetjdbc.shell.layout;

import org.jline.utils.AttributedStyle;

/** The attributes and characters that a terminal supports. Only the basic ANSI colors are used, so that they follow its palette. */
public record Theme(boolean usesAttributes, boolean usesColor, boolean usesUnicode) {
    /** Returns the theme for the locale's encoding and the variables {@code TERM} and {@code NO_COLOR}. */
    public static Theme fromEnvironment() {
        boolean usesAttributes = !"dumb".equals(System.getenv("TERM"));
        return new Theme(
                usesAttributes, System.getenv().getOrDefault("NO_COLOR", "").isEmpty(), isNativeEncodingUtf8());
    }

    public static boolean isNativeEncodingUtf8() {
        return "UTF-8".equals(System.getProperty("native.encoding"));
    }

    public String selectGlyph(String unicode, String ascii) {
        return usesUnicode ? unicode : ascii;
    }

    /** Returns the marker of truncated text, which is one column wide. */
    public String getEllipsis() {
        return selectGlyph("…", "~");
    }

    public AttributedStyle getAttributes(Style style) {
        AttributedStyle plain = AttributedStyle.DEFAULT;
        return switch (usesAttributes ? style : Style.PLAIN) {
            case PLAIN -> plain;
            case MUTED -> plain.faint();
            case STRONG -> plain.bold();
            case ACCENT -> addColor(plain.bold(), AttributedStyle.CYAN);
            case SELECTED -> addColor(plain.inverse(), AttributedStyle.CYAN);
            case TYPE, NUMBER -> addColor(plain, AttributedStyle.YELLOW);
            case SIZE -> addColor(plain, AttributedStyle.BLUE);
            case COMPRESSION, STRING -> addColor(plain, AttributedStyle.GREEN);
            case RANGE -> addColor(plain, AttributedStyle.MAGENTA);
            case ERROR -> addColor(plain.bold(), AttributedStyle.RED);
            case KEYWORD -> addColor(plain.bold(), AttributedStyle.BLUE);
        };
    }

    private AttributedStyle addColor(AttributedStyle attributes, int color) {
        return usesColor ? attributes.foreground(color) : attributes;
    }

    /** Returns {@code text} with escapes for its control characters, except line feeds, and for what the terminal cannot encode. */
    public String escapeText(String text) {
        String escaped = TerminalText.escapeControlCharacters(text);
        return usesUnicode ? escaped : TerminalText.escapeNonAscii(escaped);
    }

    /** Like {@link #escapeText}, and escapes line feeds too. */
    public String escapeLine(String text) {
        return escapeText(text).replace("\n", "\\n");
    }
}

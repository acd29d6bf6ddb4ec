package io.parquetjdbc.shell.layout;

import org.jspecify.annotations.Nullable;

/** The content of one column in one row of a {@link Grid}. */
public sealed interface Cell {
    Cell EMPTY = new Text("", Style.PLAIN);

    record Text(String text, Style style) implements Cell {}

    /** A path or a dotted name, which is truncated at its start because its end is more specific. */
    record PathText(String text) implements Cell {}

    /** A bar of {@code fraction} of the column's width. */
    record Bar(double fraction, Style style) implements Cell {}

    /** A segment of an axis that runs from 0 to 1. */
    record Range(double start, double end) implements Cell {}

    /** Returns a cell with {@code text}, or with a muted {@code NULL} if that is null. */
    static Cell ofValue(@Nullable String text) {
        return text == null ? new Text("NULL", Style.MUTED) : new Text(text, Style.PLAIN);
    }

    /** Returns a cell with {@code text}, which is empty if that is null. */
    static Cell of(@Nullable String text, Style style) {
        return text == null ? EMPTY : new Text(text, style);
    }

    static Cell of(@Nullable String text) {
        return of(text, Style.PLAIN);
    }

    static Cell ofCount(long count) {
        return of(Quantities.formatCount(count));
    }

    static Cell ofBytes(long byteCount) {
        return of(Quantities.formatBytes(byteCount));
    }

    static Cell ofBar(long value, long maximum, Style style) {
        return new Bar(maximum > 0 ? Math.clamp((double) value / maximum, 0, 1) : 0, style);
    }
}

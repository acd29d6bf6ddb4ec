package io.parquetjdbc.text.csv;

import java.util.Arrays;
import java.util.List;

/** Receives the fields of one column, and distinguishes NULL from values. */
abstract class FieldSink {
    private final char[][] markers;
    private final boolean isString;

    /** Strings are passed unchanged. Any other value is trimmed, and is NULL if it is then empty. */
    FieldSink(List<String> nullMarkers, boolean isString) {
        this.isString = isString;
        markers = nullMarkers.stream()
                .filter(marker -> isString || !marker.isEmpty())
                .map(String::toCharArray)
                .toArray(char[][]::new);
    }

    abstract void setValue(int row, char[] chars, int from, int to);

    abstract void setNull(int row);

    /** Reverts the value or NULL that was set for {@code row}, which turned out to be an empty or rejected line. */
    void discardRow(int row) {}

    final void accept(int row, char[] chars, int start, int length, boolean mayBeNullMarker) {
        int from = start;
        int to = start + length;
        if (!isString) {
            while (from < to && isSpace(chars[from])) {
                from++;
            }
            while (from < to && isSpace(chars[to - 1])) {
                to--;
            }
        }
        if ((from == to && !isString) || (mayBeNullMarker && isNullMarker(chars, from, to))) {
            setNull(row);
        } else {
            setValue(row, chars, from, to);
        }
    }

    static boolean isSpace(char character) {
        return character <= ' ' || character == '\u00A0';
    }

    private boolean isNullMarker(char[] chars, int from, int to) {
        for (char[] marker : markers) {
            if (marker.length == to - from && Arrays.equals(marker, 0, marker.length, chars, from, to)) {
                return true;
            }
        }
        return false;
    }

    static boolean isBlank(char[] chars, int start, int length) {
        for (int i = start; i < start + length; i++) {
            if (!isSpace(chars[i])) {
                return false;
            }
        }
        return true;
    }
}

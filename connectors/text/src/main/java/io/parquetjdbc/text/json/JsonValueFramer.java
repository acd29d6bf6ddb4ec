package io.parquetjdbc.text.json;

import io.parquetjdbc.type.JsonScanner;

/** Finds the end of a value by its quotes and brackets, without validating it. The value may arrive in several parts. */
final class JsonValueFramer {
    private int depth;
    private boolean isInString;
    private boolean isEscaped;
    private boolean hasStarted;
    private int lineFeedCount;

    void reset() {
        depth = 0;
        isInString = false;
        isEscaped = false;
        hasStarted = false;
        lineFeedCount = 0;
    }

    /** Returns the number of line feeds outside strings in the scanned part of the value. */
    int getLineFeedCount() {
        return lineFeedCount;
    }

    /** Continues the value in {@code [from, to)}, and returns the index after it, or -1 if it has not ended. */
    int findEnd(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (isEscaped) {
                isEscaped = false;
            } else if (isInString) {
                i = ByteScanner.indexOfQuoteOrBackslash(bytes, i, to);
                isEscaped = i < to && bytes[i] == '\\';
                isInString = i == to || isEscaped;
                if (!isInString && depth == 0) {
                    return i + 1;
                }
            } else {
                byte value = bytes[i];
                // Brackets and braces differ only in this bit.
                int brace = value | 0x20;
                if (depth == 0
                        && hasStarted
                        && (brace == '{' || brace == '}' || value == ',' || JsonScanner.isWhitespace(value))) {
                    return i;
                }
                hasStarted = true;
                isInString = value == '"';
                lineFeedCount += value == '\n' ? 1 : 0;
                if (brace == '{') {
                    depth++;
                } else if (brace == '}' && --depth <= 0) {
                    return i + 1;
                }
            }
        }
        return -1;
    }
}

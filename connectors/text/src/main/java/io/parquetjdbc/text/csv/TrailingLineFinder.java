package io.parquetjdbc.text.csv;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextFile;

/**
 * Finds the lines of only delimiters that spreadsheets export after the last row. In a table of string columns such a line is also
 * how a row of NULLs is written, so it is a row if a value follows it, or if the file ends in one without a line ending.
 */
final class TrailingLineFinder extends CsvRecordReader {
    private boolean hasValue;

    private TrailingLineFinder(CsvFileLayout layout, QueryContext context) {
        super(layout.file(), layout.dialect(), context);
    }

    /**
     * Returns the number of the last line in the byte range {@code [from, to)} that starts a row, counted from {@code from}.
     * Returns {@link Long#MAX_VALUE} if the rows continue to the end of the range.
     */
    static long findLastRowLine(CsvFileLayout layout, long from, long to, QueryContext context) {
        long fileSize = layout.file().storedFile().size();
        if (to < fileSize) {
            try (TrailingLineFinder finder = new TrailingLineFinder(layout, context)) {
                finder.open(to, fileSize, 0, 0);
                if (finder.skipToValue() || finder.endsWithoutLineBreak()) {
                    return Long.MAX_VALUE;
                }
            }
        }
        try (TrailingLineFinder finder = new TrailingLineFinder(layout, context)) {
            finder.open(from, to, from == 0 ? layout.skippedLineCount() : 0, TextFile.READ_AHEAD_BYTES);
            long lastRowLine = 0;
            while (finder.skipToValue()) {
                lastRowLine = finder.getLineNumber();
            }
            return finder.endsWithoutLineBreak() ? Long.MAX_VALUE : lastRowLine;
        }
    }

    /** Reads up to the next record that has a value. Returns false if there is none. */
    private boolean skipToValue() {
        hasValue = false;
        while (readNextRecord()) {
            if (hasValue) {
                return true;
            }
        }
        return false;
    }

    @Override
    void onField(int index, char[] chars, int start, int length, boolean quoted) {
        hasValue = hasValue || quoted || !FieldSink.isBlank(chars, start, length);
    }
}

package io.parquetjdbc.text.csv;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextOptions;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows in a byte range of a file. Each row must have the table's field count; empty lines are skipped. */
final class CsvRowReader extends CsvRecordReader {
    private final CsvFileLayout layout;
    private final @Nullable FieldSink[] sinks;
    private final boolean padsRows;
    private final boolean keepsEmptyRows;
    /** Whether a line of only delimiters is a row of NULLs unless it is trailing; see {@link TrailingLineFinder}. */
    private final boolean keepsInnerEmptyRows;

    private final QueryContext context;
    private long rangeStart;
    private long rangeEnd;
    /** The result of {@link TrailingLineFinder#findLastRowLine}, or -1 until it is needed. */
    private long lastRowLine = -1;

    private final boolean matchesQuotedMarkers;
    private final boolean matchesQuotedEmpty;
    /** The cells of a header that may recur, as it does in concatenated files. */
    private final char[][] header;
    /** Whether each field that is deferred, because it equals the header's, was quoted. */
    private final boolean[] wasQuoted;
    /** The number of leading fields of this line that equal the header's, or -1 once one does not. */
    private int headerMatchCount;

    /** Set only while sampling. After the sample, a column name fails conversion to its column's type. */
    private @Nullable ChangedHeaderDetector changedHeaderDetector;

    private final boolean skipsTotals;
    private final boolean rejectsFinalTotals;
    private boolean isLastRange;
    /** Whether the current line starts with a label such as "Total", and whether the previous row did. */
    private boolean isTotal;

    private boolean wasTotal;
    private int rowIndex;
    private boolean isEmpty;
    private boolean hasExtraValues;
    /** The number of leading columns whose sinks have received a field of the current record. */
    private int acceptedFieldCount;

    private final boolean dropsExtraFields;
    private final boolean ignoresErrors;
    /** The first value of the current record that does not fit its column, if errors are ignored. */
    private @Nullable Rejection conversionFailure;

    private @Nullable RejectionListener rejectionListener;

    record Rejection(RejectedRows.Cause cause, @Nullable String columnName, String message) {}

    interface RejectionListener {
        /** {@code lineNumber} is counted from the start of the range. */
        void onRejection(long lineNumber, Rejection rejection, String recordText);
    }

    /** {@code sinks} has one element per column of the file, which is null if the column is not requested. */
    CsvRowReader(
            CsvFileLayout layout,
            CsvReadOptions options,
            @Nullable FieldSink[] sinks,
            boolean hasOnlyStringColumns,
            QueryContext context) {
        super(layout.file(), layout.dialect(), context);
        this.layout = layout;
        this.context = context;
        this.sinks = sinks;
        padsRows = options.padsRows();
        dropsExtraFields = options.dropsExtraFields();
        ignoresErrors = layout.dialect().ignoresErrors();
        matchesQuotedMarkers = layout.quotedNulls() != QuotingStyle.QuotedNulls.NONE;
        matchesQuotedEmpty = layout.quotedNulls() == QuotingStyle.QuotedNulls.ALL;
        header = layout.repeatableHeader().stream().map(String::toCharArray).toArray(char[][]::new);
        skipsTotals = Boolean.FALSE.equals(options.keepsTotalRows());
        rejectsFinalTotals = options.keepsTotalRows() == null && header.length > 0;
        wasQuoted = new boolean[header.length];
        // In a single-column file, an empty line represents NULL.
        keepsEmptyRows = Objects.requireNonNullElse(
                options.keepsEmptyRows(),
                sinks.length == 1 && options.nullMarkers().contains(""));
        // In a non-string column, "" is NULL and marks the line as a row. String columns have no such representation.
        keepsInnerEmptyRows = hasOnlyStringColumns
                && options.keepsEmptyRows() == null
                && options.nullMarkers().contains("");
    }

    /** Makes {@link #readRow} throw for a row that looks like a header, if the file has one and {@code isHeaderInferred}. */
    void rejectChangedHeaders(boolean isHeaderInferred) {
        if (isHeaderInferred && layout.hasHeader() && sinks.length > 1) {
            changedHeaderDetector = new ChangedHeaderDetector(
                    layout.repeatableHeader().size() == sinks.length
                            ? layout.repeatableHeader()
                            : layout.columnNames());
        }
    }

    void open(long from, long to, long readAheadBytes) {
        rangeStart = from;
        rangeEnd = to;
        isLastRange = to == layout.file().storedFile().size();
        open(from, to, from == 0 ? layout.skippedLineCount() : 0, readAheadBytes);
    }

    void setRejectionListener(RejectionListener listener) {
        rejectionListener = listener;
    }

    /** Passes the next row to the sinks as row {@code targetRowIndex}. Returns false at the end of the range. */
    boolean readRow(int targetRowIndex) {
        rowIndex = targetRowIndex;
        do {
            isEmpty = true;
            hasExtraValues = false;
            acceptedFieldCount = 0;
            conversionFailure = null;
            headerMatchCount = header.length == 0 ? -1 : 0;
            if (!readNextRecord()) {
                rejectFinalTotals();
                return false;
            }
            if (headerMatchCount >= 0 && headerMatchCount < header.length) {
                flushShortLine();
            }
        } while (ignoresErrors ? skipNonRowOrInvalidRow() : skipNonRow());
        wasTotal = isTotal;
        int fieldCount = getFieldCount();
        if (hasWrongFieldCount()) {
            throw createError(
                    ErrorCode.CORRUPT_FILE,
                    describeFieldCount() + " with delim = '"
                            + layout.dialect().delimiter().replace("\t", "\\t") + "'. "
                            + (fieldCount < sinks.length
                                    ? "Set null_padding = true to fill short rows with NULL"
                                    : "A value that contains the delimiter needs quotes")
                            + "; if the layout was detected incorrectly, set delim, skip or names."
                            + " To skip such rows, set ignore_errors = true");
        }
        if (changedHeaderDetector != null && fieldCount >= sinks.length && changedHeaderDetector.isHeader()) {
            throw createError(
                    ErrorCode.INVALID_ARGUMENT,
                    "the line could be a row, or the header of more rows with the same or other columns. Split the file there,"
                            + " or set header = true to read it as a row");
        }
        for (int i = fieldCount; i < sinks.length; i++) {
            FieldSink sink = sinks[i];
            if (sink != null) {
                sink.setNull(rowIndex);
            }
        }
        return true;
    }

    /** Skips the current record if it is a repeated header, a line of totals or empty. Returns whether it did. */
    private boolean skipNonRow() {
        return headerMatchCount >= 0 || (isTotal && skipsTotals) || (isEmpty && skipEmptyRow());
    }

    private boolean skipNonRowOrInvalidRow() {
        if (getDefect() == null && skipNonRow()) {
            return true;
        }
        Rejection rejection = findRejection();
        if (rejection == null) {
            return false;
        }
        discardRow();
        if (rejectionListener != null) {
            rejectionListener.onRejection(getLineNumber(), rejection, readRecordText(RejectedRows.MAX_TEXT_LENGTH + 1));
        }
        return true;
    }

    private @Nullable Rejection findRejection() {
        RejectedRows.Cause defect = getDefect();
        if (defect == RejectedRows.Cause.MALFORMED) {
            return new Rejection(defect, null, "a quoted value is not terminated correctly, or the line is too long");
        } else if (defect != null) {
            return new Rejection(
                    defect,
                    null,
                    "the row has bytes that are not valid " + layout.dialect().charset());
        } else if (hasWrongFieldCount()) {
            return getFieldCount() < sinks.length
                    ? new Rejection(
                            RejectedRows.Cause.MISSING_COLUMNS,
                            layout.columnNames().get(getFieldCount()),
                            describeFieldCount())
                    : new Rejection(RejectedRows.Cause.TOO_MANY_COLUMNS, null, describeFieldCount());
        }
        return conversionFailure;
    }

    private boolean hasWrongFieldCount() {
        int fieldCount = getFieldCount();
        return fieldCount < sinks.length
                ? !padsRows
                : (hasExtraValues || fieldCount > layout.fieldCount()) && !dropsExtraFields;
    }

    private String describeFieldCount() {
        return "the row has " + getFieldCount() + (getFieldCount() == 1 ? " field" : " fields") + ", but the table has "
                + sinks.length + (sinks.length == 1 ? " column" : " columns");
    }

    private void rejectFinalTotals() {
        if (wasTotal && isLastRange && rejectsFinalTotals) {
            throw TextOptions.createOptionError(
                    "The last row of " + layout.file().path()
                            + " could be the totals of the other rows, which would count twice. Set keep_total_rows = false or true");
        }
    }

    private boolean skipEmptyRow() {
        if (keepsEmptyRows && (getFieldCount() > 1 || sinks.length == 1)) {
            return false;
        } else if (keepsInnerEmptyRows && getFieldCount() == layout.fieldCount()) {
            if (lastRowLine < 0) {
                lastRowLine = TrailingLineFinder.findLastRowLine(layout, rangeStart, rangeEnd, context);
            }
            if (getLineNumber() < lastRowLine) {
                return false;
            }
        }
        discardRow();
        return true;
    }

    private void discardRow() {
        for (int i = 0; i < acceptedFieldCount; i++) {
            FieldSink sink = sinks[i];
            if (sink != null) {
                sink.discardRow(rowIndex);
            }
        }
    }

    @Override
    void onField(int index, char[] chars, int start, int length, boolean quoted) {
        if (isEmpty) {
            isEmpty = !quoted && FieldSink.isBlank(chars, start, length);
        }
        if (index == 0) {
            isTotal = SummaryLines.isTotalLabel(chars, start, length);
        }
        if (headerMatchCount >= 0) {
            // Each of several concatenated files may start with a byte-order mark.
            int from = index == 0 && length > 0 && chars[start] == '\uFEFF' ? start + 1 : start;
            if (index < header.length
                    && Arrays.equals(header[index], 0, header[index].length, chars, from, start + length)) {
                wasQuoted[headerMatchCount++] = quoted;
                return;
            }
            flushDeferredFields();
        }
        acceptField(index, chars, start, length, quoted);
    }

    private void flushDeferredFields() {
        for (int i = 0; i < headerMatchCount; i++) {
            acceptField(i, header[i], 0, header[i].length, wasQuoted[i]);
        }
        headerMatchCount = -1;
    }

    /** Runs outside the parser's callback, so the line number must be added to errors here. */
    private void flushShortLine() {
        try {
            flushDeferredFields();
        } catch (ParquetException e) {
            throw translateException(e);
        }
    }

    private void acceptField(int index, char[] chars, int start, int length, boolean quoted) {
        if (isTotal && skipsTotals) {
            return;
        }
        if (index < sinks.length) {
            if (changedHeaderDetector != null) {
                changedHeaderDetector.addField(index, chars, start, length);
            }
            FieldSink sink = sinks[index];
            acceptedFieldCount = index + 1;
            if (sink != null) {
                try {
                    sink.accept(
                            rowIndex,
                            chars,
                            start,
                            length,
                            !quoted || (length == 0 ? matchesQuotedEmpty : matchesQuotedMarkers));
                } catch (ParquetException e) {
                    recordConversionFailure(e, sink, new String(chars, start, length));
                }
            }
        } else {
            hasExtraValues |= !FieldSink.isBlank(chars, start, length);
        }
    }

    /** Rethrows {@code failure} unless it is a conversion error that is ignored. */
    private void recordConversionFailure(ParquetException failure, FieldSink sink, String value) {
        if (!ignoresErrors || failure.code() != ErrorCode.INVALID_CAST || !(sink instanceof CsvColumnReader reader)) {
            throw failure;
        } else if (conversionFailure == null) {
            conversionFailure =
                    new Rejection(RejectedRows.Cause.CAST, reader.column.name(), reader.column.describeMismatch(value));
        }
    }
}

package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes CSV, by default that of RFC 4180 with line feeds. NULL is an unquoted marker, and a string that equals the marker is quoted. */
public final class CsvWriter extends TextWriter {
    private final byte[] delimiter;
    private final byte[] nullMarker;
    private final byte[] lineEnding;
    private final char quote;
    private final char escape;
    private final boolean hasDecimalComma;
    private final boolean[] forcesQuotes;
    /** The {@code strftime} call of each column that has a format. */
    private final @Nullable Evaluator[] timeFormatters;

    private final boolean escapesFormulas;
    private final boolean numbersNeedQuotes;
    private final boolean[] needsQuotes;
    private final DataType[] types;
    private final boolean[] hasFastPath;
    /** The index of the column that is written as {@code ""} in an all-NULL row, which would otherwise be skipped as empty, or -1. */
    private final int nullRowMarkerColumn;
    /** Whether an all-NULL row is only delimiters, since every column is a string, in which {@code ""} is a value. */
    private final boolean hasEmptyNullRows;
    /** Whether the last row is only delimiters. At the end of a file it gets no line ending; see {@link TrailingLineFinder}. */
    private boolean isLineEndingDeferred;

    /** Option names are case-insensitive, and values are {@code String}, {@code Long} or {@code Boolean}. */
    public CsvWriter(List<Field> columns, Map<String, ?> options, NewFile file, ZoneId zone, QueryContext context) {
        this(columns, TextOptions.parseOptions(options, "FORMAT csv", CsvWriteOptions.NAMES), file, zone, context);
    }

    private CsvWriter(List<Field> columns, StatementOptions options, NewFile file, ZoneId zone, QueryContext context) {
        super(columns, options, file, zone, context);
        CsvWriteOptions format = CsvWriteOptions.parse(options, columns, file.location());
        String separator = format.delimiter();
        String marker = format.nullMarker();
        delimiter = separator.getBytes(UTF_8);
        nullMarker = marker.getBytes(UTF_8);
        lineEnding = format.lineEnding().getBytes(UTF_8);
        quote = format.quote();
        escape = format.escape();
        hasDecimalComma = format.hasDecimalComma();
        escapesFormulas = format.escapesFormulas();
        // A reader that detects the delimiter, as spreadsheets do, must not find another candidate
        // inside a value.
        needsQuotes = createEscapeTable(separator + quote + "\",;|");
        types = columns.stream().map(Field::type).toArray(DataType[]::new);
        numbersNeedQuotes = separator.matches(".*[-+.: \\p{Alnum}].*")
                || marker.matches("[-.,: \\d]+")
                || (hasDecimalComma && separator.contains(","));
        hasFastPath = new boolean[types.length];
        forcesQuotes = new boolean[types.length];
        timeFormatters = new Evaluator[types.length];
        for (int i = 0; i < types.length; i++) {
            String timeFormat = format.getTimeFormat(types[i]);
            if (timeFormat != null) {
                ExpressionBinder binder = new ExpressionBinder(zone, Instant.EPOCH, context);
                timeFormatters[i] = Evaluator.of(
                        binder.bindCall("strftime", new Expression.Column(i, types[i]), Literals.of(timeFormat)));
            }
            forcesQuotes[i] = format.forcedQuoteColumns().contains(i);
            hasFastPath[i] = !numbersNeedQuotes && timeFormat == null && Utf8Buffer.supportsType(types[i]);
        }
        nullRowMarkerColumn = !marker.isEmpty() || types.length == 1
                ? -1
                : IntStream.range(0, types.length)
                        .filter(i -> !CsvColumn.isStringType(types[i]))
                        .findFirst()
                        .orElse(-1);
        hasEmptyNullRows = marker.isEmpty() && types.length > 1 && nullRowMarkerColumn < 0;
        if (format.hasByteOrderMark()) {
            buffer.append("\uFEFF".getBytes(UTF_8));
        }
        if (format.hasHeader()) {
            appendHeader();
        }
    }

    private void appendHeader() {
        for (int i = 0; i < columns.size(); i++) {
            byte[] name = columns.get(i).name().getBytes(UTF_8);
            buffer.append(delimiter, 0, i == 0 ? 0 : delimiter.length);
            appendString(name, 0, name.length, escapesFormulas, false);
        }
        buffer.append(lineEnding);
    }

    @Override
    protected Vector getColumn(Batch batch, int index) {
        Evaluator formatter = timeFormatters[index];
        return formatter == null ? batch.column(index) : formatter.evaluate(batch);
    }

    @Override
    protected void appendRow(FlatVector[] vectors, int row) {
        if (isLineEndingDeferred) {
            buffer.append(lineEnding);
        }
        for (int i = 0; i < vectors.length; i++) {
            if (i > 0) {
                buffer.append(delimiter);
            }
            FlatVector vector = vectors[i];
            DataType type = types[i];
            if (vector.isNull(row)) {
                appendNull(vectors, row, i);
            } else if (hasFastPath[i] && vector instanceof LongVector longs && canUseFastPath(type, longs, row)) {
                int start = beginUnescapedValue(i);
                buffer.appendPhysicalValue(type, longs.values()[row], ' ');
                endUnescapedValue(i, start);
            } else if ((type.kind() == Kind.VARCHAR || timeFormatters[i] != null)
                    && vector instanceof BytesVector strings) {
                appendString(
                        strings.data(),
                        strings.starts()[row],
                        strings.lengths()[row],
                        escapesFormulas,
                        forcesQuotes[i]);
            } else if (numbersNeedQuotes || !tryAppendDouble(i, vector, row)) {
                appendFormattedValue(i, vector, row);
            }
        }
        isLineEndingDeferred = hasEmptyNullRows && isNullRow(vectors, row);
        if (!isLineEndingDeferred) {
            buffer.append(lineEnding);
        }
    }

    private static boolean isNullRow(FlatVector[] vectors, int row) {
        for (FlatVector vector : vectors) {
            if (!vector.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the offset in the buffer at which the value starts. */
    private int beginUnescapedValue(int column) {
        if (forcesQuotes[column]) {
            buffer.append(quote);
        }
        return buffer.size();
    }

    private void endUnescapedValue(int column, int start) {
        if (hasDecimalComma && types[column].isNumber()) {
            replaceDecimalPoint(buffer.getBytes(), start, buffer.size());
        }
        if (forcesQuotes[column]) {
            buffer.append(quote);
        }
    }

    private static void replaceDecimalPoint(byte[] bytes, int from, int to) {
        for (int i = to - 1; i >= from; i--) {
            if (bytes[i] == '.') {
                bytes[i] = ',';
                return;
            }
        }
    }

    private boolean tryAppendDouble(int column, FlatVector vector, int row) {
        int fieldStart = buffer.size();
        int start = beginUnescapedValue(column);
        if (!appendShortDouble(types[column], vector, row)) {
            buffer.truncate(fieldStart);
            return false;
        }
        endUnescapedValue(column, start);
        return true;
    }

    private void appendFormattedValue(int column, FlatVector vector, int row) {
        DataType type = types[column];
        byte[] value = ValueFormatter.format(type, requireNonNull(Values.get(type, vector, row)), zone)
                .getBytes(UTF_8);
        if (type.isNumber() && !numbersNeedQuotes && !Arrays.equals(value, nullMarker)) {
            int start = beginUnescapedValue(column);
            buffer.append(value);
            endUnescapedValue(column, start);
            return;
        } else if (type.isNumber() && hasDecimalComma) {
            replaceDecimalPoint(value, 0, value.length);
        }
        appendString(value, 0, value.length, false, forcesQuotes[column]);
    }

    private void appendNull(FlatVector[] vectors, int row, int column) {
        if (column == nullRowMarkerColumn && isNullRow(vectors, row)) {
            appendString(nullMarker, 0, 0, false, true);
        } else {
            buffer.append(nullMarker);
        }
    }

    private void appendString(byte[] bytes, int start, int length, boolean mayBeFormula, boolean isQuoteForced) {
        int end = start + length;
        boolean isFormula = mayBeFormula && FormulaEscaper.needsEscape(bytes, start, end);
        if (length > 0
                && !isFormula
                && !isQuoteForced
                && !isInvisibleLeadByte(bytes[start])
                && !containsAny(needsQuotes, bytes, start, length)
                && !(length == nullMarker.length && Arrays.equals(bytes, start, end, nullMarker, 0, length))) {
            buffer.append(bytes, start, length);
            return;
        }
        buffer.append(quote);
        if (isFormula) {
            if (quote == '\'' || escape == '\'') {
                buffer.append(escape);
            }
            buffer.append('\'');
        }
        int from = start;
        for (int i = start; i < end; i++) {
            if (bytes[i] == quote || bytes[i] == escape) {
                buffer.append(bytes, from, i - from);
                buffer.append(escape);
                from = i;
            }
        }
        buffer.append(bytes, from, end - from);
        buffer.append(quote);
    }

    /** Whether {@code leadByte} is the first UTF-8 byte of a space, a no-break space or a byte-order mark, which a reader may strip. */
    private static boolean isInvisibleLeadByte(byte leadByte) {
        return leadByte == ' ' || leadByte == (byte) 0xC2 || leadByte == (byte) 0xEF;
    }

    /** Whether {@link Utf8Buffer#appendPhysicalValue} supports the value at {@code row}. It must support {@code type}. */
    private static boolean canUseFastPath(DataType type, LongVector vector, int row) {
        return vector.fitsLong(row) && Utf8Buffer.isInRange(type, vector.values()[row]);
    }

    /** Appends the value at {@code row} if it is a double that {@link Utf8Buffer#tryAppendDouble} supports. Returns whether it did. */
    private boolean appendShortDouble(DataType type, FlatVector vector, int row) {
        return type.kind() == Kind.DOUBLE && buffer.tryAppendDouble(((DoubleVector) vector).values()[row]);
    }

    /** Returns a lookup table that is true for control characters and for the UTF-8 bytes of {@code extraChars}. */
    private static boolean[] createEscapeTable(String extraChars) {
        boolean[] table = new boolean[256];
        Arrays.fill(table, 0, ' ', true);
        for (byte value : extraChars.getBytes(UTF_8)) {
            table[value & 0xFF] = true;
        }
        return table;
    }

    private static boolean containsAny(boolean[] table, byte[] bytes, int start, int length) {
        boolean found = false;
        for (int i = start; i < start + length; i++) {
            found |= table[bytes[i] & 0xFF];
        }
        return found;
    }
}

package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.NestedCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;

/** Fills a vector with the values of one column, one batch at a time. */
abstract class CsvColumnReader extends FieldSink {
    final CsvColumn column;
    final FlatVector vector;

    CsvColumnReader(CsvColumn column, CsvReadOptions options) {
        super(options.getNullMarkers(column.name()), CsvColumn.isStringType(column.type()));
        this.column = column;
        vector = column.type().newVector();
    }

    static CsvColumnReader of(CsvColumn column, CsvReadOptions options, ZoneId zone) {
        DataType type = column.type();
        if (type.kind() == Kind.VARCHAR && !type.isJson()) {
            return new StringColumnReader(column, options);
        } else if (type.isNumber()) {
            return new NumberColumnReader(column, options);
        } else if (type.isTimestamp() || type.kind() == Kind.DATE || type.kind() == Kind.TIME) {
            return new TemporalColumnReader(column, options, zone);
        }
        return new CastingColumnReader(column, options, zone);
    }

    /** Starts a batch of up to {@code capacity} rows. */
    void beginBatch(int capacity) {
        vector.reset(capacity);
    }

    FlatVector finishBatch(int rowCount) {
        vector.truncate(rowCount);
        return vector;
    }

    long getRetainedBytes() {
        return vector.retainedBytes();
    }

    @Override
    void setNull(int row) {
        vector.writableNulls()[row] = 1;
    }

    @Override
    void discardRow(int row) {
        byte[] nulls = vector.nulls();
        if (nulls != null) {
            nulls[row] = 0;
        }
    }

    final ParquetException createConversionError(char[] chars, int from, int to) {
        return column.createConversionError(new String(chars, from, to - from));
    }

    private static final class StringColumnReader extends CsvColumnReader {
        private final BytesVector bytesVector = (BytesVector) vector;
        private byte[] bytes = {};
        private int byteCount;

        StringColumnReader(CsvColumn column, CsvReadOptions options) {
            super(column, options);
        }

        @Override
        void beginBatch(int capacity) {
            super.beginBatch(capacity);
            byteCount = 0;
        }

        @Override
        void setValue(int row, char[] chars, int from, int to) {
            int length = to - from;
            byte[] target = ensureCapacity(length);
            int targetOffset = byteCount - from;
            int combinedBits = 0;
            for (int i = from; i < to; i++) {
                combinedBits |= chars[i];
                target[targetOffset + i] = (byte) chars[i];
            }
            if (combinedBits >= 0x80) {
                byte[] encoded = new String(chars, from, length).getBytes(UTF_8);
                length = encoded.length;
                System.arraycopy(encoded, 0, ensureCapacity(length), byteCount, length);
            }
            bytesVector.starts()[row] = byteCount;
            bytesVector.lengths()[row] = length;
            byteCount += length;
        }

        private byte[] ensureCapacity(int length) {
            if (length > bytes.length - byteCount) {
                bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, byteCount + length));
            }
            return bytes;
        }

        @Override
        void setNull(int row) {
            super.setNull(row);
            bytesVector.starts()[row] = 0;
            bytesVector.lengths()[row] = 0;
        }

        @Override
        void discardRow(int row) {
            super.discardRow(row);
            byteCount =
                    bytesVector.lengths()[row] == 0 ? byteCount : bytesVector.starts()[row];
        }

        @Override
        FlatVector finishBatch(int rowCount) {
            bytesVector.view(bytes);
            return super.finishBatch(rowCount);
        }

        @Override
        long getRetainedBytes() {
            return super.getRetainedBytes() + bytes.length;
        }
    }

    /** Nested vectors are append-only, so NULLs are appended when the next value or the end of the batch is reached. */
    private static final class CastingColumnReader extends CsvColumnReader {
        private final ZoneId zone;

        CastingColumnReader(CsvColumn column, CsvReadOptions options, ZoneId zone) {
            super(column, options);
            this.zone = zone;
        }

        @Override
        void beginBatch(int capacity) {
            vector.reset(0);
        }

        @Override
        void setValue(int row, char[] chars, int from, int to) {
            Object value;
            try {
                value = NestedCasts.convert(new String(chars, from, to - from), DataType.VARCHAR, column.type(), zone);
            } catch (ParquetException | DateTimeException e) {
                throw createConversionError(chars, from, to);
            }
            Values.append(column.type(), finishBatch(row), value);
        }

        @Override
        void setNull(int row) {}

        @Override
        void discardRow(int row) {
            vector.truncate(Math.min(row, vector.size()));
        }

        @Override
        FlatVector finishBatch(int rowCount) {
            if (rowCount > vector.size()) {
                vector.appendNulls(rowCount - vector.size());
            }
            return vector;
        }
    }
}

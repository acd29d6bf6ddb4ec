package io.parquetjdbc.engine.join;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;

/**
 * The build columns that are stored row by row, in records of a fixed size. In a table that exceeds the CPU cache, reading a match
 * then costs one cache miss, where columns cost one for each number and three for each string.
 *
 * @param recordBytes a multiple of the word size
 */
record RecordLayout(List<Field> fields, int recordBytes) {
    static final RecordLayout EMPTY = new RecordLayout(List.of(), 0);

    /** Smaller tables are read from the CPU cache, and their columns can serve as dictionaries. */
    static final int MIN_ROW_COUNT = 1 << 19;

    /** A batch of records fits in the minimum grant of a cursor, and a string's length in a byte. */
    private static final int MAX_RECORD_BYTES = 128;

    /**
     * A column's whole words in a record. A string is followed by padding, and then by its length in the last byte.
     *
     * @param nullOffset the offset of the column's null flag, or -1 if it has no NULL
     */
    record Field(int columnIndex, DataType type, int offset, int byteCount, int nullOffset) {}

    /** Collects the properties of the build columns that determine their fields. Thread-safe. */
    static final class Builder {
        private final JoinLayout layout;
        private final int[] maxLengths;
        private final long[] totalLengths;
        private final boolean[] hasNulls;
        private long rowCount;

        Builder(JoinLayout layout) {
            int columnCount = layout.getBuildExpressions().size();
            this.layout = layout;
            this.maxLengths = new int[columnCount];
            this.totalLengths = new long[columnCount];
            this.hasNulls = new boolean[columnCount];
        }

        void addRows(RowBuffer rows) {
            for (int i = layout.indexedColumnCount; i < maxLengths.length; i++) {
                FlatVector column = rows.getColumn(i);
                if (column instanceof BytesVector strings) {
                    long totalLength = strings.getFlatBytes(0, rows.size()) - (long) Long.BYTES * rows.size();
                    addColumn(
                            i,
                            findMaxLength(strings, 0, rows.size()),
                            totalLength,
                            BuildRowLoader.containsNull(column));
                } else {
                    addColumn(i, 0, 0, BuildRowLoader.containsNull(column));
                }
            }
            synchronized (this) {
                rowCount += rows.size();
            }
        }

        private synchronized void addColumn(int columnIndex, int maxLength, long totalLength, boolean containsNull) {
            maxLengths[columnIndex] = Math.max(maxLengths[columnIndex], maxLength);
            totalLengths[columnIndex] += totalLength;
            hasNulls[columnIndex] |= containsNull;
        }

        /** Returns {@link #EMPTY} if there are fewer than {@code minRowCount} rows, or records would not save a cache miss. */
        synchronized RecordLayout build(int minRowCount) {
            if (rowCount < minRowCount || layout.keyCount == 0 || layout.hasBandBound()) {
                return EMPTY;
            }
            List<Field> fields = new ArrayList<>();
            int valueBytes = 0;
            int savedMissCount = -1;
            for (int i = layout.indexedColumnCount; i < maxLengths.length; i++) {
                DataType type = layout.getBuildExpressions().get(i).type();
                long byteCount = (maxLengths[i] / Long.BYTES + 1L) * Long.BYTES;
                boolean isMostlyPadding = byteCount > 2 * (Long.BYTES + totalLengths[i] / rowCount);
                if (!BuildRowLoader.isAppended(type)
                        && !isMostlyPadding
                        && valueBytes + byteCount + fields.size() < MAX_RECORD_BYTES) {
                    fields.add(new Field(i, type, valueBytes, (int) byteCount, -1));
                    valueBytes += (int) byteCount;
                    savedMissCount += type.isStoredAsBytes() ? 3 : 1;
                }
            }
            return savedMissCount > 0 ? appendNullFlags(fields, valueBytes) : EMPTY;
        }

        private RecordLayout appendNullFlags(List<Field> valueFields, int valueBytes) {
            List<Field> fields = new ArrayList<>();
            int end = valueBytes;
            for (Field field : valueFields) {
                int nullOffset = hasNulls[field.columnIndex()] || layout.padsProbeRows() ? end++ : -1;
                fields.add(new Field(field.columnIndex(), field.type(), field.offset(), field.byteCount(), nullOffset));
            }
            return new RecordLayout(fields, Math.ceilDiv(end, Long.BYTES) * Long.BYTES);
        }
    }

    static int findMaxLength(BytesVector strings, int from, int to) {
        int[] lengths = strings.lengths();
        int maxLength = 0;
        for (int row = from; row < to; row++) {
            maxLength = Math.max(maxLength, lengths[row]);
        }
        return maxLength;
    }

    /** Returns the index in {@link #fields} of build column {@code columnIndex}, or -1 if it is stored as a column. */
    int findField(int columnIndex) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).columnIndex() == columnIndex) {
                return i;
            }
        }
        return -1;
    }
}

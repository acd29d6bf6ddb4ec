package io.parquetjdbc.writer;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.column.ColumnBuffer;
import io.parquetjdbc.writer.variant.DocumentColumns;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Buffers the rows of a row group until it is encoded, and reserves their memory. */
final class RowGroupBuffer implements AutoCloseable {
    /** The bytes per row that encoding a column needs in addition to the values. */
    private static final int ROW_OVERHEAD_BYTES = 24;

    private final List<Field> fields;
    private final LongAdder typedVariantValues;
    private final List<ColumnBuffer> columns;
    private final MemoryReservation memory;

    /** The columns that batches have values for, in ascending order. */
    private int[] filledColumnIndexes;

    private @Nullable CopiedChunks copiedChunks;
    private int rowCount;
    private long estimatedBytes;
    private long retainedBytes;

    RowGroupBuffer(List<Field> fields, QueryContext context) {
        this.fields = fields;
        typedVariantValues = context.typedVariantValues();
        columns = fields.stream().map(field -> new ColumnBuffer(field.type())).toList();
        filledColumnIndexes = IntStream.range(0, columns.size()).toArray();
        memory = context.reserve("hold the rows of a row group");
    }

    /** Makes this empty buffer hold only {@code encodedColumns}, until it is cleared. The others come from {@code chunks}. */
    void restrictColumns(BitSet encodedColumns, CopiedChunks chunks) {
        filledColumnIndexes = encodedColumns.stream().toArray();
        copiedChunks = chunks;
    }

    boolean isFilled(int columnIndex) {
        return Arrays.binarySearch(filledColumnIndexes, columnIndex) >= 0;
    }

    @Nullable
    CopiedChunks getCopiedChunks() {
        return copiedChunks;
    }

    /**
     * Appends 1 to {@code maxCount} rows starting at {@code from}, and returns their count. The count is halved until the
     * rows' estimated size is at most half of {@code byteLimit}.
     */
    int append(Batch batch, int from, int maxCount, long byteLimit) {
        checkVariantTypes();
        int count = maxCount;
        long addedBytes = estimateBytes(batch, from, count);
        while (count > 1 && addedBytes > byteLimit / 2) {
            count /= 2;
            addedBytes = estimateBytes(batch, from, count);
        }
        if (estimatedBytes + addedBytes > retainedBytes) {
            // The arrays may double. Waiting for memory afterwards would hold them unreserved.
            memory.resize(2 * retainedBytes + addedBytes);
        }
        for (int i = 0; i < filledColumnIndexes.length; i++) {
            columns.get(filledColumnIndexes[i]).append(batch.column(i), from, count);
        }
        retainedBytes = 0;
        for (ColumnBuffer column : columns) {
            retainedBytes += column.getRetainedBytes();
        }
        rowCount += count;
        estimatedBytes += addedBytes;
        memory.resize(retainedBytes);
        return count;
    }

    /** A vector holds a variant as JSON, so writing one that was read from a file could turn its dates into strings. */
    private void checkVariantTypes() {
        for (int i = 0; i < filledColumnIndexes.length && typedVariantValues.sum() > 0; i++) {
            Field field = fields.get(filledColumnIndexes[i]);
            if (DocumentColumns.containsVariant(field.type(), false)) {
                throw ParquetException.unsupported("Cannot write the VARIANT column " + field.name()
                        + ": the statement read variants with dates, times, UUIDs, bytes or non-finite numbers,"
                        + " which would become strings. To accept that, cast the column to JSON");
            }
        }
    }

    private long estimateBytes(Batch batch, int from, int count) {
        long bytes = (long) ROW_OVERHEAD_BYTES * count;
        for (int i = 0; i < filledColumnIndexes.length; i++) {
            bytes += columns.get(filledColumnIndexes[i]).estimateBytes(batch.column(i), from, count);
        }
        return bytes;
    }

    boolean exceedsLimit(long byteLimit) {
        return Math.max(estimatedBytes, retainedBytes) > byteLimit;
    }

    ColumnBuffer getColumn(int index) {
        return columns.get(index);
    }

    int getRowCount() {
        return rowCount;
    }

    long getRetainedBytes() {
        return retainedBytes;
    }

    /** Removes all rows and retains the allocated memory. */
    void clear() {
        columns.forEach(ColumnBuffer::clear);
        filledColumnIndexes = IntStream.range(0, columns.size()).toArray();
        copiedChunks = null;
        rowCount = 0;
        estimatedBytes = 0;
    }

    @Override
    public void close() {
        memory.close();
    }
}

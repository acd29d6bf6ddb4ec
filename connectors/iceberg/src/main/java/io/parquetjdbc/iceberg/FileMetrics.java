package io.parquetjdbc.iceberg;

import com.google.common.collect.Sets;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.vector.FlatVector;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** The column metrics of a data file, packed into one array. The library's maps of boxed values use ten times the memory. */
final class FileMetrics {
    private static final byte NO_NULLS = 1;
    private static final byte ALL_NULL = 2;
    private static final byte NO_NANS = 4;

    /** The field id, the flags, and the lengths of two bounds, where -1 is an absent bound. The bounds follow. */
    private static final int HEADER_BYTES = Integer.BYTES + 3;

    /** A bound that is longer than this is dropped. Writers truncate bounds to 16 characters by default. */
    private static final int MAX_BOUND_BYTES = Byte.MAX_VALUE;

    private static final int OBJECT_BYTES = 40;

    private final byte[] columns;

    FileMetrics(ContentFile<?> file) {
        Map<Integer, Long> nullCounts = emptyIfNull(file.nullValueCounts());
        Map<Integer, Long> nanCounts = emptyIfNull(file.nanValueCounts());
        Map<Integer, ByteBuffer> lowerBounds = emptyIfNull(file.lowerBounds());
        Map<Integer, ByteBuffer> upperBounds = emptyIfNull(file.upperBounds());
        ByteArrayDataOutput output = ByteStreams.newDataOutput();
        for (int fieldId : Sets.union(nullCounts.keySet(), lowerBounds.keySet())) {
            long nullCount = nullCounts.getOrDefault(fieldId, -1L);
            byte[] lower = toBoundBytes(lowerBounds.get(fieldId));
            byte[] upper = toBoundBytes(upperBounds.get(fieldId));
            output.writeInt(fieldId);
            output.writeByte((nullCount == 0 ? NO_NULLS : 0)
                    | (nullCount == file.recordCount() && nullCount > 0 ? ALL_NULL : 0)
                    | (nanCounts.getOrDefault(fieldId, -1L) == 0 ? NO_NANS : 0));
            output.writeByte(lower == null ? -1 : lower.length);
            output.writeByte(upper == null ? -1 : upper.length);
            if (lower != null) {
                output.write(lower);
            }
            if (upper != null) {
                output.write(upper);
            }
        }
        columns = output.toByteArray();
    }

    private static <V> Map<Integer, V> emptyIfNull(@Nullable Map<Integer, V> map) {
        return map == null ? Map.of() : map;
    }

    private static byte @Nullable [] toBoundBytes(@Nullable ByteBuffer bound) {
        return bound == null || bound.remaining() > MAX_BOUND_BYTES ? null : ByteBuffers.toByteArray(bound);
    }

    long getRetainedBytes() {
        return OBJECT_BYTES + (long) columns.length;
    }

    /** Returns the statistics of {@code column}, or null if the manifest has none. */
    @Nullable
    ColumnStatistics findStatistics(FilterColumn column) {
        ByteBuffer buffer = ByteBuffer.wrap(columns);
        while (buffer.hasRemaining()) {
            int start = buffer.position();
            boolean isMatch = buffer.getInt() == column.fieldId();
            byte flags = buffer.get();
            int lowerLength = buffer.get();
            int upperLength = buffer.get();
            int upperStart = start + HEADER_BYTES + Math.max(0, lowerLength);
            if (isMatch) {
                return toStatistics(
                        column,
                        flags,
                        decodeBound(column, start + HEADER_BYTES, lowerLength),
                        decodeBound(column, upperStart, upperLength));
            }
            buffer.position(upperStart + Math.max(0, upperLength));
        }
        return null;
    }

    private @Nullable FlatVector decodeBound(FilterColumn column, int offset, int length) {
        Object bound = length < 0
                ? null
                : IcebergValues.decodeBound(
                        column.icebergType(),
                        ByteBuffer.wrap(columns, offset, length).slice());
        return bound == null ? null : IcebergValues.toVector(column.type(), bound);
    }

    /** The null count of a struct's field may omit the rows in which the struct is null. */
    private static ColumnStatistics toStatistics(
            FilterColumn column, byte flags, @Nullable FlatVector min, @Nullable FlatVector max) {
        if ((flags & ALL_NULL) != 0) {
            return ColumnStatistics.ofConstant(IcebergValues.toVector(column.type(), null), 1);
        }
        boolean mayHaveNaN = column.type().isFloatingPoint() && (flags & NO_NANS) == 0;
        boolean hasNoNulls = (flags & NO_NULLS) != 0 && column.isTopLevel();
        return new ColumnStatistics(min, max, false, mayHaveNaN, Long.MAX_VALUE, hasNoNulls ? 0 : -1);
    }
}

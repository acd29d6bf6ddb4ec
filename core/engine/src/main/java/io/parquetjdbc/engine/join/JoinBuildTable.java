package io.parquetjdbc.engine.join;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.engine.scan.MembershipFilter;
import io.parquetjdbc.engine.spill.MaterializedRows;
import io.parquetjdbc.expression.order.RadixSorter;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The build side of a join, in memory. If unmatched probe rows are padded with NULLs, an all-NULL row is appended at
 * index {@code rowCount} to represent a missing match.
 */
final class JoinBuildTable {
    /** A full batch of rows up to this size adds little to a probe batch, so it is not measured. */
    private static final long MAX_NARROW_ROW_BYTES = Batch.MAX_BYTES / 4 / Batch.MAX_ROWS;

    /** The columns that are fields of {@link #records} are empty. */
    final RowBuffer rows;

    final RecordTable records;
    final int rowCount;
    final RowChunks chunks;
    final JoinIndex index;
    final @Nullable BandJoinIndex bandIndex;

    /** For each row, 1 if it has been matched. Workers only write 1, so no lock is needed. */
    final byte[] matched;

    final boolean hasNarrowRows;

    private final boolean[] hasNulls;
    private final Map<Integer, Optional<KeyBitmap>> bitmaps = new HashMap<>();
    private final List<ReleasableFilter> filters = new ArrayList<>();
    private final long maxBitmapBytes;
    private final long bandIndexBytes;
    private final MemoryReservation memory;

    /** The memory of the bitmaps and Bloom filters. */
    private final MemoryReservation filterMemory;

    /** Builds the indexes, and resizes {@code memory}, which covers the estimated peak, to the table's real size. */
    JoinBuildTable(
            BuildRowLoader.LoadedRows loadedRows,
            JoinLayout layout,
            long maxBitmapBytes,
            MemoryReservation memory,
            QueryContext context) {
        RowBuffer inputRows = loadedRows.columns();
        this.records = loadedRows.records();
        this.maxBitmapBytes = maxBitmapBytes;
        this.memory = memory;
        this.filterMemory = context.reserve("hold the keys of a join");
        this.bandIndex = inputRows.size() > 1 && layout.hasBandBound() && context.uses(OptimizationFlag.DIRECT_JOINS)
                ? new BandJoinIndex(inputRows, layout, context)
                : null;
        this.bandIndexBytes = bandIndex == null ? 0 : BandJoinIndex.getIndexBytes(inputRows.size(), layout);
        this.rows = bandIndex == null ? inputRows : bandIndex.getRows();
        this.rowCount = rows.size();
        this.chunks = new RowChunks(rowCount, context);
        this.hasNarrowRows = hasOnlyNarrowRows();
        this.matched = new byte[layout.tracksBuildMatches() ? rowCount : 0];
        this.hasNulls = new boolean[rows.getColumnCount()];
        for (int columnIndex = 0; columnIndex < hasNulls.length; columnIndex++) {
            hasNulls[columnIndex] = rows.getColumn(columnIndex).mayHaveNulls();
        }
        boolean allowsBitmapIndex = layout.keyCount == 1
                && !(layout.nullSafe.get(0) && hasNulls[0])
                && context.uses(OptimizationFlag.DIRECT_JOINS);
        KeyBitmap bitmap = allowsBitmapIndex ? findBitmap(0) : null;
        if (bitmap != null) {
            memory.resize(getRowBytes() + BitmapRankIndex.getPeakBytes(bitmap, rowCount));
            index = new BitmapRankIndex(bitmap, (LongVector) rows.getColumn(0), chunks);
        } else if (layout.keyCount == 0) {
            index = JoinIndex.CrossJoinIndex.of(rowCount);
        } else {
            memory.resize(getRowBytes() + JoinHashIndex.getPeakBytes(rowCount));
            index = new JoinHashIndex(rows.getFirstColumns(layout.keyCount), layout.nullSafe, chunks);
        }
        if (layout.padsProbeRows()) {
            Stream.of(rows.getFirstColumns(rows.getColumnCount())).forEach(FlatVector::appendNull);
        }
        memory.resize(getRowBytes() + index.getRetainedBytes());
    }

    private long getRowBytes() {
        return rows.getRetainedBytes()
                + RecordTable.getRetainedBytes(records.layout, rowCount)
                + HeapSizes.getArrayBytes(matched.length)
                + bandIndexBytes;
    }

    private boolean hasOnlyNarrowRows() {
        AtomicBoolean isNarrow = new AtomicBoolean(true);
        chunks.forEach((_, from, to) -> {
            if (findMaxRowBytes(from, to) > MAX_NARROW_ROW_BYTES) {
                isNarrow.set(false);
            }
        });
        return isNarrow.get();
    }

    /** Returns an upper bound of the flat size of the rows from {@code from} (inclusive) to {@code to} (exclusive). */
    private long findMaxRowBytes(int from, int to) {
        long bytes = (long) Long.BYTES * rows.getColumnCount() + records.layout.recordBytes();
        for (int columnIndex = 0; columnIndex < rows.getColumnCount(); columnIndex++) {
            FlatVector column = rows.getColumn(columnIndex);
            if (column instanceof BytesVector strings && records.layout.findField(columnIndex) < 0) {
                bytes += RecordLayout.findMaxLength(strings, from, to);
            } else if (column instanceof ListVector || column instanceof StructVector) {
                return Long.MAX_VALUE;
            }
        }
        return bytes;
    }

    /** Returns the estimated peak memory of building a table of {@code rows}. */
    static long estimatePeakBytes(MaterializedRows rows, RecordLayout recordLayout, JoinLayout layout) {
        return estimatePeakBytes(new BuildRowLoader(rows, recordLayout).estimateBytes(), rows.getRowCount(), layout);
    }

    /** Returns the estimated peak memory of building a table of {@code rowCount} rows with a total size of {@code rowBytes}. */
    static long estimatePeakBytes(long rowBytes, long rowCount, JoinLayout layout) {
        long bytes = rowBytes + (layout.tracksBuildMatches() ? rowCount : 0);
        long indexBytes = layout.keyCount > 0 ? JoinHashIndex.getPeakBytes(rowCount) : Integer.BYTES * rowCount;
        if (!layout.hasBandBound()) {
            return bytes + indexBytes;
        }
        // The sort has ended before the indexes are built.
        long sortBytes = rowBytes + RadixSorter.BYTES_PER_ROW * rowCount;
        return bytes + Math.max(sortBytes, indexBytes + BandJoinIndex.getIndexBytes(rowCount, layout));
    }

    boolean hasNulls(int columnIndex) {
        return hasNulls[columnIndex];
    }

    /** Returns the cached bitmap of the values in column {@code columnIndex}, or null if a bitmap is not applicable. */
    @Nullable
    KeyBitmap findBitmap(int columnIndex) {
        return bitmaps.computeIfAbsent(
                        columnIndex,
                        _ -> Optional.ofNullable(
                                KeyBitmap.of(rows.getColumn(columnIndex), chunks, maxBitmapBytes, filterMemory)))
                .orElse(null);
    }

    MemoryReservation getFilterMemory() {
        return filterMemory;
    }

    /** Returns a filter that applies {@code filter} until this table is released, and then selects all rows. */
    MembershipFilter attachFilter(MembershipFilter filter) {
        filters.add(new ReleasableFilter(filter));
        return filters.getLast();
    }

    long getReservedBytes() {
        return memory.getReservedBytes() + filterMemory.getReservedBytes();
    }

    void release() {
        filters.forEach(filter -> filter.delegate = null);
        memory.close();
        filterMemory.close();
    }

    /** Keeps the scan of an idle result from retaining a bitmap or Bloom filter that is no longer reserved. */
    private static final class ReleasableFilter implements MembershipFilter {
        volatile @Nullable MembershipFilter delegate;

        ReleasableFilter(MembershipFilter delegate) {
            this.delegate = delegate;
        }

        @Override
        public void testKeys(FlatVector keys, byte[] flags, long[] hashes) {
            MembershipFilter filter = delegate;
            if (filter == null) {
                Arrays.fill(flags, 0, keys.size(), (byte) 1);
            } else {
                filter.testKeys(keys, flags, hashes);
            }
        }
    }
}

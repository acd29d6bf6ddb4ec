package io.parquetjdbc.session.temporary;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.buffer.SpillableRun;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;

/** The values and statistics of adjacent columns of a segment. An UPDATE of other columns shares it. Thread-safe. */
final class ColumnGroup extends ReferenceCounted {
    /** {@code minimum} exceeds {@code maximum} unless the column has values that are 64-bit integers. */
    record Statistics(long minimum, long maximum, boolean mayHaveNulls) {}

    private final SegmentStore.SharedFile file;
    private final SpillableRun run;
    private final long flatBytes;
    private final Statistics[] statistics;

    /** Copies {@code rows}. */
    ColumnGroup(RowBuffer rows, SegmentStore store, ExecutionConfig config) {
        this.flatBytes = rows.asBatch().getFlatBytes(0, rows.size());
        this.statistics = new Statistics[rows.getColumnCount()];
        for (int i = 0; i < statistics.length; i++) {
            statistics[i] = computeStatistics(rows.getColumn(i), rows.size());
        }
        this.file = store.acquireFile(flatBytes, config);
        try {
            this.run = file.getSpillFile().addRun(rows);
        } catch (RuntimeException | Error e) {
            file.releaseBytes(flatBytes);
            throw e;
        }
    }

    private static Statistics computeStatistics(FlatVector column, int rowCount) {
        long minimum = Long.MAX_VALUE;
        long maximum = Long.MIN_VALUE;
        if (column instanceof LongVector integers && !integers.isWide()) {
            long[] values = integers.values();
            byte[] nulls = integers.nulls();
            for (int row = 0; row < rowCount; row++) {
                if (nulls == null || nulls[row] == 0) {
                    minimum = Math.min(minimum, values[row]);
                    maximum = Math.max(maximum, values[row]);
                }
            }
        }
        return new Statistics(minimum, maximum, column.mayHaveNulls());
    }

    SpillableRun getRun() {
        return run;
    }

    long getFlatBytes() {
        return flatBytes;
    }

    Statistics getStatistics(int indexInGroup) {
        return statistics[indexInGroup];
    }

    @Override
    void free() {
        file.getSpillFile().removeRun(run);
        file.releaseBytes(flatBytes);
    }
}

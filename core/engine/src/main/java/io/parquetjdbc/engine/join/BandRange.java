package io.parquetjdbc.engine.join;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.buffer.SpillableRun;
import io.parquetjdbc.engine.join.JoinLayout.BandBound;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The extent of some rows of one side of a band join, in the order of their keys and then of a compared value. Rows of the two
 * sides can match only if their ranges overlap. Each end is a row of the keys and the value, in which NULL is unbounded.
 */
final class BandRange {
    private final int keyCount;
    private @Nullable RowBuffer min;
    private @Nullable RowBuffer max;

    private BandRange(int keyCount) {
        this.keyCount = keyCount;
    }

    static BandRange ofBuildRows(List<SpillableRun> runs, JoinLayout layout, QueryContext context) {
        return of(runs, layout.keyCount, layout.lowerBound, layout.upperBound, BandBound::buildIndex, context);
    }

    /** A lower bound of the build side limits the highest probe value, and an upper bound the lowest. */
    static BandRange ofProbeRows(SpillableRun run, JoinLayout layout, QueryContext context) {
        return of(List.of(run), layout.keyCount, layout.upperBound, layout.lowerBound, BandBound::probeIndex, context);
    }

    private static BandRange of(
            List<SpillableRun> runs,
            int keyCount,
            @Nullable BandBound minBound,
            @Nullable BandBound maxBound,
            ToIntFunction<BandBound> columnIndex,
            QueryContext context) {
        BandRange range = new BandRange(keyCount);
        try (MemoryReservation memory = context.reserve("read stored rows")) {
            for (SpillableRun run : runs) {
                for (int pageIndex = 0; pageIndex < run.getPageCount(); pageIndex++) {
                    context.checkCancelled();
                    memory.resize(run.getPageBytes(pageIndex));
                    Batch page = run.readPage(pageIndex);
                    range.min = range.extendEnd(range.min, page, minBound, columnIndex, -1);
                    range.max = range.extendEnd(range.max, page, maxBound, columnIndex, 1);
                }
            }
        }
        return range;
    }

    /** Returns the further of {@code end} and the rows of {@code page} in {@code direction}, which is -1 or 1. */
    private @Nullable RowBuffer extendEnd(
            @Nullable RowBuffer end,
            Batch page,
            @Nullable BandBound bound,
            ToIntFunction<BandBound> columnIndex,
            int direction) {
        FlatVector[] columns = new FlatVector[keyCount + 1];
        Arrays.setAll(columns, i -> i < keyCount ? page.column(i).flat() : new LongVector());
        if (bound == null) {
            columns[keyCount].appendNulls(page.size());
        } else {
            columns[keyCount] = page.column(columnIndex.applyAsInt(bound)).flat();
        }
        RowBuffer rows = new RowBuffer(page.size(), columns);
        int furthestRow = -1;
        for (int row = 0; row < page.size(); row++) {
            boolean canMatch = bound == null || bound.acceptsNull() || !columns[keyCount].isNull(row);
            if (canMatch
                    && (furthestRow < 0
                            || direction * compareEnds(rows, row, direction, rows, furthestRow, direction) > 0)) {
                furthestRow = row;
            }
        }
        boolean extendsRange = furthestRow >= 0
                && (end == null || direction * compareEnds(rows, furthestRow, direction, end, 0, direction) > 0);
        return extendsRange ? rows.copyRows(new int[] {furthestRow}, 1) : end;
    }

    /** A NULL value lies beyond all others in the direction of its end. */
    private int compareEnds(
            RowBuffer left, int leftRow, int leftDirection, RowBuffer right, int rightRow, int rightDirection) {
        for (int i = 0; i < keyCount; i++) {
            int comparison = left.getColumn(i).compareNullsLast(leftRow, right.getColumn(i), rightRow);
            if (comparison != 0) {
                return Integer.signum(comparison);
            }
        }
        FlatVector leftValues = left.getColumn(keyCount);
        FlatVector rightValues = right.getColumn(keyCount);
        if (leftValues.isNull(leftRow) || rightValues.isNull(rightRow)) {
            return (leftValues.isNull(leftRow) ? leftDirection : 0)
                    - (rightValues.isNull(rightRow) ? rightDirection : 0);
        }
        return Integer.signum(leftValues.compare(leftRow, rightValues, rightRow));
    }

    boolean overlaps(BandRange other) {
        return reaches(other) && other.reaches(this);
    }

    private boolean reaches(BandRange other) {
        return max != null && other.min != null && compareEnds(max, 0, 1, other.min, 0, -1) >= 0;
    }
}

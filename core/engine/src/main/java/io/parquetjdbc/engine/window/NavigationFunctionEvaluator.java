package io.parquetjdbc.engine.window;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a window function that returns the value of another row, such as LAG, LEAD and NTH_VALUE. Thread-safe. */
final class NavigationFunctionEvaluator {
    /** Beyond any row count, and small enough that adding one does not overflow. It also stands for a NULL offset. */
    private static final long MAX_OFFSET = 1L << 62;

    private final WindowCall call;
    private final SortedRows rows;
    private final EligibleValues eligible;

    /** The result of every row, if the offsets are so scattered that it was computed in advance. */
    private final @Nullable BlockedColumn results;

    NavigationFunctionEvaluator(WindowCall call, SortedRows rows, EligibleValues eligible, QueryContext context) {
        this.call = call;
        this.rows = rows;
        this.eligible = eligible;
        results = hasConstantOffset(call)
                ? null
                : new ScatteredGather(rows, eligible.values(), call.getResultType(), this::findTargets, context)
                        .gatherIfScattered();
    }

    static boolean hasConstantOffset(WindowCall call) {
        return call.arguments().size() == 2 && call.arguments().get(1) instanceof Literal;
    }

    FlatVector evaluateBlock(WindowBoundaries boundaries, MemoryReservation memory) {
        if (results == null) {
            return eligible.values().gatherValues(findTargets(boundaries), memory);
        }
        long start = boundaries.getPosition(0);
        long end = start + boundaries.getRowCount();
        memory.add(2 * results.estimateBytes(start, end));
        return results.readRange(start, end);
    }

    /** Returns for each row the position of its result among the eligible values, or -1 for NULL. */
    private long[] findTargets(WindowBoundaries boundaries) {
        long[] offsets = readOffsets(boundaries);
        return call.function() == WindowCall.Function.SHIFT
                ? findShiftTargets(boundaries, offsets)
                : findNthTargets(boundaries, offsets);
    }

    private long[] readOffsets(WindowBoundaries boundaries) {
        if (call.arguments().get(1) instanceof Literal literal) {
            long[] offsets = new long[boundaries.getRowCount()];
            Arrays.fill(offsets, literal.value() instanceof Long offset ? clampOffset(offset) : MAX_OFFSET);
            return offsets;
        }
        LongVector offsets =
                (LongVector) rows.getColumn(call.arguments().get(1)).readBlock(boundaries.getBlock());
        return boundaries.mapRows(row -> offsets.isNull(row) ? MAX_OFFSET : clampOffset(offsets.values()[row]));
    }

    private static long clampOffset(long offset) {
        return Math.clamp(offset, -MAX_OFFSET, MAX_OFFSET);
    }

    private long[] findShiftTargets(WindowBoundaries boundaries, long[] offsets) {
        RowGroups partitions = boundaries.getPartitions();
        long[] partitionStarts = eligible.countValuesBefore(partitions.getStarts());
        long[] countsBefore = boundaries.countValuesBeforeRows(eligible);
        long[] targets = new long[offsets.length];
        for (int row = 0; row < targets.length; row++) {
            long offset = offsets[row];
            long target = (offset > 0 ? countsBefore[row + 1] - 1 : countsBefore[row]) + offset;
            int partition = partitions.getLocalIndex(row);
            boolean exists = offset == 0
                    ? countsBefore[row + 1] > countsBefore[row]
                    : target >= partitionStarts[partition] && target < partitionStarts[partition + 1];
            targets[row] = exists ? target : -1;
        }
        return targets;
    }

    private long[] findNthTargets(WindowBoundaries boundaries, long[] offsets) {
        List<PositionRanges> frames = eligible.convertFrames(boundaries.getFrames(call.frame()));
        PositionRanges[] parts = frames.toArray(PositionRanges[]::new);
        return boundaries.mapRows(row -> {
            long remainingCount = offsets[row] - 1;
            if (remainingCount < -1) {
                remainingCount++;
                for (PositionRanges ranges : parts) {
                    remainingCount += ranges.getLength(row);
                }
            }
            for (PositionRanges ranges : parts) {
                if (remainingCount >= 0 && remainingCount < ranges.getLength(row)) {
                    return ranges.starts()[row] + remainingCount;
                }
                remainingCount -= ranges.getLength(row);
            }
            return -1;
        });
    }
}

package io.parquetjdbc.engine.aggregate;

import io.parquetjdbc.engine.aggregate.AggregateStateSpec.StateKind;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Arrays;
import java.util.List;

/** Computes one primitive aggregate state for many ranges of a vector, which may overlap. Thread-safe. */
public final class RangeAggregator {
    private static final int FAN_OUT_BITS = 3;

    /** Up to this many additions per row and range, summing directly is faster than a segment tree. */
    private static final int MAX_DIRECT_SUM_COST = 8;

    private final int inputIndex;
    private final AggregateStateSpec spec;
    private final AggregateStateSpec mergeSpec;
    private final QueryContext context;

    RangeAggregator(AggregateStateSpec state, QueryContext context) {
        this.inputIndex = state.columnIndex();
        this.spec = new AggregateStateSpec(state.kind(), 0, state.type(), state.order(), state.limit());
        this.mergeSpec = state.toMergeSpec(0);
        this.context = context;
    }

    /** Returns the index of the input in {@link WindowAggregator#getInputs}, unless the state {@link #countsRows}. */
    public int getInputIndex() {
        return inputIndex;
    }

    public DataType getStateType() {
        return spec.type();
    }

    public boolean countsRows() {
        return spec.kind() == StateKind.ROWS;
    }

    public boolean countsNulls() {
        return spec.kind() == StateKind.NULLS;
    }

    /** Returns the aggregator whose input is the states of this one. */
    public RangeAggregator toMergeAggregator() {
        return new RangeAggregator(mergeSpec, context);
    }

    /** Creates a merger for {@code rangeCount} ranges, which adds the values that it copies to {@code memory}. */
    public StateMerger createMerger(int rangeCount, MemoryReservation memory) {
        return spec.selectsSingleValue()
                ? new StateMerger.Selecting(spec, rangeCount, memory)
                : new StateMerger.Accumulating(mergeSpec, rangeCount);
    }

    /**
     * Returns the state of each range of {@code values}, from {@code starts[i]} (inclusive) to {@code ends[i]} (exclusive). It is
     * fastest if both arrays ascend, and may overwrite them.
     */
    public RangeStates aggregateRanges(FlatVector values, int[] starts, int[] ends) {
        context.checkCancelled();
        if (coversEachRowOnce(values.size(), starts, ends)) {
            int[] groupIds = new int[values.size()];
            for (int range = 0; range < starts.length; range++) {
                Arrays.fill(groupIds, starts[range], ends[range], range);
            }
            return new RangeStates(accumulateGroups(spec, values, groupIds, starts.length), null);
        } else if (spec.selectsSingleValue()) {
            return new RangeStates(values, findBestRows(values, starts, ends));
        }
        int[] rows = new int[values.size()];
        Arrays.setAll(rows, row -> row);
        return new RangeStates(mergeRanges(accumulateGroups(spec, values, rows, rows.length), starts, ends), null);
    }

    private FlatVector mergeRanges(FlatVector rowStates, int[] starts, int[] ends) {
        if (mergeSpec.kind() == StateKind.SUM
                && rowStates instanceof LongVector longs
                && DecimalRescaler.countMagnitudeBits(longs) < Long.numberOfLeadingZeros(longs.size())) {
            return sumByPrefixSums(longs, starts, ends);
        } else if (mergeSpec.kind() == StateKind.SUM
                && rowStates instanceof DoubleVector doubles
                && countDirectAdditions(starts, ends)
                        <= (long) MAX_DIRECT_SUM_COST * (doubles.size() + starts.length)) {
            return sumDirectly(doubles.values(), starts, ends);
        }
        return mergeBySegmentTree(rowStates, starts, ends);
    }

    private static boolean coversEachRowOnce(int rowCount, int[] starts, int[] ends) {
        int range = 0;
        int position = 0;
        while (range < starts.length && starts[range] == position) {
            position = ends[range++];
        }
        return range == starts.length && position == rowCount;
    }

    private static FlatVector accumulateGroups(
            AggregateStateSpec state, FlatVector values, int[] groupIds, int groupCount) {
        Accumulator accumulator = state.createAccumulator();
        accumulator.growTo(groupCount);
        accumulator.addBatch(new Batch(values.size(), values), groupIds);
        return accumulator.getStates();
    }

    private static FlatVector sumByPrefixSums(LongVector values, int[] starts, int[] ends) {
        long[] prefixSums = new long[values.size() + 1];
        for (int row = 0; row < values.size(); row++) {
            prefixSums[row + 1] = prefixSums[row] + values.values()[row];
        }
        values.reset(starts.length);
        long[] sums = values.values();
        for (int range = 0; range < starts.length; range++) {
            sums[range] = prefixSums[ends[range]] - prefixSums[starts[range]];
        }
        return values;
    }

    private static boolean extendsPreviousRange(int[] starts, int[] ends, int range) {
        return range > 0 && starts[range] == starts[range - 1] && ends[range] >= ends[range - 1];
    }

    private static long countDirectAdditions(int[] starts, int[] ends) {
        long count = 0;
        for (int range = 0; range < starts.length; range++) {
            count += ends[range] - (extendsPreviousRange(starts, ends, range) ? ends[range - 1] : starts[range]);
        }
        return count;
    }

    /** Never subtracts, which would lose precision and could not remove an infinity. */
    private static FlatVector sumDirectly(double[] values, int[] starts, int[] ends) {
        DoubleVector result = new DoubleVector();
        result.reset(starts.length);
        double[] sums = result.values();
        for (int range = 0; range < starts.length; range++) {
            boolean isExtension = extendsPreviousRange(starts, ends, range);
            double sum = isExtension ? sums[range - 1] : 0;
            for (int row = isExtension ? ends[range - 1] : starts[range]; row < ends[range]; row++) {
                sum += values[row];
            }
            sums[range] = sum;
        }
        return result;
    }

    /** Returns the best row of each range, or -1. A monotonic queue holds the rows that no later row is better than. */
    private int[] findBestRows(FlatVector values, int[] starts, int[] ends) {
        int[] bestRows = new int[starts.length];
        int[] queue = new int[values.size()];
        for (int range = 0, head = 0, tail = 0, nextRow = 0; range < starts.length; range++) {
            if (range > 0 && (starts[range] < starts[range - 1] || ends[range] < ends[range - 1])) {
                context.checkCancelled();
                head = 0;
                tail = 0;
                nextRow = 0;
            }
            for (nextRow = Math.max(nextRow, starts[range]); nextRow < ends[range]; nextRow++) {
                if (!values.isNull(nextRow)) {
                    while (tail > head && spec.comparesBefore(values, nextRow, values, queue[tail - 1])) {
                        tail--;
                    }
                    queue[tail++] = nextRow;
                }
            }
            while (head < tail && queue[head] < starts[range]) {
                head++;
            }
            bestRows[range] = head < tail ? queue[head] : -1;
        }
        return bestRows;
    }

    /**
     * Builds a segment tree bottom-up, merging {@code 1 << FAN_OUT_BITS} nodes into each parent. At each level, a range
     * consumes the nodes at its two edges whose parents it does not cover entirely.
     */
    private FlatVector mergeBySegmentTree(FlatVector rowStates, int[] starts, int[] ends) {
        Accumulator result = mergeSpec.createAccumulator();
        result.growTo(starts.length);
        for (FlatVector level = rowStates;
                consumeEdgeNodes(new GatheringBuffer(level, List.of(result), context), starts, ends); ) {
            int[] parents = new int[level.size()];
            Arrays.setAll(parents, node -> node >> FAN_OUT_BITS);
            level = accumulateGroups(mergeSpec, level, parents, parents[parents.length - 1] + 1);
        }
        return result.getStates();
    }

    /**
     * Adds the edge nodes of each range to {@code buffer}, and converts {@code starts} and {@code ends} to node indexes
     * of the next level. Returns whether any range has nodes remaining.
     */
    private static boolean consumeEdgeNodes(GatheringBuffer buffer, int[] starts, int[] ends) {
        int mask = (1 << FAN_OUT_BITS) - 1;
        boolean hasRemainingNodes = false;
        for (int range = 0; range < starts.length; range++) {
            int start = starts[range];
            int end = ends[range];
            while (start < end && (start & mask) != 0) {
                buffer.addRow(start++, range);
            }
            while (start < end && (end & mask) != 0) {
                buffer.addRow(--end, range);
            }
            starts[range] = start >> FAN_OUT_BITS;
            ends[range] = end >> FAN_OUT_BITS;
            hasRemainingNodes |= start < end;
        }
        buffer.flush();
        return hasRemainingNodes;
    }

    /** Adds rows of a vector to the groups of accumulators, a batch at a time. */
    static final class GatheringBuffer {
        private final FlatVector values;
        private final List<Accumulator> accumulators;
        private final QueryContext context;
        private final VectorSelector selector = new VectorSelector();
        private final int[] rows = new int[Batch.MAX_ROWS];
        private final int[] groupIds = new int[Batch.MAX_ROWS];
        private int count;

        GatheringBuffer(FlatVector values, List<Accumulator> accumulators, QueryContext context) {
            this.values = values;
            this.accumulators = accumulators;
            this.context = context;
        }

        void addRow(int row, int groupId) {
            rows[count] = row;
            groupIds[count++] = groupId;
            if (count == rows.length) {
                flush();
            }
        }

        void flush() {
            context.checkCancelled();
            Batch batch = new Batch(count, selector.selectRows(values, rows, count));
            accumulators.forEach(accumulator -> accumulator.addBatch(batch, groupIds));
            count = 0;
        }
    }
}

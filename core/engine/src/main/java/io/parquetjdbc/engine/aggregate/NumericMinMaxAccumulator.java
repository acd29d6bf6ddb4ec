package io.parquetjdbc.engine.aggregate;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Computes MIN or MAX of values with a numeric physical type. An empty group is NULL, and contains a sentinel value for
 * which the fast comparison loops report every row as a candidate.
 */
final class NumericMinMaxAccumulator extends VectorAccumulator<FlatVector> {
    private static final int[] SINGLE_GROUP_IDS = new int[Batch.MAX_ROWS];

    private final boolean isMax;

    NumericMinMaxAccumulator(int columnIndex, DataType type, boolean isMax) {
        super(columnIndex, type.newVector());
        this.isMax = isMax;
    }

    @Override
    public void growTo(int groupCount) {
        int firstNewGroup = states.size();
        super.growTo(groupCount);
        Arrays.fill(states.writableNulls(), firstNewGroup, groupCount, (byte) 1);
        if (states instanceof DoubleVector doubles) {
            Arrays.fill(doubles.values(), firstNewGroup, groupCount, Double.NaN);
        } else {
            Arrays.fill(((LongVector) states).values(), firstNewGroup, groupCount, Long.MIN_VALUE);
        }
    }

    @Override
    public void addBatch(Batch batch, int @Nullable [] groupIds) {
        FlatVector input = batch.column(columnIndex).flat();
        int[] groups = groupIds == null ? SINGLE_GROUP_IDS : groupIds;
        int rowCount = batch.size();
        int firstRow = groupIds == null ? findFirstCandidate(input, rowCount) : 0;
        for (int row = findNextCandidate(input, firstRow, rowCount, groups);
                row < rowCount;
                row = findNextCandidate(input, row + 1, rowCount, groups)) {
            int group = groups[row];
            if (!input.isNull(row) && (states.isNull(group) || isMax == input.compare(row, states, group) > 0)) {
                states.writableNulls()[group] = 0;
                if (input instanceof LongVector longs) {
                    ((LongVector) states).set(group, longs.high(row), longs.values()[row]);
                } else {
                    ((DoubleVector) states).values()[group] = ((DoubleVector) input).values()[row];
                }
            }
        }
    }

    /** Returns a row before which the single group's extreme does not occur. The JIT vectorizes the reduction, unlike the search for candidates. */
    private int findFirstCandidate(FlatVector input, int rowCount) {
        if (!(input instanceof LongVector longs) || longs.isWide() || ((LongVector) states).isWide()) {
            return 0;
        }
        long invertMask = isMax ? 0 : -1;
        long extreme = computeMaximum(longs.values(), invertMask, rowCount);
        if (!states.isNull(0) && extreme <= (((LongVector) states).values()[0] ^ invertMask)) {
            return rowCount;
        }
        // The extreme may be the arbitrary value of a null row.
        return input.mayHaveNulls() ? 0 : findValue(longs.values(), extreme ^ invertMask, rowCount);
    }

    private static long computeMaximum(long[] values, long invertMask, int rowCount) {
        long maximum = Long.MIN_VALUE;
        for (int row = 0; row < rowCount; row++) {
            maximum = Math.max(maximum, values[row] ^ invertMask);
        }
        return maximum;
    }

    private static int findValue(long[] values, long value, int rowCount) {
        int row = 0;
        while (row < rowCount && values[row] != value) {
            row++;
        }
        return row;
    }

    /**
     * Returns the first row at or after {@code from} that may replace its group's value, or {@code rowCount} if there
     * is none.
     */
    private int findNextCandidate(FlatVector input, int from, int rowCount, int[] groups) {
        if (input instanceof DoubleVector doubles) {
            return findNextCandidate(
                    doubles.values(), ((DoubleVector) states).values(), isMax ? 1 : -1, from, rowCount, groups);
        }
        LongVector longs = (LongVector) input;
        LongVector bestValues = (LongVector) states;
        if (longs.isWide() || bestValues.isWide()) {
            return from;
        }
        return findNextCandidate(longs.values(), bestValues.values(), isMax ? 0 : -1, from, rowCount, groups);
    }

    private static int findNextCandidate(
            double[] values, double[] bestValues, double sign, int from, int rowCount, int[] groups) {
        int row = from;
        while (row < rowCount && sign * values[row] <= sign * bestValues[groups[row]]) {
            row++;
        }
        return row;
    }

    private static int findNextCandidate(
            long[] values, long[] bestValues, long invertMask, int from, int rowCount, int[] groups) {
        int row = from;
        while (row < rowCount
                && (values[row] ^ invertMask) <= (bestValues[groups[row]] ^ invertMask)
                && bestValues[groups[row]] != Long.MIN_VALUE) {
            row++;
        }
        return row;
    }
}

package io.parquetjdbc.engine.join;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.engine.join.JoinLayout.BandBound;
import io.parquetjdbc.expression.order.RowSorter;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Limits the candidate matches of a join that has inequalities. The build rows are sorted by their keys and then by their
 * lower bound, so among the rows with its keys, a probe row's candidates end at the first lower bound above its value. They
 * start at the first row where the running maximum of the upper bound reaches its value.
 */
final class BandJoinIndex {
    private final RowBuffer rows;
    private final int rowCount;
    private final @Nullable BandBound lowerBound;
    private final @Nullable BandBound upperBound;

    /** For the first row with each key, the end of the rows with that key, and otherwise 0. Empty in a join without keys. */
    private final int[] groupEnds;

    /** For each row, the row with the maximum upper bound among it and the earlier rows with its key. Empty if the intervals are contiguous. */
    private final int[] runningMaxRows;

    /** The {@linkplain #getOrderKey order key} of each row's lower bound, or null if its type has none. */
    private final long @Nullable [] lowerKeys;

    /** Whether no value lies in two intervals with the same key, so that the last candidate is the only one. */
    private final boolean hasDisjointIntervals;

    /** Whether the intervals of each key have no gaps and the last has no end, as for ASOF. A candidate then satisfies both bounds. */
    private final boolean hasContiguousIntervals;

    /** The buffers of one worker, with an element for each row of a probe batch. */
    static final class SearchBuffers {
        private final int[] remainingCounts = new int[Batch.MAX_ROWS];
        private final int[] pendingRows = new int[Batch.MAX_ROWS];
        private final long[] maxKeys = new long[Batch.MAX_ROWS];
    }

    BandJoinIndex(RowBuffer unsortedRows, JoinLayout layout, QueryContext context) {
        lowerBound = layout.lowerBound;
        upperBound = layout.upperBound;
        rowCount = unsortedRows.size();
        BandBound sortBound = requireNonNull(lowerBound != null ? lowerBound : upperBound);
        rows = sortRows(unsortedRows, layout.createBandOrder(sortBound.buildIndex(), sortBound.acceptsNull()), context);
        lowerKeys = lowerBound == null ? null : createOrderKeys(rows.getColumn(lowerBound.buildIndex()), lowerBound);
        groupEnds = new int[layout.keyCount == 0 ? 0 : rowCount];
        RowChunks chunks = new RowChunks(rowCount, context);
        if (layout.keyCount > 0) {
            FlatVector[] keys = rows.getFirstColumns(layout.keyCount);
            chunks.forEach((_, from, to) -> findGroupEnds(keys, from, to));
        }
        hasContiguousIntervals = testAllGroups(chunks, this::areIntervalsContiguous);
        runningMaxRows = new int[hasContiguousIntervals ? 0 : rowCount];
        if (upperBound != null && !hasContiguousIntervals) {
            BandBound bound = upperBound;
            chunks.forEach(
                    (_, from, to) -> forEachGroup(from, to, (start, end) -> computeRunningMax(bound, start, end)));
        }
        hasDisjointIntervals = hasContiguousIntervals || testAllGroups(chunks, this::areIntervalsDisjoint);
    }

    private interface GroupAction {
        void processGroup(int start, int end);
    }

    private interface GroupPredicate {
        boolean testGroup(int start, int end);
    }

    /** Sets {@link #groupEnds} for the groups that start from {@code from} to {@code to}, exclusive. */
    private void findGroupEnds(FlatVector[] keys, int from, int to) {
        int start = from;
        while (start > 0 && start < to && KeyHasher.areKeysEqual(keys, start - 1, keys, start)) {
            start++;
        }
        for (int end; start < to; start = end) {
            end = start + 1;
            while (end < rowCount && KeyHasher.areKeysEqual(keys, start, keys, end)) {
                end++;
            }
            groupEnds[start] = end;
        }
    }

    /** Calls {@code action} for the groups of rows with equal keys that start from {@code from} to {@code to}, exclusive. */
    private void forEachGroup(int from, int to, GroupAction action) {
        if (groupEnds.length == 0) {
            if (from == 0) {
                action.processGroup(0, rowCount);
            }
            return;
        }
        for (int start = from; start < to; start = Math.max(start + 1, groupEnds[start])) {
            if (groupEnds[start] > 0) {
                action.processGroup(start, groupEnds[start]);
            }
        }
    }

    private boolean testAllGroups(RowChunks chunks, GroupPredicate predicate) {
        AtomicBoolean isTrueForAll = new AtomicBoolean(true);
        chunks.forEach((_, from, to) -> forEachGroup(from, to, (start, end) -> {
            if (isTrueForAll.get() && !predicate.testGroup(start, end)) {
                isTrueForAll.set(false);
            }
        }));
        return isTrueForAll.get();
    }

    private boolean areIntervalsContiguous(int start, int end) {
        if (lowerBound == null
                || upperBound == null
                || lowerBound.probeIndex() != upperBound.probeIndex()
                || lowerBound.acceptsNull()
                || !upperBound.acceptsNull()
                || lowerBound.isStrict() == upperBound.isStrict()) {
            return false;
        }
        FlatVector lows = rows.getColumn(lowerBound.buildIndex());
        FlatVector highs = rows.getColumn(upperBound.buildIndex());
        // The rows without a lower bound are last, and are never candidates.
        for (int row = start; row < end && !lows.isNull(row); row++) {
            boolean isLast = row + 1 == end || lows.isNull(row + 1);
            if (isLast != highs.isNull(row) || (!isLast && highs.compare(row, lows, row + 1) != 0)) {
                return false;
            }
        }
        return true;
    }

    /** The intervals of an ASOF join come from a window, and are in order already. */
    private static RowBuffer sortRows(RowBuffer unsortedRows, List<SortKey> order, QueryContext context) {
        Batch batch = unsortedRows.asBatch();
        AtomicBoolean isSorted = new AtomicBoolean(true);
        new RowChunks(batch.size(), context).forEach((_, from, to) -> {
            RowSorter comparator = new RowSorter(order, context::checkCancelled);
            for (int row = Math.max(1, from); row < to && isSorted.get(); row++) {
                if (comparator.compare(batch, row - 1, batch, row) > 0) {
                    isSorted.set(false);
                }
            }
        });
        if (isSorted.get()) {
            return unsortedRows;
        }
        int[] sortedRows = new RowSorter(order, context::checkCancelled).sort(unsortedRows);
        RowBuffer rows = unsortedRows.createEmpty();
        // The table may append a row of NULLs.
        rows.reserveCapacity(unsortedRows.size() + 1);
        rows.append(unsortedRows, sortedRows, 0, unsortedRows.size());
        return rows;
    }

    private static boolean hasOrderKeys(FlatVector values) {
        return values instanceof DoubleVector || (values instanceof LongVector longs && !longs.isWide());
    }

    /** Returns a number that orders as the value at {@code row} does. */
    @AllowInlining
    private static long getOrderKey(FlatVector values, int row) {
        return values instanceof LongVector longs
                ? longs.values()[row]
                : DoubleVector.orderKey(((DoubleVector) values).values()[row]);
    }

    private static long @Nullable [] createOrderKeys(FlatVector values, BandBound bound) {
        if (!hasOrderKeys(values)) {
            return null;
        }
        long nullKey = bound.acceptsNull() ? Long.MIN_VALUE : Long.MAX_VALUE;
        if (values instanceof LongVector longs && !values.mayHaveNulls()) {
            return longs.values();
        }
        long[] keys = new long[values.size()];
        for (int row = 0; row < keys.length; row++) {
            keys[row] = values.isNull(row) ? nullKey : getOrderKey(values, row);
        }
        return keys;
    }

    private void computeRunningMax(BandBound bound, int start, int end) {
        FlatVector values = rows.getColumn(bound.buildIndex());
        SortKey order = new SortKey(bound.buildIndex(), false, /* nullsFirst= */ !bound.acceptsNull());
        int maxRow = start;
        for (int row = start; row < end; row++) {
            maxRow = order.compare(values, row, values, maxRow) > 0 ? row : maxRow;
            runningMaxRows[row] = maxRow;
        }
    }

    private boolean areIntervalsDisjoint(int start, int end) {
        if (lowerBound == null
                || upperBound == null
                || lowerBound.probeIndex() != upperBound.probeIndex()
                || (lowerBound.acceptsNull() && upperBound.acceptsNull())) {
            return false;
        }
        FlatVector lows = rows.getColumn(lowerBound.buildIndex());
        FlatVector highs = rows.getColumn(upperBound.buildIndex());
        int maxComparison = lowerBound.isStrict() || upperBound.isStrict() ? 0 : -1;
        for (int row = start + 1; row < end; row++) {
            int previousRow = runningMaxRows[row - 1];
            boolean isEitherEmpty = (lows.isNull(row) && !lowerBound.acceptsNull())
                    || (highs.isNull(previousRow) && !upperBound.acceptsNull());
            if (!isEitherEmpty
                    && (lows.isNull(row)
                            || highs.isNull(previousRow)
                            || highs.compare(previousRow, lows, row) > maxComparison)) {
                return false;
            }
        }
        return true;
    }

    /** Whether {@link #findCandidateRanges} gives each probe row at most one candidate. */
    boolean hasSingleCandidates() {
        return hasDisjointIntervals;
    }

    /** Whether each candidate satisfies both bounds. */
    boolean hasExactCandidates() {
        return hasContiguousIntervals;
    }

    /** Returns the size of an index of {@code rowCount} rows, excluding the rows. */
    static long getIndexBytes(long rowCount, JoinLayout layout) {
        return (layout.keyCount == 0 ? 1 : 2) * HeapSizes.getArrayBytes(Integer.BYTES * rowCount)
                + (layout.lowerBound == null ? 0 : HeapSizes.getArrayBytes(Long.BYTES * rowCount));
    }

    RowBuffer getRows() {
        return rows;
    }

    /**
     * Narrows {@code firstRows}, which holds the first build row with the keys of each probe row or -1, to its first candidate.
     * Writes the exclusive end of the candidates to {@code endRows}.
     */
    void findCandidateRanges(Batch probe, int[] firstRows, int[] endRows, SearchBuffers buffers) {
        int count = probe.size();
        for (int row = 0; row < count; row++) {
            int firstRow = firstRows[row];
            if (firstRow < 0) {
                endRows[row] = firstRow;
            } else {
                endRows[row] = groupEnds.length == 0 ? rowCount : groupEnds[firstRow];
            }
        }
        if (lowerBound != null) {
            narrowEnds(lowerBound, probe.column(lowerBound.probeIndex()).flat(), firstRows, endRows, buffers);
        }
        if (hasDisjointIntervals) {
            for (int row = 0; row < count; row++) {
                firstRows[row] = Math.max(firstRows[row], endRows[row] - 1);
            }
        } else if (upperBound != null) {
            FlatVector probeValues = probe.column(upperBound.probeIndex()).flat();
            for (int row = 0; row < count; row++) {
                firstRows[row] = findStart(upperBound, probeValues, row, firstRows[row], endRows[row]);
            }
        }
        for (int row = 0; row < count; row++) {
            firstRows[row] = firstRows[row] < endRows[row] ? firstRows[row] : -1;
        }
    }

    /** Runs the binary searches of all probe rows a step at a time, so that their cache misses overlap. */
    private void narrowEnds(BandBound bound, FlatVector probe, int[] firstRows, int[] endRows, SearchBuffers buffers) {
        int[] remainingCounts = buffers.remainingCounts;
        int maxRemainingCount = 0;
        for (int row = 0; row < probe.size(); row++) {
            boolean isNull = probe.isNull(row);
            remainingCounts[row] = isNull ? 0 : endRows[row] - firstRows[row];
            endRows[row] = isNull && bound.acceptsNull() ? endRows[row] : firstRows[row];
            maxRemainingCount = Math.max(maxRemainingCount, remainingCounts[row]);
        }
        if (lowerKeys != null && hasOrderKeys(probe) && tryLoadMaxKeys(bound, probe, buffers.maxKeys)) {
            Arrays.setAll(buffers.pendingRows, row -> row);
            for (int pendingCount = probe.size(); pendingCount > 0; ) {
                pendingCount = halveKeyRanges(lowerKeys, buffers, endRows, pendingCount);
            }
            return;
        }
        for (; maxRemainingCount > 0; maxRemainingCount >>>= 1) {
            halveRanges(bound, probe, endRows, remainingCounts);
        }
    }

    /** Writes the highest key that satisfies {@code bound} for each row. Returns false if a value has a key that stands for NULL. */
    private static boolean tryLoadMaxKeys(BandBound bound, FlatVector probe, long[] maxKeys) {
        for (int row = 0; row < probe.size(); row++) {
            long key = getOrderKey(probe, row);
            if ((key == Long.MIN_VALUE || key == Long.MAX_VALUE) && !probe.isNull(row)) {
                return false;
            }
            maxKeys[row] = bound.isStrict() ? key - 1 : key;
        }
        return true;
    }

    /** Like {@link #halveRanges}, without a branch. Retains the pending rows whose search has not ended, and returns their count. */
    private static int halveKeyRanges(long[] keys, SearchBuffers buffers, int[] lowRows, int count) {
        int[] pendingRows = buffers.pendingRows;
        int[] remainingCounts = buffers.remainingCounts;
        long[] maxKeys = buffers.maxKeys;
        int pendingCount = 0;
        for (int i = 0; i < count; i++) {
            int row = pendingRows[i];
            int step = (remainingCounts[row] + 1) >>> 1;
            int middle = lowRows[row] + step - 1;
            // A search that is empty from the start has a step of 0, and may point before the first key.
            long key = keys[middle & ~(middle >> 31)];
            long difference = maxKeys[row] - key;
            long isAbove = (difference ^ ((maxKeys[row] ^ key) & (difference ^ maxKeys[row]))) >> 63;
            lowRows[row] += step & ~(int) isAbove;
            remainingCounts[row] >>>= 1;
            pendingRows[pendingCount] = row;
            pendingCount += -remainingCounts[row] >>> 31;
        }
        return pendingCount;
    }

    /** The rows before an element of {@code lowRows} satisfy {@code bound}, and the count that follows it is undecided. */
    private void halveRanges(BandBound bound, FlatVector probe, int[] lowRows, int[] remainingCounts) {
        FlatVector values = rows.getColumn(bound.buildIndex());
        int comparisonLimit = bound.isStrict() ? 0 : 1;
        int nullComparison = bound.acceptsNull() ? -1 : 1;
        for (int row = 0; row < probe.size(); row++) {
            int remainingCount = remainingCounts[row];
            if (remainingCount > 0) {
                int step = (remainingCount + 1) >>> 1;
                int middle = lowRows[row] + step - 1;
                int comparison =
                        values.isNull(middle) ? nullComparison : Integer.signum(values.compare(middle, probe, row));
                lowRows[row] += step & ((comparison - comparisonLimit) >> 31);
                remainingCounts[row] = remainingCount >>> 1;
            }
        }
    }

    /**
     * Returns the first row from {@code start} to {@code end} whose running maximum satisfies {@code bound}, or {@code end}. It
     * searches backward in growing steps, since intervals that do not overlap leave only the last row.
     */
    private int findStart(BandBound bound, FlatVector probe, int row, int start, int end) {
        if (probe.isNull(row)) {
            return bound.acceptsNull() ? start : end;
        }
        FlatVector values = rows.getColumn(bound.buildIndex());
        int minComparison = bound.isStrict() ? 1 : 0;
        int low = start;
        int high = end;
        for (long step = 1; low < high; step = Math.min(2 * step, end)) {
            int middle = (int) Math.max(high - step, (low + high) >>> 1);
            int maxRow = runningMaxRows[middle];
            if (values.isNull(maxRow) ? bound.acceptsNull() : values.compare(maxRow, probe, row) >= minComparison) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}

package io.parquetjdbc.engine.aggregate;

import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Retains the entries of each group that are first in a sort order, up to a limit, and outputs them as a sorted array.
 * It skips an entry whose value, which is its first field, or whose first key is NULL. Each accepted entry is appended to {@code entries}, which is compacted periodically to remove displaced ones.
 */
final class TopEntriesAccumulator implements Accumulator {
    private static final long MIN_COMPACTION_BYTES = 64 << 10;
    private static final int[] EMPTY_HEAP = {};
    /** No integer exceeds it, and no double does, since its bits are a NaN. */
    private static final long NO_THRESHOLD = Long.MAX_VALUE;

    private final AggregateStateSpec spec;
    private final boolean readsArrays;
    /** All ones if the first key descends, and otherwise 0. */
    private final long directionMask;

    private FlatVector entries;
    private LongConsumer growthListener = _ -> {};
    /** For each group, indexes of {@code entries} as a binary heap whose root is the last in sort order. */
    private int[][] heaps = {};

    private int[] heapSizes = {};
    /** For each group with a full heap, the {@linkplain #getSortWord word} of its root. A greater word cannot enter the heap. */
    private long[] thresholds = {};

    private int groupCount;
    private long heapBytes;
    /** The flat size of {@code entries}, now and after its last compaction. */
    private long entryBytes;

    private long compactedBytes;

    TopEntriesAccumulator(AggregateStateSpec spec, boolean readsArrays) {
        this.spec = spec;
        this.readsArrays = readsArrays;
        this.directionMask = spec.order().getFirst().descending() ? -1 : 0;
        this.entries = spec.type().child(0).newVector();
    }

    @Override
    public void watchGrowth(LongConsumer listener) {
        growthListener = listener;
        entries.watchGrowth(listener);
    }

    @Override
    public void growTo(int count) {
        if (heaps.length < count) {
            int length = Math.max(count, 2 * heaps.length);
            growthListener.accept(2L * Long.BYTES * (length - heaps.length));
            heaps = Arrays.copyOf(heaps, length);
            heapSizes = Arrays.copyOf(heapSizes, length);
            thresholds = Arrays.copyOf(thresholds, length);
        }
        Arrays.fill(heaps, groupCount, count, EMPTY_HEAP);
        Arrays.fill(heapSizes, groupCount, count, 0);
        Arrays.fill(thresholds, groupCount, count, NO_THRESHOLD);
        groupCount = count;
    }

    @Override
    public void addBatch(Batch batch, int @Nullable [] groupIds) {
        FlatVector input = batch.column(spec.columnIndex()).flat();
        if (readsArrays) {
            addArrays((ListVector) input, batch.size(), groupIds);
        } else {
            addEntries((StructVector) input, batch.size(), groupIds);
        }
        if (entryBytes > 2 * compactedBytes + MIN_COMPACTION_BYTES) {
            compactEntries();
        }
    }

    private void addArrays(ListVector lists, int rowCount, int @Nullable [] groupIds) {
        for (int row = 0; row < rowCount; row++) {
            for (int i = 0; !lists.isNull(row) && i < lists.lengths()[row]; i++) {
                offerEntry(groupIds == null ? 0 : groupIds[row], lists.elements(), lists.starts()[row] + i);
            }
        }
    }

    private void addEntries(StructVector input, int rowCount, int @Nullable [] groupIds) {
        FlatVector keys = getFirstKeys(input);
        int[] groups = groupIds == null ? new int[rowCount] : groupIds;
        for (int row = findCandidate(keys, groups, 0, rowCount);
                row < rowCount;
                row = findCandidate(keys, groups, row + 1, rowCount)) {
            if (!input.isNull(row) && !keys.isNull(row) && !input.field(0).isNull(row)) {
                offerEntry(groups[row], input, row);
            }
        }
    }

    /** Returns the first row in {@code [from, to)} that its group's threshold does not exclude, or {@code to}. It may be NULL. */
    private int findCandidate(FlatVector keys, int[] groupIds, int from, int to) {
        long[] groupThresholds = thresholds;
        long mask = directionMask;
        int row = from;
        if (keys instanceof DoubleVector doubles) {
            double[] values = doubles.values();
            double sign = mask == 0 ? 1 : -1;
            while (row < to && sign * values[row] > Double.longBitsToDouble(groupThresholds[groupIds[row]])) {
                row++;
            }
        } else if (keys instanceof LongVector longs) {
            long[] values = longs.values();
            while (row < to && (values[row] ^ mask) > groupThresholds[groupIds[row]] && longs.fitsLong(row)) {
                row++;
            }
        }
        return row;
    }

    private FlatVector getFirstKeys(FlatVector structs) {
        return ((StructVector) structs).field(spec.order().getFirst().columnIndex());
    }

    /**
     * Returns a word that ascends in sort order: a 64-bit integer, or the bits of a double. For any other key it is {@link
     * #NO_THRESHOLD}.
     */
    private long getSortWord(FlatVector keys, int index) {
        if (keys.isNull(index)) {
            return NO_THRESHOLD;
        } else if (keys instanceof DoubleVector doubles) {
            return Double.doubleToRawLongBits(directionMask == 0 ? doubles.values()[index] : -doubles.values()[index]);
        }
        return (keys instanceof LongVector longs && longs.fitsLong(index))
                ? longs.values()[index] ^ directionMask
                : NO_THRESHOLD;
    }

    private void offerEntry(int group, FlatVector source, int sourceIndex) {
        if (heapSizes[group] < spec.limit() || spec.comparesBefore(source, sourceIndex, entries, heaps[group][0])) {
            insertEntry(group, source, sourceIndex);
            if (heapSizes[group] == spec.limit()) {
                thresholds[group] = getSortWord(getFirstKeys(entries), heaps[group][0]);
            }
        }
    }

    private void insertEntry(int group, FlatVector source, int sourceIndex) {
        int index = entries.size();
        entries.appendRange(source, sourceIndex, 1);
        entryBytes += source.getFlatBytes(sourceIndex, 1);
        if (heapSizes[group] == spec.limit()) {
            replaceRoot(heaps[group], 0, spec.limit(), index);
            return;
        }
        int position = heapSizes[group]++;
        if (position == heaps[group].length) {
            int length = Math.min(spec.limit(), Math.max(4, 2 * position));
            long addedBytes = HeapSizes.getArrayBytes((long) Integer.BYTES * length) - (long) Integer.BYTES * position;
            growthListener.accept(addedBytes);
            heapBytes += addedBytes;
            heaps[group] = Arrays.copyOf(heaps[group], length);
        }
        int[] heap = heaps[group];
        for (; position > 0 && isBefore(heap[(position - 1) / 2], index); position = (position - 1) / 2) {
            heap[position] = heap[(position - 1) / 2];
        }
        heap[position] = index;
    }

    private boolean isBefore(int index, int otherIndex) {
        return spec.comparesBefore(entries, index, entries, otherIndex);
    }

    /** Replaces the root of the heap of {@code size} elements at {@code offset} of {@code array} with {@code index}. */
    private void replaceRoot(int[] array, int offset, int size, int index) {
        int position = 0;
        for (int child = 1; child < size; child = 2 * position + 1) {
            int laterChild =
                    child + 1 < size && isBefore(array[offset + child], array[offset + child + 1]) ? child + 1 : child;
            if (!isBefore(index, array[offset + laterChild])) {
                break;
            }
            array[offset + position] = array[offset + laterChild];
            position = laterChild;
        }
        array[offset + position] = index;
    }

    private void compactEntries() {
        FlatVector compacted = entries.newFlat();
        compacted.watchGrowth(growthListener);
        for (int group = 0; group < groupCount; group++) {
            int firstIndex = compacted.size();
            compacted.appendRows(entries, heaps[group], 0, heapSizes[group]);
            for (int i = 0; i < heapSizes[group]; i++) {
                heaps[group][i] = firstIndex + i;
            }
        }
        entries = compacted;
        compactedBytes = entries.getFlatBytes(0, entries.size());
        entryBytes = compactedBytes;
    }

    @Override
    public FlatVector getStates() {
        ListVector lists = new ListVector(entries.newFlat());
        lists.reset(groupCount);
        int[] indexes = new int[entries.size()];
        int count = 0;
        for (int group = 0; group < groupCount; count += heapSizes[group++]) {
            lists.starts()[group] = count;
            lists.lengths()[group] = heapSizes[group];
            if (heapSizes[group] == 0) {
                lists.writableNulls()[group] = 1;
            }
            System.arraycopy(heaps[group], 0, indexes, count, heapSizes[group]);
            for (int size = heapSizes[group] - 1; size > 0; size--) {
                int root = indexes[count];
                replaceRoot(indexes, count, size, indexes[count + size]);
                indexes[count + size] = root;
            }
        }
        lists.elements().gather(entries, indexes, count);
        return lists;
    }

    @Override
    public void clear() {
        entries.reset(0);
        Arrays.fill(heaps, EMPTY_HEAP);
        groupCount = 0;
        heapBytes = 0;
        entryBytes = 0;
        compactedBytes = 0;
    }

    @Override
    public long getRetainedBytes() {
        return entries.retainedBytes() + heapBytes + 2 * HeapSizes.getArrayBytes((long) Long.BYTES * heaps.length);
    }
}

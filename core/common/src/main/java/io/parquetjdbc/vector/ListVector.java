package io.parquetjdbc.vector;

import io.parquetjdbc.error.InputSizeLimit;
import java.util.function.LongConsumer;

/**
 * Lists, stored as slices of an element vector that this vector either owns or only views. A map is a list of key-value
 * structs. The slice of a null row is also in bounds.
 */
public final class ListVector extends SliceVector {
    private final FlatVector ownedElements;
    private FlatVector elements;

    /** Creates an empty vector that owns {@code elements}, which must be empty. */
    public ListVector(FlatVector elements) {
        this.ownedElements = elements;
        this.elements = elements;
    }

    @Override
    public void watchGrowth(LongConsumer listener) {
        super.watchGrowth(listener);
        ownedElements.watchGrowth(listener);
    }

    public FlatVector elements() {
        return elements;
    }

    /**
     * Makes this vector a view of {@code viewedElements}. The caller fills in the slices. Nothing may be appended to a
     * view.
     */
    public void view(FlatVector viewedElements) {
        elements = viewedElements;
    }

    /** Appends a list that consists of the last {@code length} rows of {@link #elements}. */
    public void appendList(int length) {
        int row = extend(1);
        starts[row] = elements.size() - length;
        lengths[row] = length;
    }

    @Override
    public int compare(int row, FlatVector other, int otherRow) {
        ListVector that = (ListVector) other;
        for (int i = 0; i < Math.min(lengths[row], that.lengths[otherRow]); i++) {
            int order = elements.compareNullsLast(starts[row] + i, that.elements, that.starts[otherRow] + i);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(lengths[row], that.lengths[otherRow]);
    }

    @Override
    void clearValues() {
        ownedElements.reset(0);
        elements = ownedElements;
    }

    @Override
    void copyContents(SliceVector source, int firstRow, int count) {
        copySlices(((ListVector) source).elements, firstRow, count);
    }

    @Override
    void shareRows(FlatVector source, int[] rows, int count) {
        gatherSlices((ListVector) source, rows, 0, 0, count);
        elements = ((ListVector) source).elements;
    }

    /** Copies the elements of rows whose slices still refer to {@code source}, one contiguous run at a time. */
    private void copySlices(FlatVector source, int firstRow, int count) {
        long totalLength = 0;
        for (int i = firstRow; i < firstRow + count; i++) {
            totalLength += lengths[i];
        }
        if (totalLength > source.size() && !isWatched()) {
            InputSizeLimit.COLUMN_BYTES.check(totalLength * (source.retainedBytes() / source.getCapacity()));
        }
        if (ownedElements.size() == 0 && totalLength <= source.size()) {
            // One allocation of the exact size replaces a series of doublings.
            ownedElements.extend((int) totalLength);
            ownedElements.truncate(0);
        }
        int runStart = 0;
        int runLength = 0;
        for (int i = firstRow; i < firstRow + count; i++) {
            if (lengths[i] > 0 && starts[i] != runStart + runLength) {
                ownedElements.appendRange(source, runStart, runLength);
                runStart = starts[i];
                runLength = 0;
            }
            starts[i] = ownedElements.size() + runLength;
            runLength += lengths[i];
        }
        ownedElements.appendRange(source, runStart, runLength);
    }

    @Override
    public ListVector newFlat() {
        return new ListVector(ownedElements.newFlat());
    }

    @Override
    public long getFlatBytes(int from, int count) {
        long bytes = (long) Long.BYTES * count;
        // Adjacent lists are measured in one call.
        int runStart = 0;
        int runEnd = 0;
        for (int i = from; i < from + count; i++) {
            int length = isNull(i) ? 0 : lengths[i];
            if (starts[i] != runEnd && length > 0) {
                bytes += elements.getFlatBytes(runStart, runEnd - runStart);
                runStart = starts[i];
                runEnd = runStart;
            }
            runEnd += length;
        }
        return bytes + elements.getFlatBytes(runStart, runEnd - runStart);
    }

    @Override
    public long getFlatBytes(int[] rows, int from, int count) {
        long bytes = 0;
        for (int i = from; i < from + count; i++) {
            bytes += getFlatBytes(rows[i], 1);
        }
        return bytes;
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + ownedElements.retainedBytes();
    }
}

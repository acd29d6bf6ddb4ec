package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.expression.order.RowSorter;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.vector.FlatVector;
import java.util.List;

/** Sorts the elements of one list at a time, stably. Not thread-safe. */
final class ElementSorter {
    /** The size of a copy of the elements, their sort keys and two index arrays, relative to the elements. */
    static final int SCRATCH_SIZE_FACTOR = 4;

    private static final int MAX_INSERTION_SORT_LENGTH = 32;

    private final FlatVector elements;
    private final Runnable cancellationCheck;
    private final int[] shortOrder = new int[MAX_INSERTION_SORT_LENGTH];

    ElementSorter(FlatVector elements, Runnable cancellationCheck) {
        this.elements = elements;
        this.cancellationCheck = cancellationCheck;
    }

    /** Returns the indexes of {@code length} elements from {@code start} in sort order. The array is valid until the next call. */
    int[] sort(int start, int length, boolean descending, boolean nullsFirst) {
        if (length > MAX_INSERTION_SORT_LENGTH) {
            FlatVector copy = elements.copyRangeOver(start, length, null);
            int[] order = new RowSorter(List.of(new SortKey(0, descending, nullsFirst)), cancellationCheck)
                    .sort(new RowBuffer(length, copy));
            for (int i = 0; i < length; i++) {
                order[i] += start;
            }
            return order;
        }
        for (int i = 0; i < length; i++) {
            int position = i;
            for (; position > 0 && precedes(start + i, shortOrder[position - 1], descending, nullsFirst); position--) {
                shortOrder[position] = shortOrder[position - 1];
            }
            shortOrder[position] = start + i;
        }
        return shortOrder;
    }

    private boolean precedes(int index, int otherIndex, boolean descending, boolean nullsFirst) {
        boolean isNull = elements.isNull(index);
        if (isNull || elements.isNull(otherIndex)) {
            return isNull != elements.isNull(otherIndex) && isNull == nullsFirst;
        }
        int order = elements.compare(index, elements, otherIndex);
        return descending ? order > 0 : order < 0;
    }
}

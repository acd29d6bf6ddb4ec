package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;

/**
 * Finds values in one list at a time: by a linear search in a short list, and by a binary search in a long one, so that
 * set operations never take quadratic time. NULL equals NULL. Not thread-safe.
 */
public final class ElementLookup {
    /** The size of the temporary structures relative to the list. */
    public static final int SCRATCH_SIZE_FACTOR = ElementSorter.SCRATCH_SIZE_FACTOR;

    private static final int MAX_LINEAR_SEARCH_LENGTH = 32;

    private final FlatVector elements;
    private final ElementSorter sorter;
    private int start;
    private int length;
    private int[] order = {};

    public ElementLookup(FlatVector elements, Runnable cancellationCheck) {
        this.elements = elements;
        this.sorter = new ElementSorter(elements, cancellationCheck);
    }

    /** Makes the {@code newLength} elements from {@code newStart} the list to search. A constant list is sorted once per batch. */
    public void load(int newStart, int newLength) {
        if (newLength > MAX_LINEAR_SEARCH_LENGTH && (newStart != start || newLength != length)) {
            order = sorter.sort(newStart, newLength, false, false);
        }
        start = newStart;
        length = newLength;
    }

    /** Returns the index of the first element that equals {@code values} at {@code valueIndex}, or -1. */
    @AllowInlining
    public int findFirst(FlatVector values, int valueIndex) {
        if (length > MAX_LINEAR_SEARCH_LENGTH) {
            return searchSorted(values, valueIndex);
        }
        for (int i = start; i < start + length; i++) {
            if (KeyHasher.isKeyEqual(elements, i, values, valueIndex)) {
                return i;
            }
        }
        return -1;
    }

    /** Returns whether the element at {@code index} is not NULL and is the first of its value. */
    public boolean isFirstOccurrence(int index) {
        return !elements.isNull(index) && findFirst(elements, index) == index;
    }

    private int searchSorted(FlatVector values, int valueIndex) {
        int low = 0;
        for (int high = length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (elements.compareNullsLast(order[middle], values, valueIndex) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < length && KeyHasher.isKeyEqual(elements, order[low], values, valueIndex) ? order[low] : -1;
    }
}

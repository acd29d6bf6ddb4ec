package io.parquetjdbc.expression.function.aggregate;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.order.RowSorter;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Arrays;
import java.util.List;

/** The elements of each list of a vector, in a stable ascending order. A list that repeats the previous row's is omitted. */
final class SortedLists {
    private final FlatVector elements;
    private final FlatVector keys;
    private final int[] starts;
    private final int[] order;
    private final Runnable cancellationCheck;

    /** If {@code isKeyedByFirstField}, the elements are structs that are compared by their first field only. */
    SortedLists(ListVector lists, int rowCount, boolean isKeyedByFirstField, Runnable cancellationCheck) {
        this.cancellationCheck = cancellationCheck;
        elements = lists.elements().newFlat();
        starts = new int[rowCount + 1];
        for (int row = 0; row < rowCount; row++) {
            if (!lists.isNull(row) && !isSameAsPreviousRow(lists, row)) {
                elements.appendRange(lists.elements(), lists.starts()[row], lists.lengths()[row]);
            }
            starts[row + 1] = elements.size();
        }
        keys = isKeyedByFirstField ? ((StructVector) elements).field(0) : elements;
        order = new RowSorter(List.of(new SortKey(0, false, false)), cancellationCheck)
                .sortRanges(new RowBuffer(elements.size(), keys), starts, rowCount);
    }

    /** Returns whether {@code row} shares the previous row's list, as the rows of a window partition can. */
    static boolean isSameAsPreviousRow(ListVector lists, int row) {
        return row > 0 && RowWiseKernel.areRowsIdentical(new FlatVector[] {lists}, row - 1, row);
    }

    /** Returns the list at {@code row}, whose elements have {@code type} and are not null. */
    SortedValues getValues(int row, DataType type) {
        int start = starts[row];
        int end = starts[row + 1];
        return new SortedValues() {
            @Override
            public long size() {
                return (long) end - start;
            }

            @Override
            public Object get(long rank) {
                return requireNonNull(Values.get(type, elements, order[start + (int) rank]));
            }

            @Override
            public double getDouble(long rank) {
                return ((DoubleVector) elements).values()[order[start + (int) rank]];
            }

            @Override
            public long findRunEnd(long rank) {
                return (long) SortedLists.this.findRunEnd(start + (int) rank, end) - start;
            }
        };
    }

    private int findRunEnd(int runStart, int listEnd) {
        int runEnd = runStart + 1;
        while (runEnd < listEnd && keys.compareNullsLast(order[runStart], keys, order[runEnd]) == 0) {
            runEnd++;
        }
        if (runStart / Batch.MAX_ROWS != runEnd / Batch.MAX_ROWS) {
            cancellationCheck.run();
        }
        return runEnd;
    }

    /**
     * Appends one element for each distinct key of the list at {@code row} to {@code target}, in order of first occurrence, and
     * returns their number.
     *
     * @param takesLast whether a key's last element is appended instead of its first
     */
    int appendDistinct(int row, boolean takesLast, FlatVector target) {
        int start = starts[row];
        int[] selected = new int[starts[row + 1] - start];
        Arrays.fill(selected, -1);
        for (int runStart = start, runEnd; runStart < starts[row + 1]; runStart = runEnd) {
            runEnd = findRunEnd(runStart, starts[row + 1]);
            selected[order[runStart] - start] = order[takesLast ? runEnd - 1 : runStart];
        }
        int count = 0;
        for (int index : selected) {
            if (index >= 0) {
                selected[count++] = index;
            }
        }
        target.appendRows(elements, selected, 0, count);
        return count;
    }
}

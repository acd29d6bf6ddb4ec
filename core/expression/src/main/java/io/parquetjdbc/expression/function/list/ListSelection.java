package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.expression.function.RowLoopKernel.RowWriter;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import java.util.Arrays;

/** Builds result lists from the indexes of their elements in one source vector, and gathers those at the end of the batch. */
public abstract class ListSelection implements RowWriter {
    private final FlatVector source;
    private final ListVector result;
    private int[] indexes = new int[0];
    private int size;

    protected ListSelection(FlatVector source, FlatVector result) {
        this.source = source;
        this.result = (ListVector) result;
    }

    /** Adds the elements of the list at {@code row}. */
    protected abstract void selectElements(int row);

    /** Adds the source element at {@code index}, or NULL if that is negative. */
    protected final void add(int index) {
        if (size == indexes.length) {
            // Sizing the result first lets its growth listener reserve the memory, or shrink the batch.
            result.elements().reset(size + 1);
            indexes = Arrays.copyOf(indexes, Math.max(result.size(), 2 * size));
        }
        indexes[size++] = index;
    }

    @Override
    public final void write(int row) {
        int start = size;
        selectElements(row);
        result.starts()[row] = start;
        result.lengths()[row] = size - start;
    }

    @Override
    public final void finish() {
        result.elements().gatherOrNull(source, indexes, size);
    }
}

package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.expression.function.RowLoopKernel.RowWriter;
import io.parquetjdbc.vector.FlatVector;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Builds a result that consists of one element of a source vector per row. */
public final class ElementSelection implements RowWriter {
    private final FlatVector source;
    private final FlatVector result;
    private final IntUnaryOperator selector;
    private final int[] indexes;

    /** {@code selector} maps a row to an index of {@code source}, or to -1 for NULL. */
    public ElementSelection(FlatVector source, FlatVector result, IntUnaryOperator selector) {
        this.source = source;
        this.result = result;
        this.selector = selector;
        this.indexes = new int[result.size()];
        Arrays.fill(indexes, -1);
    }

    @Override
    public void write(int row) {
        indexes[row] = selector.applyAsInt(row);
    }

    @Override
    public void finish() {
        result.gatherOrNull(source, indexes, indexes.length);
    }
}

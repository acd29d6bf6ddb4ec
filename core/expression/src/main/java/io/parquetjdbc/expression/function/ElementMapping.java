package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.RowLoopKernel.RowWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;

/** Applies a scalar expression to each element of a list, with the expression's own vectorized kernels. */
public final class ElementMapping implements RowWriter {
    private final ListVector lists;
    private final ListVector result;
    private final Evaluator evaluator;
    private final FlatVector input;
    private final int[] pendingIndexes = new int[Batch.MAX_ROWS];
    private int pendingCount;

    private ElementMapping(ListVector lists, Expression mapping, ListVector result) {
        this.lists = lists;
        this.result = result;
        this.evaluator = Evaluator.of(mapping);
        this.input = lists.elements().newFlat();
    }

    /** Binds the list of the values of {@code mapping}, whose only column, number 0, is an element of {@code list}. */
    public static Expression bind(ExpressionBinder binder, Expression list, Expression mapping, String displayFormat) {
        DataType type = DataType.array(mapping.type());
        Kernel kernel = new RowLoopKernel(
                binder,
                type,
                (arguments, result) -> new ElementMapping((ListVector) arguments[0], mapping, (ListVector) result));
        return ExpressionBinder.createCall(
                new BoundScalarFunction(
                        FunctionId.of("map elements", mapping),
                        displayFormat,
                        type,
                        binder.withMemoryTracking(type, kernel)),
                list);
    }

    @Override
    public void write(int row) {
        result.starts()[row] = result.elements().size() + pendingCount;
        result.lengths()[row] = lists.lengths()[row];
        for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
            pendingIndexes[pendingCount++] = i;
            if (pendingCount == pendingIndexes.length) {
                finish();
            }
        }
    }

    @Override
    public void finish() {
        if (pendingCount > 0) {
            input.gather(lists.elements(), pendingIndexes, pendingCount);
            result.elements().appendRange(evaluator.evaluate(new Batch(pendingCount, input)), 0, pendingCount);
            pendingCount = 0;
        }
    }
}

package io.parquetjdbc.expression.evaluate;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.RowFilter;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates list_transform and list_filter. The elements of all lists of a batch form one sequence, and the lambda is
 * applied to a batch of them at a time, however they are distributed over the lists.
 */
final class ListMapEvaluator implements Evaluator {
    private final Evaluator listEvaluator;
    private final LambdaInput input;
    private final @Nullable QueryContext context;
    private final @Nullable BatchProjector projector;
    private final @Nullable RowFilter filter;
    private final ListVector result;
    private final VectorSelector elementSelector = new VectorSelector();
    private final LongVector ordinals = new LongVector();

    /** For each pending element, its index in the vector of all elements. */
    private int[] elementIndexes = {};

    /** For each pending element, the row of its list. */
    private int[] rows = {};

    private int[] selectedIndexes = {};

    private ListMapEvaluator(Expression.HigherOrderCall call) {
        listEvaluator = Evaluator.of(call.list());
        input = new LambdaInput(call.lambda());
        context = call.context();
        boolean isFilter = call.function() == HigherOrderFunction.FILTER;
        projector = isFilter ? null : new BatchProjector(List.of(input.getBody()));
        filter = isFilter ? Evaluator.createFilter(input.getBody()) : null;
        result = (ListVector) call.type().newVector();
        result.watchGrowth(new ResultGrowthListener(context));
    }

    /** The return type keeps the verifier from loading this class together with its caller. */
    static Evaluator create(Expression.HigherOrderCall call) {
        return new ListMapEvaluator(call);
    }

    @Override
    public Vector evaluate(Batch batch) {
        ListVector lists = (ListVector) listEvaluator.evaluate(batch).flat();
        result.reset(batch.size());
        result.addNulls(lists);
        int[] lengths = result.lengths();
        long elementCount = 0;
        for (int row = 0; row < batch.size(); row++) {
            lengths[row] = lists.isNull(row) ? 0 : lists.lengths()[row];
            elementCount += lengths[row];
        }
        if (rows.length < Math.min(elementCount, Batch.MAX_ROWS)) {
            int capacity = (int) Math.min(2 * elementCount, Batch.MAX_ROWS);
            elementIndexes = new int[capacity];
            rows = new int[capacity];
            selectedIndexes = new int[capacity];
        }
        if (filter != null) {
            Arrays.fill(lengths, 0, batch.size(), 0);
        }
        try {
            applyToElements(batch, lists);
        } finally {
            // An evaluator is never closed, so it keeps no large intermediate results between batches.
            if (projector != null && projector.hasReservation()) {
                projector.close();
            }
        }
        int[] starts = result.starts();
        for (int row = 0, start = 0; row < batch.size(); start += lengths[row++]) {
            starts[row] = start;
        }
        return result;
    }

    private void applyToElements(Batch batch, ListVector lists) {
        int[] starts = lists.starts();
        int[] lengths = lists.lengths();
        int[] pendingIndexes = elementIndexes;
        int[] pendingRows = rows;
        int count = 0;
        boolean areConsecutive = true;
        for (int row = 0; row < batch.size(); row++) {
            int start = starts[row];
            int end = lists.isNull(row) ? start : start + lengths[row];
            areConsecutive &= count == 0 || start == end || start == pendingIndexes[count - 1] + 1;
            for (int index = start; index < end; index++) {
                pendingIndexes[count] = index;
                pendingRows[count++] = row;
                if (count == pendingRows.length) {
                    applyToPendingElements(batch, lists, count, areConsecutive);
                    count = 0;
                    areConsecutive = true;
                }
            }
        }
        if (count > 0) {
            applyToPendingElements(batch, lists, count, areConsecutive);
        }
    }

    private void applyToPendingElements(Batch batch, ListVector lists, int count, boolean areConsecutive) {
        if (context != null) {
            context.checkCancelled();
        }
        Vector elements = areConsecutive
                ? elementSelector.selectRange(lists.elements(), elementIndexes, count)
                : elementSelector.selectRows(lists.elements(), elementIndexes, count);
        if (input.getParameterCount() > 1) {
            ordinals.reset(count);
            long[] values = ordinals.values();
            int[] starts = lists.starts();
            for (int i = 0; i < count; i++) {
                values[i] = elementIndexes[i] - starts[rows[i]] + 1L;
            }
        }
        Batch arguments = input.createBatch(batch, rows, count, elements, ordinals);
        if (projector != null) {
            for (Batch values = projector.project(arguments); values != null; values = projector.pollOutput()) {
                result.elements().appendRange(values.column(0), 0, values.size());
            }
            return;
        }
        int selectedCount = requireNonNull(filter).select(arguments, selectedIndexes);
        int[] lengths = result.lengths();
        for (int i = 0; i < selectedCount; i++) {
            lengths[rows[selectedIndexes[i]]]++;
        }
        result.elements().appendRows(elements.flat(), selectedIndexes, 0, selectedCount);
    }
}

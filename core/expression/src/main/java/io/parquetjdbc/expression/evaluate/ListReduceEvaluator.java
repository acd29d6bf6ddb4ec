package io.parquetjdbc.expression.evaluate;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Evaluates list_reduce. Step n applies the lambda to the nth elements of all lists of a batch that have one. */
final class ListReduceEvaluator implements Evaluator {
    private final Evaluator listEvaluator;
    private final @Nullable Evaluator initialEvaluator;
    private final LambdaInput input;
    private final Evaluator body;
    private final @Nullable QueryContext context;
    private final VectorSelector elementSelector = new VectorSelector();
    private final LongVector ordinals = new LongVector();

    /** The results in the order in which the lists end. */
    private final FlatVector finalValues;

    private final FlatVector result;

    /** The body's result may be a view of its input, so the accumulators alternate between two vectors. */
    private FlatVector accumulators;

    private FlatVector nextAccumulators;

    /** The rows whose lists have elements left. */
    private int[] activeRows = {};

    /** For each row, the index of its result in {@link #finalValues}, or -1 if that is NULL. */
    private int[] resultIndexes = {};

    private int[] elementIndexes = {};
    private int[] continuingIndexes = {};
    private int[] endingIndexes = {};

    private ListReduceEvaluator(Expression.HigherOrderCall call) {
        listEvaluator = Evaluator.of(call.list());
        initialEvaluator = call.initial() == null ? null : Evaluator.of(call.initial());
        input = new LambdaInput(call.lambda());
        body = Evaluator.of(input.getBody());
        context = call.context();
        finalValues = createWatchedVector(call);
        accumulators = createWatchedVector(call);
        nextAccumulators = createWatchedVector(call);
        result = call.type().newVector();
    }

    /** The return type keeps the verifier from loading this class together with its caller. */
    static Evaluator create(Expression.HigherOrderCall call) {
        return new ListReduceEvaluator(call);
    }

    private static FlatVector createWatchedVector(Expression.HigherOrderCall call) {
        FlatVector vector = call.type().newVector();
        vector.watchGrowth(new ResultGrowthListener(call.context()));
        return vector;
    }

    @Override
    public Vector evaluate(Batch batch) {
        ListVector lists = (ListVector) listEvaluator.evaluate(batch).flat();
        if (activeRows.length < batch.size()) {
            activeRows = new int[batch.size()];
            resultIndexes = new int[batch.size()];
            elementIndexes = new int[batch.size()];
            continuingIndexes = new int[batch.size()];
            endingIndexes = new int[batch.size()];
        }
        int consumedCount = initialEvaluator == null ? 1 : 0;
        int activeCount = 0;
        for (int row = 0; row < batch.size(); row++) {
            resultIndexes[row] = -1;
            activeRows[activeCount] = row;
            activeCount += lists.isNull(row) || lists.lengths()[row] < consumedCount ? 0 : 1;
        }
        finalValues.reset(0);
        Vector values = initialEvaluator == null
                ? selectElements(lists, 0, activeCount)
                : new VectorSelector().selectRows(initialEvaluator.evaluate(batch), activeRows, activeCount);
        activeCount = storeValues(values.flat(), lists, consumedCount, activeCount);
        while (activeCount > 0) {
            if (context != null) {
                context.checkCancelled();
            }
            Vector elements = selectElements(lists, consumedCount++, activeCount);
            if (input.getParameterCount() > 2) {
                ordinals.reset(activeCount);
                Arrays.fill(ordinals.values(), 0, activeCount, consumedCount);
            }
            values = body.evaluate(input.createBatch(batch, activeRows, activeCount, accumulators, elements, ordinals));
            activeCount = storeValues(values.flat(), lists, consumedCount, activeCount);
        }
        result.gatherOrNull(finalValues, resultIndexes, batch.size());
        return result;
    }

    /** Returns the element at the 0-based {@code offset} of each active list. */
    private Vector selectElements(ListVector lists, int offset, int activeCount) {
        int[] starts = lists.starts();
        for (int i = 0; i < activeCount; i++) {
            elementIndexes[i] = starts[activeRows[i]] + offset;
        }
        return elementSelector.selectRows(lists.elements(), elementIndexes, activeCount);
    }

    /**
     * Stores the value of each active row: as its result if its list has {@code consumedCount} elements, and otherwise as
     * its next accumulator. Returns the new number of active rows.
     */
    private int storeValues(FlatVector values, ListVector lists, int consumedCount, int activeCount) {
        int[] lengths = lists.lengths();
        int continuingCount = 0;
        int endingCount = 0;
        for (int i = 0; i < activeCount; i++) {
            int row = activeRows[i];
            int ends = lengths[row] == consumedCount ? 1 : 0;
            resultIndexes[row] = finalValues.size() + endingCount;
            endingIndexes[endingCount] = i;
            continuingIndexes[continuingCount] = i;
            activeRows[continuingCount] = row;
            endingCount += ends;
            continuingCount += 1 - ends;
        }
        finalValues.appendRows(values, endingIndexes, 0, endingCount);
        FlatVector target = nextAccumulators;
        target.reset(0);
        target.appendRows(values, continuingIndexes, 0, continuingCount);
        nextAccumulators = accumulators;
        accumulators = target;
        return continuingCount;
    }
}

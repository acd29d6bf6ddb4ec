package io.parquetjdbc.expression.evaluate;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Evaluates TRY. If a batch raises a data error, smaller and smaller ranges of it are evaluated to find the failing rows. */
final class TryEvaluator implements Evaluator {
    /** The number of parts into which a failing range is divided. */
    private static final int PART_COUNT = 16;

    private final InputSelector input;
    private final Evaluator operand;
    private final FlatVector result;
    private int[] rows = {};

    private TryEvaluator(Expression.Try expression) {
        input = new InputSelector(expression.operand());
        operand = Evaluator.of(input.getExpression());
        result = expression.type().newVector();
        result.watchGrowth(new ResultGrowthListener(null));
    }

    /** The return type keeps the verifier from loading this class together with its caller. */
    static Evaluator create(Expression.Try expression) {
        return new TryEvaluator(expression);
    }

    @Override
    public Vector evaluate(Batch batch) {
        Vector values = tryEvaluate(batch, batch.size());
        if (values != null) {
            return values;
        }
        if (rows.length < batch.size()) {
            rows = new int[batch.size()];
        }
        result.reset(0);
        appendFailingRange(batch, 0, batch.size());
        return result;
    }

    private void appendFailingRange(Batch batch, int firstRow, int rowCount) {
        if (rowCount <= 1) {
            result.appendNulls(rowCount);
            return;
        }
        int partSize = Math.ceilDiv(rowCount, PART_COUNT);
        for (int start = firstRow, end = firstRow + rowCount; start < end; start += partSize) {
            int count = Math.min(partSize, end - start);
            for (int i = 0; i < count; i++) {
                rows[i] = start + i;
            }
            Vector values = tryEvaluate(batch, count);
            if (values == null) {
                appendFailingRange(batch, start, count);
            } else {
                result.appendRange(values, 0, count);
            }
        }
    }

    /** Returns the values of the first {@code count} of {@link #rows}, or null if one of them raises a data error. */
    private @Nullable Vector tryEvaluate(Batch batch, int count) {
        try {
            return operand.evaluate(input.selectRows(batch, rows, count));
        } catch (ParquetException e) {
            if (!e.code().sqlState().startsWith("22")) {
                throw e;
            }
            return null;
        }
    }
}

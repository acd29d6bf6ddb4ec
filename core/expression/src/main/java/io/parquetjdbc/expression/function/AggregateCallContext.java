package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The modifiers of an aggregate or window function call, and the collector for the operator that computes it.
 *
 * @param order from ORDER BY among the arguments, or from WITHIN GROUP; each value is a
 *     {@link ExpressionBinder#bindSortKey}
 * @param orderValues the expressions of {@code order} as they were written, before they became sort keys
 */
public record AggregateCallContext(
        boolean distinct,
        @Nullable Expression filter,
        List<SortExpression> order,
        List<Expression> orderValues,
        boolean ignoresNulls,
        CallCollector collector) {
    /** Creates a context whose sort keys are its ORDER BY expressions. */
    public AggregateCallContext(
            boolean distinct,
            @Nullable Expression filter,
            List<SortExpression> order,
            boolean ignoresNulls,
            CallCollector collector) {
        this(distinct, filter, order, order.stream().map(SortExpression::value).toList(), ignoresNulls, collector);
    }

    /**
     * Collects calls of primitive aggregate and window functions, and returns the columns that will hold their results.
     */
    public interface CallCollector {
        Expression addAggregate(AggregateCall call);

        /** Throws unless the call has OVER. */
        Expression addWindowCall(WindowCall.Function function, List<Expression> arguments);

        boolean isWindow();

        /** Returns the expressions of the window's ORDER BY. */
        default List<Expression> getWindowOrder() {
            return List.of();
        }

        /** Returns a collector for the same window whose calls have IGNORE NULLS. */
        default CallCollector withIgnoredNulls() {
            return this;
        }
    }
}

package io.parquetjdbc.engine.plan;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds columns that are computed over the sorted rows of each partition. */
public record WindowNode(
        PlanNode input, List<Expression> partition, List<SortExpression> order, List<Assignment<WindowCall>> calls)
        implements PlanNode.Unary {
    @Override
    public List<Column> columns() {
        return Assignment.appendColumns(input.columns(), calls);
    }

    /** Returns the column of this node's only call if that is {@code row_number() OVER ()}, and otherwise null. */
    public @Nullable Column findPositionColumn() {
        return partition.isEmpty()
                        && order.isEmpty()
                        && calls.size() == 1
                        && calls.getFirst().value().function() == WindowCall.Function.ROW_NUMBER
                ? calls.getFirst().column()
                : null;
    }

    @Override
    public PlanNode withInput(PlanNode newInput) {
        return new WindowNode(newInput, partition, order, calls);
    }

    @Override
    public Stream<Expression> streamExpressions() {
        return Stream.concat(
                Stream.concat(partition.stream(), SortExpression.streamValues(order)),
                calls.stream().flatMap(call -> call.value().streamExpressions()));
    }

    @Override
    public WindowNode mapExpressions(UnaryOperator<Expression> mapper) {
        return new WindowNode(
                input,
                partition.stream().map(mapper).toList(),
                SortExpression.mapValues(order, mapper),
                Assignment.mapValues(calls, call -> call.mapExpressions(mapper)));
    }
}

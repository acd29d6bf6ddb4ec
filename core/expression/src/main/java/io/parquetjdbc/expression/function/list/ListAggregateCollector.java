package io.parquetjdbc.expression.function.list;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ElementMapping;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.vector.ListVector;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Turns each primitive aggregate of a definition into a scalar function of {@code list}, so that an aggregate function
 * is defined once for groups and for lists. The aggregate's expressions refer to the element as column 0.
 */
record ListAggregateCollector(CallBinding call, Expression list) implements AggregateCallContext.CallCollector {
    @Override
    public Expression addAggregate(AggregateCall aggregate) {
        Expression argument = requireNonNull(aggregate.argument());
        Expression selected = aggregate.filter() == null
                ? list
                : call.bindFunction("list_where", list, mapElements(list, aggregate.filter()));
        Expression values = mapElements(selected, argument);
        CallBinding primitive =
                call.withName("list " + aggregate.function().name().toLowerCase(Locale.ROOT));
        Expression result = switch (aggregate.function()) {
            case FIRST -> call.bindFunction("element_at", values, bindFirstPosition(selected, aggregate.order()));
            case BAG -> bindNullIfEmpty(call.bindFunction("array_remove", values, Literals.of(null)));
            case LIST ->
                bindNullIfEmpty(
                        aggregate.order().isEmpty()
                                ? values
                                : call.bindFunction(
                                        "list_select",
                                        values,
                                        bindSortedPositions(
                                                selected, aggregate.order().getFirst())));
            default -> ListReductions.bindReduction(primitive, aggregate.function(), values);
        };
        return aggregate.reducer() == null
                ? result
                : ExpressionBinder.createCall(aggregate.reducer().function(), result);
    }

    /** Binds the position of the element of {@code source} that is first in {@code order}. Only its first key is needed. */
    private Expression bindFirstPosition(Expression source, List<SortExpression> order) {
        SortExpression key =
                order.isEmpty() ? SortExpression.createAscending(AggregateCall.POSITION) : order.getFirst();
        if (key.value().equals(AggregateCall.POSITION)) {
            return Literals.of(key.descending() ? -1L : 1L);
        }
        return call.bindFunction("element_at", bindSortedPositions(source, key), Literals.of(1L));
    }

    private Expression bindSortedPositions(Expression source, SortExpression key) {
        return call.bindFunction(
                "list_grade_up", mapElements(source, key.value()), Literals.of(key.descending()), Literals.of(false));
    }

    private Expression bindNullIfEmpty(Expression values) {
        return call.withName("null if empty").bindKernel(values.type(), List.of(values), (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            int[] rows = new int[result.size()];
            Arrays.setAll(rows, row -> ListArguments.getLength(lists, row) == 0 ? -1 : row);
            result.gatherOrNull(lists, rows, rows.length);
        });
    }

    private Expression mapElements(Expression source, Expression mapping) {
        return mapping instanceof Column
                ? source
                : ElementMapping.bind(call.binder(), source, mapping, "list_transform(%s)");
    }

    @Override
    public Expression addWindowCall(WindowCall.Function function, List<Expression> arguments) {
        throw call.createTypeMismatchError();
    }

    @Override
    public boolean isWindow() {
        return false;
    }
}

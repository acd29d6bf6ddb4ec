package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The aggregates of one list's elements. Each has the meaning of the aggregate function after its {@code list_} prefix. */
public final class ListAggregateFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "list_aggregate, list_aggr, array_aggregate, array_aggr, aggregate(list, function_name[, argument, ...])",
                call -> {
                    if (!(call.getConstantArgument(1, VARCHAR) instanceof String name)
                            || FunctionRegistry.INSTANCE.findKind(name.toLowerCase(Locale.ROOT))
                                    != FunctionKind.AGGREGATE) {
                        throw CallBinding.createInvalidArgumentError(
                                "Argument 2 of " + call.name() + " must name an aggregate function, not '"
                                        + call.getConstantArgument(1, VARCHAR) + "'");
                    }
                    return bindAggregate(
                            call,
                            name.toLowerCase(Locale.ROOT),
                            call.arguments().subList(2, call.getArgumentCount()));
                });
        for (String names : List.of(
                "list_sum",
                "list_avg",
                "list_product",
                "list_count",
                "list_min, array_min",
                "list_max, array_max",
                "list_first",
                "list_last",
                "list_any_value",
                "list_bool_and",
                "list_bool_or",
                "list_bit_and",
                "list_bit_or",
                "list_bit_xor",
                "list_string_agg",
                "list_median",
                "list_mode",
                "list_mad",
                "list_entropy",
                "list_histogram",
                "list_approx_count_distinct",
                "list_var_samp",
                "list_var_pop",
                "list_stddev_samp",
                "list_stddev_pop",
                "list_sem",
                "list_skewness",
                "list_kurtosis",
                "list_kurtosis_pop")) {
            registry.defineFunction(
                    names + "(list)",
                    call -> bindAggregate(
                            call, call.name().substring(call.name().indexOf('_') + 1), List.of()));
        }
    }

    private static Expression bindAggregate(CallBinding call, String name, List<Expression> extraArguments) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        if (name.equals("approx_count_distinct")) {
            return call.bindFunction("list_unique", list);
        } else if (!extraArguments.stream().allMatch(Literal.class::isInstance)) {
            throw ParquetException.unsupported("The arguments of " + call.name() + " after the list must be constants");
        }
        List<Expression> arguments =
                new ArrayList<>(List.of(new Column(0, list.type().child(0))));
        arguments.addAll(extraArguments);
        Expression result = call.binder()
                .bindCall(
                        name,
                        arguments,
                        new AggregateCallContext(
                                false, null, List.of(), false, new ListAggregateCollector(call, list)));
        // The definition of entropy turns NULL into 0, which is right for an empty list only.
        return name.equals("entropy")
                ? call.binder().bindValueIf(call.bindFunction("is not null", list), result)
                : result;
    }
}

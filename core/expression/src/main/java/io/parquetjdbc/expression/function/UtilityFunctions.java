package io.parquetjdbc.expression.function;

import static io.parquetjdbc.type.DataType.INTEGER;

import io.parquetjdbc.expression.Expression;
import java.util.List;

/** The functions that count NULLs, or name an operator or a cast. */
public final class UtilityFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("num_nulls, num_nonnulls(value, ...)", call -> {
            List<Expression> conditions = call.arguments().stream()
                    .map(value -> call.bindFunction(call.name().equals("num_nulls") ? "is null" : "is not null", value))
                    .toList();
            return call.binder()
                    .bindCast(call.bindFunction("list_sum", call.binder().bindCall("list_value", conditions)), INTEGER);
        });
        registry.defineFunction(
                "cast_to_type(value, example)",
                call -> call.binder().bindCast(call.getArgument(0), call.getArgumentType(1)));
        registry.defineFunction(
                "like_escape, ilike_escape, not_like_escape, not_ilike_escape(text, pattern, escape)", call -> {
                    Expression isMatch =
                            call.binder().bindCall(call.name().contains("ilike") ? "ilike" : "like", call.arguments());
                    return call.name().startsWith("not_") ? ConditionalFunctions.bindNot(isMatch) : isMatch;
                });
    }
}

package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.INTEGER;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.Kind;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL's functions of an array's dimensions. A nested list is measured along its first elements. */
public final class ArrayDimensionFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "array_upper(list, dimension)", call -> call.binder().bindCall("array_length", call.arguments()));
        registry.defineFunction("array_lower(list, dimension)", call -> bindIfNotEmpty(call, call.getArgument(1), 1));
        registry.defineFunction(
                "array_ndims(list)", call -> bindIfNotEmpty(call, Literals.of(1L), countDimensions(call)));
        registry.defineFunction("array_dims(list)", call -> {
            Expression text = Literals.of("");
            for (long dimension = 1; dimension <= countDimensions(call); dimension++) {
                Expression length = call.bindFunction("array_length", call.getArgument(0), Literals.of(dimension));
                for (Expression part : List.of(Literals.of("[1:"), length, Literals.of("]"))) {
                    text = call.bindFunction("||", text, part);
                }
            }
            return text;
        });
    }

    private static long countDimensions(CallBinding call) {
        return Stream.iterate(
                        call.getNestedArgument(0, Kind.ARRAY).type(),
                        type -> type.kind() == Kind.ARRAY,
                        type -> type.child(0))
                .count();
    }

    private static Expression bindIfNotEmpty(CallBinding call, Expression dimension, long value) {
        Expression length = call.bindFunction("array_length", call.getArgument(0), dimension);
        return call.binder().bindValueIf(call.bindFunction("is not null", length), new Literal(value, INTEGER));
    }
}

package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import java.util.ArrayList;
import java.util.List;

/** {@code text IS [NOT] JSON [VALUE | OBJECT | ARRAY | SCALAR]}. */
public final class JsonPredicates implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        definePredicate(registry, "value", List.of());
        definePredicate(registry, "object", List.of("object"));
        definePredicate(registry, "array", List.of("array"));
        definePredicate(registry, "scalar", List.of("string", "number", "boolean", "null"));
    }

    /** @param typeNames the results of json_typeof that satisfy the predicate; empty if all do */
    private static void definePredicate(FunctionRegistry registry, String keyword, List<String> typeNames) {
        registry.defineOperator("is json " + keyword, 1, 1, call -> {
            Expression isValid = call.binder().bindCall("json_valid", call.arguments());
            if (typeNames.isEmpty()) {
                return isValid;
            }
            List<Expression> operands =
                    new ArrayList<>(List.of(call.binder().bindCall("json_typeof", call.arguments())));
            typeNames.forEach(name -> operands.add(Literals.of(name)));
            return call.bindFunction("and", isValid, call.binder().bindCall("in", operands));
        });
        registry.defineOperator(
                "is not json " + keyword,
                1,
                1,
                call -> call.bindFunction("not", call.binder().bindCall("is json " + keyword, call.arguments())));
    }
}

package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.List;

/** The containment and distance operators of lists, which are other spellings of functions. */
public final class ContainmentOperators implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineOperator("@>", 2, 2, call -> bindContainment(call, call.getArgument(0), call.getArgument(1)));
        registry.defineOperator("<@", 2, 2, call -> bindContainment(call, call.getArgument(1), call.getArgument(0)));
        registry.defineOperator(
                "&&", 2, 2, call -> bindListFunction(call, "list_has_any", call.getArgument(0), call.getArgument(1)));
        registry.defineOperator(
                "<->", 2, 2, call -> bindListFunction(call, "list_distance", call.getArgument(0), call.getArgument(1)));
        registry.defineOperator(
                "<=>",
                2,
                2,
                call -> bindListFunction(call, "list_cosine_distance", call.getArgument(0), call.getArgument(1)));
        registry.defineOperator("in list", 2, 2, ContainmentOperators::bindMembership);
    }

    private static Expression bindContainment(CallBinding call, Expression container, Expression contained) {
        return isJson(container) || isJson(contained)
                ? call.bindFunction("json_includes", container, contained)
                : bindListFunction(call, "list_has_all", container, contained);
    }

    private static boolean isJson(Expression value) {
        return value.type().isJson() || value.type().kind() == Kind.VARIANT;
    }

    /** A string constant such as <code>'{a,b}'</code> takes the type of the other operand. */
    private static Expression bindListFunction(CallBinding call, String name, Expression left, Expression right) {
        if (!isListOrUntyped(left) || !isListOrUntyped(right)) {
            throw call.createTypeMismatchError();
        }
        DataType type = ExpressionBinder.getCommonType(List.of(left, right));
        return call.bindFunction(
                name, call.binder().bindCast(left, type), call.binder().bindCast(right, type));
    }

    private static boolean isListOrUntyped(Expression value) {
        return value.type().kind() == Kind.ARRAY || TypeCoercion.isUntyped(value);
    }

    private static Expression bindMembership(CallBinding call) {
        Expression container = call.getArgument(1);
        String name = switch (container.type().kind()) {
            case ARRAY, NULL -> "list_contains";
            case MAP -> "map_contains";
            case VARCHAR -> "contains";
            default ->
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH,
                        "The right operand of IN must be a list, a map, a string or values in parentheses, not "
                                + container.type());
        };
        return call.bindFunction(name, container, call.getArgument(0));
    }
}

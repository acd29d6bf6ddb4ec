package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The most common list functions: the constructor, the length, and searches for one value. Positions are 1-based. */
public final class ListFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("list_value, list_pack, array_value([value, ...])", ListFunctions::bindListConstructor);
        registry.defineFunction("cardinality, array_length(list or map[, dimension])", ListFunctions::bindCardinality);
        registry.defineFunction(
                "list_contains, array_contains, list_has, array_has(list, value)",
                call -> call.bindRowLoop(
                        BOOLEAN,
                        ListArguments.coerceListAndElements(call, call.getArgument(1)),
                        (arguments, result) -> row ->
                                ((LongVector) result).values()[row] = findPosition(arguments, row, 1) > 0 ? 1 : 0));
        registry.defineFunction(
                "list_position, array_position, list_indexof, array_indexof(list, value[, start])",
                ListFunctions::bindPosition);
        registry.defineFunction("array_to_string, array_join(list, separator[, null_string])", ListFunctions::bindJoin);
        registry.defineOperator(
                "list scatter",
                3,
                3,
                call -> call.bindKernel(
                        call.getArgument(0).type(),
                        List.of(call.getArgument(0), call.getArgument(1), call.coerceTo(2, BIGINT)),
                        ListKernels::scatterElements));
        for (ComparisonOperator comparison : ComparisonOperator.values()) {
            registry.defineOperator(comparison.symbol + " any", 2, 2, call -> bindAnyComparison(call, comparison));
        }
    }

    private static Expression bindListConstructor(CallBinding call) {
        DataType element = ExpressionBinder.getCommonType(call.arguments());
        return call.bindKernel(
                DataType.array(element),
                call.arguments().stream()
                        .map(value -> call.binder().bindCast(value, element))
                        .toList(),
                ListKernels::createLists,
                Trait.TAKES_NULLS);
    }

    private static Expression bindCardinality(CallBinding call) {
        if (call.getArgumentCount() == 2) {
            return bindDimensionLength(call);
        }
        Kernel kernel = (arguments, result) -> {
            for (int row = 0; row < result.size(); row++) {
                ((LongVector) result).values()[row] = ((ListVector) arguments[0]).lengths()[row];
            }
        };
        return call.getArgumentType(0).kind() == Kind.MAP
                ? call.bindKernel(INTEGER, call.arguments(), kernel)
                : call.bindKernel(INTEGER, List.of(call.getNestedArgument(0, Kind.ARRAY)), kernel, Trait.SHAPE_ONLY);
    }

    /** As in PostgreSQL, an empty list has no dimensions, and the length of a missing dimension is NULL. */
    private static Expression bindDimensionLength(CallBinding call) {
        long dimension = call.getConstantArgument(1, BIGINT) instanceof Long constant ? constant : 0;
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        for (; dimension > 1 && list.type().child(0).kind() == Kind.ARRAY; dimension--) {
            list = call.bindFunction("element_at", list, Literals.of(1L));
        }
        return dimension == 1
                ? call.bindFunction(
                        "nullif", call.bindFunction("cardinality", list), Literals.createNumeric(BigDecimal.ZERO))
                : new Literal(null, INTEGER);
    }

    private static Expression bindPosition(CallBinding call) {
        List<Expression> operands = new ArrayList<>(ListArguments.coerceListAndElements(call, call.getArgument(1)));
        operands.add(call.coerceOrDefault(2, 1L));
        return call.bindRowLoop(
                INTEGER,
                operands,
                (arguments, result) -> row -> {
                    int position = arguments[2].isNull(row)
                            ? 0
                            : findPosition(arguments, row, ((LongVector) arguments[2]).values()[row]);
                    ((LongVector) result).values()[row] = position;
                    if (position == 0) {
                        result.writableNulls()[row] = 1;
                    }
                },
                Trait.TAKES_NULLS);
    }

    /** Returns the first position from {@code firstPosition} at which the row's list has the row's value, or 0. */
    @AllowInlining
    private static int findPosition(FlatVector[] arguments, int row, long firstPosition) {
        ListVector lists = (ListVector) arguments[0];
        int length = ListArguments.getLength(lists, row);
        for (int i = Math.clamp(firstPosition, 1, length + 1) - 1; i < length; i++) {
            if (KeyHasher.isKeyEqual(lists.elements(), lists.starts()[row] + i, arguments[1], row)) {
                return i + 1;
            }
        }
        return 0;
    }

    private static Expression bindJoin(CallBinding call) {
        Expression strings = call.binder().bindCast(call.getNestedArgument(0, Kind.ARRAY), DataType.array(VARCHAR));
        if (call.getArgumentCount() == 3) {
            strings = call.bindFunction("array_replace", strings, Literals.of(null), call.coerceTo(2, VARCHAR));
        }
        return call.bindKernel(VARCHAR, List.of(strings, call.coerceTo(1, VARCHAR)), ListKernels::joinElements);
    }

    private static Expression bindAnyComparison(CallBinding call, ComparisonOperator comparison) {
        boolean isStringLiteral =
                call.getArgumentType(1).kind() == Kind.VARCHAR && TypeCoercion.isUntyped(call.getArgument(1));
        DataType elementType = call.getArgumentType(0).kind() == Kind.NULL ? VARCHAR : call.getArgumentType(0);
        Expression list = isStringLiteral ? call.coerceTo(1, DataType.array(elementType)) : call.getArgument(1);
        List<Expression> operands =
                ListArguments.coerceListAndElements(call.withArguments(list, call.getArgument(0)), call.getArgument(0));
        return call.bindRowLoop(
                BOOLEAN,
                operands,
                (arguments, result) -> row ->
                        compareWithAny(comparison, (ListVector) arguments[0], arguments[1], row, (LongVector) result),
                Trait.TAKES_NULLS);
    }

    private static void compareWithAny(
            ComparisonOperator comparison, ListVector lists, FlatVector values, int row, LongVector result) {
        boolean isUnknown = lists.isNull(row);
        for (int i = lists.starts()[row], end = ListArguments.getEnd(lists, row); i < end; i++) {
            if (values.isNull(row) || lists.elements().isNull(i)) {
                isUnknown = true;
            } else if (comparison.isSatisfiedBy(values.compare(row, lists.elements(), i))) {
                result.values()[row] = 1;
                return;
            }
        }
        result.values()[row] = 0;
        if (isUnknown) {
            result.writableNulls()[row] = 1;
        }
    }
}

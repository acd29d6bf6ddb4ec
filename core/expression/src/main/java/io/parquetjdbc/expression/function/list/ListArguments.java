package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.ListVector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Coerces and reads the arguments of list functions. */
public final class ListArguments {
    private ListArguments() {}

    /** Returns the arguments of {@code call}, which must be lists, cast to their common type. */
    static List<Expression> castToCommonListType(CallBinding call) {
        DataType type = ExpressionBinder.getCommonType(IntStream.range(0, call.getArgumentCount())
                .mapToObj(i -> call.getNestedArgument(i, Kind.ARRAY))
                .toList());
        return call.arguments().stream()
                .map(list -> call.binder().bindCast(list, type))
                .toList();
    }

    /** Returns the list that is the first argument and then {@code values}, cast to a common element type. */
    static List<Expression> coerceListAndElements(CallBinding call, Expression... values) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        for (Expression value : values) {
            list = call.binder().bindCast(list, DataType.array(TypeCoercion.getCommonElementType(list, value)));
        }
        List<Expression> operands = new ArrayList<>(List.of(list));
        for (Expression value : values) {
            operands.add(call.binder().bindCast(value, list.type().child(0)));
        }
        return operands;
    }

    /** Returns the list at {@code index} with floating-point elements. A list of REAL needs no cast. */
    static Expression getFloatingPointList(CallBinding call, int index) {
        if (TypeCoercion.isUntyped(call.getArgument(index))) {
            return call.binder().bindCast(call.getArgument(index), DataType.array(DOUBLE));
        }
        Expression list = call.getNestedArgument(index, Kind.ARRAY);
        DataType element = list.type().child(0);
        if (!element.isNumber() && element.kind() != Kind.NULL) {
            throw call.createTypeMismatchError();
        }
        return element.isFloatingPoint() ? list : call.binder().bindCast(list, DataType.array(DOUBLE));
    }

    /** Returns the length of the list at {@code row}, or 0 if it is NULL. */
    public static int getLength(ListVector lists, int row) {
        return lists.isNull(row) ? 0 : lists.lengths()[row];
    }

    /** Returns the index in the element vector after the list at {@code row}. A NULL list is empty. */
    public static int getEnd(ListVector lists, int row) {
        return lists.starts()[row] + getLength(lists, row);
    }
}

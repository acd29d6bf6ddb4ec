package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.NestedTypes;
import io.parquetjdbc.expression.function.RowLoopKernel.RowWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.List;

/** The functions that make a list of the elements of several values. */
public final class ListConcatenationFunctions implements FunctionGroup {
    /** Appends the elements of the list at a row to {@code elements}. */
    private interface ElementAppender {
        void append(FlatVector[] arguments, int row, FlatVector elements);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "list_concat, list_cat, array_concat, array_cat(list, ...)",
                ListConcatenationFunctions::bindConcatenation);
        registry.defineFunction(
                "list_append, array_append, array_push_back(list, value)", call -> bindInsertion(call, false));
        registry.defineFunction("array_push_front(list, value)", call -> bindInsertion(call, true));
        registry.defineFunction(
                "list_prepend, array_prepend(value, list)",
                call -> bindInsertion(call.withArguments(call.getArgument(1), call.getArgument(0)), true));
        registry.defineFunction("flatten(lists)", ListConcatenationFunctions::bindFlatten);
        registry.defineFunction(
                "list_resize, array_resize(list, size[, value])", ListConcatenationFunctions::bindResize);
        registry.defineFunction("array_fill(value, dimensions)", ListConcatenationFunctions::bindFill);
        registry.defineFunction(
                "array_replace(list, old, new)",
                call -> bindListOfFirstArgument(
                        call,
                        ListArguments.coerceListAndElements(call, call.getArgument(1), call.getArgument(2)),
                        ListConcatenationFunctions::appendWithReplacement));
        registry.defineFunction("list_zip, array_zip(list, ...[, truncate])", ListConcatenationFunctions::bindZip);
    }

    private static RowWriter createWriter(FlatVector[] arguments, FlatVector result, ElementAppender appender) {
        ListVector lists = (ListVector) result;
        return row -> {
            int start = lists.elements().size();
            appender.append(arguments, row, lists.elements());
            lists.starts()[row] = start;
            lists.lengths()[row] = lists.elements().size() - start;
        };
    }

    /** Binds a function whose result has the type of its first operand, and is NULL only if that is. */
    private static Expression bindListOfFirstArgument(
            CallBinding call, List<Expression> operands, ElementAppender appender) {
        return call.bindRowLoop(
                operands.getFirst().type(),
                operands,
                (arguments, result) -> {
                    result.addNulls(arguments[0]);
                    return createWriter(arguments, result, appender);
                },
                Trait.TAKES_NULLS);
    }

    /** A NULL list counts as empty. In PostgreSQL's {@code array_cat}, only NULL lists give NULL. */
    private static Expression bindConcatenation(CallBinding call) {
        List<Expression> lists = ListArguments.castToCommonListType(call);
        boolean isPostgres = call.name().equals("array_cat");
        return call.bindRowLoop(
                lists.getFirst().type(),
                lists,
                (arguments, result) -> createWriter(arguments, result, (_, row, elements) -> {
                    boolean hasList = false;
                    for (FlatVector argument : arguments) {
                        appendList((ListVector) argument, row, elements);
                        hasList |= !argument.isNull(row);
                    }
                    if (isPostgres && !hasList) {
                        result.writableNulls()[row] = 1;
                    }
                }),
                Trait.TAKES_NULLS);
    }

    private static void appendList(ListVector lists, int row, FlatVector elements) {
        elements.appendRange(lists.elements(), lists.starts()[row], ListArguments.getLength(lists, row));
    }

    private static Expression bindInsertion(CallBinding call, boolean isAtFront) {
        List<Expression> operands = ListArguments.coerceListAndElements(call, call.getArgument(1));
        Expression element = call.bindFunction("list_value", operands.get(1));
        return isAtFront
                ? call.bindFunction("list_concat", element, operands.get(0))
                : call.bindFunction("list_concat", operands.get(0), element);
    }

    private static Expression bindFlatten(CallBinding call) {
        Expression outer = call.getNestedArgument(0, Kind.ARRAY);
        DataType type = call.withArguments(new Column(0, outer.type().child(0)))
                .getNestedArgument(0, Kind.ARRAY)
                .type();
        return call.bindRowLoop(
                type,
                List.of(call.binder().bindCast(outer, DataType.array(type))),
                (arguments, result) -> createWriter(arguments, result, (_, row, elements) -> {
                    ListVector lists = (ListVector) arguments[0];
                    for (int i = lists.starts()[row]; i < ListArguments.getEnd(lists, row); i++) {
                        appendList((ListVector) lists.elements(), i, elements);
                    }
                }));
    }

    private static Expression bindResize(CallBinding call) {
        List<Expression> operands = new ArrayList<>(ListArguments.coerceListAndElements(
                call, call.getArgumentCount() == 3 ? call.getArgument(2) : Literals.of(null)));
        operands.add(call.coerceTo(1, BIGINT));
        return bindListOfFirstArgument(call, operands, (arguments, row, elements) -> {
            ListVector lists = (ListVector) arguments[0];
            long size = arguments[2].isNull(row) ? 0 : ((LongVector) arguments[2]).values()[row];
            if (size < 0) {
                throw CallBinding.createInvalidArgumentError("The size of a list cannot be negative: " + size);
            }
            int retainedLength = (int) Math.min(size, lists.lengths()[row]);
            InputSizeLimit.VALUE_ITEMS.check(size - retainedLength);
            elements.appendRange(lists.elements(), lists.starts()[row], retainedLength);
            for (long i = retainedLength; i < size; i++) {
                elements.appendRange(arguments[1], row, 1);
            }
        });
    }

    private static Expression bindFill(CallBinding call) {
        Expression dimensions = call.coerceTo(1, DataType.array(BIGINT));
        int dimensionCount = dimensions instanceof Literal literal && literal.value() instanceof List<?> lengths
                ? lengths.size()
                : 1;
        if (!(call.getArgument(1) instanceof Literal)
                && !(call.getArgument(1) instanceof Expression.Call list
                        && list.function().id().name().equals("list_value")
                        && list.arguments().size() == 1)) {
            throw ParquetException.unsupported(
                    "The dimensions of array_fill must be a constant list or a list of one length");
        }
        Expression filled = call.getArgument(0);
        for (long dimension = Math.max(1, dimensionCount); dimension >= 1; dimension--) {
            Expression length = call.bindFunction("element_at", dimensions, Literals.of(dimension));
            filled = call.bindFunction("list_resize", call.bindFunction("list_value"), length, filled);
        }
        return filled;
    }

    private static void appendWithReplacement(FlatVector[] arguments, int row, FlatVector elements) {
        ListVector lists = (ListVector) arguments[0];
        int runStart = lists.starts()[row];
        int end = ListArguments.getEnd(lists, row);
        for (int i = runStart; i < end; i++) {
            if (KeyHasher.isKeyEqual(lists.elements(), i, arguments[1], row)) {
                elements.appendRange(lists.elements(), runStart, i - runStart);
                elements.appendRange(arguments[2], row, 1);
                runStart = i + 1;
            }
        }
        elements.appendRange(lists.elements(), runStart, end - runStart);
    }

    private static Expression bindZip(CallBinding call) {
        boolean hasOption =
                call.getArgumentCount() > 1 && call.arguments().getLast().type().kind() == Kind.BOOLEAN;
        int listCount = call.getArgumentCount() - (hasOption ? 1 : 0);
        List<Expression> operands = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < listCount; i++) {
            operands.add(call.getNestedArgument(i, Kind.ARRAY));
            fields.add(new Field(
                    NestedTypes.getDefaultFieldName(i), operands.get(i).type().child(0), true));
        }
        operands.add(call.coerceOrDefault(listCount, false));
        return call.bindRowLoop(
                DataType.array(DataType.nested(Kind.STRUCT, fields)),
                operands,
                (arguments, result) -> createWriter(arguments, result, ListConcatenationFunctions::appendZipped),
                Trait.TAKES_NULLS);
    }

    /** The last of {@code arguments} says whether the shortest list sets the length, instead of the longest. */
    private static void appendZipped(FlatVector[] arguments, int row, FlatVector elements) {
        int listCount = arguments.length - 1;
        boolean truncates = !arguments[listCount].isNull(row) && ((LongVector) arguments[listCount]).values()[row] != 0;
        int length = truncates ? Integer.MAX_VALUE : 0;
        for (int i = 0; i < listCount; i++) {
            int listLength = ListArguments.getLength((ListVector) arguments[i], row);
            length = truncates ? Math.min(length, listLength) : Math.max(length, listLength);
        }
        elements.extend(length);
        for (int i = 0; i < listCount; i++) {
            ListVector lists = (ListVector) arguments[i];
            FlatVector field = ((StructVector) elements).field(i);
            int copiedLength = Math.min(length, ListArguments.getLength(lists, row));
            field.appendRange(lists.elements(), lists.starts()[row], copiedLength);
            if (copiedLength < length) {
                field.appendNulls(length - copiedLength);
            }
        }
    }
}

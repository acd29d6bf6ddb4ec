package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowLoopKernel.RowWriter;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.SliceVector;
import java.util.List;

/** The functions that select elements of a list by position. */
public final class ListSliceFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("list_slice, array_slice(list, begin, end[, step])", ListSliceFunctions::bindSlice);
        registry.defineFunction("list_reverse, array_reverse(list)", call -> bindSlice(call, Long.MAX_VALUE, 0, -1));
        registry.defineFunction("array_pop_front(list)", call -> bindSlice(call, 2, -1, 1));
        registry.defineFunction("array_pop_back(list)", call -> bindSlice(call, 1, -2, 1));
        registry.defineFunction("trim_array(list, n)", ListSliceFunctions::bindTrim);
        registry.defineFunction("list_select, array_select(list, positions)", call -> bindSelection(call, BIGINT));
        registry.defineFunction("list_where, array_where(list, mask)", call -> bindSelection(call, BOOLEAN));
    }

    private static Expression bindSlice(CallBinding call, long begin, long end, long step) {
        return call.bindFunction(
                "list_slice",
                call.getNestedArgument(0, Kind.ARRAY),
                Literals.of(begin),
                Literals.of(end),
                Literals.of(step));
    }

    private static Expression bindSlice(CallBinding call) {
        Kind kind = call.getArgumentType(0).kind();
        boolean isString = kind == Kind.VARCHAR || kind == Kind.VARBINARY;
        Expression value = isString ? call.getArgument(0) : call.getNestedArgument(0, Kind.ARRAY);
        List<Expression> operands =
                List.of(value, call.coerceTo(1, BIGINT), call.coerceTo(2, BIGINT), call.coerceOrDefault(3, 1L));
        if (operands.getLast().equals(Literals.of(1L))) {
            return call.bindKernel(
                    kind == Kind.VARCHAR ? VARCHAR : value.type(),
                    operands.subList(0, 3),
                    (arguments, result) -> viewRanges(arguments, kind == Kind.VARCHAR, (SliceVector) result));
        } else if (isString) {
            throw ParquetException.unsupported("A slice of a string cannot have a step");
        }
        return call.bindRowLoop(value.type(), operands, ListSliceFunctions::createSteppedSelection);
    }

    /** Returns the position at {@code row} counted from the start. A negative one counts from the end. */
    private static long resolvePosition(FlatVector positions, int row, int length) {
        long position = ((LongVector) positions).values()[row];
        return position < 0 ? length + position + 1 : position;
    }

    /** Makes each row of {@code result} a view of a range of its list or string. */
    private static void viewRanges(FlatVector[] arguments, boolean isText, SliceVector result) {
        SliceVector values = (SliceVector) arguments[0];
        byte[] data = values instanceof BytesVector bytes ? bytes.data() : new byte[0];
        if (values instanceof ListVector lists) {
            ((ListVector) result).view(lists.elements());
        } else {
            ((BytesVector) result).view(data);
        }
        for (int row = 0; row < result.size(); row++) {
            int start = values.starts()[row];
            int end = start + values.lengths()[row];
            int length = isText ? Utf8.countCodePoints(data, start, end - start) : end - start;
            int from = Math.clamp(resolvePosition(arguments[1], row, length), 1, length + 1) - 1;
            int count = Math.clamp(resolvePosition(arguments[2], row, length), from, length) - from;
            int first = isText ? Utf8.skipCodePoints(data, start, end, from) : start + from;
            result.starts()[row] = first;
            result.lengths()[row] = isText ? Utf8.skipCodePoints(data, first, end, count) - first : count;
        }
    }

    private static RowWriter createSteppedSelection(FlatVector[] arguments, FlatVector result) {
        ListVector lists = (ListVector) arguments[0];
        return new ListSelection(lists.elements(), result) {
            @Override
            protected void selectElements(int row) {
                int length = lists.lengths()[row];
                long step =
                        Math.clamp(((LongVector) arguments[3]).values()[row], -Integer.MAX_VALUE, Integer.MAX_VALUE);
                if (step == 0) {
                    throw CallBinding.createInvalidArgumentError("The step of a slice cannot be 0");
                }
                long low = Math.max(1, resolvePosition(arguments[step > 0 ? 1 : 2], row, length));
                long high = Math.min(length, resolvePosition(arguments[step > 0 ? 2 : 1], row, length));
                for (long position = step > 0 ? low : high; position >= low && position <= high; position += step) {
                    add(lists.starts()[row] + (int) position - 1);
                }
            }
        };
    }

    private static Expression bindTrim(CallBinding call) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        Expression retainedLength = call.bindRowFunction(
                BIGINT, List.of(call.bindFunction("cardinality", list), call.coerceTo(1, BIGINT)), values -> {
                    long length = (Long) values[0];
                    long count = (Long) values[1];
                    if (count < 0 || count > length) {
                        throw CallBinding.createInvalidArgumentError(
                                "trim_array can remove from 0 to " + length + " elements, not " + count);
                    }
                    return length - count;
                });
        return call.bindFunction("list_slice", list, Literals.of(1L), retainedLength);
    }

    /** {@code selectorType} is BIGINT for a list of positions, and BOOLEAN for a mask. A missing element is NULL. */
    private static Expression bindSelection(CallBinding call, DataType selectorType) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        DataType givenType = call.getNestedArgument(1, Kind.ARRAY).type().child(0);
        if (!TypeCoercion.isImplicitlyCastable(new Column(0, givenType), selectorType)) {
            throw call.createTypeMismatchError();
        }
        boolean isMask = selectorType.kind() == Kind.BOOLEAN;
        return call.bindRowLoop(
                list.type(), List.of(list, call.coerceTo(1, DataType.array(selectorType))), (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ListVector selectors = (ListVector) arguments[1];
                    LongVector values = (LongVector) selectors.elements();
                    return new ListSelection(lists.elements(), result) {
                        @Override
                        protected void selectElements(int row) {
                            for (int i = 0, start = selectors.starts()[row];
                                    i < selectors.lengths()[row];
                                    i++) {
                                if (values.isNull(start + i)) {
                                    throw CallBinding.createInvalidArgumentError(
                                            "The second list of " + call.name() + " cannot contain NULL");
                                } else if (!isMask || values.values()[start + i] != 0) {
                                    long position = isMask ? i + 1 : values.values()[start + i];
                                    add(
                                            position >= 1 && position <= lists.lengths()[row]
                                                    ? lists.starts()[row] + (int) position - 1
                                                    : -1);
                                }
                            }
                        }
                    };
                });
    }
}

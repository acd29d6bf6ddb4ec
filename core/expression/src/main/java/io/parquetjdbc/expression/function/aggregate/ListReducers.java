package io.parquetjdbc.expression.function.aggregate;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.ListReducer;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.list.ListKernels;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BiConsumer;

/** Creates each kind of {@link ListReducer}, with its kernel for lists in memory. */
public final class ListReducers {
    private ListReducers() {}

    /**
     * @param id includes every constant that {@code resultAppender} captured
     * @param readsFewValues whether selecting the values that {@code resultAppender} reads is cheaper than sorting all
     */
    static ListReducer.Holistic createHolistic(
            ExpressionBinder binder,
            FunctionId id,
            DataType valueType,
            DataType resultType,
            boolean readsFewValues,
            BiConsumer<SortedValues, FlatVector> resultAppender) {
        Kernel kernel = (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            int rowCount = result.size();
            SortedLists sortedLists = readsFewValues && QuickSelect.isSupported(lists.elements())
                    ? null
                    : new SortedLists(lists, rowCount, false, binder::checkCancelled);
            result.reset(0);
            for (int row = 0; row < rowCount; row++) {
                if (lists.isNull(row)) {
                    result.appendNull();
                } else if (SortedLists.isSameAsPreviousRow(lists, row)) {
                    result.appendRange(result.copyRangeOver(row - 1, 1, null), 0, 1);
                } else {
                    resultAppender.accept(
                            sortedLists == null
                                    ? new QuickSelect(lists, row, valueType)
                                    : sortedLists.getValues(row, valueType),
                            result);
                }
            }
        };
        return new ListReducer.Holistic(
                createFunction(binder, id, resultType, kernel), readsFewValues, resultAppender, null);
    }

    static ListReducer createJoin(ExpressionBinder binder, String separator) {
        byte[] separatorBytes = separator.getBytes(StandardCharsets.UTF_8);
        Kernel kernel = (arguments, result) -> {
            BytesVector separators = new BytesVector();
            separators.reset(result.size());
            separators.view(separatorBytes);
            Arrays.fill(separators.lengths(), separatorBytes.length);
            ListKernels.joinElements(new FlatVector[] {arguments[0], separators}, result);
        };
        return new ListReducer.Join(
                createFunction(binder, FunctionId.of("string_agg", separator), DataType.VARCHAR, kernel), separator);
    }

    /** {@code resultType} is the type of the list, or a map type if the list contains its entries. */
    public static ListReducer createDeduplication(ExpressionBinder binder, DataType resultType) {
        boolean isMap = resultType.kind() == Kind.MAP;
        Kernel kernel = (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            ListVector distinctLists = (ListVector) result;
            SortedLists sortedLists = new SortedLists(lists, result.size(), isMap, binder::checkCancelled);
            for (int row = 0, start = 0, length = 0; row < result.size(); row++) {
                if (!SortedLists.isSameAsPreviousRow(lists, row)) {
                    start = distinctLists.elements().size();
                    length = sortedLists.appendDistinct(row, isMap, distinctLists.elements());
                }
                distinctLists.starts()[row] = start;
                distinctLists.lengths()[row] = length;
            }
        };
        return new ListReducer.Deduplication(
                createFunction(binder, FunctionId.of(isMap ? "map_agg" : "distinct"), resultType, kernel));
    }

    static ListReducer createPrefix(ExpressionBinder binder, DataType listType, int length) {
        Kernel kernel = (arguments, result) -> {
            ListVector lists = (ListVector) arguments[0];
            ListVector prefixes = (ListVector) result;
            prefixes.view(lists.elements());
            for (int row = 0; row < prefixes.size(); row++) {
                prefixes.starts()[row] = lists.starts()[row];
                int count = Math.min(length, lists.lengths()[row]);
                while (count > 0 && lists.elements().isNull(lists.starts()[row] + count - 1)) {
                    count--;
                }
                prefixes.lengths()[row] = count;
                if (count == 0) {
                    prefixes.writableNulls()[row] = 1;
                }
            }
        };
        return new ListReducer.Prefix(
                createFunction(binder, FunctionId.of("prefix", length), listType, kernel), length);
    }

    private static BoundScalarFunction createFunction(
            ExpressionBinder binder, FunctionId id, DataType resultType, Kernel kernel) {
        String constants = id.constants().isEmpty() ? "" : id.constants().toString();
        return new BoundScalarFunction(
                id,
                id.name() + constants.replace("%", "%%") + "(%s)",
                resultType,
                binder.withMemoryTracking(resultType, kernel));
    }
}

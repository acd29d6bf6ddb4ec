package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;
import java.util.Locale;

/** The functions that sort a list. */
public final class ListSortFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "list_sort, array_sort(list[, sort_order[, null_order]])", call -> bindSort(call, getOperands(call)));
        registry.defineFunction(
                "list_reverse_sort, array_reverse_sort(list[, null_order])",
                call -> bindSort(
                        call,
                        List.of(call.getNestedArgument(0, Kind.ARRAY), Literals.of(true), bindNullsFirst(call, 1))));
        registry.defineFunction(
                "list_grade_up, array_grade_up, grade_up(list[, sort_order[, null_order]])",
                ListSortFunctions::bindGrade);
    }

    /** Returns the list, whether the order is descending, and whether NULL comes first. PostgreSQL passes booleans. */
    private static List<Expression> getOperands(CallBinding call) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        return call.getArgumentCount() > 1 && call.getArgumentType(1).kind() == Kind.BOOLEAN
                ? List.of(list, call.getArgument(1), call.coerceTo(call.getArgumentCount() - 1, BOOLEAN))
                : List.of(list, bindChoice(call, 1, "sort order", "ASC", "DESC"), bindNullsFirst(call, 2));
    }

    private static Expression bindNullsFirst(CallBinding call, int index) {
        return bindChoice(call, index, "null order", "NULLS LAST", "NULLS FIRST");
    }

    /** Binds whether the optional argument at {@code index} is {@code alternative} instead of {@code standard}. */
    private static Expression bindChoice(
            CallBinding call, int index, String option, String standard, String alternative) {
        return call.withName(option)
                .bindRowFunction(BOOLEAN, List.of(call.coerceOrDefault(index, standard)), values -> {
                    String choice =
                            ((String) values[0]).toUpperCase(Locale.ROOT).replace('_', ' ');
                    if (!choice.equals(standard) && !choice.equals(alternative)) {
                        throw CallBinding.createInvalidArgumentError("The " + option + " of a list must be '" + standard
                                + "' or '" + alternative + "', not '" + values[0] + "'");
                    }
                    return choice.equals(alternative);
                });
    }

    private static int[] sortRow(ElementSorter sorter, FlatVector[] arguments, int row) {
        ListVector lists = (ListVector) arguments[0];
        return sorter.sort(
                lists.starts()[row],
                lists.lengths()[row],
                ((LongVector) arguments[1]).values()[row] != 0,
                ((LongVector) arguments[2]).values()[row] != 0);
    }

    private static Expression bindSort(CallBinding call, List<Expression> operands) {
        return call.bindRowLoopWithScratch(
                ElementSorter.SCRATCH_SIZE_FACTOR, operands.getFirst().type(), operands, (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ElementSorter sorter = new ElementSorter(lists.elements(), call.binder()::checkCancelled);
                    return new ListSelection(lists.elements(), result) {
                        @Override
                        protected void selectElements(int row) {
                            int[] order = sortRow(sorter, arguments, row);
                            for (int i = 0; i < lists.lengths()[row]; i++) {
                                add(order[i]);
                            }
                        }
                    };
                });
    }

    private static Expression bindGrade(CallBinding call) {
        return call.bindRowLoopWithScratch(
                ElementSorter.SCRATCH_SIZE_FACTOR, DataType.array(BIGINT), getOperands(call), (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ListVector output = (ListVector) result;
                    LongVector positions = (LongVector) output.elements();
                    ElementSorter sorter = new ElementSorter(lists.elements(), call.binder()::checkCancelled);
                    return row -> {
                        int[] order = sortRow(sorter, arguments, row);
                        output.starts()[row] = positions.size();
                        output.lengths()[row] = lists.lengths()[row];
                        for (int i = 0; i < lists.lengths()[row]; i++) {
                            positions.append(order[i] - lists.starts()[row] + 1);
                        }
                    };
                });
    }
}

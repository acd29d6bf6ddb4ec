package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.INTEGER;

import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;

/** The functions that treat a list as a set, or look for all occurrences of a value. */
public final class ListSetFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("list_distinct, array_distinct(list)", ListSetFunctions::bindDistinct);
        registry.defineFunction(
                "list_unique, array_unique(list)",
                call -> call.binder()
                        .bindCast(
                                call.bindFunction(
                                        "cardinality", call.bindFunction("list_distinct", call.getArgument(0))),
                                BIGINT));
        registry.defineFunction("list_intersect, array_intersect(list, other)", ListSetFunctions::bindIntersection);
        registry.defineFunction("list_has_any, array_has_any(list, other)", call -> bindContainment(call, false));
        registry.defineFunction("list_has_all, array_has_all(list, other)", call -> bindContainment(call, true));
        registry.defineFunction("array_remove(list, value)", ListSetFunctions::bindRemoval);
        registry.defineFunction("array_positions(list, value)", ListSetFunctions::bindPositions);
    }

    private static ElementLookup createLookup(CallBinding call, ListVector lists) {
        return new ElementLookup(lists.elements(), call.binder()::checkCancelled);
    }

    private static Expression bindDistinct(CallBinding call) {
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        return call.bindRowLoopWithScratch(
                ElementLookup.SCRATCH_SIZE_FACTOR, list.type(), List.of(list), (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ElementLookup lookup = createLookup(call, lists);
                    return new ListSelection(lists.elements(), result) {
                        @Override
                        protected void selectElements(int row) {
                            lookup.load(lists.starts()[row], lists.lengths()[row]);
                            for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
                                if (lookup.isFirstOccurrence(i)) {
                                    add(i);
                                }
                            }
                        }
                    };
                });
    }

    /** As in DuckDB, a NULL second list counts as empty. */
    private static Expression bindIntersection(CallBinding call) {
        List<Expression> operands = ListArguments.castToCommonListType(call);
        return call.bindRowLoopWithScratch(
                ElementLookup.SCRATCH_SIZE_FACTOR,
                operands.getFirst().type(),
                operands,
                (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ListVector others = (ListVector) arguments[1];
                    ElementLookup lookup = createLookup(call, lists);
                    ElementLookup otherLookup = createLookup(call, others);
                    result.addNulls(lists);
                    return new ListSelection(lists.elements(), result) {
                        @Override
                        protected void selectElements(int row) {
                            lookup.load(lists.starts()[row], lists.lengths()[row]);
                            otherLookup.load(others.starts()[row], ListArguments.getLength(others, row));
                            for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
                                if (otherLookup.findFirst(lists.elements(), i) >= 0 && lookup.isFirstOccurrence(i)) {
                                    add(i);
                                }
                            }
                        }
                    };
                },
                Trait.TAKES_NULLS);
    }

    /** Binds whether all, or any, of the non-null elements of the second list are in the first. */
    private static Expression bindContainment(CallBinding call, boolean requiresAll) {
        List<Expression> operands = ListArguments.castToCommonListType(call);
        // Overlap is symmetric, and a constant list is the one to sort.
        boolean swaps = !requiresAll && operands.get(1) instanceof Literal;
        return call.bindRowLoopWithScratch(
                ElementLookup.SCRATCH_SIZE_FACTOR, BOOLEAN, operands, (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[swaps ? 1 : 0];
                    ListVector others = (ListVector) arguments[swaps ? 0 : 1];
                    ElementLookup lookup = createLookup(call, lists);
                    return row -> {
                        lookup.load(lists.starts()[row], lists.lengths()[row]);
                        boolean answer = requiresAll;
                        for (int i = others.starts()[row], end = i + others.lengths()[row];
                                i < end && answer == requiresAll;
                                i++) {
                            answer = others.elements().isNull(i) ? answer : lookup.findFirst(others.elements(), i) >= 0;
                        }
                        ((LongVector) result).values()[row] = answer ? 1 : 0;
                    };
                });
    }

    private static Expression bindRemoval(CallBinding call) {
        List<Expression> operands = ListArguments.coerceListAndElements(call, call.getArgument(1));
        return call.bindRowLoop(
                operands.getFirst().type(),
                operands,
                (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    result.addNulls(lists);
                    return new ListSelection(lists.elements(), result) {
                        @Override
                        protected void selectElements(int row) {
                            for (int i = lists.starts()[row], end = i + lists.lengths()[row]; i < end; i++) {
                                if (!KeyHasher.isKeyEqual(lists.elements(), i, arguments[1], row)) {
                                    add(i);
                                }
                            }
                        }
                    };
                },
                Trait.TAKES_NULLS);
    }

    private static Expression bindPositions(CallBinding call) {
        return call.bindRowLoop(
                DataType.array(INTEGER),
                ListArguments.coerceListAndElements(call, call.getArgument(1)),
                (arguments, result) -> {
                    ListVector lists = (ListVector) arguments[0];
                    ListVector output = (ListVector) result;
                    LongVector positions = (LongVector) output.elements();
                    result.addNulls(lists);
                    return row -> {
                        output.starts()[row] = positions.size();
                        for (int i = 0; i < lists.lengths()[row]; i++) {
                            if (KeyHasher.isKeyEqual(lists.elements(), lists.starts()[row] + i, arguments[1], row)) {
                                positions.append(i + 1);
                            }
                        }
                        output.lengths()[row] = positions.size() - output.starts()[row];
                    };
                },
                Trait.TAKES_NULLS);
    }
}

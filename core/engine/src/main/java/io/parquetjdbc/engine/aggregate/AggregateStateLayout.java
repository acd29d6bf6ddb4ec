package io.parquetjdbc.engine.aggregate;

import io.parquetjdbc.buffer.RowBuffer;
import io.parquetjdbc.engine.aggregate.AggregateStateSpec.StateKind;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.ListReducer;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.function.ElementMapping;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.order.RowSorter;
import io.parquetjdbc.expression.order.SortKey;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decomposes aggregate calls without DISTINCT into primitive states, and the expressions that compute the results from
 * those states.
 */
final class AggregateStateLayout {
    /** The keys and then the arguments, over the aggregation's input. */
    final List<Expression> inputs;

    final List<DataType> keyTypes;
    final List<AggregateStateSpec> states = new ArrayList<>();

    /** The keys and then the results, over the keys and the states. */
    final List<Expression> outputs;

    final List<CollectedOutput> collectedOutputs = new ArrayList<>();

    private final Runnable cancellationCheck;

    /**
     * A result that is computed from the values of a COLLECT state.
     *
     * @param order empty if the state contains the values; otherwise it contains structs of a value and these sort keys
     */
    record CollectedOutput(
            int outputIndex,
            int stateIndex,
            List<SortKey> order,
            @Nullable ListReducer reducer) {}

    AggregateStateLayout(List<? extends Expression> keys, List<AggregateCall> calls, Runnable cancellationCheck) {
        this.cancellationCheck = cancellationCheck;
        inputs = new ArrayList<>(keys);
        keyTypes = Expression.getTypes(keys);
        outputs = new ArrayList<>(Column.createPositional(keyTypes));
        calls.forEach(this::addCall);
    }

    void addCall(AggregateCall call) {
        outputs.add(bindResult(call));
    }

    /**
     * Adds the result of call {@code callIndex} of {@code other}, by merging partial states of {@code other}. They are the input
     * columns from {@code firstColumnIndex}, and may be NULL.
     */
    void addMergedCall(AggregateStateLayout other, int callIndex, int firstColumnIndex) {
        int otherKeyCount = other.keyTypes.size();
        IntFunction<Column> mergedState = stateIndex -> {
            AggregateStateSpec state = other.states.get(stateIndex);
            return registerState(
                    state.toMergeSpec(findOrAdd(inputs, new Column(firstColumnIndex + stateIndex, state.type()))));
        };
        for (CollectedOutput output : other.collectedOutputs) {
            if (output.outputIndex() == otherKeyCount + callIndex) {
                int stateIndex = mergedState.apply(output.stateIndex()).index() - keyTypes.size();
                collectedOutputs.add(new CollectedOutput(outputs.size(), stateIndex, output.order(), output.reducer()));
            }
        }
        outputs.add(other.outputs
                .get(otherKeyCount + callIndex)
                .replaceColumns(state -> mergedState.apply(state.index() - otherKeyCount)));
    }

    private Expression bindResult(AggregateCall call) {
        Expression argument = call.argument();
        if (argument == null) {
            return registerState(StateKind.ROWS, null, DataType.BIGINT);
        }
        return switch (call.function()) {
            case COUNT -> bindCount(argument);
            case SUM -> bindNullIfEmpty(argument, bindSum(argument));
            case AVG -> {
                Expression sum = bindSum(argument);
                Expression dividend = call.getResultType().isFloatingPoint()
                        ? ExpressionBinder.DEFAULT.bindCast(sum, call.getResultType())
                        : sum;
                yield bindNullIfEmpty(argument, ExpressionBinder.DEFAULT.bindCall("/", dividend, bindCount(argument)));
            }
            case MIN, MAX, BIT_AND, BIT_OR, BIT_XOR, PRODUCT, MOMENTS, SKETCH, QUANTILE_SKETCH ->
                registerState(StateKind.valueOf(call.function().name()), argument, call.getResultType());
            case BAG -> applyReducer(call, registerCollectState(call, argument, List.of()));
            case LIST, FIRST -> bindOrderedCall(call);
        };
    }

    /** Wraps the value and its sort keys in a struct, which is NULL only for a row that fails the call's filter. */
    private Expression bindOrderedCall(AggregateCall call) {
        Expression row = ExpressionBinder.DEFAULT.bindCall(
                "row",
                Stream.concat(Stream.of(call.argument()), SortExpression.streamValues(call.order()))
                        .toList());
        Expression entry = call.filter() == null ? row : ExpressionBinder.DEFAULT.bindValueIf(call.filter(), row);
        List<SortKey> keys = SortKey.of(call.order(), 1);
        if (call.function() == AggregateFunction.FIRST) {
            return new Expression.FieldAccess(
                    registerState(
                            new AggregateStateSpec(StateKind.FIRST, findOrAdd(inputs, entry), entry.type(), keys)),
                    0);
        } else if (call.reducer() instanceof ListReducer.Prefix prefix) {
            Column entries = registerState(new AggregateStateSpec(
                    StateKind.TOP, findOrAdd(inputs, entry), DataType.array(entry.type()), keys, prefix.length()));
            return ElementMapping.bind(
                    ExpressionBinder.DEFAULT,
                    entries,
                    new Expression.FieldAccess(new Column(0, entry.type()), 0),
                    "values(%s)");
        }
        Kernel sorter = (arguments, result) -> sortEntries((ListVector) arguments[0], keys, (ListVector) result);
        DataType listType = DataType.array(entry.type().child(0));
        return applyReducer(
                call,
                new Expression.Call(
                        new BoundScalarFunction(FunctionId.of("sorted", keys), "sorted(%s)", listType, sorter),
                        List.of(registerCollectState(call, entry, keys))));
    }

    private Column registerCollectState(AggregateCall call, Expression entry, List<SortKey> order) {
        Column state = registerState(StateKind.COLLECT, entry, DataType.array(entry.type()));
        collectedOutputs.add(
                new CollectedOutput(outputs.size(), state.index() - keyTypes.size(), order, call.reducer()));
        return state;
    }

    private static Expression applyReducer(AggregateCall call, Expression list) {
        return call.reducer() == null
                ? list
                : new Expression.Call(call.reducer().function(), List.of(list));
    }

    private void sortEntries(ListVector lists, List<SortKey> keys, ListVector result) {
        int entryCount = 0;
        for (int row = 0; row < result.size(); row++) {
            result.starts()[row] = entryCount;
            result.lengths()[row] = lists.lengths()[row];
            entryCount += lists.lengths()[row];
        }
        StructVector entries = (StructVector) lists.elements().newFlat();
        entries.reset(entryCount);
        entries.reset(0);
        for (int row = 0; row < result.size(); row++) {
            entries.appendRange(lists.elements(), lists.starts()[row], lists.lengths()[row]);
        }
        RowBuffer fields = new RowBuffer(
                entryCount,
                IntStream.range(0, entries.fieldCount())
                        .mapToObj(entries::field)
                        .toArray(FlatVector[]::new));
        result.elements()
                .appendRows(
                        entries.field(0),
                        new RowSorter(keys, cancellationCheck).sortRanges(fields, result.starts(), result.size()),
                        0,
                        entryCount);
    }

    private Expression bindCount(Expression argument) {
        return ExpressionBinder.DEFAULT.bindCall(
                "-",
                registerState(StateKind.ROWS, null, DataType.BIGINT),
                registerState(StateKind.NULLS, argument, DataType.BIGINT));
    }

    private Expression bindSum(Expression argument) {
        return registerState(StateKind.SUM, argument, AggregateFunction.SUM.getResultType(argument.type()));
    }

    private Expression bindNullIfEmpty(Expression argument, Expression value) {
        return ExpressionBinder.DEFAULT.bindValueIf(
                ExpressionBinder.DEFAULT.bindCall(">", bindCount(argument), Literals.of(0L)), value);
    }

    private Column registerState(StateKind kind, @Nullable Expression argument, DataType type) {
        return registerState(
                new AggregateStateSpec(kind, argument == null ? -1 : findOrAdd(inputs, argument), type, List.of()));
    }

    private Column registerState(AggregateStateSpec state) {
        return new Column(keyTypes.size() + findOrAdd(states, state), state.type());
    }

    boolean hasCollectState() {
        return !collectedOutputs.isEmpty();
    }

    /** Returns the aggregates that merge the states of partial groups. */
    List<AggregateStateSpec> getMergeSpecs() {
        List<AggregateStateSpec> mergeSpecs = new ArrayList<>();
        for (AggregateStateSpec state : states) {
            mergeSpecs.add(state.toMergeSpec(keyTypes.size() + mergeSpecs.size()));
        }
        return mergeSpecs;
    }

    /** Returns whether partial groups have a last column with the hash of their keys. Reading one is cheaper than hashing a string. */
    boolean storesHashes() {
        for (DataType type : keyTypes) {
            if (type.isStoredAsBytes() || type.isNested()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the types of a partial group: the keys, the states, and the hash if it is {@linkplain #storesHashes stored}. */
    List<DataType> getPartialTypes() {
        List<DataType> types = new ArrayList<>(keyTypes);
        states.forEach(state -> types.add(state.type()));
        if (storesHashes()) {
            types.add(DataType.BIGINT);
        }
        return types;
    }

    /** Returns the index of {@code item} in {@code items}, appending it first if it is absent. */
    private static <T> int findOrAdd(List<T> items, T item) {
        if (!items.contains(item)) {
            items.add(item);
        }
        return items.indexOf(item);
    }
}

package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.BIGINT;

import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.ListReducer;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ElementMapping;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregates that return the least, the greatest or the most frequent values of a group as a list. */
public final class TopValuesFunctions implements FunctionGroup {
    private static final long MAX_COUNT = 1_000_000;

    /** Up to this count, each group keeps a heap. Past it, the values are sorted, which can spill a large group. */
    private static final long MAX_HEAP_SIZE = 1000;

    /** A run of equal values among the sorted values. */
    private record Run(long rank, long length) {}

    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("approx_top_k(value, k)", TopValuesFunctions::bindMostFrequent);
    }

    private static Expression bindMostFrequent(CallBinding call) {
        long count = getCount(call);
        Expression value = call.getArgument(0);
        ListReducer.Holistic reducer = createReducer(
                call, FunctionId.of(call.name(), count), value, false, sorted -> findMostFrequent(sorted, count));
        if (count <= MAX_HEAP_SIZE && call.binder().bindSortKey(value).equals(value)) {
            reducer = reducer.withCountedForm((distinctValue, frequency) -> createPrefixCall(
                    call,
                    distinctValue,
                    null,
                    List.of(new SortExpression(frequency, true, false), SortExpression.createAscending(distinctValue)),
                    (int) count));
        }
        return BasicAggregateFunctions.bindReducedBag(call, value, reducer);
    }

    /** Binds {@code min(value, n)} or {@code arg_min(value, key, n)}, or their {@code max} forms. */
    static Expression bindExtremes(CallBinding call, boolean isMax) {
        long count = getCount(call);
        Expression value = call.getArgument(0);
        AggregateCallContext context = call.requireAggregateContext();
        if (count <= MAX_HEAP_SIZE
                && !context.distinct()
                && !context.collector().isWindow()) {
            return bindPrefix(call, isMax, (int) count);
        }
        FunctionId id = FunctionId.of(call.name(), count);
        Function<SortedValues, LongStream> ranks = sorted ->
                LongStream.range(0, Math.min(count, sorted.size())).map(i -> isMax ? sorted.size() - 1 - i : i);
        if (call.getArgumentCount() == 2) {
            return bindValueList(call, id, value, true, ranks);
        }
        Expression key = call.getArgument(1);
        Expression isComplete = call.bindFunction(
                "and", call.bindFunction("is not null", key), call.bindFunction("is not null", value));
        Expression pairs = bindValueList(
                call, id, call.binder().bindValueIf(isComplete, call.bindFunction("row", key, value)), true, ranks);
        return ElementMapping.bind(
                call.binder(),
                pairs,
                new Expression.FieldAccess(new Column(0, pairs.type().child(0)), 1),
                "values(%s)");
    }

    private static Expression bindPrefix(CallBinding call, boolean isMax, int count) {
        AggregateCallContext context = call.requireAggregateContext();
        Expression value = call.getArgument(0);
        Expression key = call.getArgument(call.getArgumentCount() - 2);
        List<SortExpression> order = Stream.concat(
                        Stream.of(new SortExpression(call.binder().bindSortKey(key), isMax, false)),
                        context.order().stream())
                .toList();
        return context.collector().addAggregate(createPrefixCall(call, value, context.filter(), order, count));
    }

    private static AggregateCall createPrefixCall(
            CallBinding call, Expression value, @Nullable Expression filter, List<SortExpression> order, int count) {
        AggregateCall list = new AggregateCall(AggregateFunction.LIST, value, false, filter, order);
        return list.withReducer(ListReducers.createPrefix(call.binder(), list.getResultType(), count));
    }

    private static long getCount(CallBinding call) {
        Object count = call.getConstantArgument(call.getArgumentCount() - 1, BIGINT);
        if (!(count instanceof Long number) || number < 1 || number > MAX_COUNT) {
            throw CallBinding.createInvalidArgumentError(
                    "The count of " + call.name() + " must be from 1 to " + MAX_COUNT + ", not " + count);
        }
        return number;
    }

    private static Expression bindValueList(
            CallBinding call,
            FunctionId id,
            Expression value,
            boolean readsFewValues,
            Function<SortedValues, LongStream> rankSelector) {
        return BasicAggregateFunctions.bindReducedBag(
                call, value, createReducer(call, id, value, readsFewValues, rankSelector));
    }

    private static ListReducer.Holistic createReducer(
            CallBinding call,
            FunctionId id,
            Expression value,
            boolean readsFewValues,
            Function<SortedValues, LongStream> rankSelector) {
        DataType type = DataType.array(value.type());
        return ListReducers.createHolistic(
                call.binder(),
                id,
                value.type(),
                type,
                readsFewValues,
                (sorted, result) -> Values.append(
                        type,
                        result,
                        rankSelector.apply(sorted).mapToObj(sorted::get).toList()));
    }

    /** Returns a rank for each of the {@code count} most frequent values, of which equally frequent ones ascend. */
    private static LongStream findMostFrequent(SortedValues sorted, long count) {
        Comparator<Run> order = Comparator.comparingLong(Run::length).reversed().thenComparingLong(Run::rank);
        PriorityQueue<Run> best = new PriorityQueue<>(order.reversed());
        for (long start = 0, end; start < sorted.size(); start = end) {
            end = sorted.findRunEnd(start);
            if (best.size() < count || end - start > best.element().length()) {
                best.add(new Run(start, end - start));
                if (best.size() > count) {
                    best.remove();
                }
            }
        }
        return best.stream().sorted(order).mapToLong(Run::rank);
    }
}

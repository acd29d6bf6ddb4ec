package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.INTERVAL;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.ListReducer;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.ArithmeticFunctions;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ConditionalFunctions;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.IntervalArithmetic;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.OverflowChecks;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The aggregates that count, sum, select or collect values. */
public final class BasicAggregateFunctions implements FunctionGroup {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("count, count_star([value, ...])", BasicAggregateFunctions::bindCount);
        registry.defineFunction(
                "count_if, countif(condition)",
                call -> bindCount(
                        call.withArguments(call.binder().bindValueIf(call.getArgument(0), Literals.of(true)))));
        registry.defineFunction("approx_count_distinct(value)", BasicAggregateFunctions::bindApproximateCount);
        registry.defineFunction(
                "sum(number)",
                call -> call.getArgumentType(0).kind() == Kind.INTERVAL
                        ? bindIntervalAggregate(call, AggregateFunction.SUM)
                        : bindAggregate(call, AggregateFunction.SUM, getNumericArgument(call)));
        registry.defineFunction("avg, mean(number)", BasicAggregateFunctions::bindAverage);
        registry.defineFunction(
                "product(number)", call -> bindAggregate(call, AggregateFunction.PRODUCT, call.coerceTo(0, DOUBLE)));
        registry.defineFunction("min(value[, n])", call -> bindMinMax(call, AggregateFunction.MIN));
        registry.defineFunction("max(value[, n])", call -> bindMinMax(call, AggregateFunction.MAX));
        registry.defineFunction(
                "bool_and, every(condition)",
                call -> bindAggregate(call, AggregateFunction.MIN, call.coerceTo(0, BOOLEAN)));
        registry.defineFunction(
                "bool_or(condition)", call -> bindAggregate(call, AggregateFunction.MAX, call.coerceTo(0, BOOLEAN)));
        registry.defineFunction(
                "bit_and, bit_or, bit_xor(integer)",
                call -> bindAggregate(
                        call,
                        AggregateFunction.valueOf(call.name().toUpperCase(Locale.ROOT)),
                        call.coerceTo(0, BIGINT)));
        registry.defineFunction(
                "first, arbitrary(value)",
                call -> bindOrderedAggregate(
                        call,
                        AggregateFunction.FIRST,
                        call.getArgument(0),
                        call.requireAggregateContext().ignoresNulls(),
                        List.of()));
        registry.defineFunction(
                "any_value(value)",
                call -> bindOrderedAggregate(call, AggregateFunction.FIRST, call.getArgument(0), true, List.of()));
        registry.defineFunction("last(value)", BasicAggregateFunctions::bindLast);
        registry.defineFunction(
                "arg_min, min_by, argmin, arg_max, max_by, argmax(value, key[, n])",
                BasicAggregateFunctions::bindArgExtreme);
        registry.defineFunction(
                "arg_min_null, arg_max_null, arg_min_nulls_last, arg_max_nulls_last(value, key)",
                BasicAggregateFunctions::bindArgExtreme);
        registry.defineFunction(
                "array_agg, list(value)",
                call -> bindList(
                        call,
                        call.getArgument(0),
                        call.requireAggregateContext().ignoresNulls()));
        registry.defineFunction(
                "string_agg, listagg, group_concat(text[, separator])", BasicAggregateFunctions::bindStringAgg);

        registry.defineFunction("map_agg(key, value)", BasicAggregateFunctions::bindMapAgg);
    }

    private static Expression bindAverage(CallBinding call) {
        DataType type = call.getArgumentType(0);
        if (type.kind() == Kind.INTERVAL) {
            return bindIntervalAggregate(call, AggregateFunction.AVG);
        } else if (type.kind() != Kind.DATE && !type.isTimestamp()) {
            return bindAggregate(call, AggregateFunction.AVG, getNumericArgument(call));
        }
        ExpressionBinder binder = call.binder();
        Expression time = call.getArgument(0);
        Expression micros = binder.bindCase(
                List.of(call.bindFunction("isinf", time)),
                List.of(
                        call.bindFunction("error", Literals.of("An infinite date or timestamp cannot be averaged")),
                        call.bindFunction("epoch_us", time)));
        // The mean of a BIGINT is a DOUBLE, which cannot represent every microsecond.
        Expression meanMicros =
                bindAggregate(call, AggregateFunction.AVG, binder.bindCast(micros, DataType.decimal(19, 0)));
        Expression mean = call.bindFunction("make_timestamp", binder.bindCast(meanMicros, BIGINT));
        return type.kind() == Kind.TIMESTAMP_TZ ? call.bindFunction("timezone", Literals.of("UTC"), mean) : mean;
    }

    static Expression bindAggregate(CallBinding call, AggregateFunction function, Expression argument) {
        return bindAggregate(
                call,
                function,
                argument,
                call.requireAggregateContext().distinct()
                        && function != AggregateFunction.MIN
                        && function != AggregateFunction.MAX);
    }

    private static Expression bindAggregate(
            CallBinding call, AggregateFunction function, Expression argument, boolean distinct) {
        AggregateCallContext context = call.requireAggregateContext();
        Expression value = applyFilter(call, argument);
        boolean countsRows = function == AggregateFunction.COUNT
                && !distinct
                && value instanceof Literal literal
                && literal.value() != null;
        return context.collector()
                .addAggregate(countsRows ? AggregateCall.COUNT_ROWS : new AggregateCall(function, value, distinct));
    }

    private static Expression applyFilter(CallBinding call, Expression argument) {
        Expression filter = call.requireAggregateContext().filter();
        return filter == null ? argument : call.binder().bindValueIf(filter, argument);
    }

    /** Binds the result of {@code reducer} for the non-null values of {@code argument}. */
    static Expression bindReducedBag(CallBinding call, Expression argument, ListReducer reducer) {
        AggregateCallContext context = call.requireAggregateContext();
        return bindReducedList(
                call,
                new AggregateCall(AggregateFunction.BAG, applyFilter(call, argument), context.distinct()),
                reducer);
    }

    /** The engine applies {@code reducer}, so that it need not hold a large group's {@code list} in memory. */
    private static Expression bindReducedList(CallBinding call, AggregateCall list, ListReducer reducer) {
        return call.requireAggregateContext().collector().addAggregate(list.withReducer(reducer));
    }

    private static Expression bindCount(CallBinding call) {
        List<Expression> notNullChecks = call.arguments().stream()
                .map(value -> call.bindFunction("is not null", value))
                .toList();
        Expression argument = switch (call.getArgumentCount()) {
            case 0 -> Literals.of(true);
            case 1 -> call.getArgument(0);
            default ->
                call.binder()
                        .bindValueIf(
                                ConditionalFunctions.createLogical(false, notNullChecks),
                                call.binder().bindCall("row", call.arguments()));
        };
        // A null check does not have to read the whole nested value.
        return bindAggregate(
                call,
                AggregateFunction.COUNT,
                argument.type().isNested() && !call.requireAggregateContext().distinct()
                        ? call.binder().bindValueIf(call.bindFunction("is not null", argument), Literals.of(true))
                        : argument);
    }

    /**
     * The count is exact up to {@link AggregateFunction#SKETCH_SIZE} distinct values, and within about 1% above that.
     */
    private static Expression bindApproximateCount(CallBinding call) {
        if (call.requireAggregateContext().collector().isWindow()) {
            return bindAggregate(call, AggregateFunction.COUNT, call.getArgument(0), true);
        }
        Expression hash = call.binder()
                .bindValueIf(
                        call.bindFunction("is not null", call.getArgument(0)),
                        call.bindFunction("hash", call.getArgument(0)));
        Expression smallestHashes = bindAggregate(call, AggregateFunction.SKETCH, hash, false);
        Expression largestHash =
                call.bindFunction("element_at", smallestHashes, Literals.of((long) AggregateFunction.SKETCH_SIZE));
        Expression estimate =
                call.bindFunction("/", Literals.of((AggregateFunction.SKETCH_SIZE - 1) * 0x1p63), largestHash);
        return call.bindFunction(
                "coalesce",
                call.binder().bindCast(estimate, BIGINT),
                call.binder().bindCast(call.bindFunction("cardinality", smallestHashes), BIGINT),
                Literals.of(0L));
    }

    private static Expression getNumericArgument(CallBinding call) {
        return call.getArgumentType(0).kind() == Kind.BOOLEAN
                ? call.binder().bindCast(call.getArgument(0), INTEGER)
                : ArithmeticFunctions.getNumericArgument(call, 0);
    }

    private static Expression bindIntervalAggregate(CallBinding call, AggregateFunction function) {
        Expression sum = call.requireAggregateContext().distinct() ? sumDistinctIntervals(call) : sumIntervals(call);
        return function == AggregateFunction.SUM ? sum : call.bindFunction("/", sum, bindCount(call));
    }

    private static Expression sumDistinctIntervals(CallBinding call) {
        return HolisticAggregateFunctions.bindStatistic(call, call.getArgument(0), INTERVAL, sorted -> {
            try {
                return LongStream.range(0, sorted.size())
                        .mapToObj(rank -> (Interval) sorted.get(rank))
                        .reduce(new Interval(0, 0, 0), IntervalArithmetic::sumIntervals);
            } catch (ArithmeticException _) {
                throw OverflowChecks.createOverflowError(INTERVAL);
            }
        });
    }

    /** Sums months, days and nanoseconds separately. */
    private static Expression sumIntervals(CallBinding call) {
        List<ToLongFunction<Interval>> fieldGetters = List.of(Interval::months, Interval::days, Interval::nanos);
        List<Expression> sums = new ArrayList<>();
        for (ToLongFunction<Interval> fieldGetter : fieldGetters) {
            Kernel kernel = RowWiseKernel.createKernel(
                    call.arguments(), BIGINT, values -> fieldGetter.applyAsLong((Interval) values[0]));
            sums.add(bindAggregate(
                    call,
                    AggregateFunction.SUM,
                    ExpressionBinder.createCall(
                            BoundScalarFunction.createNamed("part" + sums.size(), 1, BIGINT, kernel),
                            call.getArgument(0))));
        }
        // Nanoseconds are carried into days only if they would overflow a long.
        return call.bindRowFunction(INTERVAL, sums, values -> {
            BigDecimal nanos = (BigDecimal) values[2];
            long days = nanos.toBigInteger().bitLength() < Long.SIZE
                    ? 0
                    : nanos.divideToIntegralValue(BigDecimal.valueOf(Values.NANOS_PER_DAY))
                            .longValueExact();
            return new Interval(
                    ((BigDecimal) values[0]).intValueExact(),
                    Math.toIntExact(((BigDecimal) values[1]).longValueExact() + days),
                    nanos.longValue() - days * Values.NANOS_PER_DAY);
        });
    }

    private static Expression bindMinMax(CallBinding call, AggregateFunction function) {
        if (call.getArgumentCount() == 2) {
            return TopValuesFunctions.bindExtremes(call, function == AggregateFunction.MAX);
        }
        Expression value = call.getArgument(0);
        return call.binder().bindSortKey(value).equals(value)
                ? bindAggregate(call, function, value)
                : bindArgMinMax(call.withArguments(value, value), function == AggregateFunction.MAX);
    }

    private static Expression bindOrderedAggregate(
            CallBinding call,
            AggregateFunction function,
            Expression value,
            boolean skipsNulls,
            List<SortExpression> leadingKeys) {
        return call.requireAggregateContext()
                .collector()
                .addAggregate(createOrderedCall(call, function, value, skipsNulls, leadingKeys));
    }

    private static AggregateCall createOrderedCall(
            CallBinding call,
            AggregateFunction function,
            Expression value,
            boolean skipsNulls,
            List<SortExpression> leadingKeys) {
        AggregateCallContext context = call.requireAggregateContext();
        List<Expression> filterTerms =
                new ArrayList<>(context.filter() == null ? List.of() : List.of(context.filter()));
        Stream.concat(Stream.of(value), SortExpression.streamValues(leadingKeys))
                .filter(expression -> skipsNulls)
                .forEach(expression -> filterTerms.add(call.bindFunction("is not null", expression)));
        List<SortExpression> order =
                Stream.concat(leadingKeys.stream(), context.order().stream()).toList();
        return new AggregateCall(
                function,
                value,
                false,
                filterTerms.isEmpty() ? null : ConditionalFunctions.createLogical(false, filterTerms),
                order);
    }

    private static Expression bindLast(CallBinding call) {
        AggregateCallContext context = call.requireAggregateContext();
        List<SortExpression> reversedOrder = Stream.concat(
                        context.order().stream(), Stream.of(SortExpression.createAscending(AggregateCall.POSITION)))
                .map(SortExpression::reverseOrder)
                .toList();
        AggregateCallContext reversedContext = new AggregateCallContext(
                false, context.filter(), reversedOrder, context.ignoresNulls(), context.collector());
        return bindOrderedAggregate(
                new CallBinding(call.binder(), call.name(), call.arguments(), reversedContext),
                AggregateFunction.FIRST,
                call.getArgument(0),
                context.ignoresNulls(),
                List.of());
    }

    /** The {@code _null} forms keep a row whose value is NULL, and the {@code _nulls_last} forms one whose key is too. */
    private static Expression bindArgExtreme(CallBinding call) {
        boolean isMax = call.name().contains("max");
        if (call.getArgumentCount() == 3) {
            return TopValuesFunctions.bindExtremes(call, isMax);
        } else if (!call.name().contains("null")) {
            return bindArgMinMax(call, isMax);
        }
        Expression key = call.getArgument(1);
        Expression value = call.name().endsWith("_null")
                ? call.binder().bindValueIf(call.bindFunction("is not null", key), call.getArgument(0))
                : call.getArgument(0);
        return bindOrderedAggregate(
                call,
                AggregateFunction.FIRST,
                value,
                false,
                List.of(new SortExpression(call.binder().bindSortKey(key), isMax, false)));
    }

    private static Expression bindArgMinMax(CallBinding call, boolean isMax) {
        return bindOrderedAggregate(
                call,
                AggregateFunction.FIRST,
                call.getArgument(0),
                true,
                List.of(new SortExpression(call.binder().bindSortKey(call.getArgument(1)), isMax, false)));
    }

    /** Returns the call that collects {@code value} in order, with duplicates. */
    private static AggregateCall createListCall(CallBinding call, Expression value, boolean skipsNulls) {
        AggregateCallContext context = call.requireAggregateContext();
        return skipsNulls && context.order().isEmpty() && !context.collector().isWindow()
                ? new AggregateCall(AggregateFunction.BAG, applyFilter(call, value), false)
                : createOrderedCall(call, AggregateFunction.LIST, value, skipsNulls, List.of());
    }

    private static Expression bindList(CallBinding call, Expression value, boolean skipsNulls) {
        AggregateCallContext context = call.requireAggregateContext();
        AggregateCall list = createListCall(call, value, skipsNulls);
        return context.distinct()
                ? bindReducedList(call, list, ListReducers.createDeduplication(call.binder(), list.getResultType()))
                : context.collector().addAggregate(list);
    }

    private static Expression bindStringAgg(CallBinding call) {
        Expression text = call.binder()
                .bindCast(
                        call.getArgument(0),
                        DataType.varchar(call.getArgumentType(0).collation()));
        ListReducer join = ListReducers.createJoin(
                call.binder(),
                call.getArgumentCount() == 1 ? "," : Objects.toString(call.getConstantArgument(1, VARCHAR), ""));
        return call.requireAggregateContext().distinct()
                ? ExpressionBinder.createCall(join.function(), bindList(call, text, true))
                : bindReducedList(call, createListCall(call, text, true), join);
    }

    private static Expression bindMapAgg(CallBinding call) {
        Expression entry = call.binder()
                .bindValueIf(
                        call.bindFunction("is not null", call.getArgument(0)),
                        call.binder().bindCall("row", call.arguments()));
        ListReducer toMap = ListReducers.createDeduplication(
                call.binder(), DataType.map(entry.type().child(0), entry.type().child(1)));
        return call.requireAggregateContext().distinct()
                ? ExpressionBinder.createCall(toMap.function(), bindList(call, entry, true))
                : bindReducedList(call, createListCall(call, entry, true), toMap);
    }
}

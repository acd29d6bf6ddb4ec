package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The aggregates other than quantiles that read all values of a group in sort order. */
public final class HolisticAggregateFunctions implements FunctionGroup {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "mad(number)",
                call -> bindStatistic(
                        call, call.coerceTo(0, DOUBLE), DOUBLE, HolisticAggregateFunctions::computeMedianDeviation));
        registry.defineFunction(
                "skewness, kurtosis, kurtosis_pop(number)",
                call -> bindStatistic(
                        call, call.coerceTo(0, DOUBLE), DOUBLE, sorted -> computeShape(sorted, call.name())));
        registry.defineFunction("histogram_exact(value, bins)", call -> BinnedHistograms.bindHistogram(call, true));
        registry.defineFunction(
                "fsum, kahan_sum, sumkahan(number)",
                call -> bindStatistic(
                        call, call.coerceTo(0, DOUBLE), DOUBLE, HolisticAggregateFunctions::computeCompensatedSum));
        registry.defineFunction(
                "favg(number)",
                call -> bindStatistic(
                        call,
                        call.coerceTo(0, DOUBLE),
                        DOUBLE,
                        sorted -> computeCompensatedSum(sorted) / (double) sorted.size()));
        registry.defineFunction("mode([value])", HolisticAggregateFunctions::bindMode);
        registry.defineFunction(
                "entropy(value)",
                call -> call.bindFunction(
                        "coalesce",
                        bindStatistic(call, call.getArgument(0), DOUBLE, HolisticAggregateFunctions::computeEntropy),
                        Literals.of(0.0)));
        registry.defineFunction("histogram(value[, bins])", call -> {
            if (call.getArgumentCount() == 2) {
                return BinnedHistograms.bindHistogram(call, false);
            }
            DataType type = DataType.map(call.getArgumentType(0), BIGINT);
            return bindHolistic(
                    call,
                    FunctionId.of(call.name()),
                    call.getArgument(0),
                    type,
                    (sorted, result) -> appendHistogram(sorted, type.elementType(), (ListVector) result));
        });
    }

    /** Binds an aggregate of {@code value} whose result of {@code type} is computed by {@code function}. */
    static Expression bindStatistic(
            CallBinding call, Expression value, DataType type, Function<SortedValues, @Nullable Object> function) {
        return bindHolistic(
                call,
                FunctionId.of(call.name()),
                value,
                type,
                (sorted, result) -> Values.append(type, result, function.apply(sorted)));
    }

    private static Expression bindHolistic(
            CallBinding call,
            FunctionId id,
            Expression value,
            DataType type,
            BiConsumer<SortedValues, FlatVector> resultAppender) {
        return BasicAggregateFunctions.bindReducedBag(
                call, value, ListReducers.createHolistic(call.binder(), id, value.type(), type, false, resultAppender));
    }

    private static Expression bindMode(CallBinding call) {
        Expression value = call.getArgumentCount() == 1 ? call.getArgument(0) : QuantileFunctions.getOrderValue(call);
        boolean descending = QuantileFunctions.isDescending(call, value);
        return bindHolistic(
                call,
                descending ? FunctionId.of(call.name(), "desc") : FunctionId.of(call.name()),
                value,
                value.type(),
                (sorted, result) -> Values.append(value.type(), result, findMode(sorted, descending)));
    }

    /** Returns the smallest of the most frequent values, or the largest if {@code descending}. */
    private static Object findMode(SortedValues sorted, boolean descending) {
        long bestRank = 0;
        long bestCount = 0;
        for (long start = 0, end; start < sorted.size(); start = end) {
            end = sorted.findRunEnd(start);
            if (end - start > bestCount || (descending && end - start == bestCount)) {
                bestRank = start;
                bestCount = end - start;
            }
        }
        return sorted.get(bestRank);
    }

    /** Returns the Shannon entropy of the values' frequencies, in bits. */
    private static Object computeEntropy(SortedValues sorted) {
        double weightedSum = 0;
        for (long start = 0, end; start < sorted.size(); start = end) {
            end = sorted.findRunEnd(start);
            double count = (double) (end - start);
            weightedSum += count * (Math.log((double) sorted.size() / count) / Math.log(2));
        }
        return weightedSum / (double) sorted.size();
    }

    private static void appendHistogram(SortedValues sorted, DataType entryType, ListVector result) {
        int entryCount = 0;
        for (long start = 0, end; start < sorted.size(); start = end, entryCount++) {
            Object value = sorted.get(start);
            end = sorted.findRunEnd(start);
            Values.append(entryType, result.elements(), List.of(value, end - start));
        }
        result.appendList(entryCount);
    }

    private static Object computeMedianDeviation(SortedValues sorted) {
        long lowRank = (sorted.size() - 1) / 2;
        long highRank = sorted.size() / 2;
        double median = Interpolation.interpolateDoubles(sorted.getDouble(lowRank), sorted.getDouble(highRank), 0.5);
        if (!Double.isFinite(median)) {
            // At least half of the deviations are then NaN.
            return Double.NaN;
        }
        double lowDeviation = selectDeviation(sorted, median, lowRank);
        double highDeviation = lowRank == highRank ? lowDeviation : selectDeviation(sorted, median, highRank);
        return Interpolation.interpolateDoubles(lowDeviation, highDeviation, 0.5);
    }

    /**
     * Returns the absolute deviation from {@code median} that has {@code rank} among all deviations. The {@code rank + 1} values
     * nearest to {@code median} are adjacent, so a binary search finds the first of them.
     */
    private static double selectDeviation(SortedValues sorted, double median, long rank) {
        long first = 0;
        for (long last = sorted.size() - 1 - rank; first < last; ) {
            long middle = (first + last) >>> 1;
            if (median - sorted.getDouble(middle) > sorted.getDouble(middle + rank + 1) - median) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        return Math.max(Math.abs(sorted.getDouble(first) - median), Math.abs(sorted.getDouble(first + rank) - median));
    }

    /** Returns the sample skewness, or the sample or population excess kurtosis, as {@code functionName} says. */
    private static @Nullable Object computeShape(SortedValues sorted, String functionName) {
        int moment = functionName.equals("skewness") ? 3 : 4;
        boolean isPopulation = functionName.equals("kurtosis_pop");
        double n = (double) sorted.size();
        double mean = streamDoubles(sorted).sum() / n;
        double variance =
                streamDoubles(sorted).map(value -> Math.pow(value - mean, 2)).sum() / n;
        double standardizedMoment = streamDoubles(sorted)
                        .map(value -> Math.pow(value - mean, moment))
                        .sum()
                / n
                / Math.pow(variance, moment / 2.0);
        // The mean of equal values is rounded, so their variance may not be exactly 0.
        if ((n < moment && !isPopulation)
                || variance == 0
                || sorted.getDouble(0) == sorted.getDouble(sorted.size() - 1)) {
            return null;
        } else if (isPopulation) {
            return standardizedMoment - 3;
        }
        return moment == 3
                ? standardizedMoment * Math.sqrt(n * (n - 1)) / (n - 2)
                : (n - 1) * ((n + 1) * standardizedMoment - 3 * (n - 1)) / ((n - 2) * (n - 3));
    }

    /** Neumaier's summation, which unlike Kahan's also compensates when a term exceeds the sum. */
    private static double computeCompensatedSum(SortedValues sorted) {
        double sum = 0;
        double compensation = 0;
        for (long rank = 0; rank < sorted.size(); rank++) {
            double value = sorted.getDouble(rank);
            double newSum = sum + value;
            compensation += Math.abs(sum) >= Math.abs(value) ? (sum - newSum) + value : (value - newSum) + sum;
            sum = newSum;
        }
        return Double.isFinite(sum) ? sum + compensation : sum;
    }

    private static DoubleStream streamDoubles(SortedValues sorted) {
        return LongStream.range(0, sorted.size()).mapToDouble(sorted::getDouble);
    }
}

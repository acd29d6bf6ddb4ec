package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.BIGINT;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.OverflowChecks;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.ValueComparator;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The histograms with constant bins. Each bin is a count, so they need no memory for the values. */
final class BinnedHistograms {
    private static final int MAX_BINS = 1000;

    private BinnedHistograms() {}

    /** If {@code isExact}, a bin counts the values that equal it, and otherwise those up to it that no lower bin counts. */
    static Expression bindHistogram(CallBinding call, boolean isExact) {
        Expression value = call.getArgument(0);
        DataType type = TypeCoercion.getCommonElementType(call.getNestedArgument(1, Kind.ARRAY), value);
        if (!(call.binder().bindCast(call.getArgument(1), DataType.array(type)) instanceof Literal literal)
                || !(literal.value() instanceof List<?> givenBins)
                || givenBins.size() > MAX_BINS
                || givenBins.stream().anyMatch(Objects::isNull)) {
            throw CallBinding.createInvalidArgumentError("The bins of " + call.name()
                    + " must be a constant list of at most " + MAX_BINS + " values, none of them NULL");
        }
        Set<Object> bins = new TreeSet<>(ValueComparator::compare);
        bins.addAll(givenBins);
        List<Expression> counts = new ArrayList<>();
        for (Object bin : bins) {
            Expression isCounted = call.bindFunction(isExact ? "=" : "<=", value, new Literal(bin, type));
            counts.add(call.binder().bindCall("sum", List.of(isCounted), call.requireAggregateContext()));
        }
        counts.add(call.binder().bindCall("count", List.of(value), call.requireAggregateContext()));
        Object otherBin = getOtherBin(type);
        List<Expression> operands = List.of(
                new Literal(List.copyOf(bins), DataType.array(type)),
                call.binder().bindCall("list_value", counts));
        return call.bindRowFunction(
                DataType.map(type, BIGINT),
                operands,
                values -> createEntries((List<?>) values[0], (List<?>) values[1], isExact, otherBin));
    }

    /** Returns DuckDB's key for the values that no bin counts, or null if {@code type} has none. */
    private static @Nullable Object getOtherBin(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> OverflowChecks.getMaxValue(type);
            case REAL, DOUBLE -> Double.POSITIVE_INFINITY;
            case DECIMAL -> new BigDecimal(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
            case DATE, TIMESTAMP, TIMESTAMP_TZ -> InfiniteTimes.getValue(type, 1);
            case VARCHAR -> "";
            default -> null;
        };
    }

    /** The last of {@code counts} is that of all values. Unless {@code isExact}, the others are cumulative. */
    private static @Nullable List<?> createEntries(
            List<?> bins, List<?> counts, boolean isExact, @Nullable Object otherBin) {
        long total = (Long) counts.getLast();
        if (total == 0) {
            return null;
        }
        Map<Object, Long> entries = new LinkedHashMap<>();
        long countedTotal = 0;
        for (int i = 0; i < bins.size(); i++) {
            long count = (Long) counts.get(i) - (isExact ? 0 : countedTotal);
            entries.put(bins.get(i), count);
            countedTotal += count;
        }
        if (total > countedTotal && otherBin != null) {
            entries.merge(otherBin, total - countedTotal, Long::sum);
        }
        return entries.entrySet().stream()
                .map(entry -> List.of(entry.getKey(), entry.getValue()))
                .toList();
    }
}

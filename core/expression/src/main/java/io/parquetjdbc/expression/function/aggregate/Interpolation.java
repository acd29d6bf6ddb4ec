package io.parquetjdbc.expression.function.aggregate;

import io.parquetjdbc.expression.DecimalTypes;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.IntervalArithmetic;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Linear interpolation in sorted values, for continuous quantiles. */
final class Interpolation {
    private static final BigDecimal NANOS_PER_SECOND = BigDecimal.valueOf(1_000_000_000);

    private Interpolation() {}

    /**
     * Returns the type of a value interpolated between two values of {@code type}, or null if {@code type} does not
     * support interpolation.
     */
    static @Nullable DataType getResultType(DataType type) {
        return switch (type.kind()) {
            case DECIMAL -> DecimalTypes.getAverageType(type);
            case DATE, TIMESTAMP -> DataType.timestamp(9);
            case TIMESTAMP_TZ -> DataType.timestampTz(9);
            case TIME, INTERVAL -> type;
            default -> type.isNumber() || type.kind() == Kind.NULL ? DataType.DOUBLE : null;
        };
    }

    /**
     * Returns the value at {@code fraction} of the distance from the first of {@code values} to the last.
     *
     * @param values dates must have been cast to {@code resultType}
     */
    static Object interpolate(SortedValues values, BigDecimal fraction, DataType resultType) {
        BigDecimal position = fraction.multiply(BigDecimal.valueOf(values.size() - 1));
        long index = position.longValue();
        BigDecimal weight = position.subtract(BigDecimal.valueOf(index));
        Object low = values.get(index);
        Object high = weight.signum() == 0 ? low : values.get(index + 1);
        return switch (resultType.kind()) {
            case DOUBLE ->
                interpolateDoubles(((Number) low).doubleValue(), ((Number) high).doubleValue(), weight.doubleValue());
            case DECIMAL -> {
                BigDecimal offset =
                        ((BigDecimal) high).subtract((BigDecimal) low).multiply(weight);
                yield ValueCasts.toExactNumber(offset.add((BigDecimal) low), resultType, RoundingMode.HALF_UP);
            }
            case TIME -> {
                long start = EndOfDay.toNanoOfDay(low);
                Duration difference = Duration.ofNanos(EndOfDay.toNanoOfDay(high) - start);
                yield EndOfDay.fromNanoOfDay(
                        start + scaleDuration(difference, weight).toNanos());
            }
            case INTERVAL -> {
                Interval negatedLow = IntervalArithmetic.multiplyInterval((Interval) low, BigDecimal.ONE.negate());
                Interval difference = IntervalArithmetic.sumIntervals((Interval) high, negatedLow);
                yield IntervalArithmetic.sumIntervals(
                        (Interval) low, IntervalArithmetic.multiplyInterval(difference, weight));
            }
            default -> interpolateTimestamps((Temporal) low, (Temporal) high, weight);
        };
    }

    static double interpolateDoubles(double low, double high, double weight) {
        if (low == high) {
            return low;
        }
        return Double.isFinite(high - low) ? low + (high - low) * weight : low * (1 - weight) + high * weight;
    }

    private static Temporal interpolateTimestamps(Temporal low, Temporal high, BigDecimal weight) {
        if (InfiniteTimes.getSign(low) != 0 || InfiniteTimes.getSign(high) != 0) {
            return InfiniteTimes.getSign(low) != 0 ? low : high;
        }
        return low.plus(scaleDuration(Duration.between(low, high), weight));
    }

    /** Rounds to microseconds, unless {@code difference} has nanosecond precision. */
    private static Duration scaleDuration(Duration difference, BigDecimal factor) {
        BigDecimal seconds =
                BigDecimal.valueOf(difference.getSeconds()).add(BigDecimal.valueOf(difference.getNano(), 9));
        int digits = difference.equals(difference.truncatedTo(ChronoUnit.MICROS)) ? 6 : 9;
        BigDecimal scaled = seconds.multiply(factor).setScale(digits, RoundingMode.HALF_UP);
        return Duration.ofSeconds(
                scaled.longValue(),
                scaled.remainder(BigDecimal.ONE).multiply(NANOS_PER_SECOND).longValue());
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** CAST of one value, between the Java classes that {@link Kind} specifies. Casts round, and throw on overflow. */
public final class ValueCasts {
    private ValueCasts() {}

    static boolean isDefined(DataType from, DataType to) {
        if (NestedCasts.isNestedOrVariant(from) || NestedCasts.isNestedOrVariant(to)) {
            return NestedCasts.isDefined(from, to);
        }
        return from.kind() == Kind.VARCHAR
                || to.kind() == Kind.VARCHAR
                || (isNumberOrBoolean(from) && isNumberOrBoolean(to))
                || (TypeCoercion.isPointInTime(from) && TypeCoercion.isPointInTime(to))
                || (from.isTimestamp() && to.kind() == Kind.TIME);
    }

    /** Returns whether {@link JsonCasts} implements the cast. */
    static boolean isJsonCast(DataType from, DataType to) {
        return from.isDocument() || to.isDocument() || (from.kind() == Kind.VARCHAR && to.isNested());
    }

    private static boolean isNumberOrBoolean(DataType type) {
        return type.isNumber() || type.kind() == Kind.BOOLEAN;
    }

    /**
     * Converts {@code value} from type {@code from} to type {@code to}. Throws if the cast is undefined or {@code to}
     * cannot represent the value.
     */
    public static Object convert(Object value, DataType from, DataType to, ZoneId zone) {
        if (from.equals(to)) {
            return value;
        } else if (to.isJson()) {
            return Objects.requireNonNull(new JsonCasts(from, to, zone, false).convert(value));
        } else if (!isDefined(from, to)) {
            throw new ParquetException(ErrorCode.INVALID_CAST, "A value of type " + from + " cannot be cast to " + to);
        } else if (to.kind() == Kind.VARCHAR) {
            return ValueFormatter.format(from, value, zone);
        }
        Object source = value instanceof String text ? ValueParser.parse(text, to) : value;
        if (to.isNumber() || to.kind() == Kind.BOOLEAN) {
            if (source instanceof Boolean booleanValue) {
                return toNumber(booleanValue ? 1L : 0L, from, to);
            }
            return toNumber(source, from, to);
        }
        boolean isTimeOfDay = source instanceof LocalTime || source instanceof EndOfDay;
        return to.isStoredAsBytes() || isTimeOfDay ? source : toTime(source, to, zone);
    }

    private static Object toNumber(Object number, DataType from, DataType to) {
        double approximate = ((Number) number).doubleValue();
        if (to.kind() == Kind.BOOLEAN) {
            return approximate != 0;
        } else if (to.isFloatingPoint()) {
            double result = to.kind() == Kind.REAL ? ((Number) number).floatValue() : approximate;
            if (Double.isInfinite(result) && !(number instanceof Double && Double.isInfinite(approximate))) {
                throw OverflowChecks.createOverflowError(to);
            }
            return result;
        } else if (number instanceof Double && !Double.isFinite(approximate)) {
            throw OverflowChecks.createOverflowError(to);
        }
        if (!(number instanceof Double doubleValue)) {
            return toExactNumber(toBigDecimal(number), to, RoundingMode.HALF_UP);
        }
        // PostgreSQL and DuckDB both round the exact value of a float to the even integer.
        return to.isInteger()
                ? toExactNumber(new BigDecimal(doubleValue), to, RoundingMode.HALF_EVEN)
                : toExactNumber(toPrintedDecimal(doubleValue, from), to, RoundingMode.HALF_UP);
    }

    /** Converts the Java value of an integer or decimal to a {@code BigDecimal}. */
    public static BigDecimal toBigDecimal(Object exactNumber) {
        return exactNumber instanceof Long integer ? BigDecimal.valueOf(integer) : (BigDecimal) exactNumber;
    }

    /** Returns the decimal that a finite value of a floating-point {@code type} prints as. */
    public static BigDecimal toPrintedDecimal(double value, DataType type) {
        return new BigDecimal(ValueFormatter.format(type, value, ZoneOffset.UTC));
    }

    /** Rounds {@code value} to the Java value of an integer or decimal type; throws if it is out of that type's range. */
    public static Object toExactNumber(BigDecimal value, DataType to, RoundingMode mode) {
        BigDecimal rounded = value.setScale(to.scale(), mode);
        if (to.kind() == Kind.DECIMAL) {
            if (rounded.signum() != 0 && rounded.precision() > to.precision()) {
                throw OverflowChecks.createOverflowError(to);
            }
            return rounded;
        } else if (rounded.unscaledValue().bitLength() > Long.bitCount(OverflowChecks.getMaxValue(to))) {
            throw OverflowChecks.createOverflowError(to);
        }
        return rounded.longValue();
    }

    private static Object toTime(Object time, DataType to, ZoneId zone) {
        int infinitySign = InfiniteTimes.getSign(time);
        if (infinitySign != 0) {
            if (to.kind() == Kind.TIME) {
                throw new ParquetException(ErrorCode.INVALID_CAST, "An infinite timestamp has no time of day");
            }
            return InfiniteTimes.getValue(to, infinitySign);
        } else if (time instanceof Instant instant && to.kind() == Kind.TIMESTAMP_TZ) {
            return roundToScale(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), to)
                    .toInstant(ZoneOffset.UTC);
        }
        LocalDateTime wallClock;
        if (time instanceof Instant instant) {
            wallClock = LocalDateTime.ofInstant(instant, zone);
        } else {
            wallClock = time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
        }
        return switch (to.kind()) {
            case DATE -> wallClock.toLocalDate();
            case TIME -> wallClock.toLocalTime();
            case TIMESTAMP -> roundToScale(wallClock, to);
            // A date is its first instant, even if its midnight occurs twice.
            default ->
                time instanceof LocalDate date
                        ? date.atStartOfDay(zone).toInstant()
                        : TimeZones.toInstant(roundToScale(wallClock, to), zone);
        };
    }

    private static LocalDateTime roundToScale(LocalDateTime time, DataType type) {
        long unit = Values.powerOfTen(9 - type.scale());
        return time.truncatedTo(ChronoUnit.SECONDS).plusNanos((time.getNano() + unit / 2) / unit * unit);
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Converts between the engine's values and an application's Java classes, for JDBC and for records. A conversion throws if
 * its target cannot represent the value, except that a floating-point target gets the nearest value.
 *
 * @param zone converts between instants and wall-clock values
 */
public record JavaConversions(ZoneId zone) {
    private static final DataType WALL_CLOCK = DataType.timestamp(9);
    private static final DataType INSTANT = DataType.timestampTz(9);

    /** Converts a value of the Java class that {@link Kind} specifies for {@code type}. */
    public interface Conversion {
        Object convert(Object value, DataType type);
    }

    /** Returns the conversion to {@code target}. For a primitive class it returns wrappers. */
    public Conversion getConversion(Class<?> target) {
        return switch (target.getName()) {
            case "java.lang.String" -> (value, type) -> ValueFormatter.format(type, value, zone);
            case "java.lang.Character", "char" ->
                (value, type) -> toCharacter(ValueFormatter.format(type, value, zone));
            case "java.lang.Boolean", "boolean" -> (value, type) -> cast(value, type, DataType.BOOLEAN);
            case "java.lang.Byte", "byte" ->
                (value, type) -> toBigInteger(value, type, Byte.SIZE).byteValue();
            case "java.lang.Short", "short" ->
                (value, type) -> toBigInteger(value, type, Short.SIZE).shortValue();
            case "java.lang.Integer", "int" ->
                (value, type) -> toBigInteger(value, type, Integer.SIZE).intValue();
            case "java.lang.Long", "long" ->
                (value, type) -> toBigInteger(value, type, Long.SIZE).longValue();
            case "java.math.BigInteger" -> (value, type) -> toBigInteger(value, type, Integer.MAX_VALUE);
            case "java.lang.Float", "float" ->
                (value, type) -> ((Double) cast(value, type, DataType.REAL)).floatValue();
            case "java.lang.Double", "double" -> (value, type) -> cast(value, type, DataType.DOUBLE);
            case "java.math.BigDecimal" -> this::toBigDecimal;
            case "[B" -> JavaConversions::toBytes;
            case "java.util.UUID" -> (value, type) -> cast(value, type, DataType.UUID);
            case "java.time.LocalDate" -> (value, type) -> cast(value, type, DataType.DATE);
            case "java.time.LocalTime" -> this::toLocalTime;
            case "java.time.LocalDateTime" -> this::toLocalDateTime;
            case "java.time.Instant" -> this::toInstant;
            case "java.time.OffsetDateTime" -> (value, type) -> toOffsetDateTime(toInstant(value, type), zone);
            case "java.time.ZonedDateTime" ->
                (value, type) -> toInstant(value, type).atZone(zone);
            case "java.time.Duration" -> (value, type) -> toTemporalAmount(value, type, true);
            case "java.time.Period" -> (value, type) -> toTemporalAmount(value, type, false);
            default ->
                target.isEnum()
                        ? createEnumConversion(target)
                        : (value, type) -> {
                            if (!target.isInstance(value)) {
                                throw createConversionError(type, target.getName());
                            }
                            return value;
                        };
        };
    }

    private static Conversion createEnumConversion(Class<?> enumClass) {
        Map<String, Object> constantsByName = new HashMap<>();
        for (Object constant : enumClass.getEnumConstants()) {
            constantsByName.put(((Enum<?>) constant).name(), constant);
        }
        return (value, type) -> {
            if (type.kind() != Kind.VARCHAR && !enumClass.isInstance(value)) {
                throw createConversionError(type, enumClass.getName());
            }
            Object constant = enumClass.isInstance(value) ? value : constantsByName.get((String) value);
            if (constant == null) {
                throw new ParquetException(
                        ErrorCode.INVALID_CAST,
                        "The string '" + value + "' is not a constant of " + enumClass.getSimpleName());
            }
            return constant;
        };
    }

    private static Character toCharacter(String text) {
        if (text.length() != 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST, "A string of " + text.length() + " UTF-16 code units does not fit a char");
        }
        return text.charAt(0);
    }

    public LocalDateTime toLocalDateTime(Object value, DataType type) {
        return value instanceof LocalDateTime time ? time : (LocalDateTime) cast(value, type, WALL_CLOCK);
    }

    public static ParquetException createConversionError(DataType type, String target) {
        return new ParquetException(ErrorCode.INVALID_CAST, "A value of type " + type + " cannot be read as " + target);
    }

    private Object cast(Object value, DataType from, DataType to) {
        return ValueCasts.convert(value, from, to, zone);
    }

    public LocalTime toLocalTime(Object value, DataType type) {
        if (cast(value, type, DataType.TIME) instanceof LocalTime time) {
            return time;
        }
        throw new ParquetException(
                ErrorCode.OVERFLOW, "The time 24:00:00 does not fit a LocalTime; use getString or getTime");
    }

    private Object toTemporalAmount(Object value, DataType type, boolean asDuration) {
        Interval interval = (Interval) cast(value, type, DataType.INTERVAL);
        if (asDuration ? interval.months() != 0 : interval.nanos() != 0) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST,
                    "The interval " + interval + " cannot be converted to a " + (asDuration ? "Duration" : "Period"));
        }
        return asDuration
                ? Duration.ofDays(interval.days()).plusNanos(interval.nanos())
                : Period.of(0, interval.months(), interval.days()).normalized();
    }

    public Instant toInstant(Object value, DataType type) {
        return value instanceof Instant instant ? instant : (Instant) cast(value, type, INSTANT);
    }

    public static byte[] toBytes(Object value, DataType type) {
        if (value instanceof byte[] || value instanceof String || value instanceof UUID) {
            return Values.toBytes(type, value);
        }
        throw createConversionError(type, "bytes");
    }

    private BigDecimal toBigDecimal(Object value, DataType type) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof Long || value instanceof Boolean) {
            return Values.toUnits(DataType.BIGINT, value);
        } else if (value instanceof Double || value instanceof String) {
            return (BigDecimal) ValueParser.parse(
                    ValueFormatter.format(type, value, zone), DataType.decimal(DataType.WIDE_DIGITS, 0));
        }
        throw createConversionError(type, "a number");
    }

    private BigInteger toBigInteger(Object value, DataType type, int bitWidth) {
        BigDecimal number = value instanceof Double doubleValue && Double.isFinite(doubleValue)
                ? new BigDecimal(doubleValue)
                : toBigDecimal(value, type);
        BigInteger integer = number.toBigInteger();
        if (integer.bitLength() >= bitWidth || number.compareTo(new BigDecimal(integer)) != 0) {
            String targetDescription = bitWidth > Long.SIZE ? "an integer" : "an integer of " + bitWidth + " bits";
            throw new ParquetException(ErrorCode.OVERFLOW, "The value " + value + " does not fit " + targetDescription);
        }
        return integer;
    }

    public static OffsetDateTime toOffsetDateTime(Instant instant, ZoneId zone) {
        return switch (InfiniteTimes.getSign(instant)) {
            case 0 -> OffsetDateTime.ofInstant(instant, zone);
            case 1 -> OffsetDateTime.MAX;
            default -> OffsetDateTime.MIN;
        };
    }

    public static Instant toInstant(OffsetDateTime value) {
        if (value.equals(OffsetDateTime.MAX)) {
            return Instant.MAX;
        }
        return value.equals(OffsetDateTime.MIN) ? Instant.MIN : value.toInstant();
    }

    /** Returns {@code duration} as a time or, if it is longer than {@code maxTimePart}, as days and a time. */
    public static Interval toInterval(Duration duration, Duration maxTimePart) {
        int days = checkIntervalField(duration.toDays(), duration);
        return duration.abs().compareTo(maxTimePart) <= 0
                ? new Interval(0, 0, duration.toNanos())
                : new Interval(0, days, duration.minusDays(days).toNanos());
    }

    public static Interval toInterval(Period period) {
        return new Interval(checkIntervalField(period.toTotalMonths(), period), period.getDays(), 0);
    }

    private static int checkIntervalField(long count, Object amount) {
        if (count != (int) count) {
            throw new ParquetException(ErrorCode.OVERFLOW, "The value " + amount + " does not fit INTERVAL");
        }
        return (int) count;
    }
}

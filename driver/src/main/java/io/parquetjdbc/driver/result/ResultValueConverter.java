package io.parquetjdbc.driver.result;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.JavaConversions;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.records.mapping.StructMapper;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import java.lang.reflect.Array;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/**
 * Converts the engine's values to the classes that getters request. Throws if the target class cannot represent a
 * value.
 */
final class ResultValueConverter {
    private static final DataType INSTANT = DataType.timestampTz(9);

    private final ResultOptions resultOptions;

    private final JavaConversions conversions;
    private final Map<Class<?>, Getter> getters = new HashMap<>();

    /** Keyed by identity, since hashing a nested type for each value would be slow. */
    @SuppressWarnings("IdentityHashMapUsage")
    private final Map<DataType, Map<Class<?>, StructMapper>> structMappers = new IdentityHashMap<>(1);

    private interface Getter {
        Object get(Object value, DataType type) throws SQLException;
    }

    ResultValueConverter(ResultOptions resultOptions) {
        this.resultOptions = resultOptions;
        this.conversions = new JavaConversions(resultOptions.zone());
    }

    /** Converts {@code value} to {@code target}. Throws {@link ParquetException} if it cannot be converted. */
    Object convert(Object value, DataType type, Class<?> target) throws SQLException {
        Getter getter = getters.get(target);
        if (getter == null) {
            getter = createGetter(target);
            getters.put(target, getter);
        }
        return getter.get(value, type);
    }

    private Getter createGetter(Class<?> target) {
        return switch (target.getName()) {
            case "java.time.OffsetTime" ->
                (value, type) -> type.kind() == Kind.TIME
                        ? conversions.toLocalTime(value, type).atOffset(resultOptions.getTimeOffset())
                        : OffsetTime.ofInstant(conversions.toInstant(value, type), resultOptions.zone());
            case "java.util.Calendar" ->
                (value, type) -> GregorianCalendar.from(
                        conversions.toInstant(value, type).atZone(resultOptions.zone()));
            case "java.net.URL" -> (value, type) -> toUrl(ValueFormatter.format(type, value, resultOptions.zone()));
            case "java.sql.Date" -> (value, type) -> toDate(value, type, null);
            case "java.sql.Time" -> (value, type) -> toTime(value, type, null);
            case "java.sql.Timestamp", "java.util.Date" -> (value, type) -> toTimestamp(value, type, null);
            case "java.sql.Blob" -> (value, type) -> new SerialBlob(JavaConversions.toBytes(value, type));
            case "java.sql.Clob" ->
                (value, type) -> new SerialClob(
                        ValueFormatter.format(type, value, resultOptions.zone()).toCharArray());
            default -> conversions.getConversion(target)::convert;
        };
    }

    /** Like {@link #convert}, for the JDBC object of a nested value. */
    Object convertNested(Object value, DataType type, Class<?> target) throws SQLException {
        if (target.isInstance(value)) {
            return value;
        } else if (target == List.class && value instanceof JdbcArray list) {
            return Arrays.asList((Object[]) list.getArray());
        } else if (target == Map.class && value instanceof JdbcStruct struct) {
            return struct.toMap();
        } else if (target.isRecord() && value instanceof JdbcStruct struct) {
            return structMappers
                    .computeIfAbsent(type, _ -> new HashMap<>())
                    .computeIfAbsent(target, _ -> new StructMapper(target, type, resultOptions.zone()))
                    .readRecord(struct.vector, struct.row);
        } else if (target.isArray() && value instanceof JdbcArray list) {
            return convertToArray(list, target.getComponentType());
        }
        throw JavaConversions.createConversionError(type, target.getName());
    }

    private Object convertToArray(JdbcArray list, Class<?> elementClass) throws SQLException {
        DataType elementType = list.type.child(0);
        @Nullable Object[] elements = (Object[]) list.getArray();
        List<?> values = (List<?>) requireNonNull(list.toLiteral().value());
        Object array = Array.newInstance(elementClass, elements.length);
        for (int i = 0; i < elements.length; i++) {
            Object element = elements[i];
            if (element == null && elementClass.isPrimitive()) {
                throw new ParquetException(
                        ErrorCode.INVALID_CAST,
                        "Element " + (i + 1) + " is NULL, which " + elementClass + " cannot represent");
            } else if (element != null && !elementClass.isInstance(element)) {
                element = elementType.isNested() && elementClass != String.class
                        ? convertNested(element, elementType, elementClass)
                        : convert(values.get(i), elementType, elementClass);
            }
            Array.set(array, i, element);
        }
        return array;
    }

    private static URL toUrl(String text) {
        try {
            return URI.create(text).toURL();
        } catch (MalformedURLException | IllegalArgumentException e) {
            throw new ParquetException(ErrorCode.INVALID_CAST, "The value " + text + " is not a valid URL", e);
        }
    }

    /** Preserves an instant. {@code calendar} specifies the zone of a wall-clock value's fields. */
    Timestamp toTimestamp(Object value, DataType type, @Nullable Calendar calendar) {
        Object time =
                value instanceof String text && type.kind() == Kind.VARCHAR ? ValueParser.parse(text, INSTANT) : value;
        return switch (time) {
            case Instant instant -> JdbcTimes.toTimestamp(instant);
            case LocalTime _, EndOfDay _ -> JdbcTimes.toTimestamp(JdbcTimes.atEpochDay(time), calendar);
            default -> JdbcTimes.toTimestamp(conversions.toLocalDateTime(value, type), calendar);
        };
    }

    Date toDate(Object value, DataType type, @Nullable Calendar calendar) {
        return JdbcTimes.toDate(
                (LocalDate) ValueCasts.convert(value, type, DataType.DATE, getZone(calendar)), calendar);
    }

    Time toTime(Object value, DataType type, @Nullable Calendar calendar) {
        return JdbcTimes.toTime(ValueCasts.convert(value, type, DataType.TIME, getZone(calendar)), calendar);
    }

    /** Returns the zone in which an instant is split into a date and a time. */
    private ZoneId getZone(@Nullable Calendar calendar) {
        return calendar == null ? resultOptions.zone() : calendar.getTimeZone().toZoneId();
    }
}

package io.parquetjdbc.driver.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import io.parquetjdbc.driver.result.JdbcNestedValue;
import io.parquetjdbc.driver.result.JdbcTimes;
import io.parquetjdbc.driver.result.JdbcType;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.JavaConversions;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.ParameterLiterals;
import io.parquetjdbc.expression.function.ParameterValue;
import io.parquetjdbc.expression.function.ParameterValue.ListParameter;
import io.parquetjdbc.expression.function.ParameterValue.MapParameter;
import io.parquetjdbc.expression.function.ParameterValue.RecordParameter;
import io.parquetjdbc.expression.function.ParameterValue.StructParameter;
import io.parquetjdbc.expression.function.ParameterValue.TimestampParameter;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.records.mapping.RecordClass;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts the arguments of setters into the objects that {@link Literals#of} accepts. */
public record ParameterConverter(ResultOptions resultOptions) {
    /** The length of a stream that is read to its end. */
    static final long UNKNOWN_LENGTH = Long.MAX_VALUE;

    /** The longest duration that an interval's nanoseconds can represent, about 292 years. */
    private static final Duration MAX_NANOS_DURATION = Duration.ofNanos(Long.MAX_VALUE);

    /** Copies mutable values, so that later changes to them do not affect the statement. */
    @Nullable
    Object convert(@Nullable Object value) throws SQLException, IOException {
        return switch (value) {
            case null -> null;
            case String text -> checkUnicode(text);
            case Byte _, Short _, Integer _ -> BigDecimal.valueOf(((Number) value).intValue());
            case Float number -> new Literal(number.doubleValue(), DataType.REAL);
            case BigInteger number -> convert(new BigDecimal(number));
            case Character _, URL _ -> convert(value.toString());
            case byte[] bytes -> bytes.clone();
            case java.util.Date date -> convertDate(date, null);
            case Calendar calendar -> calendar.toInstant();
            case OffsetDateTime time -> JavaConversions.toInstant(time);
            case ZonedDateTime time -> time.toInstant();
            case OffsetTime time ->
                time.withOffsetSameInstant(resultOptions.getTimeOffset()).toLocalTime();
            case Duration duration -> JavaConversions.toInterval(duration, MAX_NANOS_DURATION);
            case Period period -> JavaConversions.toInterval(period);
            case JdbcNestedValue nestedValue -> nestedValue.toLiteral();
            case Map<?, ?> map -> new MapParameter(convertAll(map.keySet()), convertAll(map.values()));
            case Collection<?> elements -> new ListParameter(convertAll(elements));
            case Struct struct -> new StructParameter(convertAll(Arrays.asList(struct.getAttributes())));
            case Array array -> convert(array.getArray());
            case Blob blob -> convert(blob.getBinaryStream());
            case Clob clob -> convert(clob.getCharacterStream());
            case InputStream stream -> readBytes(stream, UNKNOWN_LENGTH);
            case Reader reader -> readString(reader, UNKNOWN_LENGTH);
            case Interval _, EndOfDay _ -> value;
            case Enum<?> constant -> constant.name();
            case Record record -> convertRecord(record);
            case Optional<?> optional -> convert(optional.orElse(null));
            case OptionalInt optional -> optional.isPresent() ? convert(optional.getAsInt()) : null;
            case OptionalLong optional -> optional.isPresent() ? convert(optional.getAsLong()) : null;
            case OptionalDouble optional -> optional.isPresent() ? convert(optional.getAsDouble()) : null;
            case Object array
            when array.getClass().isArray() ->
                convert(IntStream.range(0, java.lang.reflect.Array.getLength(array))
                        .mapToObj(i -> java.lang.reflect.Array.get(array, i))
                        .toList());
            // Literals rejects a class that has no SQL type.
            default -> Literals.of(value).value() == null ? null : value;
        };
    }

    private List<@Nullable Object> convertAll(Collection<?> values) throws SQLException, IOException {
        List<@Nullable Object> converted = new ArrayList<>(values.size());
        for (Object value : values) {
            converted.add(convert(value));
        }
        return converted;
    }

    /** @param calendar specifies the zone of the value's wall-clock fields; null for the JVM's */
    static Object convertDate(java.util.Date value, @Nullable Calendar calendar) {
        return switch (value) {
            case Date date -> JdbcTimes.toWallClock(date, calendar).toLocalDate();
            case Time time -> JdbcTimes.toTimeOfDay(time, calendar);
            default -> new TimestampParameter(JdbcTimes.toWallClock(value, calendar), JdbcTimes.toInstant(value));
        };
    }

    private RecordParameter convertRecord(Record record) throws SQLException, IOException {
        RecordClass recordClass = RecordClass.of(record.getClass());
        return new RecordParameter(recordClass.getColumnNames(), convertAll(recordClass.getComponentValues(record)));
    }

    /** UTF-8 encoding would replace an unpaired surrogate with a question mark. */
    private static String checkUnicode(String text) {
        try {
            int _ = Utf8.encodedLength(text);
            return text;
        } catch (IllegalArgumentException e) {
            throw new ParquetException(ErrorCode.INVALID_CAST, "The string is not valid Unicode: " + e.getMessage(), e);
        }
    }

    /** Converts a value to the family of types that {@code sqlType} names. An exact number keeps its value. */
    @Nullable
    Object convertToType(@Nullable Object argument, int sqlType) throws SQLException, IOException {
        Object value = argument instanceof InputStream stream && isCharacterType(sqlType)
                ? readAscii(stream, UNKNOWN_LENGTH)
                : convert(argument);
        DataType target = JdbcType.findFlatType(sqlType);
        if (value == null
                || target == null
                || target.kind() == Kind.VARBINARY
                || preservesSourceType(argument, value, sqlType)) {
            return value;
        } else if (target.isExactNumber()) {
            return value instanceof String text ? ValueParser.parse(text, DataType.BIGINT) : value;
        } else if (target.kind() == Kind.REAL) {
            target = DataType.DOUBLE;
        }
        Literal literal = new ParameterLiterals(resultOptions.zone()).resolveForCast(value, target);
        return literal.type().isNested() && target.kind() != Kind.VARCHAR
                ? value
                : ValueCasts.convert(requireNonNull(literal.value()), literal.type(), target, resultOptions.zone());
    }

    /** As {@link #convertToType(Object, int)}, with the length of a stream or the scale of a DECIMAL. */
    @Nullable
    Object convertToType(@Nullable Object argument, int sqlType, int scaleOrLength) throws SQLException, IOException {
        if (argument instanceof Reader reader) {
            return convertToType(readString(reader, scaleOrLength), sqlType);
        } else if (argument instanceof InputStream stream) {
            return convertToType(
                    isCharacterType(sqlType) ? readAscii(stream, scaleOrLength) : readBytes(stream, scaleOrLength),
                    sqlType);
        }
        Object value = convertToType(argument, sqlType);
        if (value == null || (sqlType != Types.DECIMAL && sqlType != Types.NUMERIC)) {
            return value;
        } else if (scaleOrLength < 0 || scaleOrLength > Literals.MAX_DIGITS) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The scale " + scaleOrLength + " is not between 0 and " + Literals.MAX_DIGITS);
        }
        Literal literal = Literals.of(value);
        return ValueCasts.convert(
                requireNonNull(literal.value()),
                literal.type(),
                DataType.decimal(Literals.MAX_DIGITS + scaleOrLength, scaleOrLength),
                resultOptions.zone());
    }

    /** Programs pass TIMESTAMP for instants too, and FLOAT for a {@code float}. */
    private static boolean preservesSourceType(@Nullable Object argument, Object value, int sqlType) {
        return switch (sqlType) {
            case Types.REAL, Types.FLOAT -> argument instanceof Float;
            case Types.TIMESTAMP -> value instanceof Instant || value instanceof TimestampParameter;
            default -> false;
        };
    }

    private static boolean isCharacterType(int sqlType) {
        return DataType.VARCHAR.equals(JdbcType.findFlatType(sqlType));
    }

    /** Returns an {@link Array} whose elements are cast to {@code elementType}. */
    public Object createArray(DataType elementType, @Nullable Object[] elements) throws SQLException, IOException {
        return createNestedValue(new ListParameter(convertAll(Arrays.asList(elements))), DataType.array(elementType));
    }

    /** Returns a {@link Struct} whose fields are cast to those of {@code type}. */
    public Object createStruct(DataType type, @Nullable Object[] fields) throws SQLException, IOException {
        return createNestedValue(new StructParameter(convertAll(Arrays.asList(fields))), type);
    }

    private Object createNestedValue(ParameterValue value, DataType type) {
        Literal literal = new ParameterLiterals(resultOptions.zone()).resolveForCast(value, type);
        Object castValue = Evaluator.evaluateConstant(
                new ExpressionBinder(resultOptions.zone(), Instant.now(), null).bindCast(literal, type));
        return requireNonNull(JdbcNestedValue.toJdbcObject(type, Values.vectorOf(type, castValue), 0, resultOptions));
    }

    static byte[] readBytes(InputStream stream, long length) throws IOException {
        return ByteStreams.limit(stream, checkLength(length)).readAllBytes();
    }

    static String readAscii(InputStream stream, long length) throws IOException {
        String text = new String(readBytes(stream, length), StandardCharsets.ISO_8859_1);
        if (!CharMatcher.ascii().matchesAllOf(text)) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST, "The stream has a byte that is not ASCII; use setCharacterStream");
        }
        return text;
    }

    static String readString(Reader reader, long length) throws IOException {
        String text = CharStreams.toString(reader);
        return checkUnicode(text.substring(0, (int) Math.min(checkLength(length), text.length())));
    }

    private static long checkLength(long length) {
        if (length < 0) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "The stream length " + length + " is negative");
        }
        return length;
    }
}

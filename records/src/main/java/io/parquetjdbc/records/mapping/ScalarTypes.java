package io.parquetjdbc.records.mapping;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The Java classes that are not nested: the type that each is written as, and the types that it can be read from. */
final class ScalarTypes {
    private static final int DEFAULT_SCALE = 9;

    private ScalarTypes() {}

    /** Returns the primitive class of a wrapper, and any other class unchanged. */
    static Class<?> unwrapClass(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    /** Returns the default type of a new column for {@code type}, or null if that is not a supported scalar. */
    static @Nullable DataType findStoredType(Class<?> type) {
        return switch (unwrapClass(type).getName()) {
            case "boolean" -> DataType.BOOLEAN;
            case "byte" -> DataType.TINYINT;
            case "short" -> DataType.SMALLINT;
            case "int" -> DataType.INTEGER;
            case "long" -> DataType.BIGINT;
            case "float" -> DataType.REAL;
            case "double" -> DataType.DOUBLE;
            case "char", "java.lang.String" -> DataType.VARCHAR;
            case "[B" -> DataType.VARBINARY;
            case "java.math.BigInteger" -> DataType.decimal(DataType.WIDE_DIGITS, 0);
            case "java.math.BigDecimal" -> DataType.decimal(DataType.WIDE_DIGITS, DEFAULT_SCALE);
            case "java.util.UUID" -> DataType.UUID;
            case "java.time.LocalDate" -> DataType.DATE;
            case "java.time.LocalTime" -> DataType.TIME;
            case "java.time.LocalDateTime" -> DataType.timestamp(DEFAULT_SCALE);
            case "java.time.Instant", "java.time.OffsetDateTime", "java.time.ZonedDateTime" ->
                DataType.timestampTz(DEFAULT_SCALE);
            case "java.time.Duration", "java.time.Period" -> DataType.INTERVAL;
            default -> type.isEnum() ? DataType.VARCHAR : null;
        };
    }

    /** Returns the type of a new column for the scalar {@code type}, with the annotated precision and scale of {@code component}. */
    static DataType getStoredType(Class<?> type, RecordClass.@Nullable Component component) {
        DataType defaultType = requireNonNull(findStoredType(type));
        if (component == null || !component.hasPrecisionOrScale()) {
            return defaultType;
        }
        int precision = component.precision() == -1 ? defaultType.precision() : component.precision();
        int scale = component.scale() == -1 ? defaultType.scale() : component.scale();
        if (defaultType.kind() == Kind.DECIMAL
                && precision >= 1
                && precision <= Literals.MAX_DIGITS
                && scale >= 0
                && scale <= precision) {
            return DataType.decimal(precision, scale);
        } else if (defaultType.isTimestamp() && precision == 0 && (scale == 3 || scale == 6 || scale == 9)) {
            return new DataType(defaultType.kind(), 0, scale, List.of());
        }
        throw createAnnotationError(component);
    }

    static ParquetException createAnnotationError(RecordClass.Component component) {
        return new ParquetException(
                ErrorCode.INVALID_ARGUMENT,
                "Invalid @Column on the component " + component.description()
                        + ": a decimal takes a precision from 1 to " + Literals.MAX_DIGITS
                        + " and a scale from 0 to that precision, a timestamp takes a scale of 3, 6 or 9, and other types take neither");
    }

    /** Returns whether values of {@code column} can be read as the scalar {@code type}. A value that does not fit still fails. */
    static boolean canRead(Class<?> type, DataType column) {
        DataType stored = requireNonNull(findStoredType(type));
        Kind kind = column.kind();
        if (kind == stored.kind() || kind == Kind.NULL) {
            return true;
        } else if (stored.isNumber()) {
            return column.isNumber();
        } else if (stored.isTimestamp()) {
            return column.isDateOrTimestamp();
        } else if (type == String.class) {
            return kind == Kind.VARIANT || kind == Kind.UUID;
        }
        return (type == UUID.class || type == byte[].class) && (kind == Kind.VARCHAR || kind == Kind.UUID);
    }
}

package io.parquetjdbc.driver.result;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A SQL type as JDBC describes it. Results, {@code getColumns} and {@code getTypeInfo} all use this mapping. */
public record JdbcType(String name, int code, Class<?> javaClass, int precision, int scale) {
    public static JdbcType of(DataType type, ResultOptions resultOptions) {
        if (type.isJson()) {
            boolean isSimplified = resultOptions.simplifiedKinds().contains(Kind.VARIANT);
            return new JdbcType(
                    isSimplified ? "VARCHAR" : type.toString(), Types.VARCHAR, String.class, Integer.MAX_VALUE, 0);
        }
        int digits = type.precision();
        int fractionLength = type.scale() + 1;
        return switch (resultOptions.getReportedKind(type)) {
            case NULL -> new JdbcType("NULL", Types.NULL, Object.class, 0, 0);
            case BOOLEAN -> new JdbcType("BOOLEAN", Types.BOOLEAN, Boolean.class, 1, 0);
            case TINYINT -> new JdbcType("TINYINT", Types.TINYINT, Integer.class, digits, 0);
            case SMALLINT -> new JdbcType("SMALLINT", Types.SMALLINT, Integer.class, digits, 0);
            case INTEGER -> new JdbcType("INTEGER", Types.INTEGER, Integer.class, digits, 0);
            case BIGINT -> new JdbcType("BIGINT", Types.BIGINT, Long.class, digits, 0);
            case REAL -> new JdbcType("REAL", Types.REAL, Float.class, 9, 0);
            case DOUBLE -> new JdbcType("DOUBLE", Types.DOUBLE, Double.class, 17, 0);
            case DECIMAL -> new JdbcType("DECIMAL", Types.DECIMAL, BigDecimal.class, digits, type.scale());
            case VARCHAR -> new JdbcType("VARCHAR", Types.VARCHAR, String.class, Integer.MAX_VALUE, 0);
            case VARBINARY -> new JdbcType("VARBINARY", Types.VARBINARY, byte[].class, Integer.MAX_VALUE, 0);
            case UUID -> new JdbcType("UUID", Types.OTHER, UUID.class, 36, 0);
            case INTERVAL -> new JdbcType("INTERVAL", Types.OTHER, Interval.class, 0, 0);
            case VARIANT -> new JdbcType("VARIANT", Types.OTHER, String.class, Integer.MAX_VALUE, 0);
            case DATE -> new JdbcType("DATE", Types.DATE, Date.class, 10, 0);
            case TIME -> new JdbcType("TIME", Types.TIME, Time.class, 8 + fractionLength, type.scale());
            case TIMESTAMP ->
                new JdbcType("TIMESTAMP", Types.TIMESTAMP, Timestamp.class, 19 + fractionLength, type.scale());
            case TIMESTAMP_TZ ->
                new JdbcType(
                        "TIMESTAMP WITH TIME ZONE",
                        Types.TIMESTAMP_WITH_TIMEZONE,
                        OffsetDateTime.class,
                        25 + fractionLength,
                        type.scale());
            case ARRAY -> new JdbcType("ARRAY", Types.ARRAY, Array.class, 0, 0);
            case MAP -> new JdbcType("MAP", Types.OTHER, Map.class, 0, 0);
            case STRUCT -> new JdbcType("STRUCT", Types.STRUCT, Struct.class, 0, 0);
        };
    }

    /** Returns the type for a code of {@link Types}, or null if there is none or it is nested. */
    public static @Nullable DataType findFlatType(int code) {
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> DataType.BOOLEAN;
            case Types.TINYINT -> DataType.TINYINT;
            case Types.SMALLINT -> DataType.SMALLINT;
            case Types.INTEGER -> DataType.INTEGER;
            case Types.BIGINT -> DataType.BIGINT;
            case Types.DECIMAL, Types.NUMERIC -> DataType.decimal(DataType.WIDE_DIGITS, 9);
            case Types.REAL -> DataType.REAL;
            case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> DataType.VARCHAR;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> DataType.VARCHAR;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.VARBINARY;
            case Types.DATE -> DataType.DATE;
            case Types.TIME -> DataType.TIME;
            case Types.TIMESTAMP -> DataType.timestamp(9);
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.timestampTz(9);
            default -> null;
        };
    }

    /** Returns whether the type has a scale: exact numbers, and times with their fractional seconds. */
    public boolean hasScale() {
        return switch (code) {
            case Types.REAL, Types.DOUBLE -> false;
            case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> true;
            default -> isNumber();
        };
    }

    public boolean isNumber() {
        return Number.class.isAssignableFrom(javaClass);
    }

    /**
     * Returns the normal maximum width of a value in characters. Clients size their columns by it, so unbounded types
     * report 255.
     */
    int getDisplaySize() {
        if (code == Types.REAL || code == Types.DOUBLE) {
            return precision + 7;
        } else if (isNumber()) {
            return precision + (scale > 0 ? 3 : 1);
        } else if (code == Types.BOOLEAN) {
            return 5;
        }
        return precision == 0 || precision == Integer.MAX_VALUE ? 255 : precision;
    }
}

package io.parquetjdbc.driver.result;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.FloatFormatter;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.util.Calendar;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaStatement;
import org.jspecify.annotations.Nullable;

/** The getters of a result set, which read directly from a batch's vectors. */
public abstract class VectorResultSet extends BatchResultSet {
    private final ResultValueConverter converter;
    private final LocalMidnightCache midnightCache = new LocalMidnightCache();
    private final Utf8Buffer formatBuffer = new Utf8Buffer(bytes -> {});
    private boolean lastWasNull;

    VectorResultSet(
            @Nullable AvaticaStatement statement,
            QueryResult result,
            ResultOptions resultOptions,
            CancellationToken cancellation)
            throws SQLException {
        super(statement, result, resultOptions, cancellation);
        this.converter = new ResultValueConverter(resultOptions);
    }

    @Override
    public final boolean wasNull() throws SQLException {
        checkOpen();
        return lastWasNull;
    }

    private interface Conversion<T> {
        T convert(Object value, DataType type) throws SQLException;
    }

    private @Nullable Object readValue(ColumnAccessor column) throws SQLException {
        try {
            Object value = column.getValue(row);
            lastWasNull = value == null;
            return value;
        } catch (ParquetException e) {
            throw toColumnError(column, e);
        }
    }

    private <T> @Nullable T readConverted(int index, Conversion<T> conversion) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        Object value = readValue(column);
        try {
            return value == null ? null : conversion.convert(value, column.type);
        } catch (ParquetException e) {
            throw toColumnError(column, e);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
            throw toColumnError(
                    column, new ParquetException(ErrorCode.OVERFLOW, "The value " + value + " is out of range", e));
        }
    }

    private @Nullable Object readNestedValue(ColumnAccessor column, Class<?> target) throws SQLException {
        try {
            Object value = column.getNestedValue(row);
            lastWasNull = value == null;
            return value == null || target == column.javaClass
                    ? value
                    : converter.convertNested(value, column.type, target);
        } catch (ParquetException e) {
            throw toColumnError(column, e);
        } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
            throw toColumnError(column, new ParquetException(ErrorCode.OVERFLOW, "An element is out of range", e));
        }
    }

    private static SQLException toColumnError(ColumnAccessor column, ParquetException failure) {
        return SqlExceptions.of(failure.code(), "Column " + column.field.name() + ": " + failure.getMessage());
    }

    /** The cast is unchecked only so that primitive classes such as {@code int.class} are supported. */
    @Override
    @SuppressWarnings("unchecked")
    public final <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        if (type == null) {
            throw SqlExceptions.of(ErrorCode.INVALID_ARGUMENT, "The type argument of getObject is null");
        }
        Class<?> target = type.isAssignableFrom(column.javaClass) ? column.javaClass : type;
        if (column.type.isNested() && target != String.class && target != Clob.class) {
            return (T) readNestedValue(column, target);
        }
        Object value = readValue(column);
        return (T)
                (value == null || value.getClass() == target
                        ? value
                        : readConverted(
                                index,
                                (sourceValue, sourceType) -> converter.convert(sourceValue, sourceType, target)));
    }

    @Override
    public final @Nullable Object getObject(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        if (column.javaClass == Integer.class) {
            int value = getInt(index);
            return lastWasNull ? null : value;
        } else if (column.javaClass == Double.class) {
            double value = getDouble(index);
            return lastWasNull ? null : value;
        }
        return switch (column.type.kind()) {
            case BIGINT -> hasPhysicalValue(column, Kind.BIGINT) ? Long.valueOf(column.getPhysicalValue(row)) : null;
            case VARCHAR -> readValue(column);
            case DECIMAL -> getBigDecimal(index);
            case DATE -> getDate(index);
            case TIMESTAMP -> getTimestamp(index);
            default -> getObject(index, column.javaClass);
        };
    }

    /**
     * Returns whether {@code column} has {@code kind} and a physical value in the current row, for a getter's fast
     * path. Updates {@code lastWasNull}.
     */
    private boolean hasPhysicalValue(ColumnAccessor column, Kind kind) {
        lastWasNull = !column.hasPhysicalValue(row);
        return !lastWasNull && column.type.kind() == kind;
    }

    @Override
    public final @Nullable Object getObject(int index, Map<String, Class<?>> types) throws SQLException {
        return getObject(index);
    }

    @Override
    public final @Nullable String getString(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        if (column.type.kind() == Kind.VARCHAR) {
            return (String) readValue(column);
        }
        formatBuffer.clear();
        if (hasPhysicalValue(column, column.type.kind())
                && Utf8Buffer.isInRange(column.type, column.getPhysicalValue(row))) {
            formatBuffer.appendPhysicalValue(column.type, column.getPhysicalValue(row), ' ');
        } else if (column.javaClass == Double.class) {
            double value = getDouble(index);
            if (lastWasNull || !formatBuffer.tryAppendDouble(value)) {
                return lastWasNull ? null : FloatFormatter.format(value);
            }
        } else {
            return getObject(index, String.class);
        }
        return new String(formatBuffer.getBytes(), 0, formatBuffer.size(), StandardCharsets.ISO_8859_1);
    }

    @Override
    public final long getLong(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        long[] integers = column.integers;
        if (integers == null) {
            return Objects.requireNonNullElse(getObject(index, Long.class), 0L);
        }
        lastWasNull = column.isNullNumber(row);
        return lastWasNull ? 0 : integers[row];
    }

    @Override
    public final int getInt(int index) throws SQLException {
        long value = getLong(index);
        return value == (int) value ? (int) value : requireNonNull(getObject(index, Integer.class));
    }

    @Override
    public final short getShort(int index) throws SQLException {
        long value = getLong(index);
        return value == (short) value ? (short) value : requireNonNull(getObject(index, Short.class));
    }

    @Override
    public final byte getByte(int index) throws SQLException {
        long value = getLong(index);
        return value == (byte) value ? (byte) value : requireNonNull(getObject(index, Byte.class));
    }

    @Override
    public final double getDouble(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        double[] doubles = column.doubles;
        if (doubles == null) {
            return column.integers != null
                    ? (double) getLong(index)
                    : Objects.requireNonNullElse(getObject(index, Double.class), 0.0);
        }
        lastWasNull = column.isNullNumber(row);
        return lastWasNull ? 0 : doubles[row];
    }

    @Override
    public final float getFloat(int index) throws SQLException {
        return getColumnAccessor(index).type.kind() == Kind.REAL
                ? (float) getDouble(index)
                : Objects.requireNonNullElse(getObject(index, Float.class), 0f);
    }

    @Override
    public final boolean getBoolean(int index) throws SQLException {
        return Objects.requireNonNullElse(getObject(index, Boolean.class), false);
    }

    @Override
    public final @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        return hasPhysicalValue(column, Kind.DECIMAL)
                ? BigDecimal.valueOf(column.getPhysicalValue(row), column.type.scale())
                : getObject(index, BigDecimal.class);
    }

    @Override
    @SuppressWarnings("deprecation")
    public final @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
        BigDecimal value = getBigDecimal(index);
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public final byte @Nullable [] getBytes(int index) throws SQLException {
        return getObject(index, byte[].class);
    }

    @Override
    public final @Nullable Date getDate(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        Date date =
                hasPhysicalValue(column, Kind.DATE) ? midnightCache.tryCreateDate(column.getPhysicalValue(row)) : null;
        return date != null ? date : getDate(index, null);
    }

    @Override
    public final @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
        return readConverted(index, (value, type) -> converter.toDate(value, type, calendar));
    }

    @Override
    public final @Nullable Time getTime(int index) throws SQLException {
        return getTime(index, null);
    }

    @Override
    public final @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
        return readConverted(index, (value, type) -> converter.toTime(value, type, calendar));
    }

    @Override
    public final @Nullable Timestamp getTimestamp(int index) throws SQLException {
        ColumnAccessor column = getColumnAccessor(index);
        Timestamp timestamp = hasPhysicalValue(column, Kind.TIMESTAMP)
                ? midnightCache.tryCreateTimestamp(column.getPhysicalValue(row), column.type.scale())
                : null;
        return timestamp != null ? timestamp : getTimestamp(index, null);
    }

    @Override
    public final @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar) throws SQLException {
        return readConverted(index, (value, type) -> converter.toTimestamp(value, type, calendar));
    }

    @Override
    public final @Nullable String getNString(int index) throws SQLException {
        return getString(index);
    }

    @Override
    public final @Nullable InputStream getBinaryStream(int index) throws SQLException {
        byte[] bytes = getBytes(index);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public final @Nullable InputStream getAsciiStream(int index) throws SQLException {
        String text = getString(index);
        if (text != null && !CharMatcher.ascii().matchesAllOf(text)) {
            throw toColumnError(
                    getColumnAccessor(index),
                    new ParquetException(ErrorCode.INVALID_CAST, "The string is not ASCII; use getCharacterStream"));
        }
        return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
    }

    @Override
    public final @Nullable Reader getCharacterStream(int index) throws SQLException {
        String text = getString(index);
        return text == null ? null : new StringReader(text);
    }

    @Override
    public final @Nullable Reader getNCharacterStream(int index) throws SQLException {
        return getCharacterStream(index);
    }

    @Override
    public final @Nullable URL getURL(int index) throws SQLException {
        return getObject(index, URL.class);
    }

    @Override
    public final @Nullable Blob getBlob(int index) throws SQLException {
        return getObject(index, Blob.class);
    }

    @Override
    public final @Nullable Clob getClob(int index) throws SQLException {
        return getObject(index, Clob.class);
    }

    @Override
    public final @Nullable Array getArray(int index) throws SQLException {
        return getObject(index, Array.class);
    }
}

package io.parquetjdbc.records.mapping;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.JavaConversions;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Reads a primitive or a scalar class. A value that is stored as that class takes a direct path, and any other takes the
 * conversion of the JDBC getters.
 */
final class ScalarReader implements ValueReader {
    private final Class<?> javaClass;
    private final DataType type;
    private final JavaConversions.Conversion conversion;
    private final Binding binding;

    private ScalarReader(Class<?> javaClass, DataType type, ZoneId zone, Binding binding) {
        this.javaClass = javaClass;
        this.type = type;
        this.conversion = new JavaConversions(zone).getConversion(javaClass);
        this.binding = binding;
    }

    /** Returns the reader for {@code javaClass}, which is not the wrapper of a primitive. */
    static ValueReader create(Class<?> javaClass, DataType type, ZoneId zone, Binding binding) {
        if (javaClass == String.class && type.kind() == Kind.VARCHAR) {
            return new StringReader();
        }
        ValueReader reader = new ScalarReader(javaClass, type, zone, binding);
        return javaClass == LocalDateTime.class && type.kind() == Kind.TIMESTAMP
                ? new LocalDateTimeReader(type, reader)
                : reader;
    }

    @Override
    public Object readValues(FlatVector vector, int[] rows) {
        try {
            if (javaClass == double.class || javaClass == float.class) {
                return readDoubles(vector, rows);
            } else if (javaClass.isPrimitive()) {
                return readLongs(vector, rows);
            }
            return readObjects(vector, rows);
        } catch (ParquetException | DateTimeException | ArithmeticException e) {
            throw binding.createReadError(e);
        }
    }

    @Override
    public @Nullable Object findStoredValues(FlatVector vector, int[] rows) {
        if (vector instanceof DoubleVector doubles) {
            return javaClass == double.class || (javaClass == float.class && type.kind() == Kind.REAL)
                    ? doubles.values()
                    : null;
        }
        boolean holdsEveryValue = javaClass == boolean.class
                || (type.isInteger()
                        && (javaClass == long.class || (javaClass == int.class && type.kind() != Kind.BIGINT)));
        return holdsEveryValue ? ((LongVector) vector).values() : null;
    }

    private Object[] readObjects(FlatVector vector, int[] rows) {
        Object[] values = new Object[rows.length];
        for (int i = 0; i < rows.length; i++) {
            Object value = requireNonNull(Values.get(type, vector, rows[i]));
            values[i] = value.getClass() == javaClass ? value : conversion.convert(value, type);
        }
        return values;
    }

    private long[] readLongs(FlatVector vector, int[] rows) {
        long[] values = new long[rows.length];
        if (vector instanceof LongVector longs && !longs.isWide() && type.scale() == 0) {
            long[] source = longs.values();
            long magnitudeBits = 0;
            for (int i = 0; i < rows.length; i++) {
                long value = source[rows[i]];
                values[i] = value;
                magnitudeBits |= value ^ (value >> 63);
            }
            if (magnitudeBits <= getMaxValue()) {
                return values;
            }
        }
        for (int i = 0; i < rows.length; i++) {
            Object value = conversion.convert(requireNonNull(Values.get(type, vector, rows[i])), type);
            values[i] = value instanceof Character character ? character : ((Number) value).longValue();
        }
        return values;
    }

    private long getMaxValue() {
        if (javaClass == long.class) {
            return Long.MAX_VALUE;
        } else if (javaClass == int.class) {
            return Integer.MAX_VALUE;
        }
        return javaClass == short.class ? Short.MAX_VALUE : Byte.MAX_VALUE;
    }

    private double[] readDoubles(FlatVector vector, int[] rows) {
        double[] values = new double[rows.length];
        boolean isFloat = javaClass == float.class;
        if (vector instanceof DoubleVector doubles) {
            double[] source = doubles.values();
            for (int i = 0; i < rows.length; i++) {
                values[i] = source[rows[i]];
            }
            for (int i = 0; isFloat && i < rows.length; i++) {
                if ((float) values[i] != values[i] && !Double.isNaN(values[i])) {
                    throw createRoundingError(values[i]);
                }
            }
            return values;
        }
        // An unscaled value of at most 15 digits, or 6 for a float, is the shortest form of the nearest floating-point
        // number.
        long exactLimit = Values.powerOfTen(isFloat ? 6 : 15);
        for (int i = 0; i < rows.length; i++) {
            if (vector instanceof LongVector longs
                    && longs.fitsLong(rows[i])
                    && type.scale() <= 10
                    && longs.values()[rows[i]] > -exactLimit
                    && longs.values()[rows[i]] < exactLimit) {
                long unscaled = longs.values()[rows[i]];
                long divisor = Values.powerOfTen(type.scale());
                values[i] = isFloat ? (float) unscaled / (float) divisor : (double) unscaled / (double) divisor;
            } else {
                values[i] = convertExactly(requireNonNull(Values.get(type, vector, rows[i])));
            }
        }
        return values;
    }

    /** Returns the floating-point number that equals {@code exactNumber} or prints as it. */
    private double convertExactly(Object exactNumber) {
        Number converted = (Number) conversion.convert(exactNumber, type);
        BigDecimal expected = ValueCasts.toBigDecimal(exactNumber);
        if (expected.compareTo(new BigDecimal(converted.doubleValue())) != 0
                && expected.compareTo(new BigDecimal(converted.toString())) != 0) {
            throw createRoundingError(exactNumber);
        }
        return converted.doubleValue();
    }

    private ParquetException createRoundingError(Object value) {
        return new ParquetException(ErrorCode.OVERFLOW, "The value " + value + " would be rounded in a " + javaClass);
    }
}

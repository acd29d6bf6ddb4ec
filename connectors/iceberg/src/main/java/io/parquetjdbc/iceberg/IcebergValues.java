package io.parquetjdbc.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Converts the partition values, bounds and defaults in Iceberg's metadata to the driver's values. */
final class IcebergValues {
    static final int NANOS_PER_MICRO = 1000;

    private IcebergValues() {}

    /** Returns an immutable form of a value of the library, which is equal to that of the same value after a type promotion. */
    static @Nullable Object normalizeValue(@Nullable Object value) {
        return switch (value) {
            case Integer number -> Long.valueOf(number);
            case Float number -> Double.valueOf(number);
            case CharSequence text -> ByteBuffer.wrap(text.toString().getBytes(UTF_8));
            case UUID uuid -> ByteBuffer.wrap(Values.toBytes(DataType.UUID, uuid));
            case byte[] bytes -> ByteBuffer.wrap(bytes.clone());
            case ByteBuffer bytes -> ByteBuffers.copy(bytes);
            case null, default -> value;
        };
    }

    /** Returns a vector of the {@linkplain #normalizeValue normalized} {@code value}. Throws if it is invalid for {@code type}. */
    static FlatVector toVector(DataType type, @Nullable Object value) {
        FlatVector vector = type.newVector();
        switch (value) {
            case null -> vector.appendNull();
            case Long number when type.isInteger() || type.isDateOrTimestamp() -> ((LongVector) vector).append(number);
            case Long micros when type.kind() == Kind.TIME -> ((LongVector) vector).append(micros * NANOS_PER_MICRO);
            case Boolean _ when type.kind() == Kind.BOOLEAN -> Values.append(type, vector, value);
            case Double _ when type.isFloatingPoint() -> Values.append(type, vector, value);
            case BigDecimal number
            when type.kind() == Kind.DECIMAL
                    && number.scale() == type.scale()
                    && number.precision() <= DataType.WIDE_DIGITS -> Values.append(type, vector, value);
            case ByteBuffer bytes
            when type.isStoredAsBytes() && (type.kind() != Kind.UUID || bytes.remaining() == 2 * Long.BYTES) ->
                Values.append(type, vector, ByteBuffers.toByteArray(bytes));
            default ->
                throw ParquetException.corrupt(
                        "The metadata of an Iceberg table has the value " + value + " for a column of type " + type);
        }
        return vector;
    }

    /** Returns the {@linkplain #normalizeValue normalized} {@code value} as the Java class of {@code type}'s {@link Kind}. */
    static @Nullable Object toConstant(DataType type, @Nullable Object value) {
        return Values.get(type, toVector(type, value), 0);
    }

    /**
     * Returns the normalized value of a serialized bound, or null if it is absent or unreliable. Old writers stored NaN as a bound, and
     * Java orders UUIDs as signed numbers. A bound keeps its width when its column is promoted.
     */
    static @Nullable Object decodeBound(Type type, @Nullable ByteBuffer bound) {
        if (bound == null) {
            return null;
        }
        int length = bound.remaining();
        boolean isDecodable = switch (type.typeId()) {
            case BOOLEAN -> length == 1;
            case INTEGER, DATE, FLOAT -> length == Integer.BYTES;
            case LONG, DOUBLE -> length == Integer.BYTES || length == Long.BYTES;
            case TIME, TIMESTAMP, TIMESTAMP_NANO -> length == Long.BYTES;
            case DECIMAL -> length > 0 && length <= 2 * Long.BYTES;
            case STRING, FIXED, BINARY -> true;
            default -> false;
        };
        if (!isDecodable) {
            return null;
        }
        // A truncated string need not be valid UTF-8.
        Object value =
                type.typeId() == Type.TypeID.STRING ? bound : normalizeValue(Conversions.fromByteBuffer(type, bound));
        return switch (value) {
            case Double number when number.isNaN() -> null;
            case BigDecimal number when number.precision() > DataType.WIDE_DIGITS -> null;
            // The reader interprets the extreme values as infinity.
            case Long number when number == Long.MAX_VALUE || number <= -Long.MAX_VALUE -> null;
            case null, default -> value;
        };
    }
}

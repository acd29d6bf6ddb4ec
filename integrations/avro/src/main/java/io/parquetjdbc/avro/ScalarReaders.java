package io.parquetjdbc.avro;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Creates the readers of non-null values of flat SQL types. A value of a logical type has its underlying Avro type, as in Avro's default
 * data model. Each {@code find} method returns null if the Avro schema does not describe the SQL type.
 */
final class ScalarReaders {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long NANOS_PER_MICRO = 1_000;

    private ScalarReaders() {}

    static @Nullable DatumReader findReader(DataType type, Schema schema) {
        Schema.Type avroType = schema.getType();
        return switch (type.kind()) {
            case NULL -> (_, _) -> null;
            case BOOLEAN -> avroType == Schema.Type.BOOLEAN ? (vector, row) -> getLong(vector, row) != 0 : null;
            case TINYINT, SMALLINT, INTEGER, DATE ->
                avroType == Schema.Type.INT ? (vector, row) -> (int) getLong(vector, row) : null;
            case BIGINT -> avroType == Schema.Type.LONG ? ScalarReaders::getLong : null;
            case REAL -> avroType == Schema.Type.FLOAT ? (vector, row) -> (float) getDouble(vector, row) : null;
            case DOUBLE -> avroType == Schema.Type.DOUBLE ? ScalarReaders::getDouble : null;
            case DECIMAL -> findDecimalReader(type, schema);
            case VARCHAR, VARBINARY, VARIANT -> findBytesReader(type, schema);
            case UUID ->
                avroType == Schema.Type.STRING
                        ? (vector, row) -> getValue(type, vector, row).toString()
                        : null;
            case INTERVAL -> findIntervalReader(schema);
            case TIME -> findTimeReader(schema);
            case TIMESTAMP, TIMESTAMP_TZ -> findTimestampReader(type, schema);
            case ARRAY, MAP, STRUCT -> null;
        };
    }

    /** Returns whether a string, or the keys of a map, are declared as {@link String} instead of {@link Utf8}. */
    static boolean usesJavaStrings(Schema schema) {
        return GenericData.StringType.String.name().equals(schema.getProp(GenericData.STRING_PROP));
    }

    private static long getLong(FlatVector vector, int row) {
        return ((LongVector) vector).values()[row];
    }

    private static double getDouble(FlatVector vector, int row) {
        return ((DoubleVector) vector).values()[row];
    }

    private static Object getValue(DataType type, FlatVector vector, int row) {
        return requireNonNull(Values.get(type, vector, row));
    }

    private static ParquetException createValueError(Object value, String problem) {
        return new ParquetException(ErrorCode.OVERFLOW, "The value " + value + " " + problem);
    }

    private static @Nullable DatumReader findBytesReader(DataType type, Schema schema) {
        boolean isText = type.kind() != Kind.VARBINARY;
        return switch (schema.getType()) {
            case BYTES -> (vector, row) -> ByteBuffer.wrap(((BytesVector) vector).bytes(row));
            case FIXED -> isText ? null : (vector, row) -> createFixed(schema, ((BytesVector) vector).bytes(row));
            case STRING ->
                usesJavaStrings(schema)
                        ? (vector, row) -> ((BytesVector) vector).string(row)
                        : (vector, row) -> new Utf8(((BytesVector) vector).bytes(row));
            case ENUM -> createEnumReader(schema);
            default -> null;
        };
    }

    private static GenericData.Fixed createFixed(Schema schema, byte[] bytes) {
        if (bytes.length != schema.getFixedSize()) {
            throw new ParquetException(
                    ErrorCode.OVERFLOW,
                    "A value has " + bytes.length + " bytes, but the Avro type " + schema.getFullName() + " has "
                            + schema.getFixedSize());
        }
        return new GenericData.Fixed(schema, bytes);
    }

    private static DatumReader createEnumReader(Schema schema) {
        Map<String, Object> symbols = schema.getEnumSymbols().stream()
                .collect(toMap(name -> name, name -> new GenericData.EnumSymbol(schema, name)));
        return (vector, row) -> {
            String name = ((BytesVector) vector).string(row);
            Object symbol = symbols.get(name);
            if (symbol == null) {
                throw createValueError(name, "is not a symbol of the Avro enum " + schema.getFullName());
            }
            return symbol;
        };
    }

    private static @Nullable DatumReader findDecimalReader(DataType type, Schema schema) {
        if (!LogicalTypes.decimal(type.precision(), type.scale()).equals(schema.getLogicalType())) {
            return null;
        }
        return (vector, row) -> {
            byte[] bytes =
                    ((BigDecimal) getValue(type, vector, row)).unscaledValue().toByteArray();
            return schema.getType() == Schema.Type.BYTES
                    ? ByteBuffer.wrap(bytes)
                    : createFixed(schema, extendSign(bytes, Math.max(bytes.length, schema.getFixedSize())));
        };
    }

    private static byte[] extendSign(byte[] bigEndianBytes, int length) {
        byte[] extended = new byte[length];
        int paddingLength = length - bigEndianBytes.length;
        Arrays.fill(extended, 0, paddingLength, (byte) (bigEndianBytes[0] >> 7));
        System.arraycopy(bigEndianBytes, 0, extended, paddingLength, bigEndianBytes.length);
        return extended;
    }

    /** A fixed type describes only a column that is stored as Parquet's INTERVAL, whose values it holds exactly. */
    private static @Nullable DatumReader findIntervalReader(Schema schema) {
        if (schema.getType() == Schema.Type.FIXED) {
            return (vector, row) -> {
                Interval interval = (Interval) getValue(DataType.INTERVAL, vector, row);
                ByteBuffer bytes = ByteBuffer.allocate(3 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                bytes.putInt(interval.months()).putInt(interval.days()).putInt((int)
                        (interval.nanos() / NANOS_PER_MILLI));
                return createFixed(schema, bytes.array());
            };
        } else if (schema.getType() != Schema.Type.RECORD
                || !schema.getFields().stream()
                        .map(Schema.Field::name)
                        .toList()
                        .equals(List.of("months", "days", "nanos"))) {
            return null;
        }
        return (vector, row) -> {
            Interval interval = (Interval) getValue(DataType.INTERVAL, vector, row);
            GenericData.Record record = new GenericData.Record(schema);
            record.put(0, interval.months());
            record.put(1, interval.days());
            record.put(2, interval.nanos());
            return record;
        };
    }

    private static @Nullable DatumReader findTimeReader(Schema schema) {
        return switch (schema.getLogicalType()) {
            case LogicalTypes.TimeMillis _ ->
                (vector, row) -> (int) getTimeInUnits(vector, row, NANOS_PER_MILLI, schema);
            case LogicalTypes.TimeMicros _ -> (vector, row) -> getTimeInUnits(vector, row, NANOS_PER_MICRO, schema);
            case null -> schema.getType() == Schema.Type.LONG ? ScalarReaders::getLong : null;
            default -> null;
        };
    }

    private static long getTimeInUnits(FlatVector vector, int row, long nanosPerUnit, Schema schema) {
        long nanos = getLong(vector, row);
        if (nanos % nanosPerUnit != 0) {
            throw createValueError(
                    getValue(DataType.TIME, vector, row),
                    "is more precise than Avro's " + schema.getLogicalType().getName()
                            + "; round it with a cast to time(p) in a query");
        }
        return nanos / nanosPerUnit;
    }

    private static @Nullable DatumReader findTimestampReader(DataType type, Schema schema) {
        if (!SchemaDeriver.getTimestampType(type).equals(schema.getLogicalType())) {
            return null;
        }
        return (vector, row) -> InfiniteTimes.narrowToLong(type, (LongVector) vector, row);
    }
}

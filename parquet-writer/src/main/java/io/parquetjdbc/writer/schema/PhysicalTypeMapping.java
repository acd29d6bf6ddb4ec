package io.parquetjdbc.writer.schema;

import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.math.BigInteger;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Maps a non-nested SQL type to its Parquet physical type.
 *
 * @param width the byte width of a value: 0 for BOOLEAN and BYTE_ARRAY
 * @param preservedType null if this is the default for {@code type}
 * @param finiteOnly whether NaN and the infinities are invalid, as in a FINITE_VECTOR
 */
public record PhysicalTypeMapping(
        DataType type,
        PhysicalType physicalType,
        int width,
        @Nullable PreservedType preservedType,
        boolean finiteOnly) {
    private static final int MAX_INT32_PRECISION = 9;

    private PhysicalTypeMapping(DataType type, PhysicalType physicalType, int width) {
        this(type, physicalType, width, null, false);
    }

    static PhysicalTypeMapping of(
            DataType type, boolean int96Timestamps, @Nullable PreservedType preservedType, boolean finiteOnly) {
        PhysicalTypeMapping defaultMapping = of(type, int96Timestamps);
        // The caller's explicit choice of INT96 replaces a 12-byte timestamp.
        if (preservedType == null
                || (preservedType instanceof PreservedType.Timestamp96
                        && defaultMapping.physicalType == PhysicalType.INT96)) {
            return new PhysicalTypeMapping(type, defaultMapping.physicalType, defaultMapping.width, null, finiteOnly);
        }
        PhysicalTypeMapping layout = switch (preservedType) {
            case PreservedType.Unsigned(int bitWidth) -> ofInteger(type, bitWidth > Integer.SIZE);
            case PreservedType.Time time -> ofInteger(type, time.scale() > 3);
            case PreservedType.Duration _, PreservedType.Period _ -> ofInteger(type, true);
            case PreservedType.Float16 _ -> ofFixedLength(type, 2);
            case PreservedType.Timestamp96 _ -> ofFixedLength(type, 12);
            case PreservedType.Int128 _ -> ofFixedLength(type, 16);
            case PreservedType.FixedBinary(int length) -> ofFixedLength(type, length);
            case PreservedType.Opaque opaque when opaque.length() > 0 -> ofFixedLength(type, opaque.length());
            default -> defaultMapping;
        };
        return new PhysicalTypeMapping(type, layout.physicalType, layout.width, preservedType, finiteOnly);
    }

    /** Returns this mapping with the physical type of {@code template}, if that is a decimal or INT96 of the same SQL type. */
    PhysicalTypeMapping adoptLayout(@Nullable ColumnDescriptor template) {
        if (template == null || preservedType != null || !template.type().equals(type)) {
            return this;
        } else if (template.physicalType() == PhysicalType.INT96) {
            return of(type, /* int96Timestamps= */ true);
        } else if (type.kind() != Kind.DECIMAL || type.isStoredAsBytes()) {
            return this;
        } else if (template.physicalType() == PhysicalType.INT64 && physicalType == PhysicalType.INT32) {
            return ofInteger(type, true);
        }
        boolean holdsAllValues =
                template.typeLength() >= getDecimalWidth(type) && template.typeLength() <= 2 * Long.BYTES;
        return holdsAllValues ? ofFixedLength(type, template.typeLength()) : this;
    }

    private static int getDecimalWidth(DataType type) {
        return BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
    }

    private static PhysicalTypeMapping ofInteger(DataType type, boolean int64) {
        return int64
                ? new PhysicalTypeMapping(type, PhysicalType.INT64, 8)
                : new PhysicalTypeMapping(type, PhysicalType.INT32, 4);
    }

    private static PhysicalTypeMapping ofFixedLength(DataType type, int length) {
        return new PhysicalTypeMapping(type, PhysicalType.FIXED_LEN_BYTE_ARRAY, length);
    }

    private static PhysicalTypeMapping of(DataType type, boolean int96Timestamps) {
        if (int96Timestamps && type.equals(DataType.timestamp(9))) {
            return new PhysicalTypeMapping(type, PhysicalType.INT96, 12);
        }
        return switch (type.kind()) {
            case BOOLEAN -> new PhysicalTypeMapping(type, PhysicalType.BOOLEAN, 0);
            case NULL, TINYINT, SMALLINT, INTEGER, DATE -> new PhysicalTypeMapping(type, PhysicalType.INT32, 4);
            case BIGINT, TIME, TIMESTAMP, TIMESTAMP_TZ -> new PhysicalTypeMapping(type, PhysicalType.INT64, 8);
            case REAL -> new PhysicalTypeMapping(type, PhysicalType.FLOAT, 4);
            case DOUBLE -> new PhysicalTypeMapping(type, PhysicalType.DOUBLE, 8);
            case VARCHAR, VARBINARY -> new PhysicalTypeMapping(type, PhysicalType.BYTE_ARRAY, 0);
            case UUID -> new PhysicalTypeMapping(type, PhysicalType.FIXED_LEN_BYTE_ARRAY, 16);
            case INTERVAL -> new PhysicalTypeMapping(type, PhysicalType.FIXED_LEN_BYTE_ARRAY, 12);
            case DECIMAL -> ofDecimal(type);
            case VARIANT, ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type + " is not flat");
        };
    }

    private static PhysicalTypeMapping ofDecimal(DataType type) {
        if (type.precision() <= MAX_INT32_PRECISION) {
            return new PhysicalTypeMapping(type, PhysicalType.INT32, 4);
        } else if (type.precision() <= DataType.LONG_DIGITS) {
            return new PhysicalTypeMapping(type, PhysicalType.INT64, 8);
        }
        return ofFixedLength(type, getDecimalWidth(type));
    }

    public boolean isInteger() {
        return physicalType == PhysicalType.INT32 || physicalType == PhysicalType.INT64;
    }

    /** Whether the values have an order that the format defines and the writer computes, so that they get bounds. */
    public boolean isOrdered() {
        if (preservedType == null) {
            return physicalType != PhysicalType.INT96 && type.kind() != Kind.INTERVAL && type.kind() != Kind.NULL;
        }
        return !(preservedType instanceof PreservedType.Opaque
                || preservedType instanceof PreservedType.Int128
                || preservedType instanceof PreservedType.Timestamp96);
    }
}

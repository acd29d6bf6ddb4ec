package io.parquetjdbc.iceberg;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts Iceberg's types to the driver's. */
final class IcebergTypes {

    private IcebergTypes() {}

    static DataType toDataType(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> DataType.BOOLEAN;
            case INTEGER -> DataType.INTEGER;
            case LONG -> DataType.BIGINT;
            case FLOAT -> DataType.REAL;
            case DOUBLE -> DataType.DOUBLE;
            case DECIMAL -> toDecimalType((Types.DecimalType) type);
            case DATE -> DataType.DATE;
            case TIME -> DataType.TIME;
            case TIMESTAMP -> toTimestampType(((Types.TimestampType) type).shouldAdjustToUTC(), 6);
            case TIMESTAMP_NANO -> toTimestampType(((Types.TimestampNanoType) type).shouldAdjustToUTC(), 9);
            case STRING -> DataType.VARCHAR;
            case UUID -> DataType.UUID;
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> DataType.VARBINARY;
            case VARIANT -> DataType.VARIANT;
            case UNKNOWN -> DataType.NULL;
            case LIST -> DataType.array(toDataType(type.asListType().elementType()));
            case MAP ->
                DataType.map(
                        toDataType(type.asMapType().keyType()),
                        toDataType(type.asMapType().valueType()));
            case STRUCT ->
                DataType.nested(
                        Kind.STRUCT,
                        type.asStructType().fields().stream()
                                .map(field -> new Field(field.name(), toDataType(field.type()), true))
                                .toList());
        };
    }

    private static DataType toDecimalType(Types.DecimalType type) {
        if (type.precision() < 1 || type.scale() < 0 || type.scale() > type.precision()) {
            throw ParquetException.unsupported("the type " + type + " is not supported");
        }
        return DataType.decimal(type.precision(), type.scale());
    }

    private static DataType toTimestampType(boolean isInstant, int fractionDigits) {
        return isInstant ? DataType.timestampTz(fractionDigits) : DataType.timestamp(fractionDigits);
    }
}

package io.parquetjdbc.writer.schema;

import static io.parquetjdbc.reader.format.ThriftReader.STRUCT;

import io.parquetjdbc.reader.format.ConvertedTypeId;
import io.parquetjdbc.reader.format.LogicalTypeId;
import io.parquetjdbc.reader.format.ThriftFields.LogicalTypeField;
import io.parquetjdbc.reader.format.ThriftFields.SchemaElementField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Annotates a schema element with its logical type and, for old readers, its converted type. */
final class LogicalTypeWriter {
    /** Pairs of a {@code LogicalType} member id and a {@code ConvertedType} code. Either is -1 if there is none. */
    private enum LogicalTypeCode {
        STRING(LogicalTypeId.STRING, ConvertedTypeId.UTF8),
        MAP(LogicalTypeId.MAP, ConvertedTypeId.MAP),
        LIST(LogicalTypeId.LIST, ConvertedTypeId.LIST),
        DECIMAL(LogicalTypeId.DECIMAL, ConvertedTypeId.DECIMAL),
        DATE(LogicalTypeId.DATE, ConvertedTypeId.DATE),
        TIME_NANOS(LogicalTypeId.TIME, -1),
        TIMESTAMP_MILLIS(LogicalTypeId.TIMESTAMP, ConvertedTypeId.TIMESTAMP_MILLIS),
        TIMESTAMP_MICROS(LogicalTypeId.TIMESTAMP, ConvertedTypeId.TIMESTAMP_MICROS),
        TIMESTAMP_NANOS(LogicalTypeId.TIMESTAMP, -1),
        INT_8(LogicalTypeId.INTEGER, ConvertedTypeId.INT_8),
        INT_16(LogicalTypeId.INTEGER, ConvertedTypeId.INT_16),
        ALWAYS_NULL(LogicalTypeId.UNKNOWN, -1),
        JSON(LogicalTypeId.JSON, ConvertedTypeId.JSON),
        UUID(LogicalTypeId.UUID, -1),
        VARIANT(LogicalTypeId.VARIANT, -1),
        INTERVAL(-1, ConvertedTypeId.INTERVAL);

        final int logicalTypeId;
        final int convertedTypeId;

        LogicalTypeCode(int logicalTypeId, int convertedTypeId) {
            this.logicalTypeId = logicalTypeId;
            this.convertedTypeId = convertedTypeId;
        }
    }

    private LogicalTypeWriter() {}

    static ThriftStruct annotate(ThriftStruct element, DataType type) {
        LogicalTypeCode typeCode = findTypeCode(type);
        if (typeCode != null && typeCode.logicalTypeId >= 0) {
            element.set(
                    SchemaElementField.LOGICAL_TYPE,
                    new ThriftStruct().set(STRUCT + typeCode.logicalTypeId, buildParameters(type)));
        }
        if (typeCode != null && typeCode.convertedTypeId >= 0) {
            element.set(SchemaElementField.CONVERTED_TYPE, typeCode.convertedTypeId);
        }
        if (typeCode == LogicalTypeCode.DECIMAL) {
            element.set(SchemaElementField.SCALE, type.scale()).set(SchemaElementField.PRECISION, type.precision());
        }
        return element;
    }

    private static @Nullable LogicalTypeCode findTypeCode(DataType type) {
        return switch (type.kind()) {
            case NULL -> LogicalTypeCode.ALWAYS_NULL;
            case TINYINT -> LogicalTypeCode.INT_8;
            case SMALLINT -> LogicalTypeCode.INT_16;
            case DECIMAL -> LogicalTypeCode.DECIMAL;
            case VARCHAR -> type.isJson() ? LogicalTypeCode.JSON : LogicalTypeCode.STRING;
            case UUID -> LogicalTypeCode.UUID;
            case VARIANT -> LogicalTypeCode.VARIANT;
            case INTERVAL -> LogicalTypeCode.INTERVAL;
            case DATE -> LogicalTypeCode.DATE;
            case TIME -> LogicalTypeCode.TIME_NANOS;
            case TIMESTAMP, TIMESTAMP_TZ ->
                switch (type.scale()) {
                    case 3 -> LogicalTypeCode.TIMESTAMP_MILLIS;
                    case 6 -> LogicalTypeCode.TIMESTAMP_MICROS;
                    default -> LogicalTypeCode.TIMESTAMP_NANOS;
                };
            case ARRAY -> LogicalTypeCode.LIST;
            case MAP -> LogicalTypeCode.MAP;
            default -> null;
        };
    }

    private static ThriftStruct buildParameters(DataType type) {
        ThriftStruct parameters = new ThriftStruct();
        return switch (type.kind()) {
            case DECIMAL ->
                parameters
                        .set(LogicalTypeField.DECIMAL_SCALE, type.scale())
                        .set(LogicalTypeField.DECIMAL_PRECISION, type.precision());
            case TINYINT, SMALLINT ->
                parameters
                        .set(LogicalTypeField.INTEGER_BIT_WIDTH, type.kind() == Kind.TINYINT ? Byte.SIZE : Short.SIZE)
                        .set(LogicalTypeField.INTEGER_IS_SIGNED, true);
            case TIME, TIMESTAMP, TIMESTAMP_TZ ->
                parameters
                        .set(LogicalTypeField.TIME_IS_ADJUSTED_TO_UTC, type.kind() == Kind.TIMESTAMP_TZ)
                        .set(LogicalTypeField.TIME_UNIT, ThriftStruct.ofUnion(STRUCT + type.scale() / 3));
            case VARIANT -> parameters.set(LogicalTypeField.VARIANT_SPECIFICATION_VERSION, 1);
            default -> parameters;
        };
    }
}

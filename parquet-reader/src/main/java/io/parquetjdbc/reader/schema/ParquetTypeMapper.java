package io.parquetjdbc.reader.schema;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation.LogicalTypeKind;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Maps the physical and logical types of leaf columns to SQL types. */
final class ParquetTypeMapper {
    /** Far above any writer's limit (Arrow stops at 76), and low enough to keep conversions cheap. */
    private static final int MAX_DECIMAL_DIGITS = 1000;

    private ParquetTypeMapper() {}

    static ColumnDescriptor createColumnDescriptor(
            SchemaElement element,
            int index,
            String path,
            int maxDefinitionLevel,
            int maxRepetitionLevel,
            Map<String, String> keyValueMetadata) {
        PhysicalType physicalType = requireNonNull(element.physicalType());
        int typeLength = switch (physicalType) {
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.typeLength();
            default -> 0;
        };
        if (typeLength < 0) {
            throw ParquetException.corrupt("column " + path + " has the negative type_length " + typeLength);
        }
        LogicalTypeAnnotation annotation = element.annotation();
        DataType type = findAnnotatedType(physicalType, typeLength, annotation);
        if (type == null) {
            type = getDefaultType(physicalType);
            boolean preservesSortOrder =
                    annotation.kind() == LogicalTypeKind.NONE || annotation.kind() == LogicalTypeKind.BSON;
            annotation = preservesSortOrder ? annotation : new LogicalTypeAnnotation(LogicalTypeKind.OPAQUE, 0, 0);
        }
        if (type.kind() == Kind.VARCHAR && "JSON".equals(element.getLogicalTypeName())) {
            type = keyValueMetadata.containsKey(SchemaReader.JSONB_KEY_PREFIX + path) ? DataType.JSONB : DataType.JSON;
        }
        WriterSemantics semantics =
                CalendarMetadata.findSemantics(keyValueMetadata, type, physicalType == PhysicalType.INT96);
        return new ColumnDescriptor(
                index,
                path,
                physicalType,
                typeLength,
                annotation,
                type,
                maxDefinitionLevel,
                maxRepetitionLevel,
                semantics);
    }

    private static DataType getDefaultType(PhysicalType physicalType) {
        return switch (physicalType) {
            case BOOLEAN -> DataType.BOOLEAN;
            case INT32 -> DataType.INTEGER;
            case INT64 -> DataType.BIGINT;
            case INT96 -> DataType.timestamp(9);
            case FLOAT -> DataType.REAL;
            case DOUBLE -> DataType.DOUBLE;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> DataType.VARBINARY;
        };
    }

    /** Returns the SQL type that {@code annotation} specifies, or null if it does not apply to {@code physicalType}. */
    private static @Nullable DataType findAnnotatedType(
            PhysicalType physicalType, int typeLength, LogicalTypeAnnotation annotation) {
        boolean isInteger = physicalType == PhysicalType.INT32 || physicalType == PhysicalType.INT64;
        boolean isFixedLength = physicalType == PhysicalType.FIXED_LEN_BYTE_ARRAY;
        boolean isBinary = isFixedLength || physicalType == PhysicalType.BYTE_ARRAY;
        boolean canStoreTimestamp = physicalType == PhysicalType.INT64 || (isFixedLength && typeLength == 12);
        int bitWidth = physicalType == PhysicalType.INT64 ? 64 : Math.min(32, annotation.precision());
        return switch (annotation.kind()) {
            case TEXT -> isBinary ? DataType.VARCHAR : null;
            case DECIMAL -> isInteger || isBinary ? createDecimalType(annotation) : null;
            case DATE -> physicalType == PhysicalType.INT32 ? DataType.DATE : null;
            case TIME -> isInteger ? DataType.TIME : null;
            case LOCAL_TIMESTAMP -> canStoreTimestamp ? DataType.timestamp(annotation.scale()) : null;
            case UTC_TIMESTAMP -> canStoreTimestamp ? DataType.timestampTz(annotation.scale()) : null;
            case SIGNED -> isInteger ? findSignedIntegerType(bitWidth) : null;
            case UNSIGNED -> isInteger ? findSignedIntegerType(2 * bitWidth) : null;
            case ALWAYS_NULL -> DataType.NULL;
            case UUID -> isFixedLength && typeLength == 16 ? DataType.UUID : null;
            case FLOAT16 -> isFixedLength && typeLength == 2 ? DataType.REAL : null;
            case INTERVAL -> isFixedLength && typeLength == 12 ? DataType.INTERVAL : null;
            default -> null;
        };
    }

    private static @Nullable DataType findSignedIntegerType(int bitWidth) {
        return switch (bitWidth) {
            case 8 -> DataType.TINYINT;
            case 16 -> DataType.SMALLINT;
            case 32 -> DataType.INTEGER;
            case 64 -> DataType.BIGINT;
            case 128 -> DataType.decimal(20, 0);
            default -> null;
        };
    }

    private static DataType createDecimalType(LogicalTypeAnnotation annotation) {
        int precision = Math.max(annotation.precision(), annotation.scale());
        if (precision < 1 || precision > MAX_DECIMAL_DIGITS || annotation.scale() < 0) {
            throw ParquetException.corrupt("its schema has the invalid type DECIMAL(" + annotation.precision() + ","
                    + annotation.scale() + ")");
        }
        return DataType.decimal(precision, annotation.scale());
    }
}

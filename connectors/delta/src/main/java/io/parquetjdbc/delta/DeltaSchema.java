package io.parquetjdbc.delta;

import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.parquetjdbc.catalog.mapping.FieldMapper;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.List;
import java.util.Locale;

/** Maps the columns of a Delta table to the driver's types and to the columns of its data files. */
record DeltaSchema(StructType struct, DeltaSchema.ColumnMappingMode mapping, List<MappedField> fields) {
    enum ColumnMappingMode {
        NONE,
        NAME,
        ID
    }

    DeltaSchema(StructType struct, ColumnMappingMode mapping) {
        this(struct, mapping, mapFields(struct, mapping));
    }

    List<Field> toFields() {
        return toFields(struct);
    }

    private static List<Field> toFields(StructType struct) {
        return struct.fields().stream()
                .map(field -> new Field(field.getName(), toDataType(field.getDataType()), true))
                .toList();
    }

    private static DataType toDataType(io.delta.kernel.types.DataType type) {
        return switch (type) {
            case StructType struct -> DataType.nested(Kind.STRUCT, toFields(struct));
            case ArrayType array -> DataType.array(toDataType(array.getElementType()));
            case MapType map -> DataType.map(toDataType(map.getKeyType()), toDataType(map.getValueType()));
            case DecimalType decimal -> DataType.decimal(decimal.getPrecision(), decimal.getScale());
            default -> mapPrimitiveType(type);
        };
    }

    private static DataType mapPrimitiveType(io.delta.kernel.types.DataType type) {
        return switch (type.toString().toLowerCase(Locale.ROOT).replaceFirst("\\W.*", "")) {
            case "boolean" -> DataType.BOOLEAN;
            case "byte" -> DataType.TINYINT;
            case "short" -> DataType.SMALLINT;
            case "integer" -> DataType.INTEGER;
            case "long" -> DataType.BIGINT;
            case "float" -> DataType.REAL;
            case "double" -> DataType.DOUBLE;
            case "string" -> DataType.VARCHAR;
            case "binary", "geometry", "geography" -> DataType.VARBINARY;
            case "date" -> DataType.DATE;
            case "timestamp" -> DataType.timestampTz(6);
            case "timestamp_ntz" -> DataType.timestamp(6);
            case "void" -> DataType.NULL;
            case "variant" -> DataType.VARIANT;
            default -> throw ParquetException.unsupported("the type " + type + " is not supported");
        };
    }

    /** Returns the name that the log uses for the partition values and statistics of {@code field}. */
    String getPhysicalName(StructField field) {
        return getPhysicalName(field, mapping);
    }

    private static String getPhysicalName(StructField field, ColumnMappingMode mapping) {
        return isMapped(field, mapping) ? ColumnMapping.getPhysicalName(field) : field.getName();
    }

    /** Column mapping does not descend into a user-defined type, whose fields have no physical names. */
    private static boolean isMapped(StructField field, ColumnMappingMode mapping) {
        return mapping != ColumnMappingMode.NONE
                && field.getMetadata().contains(ColumnMapping.COLUMN_MAPPING_PHYSICAL_NAME_KEY);
    }

    private static List<MappedField> mapFields(StructType struct, ColumnMappingMode mapping) {
        return struct.fields().stream()
                .map(field -> {
                    boolean usesId = mapping == ColumnMappingMode.ID && isMapped(field, mapping);
                    return new MappedField(
                            field.getName(),
                            toDataType(field.getDataType()),
                            usesId ? ColumnMapping.getColumnId(field) : -1,
                            usesId ? List.of() : List.of(getPhysicalName(field, mapping)),
                            mapChildren(field.getDataType(), mapping),
                            null);
                })
                .toList();
    }

    private static List<MappedField> mapChildren(io.delta.kernel.types.DataType type, ColumnMappingMode mapping) {
        return switch (type) {
            case StructType struct -> mapFields(struct, mapping);
            case ArrayType array -> mapFields(new StructType().add("element", array.getElementType()), mapping);
            case MapType map ->
                mapFields(new StructType().add("key", map.getKeyType()).add("value", map.getValueType()), mapping);
            default -> List.of();
        };
    }

    ColumnSource getColumnSource(ParquetFile file, int columnIndex) {
        FieldMapper mapper = new FieldMapper(file, "Delta");
        MappedField field = fields.get(columnIndex);
        if (field.fieldId() >= 0 && !mapper.hasFieldIds()) {
            throw ParquetException.corrupt(
                    file.getStoredFile().location() + " has no field ids, by which its Delta table maps columns");
        }
        return mapper.getColumnSource(field);
    }
}

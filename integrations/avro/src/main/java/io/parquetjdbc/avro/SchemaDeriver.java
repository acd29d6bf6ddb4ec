package io.parquetjdbc.avro;

import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Derives Avro types from SQL types, with parquet-java's mapping wherever that preserves the values. A column's {@link ParquetField},
 * if it has one, adds what a SQL type omits: required nested fields, fixed lengths, the unit of a time, and the names of groups.
 */
final class SchemaDeriver {
    private static final int PARQUET_INTERVAL_BYTES = 12;

    private final AvroNames names;
    private final List<SchemaElement> fileSchema;

    /** @param fileSchema the elements that the {@link ParquetField}s refer to */
    SchemaDeriver(AvroNames names, List<SchemaElement> fileSchema) {
        this.names = names;
        this.fileSchema = fileSchema;
    }

    /** Returns the field {@code avroName} for {@code field}, whose declaration in the file is {@code source}. */
    Schema.Field deriveField(String avroName, Field field, @Nullable ParquetField source) {
        Schema schema = deriveNullableSchema(field, source);
        Schema.Field avroField =
                new Schema.Field(avroName, schema, null, schema.isNullable() ? JsonProperties.NULL_VALUE : null);
        if (!avroName.equals(field.name())) {
            avroField.addProp(AvroNames.ORIGINAL_NAME_PROPERTY, field.name());
        }
        return avroField;
    }

    private Schema deriveNullableSchema(Field field, @Nullable ParquetField source) {
        boolean hasElement = source != null && source.schemaIndex() >= 0;
        String name = source != null && hasElement
                ? fileSchema.get(source.schemaIndex()).name()
                : field.name();
        Schema schema = deriveSchema(name, field.type(), source);
        boolean isNullable = source == null ? field.nullable() : source.field().nullable();
        return isNullable && !schema.isNullable()
                ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema)
                : schema;
    }

    private Schema deriveSchema(String name, DataType type, @Nullable ParquetField source) {
        ColumnDescriptor leaf = source == null ? null : source.leaf();
        int fixedLength =
                leaf != null && leaf.physicalType() == PhysicalType.FIXED_LEN_BYTE_ARRAY ? leaf.typeLength() : 0;
        return switch (type.kind()) {
            case NULL -> Schema.create(Schema.Type.NULL);
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case TINYINT, SMALLINT, INTEGER -> Schema.create(Schema.Type.INT);
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case REAL -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case DECIMAL -> deriveDecimalSchema(name, type, fixedLength);
            case VARCHAR, VARIANT -> Schema.create(type.isJson() ? Schema.Type.BYTES : Schema.Type.STRING);
            case VARBINARY -> deriveBinarySchema(name, fixedLength);
            case UUID -> annotateType(Schema.Type.STRING, LogicalTypes.uuid());
            case INTERVAL ->
                fixedLength == PARQUET_INTERVAL_BYTES
                        ? deriveBinarySchema(name, fixedLength)
                        : SchemaBuilder.record(names.assignTypeName(name))
                                .fields()
                                .requiredInt("months")
                                .requiredInt("days")
                                .requiredLong("nanos")
                                .endRecord();
            case DATE -> annotateType(Schema.Type.INT, LogicalTypes.date());
            case TIME -> deriveTimeSchema(leaf == null ? 6 : leaf.annotation().scale());
            case TIMESTAMP, TIMESTAMP_TZ -> annotateType(Schema.Type.LONG, getTimestampType(type));
            case ARRAY ->
                Schema.createArray(deriveNullableSchema(type.children().getFirst(), findChild(source, 0)));
            case MAP ->
                type.child(0).kind() == Kind.VARCHAR
                        ? Schema.createMap(deriveNullableSchema(type.children().get(1), findChild(source, 1)))
                        : Schema.createArray(deriveRecordSchema(name, type, source));
            case STRUCT -> deriveRecordSchema(name, type, source);
        };
    }

    private static @Nullable ParquetField findChild(@Nullable ParquetField parent, int index) {
        return parent == null || index >= parent.children().size()
                ? null
                : parent.children().get(index);
    }

    private Schema deriveRecordSchema(String name, DataType type, @Nullable ParquetField source) {
        String fullName = names.assignTypeName(name);
        List<String> fieldNames = AvroNames.assignFieldNames(
                type.children().stream().map(Field::name).toList());
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = 0; i < fieldNames.size(); i++) {
            fields.add(deriveField(fieldNames.get(i), type.children().get(i), findChild(source, i)));
        }
        return Schema.createRecord(fullName, null, null, false, fields);
    }

    private Schema deriveBinarySchema(String name, int fixedLength) {
        return fixedLength == 0
                ? Schema.create(Schema.Type.BYTES)
                : Schema.createFixed(names.assignTypeName(name), null, null, fixedLength);
    }

    /** Avro rejects a fixed type with too few bytes for the precision, as an Arrow 128-bit integer has. */
    private Schema deriveDecimalSchema(String name, DataType type, int fixedLength) {
        boolean fitsFixedLength = type.precision() <= Math.log10(2) * (Byte.SIZE * (double) fixedLength - 1);
        return LogicalTypes.decimal(type.precision(), type.scale())
                .addToSchema(deriveBinarySchema(name, fitsFixedLength ? fixedLength : 0));
    }

    /** Avro has no logical type for a time in nanoseconds. */
    private static Schema deriveTimeSchema(int fractionDigits) {
        return switch (fractionDigits) {
            case 3 -> annotateType(Schema.Type.INT, LogicalTypes.timeMillis());
            case 6 -> annotateType(Schema.Type.LONG, LogicalTypes.timeMicros());
            default -> Schema.create(Schema.Type.LONG);
        };
    }

    static LogicalType getTimestampType(DataType type) {
        boolean isInstant = type.kind() == Kind.TIMESTAMP_TZ;
        return switch (type.scale()) {
            case 3 -> isInstant ? LogicalTypes.timestampMillis() : LogicalTypes.localTimestampMillis();
            case 6 -> isInstant ? LogicalTypes.timestampMicros() : LogicalTypes.localTimestampMicros();
            default -> isInstant ? LogicalTypes.timestampNanos() : LogicalTypes.localTimestampNanos();
        };
    }

    private static Schema annotateType(Schema.Type type, LogicalType logicalType) {
        return logicalType.addToSchema(Schema.create(type));
    }
}

package io.parquetjdbc.avro;

import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the Avro schema of rows. Each column takes the first of these that describes it in every file: its field in the stored Avro
 * schema, its Parquet declaration, and its SQL type.
 */
final class RowSchemaResolver {
    private static final String DEFAULT_RECORD_NAME = "Row";

    private @Nullable ParquetFile firstFile;
    private boolean hasOneParquetSchema = true;
    private boolean hasOneAvroSchema = true;

    private RowSchemaResolver() {}

    /** Returns the schema of {@code columns} that come from no file. */
    static Schema deriveSchema(List<Field> columns) {
        return new RowSchemaResolver().createSchema(columns);
    }

    /** Returns the schema of the columns that {@code reader} selects. It reads the footer of each file. */
    static Schema resolveSchema(ParquetReader reader) {
        RowSchemaResolver resolver = new RowSchemaResolver();
        reader.forEachFile(resolver::addFile);
        return resolver.createSchema(reader.columns());
    }

    private void addFile(ParquetFile file) {
        if (firstFile == null) {
            firstFile = file;
        }
        hasOneParquetSchema &=
                file.getFooter().schema().equals(firstFile.getFooter().schema());
        hasOneAvroSchema &= Objects.equals(findStoredSchemaText(file), findStoredSchemaText(firstFile));
    }

    /** Early versions of parquet-avro used the second key. */
    private static @Nullable String findStoredSchemaText(ParquetFile file) {
        Map<String, String> metadata = file.getFooter().keyValueMetadata();
        return metadata.getOrDefault("parquet.avro.schema", metadata.get("avro.schema"));
    }

    /** Returns null if the files store no record schema, a malformed one or different ones. Their rows are readable without it. */
    private @Nullable Schema parseStoredSchema(Schema.Parser parser) {
        String text =
                firstFile != null && hasOneParquetSchema && hasOneAvroSchema ? findStoredSchemaText(firstFile) : null;
        try {
            Schema schema = text == null ? null : parser.parse(text);
            return schema != null && schema.getType() == Schema.Type.RECORD ? schema : null;
        } catch (RuntimeException | StackOverflowError _) {
            return null;
        }
    }

    private Schema createSchema(List<Field> columns) {
        Schema.Parser parser = new Schema.Parser();
        Schema storedSchema = parseStoredSchema(parser);
        if (storedSchema != null && RecordReader.find(columns, storedSchema) != null) {
            return storedSchema;
        }
        List<SchemaElement> fileSchema = List.of();
        Map<Field, ParquetField> sources = new HashMap<>();
        if (firstFile != null && hasOneParquetSchema) {
            fileSchema = firstFile.getFooter().schema();
            firstFile.getColumns().forEach(source -> sources.put(source.field(), source));
        }
        AvroNames names = new AvroNames(
                storedSchema == null ? Set.of() : parser.getTypes().keySet());
        String recordName = storedSchema != null
                ? storedSchema.getFullName()
                : names.assignRootName(
                        fileSchema.isEmpty()
                                ? DEFAULT_RECORD_NAME
                                : fileSchema.getFirst().name());
        SchemaDeriver deriver = new SchemaDeriver(names, fileSchema);
        List<String> fieldNames =
                AvroNames.assignFieldNames(columns.stream().map(Field::name).toList());
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            Schema.Field storedField = storedSchema == null ? null : storedSchema.getField(fieldNames.get(i));
            fields.add(
                    storedField != null && describesColumn(storedField, column)
                            ? new Schema.Field(storedField, storedField.schema())
                            : deriver.deriveField(fieldNames.get(i), column, sources.get(column)));
        }
        return Schema.createRecord(recordName, null, null, false, fields);
    }

    private static boolean describesColumn(Schema.Field field, Field column) {
        return AvroNames.getOriginalName(field).equals(column.name())
                && DatumReaders.findReader(column.type(), field.schema()) != null;
    }
}

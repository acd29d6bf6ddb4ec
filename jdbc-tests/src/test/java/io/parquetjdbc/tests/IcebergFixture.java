package io.parquetjdbc.tests;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.IcebergTableWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** An Iceberg table that iceberg-core commits and whose files parquet-java writes. Rows have the form that {@link Fixture} takes. */
public final class IcebergFixture {
    public final Table table;
    private final Path directory;
    private int fileCount;

    /** Creates the table. {@code properties} alternate between names and values. */
    public IcebergFixture(
            Path directory,
            int formatVersion,
            List<NestedField> columns,
            UnaryOperator<PartitionSpec.Builder> partitioning,
            String... properties) {
        Schema schema = new Schema(columns);
        Map<String, String> allProperties =
                new HashMap<>(Map.of(TableProperties.FORMAT_VERSION, String.valueOf(formatVersion)));
        for (int i = 0; i < properties.length; i += 2) {
            allProperties.put(properties[i], properties[i + 1]);
        }
        this.directory = directory;
        this.table = IcebergTableWriter.createTable(
                directory,
                schema,
                partitioning.apply(PartitionSpec.builderFor(schema)).build(),
                allProperties);
    }

    /** Returns optional columns from definitions such as {@code id long}. */
    public static List<NestedField> parseColumns(String... definitions) {
        return IntStream.range(0, definitions.length)
                .mapToObj(i -> {
                    String[] parts = definitions[i].split(" ", 2);
                    return NestedField.optional(i + 1, parts[0], Types.fromPrimitiveString(parts[1]));
                })
                .toList();
    }

    /** Commits a file of {@code rows}, which belong to one partition. */
    public DataFile appendRows(List<?>... rows) {
        DataFile file = writeDataFile(List.of(rows));
        table.newFastAppend().appendFile(file).commit();
        return file;
    }

    /** Writes a file with the current schema and spec, and without metrics. */
    public DataFile writeDataFile(List<? extends List<?>> rows) {
        return describeDataFile(writeFile(table.schema(), rows), rows.getFirst())
                .withRecordCount(rows.size())
                .build();
    }

    /** Describes {@code file}, whether or not it exists, as one row in the partition of {@code row}. */
    public DataFiles.Builder describeDataFile(Path file, List<?> row) {
        return DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(1)
                .withPartition(computePartition(row));
    }

    /** Returns the metrics of a file of one row, for one {@code column} without NULLs. {@code nanCount} may be null. */
    public Metrics createMetrics(String column, Object min, Object max, Long nanCount) {
        NestedField field = table.schema().findField(column);
        int id = field.fieldId();
        return new Metrics(
                1L,
                null,
                null,
                Map.of(id, 0L),
                nanCount == null ? null : Map.of(id, nanCount),
                Map.of(id, Conversions.toByteBuffer(field.type(), min)),
                Map.of(id, Conversions.toByteBuffer(field.type(), max)));
    }

    @SuppressWarnings("unchecked")
    private StructLike computePartition(List<?> row) {
        PartitionData partition = new PartitionData(table.spec().partitionType());
        for (int i = 0; i < partition.size(); i++) {
            PartitionField field = table.spec().fields().get(i);
            NestedField source = table.schema().findField(field.sourceId());
            Object value = row.get(table.schema().columns().indexOf(source));
            if (value instanceof byte[] bytes) {
                value = ByteBuffer.wrap(bytes);
            } else if (value instanceof Long unscaled && source.type() instanceof Types.DecimalType decimal) {
                value = BigDecimal.valueOf(unscaled, decimal.scale());
            }
            partition.set(
                    i,
                    ((Transform<Object, Object>) field.transform())
                            .bind(source.type())
                            .apply(value));
        }
        return partition;
    }

    /** Writes a position delete file in the partition of {@code sibling}. Each row is a path and a position. */
    public DeleteFile writePositionDeletes(DataFile sibling, List<?>... rows) {
        Schema schema = new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
        return describeDeleteFile(sibling, schema, List.of(rows))
                .ofPositionDeletes()
                .build();
    }

    /** Writes an equality delete file in the partition of {@code sibling}, or without a partition if it is null. */
    public DeleteFile writeEqualityDeletes(DataFile sibling, List<String> keyNames, List<? extends List<?>> rows) {
        int[] fieldIds = keyNames.stream()
                .mapToInt(name -> table.schema().findField(name).fieldId())
                .toArray();
        return describeDeleteFile(sibling, table.schema().select(keyNames), rows)
                .ofEqualityDeletes(fieldIds)
                .build();
    }

    private FileMetadata.Builder describeDeleteFile(DataFile sibling, Schema schema, List<? extends List<?>> rows) {
        Path file = writeFile(schema, rows);
        FileMetadata.Builder builder = sibling == null
                ? FileMetadata.deleteFileBuilder(table.spec())
                : FileMetadata.deleteFileBuilder(table.specs().get(sibling.specId()))
                        .withPartition(sibling.partition());
        return builder.withPath(file.toString())
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(rows.size());
    }

    public void commitDeletes(DeleteFile file) {
        table.newRowDelta().addDeletes(file).commit();
    }

    public Path writeFile(Schema schema, List<? extends List<?>> rows) {
        return new Fixture(formatFields(schema.columns()))
                .write(directory.resolve("data/" + ++fileCount + ".parquet"), rows);
    }

    /** Rewrites {@code file} with Avro's own writer. */
    static void rewriteAvroFile(Path file, String codec, UnaryOperator<String> schemaEditor) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        GenericDatumReader<GenericRecord> datumReader = new GenericDatumReader<>();
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file.toFile(), datumReader);
                DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser()
                    .parse(schemaEditor.apply(reader.getSchema().toString()));
            datumReader.setExpected(schema);
            writer.setCodec(CodecFactory.fromString(codec)).create(schema, output);
            for (GenericRecord entry : reader) {
                writer.append(entry);
            }
        }
        Files.write(file, output.toByteArray());
    }

    private static String formatFields(List<NestedField> fields) {
        return fields.stream().map(IcebergFixture::formatField).collect(Collectors.joining(" "));
    }

    private static String formatField(NestedField field) {
        Type type = field.type();
        String template = switch (type.typeId()) {
            case STRUCT -> "group %s = %d { " + formatFields(type.asStructType().fields()) + " }";
            case LIST ->
                "group %s (LIST) = %d { repeated group list { "
                        + formatFields(type.asListType().fields()) + " } }";
            case MAP ->
                "group %s (MAP) = %d { repeated group key_value { "
                        + formatFields(type.asMapType().fields()) + " } }";
            case INTEGER -> "int32 %s = %d;";
            case LONG -> "int64 %s = %d;";
            case STRING -> "binary %s (STRING) = %d;";
            case DATE -> "int32 %s (DATE) = %d;";
            case TIME -> "int64 %s (TIME(MICROS,false)) = %d;";
            // Like some real writers, this marks every timestamp as an instant, and omits the annotation of a UUID.
            case TIMESTAMP -> "int64 %s (TIMESTAMP(MICROS,true)) = %d;";
            case TIMESTAMP_NANO -> "int64 %s (TIMESTAMP(NANOS,true)) = %d;";
            case UUID -> "fixed_len_byte_array(16) %s = %d;";
            case FIXED -> "fixed_len_byte_array(" + ((Types.FixedType) type).length() + ") %s = %d;";
            case DECIMAL ->
                "int64 %s (" + type.toString().toUpperCase(Locale.ROOT).replace(" ", "") + ") = %d;";
            default -> type + " %s = %d;";
        };
        return (field.isOptional() ? "optional " : "required ") + template.formatted(field.name(), field.fieldId());
    }
}

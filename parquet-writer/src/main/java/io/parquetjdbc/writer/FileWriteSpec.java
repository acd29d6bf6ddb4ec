package io.parquetjdbc.writer;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.metadata.ArrowField;
import io.parquetjdbc.reader.metadata.ArrowSchema;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.column.ChunkEncoder;
import io.parquetjdbc.writer.format.EncryptionSpec;
import io.parquetjdbc.writer.format.FileEncryptor;
import io.parquetjdbc.writer.format.FooterWriter;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.metadata.ArrowSchemaEncoder;
import io.parquetjdbc.writer.metadata.GeoColumn;
import io.parquetjdbc.writer.schema.ArrowFields;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import io.parquetjdbc.writer.schema.FileSchema;
import io.parquetjdbc.writer.schema.LeafColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The columns and options of a file to write, validated against each other. */
final class FileWriteSpec {
    private final List<Field> columns;
    private final WriterOptions options;
    private final List<ColumnMetadata> columnMetadata;
    private final List<ChunkEncoder.Request> leafRequests = new ArrayList<>();
    private final List<String> jsonbPaths;
    private final ThriftStruct metadata;

    FileWriteSpec(List<Field> columns, WriterOptions options) {
        this.columns = List.copyOf(columns);
        this.options = options;
        this.columnMetadata = columns.stream()
                .map(column -> options.columnMetadata.getOrDefault(column.name(), ColumnMetadata.NONE))
                .toList();
        FileSchema schema;
        try {
            schema = new FileSchema(columns, columnMetadata, options.layoutTemplates, options.int96Timestamps);
        } catch (ParquetException e) {
            throw new ParquetException(e.code(), "Cannot write Parquet: " + e.getMessage(), e);
        }
        jsonbPaths = schema.getJsonbPaths();
        checkColumnsExist(options.bloomFilterColumns, "A Bloom filter");
        checkColumnsExist(options.columnEncodings.keySet(), "An encoding");
        for (LeafColumn leaf : schema.getLeaves()) {
            String name = columns.get(leaf.columnIndex()).name();
            leafRequests.add(new ChunkEncoder.Request(
                    leaf,
                    options.columnEncodings.getOrDefault(name, options.encoding),
                    options.bloomFilterColumns.contains(name)));
        }
        metadata = new ThriftStruct()
                .set(FileMetadataField.VERSION, 1)
                .setStructs(FileMetadataField.SCHEMA, schema.getElements())
                .set(FileMetadataField.CREATED_BY, FooterWriter.CREATED_BY)
                .setStructs(
                        FileMetadataField.COLUMN_ORDERS,
                        Collections.nCopies(leafRequests.size(), ThriftStruct.ofUnion(FileMetadataField.TYPE_ORDER)));
    }

    /**
     * Returns the caller's key-value entries, plus the JSONB, GeoParquet and Arrow entries for what the Parquet schema cannot
     * declare.
     */
    private Map<String, String> buildKeyValues(BitSet leavesWithNulls) {
        Map<String, String> keyValues = new TreeMap<>(options.keyValues);
        jsonbPaths.forEach(path -> keyValues.put(SchemaReader.JSONB_KEY_PREFIX + path, "true"));
        Map<String, GeoColumn> geoColumns = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            GeoColumn geoColumn = columnMetadata.get(i).geoColumn();
            if (geoColumn != null) {
                geoColumns.put(columns.get(i).name(), geoColumn);
            }
        }
        if (!geoColumns.isEmpty()) {
            keyValues.putIfAbsent(GeoColumn.KEY, GeoColumn.formatAll(geoColumns));
        }
        if (columnMetadata.stream().anyMatch(ColumnMetadata::needsArrowSchema)) {
            List<ArrowField> fields = new ArrayList<>();
            for (ParquetField column : SchemaReader.readColumns(Footer.parse(metadata.toBytes()))) {
                fields.add(ArrowFields.deriveField(column, columnMetadata.get(fields.size()), leavesWithNulls));
            }
            keyValues.remove(ArrowSchema.KEY);
            keyValues.put(ArrowSchema.KEY, ArrowSchemaEncoder.encode(fields, keyValues));
        }
        return keyValues;
    }

    private void checkColumnsExist(Set<String> names, String optionDescription) {
        for (String name : names) {
            if (columns.stream().noneMatch(column -> column.name().equals(name))) {
                throw new ParquetException(
                        ErrorCode.UNKNOWN_COLUMN,
                        optionDescription + " was requested for column " + name + ", which the file does not have");
            }
        }
    }

    /** Returns the encryptor of one file, or null if the options specify no encryption. Throws if a key is missing. */
    @Nullable
    FileEncryptor createEncryptor(QueryContext context) {
        if (options.encryption == null) {
            return null;
        }
        EncryptionSpec encryption = options.encryption.apply(context);
        checkColumnsExist(encryption.columnKeys().keySet(), "A column key");
        return new FileEncryptor(encryption, getLeafPaths());
    }

    /** Returns the {@code path_in_schema} of each leaf. */
    List<List<String>> getLeafPaths() {
        return leafRequests.stream()
                .map(request -> request.leaf().pathInSchema())
                .toList();
    }

    List<Field> getColumns() {
        return columns;
    }

    WriterOptions getOptions() {
        return options;
    }

    List<ChunkEncoder.Request> getLeafRequests() {
        return leafRequests;
    }

    /**
     * Returns the footer without row groups. {@code leavesWithNulls} has the indexes of the leaves that contain nulls.
     */
    ThriftStruct buildFooter(BitSet leavesWithNulls) {
        List<ThriftStruct> entries = buildKeyValues(leavesWithNulls).entrySet().stream()
                .map(entry -> ThriftStruct.ofKeyValue(entry.getKey(), entry.getValue()))
                .toList();
        return entries.isEmpty() ? metadata : metadata.copy().setStructs(FileMetadataField.KEY_VALUE_METADATA, entries);
    }
}

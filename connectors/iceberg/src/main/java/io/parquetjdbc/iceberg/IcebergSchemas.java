package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The schemas and partition specs of a table over its history, and its name mapping. Thread-safe. */
final class IcebergSchemas {
    private final TableMetadata metadata;
    private final @Nullable NameMapping nameMapping;
    private final Map<Integer, PartitionSpec> specsById = new ConcurrentHashMap<>();

    /** A top-level {@code column}, and the index of a field at each nesting level below it. */
    record FieldLocation(MappedField column, List<Integer> fieldIndexes) {}

    IcebergSchemas(TableMetadata metadata) {
        this.metadata = metadata;
        String mappingJson = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        this.nameMapping = mappingJson == null ? null : NameMappingParser.fromJson(mappingJson);
    }

    boolean hasNameMapping() {
        return nameMapping != null;
    }

    List<MappedField> mapFields(List<NestedField> fields) {
        return fields.stream().map(this::mapField).toList();
    }

    private MappedField mapField(NestedField field) {
        DataType type = IcebergTypes.toDataType(field.type());
        org.apache.iceberg.mapping.MappedField mapping = nameMapping == null ? null : nameMapping.find(field.fieldId());
        return new MappedField(
                field.name(),
                type,
                field.fieldId(),
                mapping == null ? List.of() : List.copyOf(mapping.names()),
                field.type().isNestedType()
                        ? mapFields(field.type().asNestedType().fields())
                        : List.of(),
                field.initialDefault() == null
                        ? null
                        : IcebergValues.toConstant(type, IcebergValues.normalizeValue(field.initialDefault())));
    }

    /** Returns the newest schema with the field, in which its type is the widest, or null. */
    private @Nullable Schema findNewestSchema(int fieldId) {
        return metadata.schema().findField(fieldId) != null
                ? metadata.schema()
                : metadata.schemas().stream()
                        .filter(schema -> schema.findField(fieldId) != null)
                        .max(Comparator.comparingInt(Schema::schemaId))
                        .orElse(null);
    }

    /** Locates a key field of an equality delete, which may have been dropped since. */
    FieldLocation locateKeyField(int fieldId) {
        Schema schema = findNewestSchema(fieldId);
        List<Integer> indexes = schema == null ? List.of() : findIndexes(schema.asStruct(), fieldId);
        if (schema == null || indexes.isEmpty()) {
            throw ParquetException.corrupt("An Iceberg equality delete compares the field id " + fieldId
                    + ", which is not a column or struct field in any of the table's schemas");
        }
        return new FieldLocation(
                mapField(schema.columns().get(indexes.getFirst())), indexes.subList(1, indexes.size()));
    }

    /** Returns the index of the field at each nesting level, or an empty list if it is not reachable through structs. */
    private static List<Integer> findIndexes(Types.StructType struct, int fieldId) {
        for (int index = 0; index < struct.fields().size(); index++) {
            NestedField field = struct.fields().get(index);
            List<Integer> nestedIndexes =
                    field.type().isStructType() ? findIndexes(field.type().asStructType(), fieldId) : List.of();
            if (field.fieldId() == fieldId || !nestedIndexes.isEmpty()) {
                return Stream.concat(Stream.of(index), nestedIndexes.stream()).toList();
            }
        }
        return List.of();
    }

    PartitionSpec getSpec(int specId) {
        return specsById.computeIfAbsent(specId, this::bindSpec);
    }

    /** Returns the partition type of each spec, by its id. */
    Map<Integer, Types.StructType> getPartitionTypes() {
        return metadata.specs().stream()
                .collect(Collectors.toMap(
                        PartitionSpec::specId, spec -> getSpec(spec.specId()).partitionType()));
    }

    /** The library binds each spec to the current schema, and reads a partition of a dropped column as NULL. Deletes and time travel need its value. */
    private PartitionSpec bindSpec(int specId) {
        PartitionSpec spec = metadata.spec(specId);
        if (spec == null) {
            throw ParquetException.corrupt("The metadata of an Iceberg table lacks the partition spec " + specId
                    + ", which one of its manifests uses");
        } else if (spec.fields().stream().allMatch(field -> spec.schema().findField(field.sourceId()) != null)) {
            return spec;
        }
        List<NestedField> sourceFields = spec.fields().stream()
                .map(PartitionField::sourceId)
                .distinct()
                .flatMap(sourceId -> Stream.ofNullable(findNewestSchema(sourceId))
                        .map(schema -> NestedField.optional(sourceId, "source " + sourceId, schema.findType(sourceId))))
                .toList();
        return IcebergErrors.translateErrors(
                "the Iceberg partition spec " + specId, () -> spec.toUnbound().bind(new Schema(sourceFields), true));
    }
}

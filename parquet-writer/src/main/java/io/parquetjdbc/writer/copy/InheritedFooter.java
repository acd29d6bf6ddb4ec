package io.parquetjdbc.writer.copy;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.KeyValueField;
import io.parquetjdbc.reader.metadata.ArrowField;
import io.parquetjdbc.reader.metadata.ArrowSchema;
import io.parquetjdbc.reader.metadata.ArrowTypeId;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.metadata.ArrowSchemaEncoder;
import io.parquetjdbc.writer.metadata.GeoColumn;
import io.parquetjdbc.writer.metadata.PandasMetadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The footer entries that the file of a {@link SplicingWriter} takes from its sources. */
final class InheritedFooter {
    private final SourceFile source;
    private final List<@Nullable ParquetField> copyableColumns;
    private final Map<String, ThriftStruct> entries;
    private boolean hasCommonWriter = true;

    /** @param copyableColumns for each new column, the column of {@code source} with the same physical layout, or null */
    InheritedFooter(SourceFile source, List<@Nullable ParquetField> copyableColumns) {
        this.source = source;
        this.copyableColumns = copyableColumns;
        this.entries = readEntries(source.getMetadata());
    }

    private static Map<String, ThriftStruct> readEntries(ThriftStruct footer) {
        Map<String, ThriftStruct> entriesByKey = new LinkedHashMap<>();
        footer.getStructs(FileMetadataField.KEY_VALUE_METADATA)
                .forEach(entry -> entriesByKey.put(entry.getString(KeyValueField.KEY), entry));
        return entriesByKey;
    }

    void retainCommonEntries(Footer other) {
        entries.keySet()
                .removeIf(key -> !Objects.equals(
                        source.getKeyValues().get(key), other.keyValueMetadata().get(key)));
        hasCommonWriter &= source.getCreatedBy().equals(other.writerVersion().createdBy());
    }

    /** Returns {@code footer} with the inherited entries that do not change how its columns are read. */
    ThriftStruct applyTo(ThriftStruct footer, Set<String> omittedKeys) {
        Footer parsedFooter = Footer.parse(footer.toBytes());
        List<ParquetField> columns = SchemaReader.readColumns(parsedFooter);
        Map<String, ThriftStruct> inherited = selectEntries(columns);
        inherited.keySet().removeAll(omittedKeys);
        for (Predicate<String> isOmitted : List.<Predicate<String>>of(
                _ -> false, KeyValueMetadataMerger::isCalendarKey, SchemaMetadata.KEYS::contains)) {
            inherited.keySet().removeIf(isOmitted);
            ThriftStruct candidate = combine(footer, parsedFooter, columns, inherited);
            if (SchemaReader.readColumns(Footer.parse(candidate.toBytes())).equals(columns)) {
                return candidate;
            }
        }
        return footer;
    }

    private Map<String, ThriftStruct> selectEntries(List<ParquetField> columns) {
        Set<String> unchangedNames = IntStream.range(0, columns.size())
                .filter(i -> copyableColumns.get(i) != null
                        && copyableColumns.get(i).field().equals(columns.get(i).field()))
                .mapToObj(i -> columns.get(i).field().name())
                .collect(Collectors.toSet());
        Map<String, ThriftStruct> selected = new LinkedHashMap<>(entries);
        // The writer derives GeoParquet's entry, since the bounding box and the geometry types may have changed.
        selected.remove(GeoColumn.KEY);
        if (!columns.stream()
                .map(ParquetField::field)
                .toList()
                .equals(source.getFile().getFields())) {
            selected.keySet().removeIf(KeyValueMetadataMerger::isSchemaKey);
        }
        if (selected.remove(PandasMetadata.KEY) != null) {
            PandasMetadata pandas =
                    new PandasMetadata(requireNonNull(source.getKeyValues().get(PandasMetadata.KEY)), unchangedNames);
            if (!pandas.isEmpty()) {
                selected.put(PandasMetadata.KEY, ThriftStruct.ofKeyValue(PandasMetadata.KEY, pandas.format()));
            }
        }
        return selected;
    }

    private ThriftStruct combine(
            ThriftStruct footer, Footer parsedFooter, List<ParquetField> columns, Map<String, ThriftStruct> inherited) {
        Map<String, ThriftStruct> combined = new LinkedHashMap<>(inherited);
        combined.putAll(readEntries(footer));
        if (combined.remove(ArrowSchema.KEY) != null) {
            List<ArrowField> fields = chooseArrowFields(parsedFooter, columns, inherited.containsKey(ArrowSchema.KEY));
            String schema = ArrowSchemaEncoder.encode(fields, KeyValueMetadataMerger.toStringMap(combined));
            combined.put(ArrowSchema.KEY, ThriftStruct.ofKeyValue(ArrowSchema.KEY, schema));
        }
        ThriftStruct result = footer.copy();
        if (!combined.isEmpty()) {
            result.setStructs(FileMetadataField.KEY_VALUE_METADATA, List.copyOf(combined.values()));
        }
        boolean copiesInt96 = copyableColumns.stream()
                .filter(Objects::nonNull)
                .flatMap(ParquetField::getLeaves)
                .anyMatch(leaf -> leaf.physicalType() == PhysicalType.INT96);
        // Hive converts the zone of INT96 values only if parquet-mr wrote them.
        return copiesInt96 && hasCommonWriter && WriterNames.isParquetMr(source)
                ? result.set(FileMetadataField.CREATED_BY, source.getCreatedBy())
                : result;
    }

    /** Prefers the source's fields, which also declare categorical and large types. */
    private List<ArrowField> chooseArrowFields(Footer footer, List<ParquetField> columns, boolean usesSourceFields) {
        ArrowSchema ownSchema = ArrowSchema.find(footer.keyValueMetadata());
        List<ArrowField> sourceFields = SchemaMetadata.listArrowFields(source);
        List<ArrowField> fields = new ArrayList<>();
        for (ParquetField column : columns) {
            ArrowField field =
                    ownSchema != null ? ownSchema.fields().get(fields.size()) : SchemaMetadata.deriveArrowField(column);
            ParquetField sourceColumn = usesSourceFields ? copyableColumns.get(fields.size()) : null;
            ArrowField sourceField = sourceColumn == null
                    ? null
                    : sourceFields.get(source.getFile().getColumns().indexOf(sourceColumn));
            // Only the writer knows whether a fixed-size list has NULLs, with which Arrow cannot read it.
            fields.add(
                    sourceField == null || hasFixedSizeList(sourceField)
                            ? field
                            : new ArrowField(
                                    field.name(),
                                    field.nullable(),
                                    sourceField.type(),
                                    sourceField.dictionary(),
                                    sourceField.children(),
                                    sourceField.metadata()));
        }
        return fields;
    }

    private static boolean hasFixedSizeList(ArrowField field) {
        return field.type().id() == ArrowTypeId.FIXED_SIZE_LIST
                || field.children().stream().anyMatch(InheritedFooter::hasFixedSizeList);
    }
}

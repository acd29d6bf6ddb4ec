package io.parquetjdbc.writer.copy;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.reader.metadata.ArrowField;
import io.parquetjdbc.reader.metadata.ArrowSchema;
import io.parquetjdbc.reader.metadata.ArrowTypeId;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.metadata.ArrowSchemaEncoder;
import io.parquetjdbc.writer.metadata.GeoColumn;
import io.parquetjdbc.writer.metadata.PandasMetadata;
import io.parquetjdbc.writer.schema.ArrowFields;
import io.parquetjdbc.writer.schema.ColumnMetadataReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the entries that describe a file's columns for a combined file: GeoParquet's, pandas' and Arrow's. Each
 * method returns the entry's value, or null if the combined file has no such entry.
 *
 * @param sameColumns true if the sources' rows are concatenated, false if their columns are
 */
record SchemaMetadata(List<SourceFile> sources, boolean sameColumns) {
    static final Set<String> KEYS = Set.of(GeoColumn.KEY, PandasMetadata.KEY, ArrowSchema.KEY);

    /** Throws {@link ParquetException} if sources with the same columns interpret their coordinates differently. */
    @Nullable
    String combineGeo() {
        List<SourceFile> sourcesWithEntry = sameColumns ? sources : findSourcesWith(GeoColumn.KEY);
        if (sourcesWithEntry.isEmpty()) {
            return null;
        }
        SourceFile first = sourcesWithEntry.getFirst();
        String firstValue = first.getKeyValues().get(GeoColumn.KEY);
        if (sourcesWithEntry.stream()
                .allMatch(source ->
                        Objects.equals(firstValue, source.getKeyValues().get(GeoColumn.KEY)))) {
            return firstValue;
        }
        Map<String, GeoColumn> columns = GeoColumn.parseAll(firstValue);
        for (SourceFile source : sourcesWithEntry.subList(1, sourcesWithEntry.size())) {
            Map<String, GeoColumn> otherColumns =
                    GeoColumn.parseAll(source.getKeyValues().get(GeoColumn.KEY));
            if (!sameColumns) {
                otherColumns.forEach(columns::putIfAbsent);
            } else if (!mergeGeoColumns(columns, otherColumns)) {
                throw KeyValueMetadataMerger.createMismatchError(first, source, GeoColumn.KEY);
            }
        }
        return columns.isEmpty() ? null : GeoColumn.formatAll(columns);
    }

    private static boolean mergeGeoColumns(Map<String, GeoColumn> columns, Map<String, GeoColumn> otherColumns) {
        if (columns.isEmpty() || !columns.keySet().equals(otherColumns.keySet())) {
            return false;
        }
        otherColumns.forEach((name, other) -> columns.computeIfPresent(name, (_, column) -> column.merge(other)));
        return columns.size() == otherColumns.size();
    }

    @Nullable
    String combinePandas() {
        List<SourceFile> sourcesWithEntry = findSourcesWith(PandasMetadata.KEY);
        if (sourcesWithEntry.isEmpty() || (sameColumns && sourcesWithEntry.size() < sources.size())) {
            return null;
        }
        PandasMetadata combined = parsePandas(sourcesWithEntry.getFirst());
        if (combined.isEmpty()) {
            return findCommonValue(PandasMetadata.KEY);
        }
        for (SourceFile source : sourcesWithEntry.subList(1, sourcesWithEntry.size())) {
            if (!sameColumns) {
                combined.addColumns(parsePandas(source));
            } else if (!combined.addRows(parsePandas(source))) {
                return null;
            }
        }
        return combined.format();
    }

    private static PandasMetadata parsePandas(SourceFile source) {
        return new PandasMetadata(
                requireNonNull(source.getKeyValues().get(PandasMetadata.KEY)),
                source.getFile().getFields().stream().map(Field::name).collect(Collectors.toSet()));
    }

    /** @param keyValues the combined file's other entries */
    @Nullable
    String combineArrow(Map<String, String> keyValues) {
        if (sources.stream().allMatch(source -> ArrowSchema.find(source.getKeyValues()) == null)) {
            return findCommonValue(ArrowSchema.KEY);
        }
        SourceFile first = sources.getFirst();
        List<ArrowField> fields = new ArrayList<>(listArrowFields(first));
        List<ArrowField> derivedFields = deriveArrowFields(first);
        for (SourceFile source : sources.subList(1, sources.size())) {
            List<ArrowField> otherFields = listArrowFields(source);
            if (!sameColumns) {
                fields.addAll(otherFields);
                continue;
            }
            for (int i = 0; i < fields.size(); i++) {
                fields.set(i, fields.get(i).equals(otherFields.get(i)) ? fields.get(i) : derivedFields.get(i));
            }
        }
        return ArrowSchemaEncoder.encode(fields, keyValues);
    }

    /** Returns the Arrow fields that {@code source} declares if they match its columns, otherwise derived ones. */
    static List<ArrowField> listArrowFields(SourceFile source) {
        ArrowSchema schema = ArrowSchema.find(source.getKeyValues());
        List<String> names =
                source.getFile().getFields().stream().map(Field::name).toList();
        boolean matches = schema != null
                && schema.fields().stream().map(ArrowField::name).toList().equals(names)
                && schema.fields().stream().allMatch(SchemaMetadata::isEncodable);
        return matches ? requireNonNull(schema).fields() : deriveArrowFields(source);
    }

    private static boolean isEncodable(ArrowField field) {
        return field.type().id() != ArrowTypeId.NONE
                && field.type().id() != ArrowTypeId.UNION
                && field.children().stream().allMatch(SchemaMetadata::isEncodable);
    }

    /** Derives fields with only the Arrow types that affect how the values are interpreted. */
    private static List<ArrowField> deriveArrowFields(SourceFile source) {
        return source.getFile().getColumns().stream()
                .map(SchemaMetadata::deriveArrowField)
                .toList();
    }

    static ArrowField deriveArrowField(ParquetField column) {
        return ArrowFields.deriveField(column, ColumnMetadataReader.readSemantics(column), new BitSet());
    }

    private List<SourceFile> findSourcesWith(String key) {
        return sources.stream()
                .filter(source -> source.getKeyValues().containsKey(key))
                .toList();
    }

    /**
     * Returns the value of {@code key} if all sources have the same columns and the same value, otherwise null. Only
     * then is an entry that cannot be parsed known to remain valid.
     */
    private @Nullable String findCommonValue(String key) {
        String value = sources.getFirst().getKeyValues().get(key);
        boolean isCommon = sources.stream()
                .allMatch(source -> Objects.equals(value, source.getKeyValues().get(key)));
        return sameColumns && isCommon ? value : null;
    }
}

package io.parquetjdbc.writer.copy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.ThriftFields.FileMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.KeyValueField;
import io.parquetjdbc.reader.format.WriterVersion;
import io.parquetjdbc.reader.metadata.ArrowSchema;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.metadata.GeoColumn;
import io.parquetjdbc.writer.metadata.PandasMetadata;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Merges the key-value metadata of several files. An entry that would be incorrect for the combined file is omitted.
 */
final class KeyValueMetadataMerger {
    /** The keys that specify the calendar of Spark's dates. */
    private static final Pattern CALENDAR_KEYS = Pattern.compile("org\\.apache\\.spark\\.(version|legacy.*|timeZone)");

    /** The keys that describe all of a file's columns, and that their readers prefer to the Parquet schema. */
    private static final Pattern SCHEMA_KEYS = Pattern.compile("huggingface|iceberg\\.schema|pig\\.schema"
            + "|org\\.apache\\.spark\\.sql\\.parquet\\.row\\.metadata|(parquet\\.)?(avro|proto|thrift)\\..*");

    /** The keys required to interpret Hive's dates and timestamps. */
    private static final Pattern REQUIRED_KEYS =
            Pattern.compile("writer\\.(time\\.zone|date\\.proleptic|zone\\.conversion\\.legacy)");

    private KeyValueMetadataMerger() {}

    /**
     * Returns the entries that are valid for the combined file.
     *
     * @param sameColumns true if the sources' rows are concatenated, false if their columns are
     * @param writer the {@code created_by} of the combined file
     * @throws ParquetException if the entries would change how the values of a source are interpreted
     */
    static List<ThriftStruct> mergeEntries(List<SourceFile> sources, boolean sameColumns, WriterVersion writer) {
        Map<String, ThriftStruct> retainedEntries = selectEntries(sources, sameColumns);
        String originalWriters = WriterNames.listOriginalWriters(sources);
        if (!originalWriters.equals(writer.createdBy())) {
            putEntry(retainedEntries, WriterNames.ORIGINAL_WRITERS_KEY, originalWriters);
        }
        SchemaMetadata schemaMetadata = new SchemaMetadata(sources, sameColumns);
        putEntry(retainedEntries, GeoColumn.KEY, schemaMetadata.combineGeo());
        putEntry(retainedEntries, PandasMetadata.KEY, schemaMetadata.combinePandas());
        putEntry(retainedEntries, ArrowSchema.KEY, schemaMetadata.combineArrow(toStringMap(retainedEntries)));
        Map<String, String> combined = toStringMap(retainedEntries);
        for (SourceFile source : sources) {
            if (!source.hasSameColumnsUnder(combined, writer)) {
                SourceFile other = source.equals(sources.getFirst()) ? sources.getLast() : source;
                throw IncompatibleFileErrors.of(
                        sources.getFirst(),
                        other,
                        "their Arrow, pandas or Hive metadata gives stored values different meanings");
            }
        }
        return List.copyOf(retainedEntries.values());
    }

    /** Returns the entries for a subset of the rows of {@code source}, without its bounding box and its range index. */
    static List<ThriftStruct> restrictToRowSubset(SourceFile source) {
        Map<String, ThriftStruct> retainedEntries = new LinkedHashMap<>();
        source.getMetadata()
                .getStructs(FileMetadataField.KEY_VALUE_METADATA)
                .forEach(entry -> retainedEntries.put(entry.getString(KeyValueField.KEY), entry));
        Map<String, GeoColumn> geoColumns =
                GeoColumn.parseAll(source.getKeyValues().get(GeoColumn.KEY));
        if (!geoColumns.isEmpty()) {
            geoColumns.replaceAll((_, column) -> column.adaptToRowSubset());
            putEntry(retainedEntries, GeoColumn.KEY, GeoColumn.formatAll(geoColumns));
        }
        SchemaMetadata schemaMetadata = new SchemaMetadata(List.of(source), true);
        putEntry(retainedEntries, PandasMetadata.KEY, schemaMetadata.combinePandas());
        retainedEntries.remove(ArrowSchema.KEY);
        putEntry(retainedEntries, ArrowSchema.KEY, schemaMetadata.combineArrow(toStringMap(retainedEntries)));
        return List.copyOf(retainedEntries.values());
    }

    /** Returns the entries to copy byte for byte, since a value need not be valid UTF-8. */
    private static Map<String, ThriftStruct> selectEntries(List<SourceFile> sources, boolean sameColumns) {
        SourceFile calendarSource = findCalendarSource(sources);
        Map<String, ThriftStruct> retainedEntries = new LinkedHashMap<>();
        Set<String> visitedKeys = new HashSet<>(SchemaMetadata.KEYS);
        visitedKeys.add(WriterNames.ORIGINAL_WRITERS_KEY);
        for (SourceFile source : sources) {
            for (ThriftStruct entry : source.getMetadata().getStructs(FileMetadataField.KEY_VALUE_METADATA)) {
                String key = entry.getString(KeyValueField.KEY);
                boolean shouldRetain = CALENDAR_KEYS.matcher(key).matches()
                        ? source.equals(calendarSource)
                        : visitedKeys.add(key) && isValidForAllSources(key, source, sources, sameColumns);
                if (shouldRetain) {
                    retainedEntries.put(key, entry);
                }
            }
        }
        return retainedEntries;
    }

    private static void putEntry(Map<String, ThriftStruct> entries, String key, @Nullable String value) {
        if (value != null) {
            entries.put(key, ThriftStruct.ofKeyValue(key, value));
        }
    }

    /** Whether the entry {@code key} determines how stored dates and timestamps are interpreted. */
    static boolean isCalendarKey(String key) {
        return CALENDAR_KEYS.matcher(key).matches()
                || REQUIRED_KEYS.matcher(key).matches();
    }

    static boolean isSchemaKey(String key) {
        return SCHEMA_KEYS.matcher(key).matches();
    }

    static Map<String, String> toStringMap(Map<String, ThriftStruct> entries) {
        Map<String, String> strings = new LinkedHashMap<>();
        entries.forEach((key, entry) -> strings.put(key, entry.getString(KeyValueField.VALUE)));
        return strings;
    }

    /**
     * An entry missing from one source may be incorrect for that source's rows, but remains valid when columns are
     * added.
     */
    private static boolean isValidForAllSources(
            String key, SourceFile source, List<SourceFile> sources, boolean sameColumns) {
        for (SourceFile other : sources) {
            String value = other.getKeyValues().get(key);
            boolean conflicts = value == null
                    ? sameColumns
                    : !value.equals(source.getKeyValues().get(key));
            if (conflicts && REQUIRED_KEYS.matcher(key).matches()) {
                throw createMismatchError(source, other, key);
            } else if (conflicts) {
                return false;
            }
        }
        return sameColumns || !SCHEMA_KEYS.matcher(key).matches();
    }

    static ParquetException createMismatchError(SourceFile first, SourceFile second, String key) {
        return IncompatibleFileErrors.of(
                first,
                second,
                "they differ in the metadata \"" + key + "\", which determines how their values are interpreted");
    }

    /** Returns a source whose Spark calendar entries are correct for the dates of all {@code sources}. */
    private static SourceFile findCalendarSource(List<SourceFile> sources) {
        SourceFile incompatibleSource = findIncompatibleSource(sources.get(0), sources);
        if (incompatibleSource == null) {
            return sources.get(0);
        } else if (findIncompatibleSource(incompatibleSource, sources) == null) {
            return incompatibleSource;
        }
        throw IncompatibleFileErrors.of(
                sources.get(0),
                incompatibleSource,
                "their dates are in different calendars, or in Spark's legacy one for different zones");
    }

    private static @Nullable SourceFile findIncompatibleSource(SourceFile candidate, List<SourceFile> sources) {
        Map<String, String> calendar = new HashMap<>(candidate.getKeyValues());
        calendar.keySet().removeIf(CALENDAR_KEYS.asMatchPredicate().negate());
        for (SourceFile source : sources) {
            Map<String, String> keyValues = new HashMap<>(source.getKeyValues());
            keyValues.keySet().removeIf(CALENDAR_KEYS.asMatchPredicate());
            keyValues.putAll(calendar);
            if (!source.hasSameColumnsUnder(
                    keyValues, source.getFile().getFooter().writerVersion())) {
                return source;
            }
        }
        return null;
    }
}

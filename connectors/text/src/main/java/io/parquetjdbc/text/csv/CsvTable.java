package io.parquetjdbc.text.csv;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.ConstantColumn;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table of delimited files, as {@code read_csv} returns it. */
public final class CsvTable {
    private static final long SPLIT_BYTES = 4 << 20;

    /** A {@code StoredFile} identifies one version of a file, so entries never become stale. */
    private static final EngineContext.Component<MetadataCache<CacheKey, CsvTableSchema>> SCHEMA_CACHE =
            MetadataCache.createComponent(16, (_, schema) -> schema.getRetainedBytes());

    private final CsvTableSchema schema;
    private final List<ConstantColumn> constantColumns;
    private final CsvReadOptions options;
    private final ZoneId zone;
    private final RejectedRows rejectedRows;

    private record CacheKey(List<TextFile> files, CsvReadOptions options) {}

    private CsvTable(
            CsvTableSchema schema,
            List<ConstantColumn> constantColumns,
            CsvReadOptions options,
            ZoneId zone,
            RejectedRows rejectedRows) {
        this.rejectedRows = rejectedRows;
        this.schema = schema;
        this.constantColumns = constantColumns;
        this.options = options;
        this.zone = zone;
    }

    /**
     * Infers the columns from the start of each file, unless the schema for these files and options is cached.
     *
     * @param options the options by case-insensitive name; a value is a {@code String}, {@code Long}, {@code Boolean} or list of strings, and for {@code columns} and {@code types} an ordered map of names to {@link DataType}s or a list of those
     * @param zone the zone of timestamps without an offset in a TIMESTAMP WITH TIME ZONE column
     */
    public static CsvTable open(
            List<TextFile> files,
            Map<String, ?> options,
            ZoneId zone,
            RejectedRows rejectedRows,
            QueryContext context) {
        CacheKey key = new CacheKey(List.copyOf(files), CsvReadOptions.parse(options));
        MetadataCache<CacheKey, CsvTableSchema> schemaCache =
                context.getEngine().get(SCHEMA_CACHE);
        CsvTableSchema schema = schemaCache.get(key);
        if (schema == null) {
            schema = CsvTableSchema.infer(key.files(), key.options(), context);
            schemaCache.put(key, schema);
        }
        return new CsvTable(schema, List.of(), key.options(), zone, rejectedRows);
    }

    /** Returns this table with {@code columns} after the files' columns. */
    public CsvTable withConstantColumns(List<ConstantColumn> columns) {
        return new CsvTable(schema, columns, options, zone, rejectedRows);
    }

    CsvTableSchema getSchema() {
        return schema;
    }

    public List<Field> getColumns() {
        return Stream.concat(
                        schema.columns().stream().map(column -> new Field(column.name(), column.type(), true)),
                        constantColumns.stream().map(ConstantColumn::field))
                .toList();
    }

    /** Estimates the number of rows from the file sizes. */
    public long estimateRowCount() {
        return schema.layouts().stream()
                .mapToLong(layout -> layout.file().storedFile().size()
                                * (layout.dialect()
                                                .compression()
                                                .isGzip(layout.file().path())
                                        ? 4
                                        : 1)
                                / (8L * layout.fieldCount())
                        + 1)
                .sum();
    }

    /** Returns the rows in file order, projected to {@code columnIndexes}, which are indexes into {@link #getColumns()}. Other columns are converted only if errors are ignored. */
    public BatchSource createScan(List<Integer> columnIndexes, QueryContext context) {
        return createScan(columnIndexes, SPLIT_BYTES, context);
    }

    BatchSource createScan(List<Integer> columnIndexes, long splitBytes, QueryContext context) {
        RejectedRows.Log rejectionLog = options.dialect().ignoresErrors()
                ? rejectedRows.startScan(
                        schema.layouts().stream()
                                .map(layout -> layout.file().path())
                                .toList(),
                        context)
                : null;
        return new CsvScan(schema, constantColumns, options, columnIndexes, zone, splitBytes, rejectionLog, context);
    }
}

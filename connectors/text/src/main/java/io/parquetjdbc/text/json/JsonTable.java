package io.parquetjdbc.text.json;

import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.text.common.ConstantColumn;
import io.parquetjdbc.text.common.ConstantColumns;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** A table of JSON files, as {@code read_json} returns it. */
public final class JsonTable implements RowSource {
    private static final long SPLIT_BYTES = 4 << 20;
    private static final int ASSUMED_GZIP_RATIO = 8;

    /** A {@code StoredFile} identifies one version of a file, so entries never become stale. */
    private static final EngineContext.Component<MetadataCache<CacheKey, JsonTableSchema>> SCHEMA_CACHE =
            MetadataCache.createComponent(16, (_, schema) -> schema.getRetainedBytes());

    final List<TextFile> files;
    final JsonReadOptions options;
    final JsonTableSchema schema;
    final List<ConstantColumn> constantColumns;
    final ZoneId zone;
    final RejectedRows rejectedRows;

    private record CacheKey(List<TextFile> files, JsonReadOptions options) {}

    /** Infers the columns from a sample of the files, unless the schema for these files and options is cached. */
    public JsonTable(ReadRequest request, QueryContext context) {
        files = TextFile.listFiles(request);
        options = JsonReadOptions.parse(request);
        CacheKey key = new CacheKey(files, options);
        MetadataCache<CacheKey, JsonTableSchema> cache = context.getEngine().get(SCHEMA_CACHE);
        JsonTableSchema cachedSchema = cache.get(key);
        schema = cachedSchema != null ? cachedSchema : JsonSchemaSniffer.inferSchema(files, options, context);
        if (cachedSchema == null) {
            cache.put(key, schema);
        }
        constantColumns = ConstantColumns.create(request, schema.row().type().children());
        zone = request.zone();
        rejectedRows = request.rejectedRows();
    }

    /** Estimates the size of {@code files} after decompression. */
    static long estimateTextBytes(List<TextFile> files, JsonReadOptions options) {
        return files.stream()
                .mapToLong(file ->
                        file.storedFile().size() * (options.compression().isGzip(file.path()) ? ASSUMED_GZIP_RATIO : 1))
                .sum();
    }

    @Override
    public String name() {
        return "read_json";
    }

    @Override
    public List<Field> columns() {
        return Stream.concat(
                        schema.row().type().children().stream(),
                        constantColumns.stream().map(ConstantColumn::field))
                .toList();
    }

    @Override
    public long estimateRowCount() {
        return estimateTextBytes(files, options) / schema.averageRecordBytes() + 1;
    }

    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        return openScan(columnIndexes, SPLIT_BYTES, context);
    }

    BatchSource openScan(List<Integer> columnIndexes, long splitBytes, QueryContext context) {
        return new JsonScan(this, columnIndexes, splitBytes, context);
    }
}

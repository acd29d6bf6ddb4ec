package io.parquetjdbc.text.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.text.common.Compression;
import io.parquetjdbc.text.common.DateFieldOrder;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_json}.
 *
 * @param layout null to detect it for each file
 * @param hasObjectRecords whether each key of a record is a column, or null to detect it
 * @param columns all columns, or empty to infer them
 * @param types the types of some of the inferred columns
 * @param sampleRecordCount null for the default
 * @param maxDepth the number of nesting levels that are inferred, where the record is the first
 * @param mapKeyThreshold the number of distinct keys above which objects may be maps
 */
record JsonReadOptions(
        @Nullable JsonLayout layout,
        @Nullable Boolean hasObjectRecords,
        List<Field> columns,
        List<Field> types,
        @Nullable Long sampleRecordCount,
        int maxDepth,
        int mapKeyThreshold,
        List<String> timeFormats,
        boolean mergesAnyFiles,
        boolean ignoresErrors,
        int maxRecordBytes,
        Compression compression,
        Charset charset) {
    /** A list takes two of the 200 levels that a Parquet schema may have. */
    private static final int MAX_DEPTH = 64;

    private static final int DEFAULT_MAP_KEY_THRESHOLD = 200;
    private static final List<String> NAMES = List.of(
            "format",
            "records",
            "columns",
            "types",
            "auto_detect",
            "sample_size",
            "maximum_depth",
            "map_inference_threshold",
            "dateformat",
            "timestampformat",
            "union_by_name",
            "ignore_errors",
            "store_rejects",
            "maximum_object_size",
            "compression",
            "encoding",
            "filename",
            "hive_partitioning",
            "hive_types");

    static JsonReadOptions parse(ReadRequest request) {
        StatementOptions options = TextOptions.parseOptions(request.options(), "read_json", NAMES);
        List<Field> columns = parseFields(options, "columns", request);
        List<Field> types = parseFields(options, "types", request);
        Boolean hasObjectRecords = "auto".equals(options.getValue("records")) ? null : options.getBoolean("records");
        if (!columns.isEmpty() && !types.isEmpty()) {
            throw TextOptions.createOptionError("The option columns has all types, so types cannot be set too");
        } else if (columns.isEmpty() && !options.getBoolean("auto_detect", true)) {
            throw TextOptions.createOptionError("With auto_detect = false, the option columns must be set");
        } else if (Objects.equals(hasObjectRecords, false) && columns.size() > 1) {
            throw TextOptions.createOptionError("With records = false, the option columns must have one column");
        }
        Integer sampleSize = options.getIntegerAtLeast("sample_size", -1);
        if (Objects.equals(sampleSize, 0)) {
            throw options.createInvalidValueError("sample_size", "a count of records, or -1 for all");
        }
        long maxRecordBytes = Math.max(
                InputSizeLimit.VALUE_CHARACTERS.getMax(),
                requireNonNullElse(options.getIntegerAtLeast("maximum_object_size", 1), 0));
        return new JsonReadOptions(
                parseLayout(options),
                hasObjectRecords,
                columns,
                types,
                sampleSize == null ? null : Long.valueOf(sampleSize < 0 ? Long.MAX_VALUE : sampleSize),
                Math.min(MAX_DEPTH, parseLimit(options, "maximum_depth", MAX_DEPTH)),
                parseLimit(options, "map_inference_threshold", DEFAULT_MAP_KEY_THRESHOLD),
                Stream.of("dateformat", "timestampformat")
                        .map(options::getString)
                        .filter(Objects::nonNull)
                        .toList(),
                options.getBoolean("union_by_name", false),
                TextOptions.ignoresErrors(options),
                (int) Math.min(maxRecordBytes, InputSizeLimit.COLUMN_BYTES.getMax()),
                Compression.parse(options),
                TextOptions.parseCharset(options));
    }

    /** Returns the candidate formats. With the format {@code iso}, strings whose order of day and month is open are not dates. */
    List<TemporalFormat> createTemporalFormats() {
        List<String> patterns = timeFormats.stream()
                .filter(format -> !format.equalsIgnoreCase("iso"))
                .toList();
        return patterns.isEmpty() && !timeFormats.isEmpty()
                ? List.of(DateFieldOrder.EITHER)
                : TemporalFormat.createCandidates(patterns);
    }

    /** Returns whether offsets in {@code file} are those of its JSON text. */
    boolean isSeekable(TextFile file) {
        return !compression.isGzip(file.path()) && charset.equals(UTF_8);
    }

    private static int parseLimit(StatementOptions options, String name, int defaultValue) {
        int limit = requireNonNullElse(options.getIntegerAtLeast(name, -1), defaultValue);
        return limit < 0 ? Integer.MAX_VALUE : limit;
    }

    private static List<Field> parseFields(StatementOptions options, String name, ReadRequest request) {
        Object value = options.getValue(name);
        if (value == null) {
            return List.of();
        }
        String expected = "names with types, such as {'id': 'BIGINT'}";
        if (!(TextOptions.parseTypes(value, request) instanceof Map<?, ?> types) || types.isEmpty()) {
            throw options.createInvalidValueError(name, expected);
        }
        options.castElements(name, types.values(), DataType.class, expected);
        return types.entrySet().stream()
                .map(entry -> new Field(entry.getKey().toString(), (DataType) entry.getValue(), true))
                .toList();
    }

    private static @Nullable JsonLayout parseLayout(StatementOptions options) {
        return switch (options.getString("format", "auto").toLowerCase(Locale.ROOT)) {
            case "auto" -> null;
            case "newline_delimited", "nd" -> JsonLayout.LINES;
            case "array" -> JsonLayout.ARRAY;
            case "unstructured" -> JsonLayout.SEQUENCE;
            default ->
                throw options.createInvalidValueError(
                        "format", "'auto', 'newline_delimited', 'array' or 'unstructured'");
        };
    }
}

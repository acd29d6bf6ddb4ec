package io.parquetjdbc.text.csv;

import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.text.common.Compression;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_csv}. A null option is detected from the files.
 *
 * @param dialect the dialect, whose delimiter is empty if none is specified
 * @param names the names of the leading columns
 * @param hasAllNames whether {@code names} covers all columns
 * @param timeFormats the specified date format and timestamp format, in that order
 */
record CsvReadOptions(
        CsvDialect dialect,
        @Nullable Boolean header,
        @Nullable Integer skip,
        List<String> nullMarkers,
        boolean hasExplicitNullMarkers,
        @Nullable Boolean allowsQuotedNulls,
        boolean detectsEscapedFormulas,
        boolean padsRows,
        @Nullable Boolean keepsEmptyRows,
        @Nullable Boolean keepsTotalRows,
        List<String> names,
        boolean hasAllNames,
        List<DataType> typesByPosition,
        Map<String, DataType> typesByName,
        boolean isAllVarchar,
        long sampleRowCount,
        List<String> timeFormats,
        @Nullable String decimalSeparator,
        @Nullable String thousandsSeparator,
        boolean dropsExtraFields,
        boolean normalizesNames,
        List<String> notNullColumns) {
    private static final List<String> OPTION_NAMES = List.of("""
            all_varchar allow_quoted_nulls columns comment compression dateformat decimal_separator delim delimiter \
            encoding escape escape_formulas filename force_not_null header hive_partitioning hive_types ignore_errors keep_empty_rows \
            keep_total_rows names normalize_names null_padding nullstr quote sample_size sep skip store_rejects \
            strict_mode thousands timestampformat types union_by_name""".split(" "));
    private static final int DEFAULT_SAMPLE_ROW_COUNT = 20_480;

    static CsvReadOptions parse(Map<String, ?> values) {
        StatementOptions options = TextOptions.parseOptions(values, "read_csv", OPTION_NAMES);
        List<String> names = options.getStringList("names", List.of());
        List<DataType> byPosition = List.of();
        Map<String, DataType> byName = new LinkedHashMap<>();
        Object columns = options.getValue("columns");
        Object types = options.getValue("types");
        if (columns != null) {
            if (types != null || !names.isEmpty()) {
                throw TextOptions.createOptionError(
                        "The option columns specifies all names and types: omit the options names and types");
            } else if (!(columns instanceof Map<?, ?> map) || map.isEmpty()) {
                throw options.createInvalidValueError("columns", "names with types, such as {'id': 'BIGINT'}");
            } else {
                names = options.castElements("columns", map.keySet(), String.class, "names with types");
                byPosition = options.castElements("columns", map.values(), DataType.class, "names with types");
            }
        } else if (types instanceof Map<?, ?> map) {
            options.castElements("types", map.values(), DataType.class, "names with types");
            map.forEach((name, type) -> byName.put(name.toString(), (DataType) type));
        } else if (types != null) {
            byPosition = options.castElements(
                    "types",
                    types instanceof List<?> list ? list : List.of(types),
                    DataType.class,
                    "a list of types, or names with types");
        }
        if (!options.getBoolean("union_by_name", true)) {
            throw options.createInvalidValueError("union_by_name", "true, since files always merge by column name");
        }
        int sampleRowCount =
                Objects.requireNonNullElse(options.getIntegerAtLeast("sample_size", -1), DEFAULT_SAMPLE_ROW_COUNT);
        if (sampleRowCount == 0) {
            throw options.createInvalidValueError("sample_size", "a count of rows, or -1 for all");
        }
        String decimalSeparator = CsvOptionParser.parseCharacter(options, "decimal_separator");
        String thousandsSeparator = CsvOptionParser.parseCharacter(options, "thousands");
        if (decimalSeparator != null && !decimalSeparator.matches("[.,]")) {
            throw options.createInvalidValueError("decimal_separator", "'.' or ','");
        } else if (thousandsSeparator != null
                && (thousandsSeparator.equals(decimalSeparator) || thousandsSeparator.matches("[-+\\deE]"))) {
            throw options.createInvalidValueError(
                    "thousands", "a character other than a digit, a sign, e or the decimal separator");
        }
        return new CsvReadOptions(
                parseDialect(options),
                options.getBoolean("header"),
                options.getIntegerAtLeast("skip", 0),
                options.getStringList("nullstr", List.of("")),
                options.getValue("nullstr") != null,
                options.getBoolean("allow_quoted_nulls"),
                options.getBoolean("escape_formulas") == null,
                options.getBoolean("null_padding", false),
                options.getBoolean("keep_empty_rows"),
                options.getBoolean("keep_total_rows"),
                names,
                columns != null,
                byPosition,
                byName,
                options.getBoolean("all_varchar", false),
                sampleRowCount < 0 ? Long.MAX_VALUE : sampleRowCount,
                Stream.of("dateformat", "timestampformat")
                        .map(options::getString)
                        .filter(Objects::nonNull)
                        .toList(),
                decimalSeparator,
                thousandsSeparator,
                !options.getBoolean("strict_mode", true),
                options.getBoolean("normalize_names", false),
                options.getStringList("force_not_null", List.of()));
    }

    /** Returns the markers of NULL in the column {@code name}, which has none if {@code force_not_null} lists it. */
    List<String> getNullMarkers(String name) {
        return notNullColumns.stream().anyMatch(name::equalsIgnoreCase) ? List.of() : nullMarkers;
    }

    private static CsvDialect parseDialect(StatementOptions options) {
        String delimiter = Objects.requireNonNullElse(CsvOptionParser.parseDelimiter(options), "");
        char quote = parseSpecialCharacter(options, "quote", '"');
        char comment = parseSpecialCharacter(options, "comment", CsvDialect.NONE);
        if (delimiter.indexOf(quote) >= 0
                || delimiter.indexOf(comment) >= 0
                || (comment == quote && quote != CsvDialect.NONE)) {
            throw TextOptions.createOptionError("The options delim, quote and comment must differ");
        }
        return new CsvDialect(
                Compression.parse(options),
                TextOptions.parseCharset(options),
                delimiter,
                quote,
                parseSpecialCharacter(options, "escape", CsvDialect.NONE),
                comment,
                false,
                options.getBoolean("escape_formulas", false),
                TextOptions.ignoresErrors(options));
    }

    private static char parseSpecialCharacter(StatementOptions options, String name, char defaultValue) {
        String value = CsvOptionParser.parseCharacter(options, name);
        if (value == null) {
            return defaultValue;
        }
        return value.isEmpty() ? CsvDialect.NONE : value.charAt(0);
    }
}

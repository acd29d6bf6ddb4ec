package io.parquetjdbc.text.csv;

import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.text.common.TextOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the options that are specific to delimited text. A method returns null for an absent option. */
public final class CsvOptionParser {
    private static final Map<String, String> NAMES_BY_ALIAS = Map.of(
            "column_names",
            "names",
            "column_types",
            "types",
            "dtypes",
            "types",
            "date_format",
            "dateformat",
            "timestamp_format",
            "timestampformat",
            "null",
            "nullstr");

    /** DuckDB's options that tune its reader, and cannot change a result here. */
    private static final Set<String> IGNORED_NAMES =
            Set.of("auto_detect", "buffer_size", "max_line_size", "maximum_line_size", "new_line", "parallel");

    private CsvOptionParser() {}

    /** Returns the options of {@code request} under their primary names, with type names parsed. */
    public static Map<String, Object> resolveReadOptions(FileFormat.ReadRequest request) {
        Map<String, Object> options = new LinkedHashMap<>();
        request.options().forEach((givenName, value) -> {
            String name = NAMES_BY_ALIAS.getOrDefault(givenName, givenName);
            boolean hasTypeNames = name.equals("columns") || name.equals("types");
            if (!IGNORED_NAMES.contains(name)
                    && options.put(name, hasTypeNames ? TextOptions.parseTypes(value, request) : value) != null) {
                throw TextOptions.createOptionError(
                        "The option " + name + " is specified twice, under different names");
            }
        });
        return options;
    }

    /** Returns the option {@code name}, which must be one character or the empty string. */
    static @Nullable String parseCharacter(StatementOptions options, String name) {
        String value = options.getString(name);
        if (value != null && !value.matches("[^\\r\\n\\x{10000}-\\x{10FFFF}]?")) {
            throw options.createInvalidValueError(name, "one character");
        }
        return value;
    }

    /** Returns the delimiter option, under any of its aliases. SQL strings have no escapes, so {@code \t} is read as a tab here. */
    static @Nullable String parseDelimiter(StatementOptions options) {
        List<String> names = Stream.of("delim", "sep", "delimiter")
                .filter(name -> options.getValue(name) != null)
                .toList();
        if (names.size() > 1) {
            throw TextOptions.createOptionError(
                    "The options " + String.join(" and ", names) + " are aliases: specify only one");
        } else if (names.isEmpty()) {
            return null;
        }
        String delimiter = options.getString(names.getFirst(), "").replace("\\t", "\t");
        if (!delimiter.matches("[^\\r\\n]{1,8}")) {
            throw options.createInvalidValueError(names.getFirst(), "one to eight characters without a line break");
        }
        return delimiter;
    }
}

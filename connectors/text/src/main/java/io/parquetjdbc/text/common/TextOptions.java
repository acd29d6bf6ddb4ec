package io.parquetjdbc.text.common;

import com.google.common.collect.Maps;
import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses the options that all text formats have. */
public final class TextOptions {
    private TextOptions() {}

    /** Throws if {@code values} has a name outside {@code knownNames}. {@code owner} is the function or format. */
    public static StatementOptions parseOptions(Map<String, ?> values, String owner, List<String> knownNames) {
        StatementOptions options = new StatementOptions(values);
        String unknownName = options.findUnknownName(knownNames);
        if (unknownName != null) {
            throw createOptionError(
                    owner + " has no option " + unknownName + ". Its options are " + String.join(", ", knownNames));
        }
        return options;
    }

    public static ParquetException createOptionError(String message) {
        return new ParquetException(ErrorCode.INVALID_ARGUMENT, message);
    }

    /** Whether {@code ignore_errors} or its alias {@code store_rejects} is set. */
    public static boolean ignoresErrors(StatementOptions options) {
        return options.getBoolean("ignore_errors", false) || options.getBoolean("store_rejects", false);
    }

    public static Charset parseCharset(StatementOptions options) {
        String name = options.getString("encoding", "UTF-8");
        try {
            // Java accepts DuckDB's latin-1 only without the hyphen.
            return Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
        } catch (IllegalArgumentException e) {
            throw options.createInvalidValueError("encoding", "a charset name, such as 'utf-16' or 'windows-1252'");
        }
    }

    /** Replaces each type name in an option's value, at any depth, by its type. */
    public static Object parseTypes(Object names, FileFormat.ReadRequest request) {
        return switch (names) {
            case Map<?, ?> map -> new LinkedHashMap<>(Maps.transformValues(map, value -> parseTypes(value, request)));
            case List<?> list ->
                list.stream().map(value -> parseTypes(value, request)).toList();
            default -> request.typeParser().apply(names.toString());
        };
    }
}

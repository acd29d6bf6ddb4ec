package io.parquetjdbc.text.csv;

import static java.util.Objects.requireNonNullElse;

import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code COPY} to CSV.
 *
 * @param forcedQuoteColumns the indexes of the columns whose non-null values are always quoted
 */
record CsvWriteOptions(
        String delimiter,
        String nullMarker,
        String lineEnding,
        char quote,
        char escape,
        boolean hasHeader,
        boolean hasByteOrderMark,
        boolean hasDecimalComma,
        boolean escapesFormulas,
        Set<Integer> forcedQuoteColumns,
        @Nullable String dateFormat,
        @Nullable String timestampFormat) {
    static final List<String> NAMES = List.of("""
            bom compression date_format dateformat decimal_separator delim delimiter encoding escape escape_formulas \
            force_quote header new_line null nullstr quote sep timestamp_format timestampformat""".split(" "));

    static CsvWriteOptions parse(StatementOptions options, List<Field> columns, String path) {
        String decimalSeparator = options.getString("decimal_separator", ".");
        if (!decimalSeparator.matches("[.,]")) {
            throw options.createInvalidValueError("decimal_separator", "'.' or ','");
        } else if (!options.getString("encoding", "utf8").matches("(?i)utf-?8")) {
            throw options.createInvalidValueError("encoding", "'utf-8'; Excel recognizes it by the option BOM");
        }
        boolean hasDecimalComma = decimalSeparator.equals(",");
        String delimiter =
                requireNonNullElse(CsvOptionParser.parseDelimiter(options), getDefaultDelimiter(path, hasDecimalComma));
        String nullMarker = requireNonNullElse(getAliasedString(options, "null", "nullstr"), "");
        char quote = parseQuoteCharacter(options, "quote", '"');
        if (delimiter.indexOf(quote) >= 0
                || nullMarker.chars().anyMatch(character -> (delimiter + quote + "\r\n").indexOf(character) >= 0)) {
            throw TextOptions.createOptionError(
                    "DELIMITER cannot contain a quote, and NULL cannot contain a quote, a line break or the delimiter");
        }
        String lineEnding =
                options.getString("new_line", "\n").replace("\\r", "\r").replace("\\n", "\n");
        if (!lineEnding.matches("\r?\n")) {
            throw options.createInvalidValueError("new_line", "'\\n' or '\\r\\n'");
        }
        return new CsvWriteOptions(
                delimiter,
                nullMarker,
                lineEnding,
                quote,
                parseQuoteCharacter(options, "escape", quote),
                options.getBoolean("header", true),
                options.getBoolean("bom", false),
                hasDecimalComma,
                options.getBoolean("escape_formulas", true),
                parseForcedQuoteColumns(options, columns),
                getAliasedString(options, "dateformat", "date_format"),
                getAliasedString(options, "timestampformat", "timestamp_format"));
    }

    /** In locales with a decimal comma, spreadsheets separate fields with semicolons. */
    private static String getDefaultDelimiter(String path, boolean hasDecimalComma) {
        if (FileFormats.getExtension(path).equals("tsv")) {
            return "\t";
        }
        return hasDecimalComma ? ";" : ",";
    }

    private static @Nullable String getAliasedString(StatementOptions options, String name, String alias) {
        return options.getString(options.getValue(name) != null ? name : alias);
    }

    private static char parseQuoteCharacter(StatementOptions options, String name, char defaultValue) {
        String value = options.getString(name, String.valueOf(defaultValue));
        if (!value.matches("[\\p{Punct}&&[^-+.,:]]")) {
            throw options.createInvalidValueError(
                    name, "one ASCII punctuation character that does not occur in numbers or dates");
        }
        return value.charAt(0);
    }

    private static Set<Integer> parseForcedQuoteColumns(StatementOptions options, List<Field> columns) {
        List<Integer> allIndexes = IntStream.range(0, columns.size()).boxed().toList();
        if ("*".equals(options.getValue("force_quote"))) {
            return Set.copyOf(allIndexes);
        }
        Set<Integer> indexes = new HashSet<>();
        for (String name : options.getStringList("force_quote", List.of())) {
            List<Integer> matches = IdentifierMatcher.findMatches(
                    allIndexes, index -> columns.get(index).name(), name);
            if (matches.isEmpty()) {
                throw new ParquetException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The option FORCE_QUOTE names " + name + ", which is not a column"
                                + IdentifierMatcher.formatSuggestion(
                                        name, columns.stream().map(Field::name).toList()));
            }
            indexes.addAll(matches);
        }
        return indexes;
    }

    /** Returns the {@code strftime} format for values of {@code type}, or null. */
    @Nullable
    String getTimeFormat(DataType type) {
        if (type.isTimestamp()) {
            return timestampFormat;
        }
        return type.kind() == Kind.DATE ? dateFormat : null;
    }
}

package io.parquetjdbc.text.csv;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.catalog.ObjectRowSource;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.text.common.DateFieldOrder;
import io.parquetjdbc.text.common.TemporalFormat;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.common.TextOptions;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of {@code sniff_csv}: one row for each file, with what {@code read_csv} detects in that file alone. The column names are DuckDB's. */
public final class CsvSniffTable {
    public static final String FUNCTION_NAME = "sniff_csv";

    private static final DataType COLUMN_TYPE =
            DataType.nested(Kind.STRUCT, List.of(createTextField("name"), createTextField("type")));
    private static final List<Field> COLUMNS = List.of(
            createTextField("Delimiter"),
            createTextField("Quote"),
            createTextField("Escape"),
            createTextField("Comment"),
            new Field("SkipRows", DataType.BIGINT, true),
            new Field("HasHeader", DataType.BOOLEAN, true),
            new Field("Columns", DataType.nested(Kind.ARRAY, List.of(new Field("element", COLUMN_TYPE, true))), true),
            createTextField("DateFormat"),
            createTextField("TimestampFormat"),
            createTextField("DecimalSeparator"),
            createTextField("Prompt"),
            createTextField("File"));

    private static final List<String> DATE_PATTERNS = List.of(
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%d.%m.%Y",
            "%d/%m/%Y",
            "%d-%m-%Y",
            "%m/%d/%Y",
            "%m-%d-%Y",
            "%d-%b-%Y",
            "%d %b %Y",
            "%b %d, %Y",
            "%d %B %Y",
            "%B %d, %Y");
    private static final List<String> TIME_PATTERNS = List.of(
            "", " %H:%M:%S", " %H:%M", " %H:%M:%S.%f", "T%H:%M:%S", "T%H:%M:%S.%f", " %I:%M:%S %p", " %I:%M %p");

    private final TextFile file;
    private final ReadRequest request;
    private final CsvFileLayout layout;
    private final List<CsvColumn> columns;

    private CsvSniffTable(TextFile file, ReadRequest request, CsvTableSchema schema) {
        this.file = file;
        this.request = request;
        layout = schema.layouts().getFirst();
        columns = schema.columns();
    }

    public static RowSource create(ReadRequest request) {
        CsvReadOptions options = CsvReadOptions.parse(CsvOptionParser.resolveReadOptions(request));
        return new ObjectRowSource(
                FUNCTION_NAME,
                COLUMNS,
                context -> Iterators.transform(TextFile.listFiles(request).iterator(), file -> {
                    CsvTableSchema schema = CsvTableSchema.infer(List.of(file), options, context);
                    if (schema.layouts().isEmpty()) {
                        throw TextOptions.createOptionError(file.path() + " is empty");
                    }
                    return new CsvSniffTable(file, request, schema).createRow();
                }));
    }

    private static Field createTextField(String name) {
        return new Field(name, DataType.VARCHAR, true);
    }

    private List<@Nullable Object> createRow() {
        CsvDialect dialect = layout.dialect();
        return Arrays.asList(
                dialect.delimiter(),
                formatCharacter(dialect.quote()),
                formatCharacter(dialect.hasEscape() ? dialect.escape() : dialect.quote()),
                formatCharacter(dialect.comment()),
                (long) layout.titleLineCount(),
                layout.hasHeader(),
                columns.stream()
                        .map(column -> List.of(column.name(), column.type().toString()))
                        .toList(),
                findPattern("dateformat", column -> column.type().kind() == Kind.DATE),
                findPattern("timestampformat", column -> column.type().isTimestamp()),
                findDecimalSeparator(),
                createPrompt(),
                file.path());
    }

    private static String formatCharacter(char character) {
        return character == CsvDialect.NONE ? "" : String.valueOf(character);
    }

    /** Returns the option {@code optionName}, or else a pattern that reads the first value of a selected column as the column does, or null. */
    private @Nullable String findPattern(String optionName, Predicate<CsvColumn> isSelected) {
        if (request.options().get(optionName) instanceof String pattern) {
            return pattern;
        }
        return columns.stream()
                .filter(isSelected)
                .flatMap(CsvSniffTable::findPatterns)
                .findFirst()
                .orElse(null);
    }

    private static Stream<String> findPatterns(CsvColumn column) {
        Object expected = column.temporalFormat().parse(column.firstValue());
        return DATE_PATTERNS.stream()
                .filter(date -> column.temporalFormat() != DateFieldOrder.MONTH_FIRST || !date.startsWith("%d"))
                .flatMap(date -> TIME_PATTERNS.stream().map(time -> date + time))
                .filter(pattern -> expected != null
                        && expected.equals(TemporalFormat.of(pattern).parse(column.firstValue())));
    }

    /** Returns null unless there are columns with fractions, and they agree. */
    private @Nullable String findDecimalSeparator() {
        List<String> separators = columns.stream()
                .filter(column -> column.type().isFloatingPoint()
                        || (column.type().isNumber() && column.type().scale() > 0))
                .map(column -> String.valueOf(column.numberFormat().decimalSeparator()))
                .distinct()
                .toList();
        return separators.size() == 1 ? separators.getFirst() : null;
    }

    /** Returns a query that reads the file with the detected settings stated. */
    private String createPrompt() {
        Map<String, Object> options = new LinkedHashMap<>(CsvOptionParser.resolveReadOptions(request));
        options.keySet().removeAll(List.of("sep", "delimiter", "names", "types"));
        // Spaces after delimiters are dropped only if the delimiter is detected.
        if (!layout.dialect().hasSpaceAfterDelimiter()) {
            options.put("delim", layout.dialect().delimiter().replace("\t", "\\t"));
        }
        options.put("skip", layout.titleLineCount());
        options.put("header", layout.hasHeader());
        options.put("columns", columns.stream().collect(ImmutableMap.toImmutableMap(CsvColumn::name, CsvColumn::type)));
        if (",".equals(findDecimalSeparator())) {
            options.put("decimal_separator", ",");
        }
        List<CsvColumn> orderedColumns = columns.stream()
                .filter(column -> column.temporalFormat() == DateFieldOrder.DAY_FIRST
                        || column.temporalFormat() == DateFieldOrder.MONTH_FIRST)
                .toList();
        if (orderedColumns.stream().map(CsvColumn::temporalFormat).distinct().count() == 1) {
            CsvColumn column = orderedColumns.getFirst();
            findPatterns(column)
                    .findFirst()
                    .ifPresent(pattern -> options.putIfAbsent(
                            column.type().isTimestamp() ? "timestampformat" : "dateformat", pattern));
        }
        return options.entrySet().stream()
                .map(option -> ", " + option.getKey() + " = " + formatLiteral(option.getValue()))
                .collect(Collectors.joining("", "FROM read_csv(" + formatLiteral(file.path()), ")"));
    }

    private static String formatLiteral(Object value) {
        return switch (value) {
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> formatLiteral(entry.getKey()) + ": " + formatLiteral(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
            case List<?> list ->
                list.stream().map(CsvSniffTable::formatLiteral).collect(Collectors.joining(", ", "[", "]"));
            case Number _, Boolean _ -> value.toString();
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }
}

package io.parquetjdbc.text.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.text.json.JsonWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.JsonFormatter;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextWriterTest extends CsvFixture {
    private static final List<Field> STRING_COLUMNS = createFields("id", DataType.BIGINT, "text", DataType.VARCHAR);

    private static List<Field> createFields(Object... pairs) {
        return createOptions(pairs).entrySet().stream()
                .map(entry -> new Field(entry.getKey(), (DataType) entry.getValue(), true))
                .toList();
    }

    private static List<Object> createRow(Object... values) {
        return Arrays.asList(values);
    }

    private TextFile writeFile(String name, List<Field> columns, List<List<Object>> rows, Object... options) {
        Path path = tempDirectory.resolve(name);
        try (QueryContext context = createContext(2);
                NewFile file = LocalStorage.create(path)) {
            TextWriter writer = name.contains(".json")
                    ? new JsonWriter(columns, createOptions(options), file, ZONE, context)
                    : new CsvWriter(columns, createOptions(options), file, ZONE, context);
            for (int first = 0; first < rows.size(); first += 1000) {
                List<List<Object>> batchRows = rows.subList(first, Math.min(rows.size(), first + 1000));
                FlatVector[] vectors = columns.stream()
                        .map(column -> column.type().newVector())
                        .toArray(FlatVector[]::new);
                batchRows.forEach(row -> IntStream.range(0, vectors.length)
                        .forEach(i -> Values.append(columns.get(i).type(), vectors[i], row.get(i))));
                writer.write(new Batch(batchRows.size(), vectors));
            }
            writer.finish();
            file.seal();
            file.publish(true);
        }
        return new TextFile((StoredFile) LocalStorage.entry(path), name);
    }

    private String writeToString(String name, List<Field> columns, List<List<Object>> rows, Object... options) {
        try (QueryContext context = createContext(1)) {
            return new String(
                    writeFile(name, columns, rows, options).storedFile().readAll(context), UTF_8);
        }
    }

    private static final List<Field> ALL_TYPE_COLUMNS = createFields(
            "bigint",
            DataType.BIGINT,
            "money",
            DataType.decimal(18, 2),
            "fine",
            DataType.decimal(38, 12),
            "date",
            DataType.DATE,
            "millis",
            DataType.timestamp(3),
            "nanos",
            DataType.timestamp(9),
            "instant",
            DataType.timestampTz(6),
            "time",
            DataType.TIME,
            "double",
            DataType.DOUBLE,
            "real",
            DataType.REAL,
            "truth",
            DataType.BOOLEAN,
            "uuid",
            DataType.UUID,
            "interval",
            DataType.INTERVAL,
            "list",
            DataType.array(DataType.VARCHAR),
            "text",
            DataType.VARCHAR);

    private static List<List<Object>> createRandomRows(int count) {
        Random random = new Random(11);
        List<String> fragments = List.of("\"", ",", ";", "\n", "\r", "\t", " ", "\\N", "é😀", "a", "=", "-", "\uFEFF");
        LongSupplier number = () -> random.nextInt(100) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
        Supplier<String> text = () -> random.ints(random.nextInt(4), 0, fragments.size())
                .mapToObj(fragments::get)
                .collect(Collectors.joining());
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            LocalDateTime time = LocalDate.of(
                            random.nextBoolean() ? 1890 + random.nextInt(320) : 1 + random.nextInt(11_000), 1, 1)
                    .plusDays(random.nextInt(366))
                    .atTime(LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L)));
            List<Object> row = createRow(
                    number.getAsLong(),
                    BigDecimal.valueOf(number.getAsLong() / 10, 2),
                    new BigDecimal(BigInteger.valueOf(number.getAsLong()).shiftLeft(random.nextBoolean() ? 0 : 50), 12),
                    time.toLocalDate(),
                    time.truncatedTo(random.nextBoolean() ? ChronoUnit.MILLIS : ChronoUnit.MINUTES),
                    time,
                    time.truncatedTo(ChronoUnit.MICROS).toInstant(ZoneOffset.UTC),
                    time.toLocalTime(),
                    random.nextBoolean()
                            ? Double.longBitsToDouble(random.nextLong())
                            : (random.nextInt() >> random.nextInt(32)) / Math.pow(10, random.nextInt(8)),
                    (double) random.nextFloat(),
                    random.nextBoolean(),
                    new UUID(random.nextLong(), random.nextLong()),
                    new Interval(random.nextInt(30), random.nextInt(30), random.nextInt()),
                    createRow(text.get(), null),
                    text.get());
            boolean allNull = random.nextInt(50) == 0;
            row.replaceAll(value -> allNull || random.nextInt(10) == 0 ? null : value);
            rows.add(row);
        }
        return rows;
    }

    @Test
    void roundTripsAllTypes() {
        List<List<Object>> rows = createRandomRows(2000);
        List<DataType> types = ALL_TYPE_COLUMNS.stream().map(Field::type).toList();
        for (List<String> dialect :
                List.of(List.of("f.csv", ",", ""), List.of("f.csv.gz", "\t", "\\N"), List.of("f.txt", ".", "0"))) {
            TextFile file = writeFile(
                    dialect.get(0),
                    ALL_TYPE_COLUMNS,
                    rows,
                    "delimiter",
                    dialect.get(1),
                    "NULL",
                    dialect.get(2),
                    "escape_formulas",
                    false);
            CsvTable table = openTable(
                    List.of(file),
                    "delim",
                    dialect.get(1),
                    "nullstr",
                    dialect.get(2),
                    "types",
                    types,
                    "sample_size",
                    200L);
            assertThat(table.getColumns()).isEqualTo(ALL_TYPE_COLUMNS);
            assertThat(readRows(table, getAllColumnIndexes(table), 50_000)).isEqualTo(rows);
        }
    }

    @Test
    void fastPathsMatchValueFormatter() {
        List<List<Object>> rows = createRandomRows(2000);
        List<Field> fastPathColumns = ALL_TYPE_COLUMNS.subList(0, 11);
        StringBuilder expectedCsv = new StringBuilder();
        StringBuilder expectedJson = new StringBuilder();
        for (List<Object> row : rows) {
            expectedCsv.append(IntStream.range(0, fastPathColumns.size())
                    .mapToObj(i -> row.get(i) == null
                            ? "?"
                            : ValueFormatter.format(fastPathColumns.get(i).type(), row.get(i), ZONE))
                    .collect(Collectors.joining(",", "", "\n")));
            JsonFormatter.append(expectedJson, DataType.nested(Kind.STRUCT, ALL_TYPE_COLUMNS), row, ZONE);
            expectedJson.append('\n');
        }
        assertThat(writeToString("f.csv", fastPathColumns, rows, "header", false, "null", "?"))
                .isEqualTo(expectedCsv.toString());
        assertThat(writeToString("f.json", ALL_TYPE_COLUMNS, rows)).isEqualTo(expectedJson.toString());
    }

    @Test
    void distinguishesNullFromEmptyString() {
        List<List<Object>> rows =
                List.of(createRow(1L, null), createRow(2L, ""), createRow(null, null), createRow(4L, "a \"b\""));
        assertThat(writeToString("f.csv", STRING_COLUMNS, rows))
                .isEqualTo("id,text\n1,\n2,\"\"\n\"\",\n4,\"a \"\"b\"\"\"\n");
        assertThat(readTable(List.of(writeFile("f.tsv", STRING_COLUMNS, rows))))
                .containsExactly("id BIGINT|text VARCHAR", "1|NULL", "2|", "NULL|NULL", "4|a \"b\"");
        List<List<Object>> singleColumnRows =
                List.of(createRow((Object) null), createRow(""), createRow("a;b"), createRow((Object) null));
        CsvTable table = openTable(List.of(writeFile("one.csv", STRING_COLUMNS.subList(1, 2), singleColumnRows)));
        assertThat(readRows(table, List.of(0), 100)).isEqualTo(singleColumnRows);
    }

    @Test
    void escapesFormulasButNotNumbers() {
        List<Field> columns = createFields("=sum", DataType.BIGINT, "text", DataType.VARCHAR);
        List<List<Object>> rows = Stream.of("=1+1", "@x", "-2+3", "+a", "\tx", " =1", "-5", "+1.5e3", "-", "a=b")
                .map(text -> createRow(-5L, text))
                .toList();
        assertThat(writeToString("f.csv", columns, rows).lines().map(line -> line.replace("-5,", "")))
                .containsExactly(
                        "\"'=sum\",text",
                        "\"'=1+1\"",
                        "\"'@x\"",
                        "\"'-2+3\"",
                        "\"'+a\"",
                        "\"'\tx\"",
                        "\"' =1\"",
                        "-5",
                        "+1.5e3",
                        "-",
                        "a=b");
        assertThat(writeToString("f.csv", columns, rows.subList(0, 1), "ESCAPE_FORMULAS", false))
                .isEqualTo("=sum,text\n-5,=1+1\n");
    }

    @Test
    void writesValidJsonForSpecialValues() {
        List<Field> columns = createFields(
                "a\"", DataType.DOUBLE, "b", DataType.map(DataType.VARCHAR, DataType.array(DataType.DOUBLE)));
        List<List<Object>> rows = List.of(
                createRow(Double.NaN, createRow(createRow("k\n", createRow(Double.NEGATIVE_INFINITY, 1.5)))),
                createRow(null, null));
        String first = "{\"a\\\"\":\"NaN\",\"b\":{\"k\\n\":[\"-Infinity\",1.5]}}";
        String second = "{\"a\\\"\":null,\"b\":null}";
        assertThat(writeToString("f.json", columns, rows)).isEqualTo(first + "\n" + second + "\n");
        assertThat(writeToString("f.json", columns, rows, "array", true))
                .isEqualTo("[\n" + first + ",\n" + second + "\n]\n");
        assertThat(writeToString("f.json", columns, List.of(), "array", true)).isEqualTo("[]\n");
    }

    @Test
    void rejectsInvalidWriterConfiguration() {
        assertFails(
                () -> writeFile("f.csv", STRING_COLUMNS, List.of(), "null", "a,b"), ErrorCode.INVALID_ARGUMENT, "NULL");
        assertFails(
                () -> writeFile("f.csv", STRING_COLUMNS, List.of(), "compression", "zstd"),
                ErrorCode.INVALID_ARGUMENT,
                "gzip");
        assertFails(
                () -> writeFile("f.json", STRING_COLUMNS, List.of(), "header", true),
                ErrorCode.INVALID_ARGUMENT,
                "header",
                "array, compression");
        assertFails(
                () -> writeFile("f.json", List.of(STRING_COLUMNS.get(0), STRING_COLUMNS.get(0)), List.of()),
                ErrorCode.DUPLICATE_NAME,
                "id");
    }

    @Test
    void roundTripsEscapedFormulas() {
        List<Field> columns = createFields("=sum", DataType.BIGINT, "text", DataType.VARCHAR);
        List<List<Object>> rows = Stream.of(
                        "=1+1", "@ada", "+49 30 1", "'=x", "''-a,b", "'tis, so", "'-5,0", "'", " \t")
                .map(text -> createRow(1L, text))
                .toList();
        TextFile file = writeFile("f.csv", columns, rows);
        CsvTable table = openTable(List.of(file));
        assertThat(table.getColumns()).isEqualTo(columns);
        assertThat(readRows(table, getAllColumnIndexes(table), 100)).isEqualTo(rows);
        assertThat(readTable(List.of(file), "escape_formulas", true)).isEqualTo(readTable(List.of(file)));
        assertThat(readTable(List.of(file), "escape_formulas", false))
                .startsWith("'=sum BIGINT|text VARCHAR", "1|'=1+1");
    }

    @Test
    void roundTripsAllNullStringRows() {
        List<Object> nullRow = createRow(null, null);
        List<TextFile> file = List.of(writeFile(
                "f.csv",
                createFields("a", DataType.VARCHAR, "b", DataType.VARCHAR),
                List.of(nullRow, createRow("yes", "no"), nullRow, nullRow)));
        assertThat(readTable(file))
                .containsExactly("a VARCHAR|b VARCHAR", "NULL|NULL", "yes|no", "NULL|NULL", "NULL|NULL")
                .isEqualTo(readTable(file, "keep_empty_rows", true));
        assertThat(readTable(file, "keep_empty_rows", false)).containsExactly("a VARCHAR|b VARCHAR", "yes|no");
    }
}

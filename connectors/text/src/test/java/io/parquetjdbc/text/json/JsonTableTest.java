package io.parquetjdbc.text.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the JSON of these tests, an apostrophe stands for a quote. */
class JsonTableTest {
    private static final Map<String, DataType> TYPES = Map.of(
            "int", DataType.INTEGER,
            "text", DataType.VARCHAR,
            "json", DataType.JSON,
            "date", DataType.DATE,
            "blob", DataType.VARBINARY,
            "decimal", DataType.decimal(5, 2),
            "int[]", DataType.array(DataType.INTEGER),
            "map", DataType.map(DataType.INTEGER, DataType.VARCHAR));

    @TempDir
    Path directory;

    private final RejectedRows rejectedRows = new RejectedRows();
    private long splitBytes = 1 << 20;
    private int fileCount;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':1}\n{'a':2}\n",
                "\uFEFF{'a':1}\r\n  \r\n\uFEFF{'a':2}",
                "{'a':1}\r{'a':2}\r",
                "{'a':1}{'a':2}",
                "\n{'a':1}{'a':2}\n",
                "{\n  'a': 1\n}\n{\n  'a': 2,\n}\n",
                "{'a':1}\n{'a':\n2}",
                "[{'a':1},{'a':2}]",
                "\uFEFF\n[\n  {\n    'a': 1\n  },\n  {'a': 2},\n]\n",
                "{'\\u0061':1}\n{'a':2}"
            })
    void detectsLayout(String json) {
        assertThat(read(json)).containsExactly("a BIGINT", "1", "2");
    }

    @Test
    void readsRecordsThatAreNotObjectsAsOneColumn() {
        assertThat(read("[1, null, 3]")).containsExactly("json BIGINT", "1", "NULL", "3");
        assertThat(read("['a]', 'b\\\\']")).containsExactly("json VARCHAR", "a]", "b\\");
        assertThat(read("[1]\n[2,3]")).containsExactly("json ARRAY(BIGINT)", "[1]", "[2,3]");
        assertThat(read("{'a':1}", "records", false)).containsExactly("json STRUCT(a BIGINT)", "{'a':1}");
        assertThat(read("")).containsExactly("json JSON");
        assertThat(read("[]", "columns", Map.of("a", "int"))).containsExactly("a INTEGER");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            true;null;false -> BOOLEAN;true;NULL;false
            1;-9223372036854775808 -> BIGINT;1;-9223372036854775808
            1;9223372036854775808 -> DECIMAL(38,0);1;9223372036854775808
            1;2.5;1e3;-0.0;0.30000000000000004;0.10000000000000001 -> DOUBLE;1.0;2.5;1000.0;-0.0;0.30000000000000004;0.1
            1.5;NaN;-Infinity;'NaN';'Infinity' -> DOUBLE;1.5;NaN;-Infinity;NaN;Infinity
            0.5;9007199254740993 -> DECIMAL(38,1);0.5;9007199254740993.0
            12345678901234.567891 -> DECIMAL(38,6);12345678901234.567891
            1e999 -> JSON;1e999
            1;'1';[1, NaN,];{'b' : '\\u00e9\\n'} -> JSON;1;'1';[1,'NaN'];{'b':'é\\n'}
            null -> JSON;NULL
            '007';'é\\ud83d\\ude00\\/' -> VARCHAR;007;é😀/
            '2024-01-31';'31/12/2024';'01/02/2024' -> DATE;2024-01-31;2024-12-31;2024-02-01
            '2024-01-31';'' -> VARCHAR;2024-01-31;
            '2024-01-31T10:00:00.123456789';'2024-01-31' -> TIMESTAMP(9);2024-01-31 10:00:00.123456789;2024-01-31 00:00:00
            '2024-01-31T10:00:00+02:00' -> TIMESTAMP(6) WITH TIME ZONE;2024-01-31 08:00:00+00:00
            '10:30:00' -> TIME;10:30:00
            [];[[1],null,[]] -> ARRAY(ARRAY(BIGINT));[];[[1],null,[]]
            [] -> ARRAY(JSON);[]
            {} -> MAP(VARCHAR, JSON);{}
            {'x':1};null;{'y':[{'z':true}],'x':null} -> STRUCT(x BIGINT, y ARRAY(STRUCT(z BOOLEAN)));{'x':1,'y':null};NULL;{'x':null,'y':[{'z':true}]}
            {'x':1,'X':2,'x_1':3,'':4} -> STRUCT(x BIGINT, X_2 BIGINT, x_1 BIGINT, column3 BIGINT);{'x':1,'X_2':2,'x_1':3,'column3':4}
            """)
    void infersTypeThatKeepsEveryValue(String values, String expected) {
        assertThat(String.join(";", read(toRecords(values)))).isEqualTo("v " + expected);
    }

    @Test
    void readsObjectsWithManyKeysAsMaps() {
        String json = createLines(1200, i -> "{'m':{'k" + i + "':{'n':" + i + "}},'few':{'k" + i % 300 + "':1}}");

        assertThat(read(json))
                .startsWith("m MAP(VARCHAR, STRUCT(n BIGINT))|few MAP(VARCHAR, BIGINT)", "{'k0':{'n':0}}|{'k0':1}")
                .hasSize(1201);
        assertThat(read("{'a':{'b':{'c':1}}}", "maximum_depth", 2L))
                .containsExactly("a STRUCT(b JSON)", "{'b':{'c':1}}");
    }

    @Test
    void convertsToDeclaredTypesWithoutLoss() {
        assertThat(readAs("int", "1;'2';3.0;4e1")).containsExactly("1", "2", "3", "40");
        assertThat(readAs("text", "1.50;true;{'a': [1]}")).containsExactly("1.50", "true", "{'a':[1]}");
        assertThat(readAs("decimal", "1.5;'-999.99'")).containsExactly("1.50", "-999.99");
        assertThat(readAs("blob", "'AP8='")).containsExactly("\\x00ff");
        assertThat(readAs("map", "{'1':'a','2':null}")).containsExactly("{'1':'a','2':null}");
        assertThat(read("{'V':1,'other':2,'v':3}\n{'V':4}", "columns", Map.of("v", "int")))
                .containsExactly("v INTEGER", "3", "4");
        assertThat(read(
                        "{'a':1,'b':'01/02/2024'}",
                        "types",
                        Map.of("A", "text", "b", "date"),
                        "dateformat",
                        "%m/%d/%Y"))
                .containsExactly("a VARCHAR|b DATE", "1|2024-01-02");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            int -> 1.5
            int -> 2147483648
            int -> 'x'
            int -> [1]
            decimal -> 0.001
            decimal -> 1000
            date -> '2024-01-31T10:00:00'
            date -> '01/02/2024'
            int[] -> {}
            """)
    void rejectsValueThatDeclaredTypeCannotHold(String type, String value) {
        assertFails(() -> readAs(type, "null;" + value), "line 2", value.replace('\'', '"'), "column v");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            1;1.5 -> value 1.5 does not fit the column v, which is BIGINT
            1;'2' -> BIGINT
            1;true -> BIGINT
            1;9223372036854775808 -> BIGINT
            0.5;9007199254740993 -> DOUBLE
            0.5;1e-999 -> DOUBLE
            0.5;'1.5' -> DOUBLE
            'a';1 -> VARCHAR
            true;'true' -> BOOLEAN
            '2024-01-31';'2024-01-31T10:00:00' -> DATE
            '2024-01-31T10:00:00';'2024-01-31T10:00:00Z' -> TIMESTAMP
            [{'x':1}];[{'x':1},{'x':'a'}] -> column v[].x
            {'x':1};{'y':1} -> column v has the key 'y'
            1;1,'w':2 -> record has the key 'w'
            """)
    void rejectsLateValueThatContradictsSample(String values, String expected) {
        assertFails(() -> read(toRecords(values), "sample_size", 1L), "0.json, line 2", expected, "sample_size = -1");
        assertThat(read(toRecords(values))).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            {'a':1}~{'a':2~{'a':3} -> line 2: invalid JSON
            {'a':~{'a':2}~{'a':3} -> line 1: invalid JSON
            {'a':1}~{'a':2}, -> line 2: invalid JSON: unexpected content
            [~{'a':1},~{'a':~tru}] -> line 4: invalid JSON
            [{'a':1}~{'a':2}] -> line 2: expected a comma
            [{'a':1},~{'a':2} -> line 2: the array is not closed
            [{'a':1}]~x -> line 2: unexpected content after the array
            {'a':1}~{'a':1,'a':2} -> line 2: the record has the key 'a' twice
            {'a':1}~5 -> line 2: the record 5 is not an object
            {'a':'01/01/2024'}~{'a':'01/02/2024'} -> line 2: the value '01/02/2024' in the column a could have the day
            """)
    void namesLineAndCauseOfBadInput(String json, String expected) {
        assertFails(() -> read(json.replace('~', '\n')), expected);
    }

    @Test
    void resolvesDateOrderByOtherColumnsOrOption() {
        assertThat(read("{'a':'01/02/2024','b':{'c':'12/31/2024'}}")).endsWith("2024-01-02|{'c':'2024-12-31'}");
        assertThat(read("{'a':'01/02/2024'}", "dateformat", "iso")).containsExactly("a VARCHAR", "01/02/2024");
    }

    @Test
    void logsRejectedRecordsAndKeepsTheOthers() {
        splitBytes = 16;
        String json = """
                {'a':1,'l':[{'x':1}]}
                {'a':2,'l':[{'x':2},{'x':'bad'}]}{'l':[{'x':3}],'a':3}
                {'a':4,'l':[{'x':4
                {'a':5,'new':1}
                {'a':6,'l':[]}
                """;

        assertThat(read(json, "ignore_errors", true, "sample_size", 1L))
                .endsWith("1|[{'x':1}]", "3|[{'x':3}]", "6|[]")
                .hasSize(4);
        try (QueryContext context = createContext()) {
            RowSource errors = rejectedRows.createTable();
            List<Integer> columns = List.of(2, 3, 4);
            assertThat(readRows(errors, columns, errors.openScan(columns, context)))
                    .containsExactly("2|l[].x|CAST", "3|NULL|MALFORMED", "4|NULL|TOO MANY COLUMNS");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lines", "array", "sequence"})
    void splitsGiveSameRowsAndLineNumbers(String layout) {
        IntFunction<String> text = i -> "],{\\\"".repeat(i == 70 ? 40_000 : i % 7);
        boolean isArray = layout.equals("array");
        String lineBreak = layout.equals("lines") ? "" : "\n";
        IntFunction<String> createFile = badIndex -> IntStream.range(0, 200)
                .mapToObj(
                        i -> "{'id':" + (i == badIndex ? "1.5" : i) + "," + lineBreak + "'s':'" + text.apply(i) + "'}")
                .collect(Collectors.joining(isArray ? ",\n" : "\n", isArray ? "[" : "", isArray ? "]" : ""));
        List<String> expected = IntStream.range(0, 200)
                .mapToObj(i -> i + "|" + text.apply(i).replace("\\\"", "'"))
                .toList();

        for (long bytes : new long[] {1000, 1 << 20}) {
            splitBytes = bytes;
            assertThat(read(createFile.apply(-1)).subList(1, 201)).isEqualTo(expected);
            assertFails(
                    () -> read(createFile.apply(190), "sample_size", 10L),
                    lineBreak.isEmpty() ? "line 191:" : "line 381:");
        }
    }

    @Test
    void limitsBatchesOfRecordsThatExpand() {
        String wideObject =
                IntStream.range(0, 150).mapToObj(i -> "'k" + i + "':1").collect(Collectors.joining(","));
        String json = "{'l':[{" + wideObject + "}]}\n" + createLines(200, _ -> "{'l':[{}" + ",{}".repeat(99) + "]}");
        try (QueryContext context = createContext();
                BatchCursor cursor = openTable(List.of(createFile(json)), context)
                        .openScan(List.of(0), context)
                        .newCursor()) {
            cursor.openSplit(0);
            int rowCount = 0;
            for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
                assertThat(batch.getFlatBytes(0, batch.size())).isLessThanOrEqualTo(Batch.MAX_BYTES);
                rowCount += batch.size();
            }
            assertThat(rowCount).isEqualTo(201);
        }
    }

    @Test
    void decodesGzipAndGivenEncoding() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write("{\"a\":\"é\"}".getBytes(UTF_8));
        }
        DataFile utf16 = createFile(".json", "{\"a\":\"é\"}".getBytes(UTF_16));

        assertThat(read(List.of(createFile(".json.gz", compressed.toByteArray()))))
                .endsWith("é");
        assertThat(read(List.of(utf16), "encoding", "utf-16")).endsWith("é");
        assertFails(() -> read(List.of(utf16)), "encoding = 'utf-16'");
        assertFails(() -> read(List.of(createFile(".json", compressed.toByteArray()))), "compression = 'gzip'");
    }

    @Test
    void mergesOnlyRelatedFiles() {
        DataFile first = createFile("{'a':1,'b':2}");
        List<DataFile> unrelated = List.of(first, createFile("{'c':3}"));

        assertThat(read(List.of(first, createFile("[{'c':3,'a':1.5}]")), "filename", true))
                .containsExactly(
                        "a DOUBLE|b BIGINT|c BIGINT|filename VARCHAR", "1.0|2|NULL|0.json", "1.5|NULL|3|2.json");
        assertFails(() -> read(unrelated), "not one table", "union_by_name");
        assertThat(read(unrelated, "union_by_name", true)).endsWith("1|2|NULL", "NULL|NULL|3");
    }

    private static String toRecords(String values) {
        return "{'v':" + values.replace(";", "}\n{'v':") + "}";
    }

    private static String createLines(int count, IntFunction<String> createLine) {
        return IntStream.range(0, count).mapToObj(createLine).collect(Collectors.joining("\n"));
    }

    private static QueryContext createContext() {
        return new QueryContext(ExecutionConfig.defaults().withThreads(2), new CancellationToken(null));
    }

    private DataFile createFile(String json) {
        return createFile(".json", json.replace('\'', '"').getBytes(UTF_8));
    }

    private DataFile createFile(String extension, byte[] bytes) {
        String name = fileCount++ + extension;
        try {
            return new DataFile(
                    (StoredFile) LocalStorage.entry(Files.write(directory.resolve(name), bytes)), name, List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private JsonTable openTable(List<DataFile> files, QueryContext context, Object... optionPairs) {
        Map<String, Object> options = new LinkedHashMap<>();
        for (int i = 0; i < optionPairs.length; i += 2) {
            options.put((String) optionPairs[i], optionPairs[i + 1]);
        }
        return new JsonTable(new ReadRequest(files, options, ZoneOffset.UTC, TYPES::get, rejectedRows), context);
    }

    private List<String> readAs(String type, String values) {
        return read(toRecords(values), "columns", Map.of("v", type)).stream()
                .skip(1)
                .toList();
    }

    private List<String> read(String json, Object... options) {
        return read(List.of(createFile(json)), options);
    }

    /** Returns a line of column names and types, followed by one line per row. */
    private List<String> read(List<DataFile> files, Object... options) {
        try (QueryContext context = createContext()) {
            JsonTable table = openTable(files, context, options);
            List<Integer> columns =
                    IntStream.range(0, table.columns().size()).boxed().toList();
            List<String> lines = readRows(table, columns, table.openScan(columns, splitBytes, context));
            lines.addFirst(table.columns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining("|")));
            return lines;
        }
    }

    /** Suspends the cursor after every batch. */
    private static List<String> readRows(RowSource table, List<Integer> columns, BatchSource source) {
        List<String> rows = new ArrayList<>();
        try (BatchCursor cursor = source.newCursor()) {
            for (int split = 0; split < source.splitCount(); split++) {
                cursor.openSplit(split);
                for (Batch batch = cursor.next(); batch != null; cursor.suspend(), batch = cursor.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        List<String> values = new ArrayList<>();
                        for (int i = 0; i < columns.size(); i++) {
                            DataType type = table.columns().get(columns.get(i)).type();
                            Object value = Values.get(type, batch.column(i), row);
                            values.add(value == null ? "NULL" : ValueFormatter.format(type, value, ZoneOffset.UTC));
                        }
                        rows.add(String.join("|", values).replace('"', '\''));
                    }
                }
            }
        }
        return rows;
    }

    private static void assertFails(Runnable action, String... expectedFragments) {
        assertThatThrownBy(action::run).isInstanceOf(ParquetException.class).hasMessageContainingAll(expectedFragments);
    }
}

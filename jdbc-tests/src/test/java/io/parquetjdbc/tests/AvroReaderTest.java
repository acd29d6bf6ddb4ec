package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.avro.AvroReader;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.ParquetReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroReaderTest {
    private static final Schema ORDER_SCHEMA = parseSchema("""
            {"type": "record", "name": "Order", "namespace": "shop", "doc": "An order", "fields": [
              {"name": "id", "type": "long"},
              {"name": "nothing", "type": "null"},
              {"name": "paid", "type": ["boolean", "null"]},
              {"name": "weight", "type": "float"},
              {"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["NEW", "SENT"]}},
              {"name": "previous", "type": ["null", "Status"], "default": null},
              {"name": "note", "type": {"type": "string", "avro.java.string": "String"}},
              {"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 5}},
              {"name": "payload", "type": "bytes"},
              {"name": "day", "type": {"type": "int", "logicalType": "date"}},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-nanos"}},
              {"name": "choice", "type": ["null", "int", "string", {"type": "array", "items": "double"}]},
              {"name": "single", "type": ["long"]},
              {"name": "tags", "type": {"type": "map", "values": ["null", "string"], "avro.java.string": "String"}},
              {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [
                {"name": "sku", "type": "string"},
                {"name": "sizes", "type": {"type": "array", "items": {"type": "array", "items": "int"}}}]}}}]}""");

    @TempDir
    Path directory;

    private static Schema parseSchema(String json) {
        return new Schema.Parser().parse(json);
    }

    private static List<GenericRecord> readAll(AvroReader reader) throws IOException {
        try (Stream<GenericRecord> stream = reader.stream()) {
            List<GenericRecord> records = stream.toList();
            assertThat(parseSchema(reader.getSchema().toString())).isEqualTo(reader.getSchema());
            BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(new ByteArrayOutputStream(), null);
            for (GenericRecord record : records) {
                assertThat(GenericData.get().validate(reader.getSchema(), record))
                        .as("%s is valid", record)
                        .isTrue();
                new GenericDatumWriter<GenericRecord>(reader.getSchema()).write(record, encoder);
            }
            return records;
        }
    }

    private List<GenericRecord> readQuery(String sql) throws SQLException, IOException {
        try (Connection connection = Sql.connect(directory, "timeZone=UTC")) {
            return readAll(AvroReader.open(connection.createStatement().executeQuery(sql)));
        }
    }

    private static List<GenericRecord> readWithParquetAvro(Path file) throws IOException {
        PlainParquetConfiguration configuration =
                new PlainParquetConfiguration(Map.of("parquet.avro.add-list-element-records", "false"));
        List<GenericRecord> records = new ArrayList<>();
        try (var reader = AvroParquetReader.<GenericRecord>builder(new LocalInputFile(file), configuration)
                .withDataModel(GenericData.get())
                .build()) {
            for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
                records.add(record);
            }
        }
        return records;
    }

    private static Path writeWithParquetAvro(Path file, Schema schema, boolean hasLegacyLists) throws IOException {
        Files.createDirectories(file.getParent());
        try (var writer = AvroParquetWriter.<Object>builder(new LocalOutputFile(file))
                .withSchema(schema)
                .withDataModel(GenericData.get())
                .withConf(new PlainParquetConfiguration(
                        Map.of("parquet.avro.write-old-list-structure", "" + hasLegacyLists)))
                .build()) {
            for (Object record : new RandomData(schema, 20, /* seed= */ 1L)) {
                writer.write(record);
            }
        }
        return file;
    }

    private static void assertMatchesParquetAvro(Path file) throws IOException {
        List<GenericRecord> expected = readWithParquetAvro(file);
        AvroReader reader = AvroReader.open(file.toString());
        assertThat(reader.getSchema())
                .hasToString(expected.getFirst().getSchema().toString());
        assertThat(readAll(reader)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoredSchemaIsUsed(boolean hasLegacyLists) throws IOException {
        Path file = writeWithParquetAvro(directory.resolve("t.parquet"), ORDER_SCHEMA, hasLegacyLists);
        assertMatchesParquetAvro(file);
        assertThat(readAll(AvroReader.open(file.toString())).getFirst().get("note"))
                .isInstanceOf(String.class);
    }

    @Test
    void aDerivedSchemaMatchesParquetAvro() throws Exception {
        assertMatchesParquetAvro(Sql.writeParquet(directory.resolve("t.parquet"), """
                SELECT i % 2 = 0 AS flag, i::tinyint AS i8, i::smallint AS i16, nullif(i, 3)::int AS i32, i AS i64, i::real AS f32,
                       i / 3 AS f64, (i * 1.5)::decimal(30, 2) AS amount, 'é' || i AS größe, ('b' || i)::blob AS payload,
                       ('[' || i || ']')::json AS document, md5(i::text)::uuid AS id, INTERVAL '1 month 2 days 3 seconds' AS span,
                       DATE '1970-01-01' + i::int AS day, TIME '01:02:03.000004' AS micros,
                       '2024-01-02 03:04:05.678'::timestamp_ms AS local_millis, '2024-01-02 03:04:05.000006'::timestamp AS local_micros,
                       '2024-01-02 03:04:05+00'::timestamptz AS instant, [[i, NULL], NULL, []] AS lists,
                       [{'a': i}] AS first, [{'a': {'a': 'x'}}, NULL] AS second, MAP {'k': {'v': i}, 'l': NULL} AS entries
                FROM range(-5, 5) t(i)"""));
    }

    private Path writeOneRow(String messageType, Map<String, String> metadata, Map<String, Integer> values)
            throws IOException {
        Path file = directory.resolve("t.parquet");
        MessageType schema = MessageTypeParser.parseMessageType(messageType);
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withExtraMetaData(metadata)
                .build()) {
            SimpleGroup row = new SimpleGroup(schema);
            values.forEach(row::add);
            writer.write(row);
        }
        return file;
    }

    @Test
    void requiredFieldsAndPhysicalTypesMatchParquetAvro() throws IOException {
        assertMatchesParquetAvro(writeOneRow("""
                message com.shop.Row {
                  required int32 millis (TIME(MILLIS, true));
                  optional int64 nanos (TIME(NANOS, true));
                  optional fixed_len_byte_array(3) code;
                  optional binary kind (ENUM);
                  optional binary price (DECIMAL(9, 2));
                  optional group point { required double x; required fixed_len_byte_array(2) code; }
                  optional group sizes (LIST) { repeated int32 array; }
                  optional group pairs (LIST) { repeated group pair { required int32 a; required int32 b; } }
                }""", Map.of(), Map.of("millis", 5)));
    }

    @Test
    void valuesThatParquetAvroWrapsOrRejectsArePreserved() throws IOException {
        Path file = writeOneRow(
                "message m { required int32 unsigned (INTEGER(32, false)); required int32 price (DECIMAL(5, 2)); repeated int32 sizes; optional int96 at; }",
                Map.of(),
                Map.of("unsigned", -1, "price", 65, "sizes", 7));
        GenericRecord record = readAll(AvroReader.open(file.toString())).getFirst();
        assertThat(record).hasToString("{\"unsigned\": 4294967295, \"price\": \"A\", \"sizes\": [7], \"at\": null}");
        assertThat(record.getSchema()
                        .getField("price")
                        .schema()
                        .getLogicalType()
                        .getName())
                .isEqualTo("decimal");
        assertThat(record.getSchema().getField("at").schema().toString()).contains("local-timestamp-nanos");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "not JSON",
                "\"int\"",
                "{\"type\": \"record\", \"name\": \"m\", \"fields\": [{\"name\": \"a\", \"type\": \"string\"}]}",
                "{\"type\": \"record\", \"name\": \"m\", \"fields\": [{\"name\": \"b\", \"type\": \"int\"}]}"
            })
    void aStoredSchemaThatDoesNotDescribeTheFileIsIgnored(String storedSchema) throws IOException {
        Path file = writeOneRow(
                "message m { required int32 a; }", Map.of("parquet.avro.schema", storedSchema), Map.of("a", 1));
        assertThat(readAll(AvroReader.open(file.toString()))).hasToString("[{\"a\": 1}]");
    }

    @Test
    void selectedAndPartitionColumnsKeepTheirStoredTypes() throws IOException {
        writeWithParquetAvro(directory.resolve("year=2024/part-0.parquet"), ORDER_SCHEMA, false);
        writeWithParquetAvro(directory.resolve("year=2025/part-0.parquet"), ORDER_SCHEMA, false);
        List<GenericRecord> records =
                readAll(AvroReader.open(ParquetReader.open(directory).select("year", "status")));
        assertThat(records).hasSize(40);
        assertThat(records.getLast().getSchema().getFullName()).isEqualTo("shop.Order");
        assertThat(records.getLast().get("year")).isEqualTo(2025L);
        assertThat(records.getLast().get("status")).isInstanceOf(GenericData.EnumSymbol.class);
    }

    @Test
    void filesWithDifferentStoredSchemasUseNeither() throws IOException {
        String template = """
                {"type": "record", "name": "R", "fields": [{"name": "e", "type": {"type": "enum", "name": "E", "symbols": ["%s"]}}]}""";
        writeWithParquetAvro(directory.resolve("part-0.parquet"), parseSchema(template.formatted("OLD")), false);
        writeWithParquetAvro(directory.resolve("part-1.parquet"), parseSchema(template.formatted("NEW")), false);
        assertThat(readAll(AvroReader.open(directory.toString())).stream()
                        .map(record -> record.get("e").toString())
                        .distinct())
                .containsExactly("OLD", "NEW");
    }

    /** Avro prints each byte of a binary value as a character. */
    @ParameterizedTest
    @CsvSource(delimiterString = " # ", quoteCharacter = '`', textBlock = """
            NULL                                          # "null"                   # null
            true                                          # "boolean"                # true
            -1::tinyint                                   # "int"                    # -1
            300::smallint                                 # "int"                    # 300
            7::int                                        # "int"                    # 7
            5000000000                                    # "long"                   # 5000000000
            0.1::real                                     # "float"                  # 0.1
            0.1::double                                   # "double"                 # 0.1
            0.65::decimal(4, 2)                           # "precision":4,"scale":2  # "A"
            0.65::decimal(60, 2)                          # "precision":60,"scale":2 # "A"
            'text'                                        # "string"                 # "text"
            '[1]'::json                                   # "bytes"                  # "[1]"
            '[1]'::variant                                # "string"                 # "\\"[1]\\""
            'ab'::blob                                    # "bytes"                  # "ab"
            '00000000-0000-0000-0000-00000000000a'::uuid  # "uuid"                   # "00000000-0000-0000-0000-00000000000a"
            -INTERVAL '1 month 2 days 0.000003 seconds'   # "name":"nanos"           # {"months": -1, "days": -2, "nanos": -3000}
            DATE '1969-12-31'                             # "date"                   # -1
            TIME '00:00:01.000002'                        # "time-micros"            # 1000002
            '1970-01-01 00:00:01'::timestamp(3)           # "local-timestamp-millis" # 1000
            '1970-01-01 00:00:01'::timestamp(9)           # "local-timestamp-nanos"  # 1000000000
            'infinity'::timestamp(9)                      # "local-timestamp-nanos"  # 9223372036854775807
            '1970-01-01 00:00:01'::timestamptz(6)         # "timestamp-micros"       # 1000000
            [1, NULL]                                     # "items":["null","int"]   # [1, null]
            map(['b', 'a'], [1, NULL])                    # "values":["null","int"]  # {"b": 1, "a": null}
            map([1], ['a'])                               # "name":"key"             # [{"key": 1, "value": "a"}]
            {'a': [{'b': 1}]}                             # "type":"record"          # {"a": [{"b": 1}]}
            """)
    void convertsEveryTypeOfAQuery(String expression, String expectedSchemaText, String expectedValue)
            throws Exception {
        GenericRecord record = readQuery("SELECT " + expression + " AS v").getFirst();
        assertThat(record.getSchema().getField("v").schema().toString()).contains(expectedSchemaText);
        assertThat(record).hasToString("{\"v\": " + expectedValue + "}");
    }

    @Test
    void invalidAndRepeatedNamesAreReplaced() throws Exception {
        GenericRecord record = readQuery("""
                SELECT 1 AS "a b", 2 AS a_b, 3 AS a_b, 4 AS "1st", {'x.y': 5} AS string, {'z': 6} AS "Row\"""").getFirst();
        assertThat(record).hasToString("""
                {"a_b_2": 1, "a_b": 2, "a_b_3": 3, "_1st": 4, "string": {"x_y": 5}, "Row": {"z": 6}}""");
        assertThat(record.getSchema().getField("a_b_2").getProp("originalName")).isEqualTo("a b");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " # ", quoteCharacter = '`', textBlock = """
            TIME '00:00:00.000000001'   # Column v: The value 00:00:00.000000001 is more precise than Avro's time-micros
            '9999-01-01'::timestamp(9)  # Column v: The value 9999-01-01T00:00 does not fit in 64 bits
            """)
    void aValueThatAvroCannotHoldFails(String expression, String expectedMessage) {
        assertThatThrownBy(() -> readQuery("SELECT " + expression + " AS v"))
                .isInstanceOf(ParquetException.class)
                .hasMessageStartingWith(expectedMessage);
    }

    @Test
    void recordsOutliveTheirBatchAndTheResultSet() throws Exception {
        try (Connection connection = Sql.connect(directory)) {
            ResultSet result = connection.createStatement().executeQuery("SELECT 'v' || i AS v FROM range(9000) t(i)");
            AvroReader reader = AvroReader.open(result);
            List<GenericRecord> records = readAll(reader);
            assertThat(records).hasSize(9000);
            assertThat(records.getFirst().get("v")).hasToString("v0");
            assertThat(records.getLast().get("v")).hasToString("v8999");
            assertThat(result.isClosed()).isTrue();
            assertThatThrownBy(reader::read).hasMessageContaining("closed");
        }
    }
}

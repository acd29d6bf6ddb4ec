package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JSON files through SQL, and JSON, JSONB and VARIANT columns in Parquet files. */
class JsonFilesTest {
    @TempDir
    Path directory;

    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = Sql.connect(directory, "writable", "timeZone=Europe/Berlin");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void readsOwnJsonOutput() throws SQLException {
        execute("""
                CREATE VIEW source AS SELECT n, x, 'a"' || chr(10) AS s, DATE '2024-01-31' AS d, TIME '10:00:00.5' AS t,
                    TIMESTAMP '2024-01-31 10:00:00.25' AS ts, TIMESTAMPTZ '2024-07-01 10:00:00+00' AS tz, [{'k': n}] AS l
                FROM (VALUES (1, 0.1::double), (NULL, 'nan'::double), (3, '-inf'::double)) AS t(n, x)""");
        execute("COPY source TO 'lines.jsonl.gz'");
        execute("COPY source TO 'array.json' (ARRAY true)");

        assertThat(query("FROM 'lines.jsonl.gz'")).isEqualTo(query("FROM source"));
        assertThat(query("FROM read_json_auto('array.json')")).isEqualTo(query("FROM source"));
        assertThat(query("SELECT json->>'n' FROM read_json_objects('array.json')"))
                .containsExactly("1", "NULL", "3");
    }

    @Test
    void convertsOnlyProjectedColumnsButReportsNewKeys() throws SQLException, IOException {
        Files.writeString(directory.resolve("a.json"), "{\"a\":1,\"b\":1}\n{\"a\":2,\"b\":\"x\"}\n");
        Files.writeString(directory.resolve("b.json"), "{\"a\":1,\"b\":1}\n{\"a\":2,\"A\":3}\n");

        assertThat(query("SELECT sum(a) FROM read_json('a.json', sample_size = 1)"))
                .containsExactly("3");
        Sql.assertFails(() -> query("SELECT b FROM read_json('a.json', sample_size = 1)"), "22018", "a.json, line 2");
        Sql.assertFails(() -> query("SELECT a FROM read_json('b.json', sample_size = 1)"), "22018", "key 'A'");
        assertThat(query("SELECT count(*) FROM read_json('a.json', sample_size = 1, ignore_errors = true)"))
                .containsExactly("1");
        assertThat(query("SELECT line, column_name FROM reject_errors")).containsExactly("2 | b");
    }

    @Test
    void storedJsonbStillComparesByValue() throws SQLException {
        execute("""
                CREATE TABLE t AS SELECT j::jsonb AS b, j::json AS j, [j::jsonb] AS l
                FROM (VALUES ('{"k":1.0,"a":2}'), ('{"a":2, "k":1}'), ('10'), (NULL)) AS t(j)""");
        execute("INSERT INTO t (b) VALUES ('9')");
        execute("COPY (SELECT '9'::json AS b) TO 'other.parquet'");
        execute("COPY (SELECT '9'::jsonb AS b) TO 'binary.parquet'");

        assertThat(query("SELECT typeof(b), typeof(j), typeof(l) FROM t LIMIT 1"))
                .containsExactly("JSONB | JSON | ARRAY(JSONB)");
        assertThat(query("SELECT count(DISTINCT b), count(DISTINCT j), count(DISTINCT l), min(b) FROM t"))
                .containsExactly("3 | 3 | 3 | 9");
        assertThat(query("SELECT count(*) FROM t WHERE b = '{\"k\": 1, \"a\": 2.00}'"))
                .containsExactly("2");
        assertThat(query("SELECT count(*) FROM t WHERE b IN ('{\"k\": 1, \"a\": 2.00}', '9.0')"))
                .containsExactly("3");
        assertThat(query(
                        "SELECT typeof(b), count(*) FROM read_parquet(['other.parquet', 'binary.parquet']) GROUP BY b"))
                .containsExactly("JSON | 2");
    }

    @Test
    void writesVariantsThatOtherReadersAccept() throws SQLException, IOException {
        execute("""
                CREATE VIEW source AS SELECT v, [{'f': v}] AS nested FROM (SELECT j::json::variant AS v FROM (VALUES
                    (NULL), ('[true,false,null,{},[],"é",127,128,-32769,2147483648,-9223372036854775808]'),
                    ('[1.50,1234567890.5,12345678901234567890.123,1e+300]'), ('{"b":{"a":1},"a":[{"b":"x"}]}'),
                    (json_array(repeat('x', 64), repeat('y', 70000))::text),
                    ((SELECT json_object_agg('k' || n, [n])::text FROM range(300) AS t(n))), (to_json(range(300))::text)) AS t(j))""");
        execute("COPY source TO 'v.parquet'");
        Path file = directory.resolve("v.parquet");

        assertThat(query("FROM v")).isEqualTo(query("FROM source"));
        try (Connection duckDb = Sql.connectDuckDb()) {
            List<String> documents = Sql.readRows(duckDb, "SELECT v::json FROM '" + file + "' WHERE v IS NOT NULL");
            assertThat(documents.stream()
                            .map(json -> json.replace("1e300", "1e+300"))
                            .toList())
                    .isEqualTo(query("SELECT v FROM source WHERE v IS NOT NULL"));
        }
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            assertThat(reader.getFileMetaData().getSchema().getType("v").getLogicalTypeAnnotation())
                    .isEqualTo(LogicalTypeAnnotation.variantType((byte) 1));
        }
        execute("DELETE FROM v WHERE v IS NULL");
        assertThat(query("FROM v")).isEqualTo(query("FROM source WHERE v IS NOT NULL"));
    }

    @Test
    void refusesVariantsThatWouldChange() throws SQLException {
        byte[] date = HexFormat.of().parseHex("2c01000000");
        new Fixture("required group v (VARIANT(1)) { required binary metadata; required binary value; }")
                .write(directory.resolve("dates.parquet"), List.of(row(row(new byte[] {1, 0, 0}, date))));

        Sql.assertFails(() -> execute("COPY dates TO 'copy.parquet'"), "42000", "column v", "dates");
        Sql.assertFails(() -> execute("COPY (SELECT '1e999'::json::variant AS v) TO 'copy.parquet'"), "22003", "1e999");
        execute("COPY (SELECT v::json AS v FROM dates) TO 'copy.parquet'");
        assertThat(query("FROM 'copy.parquet'")).containsExactly("\"1970-01-02\"");
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private List<String> query(String sql) throws SQLException {
        return Sql.readRows(connection, sql);
    }
}

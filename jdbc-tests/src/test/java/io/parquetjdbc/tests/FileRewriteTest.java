package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Tests which bytes, types and metadata a rewritten file keeps. DuckDB writes the inputs, and reads the results. */
class FileRewriteTest extends AbstractWritableTest {
    private static final String WIDE_ROWS = """
            SELECT range AS id, (range % 200)::utinyint AS small, (range / 7)::decimal(30, 2) AS amount, 'v' || range % 9 AS label,
                   [range, NULL] AS list, {'a': range, 'b': 'x'} AS struct, MAP {'k': range} AS map, uuid() AS key,
                   TIME '01:02:03' AS time, '{}'::json AS document
            FROM range(6144)""";

    private List<String> queryDuckDb(String sql) throws SQLException {
        try (Connection duckdb = Sql.connectDuckDb()) {
            return Sql.readRows(duckdb, sql.replace("$DIRECTORY", directory.toString()));
        }
    }

    /** Returns the bytes of each column chunk of {@code path}, as "row group: column". */
    private Map<String, String> readChunks(String path) throws Exception {
        String content = readFileContents().get(path);
        Map<String, String> chunks = new TreeMap<>();
        for (String row : queryDuckDb("""
                SELECT row_group_id || ': ' || split_part(path_in_schema, ',', 1) || column_id,
                       coalesce(dictionary_page_offset, data_page_offset), total_compressed_size
                FROM parquet_metadata('$DIRECTORY/%s')""".formatted(path))) {
            List<String> fields = Splitter.on(" | ").splitToList(row);
            int offset = Integer.parseInt(fields.get(1));
            chunks.put(fields.get(0), content.substring(offset, offset + Integer.parseInt(fields.get(2))));
        }
        return chunks;
    }

    @Test
    void copiesUnchangedChunksAndKeepsTypesAndMetadata() throws Exception {
        Sql.writeParquet(
                directory.resolve("t.parquet"), WIDE_ROWS, "ROW_GROUP_SIZE 2048", "KV_METADATA {owner: 'finance'}");
        String types = "DESCRIBE FROM '$DIRECTORY/t.parquet'";
        String otherRows = "SELECT sum(hash(t)) FROM '$DIRECTORY/t.parquet' t WHERE id NOT IN (3000, 5000)";
        List<String> expectedTypes = queryDuckDb(types);
        List<String> expectedRows = queryDuckDb(otherRows);
        Map<String, String> original = readChunks("t.parquet");

        executeUpdate("UPDATE t SET small = 255 WHERE id = 3000");
        Map<String, String> updated = readChunks("t.parquet");
        assertThat(Maps.difference(original, updated).entriesDiffering()).containsOnlyKeys("1: small1");
        assertFails("UPDATE t SET small = 256", "22003", "unsigned");

        executeUpdate("DELETE FROM t WHERE id = 5000");
        assertThat(Maps.difference(updated, readChunks("t.parquet"))
                        .entriesDiffering()
                        .keySet())
                .isNotEmpty()
                .allMatch(chunk -> chunk.startsWith("2: "));
        assertThat(queryDuckDb(types)).isEqualTo(expectedTypes);
        assertThat(queryDuckDb(otherRows)).isEqualTo(expectedRows);
        assertThat(queryDuckDb("SELECT id, small FROM '$DIRECTORY/t.parquet' WHERE small = 255 OR id = 5000"))
                .containsExactly("3000 | 255");
        assertThat(queryDuckDb(
                        "SELECT decode(value) FROM parquet_kv_metadata('$DIRECTORY/t.parquet') WHERE key = 'owner'"))
                .containsExactly("finance");
        assertThat(queryDuckDb("SELECT DISTINCT compression FROM parquet_metadata('$DIRECTORY/t.parquet')"))
                .containsExactly("SNAPPY");
    }

    @Test
    void alterCopiesTheChunksOfOtherColumns() throws Exception {
        Sql.writeParquet(
                directory.resolve("t.parquet"),
                "SELECT range AS a, 'secret' || range AS b, [range] AS c FROM range(9)",
                "COMPRESSION uncompressed");
        Map<String, String> original = readChunks("t.parquet");
        executeUpdate("ALTER TABLE t DROP b, RENAME c TO d, ADD e INTEGER");
        assertThat(readChunks("t.parquet"))
                .containsEntry("0: a0", original.get("0: a0"))
                .containsEntry("0: d1", original.get("0: c2"));
        assertThat(readFileContents().get("t.parquet")).doesNotContain("secret");
        assertThat(queryDuckDb("SELECT a, d[1], e FROM '$DIRECTORY/t.parquet' WHERE a = 8"))
                .containsExactly("8 | 8 | NULL");
    }

    @Test
    void filesKeepTheirOwnTypesExceptInAssignedColumns() throws Exception {
        Sql.writeParquet(directory.resolve("t/2023.parquet"), "SELECT 1 AS id, 1::int AS n, 1::int AS other");
        Sql.writeParquet(
                directory.resolve("t/2024.parquet"),
                "SELECT 2 AS id, 2::bigint AS N, 2::bigint AS other, 'x' AS added");
        executeUpdate("UPDATE t SET n = 5000000000, added = 'y' WHERE id = 1");
        assertRows("SELECT n, added, _file FROM t", "5000000000 | y | t/2023.parquet", "2 | x | t/2024.parquet");
        assertRows("SELECT typeof(other) FROM 't/2023.parquet'", "INTEGER");
    }

    @Test
    void changesShardsInPlace() throws Exception {
        Sql.writeParquet(directory.resolve("train-00000-of-00002.parquet"), "SELECT 1 AS a");
        Sql.writeParquet(directory.resolve("train-00001-of-00002.parquet"), "SELECT 2 AS a");
        Sql.writeParquet(directory.resolve("test-00000-of-00001.parquet"), "SELECT 3 AS a");
        executeAll("DELETE FROM train WHERE a = 1", "UPDATE train SET a = 20");
        assertRows("FROM train", "20");
        assertThat(listFiles()).hasSize(3);
        assertFails("CALL parquet_compact('train')", "42000", "parquet_merge");
        executeUpdate("DROP TABLE train");
        assertThat(listFiles()).containsExactly("test-00000-of-00001.parquet");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void newFilesKeepPermissions() throws Exception {
        executeAll("CREATE TABLE t AS SELECT 1 AS a", "COPY t TO 'f.parquet'");
        Set<PosixFilePermission> permissions = PosixFilePermissions.fromString("rw-r-----");
        for (String path : readFileContents().keySet()) {
            Files.setPosixFilePermissions(directory.resolve(path), permissions);
        }
        connection.setAutoCommit(false);
        for (String table : List.of("t", "f")) {
            executeAll(
                    "UPDATE " + table + " SET a = 2",
                    "ALTER TABLE " + table + " ADD b INT",
                    "ALTER TABLE " + table + " RENAME TO new_" + table);
        }
        connection.commit();
        assertThat(listFiles()).containsExactly("new_f.parquet", "new_t/part-N.parquet");
        for (String path : readFileContents().keySet()) {
            assertThat(Files.getPosixFilePermissions(directory.resolve(path))).isEqualTo(permissions);
        }
    }

    /** The assigned column of the one row group exceeds the limit of a buffered row group, and the changes spill. */
    @Test
    void rewritesRowGroupThatExceedsMemory() throws Exception {
        executeUpdate("COPY (SELECT range AS id, repeat('x', 100) || range AS text FROM range(80000)) TO 't.parquet'");
        try (Connection limited = Sql.connect(directory, "writable", "memoryLimit=8MB")) {
            assertThat(executeUpdate(limited, "UPDATE t SET text = upper(text) WHERE id % 10 > 0"))
                    .isEqualTo(72000);
        }
        assertRows(
                "SELECT count(*) FILTER (WHERE text = repeat(if(id % 10 > 0, 'X', 'x'), 100) || id) FROM t", "80000");
    }

    @Test
    void compactsEachDirectoryInOrder() throws Exception {
        executeUpdate("COPY (SELECT range AS n, '0' || range % 2 AS k FROM range(2)) TO 'p' (PARTITION_BY k)");
        executeAll("INSERT INTO p VALUES (2, '00'), (3, '01')", "INSERT INTO p VALUES (4, '00'), (5, '02')");
        List<String> rows = Sql.readRows(connection, "FROM p");
        assertThat(executeUpdate("CALL parquet_compact('p', file_size_bytes = 10)"))
                .isZero();
        assertThat(executeUpdate("CALL parquet_compact('p')")).isEqualTo(5);
        assertThat(Sql.readRows(connection, "FROM p")).isEqualTo(rows);
        assertThat(listFiles())
                .containsExactly(
                        "p/_SUCCESS", "p/k=00/part-N.parquet", "p/k=01/part-N.parquet", "p/k=02/part-N.parquet");
        assertRows("SELECT count(*) FROM parquet_metadata('p')", "3");
    }

    @Test
    void mergeEncodesFilesWhosePhysicalTypesDiffer() throws Exception {
        Sql.writeParquet(directory.resolve("in/1.parquet"), "SELECT 1::int AS a, 1.5::decimal(4, 1) AS b");
        Sql.writeParquet(directory.resolve("in/2.parquet"), "SELECT 2.25::decimal(20, 2) AS b, 5000000000 AS a");
        assertThat(executeUpdate("CALL parquet_merge('in/*.parquet', 'out.parquet')"))
                .isEqualTo(2);
        assertThat(queryDuckDb("FROM '$DIRECTORY/out.parquet'")).containsExactly("1 | 1.50", "5000000000 | 2.25");
        Sql.writeParquet(directory.resolve("in/3.parquet"), "SELECT 'x' AS a, 1.5::decimal(4, 1) AS b");
        assertFails("CALL parquet_merge('in/*.parquet', 'other.parquet')", "42804", "3.parquet");
    }
}

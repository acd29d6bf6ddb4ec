package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Tests SUMMARIZE and the Parquet metadata functions. */
class InspectionTest {
    @TempDir
    static Path directory;

    @BeforeAll
    static void writeTables() throws Exception {
        Sql.writeParquet(
                directory.resolve("t.parquet"),
                "SELECT i::int AS id, 'kind ' || i % 3 AS kind, {'tags': [i % 2]} AS s, if(i % 4 = 0, NULL, i / 2) AS \"it's\" FROM range(4096) t(i)",
                "ROW_GROUP_SIZE 2048",
                "COMPRESSION zstd",
                "KV_METADATA {owner: 'me'}");
        Sql.writeParquet(directory.resolve("big/k=1/a.parquet"), "SELECT i FROM range(400000) t(i)");
    }

    private static List<String> queryRows(String sql) throws SQLException {
        return Sql.readRows(directory, sql);
    }

    @Test
    void selectsFilesByPathPatternOrTable() throws Exception {
        for (String name : List.of("'t.parquet'", "'*.parquet'", "'t'", "t", "main.t")) {
            assertThat(queryRows(
                            "SELECT file_name, size, num_rows, num_row_groups, num_columns, created_by LIKE 'DuckDB%' FROM parquet_files("
                                    + name + ")"))
                    .containsExactly(
                            "t.parquet | " + Files.size(directory.resolve("t.parquet")) + " | 4096 | 2 | 4 | true");
        }
        assertThat(queryRows("SELECT file_name FROM parquet_file_metadata(big)"))
                .containsExactly("big/k=1/a.parquet");
        Sql.assertFails(() -> queryRows("FROM parquet_files('../t.parquet')"), "42501", "outside");
        Sql.assertFails(() -> queryRows("FROM parquet_files('x*.parquet')"), "42P01", "No Parquet files");
        Sql.assertFails(() -> queryRows("FROM parquet_shema('t')"), "42883", "Line 1", "parquet_schema");
        Sql.assertFails(() -> queryRows("FROM parquet_pages('t', 'kin')"), "42703", "\"kind\"");
        Sql.assertFails(() -> queryRows("FROM parquet_files()"), "42601", "table or path");
    }

    @Test
    void showsTheSchemaRowGroupsAndMetadata() throws SQLException {
        assertThat(queryRows(
                        "SELECT path, type, repetition_type, logical_type, sql_type FROM parquet_schema('t') LIMIT 6"))
                .containsExactly(
                        "id | INT32 | OPTIONAL | INT_32 | INTEGER",
                        "kind | BYTE_ARRAY | OPTIONAL | UTF8 | VARCHAR",
                        "s | NULL | REQUIRED | NULL | NULL",
                        "s.tags | NULL | OPTIONAL | LIST | NULL",
                        "s.tags.list | NULL | REPEATED | NULL | NULL",
                        "s.tags.list.element | INT64 | OPTIONAL | INT_64 | BIGINT");
        assertThat(queryRows("SELECT row_group_id, first_row, num_rows FROM parquet_row_groups('t')"))
                .containsExactly("0 | 0 | 2048", "1 | 2048 | 2048");
        assertThat(queryRows("FROM parquet_kv_metadata('t')")).containsExactly("t.parquet | owner | me");
        assertThat(queryRows("SELECT row_group_id, value FROM parquet_dictionary('t', 'kind') ORDER BY ALL LIMIT 4"))
                .containsExactly("0 | kind 0", "0 | kind 1", "0 | kind 2", "1 | kind 0");
    }

    @Test
    void columnChunkMetadataMatchesDuckDb() throws SQLException {
        String query =
                "SELECT row_group_id, column_id, type, compression, encodings, num_values, total_compressed_size, total_uncompressed_size, stats_min, stats_max, stats_null_count FROM parquet_metadata('%s') ORDER BY 1, 2";
        try (Connection duckDb = Sql.connectDuckDb()) {
            assertThat(queryRows(query.formatted("t")))
                    .hasSize(8)
                    .isEqualTo(Sql.readRows(duckDb, query.formatted(directory.resolve("t.parquet"))));
        }
        assertThat(
                        queryRows(
                                "SELECT sum(num_values) FILTER (WHERE page_id IS NOT NULL), count_if(page_type = 'DICTIONARY') FROM parquet_pages('t', 'kind')"))
                .containsExactly("4096 | 2");
    }

    @Test
    void pageIndexMatchesPageHeaders(@TempDir Path location) throws SQLException {
        try (Connection connection = Sql.connect(location, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT range * 3 AS i FROM range(400000)) TO 't.parquet'");
            assertThat(Sql.readRows(connection, """
                    SELECT count(*) > 1, sum(num_rows), every(num_rows = num_values AND stats_min::bigint = 3 * first_row
                        AND stats_max::bigint = 3 * (first_row + num_rows - 1) AND stats_null_count = 0
                        AND size - compressed_size BETWEEN 10 AND 100)
                    FROM parquet_page_index(t) JOIN parquet_pages(t) USING (row_group_id, page_id, file_offset)
                    """)).containsExactly("true | 400000 | true");
        }
    }

    @Test
    void optionsSelectColumnChunks() throws SQLException {
        assertThat(
                        queryRows(
                                "SELECT row_group_id, path_in_schema, stats_min FROM parquet_column_chunks(t, row_group_id = 1, column_id = 0)"))
                .containsExactly("1 | id | 2048");
        assertThat(queryRows(
                        "SELECT DISTINCT row_group_id, path_in_schema FROM parquet_pages(t, 'kind', row_group_id = 1)"))
                .containsExactly("1 | kind");
        Sql.assertFails(() -> queryRows("FROM parquet_pages(t, page = 1)"), "22023", "no option page");
        Sql.assertFails(
                () -> queryRows("FROM parquet_pages(t, column_id = 'id')"),
                "22023",
                "column_id must be a non-negative integer, but is id");
    }

    @Test
    void listsFilesAndDirectoriesWithoutReadingFooters(@TempDir Path location) throws Exception {
        Files.writeString(location.resolve("a.b.parquet"), "corrupt");
        assertThat(Sql.readRows(location, "SELECT file_name, size FROM parquet_files('a.b')"))
                .containsExactly("a.b.parquet | 7");
        Sql.assertFails(
                () -> Sql.readRows(location, "SELECT num_rows FROM parquet_files('a.b')"),
                "XX001",
                "not a Parquet file");
        assertThat(queryRows("FROM glob(['*/', 'big/k*/', '*'])")).containsExactly("big/", "big/k=1/", "t.parquet");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void findsFilesOfTableWithWildcardInItsName(@TempDir Path location) throws Exception {
        Files.copy(directory.resolve("t.parquet"), location.resolve("st*r.parquet"));
        assertThat(Sql.readRows(location, "SELECT file_name FROM parquet_files('st*r')"))
                .containsExactly("st*r.parquet");
        Sql.assertFails(() -> Sql.readRows(location, "FROM parquet_files('other*')"), "42P01", "No Parquet files");
    }

    @Test
    void estimatesFalsePositiveRateOfBloomFilter(@TempDir Path location) throws SQLException {
        try (Connection connection = Sql.connect(location, "writable");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT 7::BIGINT AS i, 1 AS unfiltered) TO 't.parquet' (BLOOM_FILTER (i))");
            // One value sets one of the 32 bits in each of the 8 words of one 32-byte block.
            assertThat(
                            Sql.readRows(
                                    connection,
                                    "SELECT path_in_schema, num_set_bits, false_positive_rate * size / 32 = pow(32, -8) FROM parquet_bloom_filters(t)"))
                    .containsExactly("i | 8 | true");
        }
    }

    @Test
    void summarizesTablesAndQueries() throws SQLException {
        assertThat(queryRows("SUMMARIZE t;"))
                .hasSize(4)
                .contains("kind | VARCHAR | kind 0 | kind 2 | 3 | NULL | NULL | NULL | NULL | NULL | 4096 | 0.0")
                .anyMatch(row -> row.startsWith("it's | DOUBLE | 0.5 | 2047.5 | 3072 | 1024.0 | ")
                        && row.endsWith("| 4096 | 25.0"));
        assertThat(queryRows("SUMMARIZE SELECT id FROM t WHERE id IN (1, 2, 3) -- few"))
                .containsExactly("id | INTEGER | 1 | 3 | 3 | 2.0 | 1.0 | 1.5 | 2.0 | 2.5 | 3 | 0.0");
        assertThat(queryRows("SUMMARIZE SELECT id FROM t LIMIT 0"))
                .containsExactly("id | INTEGER | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | 0 | NULL");
        Sql.assertFails(() -> queryRows("SUMMARIZE SELECT idd FROM t"), "42703", "Line 1, column 18");
    }

    @Test
    void summarizesLargeTableWithinMemoryLimit() throws SQLException {
        try (Connection connection = Sql.connect(directory, "memoryLimit=24MB");
                PreparedStatement statement = connection.prepareStatement("SUMMARIZE big")) {
            ResultSet rows = statement.executeQuery();
            rows.next();
            assertThat(rows.getLong("approx_unique")).isBetween(388_000L, 400_000L);
            assertThat(rows.getDouble("q25")).isBetween(92_000.0, 108_000.0);
            for (int i = 1; i <= 12; i++) {
                assertThat(rows.getMetaData().getColumnTypeName(i))
                        .isEqualTo(statement.getMetaData().getColumnTypeName(i));
                assertThat(rows.getMetaData().getColumnLabel(i))
                        .isEqualTo(statement.getMetaData().getColumnLabel(i));
            }
        }
    }
}

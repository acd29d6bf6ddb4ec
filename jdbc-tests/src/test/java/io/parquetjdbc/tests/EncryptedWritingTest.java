package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.TestKeys.KEYS;
import static io.parquetjdbc.tests.TestKeys.createDecryption;
import static io.parquetjdbc.tests.TestKeys.formatOption;
import static io.parquetjdbc.tests.TestKeys.readWithParquetJava;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.writer.EncryptionOptions;
import io.parquetjdbc.writer.ParquetWriter;
import io.parquetjdbc.writer.WriterOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.parquet.crypto.FileDecryptionProperties;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes and changes encrypted tables. */
class EncryptedWritingTest extends AbstractWritableTest {
    private static final String ROWS =
            "SELECT i AS id, 2 * i AS salary, 'secret ' || i % 7 AS name FROM range(1000) r(i)";
    private static final String CONFIG = "ENCRYPTION_CONFIG {footer_key: 'kf', column_keys: {salary: 'kc1'}}";

    /** Leaves the statistics of a column in plaintext if it loses its key. */
    private static final String SIGNED_CONFIG = "ENCRYPTION_CONFIG {footer_key: 'kf', plaintext_footer: true,"
            + " column_keys: {salary: 'kc1', name: 'kc2'}, plaintext_columns: ['id']}";

    @BeforeEach
    @Override
    void connect() throws SQLException {
        connection = Sql.connect(directory, "writable", formatOption("kf", "kc1", "kc2"), "aadPrefix=tester");
    }

    /** Asserts that each non-empty file of {@code table} denies {@code column} to a connection that lacks only {@code kc1}. */
    private void assertNeedsColumnKey(String table, String column) throws SQLException, IOException {
        assertThat(readFileContents().values()).noneMatch(content -> content.contains("secret"));
        List<String> files =
                Sql.readRows(connection, "SELECT file_name FROM parquet_files('" + table + "') WHERE num_rows > 0");
        assertThat(files).isNotEmpty();
        for (String file : files) {
            Sql.assertFails(
                    () -> Sql.readRows(
                            directory, "SELECT " + column + " FROM '" + file + "'", formatOption("kf", "kc2")),
                    "42501",
                    "key 'kc1'");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ", column_keys: {SALARY: 'kc1', \"tags\": 'kc2'}",
                ", algorithm: 'aes_gcm_ctr_v1', column_keys: {salary: 'kc1'}, plaintext_columns: ['id']",
                ", plaintext_footer: true",
                ", plaintext_footer: true, column_keys: {salary: 'kc1'}, plaintext_columns: 'id', aad_prefix: 'tester'",
                ", aad_prefix: 'tester', store_aad_prefix: false",
                ", wrap_keys: true, column_keys: {salary: 'kc1'}"
            })
    void writesFilesThatParquetJavaReadsAndPrunes(String settings) throws SQLException, IOException {
        executeUpdate("COPY (SELECT *, [id] AS tags FROM (" + ROWS
                + ")) TO 't.parquet' (COMPRESSION none, ROW_GROUP_SIZE 400,"
                + " PAGE_ROWS 90, BLOOM_FILTER (salary), ENCRYPTION_CONFIG {footer_key: 'kf'" + settings + "})");
        assertThat(readFileContents().get("t.parquet")).doesNotContain("secret");
        assertRows("SELECT count(*), sum(salary), max(name), sum(tags[1]) FROM t", "1000 | 999000 | secret 6 | 499500");

        Path file = directory.resolve("t.parquet");
        FileDecryptionProperties.Builder builder = createDecryption();
        if (settings.contains("aad_prefix")) {
            builder.withAADPrefix("tester".getBytes(UTF_8));
        }
        FileDecryptionProperties decryption = settings.contains("wrap_keys")
                ? new PropertiesDrivenCryptoFactory()
                        .getFileDecryptionProperties(
                                TestKeys.createKmsConfiguration(), new org.apache.hadoop.fs.Path(file.toUri()))
                : builder.build();
        String expectedRow = "id: 650 salary: 1300 name: secret 6 tags list element: 650";
        assertThat(readWithParquetJava(file, decryption, FilterCompat.NOOP))
                .hasSize(1000)
                .element(650)
                .isEqualTo(expectedRow);
        assertThat(readWithParquetJava(
                        file, decryption, FilterCompat.get(FilterApi.eq(FilterApi.longColumn("salary"), 1300L))))
                .containsExactly(expectedRow);
    }

    /** DuckDB computes wrong page ordinals for a chunk of several pages, whoever wrote it. */
    @Test
    void writesAFileWithoutKeyIdsThatDuckDbReads() throws SQLException {
        try (Connection writer = Sql.connect(directory, "writable", "encryptionKeys=" + TestKeys.encodeKey("kf"));
                Connection duckDb = Sql.connectDuckDb()) {
            executeUpdate(
                    writer,
                    "COPY (" + ROWS + ") TO 't.parquet' (ROW_GROUP_SIZE 300, ENCRYPTION_CONFIG {footer_key: ''})");
            duckDb.createStatement()
                    .execute("PRAGMA add_parquet_key('k', '" + new String(KEYS.get("kf"), UTF_8) + "')");
            assertThat(Sql.readRows(
                            duckDb,
                            "SELECT sum(salary), max(name) FROM read_parquet('" + directory.resolve("t.parquet")
                                    + "', encryption_config = {footer_key: 'k'})"))
                    .containsExactly("999000 | secret 6");
        }
    }

    @Test
    void encryptsThroughTheWriterApi() throws SQLException {
        Path file = directory.resolve("t.parquet");
        WriterOptions options = WriterOptions.DEFAULTS.withEncryption(
                EncryptionOptions.ofFooterKey("kf").withColumnKeys(Map.of("salary", "kc1")), KEYS::get);
        try (ParquetWriter writer =
                ParquetWriter.create(file, List.of(new Field("salary", DataType.BIGINT, true)), options)) {
            writer.write(Values.vectorOf(DataType.BIGINT, 7L));
            writer.finish();
        }
        assertThat(readWithParquetJava(file, createDecryption().build(), FilterCompat.NOOP))
                .containsExactly("salary: 7");
        Sql.assertFails(() -> Sql.readRows(directory, "FROM t", formatOption("kf")), "42501", "key 'kc1'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t WITH (" + CONFIG + ") AS " + ROWS,
                "COPY (" + ROWS + ") TO 't.parquet' (ROW_GROUP_SIZE 300, " + SIGNED_CONFIG + ")",
                "COPY (" + ROWS
                        + ") TO 't/' (ENCRYPTION_CONFIG {footer_key: 'kf', column_keys: {salary: 'kc1'}, wrap_keys: true})"
            })
    void keepsTheKeysOfATableThatChanges(String createStatement) throws SQLException, IOException {
        executeUpdate(createStatement);
        for (String sql : List.of(
                "INSERT INTO t VALUES (1000, 5, 'secret new')",
                "UPDATE t SET salary = 1 WHERE id = 500",
                "DELETE FROM t WHERE id < 10",
                "MERGE INTO t USING (VALUES (10), (1001)) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET salary = 0"
                        + " WHEN NOT MATCHED THEN INSERT VALUES (s.id, 3, 'secret merged')",
                "ALTER TABLE t ADD COLUMN note VARCHAR DEFAULT 'x'",
                "ALTER TABLE t ALTER COLUMN salary TYPE DECIMAL(10, 0)",
                "ALTER TABLE t DROP COLUMN note",
                "CALL parquet_compact('t')")) {
            executeUpdate(sql);
            assertNeedsColumnKey("t", "salary");
        }
        executeAll("ALTER TABLE t RENAME COLUMN salary TO pay", "ALTER TABLE t RENAME TO u");
        assertNeedsColumnKey("u", "pay");
        assertRows("SELECT count(*), sum(pay), max(name) FROM u", "992 | 997899 | secret new");

        executeAll("DELETE FROM u", "ALTER TABLE u RENAME COLUMN pay TO wage", "INSERT INTO u VALUES (1, 2, 'secret')");
        assertNeedsColumnKey("u", "wage");
        assertRows("FROM u", "1 | 2 | secret");
    }

    @Test
    void keepsTheKeysOfAnEmptyTableAndOfRowsThatChangePartition() throws SQLException, IOException {
        connection.setAutoCommit(false);
        executeAll(
                "CREATE TABLE t (id INT, salary INT, name VARCHAR) WITH (" + SIGNED_CONFIG + ")",
                "INSERT INTO t VALUES (1, 2, 'secret')",
                "COPY (SELECT *, 0 AS part FROM t) TO 'p' (PARTITION_BY (part), " + CONFIG + ")",
                "UPDATE p SET part = 1");
        connection.commit();
        assertNeedsColumnKey("t", "salary");
        assertNeedsColumnKey("p", "salary");
        assertThat(Sql.readRows(directory, "SELECT id FROM t")).containsExactly("1");
        assertRows("FROM p", "1 | 2 | secret | 1");
    }

    @Test
    void failsAnInsertIntoATableThatAnotherWriterHasEncrypted() throws SQLException, IOException {
        executeUpdate("CREATE TABLE t AS SELECT 1 AS salary, 'a' AS name");
        connection.setAutoCommit(false);
        executeUpdate("INSERT INTO t VALUES (2, 'secret')");
        try (Connection other = Sql.connect(directory, "writable", formatOption("kf", "kc1"))) {
            executeUpdate(other, "CREATE OR REPLACE TABLE t WITH (" + CONFIG + ") AS FROM t");
        }
        Sql.assertFails(connection::commit, "40001", "Another writer");
        assertNeedsColumnKey("t", "salary");
    }

    @Test
    void givesAColumnItsKeyInAnOlderFileThatLackedIt() throws SQLException, IOException {
        executeAll(
                "COPY (SELECT 1 AS id) TO 't/' (ENCRYPTION_CONFIG {footer_key: 'kf'})",
                "COPY (SELECT 2 AS id, 4 AS salary) TO 't' (APPEND, " + CONFIG + ")",
                "UPDATE t SET salary = 3 WHERE id = 1");
        assertNeedsColumnKey("t", "salary");
    }

    @Test
    void mergesOnlyFilesWithTheSameKeys() throws SQLException, IOException {
        executeAll(
                "COPY (" + ROWS + ") TO 't/part-0.parquet' (" + CONFIG + ")",
                "COPY (" + ROWS + ") TO 't/part-1.parquet' (" + CONFIG + ")",
                "CALL parquet_merge('t', 'merged.parquet')");
        assertRows("SELECT count(*), sum(salary) FROM merged", "2000 | 1998000");
        assertNeedsColumnKey("merged", "salary");

        executeUpdate("COPY (" + ROWS + ") TO 't/part-2.parquet' (ENCRYPTION_CONFIG {footer_key: 'kf'})");
        assertFails("CALL parquet_merge('t', 'x.parquet')", "22023", "part-2.parquet is not encrypted like");
        executeUpdate("COPY (" + ROWS + ") TO 't/part-3.parquet'");
        assertFails(
                "CALL parquet_merge('t/part-[23].parquet', 'x.parquet')",
                "22023",
                "part-3.parquet is not encrypted like");
        assertThat(executeUpdate("CALL parquet_compact('t')")).isEqualTo(2000);
        assertRows("SELECT num_rows FROM parquet_files('t') ORDER BY 1", "1000", "1000", "2000");
    }

    @Test
    void rejectsPageCopiesAndImplicitPlaintext() throws SQLException, IOException {
        executeAll("CREATE TABLE t WITH (" + SIGNED_CONFIG + ") AS " + ROWS, "COPY t TO 'f.parquet' (" + CONFIG + ")");
        assertFails("CALL parquet_split('f', 'pieces')", "42000", "is encrypted", "COPY");
        assertFails("CALL parquet_recompress('f', 'x.parquet', 'gzip')", "42000", "is encrypted");
        assertFails("CALL parquet_add_columns('f', 't', 'x.parquet')", "42000", "is encrypted");
        for (String sql : List.of(
                "COPY f TO 't' (APPEND)",
                "COPY f TO 't' (OVERWRITE)",
                "COPY t TO 'f.parquet' (OVERWRITE)",
                "CREATE OR REPLACE TABLE t AS FROM t")) {
            assertFails(sql, "22023", "would write plaintext");
        }
        for (String keys : List.of("threads=1", formatOption("kf", "kc2"))) {
            try (Connection other = Sql.connect(directory, "writable", keys)) {
                Sql.assertFails(
                        () -> executeUpdate(other, "INSERT INTO t VALUES (1, 2, 'a')"), "42501", "Cannot encrypt");
                Sql.assertFails(() -> executeUpdate(other, "UPDATE t SET id = 0"), "42501", "Cannot encrypt");
                Sql.assertFails(
                        () -> executeUpdate(other, "COPY (" + ROWS + ") TO 't' (APPEND)"), "22023", "plaintext");
            }
        }
        executeUpdate("CREATE OR REPLACE TABLE t WITH (ENCRYPTION_CONFIG false) AS FROM t");
        assertThat(Sql.readRows(directory, "SELECT max(name) FROM t")).containsExactly("secret 6");
    }

    @Test
    void rejectsInvalidConfigurations() throws IOException {
        String copy = "COPY (" + ROWS + ") TO 'x' (ENCRYPTION_CONFIG ";
        assertFails(copy + "{footer_key: 'other'})", "42501", "Cannot encrypt with the key 'other'");
        assertFails(copy + "{column_keys: {salary: 'kc1'}})", "22023", "footer_key");
        assertFails(copy + "true)", "22023", "a struct");
        assertFails(copy + "{footer_key: 'kf', column_key: {salary: 'kc1'}})", "42601", "column_keys");
        assertFails(copy + "{footer_key: 'kf', column_keys: {salry: 'kc1'}})", "42703", "salry");
        assertFails(copy + "{footer_key: 'kf', column_keys: {id: 'kc1'}, plaintext_columns: ['id']})", "22023", "also");
        assertFails(copy + "{footer_key: 'kf', column_keys: {name: 'kc1'}}, PARTITION_BY (name))", "42703", "name");
        assertFails(copy + "{footer_key: 'kf'}, FORMAT csv)", "22023", "encryption_config");
        assertFails("CREATE TEMP TABLE x WITH (" + CONFIG + ") AS " + ROWS, "42000", "no options");
        assertFails(
                "COPY (FROM range(32769)) TO 'x.parquet' (PAGE_ROWS 1, COMPRESSION none, ENCRYPTION_CONFIG {footer_key: 'kf'})",
                "54000",
                "at most 32768 data pages");
    }
}

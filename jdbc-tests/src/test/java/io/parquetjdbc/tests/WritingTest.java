package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests write statements on a local directory. */
class WritingTest {
    @TempDir
    Path parentDirectory;

    private Path directory;
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void connect() throws Exception {
        directory = Files.createDirectory(parentDirectory.resolve("lake"));
        connection = Sql.connect(directory, "writable");
        statement = connection.createStatement();
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    private List<String> queryRows(String sql) throws SQLException {
        return Sql.readRows(connection, sql);
    }

    private int executeUpdate(String sql) throws SQLException {
        return statement.executeUpdate(sql);
    }

    private void assertFails(String sql, String expectedSqlState, String... expectedSubstrings) {
        Sql.assertFails(() -> statement.execute(sql), expectedSqlState, expectedSubstrings);
    }

    /** Returns all paths on disk, including hidden ones, with generated file names normalized to {@code part-N}. */
    private List<String> listPaths() throws IOException {
        try (Stream<Path> paths = Files.walk(parentDirectory)) {
            return paths.filter(path -> !path.equals(parentDirectory) && !path.equals(directory))
                    .map(path -> directory
                            .relativize(path)
                            .toString()
                            .replace('\\', '/')
                            .replaceAll("part-\\d{8}-[-\\w]+", "part-N"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void rejectsWritesWhenReadOnlyOrUnsupported() throws Exception {
        executeUpdate("CREATE TABLE t AS SELECT 1 AS a");
        List<String> before = listPaths();
        for (String sql : List.of(
                "COPY t TO 'x.csv'",
                "CREATE TABLE u (a int)",
                "CREATE TABLE u AS FROM t",
                "INSERT INTO t VALUES (2)",
                "UPDATE t SET a = 2",
                "DELETE FROM t",
                "DROP TABLE t",
                "CREATE OR REPLACE TABLE t AS SELECT 2",
                "CALL parquet_merge('t', 'x.parquet')")) {
            try (Connection reader = Sql.connect(directory)) {
                Sql.assertFails(() -> reader.createStatement().execute(sql), "25006", "writable");
            }
            connection.setReadOnly(true);
            assertFails(sql, "25006", "read-only");
            connection.setReadOnly(false);
        }

        assertThat(listPaths()).isEqualTo(before);
    }

    @Test
    void copySelectsFormatAndAppliesOptions() throws Exception {
        String query = "(SELECT range AS id, '=SUM(A' || range || ')' AS text FROM range(3))";
        assertThat(executeUpdate("COPY " + query
                        + " TO 'a/b.parquet' (COMPRESSION snappy, ROW_GROUP_SIZE 2, BLOOM_FILTER (ID))"))
                .isEqualTo(3);
        assertThat(queryRows(
                        "SELECT compression, num_values, has_bloom_filter FROM parquet_metadata('a/b.parquet', 'id')"))
                .containsExactly("SNAPPY | 2 | true", "SNAPPY | 1 | true");
        executeUpdate("COPY a.b TO 'c.csv'");
        executeUpdate("COPY a.b TO 'd.out' (FORMAT csv, HEADER false, ESCAPE_FORMULAS false, DELIMITER ';')");
        executeUpdate("COPY a.b TO 'e.json';");
        executeUpdate("COPY a.b TO 'f.tsv.gz' (ESCAPE_FORMULAS false)");
        assertThat(Files.readAllLines(directory.resolve("c.csv")).get(1)).contains("'=SUM(A0)");
        assertThat(Files.readAllLines(directory.resolve("d.out")).get(0)).isEqualTo("0;=SUM(A0)");
        assertThat(Files.readAllLines(directory.resolve("e.json")).get(2))
                .isEqualTo("{\"id\":2,\"text\":\"=SUM(A2)\"}");
        assertThat(queryRows("FROM 'f.tsv.gz'")).isEqualTo(queryRows(query));
        assertThat(
                        queryRows(
                                "SELECT typeof(n), t FROM read_csv('*.out', header = false, columns = {'n': 'decimal(4, 1)', 't': 'text'}) LIMIT 1"))
                .containsExactly("DECIMAL(4,1) | =SUM(A0)");
        assertFails("COPY a.b TO 'x.parquet' (COMPRESION gzip)", "42601", "\"compression\"");
        assertFails("COPY a.b TO 'x.csv' (ROW_GROUP_SIZE 1)", "22023", "row_group_size");
        assertFails("COPY (SELECT 1 AS a, 2 AS A) TO 'x.parquet'", "42P07", "two columns");
        assertFails("COPY (SELECT idd FROM a.b) TO 'x.parquet'", "42703", "Line 1, column 14");
        assertThat(listPaths()).containsExactly("a", "a/b.parquet", "c.csv", "d.out", "e.json", "f.tsv.gz");
    }

    @Test
    void replacesTargetAtomicallyAndOnlyWithOverwrite() throws Exception {
        executeUpdate("COPY (SELECT range AS a FROM range(300000)) TO 't.parquet'");
        assertFails("COPY (SELECT 1) TO 't.parquet'", "58P02", "OVERWRITE");
        assertFails("CREATE TABLE T (a int)", "42P07");

        assertFails("COPY (SELECT 1 / (a - 290000) AS a FROM t) TO 't.parquet' (OVERWRITE)", "22012");
        assertFails("COPY (SELECT a % 3 AS k, 1 / (a - 290000) AS a FROM t) TO 'x/y' (PARTITION_BY k)", "22012");
        assertThat(executeUpdate("CREATE TABLE IF NOT EXISTS t AS SELECT 1")).isZero();
        executeUpdate("COPY (SELECT a + 1 AS a FROM t) TO 't.parquet' (OVERWRITE)");
        assertThat(queryRows("SELECT min(a), count(*) FROM t")).containsExactly("1 | 300000");
        assertThat(listPaths()).containsExactly("t.parquet");
    }

    @Test
    void escapesPartitionValues() throws Exception {
        List<String> values = Arrays.asList(
                "../../up", "a/b", "", null, "NULL", "__HIVE_DEFAULT_PARTITION__", "50%25 é+*?", "x=y", ".", "C:\\d");
        executeUpdate("CREATE TABLE source (\"k/\" text, n int)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO source VALUES (?, ?)")) {
            for (int i = 0; i < 2 * values.size(); i++) {
                insert.setString(1, values.get(i % values.size()));
                insert.setInt(2, i);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(20).containsOnly(1);
        }
        executeUpdate("COPY source TO 'p' (PARTITION_BY (\"k/\"))");
        assertThat(queryRows("SELECT \"k/\", n FROM p ORDER BY n")).isEqualTo(queryRows("FROM source"));
        assertThat(listPaths()).allMatch(path -> path.matches("source.*|p(/_SUCCESS|/k%2F=[^/]*(/part-N.parquet)?)?"));
        assertThat(queryRows("SELECT count(*) FROM parquet_files(p)")).containsExactly("10");
    }

    @Test
    void insertAddsFilesAndOverwriteRemovesOldFiles() throws Exception {
        executeUpdate("COPY (SELECT range % 2 AS k, range AS n FROM range(4)) TO 't' (PARTITION_BY (k))");
        assertThat(executeUpdate("INSERT INTO t (k, n) VALUES (1, 10), (2, 11)"))
                .isEqualTo(2);
        executeUpdate("INSERT INTO t (k) SELECT max(k) FROM t");
        assertThat(queryRows("FROM t"))
                .containsExactly("0 | 0", "2 | 0", "1 | 1", "3 | 1", "10 | 1", "11 | 2", "NULL | 2");
        assertFails("COPY t TO 't' (PARTITION_BY (k))", "58P02");
        Files.writeString(directory.resolve("t/k=0/notes.txt"), "mine");
        executeUpdate("COPY (FROM t WHERE k = 1) TO 't' (PARTITION_BY (k), OVERWRITE)");
        assertThat(queryRows("SELECT sum(n) FROM t")).containsExactly("14");
        assertThat(listPaths())
                .containsExactly("t", "t/_SUCCESS", "t/k=0", "t/k=0/notes.txt", "t/k=1", "t/k=1/part-N.parquet");
        assertFails("COPY t TO '.' (OVERWRITE)", "42000", "several tables");
    }

    @Test
    void insertCastsValuesToColumnTypesOrFails() throws Exception {
        executeUpdate(
                "CREATE TABLE t (id integer NOT NULL, price decimal(5, 2), day date, s struct(a int, b int), tags text[], at timestamp(3) with time zone)");
        assertThat(queryRows("SELECT count(*) FROM t")).containsExactly("0");
        executeUpdate(
                "INSERT INTO t VALUES (1, 2.5, '2024-01-31', {'b': 2, 'a': 1}, ['x'], '2024-01-31 12:00:00+02:00')");
        assertThat(queryRows("FROM t"))
                .containsExactly("1 | 2.50 | 2024-01-31 | {\"a\":1,\"b\":2} | [\"x\"] | 2024-01-31 10:00:00+00:00");
        assertFails("INSERT INTO t (price) VALUES (1)", "23502", "id");
        assertFails("INSERT INTO t (id, price) VALUES (2, 1000)", "22003");
        assertFails("INSERT INTO t (id, prize) VALUES (2, 1)", "42703", "\"price\"");
        assertFails("INSERT INTO t VALUES (2)", "42601", "1 values for 6 columns");
        assertFails("CREATE TABLE u (id int REFERENCES t (a))", "42000", "foreign key constraint");
        assertThat(listPaths()).containsExactly("t", "t/part-N.parquet", "t/part-N.parquet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"VALUES (?)", "VALUES (? + 0)", "SELECT ?"})
    void writesBatchAtomicallyToOneFile(String source) throws Exception {
        executeUpdate("CREATE TABLE t (a smallint)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t " + source)) {
            for (int i = 0; i < 100; i++) {
                insert.setInt(1, i);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).hasSize(100).containsOnly(1);
            for (int value : List.of(1, 100_000)) {
                insert.setInt(1, value);
                insert.addBatch();
            }
            assertThatThrownBy(insert::executeBatch).isInstanceOf(BatchUpdateException.class);
        }
        assertThat(queryRows("SELECT count(*), sum(a), count(DISTINCT _file) FROM t"))
                .containsExactly("100 | 4950 | 1");
        assertThat(listPaths()).hasSize(3);
    }

    @Test
    void publishesFilesOnCommitAndDeletesThemOnRollback() throws Exception {
        connection.setAutoCommit(false);
        for (boolean shouldCommit : List.of(false, true)) {
            executeUpdate("CREATE TABLE t (a int)");
            executeUpdate("INSERT INTO t VALUES (1)");
            assertFails("INSERT INTO t VALUES (1 / 0)", "22012");
            executeUpdate("INSERT INTO t VALUES (2)");
            executeUpdate("COPY (SELECT 1 AS a) TO 'x.parquet'");
            assertFails("COPY (SELECT 2 AS a) TO 'x.parquet'", "58P02");
            executeUpdate("COPY (SELECT 3 AS a) TO 'x.parquet' (OVERWRITE)");
            assertThat(Sql.readRows(directory, "SHOW TABLES")).isEmpty();
            if (shouldCommit) {
                connection.commit();
            } else {
                connection.rollback();
                assertThat(listPaths()).isEmpty();
            }
        }
        executeUpdate("INSERT INTO t VALUES (4)");
        connection.close();
        assertThat(Sql.readRows(directory, "FROM t UNION ALL FROM x")).containsExactly("1", "2", "3");
        assertThat(listPaths()).containsExactly("t", "t/part-N.parquet", "t/part-N.parquet", "x.parquet");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COPY (SELECT %d AS a) TO 't.parquet'",
                "CREATE TABLE t AS SELECT %d AS a",
                "COPY (SELECT %d AS a, 0 AS b) TO 't' (PARTITION_BY a)"
            })
    void secondConcurrentWriterFailsAndDeletesItsFiles(String sql) throws Exception {
        connection.setAutoCommit(false);
        executeUpdate("COPY (SELECT 1) TO 'other/file.parquet'");
        executeUpdate(sql.formatted(1));
        try (Connection otherConnection = Sql.connect(directory, "writable")) {
            otherConnection.createStatement().execute(sql.formatted(2));
        }
        List<String> committedPaths = listPaths().stream()
                .filter(path -> !path.startsWith("other") && !path.endsWith(".tmp"))
                .toList();
        Sql.assertFails(connection::commit, "58P02");
        assertThat(queryRows("SELECT a FROM t")).containsExactly("2");
        assertThat(listPaths()).isEqualTo(committedPaths);
    }

    @Test
    void rejectsWritesOutsideAllowedLocationsOrInsideOtherTables() throws Exception {
        Files.createDirectories(directory.resolve("delta/_delta_log"));
        executeUpdate("CREATE TABLE t AS SELECT 1 AS a");
        List<String> before = listPaths();
        for (String path : List.of(
                "../x.parquet",
                parentDirectory.resolve("x.parquet").toString(),
                directory + "-2/x.parquet",
                "t/../../x.csv",
                "s3://bucket/x.parquet",
                "~/x.parquet")) {
            assertFails("COPY t TO '" + path + "'", "42501");
            assertFails("CALL parquet_merge('t', '" + path + "')", "42501");
            assertFails("CREATE TABLE '" + path + "' (a int)", "42501");
        }
        assertFails("CREATE TABLE \"../x\" (a int)", "42P01");
        assertFails("CREATE TABLE \"..\".x (a int)", "42501");
        assertFails("CREATE TABLE t.u (a int)", "42P01", "itself one table");
        assertFails("COPY t TO 'delta/x.parquet'", "42000", "Delta");
        assertFails("INSERT INTO delta VALUES (1)", "42000", "Delta");
        assertThat(listPaths()).isEqualTo(before);
        Path otherDirectory = Files.createDirectory(parentDirectory.resolve("other"));
        try (Connection permissiveConnection =
                        Sql.connect(directory, "writable", "allowedLocations=" + otherDirectory);
                PreparedStatement copy = permissiveConnection.prepareStatement("COPY (FROM t WHERE a = ?) TO ?")) {
            copy.setInt(1, 1);
            copy.setString(2, otherDirectory + "/it's.parquet");
            assertThat(copy.executeUpdate()).isOne();
        }
        assertThat(otherDirectory.resolve("it's.parquet")).isRegularFile();
    }

    @Test
    void fileOperationsRejectInvalidArguments() throws Exception {
        executeUpdate("COPY (SELECT range % 2 AS k, range AS n FROM range(4)) TO 'p' (PARTITION_BY (k))");
        executeUpdate("COPY (SELECT 'x' AS n) TO 'text.parquet'");
        executeUpdate("COPY (SELECT 1 AS n) TO 'top.parquet'");
        List<String> before = listPaths();
        assertFails("CALL parquet_merge('p', 'm.parquet')", "22023", "partition");
        assertThatThrownBy(() -> executeUpdate("CALL parquet_merge('t*.parquet', 'm.parquet')"))
                .hasMessageContainingAll("text.parquet", "top.parquet");
        assertFails("CALL parquet_split('t*.parquet', 'parts')", "22023", "one file");
        assertFails("CALL parquet_recompress('top', 'text.parquet', 'gzip')", "58P02");
        assertFails("CALL parquet_merg('p', 'm.parquet')", "42883", "parquet_merge");
        assertThat(listPaths()).isEqualTo(before);
    }

    @Test
    void cancelledStatementLeavesNoFiles() throws Exception {
        statement.setQueryTimeout(1);
        assertFails("COPY (SELECT range, random() FROM range(100000000000)) TO 'a/t.parquet'", "HYT00");
        assertThat(listPaths()).isEmpty();
    }

    @Test
    void formatOptionOverridesUnknownExtension() throws Exception {
        executeUpdate("COPY (SELECT 1 AS a) TO 'x.txt' (FORMAT csv)");
        assertThat(directory.resolve("x.txt")).hasContent("a\n1");
        assertFails("COPY (SELECT 1 AS a) TO 'y.txt'", "22023", "FORMAT");
        assertFails("COPY (SELECT 1 AS a) TO 'y.csv.zst'", "22023", "FORMAT");
        executeUpdate("COPY (SELECT 1 AS a, 2 AS b, 3 AS k) TO 'p.tsv' (PARTITION_BY k)");
        try (Stream<Path> parts = Files.list(directory.resolve("p.tsv/k=3"))) {
            assertThat(parts)
                    .singleElement()
                    .satisfies(part -> assertThat(part).hasExtension("tsv").hasContent("a\tb\n1\t2"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "new"})
    void secondConcurrentOverwriteFails(String table) throws Exception {
        executeUpdate("CREATE TABLE t AS SELECT 0 AS a");
        connection.setAutoCommit(false);
        executeUpdate("COPY (SELECT 1 AS a) TO '" + table + "/' (OVERWRITE)");
        try (Connection otherConnection = Sql.connect(directory, "writable")) {
            otherConnection.createStatement().execute("COPY (SELECT 2 AS a) TO '" + table + "/' (OVERWRITE)");
        }
        Sql.assertFails(connection::commit, "40001", "another writer");
        assertThat(queryRows("FROM \"" + table + '"')).containsExactly("2");
        assertThat(listPaths()).noneMatch(path -> path.contains("_OVERWRITING") || path.endsWith(".tmp"));
    }

    @Test
    void rejectsWriteToDirectoryWithOverwriteLock() throws Exception {
        executeUpdate("CREATE TABLE t AS SELECT 0 AS a");
        connection.setAutoCommit(false);
        executeUpdate("COPY (SELECT 1 AS a) TO 't' (OVERWRITE)");
        Files.createFile(directory.resolve("t/_OVERWRITING"));
        Sql.assertFails(connection::commit, "40001", "_OVERWRITING");
        assertFails("COPY (SELECT 1 AS a) TO 't' (OVERWRITE)", "40001", "_OVERWRITING");
        assertThat(listPaths()).containsExactly("t", "t/_OVERWRITING", "t/part-N.parquet");
    }

    @Test
    void overwritePreservesOtherWritesOfItsTransaction() throws Exception {
        executeUpdate("COPY (SELECT 0 AS a) TO 't/old.parquet'");
        connection.setAutoCommit(false);
        executeUpdate("INSERT INTO t VALUES (1)");
        executeUpdate("COPY (SELECT a + 10 AS a FROM t) TO 't' (OVERWRITE)");
        assertThat(queryRows("FROM t")).containsExactly("10", "11");
        connection.rollback();
        executeUpdate("COPY (SELECT 2 AS a) TO 't' (OVERWRITE)");
        executeUpdate("COPY (SELECT 3 AS a) TO 't/old.parquet' (OVERWRITE)");
        connection.commit();
        assertThat(queryRows("FROM t")).containsExactly("3", "2");
    }

    @Test
    void lastOverwriteInBatchTakesEffect() throws Exception {
        try (PreparedStatement copy = connection.prepareStatement("COPY (SELECT ? AS a) TO 't.parquet' (OVERWRITE)")) {
            for (int i = 1; i <= 30; i++) {
                copy.setInt(1, i);
                copy.addBatch();
            }
            copy.executeBatch();
        }
        assertThat(queryRows("FROM t")).containsExactly("30");
        assertThat(listPaths()).containsExactly("t.parquet");
    }

    @Test
    void rejectsOverwriteOfDirectoryWithUnrelatedTextFiles() throws Exception {
        executeUpdate("COPY (SELECT 1 AS a) TO 'out/' (FORMAT csv)");
        executeUpdate("COPY (SELECT 2 AS a) TO 'out/' (FORMAT csv, OVERWRITE)");
        executeUpdate("COPY (SELECT 3 AS b) TO 'out/people.csv'");
        assertFails("COPY (SELECT 4 AS a) TO 'out/' (FORMAT csv, OVERWRITE)", "42000", "several tables");
        assertThat(listPaths()).containsExactly("out", "out/part-N.csv", "out/people.csv");
    }

    @Test
    void commitCompletesDespiteInterrupt() throws Exception {
        executeUpdate("CREATE TABLE t AS SELECT 0 AS a");
        connection.setAutoCommit(false);
        executeUpdate("COPY (SELECT 1 AS a) TO 't' (OVERWRITE)");
        Thread.currentThread().interrupt();
        try {
            connection.commit();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(queryRows("FROM t")).containsExactly("1");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void temporaryFileInheritsPermissionsOfReplacedFile() throws Exception {
        executeUpdate("COPY (SELECT 1 AS a) TO 't.parquet'");
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
        Files.setPosixFilePermissions(directory.resolve("t.parquet"), ownerOnly);
        connection.setAutoCommit(false);
        executeUpdate("COPY (SELECT 2 AS a) TO 't.parquet' (OVERWRITE)");
        assertThat(listPaths())
                .hasSize(2)
                .allSatisfy(name -> assertThat(Files.getPosixFilePermissions(directory.resolve(name)))
                        .isEqualTo(ownerOnly));
    }

    @Test
    void doesNotInferErrorCodeFromPath() {
        assertFails("COPY (SELECT 1) TO '" + "workspace".repeat(40) + ".parquet'", "58030");
    }
}

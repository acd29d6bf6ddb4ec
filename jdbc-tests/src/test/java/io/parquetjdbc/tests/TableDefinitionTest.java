package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.storage.LocalStorage;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Tests the statements that create, load, alter and drop tables and schemas. */
class TableDefinitionTest extends AbstractWritableTest {
    @Test
    void replacesTableFromItself() throws Exception {
        executeAll("CREATE OR REPLACE TABLE t AS SELECT 1 AS a", "COPY t TO 'f.parquet'");
        executeAll(
                "CREATE OR REPLACE TABLE t AS SELECT a + 1 AS b FROM t",
                "CREATE OR REPLACE TABLE f AS SELECT a + 2 AS c FROM f");
        assertRows("SELECT b, c FROM t, f", "2 | 3");
        assertThat(listFiles()).containsExactly("f.parquet", "t/part-N.parquet");
        assertFails("CREATE OR REPLACE TABLE t AS SELECT 1 / (b - 2) FROM t", "22012");
    }

    @Test
    void dropRemovesOnlyDataFiles() throws Exception {
        executeAll(
                "COPY (SELECT 1 AS a, 2 AS k) TO 'p' (PARTITION_BY k)",
                "CREATE TABLE t (a INT)",
                "COPY t TO 'f.parquet'");
        Files.writeString(directory.resolve("t/README.md"), "notes");
        Files.writeString(directory.resolve("list.csv"), "a\n1\n");
        assertFails("DROP TABLE p, missing", "42P01", "missing");
        assertFails("DROP TABLE 'list.csv'", "42000", "Parquet");
        assertFails("DELETE FROM list", "42000", "CREATE TABLE ... AS");
        executeUpdate("DROP TABLE IF EXISTS p, missing, t, f CASCADE");
        assertThat(listFiles()).containsExactly("list.csv", "t/README.md");
        assertThat(directory.resolve("p")).doesNotExist();
    }

    @Test
    void definitionsAreTransactional() throws Exception {
        executeAll("COPY (SELECT 1 AS a, 2 AS k) TO 'p' (PARTITION_BY k)", "CREATE TABLE t AS SELECT 1 AS a");
        Map<String, String> before = readFileContents();
        connection.setAutoCommit(false);
        for (boolean commits : List.of(false, true)) {
            executeAll(
                    "INSERT INTO p VALUES (5, 6)",
                    "DROP TABLE p",
                    "INSERT INTO t VALUES (2)",
                    "ALTER TABLE t RENAME TO p",
                    "ALTER TABLE p ADD b VARCHAR DEFAULT 'x'",
                    "INSERT INTO p VALUES (3, 'y')",
                    "CREATE TABLE scratch AS FROM p",
                    "DROP TABLE scratch");
            assertRows("FROM p", "1 | x", "2 | x", "3 | y");
            if (commits) {
                connection.commit();
            } else {
                connection.rollback();
                assertThat(readFileContents()).isEqualTo(before);
            }
        }
        assertRows("FROM p", "1 | x", "2 | x", "3 | y");
        assertThat(listFiles()).containsOnly("p/part-N.parquet");
        assertThat(directory.resolve("scratch")).doesNotExist();
    }

    @Test
    void alterAndDropConflictWithConcurrentInsert() throws Exception {
        executeUpdate("COPY (SELECT 1 AS a) TO 't/rows.parquet'");
        connection.setAutoCommit(false);
        try (Connection other = Sql.connect(directory, "writable")) {
            for (String sql : List.of("ALTER TABLE t RENAME a TO b", "ALTER TABLE t RENAME TO u", "DROP TABLE t")) {
                executeUpdate(sql);
                executeUpdate(other, "INSERT INTO t VALUES (1)");
                Sql.assertFails(connection::commit, "40001");
            }
            executeUpdate("INSERT INTO t VALUES (-1)");
            executeUpdate(other, "ALTER TABLE t ADD CHECK (a > 0)");
            Sql.assertFails(connection::commit, "40001");
        }
        assertRows("SELECT sum(a) FROM t", "4");
    }

    @Test
    void altersColumns() throws Exception {
        executeUpdate(
                "COPY (SELECT range AS a, range || '.5' AS b, range % 2 AS k FROM range(3)) TO 'p' (PARTITION_BY k)");
        assertFails("ALTER TABLE p ADD c INT NOT NULL", "23502");
        assertFails("ALTER TABLE p ADD c INT, RENAME a TO B", "42P07", "column named B");
        assertFails("ALTER TABLE p ALTER b TYPE DATE", "22018");
        assertFails("ALTER TABLE p DROP k", "42000", "directories");
        assertFails("ALTER TABLE p DROP missing", "42703");
        executeAll(
                "ALTER TABLE IF EXISTS missing ADD c INT",
                "ALTER TABLE p ADD COLUMN IF NOT EXISTS a INT, DROP COLUMN IF EXISTS missing, DROP CONSTRAINT IF EXISTS missing",
                "ALTER TABLE p ALTER COLUMN b SET DATA TYPE DOUBLE, ALTER a TYPE VARCHAR USING a || '/' || k, ALTER a SET NOT NULL");
        assertRows("SELECT a, b * 2 FROM p", "0/0 | 1.0", "2/0 | 5.0", "1/1 | 3.0");
        assertFails("INSERT INTO p (b, k) VALUES (1, 1)", "23502");
        executeAll("ALTER TABLE p ALTER a DROP NOT NULL", "INSERT INTO p (b, k) VALUES (1, 1)");
    }

    @Test
    void viewBelongsToTheSchemaThatQualifiesIt() throws Exception {
        executeAll(
                "CREATE SCHEMA staging",
                "CREATE TABLE t AS SELECT 1 AS n",
                "CREATE VIEW STAGING.t AS SELECT n + 1 AS n FROM t",
                "CREATE VIEW v AS SELECT 3 AS n",
                "CREATE VIEW staging.v AS SELECT 4 AS n");
        assertRows("FROM t, staging.t s, v, staging.v w", "1 | 2 | 3 | 4");
        assertRows("SHOW TABLES FROM staging", "staging | t | VIEW", "staging | v | VIEW");
        assertFails("CREATE VIEW stagin.w AS SELECT 1", "42P01", "no schema named stagin");
        assertFails("CREATE OR REPLACE VIEW staging.v AS FROM staging.v", "42601", "refer to itself");
        executeAll("USE staging", "CREATE VIEW w AS FROM t", "USE main");
        assertRows("FROM w", "2");
        assertFails("DROP SCHEMA staging", "2BP01", "view staging.t");
        executeAll("BEGIN", "DROP SCHEMA staging CASCADE");
        assertFails("FROM staging.v", "42P01");
        executeAll("ROLLBACK", "DROP VIEW staging.t");
        assertRows("SHOW TABLES FROM staging", "staging | v | VIEW");
    }

    @Test
    void failedDropOfASchemaKeepsItsViews() {
        AtomicBoolean failsMutations = new AtomicBoolean();
        TestSession session =
                new TestSession(ObservedStorage.wrapResolver(_ -> LocalStorage.entry(directory), operation -> {
                    if (failsMutations.get() && ObservedStorage.MUTATIONS.contains(operation)) {
                        throw new ParquetException(ErrorCode.IO, "injected fault");
                    }
                }));
        session.execute("CREATE SCHEMA s");
        session.execute("CREATE TABLE s.t AS SELECT 1 AS n");
        session.execute("CREATE VIEW s.v AS SELECT n + 1 FROM s.t");
        failsMutations.set(true);
        assertThatThrownBy(() -> session.execute("DROP SCHEMA s CASCADE")).hasMessageContaining("injected fault");
        assertThat(session.execute("FROM s.v")).containsExactly("2");
    }

    @Test
    void declaredSchemaKeepsSimilarTablesApart() throws Exception {
        executeAll(
                "CREATE SCHEMA s",
                "CREATE SCHEMA IF NOT EXISTS s",
                "CREATE TABLE s.a AS SELECT 1 AS v",
                "CREATE TABLE s.b AS SELECT 2 AS v");
        assertRows("SHOW TABLES", "s | a | BASE TABLE", "s | b | BASE TABLE");
        assertFails("CREATE SCHEMA s", "42P07");
        assertFails("CREATE TABLE s (a INT)", "42P07");
        assertFails("DROP SCHEMA s", "2BP01", "CASCADE");
        assertFails("DROP SCHEMA s.a CASCADE", "42000", "is a table");
        assertFails("DROP SCHEMA main CASCADE", "42000");
        assertFails("DROP TABLE s", "42P01", "schema");
        executeAll("DROP SCHEMA s CASCADE", "DROP SCHEMA IF EXISTS s", "CREATE SCHEMA e", "DROP SCHEMA e");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void copiesFromFilesInTheTypesOfTheTable() throws Exception {
        Files.writeString(directory.resolve("in.csv"), "zip;day\n1.10;2024-01-02\nNA;NA\n");
        Files.writeString(directory.resolve("in.jsonl"), "{\"day\": \"2024-03-04\", \"zip\": \"007\"}\n");
        executeUpdate("CREATE TABLE t (zip VARCHAR, day DATE, n INT DEFAULT 7)");
        assertThat(executeUpdate("COPY t (zip, day) FROM 'in.csv' WITH DELIMITER ';' NULL 'NA' CSV HEADER"))
                .isEqualTo(2);
        try (PreparedStatement copy = connection.prepareStatement("COPY t FROM ?")) {
            copy.setString(1, "in.jsonl");
            assertThat(copy.executeUpdate()).isOne();
        }
        assertRows("FROM t", "1.10 | 2024-01-02 | 7", "NULL | NULL | 7", "007 | 2024-03-04 | 7");
        executeUpdate("COPY t TO 'f.parquet'");
        assertThat(executeUpdate("COPY f FROM 'f.parquet'")).isEqualTo(3);
        assertRows("SELECT count(*), count(DISTINCT _file) FROM f", "6 | 1");
    }

    @Test
    void appendsOnlyRowsThatFitTheTable() throws Exception {
        String append = "COPY (SELECT %s) TO 'p' (PARTITION_BY k, APPEND)";
        executeAll(
                append.formatted("1 AS a, 1 AS k"),
                append.formatted("2::bigint AS a, 1 AS k"),
                append.formatted("3 AS a, 2 AS k"));
        executeUpdate(append.formatted("4 AS a, 2 AS k WHERE false"));
        assertFails(append.formatted("'x' AS a, 1 AS k"), "42804", "Column a");
        assertFails(append.formatted("1 AS other, 1 AS k"), "22023", "has the columns");
        assertFails("COPY p TO 'p' (APPEND)", "22023", "partitioned by [k]");
        assertFails("COPY p TO 'f.parquet' (APPEND)", "42000", "INSERT");
        assertFails("COPY p TO 'p' (APPEND, OVERWRITE)", "42601");
        executeUpdate("COPY (SELECT 30 AS a, 2 AS k) TO 'p' (PARTITION_BY k, OVERWRITE_OR_IGNORE)");
        assertRows("FROM p", "1 | 1", "2 | 1", "30 | 2");
    }

    @Test
    void limitsFileSize() throws Exception {
        String copy =
                "COPY (SELECT range AS id, hash(range) AS h FROM range(30000)) TO 't' (FILE_SIZE_BYTES '50KB', APPEND)";
        executeAll(copy, copy);
        assertThat(readFileContents().values())
                .hasSizeBetween(10, 14)
                .allMatch(content -> content.length() < 55 * 1024);
        assertRows("SELECT count(*), count(DISTINCT id) FROM t", "60000 | 30000");
        assertFails("COPY t TO 'u' (FILE_SIZE_BYTES 'large')", "22023", "file_size_bytes");
    }
}

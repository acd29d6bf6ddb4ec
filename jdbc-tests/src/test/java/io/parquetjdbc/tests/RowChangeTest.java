package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the SQL of UPDATE, DELETE, MERGE and RETURNING, and their transactions. */
class RowChangeTest extends AbstractWritableTest {
    @BeforeEach
    void createTable() throws SQLException {
        executeAll(
                "CREATE TABLE t (id INTEGER NOT NULL, name VARCHAR)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
                "INSERT INTO t VALUES (3, 'c'), (4, 'd')");
    }

    @Test
    void rewritesOnlyFilesWithMatchingRowsAndKeepsRowOrder() throws Exception {
        Map<String, String> before = readFileContents();
        assertThat(executeUpdate("UPDATE t SET name = 'x' WHERE id > 9")).isZero();
        assertThat(readFileContents()).isEqualTo(before);
        assertThat(executeUpdate("UPDATE t SET name = name || id WHERE id + 0 = 2"))
                .isOne();
        assertThat(executeUpdate("DELETE FROM t AS old WHERE old.id = 1")).isOne();
        assertThat(Maps.difference(before, readFileContents()).entriesInCommon())
                .hasSize(2);
        assertRows("FROM t", "2 | b2", "3 | c", "4 | d");
    }

    @Test
    void joinsChangeEachRowOnce() throws Exception {
        assertThat(
                        executeUpdate(
                                "UPDATE t SET name = v.label FROM (VALUES (3, 'x'), (1, 'y'), (3, 'x')) v(k, label) WHERE k = id"))
                .isEqualTo(2);
        assertThat(executeUpdate("WITH ids AS (VALUES (2), (2)) DELETE FROM t USING ids WHERE column1 = t.id"))
                .isOne();
        executeUpdate("UPDATE t SET (id, name) = (SELECT max(id) * 10, max(name) FROM t) WHERE id = 4");
        assertRows("FROM t", "1 | y", "3 | x", "40 | y");
    }

    @Test
    void mergeAppliesFirstMatchingClauseAndCastsEachValueSeparately() throws Exception {
        assertThat(executeUpdate("""
                MERGE INTO t USING (VALUES (1, 0), (2, 5), (3, 9), (7, 1), (8, 0)) s(id, n) ON t.id = s.id
                WHEN MATCHED AND n = 0 THEN UPDATE SET name = '007'
                WHEN MATCHED AND n = 9 THEN DO NOTHING
                WHEN MATCHED THEN UPDATE SET name = 10 / n
                WHEN NOT MATCHED AND n > 0 THEN INSERT (id) VALUES (id)
                WHEN NOT MATCHED BY SOURCE THEN DELETE""")).isEqualTo(4);
        assertRows("FROM t", "1 | 007", "2 | 2", "3 | c", "7 | NULL");
    }

    @Test
    void mergeEvaluatesItsSourceOnce() throws Exception {
        executeUpdate("CREATE TABLE halves AS SELECT range * 2 AS id FROM range(500)");
        assertThat(executeUpdate("""
                MERGE INTO halves USING (SELECT range * 2 + (random() < 0.5)::int AS id FROM range(500)) USING (id)
                WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""")).isEqualTo(500);
    }

    @Test
    void mergeRejectsAmbiguousSources() throws Exception {
        String reordered =
                "MERGE INTO t USING (SELECT '5' AS name, 6 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT ";
        assertFails(reordered + "*", "42601", "INSERT BY NAME");
        assertFails(
                "MERGE INTO t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE",
                "21000",
                "several source rows");
        executeUpdate(reordered + "BY NAME");
        assertRows("FROM t WHERE id > 4", "6 | 5");
    }

    @Test
    void failedStatementChangesNothing() throws Exception {
        assertFails("UPDATE t SET id = nullif(id, 4)", "23502", "id");
        assertFails("UPDATE t SET id = 1 / (id - 4)", "22012");
        assertFails("UPDATE t SET nam = 'x'", "42703", "column 14", "name");
        assertFails("UPDATE t SET name = 'x', name = 'y'", "42601", "assigned twice");
        assertFails("DELETE FROM t RETURNING 1 / (id - 4)", "22012");
        assertFails("DELETE FROM t WHERE", "42601");
        assertFails("DELETE FROM t LIMIT 1", "42601");
        assertFails("DELETE FROM missing", "42P01");
        executeUpdate("CREATE VIEW v AS FROM t");
        assertFails("DELETE FROM v", "42000", "is a view");
    }

    @Test
    void storedColumnsDoNotShadowRowLocators() throws Exception {
        executeUpdate("CREATE TABLE u AS SELECT 'f' AS _file, 0 AS _row, 0 AS \"row index\", range AS n FROM range(3)");
        executeUpdate("DELETE FROM u WHERE n = 1");
        assertRows("SELECT n FROM u", "0", "2");
    }

    @Test
    void returnsAffectedRows() throws Exception {
        assertRows("INSERT INTO t AS new VALUES (5, 'e') RETURNING new.id + 1, name", "6 | e");
        assertRows("UPDATE t SET id = -id WHERE id >= 4 RETURNING *", "-4 | d", "-5 | e");
        try (PreparedStatement delete =
                connection.prepareStatement("DELETE FROM t WHERE id < ? RETURNING name || ? AS label")) {
            assertThat(delete.getMetaData().getColumnLabel(1)).isEqualTo("label");
            delete.setInt(1, 0);
            delete.setString(2, "!");
            assertThat(Sql.readRows(delete.executeQuery())).containsExactly("d!", "e!");
        }
        assertRows("SELECT count(*) FROM t", "3");
    }

    @Test
    void clauseKeywordsRemainNames() throws Exception {
        executeUpdate("CREATE TABLE conflict AS SELECT 1 AS id, true AS returning");
        assertThat(executeUpdate(
                        "INSERT INTO t SELECT 9, name FROM t JOIN conflict ON conflict.id = t.id WHERE returning"))
                .isOne();
        assertRows("DELETE FROM conflict USING t RETURNING returning", "true");
    }

    @Test
    void batchEntriesSeeEachOtherAndFailTogether() throws Exception {
        try (PreparedStatement update = connection.prepareStatement("UPDATE t SET id = ? WHERE id = ?")) {
            assertThat(update.getParameterMetaData().getParameterType(1)).isEqualTo(Types.INTEGER);
            connection.setAutoCommit(false);
            addEntries(update, 10, 1, 20, 10, 0, 99);
            assertThat(update.executeBatch()).containsExactly(1, 1, 0);
            addEntries(update, 30, 20, null, 30);
            Sql.assertFails(update::executeBatch, "23502");
            connection.commit();
        }
        assertRows("SELECT id FROM t", "20", "2", "3", "4");
        assertThat(listFiles()).containsOnly("t/part-N.parquet");
    }

    private static void addEntries(PreparedStatement statement, Integer... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i += 2) {
            statement.setObject(1, parameters[i]);
            statement.setObject(2, parameters[i + 1]);
            statement.addBatch();
        }
    }

    @Test
    void transactionChangesItsOwnRowsInOrderAndHidesThem() throws Exception {
        connection.setAutoCommit(false);
        executeAll(
                "INSERT INTO t VALUES (5, 'e')",
                "DELETE FROM t WHERE id = 1",
                "INSERT INTO t VALUES (6, 'f')",
                "UPDATE t SET name = 'z' WHERE id IN (2, 6)");
        String[] expectedRows = {"2 | z", "3 | c", "4 | d", "5 | e", "6 | z"};
        assertRows("FROM t", expectedRows);
        assertThat(Sql.readRows(directory, "SELECT sum(id), max(name) FROM t")).containsExactly("10 | d");
        connection.commit();
        assertRows("FROM t", expectedRows);
    }

    /** Runs {@code firstSql} in a transaction, commits {@code secondSql} meanwhile, and leaves the transaction open. */
    private void interleave(String firstSql, String secondSql) throws SQLException {
        connection.setAutoCommit(false);
        executeUpdate(firstSql);
        try (Connection other = Sql.connect(directory, "writable")) {
            executeUpdate(other, secondSql);
        }
    }

    @Test
    void writersOfOneFileConflict() throws Exception {
        interleave("UPDATE t SET name = 'first' WHERE id = 1", "UPDATE t SET name = 'second' WHERE id = 2");
        Sql.assertFails(() -> Sql.readRows(connection, "FROM t"), "40001", "roll back");
        Sql.assertFails(connection::commit, "40001");
        assertRows("SELECT name FROM t", "a", "second", "c", "d");

        executeUpdate("COPY (SELECT 1 AS n) TO 'counter.parquet'");
        connection.commit();
        interleave("UPDATE counter SET n = n + 1", "UPDATE counter SET n = n + 2");
        Sql.assertFails(connection::commit, "40001");
        assertRows("FROM counter", "3");
    }

    @Test
    void writersOfDifferentFilesBothCommit() throws Exception {
        interleave(
                "UPDATE t SET name = 'first' WHERE id = 1",
                "DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (5, 'e')");
        connection.commit();
        assertRows("SELECT name FROM t", "first", "b", "d", "e");
    }

    @Test
    void concurrentDeletesCannotRemoveAllFiles() throws Exception {
        executeUpdate("COPY t TO 'p' (PARTITION_BY id)");
        interleave("DELETE FROM p WHERE id <= 2", "DELETE FROM p WHERE id > 2");
        Sql.assertFails(connection::commit, "40001");
        assertRows("SELECT id FROM p", "1", "2");
    }

    @Test
    void concurrentIncrementsAreNeverLost() throws Exception {
        executeUpdate("COPY (SELECT 0 AS n) TO 'counter.parquet'");
        AtomicInteger successCount = new AtomicInteger();
        Callable<Object> writer = () -> {
            try (Connection own = Sql.connect(directory, "writable")) {
                for (int i = 0; i < 8; i++) {
                    try {
                        successCount.addAndGet((int) executeUpdate(own, "UPDATE counter SET n = n + 1"));
                    } catch (SQLException e) {
                        assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("40001");
                    }
                }
            }
            return null;
        };
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Object> result : executor.invokeAll(List.of(writer, writer, writer))) {
                result.get();
            }
        }
        assertRows("FROM counter", successCount.toString());
    }

    @Test
    void movesRowsWhosePartitionChanges() throws Exception {
        executeUpdate("COPY (SELECT name, id % 2 AS k FROM t) TO 'p' (PARTITION_BY k)");
        assertThat(executeUpdate("UPDATE p SET k = CASE name WHEN 'a' THEN NULL ELSE 1 END, name = upper(name)"))
                .isEqualTo(4);
        assertRows("FROM p", "C | 1", "B | 1", "D | 1", "A | NULL");
        assertThat(directory.resolve("p/k=0")).doesNotExist();
        assertThat(directory.resolve("p/_SUCCESS")).exists();
        assertFails("UPDATE 'p/k=1' SET k = 2", "42000", "determines the column k");
    }

    @Test
    void deletingAllRowsOfFilesKeepsColumnsAndTypes() throws Exception {
        Sql.writeParquet(directory.resolve("p/k=1/data_0.parquet"), "SELECT 1 AS a");
        Sql.writeParquet(directory.resolve("p/k=2/data_0.parquet"), "SELECT 2 AS a, 'x' AS b");
        Sql.writeParquet(directory.resolve("p/k=other/data_0.parquet"), "SELECT 3 AS a");
        List<String> columns = Sql.readRows(connection, "DESCRIBE p");
        executeUpdate("DELETE FROM p WHERE a > 1");
        assertThat(Sql.readRows(connection, "DESCRIBE p")).isEqualTo(columns);
        assertThat(executeUpdate("TRUNCATE p")).isOne();
        executeUpdate("INSERT INTO p BY NAME SELECT '007' AS k, 'y' AS b, 4 AS a");
        assertRows("SELECT a, b, k, _file LIKE 'p/k=007/%' FROM p", "4 | y | 007 | true");
    }

    @Test
    void changesNoDirectoryThatMayHoldOtherData() throws Exception {
        Sql.writeParquet(directory.resolve("mixed/users.parquet"), "SELECT 1 AS a, 2 AS b");
        Sql.writeParquet(directory.resolve("mixed/backup/users.parquet"), "SELECT 1 AS a, 2 AS b");
        Sql.writeParquet(directory.resolve("delta/part-0.parquet"), "SELECT 1 AS a");
        Files.writeString(
                Files.createDirectory(directory.resolve("delta/_delta_log")).resolve("00000000000000000000.json"), "");
        Sql.writeParquet(directory.resolve("job/part-0-tid-1-a-1-c000.parquet"), "SELECT 1 AS a");
        Files.writeString(
                directory.resolve("job/_committed_1"),
                "{\"added\":[\"part-0-tid-1-a-1-c000.parquet\"],\"removed\":[]}");
        for (String statement : List.of(
                "UPDATE %s SET a = 0",
                "DELETE FROM %s", "DROP TABLE %s", "ALTER TABLE %s ADD c INT", "CREATE OR REPLACE TABLE %s (a INT)")) {
            assertFails(statement.formatted("mixed"), "42000", "several tables");
            assertFails(statement.formatted("delta"), "42000", "Delta");
            assertFails(statement.formatted("'delta/part-0.parquet'"), "42000", "Delta");
            assertFails(statement.formatted("job"), "42000", "Databricks");
        }
    }
}

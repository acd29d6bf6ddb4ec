package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests keys, CHECK constraints, defaults and ON CONFLICT on stored tables. */
class ConstraintTest extends AbstractWritableTest {
    @BeforeEach
    void createTable() throws SQLException {
        executeAll(
                "CREATE TABLE t (id INT, code VARCHAR UNIQUE, n INT DEFAULT 1 NOT NULL CHECK (n > 0), PRIMARY KEY (ID))",
                "INSERT INTO t (id, code) VALUES (1, 'a'), (2, NULL), (3, NULL)");
    }

    @Test
    void everyStatementEnforcesConstraints() throws Exception {
        assertFails("INSERT INTO t VALUES (1, 'b', 1)", "23505", "(id) = (1)", "t_pkey");
        assertFails("INSERT INTO t (id, code) VALUES (4, 'b'), (5, 'b')", "23505", "t_code_key");
        assertFails("INSERT INTO t DEFAULT VALUES", "23502");
        assertFails("UPDATE t SET id = 3 WHERE id = 1", "23505");
        assertFails("UPDATE t SET n = n - 1 WHERE id = 2", "23514", "(2, NULL, 0)", "n > 0");
        assertFails(
                "MERGE INTO t USING (SELECT 9 AS id) USING (id) WHEN NOT MATCHED THEN INSERT VALUES (id, 'a', DEFAULT)",
                "23505");
        assertFails("COPY t TO 't' (APPEND)", "42000", "constraints");
        executeAll(
                "UPDATE t SET id = id + 1, n = 5",
                "UPDATE t SET n = DEFAULT WHERE id = 2",
                "INSERT INTO t VALUES (1, DEFAULT, DEFAULT)");
        assertRows("FROM t", "2 | a | 1", "3 | NULL | 5", "4 | NULL | 5", "1 | NULL | 1");
    }

    @Test
    void metadataReportsDefaults() throws Exception {
        executeAll("CREATE TEMP TABLE notes (n VARCHAR DEFAULT 'none')");
        assertThat(Sql.readColumns(
                        connection.getMetaData().getColumns(null, null, "%", "%"),
                        "TABLE_NAME",
                        "COLUMN_NAME",
                        "COLUMN_DEF"))
                .containsExactly("t id null", "t code null", "t n 1", "notes n 'none'");
        assertRows(
                "SELECT table_name, column_default FROM information_schema.columns WHERE column_name = 'n' ORDER BY 1",
                "notes | 'none'",
                "t | 1");
    }

    @Test
    void constraintsSurviveRewrites() throws Exception {
        executeAll(
                "CALL parquet_compact('t')",
                "ALTER TABLE t RENAME id TO key",
                "ALTER TABLE t RENAME TO u",
                "TRUNCATE u");
        assertFails("INSERT INTO u (key) VALUES (1), (1)", "23505", "(key) = (1)");
        assertFails("ALTER TABLE u RENAME n TO m", "2BP01", "t_check");
        executeAll("ALTER TABLE u DROP CONSTRAINT t_pkey, DROP n, DROP code", "INSERT INTO u VALUES (1), (1)");
        assertFails("ALTER TABLE u ADD PRIMARY KEY (key)", "23505");
        assertFails("ALTER TABLE u ADD CONSTRAINT large CHECK (key > 1)", "23514", "large");
        executeUpdate("ALTER TABLE u ADD token UUID DEFAULT uuid() UNIQUE");
        assertRows("SELECT count(DISTINCT token) FROM u", "2");
    }

    @Test
    void rejectsDefinitionsThatCannotBeEnforced() throws Exception {
        assertFails("CREATE TABLE u (a INT, FOREIGN KEY (a) REFERENCES t (id))", "42000", "NOT ENFORCED");
        assertFails("CREATE TABLE u (a INT GENERATED ALWAYS AS IDENTITY)", "42000", "identity");
        assertFails("CREATE TABLE u (a INT CHECK (a IN (SELECT id FROM t)))", "42000", "subquery");
        assertFails("CREATE TABLE u (a INT CHECK (b > 0))", "42703");
        assertFails("CREATE TABLE u (a INT DEFAULT 'x')", "22018");
        executeAll("CREATE TABLE u (a INT REFERENCES t NOT ENFORCED)", "INSERT INTO u VALUES (99)");
    }

    @Test
    void transactionsCannotInsertTheSameKey() throws Exception {
        connection.setAutoCommit(false);
        executeUpdate("INSERT INTO t (id) VALUES (4)");
        Sql.assertFails(() -> executeUpdate("INSERT INTO t (id) VALUES (4)"), "23505");
        try (Connection other = Sql.connect(directory, "writable")) {
            executeUpdate(other, "INSERT INTO t (id) VALUES (4)");
        }
        Sql.assertFails(connection::commit, "40001");
        assertRows("SELECT count(*) FROM t", "4");
    }

    @Test
    void resolvesConflicts() throws Exception {
        assertThat(executeUpdate("""
                INSERT INTO t AS old (id, n) VALUES (1, 10), (2, 20), (4, 40)
                ON CONFLICT (id) DO UPDATE SET n = n + excluded.n WHERE old.code IS NOT NULL""")).isEqualTo(2);
        assertThat(executeUpdate("INSERT OR IGNORE INTO t (id, code) VALUES (1, 'x'), (5, 'a'), (6, 'y'), (6, 'z')"))
                .isOne();
        assertFails("INSERT INTO t (id) VALUES (7), (7) ON CONFLICT (id) DO UPDATE SET n = 2", "21000");
        assertFails("INSERT OR REPLACE INTO t (id) VALUES (1)", "42601", "ON CONFLICT (columns)");
        executeAll("ALTER TABLE t DROP CONSTRAINT t_code_key", "INSERT OR REPLACE INTO t (id, code) VALUES (1, 'new')");
        assertRows("FROM t", "1 | new | 11", "2 | NULL | 1", "3 | NULL | 1", "4 | NULL | 40", "6 | y | 1");
    }
}

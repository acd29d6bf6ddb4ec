package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how settings, transaction statements and scripts interact with JDBC. {@code settings.sql} has their syntax. */
class SessionStatementTest {
    @TempDir
    Path directory;

    private Connection connection;
    private Statement statement;

    @BeforeEach
    void openConnection() throws SQLException {
        connection = Sql.connect(directory, "writable=true", "timeZone=UTC");
        statement = connection.createStatement();
    }

    @AfterEach
    void closeConnection() throws SQLException {
        connection.close();
    }

    private List<String> readRows(String sql) throws SQLException {
        return Sql.readRows(statement.executeQuery(sql));
    }

    private void createShopSchema() throws SQLException {
        statement.execute(
                "COPY (SELECT 'shop' AS s) TO 'shop/t.parquet'; COPY (SELECT current_date AS d) TO 'shop/u.parquet'");
    }

    @Test
    void timeZoneReachesExistingStatementsButNotOpenResults() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ?, hour(TIMESTAMPTZ '2024-01-01 00:00:00Z')");
        ResultSet earlierResult = connection.createStatement().executeQuery("SELECT TIMESTAMPTZ '2024-01-01 00:00Z'");
        statement.execute("SET TIME ZONE 'Asia/Tokyo'");
        query.setObject(1, LocalDateTime.parse("2024-01-01T09:00"), Types.TIMESTAMP_WITH_TIMEZONE);
        ResultSet result = query.executeQuery();
        result.next();
        assertThat(result.getObject(1, Instant.class)).isEqualTo("2024-01-01T00:00:00Z");
        assertThat(result.getObject(1, OffsetDateTime.class)).hasToString("2024-01-01T09:00+09:00");
        assertThat(result.getInt(2)).isEqualTo(9);
        assertThat(Sql.readRows(earlierResult)).containsExactly("2024-01-01 00:00:00+00:00");
    }

    @Test
    void variablesAndSettingsArePrivateAndNeverCached() throws SQLException {
        String sql = "SELECT getvariable('v'), current_setting('timezone')";
        PreparedStatement query = connection.prepareStatement(sql);
        PreparedStatement assignment = connection.prepareStatement("SET VARIABLE v = ? + 1");
        for (int value = 0; value < 2; value++) {
            assignment.setInt(1, value);
            assignment.executeUpdate();
            assertThat(Sql.readRows(query.executeQuery())).containsExactly((value + 1) + " | UTC");
        }
        assertThat(Sql.readRows(directory, sql, "timeZone=Asia/Tokyo")).containsExactly("NULL | Asia/Tokyo");
    }

    @Test
    void useReachesExistingStatementsAndWritesStayInTheCurrentSchema() throws SQLException {
        createShopSchema();
        statement.execute("CREATE TABLE t AS SELECT 'main' AS s; CREATE TABLE shared AS SELECT 1 AS n");
        statement.execute("CREATE VIEW v AS FROM t; COPY (SELECT 2 AS n) TO 'notes.csv'");
        PreparedStatement query = connection.prepareStatement("SELECT s, current_schema() FROM t");
        statement.execute("USE SHOP");
        assertThat(connection.getSchema()).isEqualTo("shop");
        assertThat(Sql.readRows(query.executeQuery())).containsExactly("shop | shop");
        assertThat(readRows("FROM shared, notes, v")).containsExactly("1 | 2 | main");
        Sql.assertFails(() -> statement.execute("INSERT INTO shared VALUES (2)"), "42P01", "shop.shared");
        connection.setSchema("main");
        assertThat(Sql.readRows(query.executeQuery())).containsExactly("shop | shop");
        assertThat(Sql.readRows(connection, "FROM t")).containsExactly("main");
        statement.execute("SET search_path = shop");
        Sql.assertFails(() -> readRows("FROM shared"), "42P01");
        statement.execute("RESET search_path");
        assertThat(Sql.readRows(query.executeQuery())).containsExactly("main | main");
    }

    @Test
    void showListsTablesAndColumns() throws SQLException {
        createShopSchema();
        statement.execute("CREATE VIEW v AS SELECT 'x' AS c, 1 AS n");
        assertThat(readRows("SHOW ALL TABLES"))
                .containsExactly(
                        "parquet | main | v | [\"c\",\"n\"] | [\"VARCHAR\",\"INTEGER\"] | false",
                        "parquet | shop | t | [\"s\"] | [\"VARCHAR\"] | false",
                        "parquet | shop | u | [\"d\"] | [\"DATE\"] | false");
        assertThat(readRows("SHOW TABLES FROM shop")).containsExactly("shop | t | BASE TABLE", "shop | u | BASE TABLE");
        assertThat(readRows("SHOW SCHEMAS")).containsExactly("main", "shop");
        assertThat(readRows("SHOW shop.t")).hasSize(1).isEqualTo(readRows("DESCRIBE shop.t"));
    }

    @Test
    void beginSuspendsAutoCommitUntilEitherKindOfCommit() throws SQLException {
        statement.execute("CREATE TABLE t (n INTEGER); BEGIN; INSERT INTO t VALUES (1)");
        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(Sql.readRows(directory, "FROM t")).isEmpty();
        connection.commit();
        assertThat(connection.getAutoCommit()).isTrue();
        statement.execute("START TRANSACTION; INSERT INTO t VALUES (2); ROLLBACK; INSERT INTO t VALUES (3)");
        statement.execute("BEGIN WORK; INSERT INTO t VALUES (4)");
        connection.setAutoCommit(true);
        connection.setAutoCommit(false);
        statement.execute("INSERT INTO t VALUES (5); BEGIN; COMMIT; INSERT INTO t VALUES (6)");
        assertThat(connection.getAutoCommit()).isFalse();
        connection.close();
        assertThat(Sql.readRows(directory, "FROM t ORDER BY n")).containsExactly("1", "3", "4", "5");
    }

    @Test
    void readOnlyTransactionRejectsWritesUntilItEnds() throws SQLException {
        statement.execute("BEGIN ISOLATION LEVEL SERIALIZABLE, READ ONLY");
        assertThat(statement.getWarnings().getMessage()).contains("READ COMMITTED");
        Sql.assertFails(() -> statement.execute("CREATE TABLE t (n INTEGER)"), "25006");
        statement.execute("END; CREATE TABLE t (n INTEGER); ROLLBACK");
        assertThat(statement.getWarnings().getMessage()).contains("ROLLBACK has no effect");
        assertThat(readRows("SELECT count(*) FROM t")).containsExactly("0");
        assertThat((Throwable) statement.getWarnings()).isNull();
    }

    @Test
    void readWriteTransactionDoesNotMakeAConnectionWritable() throws SQLException {
        try (Connection reader = Sql.connect(directory)) {
            Sql.assertFails(
                    () -> reader.createStatement().execute("BEGIN READ WRITE; CREATE TABLE t (n INTEGER)"),
                    "25006",
                    "writable=true");
        }
    }

    @Test
    void scriptRunsEntirelyAndReturnsEachResult() throws SQLException {
        assertThat(statement.execute("""
                        CREATE TABLE t AS SELECT 1 AS n; FROM t;
                        INSERT INTO t VALUES (2), (3); SELECT sum(n) FROM t;""")).isFalse();
        assertThat(Sql.readRows(directory, "SELECT count(*) FROM t")).containsExactly("3");
        assertThat(statement.getUpdateCount()).isEqualTo(1);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(Sql.readRows(statement.getResultSet())).containsExactly("1");
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(statement.getMoreResults()).isTrue();
        assertThat(Sql.readRows(statement.getResultSet())).containsExactly("6");
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }

    @Test
    void scriptSpillsAnEarlierResultThatExceedsTheMemoryLimit() throws SQLException {
        statement.execute("SET memory_limit = '4MB'; SELECT range FROM range(700000); SELECT 1");
        statement.getMoreResults();
        ResultSet result = statement.getResultSet();
        long matchingRowCount = 0;
        while (result.next() && result.getLong(1) == matchingRowCount) {
            matchingRowCount++;
        }
        assertThat(matchingRowCount).isEqualTo(700_000);
    }

    @Test
    void scriptIsCheckedFirstAndStopsAtAFailure() throws SQLException {
        statement.execute("CREATE TABLE t (n INTEGER)");
        String insert = "INSERT INTO t VALUES (1);\n";
        Sql.assertFails(() -> statement.execute(insert + "SELEC 1"), "42601", "Statement 2, which starts at line 2");
        Sql.assertFails(() -> statement.executeUpdate(insert + "SELECT 1"), "55000");
        Sql.assertFails(() -> statement.executeQuery("SELECT 1;" + insert), "55000");
        Sql.assertFails(() -> statement.execute(insert + "FROM absent;" + insert), "42P01", "Statement 2");
        assertThat(readRows("FROM t")).containsExactly("1");
    }

    @Test
    void preparedScriptDistributesItsParameters() throws SQLException {
        PreparedStatement script = connection.prepareStatement(
                "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (?), (?); INSERT INTO t SELECT ? * 10");
        for (int index = 1; index <= 3; index++) {
            script.setInt(index, index);
        }
        assertThat(script.executeUpdate()).isEqualTo(3);
        assertThat(readRows("FROM t ORDER BY n")).containsExactly("1", "2", "30");
    }

    @Test
    void pathMayBeAParameterAVariableOrAMacroArgument() throws SQLException {
        statement.execute(
                "COPY (SELECT 1 AS a) TO 'one.parquet'; COPY (SELECT 'x' AS b, 2 AS c) TO 'two.csv' (DELIMITER '|')");
        PreparedStatement query = connection.prepareStatement("SELECT *, ? FROM read_parquet(?)");
        query.setInt(1, 9);
        query.setString(2, "one.parquet");
        assertThat(Sql.readRows(query.executeQuery())).containsExactly("1 | 9");
        query.setString(2, "../outside.parquet");
        Sql.assertFails(query::executeQuery, "42501");
        query.setString(2, null);
        Sql.assertFails(query::executeQuery, "22023", "NULL");
        statement.execute("""
                SET VARIABLE name = 'two';
                CREATE MACRO load(name, delim) AS TABLE FROM read_csv([name || '.csv'], delim = delim)""");
        assertThat(readRows("SELECT c FROM load(getvariable('name'), '|')")).containsExactly("2");
    }
}

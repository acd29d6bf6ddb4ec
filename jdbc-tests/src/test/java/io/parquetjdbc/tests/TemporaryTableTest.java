package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.EngineContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the storage and the lifetime of temporary tables. {@code temporary-tables.sql} has their statements. */
class TemporaryTableTest {
    @TempDir
    Path directory;

    private final EngineContext engine = new EngineContext(2, 64 << 20);
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void openConnection() throws SQLException {
        Properties properties = new Properties();
        properties.put("engineContext", engine);
        connection = DriverManager.getConnection(
                "jdbc:parquet:" + directory + "?timeZone=UTC&spillDirectory=" + directory, properties);
        statement = connection.createStatement();
    }

    @AfterEach
    void checkNothingRemains() throws SQLException, IOException {
        try (engine) {
            connection.close();
            assertThat(engine.getMemoryPool().getQueryBytes()).isZero();
        }
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).isEmpty();
        }
    }

    private List<String> readRows(String sql) throws SQLException {
        return Sql.readRows(statement.executeQuery(sql));
    }

    @Test
    void everyTypeSurvivesInMemoryAndOnDisk() throws SQLException {
        String query = """
                SELECT true a, 1::TINYINT b, 2::SMALLINT c, 3 d, 4::BIGINT e, 0.1::REAL f, 'NaN'::DOUBLE g, -0.0::DOUBLE h, 1.50 i,
                    12345678901234567890123456789.123456789 j, 'é' k, '\\x00ff'::BLOB l, DATE 'infinity' m, TIME '01:02:03.123456789' n,
                    TIMESTAMP '0001-01-01 00:00:00.123456789' o, TIMESTAMPTZ '2024-01-01 00:00:00Z' p, NULL q,
                    INTERVAL '-1 month 2 days 0.000001 seconds' r, '00000000-0000-0000-0000-000000000001'::UUID s,
                    [[1, NULL], NULL] t, {'x': MAP {'k': [1.5]}} u, {'y': 1}::VARIANT v, '{"z": 1}'::JSON w
                FROM range(2)""";
        statement.execute("CREATE TEMP TABLE t AS " + query);
        assertThat(readRows("DESCRIBE t")).isEqualTo(readRows("DESCRIBE " + query));
        assertThat(readRows("FROM t")).isEqualTo(readRows(query));
        statement.execute("SET memory_limit = '16MB'");
        assertThat(engine.getMemoryPool().getQueryBytes()).isZero();
        assertThat(readRows("FROM t")).isEqualTo(readRows(query));
    }

    @Test
    void tableLargerThanTheMemoryLimitIsFilteredAndChanged() throws SQLException {
        statement.execute("""
                SET memory_limit = '4MB';
                CREATE TEMP TABLE t AS SELECT range AS id, nullif(range % 10, 0) AS k, 'value ' || range AS s FROM range(200000)""");
        assertThat(engine.getMemoryPool().getQueryBytes()).isLessThanOrEqualTo(4 << 20);
        assertThat(readRows("SELECT count(*) FROM t WHERE id = _row AND s = 'value ' || id"))
                .containsExactly("200000");
        assertThat(readRows("SELECT s FROM t WHERE id BETWEEN 150000 AND 150019 AND (k IS NULL OR s = 'value 150003')"))
                .containsExactly("value 150000", "value 150003", "value 150010");
        assertThat(statement.executeUpdate("UPDATE t SET s = 'changed' WHERE k = 1"))
                .isEqualTo(20_000);
        assertThat(statement.executeUpdate("DELETE FROM t WHERE id >= 100000 OR k IS NULL"))
                .isEqualTo(110_000);
        assertThat(readRows("SELECT count(*), count(*) FILTER (WHERE s = 'changed'), max(id) FROM t"))
                .containsExactly("90000 | 10000 | 99999");
    }

    @Test
    void openResultKeepsItsRowsAndDropFreesThemAfterwards() throws SQLException {
        statement.execute("CREATE TEMP TABLE t AS FROM range(100000)");
        try (ResultSet result = connection.createStatement().executeQuery("FROM t")) {
            statement.execute("DELETE FROM t WHERE range > 0; DROP TABLE t");
            assertThat(Sql.readRows(result)).hasSize(100_000).endsWith("99999");
        }
        assertThat(engine.getMemoryPool().getQueryBytes()).isZero();
    }

    @Test
    void smallInsertsKeepTheirOrder() throws SQLException {
        statement.execute("CREATE TEMP TABLE t (n INTEGER, s VARCHAR)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)");
        Random random = new Random(1);
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            for (int count = random.nextInt(10) == 0 ? 30 : 1; count > 0; count--) {
                insert.setInt(1, expected.size());
                insert.setString(2, i % 3 == 0 ? null : "s" + i);
                insert.addBatch();
                expected.add(expected.size() + " | " + (i % 3 == 0 ? "NULL" : "s" + i));
            }
            insert.executeBatch();
        }
        assertThat(readRows("FROM t")).isEqualTo(expected);
    }

    @Test
    void failedStatementAndFailedBatchChangeNothing() throws SQLException {
        statement.execute("CREATE TEMP TABLE t AS FROM range(3)");
        Sql.assertFails(() -> statement.execute("INSERT INTO t SELECT 1 / (range - 50000) FROM range(60000)"), "22012");
        PreparedStatement update = connection.prepareStatement("UPDATE t SET range = (range + 10) / ?");
        for (int divisor : List.of(1, 2, 0)) {
            update.setInt(1, divisor);
            update.addBatch();
        }
        Sql.assertFails(update::executeBatch, "22012");
        assertThat(readRows("FROM t")).containsExactly("0", "1", "2");
        for (int divisor : List.of(1, 2)) {
            update.setInt(1, divisor);
            update.addBatch();
        }
        assertThat(update.executeBatch()).containsExactly(3, 3);
        assertThat(readRows("FROM t")).containsExactly("10", "10", "11");
    }

    @Test
    void jdbcTransactionCoversTemporaryTables() throws SQLException {
        connection.setAutoCommit(false);
        statement.execute("CREATE TEMP TABLE t AS SELECT 1 AS n");
        connection.commit();
        statement.execute("UPDATE t SET n = 2; CREATE TEMP TABLE u AS FROM t");
        connection.rollback();
        assertThat(readRows("FROM t")).containsExactly("1");
        Sql.assertFails(() -> readRows("FROM u"), "42P01");
        statement.execute("INSERT INTO t VALUES (3)");
    }

    @Test
    void tableIsPrivateAndListedInMetadata() throws SQLException {
        statement.execute("CREATE TEMP TABLE t (a INTEGER NOT NULL, b DATE)");
        assertThat(Sql.readColumns(
                        connection.getMetaData().getTables(null, null, "%", null),
                        "TABLE_SCHEM",
                        "TABLE_NAME",
                        "TABLE_TYPE"))
                .containsExactly("temp t LOCAL TEMPORARY");
        assertThat(Sql.readColumns(
                        connection.getMetaData().getColumns(null, "temp", "t", "%"), "COLUMN_NAME", "IS_NULLABLE"))
                .containsExactly("a NO", "b YES");
        assertThat(statement.executeQuery("FROM t").getMetaData().getTableName(1))
                .isEqualTo("t");
        Sql.assertFails(() -> Sql.readRows(directory, "FROM t"), "42P01");
    }

    @Test
    void updateOfAWideTableChangesOnlyItsColumns() throws SQLException {
        String columns = IntStream.range(0, 35)
                .mapToObj(i -> "range * 100 + " + i + " AS c" + i)
                .collect(Collectors.joining(", "));
        statement.execute("CREATE TEMP TABLE t AS SELECT " + columns + ", '' AS s FROM range(3)");
        statement.execute("UPDATE t SET s = 'x', c4 = -1 WHERE c0 = 100");
        assertThat(readRows("SELECT c2, c3, c4, c5, c34, s FROM t WHERE c4 < 100"))
                .containsExactly("2 | 3 | 4 | 5 | 34 | ", "102 | 103 | -1 | 105 | 134 | x");
        statement.execute("UPDATE t SET s = repeat('y', 1500000)");
        assertThat(readRows("SELECT c4, length(s) FROM t"))
                .containsExactly("4 | 1500000", "-1 | 1500000", "204 | 1500000");
    }
}

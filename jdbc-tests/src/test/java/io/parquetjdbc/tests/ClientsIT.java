package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.parquetjdbc.ParquetDataSource;
import io.parquetjdbc.tests.Subprocesses.ProcessResult;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Real clients on the shaded jar: sqlline, HikariCP, Spring and jOOQ. */
class ClientsIT {
    private static final Sale FIRST_SALE = new Sale(
            1,
            "Oslo",
            new BigDecimal("10.50"),
            LocalDate.of(2024, 3, 1),
            LocalDateTime.parse("2024-03-10T02:30:00.123456"),
            OffsetDateTime.ofInstant(Instant.parse("2024-03-01T12:00:00Z"), ZoneId.systemDefault()),
            null);

    @TempDir
    static Path directory;

    private static HikariDataSource pool;

    public record Sale(
            long id,
            String city,
            BigDecimal amount,
            LocalDate day,
            LocalDateTime soldAt,
            OffsetDateTime paidAt,
            Integer rating) {}

    public record Total(String city, BigDecimal total) {}

    @BeforeAll
    static void openPool() throws Exception {
        Sql.writeParquet(directory.resolve("sales.parquet"), """
                SELECT i AS id, ['Lima', 'Oslo'][i % 2 + 1] AS city, CAST(i * 10.5 AS DECIMAL(8, 2)) AS amount,
                    DATE '2024-02-29' + CAST(i AS INTEGER) AS day, TIMESTAMP '2024-03-10 02:30:00.123456' AS sold_at,
                    TIMESTAMPTZ '2024-03-01 12:00:00+00' AS paid_at, CAST(nullif(i, 1) AS INTEGER) AS rating
                FROM range(1, 7) t(i)
                """);
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(getUrl());
        config.setMaximumPoolSize(2);
        pool = new HikariDataSource(config);
    }

    @AfterAll
    static void closePool() {
        pool.close();
    }

    private static String getUrl() {
        return "jdbc:parquet:" + directory;
    }

    @Test
    void stockSqllineListsDescribesAndQueries() throws Exception {
        String classPath =
                Subprocesses.JAR + File.pathSeparator + Subprocesses.PROJECT_ROOT.resolve("shell/target/lib") + "/*";
        ProcessBuilder sqlline = Subprocesses.createProcessBuilder(
                directory,
                Subprocesses.JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-Duser.home=" + directory,
                "-Dorg.jline.terminal.dumb=true",
                "-cp",
                classPath,
                "sqlline.SqlLine",
                "-u",
                getUrl(),
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--force=true",
                "-e",
                "!tables",
                "-e",
                "!columns sales",
                "-e",
                "!primarykeys sales",
                "-e",
                "!indexes sales",
                "-e",
                "!typeinfo",
                "-e",
                "!dbinfo",
                "-e",
                "SELECT nothing FROM sales",
                "-e",
                "SELECT city, sum(amount) FROM sales GROUP BY 1");
        ProcessResult result = Subprocesses.run(sqlline, "");
        assertThat(result.output())
                .contains(
                        "'main','sales','TABLE'",
                        "'sales','sold_at','93','TIMESTAMP'",
                        "'DECIMAL','3'",
                        "Parquet JDBC",
                        "'Oslo','94.50'")
                .containsOnlyOnce("Error: ")
                .contains("no column named nothing")
                .containsOnlyOnce("not supported")
                .contains("TRANSACTION_REPEATABLE_READ is not supported. Default (TRANSACTION_READ_COMMITTED)")
                .doesNotContain("Statement was closed");
        assertThat(result.exitCode()).isZero();
    }

    @Test
    void hikariReusesAndResetsConnectionAfterFailures() throws Exception {
        HikariConfig config = new HikariConfig();
        config.setDataSourceClassName(ParquetDataSource.class.getName());
        config.addDataSourceProperty("url", getUrl());
        config.setMaximumPoolSize(1);
        try (HikariDataSource singleConnectionPool = new HikariDataSource(config)) {
            Connection physical;
            try (Connection connection = singleConnectionPool.getConnection()) {
                physical = connection.unwrap(Connection.class);
                connection.setAutoCommit(false);
                connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                for (String sql : List.of(
                        "SELEC 1",
                        "SELECT 1 / 0",
                        "DELETE FROM sales",
                        "SELECT * FROM sales a RIGHT SEMI JOIN sales b ON a.id > b.id")) {
                    assertThatThrownBy(() -> Sql.readRows(connection, sql)).isInstanceOf(SQLException.class);
                }
            }
            try (Connection connection = singleConnectionPool.getConnection()) {
                assertThat(connection.unwrap(Connection.class)).isSameAs(physical);
                assertThat(connection.getAutoCommit()).isTrue();
                assertThat(Sql.readRows(connection, "SELECT count(*) FROM sales"))
                        .containsExactly("6");
            }
        }
    }

    @Test
    void hikariServesManyThreads() {
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        assertThat(IntStream.range(0, 60)
                        .parallel()
                        .map(i -> jdbc.queryForObject("SELECT count(*) FROM sales WHERE id <= ?", int.class, i % 6 + 1))
                        .sum())
                .isEqualTo(10 * 21);
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void springMapsRowsToRecordsAndBindsArguments() {
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        assertThat(jdbc.query(
                        "SELECT * FROM sales WHERE day = ? AND sold_at = ?",
                        new DataClassRowMapper<>(Sale.class),
                        FIRST_SALE.day(),
                        FIRST_SALE.soldAt()))
                .containsExactly(FIRST_SALE);
        assertThat(jdbc.queryForList(
                        "SELECT id FROM sales WHERE rating IS NOT DISTINCT FROM ?", Long.class, (Object) null))
                .containsExactly(1L);
        assertThat(JdbcClient.create(pool)
                        .sql(
                                "SELECT city, sum(amount) AS total FROM sales WHERE id IN (:ids) GROUP BY city ORDER BY city LIMIT :most")
                        .params(Map.of("ids", List.of(1, 2, 3), "most", 5))
                        .query(Total.class)
                        .list())
                .containsExactly(
                        new Total("Lima", new BigDecimal("21.00")), new Total("Oslo", new BigDecimal("42.00")));
        SqlRowSet rows = jdbc.queryForRowSet("SELECT * FROM sales");
        assertThat(rows.last()).isTrue();
        assertThat(rows.getBigDecimal("amount")).isEqualTo("63.00");
    }

    @Test
    void springCommitsRollsBackAndTranslatesErrors() {
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(pool));
        transaction.setReadOnly(true);
        transaction.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
        transaction.setTimeout(600);
        Long count = transaction.execute(status -> jdbc.queryForObject("SELECT count(*) FROM sales", Long.class));
        assertThat(count).isEqualTo(6);
        assertThatThrownBy(() ->
                        transaction.executeWithoutResult(status -> jdbc.queryForList("SELECT nothing FROM sales")))
                .isInstanceOf(BadSqlGrammarException.class);
        assertThatThrownBy(
                        () -> transaction.executeWithoutResult(status -> jdbc.queryForList("SELECT id / 0 FROM sales")))
                .isInstanceOf(DataIntegrityViolationException.class);
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }

    @Test
    void reportsInstantsAsTimestampsWhenConfigured() {
        JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(getUrl() + "?instantsAsTimestamp=true"));
        SqlRowSet rows = jdbc.queryForRowSet("SELECT paid_at FROM sales");
        assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP);
        assertThat(rows.next()).isTrue();
        assertThat(rows.getObject(1))
                .isEqualTo(Timestamp.from(FIRST_SALE.paidAt().toInstant()));
    }

    @Test
    void jooqPagesCountsAndReadsMetadata() throws SQLException {
        Table<?> sales = table(name("sales"));
        Field<Long> id = field(name("id"), Long.class);
        Field<String> city = field(name("city"), String.class);
        try (Connection connection = pool.getConnection()) {
            DSLContext sql = DSL.using(connection);
            assertThat(sql.dialect()).isEqualTo(SQLDialect.DEFAULT);
            assertThat(sql.select(id)
                            .from(sales)
                            .orderBy(id.desc())
                            .limit(2)
                            .offset(1)
                            .fetch(id))
                    .containsExactly(5L, 4L);
            assertThat(sql.select(
                                    city,
                                    sum(field(name("amount"), BigDecimal.class)).as("total"))
                            .from(sales)
                            .where(field(name("day"), LocalDate.class).gt(FIRST_SALE.day()))
                            .groupBy(city)
                            .orderBy(city)
                            .fetchInto(Total.class))
                    .containsExactly(
                            new Total("Lima", new BigDecimal("126.00")), new Total("Oslo", new BigDecimal("84.00")));
            assertThat(sql.fetchCount(sales, city.eq("Oslo"))).isEqualTo(3);
            assertThat(sql.fetchExists(sales, id.eq(7L))).isFalse();
            assertThat(sql.selectOne().fetchSingle().value1()).isEqualTo(1);
            assertThat(sql.fetchSingle("SELECT * FROM sales WHERE id = ?", 1).get("paid_at", OffsetDateTime.class))
                    .isEqualTo(FIRST_SALE.paidAt());
            assertThat(sql.meta()
                            .getTables("sales")
                            .get(0)
                            .fieldStream()
                            .map(column ->
                                    column.getName() + " " + column.getType().getSimpleName()))
                    .containsExactly(
                            "id Long",
                            "city String",
                            "amount BigDecimal",
                            "day Date",
                            "sold_at Timestamp",
                            "paid_at OffsetDateTime",
                            "rating Integer");
        }
    }
}

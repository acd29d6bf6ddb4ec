package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.CountingStorageProvider.BYTES_READ;
import static io.parquetjdbc.tests.CountingStorageProvider.OPEN_FILE_COUNT;
import static io.parquetjdbc.tests.StockCalcite.explainQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.calcite.ParquetSchemaFactory;
import io.parquetjdbc.crypto.KeyLookup;
import io.parquetjdbc.runtime.EngineContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A local directory as a schema of stock Calcite. */
class CalciteAdapterTest {
    private static final String WIDE_DECIMALS =
            "typeSystem=org.apache.calcite.sql.dialect.DuckDBSqlDialect#TYPE_SYSTEM";

    @TempDir
    static Path directory;

    private static Path lake;
    private static long ordersBytes;
    private static Connection connection;

    @BeforeAll
    static void createLake() throws Exception {
        lake = directory.resolve("lake");
        ordersBytes = StockCalcite.writeOrders(lake);
        Sql.writeParquet(lake.resolve("edges.parquet"), """
                SELECT id, txt, dbl::DOUBLE AS dbl, amount::DECIMAL(18,2) AS amount, micros::TIMESTAMP AS micros,
                    (micros || '+00')::TIMESTAMPTZ AS instant, micros::TIMESTAMP::DATE AS dt, id % 2 = 0 AS even
                FROM (VALUES (1, 'a', 'NaN', '0.10', '2024-01-01 00:00:00.123456'),
                    (2, 'a ', '-0.0', '9007199254740993', '2024-01-01 00:00:00.123'),
                    (3, '\uFF5E', '2', '-1.50', '2024-01-02 03:00:00'),
                    (4, '\uD83D\uDE00', '0', '9007199254740992', '1969-12-31 23:59:59.999999'),
                    (5, 'bbb', NULL, NULL, NULL), (NULL, NULL, '1', '1', NULL)) v(id, txt, dbl, amount, micros)""");
        Sql.writeParquet(lake.resolve("kinds.parquet"), """
                SELECT 1::TINYINT AS i8, 2::SMALLINT AS i16, 4294967295::UINTEGER AS u32, 1.5::REAL AS f32,
                    'ab'::BLOB AS bytes, 'ffffffff-0000-0000-0000-000000000001'::UUID AS guid, INTERVAL '1 month 2 days' AS span,
                    TIME '01:02:03.456' AS clock, TIMESTAMPTZ '2024-01-01 00:00:00+00' AS instant,
                    TIMESTAMP '2024-01-01 00:00:00.123456' AS micros, TIME '24:00:00' AS midnight, DATE 'infinity' AS never,
                    18446744073709551615::UBIGINT AS u64""");
        Sql.writeParquet(lake.resolve("nested.parquet"), """
                FROM (VALUES (1, {'a': 1, 'b': {'c': DATE '2024-01-02'}}, [{'x': 7}, {'x': 8}], MAP {'k': 3}),
                    (2, NULL, NULL, NULL), (3, {'a': NULL, 'b': NULL}, [], MAP {'j': 4})) v(id, st, items, tags)""");
        connection = connect(Map.of("location", "lake", "truncateToMillis", "true"), "timeZone=UTC");
    }

    @AfterAll
    static void closeConnection() throws SQLException {
        connection.close();
    }

    private static Connection connect(Map<String, String> operands, String properties) throws Exception {
        return StockCalcite.connect(directory, operands, properties);
    }

    private static Connection connectCounting() throws Exception {
        return connect(Map.of("location", CountingStorageProvider.PREFIX + lake), "");
    }

    @Test
    void joinWithH2ReadsOnlyTheFilteredProjection() throws Exception {
        try (Connection counting = connectCounting()) {
            StockCalcite.assertJoinIsPushedDown(counting, BYTES_READ::get, ordersBytes);
        }
    }

    @Test
    void pushesDownLimitCountAndParameters() throws Exception {
        String limited = "SELECT id, octet_length(payload) FROM orders LIMIT 2 OFFSET 1";
        try (Connection counting = connectCounting();
                PreparedStatement lookup = counting.prepareStatement(
                        "SELECT octet_length(payload) FROM orders WHERE region = ? AND id = ?")) {
            assertThat(explainQuery(counting, limited)).contains("limit=[3]");
            BYTES_READ.set(0);
            assertThat(Sql.readRows(counting, "SELECT count(*) FROM orders")).containsExactly("160000");
            assertThat(BYTES_READ.get()).isLessThan(ordersBytes / 100);

            assertThat(Sql.readRows(counting, limited)).containsExactly("1 | 100", "2 | 100");
            lookup.setString(1, "west");
            lookup.setLong(2, 5);
            assertThat(Sql.readRows(lookup.executeQuery())).containsExactly("100");
            lookup.setNull(2, Types.BIGINT);
            lookup.setString(1, "north");
            assertThat(Sql.readRows(lookup.executeQuery())).isEmpty();
            assertThat(BYTES_READ.get()).isLessThan(ordersBytes / 10);
        }
    }

    /** The reference query applies the same predicate above a LIMIT, which blocks filter pushdown. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            id NOT IN (1, 3) OR txt IS NULL;                               reader;  2 4 5 NULL
            2.5 > id AND NOT even;                                         reader;  1
            amount >= 1 AND dt <> DATE '2024-01-01';                       reader;  4
            txt IN ('a', 'bbb');                                           reader;  1 5
            txt > 'a';                                                     reader;  2 3 4 5
            dbl IS NULL;                                                   reader;  5
            micros = TIMESTAMP '2024-01-01 00:00:00.123';                  both;    1 2
            micros NOT BETWEEN TIMESTAMP '1969-12-31 23:59:59.999' AND TIMESTAMP '2024-01-01 00:00:00.123'; both; 3
            txt = 'a ';                                                    calcite; 2
            CAST(txt AS CHAR(3)) = 'a  ';                                  calcite; 1 2
            dbl > 1;                                                       calcite; 3
            amount = 9007199254740992e0;                                   calcite; 2 4
            instant > TIMESTAMP '2024-01-02 00:00:00';                     calcite; 3
            CAST(amount AS BIGINT) = 0;                                    calcite; 1
            """)
    void predicateMatchesTheSameRowsAsWithoutPushdown(String predicate, String evaluator, String expectedIds)
            throws SQLException {
        String sql = "SELECT id FROM edges WHERE " + predicate;
        String reference = "SELECT id FROM (SELECT * FROM edges LIMIT 100) WHERE " + predicate;

        String plan = explainQuery(connection, sql);

        assertThat(plan.contains("filters=")).as(plan).isEqualTo(!evaluator.equals("calcite"));
        assertThat(plan.contains("$condition")).as(plan).isEqualTo(!evaluator.equals("reader"));
        assertThat(Sql.readRows(connection, sql))
                .isEqualTo(Sql.readRows(connection, reference))
                .containsExactly(expectedIds.split(" "));
    }

    /** Calcite's default character set cannot encode the literal, so the string is bound as a parameter. */
    @Test
    void comparesStringsInUtf16Order() throws SQLException {
        for (String table : List.of("edges", "(SELECT * FROM edges LIMIT 100)")) {
            try (PreparedStatement statement =
                    connection.prepareStatement("SELECT id FROM " + table + " WHERE txt < ?")) {
                statement.setString(1, "\uFF5E");
                assertThat(Sql.readRows(statement.executeQuery())).containsExactly("1", "2", "4", "5");
            }
        }
    }

    @Test
    void flatTypesKeepTheirValues() throws SQLException {
        String sql = "SELECT i8, i16, u32, f32, bytes = x'6162', guid, span, clock, micros FROM kinds";
        assertThat(Sql.readRows(connection, sql))
                .containsExactly("1 | 2 | 4294967295 | 1.5 | true | ffffffff-0000-0000-0000-000000000001 | P1M2D"
                        + " | 01:02:03.456 | 2024-01-01 00:00:00.123");
        assertThat(Sql.readColumns(connection.getMetaData().getColumns(null, "lake", "edges", "%"), "TYPE_NAME"))
                .containsExactly(
                        "INTEGER",
                        "VARCHAR",
                        "DOUBLE",
                        "DECIMAL(18, 2)",
                        "TIMESTAMP(3)",
                        "TIMESTAMP_WITH_LOCAL_TIME_ZONE(3)",
                        "DATE",
                        "BOOLEAN");
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT instant FROM kinds")) {
            assertThat(result.next()).isTrue();
            assertThat(result.getTimestamp(1).toInstant()).isEqualTo(Instant.parse("2024-01-01T00:00:00Z"));
        }
    }

    @Test
    void nestedTypesKeepTheirValuesAndNulls() throws SQLException {
        assertThat(Sql.readRows(connection, "SELECT st IS NULL, st.b.c, cardinality(items), tags['k'] FROM nested"))
                .containsExactly("false | 2024-01-02 | 2 | 3", "true | NULL | NULL | NULL", "false | NULL | 0 | NULL");
        assertThat(Sql.readRows(connection, "SELECT id, u.x FROM nested n, UNNEST(n.items) u"))
                .containsExactly("1 | 7", "1 | 8");
    }

    @Test
    void rejectsValuesThatCalciteCannotRepresent() throws Exception {
        Map<String, String> expectedMessages = Map.of(
                "micros", "truncateToMillis",
                "midnight", "24:00:00",
                "never", "infinity",
                "u64", "does not fit DECIMAL(19, 0)",
                "instant", "timeZone=UTC");
        try (Connection strict = connect(Map.of("location", "lake"), "timeZone=America/New_York")) {
            expectedMessages.forEach((column, message) -> assertThatThrownBy(
                            () -> Sql.readRows(strict, "SELECT " + column + " FROM kinds"))
                    .hasStackTraceContaining("of column " + column)
                    .hasStackTraceContaining(message));
        }
        try (Connection wide = connect(Map.of("location", "lake"), WIDE_DECIMALS)) {
            assertThat(Sql.readRows(wide, "SELECT u64 FROM kinds")).containsExactly("18446744073709551615");
        }
    }

    @Test
    void plannerGetsTheRowCount() throws SQLException {
        assertThat(Sql.readRows(connection, "EXPLAIN PLAN INCLUDING ALL ATTRIBUTES FOR SELECT id FROM orders")
                        .getFirst())
                .contains("rowcount = 160000.0");
    }

    @Test
    void nextStatementSeesNewFilesTablesAndSchemas(@TempDir Path mutableDirectory) throws Exception {
        Sql.writeParquet(mutableDirectory.resolve("events/b.parquet"), "SELECT 1 AS id");
        try (Connection calcite = connect(Map.of("location", mutableDirectory.toString()), "");
                PreparedStatement prepared = calcite.prepareStatement("SELECT id FROM events ORDER BY id")) {
            assertThat(Sql.readRows(prepared.executeQuery())).containsExactly("1");

            Sql.writeParquet(mutableDirectory.resolve("events/a.parquet"), "SELECT 'new' AS note, 2 AS id");
            Sql.writeParquet(mutableDirectory.resolve("shop/items.parquet"), "SELECT 3 AS item");
            Sql.writeParquet(mutableDirectory.resolve("shop/prices.parquet"), "SELECT 4.5 AS price");

            assertThat(Sql.readRows(prepared.executeQuery())).containsExactly("1", "2");
            assertThat(Sql.readRows(calcite, "SELECT note FROM events WHERE id = 2"))
                    .containsExactly("new");
            assertThat(Sql.readRows(calcite, "SELECT item FROM lake.shop.items"))
                    .containsExactly("3");

            Files.delete(mutableDirectory.resolve("events/a.parquet"));
            Sql.writeParquet(mutableDirectory.resolve("events/b.parquet"), "SELECT 'text' AS id");
            assertThatThrownBy(() -> Sql.readRows(prepared.executeQuery()))
                    .hasStackTraceContaining("no longer has the column id of type INTEGER");
        }
    }

    /** With one thread there are no background workers, so all resources are released when {@code close} returns. */
    @Test
    void closeAndCancelReleaseMemoryAndFiles() throws Exception {
        try (EngineContext engine = new EngineContext(1, 64 << 20);
                Connection calcite = DriverManager.getConnection("jdbc:calcite:lex=JAVA");
                Statement statement = calcite.createStatement()) {
            SchemaPlus root = calcite.unwrap(CalciteConnection.class).getRootSchema();
            Map<String, Object> operands =
                    Map.of("location", CountingStorageProvider.PREFIX + lake, "engineContext", engine);
            root.add("lake", new ParquetSchemaFactory().create(root, "lake", operands));
            long openFileCount = OPEN_FILE_COUNT.get();

            try (ResultSet result = statement.executeQuery("SELECT * FROM lake.orders")) {
                assertThat(result.next()).isTrue();
                assertThat(engine.getMemoryPool().getPinnedBytes()).isPositive();
            }
            assertThat(engine.getMemoryPool().getPinnedBytes()).isZero();
            assertThat(OPEN_FILE_COUNT.get()).isEqualTo(openFileCount);

            BYTES_READ.set(0);
            CountingStorageProvider.beforeRead = () -> {
                if (BYTES_READ.get() > ordersBytes / 20) {
                    statement.cancel();
                }
            };
            assertThatThrownBy(() -> Sql.readRows(statement.executeQuery("SELECT max(payload) FROM lake.orders")))
                    .hasStackTraceContaining("The query was cancelled");
            assertThat(BYTES_READ.get()).isLessThan(ordersBytes / 2);
            assertThat(engine.getMemoryPool().getPinnedBytes()).isZero();
            assertThat(OPEN_FILE_COUNT.get()).isEqualTo(openFileCount);
        } finally {
            CountingStorageProvider.beforeRead = () -> {};
        }
    }

    @Test
    void keyLookupOperandDecryptsFiles(@TempDir Path location) throws Exception {
        try (Connection writer = Sql.connect(location, "writable&encryptionKeys=k:AAAAAAAAAAAAAAAAAAAAAA%3D%3D");
                Statement statement = writer.createStatement()) {
            statement.execute("COPY (SELECT 7 AS n) TO 't.parquet' (ENCRYPTION_CONFIG {footer_key: 'k'})");
        }
        KeyLookup keyLookup = _ -> new byte[16];
        try (Connection connection = connect(Map.of("location", "lake"), "")) {
            SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
            Map<String, Object> operands = Map.of("location", location.toString(), "keyLookup", keyLookup);
            root.add("encrypted", new ParquetSchemaFactory().create(root, "encrypted", operands));
            assertThat(Sql.readRows(connection, "SELECT n FROM encrypted.t")).containsExactly("7");
        }
    }

    @Test
    void invalidOperandsAreRejected() {
        Map<Map<String, String>, String> expectedMessages = Map.of(
                Map.of("threads", "1"), "needs the operand location",
                Map.of("location", "missing"), "missing does not exist",
                Map.of("location", "lake", "thread", "1"), "There is no option named thread",
                Map.of("location", "lake", "writable", "true"), "read-only");
        expectedMessages.forEach((operands, message) ->
                assertThatThrownBy(() -> connect(operands, "")).hasStackTraceContaining(message));
    }
}

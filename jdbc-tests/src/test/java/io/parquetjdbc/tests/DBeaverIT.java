package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Replays the calls of DBeaver's generic driver on the jar, in an isolated class loader and a 1 GB heap. */
@Tag("slow")
class DBeaverIT {
    private static final int PAGE_SIZE = 200;

    @TempDir
    static Path directory;

    private static URLClassLoader loader;
    private static Driver driver;
    private Connection connection;

    private static Driver loadDriver(ClassLoader loader) throws ReflectiveOperationException {
        return (Driver) loader.loadClass("io.parquetjdbc.ParquetDriver")
                .getConstructor()
                .newInstance();
    }

    @BeforeAll
    static void writeTablesAndLoadDriver() throws Exception {
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(1L << 30);
        Sql.writeParquet(directory.resolve("big_table.parquet"), """
                SELECT i AS id, i % 7 AS value, TIMESTAMP '2024-01-01' + to_seconds(i) AS "at", repeat('x', 400) || i AS text
                FROM range(3000000) t(i)""", "COMPRESSION zstd", "ROW_GROUP_SIZE 50000");
        Sql.writeParquet(
                directory.resolve("shop/nested.parquet"),
                "SELECT [[1, 2], [3]] AS grid, {'city': 'Oslo', 'n': 1} AS place, MAP {'k': 1} AS tags");
        Sql.writeParquet(
                directory.resolve("shop/other.parquet"),
                "SELECT uuid() AS key, TIME '12:00:01' AS noon, 1.50 AS price");
        Files.writeString(directory.resolve("corrupt.parquet"), "PAR1 and no more");
        loader = Subprocesses.createIsolatedClassLoader();
        driver = loadDriver(loader);
    }

    @AfterAll
    static void closeClassLoader() throws IOException {
        loader.close();
    }

    /** DBeaver sets the context class loader to the driver's only while it connects. */
    @BeforeEach
    void connect() throws SQLException {
        ClassLoader originalLoader = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            connection = driver.connect("jdbc:parquet:" + directory, new Properties());
        } finally {
            Thread.currentThread().setContextClassLoader(originalLoader);
        }
        connection.setAutoCommit(true);
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void providesMetadataForNavigatorTree() throws SQLException {
        assertThat(driver.getPropertyInfo("jdbc:parquet:", new Properties()))
                .extracting(info -> info.name)
                .contains("threads", "writable", "region");
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(connection.isValid(1)).isTrue();
        assertThat(connection.getCatalog()).isNull();
        assertThat(Sql.readRows(metadata.getCatalogs())).isEmpty();
        assertThat(Sql.readColumns(metadata.getSchemas(null, "%"), "TABLE_SCHEM"))
                .containsExactly(connection.getSchema(), "shop");
        assertThat(Sql.readColumns(metadata.getTables(null, "main", "%", null), "TABLE_NAME"))
                .containsExactly("big_table", "corrupt");
        assertThat(Sql.readColumns(metadata.getColumns(null, "main", "%", "%"), "COLUMN_NAME"))
                .containsExactly("id", "value", "at", "text");
        assertThat(Sql.readColumns(metadata.getTypeInfo(), "TYPE_NAME", "DATA_TYPE"))
                .containsAll(Sql.readColumns(metadata.getColumns(null, "%", "%", "%"), "TYPE_NAME", "DATA_TYPE"));
        assertThat(Sql.readRows(metadata.getPrimaryKeys(null, "main", "big_table")))
                .isEmpty();
        assertThat(Sql.readRows(metadata.getIndexInfo(null, "main", "big_table", false, true)))
                .isEmpty();
        connection.setSchema("shop");
        assertThat(Sql.readRows(connection, "SELECT price FROM other")).containsExactly("1.50");
    }

    /** Pages as DBeaver does: reruns {@code query} for each page, and skips the rows of earlier pages. */
    private List<Long> fetchPages(String query, int pageCount) throws SQLException {
        List<Long> ids = new ArrayList<>();
        for (int offset = 0; offset < pageCount * PAGE_SIZE; offset += PAGE_SIZE) {
            try (Statement statement =
                    connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
                statement.setMaxRows(offset + PAGE_SIZE);
                assertThat(statement.execute(query)).isTrue();
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    if (rows.getRow() > offset) {
                        ids.add(rows.getLong(1));
                    }
                }
            }
        }
        return ids;
    }

    private static List<Long> generateIds(long first, long step, int count) {
        return LongStream.range(0, count).map(i -> first + i * step).boxed().toList();
    }

    @Test
    void pagesSortsFiltersAndCounts() throws SQLException {
        assertThat(fetchPages("SELECT * FROM main.big_table", 3)).isEqualTo(generateIds(0, 1, 600));
        assertThat(fetchPages("SELECT * FROM main.big_table ORDER BY value DESC", 3))
                .isEqualTo(generateIds(6, 7, 600));
        assertThat(fetchPages(
                        "SELECT * FROM (SELECT * FROM big_table) z_q WHERE \"at\" >= '2024-01-02 00:00:00.000' ORDER BY id",
                        2))
                .isEqualTo(generateIds(86_400, 1, 400));
        assertThat(Sql.readRows(connection, "SELECT COUNT(*), COUNT(DISTINCT value) FROM main.big_table"))
                .containsExactly("3000000 | 7");
        assertThat(Sql.readRows(connection, "SELECT value, COUNT(*) FROM (SELECT * FROM big_table) src GROUP BY value"))
                .hasSize(7)
                .contains("0 | 428572");
    }

    @Test
    void streamsSortLargerThanHeap() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM big_table ORDER BY id DESC")) {
            long expected = 3_000_000;
            while (rows.next() && rows.getLong(1) == expected - 1) {
                expected--;
            }
            assertThat(expected).isZero();
        }
    }

    @Test
    void returnsNestedValues() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM shop.nested")) {
            rows.next();
            assertThat(rows.getMetaData().getSchemaName(1) + "."
                            + rows.getMetaData().getTableName(1))
                    .isEqualTo("shop.nested");
            Array grid = (Array) rows.getObject(1);
            assertThat(Sql.readColumns(connection.getMetaData().getTypeInfo(), "TYPE_NAME"))
                    .contains(grid.getBaseTypeName());
            assertThat(Sql.readRows(grid.getResultSet())).containsExactly("1 | [1,2]", "2 | [3]");
            assertThat((Object[]) ((Array) ((Object[]) grid.getArray())[0]).getArray())
                    .containsExactly(1, 2);
            assertThat(rows.getObject(2)).isInstanceOf(Struct.class).hasToString("{\"city\":\"Oslo\",\"n\":1}");
            assertThat(rows.getObject(3)).isEqualTo(Map.of("k", 1));
        }
    }

    @Test
    void cancelsFromAnotherThread() throws Exception {
        try (Statement statement = connection.createStatement()) {
            FutureTask<Boolean> query = new FutureTask<>(
                    () -> statement.execute("SELECT sum(a.id % (b.id + 1)) FROM big_table a, big_table b"));
            new Thread(query).start();
            while (!query.isDone()) {
                statement.cancel();
                Thread.sleep(100);
            }
            assertThatThrownBy(query::get)
                    .cause()
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(failure.getSQLState()).isEqualTo("57014"));
            assertThat(Sql.readRows(statement.executeQuery("SELECT 1"))).containsExactly("1");
        }
    }

    @Test
    @Timeout(60)
    void idleDriverThreadsTerminate() throws Exception {
        try (URLClassLoader isolatedLoader = Subprocesses.createIsolatedClassLoader()) {
            Supplier<Boolean> hasThreads = () -> Thread.getAllStackTraces().keySet().stream()
                    .anyMatch(thread -> isolatedLoader.equals(thread.getContextClassLoader()));
            try (Connection isolatedConnection =
                    loadDriver(isolatedLoader).connect("jdbc:parquet:" + directory + "?threads=2", null)) {
                // Idle workers terminate, possibly before they are observed.
                do {
                    isolatedConnection
                            .createStatement()
                            .executeQuery("SELECT * FROM big_table")
                            .next();
                } while (!hasThreads.get());
            }
            while (hasThreads.get()) {
                Thread.sleep(100);
            }
        }
    }
}

package io.parquetjdbc.tests.heavy;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.tests.Sql;
import io.parquetjdbc.workloads.DeltaTableWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Work that does not fit in the heap, with default options. {@code jdbc-tests/heavy} runs it in a JVM that exits at the first
 * OutOfMemoryError. Each test also checks the live heap, and prints its time.
 */
@Tag("heavy")
class HeavyWorkloadsTest {
    /** What the manual allows beyond the limit. */
    private static final long UNRESERVED_BYTES = 64 << 20;

    private static final MemoryPool POOL = EngineContext.getDefault().getMemoryPool();
    private static final String LONG_QUERY =
            "SELECT count(*), sum(n), max(total)::BIGINT FROM (SELECT u, count(*) AS n, sum(x) AS total FROM numbers GROUP BY u)";

    @TempDir
    Path outputDirectory;

    private LiveHeapSampler heap;
    private Connection connection;
    private long startNanos;

    @BeforeEach
    void createHeapSampler() {
        heap = new LiveHeapSampler();
    }

    private void connect(String... tables) throws Exception {
        for (String table : tables) {
            HeavyData.createTable(table);
        }
        connection = Sql.connect(HeavyData.DIRECTORY, "writable", "allowedLocations=" + outputDirectory);
        startNanos = System.nanoTime();
    }

    @AfterEach
    void checkMemory(TestInfo test) throws SQLException {
        long elapsedMillis = (System.nanoTime() - startNanos) / 1_000_000;
        heap.takeSample();
        heap.close();
        connection.close();
        System.out.printf(
                "%,7d ms %4d MB live  %s %.150s%n",
                elapsedMillis,
                heap.getPeakBytes() >> 20,
                test.getTestMethod().orElseThrow().getName(),
                test.getDisplayName());
        assertThat(heap.getPeakBytes()).as("live heap").isLessThan(POOL.getLimit() + UNRESERVED_BYTES);
    }

    /** As sorted positions, the deleted rows of each file would take 800 MB. */
    @Test
    void readsFilesWithHundredMillionDeletedRows() throws Exception {
        Path file = Sql.writeParquet(
                outputDirectory.resolve("source.parquet"), "SELECT (range // 1000000)::INT AS k FROM range(200000000)");
        DeltaTableWriter.writeTable(List.of(file, file, file), outputDirectory.resolve("t"), row -> row % 2 == 0);
        connection = Sql.connect(outputDirectory);
        startNanos = System.nanoTime();
        assertThat(Sql.readRows(connection, "SELECT count(*), sum(k) FROM t"))
                .containsExactly("300000000 | 29850000000");
    }

    private void assertSameAsDuckDb(String table, String sql) throws Exception {
        HeavyData.createTable(table);
        List<String> expected = HeavyData.readExpectedRows(table, sql);
        connect();
        assertThat(Sql.readRows(connection, sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(a.x + b.x)::BIGINT, sum(a.u - b.k) FROM numbers a JOIN numbers b USING (id)",
                "SELECT count(*), count(b.id), sum(b.x)::BIGINT FROM numbers a LEFT JOIN numbers b ON a.k * 1009 = b.id",
                "SELECT count(*), count(b.k), sum(b.x)::BIGINT FROM numbers a FULL JOIN numbers b ON a.id = b.k * 1009",
                "SELECT count(*), sum(b.u) FROM range(3) a(i) FULL JOIN numbers b ON b.x + b.k + b.id < a.i * 1000000",
                LONG_QUERY,
                "SELECT mode(k + g * 0 + 1), mode(least(u, 5000)), (median(x) * 2)::BIGINT, count(DISTINCT id) FROM numbers",
                "SELECT g, quantile_disc(u, 0.9), len(list(id)) FROM numbers GROUP BY g ORDER BY g",
                "SELECT g, length(string_agg(u::text, ',')) FROM numbers GROUP BY g ORDER BY g",
                "SELECT round(approx_quantile(x, 0.5) / 1e5)::BIGINT, round(approx_quantile(x, 0.1) / 1e5)::BIGINT, approx_quantile(k, 0.5) FROM numbers",
                "SELECT sum(v)::BIGINT FROM (SELECT first_value(x) OVER (ORDER BY id) AS v FROM numbers)",
                "SELECT sum(v)::BIGINT FROM (SELECT first_value(x) OVER (PARTITION BY g ORDER BY id) AS v FROM numbers)",
                "SELECT sum(v), sum(x)::BIGINT FROM (SELECT rank() OVER (ORDER BY k) AS v, x FROM numbers)",
                "SELECT sum(floor(v))::BIGINT FROM (SELECT avg(x) OVER (ORDER BY id RANGE 100000 PRECEDING) AS v FROM numbers)",
                "SELECT id, u, x::BIGINT FROM numbers ORDER BY x, id LIMIT 3 OFFSET 1000000"
            })
    void runsOperatorsOnLargeInput(String sql) throws Exception {
        assertSameAsDuckDb("numbers", sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(length(content)) FROM documents WHERE lower(content) LIKE '%c4ca4238%'",
                "SELECT count(DISTINCT content) FROM documents",
                "SELECT id, md5(content) FROM documents ORDER BY content DESC LIMIT 2 OFFSET 700"
            })
    void queriesDocuments(String sql) throws Exception {
        assertSameAsDuckDb("documents", sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"images", "images_one_group", "documents", "audio", "scans", "features"})
    void browsesSortsAndCopiesLargeRows(String table) throws Exception {
        HeavyData.createTable(table);
        String digest = table.equals("features") ? "(f0 + f99::DOUBLE)::BIGINT" : "md5(content)";
        String checksumQuery = "SELECT count(*), min(%1$s), max(%1$s) FROM %%s WHERE label = 3".formatted(digest);
        List<String> checksum = HeavyData.readExpectedRows(table, checksumQuery.formatted(table));
        List<String> ids = HeavyData.readExpectedRows(table, "SELECT id FROM " + table + " ORDER BY id");
        List<String> sortedIds = HeavyData.readExpectedRows(table, "SELECT id FROM " + table + " ORDER BY label, id");
        connect();
        assertThat(readIds("FROM " + table + " LIMIT 200"))
                .isEqualTo(ids.stream().limit(200).toList());
        assertThat(Sql.readRows(connection, checksumQuery.formatted(table))).isEqualTo(checksum);
        assertThat(readIds("FROM " + table + " ORDER BY label, id LIMIT 10")).isEqualTo(sortedIds.subList(0, 10));
        assertThat(readIds("FROM " + table + " ORDER BY label, id")).isEqualTo(sortedIds);
        String copy = "'" + outputDirectory.resolve("copy.parquet") + "'";
        try (Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("COPY " + table + " TO " + copy)).isEqualTo(ids.size());
        }
        assertThat(Sql.readRows(connection, checksumQuery.formatted(copy))).isEqualTo(checksum);
    }

    private List<String> readIds(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Sql.readColumns(statement.executeQuery(sql), "id");
        }
    }

    @Test
    void queriesManySmallFiles() throws Exception {
        connect("files");
        long rowCount = 20L * HeavyData.scale(100_000);
        assertThat(readIds("FROM files LIMIT 200")).hasSize(200).startsWith("0", "1");
        assertThat(Sql.readRows(connection, "SELECT count(*) FROM files WHERE day = 5"))
                .containsExactly("2000");
        assertThat(Sql.readRows(connection, "SELECT count(*), sum(c2) FROM files"))
                .containsExactly(rowCount + " | " + 19 * rowCount);
    }

    @Test
    void queriesLongValuesList() throws Exception {
        connect("orders");
        long rowCount = HeavyData.scale(200_000);
        String rows = IntStream.range(0, (int) rowCount)
                .mapToObj(i -> "(%1$d, 'name %1$d', %1$d.5)".formatted(i))
                .collect(Collectors.joining(", "));
        assertThat(Sql.readRows(connection, "SELECT count(DISTINCT b), sum(a) FROM (VALUES " + rows + ") t(a, b, c)"))
                .containsExactly(rowCount + " | " + rowCount * (rowCount - 1) / 2);
    }

    /** Each query returns the ids from 0 in ascending order. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            100; FROM orders
            100; FROM orders LIMIT 1000000
            50; FROM images
            25; FROM orders WHERE id < 300000 ORDER BY id + 1
            """)
    void idleResultsLeaveMemoryToOtherQueries(int resultCount, String sql) throws Exception {
        connect("numbers", "orders", "images");
        List<ResultSet> results = new ArrayList<>();
        for (int i = 0; i < HeavyData.scale(resultCount); i++) {
            results.add(connection.createStatement().executeQuery(sql));
            assertNextIds(results.getLast(), 0, 200);
        }
        assertLongQuerySuspendsResults(results.size());
        for (ResultSet result : results) {
            assertNextIds(result, 200, sql.contains("images") ? 400 : 20_000);
        }
    }

    /** A join may return its rows in any order. */
    @Test
    void idleJoinsLeaveMemoryToOtherQueries() throws Exception {
        connect("numbers", "orders");
        int rowCount = 300_000;
        Map<ResultSet, BitSet> idsByResult = new HashMap<>();
        for (int i = 0; i < HeavyData.scale(25); i++) {
            ResultSet result = connection
                    .createStatement()
                    .executeQuery(
                            "SELECT id, a.c0, b.comment FROM orders a JOIN orders b USING (id) WHERE id < " + rowCount);
            idsByResult.put(result, new BitSet());
            addDistinctIds(result, 200, idsByResult.get(result));
        }
        assertLongQuerySuspendsResults(idsByResult.size());
        for (Map.Entry<ResultSet, BitSet> entry : idsByResult.entrySet()) {
            addDistinctIds(entry.getKey(), rowCount - 200, entry.getValue());
            assertThat(entry.getKey().next()).isFalse();
            assertThat(entry.getValue().nextClearBit(0)).isEqualTo(rowCount);
        }
    }

    private static void addDistinctIds(ResultSet result, int count, BitSet ids) throws SQLException {
        int expectedCount = ids.cardinality() + count;
        for (int i = 0; i < count && result.next(); i++) {
            ids.set(result.getInt("id"));
        }
        assertThat(ids.cardinality()).isEqualTo(expectedCount);
    }

    private void assertLongQuerySuspendsResults(int resultCount) throws Exception {
        assertThat(Sql.readRows(connection, LONG_QUERY)).isEqualTo(HeavyData.readExpectedRows("numbers", LONG_QUERY));
        assertThat(POOL.getPinnedBytes()).as("pinned by idle results").isLessThan(resultCount * (3L << 20));
    }

    private static void assertNextIds(ResultSet result, int firstId, int endId) throws SQLException {
        for (int id = firstId; id < endId; id++) {
            if (!result.next() || result.getLong("id") != id) {
                throw new AssertionError("Row " + id + " is wrong or missing");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 64})
    void shortQueriesRunBesideLongQuery(int clientCount) throws Exception {
        HeavyData.createTable("numbers");
        List<String> expected = HeavyData.readExpectedRows("numbers", LONG_QUERY);
        connect("orders");
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            // The first pass warms up.
            List<Long> latenciesAlone = List.of();
            for (int pass = 0; pass < 2; pass++) {
                long deadlineNanos = System.nanoTime() + HeavyData.scale(4_000) * 1_000_000L;
                latenciesAlone = runShortQueries(pool, clientCount, () -> System.nanoTime() > deadlineNanos);
            }
            Future<List<String>> longQuery = pool.submit(() -> Sql.readRows(HeavyData.DIRECTORY, LONG_QUERY));
            List<Long> latencies = runShortQueries(pool, clientCount, longQuery::isDone);
            assertThat(longQuery.get()).isEqualTo(expected);
            System.out.printf(
                    "%d clients: %s alone, %s beside the long query%n",
                    clientCount, formatLatencies(latenciesAlone), formatLatencies(latencies));
        }
    }

    /** Returns the sorted latencies of lookups and first pages, in nanoseconds. */
    private static List<Long> runShortQueries(ExecutorService pool, int clientCount, BooleanSupplier isDone)
            throws Exception {
        Callable<List<Long>> client = () -> {
            List<Long> latencies = new ArrayList<>();
            try (Connection connection = Sql.connect(HeavyData.DIRECTORY);
                    Statement statement = connection.createStatement()) {
                for (int i = 0; i < 2 || !isDone.getAsBoolean(); i++) {
                    int id = i % 2 == 0 ? 0 : 1009 * i;
                    long queryStartNanos = System.nanoTime();
                    try (ResultSet result = statement.executeQuery(
                            id == 0 ? "FROM orders LIMIT 200" : "FROM orders WHERE id = " + id)) {
                        assertNextIds(result, id, id == 0 ? 200 : id + 1);
                    }
                    latencies.add(System.nanoTime() - queryStartNanos);
                }
            }
            return latencies;
        };
        List<Long> latencies = new ArrayList<>();
        for (Future<List<Long>> result :
                pool.invokeAll(Stream.generate(() -> client).limit(clientCount).toList())) {
            latencies.addAll(result.get());
        }
        return latencies.stream().sorted().toList();
    }

    private static String formatLatencies(List<Long> latencies) {
        return "median %.1f ms, p99 %.1f ms"
                .formatted(latencies.get(latencies.size() / 2) / 1e6, latencies.get(latencies.size() * 99 / 100) / 1e6);
    }
}

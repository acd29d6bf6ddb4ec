package io.parquetjdbc.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.progress.QueryProgress;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.tests.Sql;
import io.parquetjdbc.workloads.MinioServer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs many concurrent connections on disk and on S3. The run is short unless {@code -Dsoak.seconds} is set, as in
 * {@code jdbc-tests/soak}.
 */
@Tag("small-heap")
@Tag("slow")
class SoakTest {
    private static final int DURATION_SECONDS = Integer.getInteger("soak.seconds", 0);
    private static final int CONNECTION_COUNT = DURATION_SECONDS > 0 ? 32 : 12;
    private static final int MIN_ACTION_COUNT = 10;

    /** The time beyond the planned duration after which a deadlock is assumed. */
    private static final Duration DEADLOCK_TIMEOUT = Duration.ofMinutes(4);

    @TempDir
    Path directory;

    @Test
    void returnsExpectedRowsAndReleasesResourcesUnderLoad() throws Exception {
        Path dataDirectory = Files.createDirectory(directory.resolve("data"));
        Path spillDirectory = Files.createDirectory(directory.resolve("spill"));
        List<String> urls = new ArrayList<>(List.of("jdbc:parquet:" + dataDirectory + "?"));
        MinioServer.getShared()
                .ifPresent(
                        minio -> urls.add("jdbc:parquet:s3://%s/soak?endpoint=http://127.0.0.1:%d&user=%s&password=%s&"
                                .formatted(
                                        MinioServer.BUCKET,
                                        minio.getPort(),
                                        MinioServer.ACCESS_KEY,
                                        MinioServer.SECRET_KEY)));
        assertThat(urls.size() == 2 || System.getProperty("minio.required") == null)
                .as("MinIO runs")
                .isTrue();
        urls.replaceAll(url -> url + "writable&spillDirectory=" + spillDirectory);

        ResourceSnapshot before = ResourceSnapshot.capture();
        for (String url : urls) {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                statement.execute(SoakQuery.CREATE);
                statement.execute(SoakQuery.REPLACE.formatted(0));
            }
        }
        Map<String, LongAdder> outcomes = runClients(urls);
        ResourceSnapshot after = waitForResourceRelease(before);
        System.out.printf("Before: %s%nAfter: %s%nOutcomes: %s%n", before, after, outcomes);

        assertThat(after.listAddedSince(before))
                .as("leaked threads and handles")
                .isEmpty();
        assertThat(EngineContext.getDefault().getMemoryPool().getQueryBytes())
                .as("memory still reserved")
                .isZero();
        assertThat(EngineContext.getDefault().getMemoryPool().getGrantedBytes())
                .as("memory still granted")
                .isZero();
        // The caches may be full, and the classes have been loaded.
        long cachedBytes = EngineContext.getDefault().getMemoryPool().getUsedBytes();
        assertThat(after.heapBytes()).isLessThan(before.heapBytes() + cachedBytes + (16 << 20));
        assertThat(spillDirectory).isEmptyDirectory();
        assertThat(dataDirectory.toFile().list()).containsExactlyInAnyOrder("big.parquet", "changing.parquet");
    }

    private static Map<String, LongAdder> runClients(List<String> urls) throws Exception {
        Map<String, LongAdder> outcomes = new ConcurrentSkipListMap<>();
        Instant deadline = Instant.now().plusSeconds(DURATION_SECONDS);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        ExecutorService pool = Executors.newCachedThreadPool();
        try {
            CompletionService<SoakClient> clients = new ExecutorCompletionService<>(pool);
            for (int i = 0; i < CONNECTION_COUNT; i++) {
                // Every third client has a memory limit low enough to spill even without contention.
                SoakClient client = new SoakClient(
                        urls.get(i % urls.size()) + (i % 3 == 0 ? "&threads=2&memoryLimit=24MB" : ""),
                        i,
                        timer,
                        outcomes);
                Future<SoakClient> _ = clients.submit(() -> {
                    client.run(deadline, MIN_ACTION_COUNT);
                    return client;
                });
            }
            for (int i = 0; i < CONNECTION_COUNT; i++) {
                Future<SoakClient> completedClient =
                        clients.poll(DURATION_SECONDS + DEADLOCK_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
                assertThat(completedClient)
                        .as(() -> Arrays.toString(
                                ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)))
                        .isNotNull();
                completedClient.get();
            }
        } finally {
            pool.shutdownNow();
            timer.shutdownNow();
        }
        return outcomes;
    }

    /** Waits up to 60 s, because idle threads, including the S3 client's, take several seconds to terminate. */
    private static ResourceSnapshot waitForResourceRelease(ResourceSnapshot before) throws Exception {
        ResourceSnapshot after = ResourceSnapshot.capture();
        for (int attempt = 0; attempt < 60 && !after.listAddedSince(before).isEmpty(); attempt++) {
            Thread.sleep(1000);
            after = ResourceSnapshot.capture();
        }
        return after;
    }

    @Test
    @Timeout(60)
    void releasesMemoryOfUnreachableConnection() throws Exception {
        assertThat(Sql.connect(directory)
                        .createStatement()
                        .executeQuery("SELECT i FROM range(500000) t(i) ORDER BY -i")
                        .next())
                .isTrue();
        assertThat(EngineContext.getDefault().getMemoryPool().getQueryBytes()).isPositive();
        while (EngineContext.getDefault().getMemoryPool().getQueryBytes() > 0) {
            System.gc();
            assertThat(Sql.readRows(directory, "SELECT 1")).containsExactly("1");
        }
    }

    /** The long queries run until cancelled, so a short query that waited for them would time out. */
    @Test
    @Timeout(240)
    void shortQueriesCompleteWhileLongQueriesOccupyAllWorkers() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection.createStatement().execute(SoakQuery.CREATE);
            List<Future<?>> longRunningQueries = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                Statement statement = connection.createStatement();
                longRunningQueries.add(pool.submit(() -> statement.execute(SoakQuery.LONG_RUNNING_QUERY)));
                while (statement.unwrap(QueryProgress.class).rowsRead() <= SoakQuery.ROW_COUNT
                        && !longRunningQueries.get(i).isDone()) {
                    Thread.sleep(10);
                }
            }
            for (SoakQuery query : List.of(SoakQuery.LOOKUP, SoakQuery.SCAN, SoakQuery.GROUP)) {
                assertThat(Sql.readRows(connection, query.sql)).containsExactly(query.expectedRow);
            }
            assertThat(longRunningQueries).noneMatch(Future::isDone);
        } finally {
            pool.shutdown();
            assertThat(pool.awaitTermination(DEADLOCK_TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        }
    }
}

package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.s3.Encryption;
import io.parquetjdbc.s3.S3Location;
import io.parquetjdbc.s3.S3Settings;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.workloads.MinioServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Injects a failure before each operation of the commit protocol. Failing all later operations too simulates a killed
 * process.
 */
@Tag("slow")
class CommitProtocolTest {
    private static final String NEW_ROWS = "(SELECT 10 + range AS n, 1 + range AS k FROM range(2))";
    private static final List<String> TABLES = List.of("p", "t", "fresh", "file");
    private static final AtomicInteger STORE_COUNT = new AtomicInteger();

    @TempDir
    static Path directory;

    /** Each kind of write, with the rows of {@link #TABLES} after it. */
    enum Write {
        INSERT("[[0, 1, 10, 11], [2], [], [3]]", "INSERT INTO p " + NEW_ROWS),
        CREATE("[[0, 1], [2], [10, 11], [3]]", "COPY " + NEW_ROWS + " TO 'fresh' (PARTITION_BY k)"),
        CREATE_TABLE("[[0, 1], [2], [10, 11], [3]]", "CREATE TABLE fresh AS " + NEW_ROWS),
        OVERWRITE("[[10, 11], [2], [], [3]]", "COPY " + NEW_ROWS + " TO 'p' (PARTITION_BY k, OVERWRITE)"),
        OVERWRITE_PARTITION("[[0, 10], [2], [], [3]]", "COPY (SELECT 10::bigint AS n) TO 'p/k=1' (OVERWRITE)"),
        REPLACE_FILE("[[0, 1], [2], [], [10, 11]]", "COPY " + NEW_ROWS + " TO 'file.parquet' (OVERWRITE)"),
        UPDATE("[[10, 11], [2], [], [3]]", "UPDATE p SET n = n + 10, k = 1"),
        UPDATE_FILE("[[0, 1], [2], [], [4]]", "UPDATE file SET n = 4"),
        DELETE("[[1], [2], [], [3]]", "DELETE FROM p WHERE n = 0"),
        MERGE(
                "[[0, 10, 11], [2], [], [3]]",
                "MERGE INTO p USING " + NEW_ROWS + " USING (k) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT"),
        TRUNCATE("[[0, 1], [], [], [3]]", "TRUNCATE t"),
        ALTER("[[0, 5], [2], [], [3]]", "ALTER TABLE p ALTER n TYPE INTEGER USING n * 5"),
        RENAME("[[0, 1], [], [2], [3]]", "ALTER TABLE t RENAME TO fresh"),
        DROP("[[0, 1], [], [], []]", "DROP TABLE t, file"),
        CHANGES(
                "[[1, 10, 11], [7], [], [4]]",
                "INSERT INTO p " + NEW_ROWS,
                "CALL parquet_compact('p')",
                "DELETE FROM p WHERE n = 0",
                "CREATE OR REPLACE TABLE t AS SELECT 7 AS n",
                "UPDATE file SET n = 4"),
        SPLIT("[[0, 1], [3], [], [3]]", "CALL parquet_split('file.parquet', 't', overwrite = true)"),
        TRANSACTION(
                "[[0, 1, 10, 11], [12], [20], [30]]",
                "INSERT INTO p " + NEW_ROWS,
                "COPY (SELECT n + 10 AS n FROM t) TO 't' (OVERWRITE)",
                "COPY (SELECT 20 AS n) TO 'fresh.parquet'",
                "COPY (SELECT 30 AS n) TO 'file.parquet' (OVERWRITE)");

        static final String INITIAL_STATE = "[[0, 1], [2], [], [3]]";

        final String expectedState;
        final String script;

        Write(String expectedState, String... statements) {
            this.expectedState = expectedState;
            this.script = String.join(";", statements);
        }

        void run(Catalog.RootResolver location) {
            new TestSession(location).executeAll(Splitter.on(';').splitToList(script));
        }
    }

    /** Each injected fault after a commit point is logged as a warning. */
    private static final Logger LOGGER = Logger.getLogger("io.parquetjdbc");

    @BeforeAll
    static void disableLogging() {
        LOGGER.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreLogging() {
        LOGGER.setLevel(null);
    }

    @BeforeAll
    static void writeTemplate() throws IOException {
        TestSession session = new TestSession(Files.createDirectory(directory.resolve("template")));
        session.execute("COPY (SELECT range AS n, range AS k FROM range(2)) TO 'p' (PARTITION_BY k)");
        session.execute("CREATE TABLE t AS SELECT 2 AS n");
        session.execute("COPY (SELECT 3 AS n) TO 'file.parquet'");
    }

    private static Catalog.RootResolver createDirectory() throws IOException {
        Path template = directory.resolve("template");
        Path copy = directory.resolve("copy" + STORE_COUNT.incrementAndGet());
        try (Stream<Path> paths = Files.walk(template)) {
            for (Path path : paths.toList()) {
                Files.copy(path, copy.resolve(template.relativize(path)));
            }
        }
        return _ -> LocalStorage.entry(copy);
    }

    private static Catalog.RootResolver createPrefix() throws IOException {
        String prefix = "commit" + STORE_COUNT.incrementAndGet();
        AbstractS3Test.minio.uploadDirectory(prefix, directory.resolve("template"));
        S3Settings settings = new S3Settings(
                MinioServer.ACCESS_KEY,
                MinioServer.SECRET_KEY,
                null,
                null,
                null,
                false,
                MinioServer.REGION,
                "http://127.0.0.1:" + AbstractS3Test.minio.getPort(),
                null,
                false,
                Encryption.parse(null, null, null),
                null);
        return S3Location.open("s3://" + MinioServer.BUCKET + "/" + prefix, settings, false, QueryContext.standalone())
                ::resolveEntry;
    }

    private static List<String> readTable(Catalog.RootResolver location, String table) {
        try {
            return new TestSession(location).execute("SELECT n FROM " + table + " ORDER BY n");
        } catch (ParquetException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.UNKNOWN_TABLE);
            return List.of();
        }
    }

    private static String readTables(Catalog.RootResolver location) {
        return TABLES.stream().map(table -> readTable(location, table)).toList().toString();
    }

    /** Returns the paths of all files, including those that the driver hides. */
    private static List<String> listFiles(Catalog.RootResolver location) {
        try (QueryContext context = QueryContext.standalone()) {
            return listFiles(location.resolveRoot(context), "", context).toList();
        }
    }

    private static Stream<String> listFiles(StorageEntry entry, String path, QueryContext context) {
        return entry instanceof Directory parent
                ? parent.list(context).stream().flatMap(child -> listFiles(child, path + "/" + child.name(), context))
                : Stream.of(path);
    }

    /** Runs {@code write}, failing each mutation whose index matches {@code shouldFail}. Returns whether any failed. */
    private static boolean runWithFaults(
            Write write, Catalog.RootResolver location, IntPredicate shouldFail, AtomicBoolean succeeded) {
        AtomicInteger mutationCount = new AtomicInteger();
        AtomicBoolean hasFailed = new AtomicBoolean();
        try {
            write.run(ObservedStorage.wrapResolver(location, operation -> {
                if (ObservedStorage.MUTATIONS.contains(operation) && shouldFail.test(mutationCount.getAndIncrement())) {
                    hasFailed.set(true);
                    throw new ParquetException(ErrorCode.IO, "injected fault");
                }
            }));
            succeeded.set(true);
        } catch (ParquetException e) {
            assertThat(e).hasMessageContaining("injected fault");
            succeeded.set(false);
        }
        return hasFailed.get();
    }

    private static boolean killAtStep(Write write, Catalog.RootResolver location, int step) {
        return runWithFaults(write, location, mutationIndex -> mutationIndex >= step, new AtomicBoolean());
    }

    private static void assertAtomicAtEveryStep(Write write, Callable<Catalog.RootResolver> storeFactory)
            throws Exception {
        List<String> states = new ArrayList<>();
        for (boolean killed = true; killed; ) {
            Catalog.RootResolver store = storeFactory.call();
            killed = killAtStep(write, store, states.size());
            String state = readTables(store);
            assertThat(state).as("killed at step %d", states.size()).isIn(Write.INITIAL_STATE, write.expectedState);
            assertSuccessMarkersAreAccurate(store);
            if (killed) {
                assertNextWritesRecover(store, state);
            } else {
                assertThat(listFiles(store)).allMatch(path -> path.matches(".*/([^._][^/]*\\.parquet|_SUCCESS)"));
            }
            states.add(state);
        }
        assertThat(states).startsWith(Write.INITIAL_STATE).endsWith(write.expectedState);
        assertThat(states.lastIndexOf(Write.INITIAL_STATE)).isLessThan(states.indexOf(write.expectedState));
    }

    /** Asserts that a directory with {@code _SUCCESS} is consistent for programs that ignore the journal. */
    private static void assertSuccessMarkersAreAccurate(Catalog.RootResolver store) {
        List<String> files = listFiles(store);
        for (String table : List.of("p", "fresh")) {
            if (files.contains("/" + table + "/_SUCCESS")) {
                assertThat(files.stream().filter(path -> path.matches("/" + table + "/.*\\.parquet")))
                        .containsExactlyElementsOf(new TestSession(store)
                                .execute("SELECT DISTINCT '/' || _file FROM " + table + " ORDER BY 1"));
            }
        }
    }

    private static void assertNextWritesRecover(Catalog.RootResolver store, String state) {
        TestSession session = new TestSession(store);
        for (String table : List.of("t", "p", "fresh")) {
            if (listFiles(store).stream().anyMatch(path -> path.startsWith("/" + table + "/_parquet-jdbc"))) {
                session.execute("COPY (SELECT 1) TO '" + table + "/note.csv'");
            }
        }
        session.execute("COPY (SELECT 1) TO 'note.csv'");
        assertThat(readTables(store)).isEqualTo(state);
        List<String> files = listFiles(store);
        assertThat(files).contains("/p/_SUCCESS").noneMatch(path -> path.contains("_parquet-jdbc"));
        assertSuccessMarkersAreAccurate(store);
    }

    @ParameterizedTest
    @EnumSource
    void commitIsAtomicOnDiskWhenWriterIsKilled(Write write) throws Exception {
        assertAtomicAtEveryStep(write, CommitProtocolTest::createDirectory);
    }

    @ParameterizedTest
    @EnumSource
    void commitIsAtomicOnS3WhenWriterIsKilled(Write write) throws Exception {
        AbstractS3Test.findMinio();
        assertAtomicAtEveryStep(write, CommitProtocolTest::createPrefix);
    }

    @ParameterizedTest
    @EnumSource
    void statementResultMatchesStateAfterSingleFault(Write write) throws Exception {
        AtomicBoolean succeeded = new AtomicBoolean();
        boolean hasFailed = true;
        for (int step = 0; hasFailed; step++) {
            Catalog.RootResolver store = createDirectory();
            int failingStep = step;
            hasFailed = runWithFaults(write, store, mutationIndex -> mutationIndex == failingStep, succeeded);
            assertThat(readTables(store))
                    .as("step %d", step)
                    .isEqualTo(succeeded.get() ? write.expectedState : Write.INITIAL_STATE);
        }
    }

    @Test
    void tableAndPartitionReadersSeeTransactionOutcome() throws Exception {
        boolean killed = true;
        for (int step = 0; killed; step++) {
            Catalog.RootResolver store = createDirectory();
            killed = killAtStep(Write.TRANSACTION, store, step);
            Path root = Path.of(store.resolveRoot(QueryContext.standalone()).location());
            List<String> rows =
                    new ArrayList<>(new TestSession(root.resolve("t")).execute("SELECT n FROM '*.parquet'"));
            rows.addAll(new TestSession(root.resolve("p/k=1")).execute("SELECT n FROM '*.parquet'"));
            assertThat(rows)
                    .isEqualTo(
                            readTables(store).equals(Write.INITIAL_STATE)
                                    ? List.of("2", "1")
                                    : List.of("12", "1", "10"));
        }
    }

    /** A reader's listings are not atomic, so a commit can start, end, or do both between any two of them. */
    @ParameterizedTest
    @EnumSource(names = {"INSERT", "OVERWRITE", "UPDATE", "TRANSACTION"})
    void commitBetweenListingsAppearsAtomic(Write write) throws Exception {
        String query = "SELECT sum(n) FROM (SELECT n FROM p UNION ALL SELECT n FROM t)";
        Catalog.RootResolver referenceStore = createDirectory();
        List<String> before = new TestSession(referenceStore).execute(query);
        write.run(referenceStore);
        List<String> after = new TestSession(referenceStore).execute(query);
        for (int listing = 1; listing <= 4; listing++) {
            boolean killed = true;
            for (int step = 0; killed; step += 2) {
                Catalog.RootResolver store = createDirectory();
                AtomicBoolean wasKilled = new AtomicBoolean();
                int lastStep = step;
                Runnable start = () -> wasKilled.set(killAtStep(write, store, lastStep));
                assertThat(queryWithActionBeforeListing(store, query, listing, start))
                        .as("start before listing %d, step %d", listing, step)
                        .isIn(before, after);
                Runnable end = () -> assertNextWritesRecover(store, readTables(store));
                assertThat(queryWithActionBeforeListing(store, query, listing, end))
                        .as("end before listing %d, step %d", listing, step)
                        .isIn(before, after);
                killed = wasKilled.get();
            }
        }
    }

    /** Runs {@code query}, and calls {@code action} just before the directory listing with index {@code listing}. */
    private static List<String> queryWithActionBeforeListing(
            Catalog.RootResolver store, String query, int listing, Runnable action) {
        AtomicInteger listingCount = new AtomicInteger();
        List<String> rows = new TestSession(ObservedStorage.wrapResolver(store, operation -> {
                    // The action's workers open cached files of this session, so only a listing may wait for the lock.
                    if (!operation.equals("list")) {
                        return;
                    }
                    synchronized (listingCount) {
                        if (listingCount.getAndIncrement() == listing) {
                            action.run();
                        }
                    }
                }))
                .execute(query);
        assertThat(listingCount).hasValueGreaterThan(listing);
        return rows;
    }

    @Test
    void readerSeesNoPartialCommitDuringConcurrentAppends() throws Exception {
        Catalog.RootResolver store = createDirectory();
        Runnable appends = () -> {
            TestSession writer = new TestSession(store);
            for (int commit = 0; commit < 15; commit++) {
                writer.execute("INSERT INTO p SELECT 5, range FROM range(10)");
            }
        };
        CompletableFuture<Void> writers = CompletableFuture.allOf(
                Stream.generate(() -> CompletableFuture.runAsync(appends, Thread::startVirtualThread))
                        .limit(2)
                        .toArray(CompletableFuture[]::new));
        TestSession reader = new TestSession(store);
        while (!writers.isDone()) {
            assertThat(reader.execute("SELECT count(*) % 10 FROM p")).containsExactly("2");
        }
        writers.join();
        assertThat(reader.execute("SELECT count(*) FROM p")).containsExactly("302");
        assertThat(listFiles(store)).contains("/p/_SUCCESS").noneMatch(path -> path.contains("parquet-jdbc"));
    }

    @Test
    void changeAfterKilledWriterBuildsOnItsOutcome() throws Exception {
        boolean killed = true;
        for (int step = 0; killed; step++) {
            Catalog.RootResolver store = createDirectory();
            killed = killAtStep(Write.UPDATE_FILE, store, step);
            int expectedValue = Integer.parseInt(readTable(store, "file").getFirst()) + 10;
            new TestSession(store).execute("UPDATE file SET n = n + 10");
            assertThat(readTable(store, "file")).containsExactly(Integer.toString(expectedValue));
            assertThat(listFiles(store)).noneMatch(path -> path.contains("_parquet-jdbc"));
        }
    }

    @Test
    void conflictingOverwritesFailWith40001() throws Exception {
        for (int round = 0; round < 10; round++) {
            Catalog.RootResolver store = createDirectory();
            List<String> committedValues = new CopyOnWriteArrayList<>();
            CompletableFuture.allOf(Stream.of("7", "8", "9")
                            .map(value -> CompletableFuture.runAsync(
                                    () -> {
                                        try {
                                            new TestSession(store)
                                                    .execute(
                                                            "COPY (SELECT " + value
                                                                    + " AS n, range AS k FROM range(3)) TO 'p' (PARTITION_BY k, OVERWRITE)");
                                            committedValues.add(value);
                                        } catch (ParquetException e) {
                                            assertThat(e.code())
                                                    .as(e.getMessage())
                                                    .isEqualTo(ErrorCode.FILE_CHANGED);
                                        }
                                    },
                                    Thread::startVirtualThread))
                            .toArray(CompletableFuture[]::new))
                    .join();
            List<String> rows = readTable(store, "p");
            assertThat(rows).hasSize(3).containsOnly(rows.getFirst()).isSubsetOf(committedValues);
            assertThat(listFiles(store)).noneMatch(path -> path.contains("parquet-jdbc"));
        }
    }

    @Test
    void recoversRemoteCommitOnlyAfterLeaseExpires() throws Exception {
        Catalog.RootResolver store = createDirectory();
        killAtStep(Write.INSERT, store, 3);
        Path root = Path.of(store.resolveRoot(QueryContext.standalone()).location());
        String journal = listFiles(store).stream()
                .filter(path -> path.endsWith(".journal"))
                .findFirst()
                .orElseThrow();
        Path file = root.resolve(journal.substring(1));
        Files.writeString(file, Files.readString(file).replaceFirst("owner=.*", "owner=1.1.1.other"));
        new TestSession(store).execute("INSERT INTO p VALUES (5, 0)");
        assertThat(file).exists();

        Files.writeString(file, Files.readString(file).replaceFirst("created=.*", "created=0"));
        Path lease = Path.of(file.toString().replace(".journal", ".lease"));
        Files.writeString(lease, "renewed=" + System.currentTimeMillis());
        new TestSession(store).execute("INSERT INTO p VALUES (6, 0)");
        assertThat(file).exists();

        Files.writeString(lease, "renewed=0");
        new TestSession(store).execute("INSERT INTO p VALUES (7, 0)");
        assertThat(listFiles(store)).noneMatch(path -> path.contains("parquet-jdbc"));
        assertThat(readTable(store, "p")).containsExactly("0", "1", "5", "6", "7");
    }

    @Test
    void rejectsJournalPathsOutsideItsDirectory() throws Exception {
        Catalog.RootResolver store = createDirectory();
        Path root = Path.of(store.resolveRoot(QueryContext.standalone()).location());
        String name = "t/_parquet-jdbc-20200101-000000-000000-00000000-x";
        Files.writeString(
                root.resolve(name + ".journal"),
                "version=1\npeer.0=\nremove.0=" + Files.size(root.resolve("file.parquet")) + "/../file.parquet");
        Files.writeString(root.resolve(name + ".outcome"), "committed=true\npeer.0=");
        assertThatThrownBy(() -> new TestSession(store).execute("INSERT INTO t VALUES (1)"))
                .hasMessageContaining("contains the invalid path ../file.parquet");
        assertThat(root.resolve("file.parquet")).exists();
    }
}

package io.parquetjdbc.tests;

import static io.parquetjdbc.fixture.Fixture.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.FaultInjectingProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests S3 prefixes as tables, and the requests and bytes needed to read them. */
@Tag("slow")
class S3TablesTest extends AbstractS3Test {
    private static final String SPECIAL_CHARACTER_PREFIX = "a b+c%20d é/日本";

    @TempDir
    static Path directory;

    private static long wideBytes;

    private static Path writeIds(String name, long... ids) {
        return new Fixture("required int64 id;")
                .write(
                        directory.resolve(name),
                        LongStream.of(ids).mapToObj(List::of).toList());
    }

    @BeforeAll
    static void uploadTables() throws Exception {
        Random random = new Random(1);
        Path wide = new Fixture("required int64 id; required int64 a; required int64 b; required int64 c;")
                .withRowLimits(250_000, 10_000)
                .with(writer -> writer.withDictionaryEncoding(false))
                .write(
                        directory.resolve("wide"),
                        LongStream.range(0, 1_000_000)
                                .mapToObj(id -> List.of(id, id % 7, random.nextLong(), random.nextLong()))
                                .toList());
        wideBytes = Files.size(wide);
        Path singleRowFile = writeIds("one", 1);
        Map<String, Path> objects = new HashMap<>(Map.of("costs/wide.parquet", wide));
        IntStream.range(0, 10_000)
                .forEach(i -> objects.put(
                        "many/events/day=%d/hour=%d/part-%d.parquet".formatted(i / 100, i / 10 % 10, i % 10),
                        singleRowFile));
        IntStream.range(0, 300)
                .forEach(i -> objects.put("many/drift/k=%d/f.parquet".formatted(1000 + i), singleRowFile));
        objects.put(
                "many/drift/k=1007/f.parquet",
                new Fixture("required double id; required int32 late;")
                        .write(directory.resolve("late"), List.of(row(2.5, 9))));
        minio.uploadFiles(objects);
    }

    @Test
    void readsKeysWithSpecialCharacters() throws Exception {
        Path local = directory.resolve("odd");
        writeIds("odd/t/city=a+b %2F é/x y.parquet", 1, 2);
        writeIds("odd/t/city=%25/no_extension", 3);
        writeIds("odd/t/_temporary/x.parquet", 99);
        writeIds("odd/50% + ü.parquet", 4);
        minio.uploadDirectory(SPECIAL_CHARACTER_PREFIX, local);
        minio.putObject(SPECIAL_CHARACTER_PREFIX + "/empty/", new byte[0]);
        for (String sql : List.of(
                "SHOW TABLES",
                "SELECT *, _file, _row FROM t",
                "SELECT * FROM \"50% + ü\"",
                "SELECT * FROM 't/*/x*'",
                "SELECT sum(id) FROM '**/*.parquet'")) {
            assertThat(queryRows(SPECIAL_CHARACTER_PREFIX, sql))
                    .as(sql)
                    .isNotEmpty()
                    .isEqualTo(Sql.readRows(local, sql));
        }
        assertThat(queryRows(SPECIAL_CHARACTER_PREFIX + "/50% + ü.parquet", "SELECT * FROM \"50% + ü\""))
                .containsExactly("4");
    }

    @Test
    void nextStatementSeesChangedObjects() throws Exception {
        minio.uploadFiles(Map.of("fresh/t/part-0.parquet", writeIds("first", 1)));
        try (Connection connection = connect("fresh")) {
            assertThat(Sql.readRows(connection, "SELECT * FROM t")).containsExactly("1");
            minio.uploadFiles(Map.of(
                    "fresh/t/part-0.parquet", writeIds("second", 2), "fresh/t/part-1.parquet", writeIds("third", 3)));
            assertThat(Sql.readRows(connection, "SELECT * FROM t")).containsExactly("2", "3");
            minio.deleteObject("fresh/t/part-0.parquet");
            assertThat(Sql.readRows(connection, "SELECT * FROM t")).containsExactly("3");
        }
    }

    /** Holds the requests that match {@code regex} until {@code count} are pending, and rejects them if that does not happen. */
    private void requireConcurrentRequests(String regex, int count) {
        CountDownLatch arrivals = new CountDownLatch(count);
        proxy.setFaultRule(request -> {
            if (!Pattern.compile(regex).matcher(request).find()) {
                return FaultInjectingProxy.Fault.NONE;
            }
            arrivals.countDown();
            return Uninterruptibles.awaitUninterruptibly(arrivals, Duration.ofSeconds(20))
                    ? FaultInjectingProxy.Fault.NONE
                    : FaultInjectingProxy.Fault.Response.ofError(403, "AccessDenied");
        });
    }

    @Test
    void opensTablesConcurrently() throws Exception {
        Path file = writeIds("joined", 1, 2);
        minio.uploadFiles(
                Map.of("pair/a/part-0.parquet", file, "pair/b/part-0.parquet", file, "pair/c/part-0.parquet", file));
        String sql = "WITH c AS (FROM a) SELECT sum(id) FROM c JOIN b AS other USING (id)";
        // The second run has a cached plan.
        for (int run = 0; run < 2; run++) {
            try (Connection connection = connect("pair")) {
                requireConcurrentRequests("prefix=pair%2F[ab]%2F", 2);
                assertThat(Sql.readRows(connection, sql)).containsExactly("3");
                assertThat(countListRequests()).isEqualTo(3);
            }
        }
        Sql.assertFails(() -> queryRows("pair", "FROM a, missing"), "42P01", "missing");
    }

    @Test
    void readsFooterDuringListingAndIgnoresItIfStale() throws Exception {
        minio.uploadFiles(Map.of("early/t.parquet", writeIds("old", 1), "early/u.parquet", writeIds("other", 5)));
        try (Connection connection = connect("early")) {
            requireConcurrentRequests("^GET ", 2);
            assertThat(Sql.readRows(connection, "FROM u")).containsExactly("5");
            assertThat(proxy.getRequests()).hasSize(2);
            minio.uploadFiles(Map.of("early/t.parquet", writeIds("new", 2, 3)));
            assertThat(Sql.readRows(connection, "FROM t")).containsExactly("2", "3");
        }
    }

    @Test
    void restrictsAccessToAllowedPrefixes() throws Exception {
        String sql = "SELECT count(*) FROM 's3a://lake/costs/w*.parquet'";
        Sql.assertFails(() -> queryRows("many", sql), "42501");
        Sql.assertFails(() -> queryRows("many", "SELECT * FROM 's3://other/many/x'"), "42501");
        try (Connection connection = DriverManager.getConnection(
                buildUrl("many", CREDENTIAL_OPTIONS + "&allowedLocations=s3://lake/costs"))) {
            assertThat(Sql.readRows(connection, sql)).containsExactly("1000000");
        }
    }

    @Test
    void countNeedsOneListingAndOneFooter() throws SQLException {
        assertThat(queryRows("costs", "SELECT count(*), max(id) FROM wide")).containsExactly("1000000 | 999999");
        assertThat(List.of(countListRequests(), countReadRequests())).containsExactly(1L, 1L);
        assertThat(proxy.getResponseBytes()).isLessThan(80_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM (SELECT * FROM wide LIMIT 200) WHERE b <> c",
                "SELECT id / 3000, b + 0.0 <> c FROM wide WHERE id = 600123"
            })
    void selectiveQueryFetchesOnePagePerColumn(String sql) throws SQLException {
        assertThat(queryRows("costs", sql).get(0)).startsWith("200");
        assertThat(countReadRequests()).isLessThanOrEqualTo(5);
        assertThat(proxy.getResponseBytes()).isLessThan(wideBytes / 70);
    }

    @Test
    void scanFetchesColumnsOnceInLargeRanges() throws SQLException {
        String plan = String.join("\n", queryRows("costs", "EXPLAIN ANALYZE SELECT sum(a) FROM wide"));
        assertThat(countReadRequests()).isEqualTo(5);
        assertThat(proxy.getResponseBytes()).isBetween(wideBytes / 4, wideBytes / 4 + 100_000);
        assertThat(plan).containsPattern("Fetched 8\\d{6} bytes in 6 requests");
        assertThat(proxy.getRequests())
                .filteredOn(request -> !isListing(request))
                .allMatch(request -> request.contains("If-Match"));
        assertThat(queryRows("costs", "SELECT sum(a) FROM wide")).containsExactly("2999997");
        assertThat(countReadRequests()).isZero();
    }

    @Test
    void doesNotShareCacheAcrossCredentials() throws Exception {
        minio.uploadFiles(Map.of("public/t.parquet", writeIds("public", 5)));
        minio.allowAnonymousRead("public");
        assertThat(queryRows("public/t.parquet", "SELECT * FROM t")).containsExactly("5");
        try (Connection anonymous = DriverManager.getConnection(buildUrl("public/t.parquet", "anonymous=true"))) {
            proxy.resetCounts();
            assertThat(Sql.readRows(anonymous, "SELECT * FROM t")).containsExactly("5");
            assertThat(proxy.getRequests())
                    .anyMatch(request -> request.contains("If-Match"))
                    .noneMatch(request -> request.contains("Authorization"));
        }
    }

    @Test
    void closingResultStopsFetching() throws SQLException {
        try (Connection connection = DriverManager.getConnection(buildUrl("costs", CREDENTIAL_OPTIONS + "&threads=1"));
                ResultSet result = connection.createStatement().executeQuery("SELECT * FROM wide")) {
            assertThat(result.next()).isTrue();
        }
        assertThat(proxy.getResponseBytes()).isLessThan(wideBytes * 3 / 4);
    }

    @Test
    void listsAndReadsOnlyMatchingPartition() throws SQLException {
        assertThat(queryRows("many", "SELECT count(*), sum(id), min(hour) FROM events WHERE day = 42 AND hour = 7"))
                .containsExactly("10 | 10 | 7");
        assertThat(countListRequests()).isLessThanOrEqualTo(16);
        assertThat(countReadRequests()).isLessThanOrEqualTo(18);
        assertThat(proxy.getResponseBytes()).isLessThan(80_000);
    }

    @Test
    void limitBoundsRequestCountOnLargeTable() throws SQLException {
        assertThat(queryRows("many", "SELECT day, hour FROM events LIMIT 12").subList(9, 12))
                .containsExactly("0 | 0", "0 | 1", "0 | 1");
        assertThat(countListRequests()).isLessThanOrEqualTo(16);
        assertThat(countReadRequests()).isLessThan(100);
    }

    @Test
    void resolvesUnknownColumnTypeFromUnsampledFiles() throws Exception {
        Path untypedFile = new Fixture("required int64 id; optional int32 note (UNKNOWN);")
                .write(directory.resolve("untyped"), List.of(row(1L, null)));
        Map<String, Path> objects = IntStream.range(0, 40)
                .boxed()
                .collect(Collectors.toMap(i -> "untyped/t/part-" + (100 + i) + ".parquet", i -> untypedFile));
        objects.put(
                "untyped/t/part-101.parquet",
                new Fixture("required int64 id; optional binary note (STRING);")
                        .write(directory.resolve("typed"), List.of(row(2L, "x"))));
        minio.uploadFiles(objects);
        assertThat(queryRows("untyped", "SELECT id FROM t WHERE note = 'x'")).containsExactly("2");
    }

    @Test
    void unsampledFileWidensSchema() throws SQLException {
        assertThat(queryRows("many", "DESCRIBE drift")).containsExactly("id | BIGINT", "k | BIGINT");
        assertThat(queryRows("many", "SELECT * FROM drift WHERE k BETWEEN 1006 AND 1007"))
                .containsExactly("1.0 | NULL | 1006", "2.5 | 9 | 1007");
        assertThat(queryRows("many", "SELECT sum(id), count(*) FROM drift")).containsExactly("301.5 | 300");
        assertThat(countListRequests()).isLessThan(40);
        assertThat(queryRows("many", "SELECT max(late) FROM drift")).containsExactly("9");
        Sql.assertFails(() -> queryRows("many", "SELECT lat FROM drift"), "42703", "\"late\"");
    }

    @Test
    void rejectsUnrelatedFileAmongNumberedFiles(@TempDir Path localDirectory) throws Exception {
        Path regularFile = Sql.writeParquet(localDirectory.resolve("usual.parquet"), "SELECT 1 AS a");
        Path unrelatedFile = Sql.writeParquet(localDirectory.resolve("odd.parquet"), "SELECT 'x' AS b");
        minio.uploadFiles(IntStream.range(10, 60)
                .boxed()
                .collect(Collectors.toMap(
                        i -> "numbered/t/q" + i + ".parquet", i -> i == 13 ? unrelatedFile : regularFile)));
        Sql.assertFails(() -> queryRows("numbered", "SELECT count(*), sum(a) FROM t"), "42P01", "unrelated");
    }
}

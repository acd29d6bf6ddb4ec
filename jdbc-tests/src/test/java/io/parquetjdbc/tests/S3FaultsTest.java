package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.parquetjdbc.workloads.FaultInjectingProxy;
import io.parquetjdbc.workloads.FaultInjectingProxy.Fault;
import io.parquetjdbc.workloads.MinioServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every network or S3 fault results in either correct rows or a descriptive error. */
@Timeout(30)
@Tag("slow")
class S3FaultsTest extends AbstractS3Test {
    private static final String SUM_QUERY = "SELECT count(*), sum(i), max(text) FROM t";

    @TempDir
    static Path directory;

    private static Path table;

    @BeforeAll
    static void uploadTable() throws Exception {
        table = Sql.writeParquet(
                directory.resolve("t.parquet"),
                "SELECT i, md5(i::text) AS text FROM range(200000) t(i)",
                "ROW_GROUP_SIZE 50000");
        minio.uploadFiles(Map.of("faults/t.parquet", table));
    }

    static Stream<Fault> createTransientFaults() {
        return Stream.of(
                Fault.Response.ofError(503, "SlowDown"),
                new Fault.Response(500, "", "<html>"),
                Fault.Response.ofError(400, "RequestTimeout"),
                Fault.RESET,
                new Fault.Forward(request -> request, 900, false),
                new Fault.Forward(request -> request.replaceFirst("Range: .*\r\n", ""), Long.MAX_VALUE, false));
    }

    private static String parseRangeEnd(String request) {
        return request.replaceFirst("(?s).*Range: bytes=\\d+-(\\d+).*", "$1");
    }

    /** Injects {@code fault} into the first request for each range and listing. */
    @ParameterizedTest
    @MethodSource("createTransientFaults")
    void retriesTransientFaults(Fault fault) throws SQLException {
        try (Connection connection = connect("faults")) {
            Set<String> seen = ConcurrentHashMap.newKeySet();
            proxy.setFaultRule(
                    request -> seen.add(isListing(request) ? "" : parseRangeEnd(request)) ? fault : Fault.NONE);
            assertThat(Sql.readRows(connection, SUM_QUERY)).isEqualTo(Sql.readRows(directory, SUM_QUERY));
            assertThat(seen).hasSizeGreaterThan(3);
        }
    }

    @Test
    void resumesStalledBodyFromLastByte() throws Exception {
        assertThat(queryRows("faults", "SELECT count(*) FROM t")).containsExactly("200000");
        AtomicBoolean isFirst = new AtomicBoolean(true);
        proxy.setFaultRule(request -> !isListing(request) && isFirst.getAndSet(false)
                ? new Fault.Forward(head -> head, 500_000, true)
                : Fault.NONE);
        assertThat(queryRows("faults", SUM_QUERY)).isEqualTo(Sql.readRows(directory, SUM_QUERY));
        assertThat(proxy.getResponseBytes()).isLessThan(Files.size(table) + 50_000);
        assertThat(proxy.getRequests().stream()
                        .filter(request -> !isListing(request))
                        .map(S3FaultsTest::parseRangeEnd))
                .as("range end offsets, with the stalled range requested twice")
                .matches(ends -> Set.copyOf(ends).size() < ends.size());
    }

    @Test
    void retriesMalformedListing() throws SQLException {
        try (Connection connection = connect("faults")) {
            Iterator<String> bodies = List.of(
                            "<ListBucketResult><IsTruncated>false</Is",
                            "<a><IsTruncated>true</IsTruncated></a>",
                            "<!DOCTYPE a [<!ENTITY e 'false'>]><a><IsTruncated>&e;</IsTruncated></a>")
                    .iterator();
            proxy.setFaultRule(request ->
                    isListing(request) && bodies.hasNext() ? new Fault.Response(200, "", bodies.next()) : Fault.NONE);
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM t")).containsExactly("200000");
        }
    }

    @Test
    void reportsPersistentFaultWithoutCachingIt() throws SQLException {
        try (Connection connection = connect("faults")) {
            proxy.setFaultRule(
                    request -> isListing(request) ? Fault.NONE : Fault.Response.ofError(403, "AccessDenied"));
            Sql.assertFails(
                    () -> Sql.readRows(connection, SUM_QUERY), "42501", "s3://lake/faults/t.parquet", "s3:GetObject");
            proxy.setFaultRule(request -> Fault.Response.ofError(503, "SlowDown"));
            Sql.assertFails(() -> Sql.readRows(connection, SUM_QUERY), "58030", "SlowDown");
            proxy.setFaultRule(request -> Fault.NONE);
            assertThat(Sql.readRows(connection, SUM_QUERY)).isEqualTo(Sql.readRows(directory, SUM_QUERY));
        }
    }

    @Test
    void timeoutAbortsStalledRequest() throws SQLException {
        try (Connection connection = connect("faults");
                Statement statement = connection.createStatement()) {
            proxy.setFaultRule(request -> isListing(request) ? Fault.NONE : new Fault.Forward(head -> head, 0, true));
            statement.setQueryTimeout(1);
            Sql.assertFails(() -> statement.executeQuery(SUM_QUERY), "HYT00");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsQueryWhenObjectIsReplaced(boolean storeChecksEtag) throws Exception {
        byte[] bytes = Files.readAllBytes(table);
        minio.putObject("replaced/t.parquet", bytes);
        try (Connection connection = connect("replaced")) {
            Sql.readRows(connection, "SELECT count(*) FROM t");
            bytes[bytes.length / 2]++;
            AtomicBoolean isFirst = new AtomicBoolean(true);
            proxy.setFaultRule(request -> {
                if (!isListing(request) && isFirst.getAndSet(false)) {
                    minio.putObject("replaced/t.parquet", bytes);
                }
                return storeChecksEtag
                        ? Fault.NONE
                        : new Fault.Forward(head -> head.replaceFirst("If-Match: .*\r\n", ""), Long.MAX_VALUE, false);
            });
            Sql.assertFails(() -> Sql.readRows(connection, SUM_QUERY), "40001", "replaced/t.parquet", "changed");
        }
    }

    @Test
    void followsRegionRedirectAndCorrectsClockSkew() throws SQLException {
        AtomicBoolean isFirst = new AtomicBoolean(true);
        proxy.setFaultRule(request -> isFirst.getAndSet(false)
                ? new Fault.Response(301, "x-amz-bucket-region: " + MinioServer.REGION + "\r\n", "")
                : Fault.NONE);
        try (Connection connection =
                DriverManager.getConnection(buildUrl("faults", CREDENTIAL_OPTIONS + "&region=us-east-1"))) {
            proxy.resetCounts();
            proxy.setFaultRule(request -> request.contains("X-Amz-Date: 20010203")
                    ? Fault.Response.ofError(404, "Reached")
                    : new Fault.Response(
                            403,
                            "Date: Sat, 03 Feb 2001 04:05:06 GMT\r\n",
                            "<Error><Code>RequestTimeTooSkewed</Code></Error>"));
            Sql.assertFails(() -> Sql.readRows(connection, SUM_QUERY), "58P01", "Reached");
            assertThat(countListRequests()).isEqualTo(2);
            assertThat(proxy.getRequests()).allMatch(request -> request.contains("/" + MinioServer.REGION + "/s3/"));
        }
    }

    @Test
    void refreshesExpiredCredentialsFromSupplier() throws SQLException {
        Iterator<List<String>> keys = List.of(
                        List.of("old", "secret", "stale-token"),
                        List.of(MinioServer.ACCESS_KEY, MinioServer.SECRET_KEY))
                .iterator();
        Properties properties = new Properties();
        properties.put("credentials", (Supplier<List<String>>) keys::next);
        proxy.setFaultRule(
                request -> request.contains("stale-token") ? Fault.Response.ofError(400, "ExpiredToken") : Fault.NONE);
        try (Connection connection = DriverManager.getConnection(buildUrl("faults", ""), properties)) {
            assertThat(Sql.readRows(connection, "SELECT count(*) FROM t")).containsExactly("200000");
        }
    }

    @Test
    void reportsConnectionFailuresWithoutSecrets() throws Exception {
        String secret = "&password=hush-hush";
        FaultInjectingProxy closedProxy = new FaultInjectingProxy(minio.getPort(), Duration.ZERO);
        closedProxy.close();
        Map<String, String> expectedMessages = Map.of(
                buildUrl("faults", "user=nobody" + secret),
                "InvalidAccessKeyId",
                buildUrl("faults", "user=" + MinioServer.ACCESS_KEY + secret),
                "SignatureDoesNotMatch",
                buildUrl("faults", CREDENTIAL_OPTIONS + "&sessionToken=hush-hush"),
                "credentials",
                buildUrl("faults", CREDENTIAL_OPTIONS).replace("/lake/", "/absent/"),
                "NoSuchBucket",
                buildUrl("nothing", CREDENTIAL_OPTIONS),
                "s3://lake/nothing does not exist",
                buildUrl("faults", "anonymous=true"),
                "s3:ListBucket",
                buildUrl("faults", "user=x" + secret).replace(proxy.getUrl(), closedProxy.getUrl()),
                "Cannot reach " + closedProxy.getUrl(),
                buildUrl("faults", CREDENTIAL_OPTIONS).replace("//lake", "//key:hush-hush@lake"),
                "user and password",
                buildUrl("faults", secret),
                "both");
        expectedMessages.forEach((url, expectedMessage) -> {
            Sql.assertFails(() -> DriverManager.getConnection(url), "08001", expectedMessage);
            assertThat(Throwables.getStackTraceAsString(catchThrowable(() -> DriverManager.getConnection(url))))
                    .doesNotContain("hush-hush", MinioServer.SECRET_KEY);
        });
        try (Connection connection = connect("faults")) {
            assertThat(connection.getMetaData().getURL())
                    .contains("s3://lake/faults")
                    .doesNotContain(MinioServer.SECRET_KEY);

            assertThat(Sql.readRows(connection, "EXPLAIN ANALYZE SELECT * FROM '**/*.parquet' LIMIT 1") + " "
                            + connection
                            + connection.getClientInfo()
                            + connection.getMetaData().getUserName())
                    .contains("requests")
                    .doesNotContain(MinioServer.SECRET_KEY);
        }
    }
}

package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.Sql.assertFails;
import static io.parquetjdbc.tests.Sql.readRows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.http.HttpStorageProvider;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import io.parquetjdbc.tests.FileServer.Request;
import io.parquetjdbc.tests.FileServer.Response;
import io.parquetjdbc.workloads.MinioCertificate;
import io.parquetjdbc.writer.ParquetWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpFilesTest {
    private static final String SUM_QUERY = "SELECT count(*), sum(i) FROM t";
    private static final String SUM_ROW = "40000 | 799980000";
    private static final String OLD_DATE = "Wed, 01 Jan 2020 00:00:00 GMT";

    @TempDir
    static Path directory;

    /** The first column of the large file lies outside the range that is fetched with its footer. */
    private static byte[] largeFile;

    private static byte[] smallFile;

    @AutoClose
    private final FileServer server = new FileServer(null);

    @AutoClose
    private final EngineContext engine = new EngineContext(2, 256 << 20);

    HttpFilesTest() throws IOException {
        server.files.put("/data/t.parquet", largeFile);
        server.files.put("/data/small.parquet", smallFile);
    }

    @BeforeAll
    static void writeFiles() throws Exception {
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection
                    .createStatement()
                    .execute("COPY (SELECT range AS i, hash(range) AS h FROM range(40000)) TO 'large.parquet'");
            connection.createStatement().execute("COPY (SELECT 7 AS i) TO 'small.parquet'");
        }
        largeFile = Files.readAllBytes(directory.resolve("large.parquet"));
        smallFile = Files.readAllBytes(directory.resolve("small.parquet"));
    }

    /** Replaces {@code HOST} in {@code text} with the server's host and port. */
    private String substituteHost(String text) {
        return text.replace("HOST", server.getUrl().substring("http://".length()));
    }

    private Connection connect(String location) throws SQLException {
        Properties properties = new Properties();
        properties.put("engineContext", engine);
        return DriverManager.getConnection("jdbc:parquet:" + substituteHost(location), properties);
    }

    private List<String> query(String location, String sql) throws SQLException {
        try (Connection connection = connect(location)) {
            return readRows(connection, substituteHost(sql));
        }
    }

    private List<String> queryAllowed(String sql) throws SQLException {
        return query(directory + "?writable&allowedLocations=http://HOST/data", sql);
    }

    private static byte[] compress(byte[] content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(bytes)) {
            output.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private Function<Request, Response> createHandler(String behavior) {
        return request -> switch (behavior) {
            case "ranges" -> server.serveRange(request);
            case "no ranges" -> server.serveWhole(request);
            case "only first byte" ->
                "bytes=0-0".equals(request.getHeader("Range"))
                        ? server.serveRange(request)
                        : server.serveWhole(request);
            case "no length" ->
                new Response(200, Map.of(), server.serveWhole(request).body(), 0);
            case "unknown size" -> server.serveRange(request).withHeader("Content-Range", "bytes 0-0/*");
            case "no validator" -> server.serveRange(request).withHeader("ETag", null);
            case "weak ETag" -> server.serveRange(request).withHeader("ETag", "W/\"1\"");
            case "recent date" ->
                server.serveRange(request)
                        .withHeader("ETag", null)
                        .withHeader("Last-Modified", "Thu, 01 Jan 2099 00:00:00 GMT");
            case "weak ETag and date" ->
                server.serveRange(request).withHeader("ETag", "W/\"1\"").withHeader("Last-Modified", OLD_DATE);
            case "gzip" ->
                new Response(
                        200,
                        Map.of("Content-Encoding", "gzip"),
                        compress(server.serveWhole(request).body()));
            default -> throw new IllegalArgumentException(behavior);
        };
    }

    @Test
    void fetchesOnlyFooterAndSelectedColumnAndCachesThem() throws SQLException {
        try (Connection connection = connect("http://HOST/data/t.parquet")) {
            server.requests.clear();
            assertThat(readRows(connection, SUM_QUERY)).containsExactly(SUM_ROW);
            assertThat(server.requests).hasSize(3).allMatch(request -> request.getHeader("Range") != null);
            assertThat(server.requests.subList(1, 3)).allMatch(request -> request.getHeader("If-Match") != null);
            assertThat(readRows(connection, SUM_QUERY)).containsExactly(SUM_ROW);
            assertThat(server.requests).hasSize(4);
            assertThat(readRows(connection, "SHOW TABLES")).containsExactly("main | t | BASE TABLE");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "no ranges, 1",
        "no length, 1",
        "gzip, 1",
        "unknown size, 2",
        "no validator, 2",
        "weak ETag, 2",
        "recent date, 2",
        "only first byte, 3",
        "weak ETag and date, 3"
    })
    void readsFromLimitedServer(String behavior, int expectedRequestCount) throws SQLException {
        server.handler = createHandler(behavior);
        try (Connection connection = connect("http://HOST/data/t.parquet?memoryLimit=16MB")) {
            server.requests.clear();
            assertThat(readRows(connection, SUM_QUERY)).containsExactly(SUM_ROW);
            assertThat(server.requests).hasSize(expectedRequestCount);
            // The cached footer refers to the file of the first statement.
            assertThat(readRows(connection, "SELECT count(*) FROM t WHERE h = hash(i)"))
                    .containsExactly("40000");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ranges", "no ranges", "no validator", "weak ETag", "recent date"})
    void showsReplacedFileOfSameSizeInNextStatement(String behavior) throws SQLException {
        server.handler = createHandler(behavior);
        for (String value : List.of("1", "2")) {
            server.files.put("/data/a.csv", ("n\n" + value + "\n").getBytes(UTF_8));
            assertThat(query("http://HOST/data/a.csv", "FROM a")).containsExactly(value);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"precondition", "ETag", "Last-Modified", "deleted", "whole body"})
    void failsIfFileChangesDuringQuery(String changeIndicator) {
        Function<Request, Response> original =
                createHandler(changeIndicator.equals("Last-Modified") ? "weak ETag and date" : "ranges");
        server.handler = request -> "bytes=0-0".equals(request.getHeader("Range"))
                ? original.apply(request)
                : switch (changeIndicator) {
                    case "precondition" -> Response.ofStatus(412);
                    case "deleted" -> Response.ofStatus(404);
                    case "whole body" -> server.serveWhole(request).withHeader("ETag", "\"other\"");
                    default -> original.apply(request).withHeader(changeIndicator, "other");
                };
        assertFails(() -> query("http://HOST/data/t.parquet", SUM_QUERY), "40001", "t.parquet", "changed");
    }

    @Test
    void retriesServerErrorAndResumesTruncatedRange() throws SQLException {
        server.handler = request -> {
            Response response = server.serveRange(request);
            return switch (server.requests.size()) {
                case 1 -> Response.ofStatus(503);
                case 4 ->
                    new Response(206, response.headers(), Arrays.copyOf(response.body(), 100), response.body().length);
                default -> response;
            };
        };
        assertThat(query("http://HOST/data/t.parquet", SUM_QUERY)).containsExactly(SUM_ROW);
        assertThat(server.requests).hasSize(6);
    }

    @Test
    void readsAllFormatsUnderAllowedLocation() throws SQLException {
        server.files.put("/data/a b.csv", "x,y\n1,é\n".getBytes(UTF_8));
        server.files.put("/data/a.json", "{\"x\": 2}\n".getBytes(UTF_8));
        server.files.put("/data/empty.txt", new byte[0]);
        server.files.put("/data/year=2020/p.parquet", smallFile);
        server.files.put("/data/year=2021/p.parquet", smallFile);
        assertThat(
                        queryAllowed(
                                "SELECT a.x, y, b.x FROM read_csv('http://HOST/data/a b.csv') b JOIN 'http://HOST/data/a.json?v=1.2' a ON true"))
                .containsExactly("2 | é | 1");
        assertThat(queryAllowed("SELECT size FROM read_blob('HTTP://HOST/data/empty.txt')"))
                .containsExactly("0");
        assertThat(
                        queryAllowed(
                                "SELECT i, year FROM read_parquet(['http://HOST/data/year=2020/p.parquet', 'http://HOST/data/year%3D2021/p.parquet']) ORDER BY 2"))
                .containsExactly("7 | 2020", "7 | 2021");
        assertThat(queryAllowed("SELECT _file FROM 'http://HOST/data/small.parquet?v=1'"))
                .containsExactly(substituteHost("http://HOST/data/small.parquet"));
        assertThat(query("http://HOST/data/", "SELECT i, _file FROM 'small.parquet'"))
                .containsExactly("7 | small.parquet");
        assertFails(() -> queryAllowed("FROM 'http://HOST/data/missing.parquet'"), "42P01", "missing.parquet");
        assertFails(() -> queryAllowed("FROM 'http://HOST/data/{t,small}.parquet'"), "42000", "cannot list");
        assertFails(() -> connect("http://HOST/data/missing.parquet"), "08001", "404");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ranges", "no ranges", "no validator"})
    void readsThroughReaderApi(String behavior) {
        server.handler = createHandler(behavior);
        ParquetReader reader =
                ParquetReader.open(substituteHost("http://me:pw@HOST/data/t.parquet?sig=a/*[1]&threads=2"));
        assertThat(reader.rowCount()).isEqualTo(40_000);
        assertThat(LocationApiTest.readRows(reader.select("i").where("i", type -> ValueSet.atLeast(type, 39_998L))))
                .containsExactly("39998", "39999");
        assertThat(server.requests)
                .allMatch(request -> request.uri().getQuery().equals("sig=a/*[1]"))
                .allMatch(request -> request.getHeader("Authorization") != null);

        server.files.put("/data/t.parquet", smallFile);
        assertThat(catchThrowable(reader::read)).hasMessageContaining("changed");
    }

    @Test
    void readsNameWithBracketsThroughReaderApi() {
        server.files.put("/data/a[1].parquet", smallFile);
        assertThat(LocationApiTest.readRows(ParquetReader.open(substituteHost("http://HOST/data/a[1].parquet?sig=1"))))
                .containsExactly("7");
    }

    @Test
    void rejectsWriterApi() {
        assertThat(catchThrowable(() -> ParquetWriter.create(
                        substituteHost("http://me:s3cret@HOST/data/new.parquet?sig=s3cret"), LocationApiTest.COLUMNS)))
                .hasMessageContaining("read-only")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void findsSiblingOnlyWithinAllowedLocation() {
        String url = substituteHost("http://HOST/data/t.parquet");
        try (QueryContext context = QueryContext.standalone()) {
            Function<String, StoredFile> findSibling = location -> ((UrlLocation) new HttpStorageProvider()
                            .openAllowedLocation(location, new OptionValues(Map.of()), false, context)
                            .apply(context))
                    .findFileAt(url, context)
                    .findSibling("small.parquet", context);
            assertThat(findSibling.apply(server.getUrl() + "/data").readAll(context))
                    .isEqualTo(smallFile);
            assertThat(findSibling.apply(url)).isNull();
        }
    }

    @Test
    void distinguishesFilesByQuery() throws SQLException {
        server.handler = request -> new Response(
                200, Map.of("ETag", "\"1\""), "id=1".equals(request.uri().getQuery()) ? smallFile : largeFile);
        assertThat(
                        queryAllowed(
                                "SELECT count(*) FROM read_parquet(['http://HOST/data/get?id=1', 'http://HOST/data/get?id=2'])"))
                .containsExactly("40001");
        assertThat(query("http://HOST/get?id=1", "FROM 'http://HOST/get?id=1'")).containsExactly("7");
        assertFails(() -> query("http://HOST/get?id=1", "FROM 'http://HOST/get?id=2'"), "42501");
    }

    @Test
    void readsGzipFileThatIsDeclaredAsEncoded() throws SQLException {
        server.files.put("/data/a.csv.gz", compress("n\n1\n".getBytes(UTF_8)));
        server.handler = request -> server.serveRange(request).withHeader("Content-Encoding", "gzip");
        assertThat(queryAllowed("FROM 'http://HOST/data/a.csv.gz'")).containsExactly("1");
        assertFails(() -> queryAllowed("FROM 'http://HOST/data/small.parquet'"), "58030", "not valid gzip");
        server.handler = createHandler("gzip");
        assertThat(queryAllowed("FROM 'http://HOST/data/a.csv.gz'")).containsExactly("1");
        server.handler = request -> server.serveRange(request).withHeader("Content-Encoding", "br");
        assertFails(() -> queryAllowed("FROM 'http://HOST/data/small.parquet'"), "42000", "Content-Encoding br");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FROM 'http://HOST/database/t.parquet' | 42501 | outside
            FROM 'https://HOST/data/t.parquet' | 42501 | outside
            FROM 'http://HOST/data/../t.parquet' | 42501 | .. segment
            FROM 'http://HOST/data/%2e%2E%2Ft.parquet' | 42501 | .. segment
            FROM 'http://HOST/data/..;/t.parquet' | 42501 | .. segment
            FROM 'http://HOST/data/%252e%252e%5Ct.parquet' | 42501 | .. segment
            FROM 'http://HOST/data/*.parquet' | 42000 | cannot list
            FROM read_csv('http://HOST/data/') | 42000 | cannot list
            COPY (SELECT 1) TO 'http://HOST/data/new.parquet?v=1' | 42000 | read-only
            DELETE FROM 'http://HOST/data/t.parquet' | 42000 | read-only
            """)
    void rejectsStatementWithoutRequest(String sql, String expectedSqlState, String expectedMessage)
            throws SQLException {
        try (Connection connection = connect(directory + "?writable&allowedLocations=http://HOST/data")) {
            assertFails(
                    () -> connection.createStatement().execute(substituteHost(sql)), expectedSqlState, expectedMessage);
        }
        assertThat(server.requests).isEmpty();
    }

    @Test
    void rejectsWritesToLocation() throws SQLException {
        try (Connection file = connect("http://HOST/data/t.parquet?writable");
                Connection prefix = connect("http://HOST/data/?writable")) {
            assertFails(() -> file.createStatement().execute("DELETE FROM t"), "42000", "read-only");
            assertFails(
                    () -> prefix.createStatement().execute("CREATE TABLE u AS SELECT 1 AS a"), "42000", "read-only");
            prefix.createStatement().execute("CREATE TEMP TABLE u AS FROM 'small.parquet'");
            assertThat(readRows(prefix, "FROM u")).containsExactly("7");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "?sig=a%2Fb+c&e=1, sig=a%2Fb+c&e=1, ''",
        "?sig=1&threads=1&password=hidden, sig=1, ?threads=1",
        "?threads=1, , ?threads=1",
        "?user=a&threads=x#threads=1, user=a&threads=x, ?threads=1"
    })
    void separatesQueryFromOptions(String suffix, String expectedQuery, String expectedOptions) throws SQLException {
        try (Connection connection = connect("http://HOST/data/small.parquet" + suffix)) {
            assertThat(readRows(connection, "FROM small")).containsExactly("7");
            assertThat(connection.getMetaData().getURL())
                    .isEqualTo(substituteHost("jdbc:parquet:http://HOST/data/small.parquet" + expectedOptions));
        }
        assertThat(server.requests)
                .extracting(request -> request.uri().getRawQuery())
                .containsOnly(expectedQuery);
    }

    @Test
    void revealsNoSecretInMessagesPlansOrLogs() throws SQLException {
        List<String> texts = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.parquetjdbc");
        logger.setLevel(Level.ALL);
        logger.setFilter(record -> !texts.add(record.getMessage()));
        server.files.put("/data/bad.parquet", new byte[20]);
        server.files.put("/data/a.csv", "n\n1\n".getBytes(UTF_8));
        String location =
                "http://me:s3cret@HOST/data/small.parquet?sig=s3cret&allowedLocations=http://me:s3cret@HOST/data,http://HOST/x%3Fa=1%26sig=s3cret";
        try (Connection connection = connect(location)) {
            texts.add(connection.getMetaData().getURL());
            for (String path : List.of("data/t.parquet", "data/a.csv")) {
                texts.addAll(readRows(
                        connection,
                        substituteHost("EXPLAIN ANALYZE FROM 'http://you:s3cret@HOST/" + path + "?a=1&sig=s3cret'")));
            }
            for (String path : List.of("data/bad.parquet", "data/missing.csv", "other/t.parquet", "data/*.parquet")) {
                String url = substituteHost("'http://you:s3cret@HOST/" + path + "?a=1&sig=s3cret'");
                for (String template :
                        List.of("FROM %s", "SELECT 1 AS a %s", "COPY (SELECT 1) TO %s", "FROM parquet_schema(%s)")) {
                    texts.add(Throwables.getStackTraceAsString(
                            catchThrowable(() -> readRows(connection, template.formatted(url)))));
                }
            }
            for (String invalidLocation : List.of(
                    "http://me:s3cret@HOST/missing?sig=s3cret",
                    "http://me:s3cret/x@HOST/t",
                    "http://HOST/t?threads=1&sig=s3cret")) {
                texts.add(Throwables.getStackTraceAsString(catchThrowable(() -> connect(invalidLocation))));
            }
        } finally {
            logger.setLevel(null);
            logger.setFilter(null);
        }
        Properties properties = new Properties();
        properties.put("allowedLocations", substituteHost("http://HOST/data?sig=s3cret"));
        Arrays.stream(DriverManager.getDriver("jdbc:parquet:").getPropertyInfo("jdbc:parquet:", properties))
                .forEach(option -> texts.add("" + option.value));
        assertThat(texts).anyMatch(text -> text.startsWith("HTTP_REQUEST")).noneMatch(text -> text.contains("s3cret"));
    }

    @Test
    void sharesNoCachedDataBetweenCredentials() throws SQLException {
        // Both users may see the file's metadata, so only the cache's key denies its content to the second.
        server.handler = request -> "Basic bWU6cEBzcw==".equals(request.getHeader("Authorization"))
                        || "bytes=0-0".equals(request.getHeader("Range"))
                ? server.serveRange(request)
                : Response.ofStatus(403);
        assertThat(query("http://me:p%40ss@HOST/data/t.parquet", SUM_QUERY)).containsExactly(SUM_ROW);
        assertFails(() -> query("http://me:other@HOST/data/t.parquet", SUM_QUERY), "42501", "403");
    }

    @Test
    void sendsCredentialsOnlyToOriginAndRenewsExpiredRedirect() throws Exception {
        try (FileServer cdn = new FileServer(null)) {
            cdn.files.put("/blob", largeFile);
            AtomicInteger signature = new AtomicInteger();
            cdn.handler = request -> request.uri().getQuery().equals("n=" + signature.get())
                    ? cdn.serveRange(request)
                    : Response.ofStatus(403);
            server.handler = request -> Response.ofRedirect(
                    request.uri().getPath().equals("/a/t.parquet")
                            ? "../moved"
                            : cdn.getUrl() + "/blob?n=" + signature.get());
            try (Connection connection = connect("http://me:pw@HOST/a/t.parquet?sig=1")) {
                server.requests.clear();
                assertThat(readRows(connection, SUM_QUERY)).containsExactly(SUM_ROW);
                assertThat(server.requests)
                        .extracting(request -> request.uri().toString())
                        .containsExactly("/a/t.parquet?sig=1", "/moved");
                signature.incrementAndGet();
                assertThat(readRows(connection, "SELECT count(*) FROM t WHERE h = hash(i)"))
                        .containsExactly("40000");
            }
            assertThat(server.requests).allMatch(request -> request.getHeader("Authorization") != null);
            assertThat(cdn.requests).allMatch(request -> request.getHeader("Authorization") == null);
        }
    }

    @ParameterizedTest
    @CsvSource({"/data/t.parquet, more than 10 times, 11", "file:///t.parquet, not an HTTP or HTTPS URL, 1"})
    void rejectsRedirect(String target, String expectedMessage, int expectedRequestCount) {
        server.handler = _ -> Response.ofRedirect(target);
        assertFails(() -> queryAllowed("FROM 'http://HOST/data/t.parquet'"), "58030", expectedMessage);
        assertThat(server.requests).hasSize(expectedRequestCount);
    }

    @Test
    void verifiesTlsAndFollowsNoRedirectToPlainHttp(@TempDir Path certificateDirectory) throws Exception {
        SSLContext previousDefault = SSLContext.getDefault();
        SSLContext sslContext = MinioCertificate.generate(certificateDirectory);
        try (FileServer tlsServer = new FileServer(sslContext)) {
            tlsServer.files.putAll(server.files);
            String location = tlsServer.getUrl() + "/data/t.parquet";
            assertFails(() -> connect(location), "08001", "Cannot reach", "certification path");
            SSLContext.setDefault(sslContext);
            assertThat(query(location, SUM_QUERY)).containsExactly(SUM_ROW);
            tlsServer.handler = _ -> Response.ofRedirect(server.getUrl() + "/data/t.parquet");
            assertFails(() -> connect(location), "08001", "from HTTPS to HTTP");
            assertThat(server.requests).isEmpty();
        } finally {
            SSLContext.setDefault(previousDefault);
        }
    }
}

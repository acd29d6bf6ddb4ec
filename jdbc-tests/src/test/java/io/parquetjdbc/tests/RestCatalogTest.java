package io.parquetjdbc.tests;

import static io.parquetjdbc.tests.RestCatalogServer.createResponse;
import static io.parquetjdbc.tests.RestCatalogServer.editJson;
import static io.parquetjdbc.tests.Sql.assertFails;
import static io.parquetjdbc.tests.Sql.readColumns;
import static io.parquetjdbc.tests.Sql.readRows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.tests.FileServer.Request;
import io.parquetjdbc.tests.FileServer.Response;
import io.parquetjdbc.workloads.FaultInjectingProxy.Fault;
import io.parquetjdbc.workloads.MinioServer;
import io.parquetjdbc.writer.ParquetWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RestCatalogTest extends AbstractS3Test {
    private static final String BUCKET_URL = "s3://" + MinioServer.BUCKET + "/";
    private static final String WAREHOUSE = BUCKET_URL + "rest-warehouse";
    private static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    private static final String ORDERS_QUERY = "SELECT sum(id) FROM sales.orders";

    @TempDir
    static Path directory;

    private static RestCatalogServer servlet;
    private static Table orders;

    /** The content of each data file, whose one row has the id 21. */
    private static byte[] dataFile;

    @AutoClose
    private final FileServer gateway = new FileServer(null);

    RestCatalogTest() throws IOException {
        gateway.handler = request -> servlet.forward(request);
    }

    @BeforeAll
    static void createCatalog() throws Exception {
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection.createStatement().execute("COPY (SELECT 21::BIGINT AS id) TO 'data.parquet'");
        }
        dataFile = Files.readAllBytes(directory.resolve("data.parquet"));
        servlet = new RestCatalogServer(WAREHOUSE);
        for (String[] levels : new String[][] {{"sales"}, {"sales", "EU west"}, {"other"}, {"empty"}}) {
            servlet.catalog.createNamespace(Namespace.of(levels));
        }
        orders = createTable(TableIdentifier.of("sales", "orders"));
        appendFile(orders, orders.location() + "/data/a.parquet");
        orders.manageSnapshots()
                .createTag("first", orders.currentSnapshot().snapshotId())
                .commit();
        appendFile(orders, orders.location().replace("s3:", "s3a:") + "/data/b c+%20.parquet");
        createTable(TableIdentifier.of("sales", "EU west", "Items+/100%"));
        appendFile(createTable(TableIdentifier.of("other", "sibling")), WAREHOUSE + "/other/sibling2/a.parquet");
        appendFile(
                createTable(TableIdentifier.of("other", "parent")), WAREHOUSE + "/other/parent/../sibling2/a.parquet");
        appendFile(createTable(TableIdentifier.of("other", "disk")), "file:" + directory.resolve("data.parquet"));
        appendFile(createTable(TableIdentifier.of("other", "gcs")), "gs://bucket/a.parquet");
        servlet.catalog
                .buildView(TableIdentifier.of("sales", "recent"))
                .withSchema(SCHEMA)
                .withDefaultNamespace(Namespace.of("sales"))
                .withQuery("spark", "SELECT 1")
                .create();
    }

    @AfterAll
    static void stopCatalog() throws Exception {
        if (servlet != null) {
            servlet.stop();
        }
    }

    private static Table createTable(TableIdentifier identifier) {
        return servlet.catalog.createTable(
                identifier,
                SCHEMA,
                PartitionSpec.unpartitioned(),
                Map.of("schema.name-mapping.default", NameMappingParser.toJson(MappingUtil.create(SCHEMA))));
    }

    /** Commits a data file, and copies it and the snapshot's manifests to MinIO. */
    private static void appendFile(Table table, String uri) throws IOException {
        table.newFastAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(uri)
                        .withFileSizeInBytes(dataFile.length)
                        .withRecordCount(1)
                        .build())
                .commit();
        if (uri.startsWith("s3") && !uri.contains("..")) {
            minio.putObject(uri.replaceFirst("s3a?://[^/]*/", ""), dataFile);
        }
        for (String path : Stream.concat(
                        Stream.of(table.currentSnapshot().manifestListLocation()),
                        table.currentSnapshot().allManifests(table.io()).stream()
                                .map(ManifestFile::path))
                .toList()) {
            try (InputStream content = table.io().newInputFile(path).newStream()) {
                minio.putObject(path.substring(BUCKET_URL.length()), content.readAllBytes());
            }
        }
    }

    /** The connection's own S3 keys are invalid unless {@code options} replace them, and its endpoint is the proxy. */
    private Connection connectCatalog(String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:parquet:iceberg+" + gateway.getUrl() + "/api?user=own-key&password=own-secret&region="
                        + MinioServer.REGION + "&endpoint=" + proxy.getUrl() + "&" + options);
    }

    private List<String> query(String options, String sql) throws SQLException {
        try (Connection connection = connectCatalog(options)) {
            return readRows(connection, sql);
        }
    }

    private void editResponses(String pathPattern, Consumer<ObjectNode> editor) {
        Function<Request, Response> previous = gateway.handler;
        gateway.handler = request -> request.uri().getRawPath().matches(pathPattern)
                ? editJson(previous.apply(request), editor)
                : previous.apply(request);
    }

    private void editTables(Consumer<ObjectNode> editor) {
        editResponses(".*/tables/.+", editor);
    }

    private List<Request> findRequests(String pathSuffix) {
        return gateway.requests.stream()
                .filter(request -> request.uri().getPath().endsWith(pathSuffix))
                .toList();
    }

    private static ObjectNode putKeys(ObjectNode config, boolean areValid) {
        return config.put("s3.access-key-id", areValid ? MinioServer.ACCESS_KEY : "stale-key")
                .put("s3.secret-access-key", MinioServer.SECRET_KEY);
    }

    private static ObjectNode addCredential(ObjectNode response, String prefix, boolean isValid) {
        return putKeys(
                response.withArrayProperty("storage-credentials")
                        .addObject()
                        .put("prefix", prefix)
                        .putObject("config"),
                isValid);
    }

    @Test
    void listsNamespacesAsSchemasInPagesBelowPrefix() throws SQLException {
        editResponses(".*/config", config -> {
            config.withObjectProperty("defaults").put("prefix", "unused").put("rest-page-size", 2);
            config.withObjectProperty("overrides").put("prefix", "p%7C1").put("uri", gateway.getUrl() + "/moved");
        });
        try (Connection connection = connectCatalog("warehouse=a b")) {
            assertThat(gateway.requests)
                    .extracting(request -> request.uri().toString())
                    .containsExactly("/api/v1/config?warehouse=a%20b");
            gateway.requests.clear();
            assertThat(readColumns(connection.getMetaData().getSchemas(), "TABLE_SCHEM"))
                    .containsExactly("empty", "main", "other", "sales", "sales/EU west");
            assertThat(readColumns(
                            connection.getMetaData().getTables(null, null, "%", null), "TABLE_SCHEM", "TABLE_NAME"))
                    .containsExactly(
                            "other disk",
                            "other gcs",
                            "other parent",
                            "other sibling",
                            "sales orders",
                            "sales/EU west Items+/100%");
            assertThat(readColumns(
                            connection.getMetaData().getColumns(null, "sales%", "%", "%"),
                            "TABLE_NAME",
                            "COLUMN_NAME",
                            "TYPE_NAME"))
                    .containsExactly("orders id BIGINT", "Items+/100% id BIGINT");
            assertThat(readRows(connection, "SELECT count(*) FROM information_schema.columns"))
                    .containsExactly("6");
            assertThat(readRows(connection, "SHOW TABLES FROM sales")).containsExactly("sales | orders | BASE TABLE");
        }
        assertThat(gateway.requests)
                .extracting(request -> request.uri().toString())
                .allMatch(uri -> uri.startsWith("/moved/v1/p%7C1/namespaces"))
                .contains("/moved/v1/p%7C1/namespaces?pageSize=2&pageToken=2");
        assertThat(proxy.getRequests()).isEmpty();
    }

    @Test
    void resolvesNestedAndUnqualifiedNamesIgnoringCase() throws SQLException {
        try (Connection connection = connectCatalog(CREDENTIAL_OPTIONS)) {
            for (String name : List.of("sales.\"EU west\"", "\"sales/EU west\"", "SALES.\"eu WEST\"")) {
                assertThat(readRows(connection, "SELECT count(*) FROM " + name + ".\"items+/100%\""))
                        .containsExactly("0");
            }
            assertFails(() -> readRows(connection, "FROM orders"), "42P01", "USE");
            assertFails(() -> readRows(connection, "FROM sale.orders"), "42P01", "nearest name is \"sales\"");
            assertFails(() -> readRows(connection, "FROM sales.ordres"), "42P01", "nearest name is \"orders\"");
            assertFails(() -> readRows(connection, "FROM sales.\"..\""), "42P01");
            connection
                    .createStatement()
                    .execute("CREATE TEMP TABLE copy AS FROM sales.orders; CREATE VIEW v AS FROM sales.orders");
            assertThat(readRows(connection, "SELECT count(*) FROM copy, v")).containsExactly("4");
            connection.createStatement().execute("USE sales");
            gateway.requests.clear();
            assertThat(readRows(connection, "SELECT count(*) FROM orders a, sales.orders b"))
                    .containsExactly("4");
            assertThat(gateway.requests).hasSize(1);
            connection.setSchema("sales/EU west");
            assertThat(readRows(connection, "FROM \"Items+/100%\"")).isEmpty();
        }
    }

    @Test
    void readsEarlierVersionsAndHistory() throws SQLException {
        long firstId = orders.history().getFirst().snapshotId();
        try (Connection connection = connectCatalog(CREDENTIAL_OPTIONS)) {
            assertThat(readRows(connection, ORDERS_QUERY)).containsExactly("42");
            assertThat(readRows(connection, ORDERS_QUERY + " FOR VERSION AS OF " + firstId))
                    .containsExactly("21");
            assertThat(readRows(connection, ORDERS_QUERY + " FOR VERSION AS OF 'first'"))
                    .containsExactly("21");
            assertThat(readRows(
                            connection,
                            ORDERS_QUERY + " FOR TIMESTAMP AS OF '"
                                    + Instant.ofEpochMilli(
                                            orders.currentSnapshot().timestampMillis()) + "'"))
                    .containsExactly("42");
            assertThat(readRows(connection, "SELECT version, operation FROM table_history('sales.orders')"))
                    .containsExactly(orders.currentSnapshot().snapshotId() + " | append", firstId + " | append");
            assertThat(readRows(connection, "SELECT count(*) FROM parquet_file_metadata('sales.orders')"))
                    .containsExactly("2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FROM sales.recent | Iceberg view
            INSERT INTO sales.orders VALUES (1) | Writing to the Iceberg catalog
            DELETE FROM sales.orders | Writing to the Iceberg catalog
            DROP TABLE sales.orders | Writing to the Iceberg catalog
            ALTER TABLE sales.orders ADD COLUMN a INT | Writing to the Iceberg catalog
            CREATE TABLE sales.copy AS SELECT 1 AS a | Writing to the Iceberg catalog
            CREATE SCHEMA new_schema | Writing to the Iceberg catalog
            COPY (SELECT 1 AS a) TO 'a.parquet' | Writing to the Iceberg catalog
            SELECT sum(id) FROM other.gcs | gs://
            """)
    void rejectsUnsupportedStatementByName(String sql, String expectedMessage) throws SQLException {
        try (Connection connection = connectCatalog(CREDENTIAL_OPTIONS + "&writable")) {
            assertFails(() -> connection.createStatement().execute(sql), "42000", expectedMessage);
        }
        assertThat(gateway.requests).allMatch(request -> request.method().equals("GET"));
    }

    @Test
    void rejectsTableWhoseRequirementsItCannotMeet() {
        editTables(response -> response.putObject("config").put("s3.remote-signing-enabled", "true"));
        assertFails(() -> query("user=&password=", ORDERS_QUERY), "42000", "remote signing");
        editTables(response -> response.putObject("config").put("scan-planning-mode", "server"));
        assertFails(() -> query(CREDENTIAL_OPTIONS, ORDERS_QUERY), "42000", "server-side scan planning");
        editTables(response -> response.putObject("read-restrictions").put("required-row-filter", false));
        assertFails(() -> query(CREDENTIAL_OPTIONS, ORDERS_QUERY), "42000", "read restrictions");
    }

    @Test
    void readsOnlyLocationsThatCatalogNames() throws SQLException {
        for (String source :
                List.of("other.sibling", "other.parent", "other.disk", "'" + orders.location() + "/data/a.parquet'")) {
            assertFails(() -> query(CREDENTIAL_OPTIONS, "SELECT sum(id) FROM " + source), "42501", "allowedLocations");
        }
        assertThat(proxy.getRequests()).noneMatch(request -> request.contains(".parquet"));
        assertThat(query(
                        CREDENTIAL_OPTIONS + "&allowedLocations=" + directory + "," + WAREHOUSE + "/other/sibling2",
                        "SELECT a.id + b.id FROM other.disk a, other.sibling b"))
                .containsExactly("42");
        editTables(response ->
                response.withObject("/metadata/properties").put("write.data.path", WAREHOUSE + "/other/sibling2"));
        assertThat(query(CREDENTIAL_OPTIONS, "FROM other.sibling")).containsExactly("21");
        editTables(response -> response.withObject("/metadata/properties").put("write.data.path", "file:" + directory));
        assertFails(() -> query(CREDENTIAL_OPTIONS, "FROM other.disk"), "42501", "allowedLocations");
    }

    @Test
    void usesVendedKeysOfLongestPrefixAndCachesAcrossRenewals() throws SQLException {
        editTables(response -> {
            putKeys(response.putObject("config"), false)
                    .put("s3.session-token", "stale-token")
                    .put("s3.endpoint", proxy.getUrl());
            addCredential(response, "s3", false);
            addCredential(response, orders.location(), true);
            addCredential(response, orders.location() + "/archive", false);
        });
        try (Connection connection = connectCatalog("endpoint=" + gateway.getUrl())) {
            assertThat(readRows(connection, ORDERS_QUERY)).containsExactly("42");
            // A manifest list, two manifests and two data files. Only the first needs a request for its size.
            assertThat(proxy.getRequests()).hasSize(6);
            proxy.resetCounts();
            assertThat(readRows(connection, ORDERS_QUERY)).containsExactly("42");
            assertThat(proxy.getRequests()).isEmpty();
        }
        assertThat(findRequests("/orders"))
                .hasSize(2)
                .allMatch(request ->
                        request.getHeader("X-Iceberg-Access-Delegation").equals("vended-credentials"));
        editTables(response -> response.remove("storage-credentials"));
        assertFails(() -> query("", ORDERS_QUERY), "42501");
    }

    @Test
    void renewsVendedKeysAtTheirExpiryAndWhenStoreRejectsThem() throws SQLException {
        editTables(response -> {
            boolean isRenewal = findRequests("/orders").size() > 1;
            addCredential(response, orders.location(), isRenewal)
                    .put("s3.session-token-expires-at-ms", isRenewal ? Long.MAX_VALUE : 1);
        });
        AtomicBoolean hasRejected = new AtomicBoolean();
        proxy.setFaultRule(_ -> hasRejected.getAndSet(true) ? Fault.NONE : Fault.Response.ofError(400, "ExpiredToken"));
        assertThat(query("", ORDERS_QUERY)).containsExactly("42");
        assertThat(findRequests("/orders")).hasSize(3);
    }

    @Test
    void sendsOwnKeysToNoEndpointOfCatalog() throws SQLException {
        editTables(response -> response.putObject("config").put("s3.endpoint", gateway.getUrl()));
        assertThat(query(CREDENTIAL_OPTIONS, ORDERS_QUERY)).containsExactly("42");
        assertThat(gateway.requests).allMatch(request -> request.getHeader("Authorization") == null);
    }

    @Test
    void sendsBearerTokenAndRevealsNoSecret() throws SQLException {
        gateway.handler = request -> "Bearer s3cret-1".equals(request.getHeader("Authorization"))
                ? servlet.forward(request)
                : createResponse(
                        401,
                        "{\"error\": {\"message\": \"Rejected %s\"}, \"error_description\": \"s3cret\"}"
                                .formatted(request.getHeader("Authorization")));
        editTables(response -> response.putArray("storage-credentials").add("s3cret"));
        try (Connection connection = connectCatalog("bearerToken=s3cret-1")) {
            assertThat(readRows(connection, "SHOW TABLES FROM sales")).hasSize(1);
            assertThat(connection.getMetaData().getURL()).doesNotContain("s3cret");
            assertThat(catchThrowable(() -> readRows(connection, ORDERS_QUERY)))
                    .hasMessageContaining("storage-credentials")
                    .hasMessageNotContaining("s3cret");
        }
        assertFails(() -> connectCatalog("bearerToken=s3cret-2"), "08001", "401", "Rejected Bearer ***");
        for (String options : List.of(
                "bearerToken=s3cret-2",
                "bearerToken=s3cret%0Ax",
                "clientSecret=s3cret",
                "bearerToken=s3cret&clientSecret=s3cret")) {
            assertThat(Throwables.getStackTraceAsString(catchThrowable(() -> connectCatalog(options))))
                    .doesNotContain("s3cret");
        }
        assertThat(DriverManager.getDriver("jdbc:parquet:").getPropertyInfo("jdbc:parquet:", new Properties()))
                .extracting(option -> option.name)
                .contains(
                        "warehouse",
                        "bearerToken",
                        "clientId",
                        "clientSecret",
                        "oauthUrl",
                        "oauthScope",
                        "signingName");
    }

    @Test
    void obtainsOAuthTokenAndRenewsIt() throws SQLException {
        AtomicInteger generation = new AtomicInteger();
        AtomicInteger lifetimeSeconds = new AtomicInteger(3600);
        gateway.handler = request -> {
            if (request.method().equals("POST")) {
                return editJson(
                        servlet.forward(request),
                        token -> token.put(
                                        "access_token",
                                        token.get("access_token").asText() + generation)
                                .put("expires_in", lifetimeSeconds.get()));
            }
            return request.getHeader("Authorization").equals("Bearer client-credentials-token:sub=me" + generation)
                    ? servlet.forward(request)
                    : Response.ofStatus(401);
        };
        try (Connection connection = connectCatalog("clientId=me&clientSecret=a%26b+&oauthScope=ROLE:ALL&oauthUrl="
                + gateway.getUrl() + "/idp/v1/oauth/tokens")) {
            assertThat(readRows(connection, "DESCRIBE sales.orders")).hasSize(1);
            assertThat(findRequests("/idp/v1/oauth/tokens"))
                    .extracting(request -> new String(request.body(), UTF_8))
                    .containsExactly(
                            "grant_type=client_credentials&scope=ROLE%3AALL&client_id=me&client_secret=a%26b%2B");
            generation.incrementAndGet();
            lifetimeSeconds.set(0);
            gateway.requests.clear();
            assertThat(readRows(connection, "DESCRIBE sales.orders")).hasSize(1);
            assertThat(readRows(connection, "DESCRIBE sales.orders")).hasSize(1);
            // The first renewal follows a 401, and the second precedes the request.
            assertThat(gateway.requests)
                    .extracting(Request::method)
                    .containsExactly("GET", "POST", "GET", "POST", "GET");
        }
    }

    @Test
    void signsRequestsWithSigV4() throws SQLException {
        gateway.handler = request -> hasValidSignature(request) ? servlet.forward(request) : Response.ofStatus(403);
        assertThat(query(
                        "signingName=glue&warehouse=123:s3tablescatalog/a",
                        "SELECT count(*) FROM sales.\"eu west\".\"Items+/100%\""))
                .containsExactly("0");
        assertFails(() -> connectCatalog("signingName=s3tables"), "08001", "403");
    }

    /** Verifies a signature by {@code own-key} for the service {@code glue}, without the AWS SDK. */
    private static boolean hasValidSignature(Request request) {
        Matcher header = Pattern.compile("AWS4-HMAC-SHA256 Credential=own-key/(\\d+/" + MinioServer.REGION
                        + "/glue/aws4_request), SignedHeaders=(.*), Signature=(.*)")
                .matcher(request.getHeader("Authorization"));
        if (!header.matches()) {
            return false;
        }
        String query = request.uri().getRawQuery();
        String canonicalRequest = String.join(
                "\n",
                "GET",
                request.uri().getRawPath().replace("%", "%25"),
                query == null
                        ? ""
                        : Arrays.stream(query.split("&", -1)).sorted().collect(Collectors.joining("&")),
                Arrays.stream(header.group(2).split(";", -1))
                        .map(name -> name + ":" + request.getHeader(name) + "\n")
                        .collect(Collectors.joining()),
                header.group(2),
                Hashing.sha256().hashString("", UTF_8).toString());
        byte[] key = "AWS4own-secret".getBytes(UTF_8);
        for (String scopePart : header.group(1).split("/", -1)) {
            key = Hashing.hmacSha256(key).hashString(scopePart, UTF_8).asBytes();
        }
        String stringToSign = String.join(
                "\n",
                "AWS4-HMAC-SHA256",
                request.getHeader("X-Amz-Date"),
                header.group(1),
                Hashing.sha256().hashString(canonicalRequest, UTF_8).toString());
        return Hashing.hmacSha256(key).hashString(stringToSign, UTF_8).equals(HashCode.fromString(header.group(3)));
    }

    @Test
    void toleratesFlatCatalogAndRejectsEndlessListing() throws SQLException {
        editResponses(
                ".*/namespaces", page -> page.putArray("namespaces").addArray().add("sales"));
        assertThat(query("", "SELECT table_name FROM information_schema.tables"))
                .containsExactly("orders");
        editResponses(".*/namespaces", page -> page.put("next-page-token", "0"));
        assertFails(() -> query("", "SHOW TABLES"), "58030", "repeats a page token");
    }

    @Test
    void rejectsCatalogAsLocationOfReaderAndWriterApis() {
        String location = "iceberg+" + gateway.getUrl() + "/api";
        assertThat(catchThrowable(() -> ParquetReader.open(location))).hasMessageContaining("is a catalog");
        assertThat(catchThrowable(() -> ParquetWriter.create(location + "/a.parquet", LocationApiTest.COLUMNS)))
                .hasMessageContaining("Writing to the Iceberg catalog");
    }

    @Test
    void readsResponseThatSpills() throws SQLException {
        editTables(response -> response.withObject("/metadata/properties").put("comment", "x".repeat(300_000)));
        assertThat(query(CREDENTIAL_OPTIONS, ORDERS_QUERY)).containsExactly("42");
    }
}

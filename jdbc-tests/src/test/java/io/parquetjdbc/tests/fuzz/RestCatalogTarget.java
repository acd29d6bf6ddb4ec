package io.parquetjdbc.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import io.parquetjdbc.tests.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Fuzzes the responses of an Iceberg REST catalog. The first input byte selects the resource whose body is the remaining bytes. */
final class RestCatalogTarget implements Target {
    /** Matches the properties that could name any host, and the escapes and encodings that could hide them. */
    private static final Pattern REMOTE = Pattern.compile("\"uri\"|s3\\.endpoint|path-style|\\\\u|\\x00");

    private static final String SECRET = "secret123";

    private record Resource(String pathSuffix, String body) {}

    private static final List<Resource> RESOURCES = List.of(
            new Resource("/tokens", """
                    {"access_token":"secret123","token_type":"bearer","expires_in":3600}"""),
            new Resource("/config", """
                    {"defaults":{"rest-page-size":"9"},"overrides":{"prefix":"p","namespace-separator":"%2E"}}"""),
            new Resource("/namespaces", """
                    {"namespaces":[["a"],["a","b"]],"next-page-token":null}"""),
            new Resource("/tables", """
                    {"identifiers":[{"namespace":["a"],"name":"t"}]}"""),
            new Resource("/t", """
                    {"config":{"client.region":"us-east-1"},"storage-credentials":[{"prefix":"s3://b/t","config":\
                    {"s3.access-key-id":"k","s3.secret-access-key":"secret123","s3.session-token-expires-at-ms":"9999999999999"}}],\
                    "metadata":{"format-version":1,"table-uuid":"u","location":"s3://b/t","last-updated-ms":1,"last-column-id":1,\
                    "schema":{"type":"struct","fields":[{"id":1,"name":"c","required":false,"type":"long"}]},"partition-spec":[],\
                    "current-snapshot-id":1,"snapshots":[{"snapshot-id":1,"timestamp-ms":1,"manifest-list":"s3://b/t/m.avro"}]}}"""));

    private final MockStore server = new MockStore();

    RestCatalogTarget() throws IOException {}

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, RESOURCES.size())
                .mapToObj(index -> Bytes.concat(
                        new byte[] {(byte) index}, RESOURCES.get(index).body().getBytes(UTF_8)))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        Resource selected = RESOURCES.get(Math.floorMod(input[0], RESOURCES.size()));
        byte[] body = Arrays.copyOfRange(input, 1, input.length);
        if (REMOTE.matcher(new String(body, UTF_8)).find()) {
            return false;
        }
        server.setHandler(request -> {
            String path = request.split("[ ?]", 3)[1];
            return RESOURCES.stream()
                    .filter(resource -> path.endsWith(resource.pathSuffix()))
                    .map(resource -> MockStore.createResponse(
                            "200 OK",
                            resource.equals(selected) ? body : resource.body().getBytes(UTF_8)))
                    .findFirst()
                    .orElseGet(() -> MockStore.createResponse(
                            "404 Not Found", "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8)));
        });
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:iceberg+" + server.getOrigin()
                + "?clientSecret=s&anonymous&pathStyle&region=us-east-1&endpoint=" + server.getOrigin())) {
            Sql.readRows(connection, "SHOW TABLES");
            Sql.readRows(connection, "FROM a.t");
            return true;
        } catch (SQLException e) {
            Target.checkRejection(e, "");
            // A mutation can move the secret into the table's metadata, which errors may quote.
            if (!selected.pathSuffix().equals("/t")) {
                assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(SECRET);
            }
            // The store has no files, so a valid response leads to the manifest list.
            return e.getMessage().contains("m.avro, which does not exist");
        }
    }

    @Override
    public void close() {
        server.close();
    }
}

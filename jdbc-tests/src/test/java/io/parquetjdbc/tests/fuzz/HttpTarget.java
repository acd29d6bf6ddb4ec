package io.parquetjdbc.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.tests.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;

/** Fuzzes a web server's responses. The first input byte selects whether the remaining bytes answer a file's first request or its second. */
final class HttpTarget implements Target {
    private final byte[] file;
    private final MockStore server = new MockStore();
    private int fileIndex;

    HttpTarget(Path directory) throws IOException {
        file = SeedFiles.writeSeed(directory, new Fixture("required int64 id;"), Fixture::row);
    }

    private byte[] createRangeResponse(int length) {
        return MockStore.createResponse(
                "206 Partial\r\nETag: W/\"a\"\r\nLast-Modified: Mon, 4 Jan 2027 10:00:00 GMT\r\nDate: Mon, 4 Jan 2027 11:00:00 GMT\r\nContent-Range: bytes 0-%d/%d"
                        .formatted(length - 1, file.length),
                Arrays.copyOf(file, length));
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(compressed)) {
            output.write(file);
        }
        return List.of(
                Bytes.concat(new byte[] {0}, createRangeResponse(1)),
                Bytes.concat(new byte[] {1}, createRangeResponse(file.length)),
                Bytes.concat(
                        new byte[] {0},
                        MockStore.createResponse("200 OK\r\nContent-Encoding: gzip", compressed.toByteArray())));
    }

    @Override
    public boolean accepts(byte[] input) {
        // A redirect could name any host.
        if (input.length == 0
                || new String(input, ISO_8859_1).toLowerCase(Locale.ROOT).contains("location")) {
            return false;
        }
        AtomicInteger requestIndex = new AtomicInteger();
        server.setHandler(request -> {
            if (requestIndex.getAndIncrement() == (input[0] & 1)) {
                return Arrays.copyOfRange(input, 1, input.length);
            }
            return request.contains("bytes=")
                    ? createRangeResponse(file.length)
                    : MockStore.createResponse("200 OK", file);
        });
        // Each run uses a new name, so that nothing is cached.
        String name = "file" + fileIndex++ + ".parquet";
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:" + server.getOrigin() + "/")) {
            return !Sql.readRows(connection, "SELECT * FROM '" + name + "' LIMIT 100")
                    .isEmpty();
        } catch (SQLException e) {
            Target.checkRejection(e, e.getSQLState().startsWith("42") ? "" : name);
            return false;
        }
    }

    @Override
    public void close() {
        server.close();
    }
}

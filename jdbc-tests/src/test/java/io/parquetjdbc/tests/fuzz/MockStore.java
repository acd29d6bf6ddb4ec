package io.parquetjdbc.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A loopback server that responds to each request with arbitrary bytes, and then closes the connection. */
final class MockStore implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private volatile Function<String, byte[]> handler;

    MockStore() throws IOException {
        Thread thread = new Thread(this::serve);
        thread.setDaemon(true);
        thread.start();
    }

    static byte[] createResponse(String statusAndHeaders, byte[] body) {
        return Bytes.concat(("HTTP/1.1 " + statusAndHeaders + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8), body);
    }

    /** Returns one page of a listing, which is the last page if {@code token} is null. */
    static byte[] createListingResponse(String entries, String token) {
        return createResponse(
                "200 OK",
                "<R>%s<IsTruncated>%b</IsTruncated><NextContinuationToken>%s</NextContinuationToken></R>"
                        .formatted(entries, token != null, token)
                        .getBytes(UTF_8));
    }

    /** Sets the function that maps a request's head to the raw response. */
    void setHandler(Function<String, byte[]> requestHandler) {
        handler = requestHandler;
    }

    String getUrl(String bucket) {
        return "jdbc:parquet:s3://" + bucket + "?anonymous&pathStyle&region=us-east-1&endpoint=" + getOrigin();
    }

    String getOrigin() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket client = listener.accept()) {
                String head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .collect(Collectors.joining("\n"));
                client.getOutputStream().write(handler.apply(head));
            } catch (IOException | UncheckedIOException e) {
                // The driver may close the connection before it has read the entire response.
            }
        }
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

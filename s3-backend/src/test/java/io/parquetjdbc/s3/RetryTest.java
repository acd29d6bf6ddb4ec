package io.parquetjdbc.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.http.BufferedBodyReceiver;
import io.parquetjdbc.http.RetryPolicy;
import io.parquetjdbc.runtime.QueryContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpMethod;

/** Tests connection-level faults, with a server that handles one request per connection. */
class RetryTest {
    private static final int MIB = 1 << 20;

    @AutoClose
    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());

    @AutoClose
    private final QueryContext context = QueryContext.standalone();

    private final List<String> requestHeads = new CopyOnWriteArrayList<>();

    RetryTest() throws IOException {}

    private interface Handler {
        /** Returns the response's status and body, or null to close the connection without one. */
        String handle(String head, InputStream body) throws IOException;
    }

    private void startServer(Handler handler) {
        Thread.startVirtualThread(() -> {
            while (!listener.isClosed()) {
                try (Socket client = listener.accept()) {
                    StringBuilder head = new StringBuilder();
                    for (int next;
                            head.indexOf("\r\n\r\n") < 0
                                    && (next = client.getInputStream().read()) >= 0; ) {
                        head.append((char) next);
                    }
                    requestHeads.add(head.toString());
                    String response = handler.handle(head.toString(), client.getInputStream());
                    if (response != null) {
                        String body = response.substring("200".length());
                        client.getOutputStream()
                                .write("HTTP/1.1 %s X\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                                        .formatted(response.substring(0, 3), body.length(), body)
                                        .getBytes(ISO_8859_1));
                    }
                } catch (IOException e) {
                    // The test or the client closed the socket. The client-side assertions report any relevant failure.
                }
            }
        });
    }

    private S3Error sendPart(int length, RetryPolicy retryPolicy) {
        S3Request request = S3Request.of(SdkHttpMethod.PUT, "key", Map.of()).withBody(new byte[length], length);
        return MockS3.createBucket(listener.getLocalPort(), false, retryPolicy)
                .send(request, new BufferedBodyReceiver(1024), context);
    }

    private int countAttemptsUntilUnreachable() {
        AtomicInteger attemptCount = new AtomicInteger();
        BufferedBodyReceiver receiver = new BufferedBodyReceiver(1024) {
            @Override
            public Map<String, String> getRequestHeaders() {
                attemptCount.incrementAndGet();
                return Map.of();
            }
        };
        S3BucketClient bucket = MockS3.createBucket(listener.getLocalPort(), false, MockS3.NO_BACKOFF);
        assertThatThrownBy(() -> bucket.sendGet("key", Map.of(), receiver, context))
                .hasMessageContaining("Cannot reach");
        return attemptCount.get();
    }

    @Test
    void retriesRefusedConnectionsOnceTheStoreHasResponded() {
        startServer((head, body) -> {
            listener.close();
            return "503";
        });
        assertThat(countAttemptsUntilUnreachable()).isEqualTo(7);
        assertThat(countAttemptsUntilUnreachable()).isEqualTo(2);
    }

    @Test
    void reportsErrorCodeOfEarlyRejection() {
        startServer((head, body) ->
                head.matches("(?is).*expect: 100-continue.*") ? "403<Error><Code>AccessDenied</Code></Error>" : null);
        assertThat(sendPart(MIB, MockS3.NO_BACKOFF).code()).isEqualTo("AccessDenied");
        assertThat(requestHeads).hasSize(2);
    }

    /** The upload takes longer than the idle timeout, and the socket's buffers hold less than what follows the slow start. */
    @Test
    void countsUploadedBytesAsProgress() {
        Duration idleTimeout = Duration.ofSeconds(1);
        startServer((head, body) -> {
            for (int i = 0; i < 8; i++) {
                LockSupport.parkNanos(idleTimeout.toNanos() / 6);
                body.skipNBytes(MIB);
            }
            body.skipNBytes(8 * MIB);
            return "200";
        });
        assertThat(sendPart(16 * MIB, new RetryPolicy(Duration.ZERO, idleTimeout, idleTimeout)))
                .isNull();
        assertThat(requestHeads).hasSize(1);
    }

    @Test
    void failsAfterThreeIdleTimeouts() {
        Duration idleTimeout = Duration.ofMillis(10);
        assertThatThrownBy(() -> sendPart(1, new RetryPolicy(Duration.ZERO, idleTimeout, idleTimeout)))
                .hasMessageContaining("no data was transferred for 40 ms");
    }
}

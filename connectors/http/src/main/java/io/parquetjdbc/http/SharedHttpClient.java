package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.EngineContext;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** An HTTP client that all connections share. It verifies TLS against the JVM's trust store, and follows no redirect. */
public final class SharedHttpClient {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);
    /** It includes the TLS handshake, which is slow in a JVM that is cold or busy. */
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(9);

    /** Copying a plaintext body on the selector thread is faster than passing it to another thread. */
    private static final SharedHttpClient PLAINTEXT = new SharedHttpClient(Runnable::run);
    /** TLS on the one selector thread would limit all transfers to one core, and delay handshakes behind them. */
    private static final SharedHttpClient TLS = new SharedHttpClient(new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            2,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform()
                    .name("parquet-tls-", 1)
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .factory()));

    private final Executor executor;

    /** A client's selector thread pins the driver's classes, and ends only once the client has been collected. */
    private WeakReference<HttpClient> weakClient = new WeakReference<>(null);

    private @Nullable HttpClient retainedClient;
    private long lastUseNanos;

    private SharedHttpClient(Executor executor) {
        this.executor = executor;
    }

    public static HttpClient getClient(URI uri) {
        return ("https".equalsIgnoreCase(uri.getScheme()) ? TLS : PLAINTEXT).getClient();
    }

    private synchronized HttpClient getClient() {
        HttpClient client = weakClient.get();
        if (client == null || !client.sslContext().equals(getDefaultSslContext())) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIMEOUT)
                    .proxy(new ProxyEnvironment(System.getenv()))
                    .executor(executor)
                    .build();
            weakClient = new WeakReference<>(client);
        }
        if (retainedClient == null) {
            EngineContext.getDefault().getScheduler().submitIo(this::releaseWhenIdle);
        }
        retainedClient = client;
        lastUseNanos = System.nanoTime();
        return client;
    }

    /** A program may replace the default context, to trust another certificate. */
    private static SSLContext getDefaultSslContext() {
        try {
            return SSLContext.getDefault();
        } catch (NoSuchAlgorithmException e) {
            throw new ParquetException(ErrorCode.IO, "The JVM's TLS settings are invalid: " + e.getMessage(), e);
        }
    }

    private void releaseWhenIdle() {
        while (!tryRelease()) {
            LockSupport.parkNanos(IDLE_TIMEOUT.toNanos() / 5);
        }
    }

    private synchronized boolean tryRelease() {
        if (System.nanoTime() - lastUseNanos > IDLE_TIMEOUT.toNanos()) {
            retainedClient = null;
        }
        return retainedClient == null;
    }

    /** Returns a builder with {@code headers}, except Host and Content-Length, which the client sets itself. */
    public static HttpRequest.Builder createRequestBuilder(URI uri, Map<String, List<String>> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri);
        headers.forEach((name, values) -> values.stream()
                .filter(value -> !name.matches("(?i)host|content-length"))
                .forEach(value -> request.header(name, value)));
        return request;
    }
}

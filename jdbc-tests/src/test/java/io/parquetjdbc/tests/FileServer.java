package io.parquetjdbc.tests;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** An HTTP server on loopback that serves files from memory, with ranges and ETags. A test can replace its responses. */
final class FileServer implements AutoCloseable {
    /** Keyed by decoded path. */
    final Map<String, byte[]> files = new ConcurrentHashMap<>();

    final List<Request> requests = new CopyOnWriteArrayList<>();
    volatile Function<Request, Response> handler = this::serveRange;

    private final HttpServer server;

    @SuppressWarnings("ArrayRecordComponent")
    record Request(String method, URI uri, Headers headers, byte[] body) {
        String getHeader(String name) {
            return headers.getFirst(name);
        }
    }

    /** @param declaredLength the Content-Length, or 0 for a chunked body */
    @SuppressWarnings("ArrayRecordComponent")
    record Response(int status, Map<String, String> headers, byte[] body, long declaredLength) {
        Response(int status, Map<String, String> headers, byte[] body) {
            this(status, headers, body, body.length == 0 ? -1 : body.length);
        }

        static Response ofStatus(int status) {
            return new Response(status, Map.of(), new byte[0]);
        }

        static Response ofRedirect(String location) {
            return ofStatus(302).withHeader("Location", location);
        }

        /** A null {@code value} removes the header. */
        Response withHeader(String name, String value) {
            Map<String, String> newHeaders = new HashMap<>(headers);
            newHeaders.compute(name, (_, _) -> value);
            return new Response(status, newHeaders, body, declaredLength);
        }
    }

    /** Uses TLS unless {@code sslContext} is null. */
    FileServer(SSLContext sslContext) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = sslContext == null ? HttpServer.create(address, 64) : HttpsServer.create(address, 64);
        if (server instanceof HttpsServer tlsServer) {
            tlsServer.setHttpsConfigurator(new HttpsConfigurator(sslContext));
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handleExchange);
        server.start();
    }

    String getUrl() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    exchange.getRequestBody().readAllBytes());
            requests.add(request);
            Response response = request.method().equals("HEAD") ? Response.ofStatus(405) : handler.apply(request);
            response.headers().forEach(exchange.getResponseHeaders()::set);
            // Without keep-alive no response waits for a delayed ACK.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(response.status(), response.declaredLength());
            if (response.body().length > 0) {
                exchange.getResponseBody().write(response.body());
                exchange.getResponseBody().flush();
            }
        }
    }

    /** Ignores the Range header. */
    Response serveWhole(Request request) {
        byte[] content = files.get(request.uri().getPath());
        return content == null
                ? Response.ofStatus(404)
                : new Response(200, Map.of("ETag", "\"" + Arrays.hashCode(content) + "\""), content);
    }

    Response serveRange(Request request) {
        Response whole = serveWhole(request);
        String range = request.getHeader("Range");
        String expectedEtag = request.getHeader("If-Match");
        if (whole.status() != 200 || range == null) {
            return whole;
        } else if (expectedEtag != null && !expectedEtag.equals(whole.headers().get("ETag"))) {
            return Response.ofStatus(412);
        }
        String[] bounds = range.split("[=-]", -1);
        int start = Integer.parseInt(bounds[1]);
        int end = Math.min(Integer.parseInt(bounds[2]) + 1, whole.body().length);
        return start >= end
                ? Response.ofStatus(416)
                : new Response(206, whole.headers(), Arrays.copyOfRange(whole.body(), start, end))
                        .withHeader("Content-Range", "bytes %d-%d/%d".formatted(start, end - 1, whole.body().length));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

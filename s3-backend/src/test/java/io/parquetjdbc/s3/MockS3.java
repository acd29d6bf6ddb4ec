package io.parquetjdbc.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.parquetjdbc.http.RetryPolicy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;

/** An in-memory bucket named {@code b} on loopback, with one multipart upload at a time, whose responses a test can replace. */
final class MockS3 implements AutoCloseable {
    static final RetryPolicy NO_BACKOFF =
            new RetryPolicy(Duration.ZERO, Duration.ofSeconds(20), Duration.ofSeconds(20));

    final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    final Map<Integer, byte[]> parts = new ConcurrentSkipListMap<>();
    final List<Call> calls = new CopyOnWriteArrayList<>();
    volatile Comparator<String> listingOrder = Comparator.naturalOrder();
    volatile Function<Call, Response> handler = this::execute;

    private final Map<String, String> writerIdsByKey = new ConcurrentHashMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
    private volatile String uploadWriterId;

    /** A request, with the name of its operation in the S3 API. */
    @SuppressWarnings("ArrayRecordComponent")
    record Call(String operation, String key, Map<String, String> query, Headers headers, byte[] body) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Response(int status, Map<String, String> headers, byte[] body) {
        /** Closes the connection instead of responding. */
        static final Response LOST = of(0, "");

        static Response of(int status, String body) {
            return new Response(status, Map.of(), body.getBytes(UTF_8));
        }

        static Response ofError(int status, String code) {
            return of(status, "<Error><Code>" + code + "</Code></Error>");
        }
    }

    MockS3() throws IOException {
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handleExchange);
        server.start();
    }

    static S3Settings createSettings(String endpoint, boolean requesterPays, Encryption encryption) {
        return new S3Settings(
                "access",
                "secret",
                null,
                null,
                null,
                false,
                "us-east-1",
                endpoint,
                true,
                requesterPays,
                encryption,
                null);
    }

    static S3BucketClient createBucket(int port, boolean isGoogle, RetryPolicy retryPolicy) {
        String url = "http://127.0.0.1:" + port;
        return new S3BucketClient(
                new S3EndpointResolver("b", url, true, isGoogle),
                "us-east-1",
                createSettings(url, false, new Encryption.BucketDefault()),
                retryPolicy);
    }

    int getPort() {
        return server.getAddress().getPort();
    }

    String getUrl() {
        return "http://127.0.0.1:" + getPort();
    }

    List<Call> findCalls(String operation) {
        return calls.stream().filter(call -> call.operation().equals(operation)).toList();
    }

    /** Lets {@code replacement} handle the calls that match. */
    void intercept(Predicate<Call> matches, Function<Call, Response> replacement) {
        Function<Call, Response> previous = handler;
        handler = call -> (matches.test(call) ? replacement : previous).apply(call);
    }

    void interceptFirst(String operation, Function<Call, Response> replacement) {
        intercept(
                call -> call.operation().equals(operation)
                        && findCalls(operation).getFirst().equals(call),
                replacement);
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            Map<String, String> query = new HashMap<>();
            for (String pair :
                    Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
                String[] nameAndValue = pair.split("=", 2);
                query.put(nameAndValue[0], nameAndValue.length == 1 ? "" : URLDecoder.decode(nameAndValue[1], UTF_8));
            }
            Call call = new Call(
                    getOperation(exchange, query),
                    exchange.getRequestURI().getPath().substring("/b/".length()),
                    query,
                    exchange.getRequestHeaders(),
                    exchange.getRequestBody().readAllBytes());
            calls.add(call);
            Response response = handler.apply(call);
            if (!response.equals(Response.LOST)) {
                boolean hasBody =
                        response.body().length > 0 && !call.operation().equals("HeadObject");
                response.headers().forEach(exchange.getResponseHeaders()::set);
                // Without keep-alive no response waits for a delayed ACK.
                exchange.getResponseHeaders().set("Connection", "close");
                exchange.sendResponseHeaders(response.status(), hasBody ? response.body().length : -1);
                if (hasBody) {
                    exchange.getResponseBody().write(response.body());
                }
            }
        }
    }

    private static String getOperation(HttpExchange exchange, Map<String, String> query) {
        boolean isMultipart = query.containsKey("uploadId");
        boolean isCopy = exchange.getRequestHeaders().containsKey("x-amz-copy-source");
        return switch (exchange.getRequestMethod()) {
            case "GET" -> query.containsKey("list-type") ? "ListObjectsV2" : "GetObject";
            case "HEAD" -> "HeadObject";
            case "POST" -> isMultipart ? "CompleteMultipartUpload" : "CreateMultipartUpload";
            case "DELETE" -> isMultipart ? "AbortMultipartUpload" : "DeleteObject";
            default -> {
                if (!isMultipart) {
                    yield "PutObject";
                }
                yield isCopy ? "UploadPartCopy" : "UploadPart";
            }
        };
    }

    /** Handles {@code call} as S3 does. */
    Response execute(Call call) {
        return switch (call.operation()) {
            case "ListObjectsV2" -> listObjects(call.query());
            case "GetObject", "HeadObject" -> readObject(call);
            case "PutObject" -> createObject(call, call.body(), getWriterId(call));
            case "CreateMultipartUpload" -> {
                uploadWriterId = getWriterId(call);
                yield Response.of(200, "<Result><UploadId>u</UploadId></Result>");
            }
            case "UploadPart" -> storePart(call, call.body());
            case "UploadPartCopy" -> {
                byte[] source =
                        objects.get(call.headers().getFirst("x-amz-copy-source").substring("/b/".length()));
                yield storePart(call, sliceRange(source, call.headers().getFirst("x-amz-copy-source-range")));
            }
            case "CompleteMultipartUpload" -> completeUpload(call);
            default -> Response.of(204, "");
        };
    }

    private Response storePart(Call call, byte[] content) {
        parts.put(Integer.valueOf(call.query().get("partNumber")), content);
        return createEtagResponse();
    }

    private Response completeUpload(Call call) {
        String writerId = uploadWriterId;
        uploadWriterId = null;
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        parts.values().forEach(content::writeBytes);
        return writerId == null
                ? Response.ofError(404, "NoSuchUpload")
                : createObject(call, content.toByteArray(), writerId);
    }

    private static String getWriterId(Call call) {
        return Objects.requireNonNullElse(
                call.headers().getFirst("x-amz-meta-writer"),
                String.valueOf(call.headers().getFirst("x-goog-meta-writer")));
    }

    private static Response createEtagResponse() {
        return new Response(200, Map.of("ETag", "\"e\""), "<Result><ETag>\"e\"</ETag></Result>".getBytes(UTF_8));
    }

    private Response createObject(Call call, byte[] content, String writerId) {
        boolean isConditional = call.headers().containsKey("If-None-Match")
                || call.headers().containsKey(GoogleSigner.PRECONDITION_HEADER);
        if (isConditional && objects.containsKey(call.key())) {
            return Response.ofError(412, "PreconditionFailed");
        }
        objects.put(call.key(), content);
        writerIdsByKey.put(call.key(), writerId);
        return createEtagResponse();
    }

    private Response readObject(Call call) {
        byte[] content = objects.get(call.key());
        String range = call.headers().getFirst("Range");
        if (content == null) {
            return Response.ofError(404, "NoSuchKey");
        } else if (range == null) {
            return new Response(
                    200, Map.of("x-amz-meta-writer", writerIdsByKey.getOrDefault(call.key(), "other")), content);
        }
        return new Response(
                206,
                Map.of("Content-Range", range.replace('=', ' ') + "/" + content.length),
                sliceRange(content, range));
    }

    private static byte[] sliceRange(byte[] content, String range) {
        String[] bounds = range.split("[=-]", -1);
        return Arrays.copyOfRange(content, Integer.parseInt(bounds[1]), Integer.parseInt(bounds[2]) + 1);
    }

    private Response listObjects(Map<String, String> query) {
        String prefix = query.get("prefix");
        List<String> elements = new ArrayList<>();
        objects.keySet().stream()
                .filter(key -> key.startsWith(prefix) && key.compareTo(query.getOrDefault("start-after", "")) > 0)
                .sorted(listingOrder)
                .map(key -> {
                    int slash = query.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
                    return slash < 0
                            ? "<Contents><Key>%s</Key><Size>%d</Size></Contents>"
                                    .formatted(key, objects.get(key).length)
                            : "<CommonPrefixes><Prefix>" + key.substring(0, slash + 1) + "</Prefix></CommonPrefixes>";
                })
                .distinct()
                .forEach(elements::add);
        int start = Integer.parseInt(query.getOrDefault("continuation-token", "0"));
        int end = Math.min(elements.size(), start + Integer.parseInt(query.getOrDefault("max-keys", "1000")));
        return createListingPage(String.join("", elements.subList(start, end)), end < elements.size(), end);
    }

    static Response createListingPage(String elements, boolean isTruncated, int nextIndex) {
        return Response.of(
                200,
                "<Result>%s<IsTruncated>%b</IsTruncated><NextContinuationToken>%d</NextContinuationToken></Result>"
                        .formatted(elements, isTruncated, nextIndex));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

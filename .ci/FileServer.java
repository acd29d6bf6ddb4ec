import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;

/**
 * Serves one file over HTTPS on loopback, at every path and as the S3 object {@code trips.parquet}, and prints its port. The argument
 * is the file. The certificate is in {@code javax.net.ssl.keyStore}.
 */
public final class FileServer {
    private FileServer() {}

    public static void main(String[] arguments) throws Exception {
        byte[] content = Files.readAllBytes(Path.of(arguments[0]));
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(SSLContext.getDefault()));
        server.createContext("/", exchange -> {
            try (exchange) {
                if (exchange.getRequestURI().toString().contains("list-type=2")) {
                    sendListing(exchange, content.length);
                } else {
                    sendContent(exchange, content);
                }
            }
        });
        server.start();
        System.out.println(server.getAddress().getPort());
    }

    private static void sendListing(HttpExchange exchange, int size) throws IOException {
        byte[] listing = """
                <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>trips.parquet</Key><Size>%d</Size>
                <ETag>"1"</ETag><LastModified>2024-01-01T00:00:00.000Z</LastModified></Contents></ListBucketResult>
                """.formatted(size).getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(200, listing.length);
        exchange.getResponseBody().write(listing);
    }

    /** Answers HEAD, and GET of the whole file, of a range or of a suffix. */
    private static void sendContent(HttpExchange exchange, byte[] content) throws IOException {
        Headers headers = exchange.getResponseHeaders();
        headers.set("ETag", "\"1\"");
        if (exchange.getRequestMethod().equals("HEAD")) {
            headers.set("Content-Length", Integer.toString(content.length));
            exchange.sendResponseHeaders(200, -1);
            return;
        }
        String range = exchange.getRequestHeaders().getFirst("Range");
        int start = 0;
        int end = content.length;
        if (range != null) {
            String[] bounds = range.substring("bytes=".length()).split("-", -1);
            if (bounds[0].isEmpty()) {
                start = Math.max(0, end - Integer.parseInt(bounds[1]));
            } else {
                start = Integer.parseInt(bounds[0]);
                end = bounds[1].isEmpty() ? end : Math.min(end, Integer.parseInt(bounds[1]) + 1);
            }
            headers.set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + content.length);
        }
        exchange.sendResponseHeaders(range == null ? 200 : 206, end - start);
        exchange.getResponseBody().write(content, start, end - start);
    }
}

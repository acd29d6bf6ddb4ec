package io.parquetjdbc.tests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.parquetjdbc.tests.FileServer.Request;
import io.parquetjdbc.tests.FileServer.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.util.JsonUtil;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** iceberg-core's REST servlet on loopback, over a catalog in memory. Tests put a {@link FileServer} in front of it, to check requests and edit responses. */
final class RestCatalogServer {
    final InMemoryCatalog catalog = new InMemoryCatalog();

    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    private final ServerConnector connector = (ServerConnector) server.getConnectors()[0];

    RestCatalogServer(String warehouseLocation) throws Exception {
        catalog.initialize("test", Map.of("warehouse", warehouseLocation));
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
        // Names may contain encoded slashes and percent signs.
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        connector
                .getConnectionFactory(HttpConnectionFactory.class)
                .getHttpConfiguration()
                .setUriCompliance(UriCompliance.UNSAFE);
        server.setHandler(context);
        server.start();
    }

    /** Returns the servlet's response to {@code request}, whose path may have further segments before {@code /v1/} and a prefix of {@code p%7C1}. */
    Response forward(Request request) {
        String target = request.uri().toString().replaceFirst("^.*?/v1/(p%7C1/)?", "/v1/");
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create("http://127.0.0.1:" + connector.getLocalPort() + target)
                            .toURL()
                            .openConnection(Proxy.NO_PROXY);
            if (request.method().equals("POST")) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(request.body());
            }
            int status = connection.getResponseCode();
            try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Response(status, Map.of(), body.readAllBytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Applies {@code editor} to the JSON of a successful response. */
    static Response editJson(Response response, Consumer<ObjectNode> editor) {
        if (response.status() != 200) {
            return response;
        }
        try {
            ObjectNode json = (ObjectNode) JsonUtil.mapper().readTree(response.body());
            editor.accept(json);
            return createResponse(200, json.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Response createResponse(int status, String body) {
        return new Response(status, Map.of(), body.getBytes(StandardCharsets.UTF_8));
    }

    void stop() throws Exception {
        server.stop();
    }
}

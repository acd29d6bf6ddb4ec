package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.Authenticator;
import io.parquetjdbc.http.ErrorResponse;
import io.parquetjdbc.http.HttpUrl;
import io.parquetjdbc.http.OriginClient;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.TableIdentifierParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** The read requests of the REST catalog API, for one connection. Thread-safe. */
final class RestClient {
    private static final Map<String, String> REQUEST_HEADERS =
            Map.of("Accept", "application/json", "X-Iceberg-Access-Delegation", "vended-credentials");

    /** Below the top level, a catalog may lack nested namespaces or views, and a client may lack the permission to list a namespace. */
    private static final Set<Integer> UNLISTABLE_STATUSES = Set.of(400, 403, 404, 405, 406, 501);

    private static final int MAX_MESSAGE_LENGTH = 300;

    private final HttpUrl baseUrl;
    private final OriginClient client;
    private final Map<String, String> defaults;
    private final Map<String, String> overrides;

    private RestClient(
            HttpUrl baseUrl, Authenticator authenticator, Map<String, String> defaults, Map<String, String> overrides) {
        this.baseUrl = baseUrl;
        this.client = new OriginClient(baseUrl, authenticator);
        this.defaults = defaults;
        this.overrides = overrides;
    }

    /** Requests the configuration of the catalog at {@code url}, and returns a client that follows it. */
    static RestClient connect(
            HttpUrl url, @Nullable String warehouse, Authenticator authenticator, QueryContext context) {
        HttpUrl configUrl = url.appendPath("v1/config")
                .withQuery(warehouse == null ? "" : "warehouse=" + HttpUrl.encode(warehouse));
        try (MetadataReservation memory = new MetadataReservation("parse the configuration of a catalog")) {
            JsonNode config = new RestClient(url, authenticator, Map.of(), Map.of())
                    .sendGet(configUrl, Set.of(), memory, context);
            if (config == null || !(config.has("defaults") || config.has("overrides"))) {
                throw JsonResponse.createMalformedError(
                        configUrl.toString(), "is not the configuration of an Iceberg REST catalog");
            }
            Map<String, String> overrides = JsonResponse.readProperties(config.path("overrides"));
            HttpUrl baseUrl = overrides.containsKey("uri") ? url.resolveReference(overrides.get("uri")) : url;
            if (baseUrl == null || (url.usesTls() && !baseUrl.usesTls())) {
                throw JsonResponse.createMalformedError(
                        configUrl.toString(),
                        "overrides uri with a value that is not an " + (url.usesTls() ? "HTTPS" : "HTTP") + " URL");
            }
            return new RestClient(
                    baseUrl.withQuery(""),
                    authenticator,
                    JsonResponse.readProperties(config.path("defaults")),
                    overrides);
        }
    }

    /** Returns the server's defaults, then {@code clientProperties}, then its overrides, each replacing those before. */
    Map<String, String> mergeProperties(Map<String, String> clientProperties) {
        Map<String, String> properties = new HashMap<>(defaults);
        properties.putAll(clientProperties);
        properties.putAll(overrides);
        return properties;
    }

    private String getProperty(String key, String defaultValue) {
        return overrides.getOrDefault(key, defaults.getOrDefault(key, defaultValue));
    }

    /** The server gives the prefix and the separator of namespace levels in encoded form. */
    private HttpUrl buildUrl(String path) {
        String prefix = getProperty("prefix", "");
        return prefix.isEmpty()
                ? baseUrl.appendPath("v1/" + path)
                : baseUrl.appendPath("v1/" + prefix).appendPath(path);
    }

    private String encodeNamespace(Namespace namespace) {
        return Stream.of(namespace.levels())
                .map(HttpUrl::encode)
                .collect(Collectors.joining(encodeSeparator(getProperty("namespace-separator", "%1F"))));
    }

    /** Returns {@code separator} if it is in encoded form, and otherwise encodes it, so that it cannot change the URL's structure. */
    static String encodeSeparator(String separator) {
        return separator.matches("(%\\p{XDigit}{2}|[\\w.~-]){1,64}") ? separator : HttpUrl.encode(separator);
    }

    /** Returns the namespaces directly below {@code parent}, which may be empty. */
    List<Namespace> listNamespaces(Namespace parent, QueryContext context) {
        List<Namespace> namespaces = listPages(
                buildUrl("namespaces"),
                parent.isEmpty() ? null : "parent=" + encodeNamespace(parent),
                parent.isEmpty() ? Set.of() : UNLISTABLE_STATUSES,
                "namespaces",
                item -> Namespace.of(JsonUtil.getStringArray(item)),
                context);
        // A server without nested namespaces may ignore the parent.
        return namespaces.stream()
                .filter(child -> child.length() > parent.length()
                        && List.of(child.levels()).subList(0, parent.length()).equals(List.of(parent.levels())))
                .distinct()
                .toList();
    }

    List<String> listTableNames(Namespace namespace, QueryContext context) {
        return listNames(namespace, "tables", context);
    }

    List<String> listViewNames(Namespace namespace, QueryContext context) {
        return listNames(namespace, "views", context);
    }

    private List<String> listNames(Namespace namespace, String collection, QueryContext context) {
        return listPages(
                buildUrl("namespaces/" + encodeNamespace(namespace) + "/" + collection),
                null,
                UNLISTABLE_STATUSES,
                "identifiers",
                item -> TableIdentifierParser.fromJson(item).name(),
                context);
    }

    /** Returns the array {@code field} of all pages, or nothing if the first page has one of {@code emptyStatuses}. */
    private <T> List<T> listPages(
            HttpUrl url,
            @Nullable String parameter,
            Set<Integer> emptyStatuses,
            String field,
            Function<JsonNode, T> itemParser,
            QueryContext context) {
        String pageSize = getProperty("rest-page-size", "");
        String query = (parameter == null ? "" : parameter + "&")
                + (pageSize.isEmpty() ? "" : "pageSize=" + HttpUrl.encode(pageSize) + "&");
        List<T> items = new ArrayList<>();
        Set<String> pageTokens = new HashSet<>();
        // An empty token requests the first page.
        for (String pageToken = ""; pageTokens.isEmpty() || !pageToken.isEmpty(); ) {
            if (!pageTokens.add(pageToken)) {
                throw JsonResponse.createMalformedError(url.toString(), "repeats a page token");
            }
            try (MetadataReservation memory = new MetadataReservation("list a catalog")) {
                JsonNode page = sendGet(
                        url.withQuery(query + "pageToken=" + HttpUrl.encode(pageToken)),
                        pageToken.isEmpty() ? emptyStatuses : Set.of(),
                        memory,
                        context);
                if (page == null) {
                    break;
                } else if (page.hasNonNull(field) && !page.get(field).isArray()) {
                    throw JsonResponse.createMalformedError(url.toString(), "has an invalid field " + field);
                }
                page.path(field)
                        .forEach(item -> items.add(
                                JsonResponse.parseField(url.toString(), field, () -> itemParser.apply(item))));
                pageToken = page.path("next-page-token").asText("");
            }
            InputSizeLimit.LISTED_FILES.check((long) items.size() + pageTokens.size());
        }
        return items;
    }

    /** Returns the LoadTableResult of {@code table}, or null if there is no such table. */
    @Nullable
    JsonNode loadTable(TableIdentifier table, MetadataReservation memory, QueryContext context) {
        HttpUrl url = buildUrl(
                "namespaces/" + encodeNamespace(table.namespace()) + "/tables/" + HttpUrl.encode(table.name()));
        return sendGet(url, Set.of(404), memory, context);
    }

    /** Returns the response, or null if it has one of {@code absentStatuses}. */
    private @Nullable JsonNode sendGet(
            HttpUrl url, Set<Integer> absentStatuses, MetadataReservation memory, QueryContext context) {
        try (JsonResponse response = new JsonResponse(REQUEST_HEADERS, context)) {
            OriginClient.Result result = client.sendGet(url, response.getReceiver(), context);
            ErrorResponse error = result.error();
            if (error == null) {
                return response.parse(url, memory);
            } else if (absentStatuses.contains(error.getStatus())) {
                return null;
            }
            String message = result.redactCredentials(
                    JsonResponse.parseErrorBody(error).at("/error/message").asText(""));
            throw new ParquetException(
                    error.getErrorCode(),
                    "The Iceberg catalog returned HTTP " + error.getStatus() + " for " + url
                            + (message.isEmpty() ? "" : ": " + Ascii.truncate(message, MAX_MESSAGE_LENGTH, "..."))
                            + (error.getStatus() == 401
                                    ? ". Check bearerToken, clientId and clientSecret, or signingName"
                                    : ""));
        }
    }
}

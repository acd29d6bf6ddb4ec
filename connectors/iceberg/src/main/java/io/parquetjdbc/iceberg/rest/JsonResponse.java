package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.ErrorResponse;
import io.parquetjdbc.http.HttpUrl;
import io.parquetjdbc.http.ResponseReceiver;
import io.parquetjdbc.http.SpillingReceiver;
import io.parquetjdbc.iceberg.MetadataParser;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.util.JsonUtil;

/** Receives and parses one JSON response. A response may hold keys, so no error quotes it or has the parser's exception as its cause. */
final class JsonResponse implements AutoCloseable {
    private final SpillingReceiver receiver;
    private final QueryContext context;

    JsonResponse(Map<String, String> requestHeaders, QueryContext context) {
        // No larger document could be parsed within the engine's memory limit.
        this.receiver = SpillingReceiver.forDocument(
                requestHeaders, context.getEngine().getMemoryPool().getLimit() / 4, context);
        this.context = context;
    }

    ResponseReceiver getReceiver() {
        return receiver;
    }

    /** Returns the JSON object that {@code url} sent, and adds its size to {@code memory}. */
    JsonNode parse(HttpUrl url, MetadataReservation memory) {
        try {
            JsonNode json = MetadataParser.readJson(receiver.openBody(url), memory, context);
            if (json.isObject()) {
                return json;
            }
        } catch (IOException e) {
            throw createMalformedError(url.toString(), "is not valid JSON");
        }
        throw createMalformedError(url.toString(), "is not a JSON object");
    }

    /** Returns a missing node unless the body is JSON. */
    static JsonNode parseErrorBody(ErrorResponse error) {
        try {
            return Objects.requireNonNullElse(JsonUtil.mapper().readTree(error.body()), MissingNode.getInstance());
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    /** Runs one of iceberg-core's parsers on {@code field} of a response from {@code location}. */
    static <T> T parseField(String location, String field, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (RuntimeException e) {
            throw createMalformedError(location, "has an invalid field " + field);
        }
    }

    /** Returns the entries of a JSON object that have scalar values. Some servers send null, numbers or booleans instead of strings. */
    static Map<String, String> readProperties(JsonNode object) {
        Map<String, String> properties = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            if (entry.getValue().isValueNode() && !entry.getValue().isNull()) {
                properties.put(entry.getKey(), entry.getValue().asText());
            }
        }
        return properties;
    }

    static ParquetException createMalformedError(String location, String problem) {
        return new ParquetException(ErrorCode.IO, "The response of " + location + " " + problem);
    }

    @Override
    public void close() {
        receiver.close();
    }
}

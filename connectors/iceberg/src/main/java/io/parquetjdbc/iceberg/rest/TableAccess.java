package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.parquetjdbc.storage.StorageProviders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The storage properties and credentials in one LoadTableResult. Immutable. */
final class TableAccess {
    private final TableIdentifier identifier;
    private final String tableUuid;

    /** The empty prefix has the table's {@code config}, and the others its {@code storage-credentials} on top of that. */
    private final NavigableMap<String, Map<String, String>> propertiesByPrefix = new TreeMap<>();

    TableAccess(TableIdentifier identifier, JsonNode response, Map<String, String> catalogProperties) {
        this.identifier = identifier;
        this.tableUuid = response.at("/metadata/table-uuid").asText("");
        Map<String, String> config = mergeProperties(catalogProperties, response.path("config"));
        propertiesByPrefix.put("", config);
        for (JsonNode credential : response.path("storage-credentials")) {
            if (!credential.path("prefix").isTextual()
                    || !credential.path("config").isObject()) {
                throw JsonResponse.createMalformedError(
                        "the catalog for " + identifier, "has an invalid field storage-credentials");
            }
            propertiesByPrefix.put(
                    StorageProviders.normalizePath(credential.path("prefix").asText()),
                    mergeProperties(config, credential.path("config")));
        }
    }

    /** Keys replace each other as a set, so that a new access key never goes with the session token of another. */
    private static Map<String, String> mergeProperties(Map<String, String> base, JsonNode overrides) {
        Map<String, String> properties = new HashMap<>(base);
        if (overrides.hasNonNull(VendedKeys.ACCESS_KEY)) {
            properties.keySet().removeAll(VendedKeys.PROPERTIES);
        }
        properties.putAll(JsonResponse.readProperties(overrides));
        return properties;
    }

    TableIdentifier getIdentifier() {
        return identifier;
    }

    String getTableUuid() {
        return tableUuid;
    }

    @Nullable
    String getProperty(String key) {
        return getProperties("").get(key);
    }

    List<String> getPrefixes() {
        return List.copyOf(propertiesByPrefix.keySet());
    }

    /** Returns the longest prefix of {@code uri} that has properties, which may be the empty one. */
    String findPrefix(String uri) {
        return propertiesByPrefix.headMap(uri, true).descendingKeySet().stream()
                .filter(uri::startsWith)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the properties that apply to {@code uri}. */
    Map<String, String> getProperties(String uri) {
        return propertiesByPrefix.getOrDefault(findPrefix(uri), Map.of());
    }
}

package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.s3.S3Location;
import io.parquetjdbc.s3.S3Settings;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.table.MetadataReservation;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;

/** Opens the S3 buckets of one connection's tables. Statements share them, since caches are keyed by their credentials. Thread-safe. */
final class TableStorages {
    private static final String REGION = "client.region";
    private static final String ENDPOINT = "s3.endpoint";
    private static final String PATH_STYLE = "s3.path-style-access";
    private static final int MAX_CACHED_ENTRIES = 1024;

    private final RestClient client;
    private final S3Settings connectionSettings;
    private final Map<String, String> catalogProperties;
    private final Map<KeyScope, VendedKeys> keysByScope = createCache();
    private final Map<BucketKey, Directory> buckets = createCache();

    private record KeyScope(TableIdentifier table, String tableUuid, String prefix) {}

    private record BucketKey(String name, S3Settings settings) {}

    TableStorages(RestClient client, S3Settings connectionSettings) {
        this.client = client;
        this.connectionSettings = connectionSettings;
        Map<String, String> options = new HashMap<>();
        options.put(REGION, connectionSettings.region());
        options.put(ENDPOINT, connectionSettings.endpoint());
        options.put(
                PATH_STYLE,
                connectionSettings.pathStyle() == null
                        ? null
                        : connectionSettings.pathStyle().toString());
        options.values().removeIf(value -> value == null);
        this.catalogProperties = client.mergeProperties(options);
    }

    private static <K, V> Map<K, V> createCache() {
        return CacheBuilder.newBuilder()
                .maximumSize(MAX_CACHED_ENTRIES)
                .<K, V>build()
                .asMap();
    }

    TableAccess parseAccess(TableIdentifier identifier, JsonNode response) {
        return new TableAccess(identifier, response, catalogProperties);
    }

    /** Returns the root of {@code bucket}, with the credentials that {@code access} has for {@code prefix}. It sends no request. */
    Directory openBucket(String bucket, String prefix, TableAccess access) {
        Map<String, String> properties = access.getProperties(prefix);
        S3Settings settings;
        if (properties.containsKey(VendedKeys.ACCESS_KEY)) {
            VendedKeys keys = keysByScope.computeIfAbsent(
                    new KeyScope(access.getIdentifier(), access.getTableUuid(), prefix),
                    scope -> new VendedKeys(scope.table().toString(), context -> reloadProperties(scope, context)));
            keys.updateKeys(properties);
            settings = connectionSettings.withKeySource(
                    keys,
                    properties.get(REGION),
                    properties.get(ENDPOINT),
                    properties.containsKey(PATH_STYLE) ? Boolean.valueOf(properties.get(PATH_STYLE)) : null);
        } else if (Boolean.parseBoolean(properties.get("s3.remote-signing-enabled"))
                && !connectionSettings.hasExplicitCredentials()) {
            throw ParquetException.unsupported(
                    "The catalog offers only remote signing for the table " + access.getIdentifier()
                            + ", which is not supported. Enable vended credentials in the catalog, or specify S3 credentials such as user and password");
        } else {
            // The connection's own credentials are never sent to an endpoint that the catalog specifies.
            settings = connectionSettings;
        }
        return buckets.computeIfAbsent(
                new BucketKey(bucket, settings), key -> S3Location.openBucket(key.name(), key.settings()));
    }

    /** Loading the table again renews its keys on any catalog, whereas the endpoint for credentials is optional. */
    private Map<String, String> reloadProperties(KeyScope scope, QueryContext context) {
        try (MetadataReservation memory = new MetadataReservation("renew the credentials of an Iceberg table")) {
            JsonNode response = client.loadTable(scope.table(), memory, context);
            TableAccess access = response == null ? null : parseAccess(scope.table(), response);
            if (access == null || !access.getTableUuid().equals(scope.tableUuid())) {
                throw new ParquetException(
                        ErrorCode.FILE_CHANGED,
                        "the table " + scope.table() + " was dropped or renamed while the query ran");
            }
            return access.getProperties(scope.prefix());
        }
    }
}

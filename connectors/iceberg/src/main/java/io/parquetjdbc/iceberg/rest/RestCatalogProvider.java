package io.parquetjdbc.iceberg.rest;

import static io.parquetjdbc.storage.ConnectionOption.ofSecret;
import static io.parquetjdbc.storage.ConnectionOption.ofString;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProvider;
import java.util.List;
import java.util.function.Function;

/** Serves {@code iceberg+https://} and {@code iceberg+http://} locations. Listing its options loads no other class of this package. */
public final class RestCatalogProvider implements StorageProvider {
    static final String SCHEME_PREFIX = "iceberg+";

    static final ConnectionOption WAREHOUSE = ofString("warehouse", "The warehouse of an Iceberg REST catalog.");
    static final ConnectionOption BEARER_TOKEN =
            ofSecret("bearerToken", "The bearer token for an Iceberg REST catalog.");
    static final ConnectionOption CLIENT_ID = ofString("clientId", "The OAuth client id for an Iceberg REST catalog.");
    static final ConnectionOption CLIENT_SECRET =
            ofSecret("clientSecret", "The OAuth client secret for an Iceberg REST catalog.");
    static final ConnectionOption OAUTH_URL =
            ofString("oauthUrl", "The OAuth token endpoint. The default is the catalog's v1/oauth/tokens.");
    static final ConnectionOption OAUTH_SCOPE = ofString("oauthScope", "The OAuth scope. The default is catalog.");
    static final ConnectionOption SIGNING_NAME = ofString(
            "signingName",
            "Signs the requests to an Iceberg REST catalog with SigV4 for this AWS service, such as glue, s3tables or execute-api.");

    @Override
    public List<String> getSchemes() {
        return List.of(SCHEME_PREFIX + "https", SCHEME_PREFIX + "http");
    }

    @Override
    public List<ConnectionOption> getOptions() {
        return List.of(WAREHOUSE, BEARER_TOKEN, CLIENT_ID, CLIENT_SECRET, OAUTH_URL, OAUTH_SCOPE, SIGNING_NAME);
    }

    @Override
    public Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context) {
        return RestCatalog.connect(location.substring(SCHEME_PREFIX.length()), options, context);
    }

    @Override
    public Function<QueryContext, StorageEntry> openAllowedLocation(
            String location, OptionValues options, boolean writable, QueryContext context) {
        throw new ParquetException(
                ErrorCode.INVALID_ARGUMENT,
                "An Iceberg REST catalog can be a connection's location, but cannot be in allowedLocations");
    }
}

package io.parquetjdbc.iceberg.rest;

import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.BEARER_TOKEN;
import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.CLIENT_ID;
import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.CLIENT_SECRET;
import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.OAUTH_SCOPE;
import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.OAUTH_URL;
import static io.parquetjdbc.iceberg.rest.RestCatalogProvider.SIGNING_NAME;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.Authenticator;
import io.parquetjdbc.http.HttpUrl;
import io.parquetjdbc.s3.S3Settings;
import io.parquetjdbc.s3.SigV4Authenticator;
import io.parquetjdbc.storage.OptionValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Selects the authentication of a catalog's requests from the connection options. */
final class CatalogAuthenticators {
    private CatalogAuthenticators() {}

    /** Throws if {@code options} and the user info of {@code url} select more than one method, or an incomplete one. */
    static Authenticator createAuthenticator(HttpUrl url, OptionValues options, S3Settings s3Settings) {
        String token = options.getString(BEARER_TOKEN);
        String clientSecret = options.getString(CLIENT_SECRET);
        String signingName = options.getString(SIGNING_NAME);
        if (Stream.of(token, clientSecret, signingName, url.userInfo().isEmpty() ? null : url.userInfo())
                        .filter(Objects::nonNull)
                        .count()
                > 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Specify only one of bearerToken, clientSecret, signingName and a user name in the catalog's URL");
        } else if (clientSecret != null) {
            String tokenUrl = options.getString(OAUTH_URL);
            return new OAuthAuthenticator(
                    tokenUrl == null ? url.appendPath("v1/oauth/tokens") : HttpUrl.parse(tokenUrl),
                    options.getString(CLIENT_ID),
                    clientSecret,
                    Objects.requireNonNullElse(options.getString(OAUTH_SCOPE), "catalog"));
        } else if (options.getString(CLIENT_ID) != null) {
            throw CLIENT_ID.newInvalidValueError("accompanied by clientSecret");
        } else if (token != null) {
            Map<String, List<String>> header = OAuthAuthenticator.createBearerHeader(token.strip());
            if (header == null) {
                throw BEARER_TOKEN.newInvalidValueError("printable ASCII without spaces");
            }
            return (_, _) -> header;
        } else if (signingName != null && !signingName.matches("[a-z\\d-]+")) {
            throw SIGNING_NAME.newInvalidValueError("the name of an AWS service, such as glue");
        }
        return signingName != null ? new SigV4Authenticator(signingName, s3Settings) : Authenticator.fromUserInfo(url);
    }
}

package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.Authenticator;
import io.parquetjdbc.http.ErrorResponse;
import io.parquetjdbc.http.HttpUrl;
import io.parquetjdbc.http.OriginClient;
import io.parquetjdbc.runtime.CancellableLocks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Sends a bearer token that it obtains with OAuth client credentials, and renews before and after it expires. Thread-safe. */
final class OAuthAuthenticator implements Authenticator {
    /** The status that the REST specification gives to an expired token, besides 401. */
    private static final int AUTHENTICATION_TIMEOUT = 419;

    private static final long MAX_LIFETIME_SECONDS = Duration.ofDays(365).toSeconds();

    private final HttpUrl tokenUrl;
    private final OriginClient client;
    private final String form;
    private final Lock renewalLock = new ReentrantLock();
    private final AtomicReference<@Nullable Token> currentToken = new AtomicReference<>();

    private record Token(Map<String, List<String>> headers, Expiry expiry) {}

    /** @param clientId null for a server that identifies the client by its secret */
    OAuthAuthenticator(HttpUrl tokenUrl, @Nullable String clientId, String clientSecret, String scope) {
        this.tokenUrl = tokenUrl;
        this.client = OriginClient.fromUserInfo(tokenUrl);
        this.form = "grant_type=client_credentials&scope=" + HttpUrl.encode(scope)
                + (clientId == null ? "" : "&client_id=" + HttpUrl.encode(clientId))
                + "&client_secret=" + HttpUrl.encode(clientSecret);
    }

    /** Returns the header for {@code token}, or null if a header cannot contain it. The JDK's error for that would quote the token. */
    static @Nullable Map<String, List<String>> createBearerHeader(String token) {
        return token.matches("[!-~]+") ? Map.of("Authorization", List.of("Bearer " + token)) : null;
    }

    @Override
    public Map<String, List<String>> getHeaders(URI uri, QueryContext context) {
        CancellableLocks.acquireLock(renewalLock, context);
        try {
            Token token = currentToken.get();
            if (token == null || token.expiry().isImminent()) {
                token = parseToken(requestToken(context));
                currentToken.set(token);
            }
            return token.headers();
        } finally {
            renewalLock.unlock();
        }
    }

    private Token parseToken(JsonNode response) {
        Map<String, List<String>> headers =
                createBearerHeader(response.path("access_token").asText(""));
        if (headers == null) {
            throw JsonResponse.createMalformedError(tokenUrl.toString(), "has no valid access_token");
        }
        long lifetimeSeconds =
                Math.clamp(response.path("expires_in").asLong(MAX_LIFETIME_SECONDS), 0, MAX_LIFETIME_SECONDS);
        return new Token(
                headers,
                Expiry.fromExpiryMillis(System.currentTimeMillis()
                        + Duration.ofSeconds(lifetimeSeconds).toMillis()));
    }

    private JsonNode requestToken(QueryContext context) {
        try (JsonResponse response =
                        new JsonResponse(Map.of("Content-Type", "application/x-www-form-urlencoded"), context);
                MetadataReservation memory = new MetadataReservation("parse an OAuth token")) {
            ErrorResponse error = client.sendPost(tokenUrl, form, response.getReceiver(), context);
            if (error == null) {
                return response.parse(tokenUrl, memory);
            }
            // The description may echo the secret, whereas the error code is from a fixed set.
            String code = JsonResponse.parseErrorBody(error).path("error").asText("");
            throw new ParquetException(
                    error.getStatus() == 400 ? ErrorCode.ACCESS_DENIED : error.getErrorCode(),
                    "The OAuth server " + tokenUrl + " returned HTTP " + error.getStatus()
                            + (code.matches("(invalid|unauthorized|unsupported)_[a-z_]{1,20}") ? " (" + code + ")" : "")
                            + ". Check clientId, clientSecret, oauthScope and oauthUrl");
        }
    }

    @Override
    public boolean invalidateCredentials(Map<String, List<String>> sentHeaders, ErrorResponse response) {
        boolean hasExpired = response.getStatus() == 401 || response.getStatus() == AUTHENTICATION_TIMEOUT;
        if (hasExpired) {
            // Another thread may have renewed the token already.
            currentToken.updateAndGet(token -> token != null && token.headers().equals(sentHeaders) ? null : token);
        }
        return hasExpired;
    }
}

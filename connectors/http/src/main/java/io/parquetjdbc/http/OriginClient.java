package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends requests with retries, and follows redirects. Only one origin receives the credentials. Thread-safe. */
public final class OriginClient {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 303, 307, 308);

    private final RetryingClient client = new RetryingClient(RetryPolicy.DEFAULT, TraceEventType.HTTP_REQUEST);
    private final String origin;
    private final Authenticator authenticator;

    /**
     * The outcome of a request.
     *
     * @param url the URL that responded, after redirects
     * @param error null if the receiver got a successful response
     * @param credentialHeaders those of the last attempt
     */
    public record Result(HttpUrl url, @Nullable ErrorResponse error, Map<String, List<String>> credentialHeaders) {
        /** Returns {@code text}, which is from the response, without the credentials that the server may have echoed. */
        public String redactCredentials(String text) {
            String redacted = text;
            for (List<String> values : credentialHeaders.values()) {
                for (String value : values) {
                    redacted = redacted.replace(value.substring(value.lastIndexOf(' ') + 1), "***");
                }
            }
            return redacted;
        }

        /** Omits the secrets. */
        @Override
        public String toString() {
            return url.toString();
        }
    }

    /** Creates a client that uses {@code authenticator} for the scheme, host and port of {@code url}. */
    public OriginClient(HttpUrl url, Authenticator authenticator) {
        this.origin = url.origin();
        this.authenticator = authenticator;
    }

    /** Creates a client that authenticates with the user info of {@code url}, if any. */
    public static OriginClient fromUserInfo(HttpUrl url) {
        return new OriginClient(url, Authenticator.fromUserInfo(url));
    }

    /** Returns this client, which was created for {@code location}, unless {@code url} has other user info. */
    OriginClient selectClient(HttpUrl location, HttpUrl url) {
        return url.userInfo().equals(location.userInfo()) ? this : fromUserInfo(url);
    }

    /** Throws {@link ParquetException} if there is no valid response, or a redirect that must not be followed. */
    public Result sendGet(HttpUrl url, ResponseReceiver receiver, QueryContext context) {
        HttpUrl target = url;
        for (int redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
            OriginRequest request = new OriginRequest(url, target, null, context);
            ErrorResponse error = client.send(request, receiver, context);
            if (error == null || !REDIRECT_STATUSES.contains(error.getStatus())) {
                return new Result(target, error, request.credentialHeaders);
            }
            HttpUrl next = error.info()
                    .headers()
                    .firstValue("Location")
                    .map(target::resolveReference)
                    .orElse(null);
            if (next == null) {
                throw new ParquetException(
                        ErrorCode.IO, url + " redirects to a location that is not an HTTP or HTTPS URL");
            } else if (target.usesTls() && !next.usesTls()) {
                throw new ParquetException(
                        ErrorCode.ACCESS_DENIED,
                        url + " redirects to " + next.origin() + ", and a redirect from HTTPS to HTTP is not followed");
            }
            target = next;
        }
        throw new ParquetException(ErrorCode.IO, url + " redirects more than " + MAX_REDIRECTS + " times");
    }

    /** Posts {@code body}, and returns the error response or null. It follows no redirect, since a body may contain credentials. */
    public @Nullable ErrorResponse sendPost(HttpUrl url, String body, ResponseReceiver receiver, QueryContext context) {
        return client.send(new OriginRequest(url, url, body, context), receiver, context);
    }

    private final class OriginRequest implements RetryingClient.Request<ErrorResponse> {
        private final HttpUrl requestedUrl;
        private final HttpUrl target;
        private final @Nullable String body;
        private final QueryContext context;
        private Map<String, List<String>> credentialHeaders = Map.of();
        private boolean hasRenewedCredentials;

        OriginRequest(HttpUrl requestedUrl, HttpUrl target, @Nullable String body, QueryContext context) {
            this.requestedUrl = requestedUrl;
            this.target = target;
            this.body = body;
            this.context = context;
        }

        @Override
        public HttpRequest.Builder buildAttempt() {
            credentialHeaders =
                    target.origin().equals(origin) ? authenticator.getHeaders(target.toUri(), context) : Map.of();
            HttpRequest.Builder builder = SharedHttpClient.createRequestBuilder(target.toUri(), credentialHeaders)
                    .header("Accept-Encoding", "identity");
            return body == null ? builder : builder.POST(HttpRequest.BodyPublishers.ofString(body));
        }

        @Override
        public String getLocation() {
            return requestedUrl.toString();
        }

        @Override
        public @Nullable ErrorResponse findError(@Nullable ErrorResponse response) {
            return response;
        }

        @Override
        public boolean isTransient(ErrorResponse error) {
            return RetryPolicy.isTransientStatus(error.getStatus());
        }

        @Override
        public boolean correctCause(ErrorResponse error) {
            if (hasRenewedCredentials || credentialHeaders.isEmpty()) {
                return false;
            }
            hasRenewedCredentials = true;
            return authenticator.invalidateCredentials(credentialHeaders, error);
        }
    }
}

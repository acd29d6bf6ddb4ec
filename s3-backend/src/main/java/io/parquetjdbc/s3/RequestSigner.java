package io.parquetjdbc.s3;

import io.parquetjdbc.http.SharedHttpClient;
import io.parquetjdbc.runtime.QueryContext;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Adds a connection's headers to a request and signs it. Thread-safe. */
final class RequestSigner {
    private final S3EndpointResolver endpoint;
    private final S3Settings settings;
    private final S3CredentialsResolver credentialsResolver;
    private volatile Clock clock = Clock.systemUTC();

    RequestSigner(S3EndpointResolver endpoint, S3Settings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        this.credentialsResolver = new S3CredentialsResolver(settings);
    }

    void synchronizeClock(Instant serverTime) {
        clock = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), serverTime));
    }

    void invalidateCredentials() {
        credentialsResolver.invalidateCredentials();
    }

    /** Returns a builder with the URI, method, body and signed headers of {@code request}. */
    HttpRequest.Builder sign(S3Request request, String region, QueryContext context) {
        URI uri = endpoint.buildUri(
                region,
                SdkHttpUtils.urlEncodeIgnoreSlashes(request.key()),
                request.query().entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + SdkHttpUtils.urlEncode(parameter.getValue()))
                        .collect(Collectors.joining("&")));
        Map<String, String> headers = new HashMap<>(request.headers());
        if (settings.requesterPays()) {
            headers.put("x-amz-request-payer", "requester");
        }
        if (!request.key().isEmpty() && request.method() != SdkHttpMethod.DELETE) {
            headers.putAll(settings.encryption().getKeyHeaders("x-amz-"));
        }
        HttpRequest.Builder builder =
                SharedHttpClient.createRequestBuilder(uri, signHeaders(request, uri, headers, region, context));
        return request.method() == SdkHttpMethod.GET
                ? builder
                : builder.method(
                        request.method().name(),
                        HttpRequest.BodyPublishers.ofByteArray(request.body(), 0, request.length()));
    }

    private Map<String, List<String>> signHeaders(
            S3Request request, URI uri, Map<String, String> headers, String region, QueryContext context) {
        AwsCredentials credentials = credentialsResolver.resolveCredentials(context);
        if (credentials == null) {
            return toMultimap(headers);
        } else if (headers.containsKey(GoogleSigner.PRECONDITION_HEADER)) {
            return toMultimap(GoogleSigner.signPut(uri, headers, credentials, clock.instant()));
        }
        return new SigV4Signer("s3", region, credentials, clock).signHeaders(request, uri, toMultimap(headers));
    }

    private static Map<String, List<String>> toMultimap(Map<String, String> headers) {
        return headers.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, header -> List.of(header.getValue())));
    }
}

package io.parquetjdbc.s3;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.http.ErrorResponse;
import io.parquetjdbc.http.ResponseReceiver;
import io.parquetjdbc.http.RetryPolicy;
import io.parquetjdbc.http.RetryingClient;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.net.http.HttpRequest;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * Sends and retries the requests for one bucket. Thread-safe. Instances are equal if they have the same endpoint,
 * bucket, credentials and encryption keys.
 */
final class S3BucketClient {
    /** The bucket regions that stores have reported in error responses. */
    private static final Map<S3EndpointResolver, String> DISCOVERED_REGIONS = new ConcurrentHashMap<>();

    private final S3EndpointResolver endpoint;
    private final S3Settings settings;
    private final RetryingClient client;
    private final RequestSigner signer;
    private volatile String region;

    S3BucketClient(S3EndpointResolver endpoint, String region, S3Settings settings, RetryPolicy retryPolicy) {
        if (settings.encryption() instanceof Encryption.CustomerKey && !endpoint.usesTls()) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option sseCustomerKey needs an https endpoint, since requests carry the key");
        } else if (endpoint.isGoogle()
                && (settings.requesterPays() || !(settings.encryption() instanceof Encryption.BucketDefault))) {
            throw ParquetException.unsupported(
                    "requesterPays and the options for server-side encryption are not supported on Google Cloud Storage");
        }
        this.endpoint = endpoint;
        this.region = DISCOVERED_REGIONS.getOrDefault(endpoint, region);
        this.settings = settings;
        this.client = new RetryingClient(retryPolicy, TraceEventType.S3_REQUEST);
        this.signer = new RequestSigner(endpoint, settings);
    }

    static S3BucketClient resolve(String name, S3Settings settings) {
        AwsConfiguration configuration = AwsConfiguration.loadDefault(settings.profile());
        return new S3BucketClient(
                S3EndpointResolver.resolve(name, settings, configuration),
                S3EndpointResolver.resolveRegion(settings, configuration),
                settings,
                RetryPolicy.DEFAULT);
    }

    String getName() {
        return endpoint.bucket();
    }

    String getLocation(String key) {
        return ("s3://" + getName() + "/" + key).replaceFirst("/$", "");
    }

    boolean isGoogle() {
        return endpoint.isGoogle();
    }

    Encryption getEncryption() {
        return settings.encryption();
    }

    /** Whether this bucket's store can copy from another's, under this one's credentials. */
    boolean sharesStore(S3BucketClient other) {
        return settings.equals(other.settings) && region.equals(other.region);
    }

    @Nullable
    S3Error sendGet(String key, Map<String, String> query, ResponseReceiver receiver, QueryContext context) {
        return send(S3Request.of(SdkHttpMethod.GET, key, query), receiver, context);
    }

    /**
     * Returns the store's error for the last attempt, or null if {@code receiver} got a successful response.
     *
     * @throws ParquetException with {@link ErrorCode#IO} if the last attempt got no valid response
     */
    @Nullable
    S3Error send(S3Request request, ResponseReceiver receiver, QueryContext context) {
        return client.send(new SignedRequest(request, receiver, context), receiver, context);
    }

    /** A request that is signed again for each attempt. */
    private final class SignedRequest implements RetryingClient.Request<S3Error> {
        private final S3Request request;
        private final ResponseReceiver receiver;
        private final QueryContext context;
        private final Set<String> correctedCodes = new HashSet<>();
        private String signedRegion = region;

        SignedRequest(S3Request request, ResponseReceiver receiver, QueryContext context) {
            this.context = context;
            this.request = request;
            this.receiver = receiver;
        }

        @Override
        public HttpRequest.Builder buildAttempt() {
            signedRegion = region;
            return signer.sign(request, signedRegion, context);
        }

        @Override
        public String getLocation() {
            return S3BucketClient.this.getLocation(request.key());
        }

        @Override
        public @Nullable S3Error findError(@Nullable ErrorResponse response) {
            if (response != null) {
                return S3Error.parse(response.info(), response.body());
            }
            return receiver instanceof S3WriteResponse writeResponse ? writeResponse.getEmbeddedError() : null;
        }

        @Override
        public boolean isTransient(S3Error error) {
            return error.isTransient();
        }

        @Override
        public boolean correctCause(S3Error error) {
            return correctedCodes.add(error.code()) && S3BucketClient.this.correctCause(error, signedRegion);
        }
    }

    /** Corrects the region, the clock or the credentials, and returns whether {@code error} was about one of those. */
    private boolean correctCause(S3Error error, String signedRegion) {
        if (S3EndpointResolver.isRegion(error.region()) && !error.region().equals(signedRegion)) {
            region = error.region();
            DISCOVERED_REGIONS.put(endpoint, error.region());
        } else if (error.code().equals("RequestTimeTooSkewed") && error.date() != null) {
            signer.synchronizeClock(error.date());
        } else if (error.code().equals("ExpiredToken") || error.code().equals("TokenRefreshRequired")) {
            signer.invalidateCredentials();
        } else {
            return false;
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof S3BucketClient that
                        && endpoint.equals(that.endpoint)
                        && settings.equals(that.settings));
    }

    @Override
    public int hashCode() {
        return getName().hashCode();
    }

    @Override
    public String toString() {
        return getLocation("");
    }
}

package io.parquetjdbc.s3;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection's S3 options. A null option is resolved from the shared AWS configuration.
 *
 * @param callback returns a list of an access key, a secret key and an optional session token
 * @param keySource if not null, it replaces all other credentials
 */
public record S3Settings(
        @Nullable String accessKey,
        @Nullable String secretKey,
        @Nullable String sessionToken,
        @Nullable Supplier<?> callback,
        @Nullable String profile,
        boolean anonymous,
        @Nullable String region,
        @Nullable String endpoint,
        @Nullable Boolean pathStyle,
        boolean requesterPays,
        Encryption encryption,
        @Nullable AccessKeySource keySource) {
    /** Returns settings for the store and the keys that another service specifies. The SSE-C key is dropped if {@code newEndpoint} differs from {@code endpoint}. */
    public S3Settings withKeySource(
            AccessKeySource source,
            @Nullable String newRegion,
            @Nullable String newEndpoint,
            @Nullable Boolean newPathStyle) {
        return new S3Settings(
                null,
                null,
                null,
                null,
                profile,
                false,
                newRegion,
                newEndpoint,
                newPathStyle,
                requesterPays,
                Objects.equals(endpoint, newEndpoint) ? encryption : new Encryption.BucketDefault(),
                source);
    }

    /** Whether the options select credentials, instead of leaving them to the AWS chain. */
    public boolean hasExplicitCredentials() {
        return accessKey != null || callback != null || profile != null || anonymous;
    }

    /** Omits the secrets. */
    @Override
    public String toString() {
        return "S3 at " + Objects.requireNonNullElse(endpoint, "AWS");
    }
}

package io.parquetjdbc.s3;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFileSupplier;

/**
 * Resolves and caches the credentials for one bucket's requests. The SDK's providers refresh theirs before they expire.
 * Thread-safe.
 */
final class S3CredentialsResolver {
    private static final String NO_CREDENTIALS_MESSAGE =
            "No AWS credentials were found in user and password, the aws.* system properties, the AWS_* environment variables, a web identity token, ~/.aws/credentials, ~/.aws/config, or a container or instance role. For a public bucket, set anonymous=true";
    /** The callback or the provider is called again after this interval. */
    private static final long CACHE_TTL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final S3Settings settings;
    private @Nullable AwsCredentialsProvider provider;
    private @Nullable AwsCredentials cachedCredentials;
    private long cachedAtNanos;

    S3CredentialsResolver(S3Settings settings) {
        this.settings = settings;
        if ((settings.accessKey() == null) != (settings.secretKey() == null)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "For S3, specify both user (the access key) and password (the secret key), or neither");
        }
    }

    /** Returns the credentials, or null for anonymous requests. */
    @Nullable
    AwsCredentials resolveCredentials(QueryContext context) {
        AccessKeySource keySource = settings.keySource();
        return keySource != null ? createCredentials(keySource.getKeys(context)) : resolveCachedCredentials();
    }

    private synchronized @Nullable AwsCredentials resolveCachedCredentials() {
        if (settings.anonymous()) {
            return null;
        } else if (cachedCredentials == null || System.nanoTime() - cachedAtNanos > CACHE_TTL_NANOS) {
            if (settings.callback() != null) {
                cachedCredentials = invokeCallback(settings.callback());
            } else if (settings.accessKey() != null) {
                cachedCredentials =
                        createCredentials(Stream.of(settings.accessKey(), settings.secretKey(), settings.sessionToken())
                                .filter(Objects::nonNull)
                                .toList());
            } else {
                cachedCredentials = resolveOnDedicatedThread();
            }
            cachedAtNanos = System.nanoTime();
        }
        return cachedCredentials;
    }

    /** The SDK leaves its objects in thread-locals, which on a server's thread would keep the driver's classes alive. */
    private AwsCredentials resolveOnDedicatedThread() {
        try {
            if (provider == null) {
                provider = settings.profile() == null
                        ? DefaultCredentialsProvider.builder()
                                .profileFile(ProfileFileSupplier.defaultSupplier())
                                .build()
                        : ProfileCredentialsProvider.builder()
                                .profileFile(ProfileFileSupplier.defaultSupplier())
                                .profileName(settings.profile())
                                .build();
            }
            FutureTask<AwsCredentials> resolution = new FutureTask<>(provider::resolveCredentials);
            Thread thread = new Thread(resolution, "parquet-credentials");
            thread.setDaemon(true);
            thread.start();
            return resolution.get();
        } catch (InterruptedException e) {
            throw ParallelTasks.createInterruptedError();
        } catch (ExecutionException | RuntimeException e) {
            Throwable cause = e instanceof ExecutionException ? requireNonNull(e.getCause()) : e;
            String message = settings.profile() == null
                    ? NO_CREDENTIALS_MESSAGE
                    : "The AWS profile " + settings.profile()
                            + " of ~/.aws/credentials and ~/.aws/config provided no credentials";
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED, message + ". AWS SDK error: " + cause.getMessage(), cause);
        }
    }

    private static AwsCredentials invokeCallback(Supplier<?> callback) {
        if (!(callback.get() instanceof List<?> keys) || keys.size() < 2 || keys.size() > 3) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The supplier of credentials must return a List of an access key, a secret key and an optional session token");
        }
        return createCredentials(keys);
    }

    private static AwsCredentials createCredentials(List<?> keys) {
        List<String> values =
                keys.stream().map(key -> String.valueOf(key).strip()).toList();
        if (!values.stream().allMatch(value -> value.matches("[ -~]+"))) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "An S3 key or token is empty, or contains a character that is not printable ASCII");
        }
        return values.size() == 2
                ? AwsBasicCredentials.create(values.get(0), values.get(1))
                : AwsSessionCredentials.create(values.get(0), values.get(1), values.get(2));
    }

    /** Discards the cached credentials and the provider, after the store has reported that the credentials expired. */
    synchronized void invalidateCredentials() {
        if (settings.keySource() != null) {
            settings.keySource().invalidateKeys();
        }
        provider = null;
        cachedCredentials = null;
    }
}

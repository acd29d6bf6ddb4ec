package io.parquetjdbc.http;

import io.parquetjdbc.runtime.CancellableSleep;
import io.parquetjdbc.runtime.QueryContext;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The backoff and timeouts of a server's requests. An idle timeout ends an attempt that transferred no byte in either direction for that
 * long, and doubles each time that it expires.
 *
 * @param initialBackoff the longest delay before the second attempt; it doubles with each attempt
 * @param writeIdleTimeout longer than {@code readIdleTimeout}, since a store may send nothing while it copies or assembles parts
 */
public record RetryPolicy(Duration initialBackoff, Duration readIdleTimeout, Duration writeIdleTimeout) {
    public static final RetryPolicy DEFAULT =
            new RetryPolicy(Duration.ofMillis(50), Duration.ofSeconds(5), Duration.ofSeconds(60));

    static final int MAX_ATTEMPTS = 7;
    static final int MAX_TIMEOUTS = 3;
    /** A server that has never responded is more likely misconfigured than down, so connecting to it fails sooner. */
    static final int MAX_FIRST_CONNECT_ATTEMPTS = 2;

    /** Whether a later attempt may succeed after a response with {@code status}. */
    public static boolean isTransientStatus(int status) {
        return switch (status) {
            case 408, 429, 500, 502, 503, 504 -> true;
            default -> false;
        };
    }

    /** Sleeps after {@code attempt} failed. The thread stays occupied, so throttling lowers the number of requests in flight. */
    void awaitBackoff(int attempt, QueryContext context) {
        long maxNanos = initialBackoff.toNanos() << (attempt - 1);
        CancellableSleep.sleepNanos(
                ThreadLocalRandom.current().nextLong(maxNanos / 2, maxNanos + 1), context::checkCancelled);
    }
}

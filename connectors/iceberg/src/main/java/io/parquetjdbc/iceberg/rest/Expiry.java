package io.parquetjdbc.iceberg.rest;

import java.time.Duration;

/** The time from which a token or a key is renewed, in epoch milliseconds. */
record Expiry(long renewalMillis) {
    static final Expiry NEVER = new Expiry(Long.MAX_VALUE);

    private static final long MAX_MARGIN_MILLIS = Duration.ofMinutes(5).toMillis();
    private static final int MARGIN_DIVISOR = 10;

    /** Returns a renewal time shortly before {@code expiryMillis}, so that a request in flight does not outlive its credentials. */
    static Expiry fromExpiryMillis(long expiryMillis) {
        long lifetimeMillis = Math.max(0, expiryMillis) - System.currentTimeMillis();
        return new Expiry(expiryMillis - Math.clamp(lifetimeMillis / MARGIN_DIVISOR, 0, MAX_MARGIN_MILLIS));
    }

    boolean isImminent() {
        return System.currentTimeMillis() >= renewalMillis;
    }
}

package io.parquetjdbc.iceberg.rest;

import com.google.common.primitives.Longs;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellableLocks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.s3.AccessKeySource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;

/** The S3 keys that a catalog vends for one prefix of one table. It outlives each set of keys, so that cached data stays valid. Thread-safe. */
final class VendedKeys implements AccessKeySource {
    static final String ACCESS_KEY = "s3.access-key-id";
    private static final String SECRET_KEY = "s3.secret-access-key";
    private static final String SESSION_TOKEN = "s3.session-token";
    private static final String EXPIRY_MILLIS = "s3.session-token-expires-at-ms";
    static final Set<String> PROPERTIES = Set.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, EXPIRY_MILLIS);

    private final String tableName;
    private final Function<QueryContext, Map<String, String>> propertyLoader;
    private final Lock renewalLock = new ReentrantLock();
    private volatile List<String> keys = List.of();
    private volatile Expiry expiry = Expiry.NEVER;

    /** @param propertyLoader requests new keys from the catalog */
    VendedKeys(String tableName, Function<QueryContext, Map<String, String>> propertyLoader) {
        this.tableName = tableName;
        this.propertyLoader = propertyLoader;
    }

    /** Replaces the keys with those in {@code properties}, and returns them. */
    List<String> updateKeys(Map<String, String> properties) {
        if (!properties.containsKey(ACCESS_KEY) || !properties.containsKey(SECRET_KEY)) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "The catalog's credentials for " + tableName + " lack " + ACCESS_KEY + " or " + SECRET_KEY);
        }
        List<String> newKeys = Stream.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN)
                .map(properties::get)
                .filter(Objects::nonNull)
                .toList();
        Long expiryMillis = Longs.tryParse(properties.getOrDefault(EXPIRY_MILLIS, ""));
        keys = newKeys;
        expiry = expiryMillis == null ? Expiry.NEVER : Expiry.fromExpiryMillis(expiryMillis);
        return newKeys;
    }

    @Override
    public List<String> getKeys(QueryContext context) {
        CancellableLocks.acquireLock(renewalLock, context);
        try {
            List<String> currentKeys = keys;
            return currentKeys.isEmpty() || expiry.isImminent()
                    ? updateKeys(propertyLoader.apply(context))
                    : currentKeys;
        } finally {
            renewalLock.unlock();
        }
    }

    @Override
    public void invalidateKeys() {
        keys = List.of();
    }
}

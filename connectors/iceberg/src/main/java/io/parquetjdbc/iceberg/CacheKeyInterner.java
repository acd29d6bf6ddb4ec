package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.runtime.QueryContext;

/**
 * Replaces a cache key that lists many delete files with a token. The key is then reserved once, here, and the caches that use the token
 * hash and compare it in constant time. Thread-safe.
 */
final class CacheKeyInterner {
    /** A {@link io.parquetjdbc.storage.StoredFile} and its entries in a key. */
    private static final int FILE_BYTES = 384;

    private static final SharedMetadataCache<Object, Entry> CACHE = new SharedMetadataCache<>(16, Entry::retainedBytes);

    /** Callers reference only {@code token}, so they do not keep an evicted entry or its key reachable. */
    private record Entry(Object token, long retainedBytes) {}

    private CacheKeyInterner() {}

    /** Returns the token of {@code key}, which lists {@code fileCount} files. Unequal keys never share a token. Equal keys do, until it is evicted. */
    static Object internKey(Object key, int fileCount, QueryContext context) {
        return CACHE.getOrLoad(key, () -> new Entry(new Object(), FILE_BYTES * (1L + fileCount)), context)
                .token();
    }
}

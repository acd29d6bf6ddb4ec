package io.parquetjdbc.catalog.deletion;

import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import java.util.function.Supplier;

/** Caches the deleted rows of data files for all connections, in at most 1/8 of the memory limit. Thread-safe. */
public final class DeletedRowsCache {
    private static final int KEY_BYTES = 512;

    private static final SharedMetadataCache<Object, RowBitmap> CACHE =
            new SharedMetadataCache<>(8, bitmap -> KEY_BYTES + bitmap.getRetainedBytes());

    private DeletedRowsCache() {}

    /**
     * Returns the cached bitmap, or the result of {@code loader}. A scan reserves the bitmaps that it retains.
     *
     * @param key a value that references no statement. It must contain each {@link io.parquetjdbc.storage.StoredFile} that {@code loader} reads, since those identify a file's version and who may read it
     */
    public static RowBitmap getOrLoad(Object key, Supplier<RowBitmap> loader, QueryContext context) {
        return CACHE.getOrLoad(key, loader, context);
    }
}

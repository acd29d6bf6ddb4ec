package io.parquetjdbc.delta;

import io.parquetjdbc.catalog.SharedMetadataCache;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The parsed statistics of one column in each file of a snapshot. Parsing their JSON again would be most of the time of a selective query on many files. Thread-safe. */
final class DeltaStatisticsCache {
    private static final int LIMIT_DIVISOR = 16;
    /** A {@link ColumnStatistics} with two vectors of one short value. */
    private static final int FILE_BYTES = 512;
    /** Longer bounds are not retained. Delta's default prefix length is 32 characters. */
    private static final int MAX_BOUND_BYTES = 64;

    private static final SharedMetadataCache<Key, DeltaStatisticsCache> CACHE =
            new SharedMetadataCache<>(LIMIT_DIVISOR, cache -> FILE_BYTES * (1L + cache.entries.length()));

    private final String physicalName;
    private final DataType type;
    /** By file index, and filled on demand. It is empty if the table has too many files to cache. */
    private final AtomicReferenceArray<Optional<ColumnStatistics>> entries;

    private record Key(Object snapshotIdentity, String physicalName) {}

    private DeltaStatisticsCache(String physicalName, DataType type, int fileCount) {
        this.physicalName = physicalName;
        this.type = type;
        this.entries = new AtomicReferenceArray<>(fileCount);
    }

    /** Returns the statistics of a column, and reserves their memory until {@code context} closes. It may wait for memory. */
    static DeltaStatisticsCache acquire(
            DeltaSnapshot snapshot, String physicalName, DataType type, QueryContext context) {
        int fileCount = snapshot.addFiles().size();
        // One column may use at most half of the cache.
        if ((long) FILE_BYTES * fileCount > context.getEngine().getMemoryPool().getLimit() / LIMIT_DIVISOR / 2) {
            return new DeltaStatisticsCache(physicalName, type, 0);
        }
        Key key = new Key(snapshot.identity(), physicalName);
        DeltaStatisticsCache cache =
                CACHE.getOrLoad(key, () -> new DeltaStatisticsCache(physicalName, type, fileCount), context);
        CACHE.pin(key, cache, "retain the statistics of a Delta table", context);
        return cache;
    }

    /** Returns {@link DeltaStatistics#summarizeColumn} of {@code json}, the statistics of the file at {@code fileIndex}. */
    @SuppressWarnings({"NullableOptional", "OptionalAssignedToNull"})
    @Nullable
    ColumnStatistics findStatistics(int fileIndex, String json) {
        boolean isCacheable = fileIndex < entries.length();
        Optional<ColumnStatistics> entry = isCacheable ? entries.get(fileIndex) : null;
        if (entry != null) {
            return entry.orElse(null);
        }
        ColumnStatistics statistics = DeltaStatistics.summarizeColumn(json, physicalName, type);
        if (isCacheable && (statistics == null || (isShort(statistics.min()) && isShort(statistics.max())))) {
            entries.set(fileIndex, Optional.ofNullable(statistics));
        }
        return statistics;
    }

    private static boolean isShort(@Nullable FlatVector bound) {
        return bound == null || bound.getFlatBytes(0, 1) <= MAX_BOUND_BYTES;
    }
}

package io.parquetjdbc.catalog;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.MetadataCache;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import io.parquetjdbc.table.PinnedMetadata;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link MetadataCache} in each engine, for values that statements retain. A large value is still found after its eviction while a
 * statement references it, so that the next statement shares it instead of loading a copy. A value may derive from
 * decrypted data, so connections share it only if their keys are equal. Thread-safe.
 */
public final class SharedMetadataCache<K, V> {
    private final EngineContext.Component<MetadataCache<Object, V>> entries;
    private final EngineContext.Component<Cache<Object, V>> largeValues = EngineContext.Component.of(
            _ -> CacheBuilder.newBuilder().concurrencyLevel(1).weakValues().build());
    private final EngineContext.Component<PinnedMetadata> pins = PinnedMetadata.createComponent();
    private final ToLongFunction<V> weigher;

    private record ScopedKey(Object key, Keyring keyring) {}

    /**
     * @param limitDivisor the cache holds at most the engine's memory limit divided by this
     * @param weigher returns the heap bytes of a value and its key, in constant time
     */
    public SharedMetadataCache(int limitDivisor, ToLongFunction<V> weigher) {
        this.entries = MetadataCache.createComponent(limitDivisor, (_, value) -> weigher.applyAsLong(value));
        this.weigher = weigher;
    }

    private Object toScopedKey(K key, QueryContext context) {
        Keyring keyring = context.getKeyring();
        return keyring == null ? key : new ScopedKey(key, keyring);
    }

    public @Nullable V get(K key, QueryContext context) {
        Object scopedKey = toScopedKey(key, context);
        V value = context.getEngine().get(entries).get(scopedKey);
        return value != null ? value : context.getEngine().get(largeValues).getIfPresent(scopedKey);
    }

    /** Returns the cached value, or caches and returns the result of {@code loader}. It holds no lock, so concurrent callers may each load a value. */
    public V getOrLoad(K key, Supplier<V> loader, QueryContext context) {
        V value = get(key, context);
        if (value == null) {
            value = loader.get();
            put(key, value, context);
        }
        return value;
    }

    public void put(K key, V value, QueryContext context) {
        Object scopedKey = toScopedKey(key, context);
        context.getEngine().get(entries).put(scopedKey, value);
        if (weigher.applyAsLong(value) >= MetadataReservation.MIN_BYTES) {
            context.getEngine().get(largeValues).put(scopedKey, value);
        }
    }

    /**
     * Reserves the cached {@code value} until {@code context} closes, unless it is small; see {@link PinnedMetadata#pinAll}. Meanwhile
     * it is not also reserved as an evictable entry.
     *
     * @return a callback that releases it early
     */
    public Runnable pin(K key, V value, String purpose, QueryContext context) {
        return pinParts(key, value, List.of(value), weigher, purpose, context);
    }

    /** Like {@link #pin}, for a value whose memory consists of {@code parts} that other values may share. */
    <T> Runnable pinParts(
            K key, V value, List<T> parts, ToLongFunction<T> partWeigher, String purpose, QueryContext context) {
        if (weigher.applyAsLong(value) < MetadataReservation.MIN_BYTES) {
            return () -> {};
        }
        Object scopedKey = toScopedKey(key, context);
        MetadataCache<Object, V> evictableValues = context.getEngine().get(entries);
        Cache<Object, V> latestValues = context.getEngine().get(largeValues);
        evictableValues.remove(scopedKey);
        Runnable unpinAction = context.getEngine().get(pins).pinAll(parts, partWeigher, purpose, context);
        // The action keeps the value reachable, so that other statements find it.
        return context.onClose(() -> {
            unpinAction.run();
            evictableValues.put(scopedKey, Objects.requireNonNullElse(latestValues.getIfPresent(scopedKey), value));
        });
    }
}

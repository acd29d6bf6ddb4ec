package io.parquetjdbc.runtime;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the heap that queries and caches retain, against a shared limit. It is thread-safe.
 *
 * <p>It keeps two totals. <em>Used</em> bytes are {@linkplain MemoryReservation reserved} before they are allocated, and never exceed
 * the limit. <em>Granted</em> bytes are the {@linkplain MemoryGrant estimates} of work in progress, and decide what may start.
 */
public final class MemoryPool {
    /** Optional work starts only below this fraction of the limit: further workers, read-ahead and unpartitioned joins. */
    private static final double OPTIONAL_FRACTION = 5.0 / 8;

    /** A query waits for its first cursor above this fraction. The remainder covers work that exceeds its estimate. */
    private static final double ADMISSION_FRACTION = 3.0 / 4;

    /** Rows spill above this fraction, so that a short query does not have to write the rows of a long one. */
    private static final double SPILL_FRACTION = 7.0 / 8;

    private final long limit;
    private final @Nullable MemoryPool parent;
    private final MemoryArbiter arbiter;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicLong cachedBytes = new AtomicLong();
    private final AtomicLong grantedBytes = new AtomicLong();
    private final AtomicInteger waiterCount = new AtomicInteger();
    private final Set<Suspendable> suspendables = ConcurrentHashMap.newKeySet();

    /** The bytes that evicting each entry would release, in order of registration. */
    private final Map<Evictable.Priority, Map<Evictable, Long>> evictables = new EnumMap<>(Evictable.Priority.class);

    private volatile long evictableBytes;

    private MemoryPool(long limit, @Nullable MemoryPool parent) {
        this.limit = limit;
        this.parent = parent;
        this.arbiter = parent == null ? new MemoryArbiter() : parent.arbiter;
        for (Evictable.Priority priority : Evictable.Priority.values()) {
            evictables.put(priority, new LinkedHashMap<>());
        }
    }

    /** Creates a root pool of {@code limit} bytes. */
    public static MemoryPool of(long limit) {
        return new MemoryPool(limit, null);
    }

    /**
     * Creates a pool whose reservations also count against this pool, unless {@code childLimit} exceeds this pool's
     * limit.
     */
    public MemoryPool createChild(long childLimit) {
        return new MemoryPool(childLimit, childLimit <= limit ? this : null);
    }

    public long getLimit() {
        return limit;
    }

    /** Returns the reserved bytes, including those of caches. */
    public long getUsedBytes() {
        return usedBytes.get();
    }

    /** Returns the bytes that open queries have reserved. */
    public long getQueryBytes() {
        return usedBytes.get() - cachedBytes.get();
    }

    void addCachedBytes(long delta) {
        cachedBytes.addAndGet(delta);
    }

    /** Returns the reserved bytes that cannot be evicted. */
    public long getPinnedBytes() {
        return usedBytes.get() - evictableBytes;
    }

    public long getGrantedBytes() {
        return grantedBytes.get();
    }

    MemoryArbiter getArbiter() {
        return arbiter;
    }

    MemoryPool getRoot() {
        return parent == null ? this : parent.getRoot();
    }

    /** Returns whether the reservations of {@code pool} count against this pool. */
    boolean includes(MemoryPool pool) {
        return equals(pool) || (pool.parent != null && includes(pool.parent));
    }

    long getCommittedBytes() {
        return Math.max(grantedBytes.get(), getPinnedBytes());
    }

    /** Returns the bytes that optional work may take, which is negative if this pool or its parent is overcommitted. */
    public long getAvailableBytes() {
        long availableBytes = (long) (OPTIONAL_FRACTION * limit) - getCommittedBytes();
        availableBytes = waiterCount.get() > 0 ? Math.min(availableBytes, -1) : availableBytes;
        return parent == null ? availableBytes : Math.min(availableBytes, parent.getAvailableBytes());
    }

    boolean hasWaiters() {
        return waiterCount.get() > 0 || (parent != null && parent.hasWaiters());
    }

    void addWaiters(int delta) {
        waiterCount.addAndGet(delta);
    }

    void addGrantedBytes(long delta) {
        grantedBytes.addAndGet(delta);
        if (parent != null) {
            parent.addGrantedBytes(delta);
        }
    }

    /** Returns this pool or its parent if it cannot admit a grant of {@code bytes}, or null if both can. */
    @Nullable
    MemoryPool findPoolWithoutAdmission(long bytes) {
        if (getCommittedBytes() + bytes > ADMISSION_FRACTION * limit) {
            return this;
        }
        return parent == null ? null : parent.findPoolWithoutAdmission(bytes);
    }

    /** Returns this pool or its parent if {@code bytes} of evictable rows would exceed its spill threshold, or null. */
    @Nullable
    MemoryPool findPoolToSpill(long bytes) {
        if (usedBytes.get() + bytes > SPILL_FRACTION * limit) {
            return this;
        }
        return parent == null ? null : parent.findPoolToSpill(bytes);
    }

    /** Reserves {@code bytes} and returns null, or returns the pool, this one or its parent, that lacks the capacity. */
    @Nullable
    MemoryPool reserveOrFindExhaustedPool(long bytes) {
        MemoryPool exhaustedPool = null;
        if (usedBytes.addAndGet(bytes) > limit) {
            exhaustedPool = this;
        } else if (parent != null) {
            exhaustedPool = parent.reserveOrFindExhaustedPool(bytes);
        }
        if (exhaustedPool != null) {
            usedBytes.addAndGet(-bytes);
        }
        return exhaustedPool;
    }

    void release(long bytes) {
        usedBytes.addAndGet(-bytes);
        if (parent != null) {
            parent.release(bytes);
        }
    }

    /** Records that evicting {@code evictable} would release {@code bytes}. A size of 0 unregisters it. */
    public synchronized void setEvictableBytes(Evictable evictable, Evictable.Priority priority, long bytes) {
        Map<Evictable, Long> entries = requireNonNull(evictables.get(priority));
        Long previousBytes = bytes == 0 ? entries.remove(evictable) : entries.put(evictable, bytes);
        evictableBytes = evictableBytes + bytes - Objects.requireNonNullElse(previousBytes, 0L);
        if (parent != null) {
            parent.setEvictableBytes(evictable, priority, bytes);
        }
    }

    /** Evicts the oldest entry with {@code priority}, and returns whether there was one. */
    boolean evictOldest(Evictable.Priority priority) {
        Evictable oldest = findOldest(priority);
        if (oldest != null) {
            // Blocks if another thread is already evicting it.
            oldest.evict();
        }
        return oldest != null;
    }

    void evictCaches() {
        boolean hasEvicted = true;
        while (hasEvicted) {
            hasEvicted = evictOldest(Evictable.Priority.BUFFERS) || evictOldest(Evictable.Priority.METADATA);
        }
    }

    private synchronized @Nullable Evictable findOldest(Evictable.Priority priority) {
        Map<Evictable, Long> entries = requireNonNull(evictables.get(priority));
        return entries.isEmpty() ? null : entries.keySet().iterator().next();
    }

    public void addSuspendable(Suspendable suspendable) {
        suspendables.add(suspendable);
        if (parent != null) {
            parent.addSuspendable(suspendable);
        }
    }

    public void removeSuspendable(Suspendable suspendable) {
        suspendables.remove(suspendable);
        if (parent != null) {
            parent.removeSuspendable(suspendable);
        }
    }

    /** Suspends all streams that have been idle for {@code minIdleNanos}, and returns whether any released something. */
    boolean suspendStreams(long minIdleNanos) {
        boolean hasReleased = false;
        for (Suspendable suspendable : suspendables) {
            hasReleased |= suspendable.suspend(minIdleNanos);
        }
        return hasReleased;
    }
}

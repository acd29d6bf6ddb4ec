package io.parquetjdbc.runtime;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a thread does when its pool is short of memory: reclaim, wait or fail. It is thread-safe.
 *
 * <p>It knows which threads work for which query. A thread waits only while another one can make progress and so release memory.
 */
final class MemoryArbiter {
    /** A result that has been idle for this long is suspended before any query waits or spills. */
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Hides the moments in which work passes between threads, or a failed query has not yet released its memory. */
    private static final long DEADLOCK_CONFIRMATION_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A thread that waits in other code, as for a remote store, counts as running for this long. */
    private static final long STALL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** Idle results are suspended at the start of a pipeline if more than the limit divided by this is committed. */
    private static final int IDLE_MEMORY_DIVISOR = 4;

    /** Older waiters keep at most the limit divided by this for themselves, so that short queries pass a large one. */
    private static final int WAITER_PRIORITY_DIVISOR = 8;

    private final Map<Thread, QueryThread> threads = new ConcurrentHashMap<>();
    private final AtomicLong nextQueryId = new AtomicLong();

    private enum State {
        RUNNING,
        AWAITS_TASKS,
        AWAITS_GRANT,
        AWAITS_RESERVATION
    }

    private static final class QueryThread {
        final Thread thread = Thread.currentThread();
        final QueryContext query;
        volatile State state = State.RUNNING;
        volatile long requestedBytes;

        QueryThread(QueryContext query) {
            this.query = query;
        }

        boolean isRunning() {
            return state == State.RUNNING && !isBlocked();
        }

        /** A thread that is blocked on a monitor may depend on a waiter that holds it. */
        boolean isBlocked() {
            return thread.getState() == Thread.State.BLOCKED;
        }
    }

    long allocateQueryId() {
        return nextQueryId.getAndIncrement();
    }

    /** Registers the current thread as working for {@code query}, unless it is already registered, until the scope closes. */
    ThreadScope enterThread(QueryContext query) {
        Thread thread = Thread.currentThread();
        if (threads.containsKey(thread)) {
            return () -> {};
        }
        threads.put(thread, new QueryThread(query.getRoot()));
        return () -> threads.remove(thread);
    }

    /** Marks the current thread as waiting for other threads of its query, until the scope closes. */
    ThreadScope enterTaskWait() {
        QueryThread current = threads.get(Thread.currentThread());
        if (current == null) {
            return () -> {};
        }
        current.state = State.AWAITS_TASKS;
        return () -> current.state = State.RUNNING;
    }

    boolean hasThreads() {
        return !threads.isEmpty();
    }

    boolean hasThreads(QueryContext query) {
        for (QueryThread other : threads.values()) {
            if (other.query.getId() == query.getId()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the number of threads that work for queries with a blocking operator. */
    int countBufferingThreads() {
        int count = 0;
        for (QueryThread other : threads.values()) {
            count += other.query.hasBlockingOperator() && other.state != State.AWAITS_GRANT ? 1 : 0;
        }
        return count;
    }

    /** Returns the number of running queries that have a blocking operator. */
    int countBufferingQueries() {
        Set<QueryContext> queries = new HashSet<>();
        for (QueryThread other : threads.values()) {
            if (other.query.hasBlockingOperator()) {
                queries.add(other.query);
            }
        }
        return queries.size();
    }

    /** Grants {@code bytes} if they are available to optional work. */
    synchronized boolean tryGrant(MemoryPool pool, long bytes) {
        if (pool.getAvailableBytes() < bytes) {
            return false;
        }
        pool.addGrantedBytes(bytes);
        return true;
    }

    /** Grants {@code bytes}, after waiting until they fit or until no older query can release any. */
    void awaitGrant(QueryContext query, long bytes) {
        MemoryPool pool = query.budget();
        for (MemoryPool candidate : new MemoryPool[] {pool, pool.getRoot()}) {
            if (candidate.getCommittedBytes() > candidate.getLimit() / IDLE_MEMORY_DIVISOR) {
                candidate.suspendStreams(IDLE_NANOS);
            }
        }
        try (ThreadScope _ = enterThread(query);
                Waiter waiter = new Waiter(query, State.AWAITS_GRANT, bytes)) {
            for (MemoryPool fullPool = grantOrFindFullPool(query, bytes, false);
                    fullPool != null;
                    fullPool = grantOrFindFullPool(query, bytes, false)) {
                waiter.park(fullPool);
            }
        }
    }

    /** Grants {@code bytes} and returns true, unless {@link #awaitGrant} would wait. */
    boolean grantWithoutWaiting(QueryContext query, long bytes) {
        return grantOrFindFullPool(query, bytes, true) == null;
    }

    /** Grants {@code bytes} and returns null, or returns the pool that the caller must wait for. */
    private @Nullable MemoryPool grantOrFindFullPool(QueryContext query, long bytes, boolean canBackOff) {
        for (MemoryPool fullPool = admit(query, bytes); fullPool != null; fullPool = admit(query, bytes)) {
            if (fullPool.suspendStreams(IDLE_NANOS)) {
                continue;
            }
            if (hasPredecessor(query, fullPool, canBackOff) || !fullPool.suspendStreams(0)) {
                return tryOvercommit(query, bytes, fullPool, canBackOff) ? null : fullPool;
            }
        }
        return null;
    }

    /** Grants {@code bytes} if there is no thread to wait for. The reservations still enforce the limit, and an estimate is no reason to fail. */
    private synchronized boolean tryOvercommit(
            QueryContext query, long bytes, MemoryPool fullPool, boolean canBackOff) {
        if (hasPredecessor(query, fullPool, canBackOff)) {
            return false;
        }
        query.budget().addGrantedBytes(bytes);
        QueryThread current = threads.get(Thread.currentThread());
        if (current != null) {
            // Set under the lock, so that another waiter of the query does not overcommit too.
            current.state = State.RUNNING;
        }
        return true;
    }

    /** Grants {@code bytes} and returns null, or returns the pool that cannot admit them. */
    private synchronized @Nullable MemoryPool admit(QueryContext query, long bytes) {
        MemoryPool pool = query.budget();
        long awaitedBytes = 0;
        for (QueryThread other : threads.values()) {
            if (other.query.getId() < query.getId() && pool.includes(other.query.budget())) {
                awaitedBytes += other.requestedBytes;
            }
        }
        MemoryPool fullPool = pool.findPoolWithoutAdmission(
                bytes + Math.min(awaitedBytes, pool.getLimit() / WAITER_PRIORITY_DIVISOR));
        if (fullPool == null) {
            pool.addGrantedBytes(bytes);
        }
        return fullPool;
    }

    /**
     * Returns whether a grant for {@code query} should wait for another thread. The oldest query waits only for its own.
     *
     * @param canBackOff whether the caller releases its memory before it waits; a waiting reservation may need that memory
     */
    private boolean hasPredecessor(QueryContext query, MemoryPool fullPool, boolean canBackOff) {
        boolean isAnyRunning = false;
        boolean hasOlderReservation = false;
        for (QueryThread other : threads.values()) {
            if (other.thread.equals(Thread.currentThread()) || !fullPool.includes(other.query.budget())) {
                continue;
            }
            int ageOrder = Long.compare(other.query.getId(), query.getId());
            // The state is read once: a thread that starts to wait must count as running or as waiting.
            State state = other.state;
            boolean isRunning = state == State.RUNNING && !other.isBlocked();
            boolean precedesIfSameQuery = isRunning || (canBackOff && state == State.AWAITS_RESERVATION);
            if ((precedesIfSameQuery && ageOrder <= 0) || (state == State.AWAITS_GRANT && ageOrder < 0)) {
                return true;
            }
            isAnyRunning |= isRunning;
            hasOlderReservation |= state == State.AWAITS_RESERVATION && ageOrder < 0;
        }
        return isAnyRunning && hasOlderReservation;
    }

    /** Reserves {@code bytes} for rows that can spill, by evicting other rows if necessary. It does not wait. */
    boolean tryReserveEvictable(QueryContext query, long bytes) {
        MemoryPool pool = query.budget();
        for (MemoryPool fullPool = pool.findPoolToSpill(bytes);
                fullPool != null;
                fullPool = pool.findPoolToSpill(bytes)) {
            if (!reclaim(fullPool)) {
                return false;
            }
        }
        return query.reserveOrFindExhaustedPool(bytes) == null;
    }

    private static boolean reclaim(MemoryPool pool) {
        return pool.evictOldest(Evictable.Priority.BUFFERS)
                || pool.suspendStreams(IDLE_NANOS)
                || pool.evictOldest(Evictable.Priority.ROWS);
    }

    /** Reserves {@code bytes}, after reclaiming and waiting. Returns false if no thread can release enough. */
    boolean awaitReservation(QueryContext query, long bytes) {
        try (ThreadScope _ = enterThread(query);
                Waiter waiter = new Waiter(query, State.AWAITS_RESERVATION, bytes)) {
            return awaitReservation(query, bytes, waiter);
        }
    }

    private boolean awaitReservation(QueryContext query, long bytes, Waiter waiter) {
        long lastProgressNanos = System.nanoTime();
        long lastRunnableNanos = lastProgressNanos;
        for (MemoryPool fullPool = query.reserveOrFindExhaustedPool(bytes);
                fullPool != null;
                fullPool = query.reserveOrFindExhaustedPool(bytes)) {
            if (reclaim(fullPool) || fullPool.evictOldest(Evictable.Priority.METADATA)) {
                lastProgressNanos = System.nanoTime();
                continue;
            }
            long ownBytes = query.getReservedBytes();
            boolean dependsOnOwnThreads = ownBytes + bytes > fullPool.getLimit();
            boolean hasOtherThread = false;
            boolean isAnyRunning = false;
            long now = System.nanoTime();
            for (QueryThread other : threads.values()) {
                boolean isOwn = other.query.getId() == query.getId();
                if (other.thread.equals(Thread.currentThread())
                        || !(isOwn || (!dependsOnOwnThreads && fullPool.includes(other.query.budget())))) {
                    continue;
                }
                hasOtherThread = true;
                isAnyRunning |= other.isRunning();
                // In a deadlock the query with the most memory fails, and the others wait for that.
                boolean failsFirst =
                        !isOwn && other.state == State.AWAITS_RESERVATION && other.query.getReservedBytes() > ownBytes;
                lastProgressNanos = other.isRunning() || failsFirst ? now : lastProgressNanos;
                lastRunnableNanos = other.thread.getState() == Thread.State.RUNNABLE && other.state == State.RUNNING
                        ? now
                        : lastRunnableNanos;
            }
            // Streams that are in use lose work when they are suspended, so waiting comes first.
            if (!isAnyRunning && fullPool.suspendStreams(0)) {
                lastProgressNanos = System.nanoTime();
                continue;
            }
            if ((dependsOnOwnThreads && !hasOtherThread)
                    || now - lastProgressNanos > DEADLOCK_CONFIRMATION_NANOS
                    || now - lastRunnableNanos > STALL_TIMEOUT_NANOS) {
                return query.reserveOrFindExhaustedPool(bytes) == null;
            }
            waiter.park(fullPool);
        }
        return true;
    }

    /** Wakes the oldest query that waits for a grant. Other waiters poll. */
    void signalRelease() {
        QueryThread oldest = null;
        for (QueryThread other : threads.values()) {
            if (other.state == State.AWAITS_GRANT && (oldest == null || other.query.getId() < oldest.query.getId())) {
                oldest = other;
            }
        }
        if (oldest != null) {
            LockSupport.unpark(oldest.thread);
        }
    }

    /** The current thread's wait for memory. Other threads see it from the first {@link #park} until it closes. */
    private final class Waiter implements AutoCloseable {
        private final QueryThread current = requireNonNull(threads.get(Thread.currentThread()));
        private final QueryContext query;
        private final State state;
        private final long bytes;
        private @Nullable MemoryPool awaitedPool;

        Waiter(QueryContext query, State state, long bytes) {
            this.query = query;
            this.state = state;
            this.bytes = bytes;
        }

        void park(MemoryPool fullPool) {
            if (awaitedPool == null) {
                awaitedPool = fullPool;
                fullPool.addWaiters(1);
                current.requestedBytes = bytes;
                current.state = state;
            }
            LockSupport.parkNanos(this, POLL_NANOS);
            if (Thread.interrupted()) {
                throw ParallelTasks.createInterruptedError();
            }
            query.checkCancelled();
        }

        @Override
        public void close() {
            if (awaitedPool != null) {
                awaitedPool.addWaiters(-1);
                current.requestedBytes = 0;
                current.state = State.RUNNING;
                signalRelease();
            }
        }
    }
}

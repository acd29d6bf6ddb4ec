package io.parquetjdbc.runtime;

import io.parquetjdbc.crypto.Keyring;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The resources of one running query. It is thread-safe. Closing it releases the query's remaining memory and files.
 */
public final class QueryContext implements AutoCloseable {
    private static final int WORKING_MEMORY_DIVISOR = 12;
    private static final long MIN_SHARED_WORKING_BYTES = 512 << 10;

    /** The grant for a cursor whose source estimates less: its batches and expression results. */
    private static final long MIN_CURSOR_BYTES = 2 << 20;

    private static final int MIN_CURSOR_DIVISOR = 32;

    private final long id;
    private final ExecutionConfig config;
    private final CancellationToken cancellation;
    private final Set<Runnable> cleanupActions = ConcurrentHashMap.newKeySet();
    private final @Nullable QueryContext parent;
    private final Executor workerExecutor;
    private final LongAdder spilledBytes;
    private final LongAdder requestCount;
    private final LongAdder fetchedBytes;
    private final LongAdder rowsToRead;
    private final LongAdder rowsRead;
    private final LongAdder typedVariantValueCount;
    private volatile long reservedBytes;
    private long peakBytes;
    private @Nullable LongConsumer growthListener;
    private volatile boolean hasBlockingOperator;
    private volatile boolean closed;

    public QueryContext(ExecutionConfig config, CancellationToken cancellation) {
        this(config, cancellation, null, config.engine().getScheduler()::submit);
        config.engine().markActive();
    }

    private QueryContext(
            ExecutionConfig config,
            CancellationToken cancellation,
            @Nullable QueryContext parent,
            Executor workerExecutor) {
        this.id = parent == null ? config.memoryPool().getArbiter().allocateQueryId() : parent.id;
        this.config = config;
        this.cancellation = cancellation;
        this.parent = parent;
        this.workerExecutor = workerExecutor;
        this.spilledBytes = parent == null ? new LongAdder() : parent.spilledBytes;
        this.requestCount = parent == null ? new LongAdder() : parent.requestCount;
        this.fetchedBytes = parent == null ? new LongAdder() : parent.fetchedBytes;
        this.rowsToRead = parent == null ? new LongAdder() : parent.rowsToRead;
        this.rowsRead = parent == null ? new LongAdder() : parent.rowsRead;
        this.typedVariantValueCount = parent == null ? new LongAdder() : parent.typedVariantValueCount;
    }

    /** Creates a context in the default engine, for work outside a query. */
    public static QueryContext standalone() {
        return new QueryContext(ExecutionConfig.defaults(), new CancellationToken(null));
    }

    /** Creates a context with the same engine and keys, for clean-up that must run even if this query is cancelled or closed. */
    public QueryContext createDetached() {
        return new QueryContext(ExecutionConfig.of(getEngine()).withKeyring(getKeyring()), new CancellationToken(null));
    }

    /**
     * Creates a context for part of this query, with the same limits and counters. Closing it stops only that part, and releases
     * only its memory and files. It is closed with this context.
     *
     * @param childExecutor runs the tasks of the child's parallel loops and streams
     */
    public QueryContext createChild(Executor childExecutor) {
        QueryContext child = new QueryContext(config, cancellation, this, childExecutor);
        child.onClose(onClose(child::close));
        return child;
    }

    /** Returns the executor of this context's CPU-bound tasks. */
    public Executor getWorkerExecutor() {
        return workerExecutor;
    }

    public EngineContext getEngine() {
        return config.engine();
    }

    public TaskScheduler getScheduler() {
        return getEngine().getScheduler();
    }

    /** Returns the counter of requests sent to remote stores. */
    public LongAdder requests() {
        return requestCount;
    }

    public LongAdder fetchedBytes() {
        return fetchedBytes;
    }

    /** Returns the counter of the total rows in the scans that have started. */
    public LongAdder rowsToRead() {
        return rowsToRead;
    }

    public LongAdder rowsRead() {
        return rowsRead;
    }

    /** Returns the counter of the values in stored variants, such as dates, that were read as strings because JSON lacks their type. */
    public LongAdder typedVariantValues() {
        return typedVariantValueCount;
    }

    public CancellationToken cancellation() {
        return cancellation;
    }

    public int threads() {
        return config.threadCount();
    }

    public MemoryPool budget() {
        return config.memoryPool();
    }

    public long memoryLimit() {
        return budget().getLimit();
    }

    /**
     * Returns the maximum bytes of rows that one worker may buffer for one operator. Processing them needs several times as much
     * memory. The workers of all queries share the pool, so the value changes: read it again for each buffer.
     */
    public long workingBytes() {
        getRoot().hasBlockingOperator = true;
        long sharedBytes = budget().getRoot().getLimit()
                / WORKING_MEMORY_DIVISOR
                / Math.max(1, budget().getArbiter().countBufferingThreads());
        // Only the pool's threads and the caller can run at once, however many the connection allows.
        int workerCount = Math.min(threads(), getScheduler().getThreadCount() + 1);
        return Math.min(
                Math.max(MIN_SHARED_WORKING_BYTES, sharedBytes), memoryLimit() / WORKING_MEMORY_DIVISOR / workerCount);
    }

    /** Returns this query's equal part of the limit, for a buffer that all its workers fill. It changes like {@link #workingBytes}. */
    public long getFairShareBytes() {
        getRoot().hasBlockingOperator = true;
        return Math.min(
                memoryLimit(),
                budget().getRoot().getLimit()
                        / Math.max(1, budget().getArbiter().countBufferingQueries()));
    }

    /** Returns the bytes that {@link #tryAcquireGrant} could grant now. */
    public long getAvailableBytes() {
        return Math.max(0, budget().getAvailableBytes());
    }

    /** Returns whether buffers should be flushed rather than grown. It is cheap enough to call for each batch. */
    public boolean isMemoryLow() {
        return budget().getAvailableBytes() < 0;
    }

    /** Returns whether a thread waits for memory, or a new query would have to. Optional workers then stop. */
    public boolean isMemoryExhausted() {
        return budget().hasWaiters() || budget().findPoolWithoutAdmission(0) != null;
    }

    /** Returns a grant for work that the query cannot do without. It may wait for older queries, so hold no lock. */
    public MemoryGrant acquireGrant(long bytes) {
        budget().getArbiter().awaitGrant(this, bytes);
        return new MemoryGrant(this, bytes);
    }

    /** Returns a grant for optional work, or null if memory is short. It neither waits nor reclaims. */
    public @Nullable MemoryGrant tryAcquireGrant(long bytes) {
        return budget().getArbiter().tryGrant(budget(), bytes) ? new MemoryGrant(this, bytes) : null;
    }

    /** Returns the size of the grant for one cursor of {@code source}. */
    public long getCursorGrantBytes(BatchSource source) {
        return Math.max(source.getCursorBytes(), Math.min(MIN_CURSOR_BYTES, memoryLimit() / MIN_CURSOR_DIVISOR));
    }

    /** Registers the current thread as working for this query, so that threads that need memory wait for it. Scopes may nest. */
    public ThreadScope enterThread() {
        getEngine().markActive();
        return budget().getArbiter().enterThread(this);
    }

    /** Returns whether no thread is working for this query, as when its result awaits the application. */
    public boolean isIdle() {
        return !budget().getArbiter().hasThreads(this);
    }

    /** Returns the context of the whole query, which outlives its children. */
    public QueryContext getRoot() {
        return parent == null ? this : parent.getRoot();
    }

    /** Returns a number that is smaller for an older query. */
    long getId() {
        return id;
    }

    boolean hasBlockingOperator() {
        return hasBlockingOperator;
    }

    long getReservedBytes() {
        return getRoot().reservedBytes;
    }

    public synchronized long peakMemory() {
        return peakBytes;
    }

    /** Returns the keys of encrypted files, or null if the connection has none. */
    public @Nullable Keyring getKeyring() {
        return config.keyring();
    }

    public Path spillDirectory() {
        return config.spillDirectory();
    }

    public LongAdder spilledBytes() {
        return spilledBytes;
    }

    /** Throws if the query was cancelled, timed out or closed. */
    public void checkCancelled() {
        cancellation.throwIfCancelled();
        getEngine().checkOpen();
        if (closed) {
            throw new ParquetException(ErrorCode.CANCELLED, "The query was closed");
        }
    }

    public boolean uses(OptimizationFlag optimization) {
        return !config.disabledOptimizations().contains(optimization);
    }

    /** Creates an empty reservation. {@code purpose} completes the error message "Not enough memory to". */
    public MemoryReservation reserve(String purpose) {
        return new MemoryReservation(this, purpose);
    }

    /** Sets the listener that receives this context's total before one of its reservations grows. It may throw. */
    void setGrowthListener(LongConsumer listener) {
        growthListener = listener;
    }

    void reportGrowth(long addedBytes) {
        if (growthListener != null) {
            growthListener.accept(reservedBytes + addedBytes);
        }
    }

    /** Reserves {@code bytes} and returns null, or returns the pool that lacks the capacity. */
    synchronized @Nullable MemoryPool reserveOrFindExhaustedPool(long bytes) {
        if (closed) {
            return null;
        }
        MemoryPool exhaustedPool =
                parent == null ? budget().reserveOrFindExhaustedPool(bytes) : parent.reserveOrFindExhaustedPool(bytes);
        if (exhaustedPool == null) {
            reservedBytes = reservedBytes + bytes;
            peakBytes = Math.max(peakBytes, reservedBytes);
        }
        return exhaustedPool;
    }

    synchronized void release(long bytes) {
        if (closed) {
            return;
        }
        if (parent == null) {
            budget().release(bytes);
        } else {
            parent.release(bytes);
        }
        reservedBytes = reservedBytes - bytes;
    }

    /**
     * Registers {@code action} to run once when the query closes, or immediately if it is already closed.
     *
     * @return a callback that runs {@code action} early
     */
    public Runnable onClose(Runnable action) {
        cleanupActions.add(action);
        if (closed) {
            runCleanupAction(action);
        }
        return () -> runCleanupAction(action);
    }

    private void runCleanupAction(Runnable action) {
        if (cleanupActions.remove(action)) {
            action.run();
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            release(reservedBytes);
            closed = true;
        }
        cleanupActions.forEach(this::runCleanupAction);
    }
}

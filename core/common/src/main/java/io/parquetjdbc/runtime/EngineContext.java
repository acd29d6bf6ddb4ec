package io.parquetjdbc.runtime;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Owns the resources that queries share: threads, the memory pool and caches. Engines share none of them with each
 * other.
 *
 * <p>It is thread-safe. Its threads are daemon threads that terminate when idle, so an unclosed engine does not prevent
 * JVM exit.
 */
public final class EngineContext implements AutoCloseable {
    private static final EngineContext DEFAULT = new EngineContext(
            Runtime.getRuntime().availableProcessors(), Runtime.getRuntime().maxMemory() / 2);

    private final TaskScheduler scheduler;
    private final MemoryPool memoryPool;
    private final Map<Component<?>, Object> components = new ConcurrentHashMap<>();
    private final AtomicBoolean activityFlag = new AtomicBoolean();
    private volatile boolean closed;

    /**
     * The key of a cache or another shared object that a module keeps in each engine. Keys are compared by identity.
     *
     * @param <T> a thread-safe type
     */
    public static final class Component<T> {
        private final Function<MemoryPool, T> factory;

        private Component(Function<MemoryPool, T> factory) {
            this.factory = factory;
        }

        /** Creates a key whose {@code factory} runs once for each engine, on first use, with the engine's memory pool. */
        public static <T> Component<T> of(Function<MemoryPool, T> factory) {
            return new Component<>(factory);
        }
    }

    /**
     * Creates an engine.
     *
     * @param threadCount the number of worker threads
     * @param memoryLimit the bytes of heap that its queries may reserve together
     */
    public EngineContext(int threadCount, long memoryLimit) {
        this(new TaskScheduler(threadCount, /* hasWorkers= */ true), memoryLimit);
    }

    private EngineContext(TaskScheduler scheduler, long memoryLimit) {
        this.scheduler = scheduler;
        this.memoryPool = MemoryPool.of(memoryLimit);
    }

    /** Creates an engine that uses the algorithms for {@code threadCount} threads, but runs them on the calling thread alone. */
    public static EngineContext createWithoutWorkers(int threadCount, long memoryLimit) {
        return new EngineContext(new TaskScheduler(threadCount, /* hasWorkers= */ false), memoryLimit);
    }

    /**
     * Returns the engine of all connections that do not specify one. It has one thread per core and half of the heap.
     */
    public static EngineContext getDefault() {
        return DEFAULT;
    }

    public TaskScheduler getScheduler() {
        return scheduler;
    }

    public MemoryPool getMemoryPool() {
        return memoryPool;
    }

    /** Returns a flag that is set whenever a query starts or resumes. Background work clears it, and stops once it is set. */
    public AtomicBoolean getActivityFlag() {
        return activityFlag;
    }

    void markActive() {
        // The read keeps the cache line shared between workers.
        if (!activityFlag.get()) {
            activityFlag.set(true);
        }
    }

    /** Returns whether any thread is working for a query. A result that awaits the application has none. */
    public boolean hasRunningQuery() {
        return memoryPool.getArbiter().hasThreads();
    }

    /** Returns this engine's instance of a component. */
    @SuppressWarnings("unchecked")
    public <T> T get(Component<T> component) {
        Object instance = components.get(component);
        if (instance == null) {
            checkOpen();
            instance = components.computeIfAbsent(component, key -> key.factory.apply(memoryPool));
        }
        return (T) instance;
    }

    void checkOpen() {
        if (closed) {
            throw new ParquetException(ErrorCode.CANCELLED, "The engine context is closed");
        }
    }

    /**
     * Cancels the engine's queries and drops its caches. Its threads terminate once they are idle.
     *
     * @throws IllegalStateException for the default engine, which other connections in the JVM use
     */
    @Override
    public void close() {
        if (equals(DEFAULT)) {
            throw new IllegalStateException("The default engine context cannot be closed");
        }
        closed = true;
        components.clear();
        memoryPool.evictCaches();
    }
}

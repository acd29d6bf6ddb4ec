package io.parquetjdbc.session.warmup;

import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a workload on one low-priority daemon thread while an engine is idle and has open connections, until its time
 * budget is spent. Any query of the engine cancels the current step. Thread-safe.
 */
public final class IdleWarmup {
    /** Longer than the gaps between the statements of a script, and shorter than a person's pauses. */
    private static final Duration IDLE_DELAY = Duration.ofMillis(300);

    private static final Duration TIME_BUDGET = Duration.ofSeconds(14);

    /** Loads no class of the workload until the first idle period. */
    private static final IdleWarmup DEFAULT =
            new IdleWarmup(EngineContext.getDefault(), IDLE_DELAY, TIME_BUDGET, () -> new WarmupWorkload());

    /** Work that can be divided into short steps. Only the warm-up thread calls it. */
    interface Workload {
        /** Returns the heap that a step may need. */
        long getMemoryLimit();

        /** Runs the next step, and returns early once {@code cancelFlag} is set. */
        void runStep(AtomicBoolean cancelFlag);

        /** Releases the memory that the next step can recreate. */
        void releaseCaches();
    }

    private final EngineContext engine;
    private final Duration idleDelay;
    private final Supplier<Workload> workloadFactory;
    private long remainingNanos;
    private int connectionCount;
    private @Nullable Thread thread;

    IdleWarmup(EngineContext engine, Duration idleDelay, Duration timeBudget, Supplier<Workload> workloadFactory) {
        this.engine = engine;
        this.idleDelay = idleDelay;
        this.remainingNanos = timeBudget.toNanos();
        this.workloadFactory = workloadFactory;
    }

    /**
     * Starts the JVM's warm-up, unless it is running or its budget is spent. An application that supplies its own
     * {@code connectionEngine} controls all threads and memory, and gets no warm-up.
     *
     * @return an idempotent action that the connection runs when it closes
     */
    public static Runnable registerConnection(EngineContext connectionEngine) {
        return connectionEngine.equals(DEFAULT.engine) ? DEFAULT.registerConnection() : () -> {};
    }

    @SuppressWarnings("ThreadPriorityCheck") // The priority is only a hint; the activity flag makes the thread yield.
    synchronized Runnable registerConnection() {
        connectionCount++;
        if (thread == null && remainingNanos > 0) {
            thread =
                    new Thread(null, this::runThread, "parquet-warmup", 0, /* inheritInheritableThreadLocals= */ false);
            thread.setDaemon(true);
            thread.setPriority(Thread.MIN_PRIORITY);
            thread.setContextClassLoader(IdleWarmup.class.getClassLoader());
            thread.start();
        }
        AtomicBoolean isRegistered = new AtomicBoolean(true);
        return () -> {
            if (isRegistered.getAndSet(false)) {
                unregisterConnection();
            }
        };
    }

    private synchronized void unregisterConnection() {
        if (--connectionCount == 0) {
            engine.getActivityFlag().set(true);
            LockSupport.unpark(thread);
        }
    }

    private void runThread() {
        try {
            Workload workload = null;
            while (awaitIdle()) {
                workload = workload != null ? workload : workloadFactory.get();
                runWhileIdle(workload);
            }
        } catch (RuntimeException e) {
            stopPermanently();
            TraceEventType.logWarning("The JIT warm-up failed; queries are not affected", e);
        } catch (LinkageError e) {
            // The application has closed the class loader.
            stopPermanently();
        }
    }

    /** Waits until no query has run for {@code idleDelay}. Returns false if the thread must end. */
    private boolean awaitIdle() {
        AtomicBoolean activityFlag = engine.getActivityFlag();
        while (!tryEndThread()) {
            activityFlag.set(engine.hasRunningQuery());
            LockSupport.parkNanos(idleDelay.toNanos());
            if (Thread.currentThread().isInterrupted()) {
                stopPermanently();
                return false;
            } else if (!activityFlag.get() && !engine.hasRunningQuery() && hasConnections()) {
                return true;
            }
        }
        return false;
    }

    private void runWhileIdle(Workload workload) {
        AtomicBoolean activityFlag = engine.getActivityFlag();
        // The workload has a pool of its own, so it needs heap that the engine's pool does not use.
        while (!activityFlag.get()
                && hasBudget()
                && engine.getMemoryPool().getAvailableBytes() >= workload.getMemoryLimit()) {
            long startNanos = System.nanoTime();
            TraceEventType.runUntraced(() -> workload.runStep(activityFlag));
            spendBudget(System.nanoTime() - startNanos);
        }
        workload.releaseCaches();
    }

    private synchronized boolean tryEndThread() {
        if (!hasConnections() || !hasBudget()) {
            thread = null;
        }
        return thread == null;
    }

    private synchronized boolean hasConnections() {
        return connectionCount > 0;
    }

    private synchronized boolean hasBudget() {
        return remainingNanos > 0;
    }

    private synchronized void spendBudget(long nanos) {
        remainingNanos -= nanos;
    }

    private synchronized void stopPermanently() {
        remainingNanos = 0;
        thread = null;
    }
}

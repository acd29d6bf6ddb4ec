package io.parquetjdbc.runtime;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The thread pools of one engine. Their daemon threads terminate after two idle seconds.
 *
 * <p>A pool may be saturated, so a caller that needs the result of a task must be able to run the task itself.
 */
public final class TaskScheduler {
    /** The maximum number of threads that one parallel loop may block on storage I/O. */
    static final int IO_PARALLELISM = 64;

    private final ThreadPoolExecutor workerPool;
    private final ThreadPoolExecutor ioPool = createPool("io", 2 * IO_PARALLELISM);

    /** If {@code hasWorkers} is false, the pool discards CPU-bound tasks, like one that is always saturated. */
    TaskScheduler(int threadCount, boolean hasWorkers) {
        workerPool = createPool("worker", threadCount);
        if (!hasWorkers) {
            workerPool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
            workerPool.shutdown();
        }
    }

    private static ThreadPoolExecutor createPool(String name, int threadCount) {
        AtomicInteger createdCount = new AtomicInteger();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threadCount, threadCount, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread =
                            new Thread(null, task, "parquet-" + name + "-" + createdCount.incrementAndGet(), 0, false);
                    thread.setDaemon(true);
                    thread.setContextClassLoader(TaskScheduler.class.getClassLoader());
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public int getThreadCount() {
        return workerPool.getMaximumPoolSize();
    }

    /** Submits a CPU-bound task. */
    public void submit(Runnable task) {
        workerPool.execute(task);
    }

    /** Submits an I/O-bound task. */
    public void submitIo(Runnable task) {
        ioPool.execute(task);
    }

    /** Removes the queued submissions of {@code task}, which would keep its data reachable while the pool is busy. */
    void removeQueuedTask(Runnable task) {
        workerPool.getQueue().removeIf(task::equals);
    }
}

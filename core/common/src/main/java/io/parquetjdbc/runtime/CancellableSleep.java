package io.parquetjdbc.runtime;

import java.util.concurrent.TimeUnit;

/** A delay that ends early if its query is cancelled or its thread is interrupted. */
public final class CancellableSleep {
    private static final long POLL_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private CancellableSleep() {}

    /** Sleeps for {@code durationNanos} if that is positive. Polls {@code cancellationCheck}, which throws to end the sleep. */
    public static void sleepNanos(long durationNanos, Runnable cancellationCheck) {
        long deadlineNanos = System.nanoTime() + durationNanos;
        for (long remainingNanos = durationNanos;
                remainingNanos > 0;
                remainingNanos = deadlineNanos - System.nanoTime()) {
            cancellationCheck.run();
            try {
                TimeUnit.NANOSECONDS.sleep(Math.min(remainingNanos, POLL_INTERVAL_NANOS));
            } catch (InterruptedException _) {
                throw ParallelTasks.createInterruptedError();
            }
        }
    }
}

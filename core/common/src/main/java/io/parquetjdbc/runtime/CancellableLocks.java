package io.parquetjdbc.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/** Acquires locks that another query may hold for a long time. */
public final class CancellableLocks {
    private static final int POLL_MILLIS = 20;

    private CancellableLocks() {}

    /** Waits for {@code lock}, and throws if {@code context} is cancelled or times out first. An interrupt does not end the wait, and stays set. */
    public static void acquireLock(Lock lock, QueryContext context) {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    if (lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                        return;
                    }
                } catch (InterruptedException e) {
                    wasInterrupted = true;
                    continue;
                }
                context.checkCancelled();
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

package io.parquetjdbc.runtime;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Releases the memory and files of result sets and record streams that were garbage-collected without being closed. Their
 * reservations in the shared memory pool would otherwise leak. It runs at the start of each statement or stream, so it
 * needs no thread.
 */
public final class LeakedResultCleaner {
    private static final ReferenceQueue<Object> COLLECTED_RESULTS = new ReferenceQueue<>();
    private static final Map<Reference<?>, Runnable> CLOSE_ACTIONS = new ConcurrentHashMap<>();

    private LeakedResultCleaner() {}

    /** Returns a view of {@code rows} that {@link #closeLeakedResults} closes if {@code result} is garbage-collected first. */
    public static BatchStream registerResult(Object result, BatchStream rows) {
        return rows.thenClosing(registerCloseAction(result, rows::close));
    }

    /**
     * Makes {@link #closeLeakedResults} run {@code closeAction}, which must not refer to {@code result}, if {@code result} is
     * garbage-collected.
     *
     * @return a callback that cancels the registration
     */
    public static Runnable registerCloseAction(Object result, Runnable closeAction) {
        Reference<Object> reference = new PhantomReference<>(result, COLLECTED_RESULTS);
        CLOSE_ACTIONS.put(reference, closeAction);
        return () -> CLOSE_ACTIONS.remove(reference);
    }

    public static void closeLeakedResults() {
        for (Reference<?> result = COLLECTED_RESULTS.poll(); result != null; result = COLLECTED_RESULTS.poll()) {
            Runnable closeAction = CLOSE_ACTIONS.remove(result);
            if (closeAction != null) {
                closeAction.run();
            }
        }
    }
}

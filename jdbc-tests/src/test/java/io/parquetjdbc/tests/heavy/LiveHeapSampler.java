package io.parquetjdbc.tests.heavy;

import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** Runs full collections at intervals, and records the largest heap that one has left. */
final class LiveHeapSampler implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 700;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final LongAccumulator peakBytes = new LongAccumulator(Math::max, 0);

    LiveHeapSampler() {
        ScheduledFuture<?> _ =
                timer.scheduleWithFixedDelay(this::takeSample, INTERVAL_MILLIS, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /**
     * Returns the heap that the last full collection left. The old pool's own collection usage would not do: a later mixed or
     * concurrent collection overwrites it with a figure that includes garbage.
     */
    long takeSample() {
        System.gc();
        long liveBytes = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                .filter(collector -> collector.getName().equals("G1 Old Generation"))
                .findFirst()
                .orElseThrow()
                .getLastGcInfo()
                .getMemoryUsageAfterGc()
                .get("G1 Old Gen")
                .getUsed();
        peakBytes.accumulate(liveBytes);
        return liveBytes;
    }

    long getPeakBytes() {
        return peakBytes.get();
    }

    @Override
    public void close() {
        timer.close();
    }
}

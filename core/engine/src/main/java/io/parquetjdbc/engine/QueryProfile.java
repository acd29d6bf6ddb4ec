package io.parquetjdbc.engine;

import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.stream.ForwardingSource;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.vector.Batch;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The row count and elapsed time of each operator in one execution. Times are summed over threads. */
public final class QueryProfile {
    private final Map<PlanNode, OperatorMetrics> metricsByNode = Collections.synchronizedMap(new IdentityHashMap<>());

    /** How an operator consumes its input, which determines the operator to which time is attributed. */
    enum InputMode {
        /** The operator calls the input from its cursor, so the input's time is subtracted from the operator's. */
        PULLS,
        /** The operator is a sink: the time between calls to the input is attributed to it. */
        DRAINS,
        /** The input runs independently, and the operator only waits for its batches. */
        WAITS
    }

    private static final class OperatorMetrics {
        final LongAdder rowCount = new LongAdder();
        final LongAdder elapsedNanos = new LongAdder();

        @Nullable
        PlannedScan scan;
    }

    private OperatorMetrics getMetrics(PlanNode plan) {
        return metricsByNode.computeIfAbsent(plan, key -> new OperatorMetrics());
    }

    void recordScan(PlanNode.Scan plan, PlannedScan scan, long elapsedNanos) {
        getMetrics(plan).scan = scan;
        getMetrics(plan).elapsedNanos.add(elapsedNanos);
    }

    /** Returns false if {@code plan} never ran, or was fused into its parent. */
    boolean hasRun(PlanNode plan) {
        return metricsByNode.containsKey(plan);
    }

    long getRowCount(PlanNode plan) {
        return getMetrics(plan).rowCount.sum();
    }

    long getElapsedNanos(PlanNode plan) {
        return getMetrics(plan).elapsedNanos.sum();
    }

    /** Returns the provider's report of what {@code plan} read and skipped, which is empty if it did not run. */
    List<String> formatScanMetrics(PlanNode.Scan plan) {
        PlannedScan scan = hasRun(plan) ? getMetrics(plan).scan : null;
        return scan == null ? List.of() : scan.formatMetrics();
    }

    BatchSource measureSource(PlanNode plan, PlanNode consumer, InputMode inputMode, BatchSource source) {
        OperatorMetrics metrics = getMetrics(plan);
        OperatorMetrics consumerMetrics = getMetrics(consumer);
        return new ForwardingSource() {
            @Override
            public BatchSource input() {
                return source;
            }

            @Override
            public void release() {
                source.release();
            }

            @Override
            public BatchCursor newCursor() {
                // A limit only waits for its input, whose time is measured separately.
                return new TimedCursor(
                        source.newCursor(), metrics, !(plan instanceof PlanNode.Limit), consumerMetrics, inputMode);
            }
        };
    }

    private static final class TimedCursor implements BatchCursor {
        private final BatchCursor cursor;
        private final OperatorMetrics metrics;
        private final boolean recordsTime;
        private final OperatorMetrics consumerMetrics;
        private final InputMode inputMode;
        private long lastNanos = System.nanoTime();

        TimedCursor(
                BatchCursor cursor,
                OperatorMetrics metrics,
                boolean recordsTime,
                OperatorMetrics consumerMetrics,
                InputMode inputMode) {
            this.cursor = cursor;
            this.metrics = metrics;
            this.recordsTime = recordsTime;
            this.consumerMetrics = consumerMetrics;
            this.inputMode = inputMode;
        }

        private long restartTimer() {
            long previousNanos = lastNanos;
            lastNanos = System.nanoTime();
            return lastNanos - previousNanos;
        }

        private void beginCall() {
            long consumerNanos = restartTimer();
            consumerMetrics.elapsedNanos.add(inputMode == InputMode.DRAINS ? consumerNanos : 0);
        }

        private void endCall() {
            long callNanos = restartTimer();
            metrics.elapsedNanos.add(recordsTime ? callNanos : 0);
            consumerMetrics.elapsedNanos.add(inputMode == InputMode.PULLS ? -callNanos : 0);
        }

        @Override
        public void openSplit(int splitIndex) {
            beginCall();
            cursor.openSplit(splitIndex);
            endCall();
        }

        @Override
        public @Nullable Batch next() {
            beginCall();
            Batch batch = cursor.next();
            metrics.rowCount.add(batch == null ? 0 : batch.size());
            endCall();
            return batch;
        }

        @Override
        public void suspend() {
            cursor.suspend();
        }

        @Override
        public void close() {
            beginCall();
            cursor.close();
        }
    }
}

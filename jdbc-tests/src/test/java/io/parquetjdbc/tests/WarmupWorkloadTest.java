package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.session.warmup.WarmupWorkload;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WarmupWorkloadTest {
    /** A step throws if its statement fails. The default covers the tables and each query template. */
    private static final int STEP_COUNT = Integer.getInteger("rounds", 45);

    @Test
    void runsOutsideDefaultEngineAndSurvivesCancellation() {
        WarmupWorkload workload = new WarmupWorkload();
        long reservedBytes = EngineContext.getDefault().getMemoryPool().getPinnedBytes();
        workload.runStep(new AtomicBoolean(true));
        workload.releaseCaches();
        for (int i = 0; i < STEP_COUNT; i++) {
            workload.runStep(new AtomicBoolean());
        }
        assertThat(EngineContext.getDefault().getMemoryPool().getPinnedBytes()).isLessThanOrEqualTo(reservedBytes);
        workload.releaseCaches();
    }
}

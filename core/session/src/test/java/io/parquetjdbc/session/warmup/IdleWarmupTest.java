package io.parquetjdbc.session.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class IdleWarmupTest {
    private final EngineContext engine = new EngineContext(1, 8 << 20);
    private final BlockingQueue<Thread> startedSteps = new LinkedBlockingQueue<>();
    private final BlockingQueue<Thread> cacheReleases = new LinkedBlockingQueue<>();

    /** Each step lasts until it is cancelled. */
    private IdleWarmup createWarmup(Duration timeBudget, long memoryLimit) {
        return new IdleWarmup(engine, Duration.ofMillis(1), timeBudget, () -> new IdleWarmup.Workload() {
            @Override
            public long getMemoryLimit() {
                return memoryLimit;
            }

            @Override
            public void runStep(AtomicBoolean cancelFlag) {
                startedSteps.add(Thread.currentThread());
                while (!cancelFlag.get()) {
                    LockSupport.parkNanos(100_000);
                }
            }

            @Override
            public void releaseCaches() {
                cacheReleases.add(Thread.currentThread());
            }
        });
    }

    private QueryContext startQuery() {
        return new QueryContext(ExecutionConfig.of(engine), new CancellationToken(null));
    }

    @Test
    void yieldsToQueryAndResumesAfterIt() throws Exception {
        Runnable closeAction = createWarmup(Duration.ofHours(1), 0).registerConnection();
        Thread thread = startedSteps.take();
        assertThat(thread.isDaemon()).isTrue();
        try (QueryContext query = startQuery();
                ThreadScope _ = query.enterThread()) {
            cacheReleases.take();
            // A step may have started and been cancelled between the creation of the query and its thread scope.
            startedSteps.poll(20, TimeUnit.MILLISECONDS);
            assertThat(startedSteps.poll(50, TimeUnit.MILLISECONDS)).isNull();
        }
        assertThat(startedSteps.take()).isSameAs(thread);
        closeAction.run();
        thread.join();
    }

    @Test
    void endsWithLastConnectionAndResumesWithNext() throws Exception {
        IdleWarmup warmup = createWarmup(Duration.ofHours(1), 0);
        Runnable firstCloseAction = warmup.registerConnection();
        Runnable secondCloseAction = warmup.registerConnection();
        Thread thread = startedSteps.take();
        firstCloseAction.run();
        firstCloseAction.run();
        assertThat(thread.join(Duration.ofMillis(50))).isFalse();
        secondCloseAction.run();
        thread.join();

        Runnable thirdCloseAction = warmup.registerConnection();
        assertThat(startedSteps.take()).isNotSameAs(thread);
        thirdCloseAction.run();
    }

    @Test
    void neverRestartsOnceBudgetIsSpent() throws Exception {
        IdleWarmup warmup = createWarmup(Duration.ofNanos(1), 0);
        warmup.registerConnection();
        Thread thread = startedSteps.take();
        startQuery().close();
        thread.join();

        warmup.registerConnection();
        assertThat(startedSteps.poll(50, TimeUnit.MILLISECONDS)).isNull();
    }

    @Test
    void runsNoStepWithoutFreeMemory() throws Exception {
        Runnable closeAction = createWarmup(Duration.ofHours(1), 16 << 20).registerConnection();
        cacheReleases.take();
        closeAction.run();
        assertThat(startedSteps).isEmpty();
    }
}

package io.parquetjdbc.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedBatchStreamTest {
    private static final int BATCHES_PER_SPLIT = 30;
    private static final int CONVERSION_MEMORY_LIMIT = 32 << 20;

    private final AtomicInteger producedBatchCount = new AtomicInteger();
    private final AtomicInteger openCursorCount = new AtomicInteger();
    private final AtomicInteger suspensionCount = new AtomicInteger();
    private MemoryPool memoryPool = MemoryPool.of(4 << 20);
    private final CancellationToken cancellation = new CancellationToken(null);

    /** Creates a source that fills each batch with its index, and throws at {@code failingBatchIndex}. */
    private BatchSource createSource(int splitCount, long failingBatchIndex) {
        return new BatchSource() {
            @Override
            public int splitCount() {
                return splitCount;
            }

            @Override
            public BatchCursor newCursor() {
                openCursorCount.incrementAndGet();
                return new BatchCursor() {
                    private final LongVector vector = new LongVector();
                    private long nextBatchIndex;
                    private long endBatchIndex;

                    @Override
                    public void openSplit(int splitIndex) {
                        nextBatchIndex = (long) splitIndex * BATCHES_PER_SPLIT;
                        endBatchIndex = nextBatchIndex + BATCHES_PER_SPLIT;
                    }

                    @Override
                    public Batch next() {
                        if (nextBatchIndex == endBatchIndex) {
                            return null;
                        } else if (nextBatchIndex == failingBatchIndex) {
                            throw ParquetException.corrupt("batch " + failingBatchIndex);
                        }
                        producedBatchCount.incrementAndGet();
                        vector.reset(Batch.MAX_ROWS);
                        Arrays.fill(vector.values(), nextBatchIndex++);
                        return new Batch(Batch.MAX_ROWS, vector);
                    }

                    @Override
                    public void suspend() {
                        suspensionCount.incrementAndGet();
                        Arrays.fill(vector.values(), -1);
                    }

                    @Override
                    public void close() {
                        openCursorCount.decrementAndGet();
                    }
                };
            }
        };
    }

    private static long getBatchIndex(Batch batch) {
        return ((LongVector) batch.column(0)).values()[Batch.MAX_ROWS - 1];
    }

    private QueryContext createContext(int threadCount) {
        return new QueryContext(
                ExecutionConfig.defaults().withThreads(threadCount).withMemoryPool(memoryPool), cancellation);
    }

    private void awaitCursorsClosed() throws InterruptedException {
        for (int attempt = 0; openCursorCount.get() > 0 && attempt < 10_000; attempt++) {
            Thread.sleep(1);
        }
        assertThat(openCursorCount).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void returnsBatchesInOrderWithinMemoryLimit(int threadCount) throws InterruptedException {
        QueryContext context = createContext(threadCount);
        BatchStream stream = new OrderedBatchStream(createSource(40, -1), context);
        for (long expected = 0; expected < 40 * BATCHES_PER_SPLIT; expected++) {
            assertThat(getBatchIndex(stream.next())).isEqualTo(expected);
        }
        assertThat(stream.next()).isNull();
        assertThat(context.peakMemory()).isBetween(1L, memoryPool.getLimit() / 2);
        assertThat(memoryPool.getQueryBytes()).isZero();
        awaitCursorsClosed();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void resumesAfterEachSuspensionWithBatchesBoundedInBytes(int threadCount) {
        try (QueryContext context = createContext(threadCount)) {
            OrderedBatchStream stream =
                    new OrderedBatchStream(createSource(3, -1), new BatchLimits(16 << 10, 0), context);
            for (long index = 0; index < 2 * 3 * BATCHES_PER_SPLIT; index++) {
                Batch batch = stream.next();
                stream.suspend(0);
                assertThat(batch.size()).isEqualTo(Batch.MAX_ROWS / 2);
                assertThat(((LongVector) batch.column(0)).values()[batch.size() - 1])
                        .isEqualTo(index / 2);
            }
            assertThat(stream.next()).isNull();
            assertThat(suspensionCount).hasPositiveValue();
            assertThat(context.spilledBytes().sum()).isPositive();
        }
    }

    @Test
    void anotherQueryTakesAllMemoryButTheBatchOfAnIdleStream() {
        ExecutionConfig config = ExecutionConfig.defaults().withThreads(2).withMemoryPool(memoryPool);
        try (QueryContext idleQuery = new QueryContext(config, cancellation);
                QueryContext otherQuery = new QueryContext(config, cancellation)) {
            BatchStream stream = new OrderedBatchStream(createSource(4, -1), idleQuery);
            assertThat(getBatchIndex(stream.next())).isZero();
            while (producedBatchCount.get() < 8) {
                Thread.onSpinWait();
            }
            try (MemoryReservation memory = otherQuery.reserve("hold rows")) {
                memory.resize(memoryPool.getLimit() - Long.BYTES * Batch.MAX_ROWS);
            }
            for (long expected = 1; expected < 4 * BATCHES_PER_SPLIT; expected++) {
                assertThat(getBatchIndex(stream.next())).isEqualTo(expected);
            }
        }
    }

    @Test
    void abandonedStreamReleasesWorkersAndBoundsReadAhead() throws InterruptedException {
        List<BatchStream> abandoned = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            abandoned.add(new OrderedBatchStream(
                    createSource(1000, -1),
                    new QueryContext(
                            ExecutionConfig.defaults().withThreads(4).withMemoryPool(MemoryPool.of(4 << 20)),
                            cancellation)));
            assertThat(getBatchIndex(abandoned.get(i).next())).isZero();
        }
        CountDownLatch taskCompleted = new CountDownLatch(1);
        EngineContext.getDefault().getScheduler().submit(taskCompleted::countDown);
        assertThat(taskCompleted.await(30, TimeUnit.SECONDS)).isTrue();
        abandoned.forEach(BatchStream::close);
        awaitCursorsClosed();
        assertThat(producedBatchCount.get()).isLessThan(20 * 50);
    }

    @Test
    void throwsFailureAfterPrecedingBatches() throws InterruptedException {
        BatchStream stream = new OrderedBatchStream(createSource(10, 35), createContext(4));
        for (long expected = 0; expected < 35; expected++) {
            assertThat(getBatchIndex(stream.next())).isEqualTo(expected);
        }
        assertThatThrownBy(stream::next).hasMessage("batch 35");
        awaitCursorsClosed();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8})
    void returnsEachConversionWithItsBatchAndIgnoresFailedOnes(int threadCount) {
        memoryPool = MemoryPool.of(CONVERSION_MEMORY_LIMIT);
        ReadAheadConverter converter = new ReadAheadConverter();
        converter.start(batch -> {
            if (getBatchIndex(batch) % 3 == 0) {
                throw ParquetException.corrupt("conversion");
            }
            return new Object[] {getBatchIndex(batch)};
        });
        try (QueryContext context = createContext(threadCount);
                OrderedBatchStream stream =
                        new OrderedBatchStream(createSource(100_000, -1), BatchLimits.BULK, converter, context)) {
            int convertedCount = 0;
            for (long expected = 0; convertedCount < 100; expected++) {
                assertThat(getBatchIndex(stream.next())).isEqualTo(expected);
                if (converter.getCurrentObjects() != null) {
                    assertThat(converter.getCurrentObjects()).containsExactly(expected);
                    convertedCount++;
                }
                if (expected % 50 == 49) {
                    stream.suspend(0);
                }
                LockSupport.parkNanos(100_000);
            }
        }
    }

    @Test
    void neitherWaitsForAConversionNorOverwritesItsBatch() {
        CompletableFuture<Long> initialIndex = new CompletableFuture<>();
        CompletableFuture<Long> finalIndex = new CompletableFuture<>();
        CompletableFuture<Void> streamEnd = new CompletableFuture<>();
        memoryPool = MemoryPool.of(CONVERSION_MEMORY_LIMIT);
        ReadAheadConverter converter = new ReadAheadConverter();
        converter.start(batch -> {
            initialIndex.complete(getBatchIndex(batch));
            streamEnd.join();
            finalIndex.complete(getBatchIndex(batch));
            return new Object[batch.size()];
        });
        try (QueryContext context = createContext(2)) {
            BatchStream stream = new OrderedBatchStream(createSource(4, -1), BatchLimits.BULK, converter, context);
            stream.next();
            initialIndex.orTimeout(30, TimeUnit.SECONDS).join();
            for (long expected = 1; expected < 4 * BATCHES_PER_SPLIT; expected++) {
                assertThat(getBatchIndex(stream.next())).isEqualTo(expected);
                assertThat(converter.getCurrentObjects()).isNull();
            }
            assertThat(stream.next()).isNull();
        } finally {
            streamEnd.complete(null);
        }
        assertThat(finalIndex.join()).isEqualTo(initialIndex.join());
    }

    @Test
    void anotherQueryTakesTheMemoryOfBufferedConversions() {
        AtomicInteger conversionCount = new AtomicInteger();
        memoryPool = MemoryPool.of(CONVERSION_MEMORY_LIMIT);
        ReadAheadConverter converter = new ReadAheadConverter();
        converter.start(batch -> new Object[] {conversionCount.incrementAndGet()});
        try (QueryContext idleQuery = createContext(2);
                QueryContext otherQuery = createContext(2);
                BatchStream stream =
                        new OrderedBatchStream(createSource(4, -1), BatchLimits.BULK, converter, idleQuery);
                MemoryReservation memory = otherQuery.reserve("hold rows")) {
            stream.next();
            while (conversionCount.get() < 2) {
                Thread.onSpinWait();
            }
            assertThat(memory.tryResize(memoryPool.getLimit() - Long.BYTES * Batch.MAX_ROWS))
                    .isTrue();
        }
    }

    @Test
    void drainStopsOnFailureOrCancellation() {
        QueryContext context = createContext(4);
        assertThatThrownBy(() -> ParallelTasks.drain(createSource(10, 35), context, () -> batch -> {}))
                .hasMessage("batch 35");
        assertThatThrownBy(() ->
                        ParallelTasks.drain(createSource(1000, -1), context, () -> batch -> cancellation.cancel()))
                .hasMessageContaining("cancelled");
        assertThat(openCursorCount).hasValue(0);
    }
}

package io.parquetjdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets the idle workers of one {@link OrderedBatchStream} convert the rows of buffered batches to objects.
 *
 * <p>A conversion is speculative. The consumer never waits for one, and converts a batch itself if no result is ready. It
 * therefore also raises every error, when it reaches the rows. The stream calls the package-private methods with its
 * monitor held.
 */
public final class ReadAheadConverter {
    /** The consumer would reach a nearer batch before its conversion ends. */
    private static final int MIN_DISTANCE = 3;

    /** More objects would leave the CPU cache, and be copied by each garbage collection. */
    private static final int MAX_DISTANCE = 8;

    /** An estimate, since objects cannot be measured: a map entry of two short strings is this much larger than its rows. */
    private static final int OBJECT_BYTES_PER_FLAT_BYTE = 8;

    private static final long MAX_OBJECT_BYTES = 16 << 20;

    /** A small heap is collected so often that copying the objects costs what the workers save. */
    private static final int MEMORY_LIMIT_DIVISOR = 64;

    private final Map<BufferedBatch, Conversion> conversions = new HashMap<>();
    private @Nullable Function<Batch, Object[]> function;

    /** The conversion of the batch that the consumer holds. One that was unfinished is discarded. */
    private @Nullable Conversion currentConversion;

    /** Starts to apply {@code threadSafeFunction} to batches. It returns an object for each row. */
    public synchronized void start(Function<Batch, Object[]> threadSafeFunction) {
        function = threadSafeFunction;
    }

    /** Returns the objects of the batch that the stream returned last, or null if the consumer must convert it. */
    public synchronized Object @Nullable [] getCurrentObjects() {
        return currentConversion == null ? null : currentConversion.objects;
    }

    /** Returns the first batch of {@code splits} that a worker should convert, or null if there is none. */
    synchronized @Nullable BufferedBatch findCandidate(Iterable<SplitBuffer> splits) {
        int distance = 0;
        for (SplitBuffer split : splits) {
            for (BufferedBatch batch : split.batches) {
                if (function == null || distance > MAX_DISTANCE) {
                    return null;
                } else if (distance++ >= MIN_DISTANCE && batch.getRows() != null && !conversions.containsKey(batch)) {
                    return batch;
                }
            }
        }
        return null;
    }

    /** Returns a task that converts the next candidate, or null if there is none. */
    synchronized @Nullable Runnable claimConversion(Iterable<SplitBuffer> splits, QueryContext context) {
        BufferedBatch batch = findCandidate(splits);
        if (batch == null) {
            return null;
        }
        Conversion conversion = new Conversion(requireNonNull(function), requireNonNull(batch.getRows()), context);
        conversions.put(batch, conversion);
        return conversion;
    }

    /** Notes that the consumer takes {@code batch}. Returns whether a worker still reads it, which forbids its reuse. */
    synchronized boolean advanceTo(BufferedBatch batch) {
        if (currentConversion != null) {
            currentConversion.discard();
        }
        currentConversion = conversions.remove(batch);
        if (currentConversion == null || currentConversion.isFinished()) {
            return false;
        }
        currentConversion.discard();
        return true;
    }

    /** Drops the results for all buffered batches, including those of running conversions. Returns whether that released memory. */
    synchronized boolean discardBufferedResults() {
        boolean hasReleased = false;
        for (Conversion conversion : conversions.values()) {
            hasReleased |= conversion.discard();
        }
        return hasReleased;
    }

    synchronized void close() {
        discardBufferedResults();
        if (currentConversion != null) {
            currentConversion.discard();
        }
    }

    /** Its worker owns {@code memory} until it is finished. The converter's monitor guards the other fields. */
    private final class Conversion implements Runnable {
        private final Function<Batch, Object[]> batchFunction;
        private final QueryContext context;
        private final MemoryReservation memory;
        private @Nullable Batch rows;
        private Object @Nullable [] objects;
        private boolean isDiscarded;

        Conversion(Function<Batch, Object[]> batchFunction, Batch rows, QueryContext context) {
            this.batchFunction = batchFunction;
            this.rows = rows;
            this.context = context;
            this.memory = context.reserve("convert rows to objects");
        }

        @Override
        public void run() {
            Object[] result = tryConvert(requireNonNull(rows));
            synchronized (ReadAheadConverter.this) {
                rows = null;
                objects = result;
                if (isDiscarded || result == null) {
                    discard();
                }
            }
        }

        private Object @Nullable [] tryConvert(Batch batch) {
            try {
                long bytes = OBJECT_BYTES_PER_FLAT_BYTE * batch.getFlatBytes(0, batch.size());
                long maxBytes = Math.min(MAX_OBJECT_BYTES, context.memoryLimit() / MEMORY_LIMIT_DIVISOR);
                return bytes <= Math.min(maxBytes, context.getAvailableBytes()) && memory.tryAddEvictable(bytes)
                        ? batchFunction.apply(batch)
                        : null;
            } catch (RuntimeException | Error e) {
                // The consumer fails in the same way if it reaches the row.
                return null;
            }
        }

        boolean isFinished() {
            return rows == null;
        }

        /** Returns whether it released memory. */
        boolean discard() {
            boolean hasObjects = objects != null;
            isDiscarded = true;
            objects = null;
            if (isFinished()) {
                memory.close();
            }
            return hasObjects;
        }
    }
}

package io.parquetjdbc.buffer;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Temporary storage that is deleted when it or its query is closed. A large one is striped over several files, so that threads rarely
 * wait for each other. Thread-safe.
 */
public final class SpillFile {
    private static final int MAX_STRIPE_COUNT = 8;

    /** Another stripe is used after each this many bytes, so that a small spill needs one file descriptor. */
    private static final long BYTES_PER_NEW_STRIPE = 4 << 20;

    /** A position has the index of its stripe above this many bits of offset. */
    private static final int OFFSET_BIT_COUNT = 56;

    private final QueryContext context;
    private final Set<SpillableRun> runs = ConcurrentHashMap.newKeySet();
    private final Runnable closeAction;

    private final SpillStripe[] stripes;
    private final AtomicLong totalBytes = new AtomicLong();
    private final AtomicInteger writeCount = new AtomicInteger();

    private volatile @Nullable RowBuffer lastPrototype;
    private volatile boolean closed;

    public SpillFile(QueryContext context) {
        this.context = context;
        this.stripes = new SpillStripe[Math.min(MAX_STRIPE_COUNT, context.threads())];
        for (int i = 0; i < stripes.length; i++) {
            stripes[i] = new SpillStripe(context);
        }
        this.closeAction = context.onClose(this::releaseResources);
    }

    /** Returns a copy of {@code rows} as a spillable run. */
    public SpillableRun addRun(RowBuffer rows) {
        return addRun(rows, null);
    }

    /** Like {@link #addRun(RowBuffer)}, in {@code order}, which is a permutation of the row indexes, unless it is null. */
    public SpillableRun addRun(RowBuffer rows, int @Nullable [] order) {
        SpillableRun run = new SpillableRun(rows, order, this, context);
        runs.add(run);
        run.reserveOrSpill();
        if (isClosed()) {
            run.release();
        }
        return run;
    }

    /** Writes {@code rows} to this file without reserving memory, and returns them as a run. */
    public SpillableRun addSpilledRun(RowBuffer rows) {
        SpillableRun run = new SpillableRun(rows, null, this, context);
        run.evict();
        return run;
    }

    /** Releases the memory of {@code run}, which will not be read again. Its blocks on disk remain until the file is closed. */
    public void removeRun(SpillableRun run) {
        runs.remove(run);
        run.release();
    }

    /** Returns an empty buffer with the layout of {@code rows}. Runs share it, since it is large for thousands of columns. */
    RowBuffer getPrototype(RowBuffer rows) {
        RowBuffer prototype = lastPrototype;
        if (prototype == null || !prototype.hasSameLayout(rows)) {
            prototype = rows.createEmpty();
            lastPrototype = prototype;
        }
        return prototype;
    }

    boolean isClosed() {
        return closed;
    }

    /** Appends the remaining {@code bytes}, and returns their position. */
    public long appendBytes(ByteBuffer bytes) {
        long stripeCount = Math.min(stripes.length, 1 + totalBytes.getAndAdd(bytes.remaining()) / BYTES_PER_NEW_STRIPE);
        int stripeIndex = Math.floorMod(writeCount.getAndIncrement(), (int) stripeCount);
        context.spilledBytes().add(bytes.remaining());
        try (TraceEventType.Span span =
                TraceEventType.SPILL.startSpan(context.spillDirectory().toString())) {
            span.add(bytes.remaining());
            return (long) stripeIndex << OFFSET_BIT_COUNT | stripes[stripeIndex].appendBytes(bytes);
        } catch (IOException e) {
            throw translateException(e);
        }
    }

    /** Returns the {@code count} bytes at {@code position}, in native byte order. */
    public ByteBuffer readBytes(long position, int count) {
        byte[] bytes = new byte[count];
        try {
            stripes[(int) (position >>> OFFSET_BIT_COUNT)].readBytes(position & ~(-1L << OFFSET_BIT_COUNT), bytes);
            return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        } catch (IOException e) {
            throw translateException(e);
        }
    }

    private ParquetException translateException(IOException cause) {
        return isClosed()
                ? new ParquetException(ErrorCode.CANCELLED, "The query was cancelled", cause)
                : new ParquetException(
                        ErrorCode.DISK_FULL,
                        "The query does not fit in memory and cannot spill to " + context.spillDirectory() + " ("
                                + cause + "). Free some disk space, or set spillDirectory or memoryLimit",
                        cause);
    }

    /** Releases all runs of this file, in memory and on disk. */
    public void close() {
        closeAction.run();
    }

    private void releaseResources() {
        closed = true;
        runs.forEach(SpillableRun::release);
        runs.clear();
        IOException failure = null;
        for (SpillStripe stripe : stripes) {
            try {
                stripe.close();
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw translateException(failure);
        }
    }
}

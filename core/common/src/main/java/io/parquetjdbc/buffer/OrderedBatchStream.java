package io.parquetjdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CallerRunsQueue;
import io.parquetjdbc.runtime.MemoryGrant;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.Suspendable;
import io.parquetjdbc.runtime.ThreadScope;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Returns the batches of a source to one consumer in order, while workers read ahead.
 *
 * <p>A slot consists of a cursor and its current split. Slots are not bound to threads: a worker, or the consumer when
 * it would otherwise wait, reads one batch in the earliest slot that has buffer capacity. A slot without capacity is
 * not a ready task, so a slow consumer or an abandoned stream occupies no thread.
 *
 * <p>Only the consumer waits for a grant, and only for the batch that it needs. Read-ahead stops when memory is short, and any query
 * may then suspend the stream. Nothing is reserved while the monitor is held, since reserving may suspend other streams.
 */
public final class OrderedBatchStream extends CallerRunsQueue<Runnable> implements BatchStream, Suspendable {
    private static final long BUFFER_BYTES_PER_SLOT = 16 << 20;
    /** The read-ahead limit for the split being consumed, which keeps its batches in the CPU cache. */
    private static final int MAX_HEAD_BATCH_COUNT = 16;

    private final int splitCount;
    private final List<Integer> barriers;
    private final QueryContext context;
    private final @Nullable ReadAheadConverter converter;
    private final long grantBytes;
    private final long bufferLimit;
    private final int maxWorkerCount;
    private final List<CursorSlot> slots = new ArrayList<>();
    private final Deque<SplitBuffer> startedSplits = new ArrayDeque<>();
    private final Deque<BufferedBatch> recycledBatches = new ArrayDeque<>();
    private final Runnable unregisterAction;
    private @Nullable SpillFile spillFile;
    private int nextSplitIndex;
    private long bufferedBytes;
    private boolean closed;

    /** The memory of the batch that the consumer holds. */
    private @Nullable BufferedBatch borrowedBatch;

    private boolean isBorrowedBatchShared;

    /** Only the consumer uses it. */
    private final Map<Integer, DictionaryVector> dictionaryViews = new HashMap<>();

    private volatile long idleSinceNanos = System.nanoTime();

    public OrderedBatchStream(BatchSource source, QueryContext context) {
        this(source, BatchLimits.BULK, context);
    }

    public OrderedBatchStream(BatchSource source, BatchLimits limits, QueryContext context) {
        this(source, limits, null, context);
    }

    /** @param converter gives tasks to the workers that have nothing to read */
    public OrderedBatchStream(
            BatchSource source, BatchLimits limits, @Nullable ReadAheadConverter converter, QueryContext context) {
        super(context);
        this.converter = converter;
        this.splitCount = source.splitCount();
        this.barriers = source.getBarriers();
        this.context = context;
        this.grantBytes = context.getCursorGrantBytes(source);
        int slotCount = Math.min(splitCount, context.threads());
        for (int i = 0; i < slotCount; i++) {
            slots.add(new CursorSlot(source, limits, context));
        }
        maxWorkerCount = Math.min(slotCount, context.threads() - 1);
        bufferLimit = Math.min(context.memoryLimit() / 8, BUFFER_BYTES_PER_SLOT * slotCount);
        context.budget().addSuspendable(this);
        unregisterAction = context.onClose(() -> context.budget().removeSuspendable(this));
    }

    @Override
    public @Nullable Batch next() {
        try (ThreadScope _ = context.enterThread()) {
            BufferedBatch batch = takeBatch();
            if (batch == null) {
                return null;
            }
            Batch rows = batch.borrow();
            synchronized (this) {
                borrowedBatch = batch;
                if (closed) {
                    releaseBorrowedBatch();
                }
            }
            return createView(rows);
        } finally {
            idleSinceNanos = System.nanoTime();
        }
    }

    private @Nullable BufferedBatch takeBatch() {
        while (true) {
            context.checkCancelled();
            CursorSlot slot;
            synchronized (this) {
                if (isBorrowedBatchShared) {
                    releaseBorrowedBatch();
                } else if (borrowedBatch != null) {
                    recycledBatches.push(borrowedBatch.recycle());
                    borrowedBatch = null;
                }
                SplitBuffer head = findHeadSplit();
                if (closed || (head == null && nextSplitIndex == splitCount)) {
                    close();
                    return null;
                }
                if (head != null && !head.batches.isEmpty()) {
                    return removeBatch(head);
                }
                if (head != null && head.failure != null) {
                    close();
                    throw ParallelTasks.rethrow(head.failure);
                }
                slot = claimSlot(true);
                if (slot == null) {
                    awaitProgress();
                    continue;
                }
                if (slot.grant != null) {
                    startWorkers();
                }
            }
            advanceSlot(slot);
        }
    }

    /** Returns the first split that is unfinished or has a buffered batch or a failure, or null if there is none. */
    private @Nullable SplitBuffer findHeadSplit() {
        SplitBuffer head = startedSplits.peek();
        while (head != null && head.finished && head.batches.isEmpty() && head.failure == null) {
            startedSplits.remove();
            head = startedSplits.peek();
        }
        return head;
    }

    private BufferedBatch removeBatch(SplitBuffer head) {
        BufferedBatch next = head.batches.remove();
        bufferedBytes -= next.getReservedBytes();
        // A short result needs no worker. For a long result, workers are started once per several batches.
        boolean isShort = splitCount == 1 && (head.finished || (next.getRowCount() < Batch.MAX_ROWS / 8));
        if (!isShort && head.batches.size() <= MAX_HEAD_BATCH_COUNT / 2) {
            startWorkers();
        }
        if (converter != null) {
            isBorrowedBatchShared = converter.advanceTo(next);
            if (getWorkerCount() < context.threads() - 1 && converter.findCandidate(startedSplits) != null) {
                startWorker(context.getWorkerExecutor());
            }
        }
        return next;
    }

    /**
     * Wraps dictionary columns in reused vectors. Each owns the buffer that it is flattened into, so reuse keeps that
     * buffer in the CPU cache.
     */
    private Batch createView(Batch batch) {
        Vector[] columns = new Vector[batch.columnCount()];
        for (int i = 0; i < columns.length; i++) {
            if (batch.column(i) instanceof DictionaryVector copy) {
                columns[i] = dictionaryViews
                        .computeIfAbsent(i, _ -> DictionaryVector.constant(copy.dictionary(), 0))
                        .set(copy.dictionary(), copy.ids(), copy.size(), copy.mayHaveNulls());
            } else {
                columns[i] = batch.column(i);
                dictionaryViews.remove(i);
            }
        }
        return new Batch(batch.size(), columns);
    }

    private synchronized BufferedBatch takeEmptyBatch() {
        return recycledBatches.isEmpty() ? new BufferedBatch(context) : recycledBatches.pop();
    }

    private void startWorkers() {
        for (int slotIndex = 0; slotIndex < slots.size() && getWorkerCount() < maxWorkerCount; slotIndex++) {
            if (canAdvance(slots.get(slotIndex), false)) {
                startWorker(context.getWorkerExecutor());
            }
        }
    }

    private boolean canAdvance(CursorSlot slot, boolean isConsumer) {
        SplitBuffer split = slot.split;
        if (closed || slot.running || (split == null && !canStartSplit())) {
            return false;
        }
        SplitBuffer head = findHeadSplit();
        if (isConsumer && (head == null || split == head)) {
            return true;
        }
        // A suspended stream stays suspended until its consumer returns.
        if (context.isMemoryExhausted()
                || (slot.grant == null && (!hasGrant() || context.getAvailableBytes() < grantBytes))) {
            return false;
        }
        if (split != null && split == head) {
            return split.batches.isEmpty()
                    || (split.batches.size() < MAX_HEAD_BATCH_COUNT && bufferedBytes < 2 * bufferLimit);
        }
        return head == null || (bufferedBytes < bufferLimit && head.failure == null);
    }

    private boolean canStartSplit() {
        if (!barriers.isEmpty() && barriers.contains(nextSplitIndex)) {
            return startedSplits.stream().allMatch(split -> split.finished);
        }
        return nextSplitIndex < splitCount;
    }

    private boolean hasGrant() {
        for (CursorSlot slot : slots) {
            if (slot.grant != null) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected @Nullable Runnable claimTask() {
        CursorSlot slot = claimSlot(false);
        if (slot != null) {
            return () -> advanceSlot(slot);
        }
        return converter == null ? null : converter.claimConversion(startedSplits, context);
    }

    @Override
    protected void runTask(Runnable task) {
        task.run();
    }

    /** Claims the slot with the earliest split. Only a slot that the consumer needs may lack its grant. */
    private @Nullable CursorSlot claimSlot(boolean isConsumer) {
        CursorSlot earliest = null;
        for (CursorSlot slot : slots) {
            if (canAdvance(slot, isConsumer) && (earliest == null || getRank(slot) < getRank(earliest))) {
                earliest = slot;
            }
        }
        if (earliest == null) {
            return null;
        }
        SplitBuffer head = findHeadSplit();
        if (earliest.grant == null && !(isConsumer && (head == null || earliest.split == head))) {
            earliest.grant = context.tryAcquireGrant(grantBytes);
            if (earliest.grant == null) {
                return null;
            }
        }
        earliest.running = true;
        if (earliest.split == null) {
            SplitBuffer split = new SplitBuffer(nextSplitIndex++);
            earliest.assignSplit(split);
            startedSplits.add(split);
        }
        return earliest;
    }

    /** Orders slots by split. For a new split, a slot that has a grant comes first. */
    private long getRank(CursorSlot slot) {
        if (slot.split != null) {
            return slot.split.index;
        }
        return nextSplitIndex + (slot.grant == null ? 1L : 0L);
    }

    private void advanceSlot(CursorSlot slot) {
        SplitBuffer split = requireNonNull(slot.split);
        Throwable failure = null;
        BufferedBatch batch = null;
        try {
            if (slot.grant == null) {
                acquireGrant(slot);
            }
            batch = slot.readBatch(split.index, this::takeEmptyBatch);
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        synchronized (this) {
            slot.running = false;
            notifyAll();
            if (batch == null) {
                finishSplit(slot, failure);
            } else if (closed) {
                batch.release();
                slot.close();
            } else {
                bufferedBytes += batch.getReservedBytes();
                split.batches.add(batch);
            }
        }
    }

    private void acquireGrant(CursorSlot slot) {
        MemoryGrant grant = context.acquireGrant(grantBytes);
        synchronized (this) {
            slot.grant = grant;
            startWorkers();
        }
    }

    private void finishSplit(CursorSlot slot, @Nullable Throwable failure) {
        SplitBuffer split = requireNonNull(slot.split);
        split.finished = true;
        split.failure = failure;
        slot.split = null;
        if (failure != null) {
            nextSplitIndex = splitCount;
        }
        if (closed || nextSplitIndex == splitCount || context.isMemoryExhausted()) {
            slot.close();
        }
    }

    @Override
    public boolean suspend(long minIdleNanos) {
        if (minIdleNanos > 0 && (System.nanoTime() - idleSinceNanos < minIdleNanos || !context.isIdle())) {
            return false;
        }
        synchronized (this) {
            boolean hasReleased =
                    (converter != null && converter.discardBufferedResults()) || !recycledBatches.isEmpty();
            releaseRecycledBatches();
            try {
                for (CursorSlot slot : slots) {
                    if (!slot.running && slot.grant != null) {
                        slot.suspend(this::getSpillFile);
                        hasReleased = true;
                    }
                }
                for (SplitBuffer split : startedSplits) {
                    for (BufferedBatch batch : split.batches) {
                        long bytes = batch.getReservedBytes();
                        if (bytes > 0) {
                            batch.spill(getSpillFile());
                            bufferedBytes -= bytes;
                            hasReleased = true;
                        }
                    }
                }
            } catch (ParquetException e) {
                // The spill file cannot be written. The rows are still in memory, and the caller belongs to another
                // query.
                return hasReleased;
            }
            return hasReleased;
        }
    }

    /** Suspends the stream for its consumer, which no longer uses the last batch. */
    public synchronized void suspendAndReleaseBatch() {
        releaseBorrowedBatch();
        dictionaryViews.clear();
        suspend(0);
    }

    private void releaseBorrowedBatch() {
        if (borrowedBatch != null) {
            borrowedBatch.release();
            borrowedBatch = null;
        }
    }

    private SpillFile getSpillFile() {
        if (spillFile == null) {
            spillFile = new SpillFile(context);
        }
        return spillFile;
    }

    private void releaseRecycledBatches() {
        recycledBatches.forEach(BufferedBatch::release);
        recycledBatches.clear();
    }

    /** Does not wait for a running slot, which its worker closes. The last batch stays valid. */
    @Override
    public synchronized void close() {
        closed = true;
        unregisterAction.run();
        removeQueuedWorkers();
        startedSplits.forEach(split -> split.batches.forEach(BufferedBatch::release));
        startedSplits.clear();
        if (converter != null) {
            converter.close();
        }
        releaseRecycledBatches();
        releaseBorrowedBatch();
        notifyAll();
        for (CursorSlot slot : slots) {
            if (!slot.running) {
                slot.close();
            }
        }
        if (spillFile != null) {
            spillFile.close();
        }
    }
}

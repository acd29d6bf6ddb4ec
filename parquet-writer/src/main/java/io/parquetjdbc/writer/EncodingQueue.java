package io.parquetjdbc.writer;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.runtime.CallerRunsQueue;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.writer.column.ChunkEncoder;
import io.parquetjdbc.writer.column.EncodedChunk;
import io.parquetjdbc.writer.format.FileEncryptor;
import io.parquetjdbc.writer.schema.LeafColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A queue of row groups being encoded into pages. Each leaf column of a row group is one task. */
final class EncodingQueue extends CallerRunsQueue<EncodingQueue.Task> implements AutoCloseable {
    /** Each encoder retains buffers as large as its largest chunk, so the available memory bounds the number of workers. */
    private static final long BUDGET_PER_WORKER = 32 << 20;

    private static final String PURPOSE = "encode a row group";

    private final FileWriteSpec spec;
    private final @Nullable FileEncryptor encryptor;
    private final String location;
    private final QueryContext context;

    /** Owns the memory of the tasks, so that closing the queue releases it without waiting for them. */
    private final QueryContext taskContext;

    private final Deque<Job> jobs = new ArrayDeque<>();
    private final Deque<Task> tasks = new ArrayDeque<>();
    private final Deque<ReservedEncoder> idleEncoders = new ArrayDeque<>();

    /** The bytes retained by the encoders and by their encoded chunks. */
    private long workingBytes;

    private @Nullable Throwable failure;
    private int addedRowGroupCount;
    private boolean closed;

    /** A row group to encode. {@code chunks} is complete once {@code pendingChunkCount} is 0, and has null for copied leaves. */
    static final class Job {
        final RowGroupBuffer buffer;
        final @Nullable EncodedChunk[] chunks;
        private final List<MemoryReservation> chunkReservations = new ArrayList<>();
        private final int rowGroupOrdinal;
        private int pendingChunkCount;

        private Job(RowGroupBuffer buffer, int leafCount, int rowGroupOrdinal) {
            this.rowGroupOrdinal = rowGroupOrdinal;
            this.buffer = buffer;
            this.chunks = new EncodedChunk[leafCount];
        }
    }

    record Task(Job job, int leafIndex) {}

    private record ReservedEncoder(ChunkEncoder encoder, MemoryReservation memory) {
        void close() {
            encoder.close();
            memory.close();
        }
    }

    EncodingQueue(FileWriteSpec spec, @Nullable FileEncryptor encryptor, String location, QueryContext context) {
        super(context);
        this.spec = spec;
        this.encryptor = encryptor;
        this.location = location;
        this.context = context;
        this.taskContext = context.createChild(context.getWorkerExecutor());
    }

    synchronized void add(RowGroupBuffer buffer) {
        Job job = new Job(buffer, spec.getLeafRequests().size(), addedRowGroupCount++);
        jobs.add(job);
        // Start the largest columns first, so that the last task to finish is a short one.
        IntStream.range(0, job.chunks.length)
                .filter(leafIndex -> buffer.isFilled(
                        spec.getLeafRequests().get(leafIndex).leaf().columnIndex()))
                .boxed()
                .sorted(Comparator.comparingLong(leafIndex -> -buffer.getColumn(
                                spec.getLeafRequests().get(leafIndex).leaf().columnIndex())
                        .getRetainedBytes()))
                .forEach(leafIndex -> {
                    job.pendingChunkCount++;
                    tasks.add(new Task(job, leafIndex));
                });
        while (getWorkerCount() < Math.min(getThreadCount() - 1, tasks.size())) {
            startWorker(context.getScheduler()::submit);
        }
    }

    /** Returns the maximum number of threads that encode concurrently, including the calling thread. */
    int getThreadCount() {
        return (int) Math.min(context.threads(), 1 + context.getAvailableBytes() / BUDGET_PER_WORKER);
    }

    synchronized int size() {
        return jobs.size();
    }

    synchronized long getRetainedBytes() {
        return workingBytes
                + jobs.stream().mapToLong(job -> job.buffer.getRetainedBytes()).sum();
    }

    /**
     * Removes and returns the oldest job, or returns null if there is none or it is incomplete. The caller closes its
     * buffer.
     */
    synchronized @Nullable Job poll() {
        if (failure != null) {
            throw ParallelTasks.rethrow(failure);
        } else if (jobs.isEmpty() || jobs.element().pendingChunkCount > 0) {
            return null;
        }
        Job job = jobs.remove();
        for (MemoryReservation chunkMemory : job.chunkReservations) {
            workingBytes -= chunkMemory.getReservedBytes();
            chunkMemory.close();
        }
        return job;
    }

    /** Runs tasks until the oldest job is complete, then removes and returns that job. */
    Job take() {
        while (true) {
            context.checkCancelled();
            Task task;
            synchronized (this) {
                Job completedJob = poll();
                if (completedJob != null) {
                    return completedJob;
                }
                task = claimTask();
                if (task == null) {
                    awaitProgress();
                    continue;
                }
            }
            runTask(task);
        }
    }

    @Override
    protected @Nullable Task claimTask() {
        return tasks.poll();
    }

    @Override
    protected void runTask(Task task) {
        ChunkEncoder.Request request = spec.getLeafRequests().get(task.leafIndex());
        ReservedEncoder encoder = takeIdleEncoder();
        MemoryReservation chunkMemory = taskContext.reserve(PURPOSE);
        try {
            if (encoder == null) {
                encoder = new ReservedEncoder(
                        new ChunkEncoder(spec.getOptions().compression, spec.getOptions().pageRows, taskContext),
                        taskContext.reserve(PURPOSE));
            }
            ModuleCipher cipher =
                    encryptor == null ? null : encryptor.findChunkCipher(task.job().rowGroupOrdinal, task.leafIndex());
            EncodedChunk chunk = encoder.encoder()
                    .encode(task.job().buffer.getColumn(request.leaf().columnIndex()), request, cipher, chunkMemory);
            // Reserving may wait, so it precedes the monitor.
            long previousBytes = encoder.memory().getReservedBytes();
            encoder.memory().resize(encoder.encoder().getRetainedBytes());
            completeTask(task, chunk, chunkMemory, encoder, encoder.memory().getReservedBytes() - previousBytes);
        } catch (RuntimeException | Error e) {
            recordFailure(e, request.leaf());
            chunkMemory.close();
            if (encoder != null) {
                encoder.close();
            }
        }
    }

    private synchronized @Nullable ReservedEncoder takeIdleEncoder() {
        return idleEncoders.poll();
    }

    private synchronized void completeTask(
            Task task, EncodedChunk chunk, MemoryReservation chunkMemory, ReservedEncoder encoder, long encoderGrowth) {
        if (closed) {
            encoder.close();
            chunkMemory.close();
            return;
        }
        workingBytes += chunkMemory.getReservedBytes() + encoderGrowth;
        idleEncoders.push(encoder);
        task.job().chunks[task.leafIndex()] = chunk;
        task.job().chunkReservations.add(chunkMemory);
        task.job().pendingChunkCount--;
        notifyAll();
    }

    private synchronized void recordFailure(Throwable cause, LeafColumn leaf) {
        if (failure == null) {
            failure = cause instanceof ParquetException error && !error.code().isStop()
                    ? new ParquetException(
                            error.code(),
                            "Cannot write column " + leaf.getDottedPath() + " of " + location + ": "
                                    + error.getMessage(),
                            error)
                    : cause;
        }
        tasks.clear();
        notifyAll();
    }

    synchronized void closeIdleEncoders() {
        for (ReservedEncoder encoder = idleEncoders.poll(); encoder != null; encoder = idleEncoders.poll()) {
            workingBytes -= encoder.memory().getReservedBytes();
            encoder.close();
        }
    }

    /** Does not wait for running tasks; each worker closes its encoder when its task ends. */
    @Override
    public synchronized void close() {
        closed = true;
        removeQueuedWorkers();
        tasks.clear();
        jobs.forEach(job -> job.buffer.close());
        jobs.clear();
        closeIdleEncoders();
        taskContext.close();
        notifyAll();
    }
}

package io.parquetjdbc.http;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CacheReservation;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.Evictable;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An LRU cache of downloaded and in-flight ranges of remote files. The cache key includes the credentials. Thread-safe.
 *
 * <p>All ranges are reserved from the memory pool, and are evictable. A prefetched range that its query has yet to read is evicted
 * only after rows have spilled, since a spilling query would otherwise download everything twice.
 */
final class RangeCache {
    static final EngineContext.Component<RangeCache> COMPONENT = EngineContext.Component.of(RangeCache::new);

    private static final long MAX_CAPACITY = 1 << 30;
    private static final int LIMIT_DIVISOR = 4;

    /** The objects of a segment, and its key. */
    private static final int SEGMENT_OVERHEAD_BYTES = 512;

    /** A read without a prefetch is for a footer or an index, and the next read is usually nearby. */
    private static final int MIN_FETCH_BYTES = 64 << 10;

    private static final int MAX_TAIL_BYTES = 512 << 10;
    private static final int MAX_FETCH_BYTES = 8 << 20;

    /** Consecutive reads without a prefetch double the size of their requests up to this. */
    private static final int MAX_SEQUENTIAL_FETCH_BYTES = 4 << 20;

    /** The largest request whose bytes are not reserved. They are dropped as soon as they are copied to the reader. */
    private static final int MAX_UNCACHED_FETCH_BYTES = 1 << 20;

    private final long capacity;
    private final Map<RemoteFile, NavigableMap<Long, Segment>> segmentsByFile = new HashMap<>();
    private final Tier cachedTier;
    private final Tier unreadTier;

    /** The contexts whose closing moves their segments out of {@code unreadTier}. */
    private final Set<QueryContext> prefetchingContexts = Collections.newSetFromMap(new WeakHashMap<>());

    private static final class Segment {
        final RemoteFile file;
        final long start;
        final int length;
        final boolean isPrefetched;
        final RangeBuffer buffer;
        final FutureTask<RangeBuffer> download;
        /** The query that created the segment. The reference is weak, since the segment outlives the query. */
        final WeakReference<QueryContext> owner;

        /** The bytes that readers have requested. The cache's monitor guards it. */
        long requestedBytes;

        Segment(RemoteFile file, long start, int length, boolean isPrefetched, QueryContext context) {
            this.file = file;
            this.start = start;
            this.length = length;
            this.isPrefetched = isPrefetched;
            this.owner = new WeakReference<>(context);
            this.buffer = new RangeBuffer(length);
            this.download = new FutureTask<>(() -> {
                buffer.checkNotAbandoned();
                return file.fetchRange(start, buffer, context);
            });
        }

        long getEnd() {
            return start + length;
        }

        long getReservedBytes() {
            return (long) length + SEGMENT_OVERHEAD_BYTES;
        }
    }

    /** The segments of one eviction priority. The cache's monitor guards it. */
    private final class Tier implements Evictable {
        /** Least recently used first. */
        final LinkedHashSet<Segment> segments = new LinkedHashSet<>();

        final CacheReservation memory;

        Tier(MemoryPool pool, Priority priority) {
            this.memory = new CacheReservation(pool, this, priority);
        }

        boolean tryAddSegment(Segment segment) {
            return memory.tryAdd(segment.getReservedBytes()) && segments.add(segment);
        }

        boolean tryRemoveSegment(Segment segment) {
            boolean isRemoved = segments.remove(segment);
            if (isRemoved) {
                memory.release(segment.getReservedBytes());
            }
            return isRemoved;
        }

        void touchSegment(Segment segment) {
            if (segments.contains(segment)) {
                segments.addLast(segment);
            }
        }

        @Override
        public void evict() {
            synchronized (RangeCache.this) {
                if (!segments.isEmpty()) {
                    removeSegment(segments.getFirst());
                }
            }
        }
    }

    private RangeCache(MemoryPool pool) {
        this.capacity = Math.min(MAX_CAPACITY, pool.getLimit() / LIMIT_DIVISOR);
        this.cachedTier = new Tier(pool, Evictable.Priority.BUFFERS);
        this.unreadTier = new Tier(pool, Evictable.Priority.METADATA);
    }

    /** Starts to download a range, or as much of it as the memory pool has capacity for. */
    void prefetch(RemoteFile file, long position, int length, QueryContext context) {
        if (addPrefetchingContext(context)) {
            context.onClose(() -> demoteSegments(context));
        }
        long end = Math.min(file.size(), position + length);
        for (long nextPosition = position; nextPosition < end; ) {
            Segment segment = getOrCreateSegment(file, nextPosition, nextPosition, end, 0, context);
            if (segment == null) {
                return;
            } else if (!segment.download.isDone()) {
                context.getScheduler().submitIo(segment.download);
            }
            nextPosition = segment.getEnd();
        }
    }

    private synchronized boolean addPrefetchingContext(QueryContext context) {
        return prefetchingContexts.add(context);
    }

    private synchronized void demoteSegments(QueryContext context) {
        prefetchingContexts.remove(context);
        for (Segment segment : List.copyOf(unreadTier.segments)) {
            if (segment.owner.refersTo(context)) {
                demoteSegment(segment);
            }
        }
    }

    private void demoteSegment(Segment segment) {
        if (unreadTier.tryRemoveSegment(segment) && !cachedTier.tryAddSegment(segment)) {
            unlinkSegment(segment);
        }
    }

    void read(RemoteFile file, long position, ByteBuffer target, QueryContext context) {
        long end = position + target.remaining();
        if (position < 0 || end > file.size()) {
            throw ParquetException.corrupt("the range at offset " + position + " with length " + target.remaining()
                    + " is outside the file of " + file.size() + " bytes");
        }
        // The first read near the end also fetches the likely range of the footer and page indexes, or all of a small
        // file.
        long tailStart =
                Math.max(0, file.size() - Math.max(MIN_FETCH_BYTES, Math.min(MAX_TAIL_BYTES, file.size() / 500)));
        if (target.remaining() > MAX_FETCH_BYTES) {
            prefetch(file, position, (int) Math.min(capacity / 4, target.remaining()), context);
        }
        for (long nextPosition = position; nextPosition < end; ) {
            Segment segment = getOrCreateSegment(
                    file,
                    nextPosition,
                    Math.min(nextPosition, tailStart),
                    nextPosition >= tailStart
                            ? file.size()
                            : Math.min(file.size(), Math.max(end, nextPosition + MIN_FETCH_BYTES)),
                    end - nextPosition,
                    context);
            if (segment == null) {
                int count = (int) Math.min(MAX_UNCACHED_FETCH_BYTES, end - nextPosition);
                file.fetchRange(nextPosition, new RangeBuffer(count), context).copyBytes(0, count, target);
                nextPosition += count;
                continue;
            }
            RangeBuffer content = awaitDownload(segment, context);
            if (content != null) {
                int count = (int) (Math.min(end, segment.getEnd()) - nextPosition);
                content.copyBytes((int) (nextPosition - segment.start), count, target);
                nextPosition += count;
            }
        }
    }

    /**
     * Returns the segment's bytes, or null if the caller should retry: the download belonged to another query, or was
     * cancelled or interrupted.
     */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable RangeBuffer awaitDownload(Segment segment, QueryContext context) {
        QueryContext owner = segment.owner.get();
        // The contexts of one query share its cancellation token.
        boolean isOwner = owner != null && owner.cancellation() == context.cancellation();
        if (isOwner) {
            segment.download.run();
        }
        while (true) {
            try {
                return segment.download.get(20, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                context.checkCancelled();
                // Run the download here if it has not started, since every pool thread may be waiting too.
                segment.download.run();
            } catch (InterruptedException e) {
                throw ParallelTasks.createInterruptedError();
            } catch (ExecutionException e) {
                removeSegment(segment);
                boolean wasStopped = e.getCause() instanceof ParquetException failure
                        && failure.code().isStop();
                context.checkCancelled();
                if (Thread.currentThread().isInterrupted()) {
                    throw ParallelTasks.createInterruptedError();
                } else if (isOwner && !wasStopped) {
                    throw ParallelTasks.rethrow(requireNonNull(e.getCause()));
                }
                return null;
            }
        }
    }

    /**
     * Returns the segment that contains {@code position}, or null if there is none and no memory for one. A new segment covers as much
     * of {@code [from, to)} around it as overlaps no other segment, up to {@link #MAX_FETCH_BYTES}.
     *
     * @param readLength the bytes that the caller is about to read from {@code position}, or 0 for a prefetch
     */
    private synchronized @Nullable Segment getOrCreateSegment(
            RemoteFile file, long position, long from, long to, long readLength, QueryContext context) {
        NavigableMap<Long, Segment> fileSegments = segmentsByFile.getOrDefault(file, Collections.emptyNavigableMap());
        Map.Entry<Long, Segment> floorEntry = fileSegments.floorEntry(position);
        Segment segment = floorEntry == null ? null : floorEntry.getValue();
        if (segment == null || position >= segment.getEnd()) {
            long start = segment == null ? from : Math.max(from, segment.getEnd());
            long end = to;
            if (readLength > 0 && segment != null && !segment.isPrefetched && position == segment.getEnd()) {
                end = Math.max(
                        to,
                        position + Math.min(Math.min(MAX_SEQUENTIAL_FETCH_BYTES, capacity / 4), 2L * segment.length));
            }
            end = Math.min(
                    Math.min(end, start + MAX_FETCH_BYTES),
                    Objects.requireNonNullElse(fileSegments.higherKey(position), file.size()));
            segment = new Segment(file, start, (int) (end - start), readLength == 0, context);
            if (!tryInsertSegment(segment)) {
                return null;
            }
        }
        cachedTier.touchSegment(segment);
        unreadTier.touchSegment(segment);
        segment.requestedBytes += Math.min(readLength, segment.getEnd() - position);
        if (segment.requestedBytes >= segment.length) {
            demoteSegment(segment);
        }
        return segment;
    }

    private boolean tryInsertSegment(Segment segment) {
        if (segment.getReservedBytes() > capacity) {
            return false;
        }
        while (cachedTier.memory.getReservedBytes() + unreadTier.memory.getReservedBytes() + segment.getReservedBytes()
                > capacity) {
            (cachedTier.segments.isEmpty() ? unreadTier : cachedTier).evict();
        }
        while (!(segment.isPrefetched ? unreadTier : cachedTier).tryAddSegment(segment)) {
            if (cachedTier.segments.isEmpty()) {
                return false;
            }
            cachedTier.evict();
        }
        segmentsByFile.computeIfAbsent(segment.file, _ -> new TreeMap<>()).put(segment.start, segment);
        return true;
    }

    private synchronized void removeSegment(Segment segment) {
        if (cachedTier.tryRemoveSegment(segment) || unreadTier.tryRemoveSegment(segment)) {
            unlinkSegment(segment);
        }
    }

    /** Threads that already wait for {@code segment} still receive its bytes. Without any, its download stops. */
    private void unlinkSegment(Segment segment) {
        if (segment.requestedBytes == 0) {
            segment.buffer.abandon();
        }
        NavigableMap<Long, Segment> fileSegments = requireNonNull(segmentsByFile.get(segment.file));
        fileSegments.remove(segment.start);
        if (fileSegments.isEmpty()) {
            segmentsByFile.remove(segment.file);
        }
    }
}

package io.parquetjdbc.session.temporary;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Assigns the column groups of all versions of one table to spill files. A file only grows, so new groups move on to a new file, and
 * an old one is deleted with its last group. Thread-safe.
 */
final class SegmentStore {
    private static final long MIN_FILE_BYTES = 64 << 20;

    /** Files grow with the table, so that their number is logarithmic in its size. */
    private static final int LIVE_BYTES_PER_FILE_BYTE = 2;

    private final AtomicLong liveBytes = new AtomicLong();
    private @Nullable SharedFile currentFile;

    /** A spill file, and the context that accounts for the memory of its runs. Each group holds one reference. */
    final class SharedFile extends ReferenceCounted {
        private final QueryContext context;
        private final SpillFile spillFile;
        private long assignedBytes;

        private SharedFile(ExecutionConfig config) {
            this.context = new QueryContext(config, new CancellationToken(null));
            this.spillFile = new SpillFile(context);
        }

        SpillFile getSpillFile() {
            return spillFile;
        }

        void releaseBytes(long groupBytes) {
            liveBytes.addAndGet(-groupBytes);
            release();
        }

        @Override
        void free() {
            context.close();
        }
    }

    /** Returns the file for a new group of {@code groupBytes}, whose memory counts against the pool of {@code config}. */
    synchronized SharedFile acquireFile(long groupBytes, ExecutionConfig config) {
        long maxFileBytes = Math.max(MIN_FILE_BYTES, liveBytes.addAndGet(groupBytes) / LIVE_BYTES_PER_FILE_BYTE);
        SharedFile file = currentFile;
        if (file == null
                || file.assignedBytes > maxFileBytes
                || !file.context.budget().equals(config.memoryPool())
                || !file.tryRetain()) {
            file = new SharedFile(config);
            currentFile = file;
        }
        file.assignedBytes += groupBytes;
        return file;
    }
}

package io.parquetjdbc.reader.scan;

import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scan whose planned splits are followed by {@link DeferredFiles}. Each further split is a run of those files. A cursor plans
 * it one window of files at a time, and retains only that window's footers.
 */
final class WindowedTableScan implements BatchSource {
    private static final int MAX_FILES_PER_SPLIT = 128;
    private static final int MIN_SPLITS_PER_THREAD = 4;
    /** An ordered consumer buffers the splits that workers read ahead, so a split should have few rows. */
    private static final long TARGET_SPLIT_ROWS = 1 << 16;

    /** Read-ahead stops at the end of a window, so each remote window costs a round trip. */
    private static final long REMOTE_WINDOW_BYTES = 2 << 20;

    /** The total of the local windows of a buffered scan. An idle result retains them, one for each suspended cursor. */
    private static final long BUFFERED_WINDOWS_BYTES = 512 << 10;

    private final ScanRequest request;
    private final BatchSource plannedScan;
    private final DeferredFiles deferredFiles;
    private final boolean isBuffered;
    private final QueryContext context;
    private final ScanMetrics metrics;
    private final int filesPerSplit;
    private final long windowBytes;
    private final long cursorBytes;

    WindowedTableScan(
            ScanRequest request,
            BatchSource plannedScan,
            DeferredFiles deferredFiles,
            boolean isBuffered,
            QueryContext context,
            ScanMetrics metrics) {
        this.request = request;
        this.plannedScan = plannedScan;
        this.deferredFiles = deferredFiles;
        this.isBuffered = isBuffered;
        this.context = context;
        this.metrics = metrics;
        int fileCount = deferredFiles.fileIndexes().length;
        boolean isRemote = request.table().files().getFirst().isRemote();
        long maxFileCount =
                isRemote ? fileCount : TARGET_SPLIT_ROWS / Math.max(1, deferredFiles.estimatedRowsPerFile());
        this.filesPerSplit = Math.clamp(
                Math.min(maxFileCount, fileCount / (MIN_SPLITS_PER_THREAD * context.threads())),
                1,
                MAX_FILES_PER_SPLIT);
        long localWindowBytes = Math.min(
                ScanPlanner.WINDOW_BYTES, isBuffered ? BUFFERED_WINDOWS_BYTES / context.threads() : Long.MAX_VALUE);
        this.windowBytes = isRemote ? REMOTE_WINDOW_BYTES : localWindowBytes;
        long maxDeletedRowsBytes = 0;
        for (int fileIndex : deferredFiles.fileIndexes()) {
            maxDeletedRowsBytes = Math.max(
                    maxDeletedRowsBytes, request.table().files().get(fileIndex).estimateDeletedRowsBytes());
        }
        this.cursorBytes = plannedScan.getCursorBytes() + windowBytes + maxDeletedRowsBytes;
        context.rowsToRead().add(fileCount * deferredFiles.estimatedRowsPerFile());
    }

    @Override
    public int splitCount() {
        return plannedScan.splitCount() + Math.ceilDiv(deferredFiles.fileIndexes().length, filesPerSplit);
    }

    @Override
    public long getCursorBytes() {
        return cursorBytes;
    }

    @Override
    public BatchCursor newCursor() {
        return new WindowCursor();
    }

    @Override
    public void release() {
        plannedScan.release();
    }

    private final class WindowCursor implements BatchCursor {
        /** Null in a split of {@code plannedScan}. */
        private @Nullable ScanPlanner planner;

        private @Nullable Window window;
        private @Nullable BatchCursor cursor;

        @Override
        public void openSplit(int splitIndex) {
            if (planner != null || splitIndex >= plannedScan.splitCount()) {
                close();
            }
            if (splitIndex < plannedScan.splitCount()) {
                cursor = cursor == null ? plannedScan.newCursor() : cursor;
                cursor.openSplit(splitIndex);
                return;
            }
            int[] fileIndexes = deferredFiles.fileIndexes();
            int start = (splitIndex - plannedScan.splitCount()) * filesPerSplit;
            int end = Math.min(fileIndexes.length, start + filesPerSplit);
            context.rowsToRead().add((start - end) * deferredFiles.estimatedRowsPerFile());
            planner =
                    new ScanPlanner(request, Arrays.stream(fileIndexes, start, end), Long.MAX_VALUE, context, metrics);
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = cursor == null ? null : cursor.next();
            while (batch == null && planner != null && (window != null || planner.hasRemainingFiles())) {
                if (window == null) {
                    window = planWindow(planner);
                }
                if (window.nextSplitIndex < window.scan.splitCount()) {
                    cursor = cursor == null ? window.scan.newCursor() : cursor;
                    cursor.openSplit(window.nextSplitIndex++);
                    batch = cursor.next();
                } else {
                    closeWindow();
                }
            }
            return batch;
        }

        private Window planWindow(ScanPlanner splitPlanner) {
            List<RowGroupSplit> splits = deferredFiles.splitEditor().apply(splitPlanner.planNextFiles(windowBytes));
            return new Window(
                    new TableScan(request, splits, isBuffered, context, metrics),
                    ScanPlanner.pinMetadata(splits, context));
        }

        @Override
        public void suspend() {
            if (cursor != null) {
                cursor.suspend();
            }
        }

        private void closeWindow() {
            BatchCursor openCursor = cursor;
            Window openWindow = window;
            cursor = null;
            window = null;
            if (openCursor != null) {
                openCursor.close();
            }
            if (openWindow != null) {
                openWindow.scan.release();
                openWindow.unpinAction.run();
            }
        }

        @Override
        public void close() {
            planner = null;
            closeWindow();
        }
    }

    private static final class Window {
        final BatchSource scan;
        final Runnable unpinAction;
        int nextSplitIndex;

        Window(BatchSource scan, Runnable unpinAction) {
            this.scan = scan;
            this.unpinAction = unpinAction;
        }
    }
}

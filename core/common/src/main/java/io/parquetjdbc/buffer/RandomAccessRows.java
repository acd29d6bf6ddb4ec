package io.parquetjdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * An append-only sequence of rows that are read by index and spill when memory is short. Closing its context releases it. Not
 * thread-safe.
 */
public final class RandomAccessRows {
    /** The flat size at which pending rows become a run. It bounds the memory that cannot be evicted, and the cost of a seek. */
    private static final int RUN_BYTES = 128 << 10;

    /** The heap that a spilled run retains: its objects, and the positions of its blocks. */
    private static final int RUN_OVERHEAD_BYTES = 1 << 10;

    private final QueryContext context;
    private final SpillFile file;
    private final NavigableMap<Long, SpillableRun> runsByFirstRow = new TreeMap<>();
    private final MemoryReservation bufferMemory;
    private final MemoryReservation pageMemory;
    private RowBuffer pendingRows;
    private long pendingBytes;
    private long rowCount;

    /** Consecutive rows, of which the first has the index {@code firstRowIndex}. */
    public record Page(Batch rows, long firstRowIndex) {}

    public RandomAccessRows(List<DataType> types, QueryContext context) {
        this.context = context;
        this.file = new SpillFile(context);
        this.pendingRows = new RowBuffer(types);
        this.bufferMemory = context.reserve("store the rows of a scrollable result");
        this.pageMemory = context.reserve("read the rows of a scrollable result");
    }

    public long getRowCount() {
        return rowCount;
    }

    /** Appends a copy of {@code batch}. */
    public void append(Batch batch) {
        try (ThreadScope _ = context.enterThread()) {
            for (int from = 0; from < batch.size(); ) {
                int count = batch.countRowsWithin(from, RUN_BYTES);
                pendingBytes += batch.getFlatBytes(from, count);
                // The buffer grows by doubling, and a run is a copy of it.
                reserveBuffer(Math.max(pendingRows.getRetainedBytes(), 2 * pendingBytes) + pendingBytes);
                pendingRows.append(batch, from, count);
                rowCount += count;
                from += count;
                if (2 * pendingBytes >= RUN_BYTES) {
                    flushRun();
                }
            }
            reserveBuffer(pendingRows.getRetainedBytes());
        }
    }

    private void flushRun() {
        runsByFirstRow.put(rowCount - pendingRows.size(), file.addRun(pendingRows));
        pendingRows = pendingRows.createEmpty();
        pendingBytes = 0;
    }

    private void reserveBuffer(long bytes) {
        bufferMemory.resize(bytes + (long) RUN_OVERHEAD_BYTES * runsByFirstRow.size());
    }

    /**
     * Returns the page that contains row {@code rowIndex}, which must be less than the row count. It is valid until the next call of
     * this method or of {@link #append}.
     */
    public Page readPage(long rowIndex) {
        context.checkCancelled();
        long firstPendingRow = rowCount - pendingRows.size();
        if (rowIndex >= firstPendingRow) {
            pageMemory.close();
            return new Page(pendingRows.asBatch(), firstPendingRow);
        }
        Map.Entry<Long, SpillableRun> entry = requireNonNull(runsByFirstRow.floorEntry(rowIndex));
        SpillableRun run = entry.getValue();
        int pageIndex = run.findPage((int) (rowIndex - entry.getKey()));
        try (ThreadScope _ = context.enterThread()) {
            pageMemory.resize(run.getPageBytes(pageIndex));
            return new Page(run.readPage(pageIndex), entry.getKey() + run.getPageStart(pageIndex));
        }
    }
}

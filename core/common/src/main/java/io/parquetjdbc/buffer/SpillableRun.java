package io.parquetjdbc.buffer;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.Evictable;
import io.parquetjdbc.runtime.MemoryPool;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Immutable rows, stored in pages in memory until they are evicted, and then in blocks on disk. Any thread may read them. A reader
 * reserves the memory of the rows that it holds, since eviction releases this run's reservation.
 */
public final class SpillableRun implements Evictable {
    private final SpillFile file;
    private final MemoryPool pool;
    private final MemoryReservation memory;
    private final RowBuffer prototype;
    private final RunPage[] pages;

    /** The first row of each page, followed by the row count. */
    private final int[] pageStarts;

    private final long sizeInBytes;

    /** The flat size of each column without a fixed width, in column order. */
    private final long[] variableColumnBytes;

    private boolean isResident = true;

    /** The rows of a batch from {@code from} (inclusive) to {@code to} (exclusive). */
    public record Slice(Batch rows, int from, int to) {
        public int getRowCount() {
            return to - from;
        }
    }

    SpillableRun(RowBuffer rows, int @Nullable [] order, SpillFile file, QueryContext context) {
        this.file = file;
        this.pool = context.budget();
        this.memory = context.reserve("hold rows");
        this.prototype = file.getPrototype(rows);
        this.pages = RunPageBuilder.buildPages(rows, order);
        this.pageStarts = new int[pages.length + 1];
        long bytes = 0;
        for (int i = 0; i < pages.length; i++) {
            pageStarts[i + 1] = pageStarts[i] + pages[i].rowCount;
            bytes += pages[i].sizeInBytes;
        }
        this.sizeInBytes = bytes;
        long[] columnBytes = new long[rows.getColumnCount()];
        int variableCount = 0;
        for (int i = 0; i < columnBytes.length; i++) {
            if (!hasFixedWidth(rows.getColumn(i))) {
                columnBytes[variableCount++] = rows.getColumn(i).getFlatBytes(0, rows.size());
            }
        }
        this.variableColumnBytes = Arrays.copyOf(columnBytes, variableCount);
    }

    private static boolean hasFixedWidth(FlatVector column) {
        return column instanceof LongVector || column instanceof DoubleVector;
    }

    /** Adds the flat size of each column to its element of {@code totals}. */
    public void addColumnBytes(long[] totals) {
        for (int i = 0, variableIndex = 0; i < totals.length; i++) {
            totals[i] += hasFixedWidth(prototype.getColumn(i))
                    ? (long) Long.BYTES * getRowCount()
                    : variableColumnBytes[variableIndex++];
        }
    }

    /** Reserves memory for the rows, or spills them immediately if evicting all other runs would not free enough. */
    void reserveOrSpill() {
        if (memory.tryAddEvictable(sizeInBytes)) {
            pool.setEvictableBytes(this, Priority.ROWS, sizeInBytes);
        } else {
            evict();
        }
    }

    public int getRowCount() {
        return pageStarts[pages.length];
    }

    /** Returns the in-memory size of the rows, whether or not they are spilled. */
    public long getSizeInBytes() {
        return sizeInBytes;
    }

    public int getPageCount() {
        return pages.length;
    }

    /** Returns the first row of page {@code pageIndex}, or the row count if {@code pageIndex} is the page count. */
    public int getPageStart(int pageIndex) {
        return pageStarts[pageIndex];
    }

    /** Returns the in-memory size of page {@code pageIndex}. */
    public long getPageBytes(int pageIndex) {
        return pages[pageIndex].sizeInBytes;
    }

    /** Returns the {@linkplain Batch#getFlatBytes flat size} of page {@code pageIndex}. */
    public long getPageFlatBytes(int pageIndex) {
        return pages[pageIndex].flatBytes;
    }

    /** Returns the number of rows per block, the unit of disk reads, in page {@code pageIndex}. */
    public int getBlockRowCount(int pageIndex) {
        return pages[pageIndex].blockRowCount;
    }

    @Override
    public synchronized void evict() {
        try {
            if (isResident) {
                SpillBlockWriter writer = new SpillBlockWriter();
                for (RunPage page : pages) {
                    page.writeBlocks(writer, file);
                }
            }
        } catch (ParquetException e) {
            // The evicting thread may belong to another query, which must not fail because this file was closed.
            if (!file.isClosed()) {
                throw e;
            }
        }
        release();
    }

    /** Frees the in-memory rows permanently. */
    public synchronized void release() {
        isResident = false;
        for (RunPage page : pages) {
            page.releaseRows();
        }
        pool.setEvictableBytes(this, Priority.ROWS, 0);
        memory.close();
    }

    /** Returns the rows of page {@code pageIndex}, without copying if they are in memory. */
    public Batch readPage(int pageIndex) {
        return readSlice(pageStarts[pageIndex], pageStarts[pageIndex + 1]).rows();
    }

    /** Like {@link #readSlice}, but stops at the end of the page that contains row {@code from}, which bounds its size. */
    public Slice readSliceWithinPage(int from, int to) {
        return readSlice(from, Math.min(to, pageStarts[findPage(from) + 1]));
    }

    /** Returns rows {@code from} (inclusive) to {@code to} (exclusive), without copying if they are in one page in memory. */
    public Slice readSlice(int from, int to) {
        if (from < to) {
            int pageIndex = findPage(from);
            RowBuffer pageRows = pages[pageIndex].getResidentRows();
            if (pageRows != null && to <= pageStarts[pageIndex + 1]) {
                return new Slice(pageRows.asBatch(), from - pageStarts[pageIndex], to - pageStarts[pageIndex]);
            }
        }
        RowBuffer rows = prototype.createEmpty();
        rows.reserveCapacity(to - from);
        copyTo(rows, from, to);
        return new Slice(rows.asBatch(), 0, rows.size());
    }

    /** Appends rows {@code from} (inclusive) to {@code to} (exclusive) to {@code target}. */
    public void copyTo(RowBuffer target, int from, int to) {
        for (int row = from, pageIndex = findPage(from); row < to; row = pageStarts[++pageIndex]) {
            int pageStart = pageStarts[pageIndex];
            pages[pageIndex].copyTo(target, row - pageStart, Math.min(to, pageStarts[pageIndex + 1]) - pageStart, file);
        }
    }

    /** Returns the index of the page that contains {@code row}. */
    int findPage(int row) {
        int index = Arrays.binarySearch(pageStarts, row);
        return index >= 0 ? index : -index - 2;
    }
}

package io.parquetjdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A copy of a batch that awaits its consumer, in reserved memory or on disk. It can be refilled. Not thread-safe. */
final class BufferedBatch {
    private final MemoryReservation memory;
    private @Nullable Batch rows;
    private @Nullable SpillableRun spilledRows;
    private long valueBytes;
    private long dictionaryBytes;

    BufferedBatch(QueryContext context) {
        this.memory = context.reserve("buffer result rows");
    }

    /**
     * Copies {@code count} rows of {@code source} from row {@code from} over the previous contents, and reserves their memory.
     *
     * @param countedDictionaries the dictionaries whose memory an earlier batch has reserved; this batch's are added
     */
    void fill(Batch source, int from, int count, BatchLimits limits, Set<FlatVector> countedDictionaries) {
        Vector[] columns = new Vector[source.columnCount()];
        long uncountedBytes = 0;
        dictionaryBytes = 0;
        for (int i = 0; i < columns.length; i++) {
            Vector recycled = rows == null ? null : rows.column(i);
            // Taking at most half of the remainder leaves capacity for the small dictionaries of later columns.
            if (source.column(i) instanceof DictionaryVector encoded
                    && count == source.size()
                    && 2 * encoded.getDictionaryBytes() <= limits.dictionaryBytes() - dictionaryBytes) {
                columns[i] = encoded.copyOver(recycled);
                dictionaryBytes += encoded.getDictionaryBytes();
                uncountedBytes += countedDictionaries.add(encoded.dictionary()) ? encoded.getDictionaryBytes() : 0;
            } else {
                columns[i] = source.column(i).copyRangeOver(from, count, recycled);
            }
        }
        rows = new Batch(count, columns);
        valueBytes = rows.retainedBytes();
        memory.resize(valueBytes + uncountedBytes);
    }

    /** Writes {@code count} rows of {@code source} from row {@code from} to {@code file}, and releases this batch's memory. */
    void spill(Batch source, int from, int count, SpillFile file) {
        FlatVector[] columns = new FlatVector[source.columnCount()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = source.column(i).copyRangeOver(from, count, null);
        }
        spilledRows = file.addSpilledRun(new RowBuffer(count, columns));
        release();
    }

    /** Moves the rows to {@code file}, if they are in memory. */
    void spill(SpillFile file) {
        if (rows != null) {
            spill(rows, 0, rows.size(), file);
        }
    }

    /** Returns the rows, or null if they are spilled. */
    @Nullable
    Batch getRows() {
        return rows;
    }

    int getRowCount() {
        return spilledRows == null ? requireNonNull(rows).size() : spilledRows.getRowCount();
    }

    /**
     * Returns the rows for the consumer, after reading them back if they were spilled. Until {@link #recycle}, the reservation covers
     * all their dictionaries, since the batch that first counted one may be gone.
     */
    Batch borrow() {
        SpillableRun run = spilledRows;
        if (run == null) {
            memory.resize(valueBytes + dictionaryBytes);
            return requireNonNull(rows);
        }
        spilledRows = null;
        memory.resize(run.getSizeInBytes());
        return run.readSlice(0, run.getRowCount()).rows();
    }

    /** Returns this batch, ready to be filled again. */
    BufferedBatch recycle() {
        memory.resize(valueBytes);
        return this;
    }

    long getReservedBytes() {
        return memory.getReservedBytes();
    }

    void release() {
        rows = null;
        valueBytes = 0;
        dictionaryBytes = 0;
        memory.close();
    }
}

package io.parquetjdbc.reader.scan;

/** The immutable set of the deleted rows of one file, by their positions in it. Implementations must be thread-safe. */
public interface DeletedRows {
    /** Returns the number of deleted rows from {@code start} to {@code end}, exclusive. */
    long countRows(long start, long end);

    /** Stores {@code row - start} in {@code offsets}, in ascending order, for each deleted row among the {@code rowCount} rows from {@code start}. Returns their number. */
    int copyOffsets(long start, int rowCount, int[] offsets);

    /** Returns the heap size, in constant time. */
    long getRetainedBytes();
}

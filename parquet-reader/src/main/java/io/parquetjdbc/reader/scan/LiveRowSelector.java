package io.parquetjdbc.reader.scan;

import io.parquetjdbc.reader.column.RowSelection;
import io.parquetjdbc.vector.Batch;

/** Removes the deleted rows from the batches of one cursor. Not thread-safe. */
final class LiveRowSelector {
    private final int[] deletedOffsets = new int[Batch.MAX_ROWS];
    private final int[] liveOffsets = new int[Batch.MAX_ROWS];

    /** Returns the rows of the contiguous {@code range} that are not deleted. The next call overwrites the result. */
    RowSelection selectLiveRows(RowSelection range, RowGroupDeletions deletions) {
        int deletedCount = deletions.copyOffsets(range.firstRow(), range.count(), deletedOffsets);
        if (deletedCount == 0) {
            return range;
        }
        int count = 0;
        int offset = 0;
        for (int i = 0; i <= deletedCount; i++) {
            int runEnd = i == deletedCount ? range.count() : deletedOffsets[i];
            while (offset < runEnd) {
                liveOffsets[count++] = offset++;
            }
            offset++;
        }
        return new RowSelection(range.firstRow(), range.span(), liveOffsets, count);
    }
}

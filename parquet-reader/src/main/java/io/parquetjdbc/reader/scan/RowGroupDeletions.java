package io.parquetjdbc.reader.scan;

import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.pruning.RowRanges;
import io.parquetjdbc.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The deleted rows of one row group, by their positions in it.
 *
 * @param firstRow the row group's position in its file
 */
record RowGroupDeletions(DeletedRows deletedRows, long firstRow) {
    /** Returns null if no row of {@code rowGroup} is deleted. */
    static @Nullable RowGroupDeletions find(DeletedRows deletedRows, RowGroup rowGroup) {
        RowGroupDeletions deletions = new RowGroupDeletions(deletedRows, rowGroup.getFirstRow());
        return deletions.countRows(0, rowGroup.getRowCount()) == 0 ? null : deletions;
    }

    private long countRows(long start, long end) {
        return deletedRows.countRows(firstRow + start, firstRow + end);
    }

    /** Returns the number of deleted rows among {@code rows}. */
    long countRows(RowRanges rows) {
        long count = 0;
        for (int i = 0; i < rows.getRangeCount(); i++) {
            count += countRows(rows.getStart(i), rows.getEnd(i));
        }
        return count;
    }

    /** Returns the shortest prefix of {@code rows} with {@code liveCount} rows that are not deleted, or all of them. */
    RowRanges limitLiveRows(RowRanges rows, long liveCount) {
        long low = Math.min(liveCount, rows.getRowCount());
        long high = rows.getRowCount();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (middle - countRows(rows.limitRows(middle)) >= liveCount) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return rows.limitRows(low);
    }

    /** See {@link DeletedRows#copyOffsets}. */
    int copyOffsets(long start, int rowCount, int[] offsets) {
        return deletedRows.copyOffsets(firstRow + start, rowCount, offsets);
    }

    /** Returns the first {@code rowCount} rows without the long runs of deleted rows, whose pages need not be fetched. Shorter runs stay, since a batch ends with its range. */
    RowRanges removeLongRuns(long rowCount) {
        RowRanges.Builder builder = new RowRanges.Builder();
        addRanges(0, rowCount, builder);
        return builder.build();
    }

    private void addRanges(long start, long end, RowRanges.Builder builder) {
        long deletedCount = countRows(start, end);
        if (deletedCount == end - start) {
            return;
        } else if (deletedCount < Batch.MAX_ROWS || end - start < 2 * Batch.MAX_ROWS) {
            builder.add(start, end);
            return;
        }
        long middle = (start + end) >>> 1;
        addRanges(start, middle, builder);
        addRanges(middle, end, builder);
    }
}

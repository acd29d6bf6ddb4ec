package io.parquetjdbc.session.write;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.type.DataType;
import java.util.List;

/** The rows of one file that a statement deletes or updates, in ascending order. */
public final class FileChanges {
    /** One BIGINT for each change: twice the row's index, plus 1 if the row is deleted. */
    final RowRuns positions;

    /** The new values of the patched columns, with a row for each update. */
    final RowRuns values;

    FileChanges(List<DataType> valueTypes, SpillFile spillFile) {
        this.positions = new RowRuns(List.of(DataType.BIGINT), spillFile);
        this.values = new RowRuns(valueTypes, spillFile);
    }

    static long encodePosition(long rowIndex, boolean isDeleted) {
        return rowIndex << 1 | (isDeleted ? 1 : 0);
    }

    static long getRowIndex(long position) {
        return position >>> 1;
    }

    static boolean isDeletion(long position) {
        return (position & 1) != 0;
    }

    public long getDeletedCount() {
        return positions.getRowCount() - values.getRowCount();
    }

    void seal() {
        positions.seal();
        values.seal();
    }
}

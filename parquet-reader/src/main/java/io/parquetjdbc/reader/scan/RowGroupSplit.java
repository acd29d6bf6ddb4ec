package io.parquetjdbc.reader.scan;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.convert.TypeWidening;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.reader.pruning.RowRanges;
import io.parquetjdbc.reader.pruning.StatisticsReader;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one row group that a scan has to read.
 *
 * @param filter the scan's filter, without the terms that are known to be true for every row
 * @param deletions the rows to remove from {@code rows}, or null if there are none
 */
public record RowGroupSplit(
        ParquetFileTable table,
        int fileIndex,
        ParquetFile file,
        RowGroup rowGroup,
        RowRanges rows,
        ScanFilter filter,
        @Nullable RowGroupDeletions deletions) {

    RowGroupSplit withRows(RowRanges newRows) {
        return new RowGroupSplit(table, fileIndex, file, rowGroup, newRows, filter, deletions);
    }

    RowGroupSplit withFilter(ScanFilter newFilter) {
        return new RowGroupSplit(table, fileIndex, file, rowGroup, rows, newFilter, deletions);
    }

    /** Returns this split of an entire row group without {@code deletedRows}, or null if they are all its rows. */
    @Nullable
    RowGroupSplit removeDeletedRows(DeletedRows deletedRows) {
        RowGroupDeletions groupDeletions = RowGroupDeletions.find(deletedRows, rowGroup);
        if (groupDeletions == null) {
            return this;
        }
        RowRanges remainingRows = groupDeletions.removeLongRuns(rowGroup.getRowCount());
        return remainingRows.isEmpty()
                ? null
                : new RowGroupSplit(table, fileIndex, file, rowGroup, remainingRows, filter, groupDeletions);
    }

    /** Returns the number of {@code rows} that are not deleted. */
    long countLiveRows() {
        return rows.getRowCount() - (deletions == null ? 0 : deletions.countRows(rows));
    }

    public boolean isEntireRowGroup() {
        return deletions == null && rows.getRowCount() == rowGroup.getRowCount();
    }

    public boolean isUnfiltered() {
        return filter.getConjuncts().isEmpty();
    }

    ColumnSource getColumnSource(int columnIndex) {
        if (columnIndex == ScanRequest.ROW_ID) {
            return new ColumnSource.RowNumber();
        }
        ColumnSource source = table.files().get(fileIndex).getColumnSource(file, columnIndex);
        boolean isAllNull = source instanceof ColumnSource.FileColumn fileColumn
                && !TypeWidening.canRead(
                        fileColumn.column().getType(),
                        table.columns().get(columnIndex).type());
        return isAllNull ? new ColumnSource.Constant(null) : source;
    }

    /** Returns the file's field for the table column at {@code columnIndex}, or null if the file does not store it. */
    @Nullable
    ParquetField findFileField(int columnIndex) {
        return getColumnSource(columnIndex) instanceof ColumnSource.FileColumn fileColumn ? fileColumn.column() : null;
    }

    /**
     * Returns the leaf of the table column at {@code columnIndex}, or null if it is nested or the file does not store
     * it.
     */
    @Nullable
    ColumnDescriptor findLeaf(int columnIndex) {
        ParquetField fileField = findFileField(columnIndex);
        return fileField == null ? null : fileField.leaf();
    }

    Stream<ColumnChunk> getColumnChunks(int columnIndex) {
        ParquetField fileField = findFileField(columnIndex);
        try {
            return fileField == null
                    ? Stream.empty()
                    : fileField.getLeaves().map(leaf -> rowGroup.getColumnChunk(leaf.index())).toList().stream();
        } catch (RuntimeException e) {
            throw wrapReadError(columnIndex, e);
        }
    }

    long getFirstRowId() {
        return ((long) fileIndex << ScanRequest.ROW_POSITION_BITS) + rowGroup.getFirstRow();
    }

    /** Returns the statistics of a table column over the entire row group, from the footer or the file's path. */
    public ColumnStatistics getColumnStatistics(int columnIndex) {
        DataType type = table.columns().get(columnIndex).type();
        ColumnSource source = getColumnSource(columnIndex);
        long rowCount = rowGroup.getRowCount();
        if (source instanceof ColumnSource.Constant constant) {
            return ColumnStatistics.ofConstant(Values.vectorOf(type, constant.value()), rowCount);
        } else if (source instanceof ColumnSource.RowNumber) {
            FlatVector firstRowNumber = Values.vectorOf(type, rowGroup.getFirstRow());
            return new ColumnStatistics(
                    firstRowNumber,
                    Values.vectorOf(type, rowGroup.getFirstRow() + rowCount - 1),
                    true,
                    false,
                    rowCount,
                    0);
        }
        ColumnDescriptor leaf = findLeaf(columnIndex);
        try {
            return leaf == null
                    ? ColumnStatistics.ofUnknown(rowCount)
                    : new StatisticsReader(file.getFooter(), leaf, type)
                            .toColumnStatistics(
                                    rowGroup.getColumnChunk(leaf.index()).statistics(), rowCount);
        } catch (RuntimeException e) {
            throw wrapReadError(columnIndex, e);
        }
    }

    ParquetException wrapReadError(int columnIndex, RuntimeException cause) {
        String name = table.columns().get(columnIndex).name();
        return ParquetException.whileReading(
                "column " + name + " in row group " + rowGroup.getIndex() + " of "
                        + file.getStoredFile().location(),
                cause);
    }
}

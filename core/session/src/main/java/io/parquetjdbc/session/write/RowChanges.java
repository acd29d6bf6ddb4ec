package io.parquetjdbc.session.write;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** The result of a {@link RowChangeQuery}, grouped by file. It does not depend on how the table is stored. */
public final class RowChanges implements AutoCloseable {
    private static final int FIRST_VALUE_INDEX = 3;

    private final String tableName;
    private final List<Field> columns;
    private final boolean rejectsRepeatedRows;
    private final boolean recordsAffectedRows;
    private final List<Integer> patchedColumns;
    private final SpillFile spillFile;
    private final SortedMap<Integer, FileChanges> changesByFile = new TreeMap<>();
    private final RowRuns insertedRows;
    private final RowRuns writtenRows;
    private final RowRuns deletedRows;
    private final RowRuns changedRowIds;

    /** These are indexes of the query's columns. */
    private final int[] patchedValueIndexes;

    private final int[] allValueIndexes;
    private final int[] newKeyIndexes;
    private final int firstOldKeyIndex;

    private final LongVector positions = new LongVector();
    private final int[] updatedRowIndexes = new int[Batch.MAX_ROWS];
    private final int[] insertedRowIndexes = new int[Batch.MAX_ROWS];
    private final int[] affectedRowIndexes = new int[Batch.MAX_ROWS];
    private int updatedCount;
    private long lastFileIndex = -1;
    private long lastRowIndex = -1;
    private long rowCount;

    /** A second change of one row is an error in a MERGE. In the other statements, as in PostgreSQL, only one applies. */
    public RowChanges(List<Field> columns, RowChangeQuery query, QueryContext context) {
        this.tableName = query.getStatement().name().toString();
        this.columns = columns;
        this.rejectsRepeatedRows = query.getStatement().isMerge();
        this.recordsAffectedRows = query.hasEntireRows();
        this.patchedColumns = query.getPatchedColumns();
        this.spillFile = new SpillFile(context);
        List<DataType> types = columns.stream().map(Field::type).toList();
        this.insertedRows = new RowRuns(types, spillFile);
        this.writtenRows = new RowRuns(types, spillFile);
        this.deletedRows = new RowRuns(types, spillFile);
        this.changedRowIds = new RowRuns(List.of(DataType.BIGINT, DataType.BIGINT), spillFile);
        List<Integer> valueColumns = query.getValueColumns();
        this.patchedValueIndexes = findValueIndexes(patchedColumns, valueColumns);
        this.allValueIndexes = findValueIndexes(valueColumns, valueColumns);
        this.newKeyIndexes = findValueIndexes(query.getMovingColumns(), valueColumns);
        this.firstOldKeyIndex = FIRST_VALUE_INDEX + valueColumns.size();
    }

    private static int[] findValueIndexes(List<Integer> columnIndexes, List<Integer> valueColumns) {
        return columnIndexes.stream()
                .mapToInt(index -> FIRST_VALUE_INDEX + valueColumns.indexOf(index))
                .toArray();
    }

    /** Returns the number of rows that are updated, deleted or inserted. A moved row counts once. */
    public long getRowCount() {
        return rowCount;
    }

    /** Returns the table's columns that the values of {@link FileChanges} replace. */
    public List<Integer> getPatchedColumns() {
        return patchedColumns;
    }

    /** Returns the changes of each file that has any, by the file's index. */
    public SortedMap<Integer, FileChanges> getChangesByFile() {
        return changesByFile;
    }

    /** Returns the new rows and the moved ones, with all columns of the table. */
    public RowRuns getInsertedRows() {
        return insertedRows;
    }

    /** Returns the inserted rows and the new versions of the updated ones, if the query has entire rows. */
    public RowRuns getWrittenRows() {
        return writtenRows;
    }

    /** Returns the rows that a DELETE action removes, if the query has entire rows. */
    public RowRuns getDeletedRows() {
        return deletedRows;
    }

    /** Returns the file index and the row index of each updated or deleted row, if the query has entire rows. */
    public RowRuns getChangedRowIds() {
        return changedRowIds;
    }

    /** Reads the query's result, which must be sorted by file index and row index. */
    public void collect(BatchStream rows) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            addBatch(batch);
        }
        sealLastFile();
        List.of(insertedRows, writtenRows, deletedRows, changedRowIds).forEach(RowRuns::seal);
    }

    private void addBatch(Batch batch) {
        long[] fileIndexes = ((LongVector) batch.column(0).flat()).values();
        long[] rowIndexes = ((LongVector) batch.column(1).flat()).values();
        long[] actions = ((LongVector) batch.column(2).flat()).values();
        int insertedCount = 0;
        int affectedCount = 0;
        for (int i = 0; i < batch.size(); i++) {
            if (actions[i] == RowChangeQuery.INSERT_CODE) {
                insertedRowIndexes[insertedCount++] = i;
            } else if (advanceToRow(fileIndexes[i], rowIndexes[i], batch)) {
                boolean isMoved = actions[i] == RowChangeQuery.UPDATE_CODE && hasNewPartition(batch, i);
                if (isMoved) {
                    insertedRowIndexes[insertedCount++] = i;
                }
                addChange(i, isMoved || actions[i] == RowChangeQuery.DELETE_CODE);
            } else {
                continue;
            }
            affectedRowIndexes[affectedCount++] = i;
        }
        rowCount += affectedCount;
        if (recordsAffectedRows) {
            recordRows(
                    writtenRows,
                    batch,
                    allValueIndexes,
                    affectedCount,
                    row -> actions[row] != RowChangeQuery.DELETE_CODE);
            recordRows(
                    deletedRows,
                    batch,
                    allValueIndexes,
                    affectedCount,
                    row -> actions[row] == RowChangeQuery.DELETE_CODE);
            recordRows(
                    changedRowIds,
                    batch,
                    new int[] {0, 1},
                    affectedCount,
                    row -> actions[row] != RowChangeQuery.INSERT_CODE);
        }
        storeChanges(batch);
        for (int i = 0; insertedCount > 0 && i < columns.size(); i++) {
            checkNotNull(columns.get(i), batch.column(allValueIndexes[i]), insertedRowIndexes, insertedCount);
        }
        insertedRows.appendRows(batch, allValueIndexes, insertedRowIndexes, insertedCount);
    }

    private void recordRows(
            RowRuns target, Batch batch, int[] columnIndexes, int affectedCount, IntPredicate isSelected) {
        int[] rowIndexes = Arrays.stream(affectedRowIndexes, 0, affectedCount)
                .filter(isSelected)
                .toArray();
        target.appendRows(batch, columnIndexes, rowIndexes, rowIndexes.length);
    }

    /** Returns false if the row has been changed already. */
    private boolean advanceToRow(long fileIndex, long rowIndex, Batch batch) {
        if (fileIndex < lastFileIndex || (fileIndex == lastFileIndex && rowIndex < lastRowIndex)) {
            throw new IllegalStateException("Row " + rowIndex + " of file " + fileIndex + " follows row " + lastRowIndex
                    + " of file " + lastFileIndex);
        } else if (fileIndex != lastFileIndex) {
            storeChanges(batch);
            sealLastFile();
            lastFileIndex = fileIndex;
        } else if (rowIndex == lastRowIndex && rejectsRepeatedRows) {
            throw new ParquetException(
                    ErrorCode.TOO_MANY_ROWS,
                    "Several source rows match one row of " + tableName
                            + ", which the statement can change only once. Remove the duplicates from the source");
        } else if (rowIndex == lastRowIndex) {
            return false;
        }
        lastRowIndex = rowIndex;
        return true;
    }

    private boolean hasNewPartition(Batch batch, int row) {
        for (int i = 0; i < newKeyIndexes.length; i++) {
            if (batch.column(newKeyIndexes[i])
                            .flat()
                            .compareNullsLast(
                                    row, batch.column(firstOldKeyIndex + i).flat(), row)
                    != 0) {
                return true;
            }
        }
        return false;
    }

    private void addChange(int row, boolean isDeleted) {
        if (isDeleted || patchedValueIndexes.length > 0) {
            int index = positions.extend(1);
            positions.values()[index] = FileChanges.encodePosition(lastRowIndex, isDeleted);
            updatedRowIndexes[updatedCount] = row;
            updatedCount += isDeleted ? 0 : 1;
        }
    }

    /** Moves the changes of the last file, which are rows of {@code batch}, to its runs. */
    private void storeChanges(Batch batch) {
        if (positions.size() == 0) {
            return;
        }
        for (int i = 0; i < patchedValueIndexes.length; i++) {
            checkNotNull(
                    columns.get(patchedColumns.get(i)),
                    batch.column(patchedValueIndexes[i]),
                    updatedRowIndexes,
                    updatedCount);
        }
        FileChanges changes = changesByFile.computeIfAbsent(
                (int) lastFileIndex,
                _ -> new FileChanges(
                        patchedColumns.stream()
                                .map(index -> columns.get(index).type())
                                .toList(),
                        spillFile));
        changes.positions.append(new Batch(positions.size(), positions));
        changes.values.appendRows(batch, patchedValueIndexes, updatedRowIndexes, updatedCount);
        positions.reset(0);
        updatedCount = 0;
    }

    private void sealLastFile() {
        FileChanges changes = changesByFile.get((int) lastFileIndex);
        if (changes != null) {
            changes.seal();
        }
    }

    private void checkNotNull(Field column, Vector values, int[] rowIndexes, int count) {
        for (int i = 0; !column.nullable() && values.mayHaveNulls() && i < count; i++) {
            if (values.isNull(rowIndexes[i])) {
                throw TableWriter.createNotNullError(column, tableName);
            }
        }
    }

    @Override
    public void close() {
        spillFile.close();
    }
}

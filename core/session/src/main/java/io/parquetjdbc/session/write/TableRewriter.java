package io.parquetjdbc.session.write;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.HivePartitions;
import io.parquetjdbc.catalog.PartitionTypes;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.catalog.StoredTable.TableEntry;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.FileRewriter.OutputColumn;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.writer.copy.InheritedEncryption;
import io.parquetjdbc.writer.format.EncryptionSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides which files of a table a statement rewrites or removes, and with which columns. */
public final class TableRewriter {
    private final StoredTable storedTable;
    private final ParquetFileTable table;
    private final List<Field> columns;
    private final List<TableEntry> entries;
    private final StatementOutput output;
    private final Supplier<EncryptionSpec> tableEncryption;
    private final QueryContext context;

    /** A change to one column, in each file that is rewritten. */
    public sealed interface ColumnEdit {
        /** Returns the index of the table's column, or -1 for a new one. */
        int columnIndex();

        record Drop(int columnIndex) implements ColumnEdit {}

        record Rename(int columnIndex, String newName) implements ColumnEdit {}

        /**
         * Stores a column as {@code field}, and adds it to a file that lacks it.
         *
         *
         * @param valueIndex the index of its values in the file's changes, or -1 to keep the old ones
         */
        record Assign(int columnIndex, Field field, int valueIndex) implements ColumnEdit {}
    }

    /** @param catalogTable the table of {@code storedTable}, with a complete listing */
    public TableRewriter(
            StoredTable storedTable, CatalogTable catalogTable, StatementOutput output, QueryContext context) {
        this.storedTable = storedTable;
        this.table = catalogTable.table();
        this.columns = catalogTable.getVisibleColumns();
        this.entries = storedTable.getEntries(table);
        this.output = output;
        this.tableEncryption =
                Suppliers.memoize(() -> Objects.requireNonNull(TableEncryption.findTableSpec(table, columns, context)));
        this.context = context;
    }

    private ParquetFile openFile(int fileIndex) {
        context.checkCancelled();
        return table.files().get(fileIndex).getParquetFile(context);
    }

    /** Deletes all rows, and returns their count. */
    public long deleteAllRows() {
        long rowCount = IntStream.range(0, entries.size())
                .mapToLong(index -> openFile(index).getRowCount())
                .sum();
        BitSet allFiles = new BitSet();
        allFiles.set(0, entries.size());
        removeEmptiedFiles(allFiles);
        return rowCount;
    }

    /** Rewrites the files that {@code changes} has rows of. A table without a directory also gets the inserted rows. */
    public void applyChanges(RowChanges changes) {
        List<ColumnEdit> edits = new ArrayList<>();
        changes.getPatchedColumns()
                .forEach(index -> edits.add(new ColumnEdit.Assign(index, columns.get(index), edits.size())));
        boolean hasInsertedRows = changes.getInsertedRows().getRowCount() > 0;
        int appendedFileIndex = hasInsertedRows && !storedTable.hasOwnDirectory() ? entries.size() - 1 : -1;
        BitSet emptiedFiles = new BitSet();
        changes.getChangesByFile().forEach((fileIndex, fileChanges) -> {
            if (fileIndex == appendedFileIndex) {
                return;
            } else if (fileChanges.getDeletedCount() == openFile(fileIndex).getRowCount()) {
                emptiedFiles.set(fileIndex);
            } else {
                boolean hasUpdates = fileChanges.values.getRowCount() > 0;
                rewriteFile(fileIndex, hasUpdates ? edits : List.of(), fileChanges, Map.of());
            }
        });
        if (hasInsertedRows && storedTable.hasOwnDirectory()) {
            // The files of the inserted rows will have all columns of the table.
            emptiedFiles.stream().forEach(fileIndex -> output.removeFile(storedTable, entries.get(fileIndex)));
        } else {
            removeEmptiedFiles(emptiedFiles);
        }
        if (appendedFileIndex >= 0) {
            appendRows(
                    changes.getInsertedRows().iterator(),
                    changes.getPatchedColumns(),
                    changes.getChangesByFile().get(appendedFileIndex));
        }
    }

    /** Rewrites the last file with {@code rows}, which have the table's columns, after its own. */
    public void appendRows(Iterator<Batch> rows) {
        appendRows(rows, List.of(), null);
    }

    private void appendRows(Iterator<Batch> rows, List<Integer> patchedColumns, @Nullable FileChanges changes) {
        int fileIndex = entries.size() - 1;
        List<ColumnEdit> edits = IntStream.range(0, columns.size())
                .<ColumnEdit>mapToObj(
                        index -> new ColumnEdit.Assign(index, columns.get(index), patchedColumns.indexOf(index)))
                .toList();
        List<OutputColumn> outputColumns = editColumns(fileIndex, edits);
        int[] columnIndexes = FieldNameMatcher.matchFields(
                outputColumns.stream().map(OutputColumn::field).toList(), columns);
        Iterator<Batch> reorderedRows = Iterators.transform(
                rows,
                batch -> new Batch(
                        batch.size(),
                        IntStream.of(columnIndexes).mapToObj(batch::column).toArray(Vector[]::new)));
        new FileRewriter(openFile(fileIndex), outputColumns, changes, tableEncryption, context)
                .writeTo(output.replaceFile(storedTable, entries.get(fileIndex)), reorderedRows, Map.of());
    }

    /**
     * Rewrites every file.
     *
     * @param changesByFile the values that {@code edits} refer to
     * @param keyValues footer entries that replace those of the files; an empty value removes one
     */
    public void rewriteAllFiles(
            List<ColumnEdit> edits, Map<Integer, FileChanges> changesByFile, Map<String, String> keyValues) {
        for (int fileIndex = 0; fileIndex < entries.size(); fileIndex++) {
            rewriteFile(fileIndex, edits, changesByFile.get(fileIndex), keyValues);
        }
    }

    private void rewriteFile(
            int fileIndex, List<ColumnEdit> edits, @Nullable FileChanges changes, Map<String, String> keyValues) {
        new FileRewriter(openFile(fileIndex), editColumns(fileIndex, edits), changes, tableEncryption, context)
                .writeTo(
                        output.replaceFile(storedTable, entries.get(fileIndex)),
                        Collections.emptyIterator(),
                        keyValues);
    }

    /** Returns the file's own columns, in its own types, with {@code edits} applied. */
    private List<OutputColumn> editColumns(int fileIndex, List<ColumnEdit> edits) {
        ParquetFile file = openFile(fileIndex);
        int[] fieldIndexes = FieldNameMatcher.matchFields(columns, file.getFields());
        List<@Nullable OutputColumn> edited = new ArrayList<>();
        file.getColumns().forEach(column -> edited.add(OutputColumn.of(column)));
        for (ColumnEdit edit : edits) {
            switch (edit) {
                case ColumnEdit.Drop(int columnIndex)
                when fieldIndexes[columnIndex] >= 0 -> edited.set(fieldIndexes[columnIndex], null);
                case ColumnEdit.Rename(int columnIndex, String newName)
                when fieldIndexes[columnIndex] >= 0 -> {
                    ParquetField column = file.getColumns().get(fieldIndexes[columnIndex]);
                    Field field =
                            new Field(newName, column.getType(), column.field().nullable());
                    edited.set(fieldIndexes[columnIndex], new OutputColumn(field, column, -1, false));
                }
                case ColumnEdit.Assign assign
                when assign.columnIndex() >= 0 && fieldIndexes[assign.columnIndex()] >= 0 ->
                    edited.set(
                            fieldIndexes[assign.columnIndex()],
                            assignColumn(fileIndex, file, fieldIndexes[assign.columnIndex()], assign));
                case ColumnEdit.Assign assign ->
                    edited.add(new OutputColumn(assign.field(), null, assign.valueIndex(), true));
                case ColumnEdit.Drop _, ColumnEdit.Rename _ -> {}
            }
        }
        return edited.stream().filter(Objects::nonNull).toList();
    }

    private OutputColumn assignColumn(int fileIndex, ParquetFile file, int fieldIndex, ColumnEdit.Assign assign) {
        // This throws if the files disagree on the column's type, so that its old values cannot be read.
        table.files().get(fileIndex).getColumnSource(file, assign.columnIndex());
        ParquetField column = file.getColumns().get(fieldIndex);
        Field field = new Field(
                column.field().name(), assign.field().type(), assign.field().nullable());
        // A statement that changes the type has a value for every row.
        boolean keepsType =
                field.type().equals(columns.get(assign.columnIndex()).type());
        return new OutputColumn(field, keepsType ? column : null, assign.valueIndex(), true);
    }

    /**
     * Removes files that have lost all their rows. A table has no schema apart from its files, so a file stays, without
     * rows, if no other has its columns or if a partition column would get another type without it.
     */
    private void removeEmptiedFiles(BitSet emptiedFiles) {
        if (emptiedFiles.isEmpty()) {
            return;
        }
        Map<List<Field>, Integer> lastFileBySchema = new HashMap<>();
        emptiedFiles.stream()
                .forEach(fileIndex -> lastFileBySchema.put(openFile(fileIndex).getFields(), fileIndex));
        for (int i = emptiedFiles.nextClearBit(0);
                i < entries.size() && !lastFileBySchema.isEmpty();
                i = emptiedFiles.nextClearBit(i + 1)) {
            lastFileBySchema.remove(openFile(i).getFields());
        }
        Set<Integer> retainedFiles = new HashSet<>(lastFileBySchema.values());
        if (changesPartitionTypes(emptiedFiles)) {
            retainedFiles.add(emptiedFiles.length() - 1);
        }
        emptiedFiles.stream().forEach(fileIndex -> {
            // The names of shards count them, as in train-00000-of-00002.
            if (storedTable.hasOwnDirectory() && !retainedFiles.contains(fileIndex)) {
                output.removeFile(storedTable, entries.get(fileIndex));
            } else {
                new FileRewriter(openFile(fileIndex), editColumns(fileIndex, List.of()), null, tableEncryption, context)
                        .deleteAllRows()
                        .writeTo(
                                output.replaceFile(storedTable, entries.get(fileIndex)),
                                Collections.emptyIterator(),
                                declarePartitionTypes(fileIndex));
            }
        });
    }

    private boolean changesPartitionTypes(BitSet removedFiles) {
        int firstRemainingFile = removedFiles.nextClearBit(0);
        if (firstRemainingFile < entries.size()
                && !getPartitionDeclaration(firstRemainingFile).isEmpty()) {
            return false;
        }
        List<List<String>> remainingPaths = IntStream.range(0, entries.size())
                .filter(fileIndex -> !removedFiles.get(fileIndex))
                .mapToObj(fileIndex -> entries.get(fileIndex).directoryNames())
                .distinct()
                .toList();
        Map<String, DataType> remainingTypes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        HivePartitions.parseColumns(remainingPaths).forEach(key -> remainingTypes.put(key.name(), key.inferType()));
        return findUnstoredKeys(removedFiles.length() - 1).stream()
                .anyMatch(key -> !key.type().equals(remainingTypes.get(key.name())));
    }

    private String getPartitionDeclaration(int fileIndex) {
        return openFile(fileIndex).getFooter().keyValueMetadata().getOrDefault(PartitionTypes.FOOTER_KEY, "");
    }

    private Map<String, String> declarePartitionTypes(int fileIndex) {
        List<Field> keys = findUnstoredKeys(fileIndex);
        return keys.isEmpty() ? Map.of() : Map.of(PartitionTypes.FOOTER_KEY, PartitionTypes.encode(keys));
    }

    /** Returns the partition columns that only the path of a file has. */
    private List<Field> findUnstoredKeys(int fileIndex) {
        int[] fieldIndexes =
                FieldNameMatcher.matchFields(columns, openFile(fileIndex).getFields());
        return IntStream.range(0, columns.size())
                .filter(index ->
                        fieldIndexes[index] < 0 && table.files().get(fileIndex).findPathValue(index) != null)
                .mapToObj(columns::get)
                .toList();
    }

    /**
     * Merges each run of consecutive files in a directory that together have at most {@code maxFileBytes}, and returns
     * the number of rows in the new files.
     *
     * @param keyValues the entries that each new footer must have
     */
    public long compactFiles(long maxFileBytes, Map<String, String> keyValues) {
        if (!storedTable.hasOwnDirectory() && entries.size() > 1) {
            throw ParquetException.unsupported("The table " + table.name()
                    + " is a group of files in a directory that other tables share. Combine them with parquet_merge");
        }
        long rowCount = 0;
        for (int start = 0, end; start < entries.size(); start = end) {
            long totalBytes = entries.get(start).file().size();
            for (end = start + 1; end < entries.size() && canMerge(start, end); end++) {
                totalBytes += entries.get(end).file().size();
                if (totalBytes > maxFileBytes) {
                    break;
                }
            }
            List<TableEntry> run = entries.subList(start, end);
            if (run.size() > 1) {
                rowCount += new FileMerger(run.stream().map(TableEntry::file).toList(), context)
                        .writeTo(() -> output.replaceFiles(storedTable, run), FileMerger::hasLargeRowGroups, keyValues);
            }
        }
        return rowCount;
    }

    private boolean canMerge(int fileIndex, int otherIndex) {
        return entries.get(fileIndex)
                        .directoryNames()
                        .equals(entries.get(otherIndex).directoryNames())
                && getPartitionDeclaration(fileIndex).equals(getPartitionDeclaration(otherIndex))
                && haveSameReaders(openFile(fileIndex), openFile(otherIndex));
    }

    private static boolean haveSameReaders(ParquetFile left, ParquetFile right) {
        return (!left.isEncrypted() && !right.isEncrypted()) || InheritedEncryption.haveSameReaders(left, right);
    }
}

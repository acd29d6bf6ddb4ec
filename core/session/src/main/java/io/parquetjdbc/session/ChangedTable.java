package io.parquetjdbc.session;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.HivePartitions;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.StoredConstraints;
import io.parquetjdbc.session.write.TableRewriter;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An existing table of Parquet files that a statement changes.
 *
 * @param name as the statement has it
 * @param catalogTable has a complete listing
 */
record ChangedTable(
        TableName name,
        StoredTable storedTable,
        CatalogTable catalogTable,
        TableConstraints constraints,
        QueryContext context) {
    /** @param keyword names the statement in messages */
    static ChangedTable open(TableName name, String keyword, Session session, Planner planner, QueryContext context) {
        requireNoView(name, keyword, session);
        StoredTable storedTable = planner.getTables().getWriteTargets().getStoredTable(session.qualifyName(name));
        CatalogTable catalogTable = planner.getTables().getFullyListedTable(name);
        return new ChangedTable(
                name, storedTable, catalogTable, StoredConstraints.read(catalogTable.table(), context), context);
    }

    static void requireNoView(TableName name, String keyword, Session session) {
        if (session.findView(name) != null) {
            throw ParquetException.unsupported(name + " is a view, and " + keyword + " needs a table");
        }
    }

    List<Field> getColumns() {
        return catalogTable.getVisibleColumns();
    }

    TableRewriter createRewriter(StatementOutput output) {
        output.prepareChange(storedTable);
        return new TableRewriter(storedTable, catalogTable, output, context);
    }

    /** Returns the indexes of the columns that directories below the table's own name. */
    Set<Integer> findPartitionColumns() {
        List<String> keys = HivePartitions.parseColumns(storedTable.getEntries().stream()
                        .map(StoredTable.TableEntry::directoryNames)
                        .distinct()
                        .toList())
                .stream()
                .map(HivePartitions.PartitionColumn::name)
                .toList();
        return Set.copyOf(TableWriter.findColumnIndexes(getColumns(), keys));
    }

    /** Returns the indexes of the columns that the table's own path determines, as {@code k} in {@code 't/k=1'}. */
    Set<Integer> findFixedColumns() {
        Set<Integer> partitionColumns = findPartitionColumns();
        TableFile file = catalogTable.table().files().getFirst();
        return IntStream.range(0, getColumns().size())
                .filter(index -> file.findPathValue(index) != null && !partitionColumns.contains(index))
                .boxed()
                .collect(Collectors.toSet());
    }

    /** Gives the table in {@code planner} the hidden columns that locate a row, and describes it for a change query. */
    RowChangeQuery.Target register(Planner planner, TableConstraints enforcedConstraints) {
        ParquetFileTable table = catalogTable.table();
        String fileIndexName = chooseUnusedName("file index");
        String rowIndexName = chooseUnusedName("row index");
        List<Field> columns = new ArrayList<>(table.columns());
        columns.add(new Field(fileIndexName, DataType.BIGINT, false));
        columns.add(new Field(rowIndexName, DataType.BIGINT, false));
        List<TableFile> files = Lists.transform(
                ContiguousSet.closedOpen(0, table.files().size()).asList(),
                fileIndex -> new LocatedFile(
                        table.files().get(fileIndex), fileIndex, table.columns().size()));
        planner.getTables()
                .putTable(
                        name,
                        new CatalogTable(
                                new ParquetFileTable(table.name(), columns, files),
                                getColumns().size(),
                                null));
        return new RowChangeQuery.Target(
                getColumns(), findPartitionColumns(), enforcedConstraints, fileIndexName, rowIndexName);
    }

    /** The names {@code _file} and {@code _row} would not do, since a stored column may have them. */
    private String chooseUnusedName(String preferredName) {
        return getColumns().stream().anyMatch(column -> column.name().equalsIgnoreCase(preferredName))
                ? chooseUnusedName(preferredName + "_")
                : preferredName;
    }

    /** A file with two further columns: its index, at {@code fileIndexColumn}, and the index of each row. */
    private record LocatedFile(TableFile file, int fileIndex, int fileIndexColumn) implements TableFile {
        @Override
        public ParquetFile getParquetFile(QueryContext context) {
            return file.getParquetFile(context);
        }

        @Override
        public boolean isRemote() {
            return file.isRemote();
        }

        @Override
        public @Nullable ColumnStatistics findColumnStatistics(int columnIndex) {
            return columnIndex < fileIndexColumn ? file.findColumnStatistics(columnIndex) : null;
        }

        @Override
        public ColumnSource getColumnSource(ParquetFile parquetFile, int columnIndex) {
            if (columnIndex < fileIndexColumn) {
                return file.getColumnSource(parquetFile, columnIndex);
            }
            return columnIndex == fileIndexColumn
                    ? new ColumnSource.Constant((long) fileIndex)
                    : new ColumnSource.RowNumber();
        }

        @Override
        public ColumnSource.@Nullable Constant findPathValue(int columnIndex) {
            if (columnIndex < fileIndexColumn) {
                return file.findPathValue(columnIndex);
            }
            return columnIndex == fileIndexColumn ? new ColumnSource.Constant((long) fileIndex) : null;
        }
    }
}

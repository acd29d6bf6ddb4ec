package io.parquetjdbc.delta;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FooterCache;
import io.parquetjdbc.catalog.ImmutableFiles;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.DeletedRows;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table at one version. A data file is resolved only when a scan needs it.
 *
 * @param zone the zone of timestamp partition values without an offset, which Spark writes in its session time zone
 * @param statisticsByColumn filled on demand
 */
record DeltaTable(
        DeltaSnapshot snapshot,
        TableRoot tableRoot,
        TableVersion version,
        List<Field> columns,
        ZoneId zone,
        Map<Integer, DeltaStatisticsCache> statisticsByColumn) {
    static CatalogTable openTable(String name, TableRoot tableRoot, TableVersion version, ZoneId zone) {
        DeltaSnapshot snapshot = DeltaSnapshot.load(tableRoot, version);
        List<Field> tableFields = snapshot.schema().toFields();
        List<Field> columns = CatalogTable.appendHiddenColumns(tableFields);
        DeltaTable table = new DeltaTable(snapshot, tableRoot, version, columns, zone, new ConcurrentHashMap<>());
        return new CatalogTable(
                new ParquetFileTable(name, columns, new DeltaFileList(table)), tableFields.size(), null);
    }

    static List<DataFile> listDataFiles(TableRoot tableRoot) {
        List<DeltaSnapshot.AddFileEntry> addFiles =
                DeltaSnapshot.load(tableRoot, TableVersion.LATEST).addFiles();
        DataFile[] dataFiles = new DataFile[addFiles.size()];
        ParallelTasks.forEachRead(dataFiles.length, tableRoot.isRemote(), tableRoot.getContext(), index -> {
            String path = addFiles.get(index).path();
            dataFiles[index] = new DataFile(tableRoot.getFile(path), tableRoot.getDisplayPath(path), List.of());
        });
        return List.of(dataFiles);
    }

    private ParquetFile openFile(DeltaSnapshot.AddFileEntry addFile, QueryContext context) {
        StoredFile storedFile = tableRoot.getImmutableFile(
                addFile.path(), addFile.size(), snapshot.tableId() + "@" + addFile.modificationTime());
        return ImmutableFiles.readFile(
                storedFile, () -> tableRoot.getFile(addFile.path()), file -> FooterCache.open(file, context));
    }

    /** Adds the likely cause to the error for a missing file of an earlier version. */
    private ParquetException explainMissingFile(ParquetException error) {
        return error.code() != ErrorCode.FILE_NOT_FOUND || version instanceof TableVersion.Latest
                ? error
                : new ParquetException(
                        ErrorCode.FILE_NOT_FOUND,
                        error.getMessage() + ". The file belongs to " + version
                                + ", and VACUUM deletes the files that only earlier versions use",
                        error);
    }

    private boolean isHidden(int columnIndex) {
        return columnIndex >= snapshot.schema().struct().length();
    }

    private String getPhysicalName(int columnIndex) {
        return snapshot.schema().getPhysicalName(snapshot.schema().struct().at(columnIndex));
    }

    private DeltaStatisticsCache getStatistics(int columnIndex) {
        DeltaStatisticsCache statistics = statisticsByColumn.get(columnIndex);
        if (statistics == null) {
            // Not computeIfAbsent, which would hold a lock while it waits for memory.
            statistics = DeltaStatisticsCache.acquire(
                    snapshot,
                    getPhysicalName(columnIndex),
                    columns.get(columnIndex).type(),
                    tableRoot.getContext());
            statisticsByColumn.put(columnIndex, statistics);
        }
        return statistics;
    }

    private boolean isPartitionColumn(String name) {
        for (String partitionColumn : snapshot.partitionColumns()) {
            if (partitionColumn.equalsIgnoreCase(name)) {
                return true;
            }
        }
        return false;
    }

    /** A view, so that a statement allocates nothing for the files that it does not scan. */
    private static final class DeltaFileList extends AbstractList<TableFile> implements RandomAccess {
        private final DeltaTable table;

        DeltaFileList(DeltaTable table) {
            this.table = table;
        }

        @Override
        public TableFile get(int index) {
            return new DeltaTableFile(table, index, table.snapshot.addFiles().get(index));
        }

        @Override
        public int size() {
            return table.snapshot.addFiles().size();
        }
    }

    private record DeltaTableFile(DeltaTable table, int fileIndex, DeltaSnapshot.AddFileEntry addFile)
            implements TableFile {
        @Override
        public ParquetFile getParquetFile(QueryContext context) {
            try {
                return table.openFile(addFile, context);
            } catch (ParquetException e) {
                throw table.explainMissingFile(e);
            }
        }

        @Override
        public boolean isRemote() {
            return table.tableRoot.isRemote();
        }

        @Override
        public @Nullable DeletedRows getDeletedRows(QueryContext context) {
            try {
                return addFile.deletionVector() == null
                        ? null
                        : DeltaDeletionVectors.readVector(addFile.deletionVector(), table.tableRoot, context);
            } catch (ParquetException e) {
                throw table.explainMissingFile(e);
            }
        }

        @Override
        public long estimateDeletedRowsBytes() {
            return addFile.deletionVector() == null
                    ? 0
                    : addFile.deletionVector().getSizeInBytes();
        }

        @Override
        public ColumnSource getColumnSource(ParquetFile file, int columnIndex) {
            ColumnSource.Constant partitionValue = findPathValue(columnIndex);
            if (partitionValue != null) {
                return partitionValue;
            }
            return table.isHidden(columnIndex)
                    ? new ColumnSource.RowNumber()
                    : table.snapshot.schema().getColumnSource(file, columnIndex);
        }

        @Override
        public ColumnSource.@Nullable Constant findPathValue(int columnIndex) {
            Field field = table.columns.get(columnIndex);
            if (table.isHidden(columnIndex)) {
                return field.equals(CatalogTable.FILE_COLUMN)
                        ? new ColumnSource.Constant(table.tableRoot.getDisplayPath(addFile.path()))
                        : null;
            } else if (!table.isPartitionColumn(field.name())) {
                return null;
            }
            String rawValue = addFile.partitionValues().get(table.getPhysicalName(columnIndex));
            return new ColumnSource.Constant(
                    rawValue == null || rawValue.isEmpty()
                            ? null
                            : ValueCasts.convert(rawValue, DataType.VARCHAR, field.type(), table.zone));
        }

        @Override
        public @Nullable ColumnStatistics findColumnStatistics(int columnIndex) {
            return table.isHidden(columnIndex)
                    ? null
                    : table.getStatistics(columnIndex).findStatistics(fileIndex, addFile.statistics());
        }
    }
}

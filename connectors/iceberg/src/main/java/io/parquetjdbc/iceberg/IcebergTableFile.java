package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.DeletedRows;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.QueryContext;
import org.jspecify.annotations.Nullable;

/** The data file at {@code index} of a snapshot. Its manifest is loaded by the first method that needs it. */
record IcebergTableFile(IcebergTable table, IcebergFileList fileList, int index) implements TableFile {
    @Override
    public ParquetFile getParquetFile(QueryContext context) {
        return table.files.openParquetFile(fileList.getEntry(index), context);
    }

    @Override
    public boolean isRemote() {
        return table.files.isRemote();
    }

    @Override
    public @Nullable DeletedRows getDeletedRows(QueryContext context) {
        FileEntry entry = fileList.getEntry(index);
        DeleteIndex.Deletes deletes = table.deleteIndex.findDeletes(entry);
        return deletes.isEmpty() ? null : table.deleteLoader.loadDeletedRows(entry, deletes, context);
    }

    @Override
    public long estimateDeletedRowsBytes() {
        FileEntry entry = fileList.getEntry(index);
        // A position takes two bytes, and a dense bitmap one bit for each row.
        return Math.min(
                entry.recordCount() / Byte.SIZE,
                Character.BYTES * table.deleteIndex.findDeletes(entry).countRecords());
    }

    @Override
    public ColumnSource getColumnSource(ParquetFile file, int columnIndex) {
        if (columnIndex < table.fields.size()) {
            return new DataFileColumns(fileList.getEntry(index), table.schemas)
                    .getColumnSource(file, table.fields.get(columnIndex));
        }
        ColumnSource.Constant path = findPathValue(columnIndex);
        return path == null ? new ColumnSource.RowNumber() : path;
    }

    @Override
    public ColumnSource.@Nullable Constant findPathValue(int columnIndex) {
        FileEntry entry = fileList.getEntry(index);
        if (columnIndex < table.fields.size()) {
            return new DataFileColumns(entry, table.schemas).findPartitionValue(table.fields.get(columnIndex));
        }
        return table.columns.get(columnIndex).equals(CatalogTable.FILE_COLUMN)
                ? new ColumnSource.Constant(table.files.resolver().getDisplayPath(entry.path()))
                : null;
    }
}

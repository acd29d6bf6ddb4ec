package io.parquetjdbc.iceberg;

import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.catalog.mapping.FieldMapper;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.ScanRequest;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.reader.scan.TableScan;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Scans some fields of one Parquet file, without applying deletes. */
record ColumnScan(ParquetFile file, List<MappedField> fields, Function<MappedField, ColumnSource> sourceResolver)
        implements TableFile {
    /** Returns a scan of a delete file. It throws if one of {@code requiredFieldIds} is missing, since that column would be read as NULL. */
    static ColumnScan createForDeleteFile(ParquetFile file, List<MappedField> fields, List<Integer> requiredFieldIds) {
        for (int fieldId : requiredFieldIds) {
            if (file.getFooter().schema().stream().noneMatch(element -> element.fieldId() == fieldId)) {
                throw ParquetException.corrupt("The Iceberg delete file "
                        + file.getStoredFile().location() + " has no column with the field id " + fieldId);
            }
        }
        return new ColumnScan(file, fields, new FieldMapper(file, IcebergFormat.NAME)::getColumnSource);
    }

    /** Returns all rows in file order, with a column for each of {@code paths} into {@code fields}. The caller closes the stream. */
    BatchStream openStream(List<ColumnPath> paths, QueryContext context) {
        ParquetFileTable table = new ParquetFileTable(
                file.getStoredFile().name(),
                fields.stream().map(MappedField::toField).toList(),
                List.of(this));
        ScanRequest request = new ScanRequest(
                table.projectColumns(paths),
                IntStream.range(0, paths.size()).boxed().toList(),
                ScanFilter.acceptAll(),
                List.of());
        return new OrderedBatchStream(TableScan.of(request, true, context), context);
    }

    @Override
    public ParquetFile getParquetFile(QueryContext context) {
        return file;
    }

    @Override
    public ColumnSource getColumnSource(ParquetFile sameFile, int columnIndex) {
        return sourceResolver.apply(fields.get(columnIndex));
    }
}

package io.parquetjdbc.reader.scan;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.table.SupportsLateTopN;
import io.parquetjdbc.table.SupportsMetadataAggregates;
import io.parquetjdbc.table.SupportsPushdown;
import io.parquetjdbc.table.TableStatistics;
import io.parquetjdbc.type.Field;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A snapshot of the files of a table, in scan order. */
public record ParquetFileTable(String name, List<Field> columns, List<TableFile> files)
        implements SupportsPushdown, SupportsMetadataAggregates, SupportsLateTopN {
    @Override
    public TableStatistics readStatistics(QueryContext context) {
        TableStatistics statistics = files instanceof LazyFileList lazyFiles ? lazyFiles.findStatistics() : null;
        return statistics != null ? statistics : new SampledTableStatistics(this, context);
    }

    @Override
    public PlannedParquetScan planScan(ScanSpecification specification, QueryContext context) {
        return PlannedParquetScan.create(this, specification, context);
    }

    /** Returns a table with the same rows, whose columns are {@code paths}. */
    public ParquetFileTable projectColumns(List<ColumnPath> paths) {
        return new ParquetFileTable(
                name, paths.stream().map(path -> path.resolveField(this)).toList(), new ProjectedFileList(this, paths));
    }

    /** Returns the ascending indexes of the files, without those that a {@link LazyFileList} prunes by {@code filter}. */
    IntStream streamCandidateIndexes(ScanFilter filter) {
        return files instanceof ProjectedFileList projected && projected.table.files() instanceof LazyFileList lazyFiles
                ? lazyFiles.streamCandidateIndexes(filter, projected.paths)
                : IntStream.range(0, files.size());
    }

    /** A view, so that a scan allocates nothing for the files that it does not reach. */
    private static final class ProjectedFileList extends AbstractList<TableFile> implements RandomAccess {
        private final ParquetFileTable table;
        private final List<ColumnPath> paths;

        ProjectedFileList(ParquetFileTable table, List<ColumnPath> paths) {
            this.table = table;
            this.paths = paths;
        }

        @Override
        public TableFile get(int index) {
            return new ProjectedFile(table, table.files().get(index), paths);
        }

        @Override
        public int size() {
            return table.files().size();
        }
    }

    private record ProjectedFile(ParquetFileTable table, TableFile delegate, List<ColumnPath> paths)
            implements TableFile {
        @Override
        public ParquetFile getParquetFile(QueryContext context) {
            return delegate.getParquetFile(context);
        }

        @Override
        public boolean isRemote() {
            return delegate.isRemote();
        }

        @Override
        public @Nullable DeletedRows getDeletedRows(QueryContext context) {
            return delegate.getDeletedRows(context);
        }

        @Override
        public long estimateDeletedRowsBytes() {
            return delegate.estimateDeletedRowsBytes();
        }

        @Override
        public @Nullable ColumnStatistics findColumnStatistics(int columnIndex) {
            return paths.get(columnIndex).fieldIndexes().isEmpty()
                    ? delegate.findColumnStatistics(paths.get(columnIndex).columnIndex())
                    : null;
        }

        @Override
        public ColumnSource getColumnSource(ParquetFile file, int columnIndex) {
            ColumnPath path = paths.get(columnIndex);
            return ColumnPathResolver.resolvePath(
                    path,
                    delegate.getColumnSource(file, path.columnIndex()),
                    table.columns().get(path.columnIndex()).type());
        }

        @Override
        public ColumnSource.@Nullable Constant findPathValue(int columnIndex) {
            return delegate.findPathValue(paths.get(columnIndex).columnIndex());
        }
    }
}

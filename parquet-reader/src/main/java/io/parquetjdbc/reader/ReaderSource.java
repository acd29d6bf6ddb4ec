package io.parquetjdbc.reader;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import io.parquetjdbc.storage.Location;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.SupportsPushdown;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;

/** The table that a {@link ParquetReader} scans, with the options that it was opened with. */
sealed interface ReaderSource {
    String name();

    /** Returns the visible columns, followed by the hidden ones. */
    List<Field> columns();

    int visibleColumnCount();

    ExecutionConfig executionConfig();

    ZoneId zone();

    /** Returns the table for a scan in {@code context}. It has {@link #columns}. */
    SupportsPushdown openTable(QueryContext context);

    /** One local file, which needs no catalog. */
    record LocalFile(ParquetFile file, List<Field> columns) implements ReaderSource, TableFile {
        static LocalFile open(StoredFile storedFile) {
            try (QueryContext context = QueryContext.standalone()) {
                ParquetFile file = ParquetFile.open(storedFile, context);
                return new LocalFile(file, file.getFields());
            }
        }

        @Override
        public String name() {
            return file.getStoredFile().name();
        }

        @Override
        public int visibleColumnCount() {
            return columns.size();
        }

        @Override
        public ExecutionConfig executionConfig() {
            return ExecutionConfig.defaults();
        }

        @Override
        public ZoneId zone() {
            return ZoneId.systemDefault();
        }

        @Override
        public SupportsPushdown openTable(QueryContext context) {
            return new ParquetFileTable(name(), columns, List.of(this));
        }

        @Override
        public ParquetFile getParquetFile(QueryContext context) {
            return file;
        }

        @Override
        public ColumnSource getColumnSource(ParquetFile parquetFile, int column) {
            return new ColumnSource.FileColumn(parquetFile.getColumns().get(column));
        }
    }

    /** Any location of the driver. */
    record LocatedTable(Location location, String name, List<Field> columns, int visibleColumnCount)
            implements ReaderSource {
        static LocatedTable open(Location location) {
            try (QueryContext context = new QueryContext(location.getExecutionConfig(), new CancellationToken(null));
                    ThreadScope _ = context.enterThread()) {
                Location.Table table = location.openTable(context);
                return new LocatedTable(
                        location, table.provider().name(), table.provider().columns(), table.visibleColumnCount());
            }
        }

        @Override
        public ExecutionConfig executionConfig() {
            return location.getExecutionConfig();
        }

        @Override
        public ZoneId zone() {
            return location.getZone();
        }

        @Override
        public SupportsPushdown openTable(QueryContext context) {
            SupportsPushdown table = location.openTable(context).provider();
            if (!table.columns().equals(columns)) {
                throw new ParquetException(
                        ErrorCode.FILE_CHANGED, "The columns of " + name + " have changed; open it again");
            }
            return table;
        }
    }
}

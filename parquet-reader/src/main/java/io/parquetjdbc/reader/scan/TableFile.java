package io.parquetjdbc.reader.scan;

import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.runtime.QueryContext;
import org.jspecify.annotations.Nullable;

/** One file of a table. Implementations must be thread-safe. */
public interface TableFile {
    /** Returns the file with its parsed footer. Throws if the footer is corrupt. */
    ParquetFile getParquetFile(QueryContext context);

    default boolean isRemote() {
        return false;
    }

    /** Returns the deleted rows, or null if there are none. The scan reserves their memory while it retains them. It may call this more than once, so an implementation caches them. */
    default @Nullable DeletedRows getDeletedRows(QueryContext context) {
        return null;
    }

    /** Returns the approximate heap size of {@link #getDeletedRows}, without reading them. */
    default long estimateDeletedRowsBytes() {
        return 0;
    }

    /** Returns statistics of a column that need neither the footer nor the path, or null if there are none. */
    default @Nullable ColumnStatistics findColumnStatistics(int columnIndex) {
        return null;
    }

    /**
     * Returns the source of a table column in {@code file}, the result of {@link #getParquetFile}. Throws if the file cannot
     * supply it.
     */
    ColumnSource getColumnSource(ParquetFile file, int columnIndex);

    /**
     * Returns the column's value if the path determines it, otherwise null. It lets a scan prune the file without
     * reading the footer.
     */
    default ColumnSource.@Nullable Constant findPathValue(int columnIndex) {
        return null;
    }
}

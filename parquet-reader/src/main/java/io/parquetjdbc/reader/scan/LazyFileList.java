package io.parquetjdbc.reader.scan;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.TableStatistics;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a table whose metadata is loaded on demand, and which that metadata prunes in groups. Implementations must be thread-safe. */
public abstract class LazyFileList extends AbstractList<TableFile> implements RandomAccess {
    /**
     * Returns the ascending indexes of the files that may have a row that passes {@code filter}. Metadata is loaded as the stream is consumed.
     *
     * @param paths the columns to which {@code filter} refers by index
     */
    public abstract IntStream streamCandidateIndexes(ScanFilter filter, List<ColumnPath> paths);

    /** Returns estimates from the metadata, or null if the footers of some files should be sampled instead. */
    public abstract @Nullable TableStatistics findStatistics();

    /** Compares by identity, since comparing the files would load them all. */
    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(this);
    }
}

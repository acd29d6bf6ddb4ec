package io.parquetjdbc.catalog;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import java.time.ZoneId;
import java.util.List;

/** A table format in which metadata, rather than a listing, determines the data files. The catalog neither reads such a directory as plain files nor writes to it. An implementation has a public no-argument constructor, is registered in {@code META-INF/services/io.parquetjdbc.catalog.TableFormat}, and must be thread-safe. */
public interface TableFormat {
    /** The name for messages, such as {@code Delta}. */
    String getName();

    /** Whether {@code subdirectory} marks its parent as a table of this format. To avoid loading formats for plain directories, it is called only if the parent has a hidden subdirectory (one whose name starts with an underscore or a dot) or Iceberg, Hudi or Paimon metadata. */
    boolean isMarker(Directory subdirectory, QueryContext context);

    /** Whether the table's directory can hold any number of data files, which are too slow to list for each statement. The catalog then tries {@link #openTable} before it looks for markers again, so that must throw if the marker is gone. */
    default boolean hasDataFilesInRoot() {
        return false;
    }

    /**
     * Opens {@code version} of the table for one statement. Throws {@link io.parquetjdbc.error.ErrorCode#INVALID_ARGUMENT} if the table has no such version.
     *
     * @param zone the zone of timestamps that the metadata stores without an offset
     */
    CatalogTable openTable(String name, TableRoot root, TableVersion version, ZoneId zone);

    /** Returns the versions that the metadata still describes, the newest first. */
    List<HistoryEntry> listHistory(TableRoot root);

    /** Returns the data files of the latest version, for the metadata table functions. */
    List<DataFile> listDataFiles(TableRoot root);
}

package io.parquetjdbc.catalog;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StoredFile;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement's view of a read-only service that names a location's schemas and tables. A
 * {@link io.parquetjdbc.storage.StorageProvider} returns it as the entry of such a location, where it is an empty
 * directory to any path. The levels of a nested schema are joined with slashes. Implementations must be thread-safe.
 */
public interface ExternalCatalog extends Directory {
    /** Returns the format of the tables. */
    TableFormat getFormat();

    /** Returns the names of all schemas, in order. */
    List<String> listSchemas();

    /** Returns all tables, ordered by schema and name. */
    List<Catalog.TableListing> listTables();

    /** Returns the table {@code name}, which is not a path, or null. */
    @Nullable
    Table findTable(TableName name);

    /** Like {@link #findTable}, but throws an error that explains why there is no such table. */
    Table getTable(TableName name);

    /** A table of the catalog. The methods are those of {@link TableFormat}; {@code allowedFiles} resolves absolute paths in {@code allowedLocations}. */
    interface Table {
        CatalogTable open(TableRoot allowedFiles, TableVersion version, ZoneId zone);

        List<HistoryEntry> listHistory();

        List<DataFile> listDataFiles(TableRoot allowedFiles);
    }

    default ParquetException createReadOnlyError() {
        return ParquetException.unsupported("Writing to the " + getFormat().getName() + " catalog " + location()
                + " is not supported. Use a temporary table, or an absolute path in allowedLocations");
    }

    @Override
    default boolean isRemote() {
        return true;
    }

    @Override
    default List<StorageEntry> list(QueryContext context) {
        return List.of();
    }

    @Override
    default @Nullable StoredFile findFile(List<String> path, QueryContext context) {
        return null;
    }

    @Override
    default Directory resolve(List<String> path) {
        return this;
    }

    @Override
    default NewFile createFile(List<String> path, QueryContext context) {
        throw createReadOnlyError();
    }

    @Override
    default void delete() {
        throw createReadOnlyError();
    }
}

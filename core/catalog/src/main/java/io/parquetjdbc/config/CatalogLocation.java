package io.parquetjdbc.config;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.StatementCatalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.commit.ListingEditor;
import io.parquetjdbc.catalog.commit.StorageView;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.error.UrlSecrets;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import io.parquetjdbc.storage.FileStorageProvider;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.Location;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProvider;
import io.parquetjdbc.storage.StorageProviders;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A location that is opened as a connection's is, and read as one table. */
final class CatalogLocation implements Location {
    private final String root;
    private final String pattern;
    private final OptionValues optionValues;
    private final SessionOptions options;
    private final ExecutionConfig executionConfig;
    private final ZoneId zone;
    private volatile @Nullable Snapshot snapshot;

    /** A catalog whose listings have been validated, and the table's name in it. */
    private record Snapshot(Catalog catalog, TableName name) {}

    /** @param pattern a glob relative to {@code root}, or empty for all of {@code root} */
    CatalogLocation(String root, String pattern, OptionValues optionValues) {
        this.root = root;
        this.pattern = pattern;
        this.optionValues = optionValues;
        this.options = new SessionOptions(optionValues, Path.of(""));
        this.executionConfig = options.createExecutionConfig();
        this.zone = options.getZone();
    }

    @Override
    public ExecutionConfig getExecutionConfig() {
        return executionConfig;
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Table openTable(QueryContext context) {
        Snapshot current = snapshot;
        if (current != null) {
            return readTable(current.catalog().createStatementCatalog(context), current.name());
        }
        Catalog catalog = options.openCatalog(root);
        return StorageView.readConsistently(context, view -> {
            Catalog viewCatalog = catalog.withView(view, ListingEditor.NONE);
            StatementCatalog statementCatalog = viewCatalog.createStatementCatalog(context);
            if (statementCatalog.isExternal()) {
                throw ParquetException.unsupported(statementCatalog.getLocation()
                        + " is a catalog, and the reader API reads one table. Query it through a connection");
            }
            TableName name = new TableName(List.of(pattern.isEmpty() ? statementCatalog.getLocation() : pattern), true);
            Table table = readTable(statementCatalog, name);
            view.validate(context);
            snapshot = new Snapshot(viewCatalog, name);
            return table;
        });
    }

    private static Table readTable(StatementCatalog statementCatalog, TableName name) {
        CatalogTable table = statementCatalog.getTable(name).completeListing();
        return new Table(table.table(), table.visibleColumnCount());
    }

    @Override
    public NewFile createFile(boolean replace, QueryContext context) {
        String location = root + pattern;
        if (location.contains("://") && UrlSecrets.isHttpUrl(location)) {
            throw UrlLocation.createReadOnlyError(location);
        } else if (location.contains("*") || location.endsWith("/") || location.matches("\\w{2,}://[^/]*")) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "The location to write must name one file");
        }
        StorageProvider provider =
                FileStorageProvider.hasRemoteScheme(location) ? StorageProviders.findProvider(location) : null;
        if (provider == null) {
            Path path = new FileStorageProvider(Path.of("")).toPath(location);
            if (!replace && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                throw Location.newFileExistsError(path.toString());
            }
            return LocalStorage.create(path);
        }
        int nameStart = location.lastIndexOf('/') + 1;
        StorageEntry parent = provider.open(location.substring(0, nameStart), optionValues, true, context)
                .apply(context);
        if (!(parent instanceof Directory directory)) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED, parent.location() + " is a file, and writing needs a directory");
        }
        List<String> name = List.of(location.substring(nameStart));
        StoredFile existingFile = replace ? null : directory.findFile(name, context);
        if (existingFile != null) {
            throw Location.newFileExistsError(existingFile.location());
        }
        return directory.createFile(name, context);
    }
}

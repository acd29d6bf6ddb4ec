package io.parquetjdbc.iceberg.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.ExternalCatalog;
import io.parquetjdbc.catalog.HistoryEntry;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.iceberg.FileResolver;
import io.parquetjdbc.iceberg.IcebergSnapshots;
import io.parquetjdbc.iceberg.IcebergTable;
import io.parquetjdbc.iceberg.MetadataParser;
import java.time.ZoneId;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * A table as its catalog described it to one statement.
 *
 * @param unsupportedFeature what the catalog requires of a reader and this one cannot do, or null
 */
record RestTable(
        TableMetadata metadata,
        TableAccess access,
        TableStorages storages,
        @Nullable String unsupportedFeature) implements ExternalCatalog.Table {
    static RestTable parse(TableIdentifier identifier, JsonNode response, TableStorages storages) {
        TableMetadata metadata;
        try {
            metadata = MetadataParser.parseMetadata(response.path("metadata"));
        } catch (ParquetException e) {
            throw ParquetException.whileReading("the catalog's table " + identifier, e);
        }
        TableAccess access = storages.parseAccess(identifier, response);
        return new RestTable(metadata, access, storages, findUnsupportedFeature(response, access));
    }

    private static @Nullable String findUnsupportedFeature(JsonNode response, TableAccess access) {
        // Any restriction must fail the query, including kinds that a later specification adds.
        JsonNode restrictions = response.path("read-restrictions");
        if (restrictions
                .valueStream()
                .anyMatch(restriction -> !restriction.isNull() && !(restriction.isArray() && restriction.isEmpty()))) {
            return "read restrictions (row filters and column masks)";
        }
        return "server".equalsIgnoreCase(access.getProperty("scan-planning-mode")) ? "server-side scan planning" : null;
    }

    private FileResolver createResolver(TableRoot allowedFiles) {
        if (unsupportedFeature != null) {
            throw ParquetException.unsupported("The catalog requires " + unsupportedFeature + " for the table "
                    + access.getIdentifier() + ", which is not supported");
        }
        return new CatalogFileResolver(metadata, access, storages, allowedFiles);
    }

    @Override
    public CatalogTable open(TableRoot allowedFiles, TableVersion version, ZoneId zone) {
        return IcebergTable.openTable(access.getIdentifier().name(), metadata, version, createResolver(allowedFiles));
    }

    @Override
    public List<HistoryEntry> listHistory() {
        return IcebergSnapshots.listHistory(metadata);
    }

    @Override
    public List<DataFile> listDataFiles(TableRoot allowedFiles) {
        return IcebergTable.listDataFiles(metadata, createResolver(allowedFiles));
    }
}

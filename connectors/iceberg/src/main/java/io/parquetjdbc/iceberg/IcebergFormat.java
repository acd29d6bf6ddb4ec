package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.HistoryEntry;
import io.parquetjdbc.catalog.TableFormat;
import io.parquetjdbc.catalog.TableRoot;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.Directory;
import java.time.ZoneId;
import java.util.List;
import org.apache.iceberg.TableMetadata;

/** Iceberg tables without a catalog. Detection loads no class of iceberg-core. */
public final class IcebergFormat implements TableFormat {
    static final String NAME = "Iceberg";
    static final String METADATA_DIRECTORY = "metadata";
    static final String METADATA_SUFFIX = ".metadata.json";

    @Override
    public String getName() {
        return NAME;
    }

    @Override
    public boolean isMarker(Directory subdirectory, QueryContext context) {
        return subdirectory.name().equals(METADATA_DIRECTORY)
                && subdirectory.list(context).stream()
                        .anyMatch(entry -> entry.name().contains(METADATA_SUFFIX));
    }

    @Override
    public CatalogTable openTable(String name, TableRoot root, TableVersion version, ZoneId zone) {
        TableMetadata metadata = MetadataLoader.loadLatest(root);
        return IcebergTable.openTable(name, metadata, version, new RelocatingResolver(root, metadata.location()));
    }

    @Override
    public List<HistoryEntry> listHistory(TableRoot root) {
        return IcebergSnapshots.listHistory(MetadataLoader.loadLatest(root));
    }

    @Override
    public List<DataFile> listDataFiles(TableRoot root) {
        TableMetadata metadata = MetadataLoader.loadLatest(root);
        return IcebergTable.listDataFiles(metadata, new RelocatingResolver(root, metadata.location()));
    }
}

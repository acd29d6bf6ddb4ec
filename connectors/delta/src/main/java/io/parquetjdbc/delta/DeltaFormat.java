package io.parquetjdbc.delta;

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

/** Delta Lake. Detection loads no class of Delta Kernel. */
public final class DeltaFormat implements TableFormat {
    static final String LOG_DIRECTORY = "_delta_log";

    @Override
    public String getName() {
        return "Delta";
    }

    @Override
    public boolean isMarker(Directory subdirectory, QueryContext context) {
        return subdirectory.name().equals(LOG_DIRECTORY);
    }

    @Override
    public boolean hasDataFilesInRoot() {
        return true;
    }

    @Override
    public CatalogTable openTable(String name, TableRoot root, TableVersion version, ZoneId zone) {
        return DeltaTable.openTable(name, root, version, zone);
    }

    @Override
    public List<HistoryEntry> listHistory(TableRoot root) {
        return new DeltaHistory(root, DeltaLog.listAllFiles(root)).listEntries();
    }

    @Override
    public List<DataFile> listDataFiles(TableRoot root) {
        return DeltaTable.listDataFiles(root);
    }
}

package io.parquetjdbc.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** A minimal table format: {@code _toy_manifest/files.txt} names the table's files, one on each line. */
public final class ManifestFormat implements TableFormat {
    static final String MANIFEST = "_toy_manifest/files.txt";

    @Override
    public String getName() {
        return "Manifest";
    }

    @Override
    public boolean isMarker(Directory subdirectory, QueryContext context) {
        return subdirectory.name().equals("_toy_manifest");
    }

    @Override
    public CatalogTable openTable(String name, TableRoot root, TableVersion version, ZoneId zone) {
        return CatalogTable.ofFiles(name, listDataFiles(root), root.getContext());
    }

    @Override
    public List<HistoryEntry> listHistory(TableRoot root) {
        return List.of();
    }

    @Override
    public List<DataFile> listDataFiles(TableRoot root) {
        return new String(root.getFile(MANIFEST).readAll(root.getContext()), UTF_8)
                .lines()
                .map(path -> new DataFile(root.getFile(path), root.getDisplayPath(path), List.of()))
                .toList();
    }
}

package io.parquetjdbc.iceberg;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.TableVersion;
import io.parquetjdbc.catalog.mapping.MappedField;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.type.Field;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/** One version of an Iceberg table in one statement. Opening it reads no manifest. Thread-safe. */
public final class IcebergTable {
    final Schema schema;
    final IcebergSchemas schemas;
    final TableFiles files;
    final SnapshotManifests manifests;
    final DeleteIndex deleteIndex;
    final DeleteLoader deleteLoader;
    final List<MappedField> fields;

    /** The fields, followed by the hidden columns. */
    final List<Field> columns;

    private IcebergTable(TableMetadata metadata, IcebergSnapshots.Selection selection, FileResolver resolver) {
        this.schema = selection.schema();
        this.schemas = new IcebergSchemas(metadata);
        this.files = new TableFiles(resolver, String.valueOf(metadata.uuid()));
        this.manifests = new SnapshotManifests(selection.snapshot(), files, schemas);
        this.deleteIndex = new DeleteIndex(manifests, schemas, resolver.getContext());
        this.deleteLoader = new DeleteLoader(files, schemas);
        this.fields = schemas.mapFields(schema.columns());
        this.columns = CatalogTable.appendHiddenColumns(
                fields.stream().map(MappedField::toField).toList());
    }

    private static IcebergTable openVersion(
            String name, TableMetadata metadata, TableVersion version, FileResolver resolver) {
        IcebergSnapshots.Selection selection = IcebergSnapshots.selectVersion(name, metadata, version);
        return IcebergErrors.translateErrors(
                "the Iceberg table " + resolver.getLocation(), () -> new IcebergTable(metadata, selection, resolver));
    }

    /** Opens {@code version} of a table. Throws {@link ErrorCode#INVALID_ARGUMENT} if it has no such version. */
    public static CatalogTable openTable(
            String name, TableMetadata metadata, TableVersion version, FileResolver resolver) {
        IcebergTable table = openVersion(name, metadata, version, resolver);
        return new CatalogTable(
                new ParquetFileTable(name, table.columns, new IcebergFileList(table)), table.fields.size(), null);
    }

    /** Returns the data files of the current snapshot. */
    public static List<DataFile> listDataFiles(TableMetadata metadata, FileResolver resolver) {
        IcebergTable table = openVersion(resolver.getLocation(), metadata, TableVersion.LATEST, resolver);
        List<FileEntry> entries =
                table.manifests.loadEntries(table.manifests.getManifestList().dataManifests());
        InputSizeLimit.LISTED_FILES.check(entries.size());
        DataFile[] dataFiles = new DataFile[entries.size()];
        ParallelTasks.forEachRead(dataFiles.length, resolver.isRemote(), resolver.getContext(), index -> {
            String path = entries.get(index).path();
            dataFiles[index] = new DataFile(resolver.getFile(path), resolver.getDisplayPath(path), List.of());
        });
        return List.of(dataFiles);
    }
}

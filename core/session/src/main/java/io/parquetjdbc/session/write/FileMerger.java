package io.parquetjdbc.session.write;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.lineage.TableColumnMetadata;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.copy.InheritedEncryption;
import io.parquetjdbc.writer.copy.SplicingWriter;
import io.parquetjdbc.writer.format.EncryptionSpec;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import io.parquetjdbc.writer.schema.ColumnMetadataReader;
import io.parquetjdbc.writer.schema.PreservedType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of several files to one, with their merged columns. It copies the row groups of a file that has the
 * physical types of the result, and encodes the others.
 */
final class FileMerger {
    /** Row groups of this many stored bytes are large enough to copy, whatever their row count. */
    private static final long LARGE_ROW_GROUP_BYTES = 16 << 20;

    private final ParquetFileTable table;
    private final QueryContext context;

    FileMerger(List<StoredFile> files, QueryContext context) {
        List<DataFile> dataFiles = files.stream()
                .map(file -> new DataFile(file, file.location(), List.of()))
                .toList();
        CatalogTable merged = CatalogTable.ofFiles("merged files", dataFiles, context);
        this.table = new ParquetFileTable(
                merged.table().name(),
                merged.getVisibleColumns(),
                merged.table().files());
        this.context = context;
    }

    /** Whether {@code file} has row groups that compaction should keep. */
    static boolean hasLargeRowGroups(ParquetFile file) {
        long groupCount = Math.max(1, file.getFooter().rowGroups().size());
        return file.getRowCount() / groupCount >= InheritedWriterOptions.DEFAULT_ROW_GROUP_ROWS / 2
                || file.getStoredFile().size() / groupCount >= LARGE_ROW_GROUP_BYTES;
    }

    /**
     * Writes and seals a file, and returns its row count.
     *
     * @param mayCopy selects the files whose row groups are kept if their physical types allow it
     * @param keyValues additional entries for the footer
     */
    long writeTo(Supplier<NewFile> targetFactory, Predicate<ParquetFile> mayCopy, Map<String, String> keyValues) {
        WriterOptions options = createOptions().withKeyValues(keyValues);
        NewFile target = targetFactory.get();
        long rowCount;
        try (SplicingWriter writer = new SplicingWriter(target, table.columns(), options, context)) {
            List<TableFile> encodedFiles = new ArrayList<>();
            for (int i = 0; i < table.files().size(); i++) {
                context.checkCancelled();
                TableFile tableFile = table.files().get(i);
                ParquetFile file = tableFile.getParquetFile(context);
                if (i > 0 && !mayCopy.test(file)) {
                    writer.addEncodedSource(file);
                    encodedFiles.add(tableFile);
                    continue;
                }
                try (SplicingWriter.Source source =
                        writer.openSource(file.getStoredFile(), findSourceColumns(tableFile, file))) {
                    if (mayCopy.test(file) && source.getUncopyableColumns().isEmpty()) {
                        encodeFiles(encodedFiles, writer);
                        file.getFooter().rowGroups().stream()
                                .filter(group -> group.getRowCount() > 0)
                                .forEach(source::copyRowGroup);
                        source.finish();
                    } else {
                        encodedFiles.add(tableFile);
                    }
                }
            }
            encodeFiles(encodedFiles, writer);
            rowCount = writer.finish(Set.of());
        }
        target.seal();
        return rowCount;
    }

    /** Writes the rows of {@code files}, and clears the list. */
    private void encodeFiles(List<TableFile> files, SplicingWriter writer) {
        if (files.isEmpty()) {
            return;
        }
        ParquetFileTable scannedTable = new ParquetFileTable(table.name(), table.columns(), List.copyOf(files));
        try (BatchStream rows =
                TableScans.open(scannedTable, table.columns().size(), ScanFilter.acceptAll(), context)) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                writer.write(batch);
            }
        }
        files.clear();
    }

    private List<@Nullable ParquetField> findSourceColumns(TableFile tableFile, ParquetFile file) {
        List<@Nullable ParquetField> columns = new ArrayList<>();
        for (int i = 0; i < table.columns().size(); i++) {
            columns.add(
                    tableFile.getColumnSource(file, i) instanceof ColumnSource.FileColumn(ParquetField column)
                            ? column
                            : null);
        }
        return columns;
    }

    /** The largest file supplies the physical layout, so that the most bytes can be copied. */
    private WriterOptions createOptions() {
        Map<String, ColumnMetadata> metadata = TableColumnMetadata.readForInsert(table, context);
        TableFile largestFile = Collections.max(
                table.files(),
                Comparator.comparingLong(
                        file -> file.getParquetFile(context).getStoredFile().size()));
        ParquetFile template = largestFile.getParquetFile(context);
        List<@Nullable ParquetField> templateColumns = findSourceColumns(largestFile, template);
        Map<String, ParquetField> sourceColumns = new HashMap<>();
        for (int i = 0; i < templateColumns.size(); i++) {
            ParquetField column = templateColumns.get(i);
            if (column != null) {
                sourceColumns.put(table.columns().get(i).name(), column);
            }
        }
        Map<String, ParquetField> templates = new HashMap<>(sourceColumns);
        for (TableFile tableFile : table.files()) {
            context.checkCancelled();
            adaptToFile(tableFile, templates, metadata);
        }
        return InheritedWriterOptions.create(template, sourceColumns, 0)
                .withColumnMetadata(metadata)
                .withLayoutTemplates(templates)
                .withInheritedEncryption(hasEncryptedFile() ? inheritEncryption() : null);
    }

    private boolean hasEncryptedFile() {
        return table.files().stream()
                .anyMatch(file -> file.getParquetFile(context).isEncrypted());
    }

    /** Throws unless all files encrypt each column with the same keys. */
    private EncryptionSpec inheritEncryption() {
        ParquetFile firstFile = table.files().getFirst().getParquetFile(context);
        InheritedEncryption encryption = firstFile.isEncrypted() ? new InheritedEncryption(firstFile) : null;
        for (TableFile tableFile : table.files()) {
            context.checkCancelled();
            ParquetFile file = tableFile.getParquetFile(context);
            if (!InheritedEncryption.haveSameReaders(firstFile, file)
                    || (encryption != null && !encryption.tryMergeColumns(table.columns(), file))) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        file.getStoredFile().location()
                                + " is not encrypted like the files before it, so they cannot be merged. Use COPY with ENCRYPTION_CONFIG");
            }
        }
        return requireNonNull(encryption).buildSpec();
    }

    /** Removes the templates that may not hold the values of {@code tableFile}. Throws if its geometries would lose their meaning. */
    private void adaptToFile(
            TableFile tableFile, Map<String, ParquetField> templates, Map<String, ColumnMetadata> metadata) {
        ParquetFile file = tableFile.getParquetFile(context);
        ColumnMetadataReader metadataReader = new ColumnMetadataReader(file);
        List<@Nullable ParquetField> columns = findSourceColumns(tableFile, file);
        for (int i = 0; i < columns.size(); i++) {
            ParquetField column = columns.get(i);
            Field field = table.columns().get(i);
            if (column == null) {
                continue;
            }
            ParquetField template = templates.get(field.name());
            if (template != null && template.leaf() == null && !SplicingWriter.haveSamePages(column, template)) {
                templates.remove(field.name());
            }
            // Only INT96 holds the years outside 1677 to 2262.
            if (column.leaf() != null && column.leaf().physicalType() == PhysicalType.INT96) {
                templates.put(field.name(), column);
            }
            if (hasCoordinates(metadataReader.read(column, field.type()))
                    && !hasCoordinates(requireNonNull(metadata.get(field.name())))) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Column " + field.name() + " of " + file.getStoredFile().location()
                                + " has a logical type or a coordinate system that the other files lack, so they cannot be merged");
            }
        }
    }

    private static boolean hasCoordinates(ColumnMetadata metadata) {
        return metadata.geoColumn() != null || metadata.preservedType() instanceof PreservedType.Opaque;
    }
}

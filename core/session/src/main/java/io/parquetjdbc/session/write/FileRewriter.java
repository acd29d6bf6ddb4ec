package io.parquetjdbc.session.write;

import com.google.common.collect.Maps;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.copy.InheritedEncryption;
import io.parquetjdbc.writer.copy.SplicingWriter;
import io.parquetjdbc.writer.format.EncryptionSpec;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import io.parquetjdbc.writer.schema.ColumnMetadataReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a new version of one file. It copies the column chunks that do not change as bytes: all of an untouched row
 * group, and those of the unassigned columns of a row group from which no row is deleted.
 */
final class FileRewriter {
    private final ParquetFile source;
    private final List<OutputColumn> columns;
    private final @Nullable FileChanges changes;
    private final Supplier<EncryptionSpec> tableEncryption;
    private final QueryContext context;

    /** The numbers of changed and of deleted rows, by row group. */
    private final long[] changedCounts;

    private final long[] deletedCounts;

    /**
     * A column of the new file.
     *
     * @param sourceColumn the column with its old values, or null if they are NULL
     * @param valueIndex the index of its new values in the file's changes, or -1
     * @param hasNewValues whether it may get values that the source does not have
     */
    record OutputColumn(Field field, @Nullable ParquetField sourceColumn, int valueIndex, boolean hasNewValues) {
        static OutputColumn of(ParquetField column) {
            return new OutputColumn(column.field(), column, -1, false);
        }
    }

    /**
     * @param changes null if no row changes
     * @param tableEncryption supplies the keys of the columns that an encrypted {@code source} lacks
     */
    FileRewriter(
            ParquetFile source,
            List<OutputColumn> columns,
            @Nullable FileChanges changes,
            Supplier<EncryptionSpec> tableEncryption,
            QueryContext context) {
        this.tableEncryption = tableEncryption;
        this.source = source;
        this.columns = columns;
        this.changes = changes;
        this.context = context;
        this.changedCounts = new long[getRowGroups().size()];
        this.deletedCounts = new long[changedCounts.length];
        if (changes != null) {
            countChanges(changes);
        }
    }

    private List<RowGroup> getRowGroups() {
        return source.getFooter().rowGroups();
    }

    private static long getEndRow(RowGroup group) {
        return group.getFirstRow() + group.getRowCount();
    }

    private void countChanges(FileChanges fileChanges) {
        int groupIndex = -1;
        long endRow = 0;
        for (Batch batch : fileChanges.positions) {
            context.checkCancelled();
            long[] positions = ((LongVector) batch.column(0)).values();
            for (int i = 0; i < batch.size(); i++) {
                while (FileChanges.getRowIndex(positions[i]) >= endRow) {
                    endRow = getEndRow(getRowGroups().get(++groupIndex));
                }
                changedCounts[groupIndex]++;
                deletedCounts[groupIndex] += FileChanges.isDeletion(positions[i]) ? 1 : 0;
            }
        }
    }

    /** Makes the new file omit all rows of the source. */
    FileRewriter deleteAllRows() {
        Arrays.setAll(
                deletedCounts, groupIndex -> getRowGroups().get(groupIndex).getRowCount());
        return this;
    }

    /**
     * Writes and seals {@code target}.
     *
     * @param appendedRows further rows, with the columns of the new file
     * @param keyValues footer entries that replace those of the source; an empty value removes one
     */
    void writeTo(NewFile target, Iterator<Batch> appendedRows, Map<String, String> keyValues) {
        List<Field> fields = columns.stream().map(OutputColumn::field).toList();
        WriterOptions options = createOptions().withKeyValues(Maps.filterValues(keyValues, value -> !value.isEmpty()));
        try (SplicingWriter writer = new SplicingWriter(target, fields, options, context);
                SplicingWriter.Source chunks = writer.openSource(
                        source.getStoredFile(),
                        columns.stream()
                                .<@Nullable ParquetField>map(OutputColumn::sourceColumn)
                                .toList())) {
            writeRowGroups(writer, chunks);
            appendedRows.forEachRemaining(writer::write);
            writer.finish(keyValues.keySet());
        }
        target.seal();
    }

    private WriterOptions createOptions() {
        ColumnMetadataReader metadataReader = new ColumnMetadataReader(source);
        Map<String, ColumnMetadata> metadata = new HashMap<>();
        Map<String, ParquetField> templates = new HashMap<>();
        Map<String, ParquetField> sourceColumns = new HashMap<>();
        for (OutputColumn column : columns) {
            ParquetField sourceColumn = column.sourceColumn();
            if (sourceColumn == null) {
                continue;
            }
            String name = column.field().name();
            sourceColumns.put(name, sourceColumn);
            ColumnMetadata columnMetadata =
                    metadataReader.read(sourceColumn, column.field().type());
            metadata.put(name, column.hasNewValues() ? columnMetadata.adaptToNewRows() : columnMetadata);
            // A new list or struct may have NULLs where the source allows none.
            if (!column.hasNewValues() || sourceColumn.leaf() != null) {
                templates.put(name, sourceColumn);
            }
        }
        long maxRowCount =
                getRowGroups().stream().mapToLong(RowGroup::getRowCount).max().orElse(0);
        return InheritedWriterOptions.create(source, sourceColumns, maxRowCount)
                .withColumnMetadata(metadata)
                .withLayoutTemplates(templates)
                .withInheritedEncryption(source.isEncrypted() ? inheritEncryption() : null);
    }

    private EncryptionSpec inheritEncryption() {
        InheritedEncryption encryption = new InheritedEncryption(source);
        for (OutputColumn column : columns) {
            if (column.sourceColumn() != null) {
                encryption.addColumn(column.field().name(), source, column.sourceColumn());
            }
        }
        // A column whose type changes has no source column, but keeps its name.
        List<Field> fields = columns.stream().map(OutputColumn::field).toList();
        encryption.addMatchingColumns(fields, source);
        encryption.addMissingColumns(fields, tableEncryption);
        return encryption.buildSpec();
    }

    private void writeRowGroups(SplicingWriter writer, SplicingWriter.Source chunks) {
        BitSet uncopyableColumns = chunks.getUncopyableColumns();
        Predicate<RowGroup> isEncoded = group -> !uncopyableColumns.isEmpty() || changedCounts[group.getIndex()] > 0;
        List<RowGroup> groups = getRowGroups().stream()
                .filter(group -> deletedCounts[group.getIndex()] < group.getRowCount())
                .toList();
        BitSet encodedColumns = (BitSet) uncopyableColumns.clone();
        boolean deletesRows = groups.stream().anyMatch(group -> deletedCounts[group.getIndex()] > 0);
        for (int i = 0; i < columns.size(); i++) {
            encodedColumns.set(
                    i, encodedColumns.get(i) || deletesRows || columns.get(i).valueIndex() >= 0);
        }
        int writtenCount = tryWriteRowGroups(groups, isEncoded, encodedColumns, writer, chunks);
        if (writtenCount < groups.size()) {
            encodedColumns.set(0, columns.size());
            tryWriteRowGroups(groups.subList(writtenCount, groups.size()), isEncoded, encodedColumns, writer, chunks);
        }
    }

    /**
     * Returns the number of groups written. It stops at one whose {@code encodedColumns} do not fit in memory, since only a
     * group of which all columns are encoded can be divided.
     */
    private int tryWriteRowGroups(
            List<RowGroup> groups,
            Predicate<RowGroup> isEncoded,
            BitSet encodedColumns,
            SplicingWriter writer,
            SplicingWriter.Source chunks) {
        List<OutputColumn> scannedColumns =
                encodedColumns.stream().mapToObj(columns::get).toList();
        try (BatchStream rows =
                openScan(scannedColumns, groups.stream().filter(isEncoded).toList())) {
            RowPatcher patcher = new RowPatcher(
                    changes,
                    rows::next,
                    scannedColumns.stream().mapToInt(OutputColumn::valueIndex).toArray());
            for (int i = 0; i < groups.size(); i++) {
                context.checkCancelled();
                RowGroup group = groups.get(i);
                patcher.skipTo(group.getFirstRow());
                if (!isEncoded.test(group)) {
                    chunks.copyRowGroup(group);
                } else if (scannedColumns.size() == columns.size()) {
                    for (Batch batch = patcher.next(getEndRow(group));
                            batch != null;
                            batch = patcher.next(getEndRow(group))) {
                        writer.write(batch);
                    }
                    writer.endRowGroup();
                } else if (!chunks.trySpliceRowGroup(group, encodedColumns, () -> patcher.next(getEndRow(group)))) {
                    return i;
                }
            }
            return groups.size();
        }
    }

    private BatchStream openScan(List<OutputColumn> scannedColumns, List<RowGroup> groups) {
        List<Field> fields =
                new ArrayList<>(scannedColumns.stream().map(OutputColumn::field).toList());
        fields.add(new Field("row index", DataType.BIGINT, false));
        TableFile file = new TableFile() {
            @Override
            public ParquetFile getParquetFile(QueryContext queryContext) {
                return source;
            }

            @Override
            public ColumnSource getColumnSource(ParquetFile parquetFile, int columnIndex) {
                if (columnIndex == scannedColumns.size()) {
                    return new ColumnSource.RowNumber();
                }
                ParquetField sourceColumn = scannedColumns.get(columnIndex).sourceColumn();
                return sourceColumn == null
                        ? new ColumnSource.Constant(null)
                        : new ColumnSource.FileColumn(sourceColumn);
            }
        };
        ValueSet rowIndexes = ValueSet.unionOf(groups.stream()
                .map(group -> ValueSet.atLeast(OrderedValue.of(group.getFirstRow()))
                        .intersect(ValueSet.atMost(OrderedValue.of(getEndRow(group) - 1))))
                .toList());
        return TableScans.open(
                new ParquetFileTable(
                        source.getStoredFile().name(), fields, groups.isEmpty() ? List.of() : List.of(file)),
                scannedColumns.size(),
                new ScanFilter.In(scannedColumns.size(), rowIndexes),
                context);
    }
}

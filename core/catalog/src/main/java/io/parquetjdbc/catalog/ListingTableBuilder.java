package io.parquetjdbc.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Booleans;
import io.parquetjdbc.catalog.ListedTableFile.ColumnMapping;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.convert.TypeWidening;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds a table from files: their merged columns, then the partition columns, then {@code _file} and {@code _row}. */
final class ListingTableBuilder {
    private static final ColumnSource.Constant NULL = new ColumnSource.Constant(null);

    private final FileSchemas schemas;
    private final List<DataFile> files;
    private final ReadParquetOptions options;
    private final QueryContext context;
    private final List<ColumnMapping> columns = new ArrayList<>();
    /** The {@link ListedTableFile#fieldIndexes} of each file. */
    private final List<int @Nullable []> fieldIndexesByFile = new ArrayList<>();

    private final Set<String> partitionDeclarations = new LinkedHashSet<>();

    /** The parent directories of each run of sibling files, followed by the sampled partition paths. */
    private final List<List<String>> directoryPaths = new ArrayList<>();
    /** The index into {@link #directoryPaths} of each file. */
    private final int[] directoryIndexes;

    /** @param sampledPartitionPaths partition paths that may have no file; their values also determine the partition types */
    ListingTableBuilder(
            FileSchemas schemas,
            List<List<String>> sampledPartitionPaths,
            ReadParquetOptions options,
            QueryContext context) {
        this.schemas = schemas;
        this.files = schemas.getFiles();
        this.options = options;
        this.context = context;
        this.directoryIndexes = new int[files.size()];
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            List<String> directories = files.get(fileIndex).parentDirectories();
            if (fileIndex == 0 || !directories.equals(directoryPaths.getLast())) {
                directoryPaths.add(directories);
            }
            directoryIndexes[fileIndex] = directoryPaths.size() - 1;
        }
        directoryPaths.addAll(sampledPartitionPaths);
    }

    /** Builds the table. Its column mappings must not capture this builder, which references the statement. */
    CatalogTable build(String name) {
        addFileColumns();
        if (options.hivePartitioning()) {
            HivePartitions.parseColumns(directoryPaths).forEach(this::addPartition);
        }
        List<DataFile> dataFiles = files;
        IntFunction<ColumnSource.@Nullable Constant> paths =
                fileIndex -> new ColumnSource.Constant(dataFiles.get(fileIndex).path());
        if (options.fileNameColumn() != null) {
            addRequestedColumn(new Field(options.fileNameColumn(), DataType.VARCHAR, false), paths, NULL);
        }
        if (options.fileRowNumber()) {
            addRequestedColumn(
                    new Field("file_row_number", DataType.BIGINT, false), _ -> null, new ColumnSource.RowNumber());
        }
        int visibleColumnCount = columns.size();
        addColumnIfAbsent(CatalogTable.FILE_COLUMN, paths, NULL);
        addColumnIfAbsent(CatalogTable.ROW_COLUMN, _ -> null, new ColumnSource.RowNumber());
        return new CatalogTable(
                new ParquetFileTable(
                        name,
                        columns.stream().map(ColumnMapping::field).toList(),
                        ListedTableFile.createView(files, columns, fieldIndexesByFile)),
                visibleColumnCount,
                null);
    }

    /** Adds the merged columns of the files, and fills {@link #fieldIndexesByFile}. */
    private void addFileColumns() {
        List<SchemaGroup> groups = new ArrayList<>();
        IdentityHashMap<List<ParquetField>, SchemaGroup> groupsByColumns = new IdentityHashMap<>();
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            FileSchemas.FileSchema schema = schemas.findSchema(fileIndex);
            if (schema != null) {
                SchemaGroup group = groupsByColumns.get(schema.columns());
                if (group == null) {
                    group = new SchemaGroup(schema.columns(), context);
                    groupsByColumns.put(schema.columns(), group);
                    groups.add(group);
                }
                group.addFile(schemas.getFile(fileIndex));
                partitionDeclarations.add(schema.partitionDeclaration());
            }
        }
        for (SchemaMerger.MergedColumn column : new SchemaMerger(options.binaryAsText(), context).mergeGroups(groups)) {
            columns.add(
                    new ColumnMapping(column.field(), column.conflict(), _ -> null, _ -> null, columns.size(), NULL));
        }
        List<Field> mergedFields = columns.stream().map(ColumnMapping::field).toList();
        IdentityHashMap<List<ParquetField>, int[]> fieldIndexesByColumns = new IdentityHashMap<>();
        for (SchemaGroup group : groups) {
            context.checkCancelled();
            List<Field> fields =
                    group.getColumns().stream().map(ParquetField::field).toList();
            fieldIndexesByColumns.put(group.getColumns(), FieldNameMatcher.matchFields(mergedFields, fields));
        }
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            FileSchemas.FileSchema schema = schemas.findSchema(fileIndex);
            fieldIndexesByFile.add(schema == null ? null : fieldIndexesByColumns.get(schema.columns()));
        }
    }

    /** @param key has its values by index into {@link #directoryPaths} */
    private void addPartition(HivePartitions.PartitionColumn key) {
        List<ColumnMapping> matchingColumns =
                IdentifierMatcher.findMatches(columns, column -> column.field().name(), key.name());
        if (matchingColumns.isEmpty()) {
            DataType type = PartitionTypes.chooseType(key, partitionDeclarations);
            columns.add(new ColumnMapping(
                    new Field(key.name(), type, true),
                    null,
                    mapFiles(key.parseValues(type), _ -> true),
                    _ -> null,
                    -1,
                    NULL));
        } else {
            columns.set(matchingColumns.getFirst().mergedIndex(), mergePartition(key, matchingColumns.getFirst()));
        }
    }

    /** Returns the mapping of a column that both the paths and the files have. */
    private ColumnMapping mergePartition(HivePartitions.PartitionColumn key, ColumnMapping fileColumn) {
        DataType fileColumnType = fileColumn.field().type();
        DataType type = fileColumnType.kind() == Kind.NULL
                ? PartitionTypes.chooseType(key, partitionDeclarations)
                : fileColumnType;
        Field field = new Field(fileColumn.field().name(), type, true);
        Set<String> declarationsWithKey = partitionDeclarations.stream()
                .filter(declaration -> PartitionTypes.isDeclared(declaration, field.name()))
                .collect(Collectors.toSet());
        boolean[] isCoarse = new boolean[files.size()];
        boolean[] isWithinPeriod = new boolean[files.size()];
        Map<Integer, ColumnStatistics> bounds = new ConcurrentHashMap<>();
        ParallelTasks.forEachRead(files.size(), schemas.getFile(0).isRemote(), context, fileIndex -> {
            String rawValue = key.rawValues().get(directoryIndexes[fileIndex]);
            FileSchemas.FileSchema schema = schemas.findSchema(fileIndex);
            // This driver derived the path from the column if the footer declares it.
            if (rawValue != null && schema != null && !declarationsWithKey.contains(schema.partitionDeclaration())) {
                List<ColumnStatistics> summaries =
                        summarizeFileColumn(fileIndex, schema, fileColumn.mergedIndex(), type);
                isCoarse[fileIndex] = CoarsePartitions.isCoarser(rawValue, type, summaries);
                isWithinPeriod[fileIndex] =
                        isCoarse[fileIndex] && CoarsePartitions.isWithinPeriod(rawValue, type, summaries);
                if (isWithinPeriod[fileIndex]) {
                    bounds.computeIfAbsent(
                            directoryIndexes[fileIndex], _ -> CoarsePartitions.getPeriodBounds(rawValue, type));
                }
            }
        });
        boolean hasCoarseFile = Booleans.contains(isCoarse, true);
        // If any path is coarse, the path of a file with no footer or no rows must not be used as its value.
        IntPredicate isExact = fileIndex -> !hasCoarseFile || (!isCoarse[fileIndex] && hasRows(fileIndex));
        Map<Integer, @Nullable String> exactRawValues = new HashMap<>(key.rawValues());
        if (hasCoarseFile) {
            exactRawValues
                    .keySet()
                    .retainAll(IntStream.range(0, files.size())
                            .filter(isExact)
                            .mapToObj(fileIndex -> directoryIndexes[fileIndex])
                            .collect(Collectors.toSet()));
        }
        String conflict = fileColumn.conflict();
        Map<Integer, ColumnSource.Constant> values = Map.of();
        try {
            values = new HivePartitions.PartitionColumn(key.name(), exactRawValues).parseValues(type);
        } catch (ParquetException e) {
            conflict =
                    field.name() + " is " + type + " in the files, but not in the directory names: " + e.getMessage();
        }
        return new ColumnMapping(
                field,
                conflict,
                mapFiles(values, isExact),
                mapFiles(bounds, fileIndex -> isWithinPeriod[fileIndex]),
                fileColumn.mergedIndex(),
                NULL);
    }

    private boolean hasRows(int fileIndex) {
        FileSchemas.FileSchema schema = schemas.findSchema(fileIndex);
        return schema != null && schema.hasRows();
    }

    /** Returns a lookup, by file index, of the value of the file's directory. It has null for the files that {@code hasValue} rejects. */
    private <T> IntFunction<@Nullable T> mapFiles(Map<Integer, T> valuesByDirectoryIndex, IntPredicate hasValue) {
        List<@Nullable T> values = new ArrayList<>(files.size());
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            values.add(hasValue.test(fileIndex) ? valuesByDirectoryIndex.get(directoryIndexes[fileIndex]) : null);
        }
        return fileIndex -> values.get(fileIndex);
    }

    /** Returns the statistics of a partition column in a file. They are empty if the file lacks the column. */
    private List<ColumnStatistics> summarizeFileColumn(
            int fileIndex, FileSchemas.FileSchema schema, int mergedIndex, DataType type) {
        int fieldIndex = requireNonNull(fieldIndexesByFile.get(fileIndex))[mergedIndex];
        ColumnDescriptor leaf =
                fieldIndex < 0 ? null : schema.columns().get(fieldIndex).leaf();
        return leaf != null && TypeWidening.canRead(leaf.type(), type)
                ? CoarsePartitions.summarizeRowGroups(FooterCache.open(schemas.getFile(fileIndex), context), leaf, type)
                : List.of();
    }

    private void addRequestedColumn(
            Field field, IntFunction<ColumnSource.@Nullable Constant> pathValues, ColumnSource defaultSource) {
        if (!addColumnIfAbsent(field, pathValues, defaultSource)) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "The option " + field.name()
                            + " adds a column of that name, which the files already have; select _file or _row instead");
        }
    }

    /** Adds {@code field} unless a column has its name. Returns whether it was added. */
    private boolean addColumnIfAbsent(
            Field field, IntFunction<ColumnSource.@Nullable Constant> pathValues, ColumnSource defaultSource) {
        boolean isAbsent = IdentifierMatcher.findMatches(
                        columns, column -> column.field().name(), field.name())
                .isEmpty();
        if (isAbsent) {
            columns.add(new ColumnMapping(field, null, pathValues, _ -> null, -1, defaultSource));
        }
        return isAbsent;
    }
}

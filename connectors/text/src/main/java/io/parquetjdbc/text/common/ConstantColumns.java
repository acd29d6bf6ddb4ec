package io.parquetjdbc.text.common;

import io.parquetjdbc.catalog.DataFile;
import io.parquetjdbc.catalog.FileFormat.ReadRequest;
import io.parquetjdbc.catalog.HivePartitions;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.ReadParquetOptions;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Creates the columns that come from a file's path, by the options {@code hive_partitioning}, {@code hive_types} and {@code filename}. */
public final class ConstantColumns {
    private ConstantColumns() {}

    /** Returns the partitions that {@code fileColumns} do not hide, and then the file name if it is requested. */
    public static List<ConstantColumn> create(ReadRequest request, List<Field> fileColumns) {
        StatementOptions options = new StatementOptions(request.options());
        Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        fileColumns.forEach(column -> usedNames.add(column.name()));
        String fileNameColumn = ReadParquetOptions.parseFileNameColumn(options);
        if (fileNameColumn != null && !usedNames.add(fileNameColumn)) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "The option filename adds a column that the files have already. Give it another name, as in filename = 'source_file'");
        }
        List<ConstantColumn> columns = new ArrayList<>();
        if (options.getBoolean("hive_partitioning", true)) {
            columns.addAll(findPartitions(request, request.files()));
            columns.removeIf(partition -> usedNames.contains(partition.field().name()));
        }
        if (fileNameColumn != null) {
            columns.add(new ConstantColumn(new Field(fileNameColumn, DataType.VARCHAR, false), TextFile::path));
        }
        return columns;
    }

    private static List<ConstantColumn> findPartitions(ReadRequest request, List<DataFile> files) {
        Map<String, Integer> indexesByPath = new HashMap<>();
        for (int i = 0; i < files.size(); i++) {
            indexesByPath.put(files.get(i).path(), i);
        }
        Collection<HivePartitions.PartitionColumn> keys = HivePartitions.parseColumns(
                files.stream().map(DataFile::parentDirectories).toList());
        Map<String, DataType> declaredTypes = parsePartitionTypes(request, keys);
        boolean isAllVarchar = new StatementOptions(request.options()).getBoolean("all_varchar", false);
        List<ConstantColumn> columns = new ArrayList<>();
        for (HivePartitions.PartitionColumn key : keys) {
            DataType type = declaredTypes.getOrDefault(key.name(), isAllVarchar ? DataType.VARCHAR : key.inferType());
            Map<Integer, ColumnSource.Constant> values = key.parseValues(type);
            columns.add(new ConstantColumn(new Field(key.name(), type, true), file -> {
                ColumnSource.Constant constant = values.get(indexesByPath.get(file.path()));
                return constant == null ? null : constant.value();
            }));
        }
        return columns;
    }

    /** Returns the types in the option {@code hive_types}, by partition key name. */
    private static Map<String, DataType> parsePartitionTypes(
            ReadRequest request, Collection<HivePartitions.PartitionColumn> keys) {
        if (!(request.options().getOrDefault("hive_types", Map.of()) instanceof Map<?, ?> typeNames)) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option hive_types must be names with types, such as {'year': 'INTEGER'}");
        }
        Map<String, DataType> types = new HashMap<>();
        typeNames.forEach((name, type) -> {
            List<HivePartitions.PartitionColumn> matches =
                    IdentifierMatcher.findMatches(keys, HivePartitions.PartitionColumn::name, name.toString());
            if (matches.isEmpty()) {
                throw new ParquetException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The option hive_types names " + name + ", which no path has as a key");
            }
            types.put(matches.getFirst().name(), request.typeParser().apply(type.toString()));
        });
        return types;
    }
}

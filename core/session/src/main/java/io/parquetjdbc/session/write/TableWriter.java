package io.parquetjdbc.session.write;

import io.parquetjdbc.catalog.FileFormat.WriteRequest;
import io.parquetjdbc.catalog.FileOutput;
import io.parquetjdbc.catalog.HivePartitions;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.config.SessionOptions;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.writer.WriterOptions;
import io.parquetjdbc.writer.schema.ColumnMetadata;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Encodes rows as one file, or as a file for each partition. It has no per-statement state, so a transaction can reuse
 * it.
 */
public final class TableWriter {
    private final String location;
    private final List<Field> columns;
    private final List<Integer> keyIndexes;
    private final List<Integer> fileColumnIndexes;
    private final FileOutput format;
    private final boolean isAppend;

    /** The size at which a file ends, or {@code Long.MAX_VALUE}. */
    private long maxFileBytes = Long.MAX_VALUE;

    private TableWriter(
            String location,
            List<Field> columns,
            List<Integer> keyIndexes,
            Predicate<Field> storesKey,
            FileOutput format,
            boolean isAppend) {
        this.location = location;
        this.columns = columns;
        this.keyIndexes = keyIndexes;
        this.format = format;
        this.isAppend = isAppend;
        this.fileColumnIndexes = IntStream.range(0, columns.size())
                .filter(i -> !keyIndexes.contains(i) || storesKey.test(columns.get(i)))
                .boxed()
                .toList();
        Set<String> names = new TreeSet<>(isAppend ? Comparator.<String>naturalOrder() : String.CASE_INSENSITIVE_ORDER);
        for (Field column : columns) {
            if (!names.add(column.name())) {
                throw new ParquetException(
                        ErrorCode.DUPLICATE_NAME, "Two columns are named " + column.name() + "; rename one with AS");
            }
        }
        if (fileColumnIndexes.isEmpty()
                || keyIndexes.stream()
                        .map(key -> columns.get(key).type())
                        .anyMatch(type -> type.isNested() || type.equals(DataType.VARBINARY))) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "PARTITION_BY must leave at least one column for the files, and accepts no nested or binary column");
        }
    }

    /**
     * Creates the writer for a COPY statement.
     *
     * @param metadata the logical types and other metadata that the columns inherit, by name; evaluated only for
     *     Parquet
     */
    public static TableWriter createForCopy(
            String path,
            List<Field> columns,
            Supplier<Map<String, ColumnMetadata>> metadata,
            StatementOptions options,
            ZoneId zone) {
        List<Integer> keyIndexes = findColumnIndexes(columns, options.getStringList("partition_by", List.of()));
        boolean storesKeys = options.getBoolean("write_partition_columns", false);
        long maxFileBytes = parseByteSize(options, "file_size_bytes", Long.MAX_VALUE);
        TableWriter writer = new TableWriter(
                path,
                columns,
                keyIndexes,
                key -> storesKeys,
                OutputFormats.prepareOutput(new WriteRequest(path, columns, metadata, options, zone)),
                false);
        writer.maxFileBytes = maxFileBytes;
        return writer;
    }

    /** Returns the option {@code name}, which is a number of bytes or a size such as {@code '256MB'}. */
    static long parseByteSize(StatementOptions options, String name, long defaultValue) {
        Object value = options.getValue(name);
        long bytes = value == null ? defaultValue : (long) SessionOptions.parseByteSize(value.toString());
        if (bytes <= 0) {
            throw options.createInvalidValueError(name, "a positive size, such as 1000000 or '256MB'");
        }
        return bytes;
    }

    /** Returns this writer for a table that exists, so that a query without rows writes no file. */
    public TableWriter withoutEmptyFile() {
        TableWriter writer = new TableWriter(
                location, columns, keyIndexes, key -> fileColumnIndexes.contains(columns.indexOf(key)), format, true);
        writer.maxFileBytes = maxFileBytes;
        return writer;
    }

    public static TableWriter createForNewTable(
            String location,
            List<Field> columns,
            Map<String, ColumnMetadata> metadata,
            Map<String, String> keyValues,
            StatementOptions options) {
        WriterOptions writerOptions = ParquetFileFormat.applyEncryptionOption(
                WriterOptions.DEFAULTS.withColumnMetadata(metadata).withKeyValues(keyValues), columns, options);
        ParquetFileFormat.rejectUnknownOptions(options);
        return new TableWriter(
                location, columns, List.of(), key -> false, ParquetFileFormat.createOutput(writerOptions), false);
    }

    static TableWriter createForAppend(
            String location, List<Field> columns, WriterOptions options, WriteTarget.TableLayout layout) {
        return new TableWriter(
                location,
                columns,
                findColumnIndexes(columns, layout.partitionKeys()),
                key -> !IdentifierMatcher.findMatches(layout.lastFile().getFields(), Field::name, key.name())
                        .isEmpty(),
                ParquetFileFormat.createOutput(options.withInt96Timestamps(layout.hasInt96())),
                true);
    }

    public List<Field> getColumns() {
        return columns;
    }

    public boolean isPartitioned() {
        return !keyIndexes.isEmpty();
    }

    public boolean mayWriteSeveralFiles() {
        return isPartitioned() || maxFileBytes < Long.MAX_VALUE;
    }

    public List<String> getPartitionKeys() {
        return keyIndexes.stream().map(key -> columns.get(key).name()).toList();
    }

    public String getExtension() {
        return format.extension();
    }

    /** Whether the files of both would have the same columns and partitions. */
    boolean hasSameLayout(TableWriter other) {
        return columns.equals(other.columns)
                && keyIndexes.equals(other.keyIndexes)
                && fileColumnIndexes.equals(other.fileColumnIndexes);
    }

    /** Returns the index in {@code columns} of each of {@code names}. Throws if a name is unknown or repeated. */
    public static List<Integer> findColumnIndexes(List<Field> columns, List<String> names) {
        List<Integer> columnIndexes = names.stream()
                .map(name -> columns.indexOf(IdentifierMatcher.findMatches(columns, Field::name, name).stream()
                        .findFirst()
                        .orElseThrow(() -> new ParquetException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "There is no column named " + name
                                        + IdentifierMatcher.formatSuggestion(
                                                name,
                                                columns.stream()
                                                        .map(Field::name)
                                                        .toList())))))
                .toList();
        if (new HashSet<>(columnIndexes).size() < columnIndexes.size()) {
            throw new ParquetException(ErrorCode.DUPLICATE_NAME, "A column is named twice in " + names);
        }
        return columnIndexes;
    }

    /**
     * Writes the rows of {@code query} and returns their count. They are sorted by partition, so that one file is open
     * at a time.
     *
     * @param fileFactory creates a file, given the directory names of its partition
     */
    public long write(QueryPlan query, Function<List<String>, NewFile> fileFactory, QueryContext context) {
        SubPlan result = query.result();
        PlanNode sortedPlan = keyIndexes.isEmpty()
                ? result.plan()
                : new PlanNode.Sort(
                        result.plan(),
                        keyIndexes.stream()
                                .map(key -> SortExpression.createAscending(
                                        result.columns().get(key)))
                                .toList());
        try (PartitionWriter partitionWriter = new PartitionWriter(
                        columns, keyIndexes, fileColumnIndexes, format, maxFileBytes, fileFactory, context);
                BatchStream rows =
                        PlanExecutor.run(new QueryPlan(query.shared(), result.withPlan(sortedPlan)), context)) {
            long rowCount = 0;
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                checkNotNullConstraints(batch);
                partitionWriter.writeBatch(batch);
                rowCount += batch.size();
            }
            if (rowCount == 0 && !isAppend) {
                partitionWriter.writeEmptyFile();
            }
            partitionWriter.finishFile();
            return rowCount;
        }
    }

    /** Throws if {@code rows} cannot be stored in a file. Encodes them and discards the output. */
    void checkStorable(Iterator<Batch> rows, QueryContext context) {
        try (PartitionWriter writer = new PartitionWriter(
                columns,
                List.of(),
                fileColumnIndexes,
                format,
                Long.MAX_VALUE,
                _ -> new DiscardedFile(location),
                context)) {
            rows.forEachRemaining(writer::writeBatch);
            writer.finishFile();
        }
    }

    /**
     * Returns the distinct directory names for the VARCHAR keys of {@code rows}. Keys of other types have short names.
     */
    List<String> formatStringPartitionNames(Batch rows) {
        return keyIndexes.stream()
                .filter(key -> columns.get(key).type().kind() == Kind.VARCHAR)
                .flatMap(key -> {
                    Field column = columns.get(key);
                    FlatVector values = rows.column(key).flat();
                    return IntStream.range(0, rows.size())
                            .mapToObj(rowIndex -> Values.get(column.type(), values, rowIndex))
                            .distinct()
                            .map(value -> HivePartitions.formatDirectoryName(column, value));
                })
                .toList();
    }

    void checkNotNullConstraints(Batch batch) {
        checkNotNullConstraints(batch, columns, location);
    }

    public static void checkNotNullConstraints(Batch batch, List<Field> columns, String tableName) {
        for (int i = 0; i < columns.size(); i++) {
            Vector values = batch.column(i);
            if (!columns.get(i).nullable()
                    && values.mayHaveNulls()
                    && IntStream.range(0, batch.size()).anyMatch(values::isNull)) {
                throw createNotNullError(columns.get(i), tableName);
            }
        }
    }

    static ParquetException createNotNullError(Field column, String tableName) {
        return new ParquetException(
                ErrorCode.NOT_NULL,
                "NULL value in column " + column.name() + " of " + tableName + " violates its NOT NULL constraint");
    }
}

package io.parquetjdbc.reader;

import io.parquetjdbc.annotation.Internal;
import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.buffer.ReadAheadConverter;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.runtime.BatchSink;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.LocationService;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Parquet file or table as batches of column vectors, in file order, on all cores. Instances are immutable and
 * thread-safe, and keep no file open. Every failure is a {@link ParquetException}.
 */
public final class ParquetReader {
    private final ReaderSource source;
    private final List<ColumnPath> selectedColumns;
    private final List<ScanFilter.In> conditions;
    private final int threadCount;

    private ParquetReader(
            ReaderSource source, List<ColumnPath> selectedColumns, List<ScanFilter.In> conditions, int threadCount) {
        this.source = source;
        this.selectedColumns = selectedColumns;
        this.conditions = conditions;
        this.threadCount = threadCount;
    }

    private ParquetReader(ReaderSource source) {
        this(
                source,
                IntStream.range(0, source.visibleColumnCount())
                        .mapToObj(ColumnPath::of)
                        .toList(),
                List.of(),
                source.executionConfig().threadCount());
    }

    /** Reads the schema of the file or directory at {@code path}, and returns a reader of all its rows and columns. */
    public static ParquetReader open(Path path) {
        return open(path, Map.of());
    }

    /** Like {@link #open(Path)}, with {@code options} of the driver. */
    public static ParquetReader open(Path path, Map<?, ?> options) {
        if (!LocationService.hasOptions(options) && LocalStorage.entry(path) instanceof StoredFile file) {
            return new ParquetReader(ReaderSource.LocalFile.open(file));
        }
        return new ParquetReader(
                ReaderSource.LocatedTable.open(LocationService.require(path).parseLocation(path, options)));
    }

    /** Like {@link #open(Path)}, for a path, glob or URL, with the driver's options after a {@code ?}. */
    public static ParquetReader open(String location) {
        return open(location, Map.of());
    }

    /** Like {@link #open(String)}, with further {@code options} of the driver. */
    public static ParquetReader open(String location, Map<?, ?> options) {
        LocationService service = LocationService.find();
        return service == null
                ? open(LocationService.toLocalPath(location, options))
                : new ParquetReader(ReaderSource.LocatedTable.open(service.parseLocation(location, options)));
    }

    /** Returns the output columns, which are all columns unless {@link #select} was called. */
    public List<Field> columns() {
        return selectedColumns.stream()
                .map(path -> source.columns().get(path.columnIndex()))
                .toList();
    }

    /** Returns the number of rows, ignoring any filter. It reads footers and deletion files, but no column. */
    public long rowCount() {
        if (source instanceof ReaderSource.LocalFile local) {
            return local.file().getRowCount();
        }
        long rowCount = 0;
        try (BatchStream batches = new ParquetReader(source, List.of(), List.of(), threadCount).read()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                rowCount += batch.size();
            }
        }
        return rowCount;
    }

    /** Returns the zone of the option {@code timeZone}, which is the JVM's by default. */
    public ZoneId zone() {
        return source.zone();
    }

    /** Passes each Parquet file of the table to {@code action}, with its footer. */
    @Internal
    public void forEachFile(Consumer<ParquetFile> action) {
        try (QueryContext context = createContext();
                ThreadScope _ = context.enterThread()) {
            if (source.openTable(context) instanceof ParquetFileTable table) {
                table.files().forEach(file -> action.accept(file.getParquetFile(context)));
            }
        }
    }

    /** Returns a reader that outputs only {@code columns}, in that order. */
    public ParquetReader select(String... columns) {
        return new ParquetReader(
                source,
                Stream.of(columns)
                        .map(name -> ColumnPath.of(getColumnIndex(name)))
                        .toList(),
                conditions,
                threadCount);
    }

    /** Returns a reader of only the subfields {@code paths}, whose column indexes refer to {@link #columns}. */
    @Internal
    public ParquetReader selectPaths(List<ColumnPath> paths) {
        return new ParquetReader(
                source,
                paths.stream()
                        .map(path -> selectedColumns.get(path.columnIndex()).withSubfields(path.subfields()))
                        .toList(),
                conditions,
                threadCount);
    }

    /**
     * Returns a reader that outputs only the rows whose value in {@code column} is in a set.
     *
     * @param values creates the set, given the type of the column
     */
    public ParquetReader where(String column, Function<DataType, ValueSet> values) {
        int index = getColumnIndex(column);
        ScanFilter.In condition = new ScanFilter.In(
                index, values.apply(source.columns().get(index).type()));
        return new ParquetReader(
                source,
                selectedColumns,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                threadCount);
    }

    /** Returns a reader that uses at most {@code count} threads, including the calling thread. */
    public ParquetReader threads(int count) {
        if (count < 1) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT, "The thread count must be at least 1, but is " + count);
        }
        return new ParquetReader(source, selectedColumns, conditions, count);
    }

    /** Starts the scan. The caller must close the stream. */
    public BatchStream read() {
        return read(null);
    }

    /** Like {@link #read()}, with {@code converter} as the task of idle workers. */
    @Internal
    public BatchStream read(@Nullable ReadAheadConverter converter) {
        QueryContext context = createContext();
        try {
            return new OrderedBatchStream(createScan(true, context), BatchLimits.BULK, converter, context)
                    .thenClosing(context::close);
        } catch (RuntimeException | Error e) {
            context.close();
            throw e;
        }
    }

    /**
     * Passes every batch to a sink on the thread that decoded it, in unspecified order. This is the fastest way to
     * aggregate.
     *
     * @return the sinks, one for each thread that participated
     */
    public <S extends BatchSink> List<S> readInto(Supplier<S> newSink) {
        try (QueryContext context = createContext()) {
            return ParallelTasks.drain(createScan(false, context), context, newSink);
        }
    }

    private QueryContext createContext() {
        return new QueryContext(source.executionConfig().withThreads(threadCount), new CancellationToken(null));
    }

    private BatchSource createScan(boolean isBuffered, QueryContext context) {
        Map<ColumnPath, Integer> pathIndexes = new LinkedHashMap<>();
        Function<ColumnPath, Integer> indexer = path -> pathIndexes.computeIfAbsent(path, _ -> pathIndexes.size());
        List<Integer> outputColumns = selectedColumns.stream().map(indexer).toList();
        List<ScanFilter> terms = conditions.stream()
                .<ScanFilter>map(condition ->
                        new ScanFilter.In(indexer.apply(ColumnPath.of(condition.column())), condition.values()))
                .toList();
        ScanSpecification specification = new ScanSpecification(
                List.copyOf(pathIndexes.keySet()),
                outputColumns,
                ScanFilter.and(terms),
                List.of(),
                ScanFilter.acceptAll(),
                Long.MAX_VALUE);
        return source.openTable(context).planScan(specification, context).open(isBuffered);
    }

    private int getColumnIndex(String columnName) {
        for (int i = 0; i < source.columns().size(); i++) {
            if (source.columns().get(i).name().equals(columnName)) {
                return i;
            }
        }
        throw new ParquetException(ErrorCode.UNKNOWN_COLUMN, source.name() + " has no column named " + columnName);
    }
}

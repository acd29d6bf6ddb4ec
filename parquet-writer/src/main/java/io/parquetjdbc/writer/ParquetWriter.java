package io.parquetjdbc.writer;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.LocalStorage;
import io.parquetjdbc.storage.Location;
import io.parquetjdbc.storage.LocationService;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import io.parquetjdbc.vector.Vector;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Writes a Parquet file from column vectors, using all cores. The file appears atomically when {@link #finish}
 * succeeds. Not thread-safe. Every failure is a {@link ParquetException}.
 */
public final class ParquetWriter implements AutoCloseable {
    private final List<Field> columns;
    private final boolean replace;
    private final QueryContext context;
    private final NewFile file;
    private final BatchWriter writer;

    private ParquetWriter(
            ExecutionConfig config,
            Function<QueryContext, NewFile> fileFactory,
            List<Field> columns,
            WriterOptions options,
            boolean replace) {
        this.columns = List.copyOf(columns);
        this.replace = replace;
        this.context = new QueryContext(config, new CancellationToken(null));
        NewFile createdFile = null;
        try {
            createdFile = fileFactory.apply(context);
            this.writer = new BatchWriter(createdFile, columns, options, context);
        } catch (RuntimeException e) {
            try (QueryContext _ = context;
                    NewFile _ = createdFile) {
                throw e;
            }
        }
        this.file = createdFile;
    }

    private static ParquetWriter open(Path path, List<Field> columns, WriterOptions options, boolean replace) {
        if (!replace && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw Location.newFileExistsError(path.toString());
        }
        return new ParquetWriter(ExecutionConfig.defaults(), _ -> LocalStorage.create(path), columns, options, replace);
    }

    private static ParquetWriter open(
            String location, Map<?, ?> connectionOptions, List<Field> columns, WriterOptions options, boolean replace) {
        LocationService service = LocationService.find();
        if (service == null) {
            return open(LocationService.toLocalPath(location, connectionOptions), columns, options, replace);
        }
        Location target = service.parseLocation(location, connectionOptions);
        return new ParquetWriter(
                target.getExecutionConfig(), context -> target.createFile(replace, context), columns, options, replace);
    }

    /** Creates a writer with the default options. Fails if {@code path} exists, now or in {@link #finish}. */
    public static ParquetWriter create(Path path, List<Field> columns) {
        return create(path, columns, WriterOptions.DEFAULTS);
    }

    public static ParquetWriter create(Path path, List<Field> columns, WriterOptions options) {
        return open(path, columns, options, false);
    }

    /** Creates a writer for the file at {@code location}: a path or URL, with the driver's options after a {@code ?}. */
    public static ParquetWriter create(String location, List<Field> columns) {
        return create(location, Map.of(), columns, WriterOptions.DEFAULTS);
    }

    /** Like {@link #create(String, List)}, with further options of the driver in {@code connectionOptions}. */
    public static ParquetWriter create(
            String location, Map<?, ?> connectionOptions, List<Field> columns, WriterOptions options) {
        return open(location, connectionOptions, columns, options, false);
    }

    /** Creates a writer whose {@link #finish} replaces any existing file at {@code path}. */
    public static ParquetWriter replace(Path path, List<Field> columns, WriterOptions options) {
        return open(path, columns, options, true);
    }

    /** Like {@link #create(String, Map, List, WriterOptions)}, but {@link #finish} replaces any existing file. */
    public static ParquetWriter replace(
            String location, Map<?, ?> connectionOptions, List<Field> columns, WriterOptions options) {
        return open(location, connectionOptions, columns, options, true);
    }

    /**
     * Appends rows from {@code vectors}: one per column, all of the same size. The caller may reuse the vectors after
     * the call, but must never modify the dictionary of a {@link DictionaryVector}.
     */
    public void write(Vector... vectors) {
        write(new Batch(vectors.length == 0 ? 0 : vectors[0].size(), vectors));
    }

    public void write(Batch batch) {
        try {
            checkBatch(batch);
            writer.write(batch);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void checkBatch(Batch batch) {
        if (batch.columnCount() != columns.size()) {
            throw createTypeMismatchError("the file has " + columns.size() + " columns, but the batch has "
                    + batch.columnCount() + " vectors");
        }
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            Vector vector = batch.column(i);
            if (vector.size() != batch.size()) {
                throw createTypeMismatchError(
                        "column " + column.name() + " has " + vector.size() + " values for " + batch.size() + " rows");
            } else if (!matchesType(
                    vector instanceof DictionaryVector dictionaryVector ? dictionaryVector.dictionary() : vector,
                    column.type())) {
                throw createTypeMismatchError("column " + column.name()
                        + " requires the vector class that newVector returns for " + column.type());
            }
        }
    }

    private static boolean matchesType(Vector vector, DataType type) {
        if (vector instanceof StructVector struct) {
            return type.kind() == Kind.STRUCT
                    && struct.fieldCount() == type.children().size()
                    && IntStream.range(0, struct.fieldCount())
                            .allMatch(i -> matchesType(struct.field(i), type.child(i)));
        }
        return vector.getClass() == type.newVector().getClass()
                && (!(vector instanceof ListVector lists) || matchesType(lists.elements(), type.elementType()));
    }

    private ParquetException createTypeMismatchError(String problem) {
        return new ParquetException(ErrorCode.TYPE_MISMATCH, "Cannot write " + file.location() + ": " + problem);
    }

    /** Writes the footer, syncs the file to disk and publishes it at its path. Returns the row count. */
    public long finish() {
        try {
            long rowCount = writer.finish();
            file.seal();
            file.publish(replace);
            return rowCount;
        } finally {
            close();
        }
    }

    /** Discards everything written, unless {@link #finish} succeeded. */
    @Override
    public void close() {
        try (context;
                file) {
            writer.close();
        }
    }
}

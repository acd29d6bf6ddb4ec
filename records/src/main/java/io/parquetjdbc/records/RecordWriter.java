package io.parquetjdbc.records;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.records.mapping.RecordBatchBuilder;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.writer.ParquetWriter;
import io.parquetjdbc.writer.WriterOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Writes records to one Parquet file, whose schema is derived from their class. The file appears atomically when
 * {@link #finish} succeeds. The factories take the arguments of those of {@link ParquetWriter}. Not thread-safe.
 */
public final class RecordWriter<T extends Record> implements AutoCloseable {
    private final RecordBatchBuilder builder;
    private final ParquetWriter writer;
    private boolean closed;

    private RecordWriter(Class<T> type, Function<List<Field>, ParquetWriter> writerFactory) {
        this.builder = new RecordBatchBuilder(type);
        this.writer = writerFactory.apply(builder.getColumns());
    }

    /** Creates a writer with the default options. Fails if {@code path} exists, now or in {@link #finish}. */
    public static <T extends Record> RecordWriter<T> create(Path path, Class<T> type) {
        return create(path, type, WriterOptions.DEFAULTS);
    }

    public static <T extends Record> RecordWriter<T> create(Path path, Class<T> type, WriterOptions options) {
        return new RecordWriter<>(type, columns -> ParquetWriter.create(path, columns, options));
    }

    /** Creates a writer for the file at {@code location}: a path or URL, with the driver's options after a {@code ?}. */
    public static <T extends Record> RecordWriter<T> create(String location, Class<T> type) {
        return create(location, Map.of(), type, WriterOptions.DEFAULTS);
    }

    public static <T extends Record> RecordWriter<T> create(
            String location, Map<?, ?> connectionOptions, Class<T> type, WriterOptions options) {
        return new RecordWriter<>(type, columns -> ParquetWriter.create(location, connectionOptions, columns, options));
    }

    /** Creates a writer whose {@link #finish} replaces any existing file at {@code path}. */
    public static <T extends Record> RecordWriter<T> replace(Path path, Class<T> type, WriterOptions options) {
        return new RecordWriter<>(type, columns -> ParquetWriter.replace(path, columns, options));
    }

    public static <T extends Record> RecordWriter<T> replace(
            String location, Map<?, ?> connectionOptions, Class<T> type, WriterOptions options) {
        return new RecordWriter<>(
                type, columns -> ParquetWriter.replace(location, connectionOptions, columns, options));
    }

    /** Copies {@code record}, so the caller may then modify its collections and arrays. A failure closes this writer. */
    public void write(T record) {
        checkOpen();
        try {
            if (record == null) {
                throw new ParquetException(ErrorCode.NOT_NULL, "The record to write is null");
            }
            builder.appendRecord(record);
            if (builder.isFull()) {
                builder.flushBatch(writer::write);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Completes the file, publishes it and closes this writer. Returns the row count. */
    public long finish() {
        checkOpen();
        try {
            builder.flushBatch(writer::write);
            return writer.finish();
        } finally {
            close();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new ParquetException(ErrorCode.WRONG_STATE, "The writer has finished, failed or been closed");
        }
    }

    /** Discards everything written, unless {@link #finish} succeeded. */
    @Override
    public void close() {
        closed = true;
        writer.close();
    }
}

package io.parquetjdbc.records;

import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.records.mapping.RowMapper;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.LeakedResultCleaner;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files and queries into streams of records, and writes records to files. Components match columns by name, ignoring
 * case and underscores. A mismatch or a failure to read is a {@link ParquetException}.
 *
 * <p>A stream is ordered. It releases its resources when it is exhausted, fails or is closed, so close one that may end
 * early.
 */
public final class ParquetRecords {
    private ParquetRecords() {}

    /** Reads the file or directory at {@code path}. */
    public static <T extends Record> Stream<T> read(Path path, Class<T> type) {
        return read(ParquetReader.open(path), type);
    }

    /** Reads {@code location}: a path, glob or URL, with the driver's options after a {@code ?}. */
    public static <T extends Record> Stream<T> read(String location, Class<T> type) {
        return read(ParquetReader.open(location), type);
    }

    /** Reads the rows of {@code reader}, with its filters and options. Only the columns and fields of {@code type} are read. */
    public static <T extends Record> Stream<T> read(ParquetReader reader, Class<T> type) {
        LeakedResultCleaner.closeLeakedResults();
        RowMapper mapper = new RowMapper(type, reader.columns(), reader.zone());
        return RecordSpliterator.scanFiles(mapper, reader);
    }

    /** Reads the rows after the cursor of {@code rows}, a result of this driver. The stream closes {@code rows}. */
    public static <T extends Record> Stream<T> read(ResultSet rows, Class<T> type) throws SQLException {
        ResultBatches result = rows.unwrap(ResultBatches.class);
        return read(result, result.readBatches(), type);
    }

    /** Runs the query {@code sql} with {@code parameters}, on a connection of this driver, which stays open. */
    public static <T extends Record> Stream<T> query(
            Connection connection, String sql, Class<T> type, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        try {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            ResultBatches result = statement.executeQuery().unwrap(ResultBatches.class);
            return read(result, result.readBatches().thenClosing(() -> closeStatement(statement)), type);
        } catch (SQLException | RuntimeException | Error e) {
            try (statement) {
                throw e;
            }
        }
    }

    private static <T> Stream<T> read(ResultBatches result, BatchStream batches, Class<T> type) {
        try {
            RowMapper mapper = new RowMapper(type, result.getFields(), result.getTimeZone());
            return RecordSpliterator.readResult(mapper, batches);
        } catch (RuntimeException | Error e) {
            batches.close();
            throw e;
        }
    }

    private static void closeStatement(PreparedStatement statement) {
        try {
            statement.close();
        } catch (SQLException e) {
            throw new ParquetException(ErrorCode.IO, "Cannot close the statement: " + e.getMessage(), e);
        }
    }

    /** Writes {@code records} to a new file at {@code path}, and returns their count. A failure leaves no file. */
    public static <T extends Record> long write(Path path, Class<T> type, Iterable<? extends T> records) {
        return writeAll(RecordWriter.create(path, type), records::forEach);
    }

    /** Like {@link #write(Path, Class, Iterable)}. It consumes {@code records} in order, and does not close it. */
    public static <T extends Record> long write(Path path, Class<T> type, Stream<? extends T> records) {
        return writeAll(RecordWriter.create(path, type), records::forEachOrdered);
    }

    /** Like {@link #write(Path, Class, Iterable)}, for a path or URL with the driver's options after a {@code ?}. */
    public static <T extends Record> long write(String location, Class<T> type, Iterable<? extends T> records) {
        return writeAll(RecordWriter.create(location, type), records::forEach);
    }

    /** Like {@link #write(String, Class, Iterable)}. It consumes {@code records} in order, and does not close it. */
    public static <T extends Record> long write(String location, Class<T> type, Stream<? extends T> records) {
        return writeAll(RecordWriter.create(location, type), records::forEachOrdered);
    }

    private static <T extends Record> long writeAll(RecordWriter<T> writer, Consumer<Consumer<T>> source) {
        try (writer) {
            source.accept(writer::write);
            return writer.finish();
        }
    }
}

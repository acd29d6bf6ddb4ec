package io.parquetjdbc.arrow;

import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.reader.ParquetReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Opens rows as a stream of Arrow record batches. The caller must close the stream, which releases all of its buffers. A failure to
 * load a batch is an {@link java.io.IOException}, whose cause is the {@link io.parquetjdbc.error.ParquetException} or the allocator's
 * exception. A stream is not thread-safe; use {@link java.sql.Statement#cancel} to stop a query from another thread.
 */
public final class ArrowStreams {
    private ArrowStreams() {}

    /**
     * Returns the rows after the cursor of {@code resultSet}. Closing the stream closes the result set.
     *
     * @throws SQLException if {@code resultSet} is not from this driver
     */
    public static ArrowReader open(ResultSet resultSet, BufferAllocator allocator) throws SQLException {
        ResultBatches result = resultSet.unwrap(ResultBatches.class);
        return new BatchArrowReader(result.getFields(), result.getTimeZone(), result.readBatches(), allocator);
    }

    /** Starts a scan of the columns and rows that {@code reader} selects. */
    public static ArrowReader open(ParquetReader reader, BufferAllocator allocator) {
        return new BatchArrowReader(reader.columns(), reader.zone(), reader.read(), allocator);
    }
}

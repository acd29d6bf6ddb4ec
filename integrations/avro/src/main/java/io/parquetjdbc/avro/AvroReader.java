package io.parquetjdbc.avro;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.batch.ResultBatches;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a file, a location or a query as Avro records, in order. The caller must close it. It is not thread-safe, and every
 * failure to read is a {@link ParquetException}.
 */
public final class AvroReader implements AutoCloseable {
    private final Schema schema;
    private final RecordReader recordReader;
    private final BatchStream batches;
    private final FlatVector[] vectors;
    private int rowCount;
    private int nextRow;
    private boolean isClosed;

    private AvroReader(List<Field> columns, Schema schema, Supplier<BatchStream> batches) {
        this.schema = schema;
        this.recordReader = requireNonNull(RecordReader.find(columns, schema));
        this.vectors = new FlatVector[columns.size()];
        this.batches = batches.get();
    }

    /** Opens all rows of a file, directory or URL, as {@link ParquetReader#open(String)} does. */
    public static AvroReader open(String location) {
        return open(ParquetReader.open(location));
    }

    /** Starts a scan of the columns and rows that {@code reader} selects. */
    public static AvroReader open(ParquetReader reader) {
        return new AvroReader(reader.columns(), RowSchemaResolver.resolveSchema(reader), reader::read);
    }

    /**
     * Opens the rows after the cursor of {@code resultSet}. Closing the reader closes the result set.
     *
     * @throws SQLException if {@code resultSet} is not from this driver
     */
    public static AvroReader open(ResultSet resultSet) throws SQLException {
        ResultBatches result = resultSet.unwrap(ResultBatches.class);
        return new AvroReader(
                result.getFields(), RowSchemaResolver.deriveSchema(result.getFields()), result::readBatches);
    }

    /** Returns the schema of every record. */
    public Schema getSchema() {
        return schema;
    }

    /** Returns the next record, which the caller owns, or null after the last. */
    public @Nullable GenericRecord read() {
        if (isClosed) {
            throw new ParquetException(ErrorCode.WRONG_STATE, "The Avro reader is closed");
        }
        if (nextRow == rowCount) {
            Batch batch = batches.next();
            if (batch == null) {
                return null;
            }
            Arrays.setAll(vectors, i -> batch.column(i).flat());
            rowCount = batch.size();
            nextRow = 0;
        }
        GenericRecord record = recordReader.readRow(vectors, nextRow);
        nextRow++;
        return record;
    }

    /** Returns the remaining records. Closing the stream closes this reader. */
    public Stream<GenericRecord> stream() {
        Spliterator<GenericRecord> records =
                new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
                    @Override
                    public boolean tryAdvance(Consumer<? super GenericRecord> action) {
                        GenericRecord record = read();
                        if (record != null) {
                            action.accept(record);
                        }
                        return record != null;
                    }
                };
        return StreamSupport.stream(records, /* parallel= */ false).onClose(this::close);
    }

    @Override
    public void close() {
        isClosed = true;
        batches.close();
    }
}

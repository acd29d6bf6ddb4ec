package io.parquetjdbc.arrow;

import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Loads each batch of a stream into new Arrow buffers, so a consumer may retain or transfer those of an earlier batch. */
final class BatchArrowReader extends ArrowReader {
    private final List<Field> columns;
    private final ZoneId zone;
    private final BatchStream batches;
    private final RecordBatchEncoder encoder;
    private long loadedBytes;
    private boolean isClosed;
    private @Nullable IOException failure;

    BatchArrowReader(List<Field> columns, ZoneId zone, BatchStream batches, BufferAllocator allocator) {
        super(allocator);
        this.columns = columns;
        this.zone = zone;
        this.batches = batches;
        this.encoder = new RecordBatchEncoder(columns, allocator);
    }

    @Override
    protected Schema readSchema() {
        return new Schema(columns.stream()
                .map(column -> ArrowFields.toArrowField(column, zone))
                .toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (isClosed) {
            throw new IOException("The Arrow stream is closed");
        } else if (failure != null) {
            throw failure;
        }
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        try {
            Batch batch = batches.next();
            if (batch == null) {
                return false;
            }
            ArrowRecordBatch recordBatch = encoder.encode(batch);
            loadedBytes += recordBatch.computeBodyLength();
            loadRecordBatch(recordBatch);
            return true;
        } catch (RuntimeException e) {
            // The batch is lost, so continuing with the next one would skip rows.
            failure = new IOException(e.getMessage(), e);
            root.clear();
            batches.close();
            throw failure;
        }
    }

    @Override
    public long bytesRead() {
        return loadedBytes;
    }

    @Override
    public void close(boolean closeReadSource) throws IOException {
        isClosed = true;
        super.close(closeReadSource);
    }

    @Override
    protected void closeReadSource() {
        batches.close();
    }
}

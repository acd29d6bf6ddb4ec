package io.parquetjdbc.records.mapping;

import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.StructVector;
import io.parquetjdbc.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Copies records into a batch. It is not thread-safe, and is unusable after a failure. */
public final class RecordBatchBuilder {
    /** Keeps a batch in the CPU cache until the file writer has copied it. */
    private static final long MAX_BATCH_BYTES = 256 << 10;

    private final ByteCounter counter = new ByteCounter();
    private final ValueWriters.StructWriter writer;
    private final long rowBytes;

    /** Throws if {@code recordClass} has a component that no column can store. */
    public RecordBatchBuilder(Class<?> recordClass) {
        writer = ValueWriters.createRecordWriter(
                JavaTypeResolver.resolveRecord(recordClass),
                new Binding(recordClass.getSimpleName(), "column", ""),
                counter);
        rowBytes = ValueWriters.getFixedBytes(writer.type);
    }

    public List<Field> getColumns() {
        return writer.getFields();
    }

    public void appendRecord(Object record) {
        writer.writeObject(record);
        counter.addBytes(rowBytes);
    }

    public boolean isFull() {
        return counter.getBytes() >= MAX_BATCH_BYTES || writer.getVector().size() == Batch.MAX_ROWS;
    }

    /** Passes the appended rows to {@code consumer}, which must not retain them, and starts a new batch. */
    public void flushBatch(Consumer<Batch> consumer) {
        StructVector rows = writer.getVector();
        consumer.accept(new Batch(
                rows.size(),
                IntStream.range(0, rows.fieldCount()).mapToObj(rows::field).toArray(Vector[]::new)));
        rows.reset(0);
        counter.reset();
    }
}

package io.parquetjdbc.writer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.ThriftFields;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.writer.column.EncodedChunk;
import io.parquetjdbc.writer.format.ColumnChunkMetadata;
import io.parquetjdbc.writer.format.FileEncryptor;
import io.parquetjdbc.writer.format.FooterWriter;
import io.parquetjdbc.writer.format.ThriftStruct;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to one file, using a query's threads and memory budget. Not thread-safe; only the calling thread
 * accesses the file. After a failure the writer can only be closed. The caller owns the file, and seals, publishes and
 * closes it.
 */
public final class BatchWriter implements AutoCloseable {
    /**
     * A buffered row group uses at most the query's share of the memory limit divided by this, and the row groups being encoded about as
     * much again.
     */
    private static final int BUDGET_DIVISOR = 8;

    /** Keeps each column's arrays well under the JVM's limit. */
    private static final long MAX_ROW_GROUP_BYTES = 512 << 20;

    private final NewFile file;
    private final FileWriteSpec spec;
    private final QueryContext context;
    private final FooterWriter footerWriter;
    private final EncodingQueue queue;
    private final Runnable closeQueue;
    private final BitSet leavesWithNulls = new BitSet();
    private @Nullable RowGroupBuffer currentBuffer;
    private @Nullable RowGroupBuffer spareBuffer;
    private boolean isUsable = true;

    /** Throws {@link ParquetException} if a column cannot be stored or {@code options} names an unknown column. */
    public BatchWriter(NewFile file, List<Field> columns, WriterOptions options, QueryContext context) {
        this.file = file;
        this.spec = new FileWriteSpec(columns, options);
        this.context = context;
        FileEncryptor encryptor = spec.createEncryptor(context);
        this.footerWriter = new FooterWriter(file, encryptor, context);
        this.queue = new EncodingQueue(spec, encryptor, file.location(), context);
        this.closeQueue = context.onClose(queue::close);
    }

    /** Copies the rows, so the caller may reuse {@code batch}. An invalid value fails this call or a later one. */
    public void write(Batch batch) {
        beginOperation();
        for (int from = 0, count; from < batch.size(); from += count) {
            context.checkCancelled();
            RowGroupBuffer buffer = getCurrentBuffer();
            long byteLimit = getRowGroupByteLimit();
            int maxRowCount = Math.min(batch.size() - from, spec.getOptions().rowGroupRows - buffer.getRowCount());
            count = buffer.append(batch, from, Math.min(maxRowCount, Batch.MAX_ROWS), byteLimit);
            if (buffer.getRowCount() == spec.getOptions().rowGroupRows || buffer.exceedsLimit(byteLimit)) {
                endRowGroup();
            }
            writeRowGroups(queue.getThreadCount());
        }
        isUsable = true;
    }

    /**
     * Writes one row group in which only {@code encodedColumns} are encoded.
     *
     * @param batches returns the values of {@code encodedColumns} for all rows of the group, and then null
     * @return false, having written nothing, if those values exceed the size limit of a row group
     */
    public boolean tryWriteSplicedRowGroup(
            BitSet encodedColumns, Supplier<@Nullable Batch> batches, CopiedChunks copiedChunks) {
        beginOperation();
        if (isEncrypted()) {
            throw new IllegalStateException("Chunks cannot be copied into the encrypted file " + file.location());
        }
        endRowGroup();
        RowGroupBuffer buffer = getCurrentBuffer();
        buffer.restrictColumns(encodedColumns, copiedChunks);
        boolean fits = tryFillBuffer(buffer, batches);
        if (fits) {
            long expectedCount = copiedChunks.getRowGroup().getLong(ThriftFields.RowGroupField.NUM_ROWS);
            if (!encodedColumns.isEmpty() && buffer.getRowCount() != expectedCount) {
                throw new IllegalStateException(
                        "Received " + buffer.getRowCount() + " rows for a row group of " + expectedCount);
            }
            endRowGroup();
            writeRowGroups(queue.getThreadCount());
        } else {
            buffer.close();
            currentBuffer = null;
        }
        isUsable = true;
        return fits;
    }

    private boolean tryFillBuffer(RowGroupBuffer buffer, Supplier<@Nullable Batch> batches) {
        for (Batch batch = batches.get(); batch != null; batch = batches.get()) {
            for (int from = 0; from < batch.size(); ) {
                context.checkCancelled();
                long byteLimit = getRowGroupByteLimit();
                if (buffer.exceedsLimit(byteLimit)) {
                    return false;
                }
                from += buffer.append(batch, from, Math.min(batch.size() - from, Batch.MAX_ROWS), byteLimit);
            }
        }
        return true;
    }

    /** Writes all row groups that have ended. */
    public void flushRowGroups() {
        beginOperation();
        writeRowGroups(0);
        isUsable = true;
    }

    /** Returns the columns as a reader of the file finds them. */
    public List<ParquetField> readStoredColumns() {
        return SchemaReader.readColumns(
                Footer.parse(spec.buildFooter(leavesWithNulls).toBytes()));
    }

    /** Returns the {@code path_in_schema} of each leaf. */
    public List<List<String>> getLeafPaths() {
        return spec.getLeafPaths();
    }

    /** Returns whether the file is encrypted, in which case no chunk can be copied into it. */
    public boolean isEncrypted() {
        return spec.getOptions().encryption != null;
    }

    /** Writes the last rows and the footer, closes this writer, and returns the file's row count. */
    public long finish() {
        return finish(UnaryOperator.identity());
    }

    /** Like {@link #finish()}. {@code footerEditor} receives the {@code FileMetaData} without row groups. */
    public long finish(UnaryOperator<ThriftStruct> footerEditor) {
        beginOperation();
        endRowGroup();
        writeRowGroups(0);
        // Closing the query also empties the queue, so an empty queue does not prove that all row groups were written.
        context.checkCancelled();
        queue.closeIdleEncoders();
        releaseSpareBuffer();
        try {
            return footerWriter.finish(footerEditor.apply(spec.buildFooter(leavesWithNulls)));
        } finally {
            close();
        }
    }

    /** Marks the writer unusable until the current call succeeds, so that no file is finished with rows missing. */
    private void beginOperation() {
        if (!isUsable) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot write " + file.location() + ": its writer has failed or was closed");
        }
        isUsable = false;
    }

    private RowGroupBuffer getCurrentBuffer() {
        if (currentBuffer == null) {
            currentBuffer = spareBuffer != null ? spareBuffer : new RowGroupBuffer(spec.getColumns(), context);
            spareBuffer = null;
        }
        return currentBuffer;
    }

    /** Returns the size limit of a row group, which is quartered while the pool is exhausted. */
    private long getRowGroupByteLimit() {
        long byteLimit = Math.min(MAX_ROW_GROUP_BYTES, context.getFairShareBytes() / BUDGET_DIVISOR);
        return context.isMemoryExhausted() ? byteLimit / 4 : byteLimit;
    }

    /** Ends the current row group, unless it is empty. */
    public void endRowGroup() {
        if (currentBuffer != null) {
            queue.add(currentBuffer);
            currentBuffer = null;
        }
    }

    /**
     * Writes the encoded row groups, and waits for more until at most {@code maxPendingCount} are pending and they retain at
     * most twice the size limit of a row group.
     */
    private void writeRowGroups(int maxPendingCount) {
        while (queue.size() > 0) {
            boolean mustWait = queue.size() > maxPendingCount || queue.getRetainedBytes() > 2 * getRowGroupByteLimit();
            EncodingQueue.Job job = mustWait ? queue.take() : queue.poll();
            if (job == null) {
                return;
            }
            releaseSpareBuffer();
            spareBuffer = job.buffer;
            writeRowGroup(job);
        }
    }

    private void writeRowGroup(EncodingQueue.Job job) {
        List<ColumnChunkMetadata> chunkMetadataList = new ArrayList<>();
        CopiedChunks copiedChunks = job.buffer.getCopiedChunks();
        while (chunkMetadataList.size() < job.chunks.length) {
            int fromLeaf = chunkMetadataList.size();
            int toLeaf = fromLeaf;
            while (toLeaf < job.chunks.length && job.chunks[toLeaf] == null) {
                toLeaf++;
            }
            if (toLeaf > fromLeaf) {
                chunkMetadataList.addAll(requireNonNull(copiedChunks).copyChunks(fromLeaf, toLeaf));
            } else {
                chunkMetadataList.add(requireNonNull(job.chunks[fromLeaf]).writePages(file));
            }
        }
        for (int leafIndex = 0; leafIndex < job.chunks.length; leafIndex++) {
            if (chunkMetadataList.get(leafIndex).getNullCount() > 0) {
                leavesWithNulls.set(leafIndex);
            }
            EncodedChunk chunk = job.chunks[leafIndex];
            if (chunk != null) {
                chunk.writeBloomFilter(file);
            }
        }
        footerWriter.addRowGroup(
                copiedChunks != null
                        ? copiedChunks.getRowGroup()
                        : new ThriftStruct().set(ThriftFields.RowGroupField.NUM_ROWS, job.buffer.getRowCount()),
                chunkMetadataList);
        job.buffer.clear();
        // Reusing a buffer that exceeds the limit would end the next row group after its first batch.
        if (job.buffer.exceedsLimit(getRowGroupByteLimit())) {
            releaseSpareBuffer();
        }
    }

    private void releaseSpareBuffer() {
        if (spareBuffer != null) {
            spareBuffer.close();
            spareBuffer = null;
        }
    }

    /** Releases the writer's memory. The file is invalid unless {@link #finish} succeeded. */
    @Override
    public void close() {
        isUsable = false;
        closeQueue.run();
        releaseSpareBuffer();
        if (currentBuffer != null) {
            currentBuffer.close();
            currentBuffer = null;
        }
        footerWriter.close();
    }
}

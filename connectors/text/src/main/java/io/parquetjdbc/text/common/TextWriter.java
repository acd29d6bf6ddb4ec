package io.parquetjdbc.text.common;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Writes rows as text to a file. The caller owns the file, and finishes and publishes it. Not thread-safe. */
public abstract class TextWriter {
    private static final int BLOCK_BYTES = 256 << 10;

    protected final List<Field> columns;
    protected final ZoneId zone;
    protected final Utf8Buffer buffer;

    private final NewFile file;
    private final QueryContext context;
    private final MemoryReservation memory;
    private final boolean isGzip;
    private final int flushThresholdBytes;
    private final FlatVector[] vectors;

    protected TextWriter(
            List<Field> columns, StatementOptions options, NewFile file, ZoneId zone, QueryContext context) {
        this.columns = List.copyOf(columns);
        this.zone = zone;
        this.file = file;
        this.context = context;
        isGzip = Compression.parse(options).isGzip(file.location());
        flushThresholdBytes = isGzip
                ? (int) Math.max(
                        BLOCK_BYTES, Math.min(4L * BLOCK_BYTES, context.workingBytes() / 2) * context.threads())
                : BLOCK_BYTES;
        memory = context.reserve("write text");
        buffer = new Utf8Buffer(memory::add);
        vectors = new FlatVector[columns.size()];
    }

    /** Returns the values that {@link #appendRow} receives for the column at {@code index}. */
    protected Vector getColumn(Batch batch, int index) {
        return batch.column(index);
    }

    protected abstract void appendRow(FlatVector[] vectors, int row);

    /** Appends the trailer after the last row. */
    protected void appendEnd() {}

    public final void write(Batch batch) {
        context.checkCancelled();
        Arrays.setAll(vectors, i -> getColumn(batch, i).flat());
        for (int row = 0; row < batch.size(); row++) {
            appendRow(vectors, row);
            if (buffer.size() >= flushThresholdBytes) {
                flush();
            }
        }
    }

    /** Flushes the remaining bytes to the file and releases the memory reservation. */
    public final void finish() {
        appendEnd();
        flush();
        memory.close();
    }

    private void flush() {
        if (isGzip) {
            // Gzip members can be concatenated, so the blocks are compressed independently, in
            // parallel.
            byte[][] members = new byte[Math.max(1, buffer.size() / BLOCK_BYTES)][];
            memory.add(buffer.size());
            ParallelTasks.forEach(
                    members.length,
                    context.threads(),
                    context,
                    i -> members[i] = compressBlock(
                            i * BLOCK_BYTES, i == members.length - 1 ? buffer.size() : (i + 1) * BLOCK_BYTES));
            for (byte[] member : members) {
                file.write(member, 0, member.length);
            }
            memory.add(-buffer.size());
        } else {
            file.write(buffer.getBytes(), 0, buffer.size());
        }
        buffer.clear();
    }

    private byte[] compressBlock(int from, int to) {
        context.checkCancelled();
        ByteArrayOutputStream member = new ByteArrayOutputStream((to - from) / 2);
        try (GZIPOutputStream stream = new GZIPOutputStream(member, FileRangeInputStream.BUFFER_BYTES)) {
            stream.write(buffer.getBytes(), from, to - from);
        } catch (IOException e) {
            throw new ParquetException(ErrorCode.IO, "Cannot compress " + file.location() + ": " + e.getMessage(), e);
        }
        return member.toByteArray();
    }
}

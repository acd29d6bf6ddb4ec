package io.parquetjdbc.storage;

import io.parquetjdbc.runtime.QueryContext;
import java.io.InputStream;

/** Reads a byte range of a {@link StoredFile}. */
public final class FileRangeInputStream extends InputStream {
    public static final int BUFFER_BYTES = 64 << 10;
    private static final int REQUEST_BYTES = 4 << 20;

    private final StoredFile file;
    private final QueryContext context;
    private final StoredFile.Handle handle;
    private final long end;
    private final long readAheadBytes;
    private final byte[] buffer;
    private long position;
    private long prefetchedEnd;
    private int bufferIndex;
    private int limit;

    /** A remote file is prefetched up to {@code readAheadBytes} bytes ahead, within the memory limit. */
    public FileRangeInputStream(StoredFile file, long start, long end, long readAheadBytes, QueryContext context) {
        this.file = file;
        this.context = context;
        this.end = end;
        this.readAheadBytes = Math.min(readAheadBytes, context.workingBytes());
        buffer = new byte[(int) Math.min(BUFFER_BYTES, end - start)];
        position = start;
        prefetchedEnd = start;
        handle = file.open(context);
    }

    /** Reads the next bytes into {@link #getBuffer()}, and returns their count, which is 0 at the end. */
    public int fillBuffer() {
        bufferIndex = 0;
        limit = readNext(buffer, 0);
        return limit;
    }

    private int readNext(byte[] target, int offset) {
        context.checkCancelled();
        int requestBytes = (int) Math.min(REQUEST_BYTES, readAheadBytes / 2);
        while (requestBytes > BUFFER_BYTES
                && prefetchedEnd < end
                && prefetchedEnd + requestBytes <= position + readAheadBytes) {
            int length = (int) Math.min(requestBytes, end - prefetchedEnd);
            file.prefetch(prefetchedEnd, length, context);
            prefetchedEnd += length;
        }
        int count = (int) Math.min(buffer.length, end - position);
        handle.read(position, target, offset, count);
        position += count;
        return count;
    }

    public byte[] getBuffer() {
        return buffer;
    }

    @Override
    public int read() {
        return bufferIndex == limit && fillBuffer() == 0 ? -1 : buffer[bufferIndex++] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (bufferIndex == limit && length >= BUFFER_BYTES && position < end) {
            return readNext(target, offset);
        } else if (length > 0 && bufferIndex == limit && fillBuffer() == 0) {
            return -1;
        }
        int count = Math.min(length, limit - bufferIndex);
        System.arraycopy(buffer, bufferIndex, target, offset, count);
        bufferIndex += count;
        return count;
    }

    /** {@code GZIPInputStream} reads another member only if this is positive. */
    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, end - position + limit - bufferIndex);
    }

    public void checkUnchanged() {
        handle.checkUnchanged();
    }

    @Override
    public void close() {
        handle.close();
    }
}

package io.parquetjdbc.arrow;

import io.parquetjdbc.error.ParquetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * A reusable heap array in which one Arrow buffer at a time is laid out. {@link ArrowBuf} checks its bounds and reference count at
 * each access, so filling an array and copying it once is faster.
 */
final class StagingBuffer {
    /** Lets a short value be copied as two words, even at the end. */
    private static final int PADDING_BYTES = 2 * Long.BYTES;

    private byte[] bytes = {};
    private int length;

    /** Starts a buffer of {@code byteCount} bytes, and returns an array with arbitrary contents that is at least that long. */
    byte[] start(long byteCount) {
        if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw ParquetException.unsupported("Arrow export needs a little-endian processor");
        }
        if (bytes.length < byteCount + PADDING_BYTES) {
            bytes = new byte[Math.toIntExact(byteCount + byteCount / 8 + PADDING_BYTES)];
        }
        length = (int) byteCount;
        return bytes;
    }

    /** Like {@link #start}, but returns a little-endian view of the array. */
    ByteBuffer startView(long byteCount) {
        return ByteBuffer.wrap(start(byteCount)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns a copy of the current buffer, which the caller must close. */
    ArrowBuf copyTo(BufferAllocator allocator) {
        ArrowBuf buffer = allocator.buffer(length);
        buffer.setBytes(0, bytes, 0, length);
        return buffer.writerIndex(length);
    }
}

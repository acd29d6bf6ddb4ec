package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.vector.HeapSizes;
import java.nio.ByteBuffer;

/** The bytes of a downloaded range, in pages that are allocated as the bytes arrive. One thread at a time may write to it. */
public final class RangeBuffer {
    private final int length;
    private final byte[][] pages;
    private volatile boolean isAbandoned;

    RangeBuffer(int length) {
        this.length = length;
        this.pages = new byte[Math.ceilDiv(length, HeapSizes.PAGE_BYTES)][];
    }

    int getLength() {
        return length;
    }

    /** Makes the download fail with CANCELLED when it starts or at its next bytes. */
    void abandon() {
        isAbandoned = true;
    }

    void checkNotAbandoned() {
        if (isAbandoned) {
            throw new ParquetException(ErrorCode.CANCELLED, "The download was abandoned to release its memory");
        }
    }

    /** Stores the remaining bytes of {@code source} from index {@code position}. */
    void putBytes(int position, ByteBuffer source) {
        checkNotAbandoned();
        for (int nextPosition = position, count; source.hasRemaining(); nextPosition += count) {
            int pageIndex = nextPosition / HeapSizes.PAGE_BYTES;
            int offset = nextPosition % HeapSizes.PAGE_BYTES;
            if (pages[pageIndex] == null) {
                pages[pageIndex] = new byte[Math.min(HeapSizes.PAGE_BYTES, length - (nextPosition - offset))];
            }
            count = Math.min(source.remaining(), HeapSizes.PAGE_BYTES - offset);
            source.get(pages[pageIndex], offset, count);
        }
    }

    /** Appends {@code byteCount} bytes from index {@code position} to {@code target}. */
    void copyBytes(int position, int byteCount, ByteBuffer target) {
        for (int nextPosition = position, count; nextPosition < position + byteCount; nextPosition += count) {
            int offset = nextPosition % HeapSizes.PAGE_BYTES;
            count = Math.min(position + byteCount - nextPosition, HeapSizes.PAGE_BYTES - offset);
            target.put(pages[nextPosition / HeapSizes.PAGE_BYTES], offset, count);
        }
    }
}

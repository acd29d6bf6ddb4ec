package io.parquetjdbc.reader.column;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.codec.DecompressorCache;
import io.parquetjdbc.reader.codec.StreamingDecompressor;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.encoding.PageInput;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.HeapSizes;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A page that is too large for the reusable buffers. It is streamed, or decompressed into an array of its own. Its body is the
 * page without the levels of a V2 page, which are never compressed.
 */
final class LargePage {
    private static final int MAX_ARRAY_BYTES = 2000 << 20;
    private static final int CHECKSUM_BUFFER_BYTES = 64 << 10;

    private final LargePageContent content;
    private final PageHeader header;
    private final Codec codec;
    private final ColumnReaderContext readerContext;
    private final long bodyOffset;
    private final int compressedSize;
    private final int uncompressedSize;

    /** Verifies the page's checksum in a pass of its own, because streamed values are returned before the end of the page. */
    LargePage(
            ParquetFileHandle fileHandle,
            PageHeader header,
            long headerOffset,
            @Nullable ModuleCipher cipher,
            int pageOrdinal,
            Codec codec,
            ColumnReaderContext readerContext) {
        this.header = header;
        this.codec = codec;
        this.readerContext = readerContext;
        long pageOffset = headerOffset + header.headerSize();
        fileHandle.getFile().checkDataRange("the page", pageOffset, header.compressedSize());
        LargePageContent storedContent = new LargePageContent(fileHandle, pageOffset, header.compressedSize());
        if (header.checksum() >= 0) {
            header.verifyChecksum(computeChecksum(storedContent), headerOffset);
        }
        this.content = cipher == null
                ? storedContent
                : storedContent.decrypt(cipher, header, pageOrdinal, readerContext.context);
        this.bodyOffset = header.getLevelBytes();
        this.compressedSize = content.getSize() - header.getLevelBytes();
        this.uncompressedSize =
                codec == Codec.UNCOMPRESSED ? compressedSize : header.uncompressedSize() - header.getLevelBytes();
    }

    private long computeChecksum(LargePageContent storedContent) {
        CRC32 checksum = new CRC32();
        byte[] buffer = new byte[CHECKSUM_BUFFER_BYTES];
        RangeInputStream input = new RangeInputStream(storedContent, 0, storedContent.getSize(), readerContext.context);
        for (int length = input.read(buffer, 0, buffer.length);
                length > 0;
                length = input.read(buffer, 0, buffer.length)) {
            checksum.update(buffer, 0, length);
        }
        return checksum.getValue();
    }

    /** Opens the body, whose codec must support streaming. The caller closes the result. */
    StreamingDecompressor openBody() {
        return new StreamingDecompressor(
                codec,
                () -> new RangeInputStream(content, bodyOffset, compressedSize, readerContext.context),
                compressedSize,
                uncompressedSize,
                readerContext.context.reserve("decompress a page"));
    }

    /** Returns the whole body in a new array, which is added to {@code memory}. */
    PageInput readBody(MemoryReservation memory) {
        boolean isStreamed = StreamingDecompressor.supportsCodec(codec);
        long outputLength = DecompressorCache.getOutputCapacity(uncompressedSize) + PageInput.PADDING;
        long inputLength = isStreamed ? 0 : (long) compressedSize + PageInput.PADDING;
        reserveArrays(memory, outputLength, inputLength);
        byte[] output = new byte[(int) outputLength];
        if (isStreamed) {
            try (StreamingDecompressor body = openBody()) {
                body.readBytes(output, 0, uncompressedSize);
            }
        } else {
            byte[] input = new byte[(int) inputLength];
            content.read(bodyOffset, input, 0, compressedSize);
            readerContext.decompressors.decompress(codec, input, 0, compressedSize, output, uncompressedSize);
            memory.add(-HeapSizes.getArrayBytes(inputLength));
        }
        return new PageInput(output, 0, uncompressedSize);
    }

    /** Returns the levels of a V2 page in a new array, which is added to {@code memory}. */
    PageInput readLevels(MemoryReservation memory) {
        byte[] levels = allocateArray(header.getLevelBytes(), memory);
        content.read(0, levels, 0, header.getLevelBytes());
        return new PageInput(levels, 0, header.getLevelBytes());
    }

    /** Returns an array for {@code length} bytes of this page and their padding, which is added to {@code memory}. */
    byte[] allocateArray(int length, MemoryReservation memory) {
        reserveArrays(memory, (long) length + PageInput.PADDING, 0);
        return new byte[length + PageInput.PADDING];
    }

    /** Reserves two arrays in one call, so that no worker holds one while it waits for the other. */
    private void reserveArrays(MemoryReservation memory, long firstLength, long secondLength) {
        long maxLength = Math.max(firstLength, secondLength);
        if (maxLength > MAX_ARRAY_BYTES) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "a page of " + maxLength + " bytes exceeds the limit of " + MAX_ARRAY_BYTES);
        }
        long bytes = HeapSizes.getArrayBytes(firstLength) + HeapSizes.getArrayBytes(secondLength);
        if (!memory.tryResize(memory.getReservedBytes() + bytes)) {
            throw new ParquetException(
                    ErrorCode.OUT_OF_MEMORY,
                    String.format(
                            Locale.ROOT,
                            "Not enough memory to read a page of %,d bytes (%s, %s): it needs %,d bytes, and the limit is %,d bytes."
                                    + " Raise memoryLimit or the JVM's heap, or write the file with smaller pages",
                            header.uncompressedSize(),
                            header.encoding(),
                            codec,
                            bytes,
                            readerContext.context.memoryLimit()));
        }
    }

    /** Reads a byte range of the page without buffering. */
    private static final class RangeInputStream extends InputStream {
        private final LargePageContent content;
        private final QueryContext context;
        private final long end;
        private long position;

        RangeInputStream(LargePageContent content, long offset, int length, QueryContext context) {
            this.content = content;
            this.context = context;
            this.position = offset;
            this.end = offset + length;
        }

        @Override
        public int read() {
            byte[] value = new byte[1];
            return read(value, 0, 1) < 0 ? -1 : value[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            if (length > 0 && position == end) {
                return -1;
            }
            context.checkCancelled();
            int count = Math.min(Math.min(length, HeapSizes.PAGE_BYTES), available());
            content.read(position, target, offset, count);
            position += count;
            return count;
        }

        @Override
        public long skip(long length) {
            int count = Math.clamp(length, 0, available());
            position += count;
            return count;
        }

        @Override
        public int available() {
            return (int) (end - position);
        }
    }
}

package io.parquetjdbc.writer.format;

import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.ThriftFields.PageHeaderField;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.codec.Compressor;
import io.parquetjdbc.writer.encoding.GrowableByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Compresses pages and prepends their headers. Not thread-safe. */
public final class PageSerializer implements AutoCloseable {
    private final Compressor compressor;
    private final GrowableByteBuffer compressed = new GrowableByteBuffer();

    /**
     * A page header followed by the compressed page.
     *
     * @param uncompressedSize the size before compression, including the header
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record SerializedPage(byte[] bytes, long uncompressedSize) {}

    public PageSerializer(Compression compression) {
        this.compressor = Compressor.of(compression);
    }

    /**
     * Compresses {@code body[0, length)}, sets the sizes and the checksum in {@code header}, and returns the page.
     *
     * @param levels the uncompressed levels that precede the body of a version 2 data page; otherwise empty
     */
    public SerializedPage serializePage(ThriftStruct header, byte[] levels, byte[] body, int length) {
        compressed.setSize(0);
        compressed.write(levels);
        compressor.compress(body, length, compressed);
        byte[] headerBytes = header.set(PageHeaderField.UNCOMPRESSED_PAGE_SIZE, (long) levels.length + length)
                .set(PageHeaderField.COMPRESSED_PAGE_SIZE, compressed.size())
                .set(PageHeaderField.CRC, computeChecksum(compressed.getArray(), compressed.size()))
                .toBytes();
        byte[] page = Arrays.copyOf(headerBytes, headerBytes.length + compressed.size());
        System.arraycopy(compressed.getArray(), 0, page, headerBytes.length, compressed.size());
        return new SerializedPage(page, (long) headerBytes.length + levels.length + length);
    }

    /** Like {@link #serializePage} for a dictionary or version 1 data page, whose header and content become one module each. */
    public SerializedPage serializeEncryptedPage(
            ThriftStruct header, byte[] body, int length, ModuleCipher cipher, int pageOrdinal) {
        boolean isDictionary = header.getLong(PageHeaderField.TYPE) == PageHeaderField.DICTIONARY_PAGE;
        ModuleType pageType = isDictionary ? ModuleType.DICTIONARY_PAGE : ModuleType.DATA_PAGE;
        compressed.setSize(0);
        compressor.compress(body, length, compressed);
        byte[] pageModule = cipher.encrypt(pageType, pageOrdinal, compressed.getArray(), 0, compressed.size());
        header.set(PageHeaderField.UNCOMPRESSED_PAGE_SIZE, length)
                .set(PageHeaderField.COMPRESSED_PAGE_SIZE, pageModule.length);
        if (!cipher.isAuthenticated(pageType)) {
            header.set(PageHeaderField.CRC, computeChecksum(pageModule, pageModule.length));
        }
        byte[] headerBytes = header.toBytes();
        byte[] headerModule = cipher.encrypt(
                isDictionary ? ModuleType.DICTIONARY_PAGE_HEADER : ModuleType.DATA_PAGE_HEADER,
                pageOrdinal,
                headerBytes,
                0,
                headerBytes.length);
        byte[] page = Arrays.copyOf(headerModule, headerModule.length + pageModule.length);
        System.arraycopy(pageModule, 0, page, headerModule.length, pageModule.length);
        return new SerializedPage(page, (long) headerModule.length + length);
    }

    private static int computeChecksum(byte[] bytes, int length) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }

    public long getRetainedBytes() {
        return compressed.getArray().length;
    }

    @Override
    public void close() {
        compressor.close();
    }
}

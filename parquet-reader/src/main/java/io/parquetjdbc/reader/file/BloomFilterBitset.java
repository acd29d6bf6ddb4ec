package io.parquetjdbc.reader.file;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.BloomFilterHeader;
import io.parquetjdbc.reader.format.ColumnChunk;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bitset of a column chunk's Bloom filter. A plain one is read in parts; an encrypted one is authenticated whole. */
public final class BloomFilterBitset {
    private static final int MAX_ENCRYPTED_HEADER_BYTES = 1024;

    private final ParquetFileHandle fileHandle;
    private final long fileOffset;
    private final int byteCount;
    private final byte @Nullable [] decryptedBytes;

    private BloomFilterBitset(
            ParquetFileHandle fileHandle, long fileOffset, int byteCount, byte @Nullable [] decryptedBytes) {
        this.fileHandle = fileHandle;
        this.fileOffset = fileOffset;
        this.byteCount = byteCount;
        this.decryptedBytes = decryptedBytes;
    }

    /** Returns null if the filter is absent, of an unsupported kind, or encrypted and either too large or without a key. */
    public static @Nullable BloomFilterBitset open(ParquetFileHandle fileHandle, ColumnChunk chunk) {
        long offset = chunk.bloomFilterRange().offset();
        if (chunk.lacksKey() || !fileHandle.containsDataRange(offset, BloomFilterHeader.MAX_HEADER_SIZE)) {
            return null;
        }
        byte[] firstBytes = fileHandle.read(offset, BloomFilterHeader.MAX_HEADER_SIZE);
        ModuleCipher cipher = chunk.findCipher();
        if (cipher != null) {
            return decryptBitset(fileHandle, offset, ModuleCipher.readModuleSize(firstBytes, 0), cipher);
        }
        BloomFilterHeader header = BloomFilterHeader.tryParse(firstBytes);
        return header == null
                ? null
                : new BloomFilterBitset(fileHandle, offset + header.headerSize(), header.bitsetBytes(), null);
    }

    private static @Nullable BloomFilterBitset decryptBitset(
            ParquetFileHandle fileHandle, long offset, long headerSize, ModuleCipher cipher) {
        if (headerSize > MAX_ENCRYPTED_HEADER_BYTES) {
            throw ParquetException.corrupt("the encrypted Bloom filter header declares " + headerSize + " bytes");
        }
        BloomFilterHeader header = BloomFilterHeader.tryParse(
                cipher.decrypt(ModuleType.BLOOM_FILTER_HEADER, fileHandle.read(offset, (int) headerSize)));
        if (header == null || header.bitsetBytes() > ParquetFileHandle.MAX_INDEX_BYTES) {
            return null;
        }
        byte[] module = fileHandle.read(
                offset + headerSize, header.bitsetBytes() + cipher.getOverheadBytes(ModuleType.BLOOM_FILTER_BITSET));
        return new BloomFilterBitset(
                fileHandle, 0, header.bitsetBytes(), cipher.decrypt(ModuleType.BLOOM_FILTER_BITSET, module));
    }

    public int getByteCount() {
        return byteCount;
    }

    /** Returns {@code length} bytes at {@code position} of the bitset. */
    public byte[] readBytes(long position, int length) {
        return decryptedBytes == null
                ? fileHandle.read(fileOffset + position, length)
                : Arrays.copyOfRange(decryptedBytes, (int) position, (int) position + length);
    }
}

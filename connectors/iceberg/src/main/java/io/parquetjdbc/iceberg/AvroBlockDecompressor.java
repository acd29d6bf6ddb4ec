package io.parquetjdbc.iceberg;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.codec.DecompressorCache;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.DecoderFactory;

/** Decompresses the blocks of an Avro file, and reserves their memory before it is allocated. */
final class AvroBlockDecompressor {
    /** A block is copied as its buffer grows, into the uncompressed stream, and into the library's buffer. */
    private static final int BLOCK_COPY_COUNT = 4;

    private static final int MAX_BLOCK_BYTES = 1 << 30;
    private static final int CHUNK_BYTES = 8 << 10;

    private AvroBlockDecompressor() {}

    static byte[] decompressBlock(String codec, byte[] block, MetadataReservation memory, QueryContext context)
            throws IOException {
        InputStream input = new ByteArrayInputStream(block);
        if (codec.equals(DataFileConstants.NULL_CODEC)) {
            return readFully(input, memory, context);
        } else if (codec.equals(DataFileConstants.DEFLATE_CODEC)) {
            try (Inflater inflater = new Inflater(true)) {
                return readFully(new InflaterInputStream(input, inflater, CHUNK_BYTES), memory, context);
            }
        } else if (codec.equals(DataFileConstants.ZSTANDARD_CODEC) && DecompressorCache.hasNativeZstd()) {
            try (InputStream zstdInput = new ZstdInputStreamNoFinalizer(input)) {
                return readFully(zstdInput, memory, context);
            }
        } else if (codec.equals(DataFileConstants.SNAPPY_CODEC)) {
            return decompressSnappy(block, memory, context);
        }
        throw ParquetException.unsupported("its Avro codec " + codec + " is not supported");
    }

    private static byte[] readFully(InputStream input, MetadataReservation memory, QueryContext context)
            throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        byte[] chunk = new byte[CHUNK_BYTES];
        for (int count = input.read(chunk); count >= 0; count = input.read(chunk)) {
            context.checkCancelled();
            checkBlockSize((long) output.size() + count);
            memory.add((long) BLOCK_COPY_COUNT * count, context);
            output.write(chunk, 0, count);
        }
        return output.toByteArray();
    }

    /** The block starts with its uncompressed size as a varint, and ends with the CRC-32 of the uncompressed bytes. */
    private static byte[] decompressSnappy(byte[] block, MetadataReservation memory, QueryContext context)
            throws IOException {
        int zigZagValue = DecoderFactory.get().binaryDecoder(block, null).readInt();
        int size = (zigZagValue << 1) ^ (zigZagValue >> 31);
        checkBlockSize(size);
        memory.add((long) BLOCK_COPY_COUNT * size, context);
        byte[] output = new byte[(int) DecompressorCache.getOutputCapacity(size)];
        int compressedSize = block.length - Integer.BYTES;
        int storedChecksum = ByteBuffer.wrap(block).getInt(compressedSize);
        try (DecompressorCache decompressors = new DecompressorCache()) {
            decompressors.decompress(Codec.SNAPPY, block, 0, compressedSize, output, size);
        }
        CRC32 checksum = new CRC32();
        checksum.update(output, 0, size);
        if ((int) checksum.getValue() != storedChecksum) {
            throw ParquetException.corrupt(
                    "a block has the checksum " + (int) checksum.getValue() + ", but " + storedChecksum + " is stored");
        }
        return Arrays.copyOf(output, size);
    }

    static void checkBlockSize(long size) {
        if (size < 0 || size > MAX_BLOCK_BYTES) {
            throw ParquetException.corrupt(
                    "a block has the size " + size + ", which is not between 0 and " + MAX_BLOCK_BYTES);
        }
    }
}

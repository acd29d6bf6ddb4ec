package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.file.BloomFilterBitset;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.SplitBlockBloomFilter;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.LittleEndianBytes;
import org.jspecify.annotations.Nullable;

/**
 * The occupancy of a split-block Bloom filter.
 *
 * @param falsePositiveRate the probability that the filter accepts a value that was not added
 */
public record BloomFilterSummary(int bitsetBytes, long setBitCount, double falsePositiveRate) {
    private static final int READ_BYTES = 256 << 10;

    /** Reads the filter of {@code chunk}. Returns null where {@link BloomFilterBitset#open} does. */
    public static @Nullable BloomFilterSummary read(
            ParquetFileHandle fileHandle, ColumnChunk chunk, QueryContext context) {
        BloomFilterBitset bitset = BloomFilterBitset.open(fileHandle, chunk);
        if (bitset == null) {
            return null;
        }
        long setBitCount = 0;
        double probabilitySum = 0;
        for (long position = 0; position < bitset.getByteCount(); position += READ_BYTES) {
            context.checkCancelled();
            byte[] bytes = bitset.readBytes(position, (int) Math.min(READ_BYTES, bitset.getByteCount() - position));
            for (int block = 0; block < bytes.length; block += SplitBlockBloomFilter.BLOCK_BYTES) {
                // A probe tests one bit in each word of one block.
                double probability = 1;
                for (int word = 0; word < SplitBlockBloomFilter.BLOCK_BYTES; word += Integer.BYTES) {
                    int bitCount = Integer.bitCount(LittleEndianBytes.getInt(bytes, block + word));
                    setBitCount += bitCount;
                    probability *= (double) bitCount / Integer.SIZE;
                }
                probabilitySum += probability;
            }
        }
        return new BloomFilterSummary(
                bitset.getByteCount(),
                setBitCount,
                probabilitySum * SplitBlockBloomFilter.BLOCK_BYTES / bitset.getByteCount());
    }
}

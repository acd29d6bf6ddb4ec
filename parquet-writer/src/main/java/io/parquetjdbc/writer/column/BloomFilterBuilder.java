package io.parquetjdbc.writer.column;

import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.crypto.ModuleType;
import io.parquetjdbc.reader.format.SplitBlockBloomFilter;
import io.parquetjdbc.reader.format.ThriftFields.BloomFilterHeaderField;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.writer.encoding.GrowableByteBuffer;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.schema.PhysicalTypeMapping;
import org.jspecify.annotations.Nullable;

/** Builds the Bloom filter of a chunk. */
final class BloomFilterBuilder {
    /** Limits the false positive rate to about 1%. */
    private static final int MIN_BITS_PER_VALUE = 11;

    private static final int MAX_BYTES = 64 << 20;

    private BloomFilterBuilder() {}

    /** Returns the serialized header and bitset of a filter that contains the physical {@code values}. */
    static byte[] build(FlatVector values, PhysicalTypeMapping mapping, @Nullable ModuleCipher cipher) {
        long requiredBytes =
                Math.max(SplitBlockBloomFilter.BLOCK_BYTES, (long) values.size() * MIN_BITS_PER_VALUE / Byte.SIZE);
        // Some readers accept only sizes that are powers of two.
        byte[] bitset = new byte[(int) Math.min(MAX_BYTES, Long.highestOneBit(2 * requiredBytes - 1))];
        byte[] plainBytes = new byte[Long.BYTES];
        for (int i = 0; i < values.size(); i++) {
            if (values instanceof BytesVector strings) {
                SplitBlockBloomFilter.add(
                        bitset,
                        SplitBlockBloomFilter.computeHash(strings.data(), strings.starts()[i], strings.lengths()[i]));
            } else {
                LittleEndianBytes.setLong(plainBytes, 0, ((LongVector) values).values()[i]);
                SplitBlockBloomFilter.add(bitset, SplitBlockBloomFilter.computeHash(plainBytes, 0, mapping.width()));
            }
        }
        ThriftStruct defaultUnion = ThriftStruct.ofUnion(BloomFilterHeaderField.ONLY_MEMBER);
        GrowableByteBuffer filter = new GrowableByteBuffer();
        byte[] header = new ThriftStruct()
                .set(BloomFilterHeaderField.NUM_BYTES, bitset.length)
                .set(BloomFilterHeaderField.ALGORITHM, defaultUnion)
                .set(BloomFilterHeaderField.HASH, defaultUnion)
                .set(BloomFilterHeaderField.COMPRESSION, defaultUnion)
                .toBytes();
        filter.write(cipher == null ? header : cipher.encrypt(ModuleType.BLOOM_FILTER_HEADER, header));
        filter.write(cipher == null ? bitset : cipher.encrypt(ModuleType.BLOOM_FILTER_BITSET, bitset));
        return filter.toArray();
    }
}

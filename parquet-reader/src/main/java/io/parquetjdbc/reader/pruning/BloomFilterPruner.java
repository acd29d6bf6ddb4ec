package io.parquetjdbc.reader.pruning;

import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.file.BloomFilterBitset;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation.LogicalTypeKind;
import io.parquetjdbc.reader.format.SplitBlockBloomFilter;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes the Bloom filter of a column chunk for individual values, reading only the blocks that they hash to. */
public final class BloomFilterPruner {
    /** With more values than this, at least one false positive is almost certain. */
    private static final int MAX_VALUES = 128;

    private BloomFilterPruner() {}

    /** Returns true if {@code chunk} definitely contains no value of {@code valueSet}. NULL is not considered. */
    public static boolean excludesAll(
            ParquetFileHandle fileHandle, ColumnChunk chunk, ColumnDescriptor leaf, DataType type, ValueSet valueSet) {
        List<byte[]> values = chunk.bloomFilterRange().isPresent() ? encodeValues(leaf, type, valueSet) : null;
        BloomFilterBitset bitset = values == null ? null : BloomFilterBitset.open(fileHandle, chunk);
        if (values == null || bitset == null) {
            return false;
        }
        for (byte[] value : values) {
            long hash = SplitBlockBloomFilter.computeHash(value, 0, value.length);
            long blockOffset = SplitBlockBloomFilter.computeBlockOffset(hash, bitset.getByteCount());
            if (SplitBlockBloomFilter.mightContain(
                    bitset.readBytes(blockOffset, SplitBlockBloomFilter.BLOCK_BYTES), hash)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the bytes that a writer would have hashed for each value, or null if they are ambiguous. */
    private static @Nullable List<byte[]> encodeValues(ColumnDescriptor leaf, DataType type, ValueSet valueSet) {
        List<OrderedValue> values = valueSet.singleValues();
        if (values == null || values.size() > MAX_VALUES || !type.equals(leaf.type()) || leaf.semantics() != null) {
            return null;
        }
        List<byte[]> encodedValues = new ArrayList<>();
        for (OrderedValue value : values) {
            byte[] encodedValue = encodeValue(leaf, value);
            if (encodedValue == null) {
                return null;
            }
            encodedValues.add(encodedValue);
        }
        return encodedValues;
    }

    private static byte @Nullable [] encodeValue(ColumnDescriptor leaf, OrderedValue value) {
        LogicalTypeAnnotation annotation = leaf.annotation();
        // Writers differ in whether they hash small integers at their logical width or as 32 bits.
        boolean isSmallInteger =
                (annotation.kind() == LogicalTypeKind.SIGNED || annotation.kind() == LogicalTypeKind.UNSIGNED)
                        && annotation.precision() < 32;
        boolean isHashableInteger = !isSmallInteger
                && annotation.kind() != LogicalTypeKind.TIME
                && !InfiniteTimes.hasTwoEncodings(leaf.type(), value.asLong())
                && !leaf.type().isStoredAsBytes();
        // Zero has two bit patterns and NaN has many.
        boolean isHashableFloat = value.asDouble() != 0 && !Double.isNaN(value.asDouble());
        Kind kind = leaf.type().kind();
        return switch (leaf.physicalType()) {
            case INT32 -> isHashableInteger ? toLittleEndianBytes(value.asLong(), 4) : null;
            case INT64 -> isHashableInteger ? toLittleEndianBytes(value.asLong(), 8) : null;
            case FLOAT ->
                isHashableFloat ? toLittleEndianBytes(Float.floatToIntBits((float) value.asDouble()), 4) : null;
            case DOUBLE -> isHashableFloat ? toLittleEndianBytes(Double.doubleToLongBits(value.asDouble()), 8) : null;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                kind == Kind.VARCHAR || kind == Kind.VARBINARY || kind == Kind.UUID ? value.asBytes() : null;
            default -> null;
        };
    }

    private static byte[] toLittleEndianBytes(long value, int length) {
        byte[] bytes = new byte[Long.BYTES];
        LittleEndianBytes.setLong(bytes, 0, value);
        return Arrays.copyOf(bytes, length);
    }
}

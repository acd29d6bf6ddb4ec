package io.parquetjdbc.arrow;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lays out the data buffer of a fixed-width Arrow type. The bytes of a null row are arbitrary. */
final class FixedWidthEncoder {
    private static final int INT128_BYTES = 16;
    private static final int INT256_BYTES = 32;

    private FixedWidthEncoder() {}

    /**
     * Writes the first {@code rowCount} values of {@code vector} to {@code target}.
     *
     * @param nulls 1 for each row that is null or has a null parent, or null if there is none
     */
    static void encode(DataType type, FlatVector vector, int rowCount, byte @Nullable [] nulls, StagingBuffer target) {
        switch (vector) {
            case LongVector longs -> encodeLongVector(type, longs, rowCount, nulls, target);
            case DoubleVector doubles -> encodeDoubleVector(type, doubles.values(), rowCount, target);
            default -> encodeBytesVector(type, (BytesVector) vector, rowCount, nulls, target);
        }
    }

    private static void encodeLongVector(
            DataType type, LongVector vector, int rowCount, byte @Nullable [] nulls, StagingBuffer target) {
        long[] values = vector.values();
        switch (type.kind()) {
            case BOOLEAN -> packBits(values, rowCount, target.start(Math.ceilDiv(rowCount, Byte.SIZE)));
            case TINYINT -> narrowToBytes(values, rowCount, target.start(rowCount));
            case SMALLINT -> narrowToShorts(values, rowCount, target.startView((long) rowCount * Short.BYTES));
            case INTEGER, DATE -> narrowToInts(values, rowCount, target.start((long) rowCount * Integer.BYTES));
            case DECIMAL -> widenTo128Bits(vector, rowCount, target.start((long) rowCount * INT128_BYTES));
            default -> {
                if (vector.isWide()) {
                    narrowTimestamps(type, vector, rowCount, nulls, target.start((long) rowCount * Long.BYTES));
                } else {
                    target.startView((long) rowCount * Long.BYTES)
                            .asLongBuffer()
                            .put(values, 0, rowCount);
                }
            }
        }
    }

    private static void packBits(long[] values, int rowCount, byte[] target) {
        for (int firstRow = 0; firstRow < rowCount; firstRow += Byte.SIZE) {
            long bits = 0;
            for (int bit = Math.min(Byte.SIZE, rowCount - firstRow) - 1; bit >= 0; bit--) {
                bits = bits << 1 | (values[firstRow + bit] & 1);
            }
            target[firstRow / Byte.SIZE] = (byte) bits;
        }
    }

    private static void narrowToBytes(long[] values, int rowCount, byte[] target) {
        for (int row = 0; row < rowCount; row++) {
            target[row] = (byte) values[row];
        }
    }

    private static void narrowToShorts(long[] values, int rowCount, ByteBuffer target) {
        for (int row = 0; row < rowCount; row++) {
            target.putShort(row * Short.BYTES, (short) values[row]);
        }
    }

    private static void narrowToInts(long[] values, int rowCount, byte[] target) {
        for (int row = 0; row < rowCount; row++) {
            LittleEndianBytes.setInt(target, row * Integer.BYTES, (int) values[row]);
        }
    }

    private static void widenTo128Bits(LongVector vector, int rowCount, byte[] target) {
        long[] values = vector.values();
        for (int row = 0; row < rowCount; row++) {
            LittleEndianBytes.setLong(target, row * INT128_BYTES, values[row]);
            LittleEndianBytes.setLong(target, row * INT128_BYTES + Long.BYTES, vector.high(row));
        }
    }

    private static void narrowTimestamps(
            DataType type, LongVector vector, int rowCount, byte @Nullable [] nulls, byte[] target) {
        for (int row = 0; row < rowCount; row++) {
            if (isValid(nulls, row)) {
                LittleEndianBytes.setLong(target, row * Long.BYTES, InfiniteTimes.narrowToLong(type, vector, row));
            }
        }
    }

    private static void encodeDoubleVector(DataType type, double[] values, int rowCount, StagingBuffer target) {
        if (type.equals(DataType.DOUBLE)) {
            target.startView((long) rowCount * Double.BYTES).asDoubleBuffer().put(values, 0, rowCount);
            return;
        }
        byte[] floats = target.start((long) rowCount * Float.BYTES);
        for (int row = 0; row < rowCount; row++) {
            LittleEndianBytes.setInt(floats, row * Float.BYTES, Float.floatToRawIntBits((float) values[row]));
        }
    }

    private static void encodeBytesVector(
            DataType type, BytesVector vector, int rowCount, byte @Nullable [] nulls, StagingBuffer target) {
        int width = type.isExactNumber() ? INT256_BYTES : INT128_BYTES;
        byte[] bytes = target.start((long) rowCount * width);
        byte[] data = vector.data();
        ByteBuffer bigEndianData = ByteBuffer.wrap(data);
        for (int row = 0; row < rowCount; row++) {
            if (!isValid(nulls, row)) {
                continue;
            }
            int start = vector.starts()[row];
            int offset = row * width;
            switch (type.kind()) {
                case UUID -> System.arraycopy(data, start, bytes, offset, width);
                case INTERVAL -> {
                    LittleEndianBytes.setInt(bytes, offset, bigEndianData.getInt(start));
                    LittleEndianBytes.setInt(
                            bytes, offset + Integer.BYTES, bigEndianData.getInt(start + Integer.BYTES));
                    LittleEndianBytes.setLong(bytes, offset + Long.BYTES, bigEndianData.getLong(start + Long.BYTES));
                }
                default -> convertTo256Bits(data, start, vector.lengths()[row], bytes, offset);
            }
        }
    }

    /** Converts a big-endian integer with a flipped sign bit. Any bytes beyond the low 32 only extend the sign. */
    private static void convertTo256Bits(byte[] source, int start, int length, byte[] target, int offset) {
        int copiedLength = Math.min(length, INT256_BYTES);
        for (int i = 0; i < copiedLength; i++) {
            target[offset + i] = source[start + length - 1 - i];
        }
        if (length <= INT256_BYTES) {
            int signIndex = offset + length - 1;
            target[signIndex] ^= Byte.MIN_VALUE;
            Arrays.fill(target, signIndex + 1, offset + INT256_BYTES, (byte) (target[signIndex] >> 7));
        }
    }

    static boolean isValid(byte @Nullable [] nulls, int row) {
        return nulls == null || nulls[row] == 0;
    }
}

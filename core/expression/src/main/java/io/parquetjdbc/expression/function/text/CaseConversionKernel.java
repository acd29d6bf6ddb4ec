package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.expression.function.text.ByteSearch.HIGH_BITS;
import static io.parquetjdbc.expression.function.text.ByteSearch.LOW_BITS;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;

/** Converts strings to upper or lower case, one code point at a time. */
record CaseConversionKernel(boolean isUpperCase) implements Kernel {

    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        BytesVector input = (BytesVector) arguments[0];
        BytesVector output = (BytesVector) result;
        for (int i = 0; i < result.size(); i++) {
            int length = input.lengths()[i];
            int start = output.allocateRow(i, length + (-length & (Long.BYTES - 1)));
            output.lengths()[i] = length;
            if (!copyAndConvertAscii(input.data(), input.starts()[i], output.data(), start, length)
                    && !tryConvertTwoByteLetters(output.data(), start, start + length)) {
                int[] codePoints =
                        input.string(i).codePoints().map(this::convertCodePoint).toArray();
                Values.set(DataType.VARCHAR, output, i, new String(codePoints, 0, codePoints.length));
            }
        }
    }

    private int convertCodePoint(int codePoint) {
        return isUpperCase ? Character.toUpperCase(codePoint) : Character.toLowerCase(codePoint);
    }

    /**
     * Copies {@code length} bytes in 64-bit words, converting the ASCII letters. Returns whether all bytes were ASCII.
     */
    @AllowInlining
    private boolean copyAndConvertAscii(byte[] source, int from, byte[] target, int to, int length) {
        long firstLetterBias = (0x80 - (isUpperCase ? 'a' : 'A')) * LOW_BITS;
        long combinedBits = 0;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            long word = LittleEndianBytes.getPartial(source, from + offset, length - offset);
            long shifted = (word & ~HIGH_BITS) + firstLetterBias;
            long letterMask = shifted & ~(shifted - 26 * LOW_BITS) & ~word & HIGH_BITS;
            LittleEndianBytes.setLong(target, to + offset, word ^ (letterMask >>> 2));
            combinedBits |= word;
        }
        return (combinedBits & HIGH_BITS) == 0;
    }

    /**
     * Converts two-byte UTF-8 sequences in place, which covers the European alphabets. Returns false for any other
     * non-ASCII sequence, or if a conversion would change the encoded length.
     */
    private boolean tryConvertTwoByteLetters(byte[] data, int start, int end) {
        for (int i = start; i < end; i++) {
            if (data[i] < 0) {
                int converted = (data[i] & 0xE0) == 0xC0 && i + 1 < end && (data[i + 1] & 0xC0) == 0x80
                        ? convertCodePoint((data[i] & 0x1F) << 6 | (data[i + 1] & 0x3F))
                        : 0;
                if (converted < 0x80 || converted > 0x7FF) {
                    return false;
                }
                data[i++] = (byte) (0xC0 | converted >> 6);
                data[i] = (byte) (0x80 | (converted & 0x3F));
            }
        }
        return true;
    }
}

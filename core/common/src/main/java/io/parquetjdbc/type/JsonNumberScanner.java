package io.parquetjdbc.type;

import io.parquetjdbc.vector.LittleEndianBytes;

/** Parses JSON numbers. Its fields describe the last one, as the getters of {@link Utf8JsonParser} specify. Not thread-safe. */
final class JsonNumberScanner {
    long unscaledValue;
    int digitCount;
    int scale;
    boolean hasExponent;

    /** Makes the current number NaN or infinite. */
    void setNotFinite() {
        digitCount = 0;
        hasExponent = true;
    }

    /**
     * Reads the number at {@code start}, and returns the offset after it, or {@link JsonScanner#INVALID}. Up to seven bytes
     * without sign or exponent are read from one word: lengths vary, so loops would mispredict.
     */
    int scan(byte[] bytes, int start, int limit) {
        if (start > bytes.length - Long.BYTES) {
            return scanAnyNumber(bytes, start, limit);
        }
        long word = LittleEndianBytes.getLong(bytes, start);
        long digits = word ^ JsonScanner.ZERO_DIGITS;
        long nonDigits = JsonScanner.flagNonDigits(digits);
        int integerBits = Long.numberOfTrailingZeros(nonDigits) & -Byte.SIZE;
        int endBits = integerBits;
        int digitBits = integerBits;
        boolean hasPoint = (byte) (word >>> integerBits) == '.';
        if (hasPoint) {
            endBits = Long.numberOfTrailingZeros(nonDigits & (nonDigits - 1)) & -Byte.SIZE;
            digitBits = endBits - Byte.SIZE;
            long integerMask = ~(-1L << integerBits);
            digits = (digits & integerMask) | (digits >>> Byte.SIZE & ~integerMask);
        }
        int end = start + (endBits >>> 3);
        int next = (byte) (word >>> endBits);
        if (integerBits == 0
                || endBits == Long.SIZE
                || end > limit
                || (next != ',' && next != '}' && next != ']')
                || (hasPoint && digitBits == integerBits)
                || ((byte) word == '0' && integerBits > Byte.SIZE)) {
            return scanAnyNumber(bytes, start, limit);
        }
        unscaledValue = combineDigits(digits << -digitBits);
        digitCount = digitBits >>> 3;
        scale = (digitBits - integerBits) >>> 3;
        hasExponent = false;
        return end;
    }

    private int scanAnyNumber(byte[] bytes, int start, int limit) {
        int first = bytes[start] == '-' ? start + 1 : start;
        unscaledValue = 0;
        int offset = scanDigits(bytes, first, limit);
        digitCount = offset - first;
        boolean isValid = digitCount == 1 || (digitCount > 1 && bytes[first] != '0');
        scale = 0;
        if (JsonScanner.getByte(bytes, offset, limit) == '.') {
            scale = scanDigits(bytes, offset + 1, limit) - offset - 1;
            offset += scale + 1;
            digitCount += scale;
            isValid &= scale > 0;
        }
        unscaledValue = first == start ? unscaledValue : -unscaledValue;
        hasExponent = (JsonScanner.getByte(bytes, offset, limit) | 0x20) == 'e';
        if (hasExponent) {
            int exponentStart = JsonScanner.getByte(bytes, offset + 1, limit) == '-'
                            || JsonScanner.getByte(bytes, offset + 1, limit) == '+'
                    ? offset + 2
                    : offset + 1;
            offset = scanDigits(bytes, exponentStart, limit);
            isValid &= offset > exponentStart;
        }
        return isValid && JsonScanner.isTokenEnd(bytes, offset, limit) ? offset : JsonScanner.INVALID;
    }

    /** Appends the digits at {@code from} to the unscaled value, and returns the offset after them. */
    private int scanDigits(byte[] bytes, int from, int limit) {
        if (from <= bytes.length - Long.BYTES) {

            long digits = LittleEndianBytes.getLong(bytes, from) ^ JsonScanner.ZERO_DIGITS;
            int bitCount = Long.numberOfTrailingZeros(JsonScanner.flagNonDigits(digits)) & -Byte.SIZE;
            int count = bitCount >>> 3;
            if (count > 0 && count < Long.BYTES && count <= limit - from) {
                unscaledValue = unscaledValue * Values.powerOfTen(count) + combineDigits(digits << -bitCount);
                return from + count;
            }
        }
        return scanManyDigits(bytes, from, limit);
    }

    /** Returns the number whose eight digits are the bytes of {@code digits}, the most significant in the lowest byte. */
    private static long combineDigits(long digits) {
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long quadruples = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (quadruples * 10_000 + (quadruples >>> 32)) & 0xFFFFFFFFL;
    }

    private int scanManyDigits(byte[] bytes, int from, int limit) {
        long value = unscaledValue;
        int offset = from;
        while (offset < limit && (char) (bytes[offset] - '0') <= 9) {
            value = value * 10 + (bytes[offset++] - '0');
        }
        unscaledValue = value;
        return offset;
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.vector.LittleEndianBytes;

/** Navigates UTF-8 bytes by code point. Malformed input gives arbitrary code points, and never an index out of range. */
public final class Utf8 {
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    public static boolean startsCodePoint(byte byteValue) {
        return (byteValue & 0xC0) != 0x80;
    }

    @AllowInlining
    public static int countCodePoints(byte[] data, int start, int length) {
        int count = length;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            long word = LittleEndianBytes.getPartial(data, start + offset, length - offset);
            count -= Long.bitCount(word & ~(word << 1) & HIGH_BITS);
        }
        return count;
    }

    @AllowInlining
    public static boolean isAscii(byte[] data, int start, int length) {
        long bits = 0;
        for (int offset = 0; offset < length; offset += Long.BYTES) {
            bits |= LittleEndianBytes.getPartial(data, start + offset, length - offset);
        }
        return (bits & HIGH_BITS) == 0;
    }

    /** Returns the index {@code count} code points after {@code start}, or {@code limit} if there are fewer. */
    @AllowInlining
    public static int skipCodePoints(byte[] data, int start, int limit, long count) {
        if (count >= limit - start) {
            return limit;
        }
        int position = start;
        for (long remainingCount = count; remainingCount > 0 && position < limit; remainingCount--) {
            position = findNext(data, position, limit);
        }
        return position;
    }

    /** Returns the index {@code count} code points before {@code end}, or {@code start} if there are fewer. */
    @AllowInlining
    public static int skipCodePointsBackward(byte[] data, int start, int end, long count) {
        int position = end;
        for (long remainingCount = count; remainingCount > 0 && position > start; remainingCount--) {
            position = findPrevious(data, start, position);
        }
        return position;
    }

    /** Returns the index after the code point at {@code position}. */
    @AllowInlining
    public static int findNext(byte[] data, int position, int limit) {
        int next = position + 1;
        while (next < limit && !startsCodePoint(data[next])) {
            next++;
        }
        return next;
    }

    /** Returns the index of the code point that ends before {@code position}. */
    @AllowInlining
    public static int findPrevious(byte[] data, int start, int position) {
        int previous = position - 1;
        while (previous > start && !startsCodePoint(data[previous])) {
            previous--;
        }
        return previous;
    }

    /** Returns the code point that occupies the bytes from {@code start} to {@code end}. */
    @AllowInlining
    public static int decode(byte[] data, int start, int end) {
        if (end - start == 1 || end - start > 4) {
            return data[start] >= 0 ? data[start] : 0xFFFD;
        }
        int codePoint = data[start] & (0x7F >> (end - start));
        for (int i = start + 1; i < end; i++) {
            codePoint = codePoint << 6 | (data[i] & 0x3F);
        }
        return Math.min(codePoint, Character.MAX_CODE_POINT);
    }
}

package io.parquetjdbc.text.json;

import io.parquetjdbc.vector.LittleEndianBytes;

/** Searches bytes a word at a time. */
final class ByteScanner {
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = LOW_BITS << 7;

    private static final int BLOCK_BYTES = 4 * Long.BYTES;

    private ByteScanner() {}

    /** Returns the index of the first line feed in {@code [from, to)}, or {@code to} if there is none. */
    static int indexOfLineFeed(byte[] bytes, int from, int to) {
        int i = from;
        while (i <= to - BLOCK_BYTES && !hasControlByte(bytes, i)) {
            i += BLOCK_BYTES;
        }
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            long matches = flagMatches(LittleEndianBytes.getLong(bytes, i), '\n');
            if (matches != 0) {
                return i + (Long.numberOfTrailingZeros(matches) >>> 3);
            }
        }
        while (i < to && bytes[i] != '\n') {
            i++;
        }
        return i;
    }

    /** Returns true if the block at {@code offset} has a byte up to the line feed, and may do so for bytes that are not ASCII. */
    private static boolean hasControlByte(byte[] bytes, int offset) {
        long limit = LOW_BITS * ('\n' + 1);
        long differences = (LittleEndianBytes.getLong(bytes, offset) - limit)
                | (LittleEndianBytes.getLong(bytes, offset + Long.BYTES) - limit)
                | (LittleEndianBytes.getLong(bytes, offset + 2 * Long.BYTES) - limit)
                | (LittleEndianBytes.getLong(bytes, offset + 3 * Long.BYTES) - limit);
        return (differences & HIGH_BITS) != 0;
    }

    /** Returns the index of the first quote or backslash in {@code [from, to)}, or {@code to} if there is none. */
    static int indexOfQuoteOrBackslash(byte[] bytes, int from, int to) {
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            long word = LittleEndianBytes.getLong(bytes, i);
            long matches = flagMatches(word, '"') | flagMatches(word, '\\');
            if (matches != 0) {
                return i + (Long.numberOfTrailingZeros(matches) >>> 3);
            }
        }
        while (i < to && bytes[i] != '"' && bytes[i] != '\\') {
            i++;
        }
        return i;
    }

    /** Sets the high bit of the first byte of {@code word} that equals {@code value}, and of no earlier byte. */
    private static long flagMatches(long word, char value) {
        long difference = word ^ LOW_BITS * value;
        return (difference - LOW_BITS) & ~difference & HIGH_BITS;
    }
}

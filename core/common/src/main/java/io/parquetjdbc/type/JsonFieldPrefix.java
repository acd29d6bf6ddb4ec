package io.parquetjdbc.type;

import io.parquetjdbc.vector.LittleEndianBytes;

/**
 * The bytes that preceded the value of a field, such as {@code , "id": }. Most objects repeat the keys of the previous
 * one in the same order, and comparing these bytes is much faster than parsing and hashing a key. Not thread-safe.
 */
public final class JsonFieldPrefix {
    private static final int MAX_LENGTH = 4 * Long.BYTES;

    /** 0 if the prefix matches nothing. */
    private int length;

    private long word0;
    private long word1;
    private long word2;
    private long word3;
    private long mask0;
    private long mask1;
    private long mask2;
    private long mask3;

    /** Copies {@code [from, to)} of {@code bytes}. A long prefix is not kept. */
    public void set(byte[] bytes, int from, int to) {
        length = to - from <= MAX_LENGTH && from <= bytes.length - MAX_LENGTH ? to - from : 0;
        if (length > 0) {
            word0 = LittleEndianBytes.getLong(bytes, from);
            word1 = LittleEndianBytes.getLong(bytes, from + Long.BYTES);
            word2 = LittleEndianBytes.getLong(bytes, from + 2 * Long.BYTES);
            word3 = LittleEndianBytes.getLong(bytes, from + 3 * Long.BYTES);
            mask0 = getMask(length);
            mask1 = getMask(length - Long.BYTES);
            mask2 = getMask(length - 2 * Long.BYTES);
            mask3 = getMask(length - 3 * Long.BYTES);
        }
    }

    private static long getMask(int byteCount) {
        return byteCount >= Long.BYTES ? -1 : ~(-1L << (Math.max(0, byteCount) * Byte.SIZE));
    }

    int getLength() {
        return length;
    }

    /** Returns whether {@code [from, to)} of {@code bytes} starts with this prefix. It may be false near the array's end. */
    boolean matches(byte[] bytes, int from, int to) {
        if (length == 0 || length > to - from || from > bytes.length - MAX_LENGTH) {
            return false;
        }
        long difference = ((LittleEndianBytes.getLong(bytes, from) ^ word0) & mask0)
                | ((LittleEndianBytes.getLong(bytes, from + Long.BYTES) ^ word1) & mask1);
        if (length > 2 * Long.BYTES) {
            difference |= ((LittleEndianBytes.getLong(bytes, from + 2 * Long.BYTES) ^ word2) & mask2)
                    | ((LittleEndianBytes.getLong(bytes, from + 3 * Long.BYTES) ^ word3) & mask3);
        }
        return difference == 0;
    }
}

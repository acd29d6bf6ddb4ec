package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.Arrays;

/** Searches byte arrays eight positions at a time, using 64-bit words. */
final class ByteSearch {
    static final long LOW_BITS = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;

    private static final int COMPARED_BYTES_PER_SCANNED = 8;

    private ByteSearch() {}

    /**
     * Returns the index of the first occurrence of the non-empty pattern between {@code from} and {@code limit}, or -1.
     * Runs in linear time: it switches to {@link TwoWaySearch} once false candidates have cost more than the scan
     * itself.
     */
    @AllowInlining
    static int find(byte[] data, int from, int limit, byte[] pattern, int start, int length) {
        int lastIndex = limit - length;
        byte firstByte = pattern[start];
        byte lastByte = pattern[start + length - 1];
        long comparedBytes = 0;
        int index = findPair(data, from, lastIndex, firstByte, lastByte, length - 1);
        while (index >= 0 && length > 2) {
            if (length <= Long.BYTES) {
                if (LittleEndianBytes.getPartial(data, index, length)
                        == LittleEndianBytes.getPartial(pattern, start, length)) {
                    break;
                }
            } else {
                int matchedLength = Arrays.mismatch(data, index, index + length, pattern, start, start + length);
                if (matchedLength < 0) {
                    break;
                }
                comparedBytes += matchedLength;
                if (comparedBytes > COMPARED_BYTES_PER_SCANNED * ((long) index - from + length)) {
                    return TwoWaySearch.find(data, index + 1, lastIndex, pattern, start, length);
                }
            }
            index = findPair(data, index + 1, lastIndex, firstByte, lastByte, length - 1);
        }
        return index;
    }

    /**
     * Returns the first index from {@code from} to {@code lastIndex} that holds {@code firstByte}, with
     * {@code secondByte} at offset {@code distance} from it, or -1.
     */
    @AllowInlining
    static int findPair(byte[] data, int from, int lastIndex, byte firstByte, byte secondByte, int distance) {
        long firstBroadcast = (firstByte & 0xFF) * LOW_BITS;
        long secondBroadcast = (secondByte & 0xFF) * LOW_BITS;
        int position = from;
        for (int lastWordIndex = Math.min(lastIndex, data.length - Long.BYTES - distance);
                position <= lastWordIndex;
                position += Long.BYTES) {
            long differences = (LittleEndianBytes.getLong(data, position) ^ firstBroadcast)
                    | (LittleEndianBytes.getLong(data, position + distance) ^ secondBroadcast);
            long matchMask = (differences - LOW_BITS) & ~differences & HIGH_BITS;
            if (matchMask != 0) {
                int matchIndex = position + (Long.numberOfTrailingZeros(matchMask) >>> 3);
                return matchIndex <= lastIndex ? matchIndex : -1;
            }
        }
        for (; position <= lastIndex; position++) {
            if (data[position] == firstByte && data[position + distance] == secondByte) {
                return position;
            }
        }
        return -1;
    }
}

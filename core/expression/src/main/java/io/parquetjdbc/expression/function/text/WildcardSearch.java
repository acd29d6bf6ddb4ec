package io.parquetjdbc.expression.function.text;

import io.parquetjdbc.expression.function.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Finds a long segment of a LIKE pattern that has {@code _} in it, by the Shift-And algorithm. It reads each byte of the
 * text once, and spends one step on it for every 64 bytes of the segment. It is immutable.
 */
final class WildcardSearch {
    private static final int BYTES_PER_CANCELLATION_CHECK = 1024;

    private final int length;
    private final long[] wildcards;

    /** For each byte value, the indexes at which the segment has it, or null if there are none. */
    private final long[] @Nullable [] masks = new long[256][];

    WildcardSearch(byte[] segment, byte wildcard) {
        length = segment.length;
        wildcards = new long[Math.ceilDiv(length, Long.SIZE)];
        masks[wildcard & 0xFF] = wildcards;
        for (int i = 0; i < length; i++) {
            long[] mask = masks[segment[i] & 0xFF];
            if (mask == null) {
                mask = new long[wildcards.length];
                masks[segment[i] & 0xFF] = mask;
            }
            mask[i / Long.SIZE] |= 1L << i;
        }
    }

    /** Returns the index at which the first match between {@code start} and {@code limit} ends, or -1. */
    int findEnd(byte[] data, int start, int limit, Runnable checkCancelled) {
        // Bit i is set if the first i + 1 bytes of the segment match up to the current byte.
        long[] state = new long[wildcards.length];
        for (int position = start; position < limit; position++) {
            long[] mask = masks[data[position] & 0xFF];
            boolean startsCodePoint = Utf8.startsCodePoint(data[position]);
            long carry = 1;
            for (int word = 0; word < state.length; word++) {
                long advanced = state[word] << 1 | carry;
                carry = state[word] >>> 63;
                // A wildcard advances on the first byte of a code point, and keeps its state on continuation bytes.
                state[word] = (mask == null ? 0 : advanced & mask[word])
                        | ((startsCodePoint ? advanced : state[word]) & wildcards[word]);
            }
            boolean endsCodePoint = position + 1 == limit || Utf8.startsCodePoint(data[position + 1]);
            if (endsCodePoint && (state[state.length - 1] & 1L << (length - 1)) != 0) {
                return position + 1;
            } else if (position % BYTES_PER_CANCELLATION_CHECK == 0) {
                checkCancelled.run();
            }
        }
        return -1;
    }
}

package io.parquetjdbc.records.mapping;

import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads strings, and shares the instances of those that repeat. A nested value has no dictionary id, but its slice still
 * refers to the bytes of its dictionary, so its offset serves as one.
 */
final class StringReader implements ValueReader {
    /** Comparing more bytes than this for each value costs more than a new string. */
    private static final int MAX_COMPARED_BYTES_PER_VALUE = 128;

    /** The strings of a larger dictionary are evicted from the CPU cache, and a lookup then costs as much as a new string. */
    private static final int MAX_CACHED_BYTES = 1 << 17;

    private static final int SAMPLED_ROWS = 16;

    /** Dictionary entries start at least 4 bytes apart, since each has a length prefix. */
    private static final int SLOT_SHIFT = 2;

    /** A copy of the bytes that the cached slices refer to. Vectors reuse their arrays, so identity proves nothing. */
    private byte[] cachedBytes = {};

    private int cachedLength;

    /** The length of each slot's string plus 1, above the low bits of its start. An empty slot has 0. */
    private int[] slices = {};

    private @Nullable String[] strings = {};

    @Override
    public Object readValues(FlatVector vector, int[] rows) {
        BytesVector source = (BytesVector) vector;
        Object[] values = new Object[rows.length];
        if (prepareCache(source, rows)) {
            lookUpStrings(source, rows, values);
        } else {
            for (int i = 0; i < rows.length; i++) {
                values[i] = createString(source, rows[i]);
            }
        }
        return values;
    }

    /** Makes the cache valid for {@code rows}, or returns false if their slices do not repeat or span too many bytes. */
    private boolean prepareCache(BytesVector source, int[] rows) {
        if (areSlicesAscending(source, rows)) {
            return false;
        }
        int[] starts = source.starts();
        int[] lengths = source.lengths();
        long maxEnd = Math.min(MAX_CACHED_BYTES, (long) MAX_COMPARED_BYTES_PER_VALUE * rows.length);
        int end = 0;
        for (int row : rows) {
            if (starts[row] + lengths[row] > end) {
                end = starts[row] + lengths[row];
                if (end > maxEnd) {
                    return false;
                }
            }
        }
        int comparedLength = Math.min(end, cachedLength);
        if (!Arrays.equals(source.data(), 0, comparedLength, cachedBytes, 0, comparedLength)) {
            Arrays.fill(slices, 0, (cachedLength >> SLOT_SHIFT) + 1, 0);
            cachedLength = 0;
        }
        if (end >= cachedBytes.length) {
            cachedBytes = Arrays.copyOf(cachedBytes, 2 * end + 1);
            slices = Arrays.copyOf(slices, (cachedBytes.length >> SLOT_SHIFT) + 1);
            strings = Arrays.copyOf(strings, slices.length);
        }
        if (end > cachedLength) {
            System.arraycopy(source.data(), cachedLength, cachedBytes, cachedLength, end - cachedLength);
            cachedLength = end;
        }
        return true;
    }

    /** Returns whether the first slices follow one another, as those of a plain page do. */
    private static boolean areSlicesAscending(BytesVector source, int[] rows) {
        int end = 0;
        for (int i = 0; i < Math.min(rows.length, SAMPLED_ROWS); i++) {
            int length = source.lengths()[rows[i]];
            if (length > 0) {
                if (source.starts()[rows[i]] < end) {
                    return false;
                }
                end = source.starts()[rows[i]] + length;
            }
        }
        return true;
    }

    private void lookUpStrings(BytesVector source, int[] rows, @Nullable Object[] values) {
        int[] starts = source.starts();
        int[] lengths = source.lengths();
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            int slot = starts[row] >> SLOT_SHIFT;
            int slice = (lengths[row] + 1) << SLOT_SHIFT | (starts[row] & ((1 << SLOT_SHIFT) - 1));
            if (slices[slot] != slice) {
                // An empty slice may start anywhere, so it would evict another string.
                if (lengths[row] == 0) {
                    values[i] = "";
                    continue;
                }
                slices[slot] = slice;
                strings[slot] = createString(source, row);
            }
            values[i] = strings[slot];
        }
    }

    /** Short ASCII strings, which are most, skip the UTF-8 decoder. */
    @SuppressWarnings("deprecation")
    private static String createString(BytesVector source, int row) {
        byte[] data = source.data();
        int start = source.starts()[row];
        int length = source.lengths()[row];
        if (length <= 2 * Long.BYTES) {
            int tailOffset = Math.max(0, length - Long.BYTES);
            long bits = LittleEndianBytes.getPartial(data, start, length)
                    | LittleEndianBytes.getPartial(data, start + tailOffset, length);
            if ((bits & 0x8080808080808080L) == 0) {
                return new String(data, 0, start, length);
            }
        }
        return source.string(row);
    }
}

package io.parquetjdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.Collation;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.text.Normalizer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A collation that ignores case, accents or both. Strings compare as their keys do: by code point, after that folding. */
public enum TextCollation implements Collation {
    NOCASE(true, false),
    NOACCENT(false, true),
    NOCASE_NOACCENT(true, true);

    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final long ONE_PER_BYTE = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final boolean ignoresCase;
    private final boolean ignoresAccents;

    TextCollation(boolean ignoresCase, boolean ignoresAccents) {
        this.ignoresCase = ignoresCase;
        this.ignoresAccents = ignoresAccents;
    }

    /** Returns the collation that ignores whatever either argument ignores. Null represents code point order. */
    public static @Nullable TextCollation combine(@Nullable TextCollation left, @Nullable TextCollation right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return left == right ? left : NOCASE_NOACCENT;
    }

    /** Sets {@code row} of {@code keys} to the key of that row of {@code strings}. */
    public void writeKey(BytesVector strings, int row, BytesVector keys) {
        byte[] source = strings.data();
        int start = strings.starts()[row];
        int length = strings.lengths()[row];
        int targetStart = keys.allocateRow(row, length);
        if (!tryFoldBytes(source, start, length, keys.data(), targetStart)) {
            byte[] key = decodeAndFold(strings, row);
            keys.set(row, key, 0, key.length);
        }
    }

    /** Writes a key of the same length as its string. Returns false if a character needs {@link #decodeAndFold}. */
    private boolean tryFoldBytes(byte[] source, int start, int length, byte[] target, int targetStart) {
        for (int i = 0; i < length; ) {
            int lead = source[start + i];
            if (lead >= 0) {
                long word = i + Long.BYTES <= length ? LittleEndianBytes.getLong(source, start + i) : HIGH_BITS;
                if ((word & HIGH_BITS) == 0) {
                    LittleEndianBytes.setLong(target, targetStart + i, foldAscii(word));
                    i += Long.BYTES;
                } else {
                    target[targetStart + i++] = (byte) foldAscii(lead);
                }
                continue;
            }
            int byteCount = ignoresAccents ? 0 : foldCharacter(source, start + i, length - i, target, targetStart + i);
            if (byteCount == 0) {
                return false;
            }
            i += byteCount;
        }
        return true;
    }

    /** Writes the lower case of a character of two or three bytes, and returns their count. Returns 0 for any other bytes, or if the count would change. */
    private static int foldCharacter(byte[] source, int start, int maxLength, byte[] target, int targetStart) {
        int lead = source[start] & 0xFF;
        int byteCount = lead < 0xE0 ? 2 : 3;
        if (lead < 0xC2 || lead >= 0xF0 || byteCount > maxLength) {
            return 0;
        }
        int codePoint = lead & (0x7F >> byteCount);
        for (int i = 1; i < byteCount; i++) {
            if ((source[start + i] & 0xC0) != 0x80) {
                return 0;
            }
            codePoint = codePoint << 6 | (source[start + i] & 0x3F);
        }
        int lowerCase = Character.toLowerCase(codePoint);
        boolean isValid = byteCount == 2 || (codePoint >= 0x800 && !Character.isSurrogate((char) codePoint));
        if (!isValid || lowerCase < 0x80 || (lowerCase < 0x800) != (byteCount == 2)) {
            return 0;
        }
        for (int i = byteCount - 1; i > 0; i--, lowerCase >>= 6) {
            target[targetStart + i] = (byte) (0x80 | (lowerCase & 0x3F));
        }
        target[targetStart] = (byte) ((0xFF00 >> byteCount) | lowerCase);
        return byteCount;
    }

    @Override
    public int compare(BytesVector left, int leftRow, BytesVector right, int rightRow) {
        byte[] leftData = left.data();
        byte[] rightData = right.data();
        int leftStart = left.starts()[leftRow];
        int rightStart = right.starts()[rightRow];
        int commonLength = Math.min(left.lengths()[leftRow], right.lengths()[rightRow]);
        for (int i = 0; i < commonLength; i++) {
            byte leftByte = leftData[leftStart + i];
            byte rightByte = rightData[rightStart + i];
            if ((leftByte | rightByte) < 0) {
                return compareKeys(left, leftRow, right, rightRow);
            } else if (leftByte != rightByte && foldAscii(leftByte) != foldAscii(rightByte)) {
                return Long.compare(foldAscii(leftByte), foldAscii(rightByte));
            }
        }
        int lengthOrder = Integer.compare(left.lengths()[leftRow], right.lengths()[rightRow]);
        // The rest of the longer string may consist of accents.
        return lengthOrder != 0 && ignoresAccents ? compareKeys(left, leftRow, right, rightRow) : lengthOrder;
    }

    private int compareKeys(BytesVector left, int leftRow, BytesVector right, int rightRow) {
        return Arrays.compareUnsigned(computeKey(left, leftRow), computeKey(right, rightRow));
    }

    @Override
    public long hash(BytesVector vector, int row) {
        if (isAscii(vector, row)) {
            return hashBytes(vector.data(), vector.starts()[row], vector.lengths()[row]);
        }
        byte[] key = computeKey(vector, row);
        return hashBytes(key, 0, key.length);
    }

    private long hashBytes(byte[] data, int start, int length) {
        long hash = length;
        for (int i = 0; i < length; i += Long.BYTES) {
            hash = Long.rotateLeft(
                    (hash + foldAscii(readWord(data, start + i, length - i))) * HASH_MULTIPLIER, Integer.SIZE);
        }
        return hash;
    }

    private static boolean isAscii(BytesVector strings, int row) {
        int start = strings.starts()[row];
        int length = strings.lengths()[row];
        long bits = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            bits |= readWord(strings.data(), start + i, length - i);
        }
        return (bits & HIGH_BITS) == 0;
    }

    /** Returns the first eight of {@code length} bytes, padded with zeros. {@code length} must be positive. */
    private static long readWord(byte[] data, int start, int length) {
        int byteCount = Math.min(length, Long.BYTES);
        if (start + Long.BYTES <= data.length) {
            return LittleEndianBytes.getLong(data, start) & -1L >>> (Long.SIZE - Byte.SIZE * byteCount);
        }
        long word = 0;
        for (int i = 0; i < byteCount; i++) {
            word |= (data[start + i] & 0xFFL) << (Byte.SIZE * i);
        }
        return word;
    }

    /** Folds up to eight ASCII bytes at once. The high bit of each sum tells whether the byte has reached that bound. */
    private long foldAscii(long word) {
        long upperCaseFlags = (word + (0x80 - 'A') * ONE_PER_BYTE) & ~(word + (0x7F - 'Z') * ONE_PER_BYTE) & HIGH_BITS;
        return ignoresCase ? word | upperCaseFlags >>> 2 : word;
    }

    private byte[] computeKey(BytesVector strings, int row) {
        byte[] key = new byte[strings.lengths()[row]];
        return tryFoldBytes(strings.data(), strings.starts()[row], key.length, key, 0)
                ? key
                : decodeAndFold(strings, row);
    }

    private byte[] decodeAndFold(BytesVector strings, int row) {
        String text =
                ignoresAccents ? Normalizer.normalize(strings.string(row), Normalizer.Form.NFD) : strings.string(row);
        StringBuilder key = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int codePoint = text.codePointAt(i);
            if (!ignoresAccents || Character.getType(codePoint) != Character.NON_SPACING_MARK) {
                key.appendCodePoint(ignoresCase ? Character.toLowerCase(codePoint) : codePoint);
            }
        }
        return key.toString().getBytes(UTF_8);
    }
}

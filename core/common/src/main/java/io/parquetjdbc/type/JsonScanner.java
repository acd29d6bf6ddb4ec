package io.parquetjdbc.type;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.HexFormat;

/**
 * Validates standard JSON in UTF-8, a word at a time, and finds the ends of its values. Each method takes an offset and the
 * end of the input, {@code limit}. It returns {@link #INVALID} for anything else, which {@link Utf8JsonParser} can diagnose.
 */
public final class JsonScanner {
    public static final int INVALID = -1;

    /** {@link #findContainerEnd} keeps its stack in the bits of a long. */
    static final int MAX_SKIPPED_DEPTH = Long.SIZE;

    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = LOW_BITS << 7;
    static final long ZERO_DIGITS = LOW_BITS * '0';
    private static final int TRUE_BYTES = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
    private static final int NULL_BYTES = 'n' | 'u' << 8 | 'l' << 16 | 'l' << 24;
    /** The bytes of {@code false} after the first. */
    private static final int FALSE_BYTES = 'a' | 'l' << 8 | 's' << 16 | 'e' << 24;

    private JsonScanner() {}

    /** Returns the byte at {@code offset}, or -1 at the end of the input. */
    public static int getByte(byte[] bytes, int offset, int limit) {
        return offset < limit ? bytes[offset] : -1;
    }

    public static boolean isWhitespace(byte value) {
        return value <= ' ' && (value == ' ' || value == '\n' || value == '\r' || value == '\t');
    }

    public static int skipWhitespace(byte[] bytes, int from, int limit) {
        return from < limit && bytes[from] > ' ' ? from : skipWhitespaceRun(bytes, from, limit);
    }

    @AllowInlining
    private static int skipWhitespaceRun(byte[] bytes, int from, int limit) {
        int offset = from;
        while (offset < limit && isWhitespace(bytes[offset])) {
            offset++;
        }
        return offset;
    }

    /** Returns whether a number or literal may end at {@code offset}. */
    static boolean isTokenEnd(byte[] bytes, int offset, int limit) {
        int next = getByte(bytes, offset, limit);
        return next == ',' || next == '}' || next == ']' || offset == limit || isWhitespace((byte) next);
    }

    /** Returns the offset after the object or array at {@code start}, or INVALID if it has over {@link #MAX_SKIPPED_DEPTH} levels. */
    static int findContainerEnd(byte[] bytes, int start, int limit) {
        long objectFlags = 0;
        int depth = 0;
        int offset = start;
        while (true) {
            int first = getByte(bytes, offset, limit);
            boolean isOpening = first == '{' || first == '[';
            if (isOpening) {
                if (depth++ == MAX_SKIPPED_DEPTH) {
                    return INVALID;
                }
                objectFlags = objectFlags << 1 | (first == '{' ? 1 : 0);
                offset++;
            } else {
                offset = first == '"' ? skipString(bytes, offset, limit) : findScalarEnd(bytes, offset, limit);
                if (offset == INVALID) {
                    return INVALID;
                }
            }
            offset = skipWhitespace(bytes, offset, limit);
            int next = getByte(bytes, offset, limit);
            for (; next == ((objectFlags & 1) != 0 ? '}' : ']'); next = getByte(bytes, offset, limit)) {
                if (--depth == 0) {
                    return offset + 1;
                }
                objectFlags >>>= 1;
                isOpening = false;
                offset = skipWhitespace(bytes, offset + 1, limit);
            }
            if (!isOpening) {
                if (next != ',') {
                    return INVALID;
                }
                offset = skipWhitespace(bytes, offset + 1, limit);
            }
            if ((objectFlags & 1) != 0) {
                offset = getByte(bytes, offset, limit) == '"' ? skipString(bytes, offset, limit) : INVALID;
                offset = offset == INVALID ? INVALID : skipColon(bytes, offset, limit);
                if (offset == INVALID) {
                    return INVALID;
                }
            }
        }
    }

    /** Returns the offset of the value after the key that ends at {@code from}. */
    public static int skipColon(byte[] bytes, int from, int limit) {
        int offset = skipWhitespace(bytes, from, limit);
        return getByte(bytes, offset, limit) == ':' ? skipWhitespace(bytes, offset + 1, limit) : INVALID;
    }

    private static int skipString(byte[] bytes, int start, int limit) {
        int offset = findSpecialByte(bytes, start + 1, limit);
        if (getByte(bytes, offset, limit) == '"') {
            return offset + 1;
        }
        int end = findStringEnd(bytes, offset, limit);
        return end == INVALID ? INVALID : end + 1;
    }

    /** Returns the offset of the first quote, backslash, control character or non-ASCII byte, or at least {@code limit}. */
    @AllowInlining
    public static int findSpecialByte(byte[] bytes, int from, int limit) {
        for (int offset = from; offset < limit; offset += Long.BYTES) {
            long word = readWord(bytes, offset);
            long flags = (flagEscapedBytes(word) | word) & HIGH_BITS;
            if (flags != 0) {
                return offset + (Long.numberOfTrailingZeros(flags) >>> 3);
            }
        }
        return limit;
    }

    /** Returns the offset of the first byte that a JSON string must escape, or at least {@code limit}. */
    @AllowInlining
    static int findEscapedByte(byte[] bytes, int from, int limit) {
        for (int offset = from; offset < limit; offset += Long.BYTES) {
            long word = readWord(bytes, offset);
            long flags = flagEscapedBytes(word) & ~word & HIGH_BITS;
            if (flags != 0) {
                return offset + (Long.numberOfTrailingZeros(flags) >>> 3);
            }
        }
        return limit;
    }

    /** Past the end of the array, the word has zeros, which end a string or number. */
    private static long readWord(byte[] bytes, int offset) {
        return offset <= bytes.length - Long.BYTES
                ? LittleEndianBytes.getLong(bytes, offset)
                : LittleEndianBytes.getPartial(bytes, offset, bytes.length - offset);
    }

    /**
     * Sets the high bit of each byte that is a quote, a backslash or a control character. Bytes after the first of them, and
     * non-ASCII bytes, may be flagged too.
     */
    private static long flagEscapedBytes(long word) {
        // Flipping bit 1 moves the quote next to the control characters, so that one subtraction finds both.
        return ((word ^ LOW_BITS * 2) - LOW_BITS * (' ' + 1)) | ((word ^ LOW_BITS * '\\') - LOW_BITS);
    }

    /** Returns the offset of the closing quote of the string that has a character at {@code from}. */
    public static int findStringEnd(byte[] bytes, int from, int limit) {
        int offset = from;
        while (offset != INVALID && offset < limit) {
            byte value = bytes[offset];
            if (value == '"') {
                return offset;
            } else if (value == '\\') {
                offset = skipEscape(bytes, offset, limit);
            } else if (value < ' ') {
                offset = skipMultibyteCharacter(bytes, offset, limit);
            } else {
                offset = findSpecialByte(bytes, offset, limit);
            }
        }
        return INVALID;
    }

    private static int skipEscape(byte[] bytes, int start, int limit) {
        return switch (getByte(bytes, start + 1, limit)) {
            case '"', '\\', '/', 'b', 'f', 'n', 'r', 't' -> start + 2;
            case 'u' ->
                start + 6 <= limit
                                && HexFormat.isHexDigit(bytes[start + 2])
                                && HexFormat.isHexDigit(bytes[start + 3])
                                && HexFormat.isHexDigit(bytes[start + 4])
                                && HexFormat.isHexDigit(bytes[start + 5])
                        ? start + 6
                        : INVALID;
            default -> INVALID;
        };
    }

    @AllowInlining
    private static int skipMultibyteCharacter(byte[] bytes, int start, int limit) {
        int length = Integer.numberOfLeadingZeros(~bytes[start] << 24);
        boolean isValid = length >= 2 && length <= 4 && length <= limit - start;
        int codePoint = bytes[start] & (0x7F >> length);
        for (int i = 1; isValid && i < length; i++) {
            isValid = (bytes[start + i] & 0xC0) == 0x80;
            codePoint = codePoint << 6 | (bytes[start + i] & 0x3F);
        }
        isValid &= switch (length) {
            case 2 -> codePoint >= 0x80;
            case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
            default -> Character.isSupplementaryCodePoint(codePoint);
        };
        return isValid ? start + length : INVALID;
    }

    /** Returns the offset after the number or literal at {@code start}. The caller validates the byte at that offset. */
    public static int findScalarEnd(byte[] bytes, int start, int limit) {
        int first = getByte(bytes, start, limit);
        if (first > '9') {
            return findLiteralEnd(bytes, start, limit);
        }
        int integerStart = first == '-' ? start + 1 : start;
        int offset = skipDigits(bytes, integerStart, limit);
        if (offset == INVALID || (bytes[integerStart] == '0' && offset > integerStart + 1)) {
            return INVALID;
        } else if (getByte(bytes, offset, limit) == '.') {
            offset = skipDigits(bytes, offset + 1, limit);
        }
        if (offset == INVALID || (getByte(bytes, offset, limit) | 0x20) != 'e') {
            return offset;
        }
        int sign = getByte(bytes, offset + 1, limit);
        return skipDigits(bytes, sign == '-' || sign == '+' ? offset + 2 : offset + 1, limit);
    }

    /** Returns the offset after one or more digits. */
    @AllowInlining
    private static int skipDigits(byte[] bytes, int from, int limit) {
        int offset = from;
        while (offset < limit) {
            long flags = flagNonDigits(readWord(bytes, offset) ^ ZERO_DIGITS);
            if (flags != 0) {
                offset += Long.numberOfTrailingZeros(flags) >>> 3;
                break;
            }
            offset += Long.BYTES;
        }
        return offset > from ? Math.min(offset, limit) : INVALID;
    }

    /** Sets the high bit of each byte of {@code digits} that exceeds 9. Flags after a byte that is not ASCII may be wrong. */
    static long flagNonDigits(long digits) {
        return ((digits + LOW_BITS * (0x80 - 10)) | digits) & HIGH_BITS;
    }

    /** Returns the offset after {@code true}, {@code false} or {@code null} at {@code start}. */
    static int findLiteralEnd(byte[] bytes, int start, int limit) {
        boolean isFalse = getByte(bytes, start, limit) == 'f';
        int end = start + (isFalse ? "false".length() : "true".length());
        if (end > limit) {
            return INVALID;
        }
        int word = LittleEndianBytes.getInt(bytes, end - Integer.BYTES);
        return (isFalse ? word == FALSE_BYTES : word == NULL_BYTES || word == TRUE_BYTES) ? end : INVALID;
    }
}

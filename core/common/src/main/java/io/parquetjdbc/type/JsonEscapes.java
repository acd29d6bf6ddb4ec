package io.parquetjdbc.type;

import java.util.HexFormat;

/** Decodes the escapes of JSON strings. */
public final class JsonEscapes {
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private JsonEscapes() {}

    /**
     * Writes the validated string content in {@code [from, to)} of {@code bytes} to {@code target} as UTF-8, and returns its
     * length, which is at most that of the content.
     */
    public static int decode(byte[] bytes, int from, int to, byte[] target) {
        int length = 0;
        for (int offset = from; offset < to; ) {
            if (bytes[offset] != '\\') {
                target[length++] = bytes[offset++];
            } else if (bytes[offset + 1] != 'u') {
                target[length++] = decodeShortEscape(bytes[offset + 1]);
                offset += 2;
            } else {
                int codePoint = decodeCodePoint(bytes, offset, to);
                offset += UNICODE_ESCAPE_LENGTH * Character.charCount(codePoint);
                length = encodeUtf8(codePoint, target, length);
            }
        }
        return length;
    }

    private static byte decodeShortEscape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> letter;
        };
    }

    private static int decodeCodePoint(byte[] bytes, int offset, int to) {
        char first = decodeCodeUnit(bytes, offset);
        if (!Character.isSurrogate(first)) {
            return first;
        }
        int next = offset + UNICODE_ESCAPE_LENGTH;
        char second = next < to && bytes[next] == '\\' && bytes[next + 1] == 'u' ? decodeCodeUnit(bytes, next) : 0;
        if (!Character.isSurrogatePair(first, second)) {
            throw new JsonSyntaxException("a \\u escape is half of a surrogate pair", false);
        }
        return Character.toCodePoint(first, second);
    }

    private static char decodeCodeUnit(byte[] bytes, int escapeStart) {
        int value = 0;
        for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
            value = value << 4 | HexFormat.fromHexDigit(bytes[escapeStart + i]);
        }
        return (char) value;
    }

    /** Returns the offset after the encoded bytes. */
    private static int encodeUtf8(int codePoint, byte[] target, int offset) {
        if (codePoint < 0x80) {
            target[offset] = (byte) codePoint;
            return offset + 1;
        }
        int continuationCount = codePoint < 0x800 ? 1 : Character.charCount(codePoint) + 1;
        target[offset] = (byte) (0xFF80 >> continuationCount | codePoint >> (6 * continuationCount));
        for (int i = 1; i <= continuationCount; i++) {
            target[offset + i] = (byte) (0x80 | (codePoint >> (6 * (continuationCount - i)) & 0x3F));
        }
        return offset + 1 + continuationCount;
    }
}

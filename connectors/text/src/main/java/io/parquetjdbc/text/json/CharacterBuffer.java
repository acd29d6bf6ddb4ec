package io.parquetjdbc.text.json;

import io.parquetjdbc.type.Utf8JsonParser;

/** A short string as the characters that the date parsers take. */
final class CharacterBuffer {
    /** Longer strings are not dates or times. */
    private static final int MAX_BYTES = 80;

    private final char[] chars = new char[MAX_BYTES];
    private int length;

    /** Copies the current text of {@code parser}. Returns false if it is empty or too long. */
    boolean tryLoad(Utf8JsonParser parser) {
        length = parser.getTextByteCount();
        if (length == 0 || length > MAX_BYTES) {
            return false;
        }
        byte[] bytes = parser.getTextBytes();
        int start = parser.getTextStart();
        int combinedBits = 0;
        for (int i = 0; i < length; i++) {
            combinedBits |= bytes[start + i];
            chars[i] = (char) bytes[start + i];
        }
        if (combinedBits < 0) {
            String text = parser.getTextAsString();
            length = text.length();
            text.getChars(0, length, chars, 0);
        }
        return true;
    }

    char[] getChars() {
        return chars;
    }

    int getLength() {
        return length;
    }
}

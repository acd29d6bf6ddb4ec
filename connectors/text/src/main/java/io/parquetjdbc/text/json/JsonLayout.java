package io.parquetjdbc.text.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Utf8JsonParser;

/** How the records of a file are delimited. */
enum JsonLayout {
    /** Each record ends on the line on which it begins. */
    LINES,
    /** The records are the elements of one array. */
    ARRAY,
    /** The records follow each other, with any whitespace inside and between them. */
    SEQUENCE;

    /** The number of values that are examined for line breaks. */
    private static final int MAX_EXAMINED_VALUES = 20;

    /** Detects the layout from the first bytes of a file, which are {@code [from, to)} of {@code bytes} and start with a value. */
    static JsonLayout detect(byte[] bytes, int from, int to) {
        Utf8JsonParser parser = new Utf8JsonParser(true);
        int firstLineEnd = ByteScanner.indexOfLineFeed(bytes, from, to);
        int start = from;
        for (int i = 0; i < MAX_EXAMINED_VALUES && start < to; i++) {
            int lineEnd = ByteScanner.indexOfLineFeed(bytes, start, to);
            try {
                JsonToken token = parser.readRoot(bytes, start, to);
                parser.skipValue(token);
            } catch (JsonSyntaxException _) {
                return i == 0 ? detectFromIncompleteValue(bytes, from, firstLineEnd, to, parser.getOffset()) : LINES;
            }
            start = parser.findNextOffset();
            if (i == 0 && bytes[from] == '[' && (start == to || (bytes[start] != '[' && bytes[start] != '{'))) {
                return ARRAY;
            } else if (parser.getOffset() > lineEnd || (firstLineEnd == to && start < to)) {
                return SEQUENCE;
            }
        }
        return LINES;
    }

    /** The first value is malformed, or longer than the bytes at hand. It is valid up to {@code validEnd}. */
    private static JsonLayout detectFromIncompleteValue(
            byte[] bytes, int from, int firstLineEnd, int to, int validEnd) {
        if (bytes[from] == '[') {
            return ARRAY;
        } else if (firstLineEnd == to) {
            return SEQUENCE;
        }
        // A truncated line may take the record on the next line as a value, but not the one after that.
        int secondLineEnd = ByteScanner.indexOfLineFeed(bytes, firstLineEnd + 1, to);
        int thirdLineEnd = ByteScanner.indexOfLineFeed(bytes, Math.min(secondLineEnd + 1, to), to);
        boolean startsWithBareBrace = bytes[from] == '{' && firstLineEnd - from <= "{\r".length();
        return startsWithBareBrace || validEnd >= thirdLineEnd ? SEQUENCE : LINES;
    }
}

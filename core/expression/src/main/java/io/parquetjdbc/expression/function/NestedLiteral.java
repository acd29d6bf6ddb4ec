package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonFormatter;
import java.util.BitSet;

/** DuckDB's text form of nested values, which Python's is close to: <code>[a, 'b c']</code>, <code>{'a': 1}</code> and <code>{a=1}</code>. */
final class NestedLiteral {
    private final String text;
    private final StringBuilder json = new StringBuilder();
    private int position;

    private NestedLiteral(String text) {
        this.text = text;
    }

    /** Converts {@code text} to compact JSON, with a string for each non-null scalar. Throws if {@code text} is malformed. */
    static String toJson(String text, DataType type) {
        NestedLiteral literal = new NestedLiteral(text);
        literal.convertTokens();
        String json = literal.json.toString();
        if (!JsonCasts.isValid(json)) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST,
                    "The text '" + text.substring(0, Math.min(100, text.length())) + "' is not a valid " + type);
        }
        return json;
    }

    private void convertTokens() {
        BitSet objectDepths = new BitSet();
        int depth = 0;
        boolean expectsKey = false;
        while (position < text.length()) {
            char character = text.charAt(position);
            if (Character.isWhitespace(character)) {
                position++;
            } else if ("[]{},".indexOf(character) >= 0) {
                if (character == '[' || character == '{') {
                    objectDepths.set(++depth, character == '{');
                } else if (character != ',') {
                    depth = Math.max(0, depth - 1);
                }
                expectsKey = (character == '{' || character == ',') && objectDepths.get(depth);
                json.append(character);
                position++;
            } else if (expectsKey && (character == ':' || character == '=')) {
                expectsKey = false;
                json.append(':');
                position++;
            } else if (character == '\'' || character == '"') {
                convertQuotedString(character);
            } else {
                convertBareString(expectsKey);
            }
        }
    }

    /** A backslash escapes the next character. An unclosed string consumes the closing bracket, which makes the JSON invalid. */
    private void convertQuotedString(char quote) {
        StringBuilder value = new StringBuilder();
        for (position++; position < text.length() && text.charAt(position) != quote; position++) {
            position += text.charAt(position) == '\\' && position + 1 < text.length() ? 1 : 0;
            value.append(text.charAt(position));
        }
        position++;
        JsonFormatter.appendString(json, value.toString());
    }

    private void convertBareString(boolean isKey) {
        int start = position;
        String terminators = isKey ? ",]}:=" : ",]}";
        while (position < text.length() && terminators.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        String value = text.substring(start, position).strip();
        if (!isKey && value.equalsIgnoreCase("null")) {
            json.append("null");
        } else {
            JsonFormatter.appendString(json, value);
        }
    }
}

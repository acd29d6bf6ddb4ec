package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.JsonFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's text form of an array, such as <code>{1,NULL,"a b"}</code>. */
final class ArrayLiteral {
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\s*+(?:(?<symbol>[{},])|\"(?<quoted>(?:[^\"\\\\]++|\\\\.)*+)\"|(?<bare>(?:[^{},\"\\\\]++|\\\\.)++))\\s*+");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

    private ArrayLiteral() {}

    static boolean isLiteral(String text) {
        return text.stripLeading().startsWith("{");
    }

    /**
     * Converts {@code text} to compact JSON, with a string for each non-null element. Throws if {@code text} is
     * malformed.
     */
    static String toJson(String text) {
        StringBuilder json = new StringBuilder();
        Matcher token = TOKEN.matcher(text);
        for (int position = 0;
                position < text.length()
                        && token.region(position, text.length()).lookingAt();
                position = token.end()) {
            if (token.group("symbol") != null) {
                json.append(token.group("symbol").replace('{', '[').replace('}', ']'));
            } else if (token.group("quoted") == null
                    && token.group("bare").strip().equalsIgnoreCase("null")) {
                json.append("null");
            } else {
                String element = token.group("quoted") != null
                        ? token.group("quoted")
                        : token.group("bare").strip();
                JsonFormatter.appendString(json, ESCAPE.matcher(element).replaceAll("$1"));
            }
            if (token.end() == text.length() && JsonCasts.isValid(json.toString())) {
                return json.toString();
            }
        }
        throw new ParquetException(
                ErrorCode.INVALID_CAST,
                "The text '" + text.substring(0, Math.min(100, text.length()))
                        + "' is not an array such as {1,2} or [1,2]");
    }
}

package io.parquetjdbc.type;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats values as JSON. Types that JSON lacks become strings: ISO 8601 for temporal values, and Base64 for bytes. */
public final class JsonFormatter {
    private JsonFormatter() {}

    /** Appends a Java value as returned by {@link Values}. An instant is formatted in {@code zone}, with its offset. */
    public static void append(StringBuilder json, DataType type, @Nullable Object value, ZoneId zone) {
        if (value instanceof List<?> items) {
            appendNested(json, type, items, zone);
        } else if (type.isJson() && value instanceof String document) {
            appendDocument(json, document);
        } else if (value == null || value instanceof Boolean || value instanceof Long || type.kind() == Kind.VARIANT) {
            json.append(value);
        } else if (value instanceof BigDecimal || (value instanceof Double number && Double.isFinite(number))) {
            json.append(ValueFormatter.format(type, value, zone));
        } else {
            appendString(json, formatString(type, value, zone));
        }
    }

    /**
     * Appends {@code document} on one line. A malformed document is appended as a string, so that the enclosing JSON
     * stays valid.
     */
    private static void appendDocument(StringBuilder json, String document) {
        try {
            json.append(JsonCopier.compact(document));
        } catch (JsonSyntaxException _) {
            appendString(json, document);
        }
    }

    private static String formatString(DataType type, Object value, ZoneId zone) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        String text = ValueFormatter.format(type, value, zone);
        return type.isTimestamp() ? text.replace(' ', 'T') : text;
    }

    private static void appendNested(StringBuilder json, DataType type, List<?> items, ZoneId zone) {
        List<Field> children = type.children();
        json.append(type.kind() == Kind.ARRAY ? '[' : '{');
        for (int i = 0; i < items.size(); i++) {
            json.append(i == 0 ? "" : ",");
            Object item = items.get(i);
            if (type.kind() == Kind.ARRAY) {
                append(json, type.child(0), item, zone);
            } else if (type.kind() == Kind.STRUCT) {
                append(appendString(json, children.get(i).name()).append(':'), type.child(i), item, zone);
            } else {
                List<?> entry = (List<?>) item;
                String key = entry.get(0) == null ? "null" : formatString(type.child(0), entry.get(0), zone);
                append(appendString(json, key).append(':'), type.child(1), entry.get(1), zone);
            }
        }
        json.append(type.kind() == Kind.ARRAY ? ']' : '}');
    }

    /** Appends {@code text} as a quoted and escaped JSON string, and returns {@code json}. */
    public static StringBuilder appendString(StringBuilder json, String text) {
        json.append('"');
        int unescapedLength = 0;
        while (unescapedLength < text.length() && !needsEscape(text.charAt(unescapedLength))) {
            unescapedLength++;
        }
        if (unescapedLength == text.length()) {
            return json.append(text).append('"');
        }
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (needsEscape(character)) {
                json.append(getEscape(character));
            } else {
                json.append(character);
            }
        }
        return json.append('"');
    }

    static String getEscape(char character) {
        return switch (character) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\b' -> "\\b";
            case '\f' -> "\\f";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(character);
        };
    }

    static boolean needsEscape(char character) {
        return character < ' ' || character == '"' || character == '\\';
    }
}

package io.parquetjdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.build.AllowInlining;

/** Copies JSON without whitespace and optional escapes. Numbers are copied verbatim. */
public final class JsonCopier {
    /** The escape of each character that needs one. */
    private static final byte[][] ESCAPES = new byte['\\' + 1][];

    static {
        for (char character = 0; character < ESCAPES.length; character++) {
            if (JsonFormatter.needsEscape(character)) {
                ESCAPES[character] = JsonFormatter.getEscape(character).getBytes(UTF_8);
            }
        }
    }

    private JsonCopier() {}

    /** Returns {@code json} in compact form. Throws {@link JsonSyntaxException} unless it is exactly one value. */
    static String compact(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        Utf8JsonParser parser = new Utf8JsonParser(false);
        Utf8Buffer output = Utf8Buffer.createForValues();
        copyCompact(parser, parser.readRoot(bytes, 0, bytes.length), output);
        parser.finishDocument();
        return new String(output.getBytes(), 0, output.size(), UTF_8);
    }

    /** Consumes the value whose first token, {@code token}, was just read, and appends it to {@code output}. */
    public static void copyCompact(Utf8JsonParser parser, JsonToken token, Utf8Buffer output) {
        if (token.isStructStart()) {
            copyContainer(parser, token == JsonToken.START_OBJECT, output);
            return;
        }
        parser.loadScalar(token);
        // JSON has no literal for NaN and the infinities.
        if (token == JsonToken.VALUE_STRING || (token.isNumeric() && parser.getDigitCount() == 0)) {
            appendQuotedText(parser, output);
        } else {
            output.append(parser.getTextBytes(), parser.getTextStart(), parser.getTextByteCount());
        }
    }

    private static void copyContainer(Utf8JsonParser parser, boolean isObject, Utf8Buffer output) {
        output.append(isObject ? '{' : '[');
        int firstItemOffset = output.size();
        for (JsonToken item = parser.readItem(); !item.isStructEnd(); item = parser.readItem()) {
            if (output.size() > firstItemOffset) {
                output.append(',');
            }
            if (isObject) {
                parser.loadKey();
                appendQuotedText(parser, output);
                output.append(':');
            }
            copyCompact(parser, item, output);
        }
        output.append(isObject ? '}' : ']');
    }

    /** Appends the current text of {@code parser} as a JSON string. */
    public static void appendQuotedText(Utf8JsonParser parser, Utf8Buffer output) {
        int start = parser.getTextStart();
        if (parser.isTextEscaped()) {
            appendString(parser.getTextBytes(), start, start + parser.getTextByteCount(), output);
        } else {
            output.append('"');
            output.append(parser.getTextBytes(), start, parser.getTextByteCount());
            output.append('"');
        }
    }

    /** Appends the UTF-8 text in {@code [from, to)} of {@code bytes} as a JSON string. */
    @AllowInlining
    public static void appendString(byte[] bytes, int from, int to, Utf8Buffer output) {
        output.append('"');
        int runStart = from;
        for (int i = JsonScanner.findEscapedByte(bytes, from, to);
                i < to;
                i = JsonScanner.findEscapedByte(bytes, i + 1, to)) {
            output.append(bytes, runStart, i - runStart);
            output.append(ESCAPES[bytes[i]]);
            runStart = i + 1;
        }
        output.append(bytes, runStart, to - runStart);
        output.append('"');
    }
}

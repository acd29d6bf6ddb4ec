package io.parquetjdbc.expression.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bytes as text with backslash escapes. The parsers throw {@link IllegalArgumentException} for malformed text. */
public final class ByteaText {
    private static final Pattern HEX_FORMAT = Pattern.compile("\\\\x[\\p{XDigit}\\s]*+");
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:\\\\|(?<octal>[0-3][0-7]{2})|x(?<hex>\\p{XDigit}{2}))");
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private ByteaText() {}

    /** Reads PostgreSQL's hex format, {@code \x0a1b}, or else text with escapes. */
    static byte[] parse(String text) {
        return HEX_FORMAT.matcher(text).matches()
                ? HexFormat.of().parseHex(removeWhitespace(text.substring(2)))
                : unescape(text);
    }

    static String removeWhitespace(String text) {
        return WHITESPACE.matcher(text).replaceAll("");
    }

    /** Reads UTF-8 text with PostgreSQL's octal escapes and doubled backslashes, and DuckDB's {@code \xHH}. */
    static byte[] unescape(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        Matcher escape = ESCAPE.matcher(text);
        int position = 0;
        for (int backslashIndex = text.indexOf('\\');
                backslashIndex >= 0;
                backslashIndex = text.indexOf('\\', position)) {
            if (!escape.region(backslashIndex, text.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "the backslash at character " + (backslashIndex + 1) + " starts no escape");
            }
            bytes.writeBytes(text.substring(position, backslashIndex).getBytes(UTF_8));
            if (escape.group("octal") != null) {
                bytes.write(Integer.parseInt(escape.group("octal"), 8));
            } else {
                bytes.write(escape.group("hex") != null ? HexFormat.fromHexDigits(escape.group("hex")) : '\\');
            }
            position = escape.end();
        }
        bytes.writeBytes(text.substring(position).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    /** PostgreSQL's escape format, which has octal escapes for zero and for bytes outside ASCII. */
    public static String escape(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte byteValue : bytes) {
            if (byteValue <= 0) {
                text.append('\\').append(byteValue == 0 ? "000" : Integer.toOctalString(byteValue & 0xFF));
            } else {
                text.repeat(byteValue, byteValue == '\\' ? 2 : 1);
            }
        }
        return text.toString();
    }

    public static ParquetException createUnknownFormatError(Object format) {
        return CallBinding.createInvalidArgumentError(
                "The format must be 'hex', 'base64' or 'escape', not '" + format + "'");
    }

    public static byte[] decodeBytes(Object text, String format) {
        try {
            return switch (format.toLowerCase(Locale.ROOT)) {
                case "hex" -> HexFormat.of().parseHex(removeWhitespace((String) text));
                case "base64" -> Base64.getDecoder().decode(removeWhitespace((String) text));
                case "escape" -> unescape((String) text);
                default -> throw createUnknownFormatError(format);
            };
        } catch (IllegalArgumentException e) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST, "The string is not valid " + format + ": " + e.getMessage(), e);
        }
    }
}

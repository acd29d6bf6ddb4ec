package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;

/** Converts the number that a parser has just read to a double. */
public final class JsonNumbers {
    /** Every number of up to this many digits survives a conversion to a double. */
    private static final int SAFE_DIGITS = 15;
    /** The maximum number of significant digits that are needed to identify a double. */
    private static final int IDENTIFYING_DIGITS = 17;
    /** The maximum number of significant digits in the exact value of a double. */
    private static final int MAX_EXACT_DIGITS = 767;

    private JsonNumbers() {}

    public static double parseDouble(Utf8JsonParser parser, JsonToken token) {
        long unscaled = parser.getUnscaledValue();
        if (parser.hasUnscaledValue()
                && Math.abs(unscaled) < 1L << 53
                && (unscaled != 0 || parser.getInput()[parser.getValueStart()] != '-')) {
            // One division of two exact doubles is rounded correctly.
            return (double) unscaled / (double) Values.powerOfTen(parser.getScale());
        }
        parser.loadScalar(token);
        String text = parser.getTextAsString();
        return NumberInput.parseDouble(parser.getDigitCount() == 0 ? text.replace("INF", "Infinity") : text, true);
    }

    /** Like {@link #isExact}, but also true for a fraction that has no more digits than a double needs. */
    static boolean isNearlyExact(Utf8JsonParser parser, JsonToken token, double value) {
        return isExact(parser, value, token == JsonToken.VALUE_NUMBER_FLOAT ? IDENTIFYING_DIGITS : SAFE_DIGITS);
    }

    /** Returns whether {@code value}, the nearest double, preserves every digit of the current number. */
    public static boolean isExact(Utf8JsonParser parser, double value) {
        return isExact(parser, value, SAFE_DIGITS);
    }

    private static boolean isExact(Utf8JsonParser parser, double value, int acceptedDigitCount) {
        if ((parser.hasUnscaledValue() && parser.getDigitCount() <= acceptedDigitCount)
                || parser.getDigitCount() == 0) {
            return true;
        }
        byte[] input = parser.getInput();
        int start = parser.getValueStart();
        int digitCount = countSignificantDigits(input, start, parser.getOffset());
        if (digitCount == 0 || value == 0 || Double.isInfinite(value) || digitCount > MAX_EXACT_DIGITS) {
            return digitCount == 0;
        } else if (digitCount <= acceptedDigitCount && Math.abs(value) >= Double.MIN_NORMAL) {
            return true;
        }
        String text = new String(input, start, parser.getOffset() - start, ISO_8859_1);
        if (text.equals(Double.toString(value))) {
            return true;
        }
        BigDecimal exact = NumberInput.parseBigDecimal(text, true);
        return BigDecimal.valueOf(value).compareTo(exact) == 0
                || new BigDecimal(value).round(new MathContext(digitCount)).compareTo(exact) == 0;
    }

    /** Counts the digits before the exponent, from the first to the last that is not zero. */
    private static int countSignificantDigits(byte[] bytes, int from, int to) {
        int count = 0;
        int significantCount = 0;
        for (int i = from; i < to && bytes[i] <= '9'; i++) {
            if (bytes[i] > '0') {
                significantCount = ++count;
            } else if (bytes[i] == '0' && count > 0) {
                count++;
            }
        }
        return significantCount;
    }

    /** Returns whether the current text of {@code parser} is the string that represents NaN or an infinity. */
    public static boolean isNotFinite(Utf8JsonParser parser) {
        int length = parser.getTextByteCount();
        if (length != "NaN".length() && length != "Infinity".length() && length != "-Infinity".length()) {
            return false;
        }
        String text = parser.getTextAsString();
        return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
    }
}

package io.parquetjdbc.text.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonNumbers;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Utf8JsonParser;
import java.math.BigInteger;

/** Statistics of the sampled numbers at one path. */
final class JsonNumberSniffer {
    private int integerDigits;
    private int scale;
    private boolean hasFractions;
    /** Whether a number has an exponent, or is NaN or infinite. */
    private boolean isFloating;

    private boolean exceedsLong;
    private boolean exceedsDouble;

    void addNumber(Utf8JsonParser parser, JsonToken token) {
        int digitCount = parser.getDigitCount();
        isFloating |= parser.hasExponent();
        hasFractions |= token == JsonToken.VALUE_NUMBER_FLOAT;
        integerDigits = Math.max(integerDigits, digitCount - parser.getScale());
        scale = Math.max(scale, parser.getScale());
        exceedsDouble = exceedsDouble || !JsonNumbers.isExact(parser, JsonNumbers.parseDouble(parser, token));
        if (token == JsonToken.VALUE_NUMBER_INT && digitCount > DataType.LONG_DIGITS && !exceedsLong) {
            parser.loadScalar(token);
            exceedsLong = digitCount > DataType.WIDE_DIGITS
                    || new BigInteger(parser.getTextAsString()).bitLength() >= Long.SIZE;
        }
    }

    /**
     * Returns the type that preserves every digit, or JSON if no numeric type does. Writers print fractions in their
     * shortest form, so a sample does not show a scale, and DOUBLE is preferred to DECIMAL.
     *
     * @param hasNonFiniteStrings whether the path also has strings such as "NaN"
     */
    DataType inferType(boolean hasNonFiniteStrings) {
        if (!hasFractions && !hasNonFiniteStrings && !exceedsLong) {
            return DataType.BIGINT;
        } else if ((hasFractions || hasNonFiniteStrings) && !exceedsDouble) {
            return DataType.DOUBLE;
        }
        return isFloating || hasNonFiniteStrings || integerDigits + scale > DataType.WIDE_DIGITS
                ? DataType.JSON
                : DataType.decimal(DataType.WIDE_DIGITS, scale);
    }
}

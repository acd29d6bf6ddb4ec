package io.parquetjdbc.expression.function.text;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.FloatFormatter;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Locale;

/**
 * The format of one value in a template. Java's formatter differs from C's in {@code %g} and in rounding.
 *
 * @param flags any of {@code +}, a space, {@code 0} and {@code #}, as in C, and {@link #SIGNED_FLAG}
 * @param groupSeparator what separates thousands, which may be empty
 * @param precision negative if there is none
 * @param conversion a conversion of C, or one of the constants of this class
 */
record FieldFormat(String flags, Layout layout, String groupSeparator, int precision, char conversion) {
    /** The conversion that the value's type implies. The constants are no character that a template is likely to have. */
    static final char BY_TYPE = '\uE000';
    /** The value as a SQL string constant, or {@code NULL}. */
    static final char QUOTED_LITERAL = '\uE001';
    /** The value as a SQL identifier. */
    static final char QUOTED_IDENTIFIER = '\uE002';

    /** The flag that gives a negative number a minus sign in every radix, instead of its two's complement. */
    static final char SIGNED_FLAG = 's';

    private static final int DEFAULT_PRECISION = 6;
    /** The integer digits that the general format prints without an exponent if its precision is 0. */
    private static final int MAX_FIXED_DIGITS = 16;
    /** Below this, the error of scaling a double is far less than {@link #TIE_MARGIN}. */
    private static final double MAX_SCALED_VALUE = 1e12;

    private static final double TIE_MARGIN = 1e-3;

    /** {@code alignment} is {@code <}, {@code ^} or {@code >}, or {@link #BY_TYPE} for text on the left and numbers on the right. */
    record Layout(int width, char alignment, int fill) {
        int getLeftPadding(int length, boolean isNumber) {
            int padding = Math.max(0, width - length);
            return switch (alignment) {
                case '<' -> 0;
                case '^' -> padding / 2;
                case '>' -> padding;
                default -> isNumber ? padding : 0;
            };
        }
    }

    /** Appends the value at {@code row}. Strings, integers and most fixed-point numbers need no objects. */
    void append(DataType type, FlatVector values, int row, TextBuffer output) {
        boolean isDefault = (conversion == 's' || conversion == BY_TYPE) && precision < 0;
        if (values.isNull(row)) {
            output.append(padToWidth("", conversion == QUOTED_LITERAL ? "NULL" : formatNull(), false, false));
        } else if (isDefault && type.kind() == Kind.VARCHAR) {
            BytesVector strings = (BytesVector) values;
            int length = layout.width() == 0
                    ? 0
                    : Utf8.countCodePoints(strings.data(), strings.starts()[row], strings.lengths()[row]);
            int leftPadding = layout.getLeftPadding(length, false);
            output.appendRepeated(layout.fill(), leftPadding);
            output.append(strings, row);
            output.appendRepeated(layout.fill(), layout.width() - length - leftPadding);
        } else if (!tryAppendNumber(type, values, row, output)) {
            output.append(formatValue(requireNonNull(Values.get(type, values, row)), type));
        }
    }

    private String formatNull() {
        if (conversion == QUOTED_IDENTIFIER) {
            throw CallBinding.createInvalidArgumentError("NULL cannot be formatted as a SQL identifier");
        }
        return "";
    }

    private boolean tryAppendNumber(DataType type, FlatVector values, int row, TextBuffer output) {
        if (values instanceof DoubleVector doubles
                && conversion == 'f'
                && precision > 0
                && precision <= DataType.LONG_DIGITS) {
            double scaled = Math.abs(doubles.values()[row]) * (double) Values.powerOfTen(precision);
            if (scaled < MAX_SCALED_VALUE && Math.abs(scaled - Math.floor(scaled) - 0.5) > TIE_MARGIN) {
                appendFixed(Math.copySign(1, doubles.values()[row]) < 0, Math.round(scaled), precision, output);
                return true;
            }
        } else if (values instanceof LongVector longs
                && type.isExactNumber()
                && longs.fitsLong(row)
                && longs.values()[row] != Long.MIN_VALUE) {
            boolean isInteger = type.scale() == 0
                    && precision < 0
                    && (conversion == 'd' || conversion == BY_TYPE || (conversion == 's' && flags.isEmpty()));
            if (isInteger
                    || (conversion == 'f'
                            && precision == type.scale()
                            && precision > 0
                            && precision <= DataType.LONG_DIGITS)) {
                appendFixed(longs.values()[row] < 0, Math.abs(longs.values()[row]), type.scale(), output);
                return true;
            }
        }
        return false;
    }

    /** Appends the number {@code magnitude / 10^scale}. */
    private void appendFixed(boolean isNegative, long magnitude, int scale, TextBuffer output) {
        String sign = formatSign(isNegative);
        long integerPart = scale == 0 ? magnitude : magnitude / Values.powerOfTen(scale);
        int digitCount = TextBuffer.countDigits(integerPart);
        int separatorCount = groupSeparator.isEmpty() ? 0 : (digitCount - 1) / 3;
        int length = sign.length() + digitCount + separatorCount + (scale == 0 ? 0 : scale + 1);
        int leftPadding = layout.getLeftPadding(length, true);
        output.appendRepeated(layout.fill(), padsWithZeros() ? 0 : leftPadding);
        if (!sign.isEmpty()) {
            output.appendByte(sign.charAt(0));
        }
        output.appendRepeated('0', padsWithZeros() ? leftPadding : 0);
        output.appendDigits(separatorCount == 0 ? integerPart : integerPart / Values.powerOfTen(3 * separatorCount), 1);
        for (int group = separatorCount - 1; group >= 0; group--) {
            output.appendCodePoint(groupSeparator.codePointAt(0));
            output.appendDigits(integerPart / Values.powerOfTen(3 * group) % 1000, 3);
        }
        if (scale > 0) {
            output.appendByte('.');
            output.appendDigits(magnitude - integerPart * Values.powerOfTen(scale), scale);
        }
        output.appendRepeated(layout.fill(), layout.width() - length - leftPadding);
    }

    private boolean padsWithZeros() {
        return hasFlag('0') && layout.alignment() != '<' && layout.alignment() != '^';
    }

    private String formatByType(Object value, DataType type) {
        if (!type.isNumber() || precision >= 0) {
            return new FieldFormat(flags + "#", layout, groupSeparator, precision, type.isNumber() ? 'g' : 's')
                    .formatValue(value, type);
        }
        String text = ValueFormatter.format(type, value, ZoneOffset.UTC);
        int start = text.startsWith("-") ? 1 : 0;
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return padToWidth(
                formatSign(start == 1), groupThousands(text.substring(start, end)) + text.substring(end), true, true);
    }

    private String formatValue(Object value, DataType type) {
        if (conversion == BY_TYPE) {
            return formatByType(value, type);
        } else if (conversion == QUOTED_LITERAL || conversion == QUOTED_IDENTIFIER) {
            String text = ValueFormatter.format(type, value, ZoneOffset.UTC);
            return padToWidth(
                    "",
                    conversion == QUOTED_LITERAL ? SqlQuoting.quoteLiteral(text) : SqlQuoting.quoteIdentifier(text),
                    false,
                    false);
        } else if (conversion == 's') {
            String text = ValueFormatter.format(type, value, ZoneOffset.UTC);
            boolean isTruncated = precision >= 0 && precision < text.codePointCount(0, text.length());
            return padToWidth(
                    "", isTruncated ? text.substring(0, text.offsetByCodePoints(0, precision)) : text, false, false);
        } else if (conversion == 'c' && value instanceof Long code && code >= 0 && code <= Character.MAX_CODE_POINT) {
            return padToWidth("", Character.toString(code.intValue()), false, false);
        } else if ("diuboxX".indexOf(conversion) >= 0
                && (value instanceof Boolean || (type.isExactNumber() && type.scale() == 0))) {
            return formatInteger(Values.toUnits(type, value).toBigInteger());
        } else if ("fFeEgG".indexOf(conversion) >= 0 && type.isNumber()) {
            String text = formatFloatingPoint(value);
            return Character.isUpperCase(conversion) ? text.toUpperCase(Locale.ROOT) : text;
        }
        throw CallBinding.createInvalidArgumentError(
                "The format '%" + conversion + "' cannot be applied to a value of type " + type);
    }

    private String formatInteger(BigInteger value) {
        boolean isSigned = conversion == 'd' || conversion == 'i' || hasFlag(SIGNED_FLAG);
        boolean wraps = !isSigned && value.signum() < 0 && value.bitLength() < Long.SIZE;
        BigInteger number = wraps ? value.add(BigInteger.ONE.shiftLeft(Long.SIZE)) : value;
        int radix = switch (conversion) {
            case 'b' -> 2;
            case 'o' -> 8;
            case 'x', 'X' -> 16;
            default -> 10;
        };
        String digits = number.abs().toString(radix);
        digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
        String radixPrefix = "";
        if (hasFlag('#') && radix != 10 && number.signum() != 0) {
            radixPrefix = radix == 8 ? "0" : "0" + conversion;
        }
        String text =
                padToWidth(formatSign(number.signum() < 0) + radixPrefix, groupThousands(digits), true, precision < 0);
        return conversion == 'X' ? text.toUpperCase(Locale.ROOT) : text;
    }

    private String formatFloatingPoint(Object value) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            return padToWidth(formatSign(number < 0), number.isNaN() ? "nan" : "inf", true, false);
        }
        // C rounds the exact value of a double, ties to even. Decimals round as they do everywhere in SQL.
        BigDecimal exact = value instanceof Double number ? new BigDecimal(number) : ValueCasts.toBigDecimal(value);
        RoundingMode mode = value instanceof Double ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
        boolean isNegative = value instanceof Double number ? Math.copySign(1, number) < 0 : exact.signum() < 0;
        int digits = precision < 0 ? DEFAULT_PRECISION : precision;
        String text = switch (Character.toLowerCase(conversion)) {
            case 'f' -> formatFixed(exact.abs().setScale(digits, mode), digits);
            case 'e' -> formatScientific(exact.abs().round(new MathContext(digits + 1, mode)), digits);
            default -> formatGeneral(exact.abs(), digits, mode);
        };
        return padToWidth(formatSign(isNegative), text, true, true);
    }

    /** The flag {@code #} keeps trailing zeros as the fmt library does: not below 1, and never with a bare point. */
    private String formatGeneral(BigDecimal magnitude, int digits, RoundingMode mode) {
        int significantDigits = Math.max(1, digits);
        BigDecimal rounded =
                magnitude.round(new MathContext(significantDigits, mode)).stripTrailingZeros();
        boolean keepsZeros = hasFlag('#') && digits > 0;
        int exponent = getExponent(rounded);
        if (exponent < -4 || exponent >= (digits == 0 ? MAX_FIXED_DIGITS : digits)) {
            return formatScientific(rounded, (keepsZeros ? digits : rounded.precision()) - 1);
        }
        return keepsZeros && exponent >= 0
                ? formatFixed(rounded, Math.max(1, digits - 1 - exponent))
                : formatFixed(rounded, Math.max(0, rounded.scale()));
    }

    private String formatScientific(BigDecimal rounded, int fractionDigits) {
        int exponent = getExponent(rounded);
        return formatFixed(rounded.scaleByPowerOfTen(-exponent), fractionDigits)
                + FloatFormatter.formatExponent(exponent);
    }

    private String formatFixed(BigDecimal rounded, int fractionDigits) {
        String text = rounded.setScale(fractionDigits, RoundingMode.UNNECESSARY).toPlainString();
        int point = fractionDigits == 0 ? text.length() : text.indexOf('.');
        String fraction =
                fractionDigits == 0 && hasFlag('#') && "fFeE".indexOf(conversion) >= 0 ? "." : text.substring(point);
        return groupThousands(text.substring(0, point)) + fraction;
    }

    private static int getExponent(BigDecimal value) {
        return value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    }

    private String groupThousands(String digits) {
        StringBuilder grouped = new StringBuilder(digits);
        for (int index = digits.length() - 3; !groupSeparator.isEmpty() && index > 0; index -= 3) {
            grouped.insert(index, groupSeparator);
        }
        return grouped.toString();
    }

    private String formatSign(boolean isNegative) {
        if (isNegative) {
            return "-";
        } else if (hasFlag('+')) {
            return "+";
        }
        return hasFlag(' ') ? " " : "";
    }

    private String padToWidth(String prefix, String body, boolean isNumber, boolean allowsZeros) {
        int length = prefix.length() + body.codePointCount(0, body.length());
        int leftPadding = layout.getLeftPadding(length, isNumber);
        String fill = Character.toString(layout.fill());
        return allowsZeros && padsWithZeros()
                ? prefix + "0".repeat(leftPadding) + body
                : fill.repeat(leftPadding)
                        + prefix
                        + body
                        + fill.repeat(Math.max(0, layout.width() - length - leftPadding));
    }

    private boolean hasFlag(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}

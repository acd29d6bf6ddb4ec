package io.parquetjdbc.expression.function.math;

import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** PostgreSQL's {@code to_char} of a number and {@code to_number}, for patterns of digits, separators, a sign and literal text. */
public final class NumberFormatFunctions {
    private static final String LITERAL = "(?:\"[^\"]*+\"|[^\\p{Alnum},.\"])*+";
    private static final Pattern FORMAT =
            Pattern.compile("(?i)(?<fill>FM)?(?<prefix>" + LITERAL + ")(?<leadingSign>S)?(?<integer>[90,G]*+)"
                    + "(?:(?<point>[.D])(?<fraction>[90]*+))?(?<trailingSign>S|MI|PR)?(?<suffix>" + LITERAL + ")");
    private static final int MAX_PARSED_SCALE = 18;

    private NumberFormatFunctions() {}

    public static Expression bind(CallBinding call) {
        Function<Object, MatchResult> patternCache =
                RowWiseKernel.memoizeLast(pattern -> parsePattern((String) pattern));
        DataType decimalType = DataType.decimal(2 * DataType.WIDE_DIGITS, DataType.WIDE_DIGITS);
        return call.bindRowFunction(
                VARCHAR,
                List.of(call.binder().bindCast(call.getArgument(0), decimalType), call.coerceTo(1, VARCHAR)),
                values -> formatNumber((BigDecimal) values[0], patternCache.apply(values[1])));
    }

    /** The result has as many digits after the point as a constant format, and {@link #MAX_PARSED_SCALE} otherwise. */
    static Expression bindParse(CallBinding call) {
        int scale = call.getArgument(1) instanceof Literal literal && literal.value() instanceof String pattern
                ? Math.min(
                        MAX_PARSED_SCALE,
                        Objects.toString(parsePattern(pattern).group("fraction"), "")
                                .length())
                : MAX_PARSED_SCALE;
        DataType type = DataType.decimal(DataType.WIDE_DIGITS, scale);
        Function<Object, MatchResult> patternCache =
                RowWiseKernel.memoizeLast(pattern -> parsePattern((String) pattern));
        return call.bindRowFunction(
                type,
                call.coerceTo(VARCHAR, VARCHAR),
                values -> ValueCasts.toExactNumber(
                        parseNumber((String) values[0], patternCache.apply(values[1])), type, RoundingMode.DOWN));
    }

    /** Reads the digits, the point and the sign, and skips all else. Unlike PostgreSQL, it never drops digits before the point. */
    private static BigDecimal parseNumber(String text, MatchResult format) {
        StringBuilder digits = new StringBuilder();
        text.chars()
                .filter(character -> (character >= '0' && character <= '9') || character == '.')
                .forEach(digits::appendCodePoint);
        int pointIndex = digits.indexOf(".");
        int integerLength = pointIndex < 0 ? digits.length() : pointIndex;
        if (digits.length() == (pointIndex < 0 ? 0 : 1)
                || pointIndex != digits.lastIndexOf(".")
                || integerLength
                        > format.group("integer")
                                .chars()
                                .filter(Character::isDigit)
                                .count()) {
            throw new ParquetException(
                    ErrorCode.INVALID_CAST,
                    "The text '" + text + "' does not match the number format '" + format.group() + "'");
        }
        int fractionLength = Objects.toString(format.group("fraction"), "").length();
        BigDecimal magnitude = new BigDecimal(
                "0" + digits.substring(0, Math.min(digits.length(), integerLength + 1 + fractionLength)));
        return text.contains("-") || (text.contains("<") && "PR".equalsIgnoreCase(format.group("trailingSign")))
                ? magnitude.negate()
                : magnitude;
    }

    private static MatchResult parsePattern(String pattern) {
        Matcher matcher = FORMAT.matcher(pattern);
        if (!matcher.matches()) {
            throw CallBinding.createInvalidArgumentError(
                    "The number format '" + pattern
                            + "' is not supported; it may have FM, 9, 0, commas, a point and S, MI or PR, with literal text before and after");
        }
        return matcher.toMatchResult();
    }

    private static String formatNumber(BigDecimal number, MatchResult format) {
        boolean isFillMode = format.group("fill") != null;
        String integerPattern = format.group("integer").toUpperCase(Locale.ROOT).replace('G', ',');
        String fractionPattern = Objects.toString(format.group("fraction"), "");
        BigDecimal rounded = number.setScale(fractionPattern.length(), RoundingMode.HALF_UP);
        String[] digits = (rounded.abs().toPlainString() + ".").split("\\.", -1);
        Deque<Character> remainingDigits =
                digits[0].chars().mapToObj(digit -> (char) digit).collect(Collectors.toCollection(ArrayDeque::new));
        if (digits[0].equals("0") && !fractionPattern.isEmpty()) {
            remainingDigits.clear();
        }
        StringBuilder text = new StringBuilder();
        for (int index = integerPattern.length() - 1;
                index >= 0 && (!remainingDigits.isEmpty() || integerPattern.lastIndexOf('0', index) >= 0);
                index--) {
            if (integerPattern.charAt(index) == ',') {
                text.insert(0, ',');
            } else {
                text.insert(0, remainingDigits.isEmpty() ? '0' : remainingDigits.removeLast());
            }
        }
        String point = format.group("point") == null ? "" : ".";
        int requiredLength = isFillMode ? fractionPattern.lastIndexOf('0') + 1 : fractionPattern.length();
        int fractionLength = digits[1].length();
        while (fractionLength > requiredLength && digits[1].charAt(fractionLength - 1) == '0') {
            fractionLength--;
        }
        String magnitude = remainingDigits.isEmpty()
                ? text + point + digits[1].substring(0, fractionLength)
                : (integerPattern + point + fractionPattern).replaceAll("[90]", "#");
        int padding = isFillMode || !remainingDigits.isEmpty() ? 0 : integerPattern.length() - text.length();
        return format.group("prefix").replace("\"", "")
                + " ".repeat(padding)
                + addSign(magnitude, rounded.signum() < 0, format)
                + format.group("suffix").replace("\"", "");
    }

    private static String addSign(String magnitude, boolean isNegative, MatchResult format) {
        String blank = format.group("fill") == null ? " " : "";
        String explicitSign = isNegative ? "-" : "+";
        if (format.group("leadingSign") != null) {
            return explicitSign + magnitude;
        }
        return switch (Objects.toString(format.group("trailingSign"), "").toUpperCase(Locale.ROOT)) {
            case "S" -> magnitude + explicitSign;
            case "MI" -> magnitude + (isNegative ? "-" : blank);
            case "PR" -> isNegative ? "<" + magnitude + ">" : blank + magnitude + blank;
            default -> (isNegative ? "-" : blank) + magnitude;
        };
    }
}

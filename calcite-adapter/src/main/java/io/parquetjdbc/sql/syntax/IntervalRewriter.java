package io.parquetjdbc.sql.syntax;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Rewrites all forms of interval literal as casts and multiplications. */
public final class IntervalRewriter {
    private static final Pattern UNIT_PATTERN = Pattern.compile(
            "(?i)(millennium|century|decade|year|quarter|month|week|day|hour|minute|second|millisecond|microsecond"
                    + "|nanosecond)s?|millennia|centuries");
    private static final Pattern NUMBER_PATTERN = Pattern.compile("([+-]?)(?=\\.?\\d)(\\d*)(?:\\.\\d*)?");
    private static final Pattern DAY_TIME_PATTERN =
            Pattern.compile("([+-]?)(?:(\\d+)\\s+)?(\\d+(?::[0-5]?\\d){0,2}(?:\\.\\d+)?)");
    private static final List<String> TIME_UNITS = List.of("hour", "minute", "second");

    private IntervalRewriter() {}

    public static boolean isUnit(String name) {
        return UNIT_PATTERN.matcher(name).matches();
    }

    public static SqlNode call(
            SqlNode amount, @Nullable String unit, @Nullable String lastUnit, SqlParserPos position) {
        if (unit == null) {
            return castToInterval(amount, position);
        } else if (amount instanceof SqlCharStringLiteral stringLiteral) {
            return castToInterval(
                    SqlLiteral.createCharString(
                            formatInterval(
                                    stringLiteral.getValueAs(String.class).strip(), unit, lastUnit),
                            position),
                    position);
        }
        SqlNode unitInterval = castToInterval(SqlLiteral.createCharString("1 " + unit, position), position);
        boolean isInteger = amount instanceof SqlNumericLiteral number && number.isInteger();
        SqlNode multiplier =
                isInteger || preservesFraction(unit) ? amount : SqlNodes.call("trunc", position, List.of(amount));
        return SqlStdOperatorTable.MULTIPLY.createCall(position, unitInterval, multiplier);
    }

    private static boolean preservesFraction(String unit) {
        return unit.toLowerCase(Locale.ROOT).contains("second");
    }

    /**
     * Returns {@code amount} and its qualifier as a string that casts to INTERVAL. Fields smaller than the qualifier's
     * last unit are dropped, except for a fraction of a second. In the standard's compound forms, the sign applies to
     * the entire value.
     */
    private static String formatInterval(String amount, String unit, @Nullable String lastUnit) {
        String smallestUnit = lastUnit == null ? unit : lastUnit;
        Matcher number = NUMBER_PATTERN.matcher(amount);
        Matcher compound = DAY_TIME_PATTERN.matcher(amount);
        if (number.matches()) {
            String integerPart = number.group(1) + (number.group(2).isEmpty() ? "0" : number.group(2));
            return (preservesFraction(smallestUnit) ? amount : integerPart) + " " + smallestUnit;
        } else if (lastUnit == null) {
            return amount + " " + unit;
        } else if (!compound.matches()) {
            return amount;
        }
        String sign = compound.group(1);
        String days = compound.group(2) == null ? "" : sign + compound.group(2) + " days ";
        String[] timeFields = compound.group(3).split(":", -1);
        boolean startsWithMinutes =
                timeFields.length == 2 && (unit.equalsIgnoreCase("minute") || timeFields[1].contains("."));
        int lastIndex = TIME_UNITS.indexOf(lastUnit.toLowerCase(Locale.ROOT).replaceFirst("s$", ""));
        StringBuilder text = new StringBuilder(days);
        for (int i = 0, unitIndex = startsWithMinutes ? 1 : 0; i < timeFields.length && unitIndex <= lastIndex; i++) {
            text.append(sign)
                    .append(timeFields[i])
                    .append(' ')
                    .append(TIME_UNITS.get(unitIndex++))
                    .append(' ');
        }
        return text.toString();
    }

    private static SqlNode castToInterval(SqlNode value, SqlParserPos position) {
        return new TypeNameSpec.PostfixCast(new TypeNameSpec("interval", position)).createCall(position, value);
    }
}

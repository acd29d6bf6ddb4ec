package io.parquetjdbc.expression.function;

import io.parquetjdbc.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an interval in ISO 8601, or as PostgreSQL writes it: {@code 1 day 2 hours}, {@code 1-2}, {@code 3 04:05 ago}. */
final class IntervalParser {
    private static final Interval ZERO = new Interval(0, 0, 0);
    private static final String NUMBER = "[+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})";

    private static final Pattern ISO =
            Pattern.compile("([+-]?)p(?=.)(?:(#)y)?(?:(#)m)?(?:(#)w)?(?:(#)d)?(?:t(?=.)(?:(#)h)?(?:(#)m)?(?:(#)s)?)?"
                    .replace("#", NUMBER));
    private static final List<DatePart> ISO_UNITS = List.of(
            DatePart.YEAR,
            DatePart.MONTH,
            DatePart.WEEK,
            DatePart.DAY,
            DatePart.HOUR,
            DatePart.MINUTE,
            DatePart.SECOND);

    private static final Pattern TERM = Pattern.compile("(?:(?<sign>[+-]?)"
            + "(?:(?<clock>\\d{1,30}:[0-5]?\\d(?::[0-5]?\\d)?(?:\\.\\d{0,30})?+)(?!\\d)|(?<years>\\d{1,9})-(?<months>1[01]|0?\\d)(?!\\d))"
            + "|(?<amount>" + NUMBER + ")(?:\\s*+(?<unit>[a-z]++)|(?<days>\\s++(?=[+-]?\\d++:))|$))[\\s,]*+");

    /** As in {@code 1 month - 1 day}. */
    private static final Pattern SPACE_AFTER_SIGN = Pattern.compile("(?<=[+-])\\s++");

    private IntervalParser() {}

    /**
     * Parses stripped, lower-case text.
     *
     * @throws IllegalArgumentException if it is not an interval
     * @throws ArithmeticException if a field overflows
     */
    static Interval parse(String text) {
        Matcher iso = ISO.matcher(text.replace(',', '.'));
        if (iso.matches()) {
            Interval sum = ZERO;
            for (int i = 0; i < ISO_UNITS.size(); i++) {
                sum = addAmount(sum, iso.group(i + 2), ISO_UNITS.get(i));
            }
            return iso.group(1).equals("-") ? IntervalArithmetic.negateInterval(sum) : sum;
        }
        boolean isAgo = text.endsWith(" ago");
        String terms = text.substring(text.startsWith("@") ? 1 : 0, text.length() - (isAgo ? "ago".length() : 0))
                .strip();
        terms = SPACE_AFTER_SIGN.matcher(terms).replaceAll("");
        Matcher term = TERM.matcher(terms);
        Interval sum = ZERO;
        int position = 0;
        do {
            if (!term.region(position, terms.length()).lookingAt()) {
                throw new IllegalArgumentException();
            }
            sum = IntervalArithmetic.sumIntervals(sum, parseTerm(term));
            position = term.end();
        } while (position < terms.length());
        return isAgo ? IntervalArithmetic.negateInterval(sum) : sum;
    }

    private static Interval parseTerm(Matcher term) {
        if (term.group("unit") != null) {
            return addAmount(ZERO, term.group("amount"), DatePart.of(term.group("unit")));
        } else if (term.group("amount") != null) {
            return addAmount(ZERO, term.group("amount"), term.group("days") != null ? DatePart.DAY : DatePart.SECOND);
        }
        Interval magnitude = term.group("clock") != null
                ? parseClock(term.group("clock"))
                : addAmount(addAmount(ZERO, term.group("years"), DatePart.YEAR), term.group("months"), DatePart.MONTH);
        return term.group("sign").equals("-") ? IntervalArithmetic.negateInterval(magnitude) : magnitude;
    }

    /** Two fields are hours and minutes, unless the second has a fraction. */
    private static Interval parseClock(String clock) {
        String[] fields = clock.split(":", -1);
        int firstUnitIndex =
                ISO_UNITS.indexOf(fields.length == 2 && clock.contains(".") ? DatePart.MINUTE : DatePart.HOUR);
        Interval sum = ZERO;
        for (int i = 0; i < fields.length; i++) {
            sum = addAmount(sum, fields[i], ISO_UNITS.get(firstUnitIndex + i));
        }
        return sum;
    }

    /** A fraction of a year or a longer unit is rounded to months. Other fractions carry into the smaller fields. */
    private static Interval addAmount(Interval sum, @Nullable String amount, DatePart field) {
        if (amount == null) {
            return sum;
        }
        BigDecimal count = new BigDecimal(amount);
        if (field.compareTo(DatePart.YEAR) > 0) {
            return IntervalArithmetic.sumIntervals(sum, IntervalArithmetic.multiplyInterval(field.toInterval(), count));
        }
        BigDecimal months = count.multiply(BigDecimal.valueOf(field.toInterval().months()));
        return IntervalArithmetic.sumIntervals(
                sum, new Interval(months.setScale(0, RoundingMode.HALF_EVEN).intValueExact(), 0, 0));
    }
}

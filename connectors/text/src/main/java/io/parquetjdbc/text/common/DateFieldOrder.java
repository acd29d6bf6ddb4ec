package io.parquetjdbc.text.common;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that need no format string: year first, English month names, or {@code 31.12.2024}, each with an optional time. The constants differ in how they parse {@code 01/02/2024}. */
public enum DateFieldOrder implements TemporalFormat {
    /** Accepts only the values that {@link #DAY_FIRST} and {@link #MONTH_FIRST} parse identically. */
    EITHER,
    DAY_FIRST,
    MONTH_FIRST,
    /** Detects dates with a two-digit year, whose century and field order require a format string. Its values are not used. */
    SHORT_YEAR;

    private static final String TIME_REGEX =
            "(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)\\h*(?<half>[ap]m)?";
    private static final Pattern TIME = Pattern.compile("(?i)" + TIME_REGEX);
    private static final Pattern TIMESTAMP =
            Pattern.compile("(?i)(?<a>[-+]\\d{4,9}|\\d{1,4}|[a-z]{3,9})(?<mark>[-/.]|\\.? )(?<b>\\d\\d?|[a-z]{3,9})"
                    + "(?:\\k<mark>|, | )(?<c>\\d{1,4})(?:(?:t|,? +)" + TIME_REGEX
                    + " *(?<zone>z|utc|gmt|[-+]\\d\\d(?::?\\d\\d){0,2})?)?");

    @Override
    public @Nullable Object parse(String text) {
        try {
            Matcher matcher = TIMESTAMP.matcher(text);
            if (!matcher.matches()) {
                return this != SHORT_YEAR && matcher.usePattern(TIME).matches() ? parseTime(matcher) : null;
            }
            LocalDate date =
                    parseDate(matcher.group("a"), matcher.group("mark"), matcher.group("b"), matcher.group("c"));
            if (date == null || matcher.group("hour") == null) {
                return date;
            }
            LocalDateTime dateTime = date.atTime(parseTime(matcher));
            String zone = matcher.group("zone");
            return zone == null
                    ? dateTime
                    : dateTime.atZone(ZoneId.of(zone.toUpperCase(Locale.ROOT))).toInstant();
        } catch (DateTimeException | NumberFormatException _) {
            return null;
        }
    }

    private @Nullable LocalDate parseDate(String first, String separator, String second, String third) {
        boolean startsWithMonthName = Character.isLetter(first.charAt(0));
        boolean hasMonthName = startsWithMonthName || Character.isLetter(second.charAt(0));
        if (!hasMonthName && separator.equals(" ")) {
            return null;
        } else if (this == SHORT_YEAR) {
            // 1.2.10 is more likely a version.
            boolean hasShortYear = third.length() == 2
                    && (startsWithMonthName || first.length() <= 2)
                    && (!separator.equals(".") || first.length() + second.length() == 4);
            if (!hasShortYear) {
                return null;
            }
            return parseDate(
                    "2000",
                    startsWithMonthName || (!hasMonthName && Integer.parseInt(second) > 12) ? first : second,
                    "1");
        } else if (!startsWithMonthName && first.length() >= 4) {
            return third.length() <= 2 ? parseDate(first, second, third) : null;
        } else if (third.length() != 4) {
            return null;
        } else if (hasMonthName || separator.startsWith(".")) {
            return startsWithMonthName ? parseDate(third, first, second) : parseDate(third, second, first);
        } else if (this == EITHER && Integer.parseInt(first) != Integer.parseInt(second)) {
            return null;
        }
        return this == MONTH_FIRST ? parseDate(third, first, second) : parseDate(third, second, first);
    }

    private static LocalDate parseDate(String year, String month, String day) {
        return LocalDate.of(Integer.parseInt(year), parseMonth(month.toUpperCase(Locale.ROOT)), Integer.parseInt(day));
    }

    private static Month parseMonth(String text) {
        for (Month month : Month.values()) {
            if (month.name().startsWith(text)) {
                return month;
            }
        }
        return Month.of(Integer.parseInt(text));
    }

    private static LocalTime parseTime(Matcher matcher) {
        int hour = Integer.parseInt(matcher.group("hour"));
        String amPm = matcher.group("half");
        if (amPm != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (amPm.equalsIgnoreCase("pm") ? 12 : 0);
        }
        return LocalTime.parse(
                (hour < 10 ? "0" : "") + hour + matcher.group("rest").replace(',', '.'));
    }
}

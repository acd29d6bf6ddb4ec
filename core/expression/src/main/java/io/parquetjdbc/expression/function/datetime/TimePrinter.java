package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.type.Values;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Prints a time in a {@link TimePattern}. */
final class TimePrinter {
    private final StringBuilder text = new StringBuilder();
    private final ZonedDateTime time;
    private final boolean isPostgres;

    private TimePrinter(ZonedDateTime time, boolean isPostgres) {
        this.time = time;
        this.isPostgres = isPostgres;
    }

    /** A time that is not an instant is passed in UTC, and has an empty zone name. */
    public static String print(TimePattern pattern, ZonedDateTime time, boolean isInstant) {
        TimePrinter printer = new TimePrinter(time, pattern.isPostgres());
        for (TimePattern.Element element : pattern.elements()) {
            if (isInstant || !(element instanceof TimePattern.ZoneName)) {
                printer.append(element);
            }
        }
        return printer.text.toString();
    }

    private void append(TimePattern.Element element) {
        // Digits and text make up most formats, and a type switch costs more than two tests.
        if (element instanceof TimePattern.Digits digits) {
            appendDigits(digits);
        } else if (element instanceof TimePattern.Text literal) {
            text.append(literal.text());
        } else if (element instanceof TimePattern.Name(var component, var names, int width)) {
            String name = names.get((int) (component.getValue(time) - component.min));
            text.append(name).repeat(' ', Math.max(0, width - name.length()));
        } else if (element instanceof TimePattern.Fraction(int width)) {
            appendPadded(time.getNano() / Values.powerOfTen(9 - width), width, "0");
        } else if (element instanceof TimePattern.Offset(boolean isPadded)) {
            appendOffsetHour(isPadded ? "0" : "");
            long minutes = TimeComponent.OFFSET_MINUTE.getValue(time);
            if (minutes != 0) {
                text.append(':');
                appendPadded(minutes, 2, "0");
            }
        } else if (element instanceof TimePattern.ZoneName(boolean isLowerCase)) {
            String name = getZoneName();
            text.append(isLowerCase ? name.toLowerCase(Locale.ROOT) : name);
        } else {
            long year = getYear(TimeComponent.YEAR);
            text.append(year / 1000).append(',');
            appendPadded(year % 1000, 3, "0");
        }
    }

    private String getZoneName() {
        if (time.getZone().getId().equals("Z")) {
            return "UTC";
        }
        return isPostgres
                ? DateTimeFormatter.ofPattern("z", Locale.US).format(time)
                : time.getZone().getId();
    }

    /** PostgreSQL counts the years BC from 1. */
    private long getYear(TimeComponent component) {
        long year = component.getValue(time);
        return isPostgres && year <= 0 ? 1 - year : year;
    }

    private void appendDigits(TimePattern.Digits digits) {
        TimeComponent component = digits.component();
        if (component == TimeComponent.OFFSET_HOUR) {
            appendOffsetHour(digits.padding());
            return;
        }
        long value = component.isYear() ? getYear(component) : component.getValue(time);
        if (component.isYear() && digits.width() < 4) {
            value = Math.abs(value) % Values.powerOfTen(digits.width());
        }
        appendPadded(value, digits.width(), digits.padding());
        if (!digits.suffix().isEmpty()) {
            String suffix = getOrdinalSuffix(Math.abs(value));
            text.append(digits.suffix().equals("TH") ? suffix.toUpperCase(Locale.ROOT) : suffix);
        }
    }

    private static String getOrdinalSuffix(long value) {
        return switch (value % 100 / 10 == 1 ? 0 : (int) (value % 10)) {
            case 1 -> "st";
            case 2 -> "nd";
            case 3 -> "rd";
            default -> "th";
        };
    }

    private void appendOffsetHour(String padding) {
        text.append(time.getOffset().getTotalSeconds() < 0 ? '-' : '+');
        appendPadded(Math.abs(TimeComponent.OFFSET_HOUR.getValue(time)), 2, padding);
    }

    private void appendPadded(long value, int width, String padding) {
        if (value < 0) {
            text.append('-');
        }
        long magnitude = Math.abs(value);
        for (int digit = width - 1; digit > 0 && magnitude < Values.powerOfTen(digit); digit--) {
            text.append(padding);
        }
        text.append(magnitude);
    }
}

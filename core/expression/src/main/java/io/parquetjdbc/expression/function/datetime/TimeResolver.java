package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.expression.function.datetime.TimeComponent.ALIGNED_WEEK;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ALIGNED_WEEK_OF_MONTH;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.CENTURY;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.CLOCK_HOUR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.DAY;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.DAY_OF_YEAR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.EPOCH_SECOND;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ERA;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.HOUR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ISO_DAY_OF_YEAR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ISO_WEEK;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ISO_WEEKDAY;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.ISO_YEAR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.JULIAN_DAY;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.MERIDIEM;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.MINUTE;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.MONDAY_WEEK;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.MONTH;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.OFFSET_HOUR;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.OFFSET_MINUTE;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.QUARTER;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.SECOND;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.SECOND_OF_DAY;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.SUNDAY_WEEK;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.WEEKDAY_FROM_ONE;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.WEEKDAY_FROM_ZERO;
import static io.parquetjdbc.expression.function.datetime.TimeComponent.YEAR;

import io.parquetjdbc.expression.function.TimeZones;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalAdjusters;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Combines the components that {@link TimeParser} read into a time. Each component either determines the result or is
 * checked against it, and a conflict throws a {@link DateTimeException}. Only a weekday that belongs to no particular
 * week is not used.
 */
final class TimeResolver {
    /** The components that have not yet been used. */
    private final Map<TimeComponent, Long> components = new EnumMap<>(TimeComponent.class);

    private final boolean isPostgres;
    private boolean isYearAbbreviated;
    private long nanos;
    private int offsetSign = 1;
    private @Nullable ZoneId zone;

    TimeResolver(boolean isPostgres) {
        this.isPostgres = isPostgres;
    }

    void set(TimeComponent component, long value) {
        if (value < component.min || value > component.max) {
            throw new DateTimeException(describeComponent(component, value) + " is out of range");
        } else if (component == WEEKDAY_FROM_ZERO || component == WEEKDAY_FROM_ONE) {
            set(ISO_WEEKDAY, Math.floorMod(value - component.min - 1, 7) + 1);
            return;
        }
        Long previous = components.put(component, value);
        if (previous != null && previous != value) {
            throw new DateTimeException(describeComponent(component, value) + " conflicts with " + previous);
        }
    }

    /** PostgreSQL takes the year nearest to 2020, and {@code strptime} one from 1969 to 2068. */
    void setAbbreviatedYear(TimeComponent component, long digits) {
        isYearAbbreviated = true;
        if (digits < 100) {
            set(component, digits + (digits < (isPostgres ? 70 : 69) ? 2000 : 1900));
        } else {
            set(component, digits + (digits < 520 ? 2000 : 1000));
        }
    }

    void addNanos(long fraction) {
        nanos += fraction;
    }

    void setOffsetSign(int sign) {
        offsetSign = sign;
    }

    void setZone(ZoneId namedZone) {
        zone = namedZone;
    }

    /**
     * Returns the time in the parsed zone, or else in {@code defaultZone}. It consumes the components, so it may be
     * called only once.
     */
    Resolved resolve(ZoneId defaultZone) {
        ZoneId actualZone = zone == null ? defaultZone : zone;
        if (hasComponent(OFFSET_HOUR) || hasComponent(OFFSET_MINUTE)) {
            actualZone = ZoneOffset.ofTotalSeconds(
                    offsetSign * (3600 * consumeComponent(OFFSET_HOUR, 0) + 60 * consumeComponent(OFFSET_MINUTE, 0)));
        }
        Long epochSecond = components.remove(EPOCH_SECOND);
        LocalDateTime wallClock;
        if (epochSecond == null) {
            wallClock = resolveDate().atTime(resolveTimeOfDay());
        } else {
            actualZone = actualZone.getRules().getOffset(Instant.ofEpochSecond(epochSecond));
            wallClock = LocalDateTime.ofInstant(Instant.ofEpochSecond(epochSecond), actualZone);
        }
        components.forEach((component, value) -> {
            if (component.getValue(wallClock.atZone(ZoneOffset.UTC)) != value) {
                throw new DateTimeException(describeComponent(component, value) + " conflicts with " + wallClock);
            }
        });
        return new Resolved(wallClock.plusNanos(nanos), actualZone);
    }

    record Resolved(LocalDateTime wallClock, ZoneId zone) {
        Instant toInstant() {
            return TimeZones.toInstant(wallClock, zone);
        }
    }

    private LocalDate resolveDate() {
        boolean hasIsoComponent = hasComponent(ISO_YEAR) || hasComponent(ISO_WEEK) || hasComponent(ISO_DAY_OF_YEAR);
        if (hasComponent(JULIAN_DAY)) {
            return LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, consumeComponent(JULIAN_DAY, 0));
        } else if (hasIsoComponent && !hasComponent(YEAR) && !hasComponent(MONTH) && !hasComponent(DAY)) {
            LocalDate firstMonday = LocalDate.of(consumeYear(ISO_YEAR), 1, 4).with(DayOfWeek.MONDAY);
            return firstMonday.plusDays(
                    hasComponent(ISO_DAY_OF_YEAR)
                            ? consumeComponent(ISO_DAY_OF_YEAR, 1) - 1
                            : 7L * (consumeComponent(ISO_WEEK, 1) - 1) + consumeComponent(ISO_WEEKDAY, 1) - 1);
        }
        boolean hasDay = hasComponent(DAY) || hasComponent(DAY_OF_YEAR);
        boolean hasWeek = hasComponent(SUNDAY_WEEK)
                || hasComponent(MONDAY_WEEK)
                || hasComponent(ALIGNED_WEEK)
                || hasComponent(ALIGNED_WEEK_OF_MONTH);
        if (hasIsoComponent && !(hasDay && hasComponent(YEAR))) {
            throw new DateTimeException("an ISO week needs the ISO year, and a month needs the calendar year");
        } else if (hasDay ? !hasComponent(YEAR) : !hasWeek) {
            components.remove(ISO_WEEKDAY);
        }
        LocalDate firstDayOfYear = LocalDate.of(consumeYear(YEAR), 1, 1);
        if (hasComponent(DAY_OF_YEAR)) {
            return firstDayOfYear.withDayOfYear(consumeComponent(DAY_OF_YEAR, 1));
        } else if (hasDay || !hasWeek) {
            return firstDayOfYear.withMonth(consumeMonth()).withDayOfMonth(consumeComponent(DAY, 1));
        }
        LocalDate weekStart = resolveWeekStart(firstDayOfYear);
        return weekStart.with(TemporalAdjusters.nextOrSame(DayOfWeek.of(
                consumeComponent(ISO_WEEKDAY, weekStart.getDayOfWeek().getValue()))));
    }

    private LocalDate resolveWeekStart(LocalDate firstDayOfYear) {
        if (hasComponent(SUNDAY_WEEK)) {
            return firstDayOfYear
                    .with(TemporalAdjusters.nextOrSame(DayOfWeek.SUNDAY))
                    .plusWeeks(consumeComponent(SUNDAY_WEEK, 1) - 1);
        } else if (hasComponent(MONDAY_WEEK)) {
            return firstDayOfYear
                    .with(TemporalAdjusters.nextOrSame(DayOfWeek.MONDAY))
                    .plusWeeks(consumeComponent(MONDAY_WEEK, 1) - 1);
        } else if (hasComponent(ALIGNED_WEEK)) {
            return firstDayOfYear.plusWeeks(consumeComponent(ALIGNED_WEEK, 1) - 1);
        }
        return firstDayOfYear
                .withMonth(consumeMonth())
                .withDayOfMonth(7 * consumeComponent(ALIGNED_WEEK_OF_MONTH, 1) - 6);
    }

    /** Without a year, PostgreSQL takes 1 BC and DuckDB 1900. */
    private int consumeYear(TimeComponent component) {
        boolean isSpecified = hasComponent(component) || hasComponent(CENTURY);
        boolean usesCentury = hasComponent(CENTURY) && (isYearAbbreviated || !hasComponent(component));
        int defaultYear = isPostgres ? 0 : 1900;
        int year = usesCentury
                ? 100 * (consumeComponent(CENTURY, 1) - 1) + Math.floorMod(consumeComponent(component, 1) - 1, 100) + 1
                : consumeComponent(component, defaultYear);
        return consumeComponent(ERA, 1) == 0 && isSpecified ? 1 - year : year;
    }

    private int consumeMonth() {
        return hasComponent(MONTH) ? consumeComponent(MONTH, 1) : 3 * consumeComponent(QUARTER, 1) - 2;
    }

    private LocalTime resolveTimeOfDay() {
        if (hasComponent(SECOND_OF_DAY)) {
            return LocalTime.ofSecondOfDay(consumeComponent(SECOND_OF_DAY, 0));
        }
        boolean isClockHour = !hasComponent(HOUR) && hasComponent(CLOCK_HOUR);
        int hour = consumeComponent(isClockHour ? CLOCK_HOUR : HOUR, 0);
        if (hour <= 12 && (hasComponent(MERIDIEM) || (isClockHour && isPostgres))) {
            hour = hour % 12 + 12 * consumeComponent(MERIDIEM, 0);
        }
        return LocalTime.of(hour, consumeComponent(MINUTE, 0), consumeComponent(SECOND, 0));
    }

    private boolean hasComponent(TimeComponent component) {
        return components.containsKey(component);
    }

    private int consumeComponent(TimeComponent component, int defaultValue) {
        Long value = components.remove(component);
        return value == null ? defaultValue : value.intValue();
    }

    private static String describeComponent(TimeComponent component, long value) {
        return "the " + component.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + value;
    }
}

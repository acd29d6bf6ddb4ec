package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.expression.function.DatePart;
import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;

/** A number that a code of a time format prints or parses, with its valid range. */
enum TimeComponent {
    /** 0 for BC, 1 for AD. */
    ERA(0, 1),
    CENTURY(1, 999),
    YEAR(-99_999, 99_999),
    ISO_YEAR(-99_999, 99_999),
    QUARTER(1, 4),
    MONTH(1, 12),
    /** Week 1 starts on the first day of the month. */
    ALIGNED_WEEK_OF_MONTH(1, 5),
    /** Week 1 starts on January 1. */
    ALIGNED_WEEK(1, 53),
    ISO_WEEK(1, 53),
    /** Week 1 starts on the first Sunday of the year. */
    SUNDAY_WEEK(0, 53),
    /** Week 1 starts on the first Monday of the year. */
    MONDAY_WEEK(0, 53),
    JULIAN_DAY(0, Integer.MAX_VALUE),
    DAY_OF_YEAR(1, 366),
    ISO_DAY_OF_YEAR(1, 371),
    DAY(1, 31),
    /** Monday is 1. */
    ISO_WEEKDAY(1, 7),
    /** Sunday is 0. */
    WEEKDAY_FROM_ZERO(0, 6),
    /** Sunday is 1. */
    WEEKDAY_FROM_ONE(1, 7),
    /** 0 for AM, 1 for PM. */
    MERIDIEM(0, 1),
    HOUR(0, 23),
    CLOCK_HOUR(1, 12),
    MINUTE(0, 59),
    OFFSET_HOUR(-18, 18),
    OFFSET_MINUTE(0, 59),
    SECOND(0, 59),
    SECOND_OF_DAY(0, 86_399),
    EPOCH_SECOND(Long.MIN_VALUE, Long.MAX_VALUE);

    final long min;
    final long max;

    TimeComponent(long min, long max) {
        this.min = min;
        this.max = max;
    }

    boolean isYear() {
        return this == YEAR || this == ISO_YEAR;
    }

    /** Returns the coarsest unit to which a timestamp can be truncated without changing this component. */
    DatePart getGranularity() {
        return switch (this) {
            case MERIDIEM, HOUR, CLOCK_HOUR -> DatePart.HOUR;
            case MINUTE -> DatePart.MINUTE;
            case SECOND, SECOND_OF_DAY, EPOCH_SECOND -> DatePart.SECOND;
            default -> DatePart.DAY;
        };
    }

    long getValue(ZonedDateTime time) {
        return switch (this) {
            case ERA -> time.getYear() > 0 ? 1 : 0;
            case CENTURY -> DatePart.CENTURY.extractFrom(time.toLocalDate().toEpochDay());
            case YEAR -> time.getYear();
            case ISO_YEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
            case QUARTER -> (time.getMonthValue() + 2) / 3;
            case MONTH -> time.getMonthValue();
            case ALIGNED_WEEK_OF_MONTH -> (time.getDayOfMonth() + 6) / 7;
            case ALIGNED_WEEK -> (time.getDayOfYear() + 6) / 7;
            case ISO_WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case SUNDAY_WEEK -> (time.getDayOfYear() + 6 - WEEKDAY_FROM_ZERO.getValue(time)) / 7;
            case MONDAY_WEEK -> (time.getDayOfYear() + 7 - ISO_WEEKDAY.getValue(time)) / 7;
            case JULIAN_DAY -> time.getLong(JulianFields.JULIAN_DAY);
            case DAY_OF_YEAR -> time.getDayOfYear();
            case ISO_DAY_OF_YEAR -> 7 * (ISO_WEEK.getValue(time) - 1) + ISO_WEEKDAY.getValue(time);
            case DAY -> time.getDayOfMonth();
            case ISO_WEEKDAY -> time.getDayOfWeek().getValue();
            case WEEKDAY_FROM_ZERO -> time.getDayOfWeek().getValue() % 7;
            case WEEKDAY_FROM_ONE -> time.getDayOfWeek().getValue() % 7 + 1;
            case MERIDIEM -> time.getHour() / 12;
            case HOUR -> time.getHour();
            case CLOCK_HOUR -> (time.getHour() + 11) % 12 + 1;
            case MINUTE -> time.getMinute();
            case OFFSET_HOUR -> time.getOffset().getTotalSeconds() / 3600;
            case OFFSET_MINUTE -> Math.abs(time.getOffset().getTotalSeconds()) / 60 % 60;
            case SECOND -> time.getSecond();
            case SECOND_OF_DAY -> time.toLocalTime().toSecondOfDay();
            case EPOCH_SECOND -> time.toEpochSecond();
        };
    }
}

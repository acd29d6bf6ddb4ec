package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.Interval;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.util.Locale;

/** The fields of a date or time, for EXTRACT, {@code date_trunc} and intervals. */
public enum DatePart {
    MILLENNIUM,
    CENTURY,
    DECADE,
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    MICROSECOND,
    NANOSECOND,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    EPOCH;

    public static DatePart of(String name) {
        String singular = name.strip()
                .toUpperCase(Locale.ROOT)
                .replaceFirst("^SQL_TSI_", "")
                .replaceFirst("(?<=..)S$", "");
        try {
            return switch (singular) {
                case "MIL", "MILLENNIA" -> MILLENNIUM;
                case "C", "CENT", "CENTURIE" -> CENTURY;
                case "DEC" -> DECADE;
                case "Y", "YR" -> YEAR;
                case "QTR" -> QUARTER;
                case "MON" -> MONTH;
                case "W", "WEEKOFYEAR" -> WEEK;
                case "D", "DAYOFMONTH" -> DAY;
                case "H", "HR" -> HOUR;
                case "M", "MIN" -> MINUTE;
                case "S", "SEC" -> SECOND;
                case "MS", "MSEC", "MSECOND" -> MILLISECOND;
                case "US", "USEC", "USECOND" -> MICROSECOND;
                case "FRAC_SECOND" -> NANOSECOND;
                case "DAYOFWEEK", "WEEKDAY" -> DOW;
                case "DAYOFYEAR" -> DOY;
                default -> valueOf(singular);
            };
        } catch (IllegalArgumentException e) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "'" + name + "' is not a part of a date or time", e);
        }
    }

    /** Returns an interval of one of this unit. Throws if this field is not a unit of time. */
    public Interval toInterval() {
        return switch (this) {
            case MILLENNIUM -> new Interval(12_000, 0, 0);
            case CENTURY -> new Interval(1200, 0, 0);
            case DECADE -> new Interval(120, 0, 0);
            case YEAR -> new Interval(12, 0, 0);
            case QUARTER -> new Interval(3, 0, 0);
            case MONTH -> new Interval(1, 0, 0);
            case WEEK -> new Interval(0, 7, 0);
            case DAY -> new Interval(0, 1, 0);
            case HOUR -> new Interval(0, 0, 3_600_000_000_000L);
            case MINUTE -> new Interval(0, 0, 60_000_000_000L);
            case SECOND -> new Interval(0, 0, 1_000_000_000L);
            case MILLISECOND -> new Interval(0, 0, 1_000_000L);
            case MICROSECOND -> new Interval(0, 0, 1_000L);
            case NANOSECOND -> new Interval(0, 0, 1L);
            default -> throw new ParquetException(ErrorCode.INVALID_ARGUMENT, this + " is not a unit of time");
        };
    }

    public boolean isPartOfDate() {
        return this != EPOCH && (compareTo(HOUR) < 0 || compareTo(NANOSECOND) > 0);
    }

    /** Returns this field of the date {@code epochDay}. */
    public long extractFrom(long epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        return switch (this) {
            case MILLENNIUM, CENTURY -> {
                // There is no century 0: the one before the first is -1.
                int number = Math.ceilDiv(date.getYear(), toInterval().months() / 12);
                yield number > 0 ? number : number - 1;
            }
            case DECADE -> Math.floorDiv(date.getYear(), 10);
            case YEAR -> date.getYear();
            case QUARTER -> (date.getMonthValue() + 2) / 3;
            case MONTH -> date.getMonthValue();
            case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DOW -> date.getDayOfWeek().getValue() % 7;
            case ISODOW -> date.getDayOfWeek().getValue();
            case DOY -> date.getDayOfYear();
            case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
            default -> date.getDayOfMonth();
        };
    }

    /** Returns the epoch day on which the year, quarter, month or week that contains {@code epochDay} starts. */
    public long truncate(long epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        LocalDate firstDay = switch (this) {
            case MILLENNIUM, CENTURY ->
                date.withDayOfYear(1)
                        .minusYears(
                                Math.floorMod(date.getYear() - 1, toInterval().months() / 12));
            case ISOYEAR ->
                LocalDate.of(date.get(IsoFields.WEEK_BASED_YEAR), 1, 4).with(DayOfWeek.MONDAY);
            case DECADE -> LocalDate.of((int) extractFrom(epochDay) * 10, 1, 1);
            case YEAR -> date.withDayOfYear(1);
            case QUARTER -> LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1);
            case MONTH -> date.withDayOfMonth(1);
            case WEEK -> date.with(DayOfWeek.MONDAY);
            default -> date;
        };
        return firstDay.toEpochDay();
    }

    /** Returns {@code interval} without the fields that are smaller than this unit. */
    public Interval truncate(Interval interval) {
        Interval unit = toInterval();
        if (unit.months() > 0) {
            return new Interval(interval.months() / unit.months() * unit.months(), 0, 0);
        } else if (unit.days() > 0) {
            return new Interval(interval.months(), interval.days() / unit.days() * unit.days(), 0);
        }
        return new Interval(interval.months(), interval.days(), interval.nanos() / unit.nanos() * unit.nanos());
    }

    /** Returns the number of complete units from {@code start} to {@code end}. */
    public long countUnitsBetween(Temporal start, Temporal end) {
        Interval unit = toInterval();
        if (unit.nanos() == 0) {
            return unit.months() > 0
                    ? start.until(end, ChronoUnit.MONTHS) / unit.months()
                    : start.until(end, ChronoUnit.DAYS) / unit.days();
        }
        return Duration.between(start, end).dividedBy(Duration.ofNanos(unit.nanos()));
    }

    /** Returns this field of {@code interval}, with no carry between months, days and nanoseconds. */
    public BigDecimal extractFrom(Interval interval) {
        Interval unit = toInterval();
        if (compareTo(SECOND) >= 0) {
            return BigDecimal.valueOf(interval.nanos() % MINUTE.toInterval().nanos())
                    .divide(BigDecimal.valueOf(unit.nanos()));
        }
        return BigDecimal.valueOf(
                switch (this) {
                    case QUARTER -> interval.months() % 12 / 3 + 1;
                    case MONTH -> interval.months() % 12;
                    case WEEK, DAY -> interval.days() / unit.days();
                    case HOUR -> interval.nanos() / unit.nanos();
                    case MINUTE -> interval.nanos() / unit.nanos() % 60;
                    default -> interval.months() / unit.months();
                });
    }
}

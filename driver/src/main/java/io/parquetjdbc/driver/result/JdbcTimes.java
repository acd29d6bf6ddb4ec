package io.parquetjdbc.driver.result;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.ValueFormatter;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between wall-clock values and the {@code java.sql} date and time classes. As JDBC specifies, those have
 * their fields in the zone of the specified {@code Calendar}, or else in the JVM's, and use the Julian calendar before
 * 1582.
 *
 * <p>They cannot represent a time that the zone skips, the days skipped in October 1582, or a TIME finer than a
 * millisecond. For these a getter returns a subclass that also holds the original value, so that it matches its row as
 * a parameter.
 */
@SuppressWarnings("JavaUtilDate")
public final class JdbcTimes {
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int LAST_JULIAN_YEAR = 1582;
    /** Milliseconds since 1970 overflow a long soon after this year. */
    private static final int MAX_YEAR = 292_000_000;

    /** The milliseconds that represent the infinities in the PostgreSQL driver, which clients recognize. */
    private static final long POSITIVE_INFINITY_MILLIS = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY_MILLIS = -9_223_372_036_832_400_000L;
    /** {@code TIME '24:00:00'} as the fields of a {@link Time}. */
    private static final LocalDateTime END_OF_DAY = LocalDate.EPOCH.plusDays(1).atStartOfDay();

    private JdbcTimes() {}

    private sealed interface Lossless {
        LocalDateTime getOriginal();
    }

    static Timestamp toTimestamp(Instant instant) {
        int infinitySign = InfiniteTimes.getSign(instant);
        return infinitySign != 0 ? new Timestamp(getInfinityMillis(infinitySign)) : Timestamp.from(instant);
    }

    static Timestamp toTimestamp(LocalDateTime wallClock, @Nullable Calendar calendar) {
        int infinitySign = InfiniteTimes.getSign(wallClock);
        if (infinitySign != 0) {
            return new Timestamp(getInfinityMillis(infinitySign));
        }
        Timestamp timestamp = new Timestamp(toEpochMillis(wallClock, calendar));
        timestamp.setNanos(wallClock.getNano());
        return hasFields(timestamp, wallClock, calendar)
                ? timestamp
                : new LosslessTimestamp(timestamp.getTime(), wallClock);
    }

    static Date toDate(LocalDate day, @Nullable Calendar calendar) {
        int infinitySign = InfiniteTimes.getSign(day);
        if (infinitySign != 0) {
            return new Date(getInfinityMillis(infinitySign));
        }
        Date date = new Date(toEpochMillis(day.atStartOfDay(), calendar));
        return hasFields(date, day.atStartOfDay(), calendar) ? date : new LosslessDate(date.getTime(), day);
    }

    /**
     * Returns whether the fields of {@code value} equal {@code wallClock}. They include no era, so a year before 1
     * never matches.
     */
    private static boolean hasFields(java.util.Date value, LocalDateTime wallClock, @Nullable Calendar calendar) {
        if (wallClock.getYear() <= LAST_JULIAN_YEAR) {
            return wallClock.getYear() > 0 && readFields(value, calendar).equals(wallClock);
        }
        // In Gregorian years only the zone can shift the fields, and its offset is cheaper than a Calendar.
        long localMillis = value.getTime() + getTimeZone(calendar).getOffset(value.getTime());
        return Math.floorDiv(localMillis, 1000) == wallClock.toEpochSecond(ZoneOffset.UTC);
    }

    private static TimeZone getTimeZone(@Nullable Calendar calendar) {
        return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
    }

    /** @param time a {@link LocalTime} or {@link EndOfDay} */
    static Time toTime(Object time, @Nullable Calendar calendar) {
        LocalDateTime wallClock = atEpochDay(time);
        long epochMillis = toEpochMillis(wallClock, calendar);
        return wallClock.getNano() % NANOS_PER_MILLI == 0
                ? new Time(epochMillis)
                : new LosslessTime(epochMillis, wallClock.toLocalTime());
    }

    /** Returns a TIME value on 1970-01-01, which is the date that JDBC specifies for it. */
    static LocalDateTime atEpochDay(Object time) {
        return time instanceof LocalTime timeOfDay ? LocalDate.EPOCH.atTime(timeOfDay) : END_OF_DAY;
    }

    private static long getInfinityMillis(int sign) {
        return sign > 0 ? POSITIVE_INFINITY_MILLIS : NEGATIVE_INFINITY_MILLIS;
    }

    /** Programs also write an open bound as {@code new Timestamp(Long.MIN_VALUE)}, whose fields overflow. */
    private static int getInfinitySign(java.util.Date value) {
        long epochMillis = value.getTime();
        if (epochMillis >= POSITIVE_INFINITY_MILLIS) {
            return 1;
        }
        return epochMillis <= NEGATIVE_INFINITY_MILLIS ? -1 : 0;
    }

    /** Returns the wall-clock fields of a parameter, in the zone of {@code calendar} or else the JVM's. */
    public static LocalDateTime toWallClock(java.util.Date value, @Nullable Calendar calendar) {
        int infinitySign = getInfinitySign(value);
        if (infinitySign != 0) {
            return infinitySign > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        LocalDateTime original = findOriginal(value, calendar);
        return original != null ? original : readFields(value, calendar);
    }

    /** Returns the TIME value of a parameter: a {@link LocalTime} or {@link EndOfDay}. */
    public static Object toTimeOfDay(Time value, @Nullable Calendar calendar) {
        LocalDateTime wallClock = toWallClock(value, calendar);
        return wallClock.equals(END_OF_DAY) ? EndOfDay.INSTANCE : wallClock.toLocalTime();
    }

    /** Returns the instant of a {@link Timestamp} or a plain {@code java.util.Date}. */
    public static Instant toInstant(java.util.Date value) {
        return switch (getInfinitySign(value)) {
            case 0 -> value.toInstant();
            case 1 -> Instant.MAX;
            default -> Instant.MIN;
        };
    }

    /**
     * Returns the original value of a {@link Lossless} object. Returns null for any other object, and for one that was
     * modified or created for another zone.
     */
    private static @Nullable LocalDateTime findOriginal(java.util.Date value, @Nullable Calendar calendar) {
        if (!(value instanceof Lossless lossless)) {
            return null;
        }
        LocalDateTime original = lossless.getOriginal();
        return toEpochMillis(original, calendar) == value.getTime() ? original : null;
    }

    private static long toEpochMillis(LocalDateTime wallClock, @Nullable Calendar calendar) {
        if (Math.abs(wallClock.getYear()) > MAX_YEAR) {
            throw new DateTimeException("The year " + wallClock.getYear() + " does not fit a java.sql value");
        } else if (calendar == null) {
            return Timestamp.valueOf(wallClock).getTime();
        }
        Calendar fields = new GregorianCalendar(calendar.getTimeZone(), Locale.ROOT);
        fields.set(
                wallClock.getYear(),
                wallClock.getMonthValue() - 1,
                wallClock.getDayOfMonth(),
                wallClock.getHour(),
                wallClock.getMinute(),
                wallClock.getSecond());
        fields.set(Calendar.MILLISECOND, wallClock.getNano() / NANOS_PER_MILLI);
        return fields.getTimeInMillis();
    }

    private static LocalDateTime readFields(java.util.Date value, @Nullable Calendar calendar) {
        Calendar fields = new GregorianCalendar(getTimeZone(calendar), Locale.ROOT);
        fields.setTime(value);
        int yearOfEra = fields.get(Calendar.YEAR);
        int year = fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - yearOfEra : yearOfEra;
        int nanos = value instanceof Timestamp timestamp
                ? timestamp.getNanos()
                : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI;
        // The day is added, since a Julian 29 February need not exist in the ISO calendar.
        return LocalDate.of(year, fields.get(Calendar.MONTH) + 1, 1)
                .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        fields.get(Calendar.HOUR_OF_DAY),
                        fields.get(Calendar.MINUTE),
                        fields.get(Calendar.SECOND),
                        nanos);
    }

    @SuppressWarnings("serial")
    private static final class LosslessTimestamp extends Timestamp implements Lossless {
        private final LocalDateTime original;

        LosslessTimestamp(long epochMillis, LocalDateTime original) {
            super(epochMillis);
            this.original = original;
            setNanos(original.getNano());
        }

        @Override
        public LocalDateTime getOriginal() {
            return original.withNano(getNanos());
        }

        @Override
        public LocalDateTime toLocalDateTime() {
            return toWallClock(this, null);
        }

        @Override
        public String toString() {
            String text = ValueFormatter.format(DataType.timestamp(9), toLocalDateTime(), ZoneOffset.UTC);
            return getNanos() == 0 ? text + ".0" : text;
        }
    }

    @SuppressWarnings("serial")
    private static final class LosslessDate extends Date implements Lossless {
        private final LocalDate original;

        LosslessDate(long epochMillis, LocalDate original) {
            super(epochMillis);
            this.original = original;
        }

        @Override
        public LocalDateTime getOriginal() {
            return original.atStartOfDay();
        }

        @Override
        public LocalDate toLocalDate() {
            return toWallClock(this, null).toLocalDate();
        }

        @Override
        public String toString() {
            return toLocalDate().toString();
        }
    }

    @SuppressWarnings("serial")
    private static final class LosslessTime extends Time implements Lossless {
        private final LocalTime original;

        LosslessTime(long epochMillis, LocalTime original) {
            super(epochMillis);
            this.original = original;
        }

        @Override
        public LocalDateTime getOriginal() {
            return LocalDate.EPOCH.atTime(original);
        }

        @Override
        public LocalTime toLocalTime() {
            return toWallClock(this, null).toLocalTime();
        }
    }
}

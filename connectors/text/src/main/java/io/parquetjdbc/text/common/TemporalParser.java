package io.parquetjdbc.text.common;

import io.parquetjdbc.expression.function.Iso8601Scanner;
import io.parquetjdbc.expression.function.OverflowChecks;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses dates, times and timestamps. Unlike a cast, it drops no time of day, offset or digit to fit the type. Not thread-safe. */
public final class TemporalParser {
    private static final long SECONDS_PER_DAY = 86_400;

    private static final int MAX_CACHED_DATES = 4096;
    private static final int BYTES_PER_CACHED_DATE = 120;

    /** Non-ISO formats are slow to parse, but a column has few distinct dates. */
    private final Map<String, Long> epochDayCache = new HashMap<>();

    private final Iso8601Scanner isoScanner = new Iso8601Scanner();
    private final TemporalFormat format;
    private final DataType type;
    private final ZoneId zone;
    private final boolean readsIso;
    private final long unitsPerSecond;
    private final int nanosPerUnit;

    /** @param zone the zone of values without an offset, if {@code type} is TIMESTAMP WITH TIME ZONE */
    public TemporalParser(DataType type, TemporalFormat format, ZoneId zone) {
        this.format = format;
        this.zone = zone;
        this.type = type;
        readsIso = format instanceof DateFieldOrder && type.kind() != Kind.TIME;
        unitsPerSecond = Values.powerOfTen(type.scale());
        nanosPerUnit = (int) Values.powerOfTen(9 - type.scale());
    }

    /** Sets {@code row} of {@code longs} to the value in {@code chars[from, to)}. Returns false if it does not fit the type. */
    public boolean trySet(LongVector longs, int row, char[] chars, int from, int to) {
        if (readsIso && isoScanner.scan(chars, from, to)) {
            if (type.kind() == Kind.DATE && !isoScanner.hasTime) {
                longs.values()[row] = isoScanner.epochDay;
                return true;
            } else if (type.kind() == (isoScanner.hasOffset ? Kind.TIMESTAMP_TZ : Kind.TIMESTAMP)
                    && isoScanner.nanos % nanosPerUnit == 0) {
                long units = (isoScanner.epochDay * SECONDS_PER_DAY + isoScanner.seconds) * unitsPerSecond
                        + isoScanner.nanos / nanosPerUnit;
                longs.set(row, units >> 63, units);
                return true;
            }
        }
        String rawValue = new String(chars, from, to - from);
        Long epochDay = epochDayCache.get(rawValue);
        if (epochDay != null) {
            longs.values()[row] = epochDay;
            return true;
        }
        int infinitySign = TemporalFormat.getInfinitySign(rawValue);
        if (infinitySign != 0 && type.isDateOrTimestamp()) {
            InfiniteTimes.setInfinite(type, longs, row, infinitySign);
            return true;
        }
        if (type.kind() == Kind.TIME && TemporalFormat.isEndOfDay(rawValue)) {
            longs.values()[row] = Values.NANOS_PER_DAY;
            return true;
        }
        Object value = convertLosslessly(format.parse(rawValue));
        if (value == null || (type.isTimestamp() && !isRepresentable(Values.toUnits(type, value)))) {
            return false;
        }
        Values.set(type, longs, row, value);
        if (type.kind() == Kind.DATE && epochDayCache.size() < MAX_CACHED_DATES) {
            epochDayCache.put(rawValue, longs.values()[row]);
        }
        return true;
    }

    public long getRetainedBytes() {
        return (long) BYTES_PER_CACHED_DATE * epochDayCache.size();
    }

    private boolean isRepresentable(BigDecimal units) {
        return units.stripTrailingZeros().scale() <= 0
                && (type.mayBeWide() || units.toBigInteger().bitLength() < Long.SIZE);
    }

    /** Converts {@code time} to the Java class of the column's type. Returns null if that would lose information. */
    private @Nullable Object convertLosslessly(@Nullable Object time) {
        if (time == null || time instanceof LocalTime || type.kind() == Kind.TIME) {
            return time instanceof LocalTime && type.kind() == Kind.TIME ? time : null;
        } else if (time instanceof Instant) {
            return type.kind() == Kind.TIMESTAMP_TZ ? time : null;
        }
        LocalDateTime dateTime = time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
        return switch (type.kind()) {
            case DATE ->
                dateTime.toLocalTime().equals(LocalTime.MIDNIGHT)
                                && Math.abs(dateTime.toLocalDate().toEpochDay()) <= OverflowChecks.getMaxValue(type)
                        ? dateTime.toLocalDate()
                        : null;
            case TIMESTAMP -> dateTime;
            default -> ValueCasts.convert(dateTime, DataType.timestamp(9), DataType.timestampTz(9), zone);
        };
    }
}

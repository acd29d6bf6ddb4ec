package io.parquetjdbc.text.common;

import io.parquetjdbc.expression.function.Iso8601Scanner;
import io.parquetjdbc.type.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** Statistics of a column's sampled values, parsed as dates and times in one format. */
public final class TemporalFormatCandidate {
    private final TemporalFormat format;
    private long matchCount;
    private long timeOfDayCount;
    private long infinityCount;
    private boolean hasTime;
    private boolean hasZone;
    private boolean hasNanos;

    public TemporalFormatCandidate(TemporalFormat format) {
        this.format = format;
    }

    /** Adds a value. {@code isoFields} has its parsed fields if it is in ISO 8601, and is null otherwise. */
    public void add(char[] chars, int from, int to, @Nullable Iso8601Scanner isoFields) {
        if (isoFields != null && format instanceof DateFieldOrder && format != DateFieldOrder.SHORT_YEAR) {
            add(isoFields.hasTime, isoFields.hasOffset, isoFields.nanos);
            return;
        }
        String rawValue = new String(chars, from, to - from);
        Object time = format.parse(rawValue);
        if (time == null && TemporalFormat.getInfinitySign(rawValue) != 0) {
            matchCount++;
            infinityCount++;
        } else if (time == null && format != DateFieldOrder.SHORT_YEAR && TemporalFormat.isEndOfDay(rawValue)) {
            matchCount++;
            timeOfDayCount++;
        }
        if (time instanceof TemporalAccessor temporal) {
            boolean withTime = !(time instanceof LocalDate);
            add(withTime, time instanceof Instant, withTime ? temporal.get(ChronoField.NANO_OF_SECOND) : 0);
            timeOfDayCount += time instanceof LocalTime ? 1 : 0;
        }
    }

    private void add(boolean withTime, boolean withZone, int nanos) {
        matchCount++;
        hasTime |= withTime;
        hasZone |= withZone;
        hasNanos |= nanos % 1000 != 0;
    }

    /** Returns the number of values that parsed as dates or times. */
    public long getMatchCount() {
        return matchCount;
    }

    public TemporalFormat getFormat() {
        return format;
    }

    public DataType inferType() {
        if (timeOfDayCount > 0) {
            return timeOfDayCount == matchCount ? DataType.TIME : DataType.VARCHAR;
        }
        if (infinityCount == matchCount) {
            return DataType.VARCHAR;
        }
        int precision = hasNanos ? 9 : 6;
        if (hasZone) {
            return DataType.timestampTz(precision);
        }
        return hasTime ? DataType.timestamp(precision) : DataType.DATE;
    }
}

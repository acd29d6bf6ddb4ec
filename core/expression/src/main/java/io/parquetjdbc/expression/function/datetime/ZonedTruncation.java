package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Rounds an instant down by its wall-clock time in a zone, which may skip or repeat the rounded time. */
final class ZonedTruncation {
    private ZonedTruncation() {}

    /**
     * Binds the start of the period that contains {@code time} in {@code zone}.
     *
     * @param isWholeDays whether each period consists of whole days
     * @param truncation rounds a wall-clock time down to the start of its period
     */
    static Expression bind(
            CallBinding call,
            Expression time,
            Expression zone,
            boolean isWholeDays,
            UnaryOperator<Expression> truncation) {
        Expression instant = time.type().kind() == Kind.TIMESTAMP_TZ
                ? time
                : call.withArguments(time).coerceTo(0, DataType.timestampTz(6));
        Expression zoneName = call.withArguments(zone).coerceTo(0, DataType.VARCHAR);
        Expression wallClockStart = truncation.apply(call.bindFunction("timezone", zoneName, instant));
        Function<Object, ZoneId> zoneCache =
                RowWiseKernel.memoizeLast(name -> DateTimeArithmeticFunctions.parseZone((String) name));
        if (isWholeDays) {
            return DateTimeFunctions.bindFiniteRowFunction(
                    call.withName("day_start"),
                    instant.type(),
                    List.of(wallClockStart, zoneName),
                    values -> ((LocalDateTime) values[0])
                            .toLocalDate()
                            .atStartOfDay(zoneCache.apply(values[1]))
                            .toInstant());
        }
        return DateTimeFunctions.bindFiniteRowFunction(
                call.withName("period_start"),
                instant.type(),
                List.of(wallClockStart, instant, zoneName),
                values -> findPeriodStart((LocalDateTime) values[0], (Instant) values[1], zoneCache.apply(values[2])));
    }

    /** Returns the last occurrence of {@code wallClockStart} that is not after {@code instant}, or the end of the gap that skips it. */
    static Instant findPeriodStart(LocalDateTime wallClockStart, Instant instant, ZoneId zone) {
        ZoneOffsetTransition transition = zone.getRules().getTransition(wallClockStart);
        if (transition == null) {
            return wallClockStart.toInstant(zone.getRules().getOffset(wallClockStart));
        } else if (transition.isGap()) {
            return transition.getInstant();
        }
        Instant later = wallClockStart.toInstant(transition.getOffsetAfter());
        return later.isAfter(instant) ? wallClockStart.toInstant(transition.getOffsetBefore()) : later;
    }
}

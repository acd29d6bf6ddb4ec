package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DATE;
import static io.parquetjdbc.type.DataType.INTERVAL;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.IntervalArithmetic;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TimeZones;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;

/** The functions that shift times, compute an age or an epoch, and convert between time zones. */
public final class DateTimeArithmeticFunctions implements FunctionGroup {
    private static final DataType WALL_CLOCK = DataType.timestamp(6);

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("date(time)", call -> call.binder().bindCast(call.getArgument(0), DATE));
        registry.defineFunction(
                "date_add(time, interval)", call -> call.binder().bindCall("+", call.arguments()));
        registry.defineFunction(
                "date_subtract(time, interval)",
                call -> call.bindFunction("-", call.getArgument(0), call.coerceTo(1, INTERVAL)));
        registry.defineFunction(
                "timestampadd, dateadd(part, count, time)",
                call -> DateTimeFunctions.bindField(call, field -> bindAddUnits(call, field)));
        registry.defineFunction(
                "age([end, ]start)",
                call -> DateTimeFunctions.bindFiniteRowFunction(
                        call,
                        INTERVAL,
                        (call.getArgumentCount() == 1
                                        ? call.withArguments(call.bindFunction("current_date"), call.getArgument(0))
                                        : call)
                                .coerceTo(WALL_CLOCK, WALL_CLOCK),
                        values -> computeAge((LocalDateTime) values[0], (LocalDateTime) values[1])));
        registry.defineFunction(
                "epoch(time)", call -> call.bindFunction("date_part", Literals.of("epoch"), call.getArgument(0)));
        registry.defineFunction("epoch_ms, epoch_us, epoch_ns(time or number)", DateTimeArithmeticFunctions::bindEpoch);
        registry.defineFunction("timezone(zone, time)", DateTimeArithmeticFunctions::bindAtTimeZone);
    }

    private static Expression bindAddUnits(CallBinding call, DatePart field) {
        Kind kind = call.getArgumentType(2).kind();
        Expression time = call.getArgument(2);
        if (field == DatePart.NANOSECOND && kind != Kind.TIME && kind != Kind.INTERVAL) {
            time = call.coerceTo(2, kind == Kind.TIMESTAMP_TZ ? DataType.timestampTz(9) : DataType.timestamp(9));
        }
        return call.bindFunction("+", time, IntervalFunctions.bindUnitInterval(call, field, 1));
    }

    /** Subtracts each field separately. A borrowed month has as many days as the month of the earlier timestamp. */
    private static Interval computeAge(LocalDateTime end, LocalDateTime start) {
        if (end.isBefore(start)) {
            return IntervalArithmetic.multiplyInterval(computeAge(start, end), BigDecimal.ONE.negate());
        }
        long nanos = end.toLocalTime().toNanoOfDay() - start.toLocalTime().toNanoOfDay();
        int days = end.getDayOfMonth() - start.getDayOfMonth() - (nanos < 0 ? 1 : 0);
        long months = YearMonth.from(start).until(YearMonth.from(end), ChronoUnit.MONTHS) - (days < 0 ? 1 : 0);
        return new Interval(
                Math.toIntExact(months),
                days < 0 ? days + start.toLocalDate().lengthOfMonth() : days,
                Math.floorMod(nanos, Values.NANOS_PER_DAY));
    }

    /** Converts a timestamp to a number of units since the epoch, or an integer to a timestamp. */
    private static Expression bindEpoch(CallBinding call) {
        int digits = switch (call.name()) {
            case "epoch_ms" -> 3;
            case "epoch_us" -> 6;
            default -> 9;
        };
        if (call.getArgumentType(0).isInteger()) {
            return call.bindKernel(
                    DataType.timestamp(digits),
                    call.arguments(),
                    (arguments, result) -> System.arraycopy(
                            ((LongVector) arguments[0]).values(), 0, ((LongVector) result).values(), 0, result.size()));
        }
        // Unlike epoch, these take a year as 360 days.
        Expression seconds = call.getArgumentType(0).kind() == Kind.INTERVAL
                ? IntervalArithmetic.bindLengthInSeconds(call.getArgument(0))
                : call.bindFunction("epoch", call.getArgument(0));
        return call.binder().bindCast(call.bindFunction("*", seconds, Literals.of(Values.powerOfTen(digits))), BIGINT);
    }

    /**
     * Converts an instant to wall-clock time in the specified zone, or a wall-clock time in that zone to an instant.
     */
    private static Expression bindAtTimeZone(CallBinding call) {
        boolean isInstant = call.getArgumentType(1).kind() == Kind.TIMESTAMP_TZ;
        Expression time = isInstant ? call.getArgument(1) : DateTimeFunctions.getWallClockArgument(call, 1);
        DataType type = isInstant
                ? DataType.timestamp(time.type().scale())
                : DataType.timestampTz(time.type().scale());
        if (isInstant
                && call.coerceTo(0, VARCHAR) instanceof Literal literal
                && literal.value() instanceof String name) {
            return new ExpressionBinder(parseZone(name), call.binder().getCurrentTime(), null).bindCast(time, type);
        }
        Function<Object, ZoneId> zoneCache = RowWiseKernel.memoizeLast(name -> parseZone((String) name));
        return call.bindRowFunction(
                type,
                List.of(call.coerceTo(0, VARCHAR), time),
                values -> ValueCasts.convert(values[1], time.type(), type, zoneCache.apply(values[0])));
    }

    static ZoneId parseZone(String name) {
        try {
            return TimeZones.parse(name);
        } catch (DateTimeException e) {
            throw CallBinding.createInvalidArgumentError(
                    "'" + name + "' is not a time zone such as UTC, Europe/Berlin or +02:00");
        }
    }
}

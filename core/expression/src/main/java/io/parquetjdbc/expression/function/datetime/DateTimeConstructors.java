package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DATE;
import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.stream.Stream;

/** The functions that make a date, time or timestamp from numbers. */
public final class DateTimeConstructors implements FunctionGroup {
    private static final DataType WALL_CLOCK = DataType.timestamp(6);

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("make_date(year or days[, month, day])", DateTimeConstructors::bindDate);
        registry.defineFunction(
                "make_time(hour, minute, seconds)",
                call -> call.bindRowLoop(
                        DataType.TIME,
                        call.coerceTo(BIGINT, BIGINT, DOUBLE),
                        (arguments, result) ->
                                row -> ((LongVector) result).values()[row] = 1000 * getMicroOfDay(arguments, 0, row)));
        registry.defineFunction(
                "make_timestamp(year or micros[, month, day, hour, minute, seconds])",
                DateTimeConstructors::bindTimestamp);
        registry.defineFunction(
                "make_timestamp_ms, make_timestamp_ns(number)",
                call -> call.bindFunction(call.name().replace("make_timestamp", "epoch"), call.coerceTo(0, BIGINT)));
        registry.defineFunction(
                "make_timestamptz(year or micros[, month, day, hour, minute, seconds[, timezone]])", call -> {
                    if (call.getArgumentCount() == 1 || call.getArgumentCount() == 7) {
                        Expression zone = call.coerceOrDefault(6, "UTC");
                        return call.bindFunction(
                                "timezone",
                                zone,
                                call.binder()
                                        .bindCall(
                                                "make_timestamp",
                                                call.arguments().stream()
                                                        .limit(6)
                                                        .toList()));
                    }
                    return call.binder().bindCast(bindTimestamp(call), DataType.timestampTz(6));
                });
    }

    private static Expression bindDate(CallBinding call) {
        Expression first = call.getArgument(0);
        if (call.getArgumentCount() == 3) {
            return call.bindRowLoop(
                    DATE,
                    call.coerceTo(BIGINT, BIGINT, BIGINT),
                    (arguments, result) ->
                            row -> ((LongVector) result).values()[row] = Math.toIntExact(getEpochDay(arguments, row)));
        } else if (call.getArgumentCount() == 2) {
            throw call.createTypeMismatchError();
        }
        return first.type().kind() == Kind.STRUCT
                ? call.binder()
                        .bindCall(
                                "make_date",
                                Stream.of("year", "month", "day")
                                        .map(name -> call.binder().bindFieldAccess(first, name))
                                        .toList())
                : call.bindFunction("+", Literals.of(LocalDate.EPOCH), call.coerceTo(0, BIGINT));
    }

    private static Expression bindTimestamp(CallBinding call) {
        if (call.getArgumentCount() == 1) {
            return call.bindFunction("epoch_us", call.coerceTo(0, BIGINT));
        } else if (call.getArgumentCount() != 6) {
            throw call.createTypeMismatchError();
        }
        return call.bindRowLoop(
                WALL_CLOCK,
                call.coerceTo(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE),
                (arguments, result) -> row -> ((LongVector) result).values()[row] = Math.addExact(
                        Math.multiplyExact(getEpochDay(arguments, row), Values.NANOS_PER_DAY / 1000),
                        getMicroOfDay(arguments, 3, row)));
    }

    private static int getInt(FlatVector numbers, int row) {
        return Math.toIntExact(((LongVector) numbers).values()[row]);
    }

    private static long getEpochDay(FlatVector[] arguments, int row) {
        return LocalDate.of(getInt(arguments[0], row), getInt(arguments[1], row), getInt(arguments[2], row))
                .toEpochDay();
    }

    /** As in PostgreSQL, 60 seconds carry into the next minute, and 24:00:00 is the end of the day. */
    private static long getMicroOfDay(FlatVector[] arguments, int hourIndex, int row) {
        long hour = getInt(arguments[hourIndex], row);
        long minute = getInt(arguments[hourIndex + 1], row);
        double seconds = ((DoubleVector) arguments[hourIndex + 2]).values()[row];
        long micros = Math.round(seconds * 1e6);
        long microOfDay = (hour * 60 + minute) * 60_000_000 + micros;
        boolean isValid = hour >= 0 && hour <= 24 && minute >= 0 && minute < 60 && micros >= 0 && seconds <= 60;
        if (!isValid || microOfDay > Values.NANOS_PER_DAY / 1000) {
            throw new DateTimeException("Invalid time of day " + hour + ":" + minute + ":" + seconds);
        }
        return microOfDay;
    }
}

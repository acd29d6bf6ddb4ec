package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.DATE;
import static io.parquetjdbc.type.DataType.INTERVAL;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.InfinityGuard;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** The functions that round a time down to a multiple of a width. Buckets of instants are aligned in UTC, unless a zone is given. */
public final class TimeBucketFunctions implements FunctionGroup {
    /** The default origin, a Monday. Buckets of months start on the first day of its month, January. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 3, 0, 0);

    private static final int SAFE_BITS = 61;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("time_bucket, date_bin(width, time[, origin])", TimeBucketFunctions::bindCall);
    }

    /** The third argument is an origin, or for {@code time_bucket} also an offset or the name of a zone. */
    private static Expression bindCall(CallBinding call) {
        if (call.getArgumentCount() == 2 || call.name().equals("date_bin")) {
            return bindBucket(call);
        }
        Expression width = call.coerceTo(0, INTERVAL);
        Expression time = call.getArgument(1);
        Expression third = call.getArgument(2);
        if (third.type().kind() == Kind.INTERVAL) {
            Expression start = call.bindFunction(
                    "+", call.bindFunction("time_bucket", width, call.bindFunction("-", time, third)), third);
            return time.type().kind() == Kind.DATE ? call.binder().bindCast(start, DATE) : start;
        } else if (third.type().kind() != Kind.VARCHAR
                || (third instanceof Literal literal
                        && String.valueOf(literal.value()).matches("\\s*\\d.*"))) {
            return bindBucket(call);
        }
        Expression elapsedTimeBucket = call.bindFunction(
                "time_bucket", width, time, call.bindFunction("timezone", third, Literals.of(ORIGIN)));
        Expression calendarBucket = ZonedTruncation.bind(
                call, time, third, true, wallClock -> call.bindFunction("time_bucket", width, wallClock));
        return call.bindFunction(
                "if",
                call.bindFunction("=", call.bindFunction("date_trunc", Literals.of("day"), width), width),
                calendarBucket,
                elapsedTimeBucket);
    }

    private static Expression bindBucket(CallBinding call) {
        DataType inputType = call.getArgumentType(1);
        int scale = Math.max(
                6, Math.max(inputType.scale(), call.arguments().getLast().type().scale()));
        DataType type = inputType.kind() == Kind.TIMESTAMP_TZ ? DataType.timestampTz(scale) : DataType.timestamp(scale);
        List<Expression> operands = call.coerceTo(INTERVAL, type, type);
        Kernel kernel = RowWiseKernel.createKernel(operands, type, values -> {
            Interval width = (Interval) values[0];
            LocalDateTime origin = values.length > 2
                    ? toUtcDateTime(values[2])
                    : ORIGIN.withDayOfMonth(width.months() == 0 ? ORIGIN.getDayOfMonth() : 1);
            LocalDateTime start = computeBucketStart(toUtcDateTime(values[1]), origin, width);
            LocalDateTime exactStart = start.minusNanos(start.getNano() % Values.powerOfTen(9 - scale));
            return values[1] instanceof Instant ? exactStart.toInstant(ZoneOffset.UTC) : exactStart;
        });
        if (operands.getFirst() instanceof Literal literal && literal.value() instanceof Interval width) {
            kernel = Kernel.withFallback(
                    (arguments, result) -> tryComputeBuckets(arguments, width, scale, (LongVector) result), kernel);
        }
        Expression start = call.bindKernel(type, operands, InfinityGuard.wrapKernel(kernel, operands, type));
        boolean keepsType = inputType.isTimestamp()
                || (inputType.kind() == Kind.DATE && call.name().equals("time_bucket"));
        return call.binder().bindCast(start, keepsType ? inputType : DataType.timestamp(6));
    }

    /** Supports a width of a whole number of the timestamps' units, and one of months with the default origin. */
    private static boolean tryComputeBuckets(FlatVector[] arguments, Interval width, int scale, LongVector result) {
        long nanosPerUnit = Values.powerOfTen(9 - scale);
        long unitsPerDay = Values.NANOS_PER_DAY / nanosPerUnit;
        boolean isMonthly = width.months() > 0
                && width.days() == 0
                && width.nanos() == 0
                && arguments.length == 2
                && width.months() < 1200;
        boolean isFixed = width.months() == 0
                && width.days() >= 0
                && width.days() < 10_000
                && width.nanos() >= 0
                && width.nanos() >> SAFE_BITS == 0
                && width.nanos() % nanosPerUnit == 0;
        long period = width.days() * unitsPerDay + width.nanos() / nanosPerUnit;
        if (!(isMonthly || (isFixed && period > 0))
                || DecimalRescaler.countMagnitudeBits((LongVector) arguments[1]) > SAFE_BITS
                || DecimalRescaler.countMagnitudeBits((LongVector) arguments[arguments.length - 1]) > SAFE_BITS) {
            return false;
        }
        long[] times = ((LongVector) arguments[1]).values();
        long defaultOrigin = ORIGIN.toLocalDate().toEpochDay() * unitsPerDay;
        long start = 0;
        long end = 0;
        for (int row = 0; row < result.size(); row++) {
            // Times tend to ascend, so the previous row's bucket often saves a division.
            if (arguments.length > 2 || times[row] < start || times[row] >= end) {
                if (isMonthly) {
                    LocalDate firstDay = findFirstMonth(
                            LocalDate.ofEpochDay(Math.floorDiv(times[row], unitsPerDay)),
                            ORIGIN.toLocalDate(),
                            width.months());
                    start = firstDay.toEpochDay() * unitsPerDay;
                    end = firstDay.plusMonths(width.months()).toEpochDay() * unitsPerDay;
                } else {
                    long origin = arguments.length > 2 ? ((LongVector) arguments[2]).values()[row] : defaultOrigin;
                    start = times[row] - Math.floorMod(times[row] - origin, period);
                    end = start + period;
                }
            }
            result.values()[row] = start;
        }
        return true;
    }

    private static LocalDate findFirstMonth(LocalDate date, LocalDate origin, int monthCount) {
        long months = 12L * (date.getYear() - origin.getYear()) + date.getMonthValue() - origin.getMonthValue();
        return date.withDayOfMonth(1).minusMonths(Math.floorMod(months, monthCount));
    }

    private static LocalDateTime toUtcDateTime(Object time) {
        return time instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) time;
    }

    private static LocalDateTime computeBucketStart(LocalDateTime time, LocalDateTime origin, Interval width) {
        long nanos = Math.addExact(Math.multiplyExact(width.days(), Values.NANOS_PER_DAY), width.nanos());
        if ((width.months() > 0) == (nanos > 0) || width.months() < 0 || nanos < 0) {
            throw CallBinding.createInvalidArgumentError(
                    "The bucket width must be positive, and cannot combine months with days or smaller units");
        } else if (nanos == 0) {
            return findFirstMonth(time.toLocalDate(), origin.toLocalDate(), width.months())
                    .atStartOfDay();
        }
        Duration elapsed = Duration.between(origin, time);
        return time.minusNanos(BigInteger.valueOf(elapsed.getSeconds())
                .multiply(BigInteger.TEN.pow(9))
                .add(BigInteger.valueOf(elapsed.getNano()))
                .mod(BigInteger.valueOf(nanos))
                .longValue());
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.EndOfDay;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;

/** Arithmetic on dates, times and intervals, with PostgreSQL's result types. */
public final class IntervalArithmetic {

    private static final BigDecimal NANOS_PER_DAY = BigDecimal.valueOf(Values.NANOS_PER_DAY);
    private static final BigDecimal DAYS_PER_MONTH = BigDecimal.valueOf(30);

    private IntervalArithmetic() {}

    static boolean hasTemporalOperand(CallBinding call) {
        return isTemporal(call.getArgumentType(0)) || isTemporal(call.getArgumentType(1));
    }

    private static boolean isTemporal(DataType type) {
        return TypeCoercion.isPointInTime(type) || type.kind() == Kind.TIME || type.kind() == Kind.INTERVAL;
    }

    static Expression bindOperator(CallBinding call, ArithmeticOperator operator) {
        Kind left = call.getArgumentType(0).kind();
        Kind right = call.getArgumentType(1).kind();
        // A statement is prepared with NULL parameters, and "? + INTERVAL '1' DAY" is then a timestamp, as with minus.
        boolean shiftsNull = left == Kind.NULL && right == Kind.INTERVAL;
        boolean commutes =
                (operator == ArithmeticOperator.ADD && !shiftsNull) || operator == ArithmeticOperator.MULTIPLY;
        if (commutes
                && isTemporal(call.getArgumentType(1))
                && (!isTemporal(call.getArgumentType(0)) || (left == Kind.INTERVAL && right != left))) {
            return bindOperator(call.withArguments(call.getArgument(1), call.getArgument(0)), operator);
        } else if (left == Kind.INTERVAL
                && (operator == ArithmeticOperator.MULTIPLY || operator == ArithmeticOperator.DIVIDE)) {
            return bindScaling(call, operator);
        } else if (operator != ArithmeticOperator.ADD && operator != ArithmeticOperator.SUBTRACT) {
            throw call.createTypeMismatchError();
        } else if (left == Kind.DATE && (call.getArgumentType(1).isInteger() || right == Kind.NULL)) {
            return ArithmeticFunctions.createCall(
                    operator, DataType.DATE, call.getArgument(0), call.coerceTo(1, DataType.BIGINT));
        } else if (operator == ArithmeticOperator.ADD && left == Kind.DATE && right == Kind.TIME) {
            return createOperatorCall(
                    operator,
                    DataType.timestamp(9),
                    call.arguments(),
                    values -> ((LocalDate) values[0]).atStartOfDay().plusNanos(EndOfDay.toNanoOfDay(values[1])));
        } else if (operator == ArithmeticOperator.SUBTRACT
                && TypeCoercion.isPointInTime(call.getArgumentType(0))
                && isDateStringLiteral(call.getArgument(1))) {
            return bindOperator(
                    call.withArguments(call.getArgument(0), call.coerceTo(1, call.getArgumentType(0))), operator);
        } else if (operator == ArithmeticOperator.SUBTRACT && left == Kind.DATE && right == Kind.DATE) {
            return ArithmeticFunctions.createCall(operator, DataType.INTEGER, call.getArgument(0), call.getArgument(1));
        } else if (operator == ArithmeticOperator.SUBTRACT
                && isTemporal(call.getArgumentType(1))
                && right != Kind.INTERVAL) {
            return bindDifference(call);
        }
        return bindShift(call, operator);
    }

    private static boolean isDateStringLiteral(Expression value) {
        return value instanceof Expression.Literal literal
                && literal.value() instanceof String text
                && text.matches("(?s)\\s*\\d{4,}-\\d+-\\d.*");
    }

    private static Expression createOperatorCall(
            ArithmeticOperator operator, DataType type, List<Expression> operands, RowWiseKernel.RowFunction function) {
        return createOperatorCall(operator, type, operands, (arguments, result) -> false, function);
    }

    private static Expression createOperatorCall(
            ArithmeticOperator operator,
            DataType type,
            List<Expression> operands,
            Kernel.FastPath fastPath,
            RowWiseKernel.RowFunction function) {
        Kernel kernel = Kernel.withFallback(fastPath, RowWiseKernel.createKernel(operands, type, function));
        BoundScalarFunction boundFunction =
                new BoundScalarFunction(FunctionId.of(operator.symbol), "%s " + operator.symbol + " %s", type, kernel);
        return type.kind() == Kind.INTERVAL && operands.get(0).type().isDateOrTimestamp()
                ? InfinityGuard.applyToDifference(boundFunction, operands)
                : InfinityGuard.apply(boundFunction, operands);
    }

    private static Expression bindScaling(CallBinding call, ArithmeticOperator operator) {
        return createOperatorCall(
                operator, DataType.INTERVAL, call.coerceTo(DataType.INTERVAL, DataType.DOUBLE), values -> {
                    double factor = (Double) values[1];
                    if (operator == ArithmeticOperator.DIVIDE && factor == 0) {
                        throw OverflowChecks.createDivisionByZeroError();
                    } else if (!Double.isFinite(factor)) {
                        throw OverflowChecks.createOverflowError(DataType.INTERVAL);
                    }
                    return scaleInterval((Interval) values[0], factor, operator == ArithmeticOperator.DIVIDE);
                });
    }

    /**
     * Multiplies or divides as PostgreSQL does: months and days in doubles, with the days from a fraction of a month
     * rounded to six digits. The time is rounded to microseconds, unless the interval already has nanoseconds.
     */
    private static Interval scaleInterval(Interval interval, double factor, boolean isDivision) {
        double months = isDivision ? interval.months() / factor : interval.months() * factor;
        double days = isDivision ? interval.days() / factor : interval.days() * factor;
        double monthDays = Math.rint(months % 1 * 30 * 1e6) / 1e6;
        long dayMicros = (long) Math.rint((days % 1 + monthDays % 1) * Values.SECONDS_PER_DAY * 1e6);
        long microsPerDay = Values.NANOS_PER_DAY / 1000;
        long totalDays = Math.addExact((long) days, (long) monthDays + dayMicros / microsPerDay);
        int digits = interval.nanos() % 1000 == 0 ? -3 : 0;
        BigDecimal nanos = isDivision
                ? BigDecimal.valueOf(interval.nanos())
                        .divide(BigDecimal.valueOf(factor), digits, RoundingMode.HALF_EVEN)
                : BigDecimal.valueOf(interval.nanos())
                        .multiply(BigDecimal.valueOf(factor))
                        .setScale(digits, RoundingMode.HALF_EVEN);
        return new Interval(
                Math.toIntExact((long) months),
                Math.toIntExact(totalDays),
                Math.addExact(nanos.longValueExact(), dayMicros % microsPerDay * 1000));
    }

    private static Expression bindDifference(CallBinding call) {
        DataType type = ExpressionBinder.getCommonType(call.arguments());
        return createOperatorCall(
                ArithmeticOperator.SUBTRACT,
                DataType.INTERVAL,
                call.coerceTo(type, type),
                (arguments, result) -> type.isTimestamp()
                        && TemporalKernels.trySubtractTimestamps(arguments, type.scale(), (BytesVector) result),
                values -> {
                    if (type.kind() == Kind.TIME) {
                        return new Interval(0, 0, EndOfDay.toNanoOfDay(values[0]) - EndOfDay.toNanoOfDay(values[1]));
                    }
                    Duration duration = Duration.between((Temporal) values[1], (Temporal) values[0]);
                    long days = duration.dividedBy(ChronoUnit.DAYS.getDuration());
                    return new Interval(
                            0, Math.toIntExact(days), duration.minusDays(days).toNanos());
                });
    }

    private static Expression bindShift(CallBinding call, ArithmeticOperator operator) {
        DataType startType = call.getArgumentType(0);
        int scale = Math.max(6, startType.scale());
        DataType type = switch (startType.kind()) {
            case INTERVAL, TIME -> startType;
            case TIMESTAMP_TZ -> DataType.timestampTz(scale);
            default -> DataType.timestamp(scale);
        };
        ZoneId zone = call.binder().getZone();
        boolean isTimeOnly = call.getArgument(1) instanceof Expression.Literal literal
                && literal.value() instanceof Interval interval
                && interval.months() == 0
                && interval.days() == 0;
        boolean hasFixedLengthDays = type.kind() == Kind.TIMESTAMP
                || (type.kind() == Kind.TIMESTAMP_TZ
                        && (isTimeOnly || zone.normalized().equals(ZoneOffset.UTC)));
        return createOperatorCall(
                operator,
                type,
                call.coerceTo(type, DataType.INTERVAL),
                (arguments, result) -> hasFixedLengthDays
                        && TemporalKernels.tryAddIntervals(
                                arguments, operator == ArithmeticOperator.ADD ? 1 : -1, type.scale(), (LongVector)
                                        result),
                values -> addInterval(
                        values[0],
                        operator == ArithmeticOperator.ADD
                                ? (Interval) values[1]
                                : negateInterval((Interval) values[1]),
                        type,
                        zone));
    }

    static Interval negateInterval(Interval interval) {
        return new Interval(
                Math.negateExact(interval.months()),
                Math.negateExact(interval.days()),
                Math.negateExact(interval.nanos()));
    }

    /**
     * Adds {@code interval} to {@code start}, which is a timestamp, time or interval of {@code type}. Months and days
     * are added in the calendar of {@code zone}.
     */
    public static Object addInterval(Object start, Interval interval, DataType type, ZoneId zone) {
        long unit = type.isTimestamp() ? Values.powerOfTen(9 - type.scale()) : 1;
        long nanos = interval.nanos() / unit * unit;
        if (start instanceof LocalDateTime wallClock) {
            return wallClock
                    .plusMonths(interval.months())
                    .plusDays(interval.days())
                    .plusNanos(nanos);
        } else if (start instanceof Instant instant) {
            boolean changesDate = interval.months() != 0 || interval.days() != 0;
            ZonedDateTime shifted =
                    instant.atZone(zone).plusMonths(interval.months()).plusDays(interval.days());
            return (changesDate ? TimeZones.toInstant(shifted.toLocalDateTime(), zone) : instant).plusNanos(nanos);
        }
        return start instanceof Interval other
                ? sumIntervals(other, interval)
                : LocalTime.MIDNIGHT.plusNanos(EndOfDay.toNanoOfDay(start)).plusNanos(nanos);
    }

    public static Interval sumIntervals(Interval left, Interval right) {
        return new Interval(
                Math.addExact(left.months(), right.months()),
                Math.addExact(left.days(), right.days()),
                Math.addExact(left.nanos(), right.nanos()));
    }

    /** Fractions of a month become days at 30 a month, and fractions of a day become time. */
    public static Interval multiplyInterval(Interval interval, BigDecimal factor) {
        BigDecimal[] months =
                factor.multiply(BigDecimal.valueOf(interval.months())).divideAndRemainder(BigDecimal.ONE);
        BigDecimal[] days = factor.multiply(BigDecimal.valueOf(interval.days()))
                .add(months[1].multiply(DAYS_PER_MONTH))
                .divideAndRemainder(BigDecimal.ONE);
        BigDecimal nanos = factor.multiply(BigDecimal.valueOf(interval.nanos())).add(days[1].multiply(NANOS_PER_DAY));
        return new Interval(
                months[0].intValueExact(),
                days[0].intValueExact(),
                nanos.setScale(0, RoundingMode.HALF_UP).longValueExact());
    }

    /** Binds the length of {@code interval} in seconds, at 30 days per month. Intervals are compared by this value. */
    public static Expression bindLengthInSeconds(Expression interval) {
        return bindSeconds(interval, "seconds", 0);
    }

    /** Binds the length of {@code interval} in seconds, at 365.25 days per year and 30 days per remaining month. */
    public static Expression bindEpochSeconds(Expression interval) {
        return bindSeconds(interval, "epoch", 21 * Values.SECONDS_PER_DAY / 4);
    }

    private static Expression bindSeconds(Expression interval, String name, long extraSecondsPerYear) {
        DataType type = DataType.decimal(DataType.WIDE_DIGITS, 9);
        Kernel kernel = Kernel.withFallback(
                (arguments, result) -> TemporalKernels.tryComputeIntervalLengths(
                        (BytesVector) arguments[0], extraSecondsPerYear, (LongVector) result),
                RowWiseKernel.createKernel(List.of(interval), type, values -> {
                    Interval span = (Interval) values[0];
                    return computeSeconds(span).add(BigDecimal.valueOf(span.months() / 12 * extraSecondsPerYear));
                }));
        return ExpressionBinder.createCall(BoundScalarFunction.createNamed(name, 1, type, kernel), interval);
    }

    static BigDecimal computeSeconds(Interval interval) {
        return BigDecimal.valueOf(30L * interval.months() + interval.days())
                .multiply(NANOS_PER_DAY)
                .add(BigDecimal.valueOf(interval.nanos()))
                .movePointLeft(9);
    }
}

package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.InfinityGuard;
import io.parquetjdbc.expression.function.IntervalArithmetic;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TemporalKernels;
import io.parquetjdbc.expression.function.TimestampScaling;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The current time, and the fields of date and time values. The fields of an instant are those in the statement's time
 * zone.
 */
public final class DateTimeFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "now, current_timestamp, get_current_timestamp, statement_timestamp, transaction_timestamp()",
                DateTimeFunctions::bindNow);
        registry.defineFunction(
                "localtimestamp, current_localtimestamp()",
                call -> call.binder().bindCast(bindNow(call), DataType.timestamp(6)));
        registry.defineFunction(
                "current_date, today, curdate()", call -> call.binder().bindCast(bindNow(call), DataType.DATE));
        registry.defineFunction(
                "current_time, localtime, curtime, current_localtime, get_current_time()",
                call -> call.binder().bindCast(bindNow(call), DataType.TIME));
        registry.defineFunction("date_part, datepart(part, time)", DateTimeFunctions::bindDatePart);
        registry.defineFunction(
                "millennium, century, decade, year, isoyear, quarter, month, week, weekofyear(date)",
                call -> bindExtract(call, DatePart.of(call.name()), 0));
        registry.defineFunction(
                "day, dayofmonth, dayofweek, weekday, isodow, dayofyear, hour, minute(time)",
                call -> bindExtract(call, DatePart.of(call.name()), 0));
        registry.defineFunction(
                "second, millisecond, microsecond, nanosecond(time)",
                call -> call.binder()
                        .bindCast(
                                call.bindFunction("trunc", bindExtract(call, DatePart.of(call.name()), 0)),
                                DataType.BIGINT));
        registry.defineFunction(
                "date_trunc, datetrunc(part, time[, zone])",
                call -> bindField(
                        call,
                        field -> call.getArgumentCount() == 3
                                ? bindTruncateInZone(call, field)
                                : bindTruncate(call, field)));
    }

    /** A list of parts gives a struct. */
    private static Expression bindDatePart(CallBinding call) {
        Expression time = call.getArgument(1);
        if (call.getArgumentType(0).kind() == Kind.ARRAY
                && call.getConstantArgument(0, DataType.array(VARCHAR)) instanceof List<?> parts) {
            List<Expression> namesAndValues = new ArrayList<>();
            for (Object part : parts) {
                namesAndValues.add(Literals.of(part));
                namesAndValues.add(call.bindFunction("date_part", Literals.of(part), time));
            }
            return call.binder()
                    .bindValueIf(
                            call.bindFunction("is not null", time),
                            call.binder().bindCall("named_struct", namesAndValues));
        }
        String part = String.valueOf(call.getConstantArgument(0, VARCHAR)).toLowerCase(Locale.ROOT);
        return !part.contains(" ") && DerivedFieldFunctions.FIELD_NAMES.contains(" " + part + " ")
                ? DerivedFieldFunctions.bindField(call, part, time)
                : bindField(call, field -> bindExtract(call, field, 1));
    }

    static Expression getDateArgument(CallBinding call, int index) {
        return call.getArgumentType(index).kind() == Kind.DATE
                ? call.getArgument(index)
                : call.binder().bindCast(getWallClockArgument(call, index), DataType.DATE);
    }

    private static Expression bindNow(CallBinding call) {
        return Literals.of(call.binder().getCurrentTime().truncatedTo(ChronoUnit.MICROS));
    }

    /** Binds a call whose first argument is a constant that names a field. If that is NULL, so is the result. */
    static Expression bindField(CallBinding call, Function<DatePart, Expression> binding) {
        return call.getConstantArgument(0, DataType.VARCHAR) instanceof String name
                ? binding.apply(DatePart.of(name))
                : new Expression.Literal(null, binding.apply(DatePart.HOUR).type());
    }

    /** Binds {@code function}, which runs one row at a time and receives only finite dates and timestamps. */
    static Expression bindFiniteRowFunction(
            CallBinding call, DataType type, List<Expression> arguments, RowWiseKernel.RowFunction function) {
        return call.bindKernel(
                type,
                arguments,
                InfinityGuard.wrapKernel(RowWiseKernel.createKernel(arguments, type, function), arguments, type));
    }

    static Expression getWallClockArgument(CallBinding call, int index) {
        return call.coerceTo(
                index,
                DataType.timestamp(
                        call.getArgumentType(index).isTimestamp()
                                ? call.getArgumentType(index).scale()
                                : 6));
    }

    private static Expression bindExtract(CallBinding call, DatePart field, int index) {
        Kind kind = call.getArgumentType(index).kind();
        FunctionId id = FunctionId.of("extract", field);
        String displayFormat = "EXTRACT(" + field + " FROM %s)";
        if (kind == Kind.INTERVAL && field == DatePart.EPOCH) {
            return IntervalArithmetic.bindEpochSeconds(call.getArgument(index));
        } else if (kind == Kind.INTERVAL) {
            DataType resultType = field.compareTo(DatePart.SECOND) >= 0 ? DataType.decimal(20, 9) : DataType.BIGINT;
            return InfinityGuard.apply(
                    new BoundScalarFunction(
                            id,
                            displayFormat,
                            resultType,
                            RowWiseKernel.createKernel(
                                    List.of(call.getArgument(index)),
                                    resultType,
                                    values -> field.extractFrom((Interval) values[0]))),
                    call.getArgument(index));
        } else if (field.isPartOfDate()) {
            Expression date = getDateArgument(call, index);
            return InfinityGuard.apply(
                    new BoundScalarFunction(id, displayFormat, DataType.BIGINT, createDayKernel(field::extractFrom))
                            .withMonotonicTraitIf(field == DatePart.YEAR),
                    date);
        }
        boolean needsNoConversion = kind == Kind.TIME || (kind == Kind.TIMESTAMP_TZ && field == DatePart.EPOCH);
        Expression time = needsNoConversion ? call.getArgument(index) : getWallClockArgument(call, index);
        int scale = time.type().scale();
        if (field == DatePart.HOUR || field == DatePart.MINUTE) {
            return InfinityGuard.apply(
                    new BoundScalarFunction(
                            id,
                            displayFormat,
                            DataType.BIGINT,
                            createClockFieldKernel(time.type(), field == DatePart.HOUR)),
                    time);
        }
        // As in PostgreSQL, these keep their fraction, and all but EPOCH count from the start of the minute.
        int digits = field == DatePart.EPOCH
                ? 0
                : 9 - (int) Math.log10((double) field.toInterval().nanos());
        DataType type = DataType.decimal(field == DatePart.EPOCH ? 30 : 11, Math.max(0, scale - digits));
        BigDecimal secondsPerMinute = BigDecimal.valueOf(60);
        Kernel kernel = RowWiseKernel.createKernel(List.of(time), type, values -> {
            BigDecimal seconds = Values.toUnits(time.type(), values[0]).movePointLeft(scale);
            BigDecimal secondsInMinute =
                    seconds.remainder(secondsPerMinute).add(secondsPerMinute).remainder(secondsPerMinute);
            return field == DatePart.EPOCH ? seconds : secondsInMinute.movePointRight(digits);
        });
        long period = field == DatePart.EPOCH ? 0 : 60 * Values.powerOfTen(scale);
        Kernel.FastPath fastPath = (arguments, result) -> TemporalKernels.tryComputePeriodOffsets(
                (LongVector) arguments[0], period, Values.powerOfTen(Math.max(0, digits - scale)), (LongVector) result);
        return InfinityGuard.apply(
                new BoundScalarFunction(id, displayFormat, type, Kernel.withFallback(fastPath, kernel)), time);
    }

    private static Kernel createClockFieldKernel(DataType type, boolean isHour) {
        // A TIME is within one day, whose end is hour 24.
        boolean wraps = !isHour || type.kind() != Kind.TIME;
        return (arguments, result) -> {
            TimestampScaling.floorDivide(
                    (LongVector) arguments[0], type.scale(), isHour ? 3600 : 60, (LongVector) result);
            long[] fieldValues = ((LongVector) result).values();
            for (int i = 0, rowCount = wraps ? result.size() : 0; i < rowCount; i++) {
                fieldValues[i] = isHour ? Math.floorMod(fieldValues[i], 24L) : Math.floorMod(fieldValues[i], 60L);
            }
        };
    }

    /**
     * Returns a kernel that applies {@code function} to epoch days. A batch usually spans few days, and then each day
     * is computed once.
     */
    static Kernel createDayKernel(LongUnaryOperator function) {
        return (arguments, result) -> {
            long[] days = ((LongVector) arguments[0]).values();
            long[] values = ((LongVector) result).values();
            int rowCount = result.size();
            int minDay = Integer.MAX_VALUE;
            int maxDay = Integer.MIN_VALUE;
            for (int i = 0; i < rowCount; i++) {
                if (!result.isNull(i)) {
                    minDay = Math.min(minDay, (int) days[i]);
                    maxDay = Math.max(maxDay, (int) days[i]);
                }
            }
            if ((long) maxDay - minDay >= rowCount || maxDay < minDay) {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = result.isNull(i) ? 0 : function.applyAsLong(days[i]);
                }
                return;
            }
            long[] lookupTable =
                    LongStream.rangeClosed(minDay, maxDay).map(function).toArray();
            for (int i = 0; i < rowCount; i++) {
                values[i] = result.isNull(i) ? 0 : lookupTable[(int) days[i] - minDay];
            }
        };
    }

    private static Expression bindTruncateInZone(CallBinding call, DatePart field) {
        return ZonedTruncation.bind(
                call,
                call.getArgument(1),
                call.getArgument(2),
                field.isPartOfDate(),
                wallClock -> call.bindFunction("date_trunc", call.getArgument(0), wallClock));
    }

    private static Expression bindTruncate(CallBinding call, DatePart field) {
        if (call.getArgumentType(1).kind() == Kind.INTERVAL) {
            return call.bindRowFunction(
                    DataType.INTERVAL, call.arguments(), values -> field.truncate((Interval) values[1]));
        }
        ExpressionBinder binder = call.binder();
        DataType inputType = call.getArgumentType(1);
        Expression time = getWallClockArgument(call, 1);
        DataType type = time.type();
        FunctionId id = FunctionId.of("date_trunc", field, binder.getZone());
        String displayFormat = "date_trunc('" + field.name().toLowerCase(Locale.ROOT) + "', %s)";
        long nanos = field == DatePart.ISOYEAR ? 0 : field.toInterval().nanos();
        if (field.isPartOfDate()) {
            Expression date =
                    binder.bindCast(inputType.kind() == Kind.DATE ? call.getArgument(1) : time, DataType.DATE);
            Expression firstDay = field == DatePart.DAY
                    ? date
                    : InfinityGuard.apply(
                            new BoundScalarFunction(id, displayFormat, DataType.DATE, createDayKernel(field::truncate))
                                    .withMonotonicTraitIf(true),
                            date);
            return binder.bindCast(firstDay, inputType.kind() == Kind.TIMESTAMP_TZ ? inputType : type);
        } else if (inputType.kind() == Kind.TIMESTAMP_TZ || field.compareTo(DatePart.SECOND) > 0) {
            // Converting to wall-clock time would make an instant in a repeated hour ambiguous.
            ChronoUnit unit = ChronoUnit.valueOf(field.name().replaceFirst("(?<=.)SECOND", "") + "S");
            Expression value = inputType.isTimestamp() ? call.getArgument(1) : time;
            Kernel kernel = RowWiseKernel.createKernel(
                    List.of(value),
                    value.type(),
                    values -> values[0] instanceof Instant instant
                            ? ZonedTruncation.findPeriodStart(
                                    LocalDateTime.ofInstant(instant, binder.getZone())
                                            .truncatedTo(unit),
                                    instant,
                                    binder.getZone())
                            : ((LocalDateTime) values[0]).truncatedTo(unit));
            return InfinityGuard.apply(new BoundScalarFunction(id, displayFormat, value.type(), kernel), value);
        }
        long seconds = nanos / 1_000_000_000;
        Kernel kernel = (arguments, result) -> {
            TimestampScaling.floorDivide((LongVector) arguments[0], type.scale(), seconds, (LongVector) result);
            TimestampScaling.multiply((LongVector) result, seconds, type, (LongVector) result);
        };
        return InfinityGuard.apply(
                new BoundScalarFunction(id, displayFormat, type, kernel).withMonotonicTraitIf(true), time);
    }
}

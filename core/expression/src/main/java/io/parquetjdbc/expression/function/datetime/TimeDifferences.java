package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DATE;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.InfinityGuard;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TemporalKernels;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;

/** The functions that count units between two times. Each takes the unit, the start and the end. */
public final class TimeDifferences implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "date_diff, datediff(part, start, end)",
                call -> DateTimeFunctions.bindField(call, field -> bindBoundaryCount(call, field)));
        registry.defineFunction(
                "timestampdiff, date_sub, datesub(part, start, end)",
                call -> DateTimeFunctions.bindField(call, field -> bindCompleteUnitCount(call, field)));
    }

    /** DuckDB accepts any part, and counts the unit by which that part advances. */
    private static DatePart getUnit(DatePart field) {
        return switch (field) {
            case DOW, ISODOW, DOY -> DatePart.DAY;
            case ISOYEAR -> DatePart.YEAR;
            case EPOCH -> DatePart.SECOND;
            default -> field;
        };
    }

    /** Returns the start and the end, as instants if either is one. A TIME is combined with a fixed date. */
    private static List<Expression> getEndpoints(CallBinding call) {
        boolean hasInstant = call.getArgumentType(1).kind() == Kind.TIMESTAMP_TZ
                || call.getArgumentType(2).kind() == Kind.TIMESTAMP_TZ;
        boolean hasTimeOfDay = call.getArgumentType(1).kind() == Kind.TIME
                || call.getArgumentType(2).kind() == Kind.TIME;
        return List.of(getEndpoint(call, 1, hasInstant, hasTimeOfDay), getEndpoint(call, 2, hasInstant, hasTimeOfDay));
    }

    private static Expression getEndpoint(CallBinding call, int index, boolean isInstant, boolean isTimeOfDay) {
        if (isTimeOfDay) {
            return call.bindFunction("+", Literals.of(LocalDate.EPOCH), call.coerceTo(index, DataType.TIME));
        } else if (isInstant) {
            return call.coerceTo(
                    index,
                    DataType.timestampTz(Math.max(6, call.getArgumentType(index).scale())));
        }
        return call.getArgumentType(index).kind() == Kind.DATE
                ? call.getArgument(index)
                : DateTimeFunctions.getWallClockArgument(call, index);
    }

    /** As in DuckDB, a week is seven days from any weekday, and a century starts with a year that ends in 00. */
    private static Expression bindBoundaryCount(CallBinding call, DatePart field) {
        List<Expression> endpoints = getEndpoints(call);
        DatePart unit = getUnit(field);
        if (unit.compareTo(DatePart.YEAR) <= 0) {
            String yearFunction = field == DatePart.ISOYEAR ? "isoyear" : "year";
            Expression years = Literals.of(unit.toInterval().months() / 12L);
            return call.bindFunction(
                    "-",
                    call.bindFunction("/", call.bindFunction(yearFunction, endpoints.get(1)), years),
                    call.bindFunction("/", call.bindFunction(yearFunction, endpoints.get(0)), years));
        } else if (unit == DatePart.DAY || unit == DatePart.WEEK) {
            List<Expression> arguments = List.of(
                    call.coerceTo(0, DataType.VARCHAR),
                    call.binder().bindCast(endpoints.get(0), DATE),
                    call.binder().bindCast(endpoints.get(1), DATE));
            long days = unit.toInterval().days();
            Kernel kernel = (vectors, result) -> TemporalKernels.countDayPeriods(vectors, days, (LongVector) result);
            return call.bindKernel(BIGINT, arguments, InfinityGuard.wrapKernel(kernel, arguments, BIGINT));
        }
        Expression unitName = Literals.of(unit.name());
        return call.bindFunction(
                "timestampdiff",
                unitName,
                call.bindFunction("date_trunc", unitName, endpoints.get(0)),
                call.bindFunction("date_trunc", unitName, endpoints.get(1)));
    }

    private static Expression bindCompleteUnitCount(CallBinding call, DatePart field) {
        List<Expression> endpoints = getEndpoints(call);
        DatePart unit = getUnit(field);
        DataType startType = endpoints.get(0).type();
        int scale = Math.max(
                unit == DatePart.NANOSECOND ? 9 : 6,
                Math.max(startType.scale(), endpoints.get(1).type().scale()));
        DataType type = unit.isPartOfDate() || startType.kind() != Kind.TIMESTAMP_TZ
                ? DataType.timestamp(scale)
                : DataType.timestampTz(scale);
        List<Expression> arguments = List.of(
                call.coerceTo(0, DataType.VARCHAR),
                call.binder().bindCast(endpoints.get(0), type),
                call.binder().bindCast(endpoints.get(1), type));
        int months = unit.toInterval().months();
        if (months > 0 && !call.name().equals("timestampdiff")) {
            return DateTimeFunctions.bindFiniteRowFunction(
                    call,
                    BIGINT,
                    arguments,
                    values -> countMonths((LocalDateTime) values[1], (LocalDateTime) values[2]) / months);
        }
        long period = (unit.toInterval().days() * Values.NANOS_PER_DAY
                        + unit.toInterval().nanos())
                / Values.powerOfTen(9 - type.scale());
        Kernel kernel = Kernel.withFallback(
                (vectors, result) ->
                        period > 0 && TemporalKernels.tryCountPeriods(vectors, period, (LongVector) result),
                RowWiseKernel.createKernel(
                        arguments,
                        BIGINT,
                        values -> unit.countUnitsBetween((Temporal) values[1], (Temporal) values[2])));
        return call.bindKernel(BIGINT, arguments, InfinityGuard.wrapKernel(kernel, arguments, BIGINT));
    }

    /** In DuckDB, the last day of a shorter month completes a month that started on a later day. */
    private static long countMonths(LocalDateTime start, LocalDateTime end) {
        if (start.isAfter(end)) {
            return -countMonths(end, start);
        }
        long months = YearMonth.from(start).until(YearMonth.from(end), ChronoUnit.MONTHS);
        return start.plusMonths(months).isAfter(end) ? months - 1 : months;
    }
}

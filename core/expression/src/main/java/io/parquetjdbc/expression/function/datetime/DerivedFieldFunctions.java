package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DATE;
import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.InfinityGuard;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import java.time.LocalDate;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The fields of a date or time that are computed from others, and are not units for intervals or truncation. */
public final class DerivedFieldFunctions implements FunctionGroup {
    /** The names that {@code date_part} takes too. */
    static final String FIELD_NAMES = " era julian yearweek timezone timezone_hour timezone_minute ";

    private static final double JULIAN_DAY_OF_EPOCH = 2_440_588;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "era, julian, yearweek, timezone_hour, timezone_minute(time)",
                call -> bindField(call, call.name(), call.getArgument(0)));
        registry.defineFunction(
                "last_day(date)",
                call -> bindDayFunction(call, DATE, day -> {
                    LocalDate date = LocalDate.ofEpochDay(day);
                    return day + date.lengthOfMonth() - date.getDayOfMonth();
                }));
        registry.defineFunction(
                "days_in_month(date)",
                call -> bindDayFunction(
                        call, BIGINT, day -> LocalDate.ofEpochDay(day).lengthOfMonth()));
        registry.defineFunction("dayname(date)", call -> bindName(call, "isodow", TimePattern.WEEKDAYS));
        registry.defineFunction("monthname(date)", call -> bindName(call, "month", TimePattern.MONTHS));
    }

    static Expression bindField(CallBinding call, String field, Expression time) {
        CallBinding fieldCall = call.withName(field).withArguments(time);
        return switch (field) {
            case "era" ->
                bindDayFunction(
                        fieldCall,
                        BIGINT,
                        day -> LocalDate.ofEpochDay(day).getEra().getValue());
            case "yearweek" ->
                bindDayFunction(fieldCall, BIGINT, day -> {
                    long year = DatePart.ISOYEAR.extractFrom(day);
                    return 100 * year + (year > 0 ? 1 : -1) * DatePart.WEEK.extractFrom(day);
                });
            case "julian" -> {
                Expression days = call.bindFunction(
                        "/",
                        call.binder().bindCast(bindWallClockEpoch(fieldCall), DOUBLE),
                        Literals.of(Values.SECONDS_PER_DAY));
                yield call.bindFunction("+", days, Literals.of(JULIAN_DAY_OF_EPOCH));
            }
            case "timezone_hour" -> call.bindFunction("/", bindOffsetSeconds(fieldCall), Literals.of(3600L));
            case "timezone_minute" ->
                call.bindFunction(
                        "%", call.bindFunction("/", bindOffsetSeconds(fieldCall), Literals.of(60L)), Literals.of(60L));
            default -> bindOffsetSeconds(fieldCall);
        };
    }

    private static Expression bindWallClockEpoch(CallBinding call) {
        return call.bindFunction("epoch", DateTimeFunctions.getWallClockArgument(call, 0));
    }

    private static Expression bindOffsetSeconds(CallBinding call) {
        return call.binder()
                .bindCast(
                        call.bindFunction(
                                "-", bindWallClockEpoch(call), call.bindFunction("epoch", call.getArgument(0))),
                        BIGINT);
    }

    private static Expression bindDayFunction(CallBinding call, DataType type, LongUnaryOperator function) {
        List<Expression> date = List.of(DateTimeFunctions.getDateArgument(call, 0));
        return call.bindKernel(
                type, date, InfinityGuard.wrapKernel(DateTimeFunctions.createDayKernel(function), date, type));
    }

    private static Expression bindName(CallBinding call, String field, List<String> names) {
        return call.bindFunction(
                "element_at", Literals.of(names), call.bindFunction(field, DateTimeFunctions.getDateArgument(call, 0)));
    }
}

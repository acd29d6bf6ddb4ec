package io.parquetjdbc.expression.function.datetime;

import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.INTERVAL;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that make an interval, or move time between its months, days and hours. */
public final class IntervalFunctions implements FunctionGroup {
    private static final int DAYS_PER_MONTH = 30;
    private static final List<DatePart> PARAMETER_UNITS = List.of(
            DatePart.YEAR,
            DatePart.MONTH,
            DatePart.WEEK,
            DatePart.DAY,
            DatePart.HOUR,
            DatePart.MINUTE,
            DatePart.SECOND);

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "to_millennia, to_centuries, to_decades, to_years, to_quarters, to_months, to_weeks, to_days, to_hours, to_minutes, to_seconds, to_milliseconds, to_microseconds(number)",
                call -> bindUnitInterval(call, DatePart.of(call.name().substring("to_".length())), 0));
        registry.defineFunction("make_interval([years, months, weeks, days, hours, mins, secs])", call -> {
            Expression sum = Literals.of(new Interval(0, 0, 0));
            for (int i = 0; i < call.getArgumentCount(); i++) {
                // An argument that a call with named arguments omits arrives as an untyped NULL.
                if (call.getArgumentType(i).kind() != Kind.NULL) {
                    sum = call.bindFunction("+", sum, bindUnitInterval(call, PARAMETER_UNITS.get(i), i));
                }
            }
            return sum;
        });
        defineMapping(registry, "justify_hours", IntervalFunctions::justifyHours);
        defineMapping(registry, "justify_days", IntervalFunctions::justifyDays);
        defineMapping(registry, "justify_interval", interval -> {
            Interval inDays = justifyHours(new Interval(
                    0, Math.toIntExact((long) DAYS_PER_MONTH * interval.months() + interval.days()), interval.nanos()));
            return justifyDays(inDays);
        });
        defineMapping(registry, "normalized_interval", interval -> {
            long days = interval.days() + Math.floorDiv(interval.nanos(), Values.NANOS_PER_DAY);
            return new Interval(
                    Math.toIntExact(interval.months() + Math.floorDiv(days, DAYS_PER_MONTH)),
                    Math.floorMod(days, DAYS_PER_MONTH),
                    Math.floorMod(interval.nanos(), Values.NANOS_PER_DAY));
        });
        registry.defineFunction(
                "ago(interval)", call -> call.bindFunction("-", call.bindFunction("now"), call.coerceTo(0, INTERVAL)));
    }

    private static void defineMapping(FunctionRegistry registry, String name, UnaryOperator<Interval> mapping) {
        registry.defineFunction(
                name + "(interval)", INTERVAL, List.of(INTERVAL), values -> mapping.apply((Interval) values[0]));
    }

    static Expression bindUnitInterval(CallBinding call, DatePart unit, int countIndex) {
        return call.bindFunction("*", Literals.of(unit.toInterval()), call.coerceTo(countIndex, DOUBLE));
    }

    private static Interval justifyHours(Interval interval) {
        long days = carry(interval.days(), interval.nanos(), Values.NANOS_PER_DAY);
        return new Interval(
                interval.months(),
                Math.toIntExact(days),
                interval.nanos() - (days - interval.days()) * Values.NANOS_PER_DAY);
    }

    private static Interval justifyDays(Interval interval) {
        long months = carry(interval.months(), interval.days(), DAYS_PER_MONTH);
        return new Interval(
                Math.toIntExact(months),
                (int) (interval.days() - (months - interval.months()) * DAYS_PER_MONTH),
                interval.nanos());
    }

    /** Returns the number of whole large units in {@code large} plus {@code small}, such that the rest has the same sign. */
    private static long carry(long large, long small, long smallPerLarge) {
        long whole = large + small / smallPerLarge;
        int restSign = Long.signum(small % smallPerLarge);
        return Long.signum(whole) == -restSign ? whole + restSign : whole;
    }
}

package io.parquetjdbc.expression.function.operator;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.math.BigInteger;
import java.util.List;

/** OVERLAPS, {@code CEIL(time TO unit)}, and the rounding in a cast such as {@code t::timestamp(0)}. */
public final class TemporalOperators implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineOperator(
                "overlaps",
                4,
                4,
                call -> call.bindFunction(
                        "periods overlap",
                        call.getArgument(0),
                        bindPeriodEnd(call, 0),
                        call.getArgument(2),
                        bindPeriodEnd(call, 2)));
        registry.defineOperator("periods overlap", 4, 4, TemporalOperators::bindOverlap);
        registry.defineOperator("ceil to", 2, 2, TemporalOperators::bindCeiling);
        registry.defineOperator("round seconds", 2, 2, TemporalOperators::bindRounding);
    }

    /** The second value of a period is its end or its length. */
    private static Expression bindPeriodEnd(CallBinding call, int startIndex) {
        Expression end = call.getArgument(startIndex + 1);
        return end.type().kind() == Kind.INTERVAL ? call.bindFunction("+", call.getArgument(startIndex), end) : end;
    }

    /** The SQL standard's definition: the bounds may be in either order, and a period includes its start but not its end. */
    private static Expression bindOverlap(CallBinding call) {
        Expression firstStart = call.bindFunction("least", call.getArgument(0), call.getArgument(1));
        Expression firstEnd = bindUpperBound(call, 0);
        Expression secondStart = call.bindFunction("least", call.getArgument(2), call.getArgument(3));
        Expression secondEnd = bindUpperBound(call, 2);
        return call.bindFunction(
                "or",
                bindStartsWithin(call, firstStart, firstEnd, secondStart, secondEnd),
                bindStartsWithin(call, secondStart, secondEnd, firstStart, firstEnd),
                call.bindFunction(
                        "and",
                        call.bindFunction("=", firstStart, secondStart),
                        call.bindFunction(
                                "or",
                                call.bindFunction("=", firstEnd, secondEnd),
                                call.bindFunction("<>", firstEnd, secondEnd))));
    }

    /** Unlike {@code greatest}, this is NULL if either bound is. */
    private static Expression bindUpperBound(CallBinding call, int startIndex) {
        Expression start = call.getArgument(startIndex);
        Expression end = call.getArgument(startIndex + 1);
        return call.binder()
                .bindCase(
                        List.of(call.bindFunction("<=", start, end), call.bindFunction(">", start, end)),
                        List.of(end, start, Literals.of(null)));
    }

    private static Expression bindStartsWithin(
            CallBinding call, Expression start, Expression end, Expression otherStart, Expression otherEnd) {
        return call.bindFunction(
                "and",
                call.bindFunction(">", start, otherStart),
                call.bindFunction(
                        "or", call.bindFunction("<", start, otherEnd), call.bindFunction("<", end, otherEnd)));
    }

    /** Rounds a time or timestamp to a constant number of fractional digits. */
    private static Expression bindRounding(CallBinding call) {
        DataType type = call.getArgumentType(0);
        long digits = (Long) requireNonNull(call.getConstantArgument(1, DataType.BIGINT));
        long unit = Values.powerOfTen(type.scale() - Math.clamp(digits, 0, type.scale()));
        Kernel kernel = (arguments, result) -> {
            LongVector times = (LongVector) arguments[0];
            LongVector rounded = (LongVector) result;
            for (int row = 0; row < result.size(); row++) {
                long value = times.values()[row];
                if (result.isNull(row) || InfiniteTimes.getSign(type, times, row) != 0) {
                    rounded.set(row, times.high(row), value);
                } else if (times.fitsLong(row) && value > Long.MIN_VALUE + unit && value < Long.MAX_VALUE - unit) {
                    value = Math.floorDiv(value + unit / 2, unit) * unit;
                    rounded.set(row, value >> 63, value);
                } else {
                    BigInteger shifted = times.bigInteger(row).add(BigInteger.valueOf(unit / 2));
                    rounded.set(row, shifted.subtract(shifted.mod(BigInteger.valueOf(unit))));
                }
            }
        };
        return call.bindKernel(type, call.arguments(), kernel);
    }

    private static Expression bindCeiling(CallBinding call) {
        Expression time = call.getArgument(1);
        Expression floor = call.bindFunction("date_trunc", call.getArgument(0), time);
        Expression unit = call.binder()
                .bindCast(Literals.of("1 " + call.getConstantArgument(0, DataType.VARCHAR)), DataType.INTERVAL);
        Expression next = call.binder().bindCast(call.bindFunction("+", floor, unit), floor.type());
        return call.binder().bindCase(List.of(call.bindFunction("=", floor, time)), List.of(floor, next));
    }
}

package io.parquetjdbc.expression.function.list;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTERVAL;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.IntervalArithmetic;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.ValueComparator;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Interval;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that make a list of evenly spaced numbers or timestamps. */
public final class SeriesFunctions implements FunctionGroup {
    /** The maximum length of a series as a list value. In FROM, a series of constant integers is streamed and has no limit. */
    private static final long MAX_LENGTH = Math.min(5_000_000, 4 * InputSizeLimit.VALUE_ITEMS.getMax());

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("generate_series, range([start, ]stop[, step])", SeriesFunctions::bindSeries);
    }

    /** The stop value is inclusive for {@code generate_series}, and exclusive for {@code range}. */
    private static Expression bindSeries(CallBinding call) {
        List<Expression> bounds = call.getArgumentCount() == 1
                ? List.of(Literals.of(0L), call.getArgument(0))
                : call.arguments().subList(0, 2);
        DataType boundType = ExpressionBinder.getCommonType(bounds);
        boolean isTemporal = TypeCoercion.isPointInTime(boundType)
                || (call.getArgumentCount() == 3 && call.getArgumentType(2).kind() == Kind.INTERVAL);
        boolean includesStop = !call.name().equals("range");
        CallBinding normalizedCall = call.withArguments(
                bounds.get(0),
                bounds.get(1),
                call.coerceOrDefault(2, isTemporal ? new Interval(0, 1, 0) : (Object) 1L));
        if (!isTemporal) {
            return call.bindRowLoop(
                    DataType.array(BIGINT),
                    normalizedCall.coerceTo(BIGINT, BIGINT, BIGINT),
                    (arguments, result) -> row -> writeIntegers(arguments, row, includesStop, (ListVector) result));
        }
        DataType type = boundType.isTimestamp() ? boundType : DataType.timestamp(6);
        return call.bindRowFunction(
                DataType.array(type),
                normalizedCall.coerceTo(type, type, INTERVAL),
                values ->
                        listTimestamps(values, includesStop, type, call.binder().getZone()));
    }

    private static void writeIntegers(FlatVector[] arguments, int row, boolean includesStop, ListVector result) {
        long start = ((LongVector) arguments[0]).values()[row];
        long stop = ((LongVector) arguments[1]).values()[row];
        long step = ((LongVector) arguments[2]).values()[row];
        checkSeries(step != 0);
        long length = 0;
        if (start == stop ? includesStop : (start < stop) == (step > 0)) {
            // The distance and the step's magnitude are unsigned.
            long distance = (step > 0 ? stop - start : start - stop) - (includesStop ? 0 : 1);
            long lastIndex = Long.divideUnsigned(distance, step > 0 ? step : -step);
            checkSeries(Long.compareUnsigned(lastIndex, MAX_LENGTH) < 0);
            length = lastIndex + 1;
        }
        int first = result.elements().extend((int) length);
        long[] values = ((LongVector) result.elements()).values();
        for (int i = 0; i < length; i++) {
            values[first + i] = start + i * step;
        }
        result.starts()[row] = first;
        result.lengths()[row] = (int) length;
    }

    private static List<Object> listTimestamps(Object[] arguments, boolean includesStop, DataType type, ZoneId zone) {
        if (InfiniteTimes.getSign(arguments[0]) != 0 || InfiniteTimes.getSign(arguments[1]) != 0) {
            throw CallBinding.createInvalidArgumentError("A series cannot have an infinite start or stop");
        }
        UnaryOperator<Object> successor =
                value -> IntervalArithmetic.addInterval(value, (Interval) arguments[2], type, zone);
        int direction = Integer.signum(ValueComparator.compare(successor.apply(arguments[0]), arguments[0]));
        checkSeries(direction != 0);
        List<Object> elements = new ArrayList<>();
        for (Object value = arguments[0];
                direction * ValueComparator.compare(value, arguments[1]) < (includesStop ? 1 : 0);
                value = successor.apply(value)) {
            elements.add(value);
            checkSeries(elements.size() <= MAX_LENGTH);
        }
        return elements;
    }

    private static void checkSeries(boolean isValid) {
        if (!isValid) {
            throw CallBinding.createInvalidArgumentError(
                    "A series needs a step other than zero, and as a list may have at most " + MAX_LENGTH + " values");
        }
    }
}

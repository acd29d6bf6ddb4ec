package io.parquetjdbc.expression.function.math;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** The less common functions of numbers: floored division, the bits of a double, buckets, and operators by name. */
public final class NumberFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("atan2(y, x)", call -> bindBinaryFunction(call, Math::atan2));
        registry.defineFunction("nextafter(x, y)", call -> bindBinaryFunction(call, Math::nextAfter));
        registry.defineFunction(
                "fdiv(x, y)",
                call -> call.bindFunction("floor", call.binder().bindCall("/", call.coerceTo(DOUBLE, DOUBLE))));
        registry.defineFunction(
                "fmod(x, y)",
                call -> call.bindFunction(
                        "-",
                        call.coerceTo(0, DOUBLE),
                        call.bindFunction(
                                "*", call.getArgument(1), call.binder().bindCall("fdiv", call.arguments()))));
        registry.defineFunction(
                "even(x)",
                call -> MathFunctions.bindDoubleFunction(call, x -> Math.copySign(2 * Math.ceil(Math.abs(x) / 2), x)));
        registry.defineFunction(
                "signbit(x)",
                call -> call.bindRowLoop(
                        BOOLEAN,
                        call.coerceTo(DOUBLE),
                        (arguments, result) -> row -> ((LongVector) result).values()[row] =
                                Double.doubleToLongBits(getDouble(arguments[0], row)) >>> 63));
        registry.defineFunction("width_bucket(x, low or thresholds[, high, count])", NumberFunctions::bindWidthBucket);
        registry.defineFunction("add, subtract, multiply, divide(x, y)", call -> {
            String symbol = switch (call.name()) {
                case "add" -> "+";
                case "subtract" -> "-";
                case "multiply" -> "*";
                default -> "/";
            };
            return call.binder().bindCall(symbol, call.arguments());
        });
        registry.defineFunction("to_number(text, format)", NumberFormatFunctions::bindParse);
    }

    private static double getDouble(FlatVector numbers, int row) {
        return ((DoubleVector) numbers).values()[row];
    }

    private static Expression bindBinaryFunction(CallBinding call, DoubleBinaryOperator function) {
        return call.bindRowLoop(
                DOUBLE,
                call.coerceTo(DOUBLE, DOUBLE),
                (arguments, result) -> row -> ((DoubleVector) result).values()[row] =
                        function.applyAsDouble(getDouble(arguments[0], row), getDouble(arguments[1], row)));
    }

    /** Binds the number of the ascending thresholds that are at most the value. */
    private static Expression bindThresholdBucket(CallBinding call) {
        DataType type = TypeCoercion.getCommonElementType(call.getNestedArgument(1, Kind.ARRAY), call.getArgument(0));
        List<Expression> operands = List.of(
                call.binder().bindCast(call.getArgument(0), type),
                call.binder().bindCast(call.getArgument(1), DataType.array(type)));
        return call.bindRowLoop(BIGINT, operands, (arguments, result) -> row -> {
            ListVector thresholds = (ListVector) arguments[1];
            int low = 0;
            for (int high = thresholds.lengths()[row]; low < high; ) {
                int middle = (low + high) >>> 1;
                if (thresholds.elements().isNull(thresholds.starts()[row] + middle)) {
                    throw CallBinding.createInvalidArgumentError("The thresholds of width_bucket cannot contain NULL");
                } else if (arguments[0].compare(
                                row, thresholds.elements(), thresholds.starts()[row] + middle)
                        >= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            ((LongVector) result).values()[row] = low;
        });
    }

    /** Decimals are bucketed exactly: as doubles, a value on a boundary can fall into the bucket below it. */
    private static Expression bindWidthBucket(CallBinding call) {
        if (call.getArgumentCount() == 2) {
            return bindThresholdBucket(call);
        } else if (call.getArgumentCount() == 3) {
            throw call.createTypeMismatchError();
        }
        List<Expression> numbers = call.arguments().subList(0, 3);
        if (numbers.stream().allMatch(number -> number.type().isExactNumber())
                && numbers.stream().anyMatch(number -> number.type().kind() == Kind.DECIMAL)) {
            return call.bindRowFunction(
                    BIGINT,
                    List.of(call.getArgument(0), call.getArgument(1), call.getArgument(2), call.coerceTo(3, BIGINT)),
                    values -> findExactBucket(
                            ValueCasts.toBigDecimal(values[0]),
                            ValueCasts.toBigDecimal(values[1]),
                            ValueCasts.toBigDecimal(values[2]),
                            (Long) values[3]));
        }
        return call.bindRowLoop(
                BIGINT,
                call.coerceTo(DOUBLE, DOUBLE, DOUBLE, BIGINT),
                (arguments, result) -> row -> ((LongVector) result).values()[row] = findBucket(
                        getDouble(arguments[0], row),
                        getDouble(arguments[1], row),
                        getDouble(arguments[2], row),
                        ((LongVector) arguments[3]).values()[row]));
    }

    private static long findExactBucket(BigDecimal value, BigDecimal low, BigDecimal high, long count) {
        if (count < 1 || low.compareTo(high) == 0) {
            throw createBucketError();
        }
        BigDecimal bucketCount = BigDecimal.valueOf(count);
        BigDecimal index = value.subtract(low).multiply(bucketCount).divide(high.subtract(low), 0, RoundingMode.FLOOR);
        return (Long) ValueCasts.toExactNumber(
                index.min(bucketCount).add(BigDecimal.ONE).max(BigDecimal.ZERO), BIGINT, RoundingMode.DOWN);
    }

    private static ParquetException createBucketError() {
        return CallBinding.createInvalidArgumentError(
                "width_bucket needs a number, two different finite bounds, and a positive count");
    }

    private static long findBucket(double value, double low, double high, long count) {
        if (count < 1 || low == high || !Double.isFinite(high - low) || Double.isNaN(value)) {
            throw createBucketError();
        } else if (low < high ? value < low : value > low) {
            return 0;
        } else if (low < high ? value >= high : value <= high) {
            return Math.addExact(count, 1);
        }
        // Multiplying first is exact on integer boundaries, but may overflow. Rounding may reach count for a value near
        // high.
        double product = (value - low) * (double) count;
        double index =
                Double.isFinite(product) ? product / (high - low) : (value - low) / (high - low) * (double) count;
        return Math.min((long) index, count - 1) + 1;
    }
}

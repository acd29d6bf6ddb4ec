package io.parquetjdbc.expression.function.math;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.DOUBLE;
import static io.parquetjdbc.type.DataType.INTEGER;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.DecimalTypes;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.ArithmeticFunctions;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ConditionalFunctions;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.OverflowChecks;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.FloatFormatter;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Rounding, signs, powers and logarithms. */
public final class MathFunctions implements FunctionGroup {
    /**
     * Rounding a double to more digits than this has no effect, and rounding it to fewer than the negated value returns
     * zero.
     */
    private static final int MAX_DIGITS = 400;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("abs(x)", MathFunctions::bindAbs);
        registry.defineFunction(
                "sign(x)",
                call -> call.binder().bindCast(bindDoubleFunction(call, MathFunctions::computeSign), INTEGER));
        registry.defineFunction(
                "round(x[, digits])", call -> bindRound(call, RoundingMode.HALF_UP, MathFunctions::roundHalfAway));
        registry.defineFunction(
                "trunc, truncate(x[, digits])",
                call -> bindRound(call, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x)));
        registry.defineFunction(
                "round_even, roundbankers(x[, digits])", call -> bindRound(call, RoundingMode.HALF_EVEN, Math::rint));
        registry.defineFunction("floor(x)", call -> bindRound(call, RoundingMode.FLOOR, Math::floor));
        registry.defineFunction("ceil, ceiling(x)", call -> bindRound(call, RoundingMode.CEILING, Math::ceil));
        registry.defineFunction("mod(x, y)", call -> call.binder().bindCall("%", call.arguments()));
        registry.defineFunction("div(x, y)", ArithmeticFunctions::bindTruncatedQuotient);
        registry.defineFunction(
                "sqrt, cbrt, exp, ln, log2, log10, degrees, radians(x)",
                call -> bindDoubleFunction(call, getDoubleFunction(call.name())));
        registry.defineFunction(
                "sin, cos, tan, cot, asin, acos, atan, sinh, cosh, tanh(x)",
                call -> bindDoubleFunction(call, getDoubleFunction(call.name())));
        registry.defineFunction(
                "log([base, ]x)",
                call -> call.getArgumentCount() == 2
                        ? call.bindFunction(
                                "/",
                                call.bindFunction("log10", call.getArgument(1)),
                                call.bindFunction("log10", call.getArgument(0)))
                        : call.binder().bindCall("log10", call.arguments()));
        registry.defineFunction("power, pow(x, y)", MathFunctions::bindPower);
        registry.defineOperator("^", 2, 2, call -> call.binder().bindCall("power", call.arguments()));
        registry.defineFunction("pi()", call -> Literals.of(Math.PI));
        registry.defineFunction("random, rand()", MathFunctions::bindRandom);
        registry.defineFunction(
                "isnan(x)", call -> call.bindFunction("=", call.coerceTo(0, DOUBLE), Literals.of(Double.NaN)));
        registry.defineFunction("isinf(x)", MathFunctions::bindIsInfinite);
        registry.defineFunction("isfinite(x)", MathFunctions::bindIsFinite);
        registry.defineFunction("factorial(n)", BIGINT, List.of(BIGINT), values -> computeFactorial((Long) values[0]));
        registry.defineFunction("bit_count(n)", call -> {
            // A negative number has the bits of its own type.
            Expression mask = Literals.of(
                    call.getArgumentType(0).isInteger()
                            ? 2 * OverflowChecks.getMaxValue(call.getArgumentType(0)) + 1
                            : -1L);
            Expression count = bindIntegerFunction(
                    call.withArguments(call.getArgument(0), mask), (n, bits) -> Long.bitCount(n & bits));
            return call.binder().bindCast(count, INTEGER);
        });
        registry.defineFunction(
                "gcd, greatest_common_divisor(m, n)", call -> bindIntegerFunction(call, MathFunctions::computeGcd));
        registry.defineFunction(
                "lcm, least_common_multiple(m, n)",
                call -> bindIntegerFunction(
                        call, (m, n) -> m == 0 ? 0 : Math.absExact(Math.multiplyExact(m / computeGcd(m, n), n))));
        registry.defineFunction("xor(m, n)", call -> bindIntegerFunction(call, (m, n) -> m ^ n));
        registry.defineOperator("&", 2, 2, call -> bindIntegerFunction(call, (m, n) -> m & n));
        registry.defineOperator("|", 2, 2, call -> bindIntegerFunction(call, (m, n) -> m | n));
        registry.defineOperator(
                "<<",
                2,
                2,
                call -> bindIntegerFunction(call, (m, n) -> shiftLeft(m, Math.clamp(n, -Long.SIZE, Long.SIZE))));
        registry.defineOperator(
                ">>",
                2,
                2,
                call -> bindIntegerFunction(call, (m, n) -> shiftLeft(m, -Math.clamp(n, -Long.SIZE, Long.SIZE))));
    }

    /** A negative {@code distance} shifts to the right. Throws {@link ArithmeticException} on overflow. */
    private static long shiftLeft(long value, int distance) {
        if (distance <= 0 || value == 0) {
            return value >> Math.min(Long.SIZE - 1, -distance);
        } else if (distance == Long.SIZE || value << distance >> distance != value) {
            throw new ArithmeticException();
        }
        return value << distance;
    }

    private static Expression bindIsInfinite(CallBinding call) {
        return call.getArgumentType(0).isDateOrTimestamp()
                ? ConditionalFunctions.bindNot(bindIsFinite(call))
                : call.bindFunction(
                        "=", call.bindFunction("abs", call.coerceTo(0, DOUBLE)), Literals.of(Double.POSITIVE_INFINITY));
    }

    private static Expression bindIsFinite(CallBinding call) {
        DataType type = call.getArgumentType(0);
        if (type.isDateOrTimestamp()) {
            return call.bindFunction(
                    "and",
                    call.bindFunction(">", call.getArgument(0), new Literal(InfiniteTimes.getValue(type, -1), type)),
                    call.bindFunction("<", call.getArgument(0), new Literal(InfiniteTimes.getValue(type, 1), type)));
        }
        return call.bindFunction(
                "<", call.bindFunction("abs", call.coerceTo(0, DOUBLE)), Literals.of(Double.POSITIVE_INFINITY));
    }

    /** Unlike {@link Math#signum}, returns 0 for NaN. */
    private static double computeSign(double value) {
        if (value > 0) {
            return 1;
        }
        return value < 0 ? -1 : 0;
    }

    private static long computeFactorial(long n) {
        if (n < 0) {
            throw CallBinding.createInvalidArgumentError("The factorial of the negative number " + n + " is undefined");
        }
        return LongStream.rangeClosed(2, n).reduce(1, Math::multiplyExact);
    }

    private static DoubleUnaryOperator getDoubleFunction(String name) {
        return switch (name) {
            case "sqrt" -> Math::sqrt;
            case "cbrt" -> Math::cbrt;
            case "exp" -> Math::exp;
            case "ln" -> Math::log;
            case "log2" ->
                x -> x == Math.scalb(1.0, Math.getExponent(x)) && Double.isFinite(x)
                        ? Math.getExponent(x)
                        : Math.log(x) / Math.log(2);
            case "log10" -> Math::log10;
            case "degrees" -> Math::toDegrees;
            case "radians" -> Math::toRadians;
            case "sin" -> Math::sin;
            case "cos" -> Math::cos;
            case "tan" -> Math::tan;
            case "cot" -> x -> 1 / Math.tan(x);
            case "asin" -> Math::asin;
            case "acos" -> Math::acos;
            case "atan" -> Math::atan;
            case "sinh" -> Math::sinh;
            case "cosh" -> Math::cosh;
            default -> Math::tanh;
        };
    }

    private static Expression bindIntegerFunction(CallBinding call, LongBinaryOperator function) {
        return call.bindKernel(BIGINT, call.coerceTo(BIGINT, BIGINT), (arguments, result) -> {
            long[] first = ((LongVector) arguments[0]).values();
            long[] second = ((LongVector) arguments[1]).values();
            try {
                for (int i = 0; i < result.size(); i++) {
                    ((LongVector) result).values()[i] =
                            result.isNull(i) ? 0 : function.applyAsLong(first[i], second[i]);
                }
            } catch (ArithmeticException e) {
                throw OverflowChecks.createOverflowError(BIGINT);
            }
        });
    }

    static long computeGcd(long m, long n) {
        return n == 0 ? Math.absExact(m) : computeGcd(n, m % n);
    }

    private static Expression bindRandom(CallBinding call) {
        // Each call gets a new kernel instance, so that no two calls are equal.
        return call.bindKernel(
                DOUBLE,
                List.of(),
                new Kernel() {
                    @Override
                    public void apply(FlatVector[] arguments, FlatVector result) {
                        ThreadLocalRandom random = ThreadLocalRandom.current();
                        for (int row = 0; row < result.size(); row++) {
                            ((DoubleVector) result).values()[row] = random.nextDouble();
                        }
                    }
                },
                BoundScalarFunction.Trait.VOLATILE);
    }

    static Expression bindDoubleFunction(CallBinding call, DoubleUnaryOperator function) {
        return bindDoubleFunction(
                call, call.coerceTo(0, DataType.DOUBLE), FunctionId.of(call.name()), call.name() + "(%s)", function);
    }

    private static Expression bindDoubleFunction(
            CallBinding call, Expression value, FunctionId id, String displayFormat, DoubleUnaryOperator function) {
        Kernel kernel = (arguments, result) -> {
            double[] inputs = ((DoubleVector) arguments[0]).values();
            double[] outputs = ((DoubleVector) result).values();
            for (int i = 0; i < result.size(); i++) {
                outputs[i] = function.applyAsDouble(inputs[i]);
                if (!Double.isFinite(outputs[i]) && Double.isFinite(inputs[i]) && !result.isNull(i)) {
                    throw createDomainError(call, FloatFormatter.format(inputs[i]));
                }
            }
        };
        return ExpressionBinder.createCall(new BoundScalarFunction(id, displayFormat, DataType.DOUBLE, kernel), value);
    }

    private static ParquetException createDomainError(CallBinding call, String arguments) {
        return new ParquetException(
                ErrorCode.INVALID_ARGUMENT, call.name() + "(" + arguments + ") is undefined or overflows");
    }

    private static Expression bindPower(CallBinding call) {
        return call.bindKernel(
                DataType.DOUBLE, call.coerceTo(DataType.DOUBLE, DataType.DOUBLE), (arguments, result) -> {
                    double[] bases = ((DoubleVector) arguments[0]).values();
                    double[] exponents = ((DoubleVector) arguments[1]).values();
                    double[] powers = ((DoubleVector) result).values();
                    for (int i = 0; i < result.size(); i++) {
                        powers[i] = Math.pow(bases[i], exponents[i]);
                        if (!Double.isFinite(powers[i])
                                && Double.isFinite(bases[i] + exponents[i])
                                && !result.isNull(i)) {
                            throw createDomainError(
                                    call, FloatFormatter.format(bases[i]) + ", " + FloatFormatter.format(exponents[i]));
                        }
                    }
                });
    }

    private static Expression bindAbs(CallBinding call) {
        Expression value = ArithmeticFunctions.getNumericArgument(call, 0);
        DataType type = value.type();
        if (type.isFloatingPoint()) {
            return call.binder().bindCast(bindDoubleFunction(call, Math::abs), type);
        } else if (type.isStoredAsBytes()) {
            return call.bindRowFunction(type, List.of(value), values -> ((BigDecimal) values[0]).abs());
        }
        return call.bindKernel(type, List.of(value), (arguments, result) -> {
            LongVector input = (LongVector) arguments[0];
            LongVector output = (LongVector) result;
            for (int i = 0; i < output.size(); i++) {
                long low = result.isNull(i) ? 0 : input.values()[i];
                long high = result.isNull(i) ? 0 : input.high(i);
                if (high < 0) {
                    high = low == 0 ? -high : ~high;
                    low = -low;
                }
                output.set(i, high, low);
            }
            OverflowChecks.checkRange(output, type);
        });
    }

    private static double roundHalfAway(double value) {
        double nearestInteger = Math.rint(value);
        return Math.abs(value - nearestInteger) == 0.5 ? value + Math.copySign(0.5, value) : nearestInteger;
    }

    private static Expression bindRound(CallBinding call, RoundingMode mode, DoubleUnaryOperator roundToInteger) {
        Expression value = ArithmeticFunctions.getNumericArgument(call, 0);
        if (call.getArgumentCount() == 2 && !(call.getArgument(1) instanceof Literal)) {
            return bindRoundToVariableDigits(call, value, mode);
        }
        Long requestedDigits =
                call.getArgumentCount() == 1 ? Long.valueOf(0) : (Long) call.getConstantArgument(1, DataType.BIGINT);
        DataType inputType = value.type();
        if (requestedDigits == null) {
            return new Expression.Literal(null, inputType);
        }
        int digits = Math.clamp(requestedDigits, -MAX_DIGITS, MAX_DIGITS);
        FunctionId id = FunctionId.of(call.name(), digits);
        String displayFormat = call.name() + (call.getArgumentCount() == 1 ? "(%s)" : "(%s, " + digits + ")");
        if (inputType.isFloatingPoint()) {
            double factor = Math.pow(10, Math.abs(digits));
            Expression rounded = bindDoubleFunction(call, call.coerceTo(0, DataType.DOUBLE), id, displayFormat, x -> {
                double result = digits >= 0
                        ? roundToInteger.applyAsDouble(x * factor) / factor
                        : roundToInteger.applyAsDouble(x / factor) * factor;
                if (Double.isFinite(result)) {
                    return result;
                }
                return digits >= 0 || !Double.isFinite(x) ? x : 0;
            });
            return call.binder().bindCast(rounded, inputType);
        } else if (digits >= inputType.scale()) {
            return value;
        }
        DataType type =
                inputType.isInteger() ? inputType : DecimalTypes.getRescaledType(inputType, Math.max(0, digits));
        Kernel kernel = digits < 0 || inputType.isStoredAsBytes() || mode == RoundingMode.HALF_EVEN
                ? RowWiseKernel.createKernel(List.of(value), type, values -> roundExact(values[0], digits, mode, type))
                : (arguments, result) -> DecimalRescaler.scaleDown(
                        (LongVector) arguments[0], inputType.scale() - digits, mode, (LongVector) result);
        return ExpressionBinder.createCall(new BoundScalarFunction(id, displayFormat, type, kernel), value);
    }

    /** The digits may differ by row, so a decimal keeps its scale. */
    private static Expression bindRoundToVariableDigits(CallBinding call, Expression value, RoundingMode mode) {
        DataType inputType = value.type();
        DataType type = inputType.kind() == Kind.DECIMAL
                ? DecimalTypes.getRescaledType(inputType, inputType.scale())
                : inputType;
        return call.bindRowFunction(type, List.of(value, call.coerceTo(1, BIGINT)), values -> {
            int digits = Math.clamp((Long) values[1], -MAX_DIGITS, MAX_DIGITS);
            if (!(values[0] instanceof Double number)) {
                return roundExact(values[0], digits, mode, type);
            } else if (!Double.isFinite(number)) {
                return number;
            }
            BigDecimal rounded = ValueCasts.toPrintedDecimal(number, inputType).setScale(digits, mode);
            return ValueCasts.convert(rounded, DataType.decimal(MAX_DIGITS, 0), type, ZoneOffset.UTC);
        });
    }

    private static Object roundExact(Object value, int digits, RoundingMode mode, DataType type) {
        return ValueCasts.toExactNumber(ValueCasts.toBigDecimal(value).setScale(digits, mode), type, mode);
    }
}

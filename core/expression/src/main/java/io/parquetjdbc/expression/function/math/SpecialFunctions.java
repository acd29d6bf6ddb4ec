package io.parquetjdbc.expression.function.math;

import static io.parquetjdbc.type.DataType.BIGINT;

import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import java.util.List;

/** The inverse hyperbolic functions and the gamma function, which the JDK lacks, and binomial coefficients. */
public final class SpecialFunctions implements FunctionGroup {
    /** From here on, the terms of Stirling's series that are omitted are below the precision of a double. */
    private static final double MIN_STIRLING_ARGUMENT = 15;

    private static final double[] STIRLING_COEFFICIENTS = {
        1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360_360
    };
    /** Above this, the square of a number exceeds 1 by more than the precision of a double. */
    private static final double LARGE_ARGUMENT = 0x1p28;

    private static final int MAX_GAMMA_ARGUMENT = 171;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "asinh(x)", call -> MathFunctions.bindDoubleFunction(call, SpecialFunctions::computeAsinh));
        registry.defineFunction(
                "acosh(x)",
                call -> MathFunctions.bindDoubleFunction(
                        call,
                        x -> x > LARGE_ARGUMENT
                                ? Math.log(x) + Math.log(2)
                                : Math.log1p(x - 1 + Math.sqrt(x - 1) * Math.sqrt(x + 1))));
        registry.defineFunction(
                "atanh(x)", call -> MathFunctions.bindDoubleFunction(call, x -> (Math.log1p(x) - Math.log1p(-x)) / 2));
        registry.defineFunction(
                "gamma(x)", call -> MathFunctions.bindDoubleFunction(call, SpecialFunctions::computeGamma));
        registry.defineFunction(
                "lgamma(x)", call -> MathFunctions.bindDoubleFunction(call, SpecialFunctions::computeLogGamma));
        registry.defineFunction(
                "binom(n, k)",
                BIGINT,
                List.of(BIGINT, BIGINT),
                values -> computeBinomial((Long) values[0], (Long) values[1]));
    }

    private static double computeAsinh(double x) {
        double magnitude = Math.abs(x);
        return Math.copySign(
                magnitude > LARGE_ARGUMENT
                        ? Math.log(magnitude) + Math.log(2)
                        : Math.log1p(magnitude + x * x / (1 + Math.sqrt(1 + x * x))),
                x);
    }

    private static double computeGamma(double x) {
        if (x == Math.rint(x) && x <= MAX_GAMMA_ARGUMENT) {
            double factorial = x > 0 ? 1 : Double.NaN;
            for (int factor = 2; factor < x; factor++) {
                factorial *= factor;
            }
            return factorial;
        }
        return x < 0 ? Math.PI / (computeSinePi(x) * computeGamma(1 - x)) : Math.exp(computeLogGamma(x));
    }

    /** Returns the logarithm of the gamma function's magnitude. */
    private static double computeLogGamma(double x) {
        if (Double.isInfinite(x) || (x <= 0 && x == Math.rint(x))) {
            return Double.POSITIVE_INFINITY;
        } else if (x < 0) {
            return Math.log(Math.PI / Math.abs(computeSinePi(x))) - computeLogGamma(1 - x);
        } else if (x == Math.rint(x) && x < MIN_STIRLING_ARGUMENT) {
            return Math.log(computeGamma(x));
        }
        double shifted = x;
        double product = 1;
        for (; shifted < MIN_STIRLING_ARGUMENT; shifted++) {
            product *= shifted;
        }
        double series = 0;
        for (int i = STIRLING_COEFFICIENTS.length - 1; i >= 0; i--) {
            series = series / (shifted * shifted) + STIRLING_COEFFICIENTS[i];
        }
        return (shifted - 0.5) * Math.log(shifted)
                - shifted
                + Math.log(Math.TAU) / 2
                + series / shifted
                - Math.log(product);
    }

    private static double computeSinePi(double x) {
        return Math.sin(Math.PI * Math.IEEEremainder(x, 2));
    }

    private static long computeBinomial(long n, long k) {
        if (n < 0 || k < 0) {
            throw CallBinding.createInvalidArgumentError(
                    "binom(" + n + ", " + k + ") is undefined for a negative number");
        }
        long result = k > n ? 0 : 1;
        for (long i = 1; i <= Math.min(k, n - k); i++) {
            long divisor = MathFunctions.computeGcd(result, i);
            result = Math.multiplyExact(result / divisor, (n - i + 1) / (i / divisor));
        }
        return result;
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.Int128Calculator;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.LosslessTypes;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Vectorized cast kernels. Each delegates uncommon values to {@link ValueCasts}, and returns the same results as that
 * class.
 */
final class CastKernels {
    private static final int MAX_EXACT_DIGITS = 15;

    private CastKernels() {}

    /** Makes {@code output} a view of the strings of {@code input}, for a cast that changes only the type. */
    static void viewStrings(BytesVector input, BytesVector output) {
        output.view(input.data());
        System.arraycopy(input.starts(), 0, output.starts(), 0, output.size());
        System.arraycopy(input.lengths(), 0, output.lengths(), 0, output.size());
    }

    /** Returns the kernel for a cast from {@code from} to {@code to}, or null if there is no vectorized one. */
    static @Nullable Kernel findKernel(DataType from, DataType to, Kernel fallback) {
        if (to.kind() == Kind.VARCHAR && Utf8Buffer.supportsType(from)) {
            return Kernel.withFallback(
                    (arguments, result) -> tryFormatValues((LongVector) arguments[0], from, (BytesVector) result),
                    fallback);
        } else if (from.kind() == Kind.VARCHAR && to.isInteger()) {
            return Kernel.withFallback(
                    (arguments, result) -> tryParseIntegers((BytesVector) arguments[0], to, (LongVector) result),
                    fallback);
        } else if (from.isStoredAsBytes() || to.isStoredAsBytes()) {
            return null;
        } else if ((from.isExactNumber() && to.isExactNumber()) || (from.isTimestamp() && from.kind() == to.kind())) {
            return (arguments, result) -> rescale((LongVector) arguments[0], from, (LongVector) result, to);
        } else if (from.isExactNumber() && to.kind() == Kind.DOUBLE) {
            return (arguments, result) -> convertToDoubles((LongVector) arguments[0], from, (DoubleVector) result);
        } else if (from.isFloatingPoint()
                && (to.isInteger()
                        || (from.kind() == Kind.DOUBLE
                                && to.kind() == Kind.DECIMAL
                                && to.scale() <= MAX_EXACT_DIGITS))) {
            return (arguments, result) -> convertToExact((DoubleVector) arguments[0], from, (LongVector) result, to);
        } else if ((from.isInteger() || from.kind() == Kind.DOUBLE) && to.kind() == Kind.REAL) {
            return Kernel.withFallback(
                    (arguments, result) -> tryConvertToFloats(arguments[0], (DoubleVector) result), fallback);
        } else if (from.kind() == Kind.DECIMAL && to.kind() == Kind.REAL) {
            return Kernel.withFallback(
                    (arguments, result) ->
                            tryConvertDecimalsToFloats((LongVector) arguments[0], from, (DoubleVector) result),
                    fallback);
        } else if (from.kind() == Kind.REAL && to.kind() == Kind.DOUBLE) {
            return (arguments, result) -> System.arraycopy(
                    ((DoubleVector) arguments[0]).values(), 0, ((DoubleVector) result).values(), 0, result.size());
        } else if (from.kind() == Kind.BOOLEAN && to.isInteger()) {
            return (arguments, result) -> System.arraycopy(
                    ((LongVector) arguments[0]).values(), 0, ((LongVector) result).values(), 0, result.size());
        } else if (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.DATE) {
            return (arguments, result) -> {
                TimestampScaling.floorDivide(
                        (LongVector) arguments[0], from.scale(), Values.SECONDS_PER_DAY, (LongVector) result);
                OverflowChecks.checkRange((LongVector) result, to);
            };
        } else if (from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP) {
            return (arguments, result) -> TimestampScaling.multiply(
                    (LongVector) arguments[0], Values.SECONDS_PER_DAY, to, (LongVector) result);
        }
        return null;
    }

    private static boolean tryFormatValues(LongVector input, DataType type, BytesVector result) {
        Utf8Buffer buffer = new Utf8Buffer(bytes -> {});
        buffer.ensureCapacity(Long.BYTES * result.size());
        for (int i = 0; i < result.size(); i++) {
            if (result.isNull(i)) {
                continue;
            } else if (!input.fitsLong(i) || !Utf8Buffer.isInRange(type, input.values()[i])) {
                return false;
            }
            result.starts()[i] = buffer.size();
            buffer.appendPhysicalValue(type, input.values()[i], ' ');
            result.lengths()[i] = buffer.size() - result.starts()[i];
        }
        result.view(buffer.getBytes());
        return true;
    }

    /**
     * Parses up to 18 digits with an optional minus sign. Returns false if a non-null row has another form or is out of
     * range.
     */
    private static boolean tryParseIntegers(BytesVector input, DataType type, LongVector result) {
        byte[] data = input.data();
        long max = OverflowChecks.getMaxValue(type);
        for (int i = 0; i < result.size(); i++) {
            int end = input.starts()[i] + input.lengths()[i];
            boolean isNegative = input.lengths()[i] > 0 && data[input.starts()[i]] == '-';
            int digitsStart = input.starts()[i] + (isNegative ? 1 : 0);
            long value = 0;
            int negativeIfInvalid = (end - digitsStart - 1) | (DataType.LONG_DIGITS - (end - digitsStart));
            for (int position = digitsStart; position < end; position++) {
                int digit = data[position] - '0';
                negativeIfInvalid |= digit | (9 - digit);
                value = 10 * value + digit;
            }
            if ((negativeIfInvalid < 0 || value > max) && !result.isNull(i)) {
                return false;
            }
            result.values()[i] = isNegative ? -value : value;
        }
        return true;
    }

    /**
     * Delegates a scaled value near a rounding tie, since the binary product can round differently from the printed
     * decimal.
     */
    private static void convertToExact(DoubleVector input, DataType from, LongVector result, DataType to) {
        double factor = (double) Values.powerOfTen(to.scale());
        double limit = Math.min(from.kind() == Kind.REAL ? 1e6 : 1e12, (double) OverflowChecks.getMaxValue(to));
        double margin = to.isInteger() ? 1 : 0.499;
        long[] output = result.values();
        for (int i = 0; i < result.size(); i++) {
            double scaled = input.values()[i] * factor;
            double rounded = Math.rint(scaled);
            output[i] = (long) rounded;
            if (result.isWide() || !(Math.abs(rounded) <= limit && Math.abs(scaled - rounded) < margin)) {
                Values.set(
                        to,
                        result,
                        i,
                        result.isNull(i)
                                ? BigDecimal.ZERO
                                : ValueCasts.convert(input.values()[i], from, to, ZoneOffset.UTC));
            }
        }
    }

    private static boolean tryConvertToFloats(FlatVector input, DoubleVector result) {
        boolean areFinite = true;
        for (int i = 0; i < result.size(); i++) {
            float value = input instanceof LongVector longs
                    ? (float) longs.values()[i]
                    : (float) ((DoubleVector) input).values()[i];
            result.values()[i] = value;
            areFinite &= !Float.isInfinite(value);
        }
        return areFinite;
    }

    /**
     * Converts through doubles. Rounding twice is wrong only for a double halfway between two floats, for which this
     * returns false.
     */
    private static boolean tryConvertDecimalsToFloats(LongVector input, DataType from, DoubleVector result) {
        convertToDoubles(input, from, result);
        double[] values = result.values();
        boolean hasTie = false;
        for (int i = 0; i < result.size(); i++) {
            hasTie |= Long.numberOfTrailingZeros(Double.doubleToRawLongBits(values[i]))
                    == Double.PRECISION - Float.PRECISION - 1;
            values[i] = (float) values[i];
        }
        return !hasTie;
    }

    /** Rounds half away from zero. A result that fits in a 64-bit target type is never left in 128-bit form. */
    private static void rescale(LongVector input, DataType from, LongVector result, DataType to) {
        int droppedDigits = from.scale() - to.scale();
        if (droppedDigits <= 0) {
            DecimalRescaler.scaleUp(input, -droppedDigits, result);
        } else {
            DecimalRescaler.scaleDown(input, droppedDigits, RoundingMode.HALF_UP, result);
        }
        boolean onlyWidens = from.isExactNumber() && to.equals(LosslessTypes.findCommonType(from, to));
        if (!onlyWidens) {
            OverflowChecks.checkRange(result, to);
        }
    }

    private static void convertToDoubles(LongVector input, DataType from, DoubleVector result) {
        double[] doubles = result.values();
        long[] values = input.values();
        // One division of two exact doubles is rounded correctly; anything larger would be rounded twice.
        int exactBits = from.scale() == 0 ? 63 : 53;
        if (from.scale() > DataType.LONG_DIGITS || DecimalRescaler.countMagnitudeBits(input) > exactBits) {
            Int128Calculator calculator = new Int128Calculator(RoundingMode.DOWN);
            for (int i = 0; i < result.size(); i++) {
                doubles[i] = calculator.toDouble(input, i, from.scale());
            }
            return;
        }
        double divisor = (double) Values.powerOfTen(from.scale());
        for (int i = 0; i < result.size(); i++) {
            doubles[i] = (double) values[i] / divisor;
        }
    }
}

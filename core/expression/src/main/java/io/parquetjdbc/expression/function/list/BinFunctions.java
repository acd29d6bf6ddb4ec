package io.parquetjdbc.expression.function.list;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** The function {@code equi_width_bins}, which returns the upper bounds of bins of equal width. */
public final class BinFunctions implements FunctionGroup {
    private static final long MAX_BIN_COUNT = 1_000_000;
    /** As in DuckDB, the width of integer bins is truncated to thousandths. */
    private static final int INTEGER_WIDTH_SCALE = 3;

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("equi_width_bins(min, max, count, nice)", BinFunctions::bindBins);
    }

    private static Expression bindBins(CallBinding call) {
        DataType commonType = ExpressionBinder.getCommonType(call.arguments().subList(0, 2));
        DataType boundType = commonType.isInteger() ? DataType.BIGINT : DataType.DOUBLE;
        return call.bindRowFunction(
                DataType.array(boundType),
                call.coerceTo(boundType, boundType, DataType.BIGINT, DataType.BOOLEAN),
                values -> computeBounds(values[0], values[1], (Long) values[2], (Boolean) values[3]));
    }

    /** {@code minValue} and {@code maxValue} are both longs or both doubles, as the bounds are. */
    private static List<Object> computeBounds(Object minValue, Object maxValue, long binCount, boolean roundsBounds) {
        BigDecimal min = toBigDecimal(minValue);
        BigDecimal max = toBigDecimal(maxValue);
        if (max.compareTo(min) < 0) {
            throw CallBinding.createInvalidArgumentError(
                    "The max of equi_width_bins, " + maxValue + ", is less than its min, " + minValue);
        } else if (binCount < 1 || binCount > MAX_BIN_COUNT) {
            throw CallBinding.createInvalidArgumentError(
                    "The count of equi_width_bins must be from 1 to " + MAX_BIN_COUNT + ", not " + binCount);
        } else if (max.compareTo(min) == 0) {
            return List.of(maxValue);
        }
        boolean isInteger = maxValue instanceof Long;
        BigDecimal width = max.subtract(min).divide(BigDecimal.valueOf(binCount), MathContext.DECIMAL128);
        if (isInteger) {
            width = width.setScale(INTEGER_WIDTH_SCALE, RoundingMode.DOWN)
                    .max(BigDecimal.valueOf(1, INTEGER_WIDTH_SCALE));
        }
        width = roundsBounds ? roundWidth(width) : width;
        BigDecimal bound = roundsBounds ? roundToMultiple(max, width, RoundingMode.CEILING) : max;
        long maxCount = roundsBounds ? 2 * binCount : binCount;
        List<Object> bounds = new ArrayList<>();
        for (; bound.compareTo(min) > 0 && bounds.size() < maxCount; bound = bound.subtract(width)) {
            Object value = isInteger ? (Object) truncateToLong(bound) : (Object) bound.doubleValue();
            if (bounds.isEmpty() || !bounds.getLast().equals(value)) {
                bounds.add(value);
            }
        }
        return bounds.reversed();
    }

    private static BigDecimal toBigDecimal(Object value) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            throw CallBinding.createInvalidArgumentError(
                    "The min and max of equi_width_bins must be finite, not " + value);
        }
        return new BigDecimal(value.toString());
    }

    private static long truncateToLong(BigDecimal bound) {
        return bound.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /** Returns the nearer of two round numbers. Their units, 1, 2, 5 or 10 times a power of ten, are those of DuckDB. */
    private static BigDecimal roundWidth(BigDecimal width) {
        BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen(width.precision() - width.scale() - 1);
        int leadingDigit = width.divideToIntegralValue(power).intValue();
        BigDecimal evenUnit = power.multiply(BigDecimal.valueOf(leadingDigit >= 3 ? 10 : 2));
        BigDecimal oddUnit = power.multiply(BigDecimal.valueOf(leadingDigit >= 2 ? 5 : 1));
        BigDecimal even = roundToMultiple(width, evenUnit, RoundingMode.HALF_UP);
        BigDecimal odd = roundToMultiple(width, oddUnit, RoundingMode.HALF_UP);
        return width.subtract(even).abs().compareTo(width.subtract(odd).abs()) < 0 ? even : odd;
    }

    private static BigDecimal roundToMultiple(BigDecimal value, BigDecimal unit, RoundingMode mode) {
        return value.divide(unit, 0, mode).multiply(unit);
    }
}

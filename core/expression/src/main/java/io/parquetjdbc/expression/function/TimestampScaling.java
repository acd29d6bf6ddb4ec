package io.parquetjdbc.expression.function;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Converts timestamps between their physical unit and periods of whole seconds. */
public final class TimestampScaling {
    private TimestampScaling() {}

    /**
     * Computes the number of complete periods of {@code periodSeconds} from the epoch to each timestamp, rounded down.
     * The result is never 128-bit.
     */
    public static void floorDivide(LongVector times, int scale, long periodSeconds, LongVector result) {
        long divisor = Values.powerOfTen(scale) * periodSeconds;
        int rowCount = result.size();
        long[] values = times.values();
        long[] periods = result.values();
        if (times.isWide()) {
            for (int i = 0; i < rowCount; i++) {
                periods[i] = new BigDecimal(times.bigInteger(i))
                        .divide(BigDecimal.valueOf(divisor), 0, RoundingMode.FLOOR)
                        .longValue();
            }
        } else {
            floorDivide(values, divisor, periods, rowCount);
        }
    }

    /**
     * Divides by multiplying with the reciprocal, which is several times faster. The estimate is off by at most one,
     * and is corrected.
     */
    public static void floorDivide(long[] values, long divisor, long[] quotients, int rowCount) {
        if (divisor <= 2) {
            for (int i = 0; i < rowCount; i++) {
                quotients[i] = values[i] >> (divisor - 1);
            }
            return;
        }
        long reciprocal = Long.divideUnsigned(-1L, divisor);
        for (int i = 0; i < rowCount; i++) {
            long sign = values[i] >> 63;
            long magnitude = values[i] ^ sign;
            long estimate = Math.multiplyHigh(magnitude, reciprocal);
            quotients[i] = (estimate + ((divisor - 1 - (magnitude - estimate * divisor)) >>> 63)) ^ sign;
        }
    }

    /**
     * Converts counts of periods of {@code periodSeconds} since the epoch to timestamps. {@code periods} and
     * {@code result} may be the same vector.
     */
    public static void multiply(LongVector periods, long periodSeconds, DataType type, LongVector result) {
        long factor = Values.powerOfTen(type.scale()) * periodSeconds;
        long[] counts = periods.values();
        for (int i = 0; i < result.size(); i++) {
            long count = result.isNull(i) ? 0 : counts[i];
            result.set(i, Math.multiplyHigh(count, factor), count * factor);
        }
        OverflowChecks.checkRange(result, type);
    }
}

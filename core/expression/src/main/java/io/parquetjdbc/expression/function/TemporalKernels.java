package io.parquetjdbc.expression.function;

import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import java.time.DateTimeException;
import java.time.LocalDate;

/**
 * Arithmetic on the 64-bit representation of timestamps. A kernel returns false for a batch with values too far from
 * the epoch, which the caller then computes row by row.
 */
public final class TemporalKernels {
    /** Values of at most this many bits can be added or subtracted without overflow. */
    private static final int SAFE_BITS = 62;

    private static final int INTERVAL_BYTES = 16;

    private TemporalKernels() {}

    private static boolean hasHeadroom(FlatVector times) {
        return DecimalRescaler.countMagnitudeBits((LongVector) times) <= SAFE_BITS;
    }

    /**
     * Adds intervals to timestamps if {@code sign} is 1, or subtracts them if it is -1, assuming no daylight saving
     * time.
     */
    static boolean tryAddIntervals(FlatVector[] arguments, int sign, int scale, LongVector result) {
        long[] times = ((LongVector) arguments[0]).values();
        BytesVector intervals = (BytesVector) arguments[1];
        long nanosPerUnit = Values.powerOfTen(9 - scale);
        long unitsPerDay = Values.NANOS_PER_DAY / nanosPerUnit;
        if (((LongVector) arguments[0]).isWide()) {
            return false;
        }
        try {
            long months = 0;
            long units = 0;
            for (int row = 0, parsedOffset = -1; row < result.size(); row++) {
                int start = intervals.starts()[row];
                if (result.isNull(row)) {
                    continue;
                } else if (start != parsedOffset) {
                    months = (long) sign * Integer.reverseBytes(LittleEndianBytes.getInt(intervals.data(), start));
                    long days = Integer.reverseBytes(LittleEndianBytes.getInt(intervals.data(), start + Integer.BYTES));
                    long nanos = Long.reverseBytes(LittleEndianBytes.getLong(intervals.data(), start + Long.BYTES));
                    units = Math.multiplyExact(
                            Math.addExact(Math.multiplyExact(days, unitsPerDay), nanos / nanosPerUnit), sign);
                    parsedOffset = start;
                }
                long day = months == 0 ? 0 : Math.floorDiv(times[row], unitsPerDay);
                long days = months == 0
                        ? 0
                        : LocalDate.ofEpochDay(day).plusMonths(months).toEpochDay() - day;
                result.values()[row] =
                        Math.addExact(Math.addExact(times[row], Math.multiplyExact(days, unitsPerDay)), units);
            }
            return true;
        } catch (ArithmeticException | DateTimeException e) {
            return false;
        }
    }

    /** Subtracts the second argument from the first, producing intervals of days and nanoseconds. */
    static boolean trySubtractTimestamps(FlatVector[] arguments, int scale, BytesVector result) {
        long nanosPerUnit = Values.powerOfTen(9 - scale);
        long unitsPerDay = Values.NANOS_PER_DAY / nanosPerUnit;
        boolean isInRange = hasHeadroom(arguments[0]) && hasHeadroom(arguments[1]);
        for (int row = 0; row < result.size() && isInRange; row++) {
            long units = ((LongVector) arguments[0]).values()[row] - ((LongVector) arguments[1]).values()[row];
            long days = units / unitsPerDay;
            int start = result.allocateRow(row, INTERVAL_BYTES);
            LittleEndianBytes.setLong(result.data(), start, Long.reverseBytes(days & 0xFFFFFFFFL));
            LittleEndianBytes.setLong(
                    result.data(), start + Long.BYTES, Long.reverseBytes((units - days * unitsPerDay) * nanosPerUnit));
            isInRange = days == (int) days;
        }
        return isInRange;
    }

    /** Converts intervals to nanoseconds, at 30 days per month plus {@code extraSecondsPerYear} per 12 months. */
    static boolean tryComputeIntervalLengths(BytesVector intervals, long extraSecondsPerYear, LongVector result) {
        boolean isInRange = true;
        for (int row = 0; row < result.size() && isInRange; row++) {
            if (!result.isNull(row)) {
                int start = intervals.starts()[row];
                long months = Integer.reverseBytes(LittleEndianBytes.getInt(intervals.data(), start));
                long days = 30 * months
                        + Integer.reverseBytes(LittleEndianBytes.getInt(intervals.data(), start + Integer.BYTES));
                long seconds = days * Values.SECONDS_PER_DAY + months / 12 * extraSecondsPerYear;
                long nanos = Long.reverseBytes(LittleEndianBytes.getLong(intervals.data(), start + Long.BYTES));
                result.values()[row] = seconds * 1_000_000_000 + nanos;
                isInRange = Math.abs(seconds) < 1L << 32 && nanos >> SAFE_BITS == nanos >> 63;
            }
        }
        return isInRange;
    }

    /** Counts the complete periods of {@code periodLength} units from {@code arguments[1]} to {@code arguments[2]}. */
    public static boolean tryCountPeriods(FlatVector[] arguments, long periodLength, LongVector result) {
        boolean isInRange = hasHeadroom(arguments[1]) && hasHeadroom(arguments[2]);
        for (int row = 0; row < result.size() && isInRange; row++) {
            result.values()[row] = (((LongVector) arguments[2]).values()[row]
                            - ((LongVector) arguments[1]).values()[row])
                    / periodLength;
        }
        return isInRange;
    }

    /** Counts the complete periods of {@code periodDays} days from {@code arguments[1]} to {@code arguments[2]}. */
    public static void countDayPeriods(FlatVector[] arguments, long periodDays, LongVector result) {
        long[] starts = ((LongVector) arguments[1]).values();
        long[] ends = ((LongVector) arguments[2]).values();
        long[] counts = result.values();
        for (int row = 0, size = result.size(); row < size; row++) {
            counts[row] = periodDays == 1 ? ends[row] - starts[row] : (ends[row] - starts[row]) / periodDays;
        }
    }

    /**
     * Computes each timestamp modulo {@code periodLength}, multiplied by {@code factor}. A {@code periodLength} of 0
     * disables the modulo.
     */
    public static boolean tryComputePeriodOffsets(LongVector times, long periodLength, long factor, LongVector result) {
        for (int row = 0; row < result.size(); row++) {
            result.values()[row] = (periodLength == 0
                            ? times.values()[row]
                            : Math.floorMod(times.values()[row], periodLength))
                    * factor;
        }
        return !times.isWide();
    }
}

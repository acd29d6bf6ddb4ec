package io.parquetjdbc.type;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.vector.LongVector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * The dates and timestamps {@code infinity} and {@code -infinity}. A sign is 1 or -1 for those, and 0 for any other value.
 *
 * <p>They are stored as in files: as the largest integer of the physical type and its negation. The smallest integer,
 * which some writers use, is read as {@code -infinity} too. Finite nanoseconds can exceed 64 bits, so at that scale the same
 * low word has a high word beyond every finite value. The Java values are the {@code MAX} and {@code MIN} of each class.
 */
public final class InfiniteTimes {
    private static final long NANOS_HIGH_WORD = 1L << 60;

    private InfiniteTimes() {}

    /** Returns the infinity sign of a Java value of any type. */
    public static int getSign(Object value) {
        return switch (value) {
            case LocalDate date -> {
                if (date.equals(LocalDate.MAX)) {
                    yield 1;
                }
                yield date.equals(LocalDate.MIN) ? -1 : 0;
            }
            case LocalDateTime time -> {
                if (time.equals(LocalDateTime.MAX)) {
                    yield 1;
                }
                yield time.equals(LocalDateTime.MIN) ? -1 : 0;
            }
            case Instant instant -> {
                if (instant.equals(Instant.MAX)) {
                    yield 1;
                }
                yield instant.equals(Instant.MIN) ? -1 : 0;
            }
            default -> 0;
        };
    }

    /** Returns the infinity sign of a physical value of any type. It is arbitrary for a null row. */
    public static int getSign(DataType type, LongVector vector, int row) {
        if (!type.isDateOrTimestamp()) {
            return 0;
        }
        long word = type.mayBeWide() ? vector.high(row) : vector.values()[row];
        long limit = type.mayBeWide() ? NANOS_HIGH_WORD : getLowWord(type);
        if (word >= limit) {
            return 1;
        }
        return word <= -limit ? -1 : 0;
    }

    /** Returns the Java value of a DATE or timestamp type for a {@code sign} that is not 0. */
    public static Object getValue(DataType type, int sign) {
        return switch (type.kind()) {
            case DATE -> sign > 0 ? LocalDate.MAX : LocalDate.MIN;
            case TIMESTAMP -> sign > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
            default -> sign > 0 ? Instant.MAX : Instant.MIN;
        };
    }

    /** Returns a non-null timestamp as the 64 bits that a file stores for it. Throws if it is finite and needs more. */
    public static long narrowToLong(DataType type, LongVector vector, int row) {
        if (!vector.fitsLong(row) && getSign(type, vector, row) == 0) {
            throw new ParquetException(
                    ErrorCode.OVERFLOW,
                    "The value " + Values.get(type, vector, row)
                            + " does not fit in 64 bits of nanoseconds; cast it to a timestamp of precision 6 in a query");
        }
        return vector.values()[row];
    }

    /** Stores the infinity of a {@code sign} that is not 0. */
    public static void setInfinite(DataType type, LongVector vector, int row, int sign) {
        long low = sign * getLowWord(type);
        vector.set(row, type.mayBeWide() ? sign * NANOS_HIGH_WORD : low >> 63, low);
    }

    /**
     * Returns whether {@code lowWord} is that of {@code -infinity}, which a file may also store as the smallest
     * integer.
     */
    public static boolean hasTwoEncodings(DataType type, long lowWord) {
        return type.isDateOrTimestamp() && lowWord == -getLowWord(type);
    }

    private static long getLowWord(DataType type) {
        return type.kind() == Kind.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE;
    }

    /** Returns false only if {@code vector} contains no infinite value. It is fast and has few false positives. */
    public static boolean mayOccurIn(DataType type, LongVector vector) {
        if (!type.isDateOrTimestamp()) {
            return false;
        }
        return type.mayBeWide()
                ? vector.isWide()
                : DecimalRescaler.countMagnitudeBits(vector) >= Long.bitCount(getLowWord(type));
    }

    /** Returns a copy of {@code input} with 1970-01-01 for each infinite value, on which arithmetic cannot overflow. */
    public static LongVector replaceWithEpoch(DataType type, LongVector input) {
        LongVector finite = new LongVector();
        finite.reset(input.size());
        finite.addNulls(input);
        for (int row = 0; row < input.size(); row++) {
            boolean isFinite = getSign(type, input, row) == 0;
            finite.set(row, isFinite ? input.high(row) : 0, isFinite ? input.values()[row] : 0);
        }
        return finite;
    }

    /** Makes each row of {@code result} infinite where that of {@code input} is. */
    public static void copyInfinite(DataType from, LongVector input, DataType to, LongVector result) {
        for (int row = 0; row < result.size(); row++) {
            int sign = getSign(from, input, row);
            if (sign != 0) {
                setInfinite(to, result, row, sign);
            }
        }
    }
}

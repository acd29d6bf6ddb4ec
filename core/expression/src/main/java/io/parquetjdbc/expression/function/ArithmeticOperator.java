package io.parquetjdbc.expression.function;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.math.BigInteger;

/**
 * The arithmetic kernels. Integers and decimals are computed in 64 bits with overflow detection. A batch that overflows
 * or has 128-bit values is recomputed exactly.
 */
enum ArithmeticOperator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    final String symbol;

    ArithmeticOperator(String symbol) {
        this.symbol = symbol;
    }

    void apply(FlatVector left, FlatVector right, FlatVector result, DataType type) {
        if (result instanceof DoubleVector doubles) {
            applyToDoubles(((DoubleVector) left).values(), ((DoubleVector) right).values(), doubles);
            return;
        }
        LongVector first = (LongVector) left;
        LongVector second = (LongVector) right;
        LongVector longs = (LongVector) result;
        if (first.isWide() || second.isWide() || !tryApplyToLongs(first.values(), second.values(), longs)) {
            if (this == MULTIPLY) {
                DecimalKernels.multiply(first, second, 0, longs, type);
            } else {
                applyExactly(first, second, longs);
            }
        }
        // A decimal result type can represent every result, unless its precision was capped at 38 digits.
        if (type.kind() != Kind.DECIMAL || longs.isWide()) {
            OverflowChecks.checkRange(longs, type);
        }
    }

    /** Returns false if any row overflowed, including a null row. */
    private boolean tryApplyToLongs(long[] left, long[] right, LongVector result) {
        return switch (this) {
            case ADD -> add(left, right, result.values(), result.size());
            case SUBTRACT -> subtract(left, right, result.values(), result.size());
            case MULTIPLY -> multiply(left, right, result.values(), result.size());
            case DIVIDE, REMAINDER -> divide(left, right, result);
        };
    }

    private static boolean add(long[] left, long[] right, long[] sums, int rowCount) {
        long overflow = 0;
        for (int i = 0; i < rowCount; i++) {
            long sum = left[i] + right[i];
            overflow |= (left[i] ^ sum) & (right[i] ^ sum);
            sums[i] = sum;
        }
        return overflow >= 0;
    }

    private static boolean subtract(long[] left, long[] right, long[] differences, int rowCount) {
        long overflow = 0;
        for (int i = 0; i < rowCount; i++) {
            long difference = left[i] - right[i];
            overflow |= (left[i] ^ right[i]) & (left[i] ^ difference);
            differences[i] = difference;
        }
        return overflow >= 0;
    }

    private static boolean multiply(long[] left, long[] right, long[] products, int rowCount) {
        long overflow = 0;
        for (int i = 0; i < rowCount; i++) {
            long product = left[i] * right[i];
            overflow |= Math.multiplyHigh(left[i], right[i]) ^ (product >> 63);
            products[i] = product;
        }
        return overflow == 0;
    }

    private boolean divide(long[] left, long[] right, LongVector result) {
        long[] values = result.values();
        for (int i = 0; i < result.size(); i++) {
            if (right[i] == 0) {
                throwDivisionByZeroUnlessNull(result, i);
            } else if (right[i] == -1 && left[i] == Long.MIN_VALUE) {
                return false;
            } else {
                values[i] = this == DIVIDE ? left[i] / right[i] : left[i] % right[i];
            }
        }
        return true;
    }

    static void throwDivisionByZeroUnlessNull(FlatVector result, int row) {
        if (!result.isNull(row)) {
            throw OverflowChecks.createDivisionByZeroError();
        }
    }

    private void applyExactly(LongVector left, LongVector right, LongVector result) {
        for (int i = 0; i < result.size(); i++) {
            long first = left.values()[i];
            long second = right.values()[i];
            if (result.isNull(i)) {
                result.set(i, 0, 0);
            } else if (this == ADD && hasHeadroom(left.high(i)) && hasHeadroom(right.high(i))) {
                result.set(
                        i,
                        left.high(i) + right.high(i) + (Long.compareUnsigned(first + second, first) < 0 ? 1 : 0),
                        first + second);
            } else if (this == SUBTRACT && hasHeadroom(left.high(i)) && hasHeadroom(right.high(i))) {
                result.set(
                        i,
                        left.high(i) - right.high(i) - (Long.compareUnsigned(first, second) < 0 ? 1 : 0),
                        first - second);
            } else {
                result.set(i, applyExactly(left.bigInteger(i), right.bigInteger(i)));
            }
        }
    }

    /** Returns whether {@code high} is small enough in magnitude that adding two such high words cannot overflow. */
    private static boolean hasHeadroom(long high) {
        return high >> 61 == high >> 63;
    }

    private BigInteger applyExactly(BigInteger left, BigInteger right) {
        if (right.signum() == 0 && (this == DIVIDE || this == REMAINDER)) {
            throw OverflowChecks.createDivisionByZeroError();
        }
        return switch (this) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right);
            case REMAINDER -> left.remainder(right);
        };
    }

    private void applyToDoubles(double[] left, double[] right, DoubleVector result) {
        double[] values = result.values();
        int rowCount = result.size();
        switch (this) {
            case ADD -> {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = left[i] + right[i];
                }
            }
            case SUBTRACT -> {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = left[i] - right[i];
                }
            }
            case MULTIPLY -> {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = left[i] * right[i];
                }
            }
            case DIVIDE -> {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = left[i] / right[i];
                }
            }
            case REMAINDER -> {
                for (int i = 0; i < rowCount; i++) {
                    values[i] = left[i] % right[i];
                }
            }
        }
        if (areFinite(values, rowCount)) {
            return;
        }
        for (int i = 0; i < rowCount; i++) {
            if (!(Math.abs(values[i]) <= Double.MAX_VALUE) && !result.isNull(i)) {
                checkNonFiniteResult(left[i], right[i]);
            }
        }
    }

    /** Incrementing an exponent of all ones carries into the sign bit. This has no branch, so the JIT vectorizes it. */
    private static boolean areFinite(double[] values, int rowCount) {
        long carries = 0;
        for (int i = 0; i < rowCount; i++) {
            carries |= (Double.doubleToRawLongBits(values[i]) & Long.MAX_VALUE) + (1L << 52);
        }
        return carries >= 0;
    }

    /** NaN and infinity propagate, but a non-finite result of finite operands is an error. */
    private void checkNonFiniteResult(double left, double right) {
        if (right == 0 && (this == DIVIDE || this == REMAINDER) && !Double.isNaN(left)) {
            throw OverflowChecks.createDivisionByZeroError();
        } else if (Double.isFinite(left) && Double.isFinite(right)) {
            throw OverflowChecks.createOverflowError(DataType.DOUBLE);
        }
    }
}

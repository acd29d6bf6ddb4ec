package io.parquetjdbc.expression.function.comparison;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;

/** The six comparison operators. */
public enum ComparisonOperator {
    LESS("<", true, false, false),
    AT_MOST("<=", true, true, false),
    EQUAL("=", false, true, false),
    NOT_EQUAL("<>", true, false, true),
    AT_LEAST(">=", false, true, true),
    GREATER(">", false, false, true);

    public final String symbol;

    private final boolean acceptsLess;
    private final boolean acceptsEqual;
    private final boolean acceptsGreater;

    ComparisonOperator(String symbol, boolean acceptsLess, boolean acceptsEqual, boolean acceptsGreater) {
        this.symbol = symbol;
        this.acceptsLess = acceptsLess;
        this.acceptsEqual = acceptsEqual;
        this.acceptsGreater = acceptsGreater;
    }

    /** Returns the function that compares two vectors of one type. */
    BoundScalarFunction createFunction() {
        return new BoundScalarFunction(FunctionId.of(symbol), "%s " + symbol + " %s", DataType.BOOLEAN, this::apply);
    }

    /** Returns the operator that is equivalent when the operands are swapped. */
    ComparisonOperator swapOperands() {
        return switch (this) {
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case AT_LEAST -> AT_MOST;
            case GREATER -> LESS;
            case EQUAL, NOT_EQUAL -> this;
        };
    }

    /** Returns whether this operator is true for two values whose comparator result is {@code comparisonResult}. */
    public boolean isSatisfiedBy(int comparisonResult) {
        if (comparisonResult < 0) {
            return acceptsLess;
        }
        return comparisonResult == 0 ? acceptsEqual : acceptsGreater;
    }

    /** Returns the values of {@code type} that satisfy this operator with {@code constant} as the right operand. */
    ValueSet getMatchingValues(DataType type, Object constant) {
        return switch (this) {
            case LESS -> ValueSet.lessThan(type, constant);
            case AT_MOST -> ValueSet.atMost(type, constant);
            case EQUAL -> ValueSet.equalTo(type, constant);
            case NOT_EQUAL -> ValueSet.equalTo(type, constant).otherValues();
            case AT_LEAST -> ValueSet.atLeast(type, constant);
            case GREATER -> ValueSet.greaterThan(type, constant);
        };
    }

    /** Compares two vectors of one type. */
    public void apply(FlatVector[] arguments, FlatVector result) {
        long outcomeMask = (acceptsLess ? 1 : 0) | (acceptsEqual ? 2 : 0) | (acceptsGreater ? 4 : 0);
        long[] booleans = ((LongVector) result).values();
        int rowCount = result.size();
        FlatVector left = arguments[0];
        FlatVector right = arguments[1];
        if (left instanceof LongVector a && right instanceof LongVector b && !a.isWide() && !b.isWide()) {
            long[] leftValues = a.values();
            long[] rightValues = b.values();
            for (int i = 0; i < rowCount; i++) {
                booleans[i] = outcomeMask >>> computeOutcomeIndex(leftValues[i], rightValues[i]) & 1;
            }
        } else if (left instanceof LongVector a && right instanceof LongVector b) {
            compareWide(a, b, outcomeMask, booleans, rowCount);
        } else if (left instanceof DoubleVector a && right instanceof DoubleVector b) {
            double[] leftValues = a.values();
            double[] rightValues = b.values();
            for (int i = 0; i < rowCount; i++) {
                booleans[i] = outcomeMask
                                >>> computeOutcomeIndex(
                                        DoubleVector.orderKey(leftValues[i]), DoubleVector.orderKey(rightValues[i]))
                        & 1;
            }
        } else {
            for (int i = 0; i < rowCount; i++) {
                booleans[i] = !result.isNull(i) && isSatisfiedBy(left.compare(i, right, i)) ? 1 : 0;
            }
        }
    }

    private static void compareWide(
            LongVector left, LongVector right, long outcomeMask, long[] booleans, int rowCount) {
        long[] leftLows = left.values();
        long[] rightLows = right.values();
        for (int i = 0; i < rowCount; i++) {
            int highOutcome = computeOutcomeIndex(left.high(i), right.high(i));
            int lowOutcome = computeOutcomeIndex(leftLows[i] ^ Long.MIN_VALUE, rightLows[i] ^ Long.MIN_VALUE);
            // The low words decide only if the high words are equal, which is the only odd outcome index.
            booleans[i] = outcomeMask >>> (highOutcome + (highOutcome & 1) * (lowOutcome - 1)) & 1;
        }
    }

    /** Returns 0, 1 or 2 if {@code left} is less than, equal to or greater than {@code right}, without a branch. */
    private static int computeOutcomeIndex(long left, long right) {
        long difference = left - right;
        long isLess = (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
        long isDifferent = (difference | -difference) >>> 63;
        return (int) (1 + isDifferent - 2 * isLess);
    }
}

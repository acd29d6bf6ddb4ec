package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.List;

/** Makes a REAL equal to the constant that it prints as, although 0.1 as a float is 0.10000000149011612. */
public final class RealLiterals {
    /** Every decimal with this many digits survives a round trip through a float. */
    private static final int FLOAT_DIGITS = 6;

    private RealLiterals() {}

    /**
     * Returns the double to compare REAL values with instead of {@code constant}. A constant between a float's printed
     * value and its exact value becomes that float, which preserves order. Any other constant is returned unchanged,
     * and equals no REAL.
     */
    public static double normalizeRealConstant(double constant) {
        double nearest = (float) constant;
        if (!Double.isFinite(nearest)) {
            return constant;
        }
        double printed = ValueCasts.toPrintedDecimal(nearest, DataType.REAL).doubleValue();
        return constant >= Math.min(printed, nearest) && constant <= Math.max(printed, nearest) ? nearest : constant;
    }

    /** Whether {@code value} is an integer or decimal constant that equals a REAL. */
    static boolean isRepresentableAsReal(Expression value) {
        return value instanceof Expression.Literal literal
                && literal.type().isExactNumber()
                && (literal.value() == null || equalsFloat(literal.value()));
    }

    /** Whether {@code value} is a constant list of numbers that each equal a REAL. */
    static boolean isListRepresentableAsReal(Expression value) {
        return value instanceof Expression.Literal literal
                && literal.value() instanceof List<?> elements
                && elements.stream().allMatch(element -> element == null || equalsFloat(element));
    }

    private static boolean equalsFloat(Object value) {
        return value instanceof Number number
                && normalizeRealConstant(number.doubleValue()) == (double) number.floatValue();
    }

    /** Whether one type is REAL and the other a decimal whose digits a REAL preserves. */
    static boolean isRealWithShortDecimal(DataType left, DataType right) {
        return areComparedAsReal(left, right) && Math.max(left.precision(), right.precision()) <= FLOAT_DIGITS;
    }

    /** Whether two types compare as REAL: a decimal fraction is rounded as it was when it was stored as a float. */
    public static boolean areComparedAsReal(DataType left, DataType right) {
        DataType other = left.kind() == Kind.REAL ? right : left;
        return (left.kind() == Kind.REAL || right.kind() == Kind.REAL)
                && other.kind() == Kind.DECIMAL
                && other.scale() > 0
                && other.precision() - other.scale() <= DataType.WIDE_DIGITS;
    }
}

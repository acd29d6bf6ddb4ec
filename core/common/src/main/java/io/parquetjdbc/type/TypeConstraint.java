package io.parquetjdbc.type;

import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a type name such as {@code utinyint} or {@code int[3]} requires of a value, beyond the {@link DataType} that holds it. */
public sealed interface TypeConstraint {
    /** The values of the integer type {@code typeName}. Both bounds are inclusive. */
    record IntegerRange(String typeName, BigInteger min, BigInteger max) implements TypeConstraint {
        public static IntegerRange createUnsigned(String typeName, int bitCount) {
            return new IntegerRange(
                    typeName,
                    BigInteger.ZERO,
                    BigInteger.ONE.shiftLeft(bitCount).subtract(BigInteger.ONE));
        }

        public static IntegerRange createSigned(String typeName, int bitCount) {
            BigInteger magnitude = BigInteger.ONE.shiftLeft(bitCount - 1);
            return new IntegerRange(typeName, magnitude.negate(), magnitude.subtract(BigInteger.ONE));
        }
    }

    /**
     * The constraints on a list or map.
     *
     * @param length the required number of elements, or -1 if it is free
     * @param element the constraint on each element, which for a map is a struct of key and value
     */
    record Elements(int length, @Nullable TypeConstraint element) implements TypeConstraint {}

    /** The constraints on the fields of a struct, by field index. */
    record Fields(Map<Integer, TypeConstraint> fields) implements TypeConstraint {}
}

package io.parquetjdbc.type;

import org.jspecify.annotations.Nullable;

/** The type rule that schema merging and implicit casts share. */
public final class LosslessTypes {
    private LosslessTypes() {}

    /**
     * Returns the narrowest flat type that represents every value of {@code left} and {@code right}, or null if there
     * is none.
     */
    public static @Nullable DataType findCommonType(DataType left, DataType right) {
        if (left.equals(right) || right.kind() == Kind.NULL) {
            return left;
        } else if (left.kind() == Kind.NULL) {
            return right;
        } else if (left.kind() == Kind.VARCHAR && right.kind() == Kind.VARCHAR) {
            return left.collation() == null && right.collation() == null
                    ? DataType.VARCHAR
                    : DataType.varchar(TextCollation.combine(left.collation(), right.collation()));
        } else if ((left.isJsonb() && right.kind() == Kind.VARCHAR)
                || (right.isJsonb() && left.kind() == Kind.VARCHAR)) {
            return left.isJson() && right.isJson() ? DataType.JSON : DataType.VARCHAR;
        } else if (left.isInteger() && right.isInteger()) {
            return left.precision() > right.precision() ? left : right;
        } else if (left.isExactNumber() && right.isExactNumber()) {
            int scale = Math.max(left.scale(), right.scale());
            int integerDigits = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
            return DataType.decimal(integerDigits + scale, scale);
        } else if (left.isNumber() && right.isNumber()) {
            return left.kind() == Kind.DECIMAL || right.kind() == Kind.DECIMAL ? null : DataType.DOUBLE;
        } else if (left.isTimestamp() && left.kind() == right.kind()) {
            return left.scale() > right.scale() ? left : right;
        } else if (left.kind() == Kind.DATE && right.kind() == Kind.TIMESTAMP) {
            return right;
        } else if (left.kind() == Kind.TIMESTAMP && right.kind() == Kind.DATE) {
            return left;
        }
        return null;
    }
}

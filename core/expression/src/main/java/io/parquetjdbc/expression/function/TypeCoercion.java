package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.DecimalTypes;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.LosslessTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules for implicit casts and common types. */
public final class TypeCoercion {
    private TypeCoercion() {}

    /** Returns whether {@code value} takes its type from its context, as NULL and string literals do. */
    public static boolean isUntyped(Expression value) {
        return value.type().kind() == Kind.NULL
                || (value instanceof Expression.Literal && value.type().equals(DataType.VARCHAR));
    }

    public static boolean isImplicitlyCastable(Expression value, DataType target) {
        DataType type = value.type();
        return isUntyped(value)
                || type.kind() == target.kind()
                || type.kind() == Kind.VARIANT
                || (type.isInteger() && target.isNumber())
                || (type.isNumber() && target.isFloatingPoint())
                || (isPointInTime(type) && target.isTimestamp());
    }

    public static boolean isPointInTime(DataType type) {
        return type.isDateOrTimestamp();
    }

    public static DataType getCommonType(List<? extends Expression> values) {
        DataType common = DataType.NULL;
        boolean hasStringLiteral = false;
        for (Expression value : values) {
            if (isUntyped(value)) {
                hasStringLiteral |= value.type().kind() == Kind.VARCHAR;
                continue;
            }
            DataType widerType = getCommonType(common, value.type());
            if (widerType == null) {
                throw new ParquetException(
                        ErrorCode.TYPE_MISMATCH, "The types " + common + " and " + value.type() + " cannot be mixed");
            }
            // Decimals wider than 38 digits are slow, so combining a sum with a value of larger scale must not produce
            // one.
            boolean exceedsWidePrecision = widerType.isStoredAsBytes()
                    && DecimalTypes.hasEnoughIntegerDigits(widerType.scale())
                    && !common.isStoredAsBytes()
                    && !value.type().isStoredAsBytes();
            common = exceedsWidePrecision ? DataType.decimal(DataType.WIDE_DIGITS, widerType.scale()) : widerType;
        }
        if (common.kind() == Kind.DOUBLE && areRealsAndConstants(values)) {
            return DataType.REAL;
        } else if (common.isJson() && values.stream().anyMatch(TypeCoercion::isNonJsonStringLiteral)) {
            return DataType.VARCHAR;
        }
        return hasStringLiteral && common.kind() == Kind.NULL ? DataType.VARCHAR : common;
    }

    /** Returns the common type of {@code value} and the elements of {@code list}. */
    public static DataType getCommonElementType(Expression list, Expression value) {
        if (value.type().kind() == Kind.REAL && RealLiterals.isListRepresentableAsReal(list)) {
            return DataType.REAL;
        }
        return getCommonType(List.of(new Expression.Column(0, list.type().child(0)), value));
    }

    /**
     * Returns whether all values are REAL or representable as REAL, as in {@code coalesce(weight, 0)}, where a DOUBLE
     * would print different digits.
     */
    private static boolean areRealsAndConstants(List<? extends Expression> values) {
        return values.stream()
                .allMatch(value -> value.type().kind() == Kind.REAL
                        || isUntyped(value)
                        || RealLiterals.isRepresentableAsReal(value));
    }

    private static boolean isNonJsonStringLiteral(Expression value) {
        return value instanceof Expression.Literal literal
                && literal.value() instanceof String text
                && !JsonCasts.isValid(text);
    }

    /** Returns a type that can represent the values of both types, or null if they are incompatible. */
    public static @Nullable DataType getCommonType(DataType left, DataType right) {
        if (left.isJson() && right.isJson() && left.isJsonb() != right.isJsonb()) {
            return DataType.JSONB;
        }
        DataType losslessType = LosslessTypes.findCommonType(left, right);
        if (losslessType != null) {
            return losslessType;
        } else if (left.isNested() && left.kind() == right.kind()) {
            return NestedTypes.findCommonType(left, right);
        } else if (left.isNumber() && right.isNumber()) {
            return RealLiterals.isRealWithShortDecimal(left, right) ? DataType.REAL : DataType.DOUBLE;
        } else if (isPointInTime(left) && isPointInTime(right)) {
            int scale = Math.max(left.scale(), right.scale());
            boolean hasZone = left.kind() == Kind.TIMESTAMP_TZ || right.kind() == Kind.TIMESTAMP_TZ;
            return hasZone ? DataType.timestampTz(scale) : DataType.timestamp(scale);
        }
        return null;
    }
}

package io.parquetjdbc.expression.function.operator;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.TypeConstraint;
import io.parquetjdbc.type.TypeConstraint.IntegerRange;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.math.BigInteger;
import java.util.Arrays;

/** Copies its argument, and checks each value against a {@link TypeConstraint}. */
public final class ConstraintCheckKernel implements Kernel {
    private final RowCheck check;
    private final boolean nullOnFailure;

    /** Checks one row of a vector, which may be NULL. */
    private interface RowCheck {
        void check(FlatVector values, int row);
    }

    private ConstraintCheckKernel(DataType type, TypeConstraint constraint, boolean nullOnFailure) {
        this.nullOnFailure = nullOnFailure;
        this.check = createCheck(type, constraint);
    }

    /**
     * Returns {@code value} with a check of {@code constraint}.
     *
     * @param nullOnFailure whether a value or element that violates the constraint becomes NULL instead of raising an error
     */
    public static Expression bindCheck(
            ExpressionBinder binder, Expression value, TypeConstraint constraint, boolean nullOnFailure) {
        DataType type = value.type();
        Kernel kernel = binder.withMemoryTracking(type, new ConstraintCheckKernel(type, constraint, nullOnFailure));
        return ExpressionBinder.createCall(
                new BoundScalarFunction(
                        FunctionId.of("check constraint", constraint, nullOnFailure), "CHECK_RANGE(%s)", type, kernel),
                value);
    }

    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        int rowCount = result.size();
        result.reset(0);
        result.appendRange(arguments[0], 0, rowCount);
        for (int row = 0; row < rowCount; row++) {
            check.check(result, row);
        }
    }

    private RowCheck createCheck(DataType type, TypeConstraint constraint) {
        return switch (constraint) {
            case IntegerRange range -> createRangeCheck(type, range);
            case TypeConstraint.Elements elements -> createElementsCheck(type, elements);
            case TypeConstraint.Fields fields -> createFieldsCheck(type, fields);
        };
    }

    private RowCheck createRangeCheck(DataType type, IntegerRange range) {
        long min = range.min().max(BigInteger.valueOf(Long.MIN_VALUE)).longValue();
        long max = range.max().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
        return (values, row) -> {
            if (values.isNull(row)
                    || (values instanceof LongVector longs
                            && longs.fitsLong(row)
                            && longs.values()[row] >= min
                            && longs.values()[row] <= max)) {
                return;
            }
            BigInteger value = new BigInteger(String.valueOf(Values.get(type, values, row)));
            if (value.compareTo(range.min()) < 0 || value.compareTo(range.max()) > 0) {
                rejectRow(
                        values,
                        row,
                        ErrorCode.OVERFLOW,
                        "The value " + value + " is outside the range of " + range.typeName() + ", " + range.min()
                                + " to " + range.max());
            }
        };
    }

    private RowCheck createElementsCheck(DataType type, TypeConstraint.Elements constraint) {
        RowCheck elementCheck =
                constraint.element() == null ? null : createCheck(type.elementType(), constraint.element());
        return (values, row) -> {
            if (values.isNull(row)) {
                return;
            }
            ListVector lists = (ListVector) values;
            int length = lists.lengths()[row];
            if (constraint.length() >= 0 && length != constraint.length()) {
                rejectRow(
                        values,
                        row,
                        ErrorCode.INVALID_CAST,
                        "A list of " + length + " elements cannot be cast to an array of " + constraint.length()
                                + "; the type " + type.child(0) + "[] accepts any length");
                return;
            }
            for (int i = 0; elementCheck != null && i < length; i++) {
                elementCheck.check(lists.elements(), lists.starts()[row] + i);
                if (type.kind() == Kind.MAP
                        && ((StructVector) lists.elements()).field(0).isNull(lists.starts()[row] + i)) {
                    // A key cannot be NULL, so a rejected one makes the entire map NULL.
                    values.writableNulls()[row] = 1;
                }
            }
        };
    }

    private RowCheck createFieldsCheck(DataType type, TypeConstraint.Fields constraint) {
        int[] fieldIndexes = constraint.fields().keySet().stream()
                .mapToInt(Integer::intValue)
                .sorted()
                .toArray();
        RowCheck[] fieldChecks = new RowCheck[fieldIndexes.length];
        Arrays.setAll(
                fieldChecks,
                i -> createCheck(
                        type.child(fieldIndexes[i]),
                        requireNonNull(constraint.fields().get(fieldIndexes[i]))));
        return (values, row) -> {
            for (int i = 0; i < fieldChecks.length && !values.isNull(row); i++) {
                fieldChecks[i].check(((StructVector) values).field(fieldIndexes[i]), row);
            }
        };
    }

    private void rejectRow(FlatVector values, int row, ErrorCode code, String message) {
        if (!nullOnFailure) {
            throw new ParquetException(code, message);
        }
        values.writableNulls()[row] = 1;
    }
}

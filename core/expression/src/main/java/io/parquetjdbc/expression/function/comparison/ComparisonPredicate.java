package io.parquetjdbc.expression.function.comparison;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.FunctionId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operands and operator of a comparison. If {@code nullSafe}, it is IS NOT DISTINCT FROM. */
public record ComparisonPredicate(Expression left, ComparisonOperator comparison, Expression right, boolean nullSafe) {
    static final FunctionId NULL_SAFE_EQUAL = FunctionId.of("is not distinct from");

    /** Returns the operands and the operator of {@code condition}, or null if it is not a call of a comparison function. */
    public static @Nullable ComparisonPredicate of(Expression condition) {
        if (!(condition instanceof Expression.Call call) || call.arguments().size() != 2) {
            return null;
        }
        FunctionId id = call.function().id();
        Expression left = call.arguments().get(0);
        Expression right = call.arguments().get(1);
        if (id.equals(NULL_SAFE_EQUAL)) {
            return new ComparisonPredicate(left, ComparisonOperator.EQUAL, right, true);
        }
        for (ComparisonOperator comparison : ComparisonOperator.values()) {
            if (id.name().equals(comparison.symbol)) {
                return new ComparisonPredicate(left, comparison, right, false);
            }
        }
        return null;
    }

    /**
     * Returns {@code condition} as a comparison whose left operand reads only {@code leftColumns} and whose right
     * operand reads only {@code rightColumns}, swapping the operands if necessary. Returns null if it has no such form
     * or is volatile.
     */
    public static @Nullable ComparisonPredicate findBetween(
            Expression condition, Set<Column> leftColumns, Set<Column> rightColumns) {
        ComparisonPredicate predicate = of(condition);
        if (predicate == null || condition.isVolatile()) {
            return null;
        } else if (dependsOnlyOn(predicate.left, leftColumns) && dependsOnlyOn(predicate.right, rightColumns)) {
            return predicate;
        }
        return dependsOnlyOn(predicate.right, leftColumns) && dependsOnlyOn(predicate.left, rightColumns)
                ? new ComparisonPredicate(
                        /* left= */ predicate.right,
                        predicate.comparison.swapOperands(),
                        /* right= */ predicate.left,
                        predicate.nullSafe)
                : null;
    }

    private static boolean dependsOnlyOn(Expression value, Set<Column> columns) {
        return value.referencesOnly(columns) && !value.getColumns().isEmpty();
    }

    public boolean isEquality() {
        return comparison == ComparisonOperator.EQUAL;
    }
}

package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a correlated subquery that calls {@code random()} or {@code uuid()} run once for each outer row. {@link Decorrelator}
 * computes a subquery once for each distinct value of its outer columns, so {@code column} becomes one more of them.
 */
public record OuterRowNumber(Column column) {
    /** Returns a row number for the correlated {@code subquery}, or null if it calls no random function. */
    public static @Nullable OuterRowNumber createIfRequired(PlanNode subquery) {
        return containsRandomCall(subquery) ? new OuterRowNumber(Column.createUnique(DataType.BIGINT)) : null;
    }

    private static boolean containsRandomCall(PlanNode plan) {
        return evaluatesRandomCall(plan) || plan.getInputs().stream().anyMatch(OuterRowNumber::containsRandomCall);
    }

    /** {@code error(message)} is volatile too, but its effect depends only on its argument. */
    private static boolean evaluatesRandomCall(PlanNode operator) {
        return operator.streamExpressions()
                .filter(Expression::isVolatile)
                .flatMap(Expression::streamSubexpressions)
                .anyMatch(value -> value instanceof Expression.Call call
                        && call.arguments().isEmpty()
                        && call.isVolatile());
    }

    /**
     * Returns {@code plan} with a filter on this column below each operator that calls a random function. An uncorrelated input
     * of a correlated filter or join, such as a sample of a table, is still computed once.
     */
    public PlanNode addReferences(PlanNode plan) {
        return addReferences(plan, null);
    }

    /** Like {@link #addReferences(PlanNode)}, but leaves the subtree {@code excludedPlan} unchanged. */
    @SuppressWarnings("ReferenceEquality")
    public PlanNode addReferences(PlanNode plan, @Nullable PlanNode excludedPlan) {
        if (plan == excludedPlan
                || !containsRandomCall(plan)
                || plan instanceof GroupingSetsNode
                || plan instanceof PlanNode.RecursiveUnion) {
            return plan;
        }
        boolean sharesInputs = (plan instanceof PlanNode.Filter || plan instanceof JoinNode) && isCorrelated(plan);
        List<PlanNode> inputs = new ArrayList<>(plan.getInputs());
        inputs.replaceAll(input -> sharesInputs && !isCorrelated(input) ? input : addReferences(input, excludedPlan));
        if (evaluatesRandomCall(plan)) {
            Expression condition = ExpressionBinder.DEFAULT.bindCall("is not null", column);
            inputs.set(0, new PlanNode.Filter(inputs.getFirst(), List.of(condition)));
        }
        return plan.withInputs(inputs);
    }

    private static boolean isCorrelated(PlanNode plan) {
        return !CorrelatedColumns.findFreeColumns(plan).isEmpty();
    }

    /** Whether {@code condition} is one that {@link #addReferences} adds, which is always true. */
    boolean isReference(Expression condition) {
        return condition.getColumns().contains(column);
    }

    /** Returns {@code outerRows} with this column, which is unique among the rows that have equal {@code outerColumns}. */
    PlanNode appendColumn(PlanNode outerRows, Collection<Column> outerColumns, MaterializedRelations sharedRelations) {
        if (outerRows.columns().contains(column)) {
            return outerRows;
        }
        // Rows that cannot be materialized are computed twice. Partitions give both results the same keys in any row
        // order.
        List<Expression> partition = new ArrayList<>();
        if (!sharedRelations.canMaterialize(outerRows)) {
            partition.addAll(outerColumns);
            partition.remove(column);
        }
        return new WindowNode(
                outerRows,
                partition,
                List.of(),
                List.of(new Assignment<>(column, WindowCall.of(WindowCall.Function.ROW_NUMBER))));
    }
}

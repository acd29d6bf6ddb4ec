package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.Expression.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a join whose right input references its left input as an uncorrelated join. Operators at the root of the
 * right input are pulled above the join where possible. {@link DependentJoinFlattener} rewrites the remainder to be
 * computed once for all outer values, and it is joined on those values.
 */
public final class Decorrelator {
    private Decorrelator() {}

    /** Rewrites {@code join}. {@code rowNumber} is null unless the right input must be computed for each left row. */
    public static PlanNode decorrelateJoin(
            JoinNode join, @Nullable OuterRowNumber rowNumber, MaterializedRelations sharedRelations) {
        CorrelatedColumns.checkOperatorCount(join);
        PlanNode left = join.left();
        PlanNode right = join.right();
        boolean isInner = join.type() == JoinNode.Type.INNER;
        Set<Column> outerColumns = CorrelatedColumns.findFreeColumns(right);
        boolean referencesRowNumber = rowNumber != null && outerColumns.contains(rowNumber.column());
        outerColumns.retainAll(new HashSet<>(left.columns()));
        if (rowNumber != null && referencesRowNumber) {
            outerColumns.add(rowNumber.column());
        }
        if (isInner
                && !referencesRowNumber
                && (PlanNode.Values.createSingleRow().equals(left)
                        || PlanNode.Values.createSingleRow().equals(right))) {
            return PlanNode.Filter.of(PlanNode.Values.createSingleRow().equals(left) ? right : left, join.conditions());
        } else if (right instanceof PlanNode.Filter filter && !outerColumns.isEmpty()) {
            return decorrelateJoin(
                    join.withInputsAndConditions(
                            left,
                            filter.input(),
                            Stream.concat(filter.conditions().stream(), join.conditions().stream())
                                    .filter(condition -> rowNumber == null || !rowNumber.isReference(condition))
                                    .toList()),
                    rowNumber,
                    sharedRelations);
        } else if (outerColumns.isEmpty()) {
            return join;
        } else if (isInner && (right instanceof PlanNode.Project || right instanceof PlanNode.Unnest)) {
            PlanNode.Unary rightRoot = (PlanNode.Unary) right;
            return PlanNode.Filter.of(
                    rightRoot.withInput(decorrelateJoin(
                            join.withInputsAndConditions(left, rightRoot.input(), List.of()),
                            rowNumber,
                            sharedRelations)),
                    join.conditions());
        } else if (join.type() == JoinNode.Type.LEFT
                && join.conditions().isEmpty()
                && right instanceof PlanNode.Unnest unnest
                && PlanNode.Values.createSingleRow().equals(unnest.input())) {
            return new PlanNode.Unnest(left, unnest.lists(), true);
        }

        if (rowNumber != null && referencesRowNumber) {
            left = rowNumber.appendColumn(left, outerColumns, sharedRelations);
        }
        DependentJoinFlattener flattener = new DependentJoinFlattener(left, List.copyOf(outerColumns), sharedRelations);
        if (isInner
                && right instanceof AggregateNode aggregate
                && aggregate.keys().isEmpty()) {
            return PlanNode.Filter.of(flattener.joinAggregate(aggregate), join.conditions());
        }
        DependentJoinFlattener.DecorrelatedPlan decorrelated = flattener.flattenPlan(right);
        return join.withInputsAndConditions(
                flattener.getOuterRows(),
                decorrelated.plan(),
                Stream.concat(
                                decorrelated.createKeyConditions(List.copyOf(outerColumns)).stream(),
                                join.conditions().stream())
                        .toList());
    }
}

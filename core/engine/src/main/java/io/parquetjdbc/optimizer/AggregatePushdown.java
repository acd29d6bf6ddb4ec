package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the largest input of a join before the join, by the columns that the operators above it read, and merges the joined groups
 * afterwards. The joins, and keys such as the text columns of a dimension, are then processed once per group instead of once per row.
 */
final class AggregatePushdown implements NodeRewriteRule {
    // Costs are per row, in units of grouping by one fixed-width key.
    private static final double VARIABLE_WIDTH_KEY_COST = 3;
    private static final double CONDITION_COST = 3;
    private static final double JOIN_COST = 4;

    /** The cost of creating, merging and emitting one partial group. */
    private static final double GROUP_COST = 10;

    /** The fixed cost of an additional aggregation. */
    private static final double OPERATOR_COST = 50_000;

    /** Estimates are inexact, so the new plan must cost less than this fraction of the original. */
    private static final double MAX_COST_RATIO = 0.7;

    private final CardinalityEstimator estimator;

    /** A partial aggregation by {@code keys}, of the node that {@code inputIndexes} lead to from the original aggregation's input. */
    private record Placement(List<Integer> inputIndexes, List<Column> keys, AggregateSplit split, double savedCost) {}

    AggregatePushdown(CardinalityEstimator estimator) {
        this.estimator = estimator;
    }

    @Override
    public PlanNode rewriteNode(PlanNode node) {
        return switch (node) {
            case AggregateNode aggregate -> pushAggregate(aggregate, aggregate, rewritten -> rewritten);
            case GroupingSetsNode sets -> pushAggregate(sets, sets.aggregate(), sets::withAggregate);
            default -> node;
        };
    }

    private PlanNode pushAggregate(
            PlanNode node, AggregateNode aggregate, Function<AggregateNode, PlanNode> nodeFactory) {
        Placement placement = findPlacement(aggregate);
        if (placement == null) {
            return node;
        }
        List<Assignment<Expression>> results = new ArrayList<>();
        for (Assignment<AggregateCall> call : aggregate.calls()) {
            results.add(new Assignment<>(call.column(), placement.split().splitCall(call.value())));
        }
        PlanNode input = insertAggregate(aggregate.input(), placement, 0);
        return PlanNode.Project.of(
                nodeFactory.apply(new AggregateNode(
                        input, aggregate.keys(), placement.split().getFinalCalls())),
                results);
    }

    /** Follows the larger input of each join, and returns the placement that saves the most, or null if none saves enough. */
    private @Nullable Placement findPlacement(AggregateNode aggregate) {
        List<Integer> inputIndexes = new ArrayList<>();
        Set<Column> readColumns = new LinkedHashSet<>(aggregate.keys());
        boolean isNullPadded = false;
        double joinCost = 0;
        Placement best = null;
        for (PlanNode node = aggregate.input();
                node instanceof JoinNode || node instanceof PlanNode.Project || node instanceof PlanNode.Filter;
                node = node.getInputs().get(inputIndexes.getLast())) {
            if (node.streamExpressions().anyMatch(Expression::isVolatile)) {
                break;
            }
            readColumns.addAll(Expression.collectColumns(node.streamExpressions()));
            if (!(node instanceof JoinNode join)) {
                inputIndexes.add(0);
                continue;
            }
            boolean isRight = join.type().emitsPairs()
                    && estimator.estimateRowCount(join.right()) > estimator.estimateRowCount(join.left());
            inputIndexes.add(isRight ? 1 : 0);
            isNullPadded |= join.type() == JoinNode.Type.FULL || (join.type() == JoinNode.Type.LEFT && isRight);
            PlanNode input = isRight ? join.right() : join.left();
            joinCost += JOIN_COST * Math.min(estimator.estimateRowCount(input), estimator.estimateRowCount(join));
            Placement placement = findPlacement(aggregate, input, inputIndexes, readColumns, isNullPadded, joinCost);
            if (placement != null && (best == null || placement.savedCost() > best.savedCost())) {
                best = placement;
            }
        }
        return best;
    }

    /**
     * Returns the placement above {@code input}, or null if it is invalid or saves too little.
     *
     * @param readColumns the columns that the keys of {@code aggregate} and the operators between it and {@code input} read
     * @param joinCost the total cost of the joins among those operators
     */
    private @Nullable Placement findPlacement(
            AggregateNode aggregate,
            PlanNode input,
            List<Integer> inputIndexes,
            Set<Column> readColumns,
            boolean isNullPadded,
            double joinCost) {
        double rowCount = estimator.estimateRowCount(input);
        if (rowCount * JOIN_COST < OPERATOR_COST) {
            return null;
        }
        Set<Column> inputColumns = new HashSet<>(input.columns());
        AggregateSplit split = new AggregateSplit(inputColumns, isNullPadded);
        List<Expression> finalExpressions = new ArrayList<>();
        if (!aggregate.calls().stream().allMatch(call -> split.canSplit(call.value(), finalExpressions))) {
            return null;
        }
        Set<Column> keys = new LinkedHashSet<>(readColumns);
        keys.addAll(Expression.collectColumns(finalExpressions.stream()));
        keys.retainAll(inputColumns);
        // Without a key, an empty input would have one group.
        if (keys.isEmpty() || !keys.stream().allMatch(key -> DependentKeyRemover.hasUniqueRepresentation(key.type()))) {
            return null;
        }
        double groupCount = estimator.estimateGroupCount(keys, rowCount);
        double originalCost = joinCost
                + estimator.estimateRowCount(aggregate.input())
                        * (getKeyCost(aggregate.keys()) + CONDITION_COST * finalExpressions.size());
        double cost = OPERATOR_COST + rowCount * getKeyCost(keys) + groupCount * (GROUP_COST + originalCost / rowCount);
        return cost < MAX_COST_RATIO * originalCost
                ? new Placement(List.copyOf(inputIndexes), List.copyOf(keys), split, originalCost - cost)
                : null;
    }

    private static double getKeyCost(Collection<Column> keys) {
        double cost = 0;
        for (Column key : keys) {
            cost += key.type().isStoredAsBytes() ? VARIABLE_WIDTH_KEY_COST : 1;
        }
        return cost;
    }

    private PlanNode insertAggregate(PlanNode node, Placement placement, int depth) {
        if (depth == placement.inputIndexes().size()) {
            return new AggregateNode(node, placement.keys(), placement.split().getPartialCalls());
        }
        int inputIndex = placement.inputIndexes().get(depth);
        List<PlanNode> inputs = new ArrayList<>(node.getInputs());
        inputs.set(inputIndex, insertAggregate(inputs.get(inputIndex), placement, depth + 1));
        PlanNode rewritten = node.withInputs(inputs);
        return rewritten instanceof JoinNode join ? BuildSideSelector.selectBuildSide(join, estimator) : rewritten;
    }
}

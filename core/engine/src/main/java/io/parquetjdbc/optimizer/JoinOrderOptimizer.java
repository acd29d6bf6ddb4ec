package io.parquetjdbc.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Orders inner joins greedily. Pairs with an equality key come first, then pairs with any condition, then cross products.
 * Within each of those, the pair with the lowest sum of build and output row counts is joined first.
 */
final class JoinOrderOptimizer {
    /**
     * If both inputs of a join are this small, either is cheap to build. The one with the largest base input then probes, so that the
     * other's keys filter its scan.
     */
    private static final double MAX_NEGLIGIBLE_ROW_COUNT = 4096;

    private final CardinalityEstimator estimator;
    private final List<List<Column>> equivalenceClasses = new ArrayList<>();
    private final List<PendingCondition> pendingConditions = new ArrayList<>();

    /** A condition other than an equality of two columns, which no join evaluates yet. */
    private record PendingCondition(Expression condition, List<Column> columns, boolean isVolatile) {}

    /**
     * A base input or a join of several. Its columns of one equivalence class are already known to be equal.
     *
     * @param classColumns for each equivalence class, its first column in {@code columns}, or null if there is none
     * @param maxBaseRowCount the row count of its largest base input
     */
    private record JoinInput(
            PlanNode plan,
            Set<Column> columns,
            List<@Nullable Column> classColumns,
            double rowCount,
            double maxBaseRowCount) {}

    /** Most candidates are discarded, so the comparisons of {@code classKeys} are bound only for one that is chosen. */
    private record JoinCandidate(
            JoinInput first,
            JoinInput second,
            List<ComparisonPredicate> classKeys,
            List<Expression> otherConditions,
            boolean hasKey,
            double rowCount) {
        boolean isBetterThan(JoinCandidate other) {
            if (hasKey != other.hasKey) {
                return hasKey;
            } else if (!hasKey && otherConditions.isEmpty() != other.otherConditions.isEmpty()) {
                return other.otherConditions.isEmpty();
            }
            return getCost() < other.getCost();
        }

        private double getCost() {
            return rowCount + Math.min(first.rowCount(), second.rowCount());
        }

        @SuppressWarnings("ReferenceEquality")
        boolean hasInput(JoinInput input) {
            return input == first || input == second;
        }
    }

    JoinOrderOptimizer(CardinalityEstimator estimator, List<Expression> conditions) {
        this.estimator = estimator;
        PredicateUtils.buildEquivalenceClasses(conditions).forEach((column, members) -> {
            if (column.equals(members.iterator().next())) {
                equivalenceClasses.add(List.copyOf(members));
            }
        });
        for (Expression condition : conditions) {
            if (PredicateUtils.getEquatedColumns(condition).isEmpty()) {
                pendingConditions.add(new PendingCondition(condition, condition.getColumns(), condition.isVolatile()));
            }
        }
    }

    /** Returns the inner join of all {@code tables} under the conditions given to the constructor. Call it once. */
    PlanNode orderJoins(List<PlanNode> tables) {
        List<JoinInput> inputs = new ArrayList<>();
        List<JoinCandidate> candidates = new ArrayList<>();
        for (PlanNode table : tables) {
            Set<Column> columns = new HashSet<>(table.columns());
            PlanNode filtered = PlanNode.Filter.of(table, createEqualities(columns));
            double rowCount = estimator.estimateRowCount(filtered);
            addInput(createInput(filtered, columns, rowCount, rowCount), inputs, candidates);
        }
        while (inputs.size() > 1) {
            JoinCandidate best = findBest(candidates);
            inputs.removeIf(best::hasInput);
            candidates.removeIf(candidate -> best.hasInput(candidate.first()) || best.hasInput(candidate.second()));
            pendingConditions.removeIf(pending -> best.otherConditions().contains(pending.condition()));
            addInput(createJoin(best), inputs, candidates);
        }
        return PlanNode.Filter.of(
                inputs.get(0).plan(),
                pendingConditions.stream().map(PendingCondition::condition).toList());
    }

    private static JoinCandidate findBest(List<JoinCandidate> candidates) {
        JoinCandidate best = candidates.getFirst();
        for (JoinCandidate candidate : candidates) {
            best = candidate.isBetterThan(best) ? candidate : best;
        }
        return best;
    }

    private JoinInput createInput(PlanNode plan, Set<Column> columns, double rowCount, double maxBaseRowCount) {
        List<@Nullable Column> classColumns = new ArrayList<>();
        for (List<Column> members : equivalenceClasses) {
            int index = 0;
            while (index < members.size() && !columns.contains(members.get(index))) {
                index++;
            }
            classColumns.add(index < members.size() ? members.get(index) : null);
        }
        return new JoinInput(plan, columns, classColumns, rowCount, maxBaseRowCount);
    }

    private void addInput(JoinInput input, List<JoinInput> inputs, List<JoinCandidate> candidates) {
        for (JoinInput other : inputs) {
            candidates.add(createCandidate(other, input));
        }
        inputs.add(input);
    }

    private List<Expression> createEqualities(Set<Column> columns) {
        List<Expression> equalities = new ArrayList<>();
        for (List<Column> members : equivalenceClasses) {
            Column first = null;
            for (Column member : members) {
                if (columns.contains(member) && first == null) {
                    first = member;
                } else if (columns.contains(member)) {
                    equalities.add(ExpressionBinder.DEFAULT.bindCall("=", requireNonNull(first), member));
                }
            }
        }
        return equalities;
    }

    private JoinCandidate createCandidate(JoinInput first, JoinInput second) {
        PlanningCancellation.checkCancelled();
        List<ComparisonPredicate> classKeys = new ArrayList<>();
        for (int i = 0; i < equivalenceClasses.size(); i++) {
            Column left = first.classColumns().get(i);
            Column right = second.classColumns().get(i);
            if (left != null && right != null) {
                classKeys.add(new ComparisonPredicate(left, ComparisonOperator.EQUAL, right, false));
            }
        }
        List<Expression> otherConditions = new ArrayList<>();
        Set<Column> joinedColumns = Sets.union(first.columns(), second.columns());
        for (PendingCondition pending : pendingConditions) {
            if (!pending.isVolatile() && joinedColumns.containsAll(pending.columns())) {
                otherConditions.add(pending.condition());
            }
        }
        List<ComparisonPredicate> keys = new ArrayList<>(classKeys);
        List<Expression> residuals =
                PredicateUtils.extractJoinKeys(otherConditions, first.columns(), second.columns(), keys);
        double rowCount = estimator.estimateInnerJoinRowCount(keys, residuals, first.rowCount(), second.rowCount());
        return new JoinCandidate(first, second, classKeys, otherConditions, !keys.isEmpty(), rowCount);
    }

    private JoinInput createJoin(JoinCandidate candidate) {
        JoinInput first = candidate.first();
        JoinInput second = candidate.second();
        List<Expression> conditions = new ArrayList<>();
        for (ComparisonPredicate key : candidate.classKeys()) {
            conditions.add(ExpressionBinder.DEFAULT.bindCall("=", key.left(), key.right()));
        }
        conditions.addAll(candidate.otherConditions());
        // The right input of the new join is its build side.
        boolean buildsFirst = Math.max(first.rowCount(), second.rowCount()) <= MAX_NEGLIGIBLE_ROW_COUNT
                ? BuildSideSelector.shouldBuildLeftOfInnerJoin(first.maxBaseRowCount(), second.maxBaseRowCount())
                : BuildSideSelector.shouldBuildLeftOfInnerJoin(first.rowCount(), second.rowCount());
        JoinInput probe = buildsFirst ? second : first;
        JoinInput build = buildsFirst ? first : second;
        Set<Column> columns = new HashSet<>(first.columns());
        columns.addAll(second.columns());
        return createInput(
                new JoinNode(JoinNode.Type.INNER, probe.plan(), build.plan(), conditions),
                columns,
                candidate.rowCount(),
                Math.max(first.maxBaseRowCount(), second.maxBaseRowCount()));
    }
}

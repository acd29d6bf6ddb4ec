package io.parquetjdbc.optimizer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.TableProvider;
import io.parquetjdbc.table.TableStatistics;
import io.parquetjdbc.table.ValueRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Estimates the row counts of plans from sampled footers. An estimate affects the choice of plan, never the result. */
final class CardinalityEstimator {
    /** The selectivity of a predicate for which there are no statistics. */
    private static final double DEFAULT_SELECTIVITY = 0.25;

    private static final double EQUALITY_SELECTIVITY = 0.1;

    private final QueryContext context;
    private final IdentityHashMap<TableProvider, TableStatistics> statisticsByTable = new IdentityHashMap<>();
    private final IdentityHashMap<PlanNode, Double> cachedRowCounts = new IdentityHashMap<>();
    private final Map<Integer, PlanNode> sharedPlans = new HashMap<>();
    private final Map<Column, ColumnOrigin> origins = new HashMap<>();

    /** The table column from which a plan's column is copied, and the scan that reads it as {@code column}. */
    private record ColumnOrigin(TableStatistics table, ColumnPath path, PlanNode.Scan scan, Column column) {
        double estimateDistinctCount() {
            ValueRange range = table.getRange(path);
            return range == null || column.type().isFloatingPoint()
                    ? table.estimateDistinctCount(path).orElse(table.getRowCount())
                    : Math.min(table.getRowCount(), range.getWidth());
        }
    }

    CardinalityEstimator(QueryContext context) {
        this.context = context;
    }

    void registerSharedPlan(int key, PlanNode plan) {
        sharedPlans.put(key, plan);
    }

    double estimateRowCount(PlanNode plan) {
        Double rowCount = cachedRowCounts.get(plan);
        if (rowCount == null) {
            List<Double> inputRowCounts = new ArrayList<>();
            for (PlanNode input : plan.getInputs()) {
                inputRowCounts.add(estimateRowCount(input));
            }
            rowCount = Math.max(1, estimateNode(plan, inputRowCounts));
            cachedRowCounts.put(plan, rowCount);
        }
        return rowCount;
    }

    private double estimateNode(PlanNode plan, List<Double> inputRowCounts) {
        return switch (plan) {
            case PlanNode.Scan scan -> estimateScan(scan);
            case PlanNode.Series series -> (double) series.count();
            case PlanNode.Values constants -> constants.rows().size();
            case PlanNode.MaterializedScan sharedScan -> {
                double rowCount = sharedPlans.containsKey(sharedScan.key())
                        ? estimateRowCount(requireNonNull(sharedPlans.get(sharedScan.key())))
                        : 100;
                propagateOrigins(sharedScan.columns(), sharedScan.sources());
                yield rowCount;
            }
            case PlanNode.Filter filter -> inputRowCounts.getFirst() * estimateSelectivity(filter.conditions());
            case PlanNode.Project project -> {
                project.values().forEach(value -> propagateOrigins(List.of(value.column()), List.of(value.value())));
                yield inputRowCounts.getFirst();
            }
            case PlanNode.SetOperation setOperation -> {
                propagateOrigins(
                        setOperation.columns(),
                        setOperation.branches().getFirst().columns());
                yield inputRowCounts.stream().mapToDouble(Double::doubleValue).sum();
            }
            case AggregateNode aggregate -> estimateGroupCount(aggregate.keys(), inputRowCounts.getFirst());
            case JoinNode join -> estimateJoin(join, inputRowCounts.get(0), inputRowCounts.get(1));
            case PlanNode.Limit limit -> Math.min(inputRowCounts.getFirst(), (double) limit.count());
            case PlanNode.Unnest _ -> 5 * inputRowCounts.getFirst();
            case PlanNode.Sort _, WindowNode _, GroupingSetsNode _ -> inputRowCounts.getFirst();
        };
    }

    private double estimateScan(PlanNode.Scan scan) {
        TableStatistics table =
                statisticsByTable.computeIfAbsent(scan.table(), provider -> provider.readStatistics(context));
        if (table.isSampled()) {
            for (int i = 0; i < scan.columns().size(); i++) {
                Column column = scan.columns().get(i);
                origins.put(column, new ColumnOrigin(table, scan.paths().get(i), scan, column));
            }
        }
        return table.getRowCount() * estimateSelectivity(scan.conditions());
    }

    /** Returns the number of distinct values of {@code keys} in {@code rowCount} rows of a plan that was already estimated. */
    double estimateGroupCount(Collection<Column> keys, double rowCount) {
        IdentityHashMap<PlanNode.Scan, Double> domainSizesByScan = new IdentityHashMap<>();
        for (Column key : keys) {
            ColumnOrigin origin = origins.get(key);
            if (origin == null) {
                return rowCount;
            }
            List<Expression> conditions = new ArrayList<>(origin.scan().conditions());
            conditions.removeIf(condition -> !condition.referencesOnly(List.of(origin.column())));
            double distinctCount = Math.max(1, origin.estimateDistinctCount() * estimateSelectivity(conditions));
            domainSizesByScan.merge(origin.scan(), distinctCount, (a, b) -> a * b);
        }
        double domainSize = 1;
        for (Map.Entry<PlanNode.Scan, Double> entry : domainSizesByScan.entrySet()) {
            domainSize *= Math.min(entry.getValue(), estimateRowCount(entry.getKey()));
        }
        return Math.min(rowCount, domainSize);
    }

    private void propagateOrigins(List<Column> columns, List<? extends Expression> values) {
        for (int i = 0; i < columns.size(); i++) {
            ColumnOrigin origin = findOrigin(values.get(i));
            if (origin != null) {
                origins.put(columns.get(i), origin);
            }
        }
    }

    private @Nullable ColumnOrigin findOrigin(Expression value) {
        return value instanceof Column column ? origins.get(column) : null;
    }

    private double estimateDistinctCount(Expression value, double defaultCount) {
        ColumnOrigin origin = findOrigin(value);
        return origin == null ? defaultCount : origin.estimateDistinctCount();
    }

    private double estimateJoin(JoinNode join, double leftRowCount, double rightRowCount) {
        List<ComparisonPredicate> keys = new ArrayList<>();
        List<Expression> residuals = PredicateUtils.extractJoinKeys(
                join.conditions(),
                new HashSet<>(join.left().columns()),
                new HashSet<>(join.right().columns()),
                keys);
        double pairCount = estimateInnerJoinRowCount(keys, residuals, leftRowCount, rightRowCount);
        return switch (join.type()) {
            case INNER -> pairCount;
            case LEFT -> Math.max(pairCount, leftRowCount);
            case FULL -> Math.max(pairCount, leftRowCount + rightRowCount);
            case SEMI -> Math.min(pairCount, leftRowCount);
            case ANTI -> leftRowCount / 2;
            case MARK -> leftRowCount;
        };
    }

    /**
     * Footers give only upper bounds on distinct counts, so the lower of the bounds of a key's two sides is used as the size of
     * their common domain. The domain of a composite key is capped at the row count of its table.
     */
    double estimateInnerJoinRowCount(
            List<ComparisonPredicate> keys, List<Expression> residuals, double leftRowCount, double rightRowCount) {
        Map<List<Double>, Double> domainSizesByTableSizes = new HashMap<>();
        double pairCount = leftRowCount * rightRowCount;
        double maxPairCount = pairCount;
        for (Expression residual : residuals) {
            pairCount *= estimateSelectivity(residual);
        }
        for (ComparisonPredicate comparison : keys) {
            ColumnOrigin leftOrigin = findOrigin(comparison.left());
            ColumnOrigin rightOrigin = findOrigin(comparison.right());
            double domainSize = Math.min(
                    estimateDistinctCount(comparison.left(), leftRowCount),
                    estimateDistinctCount(comparison.right(), rightRowCount));
            maxPairCount = Math.min(
                    maxPairCount,
                    Math.min(
                            estimateUniqueKeyBound(leftOrigin, leftRowCount, rightRowCount, domainSize),
                            estimateUniqueKeyBound(rightOrigin, rightRowCount, leftRowCount, domainSize)));
            domainSizesByTableSizes.merge(
                    List.of(
                            leftOrigin == null
                                    ? leftRowCount
                                    : leftOrigin.table().getRowCount(),
                            rightOrigin == null
                                    ? rightRowCount
                                    : rightOrigin.table().getRowCount()),
                    domainSize,
                    (a, b) -> a * b);
        }
        List<Double> domainSizes = new ArrayList<>();
        domainSizesByTableSizes.forEach(
                (tableSizes, domainSize) -> domainSizes.add(Math.min(domainSize, Collections.min(tableSizes))));
        domainSizes.sort(Comparator.reverseOrder());
        // Keys from different tables are seldom independent, so each further key has half the exponent.
        double exponent = 1;
        for (double domainSize : domainSizes) {
            pairCount /= Math.pow(Math.max(1, domainSize), exponent);
            exponent /= 2;
        }
        return Math.max(1, Math.min(pairCount, maxPairCount));
    }

    /**
     * A column whose value range equals its table's row count is assumed to be unique, so each row of the other side has at most
     * one match. A filter on a dimension is assumed to select keys that the fact table has. If it selects more than the fact table's
     * {@code domainSize}, it is only partly correlated, so the square root of its selectivity is used.
     */
    private static double estimateUniqueKeyBound(
            @Nullable ColumnOrigin key, double rowCount, double otherRowCount, double domainSize) {
        ValueRange range = key == null ? null : key.table().getRange(key.path());
        return key != null
                        && range != null
                        && rowCount <= key.table().getRowCount()
                        && range.getWidth() == key.table().getRowCount()
                ? otherRowCount
                        * (rowCount <= domainSize
                                ? 1
                                : Math.sqrt(rowCount / key.table().getRowCount()))
                : Double.MAX_VALUE;
    }

    /** Predicates on one operand are intersected first, since the two bounds of a range are not independent. */
    private double estimateSelectivity(List<Expression> conditions) {
        Map<Expression, ValueSet> sets = new HashMap<>();
        double selectivity = 1;
        for (Expression condition : conditions) {
            Expression.ValueSetPredicate predicate = findValueSet(condition);
            if (predicate != null) {
                sets.merge(predicate.operand(), predicate.whenTrue(), ValueSet::intersect);
            } else {
                selectivity *= estimateSelectivity(condition);
            }
        }
        for (Map.Entry<Expression, ValueSet> entry : sets.entrySet()) {
            selectivity *= estimateSelectivity(entry.getKey(), entry.getValue());
        }
        return selectivity;
    }

    /** Returns {@code condition} if it compares one operand with constants, or the union of a disjunction of such, or null. */
    private static Expression.@Nullable ValueSetPredicate findValueSet(Expression condition) {
        if (!(condition instanceof Expression.Logical junction && junction.isDisjunction())) {
            return condition instanceof Expression.ValueSetPredicate predicate ? predicate : null;
        }
        List<ValueSet> sets = new ArrayList<>();
        List<Expression> operands = junction.terms().getFirst().getChildren();
        for (Expression term : junction.terms()) {
            if (!(term instanceof Expression.ValueSetPredicate predicate
                    && predicate.getChildren().equals(operands))) {
                return null;
            }
            sets.add(predicate.whenTrue());
        }
        return new Expression.ValueSetPredicate(operands.getFirst(), ValueSet.unionOf(sets), ValueSet.NONE, "%s");
    }

    private double estimateSelectivity(Expression condition) {
        if (condition instanceof Expression.Logical junction) {
            return junction.isDisjunction()
                    ? Math.min(
                            1,
                            junction.terms().stream()
                                    .mapToDouble(this::estimateSelectivity)
                                    .sum())
                    : estimateSelectivity(junction.terms());
        }
        return condition instanceof Expression.ValueSetPredicate predicate
                ? estimateSelectivity(predicate.operand(), predicate.whenTrue())
                : DEFAULT_SELECTIVITY;
    }

    private double estimateSelectivity(Expression value, ValueSet set) {
        ColumnOrigin origin = findOrigin(value);
        ValueRange range = origin == null ? null : origin.table().getRange(origin.path());
        List<OrderedValue> values = set.singleValues();
        List<OrderedValue> excluded = set.otherValues().singleValues();
        if (excluded != null) {
            return 0.9;
        } else if (range != null && !(value.type().isFloatingPoint() && values != null) && !set.containsNull()) {
            return Math.max(1e-4 / range.getWidth(), range.estimateSelectivity(set));
        }
        if (values == null) {
            return DEFAULT_SELECTIVITY;
        }
        int valueCount = Math.max(1, values.size());
        OptionalDouble distinctCount =
                origin == null ? OptionalDouble.empty() : origin.table().estimateDistinctCount(origin.path());
        return distinctCount.isPresent() && !values.isEmpty()
                ? Math.min(1, valueCount / distinctCount.getAsDouble())
                : Math.min(0.5, EQUALITY_SELECTIVITY * valueCount);
    }
}

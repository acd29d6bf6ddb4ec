package io.parquetjdbc.optimizer;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.ExpressionBinder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Moves each predicate as close to the scans as it can go. Joins are rebuilt on the way back up, over their filtered inputs. */
final class PredicatePushdown implements OptimizerRule {
    /** The maximum number of expression nodes that inlining a projection may add to a predicate, which could otherwise double each time. */
    private static final int MAX_ADDED_NODE_COUNT = 200;

    private final CardinalityEstimator estimator;
    /** By the key of a shared relation, the predicate of each of its readers. Their disjunction filters the relation. */
    private final Map<Integer, List<Expression>> readerPredicates = new HashMap<>();

    PredicatePushdown(CardinalityEstimator estimator) {
        this.estimator = estimator;
    }

    @Override
    public QueryPlan rewriteQuery(QueryPlan query) {
        Map<Integer, SubPlan> shared = new LinkedHashMap<>();
        query.shared().forEach((key, relation) -> {
            shared.put(key, relation.withPlan(pushPredicates(relation.plan(), List.of())));
            estimator.registerSharedPlan(key, requireNonNull(shared.get(key)).plan());
        });
        SubPlan result = query.result().withPlan(pushPredicates(query.result().plan(), List.of()));
        shared.replaceAll((key, relation) -> {
            Expression readerDisjunction = ExpressionBinder.DEFAULT.bindCall(
                    "or",
                    readerPredicates.getOrDefault(key, List.of()).stream()
                            .distinct()
                            .toList());
            return readerDisjunction instanceof Expression.Literal
                    ? relation
                    : relation.withPlan(pushPredicates(relation.plan(), List.of(readerDisjunction)));
        });
        return new QueryPlan(shared, result);
    }

    /** Returns a plan equivalent to {@code plan} filtered by {@code predicates}. */
    private PlanNode pushPredicates(PlanNode plan, List<Expression> predicates) {
        PlanningCancellation.checkCancelled();
        List<Expression> conditions = PredicateUtils.extractConjuncts(predicates);
        if (conditions.stream().anyMatch(PredicateUtils::isNeverTrue)) {
            return new PlanNode.Values(plan.columns(), List.of(), plan);
        }
        if (conditions.isEmpty() && plan instanceof PlanNode.Unary unary && !(plan instanceof PlanNode.Filter)) {
            return unary.withInput(pushPredicates(unary.input(), conditions));
        }
        return switch (plan) {
            case PlanNode.Scan scan ->
                scan.supportsPushdown() ? scan.addConditions(conditions) : PlanNode.Filter.of(scan, conditions);
            case PlanNode.Filter filter -> pushIntoFilter(filter, conditions);
            case PlanNode.Project project -> pushIntoProject(project, conditions);
            case JoinNode join ->
                join.type() == JoinNode.Type.INNER
                        ? pushIntoInnerJoins(join, conditions)
                        : pushIntoNonInnerJoin(join, conditions);
            case PlanNode.UnionAll union -> pushIntoUnion(union, conditions);
            case PlanNode.MaterializedScan sharedScan -> pushIntoMaterializedScan(sharedScan, conditions);
            case AggregateNode aggregate -> pushThroughNode(plan, conditions, getPushableKeys(aggregate.keys()));
            case WindowNode window -> pushThroughNode(plan, conditions, getPushableKeys(window.partition()));
            case PlanNode.Sort sort ->
                pushThroughNode(plan, conditions, Set.copyOf(sort.input().columns()));
            case PlanNode.Unnest unnest ->
                pushThroughNode(plan, conditions, Set.copyOf(unnest.input().columns()));
            case PlanNode.Limit _,
                    GroupingSetsNode _,
                    PlanNode.RecursiveUnion _,
                    PlanNode.Values _,
                    PlanNode.Series _ -> pushThroughNode(plan, conditions, Set.of());
        };
    }

    private PlanNode pushIntoFilter(PlanNode.Filter filter, List<Expression> conditions) {
        Map<Boolean, List<Expression>> byVolatility = PredicateUtils.extractConjuncts(filter.conditions()).stream()
                .collect(Collectors.partitioningBy(Expression::isVolatile));
        return PlanNode.Filter.of(
                pushPredicates(
                        filter.input(),
                        PredicateUtils.concatPredicates(requireNonNull(byVolatility.get(false)), conditions)),
                requireNonNull(byVolatility.get(true)));
    }

    private PlanNode pushIntoUnion(PlanNode.UnionAll union, List<Expression> conditions) {
        return union.withInputs(union.branches().stream()
                .map(branch ->
                        pushPredicates(branch.plan(), remapColumns(conditions, union.columns(), branch.columns())))
                .toList());
    }

    /** Records the predicates of one reader of a shared relation. They also stay above the read, for its own rows. */
    private PlanNode pushIntoMaterializedScan(PlanNode.MaterializedScan sharedScan, List<Expression> conditions) {
        List<Expression> infallible =
                conditions.stream().filter(PredicateUtils::cannotFail).toList();
        readerPredicates
                .computeIfAbsent(sharedScan.key(), _ -> new ArrayList<>())
                .add(ExpressionBinder.DEFAULT.bindCall(
                        "and", remapColumns(infallible, sharedScan.columns(), sharedScan.sources())));
        return PlanNode.Filter.of(sharedScan, conditions);
    }

    /**
     * Pushes the predicates that read only {@code pushableColumns} below {@code plan}, and keeps the others above it.
     *
     * @param pushableColumns the columns on which filtering the input of {@code plan} is equivalent to filtering its output
     */
    private PlanNode pushThroughNode(PlanNode plan, List<Expression> conditions, Set<Column> pushableColumns) {
        List<Expression> below = conditions.stream()
                .filter(condition -> !pushableColumns.isEmpty() && condition.referencesOnly(pushableColumns))
                .toList();
        List<Expression> implied = pushableColumns.isEmpty()
                ? List.of()
                : PredicateUtils.deriveImpliedPredicates(conditions, pushableColumns);
        return PlanNode.Filter.of(
                plan.withInputs(plan.getInputs().stream()
                        .map(input -> pushPredicates(input, PredicateUtils.concatPredicates(below, implied)))
                        .toList()),
                removePredicates(conditions, below));
    }

    /** Returns the grouping keys that are columns. A predicate on a collated one could keep only part of a group. */
    private static Set<Column> getPushableKeys(List<? extends Expression> keys) {
        Set<Column> columns = new HashSet<>();
        for (Expression key : keys) {
            if (key instanceof Column column && !column.type().containsCollation()) {
                columns.add(column);
            }
        }
        return columns;
    }

    private static List<Expression> removePredicates(List<Expression> predicates, Collection<Expression> removed) {
        List<Expression> remaining = new ArrayList<>(predicates);
        remaining.removeAll(new HashSet<>(removed));
        return remaining;
    }

    private static List<Expression> selectPushablePredicates(List<Expression> conditions, Set<Column> columns) {
        List<Expression> pushable = new ArrayList<>();
        for (Expression condition : conditions) {
            if (condition.referencesOnly(columns) && !condition.isVolatile()) {
                pushable.add(condition);
            }
        }
        return pushable;
    }

    private static List<Expression> remapColumns(List<Expression> conditions, List<Column> from, List<Column> to) {
        return conditions.stream()
                .map(condition -> condition.replaceColumns(column -> to.get(from.indexOf(column))))
                .toList();
    }

    private PlanNode pushIntoProject(PlanNode.Project project, List<Expression> conditions) {
        Function<Column, Expression> values = Assignment.createSubstitution(project.values());
        List<Expression> below = new ArrayList<>();
        List<Expression> above = new ArrayList<>();
        for (Expression condition : conditions) {
            Expression inlined = ExpressionBinder.substituteColumns(condition, values);
            boolean isTooLarge = inlined.streamSubexpressions().count()
                    > MAX_ADDED_NODE_COUNT + condition.streamSubexpressions().count();
            if (inlined.isVolatile() || isTooLarge) {
                above.add(condition);
            } else {
                below.add(inlined);
            }
        }
        return PlanNode.Filter.of(project.withInput(pushPredicates(project.input(), below)), above);
    }

    private static void flattenInnerJoins(PlanNode plan, List<PlanNode> inputs, List<Expression> conditions) {
        if (plan instanceof JoinNode join && join.type() == JoinNode.Type.INNER) {
            join.getInputs().forEach(input -> flattenInnerJoins(input, inputs, conditions));
            conditions.addAll(join.conditions());
        } else if (plan instanceof PlanNode.Filter filter
                && filter.streamExpressions().noneMatch(Expression::isVolatile)) {
            flattenInnerJoins(filter.input(), inputs, conditions);
            conditions.addAll(filter.conditions());
        } else {
            inputs.add(plan);
        }
    }

    private PlanNode pushIntoInnerJoins(JoinNode join, List<Expression> above) {
        List<PlanNode> inputs = new ArrayList<>();
        List<Expression> joinConditions = new ArrayList<>();
        flattenInnerJoins(join, inputs, joinConditions);
        List<Expression> explicit =
                PredicateUtils.extractConjuncts(PredicateUtils.concatPredicates(joinConditions, above));
        List<Expression> allPredicates = PredicateUtils.concatPredicates(
                explicit,
                PredicateUtils.deriveTransitivePredicates(explicit, PredicateUtils.buildEquivalenceClasses(explicit)));
        Set<Expression> pushed = new HashSet<>();
        inputs.replaceAll(input -> {
            Set<Column> columns = new HashSet<>(input.columns());
            List<Expression> local = selectPushablePredicates(allPredicates, columns);
            pushed.addAll(local);
            return pushPredicates(
                    input,
                    PredicateUtils.concatPredicates(local, PredicateUtils.deriveImpliedPredicates(explicit, columns)));
        });
        return new JoinOrderOptimizer(estimator, removePredicates(allPredicates, pushed))
                .orderJoins(ScalarAggregateMerger.mergeAggregates(inputs));
    }

    private PlanNode pushIntoNonInnerJoin(JoinNode join, List<Expression> above) {
        Set<Column> leftColumns = new HashSet<>(join.left().columns());
        Set<Column> rightColumns = new HashSet<>(join.right().columns());
        PlanNode simplified = JoinTypeSimplifier.simplifyJoin(join, above, leftColumns, rightColumns);
        if (simplified != null) {
            return pushPredicates(simplified, above);
        }
        List<Expression> joinConditions = PredicateUtils.extractConjuncts(join.conditions());
        if (join.type() == JoinNode.Type.FULL) {
            // Both inputs keep their unmatched rows, so neither may be filtered.
            PlanNode joined = createJoin(
                    join,
                    pushPredicates(join.left(), List.of()),
                    pushPredicates(join.right(), List.of()),
                    joinConditions);
            return PlanNode.Filter.of(joined, above);
        }
        // Only a semi join drops the left rows that fail its condition.
        List<Expression> onLeft =
                join.type() == JoinNode.Type.SEMI ? selectPushablePredicates(joinConditions, leftColumns) : List.of();
        List<Expression> onRight = selectPushablePredicates(joinConditions, rightColumns);
        List<Expression> aboveLeft = selectPushablePredicates(above, leftColumns);
        List<Expression> transitive = PredicateUtils.deriveTransitivePredicates(
                aboveLeft, PredicateUtils.buildEquivalenceClasses(joinConditions));
        List<Expression> derivedRight = PredicateUtils.concatPredicates(
                selectPushablePredicates(transitive, rightColumns),
                PredicateUtils.deriveImpliedPredicates(joinConditions, rightColumns));
        PlanNode left = pushPredicates(join.left(), PredicateUtils.concatPredicates(aboveLeft, onLeft));
        PlanNode right = pushPredicates(join.right(), PredicateUtils.concatPredicates(onRight, derivedRight));
        PlanNode joined = createJoin(
                join, left, right, removePredicates(joinConditions, PredicateUtils.concatPredicates(onLeft, onRight)));
        return PlanNode.Filter.of(joined, removePredicates(above, aboveLeft));
    }

    private JoinNode createJoin(JoinNode original, PlanNode left, PlanNode right, List<Expression> conditions) {
        return BuildSideSelector.selectBuildSide(original.withInputsAndConditions(left, right, conditions), estimator);
    }
}

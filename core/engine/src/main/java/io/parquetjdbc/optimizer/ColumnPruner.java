package io.parquetjdbc.optimizer;

import com.google.common.collect.Lists;
import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.table.RequiredSubfields;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/** Removes unused columns, nested fields, expressions and shared relations, so that scans decode only what a query reads. */
final class ColumnPruner implements OptimizerRule {
    /** The required subfields of each column. Nodes are visited top-down, so an entry is complete when its definition is reached. */
    private final Map<Column, RequiredSubfields> requiredSubfields = new HashMap<>();

    private final Set<Integer> usedSharedKeys = new HashSet<>();

    @Override
    public QueryPlan rewriteQuery(QueryPlan query) {
        query.result().columns().forEach(this::markRequired);
        SubPlan result = query.result().withPlan(prunePlan(query.result().plan()));
        SequencedMap<Integer, SubPlan> shared = new LinkedHashMap<>();
        for (Map.Entry<Integer, SubPlan> entry :
                Lists.reverse(List.copyOf(query.shared().entrySet()))) {
            if (usedSharedKeys.contains(entry.getKey())) {
                List<Column> columns = entry.getValue().columns().stream()
                        .filter(requiredSubfields::containsKey)
                        .toList();
                shared.putFirst(
                        entry.getKey(), new SubPlan(prunePlan(entry.getValue().plan()), columns));
            }
        }
        return new QueryPlan(shared, result);
    }

    private void markRequired(Expression value) {
        markRequired(value, RequiredSubfields.ALL);
    }

    private void markRequired(Expression value, RequiredSubfields subfields) {
        switch (value) {
            case Column column -> requiredSubfields.merge(column, subfields, RequiredSubfields::merge);
            case Expression.FieldAccess fieldAccess ->
                markRequired(fieldAccess.struct(), subfields.wrapInParent(fieldAccess.index()));
            case Expression.Call call
            when call.function().hasTrait(BoundScalarFunction.Trait.SUBSCRIPT) -> {
                Expression nested = call.arguments().get(0);
                markRequired(
                        nested,
                        nested.type().kind() == Kind.MAP
                                ? subfields.wrapInParent(1).merge(RequiredSubfields.ALL.wrapInParent(0))
                                : subfields.wrapInParent(0));
                markRequired(call.arguments().get(1));
            }
            case Expression.HigherOrderCall call
            when call.function() != HigherOrderFunction.REDUCE -> markRequiredElements(call, subfields);
            default -> markRequiredChildren(value);
        }
    }

    private void markRequiredChildren(Expression value) {
        // A nested value is matched only against NULL.
        boolean shapeOnly = value instanceof Expression.ValueSetPredicate
                || (value instanceof Expression.Call call
                        && call.function().hasTrait(BoundScalarFunction.Trait.SHAPE_ONLY));
        for (Expression child : value.getChildren()) {
            markRequired(
                    child,
                    shapeOnly && child.type().isNested() ? RequiredSubfields.STRUCTURE_ONLY : RequiredSubfields.ALL);
        }
    }

    /** Marks the subfields of the list's elements that the lambda reads, and those that a filter passes on. */
    private void markRequiredElements(Expression.HigherOrderCall call, RequiredSubfields subfields) {
        List<Column> arguments = Column.createUniqueLike(call.lambda().parameters());
        markRequired(call.lambda().substituteParameters(arguments));
        RequiredSubfields readSubfields =
                getRequiredSubfields(arguments.getFirst()).wrapInParent(0);
        markRequired(
                call.list(),
                call.function() == HigherOrderFunction.FILTER ? readSubfields.merge(subfields) : readSubfields);
    }

    private RequiredSubfields getRequiredSubfields(Column column) {
        return requiredSubfields.getOrDefault(column, RequiredSubfields.STRUCTURE_ONLY);
    }

    private <T> List<Assignment<T>> retainRequired(List<Assignment<T>> assignments) {
        List<Assignment<T>> required = new ArrayList<>(assignments);
        required.removeIf(assignment -> !requiredSubfields.containsKey(assignment.column()));
        return required;
    }

    private List<Integer> findRequiredIndexes(List<Column> columns) {
        List<Integer> indexes = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            if (requiredSubfields.containsKey(columns.get(i))) {
                indexes.add(i);
            }
        }
        return indexes;
    }

    private static <T> List<T> selectByIndex(List<T> items, List<Integer> indexes) {
        return indexes.stream().map(items::get).toList();
    }

    private PlanNode prunePlan(PlanNode plan) {
        PlanningCancellation.checkCancelled();
        return switch (plan) {
            case PlanNode.Scan scan -> pruneScan(scan);
            case PlanNode.Project project -> pruneProject(project);
            case PlanNode.Unnest unnest -> pruneUnnest(unnest);
            case PlanNode.MaterializedScan sharedScan -> pruneMaterializedScan(sharedScan);
            case PlanNode.UnionAll union -> pruneUnion(union);
            case WindowNode window -> pruneWindow(window);
            case JoinNode join -> {
                boolean markIsUnused = join.mark() != null && !requiredSubfields.containsKey(join.mark());
                yield markIsUnused ? prunePlan(join.left()) : pruneInputs(join);
            }
            case AggregateNode aggregate -> pruneInputs(retainRequiredCalls(aggregate));
            case GroupingSetsNode sets -> pruneInputs(sets.withAggregate(retainRequiredCalls(sets.aggregate())));
            case PlanNode.Filter _, PlanNode.Sort _, PlanNode.Limit _, PlanNode.RecursiveUnion _ -> pruneInputs(plan);
            case PlanNode.Values _, PlanNode.Series _ -> plan;
        };
    }

    /** Keeps {@code plan} itself, and prunes its inputs to what it and the nodes above it read. */
    private PlanNode pruneInputs(PlanNode plan) {
        plan.streamExpressions().forEach(this::markRequired);
        return plan.withInputs(plan.getInputs().stream().map(this::prunePlan).toList());
    }

    private PlanNode pruneScan(PlanNode.Scan scan) {
        scan.conditions().forEach(this::markRequired);
        List<Integer> indexes = findRequiredIndexes(scan.columns());
        List<ColumnPath> paths = indexes.stream()
                .map(i -> scan.paths()
                        .get(i)
                        .withSubfields(getRequiredSubfields(scan.columns().get(i))))
                .toList();
        return new PlanNode.Scan(scan.table(), selectByIndex(scan.columns(), indexes), paths, scan.conditions());
    }

    private PlanNode pruneProject(PlanNode.Project project) {
        List<Assignment<Expression>> values = retainRequired(project.values());
        values.forEach(value -> markRequired(value.value(), getRequiredSubfields(value.column())));
        return PlanNode.Project.of(prunePlan(project.input()), values);
    }

    private PlanNode pruneUnnest(PlanNode.Unnest unnest) {
        for (Assignment<Expression> list : unnest.lists()) {
            RequiredSubfields elementSubfields = getRequiredSubfields(list.column());
            markRequired(
                    list.value(),
                    list.value().type().kind() == Kind.MAP ? elementSubfields : elementSubfields.wrapInParent(0));
        }
        return unnest.withInput(prunePlan(unnest.input()));
    }

    private PlanNode pruneMaterializedScan(PlanNode.MaterializedScan sharedScan) {
        List<Integer> indexes = findRequiredIndexes(sharedScan.columns());
        indexes.forEach(i -> markRequired(
                sharedScan.sources().get(i),
                getRequiredSubfields(sharedScan.columns().get(i))));
        usedSharedKeys.add(sharedScan.key());
        return new PlanNode.MaterializedScan(
                sharedScan.key(),
                selectByIndex(sharedScan.columns(), indexes),
                selectByIndex(sharedScan.sources(), indexes));
    }

    private PlanNode pruneUnion(PlanNode.UnionAll union) {
        List<Integer> indexes = findRequiredIndexes(union.columns());
        List<SubPlan> branches = new ArrayList<>();
        for (SubPlan branch : union.branches()) {
            indexes.forEach(i -> markRequired(
                    branch.columns().get(i),
                    getRequiredSubfields(union.columns().get(i))));
            branches.add(new SubPlan(prunePlan(branch.plan()), selectByIndex(branch.columns(), indexes)));
        }
        return new PlanNode.UnionAll(selectByIndex(union.columns(), indexes), branches);
    }

    private PlanNode pruneWindow(WindowNode window) {
        List<Assignment<WindowCall>> calls = retainRequired(window.calls());
        return calls.isEmpty()
                ? prunePlan(window.input())
                : pruneInputs(new WindowNode(window.input(), window.partition(), window.order(), calls));
    }

    private AggregateNode retainRequiredCalls(AggregateNode aggregate) {
        return new AggregateNode(aggregate.input(), aggregate.keys(), retainRequired(aggregate.calls()));
    }
}

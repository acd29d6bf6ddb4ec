package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites a correlated plan as one that returns its rows for all values of the outer columns, as Neumann and Kemper
 * describe in "Unnesting Arbitrary Queries". The values come from an equality in the plan if there is one, and
 * otherwise from the outer rows.
 */
final class DependentJoinFlattener {
    private static final ExpressionBinder BINDER = ExpressionBinder.DEFAULT;

    private final List<Column> outerColumns;
    private final MaterializedRelations sharedRelations;
    private PlanNode outerRows;

    /**
     * A plan with one key column per outer column. The keys contain the outer values to which each row belongs.
     *
     * @param hasNulls whether a key may be NULL, which requires null-safe join conditions
     */
    record DecorrelatedPlan(PlanNode plan, List<Column> keys, boolean hasNulls) {
        DecorrelatedPlan withPlan(PlanNode newPlan) {
            return new DecorrelatedPlan(newPlan, keys, hasNulls);
        }

        List<Expression> createKeyConditions(List<Column> values) {
            return IntStream.range(0, keys.size())
                    .mapToObj(i -> BINDER.bindCall(hasNulls ? "is not distinct from" : "=", values.get(i), keys.get(i)))
                    .toList();
        }
    }

    DependentJoinFlattener(PlanNode outerRows, List<Column> outerColumns, MaterializedRelations sharedRelations) {
        this.outerRows = outerRows;
        this.outerColumns = outerColumns;
        this.sharedRelations = sharedRelations;
    }

    /** Returns the outer rows, as a scan of a shared relation if the rewritten plan also reads them. */
    PlanNode getOuterRows() {
        return outerRows;
    }

    /** Returns each outer row joined with the single result row of {@code aggregate}, which has no keys. */
    PlanNode joinAggregate(AggregateNode aggregate) {
        DecorrelatedPlan input = flattenPlan(aggregate.input());
        return joinPreservingEmptyGroups(outerRows, outerColumns, aggregate, input);
    }

    private boolean isUncorrelated(PlanNode plan) {
        return Collections.disjoint(CorrelatedColumns.findFreeColumns(plan), outerColumns);
    }

    private UnaryOperator<Expression> replaceOuterColumns(List<Column> keys) {
        return expression -> expression.replaceColumns(
                column -> outerColumns.contains(column) ? keys.get(outerColumns.indexOf(column)) : column);
    }

    private DecorrelatedPlan createDomain() {
        if (!(outerRows instanceof PlanNode.MaterializedScan) && sharedRelations.canMaterialize(outerRows)) {
            outerRows = sharedRelations.addRelation(new SubPlan(outerRows, outerRows.columns()));
        }
        List<Assignment<Expression>> copies =
                outerColumns.stream().map(Assignment::of).toList();
        List<Column> keys = Assignment.appendColumns(List.of(), copies);
        return new DecorrelatedPlan(
                new AggregateNode(new PlanNode.Project(outerRows, copies), keys, List.of()), keys, true);
    }

    DecorrelatedPlan flattenPlan(PlanNode plan) {
        if (isUncorrelated(plan)) {
            DecorrelatedPlan domain = createDomain();
            return domain.withPlan(new JoinNode(JoinNode.Type.INNER, plan, domain.plan(), List.of()));
        }
        return switch (plan) {
            case JoinNode join -> flattenJoin(join);
            case PlanNode.UnionAll union -> flattenUnion(union);
            case PlanNode.Limit limit -> flattenLimit(limit);
            case AggregateNode aggregate -> flattenAggregate(aggregate);
            case WindowNode window -> flattenWindow(window);
            case PlanNode.Filter filter ->
                replaceInput(
                        filter,
                        isUncorrelated(filter.input()) ? flattenByEqualities(filter) : flattenPlan(filter.input()));
            case PlanNode.Project project -> replaceInput(project, flattenPlan(project.input()));
            case PlanNode.Unnest unnest -> replaceInput(unnest, flattenPlan(unnest.input()));
            case PlanNode.Sort sort -> replaceInput(sort, flattenPlan(sort.input()));
            case GroupingSetsNode _ -> throw createUnsupportedError("GROUPING SETS, ROLLUP or CUBE");
            case PlanNode.RecursiveUnion _ -> throw createUnsupportedError("WITH RECURSIVE");
            case PlanNode.Scan _, PlanNode.Values _, PlanNode.Series _, PlanNode.MaterializedScan _ ->
                throw new IllegalStateException(
                        "A leaf node refers to outer columns: " + CorrelatedColumns.findFreeColumns(plan));
        };
    }

    private static ParquetException createUnsupportedError(String feature) {
        return ParquetException.unsupported(feature + " in a subquery that refers to outer rows is not supported");
    }

    /** Returns {@code node} over {@code input}, reading the keys of {@code input} instead of the outer columns. */
    private DecorrelatedPlan replaceInput(PlanNode.Unary node, DecorrelatedPlan input) {
        return input.withPlan(node.withInput(input.plan()).mapExpressions(replaceOuterColumns(input.keys())));
    }

    private DecorrelatedPlan flattenAggregate(AggregateNode aggregate) {
        DecorrelatedPlan input = flattenPlan(aggregate.input());
        if (!aggregate.keys().isEmpty()) {
            return input.withPlan(groupByOuterKeys(aggregate, input));
        }
        DecorrelatedPlan domain = createDomain();
        return domain.withPlan(joinPreservingEmptyGroups(domain.plan(), domain.keys(), aggregate, input));
    }

    private DecorrelatedPlan flattenWindow(WindowNode window) {
        DecorrelatedPlan input = flattenPlan(window.input());
        WindowNode rewritten = window.mapExpressions(replaceOuterColumns(input.keys()));
        List<Expression> partition = Stream.concat(input.keys().stream(), rewritten.partition().stream())
                .toList();
        return input.withPlan(new WindowNode(input.plan(), partition, rewritten.order(), rewritten.calls()));
    }

    /**
     * Decorrelates the input of {@code filter}. If the filter equates every outer column with an expression over the
     * input, those expressions are the keys, and no join with the outer values is needed.
     */
    private DecorrelatedPlan flattenByEqualities(PlanNode.Filter filter) {
        Set<Column> inputColumns = new HashSet<>(filter.input().columns());
        List<Assignment<Expression>> keys = new ArrayList<>();
        for (Column column : outerColumns) {
            filter.conditions().stream()
                    .map(condition -> ComparisonPredicate.findBetween(condition, Set.of(column), inputColumns))
                    .filter(comparison -> comparison != null
                            && comparison.isEquality()
                            && !comparison.nullSafe()
                            && comparison.left().equals(column)
                            && (comparison.right().type().equals(column.type())
                                    || (comparison.right().type().isInteger()
                                            && column.type().isInteger())))
                    .findFirst()
                    .ifPresent(comparison -> keys.add(Assignment.of(comparison.right())));
        }
        return keys.size() < outerColumns.size()
                ? flattenPlan(filter.input())
                : new DecorrelatedPlan(
                        new PlanNode.Project(filter.input(), keys), Assignment.appendColumns(List.of(), keys), false);
    }

    private AggregateNode groupByOuterKeys(AggregateNode aggregate, DecorrelatedPlan input) {
        return new AggregateNode(
                        input.plan(),
                        Stream.concat(input.keys().stream(), aggregate.keys().stream())
                                .toList(),
                        aggregate.calls())
                .mapExpressions(replaceOuterColumns(input.keys()));
    }

    /**
     * Uses a left join, since an outer value without input rows has no group but still has a result, in which each
     * COUNT is 0.
     */
    private PlanNode joinPreservingEmptyGroups(
            PlanNode rows, List<Column> values, AggregateNode aggregate, DecorrelatedPlan input) {
        List<Assignment<AggregateCall>> calls = new ArrayList<>();
        List<Assignment<Expression>> counts = new ArrayList<>();
        for (Assignment<AggregateCall> call : aggregate.calls()) {
            boolean isCount = call.value().function() == AggregateFunction.COUNT;
            Column column = isCount ? Column.createUnique(DataType.BIGINT) : call.column();
            calls.add(new Assignment<>(column, call.value()));
            if (isCount) {
                counts.add(new Assignment<>(call.column(), BINDER.bindCall("coalesce", column, Literals.of(0L))));
            }
        }
        return PlanNode.Project.of(
                new JoinNode(
                        JoinNode.Type.LEFT,
                        rows,
                        groupByOuterKeys(new AggregateNode(input.plan(), List.of(), calls), input),
                        input.createKeyConditions(values)),
                counts);
    }

    private DecorrelatedPlan flattenJoin(JoinNode join) {
        boolean isFull = join.type() == JoinNode.Type.FULL;
        boolean isOnlyRightCorrelated =
                join.type() == JoinNode.Type.INNER && isUncorrelated(join.left()) && !isUncorrelated(join.right());
        if (isOnlyRightCorrelated || (!isFull && isUncorrelated(join.right()))) {
            DecorrelatedPlan side = flattenPlan(isOnlyRightCorrelated ? join.right() : join.left());
            return side.withPlan(join.withInputs(
                            isOnlyRightCorrelated
                                    ? List.of(join.left(), side.plan())
                                    : List.of(side.plan(), join.right()))
                    .mapExpressions(replaceOuterColumns(side.keys())));
        }
        DecorrelatedPlan left = flattenPlan(join.left());
        DecorrelatedPlan right = flattenPlan(join.right());
        PlanNode joined = join.withInputsAndConditions(
                left.plan(),
                right.plan(),
                Stream.concat(
                                right.createKeyConditions(left.keys()).stream(),
                                join.conditions().stream().map(replaceOuterColumns(left.keys())))
                        .toList());
        if (!isFull) {
            return left.withPlan(joined);
        }
        List<Assignment<Expression>> coalescedKeys = IntStream.range(0, outerColumns.size())
                .mapToObj(i -> Assignment.of(BINDER.bindCall(
                        "coalesce", left.keys().get(i), right.keys().get(i))))
                .toList();
        return new DecorrelatedPlan(
                new PlanNode.Project(joined, coalescedKeys),
                Assignment.appendColumns(List.of(), coalescedKeys),
                left.hasNulls() || right.hasNulls());
    }

    private DecorrelatedPlan flattenUnion(PlanNode.UnionAll union) {
        List<Column> keys = outerColumns.stream()
                .map(column -> Column.createUnique(column.type().isInteger() ? DataType.BIGINT : column.type()))
                .toList();
        List<SubPlan> branches = new ArrayList<>();
        for (SubPlan branch : union.branches()) {
            DecorrelatedPlan decorrelated = flattenPlan(branch.plan());
            branches.add(new SubPlan(
                    decorrelated.plan(),
                    Stream.concat(branch.columns().stream(), decorrelated.keys().stream())
                            .toList()));
        }
        return new DecorrelatedPlan(
                new PlanNode.UnionAll(
                        Stream.concat(union.columns().stream(), keys.stream()).toList(), branches),
                keys,
                true);
    }

    private DecorrelatedPlan flattenLimit(PlanNode.Limit limit) {
        PlanNode.Sort sort = limit.input() instanceof PlanNode.Sort inputSort
                ? inputSort
                : new PlanNode.Sort(limit.input(), List.of());
        DecorrelatedPlan input = flattenPlan(sort.input());
        Column rowNumber = Column.createUnique(DataType.BIGINT);
        PlanNode numbered = new WindowNode(
                input.plan(),
                List.copyOf(input.keys()),
                SortExpression.mapValues(sort.order(), replaceOuterColumns(input.keys())),
                List.of(new Assignment<>(rowNumber, WindowCall.of(WindowCall.Function.ROW_NUMBER))));
        return input.withPlan(new PlanNode.Filter(
                numbered,
                List.of(
                        BINDER.bindCall(">", rowNumber, Literals.of(limit.offset())),
                        BINDER.bindCall("<=", rowNumber, Literals.of(limit.getInputRowLimit(Long.MAX_VALUE))))));
    }
}

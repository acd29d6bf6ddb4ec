package io.parquetjdbc.engine.physical;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.engine.join.JoinLayout;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.engine.window.RankLimit;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.table.SupportsLateTopN;
import io.parquetjdbc.table.SupportsMetadataAggregates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses each node's algorithm, and passes required columns and row limits down from the root. It opens and reads nothing. */
public final class PhysicalPlanner {
    private final IntToLongFunction maxTopNRowCount;
    private final Runnable cancellationCheck;

    /**
     * What a parent requires of its child.
     *
     * @param rowLimit the maximum number of rows that the parent reads
     * @param isBuffered whether the batches are queued in an {@link io.parquetjdbc.buffer.OrderedBatchStream}
     */
    private record RequiredProperties(long rowLimit, boolean isBuffered) {
        /** For the child of a blocking operator, which consumes every row. */
        static final RequiredProperties ALL_ROWS = new RequiredProperties(Long.MAX_VALUE, false);

        /** For the child of {@code node}, which streams its batches. */
        RequiredProperties deriveForInput(PlanNode node) {
            return new RequiredProperties(node.getInputRowLimit(rowLimit), isBuffered);
        }
    }

    /**
     * Creates a planner.
     *
     * @param maxTopNRowCount maps a column count to the maximum row count of an in-memory top-N
     * @param cancellationCheck called for each node; it throws to stop planning
     */
    public PhysicalPlanner(IntToLongFunction maxTopNRowCount, Runnable cancellationCheck) {
        this.maxTopNRowCount = maxTopNRowCount;
        this.cancellationCheck = cancellationCheck;
    }

    public PhysicalQuery planQuery(QueryPlan query) {
        Map<Integer, PhysicalPlan> shared = new LinkedHashMap<>();
        query.shared().forEach((key, relation) -> shared.put(key, planMaterialized(relation)));
        SubPlan result = query.result();
        return new PhysicalQuery(
                shared, planNode(result.plan(), result.columns(), new RequiredProperties(Long.MAX_VALUE, true)));
    }

    private PhysicalPlan planMaterialized(SubPlan relation) {
        return planNode(relation.plan(), relation.columns(), RequiredProperties.ALL_ROWS);
    }

    private PhysicalPlan planNode(PlanNode plan, List<Column> columns, RequiredProperties required) {
        cancellationCheck.run();
        return switch (plan) {
            case PlanNode.Scan scan -> planScan(scan, columns, required);
            case PlanNode.MaterializedScan sharedScan -> new PhysicalPlan.SharedScan(sharedScan, columns);
            case PlanNode.Values rows -> new PhysicalPlan.Values(rows, columns);
            case PlanNode.Series series -> new PhysicalPlan.Series(series, columns);
            case PlanNode.Project project -> planProject(project, columns, required);
            case PlanNode.Filter filter -> planFilter(filter, columns, required);
            case PlanNode.Limit limit -> planLimit(limit, columns, required.rowLimit());
            case PlanNode.Unnest unnest -> planUnnest(unnest, columns, required);
            case AggregateNode aggregate -> planAggregate(aggregate, columns, required.rowLimit());
            case GroupingSetsNode sets ->
                new PhysicalPlan.GroupingSetsAggregate(sets, columns, planAggregateInput(sets.aggregate()));
            case PlanNode.Sort sort -> planSort(sort, columns, required.rowLimit());
            case WindowNode window
            when window.findPositionColumn() != null -> planZip(window, List.of(window), columns, required.rowLimit());
            case WindowNode window -> planWindow(window, columns, null);
            case JoinNode join
            when isPositional(join, columns) ->
                planZip(
                        join,
                        List.of((WindowNode) join.left(), (WindowNode) join.right()),
                        columns,
                        required.rowLimit());
            case JoinNode join -> planJoin(join, columns, required);
            case PlanNode.UnionAll union -> planUnion(union, columns, required);
            case PlanNode.RecursiveUnion recursion ->
                new PhysicalPlan.RecursiveUnion(
                        recursion,
                        columns,
                        planMaterialized(recursion.branches().get(0)),
                        planMaterialized(recursion.branches().get(1)));
        };
    }

    /** Plans {@code plan} for just the columns that {@code expressions} read. */
    private ProjectedInput planInput(
            PlanNode plan, List<? extends Expression> expressions, RequiredProperties required) {
        List<Column> inputColumns = new ArrayList<>(Expression.collectColumns(expressions.stream()));
        boolean isNumbered = inputColumns.remove(AggregateCall.POSITION);
        return new ProjectedInput(planNode(plan, inputColumns, required), expressions, isNumbered);
    }

    private static PhysicalPlan.TableScan planScan(
            PlanNode.Scan scan, List<Column> columns, RequiredProperties required) {
        return new PhysicalPlan.TableScan(scan, columns, required.rowLimit(), required.isBuffered());
    }

    private PhysicalPlan planProject(PlanNode.Project project, List<Column> columns, RequiredProperties required) {
        List<Expression> values = columns.stream()
                .map(Assignment.createSubstitution(project.values()))
                .toList();
        return new PhysicalPlan.Project(
                project, columns, planInput(project.input(), values, required.deriveForInput(project)));
    }

    private PhysicalPlan planFilter(PlanNode.Filter filter, List<Column> columns, RequiredProperties required) {
        List<Column> inputColumns =
                Expression.collectColumns(Stream.concat(columns.stream(), filter.streamExpressions()));
        PhysicalPlan input = filter.input() instanceof WindowNode window && window.findPositionColumn() == null
                ? planWindow(window, inputColumns, RankLimit.find(window, filter.conditions()))
                : planNode(filter.input(), inputColumns, required.deriveForInput(filter));
        return new PhysicalPlan.Filter(filter, columns, ProjectedInput.identity(input));
    }

    private PhysicalPlan planLimit(PlanNode.Limit limit, List<Column> columns, long rowLimit) {
        PhysicalPlan input =
                planNode(limit.input(), columns, new RequiredProperties(limit.getInputRowLimit(rowLimit), true));
        return new PhysicalPlan.Limit(
                limit, columns, ProjectedInput.identity(input), Math.min(limit.count(), rowLimit));
    }

    private PhysicalPlan planUnnest(PlanNode.Unnest unnest, List<Column> columns, RequiredProperties required) {
        List<Column> repeatedColumns = retainInputColumns(columns, unnest);
        List<Expression> values = Stream.concat(repeatedColumns.stream(), unnest.streamExpressions())
                .toList();
        ProjectedInput input = planInput(unnest.input(), values, required.deriveForInput(unnest));
        return new PhysicalPlan.Unnest(unnest, columns, input, repeatedColumns);
    }

    private static List<Column> retainInputColumns(List<Column> columns, PlanNode.Unary node) {
        return columns.stream()
                .filter(new HashSet<>(node.input().columns())::contains)
                .toList();
    }

    private PhysicalPlan planAggregate(AggregateNode aggregate, List<Column> columns, long rowLimit) {
        if (aggregate.input() instanceof PlanNode.Scan scan
                && scan.table() instanceof SupportsMetadataAggregates
                && !isOrderSensitive(aggregate)) {
            List<Column> inputColumns = Expression.collectColumns(aggregate.streamExpressions());
            return new PhysicalPlan.ScanAggregate(
                    aggregate, columns, planScan(scan, inputColumns, RequiredProperties.ALL_ROWS), rowLimit);
        }
        return new PhysicalPlan.HashAggregate(aggregate, columns, planAggregateInput(aggregate), rowLimit);
    }

    private ProjectedInput planAggregateInput(AggregateNode aggregate) {
        List<Expression> values = new ArrayList<>(Expression.collectColumns(aggregate.streamExpressions()));
        if (isOrderSensitive(aggregate)) {
            values.add(AggregateCall.POSITION);
        }
        return planInput(aggregate.input(), values, RequiredProperties.ALL_ROWS);
    }

    private static boolean isOrderSensitive(AggregateNode aggregate) {
        return aggregate.calls().stream()
                .anyMatch(call -> call.value().function().isOrdered());
    }

    private PhysicalPlan planSort(PlanNode.Sort sort, List<Column> columns, long rowLimit) {
        List<Expression> layout =
                new ArrayList<>(SortExpression.streamValues(sort.order()).toList());
        Set<Expression> layoutExpressions = new HashSet<>(layout);
        columns.stream().filter(layoutExpressions::add).forEach(layout::add);
        if (rowLimit == Long.MAX_VALUE || rowLimit > maxTopNRowCount.applyAsLong(layout.size())) {
            return new PhysicalPlan.ExternalSort(
                    sort, columns, planInput(sort.input(), layout, RequiredProperties.ALL_ROWS));
        }
        int rowCount = Math.toIntExact(rowLimit);
        PlanNode.Project project = sort.input() instanceof PlanNode.Project projection
                ? projection
                : new PlanNode.Project(sort.input(), List.of());
        Function<Column, Expression> substitution = Assignment.createSubstitution(project.values());
        List<Expression> inlined =
                layout.stream().map(value -> value.replaceColumns(substitution)).toList();
        // A top-N over a scan may evaluate an expression twice, which a volatile one does not allow.
        if (project.input() instanceof PlanNode.Scan scan
                && scan.table() instanceof SupportsLateTopN
                && inlined.stream().noneMatch(Expression::isVolatile)) {
            PhysicalPlan.TableScan input =
                    planScan(scan, Expression.collectColumns(inlined.stream()), RequiredProperties.ALL_ROWS);
            return new PhysicalPlan.ScanTopN(sort, columns, input, layout, inlined, rowCount);
        }
        return new PhysicalPlan.TopN(
                sort, columns, planInput(sort.input(), layout, RequiredProperties.ALL_ROWS), rowCount);
    }

    /** The input columns are in the order in which the window operator stores them, which avoids a projection. */
    private PhysicalPlan planWindow(WindowNode window, List<Column> columns, @Nullable RankLimit rankLimit) {
        List<Expression> values = new ArrayList<>(window.partition());
        SortExpression.streamValues(window.order()).forEach(values::add);
        values.addAll(retainInputColumns(columns, window));
        window.streamExpressions().forEach(values::add);
        return new PhysicalPlan.SortedWindow(
                window,
                columns,
                planInput(window.input(), values, RequiredProperties.ALL_ROWS).plan(),
                rankLimit);
    }

    /** Whether {@code join} is a FULL JOIN on the row numbers of its sides, which its parent does not read. */
    private static boolean isPositional(JoinNode join, List<Column> columns) {
        if (join.type() != JoinNode.Type.FULL
                || join.conditions().size() != 1
                || !(join.left() instanceof WindowNode left && join.right() instanceof WindowNode right)) {
            return false;
        }
        ComparisonPredicate condition = ComparisonPredicate.of(join.conditions().getFirst());
        return condition != null
                && condition.isEquality()
                && condition.left().equals(left.findPositionColumn())
                && condition.right().equals(right.findPositionColumn())
                && Collections.disjoint(columns, List.of(condition.left(), condition.right()));
    }

    private PhysicalPlan planZip(PlanNode node, List<WindowNode> numberings, List<Column> columns, long rowLimit) {
        List<PhysicalPlan> inputs = new ArrayList<>();
        for (WindowNode numbering : numberings) {
            inputs.add(planNode(
                    numbering.input(),
                    retainInputColumns(columns, numbering).stream().distinct().toList(),
                    new RequiredProperties(rowLimit, true)));
        }
        return new PhysicalPlan.Zip(
                node, columns, inputs, requireNonNull(numberings.getFirst().findPositionColumn()));
    }

    private PhysicalPlan planJoin(JoinNode join, List<Column> columns, RequiredProperties required) {
        JoinLayout layout = new JoinLayout(join, columns);
        ProjectedInput probe =
                planInput(join.getProbeSide(), layout.getProbeExpressions(), required.deriveForInput(join));
        ProjectedInput build =
                planInput(join.getBuildSide(), layout.getBuildExpressions(), RequiredProperties.ALL_ROWS);
        return new PhysicalPlan.HashJoin(join, columns, layout, probe, build);
    }

    private PhysicalPlan planUnion(PlanNode.UnionAll union, List<Column> columns, RequiredProperties required) {
        List<Integer> indexes = columns.stream().map(union.columns()::indexOf).toList();
        List<PhysicalPlan> inputs = new ArrayList<>();
        for (SubPlan branch : union.branches()) {
            List<Column> branchColumns =
                    indexes.stream().map(branch.columns()::get).toList();
            inputs.add(planNode(branch.plan(), branchColumns, required.deriveForInput(union)));
        }
        return new PhysicalPlan.UnionAll(union, columns, inputs);
    }
}

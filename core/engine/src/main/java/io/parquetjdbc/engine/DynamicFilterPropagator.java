package io.parquetjdbc.engine;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import java.util.List;
import java.util.function.Function;

/** Determines which dynamic filters on a node's output also apply to its inputs. */
final class DynamicFilterPropagator {
    private DynamicFilterPropagator() {}

    /** Returns the filters for {@code input}, a child of {@code node}. A join's own filters are not included. */
    static List<DynamicFilter> propagateFilters(PhysicalPlan node, PhysicalPlan input, List<DynamicFilter> filters) {
        if (node instanceof PhysicalPlan.HashJoin join) {
            return join.layout().propagateFilters(filters);
        } else if (node instanceof PhysicalPlan.Project project) {
            return propagateThroughProject(project, filters);
        } else if (node instanceof PhysicalPlan.UnionAll union) {
            return propagateThroughUnion(union, input, filters);
        } else if (node instanceof PhysicalPlan.HashAggregate aggregate) {
            return DynamicFilter.retainByColumn(filters, aggregate.logical().keys());
        } else if (node instanceof PhysicalPlan.SortedWindow window) {
            return DynamicFilter.retainByColumn(filters, window.logical().partition());
        }
        // Below a limit or a zip a filter would change the positions of rows, and below grouping sets the totals.
        boolean blocksFilters = node instanceof PhysicalPlan.Limit
                || node instanceof PhysicalPlan.Zip
                || node instanceof PhysicalPlan.GroupingSetsAggregate;
        return blocksFilters ? List.of() : filters;
    }

    private static List<DynamicFilter> propagateThroughProject(PhysicalPlan.Project node, List<DynamicFilter> filters) {
        Function<Column, Expression> values =
                Assignment.createSubstitution(node.logical().values());
        return filters.stream()
                .map(filter -> values.apply(filter.column()) instanceof Column inputColumn
                        ? filter.withColumn(inputColumn)
                        : filter)
                .toList();
    }

    @SuppressWarnings("ReferenceEquality")
    private static List<DynamicFilter> propagateThroughUnion(
            PhysicalPlan.UnionAll node, PhysicalPlan input, List<DynamicFilter> filters) {
        PlanNode.UnionAll union = node.logical();
        int branchIndex = 0;
        while (node.inputs().get(branchIndex) != input) {
            branchIndex++;
        }
        List<Column> branchColumns = union.branches().get(branchIndex).columns();
        return DynamicFilter.retainByColumn(filters, union.columns()).stream()
                .map(filter ->
                        filter.withColumn(branchColumns.get(union.columns().indexOf(filter.column()))))
                .toList();
    }
}

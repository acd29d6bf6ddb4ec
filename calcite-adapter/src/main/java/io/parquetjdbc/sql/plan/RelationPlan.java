package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.ExpressionBinder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A plan, and the fields of a Calcite row as expressions over the plan's columns. An expression is computed only when
 * an operator needs it as a column.
 */
record RelationPlan(PlanNode plan, List<Expression> row) {
    static RelationPlan of(PlanNode plan, List<Column> columns) {
        return new RelationPlan(plan, List.copyOf(columns));
    }

    /** Returns another scan of the materialized relation that {@code scan} reads, with new columns. */
    static RelationPlan ofMaterializedScan(PlanNode.MaterializedScan scan) {
        List<Column> columns = Column.createUniqueLike(scan.sources());
        return of(new PlanNode.MaterializedScan(scan.key(), columns, scan.sources()), columns);
    }

    RelationPlan withPlan(PlanNode newPlan) {
        return new RelationPlan(newPlan, row);
    }

    /**
     * Returns this relation with a column for each value that matches {@code predicate}. A matching column of an outer
     * query becomes a column of this plan.
     */
    RelationPlan computeMatchingValues(Predicate<Expression> predicate) {
        Set<Column> existingColumns = new HashSet<>(plan.columns());
        Map<Expression, Assignment<Expression>> assignments = new LinkedHashMap<>();
        List<Expression> values = row.stream()
                .map(value -> (value instanceof Column column && existingColumns.contains(column))
                                || !predicate.test(value)
                        ? value
                        : assignments.computeIfAbsent(value, Assignment::of).column())
                .toList();
        return new RelationPlan(PlanNode.Project.of(plan, List.copyOf(assignments.values())), values);
    }

    /**
     * Returns this relation with only values that are cheap to evaluate repeatedly. Constants and field accesses are
     * not computed, so a struct field can still be read separately. A collation is applied on top of a plain column, since
     * a correlated subquery is evaluated once for each distinct value of the columns that it reads.
     */
    RelationPlan computeNonTrivialValues() {
        RelationPlan computed = removeCollations()
                .computeMatchingValues(value -> !value.streamSubexpressions()
                        .allMatch(subexpression -> subexpression instanceof Column
                                || subexpression instanceof Expression.Literal
                                || subexpression instanceof Expression.FieldAccess));
        List<Expression> values = new ArrayList<>(computed.row);
        for (int i = 0; i < values.size(); i++) {
            if (row.get(i).type().containsCollation()) {
                values.set(
                        i,
                        ExpressionBinder.DEFAULT.bindCast(
                                values.get(i), row.get(i).type()));
            }
        }
        return new RelationPlan(computed.plan, values);
    }

    /** Returns this relation with code point order for all strings. */
    RelationPlan removeCollations() {
        List<Expression> values = new ArrayList<>(row.size());
        for (Expression value : row) {
            values.add(
                    value.type().containsCollation()
                            ? ExpressionBinder.DEFAULT.bindCast(
                                    value, value.type().withoutCollations())
                            : value);
        }
        return new RelationPlan(plan, values);
    }

    SubPlan toSubPlan() {
        RelationPlan computed = computeMatchingValues(value -> true);
        return new SubPlan(
                computed.plan, computed.row.stream().map(Column.class::cast).toList());
    }

    /** Returns this relation with a column for every value, as the null-padded side of an outer join requires. */
    RelationPlan computeAllValues() {
        return computeMatchingValues(value -> true);
    }
}

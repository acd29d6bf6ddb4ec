package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.GroupingSetsNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes a subexpression that the arguments of an aggregation repeat only once, in a projection below it. Only a subexpression that
 * is evaluated for every row qualifies: one that a CASE, AND, OR, TRY or lambda guards could fail for the other rows.
 */
final class CommonSubexpressionEliminator implements NodeRewriteRule {
    @Override
    public PlanNode rewriteNode(PlanNode node) {
        return switch (node) {
            case AggregateNode aggregate
            when aggregate.calls().size() > 1 -> eliminateSubexpressions(aggregate, aggregate);
            case GroupingSetsNode sets -> eliminateSubexpressions(sets, sets.aggregate());
            default -> node;
        };
    }

    private static PlanNode eliminateSubexpressions(PlanNode.Unary node, AggregateNode aggregate) {
        // The aggregation itself evaluates equal arguments once.
        Set<Expression> arguments = new LinkedHashSet<>();
        for (Assignment<AggregateCall> call : aggregate.calls()) {
            if (!call.value().function().isOrdered() && call.value().argument() != null) {
                arguments.add(call.value().argument());
            }
        }
        Set<Expression> visited = new HashSet<>();
        Map<Expression, Column> repeated = new LinkedHashMap<>();
        arguments.forEach(argument -> findRepeated(argument, visited, repeated));
        if (repeated.isEmpty()) {
            return node;
        }
        List<Assignment<Expression>> values = new ArrayList<>();
        repeated.forEach((value, column) -> values.add(new Assignment<>(column, value)));
        return node.withInput(new PlanNode.Project(node.input(), values))
                .mapExpressions(value -> SubexpressionReplacer.replaceSubexpressions(value, repeated));
    }

    /** Adds the outermost unguarded subexpressions of {@code value} that were already {@code visited} to {@code repeated}. */
    private static void findRepeated(Expression value, Set<Expression> visited, Map<Expression, Column> repeated) {
        if (value.isTrivial()) {
            return;
        } else if (!visited.add(value)) {
            if (!value.isVolatile()) {
                repeated.computeIfAbsent(value, _ -> Column.createUnique(value.type()));
            }
            return;
        }
        if (value instanceof Expression.Try) {
            return;
        }
        // Except in a function call, the first child is the only one that is unguarded and has no free variable.
        List<Expression> children = value.getChildren();
        for (Expression child : value instanceof Expression.Call ? children : children.subList(0, 1)) {
            findRepeated(child, visited, repeated);
        }
    }
}

package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Removes the group keys that are constants or deterministic functions of other keys, and computes them once per group. Every value of
 * the other keys has a group, so a function that fails for a row also fails for its group.
 */
final class DependentKeyRemover implements NodeRewriteRule {
    @Override
    public PlanNode rewriteNode(PlanNode node) {
        return node instanceof AggregateNode aggregate
                        && aggregate.keys().size() > 1
                        && aggregate.input() instanceof PlanNode.Project project
                ? removeDependentKeys(aggregate, project)
                : node;
    }

    private static PlanNode removeDependentKeys(AggregateNode aggregate, PlanNode.Project project) {
        Function<Column, Expression> definitions = Assignment.createSubstitution(project.values());
        Set<Column> argumentColumns = new HashSet<>(Expression.collectColumns(
                aggregate.calls().stream().flatMap(call -> call.value().streamExpressions())));
        Map<Expression, Column> determinants = new HashMap<>();
        Set<Column> determinantColumns = new HashSet<>();
        Map<Column, Assignment<Expression>> dependentKeys = new LinkedHashMap<>();
        // A key can be a function only of keys with smaller definitions, or an alias of a plain column.
        List<Column> keysBySize = new ArrayList<>(aggregate.keys());
        keysBySize.sort(Comparator.comparingLong(key -> definitions.apply(key).equals(key)
                ? 0
                : definitions.apply(key).streamSubexpressions().count()));
        for (Column key : keysBySize) {
            Expression definition = definitions.apply(key);
            if (definition.isVolatile()) {
                continue;
            }
            Expression overKeys = SubexpressionReplacer.replaceSubexpressions(definition, determinants);
            if (overKeys.referencesOnly(determinantColumns) && !argumentColumns.contains(key)) {
                dependentKeys.put(key, new Assignment<>(key, overKeys));
            } else if (hasUniqueRepresentation(key.type())) {
                determinants.putIfAbsent(definition, key);
                determinantColumns.add(key);
            }
        }
        if (dependentKeys.size() == aggregate.keys().size()) {
            // Without any key, an empty input would have one group.
            dependentKeys.remove(keysBySize.getFirst());
        }
        if (dependentKeys.isEmpty()) {
            return aggregate;
        }
        List<Assignment<Expression>> inputValues = new ArrayList<>(project.values());
        inputValues.removeIf(value -> dependentKeys.containsKey(value.column()));
        List<Column> keys = new ArrayList<>(aggregate.keys());
        keys.removeIf(dependentKeys::containsKey);
        return new PlanNode.Project(
                new AggregateNode(PlanNode.Project.of(project.input(), inputValues), keys, aggregate.calls()),
                List.copyOf(dependentKeys.values()));
    }

    /** Returns false if a function can distinguish values of one group, such as 0.0 and -0.0, or 1 day and 24 hours. */
    static boolean hasUniqueRepresentation(DataType type) {
        return !type.isFloatingPoint()
                && !type.isNested()
                && type.collation() == null
                && type.kind() != Kind.INTERVAL
                && type.kind() != Kind.VARIANT;
    }
}

package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.optimizer.OuterRowNumber;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Translates Calcite's relational tree to engine operators.
 *
 * @param correlatedValues the values that the enclosing queries supply, by correlation ID
 */
record RelTranslator(TranslationContext translation, Map<Integer, Expression> correlatedValues) {
    RelationPlan translateRoot(int index) {
        return translate(translation.query().roots().get(index));
    }

    ExpressionBinder getBinder() {
        return translation.getBinder();
    }

    OpaqueOperatorTable getOperators() {
        return translation.query().operators();
    }

    Expression getCorrelatedValue(int correlationId) {
        Expression value = correlatedValues.get(correlationId);
        return value != null ? value : translation.outerValueResolver().apply(correlationId);
    }

    RelTranslator withCorrelatedValues(List<Integer> correlationIds, List<Expression> values) {
        Map<Integer, Expression> mergedValues = new HashMap<>(correlatedValues);
        IntStream.range(0, correlationIds.size()).forEach(i -> mergedValues.put(correlationIds.get(i), values.get(i)));
        return new RelTranslator(translation, mergedValues);
    }

    /**
     * Returns the outer row number that {@code subquery} needs, or null. It needs none if all {@code outerValues}, which it references,
     * are passed through from an enclosing query, since they are then constant over the outer rows.
     */
    @Nullable
    OuterRowNumber createOuterRowNumber(RelationPlan subquery, List<Expression> outerValues) {
        return correlatedValues.values().containsAll(outerValues)
                ? null
                : OuterRowNumber.createIfRequired(subquery.plan());
    }

    RelationPlan translate(RelNode node) {
        PlanningCancellation.checkCancelled();
        return switch (node) {
            case TableScan scan ->
                new TableSourceTranslator(this)
                        .translate(requireNonNull(translation
                                .query()
                                .tables()
                                .get(scan.getTable().getQualifiedName().get(0))));
            case Filter filter ->
                new RexTranslator(this, translate(filter.getInput()).computeNonTrivialValues())
                        .translateFilter(filter.getCondition());
            case Project project ->
                new RexTranslator(this, translate(project.getInput()).computeNonTrivialValues())
                        .translateProjection(project.getProjects())
                        .computeMatchingValues(Expression::isVolatile);
            case LogicalAggregate aggregate ->
                new AggregateTranslator(getBinder(), getOperators(), aggregate)
                        .translate(translate(aggregate.getInput()));
            case LogicalJoin join -> new JoinTranslator(this).translate(join);
            case Sort sort -> translateSort(sort);
            case SetOp operation ->
                new SetOperationTranslator(getBinder())
                        .translate(
                                operation,
                                flattenBranches(operation).map(this::translate).toList());
            case LogicalValues values
            when values.getTuples().size() == 1 ->
                new TableSourceTranslator(this)
                        .translateRow(List.copyOf(values.getTuples().get(0)));
            default ->
                throw ParquetException.unsupported(node.getRelTypeName().replace("Logical", "") + " is not supported");
        };
    }

    /** Returns the inputs of {@code operation}, with nested unions of the same quantifier flattened. */
    private static Stream<RelNode> flattenBranches(SetOp operation) {
        return operation.getInputs().stream()
                .flatMap(input -> operation.kind == SqlKind.UNION
                                && input instanceof SetOp inner
                                && inner.kind == SqlKind.UNION
                                && inner.all == operation.all
                        ? flattenBranches(inner)
                        : Stream.of(input));
    }

    private RelationPlan translateSort(Sort sort) {
        RelationPlan input = translate(sort.getInput());
        List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
        Set<Expression> keyValues =
                keys.stream().map(key -> input.row().get(key.getFieldIndex())).collect(Collectors.toSet());
        RelationPlan keyedInput = input.computeMatchingValues(keyValues::contains);
        List<SortExpression> order = keys.stream()
                .map(key -> new SortExpression(
                        getBinder().bindSortKey(keyedInput.row().get(key.getFieldIndex())),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toList();
        PlanNode sortedPlan = order.isEmpty() ? keyedInput.plan() : new PlanNode.Sort(keyedInput.plan(), order);
        return keyedInput.withPlan(
                sort.offset == null && sort.fetch == null
                        ? sortedPlan
                        : new PlanNode.Limit(
                                sortedPlan,
                                evaluateRowCount(sort.offset, 0),
                                evaluateRowCount(sort.fetch, Long.MAX_VALUE)));
    }

    private long evaluateRowCount(@Nullable RexNode node, long defaultValue) {
        if (node == null) {
            return defaultValue;
        }
        Long rowCount = (Long) Evaluator.evaluateConstant(
                new RexTranslator(this, new RelationPlan(PlanNode.Values.createSingleRow(), List.of()))
                        .translate(((RexCall) node).getOperands().getFirst()));
        if (rowCount != null && rowCount < 0) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "LIMIT and OFFSET cannot be negative: " + rowCount);
        }
        return rowCount == null ? defaultValue : rowCount;
    }
}

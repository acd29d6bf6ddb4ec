package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.optimizer.CorrelatedColumns;
import io.parquetjdbc.optimizer.Decorrelator;
import io.parquetjdbc.optimizer.OuterRowNumber;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import io.parquetjdbc.sql.resolve.TableSource;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins one subquery to the input of the expression that contains it. */
final class SubqueryPlanner {
    private final RelTranslator relTranslator;
    private final ExpressionBinder binder;
    private final List<Expression> operands;
    private PlanNode plan;
    private @Nullable OuterRowNumber outerRowNumber;

    /** @param outer the input relation, whose row consists of the subquery's operands */
    SubqueryPlanner(RelTranslator relTranslator, RelationPlan outer) {
        RelationPlan input = outer.computeNonTrivialValues();
        this.relTranslator = relTranslator;
        this.binder = relTranslator.getBinder();
        this.operands = input.row();
        this.plan = input.plan();
    }

    /**
     * Returns the input relation joined with {@code subquery}, with the subquery's result as the only value of its row.
     */
    RelationPlan joinSubquery(OperatorDescriptor.Subquery subquery, boolean nullIsFalse) {
        RelationPlan inner = translateQuery(subquery);
        List<Expression> comparedValues =
                operands.subList(subquery.correlationIds().size(), operands.size());
        Expression value = switch (subquery.kind()) {
            case VALUE -> planScalarSubquery(inner);
            case ARRAY ->
                binder.bindCall(
                        "coalesce",
                        joinAggregates(
                                        inner,
                                        new AggregateCall(
                                                AggregateFunction.LIST,
                                                inner.row().get(0),
                                                false))
                                .get(0),
                        binder.bindCall("list_value"));
            case EXISTS ->
                addMarkJoin(
                        CorrelatedColumns.findFreeColumns(inner.plan()).isEmpty()
                                ? new PlanNode.Limit(inner.plan(), 0, 1)
                                : inner.plan(),
                        List.of());
            case ANY ->
                subquery.comparison().equals("=")
                        ? planInSubquery(comparedValues, inner, nullIsFalse)
                        : planAnySubquery(comparedValues.get(0), subquery.comparison(), inner);
        };
        return new RelationPlan(plan, List.of(value));
    }

    /**
     * An alias can reference one subquery from several clauses. If it is volatile and uncorrelated, they all read one
     * result.
     */
    private RelationPlan translateQuery(OperatorDescriptor.Subquery subquery) {
        TranslationContext translation = relTranslator.translation();
        TableSource key = new TableSource.CommonTable(subquery.rootIndex());
        PlanNode.MaterializedScan materializedScan =
                translation.materializedScans().get(key);
        if (materializedScan == null) {
            RelationPlan inner = relTranslator
                    .withCorrelatedValues(subquery.correlationIds(), operands)
                    .translateRoot(subquery.rootIndex());
            outerRowNumber = relTranslator.createOuterRowNumber(
                    inner, operands.subList(0, subquery.correlationIds().size()));
            if (outerRowNumber != null) {
                return inner.withPlan(outerRowNumber.addReferences(inner.plan()));
            }
            materializedScan = isVolatile(inner) ? translation.tryMaterialize(inner) : null;
            if (materializedScan == null) {
                return inner;
            }
            translation.materializedScans().put(key, materializedScan);
        }
        return RelationPlan.ofMaterializedScan(materializedScan);
    }

    /** Whether evaluating {@code rows} twice may produce different results. */
    static boolean isVolatile(RelationPlan rows) {
        return containsOperator(
                rows.plan(), operator -> operator.streamExpressions().anyMatch(Expression::isVolatile));
    }

    private static boolean containsOperator(PlanNode plan, Predicate<PlanNode> predicate) {
        return predicate.test(plan) || plan.getInputs().stream().anyMatch(input -> containsOperator(input, predicate));
    }

    private void addJoin(JoinNode join) {
        plan = Decorrelator.decorrelateJoin(
                join, outerRowNumber, relTranslator.translation().materializedRelations());
    }

    private Expression addMarkJoin(PlanNode inner, List<Expression> conditions) {
        Column markColumn = Column.createUnique(DataType.BOOLEAN);
        addJoin(new JoinNode(JoinNode.Type.MARK, plan, inner, conditions, markColumn, false));
        return markColumn;
    }

    private List<Column> joinAggregates(RelationPlan inner, AggregateCall... calls) {
        AggregateNode aggregate = new AggregateNode(
                inner.plan(),
                List.of(),
                Stream.of(calls)
                        .map(call -> new Assignment<>(Column.createUnique(call.getResultType()), call))
                        .toList());
        addJoin(new JoinNode(JoinNode.Type.INNER, plan, aggregate, List.of()));
        return aggregate.columns();
    }

    private static boolean returnsExactlyOneRow(PlanNode plan) {
        if (plan instanceof PlanNode.Project project) {
            return returnsExactlyOneRow(project.input());
        } else if (plan instanceof AggregateNode aggregate) {
            return aggregate.keys().isEmpty();
        }
        return plan instanceof PlanNode.Values rows && rows.rows().size() == 1;
    }

    private Expression planScalarSubquery(RelationPlan inner) {
        Expression value = inner.row().get(0);
        if (returnsExactlyOneRow(inner.plan())) {
            addJoin(new JoinNode(JoinNode.Type.INNER, plan, inner.plan(), List.of()));
            return value;
        }
        return binder.bindCall(
                "only row",
                joinAggregates(
                        inner, new AggregateCall(AggregateFunction.MIN, value, false), AggregateCall.COUNT_ROWS));
    }

    private List<Expression> bindEqualities(List<Expression> comparedValues, RelationPlan inner) {
        return IntStream.range(0, comparedValues.size())
                .mapToObj(i ->
                        binder.bindCall("=", comparedValues.get(i), inner.row().get(i)))
                .toList();
    }

    private Expression planInSubquery(List<Expression> comparedValues, RelationPlan subquery, boolean nullIsFalse) {
        // The NULL check reads the subquery again, which would double the plan size at each level of nested subqueries.
        PlanNode.MaterializedScan materializedScan =
                !nullIsFalse && containsOperator(subquery.plan(), JoinNode.class::isInstance)
                        ? relTranslator.translation().tryMaterialize(subquery)
                        : null;
        RelationPlan inner = materializedScan == null ? subquery : RelationPlan.ofMaterializedScan(materializedScan);
        List<Expression> equalities = bindEqualities(comparedValues, inner);
        Expression hasMatch = addMarkJoin(inner.plan(), equalities);
        if (nullIsFalse) {
            return hasMatch;
        } else if (comparedValues.size() == 1) {
            return bindQuantifiedResult(
                    hasMatch,
                    comparedValues.get(0),
                    joinAggregates(inner, AggregateCall.COUNT_ROWS, createCountCall(inner)));
        }
        // A comparison of two rows is unknown only if one of them contains a NULL, and few rows do.
        List<Expression> possibleEqualities = equalities.stream()
                .map(equality -> binder.bindCall("is not false", equality))
                .toList();
        Expression isUnknownFromInnerNull =
                addMarkJoin(new PlanNode.Filter(inner.plan(), List.of(bindAnyIsNull(inner.row()))), possibleEqualities);
        Expression isUnknownFromOuterNull = addMarkJoin(
                inner.plan(),
                Stream.concat(Stream.of(bindAnyIsNull(comparedValues)), possibleEqualities.stream())
                        .toList());
        return bindThreeValuedResult(hasMatch, binder.bindCall("or", isUnknownFromInnerNull, isUnknownFromOuterNull));
    }

    private Expression bindAnyIsNull(List<Expression> values) {
        return binder.bindCall(
                "or",
                values.stream().map(value -> binder.bindCall("is null", value)).toList());
    }

    private static AggregateCall createCountCall(RelationPlan inner) {
        return new AggregateCall(AggregateFunction.COUNT, inner.row().get(0), false);
    }

    /** An inequality is true for some value if it is true for the minimum or the maximum. */
    private Expression planAnySubquery(Expression comparedValue, String comparison, RelationPlan inner) {
        DataType type = ExpressionBinder.getCommonType(
                List.of(comparedValue, inner.row().get(0)));
        boolean isDirectlySortable = binder.bindSortKey(Column.createUnique(type)) instanceof Column;
        Expression value = isDirectlySortable
                ? inner.row().get(0)
                : binder.bindSortKey(binder.bindCast(inner.row().get(0), type));
        Expression key = isDirectlySortable ? comparedValue : binder.bindSortKey(binder.bindCast(comparedValue, type));
        List<Column> aggregateColumns = joinAggregates(
                inner,
                AggregateCall.COUNT_ROWS,
                createCountCall(inner),
                new AggregateCall(AggregateFunction.MIN, value, false),
                new AggregateCall(AggregateFunction.MAX, value, false));
        return bindQuantifiedResult(
                binder.bindCall(
                        "or",
                        binder.bindCall(comparison, key, aggregateColumns.get(2)),
                        binder.bindCall(comparison, key, aggregateColumns.get(3))),
                comparedValue,
                aggregateColumns);
    }

    /** @param counts the subquery's row count, followed by its non-null value count */
    private Expression bindQuantifiedResult(Expression hasMatch, Expression comparedValue, List<Column> counts) {
        Expression hasNullOperand = binder.bindCall(
                "or", binder.bindCall("is null", comparedValue), binder.bindCall(">", counts.get(0), counts.get(1)));
        return bindThreeValuedResult(
                hasMatch, binder.bindCall("and", binder.bindCall(">", counts.get(0), Literals.of(0L)), hasNullOperand));
    }

    private Expression bindThreeValuedResult(Expression hasMatch, Expression isUnknown) {
        return binder.bindCase(
                List.of(hasMatch, isUnknown), List.of(Literals.of(true), Literals.of(null), Literals.of(false)));
    }
}

package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.optimizer.CorrelatedColumns;
import io.parquetjdbc.optimizer.Decorrelator;
import io.parquetjdbc.optimizer.OuterRowNumber;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates a join of the FROM clause. */
record JoinTranslator(RelTranslator relTranslator) {
    RelationPlan translate(LogicalJoin join) {
        RexCall condition = (RexCall) join.getCondition();
        OpaqueOperatorTable.OperatorUsage usage =
                requireNonNull(relTranslator.getOperators().findUsage(condition.getOperator()));
        OperatorDescriptor.JoinCondition descriptor = (OperatorDescriptor.JoinCondition) usage.descriptor();
        boolean isLeftNullPadded = descriptor.isSwapped() || descriptor.type() == JoinNode.Type.FULL;
        if (isLeftNullPadded && !descriptor.correlationIds().isEmpty()) {
            throw SqlErrors.withPosition(
                    usage.position(),
                    ErrorCode.SYNTAX,
                    "The right side of a RIGHT or FULL JOIN cannot refer to its left");
        }
        RelationPlan left = relTranslator.translate(join.getLeft());
        left = isLeftNullPadded ? left.computeAllValues() : left.computeNonTrivialValues();
        int correlationCount = descriptor.correlationIds().size();
        RelationPlan correlatedInput = new RexTranslator(relTranslator, left)
                .translateProjection(condition.getOperands().subList(0, correlationCount))
                .computeNonTrivialValues();
        RelationPlan right = relTranslator
                .withCorrelatedValues(descriptor.correlationIds(), correlatedInput.row())
                .translate(join.getRight());
        right = descriptor.type() == JoinNode.Type.INNER || descriptor.isSwapped()
                ? right.computeNonTrivialValues()
                : right.computeAllValues();
        OuterRowNumber leftRowNumber =
                descriptor.isAsof() ? null : relTranslator.createOuterRowNumber(right, correlatedInput.row());
        Inputs inputs = new Inputs(
                left.withPlan(correlatedInput.plan()),
                leftRowNumber == null ? right : right.withPlan(leftRowNumber.addReferences(right.plan())),
                condition.getOperands().get(correlationCount),
                leftRowNumber);
        return SqlErrors.withPosition(usage.position(), () -> createJoin(descriptor, inputs));
    }

    private record Inputs(
            RelationPlan left,
            RelationPlan right,
            RexNode condition,
            @Nullable OuterRowNumber leftRowNumber) {
        List<Expression> getRow() {
            return Stream.concat(left.row().stream(), right.row().stream()).toList();
        }
    }

    private RelationPlan createJoin(OperatorDescriptor.JoinCondition descriptor, Inputs inputs) {
        JoinNode.Type type = descriptor.type();
        if (!descriptor.isAsof() && type != JoinNode.Type.FULL) {
            return new RelationPlan(createCorrelatedJoin(type, descriptor.isSwapped(), inputs), inputs.getRow());
        }
        List<Expression> conditions = findPlainConditions(inputs);
        if (conditions == null && descriptor.isAsof()) {
            throw ParquetException.unsupported("A subquery in the condition of an ASOF JOIN is not supported");
        } else if (conditions == null) {
            return createFullJoinAsUnion(inputs);
        }
        JoinNode join = new JoinNode(type, inputs.left().plan(), inputs.right().plan(), conditions);
        return new RelationPlan(
                descriptor.isAsof()
                        ? new AsofJoinRewriter(relTranslator.getBinder(), join, descriptor.isSwapped())
                                .rewrite(bandJoin -> decorrelateJoin(bandJoin, null))
                        : join,
                inputs.getRow());
    }

    /** The condition becomes a correlated filter on the inner side, so it may contain subqueries like any other filter. */
    private PlanNode createCorrelatedJoin(JoinNode.Type type, boolean isSwapped, Inputs inputs) {
        PlanNode outer = (isSwapped ? inputs.right() : inputs.left()).plan();
        PlanNode inner = (isSwapped ? inputs.left() : inputs.right()).plan();
        PlanNode matchingRows = applyCondition(inner, inputs);
        OuterRowNumber rowNumber =
                inputs.leftRowNumber() != null ? inputs.leftRowNumber() : OuterRowNumber.createIfRequired(matchingRows);
        // A subquery of the condition may reference the outer side too.
        if (rowNumber != null
                && !Collections.disjoint(CorrelatedColumns.findFreeColumns(matchingRows), outer.columns())) {
            matchingRows = rowNumber.addReferences(matchingRows, inner);
        }
        return decorrelateJoin(new JoinNode(type, outer, matchingRows, List.of()), rowNumber);
    }

    private PlanNode decorrelateJoin(JoinNode join, @Nullable OuterRowNumber leftRowNumber) {
        return Decorrelator.decorrelateJoin(
                join, leftRowNumber, relTranslator.translation().materializedRelations());
    }

    private PlanNode applyCondition(PlanNode plan, Inputs inputs) {
        return new RexTranslator(relTranslator, new RelationPlan(plan, inputs.getRow()))
                .translateFilter(inputs.condition())
                .plan();
    }

    /** Returns the conjuncts of the condition, or null if it has a subquery. */
    private @Nullable List<Expression> findPlainConditions(Inputs inputs) {
        PlanNode right = inputs.right().plan();
        PlanNode filteredPlan = applyCondition(right, inputs);
        if (filteredPlan.equals(right)) {
            return List.of();
        }
        return filteredPlan instanceof PlanNode.Filter filter && filter.input().equals(right)
                ? filter.conditions()
                : null;
    }

    /**
     * A FULL JOIN has no inner side that a subquery could be joined to. It is therefore a LEFT JOIN, followed by the right rows
     * that have no match. Each side is computed once.
     */
    private RelationPlan createFullJoinAsUnion(Inputs inputs) {
        PlanNode.MaterializedScan left = relTranslator.translation().tryMaterialize(inputs.left());
        PlanNode.MaterializedScan right = relTranslator.translation().tryMaterialize(inputs.right());
        if (left == null || right == null) {
            throw ParquetException.unsupported(
                    "A subquery in the condition of a FULL JOIN is not supported if its tables refer to outer rows or to a recursion");
        }
        Supplier<Inputs> scanFactory = () -> new Inputs(
                RelationPlan.ofMaterializedScan(left),
                RelationPlan.ofMaterializedScan(right),
                inputs.condition(),
                null);
        Inputs pairs = scanFactory.get();
        Inputs unmatched = scanFactory.get();
        Stream<Expression> nulls = left.columns().stream().map(column -> new Expression.Literal(null, column.type()));
        return new SetOperationTranslator(relTranslator.getBinder())
                .createUnionAll(List.of(
                        new RelationPlan(createCorrelatedJoin(JoinNode.Type.LEFT, false, pairs), pairs.getRow()),
                        new RelationPlan(
                                createCorrelatedJoin(JoinNode.Type.ANTI, true, unmatched),
                                Stream.concat(nulls, unmatched.right().row().stream())
                                        .toList())));
    }
}

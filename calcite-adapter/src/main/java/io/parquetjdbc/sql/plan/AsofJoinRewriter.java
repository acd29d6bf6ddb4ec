package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.WindowNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.WindowCall;
import io.parquetjdbc.expression.WindowFrame;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.comparison.ComparisonOperator;
import io.parquetjdbc.expression.function.comparison.ComparisonPredicate;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Rewrites an ASOF join as an ordinary one. Each right row is the nearest for one interval of values, which ends at the next row
 * with the same keys. A window adds that end to the row, and the join matches each left row with the interval that contains it.
 */
final class AsofJoinRewriter {
    private final ExpressionBinder binder;
    private final JoinNode join;
    private final boolean isSwapped;
    private final ComparisonPredicate inequality;
    private final List<Expression> rightKeys = new ArrayList<>();
    private final List<Expression> rightConditions = new ArrayList<>();
    private boolean hasResidualCondition;

    /** @param isSwapped whether {@code join}, of type LEFT, stands for a RIGHT JOIN of its inputs */
    AsofJoinRewriter(ExpressionBinder binder, JoinNode join, boolean isSwapped) {
        this.binder = binder;
        this.join = join;
        this.isSwapped = isSwapped;
        Set<Column> leftColumns = new HashSet<>(join.left().columns());
        Set<Column> rightColumns = new HashSet<>(join.right().columns());
        List<ComparisonPredicate> inequalities = new ArrayList<>();
        for (Expression condition : join.conditions()) {
            ComparisonPredicate comparison = ComparisonPredicate.findBetween(condition, leftColumns, rightColumns);
            if (comparison != null && comparison.isEquality()) {
                rightKeys.add(comparison.right());
            } else if (comparison != null && comparison.comparison() != ComparisonOperator.NOT_EQUAL) {
                inequalities.add(comparison);
            } else if (condition.streamColumns().anyMatch(rightColumns::contains)) {
                if (condition.isVolatile() || condition.streamColumns().anyMatch(leftColumns::contains)) {
                    hasResidualCondition = true;
                } else {
                    rightConditions.add(condition);
                }
            }
        }
        if (inequalities.size() != 1) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "An ASOF JOIN needs exactly one of <, <=, > and >= between a value of each side, but has "
                            + inequalities.size());
        }
        this.inequality = inequalities.getFirst();
    }

    /** @param decorrelator plans a join, other than a FULL JOIN, whose right side may refer to its left */
    PlanNode rewrite(Function<JoinNode, PlanNode> decorrelator) {
        if (!join.type().emitsPairs()) {
            // There is a nearest match if there is any. The intervals only keep the join from trying each pair.
            return decorrelator.apply(hasResidualCondition ? join : createIntervalJoin());
        } else if (!hasResidualCondition) {
            JoinNode intervalJoin = createIntervalJoin();
            if (isSwapped) {
                return new JoinNode(join.type(), intervalJoin.right(), intervalJoin.left(), intervalJoin.conditions());
            }
            return join.type() == JoinNode.Type.FULL ? intervalJoin : decorrelator.apply(intervalJoin);
        } else if (preservesRightRows()) {
            throw ParquetException.unsupported(
                    "An ASOF RIGHT or FULL JOIN takes only equalities and one inequality between its sides");
        }
        return selectNearestPairs(decorrelator);
    }

    private boolean preservesRightRows() {
        return isSwapped || join.type() == JoinNode.Type.FULL;
    }

    /** Whether the matches of a left row precede it, as for {@code left.time >= right.time}. */
    private boolean looksBackward() {
        return inequality.comparison().isSatisfiedBy(1);
    }

    private JoinNode createIntervalJoin() {
        // A row that fails a condition must not end the interval of another.
        PlanNode right = preservesRightRows() ? join.right() : PlanNode.Filter.of(join.right(), rightConditions);
        List<Expression> partition = new ArrayList<>(rightKeys);
        partition.addAll(preservesRightRows() ? rightConditions : List.of());
        WindowCall shift = new WindowCall(
                WindowCall.Function.SHIFT,
                List.of(inequality.right(), new Expression.Literal(looksBackward() ? 1L : -1L, DataType.BIGINT)),
                null,
                WindowFrame.PARTITION,
                false);
        Column end = Column.createUnique(inequality.right().type());
        PlanNode intervals = new WindowNode(
                right,
                partition,
                List.of(SortExpression.createAscending(inequality.right())),
                List.of(new Assignment<>(end, shift)));
        // The last interval has no end.
        Expression isBeforeEnd =
                binder.bindCall("is not false", binder.bindCall(negateInequality().symbol, inequality.left(), end));
        return join.withInputsAndConditions(
                join.left(),
                intervals,
                Stream.concat(join.conditions().stream(), Stream.of(isBeforeEnd))
                        .toList());
    }

    private ComparisonOperator negateInequality() {
        boolean isInclusive = inequality.comparison().isSatisfiedBy(0);
        if (looksBackward()) {
            return isInclusive ? ComparisonOperator.LESS : ComparisonOperator.AT_MOST;
        }
        return isInclusive ? ComparisonOperator.GREATER : ComparisonOperator.AT_LEAST;
    }

    /** With a further condition on both sides, the candidates differ for each left row, so all pairs are formed and ranked. */
    private PlanNode selectNearestPairs(Function<JoinNode, PlanNode> decorrelator) {
        Column leftRowNumber = Column.createUnique(DataType.BIGINT);
        Column rank = Column.createUnique(DataType.BIGINT);
        WindowCall rowNumber = WindowCall.of(WindowCall.Function.ROW_NUMBER);
        PlanNode left =
                new WindowNode(join.left(), List.of(), List.of(), List.of(new Assignment<>(leftRowNumber, rowNumber)));
        PlanNode ranked = new WindowNode(
                decorrelator.apply(join.withInputsAndConditions(left, join.right(), join.conditions())),
                List.of(leftRowNumber),
                List.of(new SortExpression(inequality.right(), looksBackward(), false)),
                List.of(new Assignment<>(rank, rowNumber)));
        return new PlanNode.Filter(ranked, List.of(binder.bindCall("=", rank, Literals.of(1L))));
    }
}

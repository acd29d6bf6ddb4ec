package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.engine.plan.JoinNode;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.Scope.ScopeColumn;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves a join. Its right side may refer to its left side with or without the LATERAL keyword. */
record JoinResolver(ResolverContext context) {
    ResolvedFrom resolve(SqlJoin parsedJoin) {
        SqlJoin join = applyCommaPrecedence(parsedJoin);
        SqlParserPos position = join.getJoinTypeNode().getParserPosition();
        ResolvedFrom left = new FromResolver(context).resolve(join.getLeft());
        SqlNode parsedCondition = join.getCondition();
        Construct construct = parsedCondition == null ? null : Construct.find(parsedCondition);
        boolean isAsof = construct == Construct.ASOF_CONDITION;
        if (construct == Construct.POSITIONAL_CONDITION) {
            return resolvePositionalJoin(left, new FromResolver(context).resolve(join.getRight()), position);
        } else if (isAsof) {
            parsedCondition = ((SqlCall) requireNonNull(parsedCondition)).operand(0);
        }
        // The right side of a RIGHT or FULL JOIN may refer to an enclosing query, but not to its left.
        boolean isLeftNullPadded = join.getJoinType() == JoinType.RIGHT || join.getJoinType() == JoinType.FULL;
        ResolverContext.CorrelationScope correlationScope = new ResolverContext.CorrelationScope(
                new ExpressionResolver(context, left.scope()), isLeftNullPadded ? context.correlationScope() : null);
        ResolvedFrom right = new FromResolver(context.withCorrelationScope(correlationScope)).resolve(join.getRight());
        JoinNode.Type type = getType(join);
        Scope scope = left.scope().concat(right.scope());
        SqlNode condition = context.getOperators().createConstant(true, position);
        if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
            List<String> columnNames = join.isNatural()
                    ? findCommonColumnNames(left.scope(), right.scope())
                    : SqlNodes.names((SqlNodeList) parsedCondition);
            List<ScopeColumn> leftColumns = columnNames.stream()
                    .map(name -> getUsingColumn(left.scope(), name, position))
                    .toList();
            List<ScopeColumn> rightColumns = columnNames.stream()
                    .map(name -> getUsingColumn(right.scope(), name, position))
                    .toList();
            condition = context.getOperators()
                    .createFunctionCall(
                            "and",
                            position,
                            IntStream.range(0, columnNames.size())
                                    .mapToObj(i -> context.getOperators()
                                            .createFunctionCall(
                                                    isAsof && i == columnNames.size() - 1 ? ">=" : "=",
                                                    leftColumns
                                                            .get(i)
                                                            .referenceFactory()
                                                            .apply(position),
                                                    rightColumns
                                                            .get(i)
                                                            .referenceFactory()
                                                            .apply(position)))
                                    .toList());
            scope = new Scope(
                    scope.rangeVariables(),
                    Stream.concat(
                                    IntStream.range(0, columnNames.size())
                                            .mapToObj(i -> mergeColumns(
                                                    join.getJoinType(), leftColumns.get(i), rightColumns.get(i))),
                                    scope.columns().stream()
                                            .filter(column ->
                                                    !leftColumns.contains(column) && !rightColumns.contains(column)))
                            .toList());
        } else if (parsedCondition != null) {
            condition = new ExpressionResolver(context, scope).resolveScalar(parsedCondition, "ON");
        } else if (join.getJoinType() != JoinType.COMMA && join.getJoinType() != JoinType.CROSS) {
            throw SqlErrors.withPosition(position, ErrorCode.SYNTAX, "This JOIN needs ON or USING");
        }
        OperatorDescriptor descriptor = new OperatorDescriptor.JoinCondition(
                type, join.getJoinType() == JoinType.RIGHT, isAsof, correlationScope.getCorrelationIds());
        SqlNode joinCondition = context.getOperators()
                .createCall(descriptor, position, correlationScope.createOperands(List.of(condition)));
        // The actual join type is in the condition's descriptor.
        return new ResolvedFrom(
                SqlNodes.createJoin(left.node(), JoinType.INNER, right.node(), joinCondition, position),
                type.emitsPairs() ? scope : left.scope());
    }

    /** Returns the cross join of two resolved tables. */
    static SqlNode createCrossJoin(SqlNode left, SqlNode right, OpaqueOperatorTable operators) {
        return createJoin(
                JoinNode.Type.INNER, left, right, operators.createConstant(true, left.getParserPosition()), operators);
    }

    static SqlNode createJoin(
            JoinNode.Type type, SqlNode left, SqlNode right, SqlNode condition, OpaqueOperatorTable operators) {
        SqlParserPos position = condition.getParserPosition();
        OperatorDescriptor descriptor = new OperatorDescriptor.JoinCondition(type, false, false, List.of());
        return SqlNodes.createJoin(
                left, JoinType.INNER, right, operators.createCall(descriptor, position, List.of(condition)), position);
    }

    /** Resolves a FULL JOIN on the row numbers of the two sides, which the physical planner recognizes. */
    private ResolvedFrom resolvePositionalJoin(ResolvedFrom left, ResolvedFrom right, SqlParserPos position) {
        OpaqueOperatorTable operators = context.getOperators();
        List<ResolvedFrom> sides = new ArrayList<>();
        List<SqlNode> rowNumbers = new ArrayList<>();
        for (ResolvedFrom side : List.of(left, right)) {
            TableWrapper wrapper = new TableWrapper(context.analysis(), side);
            ResolvedFrom table =
                    wrapper.createTable(wrapper.selectColumns(operators.createRowNumber(List.of(), position)));
            sides.add(wrapper.restoreNames(table));
            rowNumbers.add(table.createColumnReference(wrapper.getColumnCount(), position));
        }
        SqlNode join = createJoin(
                JoinNode.Type.FULL,
                sides.get(0).node(),
                sides.get(1).node(),
                operators.createFunctionCall("=", position, rowNumbers),
                operators);
        return new ResolvedFrom(join, sides.get(0).scope().concat(sides.get(1).scope()));
    }

    /**
     * The parser reads {@code a, b JOIN c} as {@code (a, b) JOIN c}. That changes the result only for NATURAL, USING,
     * RIGHT and FULL joins, which are therefore regrouped.
     */
    private static SqlJoin applyCommaPrecedence(SqlJoin join) {
        boolean dependsOnPrecedence = join.isNatural()
                || join.getConditionType() == JoinConditionType.USING
                || join.getJoinType() == JoinType.RIGHT
                || join.getJoinType() == JoinType.FULL;
        return dependsOnPrecedence ? rotateCommaJoinToRoot(join) : join;
    }

    private static SqlJoin rotateCommaJoinToRoot(SqlJoin join) {
        if (join.getJoinType() == JoinType.COMMA || !(join.getLeft() instanceof SqlJoin leftJoin)) {
            return join;
        }
        SqlJoin commaJoin = rotateCommaJoinToRoot(leftJoin);
        return commaJoin.getJoinType() != JoinType.COMMA
                ? join
                : SqlNodes.createJoin(
                        commaJoin.getLeft(),
                        JoinType.COMMA,
                        new SqlJoin(
                                join.getParserPosition(),
                                commaJoin.getRight(),
                                join.isNaturalNode(),
                                join.getJoinTypeNode(),
                                join.getRight(),
                                join.getConditionTypeNode(),
                                join.getCondition()),
                        null,
                        commaJoin.getParserPosition());
    }

    private static JoinNode.Type getType(SqlJoin join) {
        return switch (join.getJoinType()) {
            case COMMA, CROSS, INNER -> JoinNode.Type.INNER;
            case LEFT, RIGHT -> JoinNode.Type.LEFT;
            case FULL -> JoinNode.Type.FULL;
            case LEFT_SEMI_JOIN -> JoinNode.Type.SEMI;
            case LEFT_ANTI_JOIN -> JoinNode.Type.ANTI;
            case ASOF, LEFT_ASOF -> throw SqlErrors.createUnsupportedError(join, "ASOF JOIN");
        };
    }

    private static List<String> findCommonColumnNames(Scope left, Scope right) {
        List<ScopeColumn> rightColumns = right.getVisibleColumns();
        return left.getVisibleColumns().stream()
                .map(ScopeColumn::label)
                .filter(name -> !IdentifierMatcher.findMatches(rightColumns, ScopeColumn::label, name)
                        .isEmpty())
                .toList();
    }

    private static ScopeColumn getUsingColumn(Scope side, String name, SqlParserPos position) {
        Scope.ResolvedColumn resolvedColumn = side.findColumn(List.of(name), position);
        if (resolvedColumn == null) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.UNKNOWN_COLUMN,
                    "USING needs a column named " + name + " on both sides"
                            + IdentifierMatcher.formatSuggestion(
                                    name,
                                    side.getVisibleColumns().stream()
                                            .map(ScopeColumn::label)
                                            .toList()));
        }
        return resolvedColumn.column();
    }

    private ScopeColumn mergeColumns(JoinType type, ScopeColumn left, ScopeColumn right) {
        return switch (type) {
            case FULL ->
                new ScopeColumn(
                        left.label(),
                        position -> context.getOperators()
                                .createFunctionCall(
                                        "coalesce",
                                        left.referenceFactory().apply(position),
                                        right.referenceFactory().apply(position)));
            case RIGHT -> right;
            default -> left;
        };
    }
}

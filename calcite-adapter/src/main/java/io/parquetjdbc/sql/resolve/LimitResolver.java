package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Resolves LIMIT, OFFSET and FETCH. A count that is known before the query runs becomes a limit, which can end the query early.
 * Any other becomes a filter on the row number.
 */
record LimitResolver(ResolverContext context) {
    /** Returns {@code block} without its first {@code offset} rows, and with at most {@code count} of the others. */
    QueryBlock applyLimit(QueryBlock block, @Nullable SqlNode offset, @Nullable SqlNode count) {
        return new QueryBlock(applyLimit(block, offset, count, 0), block.labels());
    }

    /** Like a LIMIT of {@code size}, but a percentage is rounded to the nearest row. */
    SqlSelect applySampleSize(SqlSelect query, SqlNode size) {
        return applyLimit(
                new QueryBlock(query, Collections.nCopies(query.getSelectList().size(), "")), null, size, 0.5);
    }

    private SqlSelect applyLimit(
            QueryBlock block, @Nullable SqlNode offsetNode, @Nullable SqlNode countNode, double rounding) {
        SqlNode offset = offsetNode == null ? null : resolveCount(offsetNode);
        Construct construct = countNode == null ? null : Construct.find(countNode);
        if (construct == Construct.WITH_TIES) {
            return applyLimitWithTies(block, offset, ((SqlCall) requireNonNull(countNode)).operand(0));
        } else if (construct == Construct.PERCENTAGE) {
            return filterRows(block, offset, createPercentageCount(requireNonNull(countNode), rounding), null);
        }
        SqlNode count = countNode == null ? null : resolveCount(countNode);
        if (dependsOnRows(offset) || dependsOnRows(count)) {
            return filterRows(block, offset, count, null);
        }
        SqlSelect select = context.analysis()
                .createTableReference(block)
                .selectLeadingColumns(block.labels().size());
        select.setOffset(offset == null ? null : createRowCount(offset));
        select.setFetch(count == null ? null : createRowCount(count));
        return select;
    }

    private SqlNode createRowCount(SqlNode count) {
        OpaqueOperatorTable operators = context.getOperators();
        return operators.createCall(
                new OperatorDescriptor.RowCount(),
                count.getParserPosition(),
                List.of(operators.createCast(count, DataType.BIGINT)));
    }

    private SqlNode resolveCount(SqlNode node) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlNode count = new ExpressionResolver(context, Scope.EMPTY).resolveScalar(node, "LIMIT or OFFSET");
        if (!dependsOnRows(count) && !OpaqueOperatorTable.isVolatile(count)) {
            return count;
        } else if (context.analysis().getProbe().isDescribing()) {
            context.analysis().disableCaching();
            return count;
        }
        Literal value = new ExpressionProbe(context.analysis()).tryEvaluate(count);
        return value == null ? count : operators.createLiteral(value, node.getParserPosition());
    }

    private static boolean dependsOnRows(@Nullable SqlNode count) {
        return count != null
                && OpaqueOperatorTable.streamDescriptors(count)
                        .anyMatch(descriptor -> descriptor instanceof OperatorDescriptor.Subquery
                                || descriptor instanceof OperatorDescriptor.CorrelatedReference);
    }

    /** Returns the number in a call of {@link Construct#PERCENTAGE}, or 100 for NULL. */
    double evaluatePercentage(SqlNode percentage) {
        SqlNode node = ((SqlCall) percentage).operand(0);
        SqlNode value = new ExpressionResolver(context, Scope.EMPTY).resolveScalar(node, "a percentage");
        Literal literal = new ExpressionProbe(context.analysis())
                .tryEvaluate(
                        node instanceof SqlNumericLiteral
                                ? value
                                : context.getOperators().createCast(value, DataType.DOUBLE));
        if (literal == null) {
            throw SqlErrors.createUnsupportedError(node, "A percentage that refers to outer rows");
        }
        double percent = literal.value() instanceof Number number ? number.doubleValue() : 100;
        if (!(percent >= 0 && percent <= 100)) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.INVALID_ARGUMENT,
                    "A percentage must be 0 to 100, not " + literal.value());
        }
        return percent;
    }

    private SqlNode createPercentageCount(SqlNode percentage, double rounding) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlParserPos position = percentage.getParserPosition();
        SqlNode rowCount = operators.createWindowCall("count", List.of(), List.of(), position);
        SqlNode product = operators.createFunctionCall(
                "*", rowCount, operators.createConstant(evaluatePercentage(percentage), position));
        SqlNode quotient = operators.createFunctionCall("/", product, operators.createConstant(100.0, position));
        return operators.createFunctionCall(
                "floor", operators.createFunctionCall("+", quotient, operators.createConstant(rounding, position)));
    }

    /** A query with ORDER BY is resolved as a sorted selection from a derived table, so its keys can be ranked beside its items. */
    private SqlSelect applyLimitWithTies(QueryBlock block, @Nullable SqlNode offset, SqlNode count) {
        if (!(block.query() instanceof SqlSelect select) || select.getOrderList() == null) {
            throw SqlErrors.createSyntaxError(count, "WITH TIES needs an ORDER BY");
        }
        SqlNode rank =
                context.getOperators().createWindowCall("rank", List.of(), select.getOrderList(), block.getPosition());
        int rankIndex = block.labels().size();
        select.getSelectList().add(SqlNodes.as(rank, List.of(QueryBlock.formatColumnName(rankIndex))));
        return filterRows(
                block,
                offset,
                Construct.find(count) == Construct.PERCENTAGE ? createPercentageCount(count, 0) : resolveCount(count),
                rankIndex);
    }

    /** @param rankIndex the index of a further column of {@code block}, which is compared with the count instead of the row number */
    private SqlSelect filterRows(
            QueryBlock block, @Nullable SqlNode offset, @Nullable SqlNode count, @Nullable Integer rankIndex) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlParserPos position = block.getPosition();
        int columnCount = block.labels().size();
        ResolvedFrom input = createTable(block.query(), block.labels(), rankIndex == null ? 0 : 1);
        SqlNode rowNumber = operators.createRowNumber(List.of(), position);
        SqlNode skippedCount = createCountOrDefault(offset, 0, position);
        SqlNode rank = rankIndex == null ? rowNumber : input.createColumnReference(rankIndex, position);
        List<SqlNode> values = new ArrayList<>(IntStream.range(0, columnCount)
                .mapToObj(i -> input.createColumnReference(i, position))
                .toList());
        values.add(operators.createFunctionCall(
                "and",
                operators.createFunctionCall(">", rowNumber, skippedCount),
                operators.createFunctionCall(
                        "<=",
                        operators.createFunctionCall("-", rank, skippedCount),
                        createCountOrDefault(count, Long.MAX_VALUE, position))));
        ResolvedFrom rows = createTable(QueryBlock.createSelect(values, input.node(), position), block.labels(), 1);
        SqlSelect select = rows.selectLeadingColumns(columnCount);
        select.setWhere(operators.createCondition(rows.createColumnReference(columnCount, position)));
        return select;
    }

    private SqlNode createCountOrDefault(@Nullable SqlNode count, long defaultCount, SqlParserPos position) {
        OpaqueOperatorTable operators = context.getOperators();
        SqlNode defaultValue = operators.createConstant(defaultCount, position);
        return count == null
                ? defaultValue
                : operators.createFunctionCall("coalesce", operators.createCast(count, DataType.BIGINT), defaultValue);
    }

    private ResolvedFrom createTable(SqlNode query, List<String> labels, int extraColumnCount) {
        return context.analysis()
                .createTableReference(new QueryBlock(
                        query,
                        Stream.concat(labels.stream(), Collections.nCopies(extraColumnCount, "").stream())
                                .toList()));
    }
}

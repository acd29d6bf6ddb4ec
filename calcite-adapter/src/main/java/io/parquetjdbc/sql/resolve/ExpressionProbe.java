package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Finds the type or the value of a resolved expression through a {@link QueryProbe}. */
public record ExpressionProbe(StatementAnalysis analysis) {
    /** Returns the type of {@code value}, which may reference any table that has been resolved. */
    public DataType getType(SqlNode value) {
        SqlParserPos position = value.getParserPosition();
        List<SqlNode> columns = SqlNodes.streamSubtree(value)
                .filter(SqlIdentifier.class::isInstance)
                .toList();
        SqlNode from = null;
        for (SqlNode table : columns.stream()
                .map(column -> analysis.getTableNode((SqlIdentifier) column))
                .distinct()
                .toList()) {
            from = from == null ? table : JoinResolver.createCrossJoin(from, table, analysis.getOperators());
        }
        SqlSelect query = QueryBlock.createSelect(List.of(value), from, position);
        if (ExpressionResolver.hasAggregate(value) && !columns.isEmpty()) {
            query.setGroupBy(SqlNodes.list(columns, position));
        }
        return analysis.getProbe().getColumnTypes(query).getFirst();
    }

    /** Like {@link #tryEvaluate}, for a value that selects a table. If it has a parameter, the statement cannot be described. */
    @Nullable
    Literal tryEvaluateTableArgument(SqlNode value) {
        // A subquery's parameters are not among its operands.
        boolean mayReadParameter = OpaqueOperatorTable.streamDescriptors(value)
                .anyMatch(descriptor -> descriptor instanceof OperatorDescriptor.Parameter
                        || (descriptor instanceof OperatorDescriptor.Subquery
                                && analysis.getOperators().hasParameters()));
        if (mayReadParameter && analysis.getProbe().isDescribing()) {
            throw new ParameterValueRequiredException();
        }
        return tryEvaluate(value);
    }

    /** Returns the value of {@code value} in this execution, or null if it depends on a row. */
    @Nullable
    Literal tryEvaluate(SqlNode value) {
        if (OpaqueOperatorTable.findDescriptor(value) instanceof OperatorDescriptor.Constant(Literal literal)) {
            return literal;
        } else if (SqlNodes.streamSubtree(value).anyMatch(SqlIdentifier.class::isInstance)) {
            return null;
        }
        List<List<Literal>> rows = analysis.getProbe()
                .readRows(QueryBlock.createSelect(List.of(value), null, value.getParserPosition()), 1);
        return rows == null || rows.isEmpty() ? null : rows.getFirst().getFirst();
    }
}

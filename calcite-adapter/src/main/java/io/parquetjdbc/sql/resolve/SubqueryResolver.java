package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Resolves a subquery within an expression. */
final class SubqueryResolver {
    private SubqueryResolver() {}

    static SqlNode resolve(ExpressionResolver outerResolver, OperatorDescriptor.SubqueryKind kind, SqlNode query) {
        return resolve(outerResolver, kind, "", query, List.of());
    }

    /** Resolves {@code value comparison ANY (query)}, where {@code value} may be a row constructor. */
    static SqlNode resolveAny(ExpressionResolver outerResolver, SqlNode value, String comparison, SqlNode query) {
        List<SqlNode> fields = value.getKind() == SqlKind.ROW ? ((SqlCall) value).getOperandList() : List.of(value);
        return resolve(outerResolver, OperatorDescriptor.SubqueryKind.ANY, comparison, query, fields);
    }

    private static SqlNode resolve(
            ExpressionResolver outerResolver,
            OperatorDescriptor.SubqueryKind kind,
            String comparison,
            SqlNode query,
            List<SqlNode> comparedValues) {
        ResolverContext context = outerResolver.getContext();
        ResolverContext.CorrelationScope correlationScope = new ResolverContext.CorrelationScope(outerResolver);
        QueryBlock block = QueryResolver.resolve(query, context.withCorrelationScope(correlationScope));
        int expectedColumnCount = Math.max(1, comparedValues.size());
        if (kind != OperatorDescriptor.SubqueryKind.EXISTS && block.labels().size() != expectedColumnCount) {
            throw SqlErrors.createSyntaxError(
                    query,
                    "This subquery must have " + expectedColumnCount
                            + (expectedColumnCount == 1 ? " column" : " columns") + ", not "
                            + block.labels().size());
        } else if (expectedColumnCount > 1 && !comparison.equals("=")) {
            throw SqlErrors.createUnsupportedError(query, "ANY or ALL on several columns, other than as IN or NOT IN,");
        }
        return context.getOperators()
                .createCall(
                        new OperatorDescriptor.Subquery(
                                kind,
                                comparison,
                                context.analysis().addRoot(block.query()),
                                correlationScope.getCorrelationIds()),
                        query.getParserPosition(),
                        correlationScope.createOperands(outerResolver.resolveAll(comparedValues)));
    }
}

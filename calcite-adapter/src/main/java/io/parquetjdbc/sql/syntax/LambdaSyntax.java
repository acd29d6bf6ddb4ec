package io.parquetjdbc.sql.syntax;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The operands of a {@link Construct#LAMBDA}. */
public record LambdaSyntax(List<SqlIdentifier> parameters, SqlNode body) {
    /** Returns the operands of {@code node}, or null if it is not a lambda. */
    public static @Nullable LambdaSyntax find(SqlNode node) {
        if (Construct.find(node) != Construct.LAMBDA) {
            return null;
        }
        SqlCall lambda = (SqlCall) node;
        List<SqlNode> parameters =
                lambda.operand(0) instanceof SqlCall row ? row.getOperandList() : List.of(lambda.<SqlNode>operand(0));
        return new LambdaSyntax(
                parameters.stream().map(SqlIdentifier.class::cast).toList(), lambda.operand(1));
    }

    /** Creates the node of {@code (parameters) -> body}. */
    public static SqlCall createCall(List<SqlNode> parameters, SqlNode body, SqlParserPos position) {
        return Construct.LAMBDA.createCall(position, SqlStdOperatorTable.ROW.createCall(position, parameters), body);
    }

    /** Rewrites {@code [value FOR parameters IN list IF condition]} as calls of list_transform and list_filter. */
    public static SqlNode createComprehension(
            SqlNode value, List<SqlNode> parameters, SqlNode list, @Nullable SqlNode condition, SqlParserPos position) {
        if (condition == null) {
            return applyLambda("list_transform", list, parameters, value, position);
        } else if (parameters.size() == 1) {
            SqlNode matches = applyLambda("list_filter", list, parameters, condition, position);
            return applyLambda("list_transform", matches, parameters, value, position);
        }
        // The index refers to the unfiltered list, so each value is computed first, as a list of zero or one element.
        SqlNode singleton = SqlNodes.call("list_value", position, List.of(value));
        SqlNode optionalValue =
                SqlNodes.call("if", position, List.of(condition, singleton, SqlLiteral.createNull(position)));
        return SqlNodes.call(
                "flatten", position, List.of(applyLambda("list_transform", list, parameters, optionalValue, position)));
    }

    private static SqlNode applyLambda(
            String functionName, SqlNode list, List<SqlNode> parameters, SqlNode body, SqlParserPos position) {
        return SqlNodes.call(functionName, position, List.of(list, createCall(parameters, body, position)));
    }
}

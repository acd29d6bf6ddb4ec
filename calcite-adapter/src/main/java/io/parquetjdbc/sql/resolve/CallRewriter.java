package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites chained calls and the special forms of arguments as plain calls, before their names are resolved. */
final class CallRewriter {
    private CallRewriter() {}

    /** Returns the plain form of {@code call}, which may have trailing clauses such as OVER. */
    static SqlCall rewrite(SqlCall call) {
        if (isClause(call)) {
            SqlCall function = rewrite(call.operand(0));
            return function.equals(call.operand(0)) ? call : replaceFunction(call, function);
        }
        if (call.getOperator() instanceof SqlBinaryOperator operator
                && operator.getName().equals("not glob")) {
            SqlParserPos position = call.getParserPosition();
            return SqlNodes.call("not", position, List.of(SqlNodes.call("glob", position, call.getOperandList())));
        }
        if (!(call.getOperator() instanceof SqlFunction function)) {
            return call;
        }
        SqlIdentifier name = function.getSqlIdentifier();
        if (name != null && !name.isSimple() && !isSchemaQualified(name)) {
            return rewrite(prependArgument(name.skipLast(1), call));
        } else if (call.operandCount() == 1
                && call.operand(0) instanceof SqlNumericLiteral precision
                && precision.isInteger()) {
            return rewriteTimePrecision(call, precision);
        } else if (call.operandCount() == 2
                && call.operand(1) instanceof SqlCall unit
                && Construct.find(unit) == Construct.ROUNDING_UNIT) {
            List<SqlNode> operands = List.of(unit.operand(0), call.operand(0));
            return switch (function.getName().toLowerCase(Locale.ROOT)) {
                case "floor" -> SqlNodes.call("date_trunc", call.getParserPosition(), operands);
                case "ceil", "ceiling" -> SqlNodes.call("ceil to", call.getParserPosition(), operands);
                default -> call;
            };
        }
        return call;
    }

    /** Rewrites {@code current_timestamp(precision)} and its relatives. Returns any other call unchanged. */
    private static SqlCall rewriteTimePrecision(SqlCall call, SqlNumericLiteral precision) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        SqlParserPos position = call.getParserPosition();
        return switch (name) {
            case "current_time", "current_timestamp", "localtime", "localtimestamp" ->
                SqlNodes.call("round seconds", position, List.of(SqlNodes.call(name, position, List.of()), precision));
            default -> call;
        };
    }

    private static boolean isSchemaQualified(SqlIdentifier name) {
        return switch (name.names.get(name.names.size() - 2).toLowerCase(Locale.ROOT)) {
            case "main", "pg_catalog", "public", "temp" -> true;
            default -> false;
        };
    }

    /** Rewrites {@code receiver.function(arguments)} as {@code function(receiver, arguments)}. */
    static SqlCall prependArgument(SqlNode receiver, SqlCall call) {
        if (isClause(call)) {
            return replaceFunction(call, prependArgument(receiver, call.operand(0)));
        }
        List<SqlNode> operands = new ArrayList<>(call.getOperandList());
        operands.addFirst(receiver);
        return SqlNodes.call(call.getOperator().getName(), call.getParserPosition(), List.of())
                .getOperator()
                .createCall(call.getFunctionQuantifier(), call.getParserPosition(), operands);
    }

    private static boolean isClause(SqlCall call) {
        return switch (call.getKind()) {
            case OVER, FILTER, WITHIN_GROUP, IGNORE_NULLS, RESPECT_NULLS -> true;
            default -> false;
        };
    }

    private static SqlCall replaceFunction(SqlCall clause, SqlCall function) {
        List<SqlNode> operands = new ArrayList<>(clause.getOperandList());
        operands.set(0, function);
        return clause.getOperator().createCall(clause.getParserPosition(), operands);
    }
}

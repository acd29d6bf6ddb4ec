package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves IN, BETWEEN, LIKE, OVERLAPS, and the comparisons and pattern matches with ANY or ALL. */
record PredicateResolver(ExpressionResolver resolver) {
    SqlNode resolve(SqlCall call) {
        if (call.isA(Set.of(SqlKind.IN, SqlKind.NOT_IN))
                && call.operand(1) instanceof SqlCall cast
                && cast.getOperator() instanceof TypeNameSpec.PostfixCast) {
            // In x IN (...)::int, the parentheses are not a value, so the cast applies to the entire predicate.
            SqlParserPos position = call.getParserPosition();
            return resolver.resolve(cast.getOperator()
                    .createCall(position, call.getOperator().createCall(position, call.operand(0), cast.operand(0))));
        }
        return switch (call.getOperator()) {
            case SqlQuantifyOperator quantifier -> resolveQuantifiedComparison(call, quantifier);
            case SqlBetweenOperator between -> resolveBetween(call, between);
            case SqlLikeOperator like -> resolveLike(call, like);
            default ->
                call.getKind() == SqlKind.OVERLAPS
                        ? resolveOverlaps(call)
                        : negateIf(call.getKind() == SqlKind.NOT_IN, resolveIn(call));
        };
    }

    private SqlNode negateIf(boolean isNegated, SqlNode condition) {
        return isNegated ? resolver.getContext().getOperators().createFunctionCall("not", condition) : condition;
    }

    private SqlNode resolveIn(SqlCall call) {
        return call.operand(1) instanceof SqlNodeList items
                ? resolveInValues(call, items)
                : SubqueryResolver.resolveAny(resolver, call.operand(0), "=", call.operand(1));
    }

    private SqlNode resolveInValues(SqlCall call, List<SqlNode> items) {
        List<SqlNode> operands = Stream.concat(Stream.of(call.<SqlNode>operand(0)), items.stream())
                .toList();
        return operands.stream().allMatch(operand -> operand.getKind() == SqlKind.ROW)
                ? resolver.resolveRowComparison("=", operands, call)
                : resolver.resolveFunction("in", call, operands);
    }

    /** {@code x IN [a, b]} is {@code x IN (a, b)}, which scans can use for pruning. */
    SqlNode resolveInList(SqlCall call, boolean isNegated) {
        if (call.operand(1) instanceof SqlCall list && list.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
            if (list.operandCount() == 0) {
                // Even NULL is not in an empty list.
                return negateIf(isNegated, resolver.resolveFunction("= any", call, call.getOperandList()));
            }
            return negateIf(isNegated, resolveInValues(call, list.getOperandList()));
        }
        return negateIf(isNegated, resolver.resolveFunction("in list", call, call.getOperandList()));
    }

    /** {@code x < ALL (...)} is {@code NOT (x >= ANY (...))}. */
    private SqlNode resolveQuantifiedComparison(SqlCall call, SqlQuantifyOperator operator) {
        boolean isAll = call.getKind() == SqlKind.ALL;
        String comparison = (isAll ? operator.comparisonKind.negateNullSafe() : operator.comparisonKind).sql;
        if (!(call.operand(1) instanceof SqlNodeList items)) {
            return negateIf(isAll, SubqueryResolver.resolveAny(resolver, call.operand(0), comparison, call.operand(1)));
        }
        SqlNode list = items.size() == 1 ? items.get(0) : SqlNodes.call("list_value", items.getParserPosition(), items);
        return negateIf(isAll, resolver.resolveFunction(comparison + " any", call, List.of(call.operand(0), list)));
    }

    private SqlNode resolveBetween(SqlCall call, SqlBetweenOperator operator) {
        String name = operator.flag == SqlBetweenOperator.Flag.SYMMETRIC ? "between symmetric" : "between";
        return negateIf(operator.isNegated(), resolver.resolveFunction(name, call, call.getOperandList()));
    }

    private SqlNode resolveLike(SqlCall call, SqlLikeOperator operator) {
        String name = operator.getName().replace("NOT ", "");
        return hasQuantifiedPatterns(call)
                ? resolveQuantifiedMatch(name, operator.isNegated(), call)
                : negateIf(operator.isNegated(), resolver.resolveFunction(name, call, call.getOperandList()));
    }

    /** Whether the right operand of {@code call} is {@code ANY (...)} or {@code ALL (...)}. */
    static boolean hasQuantifiedPatterns(SqlCall call) {
        Construct construct = Construct.find(call.operand(1));
        return construct == Construct.ANY_PATTERN || construct == Construct.ALL_PATTERNS;
    }

    /** @param isNegated whether each match is negated, as in {@code x NOT LIKE ALL (...)} */
    SqlNode resolveQuantifiedMatch(String operatorName, boolean isNegated, SqlCall call) {
        SqlCall quantifier = call.operand(1);
        SqlParserPos position = quantifier.getParserPosition();
        SqlNode patterns = quantifier.operand(0);
        if (quantifier.operandCount() > 1) {
            patterns = SqlNodes.call("list_value", position, quantifier.getOperandList());
        } else if (patterns.isA(SqlKind.QUERY)) {
            patterns = SqlStdOperatorTable.ARRAY_QUERY.createCall(position, patterns);
        }
        List<SqlNode> operands = new ArrayList<>(call.getOperandList());
        operands.set(1, patterns);
        // By De Morgan's laws, x NOT LIKE ALL (...) is NOT (x LIKE ANY (...)).
        boolean isAll = (Construct.find(quantifier) == Construct.ALL_PATTERNS) != isNegated;
        OperatorDescriptor descriptor =
                new OperatorDescriptor.QuantifiedMatch(operatorName.toLowerCase(Locale.ROOT), isAll);
        return negateIf(
                isNegated,
                resolver.getContext()
                        .getOperators()
                        .createCall(descriptor, call.getParserPosition(), resolver.resolveAll(operands)));
    }

    private SqlNode resolveOverlaps(SqlCall call) {
        List<SqlNode> bounds = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            if (!(operand instanceof SqlCall period) || period.getKind() != SqlKind.ROW || period.operandCount() != 2) {
                throw SqlErrors.createSyntaxError(
                        call, "Each operand of OVERLAPS must be (start, end) or (start, interval)");
            }
            bounds.addAll(period.getOperandList());
        }
        return resolver.resolveFunction("overlaps", call, bounds);
    }
}

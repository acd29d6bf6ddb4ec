package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.IntervalRewriter;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves calls by name, with the clauses that may follow an aggregate or a window function. */
final class FunctionResolver {
    private static final Map<String, String> CANONICAL_NAMES = Map.of(
            "!=",
            "<>",
            "**",
            "^",
            "//",
            "div",
            "is unknown",
            "is null",
            "is not unknown",
            "is not null",
            "array",
            "list_value",
            "struct_pack",
            "named_struct");
    private static final Set<String> FUNCTIONS_WITH_UNIT_ARGUMENT =
            Set.of("timestampadd", "timestampdiff", "dateadd", "datediff", "date_diff");
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private final ExpressionResolver expressionResolver;
    private final ResolverContext context;
    private final OpaqueOperatorTable operators;
    private final WindowResolver windowResolver;

    FunctionResolver(ExpressionResolver expressionResolver, ResolverContext context) {
        this.expressionResolver = expressionResolver;
        this.context = context;
        this.operators = context.getOperators();
        this.windowResolver = new WindowResolver(expressionResolver, context);
    }

    void addWindows(List<SqlNode> declarations) {
        windowResolver.declareWindows(declarations);
    }

    /** A call and its trailing clauses: OVER, FILTER, WITHIN GROUP and null treatment. */
    private static final class CallClauses {
        SqlCall call;

        @Nullable
        SqlNode window;

        @Nullable
        SqlNode filter;

        List<SqlNode> order = List.of();
        boolean ignoresNulls;

        CallClauses(SqlCall callWithClauses) {
            call = callWithClauses;
            while (extractClause()) {
                call = call.operand(0);
            }
            if (window != null) {
                call = NullTreatmentRewriter.liftNullTreatment(call);
                if (extractClause()) {
                    call = call.operand(0);
                }
            }
        }

        private boolean extractClause() {
            switch (call.getKind()) {
                case OVER -> window = call.operand(1);
                case FILTER ->
                    filter = filter == null
                            ? call.operand(1)
                            : SqlNodes.call("and", call.getParserPosition(), List.of(filter, call.operand(1)));
                case WITHIN_GROUP -> order = call.<SqlNodeList>operand(1);
                case IGNORE_NULLS, RESPECT_NULLS -> ignoresNulls = call.getKind() == SqlKind.IGNORE_NULLS;
                default -> {
                    return false;
                }
            }
            return true;
        }
    }

    SqlNode resolve(SqlCall callWithClauses) {
        CallClauses clauses = new CallClauses(callWithClauses);
        SqlCall call = clauses.call;
        SqlParserPos position = call.getParserPosition();
        String originalName = call.getOperator().getName();
        String lowerCaseName = originalName.toLowerCase(Locale.ROOT);
        String name = CANONICAL_NAMES.getOrDefault(lowerCaseName, lowerCaseName);
        boolean isDistinct = call.getFunctionQuantifier() != null
                && call.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT;
        FunctionKind kind = FunctionRegistry.INSTANCE.findKind(name);
        if (kind == FunctionKind.AGGREGATE || kind == FunctionKind.WINDOW) {
            return resolveAggregate(name, clauses, isDistinct, kind == FunctionKind.WINDOW);
        }
        SqlNode scalar =
                kind == null ? resolveSpecialForm(name, originalName, call) : resolveScalarFunction(name, call);
        if (isDistinct || !call.equals(callWithClauses)) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.SYNTAX,
                    originalName + " is not an aggregate, so it does not accept DISTINCT, ORDER BY, FILTER or OVER");
        }
        return name.startsWith("json") && JsonTableFunctions.returnsRowsInSelectList(name)
                ? JsonTableFunctions.createUnnest(scalar, operators)
                : scalar;
    }

    /** Resolves a call that is not in the function registry, or throws if its name is unknown. */
    private SqlNode resolveSpecialForm(String name, String originalName, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        SqlNode list = SetReturningFunctions.findList(name, call);
        if (list != null) {
            return expressionResolver.resolve(SqlNodes.call("unnest", position, List.of(list)));
        } else if (name.equals("unnest") && call.operandCount() != 1) {
            throw SqlErrors.createSyntaxError(
                    call, "In a select list, unnest takes one list, and options only as an entire item");
        } else if ((name.equals("grouping") || name.equals("grouping_id")) && call.operandCount() > 0) {
            return SqlStdOperatorTable.GROUPING.createCall(
                    position, expressionResolver.resolveAggregateOperands(call.getOperandList()));
        } else if (name.equals("unnest")) {
            return operators.createCall(
                    new OperatorDescriptor.Unnest(), position, expressionResolver.resolveAll(call.getOperandList()));
        } else if (SessionFunctionResolver.FUNCTION_NAMES.contains(name)) {
            return new SessionFunctionResolver(context.analysis())
                    .resolveCall(name, expressionResolver.resolveAll(call.getOperandList()), position);
        } else if (name.equals("convert") || name.equals("position")) {
            SqlNode translated = JdbcFunctions.translate(call);
            if (!translated.equals(call)) {
                return expressionResolver.resolve(translated);
            }
        } else if (!(call.getOperator() instanceof SqlFunction)) {
            throw SqlErrors.createUnsupportedError(call, originalName);
        }
        MacroCall.rejectMisplacedCall(call, context.analysis());
        throw SqlErrors.withPosition(
                position,
                ErrorCode.UNKNOWN_FUNCTION,
                "There is no function named " + originalName
                        + IdentifierMatcher.formatSuggestion(
                                name,
                                FunctionRegistry.INSTANCE.getSignatures().stream()
                                        .flatMap(signature -> signature.names().stream())
                                        .toList()));
    }

    private SqlNode resolveScalarFunction(String name, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        List<SqlNode> operands = new ArrayList<>();
        for (SqlNode operand : NamedArguments.toPositional(name, call)) {
            String unit = operands.isEmpty()
                            && FUNCTIONS_WITH_UNIT_ARGUMENT.contains(name)
                            && operand instanceof SqlIdentifier identifier
                    ? String.join(".", identifier.names).replaceFirst("(?i)^sql_tsi_", "")
                    : "";
            operands.add(IntervalRewriter.isUnit(unit) ? SqlLiteral.createCharString(unit, position) : operand);
        }
        boolean comparesRows = COMPARISONS.contains(name)
                && operands.size() == 2
                && operands.stream().allMatch(operand -> operand.getKind() == SqlKind.ROW);
        return comparesRows
                ? resolveRowComparison(name, operands, call)
                : operators.createFunctionCall(name, position, expressionResolver.resolveAll(operands));
    }

    /**
     * Resolves a field-wise comparison of the first of {@code rows} with each of the others. It is true if any
     * comparison is.
     */
    SqlNode resolveRowComparison(String comparison, List<SqlNode> rows, SqlCall call) {
        int fieldCount = ((SqlCall) rows.getFirst()).operandCount();
        List<SqlNode> operands = new ArrayList<>();
        for (SqlNode row : rows) {
            List<SqlNode> fields = ((SqlCall) row).getOperandList();
            if (fields.size() != fieldCount) {
                throw SqlErrors.createSyntaxError(
                        call, "Rows of " + fieldCount + " and " + fields.size() + " values cannot be compared");
            }
            operands.addAll(expressionResolver.resolveAll(fields));
        }
        return operators.createCall(
                new OperatorDescriptor.RowComparison(comparison, fieldCount), call.getParserPosition(), operands);
    }

    private SqlNode resolveAggregate(String name, CallClauses clauses, boolean isDistinct, boolean requiresWindow) {
        SqlCall call = clauses.call;
        boolean isCountStar = name.equals("count")
                && call.operandCount() == 1
                && call.operand(0) instanceof SqlIdentifier star
                && star.isStar()
                && star.names.size() == 1;
        if (!isCountStar
                && name.equals("count")
                && call.getOperandList().stream().anyMatch(SqlNodes::isStar)) {
            // PostgreSQL would skip the rows that an outer join adds, but the row of a table is never NULL here.
            throw SqlErrors.createSyntaxError(
                    call, "count does not accept table.*; use count(*), or count a column of the table");
        }
        List<SqlNode> arguments = isCountStar ? List.of() : NamedArguments.toPositional(name, call);
        OperatorDescriptor.Aggregate function = new OperatorDescriptor.Aggregate(
                name,
                arguments.size(),
                isDistinct,
                clauses.filter != null,
                clauses.order.stream().map(OrderByItems::getSortOrder).toList(),
                clauses.ignoresNulls);
        List<SqlNode> operands = Stream.of(
                        arguments.stream(),
                        Stream.ofNullable(clauses.filter),
                        clauses.order.stream().map(OrderByItems::getValue))
                .flatMap(operandStream -> operandStream)
                .toList();
        if (clauses.window != null) {
            return windowResolver.resolve(function, operands, clauses.window, call.getParserPosition());
        } else if (requiresWindow) {
            throw SqlErrors.createSyntaxError(call, name + " needs OVER (...)");
        }
        List<SqlNode> resolved = OpaqueOperatorTable.shareVolatileOrderKeys(
                function, expressionResolver.resolveAggregateOperands(operands));
        if (context.correlationScope() != null
                && resolved.stream().flatMap(SqlNodes::streamSubtree).noneMatch(SqlIdentifier.class::isInstance)
                && resolved.stream()
                        .flatMap(OpaqueOperatorTable::streamDescriptors)
                        .anyMatch(OperatorDescriptor.CorrelatedReference.class::isInstance)) {
            throw SqlErrors.createUnsupportedError(
                    call, "An aggregate of only the outer query's columns, inside a subquery,");
        }
        return operators.createCall(function, call.getParserPosition(), resolved);
    }
}

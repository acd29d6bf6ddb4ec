package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.resolve.SelectList.Item;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLiteralChainOperator;
import org.apache.calcite.sql.fun.SqlRowOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the expressions of one query. A name resolves to the first of these that exists: a lambda parameter, a macro
 * parameter, a column of
 * this query, a column of an enclosing query, a select-list alias, and the row of a table.
 */
final class ExpressionResolver {
    private static final Set<String> NILADIC_FUNCTIONS = Set.of(
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_schema",
            "current_catalog",
            "current_user",
            "session_user");
    /** An alias is replaced by its expression, so a chain of them could double in size at each step. */
    private static final int MAX_ALIAS_NODE_COUNT = 10_000;

    private final ResolverContext context;
    private final Scope scope;
    private final OpaqueOperatorTable operators;
    private final LiteralResolver literalResolver;
    private final FunctionResolver functionResolver;
    private final LambdaScopes lambdaScopes;
    private final List<Item> aliases = new ArrayList<>();
    private List<Item> preferredAliases = List.of();

    ExpressionResolver(ResolverContext context, Scope scope) {
        this.context = context;
        this.scope = scope;
        this.operators = context.getOperators();
        this.lambdaScopes = new LambdaScopes(operators);
        this.literalResolver = new LiteralResolver(operators);
        this.functionResolver = new FunctionResolver(this, context);
    }

    ResolverContext getContext() {
        return context;
    }

    Scope getScope() {
        return scope;
    }

    void addAlias(Item item) {
        aliases.add(item);
    }

    void addWindows(List<SqlNode> windows) {
        functionResolver.addWindows(windows);
    }

    /**
     * After this call, {@code sum(x) AS x} shadows the column x outside aggregates, unless {@code groupKeys} contain
     * that column.
     */
    void preferAggregateAliases(List<SqlNode> groupKeys) {
        preferredAliases = aliases.stream()
                .filter(alias -> hasAggregate(alias.value())
                        && IdentifierMatcher.findMatches(scope.columns(), Scope.ScopeColumn::label, alias.label())
                                .stream()
                                .map(column -> column.referenceFactory().apply(SqlParserPos.ZERO))
                                .noneMatch(column -> groupKeys.stream()
                                        .flatMap(SqlNodes::streamSubtree)
                                        .anyMatch(key -> key.equalsDeep(column, Litmus.IGNORE))))
                .toList();
    }

    /** Resolves the operands of an aggregate, in which columns take precedence over all aliases. */
    List<SqlNode> resolveAggregateOperands(List<SqlNode> nodes) {
        List<Item> savedAliases = preferredAliases;
        preferredAliases = List.of();
        List<SqlNode> resolved =
                nodes.stream().map(node -> resolveScalar(node, "an aggregate")).toList();
        preferredAliases = savedAliases;
        return resolved;
    }

    static boolean hasAggregate(SqlNode resolved) {
        return SqlNodes.streamSubtree(resolved)
                .anyMatch(descendant ->
                        descendant instanceof SqlCall call && call.getOperator().isAggregator());
    }

    static boolean isWindowOrUnnest(OperatorDescriptor descriptor) {
        return descriptor instanceof OperatorDescriptor.Over || descriptor instanceof OperatorDescriptor.Unnest;
    }

    /** Resolves {@code node}, and throws if it contains a window function or UNNEST. */
    SqlNode resolveAllowingAggregates(SqlNode node, String clauseName) {
        return requireNoWindowOrUnnest(resolve(node), node, clauseName);
    }

    /** Resolves {@code node}, and throws if it contains an aggregate, a window function or UNNEST. */
    SqlNode resolveScalar(SqlNode node, String clauseName) {
        return requireScalar(resolve(node), node, clauseName);
    }

    private static SqlNode requireNoWindowOrUnnest(SqlNode resolved, SqlNode original, String clauseName) {
        if (OpaqueOperatorTable.streamDescriptors(resolved).anyMatch(ExpressionResolver::isWindowOrUnnest)) {
            throw SqlErrors.createSyntaxError(original, "A window function or UNNEST is not allowed in " + clauseName);
        }
        return resolved;
    }

    static SqlNode requireScalar(SqlNode resolved, SqlNode original, String clauseName) {
        if (hasAggregate(resolved)) {
            throw SqlErrors.createSyntaxError(original, "An aggregate is not allowed in " + clauseName);
        }
        return requireNoWindowOrUnnest(resolved, original, clauseName);
    }

    List<SqlNode> resolveAll(List<SqlNode> nodes) {
        // A stream would add a dozen stack frames for each level of nesting.
        List<SqlNode> resolved = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            resolved.add(resolve(node));
        }
        return resolved;
    }

    SqlNode resolve(SqlNode node) {
        if (node instanceof SqlLiteral literal) {
            return literalResolver.resolveLiteral(literal);
        } else if (node instanceof SqlDynamicParam parameter) {
            return operators.createCall(
                    new OperatorDescriptor.Parameter(parameter.getIndex()), node.getParserPosition(), List.of());
        } else if (node instanceof SqlIdentifier name) {
            return resolveIdentifier(name);
        } else if (node.isA(SqlKind.QUERY)) {
            return SubqueryResolver.resolve(this, OperatorDescriptor.SubqueryKind.VALUE, node);
        } else if (node instanceof SqlCall call
                && (call.isA(SqlKind.BINARY_ARITHMETIC) || call.getOperator().equals(SqlStdOperatorTable.CONCAT))) {
            // These operators form long chains, and a compiled frame of resolveCall() uses kilobytes of stack.
            return context.analysis().runWithDepthLimit(node, () -> functionResolver.resolve(call));
        } else if (node instanceof SqlCall call) {
            return context.analysis().runWithDepthLimit(node, () -> resolveCall(call));
        }
        throw SqlErrors.createUnsupportedError(node, "A list of values at this position");
    }

    /** Resolves a top-level GROUP BY or ORDER BY key, which shares one value with the select item that it names. */
    SqlNode resolveAllowingVolatileAlias(SqlNode key) {
        SqlNode resolved =
                key instanceof SqlIdentifier name && name.isSimple() && !name.isStar() ? findValue(name, true) : null;
        return resolved != null ? resolved : resolve(key);
    }

    private SqlNode resolveIdentifier(SqlIdentifier name) {
        SqlParserPos position = name.getParserPosition();
        SqlNode resolved = name.isStar() ? null : findValue(name);
        String lastName = name.names.get(name.names.size() - 1);
        if (resolved != null) {
            return resolved;
        } else if (name.isSimple() && NILADIC_FUNCTIONS.contains(lastName.toLowerCase(Locale.ROOT))) {
            return functionResolver.resolve(SqlNodes.call(lastName, position, List.of()));
        }
        SqlNode row = new MemberResolver(this).findTableRow(name);
        if (row != null) {
            return row;
        } else if (name.isStar()) {
            throw SqlErrors.createSyntaxError(name, "* is not a value");
        } else if (lastName.startsWith("$") && name.isSimple() && !name.isComponentQuoted(0)) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.UNSUPPORTED,
                    "Parameters such as " + name + " are supported only in PREPARE. Write ?");
        }
        List<String> qualifier = name.names.subList(0, name.names.size() - 1);
        List<Scope.ScopeColumn> candidateColumns = name.isSimple() ? scope.columns() : scope.findColumns(qualifier);
        if (candidateColumns.isEmpty() && !name.isSimple()) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no table or column named " + String.join(".", qualifier)
                            + IdentifierMatcher.formatSuggestion(
                                    name.names.get(0),
                                    scope.rangeVariables().stream()
                                            .flatMap(range -> range.name().stream())
                                            .toList()));
        }
        throw SqlErrors.withPosition(
                position,
                ErrorCode.UNKNOWN_COLUMN,
                "There is no column named " + name
                        + IdentifierMatcher.formatSuggestion(
                                lastName,
                                candidateColumns.stream()
                                        .map(Scope.ScopeColumn::label)
                                        .toList()));
    }

    /** Returns the value of {@code name}, or null if neither this query nor an enclosing one defines it. */
    @Nullable
    SqlNode findValue(SqlIdentifier name) {
        return findValue(name, false);
    }

    private @Nullable SqlNode findValue(SqlIdentifier name, boolean allowsVolatileAlias) {
        SqlParserPos position = name.getParserPosition();
        SqlNode parameter = lambdaScopes.findParameter(name);
        if (parameter != null) {
            return createFieldAccess(parameter, name.names.subList(1, name.names.size()), position);
        }
        MacroFrame macroFrame = context.analysis().getMacroFrame();
        SqlNode argument = macroFrame == null ? null : macroFrame.findArgument(name, this);
        if (argument != null) {
            return argument;
        }
        Scope.ResolvedColumn column = scope.findColumn(name.names, position);
        if (column != null
                && !(name.isSimple()
                        && !IdentifierMatcher.findMatches(preferredAliases, Item::label, name.getSimple())
                                .isEmpty())) {
            return createFieldAccess(column.column().referenceFactory().apply(position), column.fieldNames(), position);
        }
        boolean isLocalTable =
                !name.isSimple() && !scope.findColumns(name.names.subList(0, 1)).isEmpty();
        SqlNode outerValue = column != null || isLocalTable || context.correlationScope() == null
                ? null
                : context.correlationScope().findReference(name);
        List<Item> matchingAliases = IdentifierMatcher.findMatches(aliases, Item::label, name.names.get(0));
        if (outerValue != null || matchingAliases.isEmpty()) {
            return outerValue;
        }
        SqlNode value = matchingAliases.get(matchingAliases.size() - 1).value();
        if (SqlNodes.streamSubtree(value).skip(MAX_ALIAS_NODE_COUNT).findAny().isPresent()) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.LIMIT_EXCEEDED,
                    "The alias " + name + " expands to more than " + MAX_ALIAS_NODE_COUNT
                            + " operators; use a subquery");
        } else if (!allowsVolatileAlias && OpaqueOperatorTable.isVolatile(value)) {
            throw SqlErrors.createSyntaxError(
                    name,
                    "The alias " + name
                            + " is volatile (random), and would have a different value here; use a subquery");
        }
        return createFieldAccess(value, name.names.subList(1, name.names.size()), position);
    }

    /** Returns the declared label if {@code name} is a column, and otherwise the last component of {@code name}. */
    String findLabel(SqlIdentifier name) {
        Scope.ResolvedColumn resolvedColumn = scope.findColumn(name.names, name.getParserPosition());
        if (resolvedColumn == null && context.correlationScope() != null) {
            return context.correlationScope().getOuterResolver().findLabel(name);
        }
        return resolvedColumn != null && resolvedColumn.fieldNames().isEmpty()
                ? resolvedColumn.column().label()
                : name.names.getLast();
    }

    SqlNode createFieldAccess(SqlNode value, List<String> fieldNames, SqlParserPos position) {
        return fieldNames.isEmpty()
                ? value
                : createFieldAccess(
                        operators.createCall(
                                new OperatorDescriptor.FieldAccess(fieldNames.get(0)), position, List.of(value)),
                        fieldNames.subList(1, fieldNames.size()),
                        position);
    }

    SqlNode resolveFunction(String name, SqlCall call, List<SqlNode> operands) {
        return operators.createFunctionCall(
                name.toLowerCase(Locale.ROOT), call.getParserPosition(), resolveAll(operands));
    }

    private SqlNode resolveCall(SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        SqlOperator operator = call.getOperator();
        List<SqlNode> operands = call.getOperandList();
        Construct construct = Construct.find(call);
        if (operator instanceof TypeNameSpec.PostfixCast cast) {
            return literalResolver.resolveCast(resolve(operands.get(0)), cast.getType(), false, position);
        } else if (construct != null) {
            return resolveConstruct(construct, call);
        }
        return switch (call.getKind()) {
            case AND, OR -> resolveFunction(operator.getName(), call, SqlNodes.flattenChain(call));
            case CAST, SAFE_CAST -> resolveCast(call);
            case CASE -> resolveCase((SqlCase) call);
            case IN, NOT_IN, SOME, ALL, BETWEEN, LIKE, SIMILAR, OVERLAPS -> new PredicateResolver(this).resolve(call);
            case EXISTS -> SubqueryResolver.resolve(this, OperatorDescriptor.SubqueryKind.EXISTS, operands.get(0));
            case ARRAY_QUERY_CONSTRUCTOR ->
                SubqueryResolver.resolve(this, OperatorDescriptor.SubqueryKind.ARRAY, operands.get(0));
            case EXTRACT -> resolveExtract(call);

            case ROW -> new MemberResolver(this).resolveRow(requireUnnamedFields(call));
            case LITERAL_CHAIN -> literalResolver.resolveLiteral(SqlLiteralChainOperator.concatenateOperands(call));
            case ARRAY_VALUE_CONSTRUCTOR -> resolveFunction("list_value", call, operands);
            case MAP_VALUE_CONSTRUCTOR ->
                operators.createFunctionCall(
                        "map", resolveAlternateOperands(call, 0), resolveAlternateOperands(call, 1));
            case ITEM -> new MemberResolver(this).resolveSubscript(call);
            case DOT -> new MemberResolver(this).resolveMember(call);
            default -> resolveOtherCall(call);
        };
    }

    /** Resolves a call of a function or of an operator that has no {@link SqlKind} of its own. */
    private SqlNode resolveOtherCall(SqlCall call) {
        if (call.getOperator() instanceof SqlBinaryOperator && PredicateResolver.hasQuantifiedPatterns(call)) {
            return new PredicateResolver(this)
                    .resolveQuantifiedMatch(call.getOperator().getName(), false, call);
        }
        SqlCall function = CallRewriter.rewrite(call);
        MacroCall macroCall = function.getOperator() instanceof SqlFunction
                        && context.analysis().getSessionScope().hasMacros()
                ? MacroCall.find(function, /* isTable= */ false, context.analysis())
                : null;
        if (macroCall != null) {
            return new ScalarMacroExpander(macroCall, operators).expandCall(this);
        }
        return function.getOperator() instanceof SqlFunction
                        && HigherOrderFunction.find(
                                        function.getOperator().getName().toLowerCase(Locale.ROOT))
                                != null
                ? lambdaScopes.resolveCall(function, this)
                : functionResolver.resolve(function);
    }

    SqlNode resolveRowComparison(String comparison, List<SqlNode> rows, SqlCall call) {
        return functionResolver.resolveRowComparison(comparison, rows, call);
    }

    private SqlNode resolveConstruct(Construct construct, SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        return switch (construct) {
            case AT_TIME_ZONE -> resolveFunction("timezone", call, operands.reversed());
            case COLUMNS ->
                throw SqlErrors.createSyntaxError(
                        call,
                        "COLUMNS is allowed in a select list, WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY, DISTINCT ON and UNPIVOT");
            case RESOLVED_VALUE -> operands.getFirst();
            case ALL_PATTERNS, ANY_PATTERN ->
                throw SqlErrors.createSyntaxError(
                        call, "ANY or ALL must be the entire right operand of LIKE or of a comparison");
            case COLLATE -> resolveFunction("collate", call, operands);
            case COLUMN_ORDINAL -> new MemberResolver(this).resolveColumnOrdinal(call);
            case IN_LIST, NOT_IN_LIST ->
                new PredicateResolver(this).resolveInList(call, construct == Construct.NOT_IN_LIST);
            case LAMBDA ->
                throw SqlErrors.createSyntaxError(
                        call, "A lambda must be the second argument of list_transform, list_filter or list_reduce");
            case ROUNDING_UNIT -> throw SqlErrors.createSyntaxError(call, "TO unit is allowed only in floor and ceil");
            case JDBC_FUNCTION_ESCAPE -> resolve(JdbcFunctions.translate(operands.getFirst()));
            case STAR_EXCLUDE, STAR_RENAME, STAR_REPLACE -> throw SqlErrors.createSyntaxError(call, "* is not a value");
            default -> throw new IllegalStateException(construct + " is resolved with its parent node");
        };
    }

    /** Throws if {@code row} has field names, which the grammar accepts but resolution would discard. */
    static SqlCall requireUnnamedFields(SqlCall row) {
        if (row.getOperator() instanceof SqlRowOperator operator && operator.getFieldNames() != null) {
            throw SqlErrors.createSyntaxError(
                    row, "AS is not allowed in a row constructor. Write a struct as {'name': value}");
        }
        return row;
    }

    private SqlNode resolveAlternateOperands(SqlCall call, int startIndex) {
        return resolveFunction(
                "list_value",
                call,
                IntStream.iterate(startIndex, i -> i < call.operandCount(), i -> i + 2)
                        .<SqlNode>mapToObj(call::operand)
                        .toList());
    }

    private SqlNode resolveCast(SqlCall call) {
        if (call.operandCount() == 2
                && call.operand(1) instanceof SqlDataTypeSpec spec
                && spec.getTypeNameSpec() instanceof TypeNameSpec type) {
            return literalResolver.resolveCast(
                    resolve(call.operand(0)), type, call.getKind() == SqlKind.SAFE_CAST, call.getParserPosition());
        }
        throw SqlErrors.createUnsupportedError(call, "This form of CAST");
    }

    private SqlNode resolveCase(SqlCase call) {
        SqlNode value = call.getValueOperand();
        List<SqlNode> operands = new ArrayList<>(value == null ? List.of() : List.of(value));
        List<Integer> valueCounts = new ArrayList<>();
        for (SqlNode when : call.getWhenOperands()) {
            List<SqlNode> values = value != null && when instanceof SqlNodeList list ? list : List.of(when);
            operands.addAll(values);
            valueCounts.add(values.size());
        }
        operands.addAll(call.getThenOperands());
        operands.add(Objects.requireNonNullElseGet(
                call.getElseOperand(), () -> SqlLiteral.createNull(call.getParserPosition())));
        return operators.createCall(
                value == null ? new OperatorDescriptor.Case() : new OperatorDescriptor.SimpleCase(valueCounts),
                call.getParserPosition(),
                resolveAll(operands));
    }

    private SqlNode resolveExtract(SqlCall call) {
        SqlIntervalQualifier unit = call.operand(0);
        String field = Objects.requireNonNullElseGet(
                unit.timeFrameName, () -> unit.getUnit().name());
        return operators.createFunctionCall(
                "date_part",
                operators.createConstant(field.toLowerCase(Locale.ROOT), call.getParserPosition()),
                resolve(call.operand(1)));
    }
}

package io.parquetjdbc.sql.resolve;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.sql.parse.CatalogMacros;
import io.parquetjdbc.sql.parse.Macro;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A call of a macro, matched with an overload. The arguments are resolved in the caller's scope and the body in an empty one, so
 * neither captures a name of the other.
 */
record MacroCall(
        Macro macro,
        Macro.Overload overload,
        List<@Nullable SqlNode> argumentSyntax,
        StatementAnalysis analysis,
        SqlParserPos position) {
    /** Macros that call each other twice grow exponentially. This bounds the calls in one expansion, and its operators. */
    private static final int MAX_EXPANSION_SIZE = 10_000;

    /**
     * Returns null unless {@code call} names a macro. In a macro's body its own name is not a macro, so it can wrap the built-in
     * function that it hides.
     */
    static @Nullable MacroCall find(SqlCall call, boolean isTable, StatementAnalysis analysis) {
        String macroName = call.getOperator().getName().toLowerCase(Locale.ROOT);
        Macro macro = analysis.getSessionScope().findMacro(macroName);
        macro = macro == null && isTable ? CatalogMacros.findMacro(macroName) : macro;
        MacroFrame frame = analysis.getMacroFrame();
        if (macro == null
                || macro.isTable() != isTable
                || call.getFunctionQuantifier() != null
                || (frame != null && frame.isExpanding(macro.name()))) {
            return null;
        }
        SqlParserPos position = call.getParserPosition();
        checkExpansionSize(frame == null ? 0 : frame.countNestedCall(), macro, position);
        for (Macro.Overload overload : macro.overloads()) {
            List<@Nullable SqlNode> arguments = matchArguments(overload.parameters(), call.getOperandList());
            if (arguments != null) {
                return new MacroCall(macro, overload, arguments, analysis, position);
            }
        }
        throw SqlErrors.withPosition(
                position,
                ErrorCode.UNKNOWN_FUNCTION,
                "The macro " + macro.name() + " takes " + macro.formatSignatures());
    }

    /** Throws if {@code call}, which names no built-in scalar function, names a macro that cannot be called there. */
    static void rejectMisplacedCall(SqlCall call, StatementAnalysis analysis) {
        Macro macro = analysis.getSessionScope().findMacro(call.getOperator().getName());
        MacroFrame frame = analysis.getMacroFrame();
        if (macro == null) {
            return;
        }
        String reason = macro.isTable()
                ? "returns a table; call it in FROM"
                : "returns a value, and takes no DISTINCT, FILTER or OVER";
        throw SqlErrors.withPosition(
                call.getParserPosition(),
                ErrorCode.UNKNOWN_FUNCTION,
                "The macro " + macro.name() + " "
                        + (frame != null && frame.isExpanding(macro.name()) ? "cannot call itself" : reason));
    }

    /** Returns the operand for each of {@code parameters}, with null for a default, or null if they do not match. */
    private static @Nullable List<@Nullable SqlNode> matchArguments(
            List<Macro.Parameter> parameters, List<SqlNode> operands) {
        List<@Nullable SqlNode> arguments = new ArrayList<>(Collections.nCopies(parameters.size(), null));
        boolean followsNamedArgument = false;
        for (int i = 0; i < operands.size(); i++) {
            SqlNode value = operands.get(i);
            int index = followsNamedArgument ? -1 : i;
            if (value instanceof SqlCall assignment && assignment.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                String name = assignment.<SqlIdentifier>operand(1).getSimple();
                index = Iterables.indexOf(
                        parameters, parameter -> parameter.name().equalsIgnoreCase(name));
                value = assignment.operand(0);
                followsNamedArgument = true;
            }
            if (index < 0 || index >= parameters.size() || arguments.set(index, value) != null) {
                return null;
            }
        }
        for (int i = 0; i < parameters.size(); i++) {
            if (arguments.get(i) == null && parameters.get(i).defaultValue() == null) {
                return null;
            }
        }
        return arguments;
    }

    /** Returns the value of each parameter. {@code argumentResolver} resolves an operand in the caller's scope. */
    List<SqlNode> resolveArguments(UnaryOperator<SqlNode> argumentResolver) {
        List<SqlNode> arguments = new ArrayList<>();
        for (Macro.Parameter parameter : overload.parameters()) {
            SqlNode operand = argumentSyntax.get(arguments.size());
            if (operand instanceof SqlIdentifier name && isTableName(name, parameter)) {
                operand = SqlLiteral.createCharString(
                        name.names.stream()
                                .map(part -> '"' + part.replace("\"", "\"\"") + '"')
                                .collect(Collectors.joining(".")),
                        name.getParserPosition());
            }
            SqlNode value = operand != null
                    ? argumentResolver.apply(operand)
                    : resolveInFrame(
                            createFrame(),
                            context -> new ExpressionResolver(context, Scope.EMPTY)
                                    .resolveScalar(requireNonNull(parameter.defaultValue()), "a default"));
            arguments.add(
                    parameter.type() == null
                            ? value
                            : new LiteralResolver(analysis.getOperators())
                                    .resolveCast(value, parameter.type(), /* nullOnFailure= */ false, position));
        }
        return arguments;
    }

    /** Whether the body passes {@code parameter} to {@code query_table}, so that {@code argument} names a table and not a column. */
    private boolean isTableName(SqlIdentifier argument, Macro.Parameter parameter) {
        MacroFrame callerFrame = analysis.getMacroFrame();
        return (callerFrame == null || !callerFrame.hasParameter(argument))
                && SqlNodes.streamSubtree(overload.body())
                        .anyMatch(node -> SqlNodes.isCallOf(node, "query_table")
                                && ((SqlCall) node)
                                        .getOperandList().stream()
                                                .anyMatch(operand -> operand instanceof SqlIdentifier name
                                                        && name.isSimple()
                                                        && name.getSimple().equalsIgnoreCase(parameter.name())));
    }

    MacroFrame createFrame() {
        return new MacroFrame(macro, analysis.getMacroFrame());
    }

    String getParameterName(int index) {
        return overload.parameters().get(index).name();
    }

    /** Runs {@code resolver} on a part of the macro's definition, with only the names of {@code frame} and the catalog. */
    <T> T resolveInFrame(MacroFrame frame, Function<ResolverContext, T> resolver) {
        try {
            return analysis.resolveDefinition(frame, Map.of(), resolver);
        } catch (ParquetException e) {
            if (frame.getDepth() > 0 || e.code().isStop()) {
                throw e;
            }
            throw SqlErrors.withPosition(position, e.code(), "In the macro " + macro.name() + ": " + e.getMessage());
        }
    }

    /** Returns the number of nodes in the resolved {@code expression}, or throws if there are too many. */
    int countNodes(SqlNode expression) {
        int nodeCount = (int) SqlNodes.streamSubtree(expression).count();
        checkExpansionSize(nodeCount, macro, position);
        return nodeCount;
    }

    private static void checkExpansionSize(int size, Macro macro, SqlParserPos position) {
        if (size > MAX_EXPANSION_SIZE) {
            throw SqlErrors.withPosition(
                    position,
                    ErrorCode.LIMIT_EXCEEDED,
                    "The macro " + macro.name() + " expands to more than " + MAX_EXPANSION_SIZE + " operators");
        }
    }

    /** Returns whether the resolved {@code expression} has the same value in every row and subquery of an execution. */
    static boolean isConstant(SqlNode expression) {
        return SqlNodes.streamSubtree(expression).allMatch(node -> switch (OpaqueOperatorTable.findDescriptor(node)) {
            case OperatorDescriptor.Scalar scalar -> scalar.instanceNumber() == 0;
            case OperatorDescriptor.Constant _, OperatorDescriptor.Parameter _, OperatorDescriptor.Cast _ -> true;
            case OperatorDescriptor.FieldAccess _, OperatorDescriptor.Case _ -> true;
            case null, default -> false;
        });
    }
}

package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.sql.parse.SqlErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Rewrites the arguments of the form {@code name => value} or {@code name := value} as positional ones. */
final class NamedArguments {
    private NamedArguments() {}

    /** Returns the arguments of {@code call}, a call of the registered function {@code functionName}. */
    static List<SqlNode> toPositional(String functionName, SqlCall call) {
        boolean isStructPack = call.getOperator().getName().equalsIgnoreCase("struct_pack");
        if (isStructPack || functionName.equals("struct_insert") || functionName.equals("struct_update")) {
            return toFieldPairs(call, isStructPack ? 0 : 1);
        }
        for (SqlNode operand : call.getOperandList()) {
            if (operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                return functionName.equals("named_struct")
                        ? toFieldPairs(call, 0)
                        : reorderArguments(functionName, call);
            }
        }
        return call.getOperandList();
    }

    /** Returns a name and a value for each argument from {@code startIndex}. A column without a name supplies its own. */
    private static List<SqlNode> toFieldPairs(SqlCall call, int startIndex) {
        List<SqlNode> arguments = new ArrayList<>();
        for (SqlNode operand : call.getOperandList()) {
            boolean startsField = arguments.size() >= startIndex && (arguments.size() - startIndex) % 2 == 0;
            if (startsField
                    && operand instanceof SqlCall assignment
                    && assignment.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                arguments.add(SqlLiteral.createCharString(getName(assignment), operand.getParserPosition()));
                arguments.add(assignment.operand(0));
            } else if (startsField && operand instanceof SqlIdentifier column && !column.isStar()) {
                arguments.add(SqlLiteral.createCharString(column.names.getLast(), operand.getParserPosition()));
                arguments.add(column);
            } else {
                arguments.add(operand);
            }
        }
        return arguments;
    }

    /** Puts each named argument at the index of its parameter. An omitted optional parameter before it gets NULL. */
    private static List<SqlNode> reorderArguments(String functionName, SqlCall call) {
        List<String> parameterNames = FunctionRegistry.INSTANCE.getParameterNames(functionName);
        NavigableMap<Integer, SqlNode> argumentsByIndex = new TreeMap<>();
        boolean followsNamedArgument = false;
        for (SqlNode operand : call.getOperandList()) {
            if (operand instanceof SqlCall assignment && assignment.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                followsNamedArgument = true;
                int index = parameterNames.indexOf(getName(assignment).toLowerCase(Locale.ROOT));
                if (index < 0) {
                    throw SqlErrors.createSyntaxError(
                            operand,
                            functionName + " has no parameter named " + getName(assignment) + "; its parameters are ("
                                    + String.join(", ", parameterNames) + ")");
                } else if (argumentsByIndex.put(index, assignment.operand(0)) != null) {
                    throw SqlErrors.createSyntaxError(
                            operand, "The parameter " + getName(assignment) + " has more than one argument");
                }
            } else if (followsNamedArgument) {
                throw SqlErrors.createSyntaxError(operand, "A positional argument cannot follow a named one");
            } else {
                argumentsByIndex.put(argumentsByIndex.size(), operand);
            }
        }
        List<SqlNode> arguments = new ArrayList<>();
        for (int i = 0; i <= argumentsByIndex.lastKey(); i++) {
            if (!argumentsByIndex.containsKey(i)
                    && i < FunctionRegistry.INSTANCE.getRequiredArgumentCount(functionName)) {
                throw SqlErrors.createSyntaxError(
                        call, "The parameter " + parameterNames.get(i) + " of " + functionName + " has no argument");
            }
            arguments.add(argumentsByIndex.getOrDefault(i, SqlLiteral.createNull(call.getParserPosition())));
        }
        return arguments;
    }

    private static String getName(SqlCall assignment) {
        return assignment.<SqlIdentifier>operand(1).getSimple();
    }
}

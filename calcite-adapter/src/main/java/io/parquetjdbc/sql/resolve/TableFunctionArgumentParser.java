package io.parquetjdbc.sql.resolve;

import com.google.common.collect.Lists;
import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Parses the positional and named arguments of a table function, which must be constant in one execution. */
record TableFunctionArgumentParser(ResolverContext context) {
    TableFunctionCall parseCall(String functionName, SqlCall call) {
        List<Object> arguments = new ArrayList<>();
        Map<String, Object> options = new LinkedHashMap<>();
        for (SqlNode operand : call.getOperandList()) {
            if (operand instanceof SqlCall pair
                    && (pair.getKind() == SqlKind.EQUALS || pair.getKind() == SqlKind.ARGUMENT_ASSIGNMENT)) {
                int nameIndex = pair.getKind() == SqlKind.EQUALS ? 0 : 1;
                options.put(
                        parseKey(pair.operand(nameIndex)).toLowerCase(Locale.ROOT),
                        parseConstant(pair.operand(1 - nameIndex)));
            } else {
                arguments.add(parseConstant(operand));
            }
        }
        return new TableFunctionCall(functionName, arguments, options);
    }

    private String parseKey(SqlNode node) {
        return node instanceof SqlIdentifier name
                ? String.join(".", name.names)
                : parseConstant(node).toString();
    }

    /** An identifier is parsed as a string, unless it is a macro's parameter. */
    Object parseConstant(SqlNode node) {
        MacroFrame frame = context.analysis().getMacroFrame();
        if (node instanceof SqlIdentifier name && (frame == null || !frame.hasParameter(name))) {
            return String.join(".", name.names);
        } else if (node instanceof SqlCharStringLiteral stringLiteral) {
            return stringLiteral.getValueAs(String.class);
        } else if (node instanceof SqlNumericLiteral number && number.isInteger()) {
            return number.getValueAs(Long.class);
        } else if (node instanceof SqlLiteral literal && literal.getValue() instanceof Boolean booleanValue) {
            return booleanValue;
        } else if (node instanceof SqlCall list && list.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
            return list.getOperandList().stream().map(this::parseConstant).toList();
        } else if (node instanceof SqlCall struct
                && struct.getOperator().getName().equals("named_struct")
                && struct.operandCount() % 2 == 0) {
            Map<String, Object> fields = new LinkedHashMap<>();
            Lists.partition(struct.getOperandList(), 2)
                    .forEach(pair -> fields.put(parseKey(pair.get(0)), parseConstant(pair.get(1))));
            return fields;
        }
        return evaluateExpression(node);
    }

    private Object evaluateExpression(SqlNode node) {
        SqlNode resolved = new ExpressionResolver(context, Scope.EMPTY).resolveScalar(node, "FROM");
        Literal literal = new ExpressionProbe(context.analysis()).tryEvaluateTableArgument(resolved);
        if (literal == null) {
            throw SqlErrors.createSyntaxError(node, "The arguments of a table function must be constants, not columns");
        }
        return convertValue(literal.value(), literal.type(), node);
    }

    /** Converts {@code value} to the Java types that {@link #parseConstant} returns for literals. */
    private static Object convertValue(@Nullable Object value, DataType type, SqlNode node) {
        if (value == null) {
            throw SqlErrors.withPosition(
                    node.getParserPosition(),
                    ErrorCode.INVALID_ARGUMENT,
                    "An argument of a table function cannot be NULL");
        } else if (type.kind() == Kind.ARRAY) {
            return ((List<?>) value)
                    .stream()
                            .map(element -> convertValue(element, type.child(0), node))
                            .toList();
        } else if (type.kind() == Kind.STRUCT) {
            Map<String, Object> fields = new LinkedHashMap<>();
            for (int i = 0; i < type.children().size(); i++) {
                fields.put(type.children().get(i).name(), convertValue(((List<?>) value).get(i), type.child(i), node));
            }
            return fields;
        } else if (value instanceof String || value instanceof Long || value instanceof Boolean) {
            return value;
        }
        throw SqlErrors.withPosition(
                node.getParserPosition(),
                ErrorCode.TYPE_MISMATCH,
                "An argument of a table function must be text, an integer, a boolean, a list or a struct, not " + type);
    }
}

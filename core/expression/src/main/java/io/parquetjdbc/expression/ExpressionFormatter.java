package io.parquetjdbc.expression;

import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.type.ValueFormatter;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Formats expressions as SQL, for plans and error messages. */
public final class ExpressionFormatter {
    private ExpressionFormatter() {}

    /** Formats {@code expression}, using {@code columnNames} to name its input columns. */
    public static String format(Expression expression, Function<Column, String> columnNames) {
        List<String> operands = expression.getChildren().stream()
                .map(child -> needsParentheses(child, expression)
                        ? "(" + format(child, columnNames) + ")"
                        : format(child, columnNames))
                .toList();
        if (expression instanceof Expression.Column column) {
            return columnNames.apply(column);
        } else if (expression instanceof Expression.FieldAccess fieldAccess) {
            return operands.get(0) + "."
                    + fieldAccess
                            .struct()
                            .type()
                            .children()
                            .get(fieldAccess.index())
                            .name();
        } else if (expression instanceof Expression.Literal literal) {
            return format(literal);
        } else if (expression instanceof Expression.Variable variable) {
            return "$" + variable.id();
        } else if (expression instanceof Expression.Let let) {
            return "(LET $" + let.variable().id() + " = " + operands.get(0) + ": " + operands.get(1) + ")";
        } else if (expression instanceof Expression.Lambda lambda) {
            return lambda.parameters().stream()
                            .map(parameter -> format(parameter, columnNames))
                            .collect(Collectors.joining(", ", "lambda ", ": "))
                    + operands.get(0);
        } else if (expression instanceof Expression.HigherOrderCall call) {
            return "list_" + call.function().name().toLowerCase(Locale.ROOT) + "(" + String.join(", ", operands) + ")";
        } else if (expression instanceof Expression.Try) {
            return "TRY(" + operands.get(0) + ")";
        } else if (expression instanceof Expression.Call call) {
            return String.format(call.function().displayFormat(), operands.toArray());
        } else if (expression instanceof Expression.ValueSetPredicate predicate) {
            return String.format(predicate.displayFormat(), operands.toArray());
        } else if (expression instanceof Expression.Logical logical) {
            return String.join(logical.isDisjunction() ? " OR " : " AND ", operands);
        }
        int branchCount = operands.size() / 2;
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i < branchCount; i++) {
            text.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(branchCount + i));
        }
        return text + " ELSE " + operands.get(2 * branchCount) + " END";
    }

    private static boolean needsParentheses(Expression child, Expression parent) {
        return child instanceof Expression.Logical || (isInfix(child) && isInfix(parent));
    }

    private static boolean isInfix(Expression expression) {
        return expression instanceof Expression.ValueSetPredicate
                || (expression instanceof Expression.Call call
                        && call.function().displayFormat().startsWith("%s"));
    }

    public static String format(Expression.Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return "NULL";
        }
        String text = ValueFormatter.format(literal.type(), value, ZoneOffset.UTC);
        return literal.type().isNumber() || value instanceof Boolean ? text : "'" + text.replace("'", "''") + "'";
    }

    /** Escapes the percent signs of {@code text}, for use in the display format of a function or predicate. */
    public static String escapeFormat(String text) {
        return text.replace("%", "%%");
    }
}

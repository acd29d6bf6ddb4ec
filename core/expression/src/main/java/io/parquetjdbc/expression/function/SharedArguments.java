package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Let;
import io.parquetjdbc.expression.Expression.Variable;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Makes a call evaluate each argument once, however often the function's definition refers to it. Without this, a
 * volatile argument would have several values, and nested calls would grow exponentially.
 *
 * <p>Arguments are recognized by identity. A repeated one is evaluated for every row that reaches the call, so a
 * definition that must not evaluate an argument for some rows repeats it only inside a nested call.
 */
public final class SharedArguments {
    /** For each non-trivial argument, its uses in the definition minus its occurrences in the argument list. */
    private final IdentityHashMap<Expression, Integer> extraUses = new IdentityHashMap<>();

    private final IdentityHashMap<Expression, Variable> variables = new IdentityHashMap<>();

    /** New variables are numbered above the definition's own, which could otherwise capture them. */
    private int maxVariableId;

    private SharedArguments() {}

    /** Returns {@code definition} inside a {@link Let} for each of {@code arguments} that it repeats. */
    public static Expression shareArguments(List<? extends Expression> arguments, Expression definition) {
        SharedArguments shared = new SharedArguments();
        for (Expression argument : arguments) {
            if (!argument.isTrivial()) {
                shared.extraUses.merge(argument, -1, Integer::sum);
            }
        }
        if (shared.extraUses.isEmpty()) {
            return definition;
        }
        shared.countUses(definition);
        for (Expression argument : arguments) {
            if (shared.extraUses.getOrDefault(argument, 0) > 0 && !shared.variables.containsKey(argument)) {
                shared.variables.put(argument, new Variable(++shared.maxVariableId, argument.type()));
            }
        }
        if (shared.variables.isEmpty()) {
            return definition;
        }
        Expression result = shared.replaceArguments(definition);
        for (Expression argument : arguments.reversed()) {
            Variable variable = shared.variables.remove(argument);
            if (variable != null) {
                result = new Let(variable, argument, result);
            }
        }
        return result;
    }

    private void countUses(Expression expression) {
        if (extraUses.containsKey(expression)) {
            extraUses.merge(expression, 1, Integer::sum);
            return;
        } else if (expression instanceof Let let) {
            maxVariableId = Math.max(maxVariableId, let.variable().id());
        } else if (expression instanceof Expression.Lambda lambda) {
            maxVariableId =
                    Math.max(maxVariableId, lambda.parameters().getLast().id());
        }
        for (Expression child : expression.getChildren()) {
            countUses(child);
        }
    }

    private Expression replaceArguments(Expression expression) {
        if (extraUses.containsKey(expression)) {
            Variable variable = variables.get(expression);
            return variable == null ? expression : variable;
        }
        return expression.withChildren(
                expression.getChildren().stream().map(this::replaceArguments).toList());
    }
}

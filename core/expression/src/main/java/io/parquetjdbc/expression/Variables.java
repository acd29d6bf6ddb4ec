package io.parquetjdbc.expression;

import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Lambda;
import io.parquetjdbc.expression.Expression.Let;
import io.parquetjdbc.expression.Expression.Variable;
import java.util.ArrayList;
import java.util.List;

/** The traversals that respect the scope of variables. An inner declaration shadows an outer one of the same variable. */
final class Variables {
    private Variables() {}

    /** Returns the variables that {@code parent} declares for its child at {@code childIndex}. */
    private static List<Variable> getDeclarations(Expression parent, int childIndex) {
        if (parent instanceof Lambda lambda) {
            return lambda.parameters();
        }
        return parent instanceof Let let && childIndex == 1 ? List.of(let.variable()) : List.of();
    }

    /** Returns {@code expression} with each free use of {@code variable} replaced by {@code replacement}. */
    static Expression substitute(Expression expression, Variable variable, Expression replacement) {
        if (variable.equals(expression)) {
            return replacement;
        }
        List<Expression> children = new ArrayList<>(expression.getChildren());
        for (int i = 0; i < children.size(); i++) {
            if (!getDeclarations(expression, i).contains(variable)) {
                children.set(i, substitute(children.get(i), variable, replacement));
            }
        }
        return expression.withChildren(List.copyOf(children));
    }

    /** Returns the largest id of a variable that {@code expression} declares, or 0 if it declares none. */
    static int findMaxId(Expression expression) {
        int maxId = 0;
        List<Expression> children = expression.getChildren();
        for (int i = 0; i < children.size(); i++) {
            maxId = Math.max(maxId, findMaxId(children.get(i)));
            for (Variable variable : getDeclarations(expression, i)) {
                maxId = Math.max(maxId, variable.id());
            }
        }
        return maxId;
    }

    /** Returns whether {@code expression} reads no column, and no free variable other than {@code variables}. */
    static boolean readsOnly(Expression expression, List<Variable> variables) {
        if (expression instanceof Column || expression instanceof Variable) {
            return expression instanceof Variable variable && variables.contains(variable);
        }
        List<Expression> children = expression.getChildren();
        for (int i = 0; i < children.size(); i++) {
            List<Variable> visibleVariables = new ArrayList<>(variables);
            visibleVariables.addAll(getDeclarations(expression, i));
            if (!readsOnly(children.get(i), visibleVariables)) {
                return false;
            }
        }
        return true;
    }
}

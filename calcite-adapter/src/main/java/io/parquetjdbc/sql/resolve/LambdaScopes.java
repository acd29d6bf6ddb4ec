package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.LambdaSyntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Resolves the calls of one query that take a lambda, and holds the parameters that are in scope meanwhile. */
final class LambdaScopes {
    private final OpaqueOperatorTable operators;

    /** The enclosing lambdas, innermost first. */
    private final Deque<LambdaScope> scopes = new ArrayDeque<>();

    private record LambdaScope(int depth, List<SqlIdentifier> parameters) {}

    LambdaScopes(OpaqueOperatorTable operators) {
        this.operators = operators;
    }

    /** Returns the parameter that the first component of {@code name} refers to, or null if there is none. */
    @Nullable
    SqlNode findParameter(SqlIdentifier name) {
        for (LambdaScope scope : scopes) {
            List<SqlIdentifier> matches =
                    IdentifierMatcher.findMatches(scope.parameters(), SqlIdentifier::getSimple, name.names.get(0));
            if (matches.size() > 1) {
                throw SqlErrors.createSyntaxError(
                        name, "The lambda has more than one parameter named " + name.names.get(0));
            } else if (!matches.isEmpty()) {
                int index = scope.parameters().indexOf(matches.getFirst());
                return operators.createCall(
                        new OperatorDescriptor.LambdaParameter(scope.depth(), index),
                        name.getParserPosition(),
                        List.of());
            }
        }
        return null;
    }

    /** Resolves {@code function(list, lambda[, initial])}. */
    SqlNode resolveCall(SqlCall call, ExpressionResolver resolver) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        LambdaSyntax lambda = call.operandCount() < 2 ? null : LambdaSyntax.find(call.operand(1));
        if (lambda == null) {
            throw SqlErrors.createSyntaxError(
                    call,
                    "The second argument of " + name + " must be a lambda, such as x -> x + 1 or lambda x: x + 1");
        }
        List<SqlNode> operands = new ArrayList<>(call.getOperandList());
        operands.remove(1);
        operands = resolver.resolveAll(operands);

        int depth = operators.enterLambda();
        scopes.push(new LambdaScope(depth, lambda.parameters()));
        SqlNode body;
        try {
            body = resolver.resolve(lambda.body());
        } finally {
            scopes.pop();
            operators.exitLambda();
        }
        checkParameterUses(body, depth, false);
        operands.add(body);
        return operators.createCall(
                new OperatorDescriptor.HigherOrderCall(
                        name, depth, lambda.parameters().size()),
                call.getParserPosition(),
                operands);
    }

    /**
     * Throws if a parameter of the lambda at {@code depth} occurs in a call that another operator of the plan computes.
     *
     * @param isInPlanOperator whether {@code node} is within such a call
     */
    private static void checkParameterUses(SqlNode node, int depth, boolean isInPlanOperator) {
        if (!(node instanceof SqlCall call)) {
            return;
        }
        OperatorDescriptor descriptor = OpaqueOperatorTable.findDescriptor(call);
        if (isInPlanOperator
                && descriptor instanceof OperatorDescriptor.LambdaParameter parameter
                && parameter.depth() == depth) {
            throw SqlErrors.createUnsupportedError(
                    call, "A lambda parameter inside a subquery, an aggregate, a window function or UNNEST");
        } else if (descriptor instanceof OperatorDescriptor.HigherOrderCall inner && inner.depth() <= depth) {
            // This is the expansion of an alias, which cannot refer to the parameters.
            return;
        }
        boolean isPlanOperator = call.getOperator().isAggregator()
                || descriptor instanceof OperatorDescriptor.Subquery
                || (descriptor != null && ExpressionResolver.isWindowOrUnnest(descriptor));
        for (SqlNode operand : call.getOperandList()) {
            checkParameterUses(operand, depth, isInPlanOperator || isPlanOperator);
        }
    }
}

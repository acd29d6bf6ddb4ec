package io.parquetjdbc.expression.function.lambda;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Lambda;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the calls that take a lambda. The types of a lambda's parameters depend on the other arguments, so its body is
 * supplied as a function, which receives a placeholder column for each parameter.
 */
public record LambdaBinder(ExpressionBinder binder) {
    /** Each widening of an accumulator binds the body again. Repeated multiplication takes the most steps to reach its final scale. */
    private static final int MAX_WIDENING_COUNT = 20;

    /**
     * Binds a call of the {@link HigherOrderFunction} with the given name.
     *
     * @param arguments the list, and the initial value of a reduction if there is one
     * @param bodyBinder binds the body to the parameters; it may be called several times
     */
    public Expression bindCall(
            String name,
            List<Expression> arguments,
            int parameterCount,
            Function<List<Column>, Expression> bodyBinder) {
        HigherOrderFunction function = requireNonNull(HigherOrderFunction.find(name));
        CallBinding call = new CallBinding(binder, name, arguments, null);
        int requiredCount = function.getRequiredParameterCount();
        if (parameterCount != requiredCount && parameterCount != requiredCount + 1) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "The lambda of " + name + " must have " + requiredCount + " or " + (requiredCount + 1)
                            + " parameters, not " + parameterCount);
        } else if (arguments.size() > requiredCount) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    name + " takes at most " + (requiredCount + 1) + " arguments, not " + (arguments.size() + 1));
        }
        Expression list = call.getNestedArgument(0, Kind.ARRAY);
        if (function == HigherOrderFunction.REDUCE) {
            return bindReduce(list, arguments.size() == 2 ? arguments.get(1) : null, parameterCount, bodyBinder);
        }
        List<Column> parameters = createParameters(parameterCount, list.type().child(0), DataType.BIGINT);
        Expression body = bodyBinder.apply(parameters);
        if (function == HigherOrderFunction.FILTER) {
            body = body.type().isNumber() ? binder.bindCast(body, DataType.BOOLEAN) : binder.bindCondition(body);
        }
        return createCall(function, list, Lambda.of(parameters, body), null);
    }

    private static List<Column> createParameters(int count, DataType... types) {
        return Stream.of(types).limit(count).map(Column::createUnique).toList();
    }

    /** The accumulator starts with the type of its first value, and is widened until it can hold the body's result. */
    private Expression bindReduce(
            Expression list,
            @Nullable Expression initial,
            int parameterCount,
            Function<List<Column>, Expression> bodyBinder) {
        DataType elementType = list.type().child(0);
        DataType type = initial == null || initial.type().kind() == Kind.NULL ? elementType : initial.type();
        for (int wideningCount = 0; ; wideningCount++) {
            // Without an initial value, the first element is an accumulator, so the elements have its type.
            List<Column> parameters =
                    createParameters(parameterCount, type, initial == null ? type : elementType, DataType.BIGINT);
            Expression body = bodyBinder.apply(parameters);
            DataType widerType = widenAccumulator(parameters.getFirst(), body);
            if (widerType.equals(type) || wideningCount == MAX_WIDENING_COUNT) {
                return createCall(
                        HigherOrderFunction.REDUCE,
                        initial == null ? binder.bindCast(list, DataType.array(type)) : list,
                        Lambda.of(parameters, binder.bindCast(body, type)),
                        initial == null ? null : binder.bindCast(initial, type));
            }
            type = widerType;
        }
    }

    private static DataType widenAccumulator(Column accumulator, Expression body) {
        if (body.type().kind() == Kind.VARCHAR && !TypeCoercion.isUntyped(body)) {
            return body.type();
        }
        DataType type = ExpressionBinder.getCommonType(List.of(accumulator, body));
        // A sum has one more digit than its operands, so the precision would otherwise grow by one digit per step.
        return type.kind() == Kind.DECIMAL && !type.equals(accumulator.type()) && !type.isStoredAsBytes()
                ? DataType.decimal(DataType.WIDE_DIGITS, type.scale())
                : type;
    }

    private Expression createCall(
            HigherOrderFunction function, Expression list, Lambda lambda, @Nullable Expression initial) {
        Expression call = new Expression.HigherOrderCall(function, list, lambda, initial, binder.getContext());
        return list instanceof Literal literal && literal.value() == null
                ? new Literal(null, call.type())
                : ExpressionBinder.foldConstants(call);
    }

    /**
     * Binds {@code value LIKE ANY (patterns)}, or the like for another operator.
     *
     * @param operands those of the operator, with the list of patterns as the second
     * @param isAll whether all patterns must match
     */
    public Expression bindQuantifiedMatch(String operatorName, boolean isAll, List<Expression> operands) {
        Expression value = operands.getFirst();
        if (!value.isTrivial()) {
            // The value is computed once, and not once for each pattern.
            Column placeholder = Column.createUnique(value.type());
            Lambda match = Lambda.of(
                    List.of(placeholder),
                    bindQuantifiedMatch(operatorName, isAll, replaceOperand(operands, 0, placeholder)));
            return new Expression.Let(match.parameters().getFirst(), value, match.body());
        }
        Expression patterns = toPatternList(operands.get(1));
        if (patterns instanceof Literal literal && literal.value() instanceof List<?> constants) {
            List<Expression> matches = new ArrayList<>();
            for (Object pattern : constants) {
                matches.add(binder.bindCall(
                        operatorName, replaceOperand(operands, 1, new Literal(pattern, DataType.VARCHAR))));
            }
            return binder.bindCall(isAll ? "and" : "or", matches);
        }
        Expression matches = bindCall(
                "list_transform",
                List.of(patterns),
                1,
                parameters -> binder.bindCall(operatorName, replaceOperand(operands, 1, parameters.getFirst())));
        Expression isDecided = binder.bindCall("= any", Literals.of(!isAll), matches);
        return isAll ? binder.bindCall("not", isDecided) : isDecided;
    }

    /** A string is a list if it is a constant in PostgreSQL's array syntax, and otherwise a single pattern. */
    private Expression toPatternList(Expression patterns) {
        boolean isArrayLiteral = patterns instanceof Literal literal
                && literal.value() instanceof String text
                && text.startsWith("{")
                && text.endsWith("}");
        boolean isSinglePattern = patterns.type().kind() == Kind.VARCHAR && !isArrayLiteral;
        return binder.bindCast(
                isSinglePattern ? binder.bindCall("list_value", patterns) : patterns, DataType.array(DataType.VARCHAR));
    }

    private static List<Expression> replaceOperand(List<Expression> operands, int index, Expression replacement) {
        List<Expression> result = new ArrayList<>(operands);
        result.set(index, replacement);
        return result;
    }
}

package io.parquetjdbc.expression.function.operator;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;

/** TRY, which returns NULL where its argument raises a data error. */
public final class TryFunction implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("try(value)", TryFunction::bindTry);
    }

    private static Expression bindTry(CallBinding call) {
        Expression value = call.getArgument(0);
        if (value.isVolatile()) {
            // The rows of a failing batch are evaluated again, which would bias the values that they get.
            throw ParquetException.unsupported(
                    "The argument of TRY must not call random() or uuid(); compute that value in a subquery");
        }
        return value.isTrivial()
                ? value
                : ExpressionBinder.foldConstants(new Expression.Try(replaceErrorsWithNull(call.binder(), value)));
    }

    /**
     * Rewrites the casts and divisions whose NULL would make all of {@code value} NULL, so that they return NULL instead of
     * throwing. That is far faster than finding the failing rows by their exceptions.
     */
    private static Expression replaceErrorsWithNull(ExpressionBinder binder, Expression value) {
        if (!(value instanceof Expression.Call call)
                || call.function().hasTrait(BoundScalarFunction.Trait.TAKES_NULLS)) {
            return value;
        }
        List<Expression> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(replaceErrorsWithNull(binder, argument));
        }
        switch (call.function().id().name()) {
            case "cast" -> {
                // TRY_CAST to a nested type would make single elements NULL.
                if (arguments.getFirst().type().kind() == Kind.VARCHAR
                        && !call.type().isNested()) {
                    return binder.bindTryCast(arguments.getFirst(), call.type());
                }
            }
            case "/", "%", "div" -> {
                Expression divisor = arguments.getLast();
                if (divisor.type().isNumber()) {
                    arguments.set(arguments.size() - 1, binder.bindCall("nullif", divisor, Literals.of(0L)));
                }
            }
            default -> {}
        }
        return ExpressionBinder.createCall(call.function(), arguments);
    }
}

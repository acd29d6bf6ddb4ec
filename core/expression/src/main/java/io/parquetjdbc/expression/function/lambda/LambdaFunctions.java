package io.parquetjdbc.expression.function.lambda;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;

/** Declares the functions that take a lambda, for JDBC metadata and the manual. {@link LambdaBinder} binds their calls. */
public final class LambdaFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "list_transform, array_transform, list_apply, array_apply, apply, transform(list, lambda)",
                LambdaFunctions::rejectCall);
        registry.defineFunction("list_filter, array_filter, filter(list, lambda)", LambdaFunctions::rejectCall);
        registry.defineFunction(
                "list_reduce, array_reduce, reduce(list, lambda[, initial])", LambdaFunctions::rejectCall);
    }

    /** A call reaches the registry only if each of its arguments is a value. */
    private static Expression rejectCall(CallBinding call) {
        throw call.createTypeMismatchError();
    }
}

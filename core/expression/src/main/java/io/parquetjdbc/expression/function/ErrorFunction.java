package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import java.util.List;

/** The function {@code error}, which fails if it is evaluated for a row. It has no value, so it takes any type. */
final class ErrorFunction {
    private static final String NAME = "error";

    private ErrorFunction() {}

    /** A NULL {@code message} gives NULL. The call is volatile, so that it is neither folded nor moved out of its branch. */
    static Expression createCall(Expression message, DataType type) {
        Kernel kernel = RowWiseKernel.createKernel(List.of(message), type, values -> {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, (String) values[0]);
        });
        return new Expression.Call(
                BoundScalarFunction.createNamed(NAME, 1, type, kernel).withTraits(BoundScalarFunction.Trait.VOLATILE),
                List.of(message));
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Extends a kernel over finite dates and timestamps to {@linkplain InfiniteTimes infinite} ones. For a row with an
 * infinite argument, a date or timestamp result is that infinity, a string result is its name, and any other is NULL.
 */
public record InfinityGuard(Kernel finiteKernel, List<DataType> argumentTypes, DataType resultType) implements Kernel {
    /** {@link ExpressionBinder#createCall} for a function whose kernel handles only finite values. */
    public static Expression apply(BoundScalarFunction function, List<Expression> arguments) {
        Kernel guardedKernel = wrapKernel(function.kernel(), arguments, function.type());
        return ExpressionBinder.createCall(function.withKernel(guardedKernel), arguments);
    }

    public static Expression apply(BoundScalarFunction function, Expression... arguments) {
        return apply(function, List.of(arguments));
    }

    /** {@link ExpressionBinder#createCall} for the difference of two dates or timestamps, which fails if either is infinite. */
    static Expression applyToDifference(BoundScalarFunction function, List<Expression> operands) {
        Kernel guardedKernel = wrapKernel(function.kernel(), operands, function.type());
        Kernel rejectingKernel = (arguments, result) -> {
            guardedKernel.apply(arguments, result);
            for (int row = 0; result.mayHaveNulls() && row < result.size(); row++) {
                if (result.isNull(row) && !arguments[0].isNull(row) && !arguments[1].isNull(row)) {
                    throw new ParquetException(
                            ErrorCode.OVERFLOW, "An infinite date or timestamp cannot be subtracted");
                }
            }
        };
        return ExpressionBinder.createCall(function.withKernel(rejectingKernel), operands);
    }

    /** Returns {@code finiteKernel} itself if no argument is a date or timestamp. */
    public static Kernel wrapKernel(Kernel finiteKernel, List<Expression> arguments, DataType resultType) {
        for (Expression argument : arguments) {
            if (argument.type().isDateOrTimestamp()) {
                return new InfinityGuard(finiteKernel, Expression.getTypes(arguments), resultType);
            }
        }
        return finiteKernel;
    }

    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        if (!mayHaveInfinity(arguments)) {
            finiteKernel.apply(arguments, result);
            return;
        }
        int[] signs = new int[result.size()];
        FlatVector[] finiteArguments = arguments.clone();
        for (int i = 0; i < arguments.length; i++) {
            DataType type = argumentTypes.get(i);
            if (type.isDateOrTimestamp()) {
                LongVector times = (LongVector) arguments[i];
                finiteArguments[i] = InfiniteTimes.replaceWithEpoch(type, times);
                for (int row = 0; row < signs.length; row++) {
                    if (signs[row] == 0 && !result.isNull(row)) {
                        signs[row] = InfiniteTimes.getSign(type, times, row);
                    }
                }
            }
        }
        finiteKernel.apply(finiteArguments, result);
        for (int row = 0; row < signs.length; row++) {
            if (signs[row] != 0) {
                setResult(result, row, signs[row]);
            }
        }
    }

    private boolean mayHaveInfinity(FlatVector[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof LongVector longs && InfiniteTimes.mayOccurIn(argumentTypes.get(i), longs)) {
                return true;
            }
        }
        return false;
    }

    private void setResult(FlatVector result, int row, int sign) {
        if (resultType.isDateOrTimestamp()) {
            InfiniteTimes.setInfinite(resultType, (LongVector) result, row, sign);
        } else if (resultType.kind() == Kind.VARCHAR) {
            ((BytesVector) result).detach();
            String name =
                    ValueFormatter.format(DataType.DATE, InfiniteTimes.getValue(DataType.DATE, sign), ZoneOffset.UTC);
            Values.set(resultType, result, row, name);
        } else {
            result.writableNulls()[row] = 1;
        }
    }
}

package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The functions that search for one string in another. */
public final class StringSearchFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "replace(text, from, to)",
                call -> call.bindKernel(
                        VARCHAR,
                        call.coerceTo(VARCHAR, VARCHAR, VARCHAR),
                        (arguments, result) -> new StringSearcher(arguments)
                                .replaceMatches((BytesVector) arguments[2], (BytesVector) result)));
        registry.defineFunction(
                "strpos, instr(text, part)", call -> bindPosition(call, call.coerceTo(VARCHAR, VARCHAR)));
        registry.defineFunction("locate(part, text[, start])", call -> {
            List<Expression> arguments = new ArrayList<>(call.coerceTo(VARCHAR, VARCHAR, BIGINT));
            Collections.swap(arguments, 0, 1);
            return bindPosition(new CallBinding(call.binder(), "strpos", arguments, null), arguments);
        });
        registry.defineFunction("string_split, str_split, split(text, separator)", call -> bindSplit(call, false));
        registry.defineFunction("string_to_array(text, separator[, null text])", call -> bindSplit(call, true));
        registry.defineFunction(
                "split_part(text, separator, index)",
                call -> call.bindKernel(
                        VARCHAR,
                        call.coerceTo(VARCHAR, VARCHAR, BIGINT),
                        (arguments, result) -> new StringSearcher(arguments)
                                .selectSegments((LongVector) arguments[2], (BytesVector) result)));
    }

    private static Expression bindPosition(CallBinding call, List<Expression> values) {
        return call.bindKernel(
                INTEGER,
                values,
                (arguments, result) -> new StringSearcher(arguments)
                        .findPositions(arguments.length > 2 ? (LongVector) arguments[2] : null, (LongVector) result));
    }

    private static Expression bindSplit(CallBinding call, boolean isPostgres) {
        return call.bindKernel(
                DataType.array(VARCHAR),
                call.coerceTo(VARCHAR, VARCHAR, VARCHAR),
                (arguments, result) -> new StringSearcher(arguments)
                        .splitStrings(isPostgres, arguments.length > 2 ? (BytesVector) arguments[2] : null, (ListVector)
                                result),
                BoundScalarFunction.Trait.TAKES_NULLS);
    }
}

package io.parquetjdbc.expression.function.json;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An argument that is parsed to one or more paths: once if it is a constant, and otherwise when it changes. Thread-safe. */
final class PathArgument<P> {
    private final DataType type;
    private final Function<Object, P> parser;
    private final @Nullable P constant;

    PathArgument(Expression argument, Function<Object, P> parser) {
        type = argument.type();
        this.parser = RowWiseKernel.memoizeLast(parser);
        constant = argument instanceof Expression.Literal literal && literal.value() != null
                ? parser.apply(literal.value())
                : null;
    }

    /** Returns the parsed value at {@code row} of {@code vector}, which is not NULL. */
    P get(FlatVector vector, int row) {
        return constant != null ? constant : parser.apply(requireNonNull(Values.get(type, vector, row)));
    }
}

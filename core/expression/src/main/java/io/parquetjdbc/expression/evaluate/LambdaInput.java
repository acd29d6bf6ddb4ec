package io.parquetjdbc.expression.evaluate;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the batches on which a lambda's body is evaluated: the columns that it captures, and then its arguments. Not thread-safe. */
final class LambdaInput {
    private final int[] capturedIndexes;
    private final VectorSelector[] captureSelectors;
    private final int parameterCount;
    private final Expression body;

    LambdaInput(Expression.Lambda lambda) {
        List<Column> capturedColumns = Expression.collectColumns(Stream.of(lambda));
        capturedIndexes = capturedColumns.stream().mapToInt(Column::index).toArray();
        captureSelectors = new VectorSelector[capturedIndexes.length];
        Arrays.setAll(captureSelectors, _ -> new VectorSelector());
        parameterCount = lambda.parameters().size();
        List<Column> arguments = IntStream.range(0, parameterCount)
                .mapToObj(i -> new Column(
                        capturedIndexes.length + i, lambda.parameters().get(i).type()))
                .toList();
        body = ((Expression.Lambda)
                        Expression.createPositionMapper(capturedColumns).apply(lambda))
                .substituteParameters(arguments);
    }

    /** Returns the body, with its columns and parameters remapped to the batches that {@link #createBatch} returns. */
    Expression getBody() {
        return body;
    }

    int getParameterCount() {
        return parameterCount;
    }

    /**
     * Returns the input of {@code count} applications of the lambda. It is valid until the next call.
     *
     * @param rows the row of {@code batch} that each application belongs to
     * @param arguments a vector for each parameter; further ones are ignored
     */
    Batch createBatch(Batch batch, int[] rows, int count, Vector... arguments) {
        Vector[] columns = new Vector[capturedIndexes.length + parameterCount];
        for (int i = 0; i < capturedIndexes.length; i++) {
            columns[i] = captureSelectors[i].selectRows(batch.column(capturedIndexes[i]), rows, count);
        }
        System.arraycopy(arguments, 0, columns, capturedIndexes.length, parameterCount);
        return new Batch(count, columns);
    }
}

package io.parquetjdbc.session.write;

import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.ObjectRowGenerator;
import io.parquetjdbc.engine.stream.TransformSource;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.ParameterLiterals;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that all parameter sets of a batch insert, as one row source, so that they are written to the same files.
 *
 * @param estimateRowCount exact for {@link #ofStoredRows}
 */
public record BatchInsertSource(
        List<Field> columns, Function<QueryContext, GeneratedSource.Generator> rows, long estimateRowCount)
        implements RowSource {
    private static final long DEFAULT_ROW_COUNT = 100;

    private BatchInsertSource(List<Field> columns, Function<QueryContext, GeneratedSource.Generator> rows) {
        this(columns, rows, DEFAULT_ROW_COUNT);
    }

    /** Creates a source of {@code batches} that can be scanned repeatedly. */
    static BatchInsertSource ofStoredRows(List<Field> columns, Iterable<Batch> batches, long rowCount) {
        return new BatchInsertSource(
                columns,
                context -> ofBatches(columns, batches.iterator()).rows().apply(context),
                rowCount);
    }

    /** Creates a source with a row for each parameter set in {@code batch}, cast to the types of {@code columns}. */
    public static BatchInsertSource ofValues(
            List<Field> columns, List<? extends List<? extends @Nullable Object>> batch, ExpressionBinder binder) {
        Iterator<List<@Nullable Object>> rows = batch.stream()
                .map(values -> IntStream.range(0, columns.size())
                        .<@Nullable Object>mapToObj(i -> castParameter(values.get(i), columns.get(i), binder))
                        .toList())
                .iterator();
        return new BatchInsertSource(
                columns,
                context -> new ObjectRowGenerator(
                        columns, IntStream.range(0, columns.size()).boxed().toList(), rows));
    }

    private static @Nullable Object castParameter(@Nullable Object parameter, Field column, ExpressionBinder binder) {
        DataType type = column.type();
        try {
            Expression.Literal value = new ParameterLiterals(binder.getZone()).resolveForCast(parameter, type);
            if (value.value() == null) {
                return null;
            }
            return type.isNested() || value.type().isNested() || type.kind() == Kind.VARIANT
                    ? Evaluator.evaluateConstant(binder.bindCast(value, type))
                    : ValueCasts.convert(value.value(), value.type(), type, binder.getZone());
        } catch (ParquetException e) {
            throw new ParquetException(e.code(), "Column " + column.name() + ": " + e.getMessage(), e);
        }
    }

    /**
     * Creates a source of {@code batches}, which already have the types of {@code columns}. Each batch is read once,
     * and is valid until the next is requested.
     */
    static BatchInsertSource ofBatches(List<Field> columns, Iterator<Batch> batches) {
        return new BatchInsertSource(columns, context -> () -> batches.hasNext() ? batches.next() : null);
    }

    /**
     * Creates a source that concatenates the results of {@code rowCounts.length} queries. Each query is planned on
     * demand, and its row count is added to its element of {@code rowCounts}.
     */
    public static BatchInsertSource ofQueries(
            List<Field> columns, long[] rowCounts, IntFunction<QueryPlan> queryPlanner) {
        return new BatchInsertSource(
                columns,
                context -> GeneratedSource.readSequentially(new GeneratedSource(rowCounts.length, index -> {
                    BatchStream rows = PlanExecutor.run(queryPlanner.apply(index), context);
                    return new GeneratedSource.Generator() {
                        @Override
                        public @Nullable Batch next() {
                            Batch batch = rows.next();
                            rowCounts[index] += batch == null ? 0 : batch.size();
                            return batch;
                        }

                        @Override
                        public void close() {
                            rows.close();
                        }
                    };
                })));
    }

    @Override
    public String name() {
        return "batch";
    }

    @Override
    public BatchSource openScan(List<Integer> columnIndexes, QueryContext context) {
        List<Column> allColumns =
                Column.createPositional(columns.stream().map(Field::type).toList());
        return TransformSource.createProjection(
                new GeneratedSource(1, splitIndex -> rows.apply(context)),
                columnIndexes.stream().<Expression>map(allColumns::get).toList());
    }

    public QueryPlan toQueryPlan() {
        return new QueryPlan(PlanNode.Scan.of(
                this, IntStream.range(0, columns.size()).boxed().toList()));
    }
}

package io.parquetjdbc.session;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a RETURNING clause before the statement commits, so that an error in it changes nothing, and stores the result. */
final class ReturnedRows {
    private final WriteStatement.Returning clause;
    private final List<? extends @Nullable Object> parameters;
    private final String sql;
    private final QueryContext context;
    private @Nullable QueryResult result;

    ReturnedRows(
            WriteStatement.Returning clause,
            List<? extends @Nullable Object> parameters,
            String sql,
            QueryContext context) {
        this.clause = clause;
        this.parameters = parameters;
        this.sql = sql;
        this.context = context;
    }

    static List<ResultField> describe(WriteStatement.Returning clause, List<Field> tableColumns, Planner planner) {
        return planner.describeGenerated(
                        createQuery(clause, RowRuns.createSource(tableColumns, List.of()), planner), List.of())
                .columns();
    }

    private static ParsedStatement.Select createQuery(
            WriteStatement.Returning clause, RowSource affectedRows, Planner planner) {
        return clause.createQuery(GeneratedTables.register("affected rows", affectedRows, planner));
    }

    /** @param affectedRows the new version of each inserted or updated row, and each deleted row */
    void evaluate(RowSource affectedRows, Planner planner) {
        Planner.BoundStatement query =
                planner.bindGenerated(createQuery(clause, affectedRows, planner), sql, parameters, List.of());
        Iterator<Batch> batches =
                RowRuns.collect(query.plan(), new SpillFile(context), context).iterator();
        result = new QueryResult(query.columns(), new BatchStream() {
            @Override
            public @Nullable Batch next() {
                return batches.hasNext() ? batches.next() : null;
            }

            @Override
            public void close() {
                context.close();
            }
        });
    }

    /** Returns the rows. Closing them closes the context. */
    QueryResult getResult() {
        return requireNonNull(result);
    }
}

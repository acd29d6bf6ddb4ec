package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.temporary.TemporaryTable;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.sql.parse.WriteStatement.TableStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a statement that changes temporary tables. The steps of a batch or a compound statement take effect together. */
record TemporaryTableRunner(Session session, String sql, QueryContext context) {
    /** Returns whether {@code statement}, or one of its steps, creates or names a temporary table. */
    static boolean isTemporary(WriteStatement statement, Session session) {
        return switch (statement) {
            case WriteStatement.CreateTable create -> create.isTemporary();
            case WriteStatement.CreateTableAs create -> create.isTemporary();
            case WriteStatement.Compound compound ->
                compound.steps().stream().anyMatch(step -> isTemporary(step, session));
            case TableStatement step -> session.state().hasTemporaryTable(step.name());
            default -> false;
        };
    }

    /**
     * Returns the number of rows written for each set of parameters.
     *
     * @param storedTableWriter runs the steps of {@code DROP TABLE a, b} that name no temporary table
     */
    long[] run(
            WriteStatement statement,
            List<? extends List<? extends @Nullable Object>> batch,
            @Nullable ReturnedRows returnedRows,
            Consumer<WriteStatement> storedTableWriter) {
        TemporaryTables tables = session.state().getTemporaryTables();
        List<TableStatement> temporarySteps = new ArrayList<>();
        List<TableStatement> storedSteps = new ArrayList<>();
        for (TableStatement step : statement instanceof WriteStatement.Compound compound
                ? compound.steps()
                : List.of((TableStatement) statement)) {
            (isTemporary(step, session) ? temporarySteps : storedSteps).add(step);
        }
        return tables.runWrite(context, () -> session.transactionControl().addListener(tables::endTransaction), () -> {
            long[] rowCounts = new long[batch.size()];
            if (statement instanceof WriteStatement.Insert insert && batch.size() > 1) {
                runStep(executor -> executor.insertRows(insert, batch, rowCounts, null));
                return rowCounts;
            }
            for (int i = 0; i < rowCounts.length; i++) {
                List<? extends @Nullable Object> parameters = batch.get(i);
                for (TableStatement step : temporarySteps) {
                    rowCounts[i] += runStep(executor -> executor.run(step, parameters, returnedRows));
                }
            }
            if (!storedSteps.isEmpty()) {
                storedTableWriter.accept(new WriteStatement.Compound(storedSteps));
            }
            return rowCounts;
        });
    }

    /** Runs {@code step} in a context of its own, so that the versions that it replaces are freed before the next step. */
    private long runStep(Function<TemporaryTableExecutor, TemporaryTableExecutor.Change> step) {
        TemporaryTables tables = session.state().getTemporaryTables();
        try (QueryContext stepContext = context.createChild(context.getWorkerExecutor())) {
            // The step may be retried, so its change is applied only afterwards.
            TemporaryTableExecutor.Change change = session.readConsistently(
                    stepContext,
                    snapshot -> step.apply(new TemporaryTableExecutor(
                            snapshot, new Planner(snapshot, stepContext), sql, stepContext)));
            if (change.removedName() != null) {
                tables.removeTable(change.removedName());
            }
            TemporaryTable table = change.table();
            if (table != null) {
                tables.putTable(table);
            }
            if (table != null && change.needsRowCheck()) {
                checkRows(table, stepContext);
            }
            return change.rowCount();
        }
    }

    private void checkRows(TemporaryTable table, QueryContext stepContext) {
        TableName name = new TableName(List.of(table.name()), false);
        session.readConsistently(stepContext, snapshot -> {
            new ConstraintChecker(
                            new Planner(snapshot, stepContext),
                            name,
                            table.getDefinition().constraints(),
                            sql,
                            stepContext)
                    .checkTable();
            return table;
        });
    }
}

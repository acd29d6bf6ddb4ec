package io.parquetjdbc.session;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Describes or runs a statement that writes files. A batch and a compound statement run as steps, each of which sees
 * the changes of those before it, and which commit together.
 */
record WriteRunner(Session session, Planner planner, String sql, QueryContext context) {
    Session.StatementSignature describe(WriteStatement statement) {
        List<DataType> unknownTypes = Collections.nCopies(statement.parameterCount(), DataType.VARCHAR);
        WriteStatement.Returning returning = statement instanceof WriteStatement.Returning clause ? clause : null;
        WriteStatement write = returning == null ? statement : returning.statement();
        if (TemporaryTableRunner.isTemporary(write, session)) {
            TemporaryTableExecutor executor = new TemporaryTableExecutor(session, planner, sql, context);
            return new Session.StatementSignature(
                    Objects.requireNonNullElse(executor.describeParameters(write), unknownTypes),
                    returning == null
                            ? List.of()
                            : ReturnedRows.describe(
                                    returning,
                                    executor.getTable(returning.name())
                                            .getDefinition()
                                            .columns(),
                                    planner));
        } else if (!session.transaction().isWritable() || (unknownTypes.isEmpty() && returning == null)) {
            return new Session.StatementSignature(unknownTypes, List.of());
        }
        InsertExecutor inserts = new InsertExecutor(session, planner, sql, context);
        List<DataType> parameterTypes = switch (write) {
            case WriteStatement.Insert insert -> inserts.describeParameters(insert);
            case WriteStatement.Upsert upsert -> inserts.describeParameters(upsert.insert());
            case RowChangeStatement change ->
                new RowChangeExecutor(session, planner, sql, context).describeParameters(change);
            default -> unknownTypes;
        };
        if (returning == null) {
            return new Session.StatementSignature(parameterTypes, List.of());
        }
        List<Field> columns =
                planner.getTables().getFullyListedTable(returning.name()).getVisibleColumns();
        return new Session.StatementSignature(parameterTypes, ReturnedRows.describe(returning, columns, planner));
    }

    /** Returns the number of rows written for each set of parameters. */
    long[] run(WriteStatement statement, List<? extends List<? extends @Nullable Object>> batch) {
        return run(
                statement instanceof WriteStatement.Returning returning ? returning.statement() : statement,
                batch,
                null);
    }

    /** Runs the statement and returns its rows. Closing them closes the context. */
    QueryResult runReturning(WriteStatement.Returning statement, List<? extends @Nullable Object> parameters) {
        ReturnedRows returnedRows = new ReturnedRows(statement, parameters, sql, context);
        run(statement.statement(), List.of(parameters), returnedRows);
        return returnedRows.getResult();
    }

    private long[] run(
            WriteStatement statement,
            List<? extends List<? extends @Nullable Object>> batch,
            @Nullable ReturnedRows returnedRows) {
        batch.forEach(parameters -> Planner.checkParameterCount(parameters, statement.parameterCount()));
        if (TemporaryTableRunner.isTemporary(statement, session)) {
            return new TemporaryTableRunner(session, sql, context)
                    .run(statement, batch, returnedRows, steps -> run(steps, batch));
        } else if (!session.transaction().isWritable() && dropsNothing(statement)) {
            return new long[batch.size()];
        }
        session.transaction().checkWritable();
        long[] rowCounts = writeStoredTables(statement, batch, returnedRows);
        // Nothing would restore the views after a failed auto-commit, so they are dropped last.
        if (statement instanceof WriteStatement.DropSchema drop) {
            new ViewExecutor(session, context).dropViewsWithin(drop.name());
        }
        return rowCounts;
    }

    private long[] writeStoredTables(
            WriteStatement statement,
            List<? extends List<? extends @Nullable Object>> batch,
            @Nullable ReturnedRows returnedRows) {
        return session.transaction().runWriteStatement(session.catalog(), context, (view, output) -> {
            if (statement instanceof WriteStatement.Insert insert) {
                Session snapshot = session.withView(view, output.createEditor());
                return new InsertExecutor(snapshot, planner.withSession(snapshot), sql, context)
                        .run(insert, batch, output, returnedRows);
            }
            List<? extends WriteStatement> steps =
                    statement instanceof WriteStatement.Compound compound ? compound.steps() : List.of(statement);
            if (rewritesFiles(statement)) {
                output.flushBufferedRows();
            }
            long[] rowCounts = new long[batch.size()];
            for (int i = 0; i < rowCounts.length; i++) {
                List<? extends @Nullable Object> parameters = batch.get(i);
                for (WriteStatement step : steps) {
                    ToLongFunction<StatementOutput> action = stepOutput -> {
                        Session snapshot = session.withView(view, stepOutput.createEditor());
                        return new WriteExecutor(snapshot, planner.withSession(snapshot), sql, stepOutput, context)
                                .run(step, parameters, returnedRows);
                    };
                    rowCounts[i] +=
                            steps.size() * batch.size() == 1 ? action.applyAsLong(output) : output.runStep(action);
                }
            }
            return rowCounts;
        });
    }

    /** A script for temporary tables starts with DROP TABLE IF EXISTS, which must not need {@code writable} on its first run. */
    private boolean dropsNothing(WriteStatement statement) {
        if (statement instanceof WriteStatement.Compound compound) {
            return compound.steps().stream().allMatch(this::dropsNothing);
        }
        return statement instanceof WriteStatement.DropTable drop
                && drop.ifExists()
                && session.findView(drop.name()) == null
                && !session.readConsistently(
                        context,
                        snapshot -> snapshot.catalog()
                                .createStatementCatalog(context)
                                .exists(session.qualifyName(drop.name())));
    }

    private static boolean rewritesFiles(WriteStatement statement) {
        return switch (statement) {
            case WriteStatement.Copy _, WriteStatement.CopyFrom _, WriteStatement.CreateSchema _ -> false;
            case WriteStatement.CreateTable create -> create.mode() == WriteStatement.CreateMode.OR_REPLACE;
            case WriteStatement.CreateTableAs create -> create.mode() == WriteStatement.CreateMode.OR_REPLACE;
            default -> true;
        };
    }
}

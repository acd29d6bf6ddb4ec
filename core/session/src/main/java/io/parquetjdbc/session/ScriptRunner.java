package io.parquetjdbc.session;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.ScriptSplitter;
import io.parquetjdbc.sql.parse.ScriptSplitter.Statement;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements of a script in order, and stops at the first failure. All are parsed before the first runs.
 *
 * @param context supplies the cancellation token; each statement gets a context of its own, with the settings at its start
 */
record ScriptRunner(Session session, List<Statement> statements, QueryContext context) {
    /** Returns null unless {@code sql} is a script. */
    static @Nullable ScriptRunner tryCreate(Session session, String sql, QueryContext context) {
        ClassPreloader.await();
        List<Statement> statements =
                PlanningCancellation.runPhase(context.cancellation(), () -> ScriptSplitter.splitScript(sql));
        return statements.isEmpty() ? null : new ScriptRunner(session, statements, context);
    }

    /** A statement may depend on the earlier ones, so only the syntax is checked, and no type is known. */
    Session.StatementSignature describe() {
        findQueries();
        return new Session.StatementSignature(Collections.nCopies(countParameters(), DataType.VARCHAR), List.of());
    }

    /** Returns the result of each statement. The rows of all but the last are buffered. */
    StatementResult execute(List<? extends @Nullable Object> parameters, long maxRows) {
        findQueries();
        return new StatementResult.ScriptResult(runStatements(parameters, maxRows, /* keepsAllRows= */ true));
    }

    /** Returns the rows of the last statement, and discards those of the others. */
    QueryResult executeQuery(List<? extends @Nullable Object> parameters, long maxRows) {
        if (!findQueries().get(statements.size() - 1)) {
            throw new ParquetException(
                    ErrorCode.WRONG_STATE,
                    "The script does not end with a query; run it with executeUpdate or execute");
        }
        return (QueryResult)
                runStatements(parameters, maxRows, /* keepsAllRows= */ false).getLast();
    }

    /** Returns the sum of the update counts. */
    long executeUpdate(List<? extends List<? extends @Nullable Object>> batch) {
        if (batch.size() > 1) {
            throw ParquetException.unsupported(
                    "A prepared batch is atomic, so it must be one statement, not " + statements.size());
        } else if (!findQueries().isEmpty()) {
            throw new ParquetException(
                    ErrorCode.WRONG_STATE, "The script contains a query; run it with executeQuery or execute");
        }
        return runStatements(batch.getFirst(), 0, /* keepsAllRows= */ false).stream()
                .mapToLong(result -> ((StatementResult.UpdateCount) result).rowCount())
                .sum();
    }

    private int countParameters() {
        return statements.stream().mapToInt(Statement::parameterCount).sum();
    }

    /** Parses all statements, and returns the indexes of those that return rows. */
    private BitSet findQueries() {
        BitSet queryIndexes = new BitSet();
        for (int i = 0; i < statements.size(); i++) {
            queryIndexes.set(i, runStatement(i, StatementRunner::checkReturnsRows));
        }
        return queryIndexes;
    }

    private List<StatementResult> runStatements(
            List<? extends @Nullable Object> parameters, long maxRows, boolean keepsAllRows) {
        Planner.checkParameterCount(parameters, countParameters());
        List<StatementResult> results = new ArrayList<>();
        try {
            int parameterIndex = 0;
            for (int i = 0; i < statements.size(); i++) {
                List<? extends @Nullable Object> values = parameters.subList(
                        parameterIndex, parameterIndex + statements.get(i).parameterCount());
                parameterIndex += values.size();
                boolean isLast = i == statements.size() - 1;
                results.add(runStatement(i, runner -> {
                    StatementResult result = runner.execute(values, maxRows, /* requiresQuery= */ false);
                    if (isLast || !(result instanceof QueryResult query)) {
                        return result;
                    }
                    return keepsAllRows
                            ? BufferedResult.bufferRows(query, session.createContext(context.cancellation()))
                            : discardRows(query);
                }));
            }
            return results;
        } catch (RuntimeException | Error e) {
            results.forEach(StatementResult::close);
            throw e;
        }
    }

    private static StatementResult discardRows(QueryResult result) {
        try (BatchStream rows = result.rows()) {
            while (rows.next() != null) {
                /* Reading all rows reports an error in any of them. */
            }
        }
        return new StatementResult.UpdateCount(0);
    }

    /** Applies {@code action}, which must close the runner's context, to the statement at {@code index}. */
    private <T> T runStatement(int index, Function<StatementRunner, T> action) {
        Statement statement = statements.get(index);
        try {
            context.checkCancelled();
            return action.apply(
                    new StatementRunner(session, statement.sql(), session.createContext(context.cancellation())));
        } catch (ParquetException e) {
            throw new ParquetException(
                    e.code(),
                    "Statement " + (index + 1) + ", which starts at line " + statement.line() + ": " + e.getMessage(),
                    e);
        }
    }
}

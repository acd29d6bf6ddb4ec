package io.parquetjdbc.session;

import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import io.parquetjdbc.session.Session.StatementSignature;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.sql.parse.SessionStatement;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.sql.plan.UnknownColumnsException;
import io.parquetjdbc.type.DataType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes or runs one statement, by dispatching on its type. */
record StatementRunner(Session session, String sql, QueryContext context) {
    StatementSignature describe() {
        try {
            return describeByType();
        } catch (UnknownColumnsException e) {
            return new StatementSignature(Collections.nCopies(e.getParameterCount(), DataType.VARCHAR), List.of());
        }
    }

    private StatementSignature describeByType() {
        Planner planner = new Planner(session, context);
        if (planner.isQuery(sql)) {
            return planner.describe(() -> planner.planQuery(sql));
        } else if (planner.parse(sql) instanceof ParsedStatement.LockingSelect locking) {
            return planner.describeGenerated(locking.select(), List.of());
        } else if (planner.parse(sql) instanceof WriteStatement write) {
            return new WriteRunner(session, planner, sql, context).describe(write);
        } else if (planner.parse(sql) instanceof SessionStatement statement) {
            return new StatementSignature(
                    Collections.nCopies(statement.getParameterCount(), DataType.VARCHAR), List.of());
        }
        return new StatementSignature(List.of(), List.of());
    }

    /** Starts the statement, and takes ownership of the context. */
    StatementResult execute(List<? extends @Nullable Object> parameters, long maxRows, boolean requiresQuery) {
        boolean isStreaming = false;
        try (ThreadScope _ = context.enterThread()) {
            Planner planner = new Planner(session, context);
            Planner.BoundStatement boundStatement;
            if (planner.isQuery(sql)) {
                boundStatement = session.readConsistently(
                        context, snapshot -> planner.withSession(snapshot).bind(sql, parameters, maxRows));

            } else if (planner.parse(sql) instanceof ParsedStatement.LockingSelect locking) {
                boundStatement =
                        new LockingSelectBinder(session, locking.select(), sql, context).bind(parameters, maxRows);
            } else if (planner.parse(sql) instanceof WriteStatement.Returning returning) {
                QueryResult result =
                        new WriteRunner(session, planner, sql, context).runReturning(returning, parameters);
                isStreaming = true;
                return result;
            } else if (requiresQuery) {
                if (planner.parse(sql) instanceof WriteStatement write
                        && !TemporaryTableRunner.isTemporary(write, session)) {
                    session.transaction().checkWritable();
                }
                throw new ParquetException(
                        ErrorCode.WRONG_STATE, "The statement is not a query; run it with executeUpdate or execute");
            } else {
                return new StatementResult.UpdateCount(executeUpdate(planner, List.of(parameters))[0]);
            }
            if (boundStatement.mode() != Mode.RUN) {
                return ExplainResultBuilder.buildResult(
                        boundStatement, maxRows > 0 ? maxRows : Long.MAX_VALUE, context);
            }
            BatchStream rows = PlanExecutor.run(boundStatement.plan(), BatchLimits.INTERACTIVE, context);
            planner.releaseTrees();
            isStreaming = true;
            return new QueryResult(boundStatement.columns(), rows.thenClosing(context::close));
        } finally {
            if (!isStreaming) {
                context.close();
            }
        }
    }

    long[] executeBatch(List<? extends List<? extends @Nullable Object>> batch) {
        try (ThreadScope _ = context.enterThread()) {
            return executeUpdate(new Planner(session, context), batch);
        }
    }

    /** Parses the statement, closes the context, and returns whether the statement is a query. */
    boolean checkReturnsRows() {
        try (context) {
            Planner planner = new Planner(session, context);
            return planner.isQuery(sql)
                    || planner.parse(sql) instanceof ParsedStatement.LockingSelect
                    || planner.parse(sql) instanceof WriteStatement.Returning;
        }
    }

    private long[] executeUpdate(Planner planner, List<? extends List<? extends @Nullable Object>> batch) {
        switch (planner.parse(sql)) {
            case WriteStatement write -> {
                return new WriteRunner(session, planner, sql, context).run(write, batch);
            }
            case SessionStatement sessionStatement ->
                batch.forEach(parameters ->
                        new SessionStatementExecutor(session, sql, parameters, context).run(sessionStatement));
            case ParsedStatement.CreateView view -> new ViewExecutor(session, context).createView(view, planner);
            case ParsedStatement.DropView view ->
                new ViewExecutor(session, context).dropView(view.name(), view.ifExists());
            default ->
                throw new ParquetException(
                        ErrorCode.WRONG_STATE, "The statement is a query; run it with executeQuery or execute");
        }
        return new long[batch.size()];
    }
}

package io.parquetjdbc.driver.statement;

import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.driver.result.ForwardOnlyResultSet;
import io.parquetjdbc.driver.result.ResultOptions;
import io.parquetjdbc.driver.result.ScrollableResultSet;
import io.parquetjdbc.driver.result.VectorResultSet;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.progress.QueryProgress;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.LeakedResultCleaner;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.QueryResult;
import io.parquetjdbc.session.Session;
import io.parquetjdbc.session.StatementResult;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.jspecify.annotations.Nullable;

/**
 * Runs one query at a time. It stays usable after any failure, a cancellation included. Its lock is never held while a
 * query runs, so another thread can cancel or close it.
 */
public class ParquetStatement extends AbstractStatement implements QueryProgress {
    final Session session;
    private final Supplier<ResultOptions> resultOptions;

    /** The results of a script that {@link #getMoreResults} has not reached. */
    private final Deque<StatementResult> pendingResults = new ArrayDeque<>();

    private volatile QueryContext latestContext = QueryContext.standalone();
    private final List<String> batch = new ArrayList<>();

    public ParquetStatement(
            AvaticaConnection connection, Session session, Supplier<ResultOptions> resultOptions, int resultSetType) {
        super(connection, resultSetType);
        this.session = session.createStatementSession(this::addWarning);
        this.resultOptions = resultOptions;
        this.updateCount = -1;
    }

    final ResultOptions getResultOptions() {
        return resultOptions.get();
    }

    /** Runs a statement of any kind, and returns whether it is a query. */
    final boolean runStatement(String sql, List<? extends @Nullable Object> parameters) throws SQLException {
        QueryContext context = startExecution(sql);
        return setCurrentResult(
                SqlExceptions.translateExceptions(() -> session.execute(sql, parameters, maxRowCount, context)),
                context);
    }

    /** Returns whether {@code result} starts with rows. */
    private boolean setCurrentResult(StatementResult result, QueryContext context) throws SQLException {
        switch (result) {
            case QueryResult query -> openResult(query, context);
            case StatementResult.UpdateCount update -> {
                updateCount = update.rowCount();
                // The last query of a script must not time out while the application reads the results before it.
                context.cancellation().pause();
            }
            case StatementResult.ScriptResult script -> {
                addPendingResults(script);
                return setCurrentResult(script.results().getFirst(), context);
            }
        }
        return updateCount < 0;
    }

    /** Queues all results of {@code script} but the first. Another thread may have closed the statement while it ran. */
    private synchronized void addPendingResults(StatementResult.ScriptResult script) throws SQLException {
        if (closed) {
            script.close();
        }
        checkOpen();
        pendingResults.addAll(script.results().subList(1, script.results().size()));
    }

    private void closePendingResults() {
        while (!pendingResults.isEmpty()) {
            pendingResults.remove().close();
        }
    }

    /** Runs a query. Any other statement is rejected before it runs. */
    final ResultSet runQuery(String sql, List<? extends @Nullable Object> parameters) throws SQLException {
        QueryContext context = startExecution(sql);
        return openResult(
                SqlExceptions.translateExceptions(() -> session.executeQuery(sql, parameters, maxRowCount, context)),
                context);
    }

    private ResultSet openResult(QueryResult result, QueryContext context) throws SQLException {
        try {
            return registerResultSet(
                    getResultSetType() == ResultSet.TYPE_FORWARD_ONLY
                            ? new ForwardOnlyResultSet(this, result, getResultOptions(), context.cancellation())
                            : ScrollableResultSet.open(
                                    this, result, getResultOptions(), session.createContext(context.cancellation())));
        } catch (SQLException e) {
            result.rows().close();
            throw e;
        }
    }

    /** Runs a statement that is not a query, once for each set of parameters. */
    final long[] runUpdate(String sql, List<? extends List<? extends @Nullable Object>> parameters)
            throws SQLException {
        QueryContext context = startExecution(sql);
        long[] counts = SqlExceptions.translateExceptions(() -> session.executeBatch(sql, parameters, context));
        updateCount = LongStream.of(counts).sum();
        return counts;
    }

    private synchronized QueryContext startExecution(String sql) throws SQLException {
        checkSql(sql);
        closePendingResults();
        closeResult();
        clearWarnings();
        SqlExceptions.run(LeakedResultCleaner::closeLeakedResults);
        updateCount = -1;
        int timeoutSeconds = getQueryTimeout();
        latestContext = session.createContext(
                new CancellationToken(timeoutSeconds == 0 ? null : Duration.ofSeconds(timeoutSeconds)));
        return latestContext;
    }

    /** Throws if this statement is closed, or is prepared and therefore accepts no SQL argument. */
    void checkAcceptsSql() throws SQLException {
        checkOpen();
    }

    private void checkSql(@Nullable String sql) throws SQLException {
        checkOpen();
        if (sql == null) {
            throw SqlExceptions.of(ErrorCode.SYNTAX, "The statement is null");
        }
    }

    final Session.StatementSignature describeStatement(String sql) throws SQLException {
        checkSql(sql);
        return SqlExceptions.translateExceptions(() -> session.describe(sql));
    }

    /** Another thread may have closed the statement while it ran. */
    private synchronized ResultSet registerResultSet(VectorResultSet result) throws SQLException {
        if (closed) {
            result.close();
        }
        checkOpen();
        openResultSet = result;
        return result;
    }

    private synchronized void closeResult() {
        boolean closesOnCompletion = closeOnCompletion;
        closeOnCompletion = false;
        if (openResultSet != null) {
            openResultSet.close();
            openResultSet = null;
        }
        closeOnCompletion = closesOnCompletion;
    }

    @Override
    public final ResultSet executeQuery(String sql) throws SQLException {
        checkAcceptsSql();
        return runQuery(sql, List.of());
    }

    @Override
    public final boolean execute(String sql) throws SQLException {
        checkAcceptsSql();
        return runStatement(sql, List.of());
    }

    @Override
    public final long executeLargeUpdate(String sql) throws SQLException {
        checkAcceptsSql();
        return runUpdate(sql, List.of(List.of()))[0];
    }

    @Override
    public final void addBatch(String sql) throws SQLException {
        checkAcceptsSql();
        checkSql(sql);
        batch.add(sql);
    }

    @Override
    public void clearBatch() throws SQLException {
        checkOpen();
        batch.clear();
    }

    /** Runs the statements in order and stops at the first failure. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        checkOpen();
        List<String> statements = List.copyOf(batch);
        batch.clear();
        long[] counts = new long[statements.size()];
        for (int i = 0; i < counts.length; i++) {
            try {
                counts[i] = executeLargeUpdate(statements.get(i));
            } catch (SQLException e) {
                throw SqlExceptions.createBatchError(e, Arrays.copyOf(counts, i));
            }
        }
        return counts;
    }

    @Override
    public final boolean getMoreResults(int current) throws SQLException {
        StatementResult nextResult = takeNextResult(current);
        if (nextResult == null) {
            return false;
        }
        latestContext.cancellation().resume();
        return setCurrentResult(nextResult, latestContext);
    }

    /** Closes the current result, and returns the next one of a script, or null. */
    private synchronized @Nullable StatementResult takeNextResult(int current) throws SQLException {
        checkOpen();
        if (current == KEEP_CURRENT_RESULT || current == CLOSE_ALL_RESULTS) {
            throw SqlExceptions.createUnsupportedError("Keeping several results open");
        } else if (current != CLOSE_CURRENT_RESULT) {
            throw SqlExceptions.of(ErrorCode.INVALID_ARGUMENT, "The value " + current + " is not CLOSE_CURRENT_RESULT");
        }
        if (!pendingResults.isEmpty()) {
            closeResult();
        } else if (openResultSet != null) {
            // Unlike a new execution, this completes the statement for closeOnCompletion.
            openResultSet.close();
            openResultSet = null;
        }
        updateCount = -1;
        return pendingResults.poll();
    }

    @Override
    public final synchronized void cancel() throws SQLException {
        checkOpen();
        latestContext.cancellation().cancel();
    }

    @Override
    public final synchronized void close() throws SQLException {
        latestContext.cancellation().cancel();
        closePendingResults();
        super.close();
    }

    /** No statement generates keys. */
    @Override
    public final ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        return new ForwardOnlyResultSet(QueryResult.of(List.of(), List.of()), getResultOptions());
    }

    @Override
    public final long rowsRead() {
        return latestContext.rowsRead().sum();
    }

    @Override
    public final long rowsToRead() {
        return latestContext.rowsToRead().sum();
    }
}

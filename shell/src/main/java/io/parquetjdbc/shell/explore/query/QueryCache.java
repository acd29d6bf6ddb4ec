package io.parquetjdbc.shell.explore.query;

import java.sql.Connection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The results of the queries that frames request. Only the queries of the latest frame run: {@link #startQueries} cancels the others.
 * One thread calls all methods.
 */
public final class QueryCache {
    private static final int MAX_VALUE_LENGTH = 2_000;
    private static final int MAX_FULL_VALUE_LENGTH = 200_000;
    private static final long MAX_RETAINED_BYTES = 32 << 20;

    private final Connection connection;
    private final Runnable completionListener;
    /** In order of access. */
    private final Map<Query, QueryTask> tasks = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<Query> requestedQueries = new LinkedHashSet<>();
    private final List<QueryTask> cancelledTasks = new ArrayList<>();
    private boolean isLoading;

    private record Query(String sql, int maxValueLength) {}

    /** {@code completionListener} is called on a query's thread after it ends. */
    public QueryCache(Connection connection, Runnable completionListener) {
        this.connection = connection;
        this.completionListener = completionListener;
    }

    public void beginFrame() {
        requestedQueries.clear();
        isLoading = false;
    }

    /** Whether the current frame has requested a result that was not available yet. */
    public boolean isLoading() {
        return isLoading;
    }

    public QueryState request(String sql) {
        return request(new Query(sql, MAX_VALUE_LENGTH));
    }

    private QueryState request(Query query) {
        requestedQueries.add(query);
        QueryTask task = tasks.get(query);
        QueryState state = task == null ? new QueryState.Running() : task.getState();
        isLoading |= state instanceof QueryState.Running;
        return state;
    }

    /** Returns the state of {@code sql} without requesting it, or null if it has not been started. */
    public @Nullable QueryState findState(String sql) {
        QueryTask task = tasks.get(new Query(sql, MAX_VALUE_LENGTH));
        return task == null ? null : task.getState();
    }

    /** Returns the rows of {@code sql}, with long values truncated, or throws {@link ResultUnavailableException}. */
    public List<Row> requireRows(String sql) {
        return getRows(request(sql));
    }

    /** Like {@link #requireRows}, with a higher limit on the length of a value. */
    public List<Row> requireFullRows(String sql) {
        return getRows(request(new Query(sql, MAX_FULL_VALUE_LENGTH)));
    }

    private static List<Row> getRows(QueryState state) {
        return switch (state) {
            case QueryState.Succeeded(List<Row> rows) -> rows;
            case QueryState.Failed(String message, String _) -> throw new ResultUnavailableException(message);
            case QueryState.Running _ -> throw new ResultUnavailableException(null);
        };
    }

    /** Starts the missing queries of the current frame, cancels those of earlier frames, and evicts the oldest results. */
    public void startQueries() {
        long retainedBytes =
                tasks.values().stream().mapToLong(QueryTask::getRetainedBytes).sum();
        for (Iterator<Map.Entry<Query, QueryTask>> entries = tasks.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Query, QueryTask> entry = entries.next();
            QueryTask task = entry.getValue();
            boolean isReusable = task.getState() instanceof QueryState.Succeeded && retainedBytes <= MAX_RETAINED_BYTES;
            if (!isReusable && !requestedQueries.contains(entry.getKey())) {
                retainedBytes -= task.getRetainedBytes();
                cancelledTasks.add(task);
                entries.remove();
            }
        }
        cancelledTasks.removeIf(QueryTask::isFinished);
        cancelledTasks.forEach(QueryTask::cancel);
        requestedQueries.forEach(query -> tasks.computeIfAbsent(query, this::startTask));
    }

    private QueryTask startTask(Query query) {
        QueryTask task = new QueryTask(query.sql(), query.maxValueLength());
        Thread.ofPlatform().daemon().name("explorer-query").start(() -> {
            try {
                task.run(connection);
            } finally {
                completionListener.run();
            }
        });
        return task;
    }

    /** Cancels the running queries. They stay failed while consecutive frames request them. */
    public void cancelQueries() {
        for (Query query : requestedQueries) {
            QueryTask task = tasks.get(query);
            if (task == null) {
                task = new QueryTask(query.sql(), query.maxValueLength());
                task.cancel();
                tasks.put(query, task);
            } else if (!task.isFinished()) {
                task.cancel();
                cancelledTasks.add(task);
            }
        }
    }

    /** Cancels all queries and discards all results. */
    public void clear() {
        cancelQueries();
        tasks.clear();
    }
}

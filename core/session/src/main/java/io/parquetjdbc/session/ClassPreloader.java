package io.parquetjdbc.session;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.AggregateNode;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.expression.AggregateCall;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.optimizer.Optimizer;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.ExecutionConfig;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.TraceEventType;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.plan.LogicalQuery;
import io.parquetjdbc.sql.resolve.TableDefinition;
import io.parquetjdbc.storage.InMemoryDirectory;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads classes on two threads, since class loading dominates a JVM's first query. The first connection plans a small
 * query on a background thread. A statement that has to wait for that thread runs a small plan meanwhile.
 */
public final class ClassPreloader {
    private static final String SAMPLE_QUERY = "SELECT a, count(*) FROM t WHERE a < 1 GROUP BY 1 ORDER BY 2 LIMIT 1";

    /** 64 rows of a BIGINT, a VARCHAR and a DOUBLE, which pyarrow wrote with its defaults. */
    private static final String SAMPLE_FILE = "preload.parquet";

    private static final long MEMORY_LIMIT = 16 << 20;
    private static final AtomicBoolean STARTED = new AtomicBoolean();
    private static final CompletableFuture<Boolean> PLANNER_LOADED = new CompletableFuture<>();

    private ClassPreloader() {}

    public static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread thread = new Thread(ClassPreloader::runThread, "parquet-first-use");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void runThread() {
        try {
            planSampleQuery();
            PLANNER_LOADED.complete(true);
            // Each Avatica result set creates a Calendar, and the first one loads the locale data.
            Calendar.getInstance(Locale.ROOT).clear();
        } catch (LinkageError e) {
            // The application has closed the class loader. Any other cause recurs in the first query, which reports it.
        } finally {
            PLANNER_LOADED.complete(true);
        }
    }

    private static void planSampleQuery() {
        LogicalQuery.of(
                (ParsedStatement.Select) StatementParser.parse(SAMPLE_QUERY),
                EngineContext.getDefault(),
                name -> new TableDefinition.Files(List.of(new Field("a", DataType.BIGINT, true)), 1));
    }

    /**
     * Waits for the background thread. Must precede any use of Calcite, whose classes have initialization cycles that
     * could deadlock two threads.
     */
    public static void await() {
        if (STARTED.get() && !PLANNER_LOADED.isDone()) {
            TraceEventType.runUntraced(ClassPreloader::runSamplePlan);
            PLANNER_LOADED.join();
        }
    }

    private static void runSamplePlan() {
        try (EngineContext engine = EngineContext.createWithoutWorkers(1, MEMORY_LIMIT);
                QueryContext context = new QueryContext(ExecutionConfig.of(engine), new CancellationToken(null))) {
            InMemoryDirectory directory = new InMemoryDirectory();
            directory.addFile("t.parquet", readSampleFile());
            PlanNode.Scan scan = PlanNode.Scan.of(
                    new Catalog(_ -> directory, List.of(), /* binaryAsText= */ false, ZoneOffset.UTC)
                            .createStatementCatalog(context)
                            .getTable(new TableName(List.of("t"), false))
                            .table(),
                    List.of(0, 1));
            Column label = scan.columns().get(1);
            PlanNode rows = new PlanNode.Filter(
                    scan,
                    List.of(ExpressionBinder.DEFAULT.bindCall(
                            "<", scan.columns().get(0), Literals.of(9L))));
            PlanNode groups = new AggregateNode(
                    rows,
                    List.of(label),
                    List.of(new Assignment<>(Column.createUnique(DataType.BIGINT), AggregateCall.COUNT_ROWS)));
            QueryPlan query = new QueryPlan(new PlanNode.Sort(groups, List.of(SortExpression.createAscending(label))))
                    .withRowLimit(1);
            try (BatchStream result = PlanExecutor.run(Optimizer.optimize(query, context), context)) {
                result.next();
            }
        }
    }

    private static byte[] readSampleFile() {
        try (InputStream input = requireNonNull(ClassPreloader.class.getResourceAsStream(SAMPLE_FILE))) {
            return input.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

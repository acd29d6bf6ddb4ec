package io.parquetjdbc.engine;

import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.engine.physical.PhysicalPlanner;
import io.parquetjdbc.engine.physical.PhysicalQuery;
import io.parquetjdbc.engine.pipeline.PipelineGraph;
import io.parquetjdbc.engine.pipeline.PipelineScheduler;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.sort.TopN;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.runtime.ThreadScope;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Plans queries physically and starts them. An {@link OperatorFactory} opens their nodes. */
public final class PlanExecutor {
    private PlanExecutor() {}

    /** Returns the physical plan of {@code query} for the memory that {@code context} currently has. */
    public static PhysicalQuery planQuery(QueryPlan query, QueryContext context) {
        return new PhysicalPlanner(columnCount -> TopN.getMaxRowCount(columnCount, context), context::checkCancelled)
                .planQuery(query);
    }

    /** Plans and starts {@code query}. Blocking operators have consumed their input when this returns. The caller closes the stream. */
    public static BatchStream run(QueryPlan query, QueryContext context) {
        return run(query, BatchLimits.BULK, context);
    }

    /** Like {@link #run(QueryPlan, QueryContext)}, with {@code limits} for the batches of the result. */
    public static BatchStream run(QueryPlan query, BatchLimits limits, QueryContext context) {
        return startQuery(planQuery(query, context), limits, context, null);
    }

    /** Plans and starts {@code query}, and passes its source, with the context to read it in, to {@code consumer}. */
    public static <T> T runInto(
            QueryPlan query, QueryContext context, BiFunction<BatchSource, QueryContext, T> consumer) {
        PhysicalQuery plan = planQuery(query, context);
        try (ThreadScope _ = context.enterThread()) {
            OperatorFactory operators = runIndependentPipelines(plan, context, null);
            return consumer.apply(operators.openResult(plan), operators.getContext());
        }
    }

    /** Runs {@code query} to its end, discards the rows, and returns the metrics of its nodes. */
    public static QueryProfile analyze(PhysicalQuery query, QueryContext context) {
        QueryProfile profile = new QueryProfile();
        try (BatchStream rows = startQuery(query, BatchLimits.BULK, context, profile)) {
            while (rows.next() != null) {
                context.checkCancelled();
            }
        }
        return profile;
    }

    private static BatchStream startQuery(
            PhysicalQuery query, BatchLimits limits, QueryContext context, @Nullable QueryProfile profile) {
        try (ThreadScope _ = context.enterThread()) {
            OperatorFactory operators = runIndependentPipelines(query, context, profile);
            return new OrderedBatchStream(operators.openResult(query), limits, operators.getContext());
        }
    }

    /** Returns a factory for {@code query} that has run its pipelines, if some are independent. */
    private static OperatorFactory runIndependentPipelines(
            PhysicalQuery query, QueryContext context, @Nullable QueryProfile profile) {
        PipelineGraph graph = context.threads() > 1 ? PipelineGraph.of(query) : null;
        if (graph == null || !graph.hasIndependentPipelines()) {
            return new OperatorFactory(context, profile, null);
        }
        PipelineScheduler scheduler = new PipelineScheduler(graph, context);
        OperatorFactory operators = new OperatorFactory(scheduler.getPipelineContext(), profile, scheduler);
        scheduler.runPipelines(operators::runPipeline);
        return operators;
    }
}

package io.parquetjdbc.optimizer;

import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.runtime.QueryContext;
import java.util.List;

/** Applies each {@link OptimizerRule} to a query once, in a fixed order. */
public final class Optimizer {
    private Optimizer() {}

    /** Returns an equivalent query. The footers that cardinality estimates need are read through {@code context}. */
    public static QueryPlan optimize(QueryPlan query, QueryContext context) {
        QueryPlan rewritten = query;
        for (OptimizerRule rule : createRules(context)) {
            rewritten = rule.rewriteQuery(rewritten);
        }
        return rewritten;
    }

    private static List<OptimizerRule> createRules(QueryContext context) {
        CardinalityEstimator estimator = new CardinalityEstimator(context);
        return List.of(
                // First, so that a predicate on a struct field becomes one on a scan column.
                new DereferencePushdown(),
                new PredicatePushdown(estimator),
                // Matches a window directly over a scan, so filters must have moved into the scan.
                new WindowToJoinRewriter(),
                // After the join rewrite, which is faster for a frame that is the entire partition.
                new DistinctWindowRewriter(),
                new DependentKeyRemover(),
                new LinearAggregateRewriter(),
                new FrequencyAggregateRewriter(),
                // After the rules that change which columns are read.
                new ColumnPruner(),
                // These two follow pruning, so that they see only the expressions that are evaluated.
                new AggregatePushdown(estimator),
                new CommonSubexpressionEliminator());
    }
}

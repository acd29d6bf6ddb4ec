package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.SourceProjections.appendPositionColumn;
import static io.parquetjdbc.engine.SourceProjections.projectSource;
import static io.parquetjdbc.engine.SourceProjections.selectOutput;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.engine.join.HashJoin;
import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.physical.PhysicalQuery;
import io.parquetjdbc.engine.physical.ProjectedInput;
import io.parquetjdbc.engine.pipeline.Pipeline;
import io.parquetjdbc.engine.pipeline.PipelineScheduler;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.recursion.RecursiveCteOperator;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.engine.spill.MaterializedRows;
import io.parquetjdbc.engine.stream.ConcatenatedSource;
import io.parquetjdbc.engine.stream.GeneratedSource;
import io.parquetjdbc.engine.stream.LimitSource;
import io.parquetjdbc.engine.stream.RowOrdinalStage;
import io.parquetjdbc.engine.stream.TransformSource;
import io.parquetjdbc.engine.stream.UnnestStage;
import io.parquetjdbc.engine.stream.ZipSource;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens each node of a physical plan as a source of batches. Dynamic filters, which a join derives from its build side, are the
 * only thing that it passes down the tree.
 *
 * <p>Opening a blocking operator runs its pipeline, unless a {@link PipelineScheduler} already has. Without a scheduler, the pipelines
 * therefore run serially, in plan order.
 */
final class OperatorFactory {
    private final QueryContext context;
    private final @Nullable QueryProfile profile;
    private final LeafSourceFactory leaves;
    private final Map<Integer, MaterializedRelation> materialized = new ConcurrentHashMap<>();

    /** The results of scheduled pipelines. The consumer removes each, so that its rows do not outlive their reservation. */
    private final Map<PhysicalPlan, BatchSource> pendingSources = Collections.synchronizedMap(new IdentityHashMap<>());

    private final Map<PhysicalPlan, HashJoin.Build> pendingBuilds =
            Collections.synchronizedMap(new IdentityHashMap<>());

    private record MaterializedRelation(List<Column> columns, MaterializedRows rows) {}

    OperatorFactory(QueryContext context, @Nullable QueryProfile profile, @Nullable PipelineScheduler scheduler) {
        this.context = context;
        this.profile = profile;
        this.leaves = new LeafSourceFactory(context, profile, scheduler);
    }

    /** Returns the context in which the opened sources must be read. */
    QueryContext getContext() {
        return context;
    }

    /** Runs {@code pipeline}, whose dependencies have finished, and stores the result for its consumer. */
    @SuppressWarnings("ReferenceEquality")
    void runPipeline(Pipeline pipeline) {
        List<PhysicalPlan> path = pipeline.path();
        if (pipeline.sharedKey() != null) {
            materializeRelation(pipeline.sharedKey(), path.getFirst());
            return;
        }
        int sinkIndex = path.size() - 2;
        List<DynamicFilter> filters = List.of();
        for (int i = 0; i < sinkIndex; i++) {
            filters = propagateFilters(path.get(i), path.get(i + 1), filters);
            if (path.get(i) instanceof PhysicalPlan.HashJoin join
                    && join.probe().plan() == path.get(i + 1)
                    && join.layout().dropsUnmatchedProbeRows()) {
                HashJoin.Build build = requireNonNull(pendingBuilds.get(join));
                if (build.skipsProbe()) {
                    return;
                }
                filters = appendProbeFilters(filters, build);
            }
        }
        PhysicalPlan sink = path.get(sinkIndex);
        if (sink instanceof PhysicalPlan.HashJoin join && join.build().plan() == path.getLast()) {
            pendingBuilds.put(join, buildJoin(join, filters));
        } else {
            pendingSources.put(sink, openOperator(sink, filters));
        }
    }

    private void materializeRelation(int key, PhysicalPlan plan) {
        BatchSource source = openNode(plan, plan, QueryProfile.InputMode.DRAINS, List.of());
        MaterializedRows rows = MaterializedRows.of(source, Expression.getTypes(plan.columns()), context);
        materialized.put(key, new MaterializedRelation(plan.columns(), rows));
    }

    BatchSource openResult(PhysicalQuery query) {
        query.shared().forEach((key, plan) -> {
            if (!materialized.containsKey(key)) {
                materializeRelation(key, plan);
            }
        });
        return openNode(query.result(), query.result(), QueryProfile.InputMode.WAITS, List.of());
    }

    /**
     * Returns the batches of {@code node}.
     *
     * @param inputMode how {@code parent} consumes them, which determines the node to which the profile attributes time
     * @param filters rows that fail these may be omitted; a filter on a column that {@code node} lacks is ignored
     */
    private BatchSource openNode(
            PhysicalPlan node, PhysicalPlan parent, QueryProfile.InputMode inputMode, List<DynamicFilter> filters) {
        context.checkCancelled();
        BatchSource source = pendingSources.remove(node);
        return leaves.measureSource(source == null ? openOperator(node, filters) : source, node, parent, inputMode);
    }

    private BatchSource openOperator(PhysicalPlan node, List<DynamicFilter> filters) {
        return switch (node) {
            case PhysicalPlan.TableScan scan -> leaves.openScan(scan, leaves.planScan(scan, filters));
            case PhysicalPlan.SharedScan scan -> openSharedScan(scan);
            case PhysicalPlan.Values values ->
                selectOutput(ValuesSourceFactory.openRows(values.logical(), context), node);
            case PhysicalPlan.Series series -> leaves.openSeries(series);
            case PhysicalPlan.Project project -> openUnaryInput(project, QueryProfile.InputMode.PULLS, filters);
            case PhysicalPlan.Filter filter -> openFilter(filter, filters);
            case PhysicalPlan.Limit limit -> openLimit(limit, filters);
            case PhysicalPlan.Unnest unnest -> openUnnest(unnest, filters);
            case PhysicalPlan.HashAggregate aggregate ->
                createAggregateFactory().openHashAggregate(aggregate, filters);
            case PhysicalPlan.ScanAggregate aggregate ->
                createAggregateFactory().openScanAggregate(aggregate, filters);
            case PhysicalPlan.GroupingSetsAggregate aggregate ->
                createAggregateFactory().openGroupingSets(aggregate, filters);
            case PhysicalPlan.ExternalSort sort -> createOrderedFactory().openExternalSort(sort, filters);
            case PhysicalPlan.TopN topN -> createOrderedFactory().openTopN(topN, filters);
            case PhysicalPlan.ScanTopN topN -> createOrderedFactory().openScanTopN(topN, filters);
            case PhysicalPlan.SortedWindow window -> createOrderedFactory().openWindow(window, filters);
            case PhysicalPlan.Zip zip -> openZip(zip);
            case PhysicalPlan.HashJoin join -> openJoin(join, filters);
            case PhysicalPlan.UnionAll union -> openUnion(union, filters);
            case PhysicalPlan.RecursiveUnion recursion -> openRecursion(recursion);
        };
    }

    /** The factories are created on demand, so that a query loads only those that it uses. */
    private AggregateSourceFactory createAggregateFactory() {
        return new AggregateSourceFactory(this, leaves, context);
    }

    private OrderedSourceFactory createOrderedFactory() {
        return new OrderedSourceFactory(this, leaves, context);
    }

    /** Opens the input of {@code node}. {@code filters} are on the output of {@code node}. */
    BatchSource openUnaryInput(PhysicalPlan.Unary node, QueryProfile.InputMode inputMode, List<DynamicFilter> filters) {
        return openInput(
                node.input(),
                node,
                inputMode,
                propagateFilters(node, node.input().plan(), filters));
    }

    BatchSource openInput(
            ProjectedInput input, PhysicalPlan parent, QueryProfile.InputMode inputMode, List<DynamicFilter> filters) {
        BatchSource source = openNode(input.plan(), parent, inputMode, filters);
        List<Column> columns = input.plan().columns();
        return input.needsRowOrdinals()
                ? projectSource(
                        new TransformSource(source, RowOrdinalStage::new),
                        appendPositionColumn(columns),
                        input.expressions())
                : projectSource(source, columns, input.expressions());
    }

    static List<DynamicFilter> propagateFilters(PhysicalPlan node, PhysicalPlan input, List<DynamicFilter> filters) {
        return filters.isEmpty() ? filters : DynamicFilterPropagator.propagateFilters(node, input, filters);
    }

    private static List<DynamicFilter> appendProbeFilters(List<DynamicFilter> filters, HashJoin.Build build) {
        return Stream.concat(filters.stream(), build.probeFilters().stream()).toList();
    }

    private BatchSource openSharedScan(PhysicalPlan.SharedScan node) {
        PlanNode.MaterializedScan sharedScan = node.logical();
        MaterializedRelation relation = requireNonNull(materialized.get(sharedScan.key()));
        List<Column> sourceColumns = node.columns().stream()
                .map(column -> sharedScan.sources().get(sharedScan.columns().indexOf(column)))
                .toList();
        return projectSource(leaves.recordSource(relation.rows().createSource(), 0), relation.columns(), sourceColumns);
    }

    private BatchSource openFilter(PhysicalPlan.Filter node, List<DynamicFilter> filters) {
        List<? extends Expression> layout = node.input().expressions();
        Expression predicate = Expression.createPositionMapper(layout)
                .apply(Expression.Logical.createConjunction(node.logical().conditions()));
        BatchSource input = openUnaryInput(node, QueryProfile.InputMode.PULLS, filters);
        return projectSource(TransformSource.createFilter(input, predicate), layout, node.columns());
    }

    private BatchSource openLimit(PhysicalPlan.Limit node, List<DynamicFilter> filters) {
        if (node.rowCount() == 0) {
            return new ConcatenatedSource(List.of());
        }
        BatchSource input = openUnaryInput(node, QueryProfile.InputMode.WAITS, filters);
        return new LimitSource(input, node.logical().offset(), node.rowCount(), context);
    }

    private BatchSource openUnnest(PhysicalPlan.Unnest node, List<DynamicFilter> filters) {
        PlanNode.Unnest unnest = node.logical();
        BatchSource input = openUnaryInput(node, QueryProfile.InputMode.PULLS, filters);
        BatchSource unnested =
                new TransformSource(input, () -> new UnnestStage(unnest.lists().size(), unnest.keepsEmpty(), context));
        return projectSource(
                unnested, Assignment.appendColumns(node.repeatedColumns(), unnest.lists()), node.columns());
    }

    private BatchSource openZip(PhysicalPlan.Zip node) {
        List<ZipSource.Input> inputs = new ArrayList<>();
        List<Column> layout = new ArrayList<>();
        for (PhysicalPlan input : node.inputs()) {
            inputs.add(new ZipSource.Input(
                    openNode(input, node, QueryProfile.InputMode.WAITS, List.of()),
                    Expression.getTypes(input.columns())));
            layout.addAll(input.columns());
        }
        layout.add(node.position());
        return projectSource(new ZipSource(inputs, context), layout, node.columns());
    }

    private HashJoin.Build buildJoin(PhysicalPlan.HashJoin node, List<DynamicFilter> filters) {
        List<DynamicFilter> buildFilters = propagateFilters(node, node.build().plan(), filters);
        return new HashJoin(node.layout(), context)
                .runBuild(openInput(node.build(), node, QueryProfile.InputMode.DRAINS, buildFilters));
    }

    private BatchSource openJoin(PhysicalPlan.HashJoin node, List<DynamicFilter> filters) {
        HashJoin.Build pendingBuild = pendingBuilds.remove(node);
        HashJoin.Build build = pendingBuild == null ? buildJoin(node, filters) : pendingBuild;
        List<DynamicFilter> probeFilters =
                appendProbeFilters(propagateFilters(node, node.probe().plan(), filters), build);
        return build.probe().apply(() -> openInput(node.probe(), node, QueryProfile.InputMode.PULLS, probeFilters));
    }

    private BatchSource openUnion(PhysicalPlan.UnionAll node, List<DynamicFilter> filters) {
        List<BatchSource> sources = new ArrayList<>();
        for (PhysicalPlan input : node.inputs()) {
            sources.add(openNode(input, node, QueryProfile.InputMode.PULLS, propagateFilters(node, input, filters)));
        }
        return new ConcatenatedSource(sources);
    }

    private BatchSource openRecursion(PhysicalPlan.RecursiveUnion node) {
        PlanNode.RecursiveUnion recursion = node.logical();
        BatchSource seed = openNode(node.seed(), node, QueryProfile.InputMode.DRAINS, List.of());
        Function<MaterializedRows, BatchSource> step = previousRows -> {
            OperatorFactory iterationFactory = new OperatorFactory(context, profile, null);
            iterationFactory.materialized.putAll(materialized);
            iterationFactory.materialized.put(
                    recursion.key(), new MaterializedRelation(recursion.columns(), previousRows));
            return iterationFactory.openNode(node.step(), node, QueryProfile.InputMode.DRAINS, List.of());
        };
        List<DataType> types = Expression.getTypes(recursion.columns());
        return selectOutput(
                new GeneratedSource(1, _ -> new RecursiveCteOperator(seed, types, recursion.distinct(), context, step)),
                node);
    }
}

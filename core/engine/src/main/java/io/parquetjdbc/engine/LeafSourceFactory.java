package io.parquetjdbc.engine;

import static io.parquetjdbc.engine.SourceProjections.selectOutput;

import io.parquetjdbc.engine.physical.PhysicalPlan;
import io.parquetjdbc.engine.pipeline.PipelineScheduler;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.scan.DynamicFilter;
import io.parquetjdbc.engine.scan.ScanSpecifications;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.table.ScanSpecification;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens table scans and series, and reports sources to the profile and the scheduler. */
final class LeafSourceFactory {
    private final QueryContext context;
    private final @Nullable QueryProfile profile;
    private final @Nullable PipelineScheduler scheduler;

    LeafSourceFactory(QueryContext context, @Nullable QueryProfile profile, @Nullable PipelineScheduler scheduler) {
        this.context = context;
        this.profile = profile;
        this.scheduler = scheduler;
    }

    BatchSource measureSource(
            BatchSource source, PhysicalPlan node, PhysicalPlan parent, QueryProfile.InputMode inputMode) {
        return profile == null ? source : profile.measureSource(node.logical(), parent.logical(), inputMode, source);
    }

    /** Reports a leaf's {@code source} to the scheduler, and returns it. */
    BatchSource recordSource(BatchSource source, long estimatedRowCount) {
        if (scheduler != null) {
            scheduler.recordSource(estimatedRowCount);
        }
        return source;
    }

    BatchSource openSeries(PhysicalPlan.Series node) {
        return selectOutput(
                recordSource(
                        ValuesSourceFactory.openSeries(node.logical()),
                        node.logical().count()),
                node);
    }

    BatchSource openScan(PhysicalPlan.TableScan node, PlannedScan plannedScan) {
        long estimatedRowCount =
                scheduler != null && node.logical().table() instanceof RowSource table ? table.estimateRowCount() : 0;
        return recordSource(plannedScan.open(node.isBuffered()), estimatedRowCount);
    }

    PlannedScan planScan(PhysicalPlan.TableScan node, List<DynamicFilter> filters) {
        long startNanos = System.nanoTime();
        PlanNode.Scan scan = node.logical();
        ScanSpecification specification = ScanSpecifications.create(
                scan, node.columns(), DynamicFilter.retainByColumn(filters, scan.columns()), node.rowLimit());
        PlannedScan plannedScan = scan.table().planScan(specification, context);
        if (profile != null) {
            profile.recordScan(scan, plannedScan, System.nanoTime() - startNanos);
        }
        return plannedScan;
    }

    /** Returns a function that opens {@code scan}, for an operator that narrows the scan first. */
    Function<PlannedScan, BatchSource> createScanOpener(PhysicalPlan.TableScan scan, PhysicalPlan parent) {
        return plannedScan -> measureSource(openScan(scan, plannedScan), scan, parent, QueryProfile.InputMode.DRAINS);
    }
}

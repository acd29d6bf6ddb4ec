package io.parquetjdbc.reader.scan;

import io.parquetjdbc.filter.OrderedValue;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.PlannedScan;
import io.parquetjdbc.table.ScanSpecification;
import io.parquetjdbc.table.SupportsLateTopN;
import io.parquetjdbc.table.SupportsMetadataAggregates;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The row groups of a {@link ParquetFileTable} that remain after pruning by paths and footers. If the footers are too many
 * to retain, only the first files are planned in advance. Derived scans share its metrics.
 */
public final class PlannedParquetScan implements SupportsMetadataAggregates.AggregateScan, SupportsLateTopN.TopNScan {
    /** With more local files, planning in parallel during the scan is faster than planning in advance. */
    private static final int MAX_PLANNED_FILES = 2048;
    /** One scan plans footers of at most the engine's memory limit divided by this in advance, and all scans twice as many. */
    private static final int PLANNED_FOOTERS_DIVISOR = 16;

    private final ScanRequest request;
    private final List<RowGroupSplit> splits;
    private final DeferredFiles deferredFiles;
    private final ScanMetrics metrics;
    private final QueryContext context;

    private PlannedParquetScan(
            ScanRequest request,
            List<RowGroupSplit> splits,
            DeferredFiles deferredFiles,
            ScanMetrics metrics,
            QueryContext context) {
        this.deferredFiles = deferredFiles;
        this.request = request;
        this.splits = splits;
        this.metrics = metrics;
        this.context = context;
    }

    static PlannedParquetScan create(ParquetFileTable table, ScanSpecification specification, QueryContext context) {
        ScanRequest request = new ScanRequest(
                table.projectColumns(specification.paths()),
                specification.outputColumns(),
                specification.filter(),
                specification.residuals(),
                specification.hint(),
                () -> null);
        ScanMetrics metrics = new ScanMetrics();
        ScanPlanner planner = ScanPlanner.create(request, specification.rowLimit(), context, metrics);
        long maxBytes = context.getEngine().getMemoryPool().getLimit() / PLANNED_FOOTERS_DIVISOR;
        // What is planned in advance stays reserved beside each later window.
        List<RowGroupSplit> splits = new ArrayList<>(planner.planNextFiles(ScanPlanner.WINDOW_BYTES, maxBytes));
        if (planner.hasRemainingFiles()
                && (table.files().getFirst().isRemote() || !planner.hasMoreFilesThan(MAX_PLANNED_FILES))) {
            splits.addAll(planner.planNextFiles(
                    Math.min(maxBytes, 2 * maxBytes - ScanPlanner.getPinnedMetadataBytes(context)), maxBytes));
        }
        planner.pinMetadata(splits);
        return new PlannedParquetScan(request, splits, planner.deferRemainingFiles(), metrics, context);
    }

    @Override
    public BatchSource open(boolean isBuffered) {
        BatchSource plannedScan = new TableScan(request, splits, isBuffered, context, metrics);
        return deferredFiles.fileIndexes().length == 0
                ? plannedScan
                : new WindowedTableScan(request, plannedScan, deferredFiles, isBuffered, context, metrics);
    }

    @Override
    public PlannedScan removeAggregatedSplits(Predicate<SupportsMetadataAggregates.SplitStatistics> aggregator) {
        return new PlannedParquetScan(
                request,
                aggregateSplits(splits, aggregator),
                deferredFiles.withEditor(windowSplits -> aggregateSplits(windowSplits, aggregator)),
                metrics,
                context);
    }

    /** Returns the {@code candidates} that still have to be read. It is synchronized, since {@code aggregator} is not thread-safe. */
    private synchronized List<RowGroupSplit> aggregateSplits(
            List<RowGroupSplit> candidates, Predicate<SupportsMetadataAggregates.SplitStatistics> aggregator) {
        List<RowGroupSplit> remaining = new ArrayList<>();
        for (RowGroupSplit split : candidates) {
            boolean needsNoFilter = split.isUnfiltered() && request.residuals().isEmpty();
            if (needsNoFilter && aggregator.test(new RowGroupStatistics(split, request.columns()))) {
                metrics.recordRowGroupStatus(split.fileIndex(), split.rowGroup(), ScanMetrics.RowGroupStatus.FOOTER);
            } else {
                remaining.add(split);
            }
        }
        return remaining;
    }

    /** A footer describes an entire row group, so for a subset of its rows only the row count is known. */
    private record RowGroupStatistics(RowGroupSplit split, List<Integer> outputColumns)
            implements SupportsMetadataAggregates.SplitStatistics {
        @Override
        public long getRowCount() {
            return split.countLiveRows();
        }

        @Override
        public long getNullCount(int outputIndex) {
            return split.isEntireRowGroup()
                    ? split.getColumnStatistics(outputColumns.get(outputIndex)).nullCount()
                    : -1;
        }

        @Override
        public @Nullable FlatVector getExtreme(int outputIndex, boolean isMaximum) {
            if (!split.isEntireRowGroup()) {
                return null;
            }
            int column = outputColumns.get(outputIndex);
            ColumnStatistics statistics = split.getColumnStatistics(column);
            return statistics.isAllNull()
                    ? Values.vectorOf(split.table().columns().get(column).type(), null)
                    : statistics.findExactBound(isMaximum);
        }
    }

    @Override
    public PlannedScan selectWithRowIds(List<Integer> outputIndexes, SupportsLateTopN.@Nullable Threshold threshold) {
        List<Integer> columns = new ArrayList<>();
        outputIndexes.forEach(index -> columns.add(request.columns().get(index)));
        columns.add(ScanRequest.ROW_ID);
        if (threshold == null) {
            return deriveScan(columns, () -> null, splits, deferredFiles);
        }
        int keyColumn = request.columns().get(threshold.outputIndex());
        Supplier<ScanFilter.@Nullable In> dynamicFilter = () -> {
            ValueSet values = threshold.values().get();
            return values == null ? null : new ScanFilter.In(keyColumn, values);
        };
        UnaryOperator<List<RowGroupSplit>> sorter =
                unsorted -> sortByExtreme(unsorted, keyColumn, threshold.isDescending());
        return deriveScan(
                columns,
                dynamicFilter,
                sorter.apply(splits),
                deferredFiles.shuffleFiles().withEditor(sorter));
    }

    private PlannedScan deriveScan(
            List<Integer> columns,
            Supplier<ScanFilter.@Nullable In> dynamicFilter,
            List<RowGroupSplit> orderedSplits,
            DeferredFiles orderedFiles) {
        ScanRequest derived = new ScanRequest(
                request.table(), columns, request.filter(), request.residuals(), request.pruningHint(), dynamicFilter);
        return new PlannedParquetScan(derived, orderedSplits, orderedFiles, metrics, context);
    }

    /** Orders the row groups so that the threshold tightens early: those without statistics, and then by their first key. */
    private static List<RowGroupSplit> sortByExtreme(List<RowGroupSplit> splits, int column, boolean isDescending) {
        record RankedSplit(RowGroupSplit split, @Nullable OrderedValue extreme) {}
        Comparator<OrderedValue> order = isDescending ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return splits.stream()
                .map(split -> {
                    ColumnStatistics statistics = split.getColumnStatistics(column);
                    FlatVector extreme = isDescending ? statistics.max() : statistics.min();
                    return new RankedSplit(split, extreme == null ? null : OrderedValue.of(extreme, 0));
                })
                .sorted(Comparator.comparing(RankedSplit::extreme, Comparator.nullsFirst(order)))
                .map(RankedSplit::split)
                .toList();
    }

    @Override
    public PlannedParquetScan restrictToRows(long[] rowIds) {
        // These rows have passed the filters already.
        ScanRequest unfiltered = new ScanRequest(request.table(), request.columns(), ScanFilter.acceptAll(), List.of());
        return new PlannedParquetScan(
                unfiltered,
                ScanPlanner.restrictToRowIds(splits, rowIds),
                deferredFiles.restrictToRowIds(rowIds),
                metrics,
                context);
    }

    @Override
    public List<String> formatMetrics() {
        ScanMetrics.Report report = metrics.createReport(request, context);
        String reasons = report.skippedBy().entrySet().stream()
                .map(reason -> reason.getValue() + " by "
                        + reason.getKey().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                .collect(Collectors.joining(", "));
        return List.of(
                formatCounts("files", report.files()),
                formatCounts("row groups", report.rowGroups()) + (reasons.isEmpty() ? "" : " (" + reasons + ")"),
                formatCounts("pages", report.pages()),
                formatCounts("bytes", report.bytes()));
    }

    private static String formatCounts(String label, ScanMetrics.ReadSkipCounts counts) {
        return label + ": " + counts.read() + " read, " + counts.skipped() + " skipped";
    }
}

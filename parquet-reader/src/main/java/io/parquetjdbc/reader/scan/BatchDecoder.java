package io.parquetjdbc.reader.scan;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.column.BlockColumnReader;
import io.parquetjdbc.reader.column.ColumnReaderContext;
import io.parquetjdbc.reader.column.PageLimits;
import io.parquetjdbc.reader.column.RowSelection;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.ResidualFilter;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.Vector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Filters and decodes the batches of one {@link ScanCursor}. It owns all the memory that a suspended cursor releases.
 *
 * <p>The footer tells only the average size of a row. If a column's values turn out to exceed {@code maxBatchBytes}, the batch ends
 * early, and its remaining rows are deferred together with the columns that are already decoded.
 */
@SuppressWarnings("ReferenceEquality")
final class BatchDecoder implements AutoCloseable {
    private static final int REORDER_INTERVAL_BATCHES = 8;
    private static final Comparator<AdaptiveFilter> CHEAPEST_FIRST =
            Comparator.comparingDouble(AdaptiveFilter::estimateCostPerDroppedRow);

    private final ScanRequest request;
    private final QueryContext context;
    private final long maxBatchBytes;
    private final ColumnReaderContext readerContext;
    private final Map<Integer, ScanColumn> columns = new HashMap<>();
    private final List<ScanColumn> outputColumns;
    private final IdentityHashMap<ScanFilter, AdaptiveFilter> compiledFilters = new IdentityHashMap<>();
    private final List<AdaptiveFilter> infallibleResiduals = new ArrayList<>();
    private final List<AdaptiveFilter> fallibleResiduals = new ArrayList<>();
    /** The filters of the current row group that cannot throw, and so may run in any order. */
    private final List<AdaptiveFilter> reorderableFilters = new ArrayList<>();

    private final List<ScanColumn> decodedColumns = new ArrayList<>();

    private ScanFilter.@Nullable In dynamicFilter;
    private @Nullable AdaptiveFilter compiledDynamicFilter;

    /** The rows that follow the current batch, first rows on top. */
    private final Deque<DeferredRows> deferredRows = new ArrayDeque<>();

    /** All filters, in the order for the current batch and its deferred rows. */
    private final List<AdaptiveFilter> orderedFilters = new ArrayList<>();

    private @Nullable RowGroupDeletions deletions;
    private @Nullable LiveRowSelector liveRowSelector;

    private RowSelection rows = RowSelection.ofRange(0, 0);
    private int filterIndex;
    private long batchBytes;
    private int maxBatchRows = Batch.MAX_ROWS;
    private long batchCount;
    private int[] passedIndexes = {};
    private int[] offsets = {};

    /** Rows that have passed the filters before {@code filterIndex}, and their {@code values} in {@code columns}. */
    private record DeferredRows(
            RowSelection rows, int filterIndex, List<ScanColumn> columns, List<Vector> values, long bytes) {}

    BatchDecoder(ScanRequest request, PageLimits pageLimits, QueryContext context, ScanMetrics metrics) {
        this.request = request;
        this.context = context;
        this.maxBatchBytes = pageLimits.maxBatchBytes();
        this.readerContext = new ColumnReaderContext(context, pageLimits, metrics.pagesRead);
        for (int columnIndex : request.getUsedColumns()) {
            columns.put(columnIndex, new ScanColumn(columnIndex, request.getColumnType(columnIndex), readerContext));
        }
        outputColumns = request.columns().stream().map(this::getColumn).toList();
        for (ResidualFilter residual : request.residuals()) {
            (residual.mayFail() ? fallibleResiduals : infallibleResiduals)
                    .add(createAdaptiveFilter(new CompiledFilter(
                            residual.columns(), residual.filterFactory().get())));
        }
    }

    ScanColumn getColumn(int index) {
        return requireNonNull(columns.get(index));
    }

    private AdaptiveFilter createAdaptiveFilter(CompiledFilter compiledFilter) {
        return new AdaptiveFilter(
                compiledFilter,
                compiledFilter.columns().stream().map(this::getColumn).toList());
    }

    /** {@code blockSizes} has the columns that are read in blocks, by column index. */
    void openRowGroup(
            RowGroupSplit split, ParquetFileHandle fileHandle, Map<Integer, BlockColumnReader.BlockSize> blockSizes) {
        clearBatch();
        deletions = split.deletions();
        if (deletions != null && liveRowSelector == null) {
            liveRowSelector = new LiveRowSelector();
        }
        columns.forEach((columnIndex, column) -> column.open(split, fileHandle, blockSizes.get(columnIndex)));
    }

    void selectFilters(RowGroupSplit nextSplit, ScanFilter filter) {
        reorderableFilters.clear();
        for (ScanFilter term : filter.getConjuncts()) {
            reorderableFilters.add(compiledFilters.computeIfAbsent(
                    term, condition -> createAdaptiveFilter(CompiledFilter.of(condition, request))));
        }
        reorderableFilters.addAll(infallibleResiduals);
        if (reorderableFilters.size() > 1) {
            reorderableFilters.forEach(adaptiveFilter -> adaptiveFilter.startRowGroup(nextSplit));
            reorderFilters();
        }
    }

    private void reorderFilters() {
        reorderableFilters.sort(CHEAPEST_FIRST);
        reorderableFilters.forEach(AdaptiveFilter::decayCounts);
    }

    /** Returns the number of rows that are expected to fit in a batch, judging by the recent batches. */
    int getMaxBatchRows() {
        return maxBatchRows;
    }

    boolean hasDeferredRows() {
        return !deferredRows.isEmpty();
    }

    long getFirstDeferredRow() {
        return deferredRows.element().rows().getRow(0);
    }

    /** Returns the first of {@code allRows} that pass the filters, or null if there are none. Later rows may be deferred. */
    @Nullable
    Batch readBatch(RowSelection allRows) {
        clearBatch();
        if (++batchCount % REORDER_INTERVAL_BATCHES == 0) {
            reorderFilters();
        }
        orderedFilters.clear();
        AdaptiveFilter firstFilter = refreshDynamicFilter();
        if (firstFilter != null) {
            orderedFilters.add(firstFilter);
        }
        orderedFilters.addAll(reorderableFilters);
        orderedFilters.addAll(fallibleResiduals);
        rows = deletions == null ? allRows : requireNonNull(liveRowSelector).selectLiveRows(allRows, deletions);
        if (rows.count() == 0) {
            return null;
        }
        filterIndex = 0;
        batchBytes = 0;
        Batch batch = completeBatch();
        if (hasDeferredRows()) {
            maxBatchRows = (int) Math.max(1, (getFirstDeferredRow() - allRows.firstRow()) * 3 / 4);
        } else if (batchBytes < maxBatchBytes / 2) {
            maxBatchRows = Math.min(Batch.MAX_ROWS, 2 * maxBatchRows);
        }
        return batch;
    }

    /** Like {@link #readBatch}, for the first deferred rows. */
    @Nullable
    Batch readDeferredBatch() {
        clearBatch();
        DeferredRows deferred = deferredRows.pop();
        for (int i = 0; i < deferred.columns().size(); i++) {
            deferred.columns().get(i).setValues(deferred.values().get(i));
        }
        decodedColumns.addAll(deferred.columns());
        rows = deferred.rows();
        filterIndex = deferred.filterIndex();
        batchBytes = deferred.bytes();
        return completeBatch();
    }

    private void clearBatch() {
        for (ScanColumn column : decodedColumns) {
            column.startBatch();
        }
        decodedColumns.clear();
    }

    private @Nullable Batch completeBatch() {
        if (!context.uses(OptimizationFlag.LATE_MATERIALIZATION)) {
            columns.values().forEach(this::decodeColumn);
        }
        for (; filterIndex < orderedFilters.size(); filterIndex++) {
            applyFilter(orderedFilters.get(filterIndex));
            if (rows.count() == 0) {
                return null;
            }
        }
        return decodeColumns(outputColumns);
    }

    private @Nullable AdaptiveFilter refreshDynamicFilter() {
        ScanFilter.In latestFilter = request.dynamicFilter().get();
        if (latestFilter != null && (dynamicFilter == null || latestFilter.values() != dynamicFilter.values())) {
            dynamicFilter = latestFilter;
            compiledDynamicFilter = createAdaptiveFilter(CompiledFilter.of(latestFilter, request));
        }
        return compiledDynamicFilter;
    }

    /** Returns the selected rows of {@code batchColumns}, after deferring those that exceed {@code maxBatchBytes}. */
    private Batch decodeColumns(List<ScanColumn> batchColumns) {
        for (int i = 0; i < batchColumns.size(); i++) {
            decodeColumn(batchColumns.get(i));
        }
        Batch batch = createBatch(batchColumns);
        // The sizes that the readers report are approximate, and measuring is not free.
        int count = batchBytes > maxBatchBytes / 2 ? batch.countRowsWithin(0, maxBatchBytes) : batch.size();
        if (count == batch.size()) {
            return batch;
        }
        deferRows(count);
        return createBatch(batchColumns);
    }

    private Batch createBatch(List<ScanColumn> batchColumns) {
        Vector[] vectors = new Vector[batchColumns.size()];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = batchColumns.get(i).getValues();
        }
        return new Batch(rows.count(), vectors);
    }

    private void decodeColumn(ScanColumn column) {
        if (!column.isDecoded()) {
            int count = column.decodeRows(rows, Math.max(maxBatchBytes - batchBytes, maxBatchBytes / columns.size()));
            if (count < rows.count()) {
                deferRows(count);
            }
            batchBytes += column.getDecodedBytes();
            decodedColumns.add(column);
        }
    }

    /** Keeps the first {@code count} selected rows, and defers the others. */
    private void deferRows(int count) {
        int deferredCount = rows.count() - count;
        int[] deferredIndexes = IntStream.range(count, rows.count()).toArray();
        int[] keptIndexes = IntStream.range(0, count).toArray();
        List<Vector> deferredValues = new ArrayList<>();
        for (ScanColumn column : decodedColumns) {
            deferredValues.add(new VectorSelector().selectRows(column.getValues(), deferredIndexes, deferredCount));
            column.retainRows(keptIndexes, count);
        }
        // The division of batchBytes is unknown, so both parts keep it as an upper bound.
        deferredRows.push(new DeferredRows(
                rows.copySuffix(count), filterIndex, List.copyOf(decodedColumns), deferredValues, batchBytes));
        rows = rows.getPrefix(count);
    }

    private void applyFilter(AdaptiveFilter adaptiveFilter) {
        Batch batch = decodeColumns(adaptiveFilter.inputColumns);
        if (passedIndexes.length < rows.span()) {
            passedIndexes = new int[rows.span()];
            offsets = new int[rows.span()];
        }
        int count = adaptiveFilter.rowFilter.select(batch, passedIndexes);
        adaptiveFilter.recordSelectivity(rows.count(), count);
        if (count == rows.count()) {
            return;
        }
        for (ScanColumn column : decodedColumns) {
            column.retainRows(passedIndexes, count);
        }
        int[] inputOffsets = rows.offsets();
        if (inputOffsets == null) {
            System.arraycopy(passedIndexes, 0, offsets, 0, count);
        } else {
            for (int i = 0; i < count; i++) {
                offsets[i] = inputOffsets[passedIndexes[i]];
            }
        }
        rows = new RowSelection(rows.firstRow(), rows.span(), offsets, count);
    }

    @Override
    public void close() {
        columns.values().forEach(ScanColumn::close);
        readerContext.close();
    }
}

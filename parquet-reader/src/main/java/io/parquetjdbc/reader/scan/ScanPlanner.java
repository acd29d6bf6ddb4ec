package io.parquetjdbc.reader.scan;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.pruning.ColumnStatistics;
import io.parquetjdbc.reader.pruning.RowRanges;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.runtime.ParallelTasks;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.MetadataReservation;
import io.parquetjdbc.table.PinnedMetadata;
import io.parquetjdbc.table.ResidualFilter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists the row groups that a scan has to read, some files at a time, using only file paths and footers. Not thread-safe. */
public final class ScanPlanner {
    /** The heap size of the footers that are planned together when a table has too many to plan at once. */
    static final long WINDOW_BYTES = 192 << 10;

    private static final int MAX_FOOTERS_AHEAD = 256;
    /** The deleted rows of a file are prefetched if they are at most the memory limit divided by this, so that all fit in their cache. */
    private static final int PREFETCHED_DELETIONS_DIVISOR = 8 * MAX_FOOTERS_AHEAD;
    /** A {@link RowGroupSplit}, its row ranges and filter, and the splits that {@link TableScan} derives from it. */
    private static final int SPLIT_BYTES = 256;

    private static final EngineContext.Component<PinnedMetadata> PINNED_METADATA = PinnedMetadata.createComponent();

    private final ScanRequest request;
    private final List<Integer> usedColumns;
    private final QueryContext context;
    private final ScanMetrics metrics;
    private final boolean hasRowLimit;
    /** The files that were taken from {@code laterFiles} and have not been planned. */
    private final Queue<Integer> nextFiles = new ArrayDeque<>();

    private final PrimitiveIterator.OfInt laterFiles;
    private long remainingRowCount;
    private int plannedFileCount;
    /** The number of the first {@code nextFiles} whose footers were prefetched. */
    private int prefetchedFileCount;

    private double plannedFileRowCount;
    private long plannedFileBytes;

    /**
     * @param fileIndexes the indexes of the files to plan, which are consumed lazily
     * @param rowLimit planning stops once the splits are guaranteed to produce this many rows
     */
    ScanPlanner(ScanRequest request, IntStream fileIndexes, long rowLimit, QueryContext context, ScanMetrics metrics) {
        this.request = request;
        this.usedColumns = request.getUsedColumns();
        this.laterFiles = fileIndexes.iterator();
        this.hasRowLimit = rowLimit < Long.MAX_VALUE;
        this.remainingRowCount = rowLimit;
        this.context = context;
        this.metrics = metrics;
    }

    /** Returns a planner of the files that their paths do not prune. */
    static ScanPlanner create(ScanRequest request, long rowLimit, QueryContext context, ScanMetrics metrics) {
        List<TableFile> files = request.table().files();
        IntStream fileIndexes = request.table()
                .streamCandidateIndexes(new ScanFilter.And(List.of(request.filter(), request.pruningHint())))
                .filter(fileIndex -> {
                    context.checkCancelled();
                    return !isPrunedByPath(request, files.get(fileIndex));
                });
        return new ScanPlanner(request, fileIndexes, rowLimit, context, metrics);
    }

    /** Returns the splits in table order, stopping once they are guaranteed to produce {@code rowLimit} rows. */
    public static List<RowGroupSplit> planSplits(
            ScanRequest request, long rowLimit, QueryContext context, ScanMetrics metrics) {
        ScanPlanner planner = create(request, rowLimit, context, metrics);
        List<RowGroupSplit> splits = planner.planNextFiles(Long.MAX_VALUE);
        planner.pinMetadata(splits);
        return splits;
    }

    /** Reserves the footers of this planner's {@code splits} until the query closes, unless they are small. */
    void pinMetadata(List<RowGroupSplit> splits) {
        if (plannedFileBytes >= MetadataReservation.MIN_BYTES) {
            pinMetadata(splits, context);
        }
    }

    /** Reserves the footers and deleted rows of {@code splits}, and returns a callback that releases them before {@code context} closes. */
    static Runnable pinMetadata(List<RowGroupSplit> splits, QueryContext context) {
        Set<Object> metadata = new HashSet<>();
        for (RowGroupSplit split : splits) {
            metadata.add(split.file());
            if (split.deletions() != null) {
                metadata.add(split.deletions().deletedRows());
            }
        }
        return context.getEngine()
                .get(PINNED_METADATA)
                .pinAll(
                        List.copyOf(metadata),
                        object -> object instanceof ParquetFile file
                                ? estimatePlannedBytes(file)
                                : ((DeletedRows) object).getRetainedBytes(),
                        "retain the footers and deleted rows of a scan",
                        context);
    }

    /** Returns the bytes of footers and deleted rows that the engine's open scans have reserved. */
    static long getPinnedMetadataBytes(QueryContext context) {
        return context.getEngine().get(PINNED_METADATA).getPinnedBytes();
    }

    private static long estimatePlannedBytes(ParquetFile file) {
        return file.estimateRetainedBytes()
                + (long) SPLIT_BYTES * file.getFooter().rowGroups().size();
    }

    boolean hasRemainingFiles() {
        return remainingRowCount > 0 && (!nextFiles.isEmpty() || laterFiles.hasNext());
    }

    /** Returns whether more than {@code fileCount} files remain to be planned. */
    boolean hasMoreFilesThan(int fileCount) {
        fillNextFiles(fileCount + 1);
        return nextFiles.size() > fileCount;
    }

    private void fillNextFiles(int fileCount) {
        while (nextFiles.size() < fileCount && laterFiles.hasNext()) {
            nextFiles.add(laterFiles.nextInt());
        }
    }

    /** Plans further files until their footers total {@code maxFooterBytes}, and returns their splits in table order. */
    List<RowGroupSplit> planNextFiles(long maxFooterBytes) {
        return planNextFiles(maxFooterBytes, Long.MAX_VALUE);
    }

    /** Like {@link #planNextFiles(long)}, but stops before a file whose deleted rows exceed {@code maxDeletedRowsBytes}, unless it is the last. */
    List<RowGroupSplit> planNextFiles(long maxFooterBytes, long maxDeletedRowsBytes) {
        List<RowGroupSplit> splits = new ArrayList<>();
        long startBytes = plannedFileBytes;
        while (plannedFileBytes - startBytes < maxFooterBytes && hasRemainingFiles()) {
            context.checkCancelled();
            fillNextFiles(1);
            TableFile nextFile = request.table().files().get(nextFiles.element());
            if (nextFile.estimateDeletedRowsBytes() > maxDeletedRowsBytes && hasMoreFilesThan(1)) {
                break;
            } else if (nextFile.isRemote() && prefetchedFileCount == 0) {
                prefetchMetadata();
            }
            prefetchedFileCount = Math.max(0, prefetchedFileCount - 1);
            planFile(nextFiles.remove(), splits);
        }
        return splits;
    }

    /** Removes the remaining files from this planner, and returns them. */
    DeferredFiles deferRemainingFiles() {
        if (!hasRemainingFiles()) {
            return DeferredFiles.NONE;
        }
        IntStream.Builder fileIndexes = IntStream.builder();
        nextFiles.forEach(fileIndexes::add);
        nextFiles.clear();
        laterFiles.forEachRemaining(fileIndexes);
        return new DeferredFiles(
                fileIndexes.build().toArray(),
                (long) (plannedFileRowCount / Math.max(1, plannedFileCount)),
                UnaryOperator.identity());
    }

    private void planFile(int fileIndex, List<RowGroupSplit> splits) {
        TableFile tableFile = request.table().files().get(fileIndex);
        ParquetFile file = tableFile.getParquetFile(context);
        // Resolve every column now, so that an unreadable one fails the query before any of the file's rows is
        // returned.
        for (int column : usedColumns) {
            if (column != ScanRequest.ROW_ID) {
                tableFile.getColumnSource(file, column);
            }
        }
        metrics.recordFileConsidered(fileIndex, file.getFooter().rowGroups().size());
        plannedFileCount++;
        plannedFileBytes += estimatePlannedBytes(file);
        List<RowGroupSplit> candidates = pruneRowGroups(fileIndex, file);
        DeletedRows deletedRows = candidates.isEmpty() ? null : tableFile.getDeletedRows(context);
        plannedFileBytes += deletedRows == null ? 0 : deletedRows.getRetainedBytes();
        for (RowGroupSplit candidate : candidates) {
            RowGroupSplit split = deletedRows == null ? candidate : candidate.removeDeletedRows(deletedRows);
            if (split != null && remainingRowCount > 0) {
                splits.add(
                        hasRowLimit
                                        && split.isUnfiltered()
                                        && request.residuals().isEmpty()
                                ? applyRowLimit(split)
                                : split);
            }
        }
    }

    /** Returns a split for each row group of {@code file} that has rows and that its statistics do not prune. */
    private List<RowGroupSplit> pruneRowGroups(int fileIndex, ParquetFile file) {
        List<RowGroupSplit> splits = new ArrayList<>();
        for (RowGroup rowGroup : file.getFooter().rowGroups()) {
            plannedFileRowCount += rowGroup.getRowCount();
            RowRanges rows = RowRanges.of(0, rowGroup.getRowCount());
            if (rows.isEmpty()) {
                continue;
            }
            RowGroupSplit split =
                    new RowGroupSplit(request.table(), fileIndex, file, rowGroup, rows, request.filter(), null);
            split = context.uses(OptimizationFlag.STATISTICS_PRUNING)
                    ? pruneByStatistics(split, request.pruningHint())
                    : split;
            if (split == null) {
                metrics.recordRowGroupStatus(fileIndex, rowGroup, ScanMetrics.RowGroupStatus.STATISTICS);
            } else {
                splits.add(split);
            }
        }
        return splits;
    }

    /** Returns the shortest prefix of the unfiltered {@code split} that has the remaining rows, and counts its rows. */
    private RowGroupSplit applyRowLimit(RowGroupSplit split) {
        RowRanges rows = split.deletions() == null
                ? split.rows().limitRows(remainingRowCount)
                : split.deletions().limitLiveRows(split.rows(), remainingRowCount);
        remainingRowCount -= split.countLiveRows();
        return split.withRows(rows);
    }

    /** Loads the footers and deleted rows of the next files into their caches concurrently. */
    private void prefetchMetadata() {
        int fileCount = hasRowLimit ? Math.min(MAX_FOOTERS_AHEAD, 2 + 3 * plannedFileCount) : MAX_FOOTERS_AHEAD;
        fillNextFiles(fileCount);
        List<Integer> fileIndexes = nextFiles.stream().limit(fileCount).toList();
        prefetchedFileCount = fileIndexes.size();
        long maxDeletedRowsBytes = context.getEngine().getMemoryPool().getLimit() / PREFETCHED_DELETIONS_DIVISOR;
        ParallelTasks.forEachRemoteIo(fileIndexes.size(), context, i -> {
            TableFile tableFile = request.table().files().get(fileIndexes.get(i));
            tableFile.getParquetFile(context);
            if (tableFile.estimateDeletedRowsBytes() <= maxDeletedRowsBytes) {
                tableFile.getDeletedRows(context);
            }
        });
    }

    private static boolean isPrunedByPath(ScanRequest request, TableFile file) {
        PredicateResult result = new ScanFilter.And(List.of(request.filter(), request.pruningHint()))
                .evaluate(inFilter -> {
                    FlatVector value = findPathValue(request, file, inFilter.column());
                    ColumnStatistics statistics = value == null
                            ? file.findColumnStatistics(inFilter.column())
                            : ColumnStatistics.ofConstant(value, 1);
                    return statistics == null ? PredicateResult.MAYBE : statistics.evaluatePredicate(inFilter.values());
                });
        return result == PredicateResult.NEVER
                || request.residuals().stream().anyMatch(residual -> isPrunedByResidual(request, file, residual));
    }

    private static boolean isPrunedByResidual(ScanRequest request, TableFile file, ResidualFilter residual) {
        Vector[] values = new Vector[residual.columns().size()];
        // A filter without input columns may be nondeterministic.
        if (values.length == 0) {
            return false;
        }
        for (int i = 0; i < values.length; i++) {
            FlatVector value = findPathValue(request, file, residual.columns().get(i));
            if (value == null) {
                return false;
            }
            values[i] = value;
        }
        try {
            return residual.filterFactory().get().select(new Batch(1, values), new int[1]) == 0;
        } catch (ParquetException e) {
            // The scan reports the error only if a row reaches this filter.
            return false;
        }
    }

    private static @Nullable FlatVector findPathValue(ScanRequest request, TableFile file, int column) {
        ColumnSource.Constant constant = file.findPathValue(column);
        return constant == null ? null : Values.vectorOf(request.getColumnType(column), constant.value());
    }

    private static @Nullable RowGroupSplit pruneByStatistics(RowGroupSplit split, ScanFilter hint) {
        Function<ScanFilter.In, PredicateResult> evaluator =
                inFilter -> split.getColumnStatistics(inFilter.column()).evaluatePredicate(inFilter.values());
        ScanFilter remainingFilter = split.filter().simplify(evaluator);
        return remainingFilter == null || hint.evaluate(evaluator) == PredicateResult.NEVER
                ? null
                : split.withFilter(remainingFilter);
    }

    /** Returns unfiltered splits of only the rows in {@code rowIds}. The ids must be ascending. */
    public static List<RowGroupSplit> restrictToRowIds(List<RowGroupSplit> splits, long[] rowIds) {
        List<RowGroupSplit> restricted = new ArrayList<>();

        for (RowGroupSplit split : splits) {
            RowRanges.Builder builder = new RowRanges.Builder();
            long firstRowId = split.getFirstRowId();
            int searchResult = Arrays.binarySearch(rowIds, firstRowId);
            for (int rowIdIndex = searchResult >= 0 ? searchResult : -searchResult - 1;
                    rowIdIndex < rowIds.length
                            && rowIds[rowIdIndex]
                                    < firstRowId + split.rowGroup().getRowCount();
                    rowIdIndex++) {
                builder.add(rowIds[rowIdIndex] - firstRowId, rowIds[rowIdIndex] - firstRowId + 1);
            }
            RowRanges rows = builder.build();
            if (!rows.isEmpty()) {
                restricted.add(split.withRows(rows).withFilter(ScanFilter.acceptAll()));
            }
        }
        return restricted;
    }
}

package io.parquetjdbc.reader.scan;

import io.parquetjdbc.filter.ScanFilter;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ByteRange;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.OffsetIndex;
import io.parquetjdbc.reader.pruning.RowRanges;
import io.parquetjdbc.runtime.QueryContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Plans the byte ranges to fetch for a split, in sizes that are efficient for remote storage. */
record ByteRangePlanner(ScanRequest request, RowGroupSplit split, QueryContext context) {
    private static final int MAX_RANGE_BYTES = 2 << 20;
    /** Fetching a gap this small costs less than another request. */
    private static final int MAX_GAP_BYTES = 128 << 10;
    /** {@code PageReader} reads slightly beyond the end of a page, to get the next header. */
    private static final int PAGE_OVERREAD_BYTES = 4 << 10;
    /**
     * Without an offset index, the first rows are assumed to need their fraction of a column chunk plus this many
     * bytes, for the dictionary and one page.
     */
    private static final int ESTIMATED_PAGE_BYTES = 1 << 20;

    /** A byte range of the file, and approximately the first row that needs it. */
    record FetchRange(long offset, int length, long firstRow) {
        long getEndOffset() {
            return offset + length;
        }
    }

    private List<ColumnChunk> getRequiredChunks() {
        return request.getUsedColumns().stream()
                .flatMap(split::getColumnChunks)
                .filter(chunk -> !chunk.lacksKey())
                .toList();
    }

    private ScanFilter getPruningFilter() {
        return ScanFilter.and(List.of(split.filter(), request.pruningHint()));
    }

    boolean needsIndexes() {
        return (split.rows().getRowCount() < split.rowGroup().getRowCount()
                        || !getPruningFilter().getConjuncts().isEmpty())
                && getRequiredChunks().stream()
                        .anyMatch(chunk -> chunk.offsetIndexRange().isPresent()
                                || chunk.bloomFilterRange().isPresent());
    }

    /** Returns the ranges in the order in which they are needed. */
    List<FetchRange> planRanges() {
        try (ParquetFileHandle fileHandle = new ParquetFileHandle(split.file(), new LongAdder(), context)) {
            RowRanges rows = split.rows();
            if (needsIndexes()) {
                prefetchIndexes(fileHandle);
                rows = new RowGroupPruner(split, fileHandle)
                        .pruneByIndexes(request.pruningHint(), context)
                        .rows();
            }
            List<FetchRange> fetchRanges = new ArrayList<>();
            for (ColumnChunk chunk : rows.isEmpty() ? List.<ColumnChunk>of() : getRequiredChunks()) {
                if (fileHandle.containsDataRange(
                        chunk.pageRange().offset(), chunk.pageRange().length())) {
                    addPageRanges(chunk, rows, fileHandle, fetchRanges);
                }
            }
            return coalesceRanges(fetchRanges).stream()
                    .sorted(Comparator.comparingLong(FetchRange::firstRow))
                    .toList();
        }
    }

    private void prefetchIndexes(ParquetFileHandle fileHandle) {
        Stream<ByteRange> columnIndexRanges = getPruningFilter()
                .streamLeaves()
                .map(ScanFilter.In::column)
                .flatMap(split::getColumnChunks)
                .map(ColumnChunk::columnIndexRange);
        List<FetchRange> indexRanges = Stream.concat(
                        columnIndexRanges, getRequiredChunks().stream().map(ColumnChunk::offsetIndexRange))
                .filter(range -> fileHandle.containsDataRange(range.offset(), range.length())
                        && range.length() <= MAX_RANGE_BYTES)
                .map(range -> new FetchRange(range.offset(), (int) range.length(), 0))
                .toList();
        coalesceRanges(indexRanges)
                .forEach(fetchRange ->
                        split.file().getStoredFile().prefetch(fetchRange.offset(), fetchRange.length(), context));
    }

    private void addPageRanges(
            ColumnChunk chunk, RowRanges rows, ParquetFileHandle fileHandle, List<FetchRange> fetchRanges) {
        long totalRowCount = split.rowGroup().getRowCount();
        long start = chunk.pageRange().offset();
        long end = start + chunk.pageRange().length();
        OffsetIndex offsetIndex =
                rows.getRowCount() == totalRowCount ? null : fileHandle.readOffsetIndex(chunk, totalRowCount);
        if (offsetIndex == null) {
            long lastRow = rows.getEnd(rows.getRangeCount() - 1);
            addFetchRanges(
                    start,
                    Math.min(
                            end,
                            start
                                    + (long) ((double) chunk.pageRange().length() * lastRow / totalRowCount)
                                    + ESTIMATED_PAGE_BYTES),
                    0,
                    lastRow,
                    fetchRanges);
            return;
        }
        addFetchRanges(
                start,
                offsetIndex.getPageOffset(0) == start
                        ? start
                        : Math.min(end, offsetIndex.getPageOffset(0) + PAGE_OVERREAD_BYTES),
                0,
                0,
                fetchRanges);
        for (int rangeIndex = 0, nextPageIndex = 0; rangeIndex < rows.getRangeCount(); rangeIndex++) {
            for (int pageIndex = Math.max(nextPageIndex, offsetIndex.findPageIndex(rows.getStart(rangeIndex)));
                    pageIndex < offsetIndex.getPageCount()
                            && offsetIndex.getFirstRow(pageIndex) < rows.getEnd(rangeIndex);
                    nextPageIndex = ++pageIndex) {
                addFetchRanges(
                        offsetIndex.getPageOffset(pageIndex),
                        pageIndex + 1 < offsetIndex.getPageCount()
                                ? Math.min(end, offsetIndex.getPageOffset(pageIndex + 1) + PAGE_OVERREAD_BYTES)
                                : end,
                        offsetIndex.getFirstRow(pageIndex),
                        offsetIndex.getFirstRow(pageIndex),
                        fetchRanges);
            }
        }
    }

    private static void addFetchRanges(long start, long end, long firstRow, long endRow, List<FetchRange> fetchRanges) {
        for (long offset = start; offset < end; offset += MAX_RANGE_BYTES) {
            // The first page that overlaps a range starts before the range.
            double fraction = (double) Math.max(0, offset - start - ESTIMATED_PAGE_BYTES) / (end - start);
            fetchRanges.add(new FetchRange(
                    offset,
                    (int) Math.min(MAX_RANGE_BYTES, end - offset),
                    firstRow + (long) (fraction * (endRow - firstRow))));
        }
    }

    private static List<FetchRange> coalesceRanges(List<FetchRange> fetchRanges) {
        List<FetchRange> coalesced = new ArrayList<>();
        for (FetchRange fetchRange : fetchRanges.stream()
                .sorted(Comparator.comparingLong(FetchRange::offset))
                .toList()) {
            FetchRange last = coalesced.isEmpty() ? null : coalesced.get(coalesced.size() - 1);
            if (last == null
                    || fetchRange.offset() - last.getEndOffset() > MAX_GAP_BYTES
                    || fetchRange.getEndOffset() - last.offset() > MAX_RANGE_BYTES) {
                coalesced.add(fetchRange);
            } else {
                coalesced.set(
                        coalesced.size() - 1,
                        new FetchRange(
                                last.offset(),
                                (int) (Math.max(last.getEndOffset(), fetchRange.getEndOffset()) - last.offset()),
                                Math.min(last.firstRow(), fetchRange.firstRow())));
            }
        }
        return coalesced;
    }
}

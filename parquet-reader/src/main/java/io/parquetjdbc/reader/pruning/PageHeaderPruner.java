package io.parquetjdbc.reader.pruning;

import io.parquetjdbc.filter.PredicateResult;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.EncryptedPages;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.type.DataType;

/** Prunes pages by the statistics in their headers, which Arrow writes instead of a page index by default. */
final class PageHeaderPruner {
    /** If the statistics of this many leading pages decide nothing, the column is probably not clustered. */
    private static final int SAMPLED_PAGE_COUNT = 3;

    /** Enough for the header of a page whose bounds are numbers or short strings. */
    private static final int MAX_HEADER_BYTES = 512;

    private PageHeaderPruner() {}

    /** Returns the rows of the pages that may match {@code valueSet}. Rows after an unusable header are all included. */
    static RowRanges findCandidateRows(
            ParquetFileHandle fileHandle, RowGroup rowGroup, ColumnDescriptor leaf, DataType type, ValueSet valueSet) {
        ColumnChunk chunk = rowGroup.getColumnChunk(leaf.index());
        if (!isApplicable(fileHandle, chunk, leaf)) {
            return RowRanges.of(0, rowGroup.getRowCount());
        }
        StatisticsReader statisticsReader =
                new StatisticsReader(fileHandle.getFile().getFooter(), leaf, type);
        RowRanges.Builder rows = new RowRanges.Builder();
        long position = chunk.pageRange().offset() + chunk.dictionaryPageLength();
        long end = chunk.pageRange().offset() + chunk.pageRange().length();
        ModuleCipher cipher = chunk.findCipher();
        long row = 0;
        boolean isClustered = false;
        for (int pageIndex = 0; position < end && (isClustered || pageIndex < SAMPLED_PAGE_COUNT); pageIndex++) {
            byte[] bytes = fileHandle.read(position, (int) Math.min(MAX_HEADER_BYTES, end - position));
            PageHeader header = cipher == null
                    ? PageHeader.tryParse(bytes, 0, bytes.length)
                    : EncryptedPages.tryParseHeader(cipher, pageIndex, pageIndex == 0, bytes, 0, bytes.length);
            if (header == null || !header.type().isDataPage() || header.valueCount() > rowGroup.getRowCount() - row) {
                break;
            }
            PredicateResult result = statisticsReader
                    .toColumnStatistics(header.statistics(), header.valueCount())
                    .evaluatePredicate(valueSet);
            isClustered |= result != PredicateResult.MAYBE;
            if (result != PredicateResult.NEVER) {
                rows.add(row, row + header.valueCount());
            }
            row += header.valueCount();
            position += (long) header.headerSize() + header.compressedSize();
        }
        rows.add(row, rowGroup.getRowCount());
        return rows.build();
    }

    /** In a remote file, each header would cost a round trip. */
    private static boolean isApplicable(ParquetFileHandle fileHandle, ColumnChunk chunk, ColumnDescriptor leaf) {
        return chunk.dataPageCount() > SAMPLED_PAGE_COUNT
                && leaf.maxRepetitionLevel() == 0
                && !chunk.lacksKey()
                && !chunk.isExternal()
                && fileHandle.getFile().getFooter().writerVersion().hasReliablePageStatistics()
                && !fileHandle.getFile().getStoredFile().isRemote()
                && fileHandle.containsDataRange(
                        chunk.pageRange().offset(), chunk.pageRange().length());
    }
}

package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;

/** Reads the page headers and the dictionary of a column chunk, for scan metrics and metadata queries. */
public record ColumnChunkInspector(ParquetFileHandle fileHandle, ColumnChunk chunk, ColumnReaderContext readerContext) {
    /** A page header and its file offset. */
    public record Page(long offset, PageHeader header) {}

    public long countDataPages() {
        return chunk.dataPageCount() > 0
                ? chunk.dataPageCount()
                : listPages(Long.MAX_VALUE).stream()
                        .filter(page -> page.header().type().isDataPage())
                        .count();
    }

    /** Returns the dictionary page, if any, and the data pages, up to {@code maxCount} in all. Reads only their headers. */
    public List<Page> listPages(long maxCount) {
        List<Page> pages = new ArrayList<>();
        try (PageReader pageReader = new PageReader(readerContext)) {
            pageReader.open(fileHandle, chunk);
            PageHeader dictionaryHeader = chunk.valueCount() == 0 ? null : pageReader.findDictionaryHeader();
            if (dictionaryHeader != null) {
                pages.add(new Page(chunk.pageRange().offset(), dictionaryHeader));
            }
            for (long valueCount = 0; valueCount < chunk.valueCount() && pages.size() < maxCount; ) {
                readerContext.context.checkCancelled();
                PageHeader header = pageReader.readNextDataPageHeader();
                pages.add(new Page(pageReader.getPosition(), header));
                pageReader.skipPage(header);
                valueCount += header.valueCount();
            }
        }
        return pages;
    }

    /** Returns the dictionary entries, or an empty vector if the column chunk has no dictionary page. */
    public FlatVector readDictionary(ColumnDescriptor leaf) {
        FlatVector entries = leaf.type().newVector();
        try (PageReader pageReader = new PageReader(readerContext);
                LeafValuesReader valuesReader = new LeafValuesReader(leaf, leaf.type(), pageReader, readerContext)) {
            pageReader.open(fileHandle, chunk);
            valuesReader.openChunk(fileHandle.getFile().getFooter().writerVersion());
            FlatVector entriesWithNull = chunk.valueCount() == 0 ? null : valuesReader.readDictionary();
            if (entriesWithNull != null) {
                entries.appendRange(entriesWithNull, 0, entriesWithNull.size() - 1);
            }
        }
        return entries;
    }
}

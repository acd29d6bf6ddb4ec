package io.parquetjdbc.catalog.inspect;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.FluentIterable;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.column.BloomFilterSummary;
import io.parquetjdbc.reader.column.ColumnChunkInspector;
import io.parquetjdbc.reader.column.ColumnReaderContext;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.ColumnIndex;
import io.parquetjdbc.reader.format.Encoding;
import io.parquetjdbc.reader.format.OffsetIndex;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.reader.format.Statistics;
import io.parquetjdbc.reader.pruning.StatisticsReader;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.FlatVector;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Produces the rows of each {@link ParquetMetadataFunction} for one file.
 *
 * @param includesBounds whether the query reads {@code stats_min} or {@code stats_max}, which are otherwise null
 * @param rowLimit the maximum number of rows that the query reads
 */
record ParquetMetadataRows(
        String fileName,
        ParquetFile file,
        ChunkSelection selection,
        boolean includesBounds,
        long rowLimit,
        QueryContext context) {
    Iterator<List<@Nullable Object>> createRows(ParquetMetadataFunction function) {
        return switch (function) {
            case FILES ->
                List.of(createRow(
                                fileName,
                                file.getStoredFile().size(),
                                file.getRowCount(),
                                getRowGroups().size(),
                                file.getColumns().size(),
                                file.getStoredFile().size() - 8 - file.getDataEndOffset(),
                                file.getFooter().writerVersion().createdBy()))
                        .iterator();
            case SCHEMA -> createSchemaRows().iterator();
            case ROW_GROUPS ->
                getRowGroups().stream().map(this::createRowGroupRow).iterator();
            case COLUMN_CHUNKS -> createChunkRows(chunk -> Stream.of(chunk.createSummaryRow()));
            case PAGES -> createChunkRows(Chunk::createPageRows);
            case PAGE_INDEX -> createChunkRows(Chunk::createPageIndexRows);
            case DICTIONARY -> createChunkRows(Chunk::createDictionaryRows);
            case BLOOM_FILTERS -> createChunkRows(Chunk::createBloomFilterRows);
            case KV_METADATA ->
                file.getFooter().keyValueMetadata().entrySet().stream()
                        .map(entry -> createRow(fileName, entry.getKey(), entry.getValue()))
                        .iterator();
        };
    }

    private List<RowGroup> getRowGroups() {
        return file.getFooter().rowGroups();
    }

    private List<ColumnDescriptor> getLeaves() {
        return file.getColumns().stream().flatMap(ParquetField::getLeaves).toList();
    }

    private static List<@Nullable Object> createRow(@Nullable Object... values) {
        return Stream.of(values)
                .<@Nullable Object>map(value -> switch (value) {
                    case Integer number -> number.longValue();
                    case Enum<?> constant -> constant.name();
                    case null, default -> value;
                })
                .toList();
    }

    private static @Nullable Long toNullIfNegative(long count) {
        return count < 0 ? null : count;
    }

    private List<List<@Nullable Object>> createSchemaRows() {
        Map<Integer, String> types = getLeaves().stream()
                .collect(Collectors.toMap(
                        ColumnDescriptor::index, leaf -> leaf.type().toString()));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        // The parent path of each remaining element.
        Deque<String> parentPaths = new ArrayDeque<>();
        int leafIndex = 0;
        boolean isRoot = true;
        for (SchemaElement element : file.getFooter().schema()) {
            if (parentPaths.isEmpty() && !isRoot) {
                // Like the reader, ignore the elements after the last field.
                break;
            }
            isRoot = false;
            String parent = parentPaths.poll();
            String path;
            if (parent == null) {
                path = "";
            } else {
                path = parent.isEmpty() ? element.name() : parent + "." + element.name();
            }
            IntStream.range(0, element.childCount()).forEach(child -> parentPaths.push(path));
            boolean isLeaf = element.physicalType() != null;
            if (parent != null) {
                rows.add(createRow(
                        fileName,
                        path,
                        element.name(),
                        element.physicalType(),
                        element.typeLength() > 0 ? element.typeLength() : null,
                        formatRepetition(element),
                        element.getLogicalTypeName(),
                        toNullIfNegative(element.fieldId()),
                        isLeaf ? null : element.childCount(),
                        isLeaf ? types.get(leafIndex++) : null));
            }
        }
        return rows;
    }

    private static String formatRepetition(SchemaElement element) {
        if (element.isRepeated()) {
            return "REPEATED";
        }
        return element.isOptional() ? "OPTIONAL" : "REQUIRED";
    }

    private List<@Nullable Object> createRowGroupRow(RowGroup group) {
        return runWithErrorContext(group, () -> {
            List<ColumnChunk> chunks = IntStream.range(0, group.getColumnChunkCount())
                    .mapToObj(group::getColumnChunk)
                    .toList();
            if (chunks.stream().anyMatch(ColumnChunk::lacksKey)) {
                return createRow(fileName, group.getIndex(), group.getFirstRow(), group.getRowCount(), null, null);
            }
            return createRow(
                    fileName,
                    group.getIndex(),
                    group.getFirstRow(),
                    group.getRowCount(),
                    chunks.stream()
                            .mapToLong(chunk -> chunk.pageRange().length())
                            .sum(),
                    chunks.stream().mapToLong(ColumnChunk::uncompressedSize).sum());
        });
    }

    private <T> T runWithErrorContext(RowGroup group, Supplier<T> action) {
        context.checkCancelled();
        try {
            return action.get();
        } catch (RuntimeException e) {
            throw ParquetException.whileReading(
                    "row group " + group.getIndex() + " of "
                            + file.getStoredFile().location(),
                    e);
        }
    }

    /** Creates rows lazily, since a small dictionary page can contain millions of entries. */
    private Iterator<List<@Nullable Object>> createChunkRows(
            Function<Chunk, Stream<List<@Nullable Object>>> rowFactory) {
        List<ColumnDescriptor> selectedLeaves = selection.selectLeaves(getLeaves(), fileName);
        return FluentIterable.from(selection.selectRowGroups(getRowGroups()))
                .transformAndConcat(group -> FluentIterable.from(selectedLeaves)
                        .transformAndConcat(leaf -> () -> runWithErrorContext(
                                group,
                                () -> wrapWithErrorContext(
                                        group,
                                        rowFactory
                                                .apply(new Chunk(this, group, leaf, group.getColumnChunk(leaf.index())))
                                                .iterator()))))
                .iterator();
    }

    private <T> Iterator<T> wrapWithErrorContext(RowGroup group, Iterator<T> rows) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable T computeNext() {
                return runWithErrorContext(group, () -> rows.hasNext() ? rows.next() : endOfData());
            }
        };
    }

    private record Chunk(ParquetMetadataRows owner, RowGroup group, ColumnDescriptor leaf, ColumnChunk chunk) {
        private List<@Nullable Object> createRow(@Nullable Object... values) {
            return ParquetMetadataRows.createRow(
                    Stream.concat(Stream.of(owner.fileName, group.getIndex(), leaf.path()), Stream.of(values))
                            .toArray());
        }

        private <T extends @Nullable Object> T inspectChunk(Function<ColumnChunkInspector, T> action) {
            try (ParquetFileHandle fileHandle = new ParquetFileHandle(owner.file, new LongAdder(), owner.context);
                    ColumnReaderContext readerContext = new ColumnReaderContext(owner.context, new LongAdder())) {
                return action.apply(new ColumnChunkInspector(fileHandle, chunk, readerContext));
            }
        }

        private @Nullable String formatValue(@Nullable FlatVector values, int rowIndex) {
            Object value = values == null ? null : Values.get(leaf.type(), values, rowIndex);
            return value == null ? null : ValueFormatter.format(leaf.type(), value, ZoneOffset.UTC);
        }

        /** Formats a min or max value as written, whether or not scans trust it. */
        private @Nullable String formatBound(byte @Nullable [] bound) {
            if (!owner.includesBounds) {
                return null;
            }
            return bound != null && bound.length == 0
                    ? ""
                    : formatValue(
                            new StatisticsReader(owner.file.getFooter(), leaf, leaf.type()).decodeBound(bound), 0);
        }

        List<@Nullable Object> createSummaryRow() {
            if (chunk.lacksKey()) {
                // The columns from the codec to has_bloom_filter are unknown.
                return createRow(
                        Arrays.copyOf(new Object[] {leaf.index(), group.getRowCount(), leaf.physicalType()}, 15));
            }
            Statistics statistics = chunk.statistics();
            return createRow(
                    leaf.index(),
                    group.getRowCount(),
                    leaf.physicalType(),
                    chunk.codec(),
                    chunk.encodings().stream().map(Encoding::name).collect(Collectors.joining(", ")),
                    chunk.valueCount(),
                    chunk.pageRange().offset(),
                    chunk.pageRange().length(),
                    chunk.uncompressedSize(),
                    formatBound(statistics.min()),
                    formatBound(statistics.max()),
                    toNullIfNegative(statistics.nullCount()),
                    chunk.columnIndexRange().isPresent(),
                    chunk.offsetIndexRange().isPresent(),
                    chunk.bloomFilterRange().isPresent());
        }

        /** Data pages are numbered from 0, as in the page index. */
        Stream<List<@Nullable Object>> createPageRows() {
            List<ColumnChunkInspector.Page> pages = inspectChunk(inspector -> inspector.listPages(owner.rowLimit));
            int firstId = pages.isEmpty() || pages.get(0).header().type().isDataPage() ? 0 : -1;
            return IntStream.range(0, pages.size()).mapToObj(i -> {
                PageHeader header = pages.get(i).header();
                return createRow(
                        toNullIfNegative((long) firstId + i),
                        header.type(),
                        header.encoding(),
                        header.valueCount(),
                        pages.get(i).offset(),
                        header.compressedSize(),
                        header.uncompressedSize(),
                        header.checksum() >= 0);
            });
        }

        Stream<List<@Nullable Object>> createPageIndexRows() {
            return inspectChunk(inspector -> {
                OffsetIndex offsetIndex = inspector.fileHandle().readOffsetIndex(chunk, group.getRowCount());
                ColumnIndex columnIndex = inspector.fileHandle().readColumnIndex(chunk);
                return offsetIndex == null
                        ? Stream.empty()
                        : IntStream.range(0, offsetIndex.getPageCount()).mapToObj(page -> {
                            long rowCount = offsetIndex.getEndRow(page) - offsetIndex.getFirstRow(page);
                            Statistics pageStatistics =
                                    columnIndex != null && columnIndex.hasPageCount(offsetIndex.getPageCount())
                                            ? columnIndex.getPageStatistics(page, rowCount)
                                            : Statistics.NONE;
                            return createRow(
                                    page,
                                    group.getFirstRow() + offsetIndex.getFirstRow(page),
                                    rowCount,
                                    offsetIndex.getPageOffset(page),
                                    formatBound(pageStatistics.min()),
                                    formatBound(pageStatistics.max()),
                                    toNullIfNegative(pageStatistics.nullCount()),
                                    getPageEndOffset(offsetIndex, page) - offsetIndex.getPageOffset(page));
                        });
            });
        }

        private long getPageEndOffset(OffsetIndex offsetIndex, int page) {
            return page + 1 < offsetIndex.getPageCount()
                    ? offsetIndex.getPageOffset(page + 1)
                    : chunk.pageRange().offset() + chunk.pageRange().length();
        }

        Stream<List<@Nullable Object>> createBloomFilterRows() {
            return Stream.ofNullable(inspectChunk(
                            inspector -> BloomFilterSummary.read(inspector.fileHandle(), chunk, owner.context)))
                    .map(filter -> createRow(
                            chunk.bloomFilterRange().offset(),
                            filter.bitsetBytes(),
                            filter.setBitCount(),
                            filter.falsePositiveRate()));
        }

        Stream<List<@Nullable Object>> createDictionaryRows() {
            FlatVector entries = inspectChunk(inspector -> inspector.readDictionary(leaf));
            return IntStream.range(0, entries.size()).mapToObj(id -> createRow(id, formatValue(entries, id)));
        }
    }
}

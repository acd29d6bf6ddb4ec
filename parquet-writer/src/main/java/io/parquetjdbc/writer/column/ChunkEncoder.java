package io.parquetjdbc.writer.column;

import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.format.Encoding;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.ThriftFields.PageHeaderField;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.writer.codec.Compression;
import io.parquetjdbc.writer.column.LeafValueCollector.LeafValueSet;
import io.parquetjdbc.writer.column.Shredder.ShreddedColumn;
import io.parquetjdbc.writer.encoding.GrowableByteBuffer;
import io.parquetjdbc.writer.encoding.RleEncoder;
import io.parquetjdbc.writer.encoding.ValueEncoder;
import io.parquetjdbc.writer.encoding.ValueEncoding;
import io.parquetjdbc.writer.format.PageSerializer;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.schema.LeafColumn;
import io.parquetjdbc.writer.schema.PhysicalTypeMapping;
import org.jspecify.annotations.Nullable;

/** Encodes column chunks as version 1 data pages, reusing its buffers between chunks. Not thread-safe. */
public final class ChunkEncoder implements AutoCloseable {
    private static final byte[] NO_LEVELS = {};

    /** The number of values encoded as a sample to decide between DELTA_BINARY_PACKED and PLAIN. */
    private static final int DELTA_SAMPLE_SIZE = 2048;

    private final Compression compression;
    private final int pageRows;
    private final QueryContext context;
    private final Shredder shredder = new Shredder();
    private final LeafValueCollector valueCollector = new LeafValueCollector();
    private final ValueEncoder valueEncoder = new ValueEncoder();
    private final UsedDictionaryEntries pageEntries = new UsedDictionaryEntries();
    private final VectorGatherer gatherer = new VectorGatherer();
    private final GrowableByteBuffer body = new GrowableByteBuffer();
    private final PageSerializer serializer;

    /** A leaf column and the options requested for it. */
    public record Request(LeafColumn leaf, ValueEncoding encoding, boolean hasBloomFilter) {}

    public ChunkEncoder(Compression compression, int pageRows, QueryContext context) {
        this.compression = compression;
        this.pageRows = pageRows;
        this.context = context;
        this.serializer = new PageSerializer(compression);
    }

    /** Adds each page of the result to {@code chunkMemory} as it is encoded. {@code cipher} is null for a plaintext chunk. */
    public EncodedChunk encode(
            ColumnBuffer column, Request request, @Nullable ModuleCipher cipher, MemoryReservation chunkMemory) {
        LeafColumn leaf = request.leaf();
        PhysicalTypeMapping mapping = leaf.mapping();
        ShreddedColumn shredded = shredder.shred(column, leaf);
        LeafValueSet values = valueCollector.collectValues(
                shredded, column.getIds() != null, mapping, getDictionaryLimit(request, shredded.valueCount()));
        Encoding encoding =
                values.ids() != null ? Encoding.RLE_DICTIONARY : chooseFallbackEncoding(request, values.vector());
        EncodedChunk chunk = new EncodedChunk(chunkMemory);
        if (values.ids() != null) {
            chunk.addDictionaryPage(encodeDictionaryPage(values.vector(), mapping, cipher));
        }
        ChunkStatistics statistics = new ChunkStatistics(mapping, values, shredded.valueCount());
        int[] lengths =
                values.ids() == null && values.vector() instanceof BytesVector strings ? strings.lengths() : null;
        int width = values.ids() == null ? mapping.width() : Integer.BYTES;
        for (PageRange page = PageRange.BEFORE_FIRST; page.endSlot() < shredded.slotCount(); ) {
            context.checkCancelled();
            page = page.next(shredded, leaf.getMaxDefinitionLevel(), lengths, width, pageRows);
            body.setSize(0);
            writeLevels(shredded.repetitionLevels(), leaf.getMaxRepetitionLevel(), page);
            writeLevels(shredded.definitionLevels(), leaf.getMaxDefinitionLevel(), page);
            writeValues(values, encoding, mapping, page, statistics);
            chunk.addDataPage(serializeDataPage(page, encoding, cipher, chunk.getDataPageCount()), page.firstRow());
        }
        if (request.hasBloomFilter() && mapping.isOrdered() && mapping.physicalType() != PhysicalType.BOOLEAN) {
            chunk.setBloomFilter(BloomFilterBuilder.build(values.vector(), mapping, cipher));
        }
        chunk.buildMetadata(leaf, compression.codec(), encoding, shredded.slotCount(), statistics);
        valueCollector.releaseSources();
        gatherer.releaseSources();
        return chunk;
    }

    /**
     * Returns the maximum dictionary size, or 0 for no dictionary. It is lower for integers that can fall back to
     * DELTA_BINARY_PACKED, where a dictionary needs more repetition to be worthwhile.
     */
    private static int getDictionaryLimit(Request request, int valueCount) {
        PhysicalTypeMapping mapping = request.leaf().mapping();
        return switch (request.encoding()) {
            case AUTOMATIC, DICTIONARY -> {
                boolean canUseDelta = mapping.isInteger() && request.encoding() == ValueEncoding.AUTOMATIC;
                int minValuesPerEntry = canUseDelta ? 8 : 2;
                yield mapping.physicalType() == PhysicalType.BOOLEAN ? 0 : valueCount / minValuesPerEntry;
            }
            default -> 0;
        };
    }

    private Encoding chooseFallbackEncoding(Request request, FlatVector values) {
        PhysicalTypeMapping mapping = request.leaf().mapping();
        boolean isVariableLength = mapping.physicalType() == PhysicalType.BYTE_ARRAY;
        if (values.size() == 0) {
            return Encoding.PLAIN;
        }
        return switch (request.encoding()) {
            case AUTOMATIC -> {
                if (isVariableLength) {
                    yield Encoding.DELTA_LENGTH_BYTE_ARRAY;
                }
                yield mapping.isInteger() && isDeltaEffective(values, mapping)
                        ? Encoding.DELTA_BINARY_PACKED
                        : Encoding.PLAIN;
            }
            case DELTA -> {
                if (isVariableLength) {
                    yield Encoding.DELTA_BYTE_ARRAY;
                }
                yield mapping.isInteger() ? Encoding.DELTA_BINARY_PACKED : Encoding.PLAIN;
            }
            case BYTE_STREAM_SPLIT -> mapping.type().isFloatingPoint() ? Encoding.BYTE_STREAM_SPLIT : Encoding.PLAIN;
            case DICTIONARY, PLAIN -> Encoding.PLAIN;
        };
    }

    /** PLAIN values decode faster and compress better, so DELTA_BINARY_PACKED must be at least 25% smaller. */
    private boolean isDeltaEffective(FlatVector values, PhysicalTypeMapping mapping) {
        int count = Math.min(values.size(), DELTA_SAMPLE_SIZE);
        body.setSize(0);
        valueEncoder.encode(Encoding.DELTA_BINARY_PACKED, values, mapping.width(), 0, count, body);
        return 4 * body.size() <= 3 * count * mapping.width();
    }

    private PageSerializer.SerializedPage encodeDictionaryPage(
            FlatVector entries, PhysicalTypeMapping mapping, @Nullable ModuleCipher cipher) {
        body.setSize(0);
        valueEncoder.encode(Encoding.PLAIN, entries, mapping.width(), 0, entries.size(), body);
        ThriftStruct typeHeader = new ThriftStruct()
                .set(PageHeaderField.NUM_VALUES, entries.size())
                .set(PageHeaderField.ENCODING, Encoding.PLAIN.getCode());
        return serializePage(
                new ThriftStruct()
                        .set(PageHeaderField.TYPE, PageHeaderField.DICTIONARY_PAGE)
                        .set(PageHeaderField.DICTIONARY_PAGE_HEADER, typeHeader),
                cipher,
                0);
    }

    private PageSerializer.SerializedPage serializeDataPage(
            PageRange page, Encoding encoding, @Nullable ModuleCipher cipher, int pageOrdinal) {
        ThriftStruct typeHeader = new ThriftStruct()
                .set(PageHeaderField.NUM_VALUES, page.getSlotCount())
                .set(PageHeaderField.ENCODING, encoding.getCode())
                .set(PageHeaderField.DEFINITION_LEVEL_ENCODING, Encoding.RLE.getCode())
                .set(PageHeaderField.REPETITION_LEVEL_ENCODING, Encoding.RLE.getCode());
        return serializePage(
                new ThriftStruct()
                        .set(PageHeaderField.TYPE, PageHeaderField.DATA_PAGE)
                        .set(PageHeaderField.DATA_PAGE_HEADER, typeHeader),
                cipher,
                pageOrdinal);
    }

    private PageSerializer.SerializedPage serializePage(
            ThriftStruct header, @Nullable ModuleCipher cipher, int pageOrdinal) {
        return cipher == null
                ? serializer.serializePage(header, NO_LEVELS, body.getArray(), body.size())
                : serializer.serializeEncryptedPage(header, body.getArray(), body.size(), cipher, pageOrdinal);
    }

    /** Writes the levels of {@code page}. If {@code levels} is null, every level is {@code maxLevel}. */
    private void writeLevels(int @Nullable [] levels, int maxLevel, PageRange page) {
        if (maxLevel == 0) {
            return;
        }
        body.writeWord(0, Integer.BYTES);
        int start = body.size();
        if (levels == null) {
            RleEncoder.writeRleRun(maxLevel, page.getSlotCount(), RleEncoder.getBitWidth(maxLevel), body);
        } else {
            RleEncoder.encode(levels, page.firstSlot(), page.endSlot(), RleEncoder.getBitWidth(maxLevel), body);
        }
        LittleEndianBytes.setInt(body.getArray(), start - Integer.BYTES, body.size() - start);
    }

    private void writeValues(
            LeafValueSet values,
            Encoding encoding,
            PhysicalTypeMapping mapping,
            PageRange page,
            ChunkStatistics statistics) {
        FlatVector vector = values.vector();
        int[] ids = values.ids();
        int nullCount = page.getSlotCount() - page.getValueCount();
        if (ids == null) {
            statistics.addPage(vector, page.firstValue(), page.endValue(), row -> row, nullCount);
            valueEncoder.encode(encoding, vector, mapping.width(), page.firstValue(), page.endValue(), body);
        } else {
            int usedEntryCount = pageEntries.findUsedEntries(ids, page.firstValue(), page.endValue(), vector.size());
            statistics.addPage(
                    gatherer.gather(vector, pageEntries.getEntryIndexes(), usedEntryCount),
                    0,
                    usedEntryCount,
                    row -> pageEntries.getEntryIndexes()[row],
                    nullCount);
            int bitWidth = Math.max(1, RleEncoder.getBitWidth(vector.size() - 1L));
            body.writeByte(bitWidth);
            RleEncoder.encode(ids, page.firstValue(), page.endValue(), bitWidth, body);
        }
    }

    public long getRetainedBytes() {
        return shredder.getRetainedBytes()
                + valueCollector.getRetainedBytes()
                + pageEntries.getRetainedBytes()
                + gatherer.getRetainedBytes()
                + body.getArray().length
                + serializer.getRetainedBytes();
    }

    @Override
    public void close() {
        serializer.close();
    }
}

package io.parquetjdbc.writer.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.format.Encoding;
import io.parquetjdbc.reader.format.ThriftFields;
import io.parquetjdbc.reader.format.ThriftFields.ColumnMetadataField;
import io.parquetjdbc.reader.format.ThriftFields.PageEncodingStatsField;
import io.parquetjdbc.reader.format.ThriftFields.PageHeaderField;
import io.parquetjdbc.reader.format.ThriftFields.PageLocationField;
import io.parquetjdbc.reader.format.ThriftReader;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.writer.format.ColumnChunkMetadata;
import io.parquetjdbc.writer.format.PageSerializer;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.schema.LeafColumn;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The encoded pages of a column chunk, buffered until the preceding chunks have been written. */
public final class EncodedChunk {
    private final List<byte[]> pages = new ArrayList<>();
    private final List<ThriftStruct> pageLocations = new ArrayList<>();
    private final MemoryReservation memory;
    private long compressedSize;
    private long uncompressedSize;
    private long dictionarySize;
    private @Nullable ColumnChunkMetadata chunkMetadata;
    private byte[] bloomFilter = {};

    EncodedChunk(MemoryReservation memory) {
        this.memory = memory;
    }

    void addDictionaryPage(PageSerializer.SerializedPage page) {
        addPage(page);
        dictionarySize = compressedSize;
    }

    void addDataPage(PageSerializer.SerializedPage page, int firstRow) {
        pageLocations.add(new ThriftStruct()
                .set(PageLocationField.OFFSET, compressedSize)
                .set(PageLocationField.COMPRESSED_PAGE_SIZE, page.bytes().length)
                .set(PageLocationField.FIRST_ROW_INDEX, firstRow));
        addPage(page);
    }

    int getDataPageCount() {
        return pageLocations.size();
    }

    private void addPage(PageSerializer.SerializedPage page) {
        memory.add(HeapSizes.getArrayBytes(page.bytes().length));
        pages.add(page.bytes());
        compressedSize += page.bytes().length;
        uncompressedSize += page.uncompressedSize();
    }

    void setBloomFilter(byte[] filter) {
        memory.add(HeapSizes.getArrayBytes(filter.length));
        bloomFilter = filter;
    }

    /** Builds the chunk's metadata, with offsets relative to its first page. */
    void buildMetadata(LeafColumn leaf, Codec codec, Encoding encoding, int slotCount, ChunkStatistics statistics) {
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE, encoding);
        List<ThriftStruct> encodingStats = new ArrayList<>();
        ThriftStruct metadata = new ThriftStruct();
        if (encoding.usesDictionary()) {
            encodings.add(Encoding.PLAIN);
            encodingStats.add(createEncodingStats(PageHeaderField.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            metadata.set(ColumnMetadataField.DICTIONARY_PAGE_OFFSET, 0);
        }
        encodingStats.add(createEncodingStats(PageHeaderField.DATA_PAGE, encoding, pageLocations.size()));
        metadata.set(ColumnMetadataField.TYPE, leaf.mapping().physicalType().getCode())
                .setIntegers(
                        ColumnMetadataField.ENCODINGS,
                        ThriftReader.I32,
                        encodings.stream().map(Encoding::getCode).toList())
                .setBinaries(
                        ColumnMetadataField.PATH_IN_SCHEMA,
                        leaf.pathInSchema().stream()
                                .map(name -> name.getBytes(UTF_8))
                                .toList())
                .set(ColumnMetadataField.CODEC, codec.code())
                .set(ColumnMetadataField.NUM_VALUES, slotCount)
                .set(ColumnMetadataField.TOTAL_UNCOMPRESSED_SIZE, uncompressedSize)
                .set(ColumnMetadataField.TOTAL_COMPRESSED_SIZE, compressedSize)
                .set(ColumnMetadataField.DATA_PAGE_OFFSET, dictionarySize)
                .set(ColumnMetadataField.STATISTICS, statistics.buildStatistics())
                .setStructs(ColumnMetadataField.ENCODING_STATS, encodingStats);
        chunkMetadata = new ColumnChunkMetadata(
                new ThriftStruct().set(ThriftFields.ColumnChunkField.METADATA, metadata),
                0,
                statistics.buildColumnIndex(),
                new ThriftStruct().setStructs(PageLocationField.PAGE_LOCATIONS, pageLocations));
    }

    private static ThriftStruct createEncodingStats(int pageType, Encoding encoding, int count) {
        return new ThriftStruct()
                .set(PageEncodingStatsField.TYPE, pageType)
                .set(PageEncodingStatsField.ENCODING, encoding.getCode())
                .set(PageEncodingStatsField.COUNT, count);
    }

    /** Appends the pages to {@code file}, and returns the chunk's metadata with absolute offsets. */
    public ColumnChunkMetadata writePages(NewFile file) {
        requireNonNull(chunkMetadata).moveTo(file.size());
        pages.forEach(page -> file.write(page, 0, page.length));
        return chunkMetadata;
    }

    /** Appends the Bloom filter, if there is one. */
    public void writeBloomFilter(NewFile file) {
        if (bloomFilter.length > 0) {
            requireNonNull(chunkMetadata).setBloomFilterRange(file.size(), bloomFilter.length);
            file.write(bloomFilter, 0, bloomFilter.length);
        }
    }
}

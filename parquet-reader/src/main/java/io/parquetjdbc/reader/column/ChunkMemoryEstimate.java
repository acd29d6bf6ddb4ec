package io.parquetjdbc.reader.column;

import io.parquetjdbc.reader.codec.StreamingDecompressor;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.Encoding;
import io.parquetjdbc.reader.format.WriterVersion;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.vector.HeapSizes;

/**
 * The memory for reading a column chunk, estimated from the footer.
 *
 * @param readerBytes the dictionary and one decompressed page
 * @param compressedBytes one compressed page, and its ciphertext if any, for which the columns of a cursor share buffers
 * @param flatBytes all values of the chunk in flat vectors, not counting repetitions of dictionary entries
 * @param hasLargePage whether the chunk has a {@link LargePage} that only one worker should read
 */
public record ChunkMemoryEstimate(long readerBytes, long compressedBytes, double flatBytes, boolean hasLargePage) {
    /** The default page size of most writers. It is assumed if the footer has no page count. */
    private static final long TYPICAL_PAGE_BYTES = 1 << 20;

    /** The buffers of a decompressor and of a decoder. */
    private static final long STREAM_BYTES = 512 << 10;

    /** The objects of a reader, and its buffer for page headers. */
    private static final long READER_OVERHEAD_BYTES = 4 << 10;

    public static ChunkMemoryEstimate of(
            ColumnDescriptor leaf, ColumnChunk chunk, WriterVersion writer, PageLimits limits) {
        double totalBytes = Math.max(1, chunk.uncompressedSize());
        double storedBytes = Math.max(1, chunk.pageRange().length());
        // The casts limit the sizes that a corrupt footer can declare.
        long dictionaryBytes = (int) (totalBytes * Math.min(1, chunk.dictionaryPageLength() / storedBytes));
        double dataBytes = totalBytes - dictionaryBytes;
        double assumedPageBytes = writer.writesSinglePageChunks() ? dataBytes : Math.min(dataBytes, TYPICAL_PAGE_BYTES);
        long pageBytes = (int) (chunk.dataPageCount() > 0 ? dataBytes / chunk.dataPageCount() : assumedPageBytes);
        double compressedFraction = Math.min(1, storedBytes / totalBytes);
        int byteWidth = leaf.physicalType().getByteWidth(leaf.typeLength());
        boolean isNumeric = byteWidth > 0 && leaf.typeLength() == 0;

        long readerBytes = READER_OVERHEAD_BYTES;
        if (limits.streamsDictionary(leaf, chunk, dictionaryBytes)) {
            readerBytes += STREAM_BYTES;
        } else {
            readerBytes +=
                    HeapSizes.getArrayBytes(isNumeric ? dictionaryBytes * Long.BYTES / byteWidth : dictionaryBytes);
        }
        boolean isStreamed = canStreamDataPages(chunk);
        if (limits.isLargePage(pageBytes)) {
            boolean needsInput = !StreamingDecompressor.supportsCodec(chunk.codec());
            readerBytes += isStreamed ? STREAM_BYTES : (long) (pageBytes * (needsInput ? 1 + compressedFraction : 1));
        }
        // Several workers can stream one page of small values, whose processing costs more than decompressing them.
        boolean isDivisible = isStreamed && !PageLimits.hasLargeValues(chunk);
        long bufferedBytes = Math.max(
                limits.isLargePage(pageBytes) ? 0 : pageBytes,
                limits.isLargePage(dictionaryBytes) ? 0 : dictionaryBytes);
        return new ChunkMemoryEstimate(
                readerBytes + HeapSizes.getArrayBytes(bufferedBytes),
                (chunk.isEncrypted() ? 2 : 1) * HeapSizes.getArrayBytes((long) (bufferedBytes * compressedFraction)),
                (isNumeric ? 0 : totalBytes) + (double) Long.BYTES * Math.max(0, chunk.valueCount()),
                limits.isLargePage(dictionaryBytes) || (limits.isLargePage(pageBytes) && !isDivisible));
    }

    private static boolean canStreamDataPages(ColumnChunk chunk) {
        for (Encoding encoding : chunk.encodings()) {
            if (encoding != Encoding.PLAIN
                    && encoding != Encoding.RLE
                    && encoding != Encoding.BIT_PACKED
                    && !encoding.usesDictionary()) {
                return false;
            }
        }
        return StreamingDecompressor.supportsCodec(chunk.codec());
    }
}

package io.parquetjdbc.reader.column;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.codec.DecompressorCache;
import io.parquetjdbc.reader.codec.StreamingDecompressor;
import io.parquetjdbc.reader.crypto.ModuleCipher;
import io.parquetjdbc.reader.encoding.PageInput;
import io.parquetjdbc.reader.encoding.RleDecoder;
import io.parquetjdbc.reader.encoding.StreamedPlainDecoder;
import io.parquetjdbc.reader.encoding.ValueDecoder;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.Codec;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.Encoding;
import io.parquetjdbc.reader.format.EncryptedPages;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.vector.LittleEndianBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the pages of a column chunk sequentially. Its buffers are reused across column chunks. */
final class PageReader implements AutoCloseable {
    private static final int MAX_HEADER_BYTES = 16 << 20;
    /** The extra bytes that each read fetches, so that it includes the next header or several small pages. */
    private static final int READ_AHEAD_BYTES = 2 << 10;

    private final ColumnReaderContext readerContext;

    /** File bytes: headers, uncompressed pages and small compressed pages. */
    private final PageBuffer window;

    private final PageBuffer decompressedBuffer;

    /** The arrays of the loaded page, if it is a {@link LargePage}. */
    private final MemoryReservation largePageMemory;

    private @Nullable StreamingDecompressor pageStream;
    private @Nullable OpenChunk currentChunk;
    private @Nullable ModuleCipher cipher;
    private long position;

    /** The number of data pages before {@code position}. */
    private int pageOrdinal;

    private long windowStart;
    private int windowLength;
    private @Nullable PageHeader dictionaryHeader;
    private boolean isFirstHeaderRead;

    /** The levels of a V2 page, which are empty for another type, and the page's remaining bytes after decompression. */
    private record PageBytes(PageInput levels, PageInput body) {}

    private record OpenChunk(ParquetFileHandle fileHandle, ColumnChunk metadata, long start, long end) {}

    /**
     * The levels and values of a data page, valid until another page is loaded. A level decoder is null if the maximum
     * level is 0.
     *
     * @param streamedValues the decoder of a page that is streamed, whose {@code values} are empty
     */
    record DataPage(
            @Nullable RleDecoder repetitionLevels,
            @Nullable RleDecoder definitionLevels,
            PageInput values,
            @Nullable ValueDecoder streamedValues) {}

    PageReader(ColumnReaderContext readerContext) {
        this.readerContext = readerContext;
        this.window = new PageBuffer(readerContext.pageBuffers, readerContext.context);
        this.decompressedBuffer = new PageBuffer(readerContext.pageBuffers, readerContext.context);
        this.largePageMemory = readerContext.context.reserve("read a page");
    }

    void open(ParquetFileHandle fileHandle, ColumnChunk chunk) {
        cipher = chunk.findCipher();
        if (chunk.isExternal()) {
            throw ParquetException.unsupported(
                    "the column is stored in another file, and external column chunks are not supported");
        }
        position = chunk.pageRange().offset();
        pageOrdinal = 0;
        currentChunk = new OpenChunk(
                fileHandle, chunk, position, position + chunk.pageRange().length());
        releaseLargePage();
        windowLength = 0;
        dictionaryHeader = null;
        isFirstHeaderRead = false;
    }

    private OpenChunk getCurrentChunk() {
        return requireNonNull(currentChunk);
    }

    ColumnChunk getChunk() {
        return getCurrentChunk().metadata();
    }

    /** Returns the file offset of the page whose header was read last. */
    long getPosition() {
        return position;
    }

    /** Moves to the data page at {@code offset}, which is entry {@code pageIndex} of the offset index. */
    void seek(long offset, int pageIndex) {
        pageOrdinal = pageIndex;
        position = offset;
    }

    /** Returns the header of the next data page. The caller must then call {@link #skipPage} or {@link #loadDataPage}. */
    PageHeader readNextDataPageHeader() {
        while (true) {
            PageHeader header = readHeaderAt(position);
            if (header.type().isDataPage()) {
                return header;
            }
            skipPage(header);
        }
    }

    void skipPage(PageHeader header) {
        position += (long) header.headerSize() + header.compressedSize();
        pageOrdinal += header.type().isDataPage() ? 1 : 0;
    }

    private PageHeader readHeaderAt(long offset) {
        // Old writers understate the length of a column chunk, so the only reliable limit is the start of the footer.
        long remainingBytes = getCurrentChunk().fileHandle().getFile().getDataEndOffset() - offset;
        // A read past the chunk would cost a remote file another request.
        long chunkBytes = getCurrentChunk().end() - offset;
        long firstLength = chunkBytes > 0 ? Math.min(chunkBytes, 64) : 64;
        for (long length = Math.min(remainingBytes, firstLength);
                length > 0;
                length = Math.min(remainingBytes, 4 * length)) {
            int start = fetchRange(offset, (int) length);
            boolean isFirstPage = offset == getCurrentChunk().start();
            PageHeader header = cipher == null
                    ? PageHeader.tryParse(window.getBytes(), start, windowLength)
                    : EncryptedPages.tryParseHeader(
                            cipher, isFirstPage ? 0 : pageOrdinal, isFirstPage, window.getBytes(), start, windowLength);
            if (header != null) {
                if (isFirstPage) {
                    dictionaryHeader = header.type() == PageHeader.Type.DICTIONARY ? header : null;
                    isFirstHeaderRead = true;
                }
                return header;
            } else if (length == remainingBytes || length >= MAX_HEADER_BYTES) {
                break;
            }
        }
        throw ParquetException.corrupt("expected another page at offset " + offset
                + ", but found no complete page header before the end of the file's data at offset "
                + getCurrentChunk().fileHandle().getFile().getDataEndOffset());
    }

    /** Returns the header of the dictionary page, or null if there is none. May invalidate the loaded page. */
    @Nullable
    PageHeader findDictionaryHeader() {
        if (!isFirstHeaderRead) {
            readHeaderAt(getCurrentChunk().start());
        }
        return dictionaryHeader;
    }

    /** Returns the decompressed dictionary page. Invalidates the loaded page. */
    PageInput loadDictionaryPage(PageHeader header) {
        releaseLargePage();
        return isLargePage(header)
                ? getLargeDictionaryPage(header).readBody(largePageMemory)
                : loadBufferedPage(header, getCurrentChunk().start(), 0).body();
    }

    /** Returns the dictionary page for a caller that streams it or keeps its array. */
    LargePage getLargeDictionaryPage(PageHeader header) {
        return createLargePage(header, getCurrentChunk().start(), 0);
    }

    boolean isLargePage(PageHeader header) {
        return readerContext.pageLimits.isLargePage(Math.max(header.compressedSize(), header.uncompressedSize()));
    }

    private LargePage createLargePage(PageHeader header, long headerOffset, int ordinal) {
        return new LargePage(
                getCurrentChunk().fileHandle(), header, headerOffset, cipher, ordinal, getCodec(header), readerContext);
    }

    /** Returns the codec of the page's bytes after its V2 levels. An empty section must not be passed to a codec. */
    private Codec getCodec(PageHeader header) {
        boolean isCompressed = header.type() != PageHeader.Type.DATA_V2
                || header.isCompressed()
                || getCurrentChunk()
                        .fileHandle()
                        .getFile()
                        .getFooter()
                        .writerVersion()
                        .alwaysCompressesPages();
        return isCompressed && Math.min(header.compressedSize(), header.uncompressedSize()) > header.getLevelBytes()
                ? getChunk().codec()
                : Codec.UNCOMPRESSED;
    }

    DataPage loadDataPage(PageHeader header, ColumnDescriptor leaf) {
        readerContext.context.checkCancelled();
        readerContext.dataPagesRead.increment();
        releaseLargePage();
        long headerOffset = position;
        int ordinal = pageOrdinal;
        skipPage(header);
        if (!isLargePage(header)) {
            return createDataPage(header, leaf, loadBufferedPage(header, headerOffset, ordinal), null);
        }
        decompressedBuffer.release();
        LargePage page = createLargePage(header, headerOffset, ordinal);
        PageInput levels = page.readLevels(largePageMemory);
        if (!canStream(header, leaf)) {
            return createDataPage(header, leaf, new PageBytes(levels, page.readBody(largePageMemory)), null);
        }
        StreamingDecompressor stream = page.openBody();
        pageStream = stream;
        largePageMemory.add(StreamedPlainDecoder.getWindowBytes(leaf.typeLength()));
        ValueDecoder values = new StreamedPlainDecoder(stream, leaf.physicalType(), leaf.typeLength());
        PageInput noBytes = PageInput.copyOf(new byte[0]);
        if (header.type() == PageHeader.Type.DATA_V2) {
            return createDataPage(header, leaf, new PageBytes(levels, noBytes), values);
        }
        RleDecoder repetitionLevels = readStreamedLevels(page, stream, leaf.maxRepetitionLevel());
        return new DataPage(
                repetitionLevels, readStreamedLevels(page, stream, leaf.maxDefinitionLevel()), noBytes, values);
    }

    private boolean canStream(PageHeader header, ColumnDescriptor leaf) {
        return header.encoding() == Encoding.PLAIN
                && leaf.physicalType() != PhysicalType.BOOLEAN
                && (leaf.maxRepetitionLevel() == 0 || header.repetitionLevelEncoding() == Encoding.RLE)
                && (leaf.maxDefinitionLevel() == 0 || header.definitionLevelEncoding() == Encoding.RLE)
                && StreamingDecompressor.supportsCodec(getCodec(header));
    }

    private @Nullable RleDecoder readStreamedLevels(LargePage page, StreamingDecompressor stream, int maxLevel) {
        if (maxLevel == 0) {
            return null;
        }
        byte[] lengthBytes = new byte[Integer.BYTES];
        stream.readBytes(lengthBytes, 0, Integer.BYTES);
        int length = LittleEndianBytes.getInt(lengthBytes, 0);
        stream.checkRemaining(length);
        byte[] levels = page.allocateArray(length, largePageMemory);
        stream.readBytes(levels, 0, length);
        return createLevelDecoder(new PageInput(levels, 0, length), maxLevel);
    }

    private static DataPage createDataPage(
            PageHeader header, ColumnDescriptor leaf, PageBytes bytes, @Nullable ValueDecoder streamedValues) {
        if (header.type() == PageHeader.Type.DATA_V1) {
            return new DataPage(
                    createLevelDecoder(
                            bytes.body(), header.repetitionLevelEncoding(), leaf.maxRepetitionLevel(), header),
                    createLevelDecoder(
                            bytes.body(), header.definitionLevelEncoding(), leaf.maxDefinitionLevel(), header),
                    bytes.body(),
                    streamedValues);
        }
        return new DataPage(
                createLevelDecoder(
                        bytes.levels().readSlice(header.repetitionLevelsByteLength()), leaf.maxRepetitionLevel()),
                createLevelDecoder(
                        bytes.levels().readSlice(header.definitionLevelsByteLength()), leaf.maxDefinitionLevel()),
                bytes.body(),
                streamedValues);
    }

    private static @Nullable RleDecoder createLevelDecoder(
            PageInput body, Encoding encoding, int maxLevel, PageHeader header) {
        if (maxLevel == 0) {
            return null;
        }
        return switch (encoding) {
            case RLE -> createLevelDecoder(body.readLengthPrefixedSlice(), maxLevel);
            case BIT_PACKED -> RleDecoder.ofLegacyLevels(body, computeBitWidth(maxLevel), header.valueCount());
            default -> throw ParquetException.unsupported("the encoding " + encoding + " is not supported for levels");
        };
    }

    private static @Nullable RleDecoder createLevelDecoder(PageInput bytes, int maxLevel) {
        return maxLevel == 0 ? null : new RleDecoder(bytes, computeBitWidth(maxLevel));
    }

    private static int computeBitWidth(int maxLevel) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    private PageBytes loadBufferedPage(PageHeader header, long headerOffset, int ordinal) {
        Codec codec = getCodec(header);
        long offset = headerOffset + header.headerSize();
        int levelBytes = header.getLevelBytes();
        int compressedSize = header.compressedSize() - levelBytes;
        int uncompressedSize = header.uncompressedSize() - levelBytes;
        byte[] input;
        int start = 0;
        if ((codec == Codec.UNCOMPRESSED && cipher == null) || header.compressedSize() <= READ_AHEAD_BYTES) {
            start = fetchRange(offset, header.compressedSize());
            input = window.getBytes();
        } else {
            input = fetchCompressedPage(offset, header.compressedSize());
        }
        header.verifyChecksum(input, start, headerOffset);
        if (cipher != null) {
            // An uncompressed page is decoded from the plaintext, so it cannot stay in a buffer that all columns share.
            byte[] plaintext = (codec == Codec.UNCOMPRESSED ? decompressedBuffer : readerContext.decryptedBuffer)
                    .ensureCapacity(header.compressedSize());
            compressedSize = EncryptedPages.decryptPage(cipher, header, ordinal, input, start, plaintext) - levelBytes;
            input = plaintext;
            start = 0;
        }
        int bodyStart = start + levelBytes;
        if (codec == Codec.UNCOMPRESSED) {
            return new PageBytes(
                    new PageInput(input, start, bodyStart),
                    new PageInput(input, bodyStart, bodyStart + (uncompressedSize == 0 ? 0 : compressedSize)));
        }
        int levelStart = (int) DecompressorCache.getOutputCapacity(uncompressedSize);
        byte[] output = decompressedBuffer.ensureCapacity((long) levelStart + levelBytes);
        readerContext.decompressors.decompress(codec, input, bodyStart, compressedSize, output, uncompressedSize);
        System.arraycopy(input, start, output, levelStart, levelBytes);
        return new PageBytes(
                new PageInput(output, levelStart, levelStart + levelBytes), new PageInput(output, 0, uncompressedSize));
    }

    /** Reads a page to the start of the buffer that all columns share, and moves the bytes after it to {@code window}. */
    private byte[] fetchCompressedPage(long offset, int length) {
        int filledLength = fillBuffer(readerContext.compressedBuffer, offset, length);
        byte[] bytes = readerContext.compressedBuffer.getBytes();
        System.arraycopy(bytes, length, window.ensureCapacity(filledLength - length), 0, filledLength - length);
        windowStart = offset + length;
        windowLength = filledLength - length;
        return bytes;
    }

    /**
     * Ensures that {@code window} contains {@code length} bytes at file offset {@code offset}, and returns their start
     * index.
     */
    private int fetchRange(long offset, int length) {
        long start = offset - windowStart;
        if (start >= 0 && start + length <= windowLength) {
            return (int) start;
        }
        windowLength = fillBuffer(window, offset, length);
        windowStart = offset;
        return 0;
    }

    /**
     * Fills the start of {@code buffer} with at least {@code length} bytes from file offset {@code offset}, and returns their count.
     * It consumes the contents of {@code window}, so that they are not read twice.
     */
    private int fillBuffer(PageBuffer buffer, long offset, int length) {
        ParquetFileHandle fileHandle = getCurrentChunk().fileHandle();
        fileHandle.getFile().checkDataRange("the page", offset, length);
        long bytesAfterRange =
                Math.min(getCurrentChunk().end(), fileHandle.getFile().getDataEndOffset()) - offset - length;
        int filledLength = length + Math.clamp(bytesAfterRange, 0, READ_AHEAD_BYTES);
        long start = offset - windowStart;
        byte[] bufferedBytes = start >= 0 && start < windowLength
                ? Arrays.copyOfRange(window.getBytes(), (int) start, (int) Math.min(windowLength, start + filledLength))
                : new byte[0];
        windowLength = 0;
        byte[] target = buffer.ensureCapacity(filledLength);
        System.arraycopy(bufferedBytes, 0, target, 0, bufferedBytes.length);
        if (bufferedBytes.length < filledLength) {
            fileHandle.read(
                    offset + bufferedBytes.length, target, bufferedBytes.length, filledLength - bufferedBytes.length);
        }
        return filledLength;
    }

    /** The caller must have dropped its references to the loaded page. */
    private void releaseLargePage() {
        largePageMemory.close();
        if (pageStream != null) {
            pageStream.close();
            pageStream = null;
        }
    }

    @Override
    public void close() {
        window.release();
        decompressedBuffer.release();
        windowLength = 0;
        releaseLargePage();
    }
}

package io.parquetjdbc.reader.column;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.encoding.RleDecoder;
import io.parquetjdbc.reader.file.ParquetFileHandle;
import io.parquetjdbc.reader.format.ColumnChunk;
import io.parquetjdbc.reader.format.PageHeader;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the levels and the non-null values of the selected rows from one leaf of a nested column. */
final class NestedLeafReader implements AutoCloseable {
    private static final int MAX_WINDOW_SIZE = 2048;
    private static final int MIN_BLOCK_LEVELS = 32;

    /**
     * Only very long lists produce more levels per batch. Memory for their vectors is reserved before they are
     * allocated.
     */
    private static final int MAX_UNRESERVED_LEVELS = 1 << 20;

    private final ColumnDescriptor leaf;
    private final PageReader pageReader;
    private final LeafValuesReader valuesReader;
    private final PageLocator pageLocator = new PageLocator();
    private final MemoryReservation memory;
    private final QueryContext context;
    private final int[] windowRepetitionLevels = new int[MAX_WINDOW_SIZE];
    private final int[] windowDefinitionLevels = new int[MAX_WINDOW_SIZE];
    private PageReader.@Nullable DataPage page;
    private int windowPosition;
    private int windowSize;
    private int remainingPageValueCount;
    private long remainingChunkValueCount;

    /** Set by a seek through the offset index, whose presence also guarantees that no row spans two pages. */
    private boolean hasUsedOffsetIndex;

    private boolean pageDependsOnPrevious;

    /** The number of rows whose first level has been consumed. */
    private long startedRowCount;

    int[] repetitionLevels = {};
    int[] definitionLevels = {};

    /** The levels of the current batch. They are the first of {@code bufferedLevelCount}. */
    int levelCount;

    /** More rows are buffered than the batch has if another leaf has ended the batch earlier. */
    private int bufferedRowCount;

    private int bufferedLevelCount;

    /** The entries of all rows that were buffered together, once a batch has taken only some of them. */
    private @Nullable FlatVector bufferedEntries;

    private @Nullable FlatVector batchEntries;
    private int firstEntryIndex;
    private int nonNullCount;
    private byte[] nullFlags = {};

    NestedLeafReader(ColumnDescriptor leaf, DataType type, ColumnReaderContext readerContext) {
        this.leaf = leaf;
        this.context = readerContext.context;
        this.pageReader = new PageReader(readerContext);
        this.valuesReader = new LeafValuesReader(leaf, type, pageReader, readerContext);
        this.memory = readerContext.context.reserve("decode a nested column");
    }

    void open(ParquetFileHandle fileHandle, RowGroup rowGroup) {
        ColumnChunk chunk = rowGroup.getColumnChunk(leaf.index());
        pageReader.open(fileHandle, chunk);
        valuesReader.openChunk(fileHandle.getFile().getFooter().writerVersion());
        pageLocator.open(fileHandle, chunk, rowGroup.getRowCount());
        pageDependsOnPrevious = fileHandle.getFile().getFooter().writerVersion().carriesPrefixAcrossPages();
        remainingChunkValueCount = leaf.maxRepetitionLevel() == 0 ? rowGroup.getRowCount() : chunk.valueCount();
        windowPosition = 0;
        windowSize = 0;
        remainingPageValueCount = 0;
        startedRowCount = 0;
        hasUsedOffsetIndex = false;
        bufferedRowCount = 0;
        page = null;
    }

    /**
     * Buffers the first of {@code rows} that reach a flat size of about {@code maxBytes}, unless earlier calls left some of them
     * buffered, and returns their count. The caller must then call {@link #takeRows}.
     */
    int bufferRows(RowSelection rows, long maxBytes) {
        if (bufferedRowCount > 0) {
            bufferedLevelCount -= levelCount;
            System.arraycopy(repetitionLevels, levelCount, repetitionLevels, 0, bufferedLevelCount);
            System.arraycopy(definitionLevels, levelCount, definitionLevels, 0, bufferedLevelCount);
            return Math.min(bufferedRowCount, rows.count());
        }
        bufferedLevelCount = 0;
        bufferedEntries = null;
        nonNullCount = 0;
        valuesReader.startBatch();
        for (int runStart = 0, runEnd; runStart < rows.count() && getBatchBytes() <= maxBytes; runStart = runEnd) {
            runEnd = rows.findRunEnd(runStart);
            long firstRow = rows.getRow(runStart);
            seekToPage(firstRow);
            advanceToRow(firstRow, false, Long.MAX_VALUE);
            advanceToRow(firstRow + (runEnd - runStart), true, maxBytes);
            bufferedRowCount += (int) (startedRowCount - firstRow);
        }
        return bufferedRowCount;
    }

    /** Makes the first {@code rowCount} buffered rows the current batch. */
    void takeRows(int rowCount) {
        bufferedRowCount -= rowCount;
        levelCount = bufferedLevelCount;
        if (bufferedRowCount > 0) {
            levelCount = 0;
            for (int remainingRowCount = rowCount;
                    remainingRowCount > 0 || repetitionLevels[levelCount] != 0;
                    levelCount++) {
                remainingRowCount -= repetitionLevels[levelCount] == 0 ? 1 : 0;
            }
        }
    }

    /** Returns an upper bound of the flat size of the buffered rows. */
    long getBatchBytes() {
        return valuesReader.getBatchBytes() + (long) Long.BYTES * bufferedLevelCount;
    }

    private void seekToPage(long targetRow) {
        long pageFirstRow = pageDependsOnPrevious
                ? startedRowCount
                : pageLocator.seekToPage(startedRowCount, targetRow, pageReader);
        if (pageFirstRow > startedRowCount) {
            startedRowCount = pageFirstRow;
            windowPosition = windowSize;
            remainingPageValueCount = 0;
            hasUsedOffsetIndex = true;
        }
    }

    /**
     * Consumes the levels and values before {@code targetRow}, and buffers them if {@code isSelected}. It stops at the end of an
     * earlier row if the buffered rows exceed {@code maxBytes}.
     */
    private void advanceToRow(long targetRow, boolean isSelected, long maxBytes) {
        long endRow = targetRow;
        while (windowPosition < windowSize || fillWindow(endRow, isSelected)) {
            int limit = windowSize;
            if (isSelected && getBatchBytes() <= maxBytes) {
                limit = windowPosition + valuesReader.countValuesWithin(windowSize - windowPosition, maxBytes);
            }
            int end = windowPosition;
            int windowNonNullCount = 0;
            long remainingRowCount = endRow - startedRowCount;
            // A block of at most remainingRowCount levels cannot pass endRow, so it is counted without a branch for
            // each level.
            while (Math.min(remainingRowCount, limit - end) >= MIN_BLOCK_LEVELS) {
                int blockEnd = end + (int) Math.min(remainingRowCount, limit - end);
                remainingRowCount -= countLevels(windowRepetitionLevels, end, blockEnd, 0);
                windowNonNullCount += countLevels(windowDefinitionLevels, end, blockEnd, leaf.maxDefinitionLevel());
                end = blockEnd;
            }
            for (; end < limit && (remainingRowCount > 0 || windowRepetitionLevels[end] != 0); end++) {
                remainingRowCount -= windowRepetitionLevels[end] == 0 ? 1 : 0;
                windowNonNullCount += windowDefinitionLevels[end] == leaf.maxDefinitionLevel() ? 1 : 0;
            }
            startedRowCount = endRow - remainingRowCount;
            if (isSelected) {
                appendLevels(end - windowPosition);
                valuesReader.read(windowNonNullCount);
                nonNullCount += windowNonNullCount;
                endRow = getBatchBytes() > maxBytes ? startedRowCount : endRow;
            } else {
                valuesReader.skip(windowNonNullCount);
            }
            windowPosition = end;
            if (end < limit) {
                return;
            }
        }
    }

    /** Returns how many of {@code levels} from {@code start} to {@code end} equal {@code level}. */
    private static int countLevels(int[] levels, int start, int end, int level) {
        int count = 0;
        for (int i = start; i < end; i++) {
            count += ((levels[i] ^ level) - 1) >>> 31;
        }
        return count;
    }

    private void appendLevels(int count) {
        if (definitionLevels.length - bufferedLevelCount < count) {
            int length = Math.toIntExact(Math.max((long) bufferedLevelCount + count, definitionLevels.length * 3L / 2));
            long vectorBytes =
                    2L * Long.BYTES * (leaf.maxDefinitionLevel() + 2) * Math.max(0, length - MAX_UNRESERVED_LEVELS);
            memory.resize((2L * Integer.BYTES + 1) * length + vectorBytes);
            repetitionLevels = Arrays.copyOf(repetitionLevels, length);
            definitionLevels = Arrays.copyOf(definitionLevels, length);
            nullFlags = new byte[length];
        }
        System.arraycopy(windowRepetitionLevels, windowPosition, repetitionLevels, bufferedLevelCount, count);
        System.arraycopy(windowDefinitionLevels, windowPosition, definitionLevels, bufferedLevelCount, count);
        bufferedLevelCount += count;
    }

    /**
     * Decodes the next window of levels. Returns false if all rows before {@code endRow} are known to be complete.
     */
    private boolean fillWindow(long endRow, boolean isSelected) {
        context.checkCancelled();
        boolean isRepeated = leaf.maxRepetitionLevel() > 0;
        while (remainingPageValueCount == 0) {
            if (startedRowCount == endRow && (hasUsedOffsetIndex || remainingChunkValueCount <= 0 || !isRepeated)) {
                return false;
            }
            valuesReader.releasePage();
            page = null;
            PageHeader header = pageReader.readNextDataPageHeader();
            remainingChunkValueCount -= header.valueCount();
            if (!isSelected
                    && !isRepeated
                    && !pageDependsOnPrevious
                    && startedRowCount + header.valueCount() <= endRow) {
                pageReader.skipPage(header);
                startedRowCount += header.valueCount();
            } else {
                page = valuesReader.loadPage(header);
                remainingPageValueCount = header.valueCount();
            }
        }
        windowPosition = 0;
        windowSize = Math.min(MAX_WINDOW_SIZE, remainingPageValueCount);
        remainingPageValueCount -= windowSize;
        decodeLevels(
                "repetition",
                requireNonNull(page).repetitionLevels(),
                leaf.maxRepetitionLevel(),
                windowRepetitionLevels);
        decodeLevels("definition", page.definitionLevels(), leaf.maxDefinitionLevel(), windowDefinitionLevels);
        return true;
    }

    private void decodeLevels(String levelKind, @Nullable RleDecoder levels, int maxLevel, int[] window) {
        if (levels != null && !levels.readAndCheckBelow(maxLevel + 1, window, 0, windowSize)) {
            throw ParquetException.corrupt(
                    levelKind + " level " + RleDecoder.findOutOfRange(maxLevel + 1, window, 0, windowSize)
                            + " exceeds the maximum " + maxLevel + " of " + leaf.path());
        }
    }

    /**
     * Returns a value or a null for each definition level of at least {@code entryDefinitionLevel}, the level at which
     * the enclosing list has an entry.
     */
    FlatVector assembleValues(int entryDefinitionLevel) {
        if (bufferedEntries == null) {
            FlatVector entries = assembleBufferedValues(entryDefinitionLevel);
            if (bufferedRowCount == 0) {
                return entries;
            }
            bufferedEntries = entries;
            firstEntryIndex = 0;
        }
        int count = 0;
        for (int i = 0; i < levelCount; i++) {
            count += definitionLevels[i] >= entryDefinitionLevel ? 1 : 0;
        }
        if (batchEntries == null) {
            batchEntries = bufferedEntries.newFlat();
        }
        batchEntries.gather(
                bufferedEntries,
                IntStream.range(firstEntryIndex, firstEntryIndex + count).toArray(),
                count);
        firstEntryIndex += count;
        return batchEntries;
    }

    private FlatVector assembleBufferedValues(int entryDefinitionLevel) {
        int count = 0;
        for (int i = 0; i < bufferedLevelCount; i++) {
            nullFlags[count] = (byte) ((definitionLevels[i] - leaf.maxDefinitionLevel()) >>> 31);
            count += ~(definitionLevels[i] - entryDefinitionLevel) >>> 31;
        }
        return (count == nonNullCount ? valuesReader.finishBatch() : valuesReader.finishBatch(nullFlags, count)).flat();
    }

    @Override
    public void close() {
        pageReader.close();
        valuesReader.close();
        memory.close();
    }
}

package io.parquetjdbc.text.csv;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.vector.LittleEndianBytes;

/**
 * Divides a file into splits that begin at record boundaries.
 *
 * <p>Whether a line break is inside quotes depends on all preceding bytes, so no heuristic is used: each offset is computed from the previous one, by a quote-to-quote scan that is many times faster than parsing.
 */
final class CsvSplitFinder {
    private static final long LOW_BIT_MASK = 0x0101010101010101L;
    private static final int UTF8_BOM = 0xBFBBEF;

    private final CsvFileLayout layout;
    private final QueryContext context;
    private final long fileSize;
    private final long splitBytes;
    private final long[] splitOffsets;
    private int computedOffsetCount = 1;

    CsvSplitFinder(CsvFileLayout layout, long splitBytes, QueryContext context) {
        this.layout = layout;
        this.context = context;
        this.splitBytes = splitBytes;
        fileSize = layout.file().storedFile().size();
        boolean isSplittable = context.threads() > 1 && layout.dialect().canSplit(layout.file());
        splitOffsets = new long[isSplittable ? Math.toIntExact(Math.max(1, fileSize / splitBytes)) : 1];
    }

    int getSplitCount() {
        return splitOffsets.length;
    }

    /** Returns the byte offset at which split {@code splitIndex} begins and the previous one ends. A split is empty if one record spans it. */
    synchronized long getSplitOffset(int splitIndex) {
        if (splitIndex == splitOffsets.length) {
            return fileSize;
        }
        for (; computedOffsetCount <= splitIndex; computedOffsetCount++) {
            long previous = splitOffsets[computedOffsetCount - 1];
            long target = computedOffsetCount * splitBytes;
            if (previous > target) {
                splitOffsets[computedOffsetCount] = previous;
            } else {
                splitOffsets[computedOffsetCount] =
                        findRecordStartAfter(previous == 0 ? findFirstRowOffset() : previous, target);
            }
        }
        return splitOffsets[splitIndex];
    }

    /** Skips the lines before the first row regardless of quotes, as the parser does. */
    private long findFirstRowOffset() {
        try (FileRangeInputStream bytes =
                new FileRangeInputStream(layout.file().storedFile(), 0, fileSize, TextFile.READ_AHEAD_BYTES, context)) {
            if (layout.skippedLineCount() == 0) {
                return LittleEndianBytes.getPartial(bytes.getBuffer(), 0, Math.min(3, bytes.fillBuffer())) == UTF8_BOM
                        ? 3
                        : 0;
            }
            long position = 0;
            for (int lineCount = 0, previous = 0;
                    lineCount < layout.skippedLineCount() && position < fileSize;
                    position++) {
                int current = bytes.read();
                lineCount += LineCounter.isLineEnd(previous, current) ? 1 : 0;
                previous = current;
            }
            return position;
        }
    }

    /** Returns the first record boundary after {@code target}, scanning from the boundary {@code start}. */
    private long findRecordStartAfter(long start, long target) {
        byte quote = (byte) layout.dialect().quote();
        boolean hasQuotes = layout.dialect().quote() != CsvDialect.NONE;
        byte delimiter = (byte) layout.dialect().delimiter().charAt(0);
        boolean inQuotes = false;
        long closingQuoteOffset = -2;
        byte lastByte = '\n';
        try (FileRangeInputStream range = new FileRangeInputStream(
                layout.file().storedFile(), start, fileSize, TextFile.READ_AHEAD_BYTES, context)) {
            byte[] bytes = range.getBuffer();
            long bufferOffset = start;
            for (int count = range.fillBuffer();
                    count > 0;
                    bufferOffset += count, lastByte = bytes[count - 1], count = range.fillBuffer()) {
                if (closingQuoteOffset == bufferOffset - 1 && isIgnoredQuoteError(bytes[0])) {
                    return fileSize;
                }
                int searchLimit = (int) Math.max(0, Math.min(count, target - bufferOffset));
                for (int i = indexOf(bytes, 0, searchLimit, quote);
                        i < count;
                        i = indexOf(bytes, i + 1, searchLimit, quote)) {
                    if (bytes[i] == '\n' && !inQuotes) {
                        return bufferOffset + i + 1;
                    } else if (bytes[i] == quote && inQuotes) {
                        if (i + 1 < count && isIgnoredQuoteError(bytes[i + 1])) {
                            return fileSize;
                        }
                        inQuotes = false;
                        closingQuoteOffset = bufferOffset + i;
                    } else if (bytes[i] == quote && hasQuotes) {
                        // A quote in the middle of a field is a literal character.
                        byte previousByte = i == 0 ? lastByte : bytes[i - 1];
                        inQuotes = previousByte == delimiter
                                || previousByte == '\n'
                                || previousByte == '\r'
                                || closingQuoteOffset == bufferOffset + i - 1;
                    }
                }
            }
        }
        return fileSize;
    }

    /** Whether {@code nextByte} after a closing quote makes the parser restart on an earlier line. Only the parser can find later boundaries then. */
    private boolean isIgnoredQuoteError(byte nextByte) {
        CsvDialect dialect = layout.dialect();
        return dialect.ignoresErrors()
                && nextByte != dialect.delimiter().charAt(0)
                && nextByte != dialect.quote()
                && nextByte != '\n'
                && nextByte != '\r';
    }

    /** Returns the index of {@code value} in {@code [from, to)}, or {@code max(from, to)} if it is absent. */
    private static int indexOf(byte[] bytes, int from, int to, byte value) {
        long pattern = LOW_BIT_MASK * (value & 0xFF);
        int i = from;
        for (; i < to - Long.BYTES; i += Long.BYTES) {
            long word = LittleEndianBytes.getLong(bytes, i) ^ pattern;
            long matches = (word - LOW_BIT_MASK) & ~word & (LOW_BIT_MASK << 7);
            if (matches != 0) {
                return i + (Long.numberOfTrailingZeros(matches) >>> 3);
            }
        }
        while (i < to && bytes[i] != value) {
            i++;
        }
        return i;
    }
}

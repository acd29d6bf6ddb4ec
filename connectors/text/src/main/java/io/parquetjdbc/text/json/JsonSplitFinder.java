package io.parquetjdbc.text.json;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Divides a file into splits that begin where a record ends. Thread-safe.
 *
 * <p>JSON has no line feed inside a string, so in a file of lines each line feed is a boundary. In the other layouts a
 * boundary depends on all preceding bytes, and each is computed from the previous one, without parsing the records.
 */
final class JsonSplitFinder {
    private static final long UNKNOWN = -1;

    private final TextFile file;
    private final JsonLayout layout;
    private final JsonReadOptions options;
    private final QueryContext context;
    private final LineCounter lineCounter;
    private final long fileSize;
    private final long splitBytes;
    private final AtomicLongArray splitOffsets;

    JsonSplitFinder(TextFile file, JsonLayout layout, JsonReadOptions options, long splitBytes, QueryContext context) {
        this.file = file;
        this.layout = layout;
        this.options = options;
        this.splitBytes = splitBytes;
        this.context = context;
        lineCounter = new LineCounter(file.storedFile(), context);
        fileSize = file.storedFile().size();
        boolean isSplittable = context.threads() > 1 && options.isSeekable(file);
        long[] offsets = new long[1 + (isSplittable ? Math.toIntExact(Math.max(1, fileSize / splitBytes)) : 1)];
        Arrays.fill(offsets, 1, offsets.length - 1, UNKNOWN);
        offsets[offsets.length - 1] = fileSize;
        splitOffsets = new AtomicLongArray(offsets);
    }

    TextFile getFile() {
        return file;
    }

    int getSplitCount() {
        return splitOffsets.length() - 1;
    }

    /** Opens the split at {@code index}, which is empty if one record spans it. */
    JsonRecordReader openSplit(int index) {
        return openRange(getSplitOffset(index), getSplitOffset(index + 1));
    }

    private JsonRecordReader openRange(long from, long to) {
        return new JsonRecordReader(
                new JsonRecordReader.Range(file, lineCounter, from, to, TextFile.READ_AHEAD_BYTES),
                layout,
                options,
                context);
    }

    /** A reader reserves memory, so no lock is held. Workers open splits in order, and so rarely compute the same offset. */
    private long getSplitOffset(int index) {
        int knownIndex = index;
        while (splitOffsets.get(knownIndex) == UNKNOWN) {
            knownIndex--;
        }
        for (int i = knownIndex + 1; i <= index; i++) {
            long previous = splitOffsets.get(i - 1);
            long target = i * splitBytes;
            if (previous >= target) {
                splitOffsets.set(i, previous);
            } else if (splitOffsets.get(i) == UNKNOWN) {
                splitOffsets.set(
                        i, layout == JsonLayout.LINES ? findLineStart(target) : findRecordEnd(previous, target));
            }
        }
        return splitOffsets.get(index);
    }

    private long findLineStart(long target) {
        try (FileRangeInputStream bytes = new FileRangeInputStream(file.storedFile(), target, fileSize, 0, context)) {
            long offset = target;
            for (int count = bytes.fillBuffer(); count > 0; offset += count, count = bytes.fillBuffer()) {
                int index = ByteScanner.indexOfLineFeed(bytes.getBuffer(), 0, count);
                if (index < count) {
                    return offset + index + 1;
                }
            }
            return fileSize;
        } catch (ParquetException e) {
            throw e.code().isStop() ? e : ParquetException.whileReading(file.path(), e);
        }
    }

    private long findRecordEnd(long from, long target) {
        try (JsonRecordReader records = openRange(from, fileSize)) {
            while (records.findRecord()) {
                if (records.getOffset() >= target) {
                    return records.getOffset();
                }
            }
            return fileSize;
        }
    }
}

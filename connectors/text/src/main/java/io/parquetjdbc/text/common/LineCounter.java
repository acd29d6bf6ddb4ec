package io.parquetjdbc.text.common;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.storage.StoredFile;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts the lines before the splits of an uncompressed file, on demand. Each count continues from the nearest earlier one. Thread-safe. */
public final class LineCounter {
    private final StoredFile file;
    private final QueryContext context;
    private final NavigableMap<Long, Long> lineCountsByOffset = new TreeMap<>(Map.of(0L, 0L));

    public LineCounter(StoredFile file, QueryContext context) {
        this.file = file;
        this.context = context;
    }

    /** Returns the number of line breaks (LF, CR or CR LF) before {@code offset}, which is the start of a line. */
    public synchronized long countLinesBefore(long offset) {
        Map.Entry<Long, Long> nearest = requireNonNull(lineCountsByOffset.floorEntry(offset));
        long lineCount = nearest.getValue();
        if (nearest.getKey() < offset) {
            lineCount += countLines(nearest.getKey(), offset);
            lineCountsByOffset.put(offset, lineCount);
        }
        return lineCount;
    }

    private long countLines(long from, long to) {
        long lineCount = 0;
        byte previous = 0;
        try (FileRangeInputStream range =
                new FileRangeInputStream(file, from, to, TextFile.READ_AHEAD_BYTES, context)) {
            byte[] bytes = range.getBuffer();
            for (int count = range.fillBuffer(); count > 0; count = range.fillBuffer()) {
                for (int i = 0; i < count; i++) {
                    if (bytes[i] <= '\r' && isLineEnd(i == 0 ? previous : bytes[i - 1], bytes[i])) {
                        lineCount++;
                    }
                }
                previous = bytes[count - 1];
            }
        }
        return lineCount;
    }

    /** Whether the character {@code current} starts a line break. */
    public static boolean isLineEnd(int previous, int current) {
        return current == '\r' || (current == '\n' && previous != '\r');
    }
}

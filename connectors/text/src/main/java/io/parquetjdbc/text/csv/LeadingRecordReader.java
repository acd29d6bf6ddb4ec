package io.parquetjdbc.text.csv;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.TextFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Reads the first non-empty records of a file in one dialect. */
final class LeadingRecordReader extends CsvRecordReader {
    private static final int MAX_SAMPLE_CHARS = 1 << 19;
    private static final int MIN_LINES = 3;

    private final List<String> cells = new ArrayList<>();
    private BitSet quotedCells = new BitSet();
    private BitSet paddedCells = new BitSet();
    private int lineBreakCount;
    private boolean hasSpacedField;
    private boolean hasUnspacedField;

    /**
     * A record, with its cells stripped of spaces, and the numbers of the lines on which it begins and ends.
     *
     * @param hasSpaceAfterDelimiter whether every non-empty unquoted field after a delimiter starts with a space
     * @param quotedCells the indexes of the cells that are in quotes
     * @param paddedCells the indexes of the cells that were stripped of spaces
     */
    record Line(
            int firstLineNumber,
            int lastLineNumber,
            boolean hasSpaceAfterDelimiter,
            List<String> cells,
            BitSet quotedCells,
            BitSet paddedCells) {
        int getWidth() {
            return cells.size();
        }

        String getCell(int index) {
            return index < cells.size() ? cells.get(index) : "";
        }

        int countNonEmptyCells() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** Returns the number of cells, excluding trailing empty ones. */
        int getUsedWidth() {
            int usedWidth = cells.size();
            while (usedWidth > 0 && cells.get(usedWidth - 1).isEmpty()) {
                usedWidth--;
            }
            return usedWidth;
        }
    }

    private LeadingRecordReader(TextFile file, CsvDialect dialect, QueryContext context) {
        super(file, dialect, context);
    }

    /** Adds up to {@code maxCount} records to {@code lines}. If parsing fails, the list retains the records before the error. */
    static void readRecords(
            TextFile file,
            CsvDialect dialect,
            int skippedLineCount,
            int maxCount,
            List<Line> lines,
            QueryContext context) {
        try (LeadingRecordReader reader = new LeadingRecordReader(file, dialect, context)) {
            reader.open(0, file.storedFile().size(), skippedLineCount, 0);
            long length = 0;
            int malformedCount = 0;
            while (lines.size() + malformedCount < maxCount
                    && (length < MAX_SAMPLE_CHARS || lines.size() < MIN_LINES)
                    && reader.readNextRecord()) {
                if (reader.getDefect() == RejectedRows.Cause.MALFORMED) {
                    if (lines.isEmpty()) {
                        throw reader.createError(
                                ErrorCode.CORRUPT_FILE,
                                "a quoted value is not terminated correctly, and the line may be the header, which cannot be ignored. Set skip, or quote = ''");
                    }
                    malformedCount++;
                    continue;
                }
                int firstLineNumber = Math.toIntExact(reader.getLineNumber());
                Line line = new Line(
                        firstLineNumber,
                        firstLineNumber + reader.lineBreakCount,
                        reader.hasSpacedField && !reader.hasUnspacedField,
                        List.copyOf(reader.cells),
                        reader.quotedCells,
                        reader.paddedCells);
                if (line.getUsedWidth() > 0) {
                    lines.add(line);
                    length += reader.getRecordLength();
                }
            }
        }
    }

    @Override
    void onField(int index, char[] chars, int start, int length, boolean quoted) {
        if (index == 0) {
            cells.clear();
            quotedCells = new BitSet();
            paddedCells = new BitSet();
            lineBreakCount = 0;
            hasSpacedField = false;
            hasUnspacedField = false;
        } else if (!quoted && length > 0) {
            hasSpacedField |= chars[start] == ' ';
            hasUnspacedField |= chars[start] != ' ';
        }
        String cell = new String(chars, start, length);
        lineBreakCount += quoted ? (int) (cell + ".").lines().count() - 1 : 0;
        cells.add(cell.strip());
        quotedCells.set(index, quoted);
        paddedCells.set(index, cells.getLast().length() < length);
    }
}

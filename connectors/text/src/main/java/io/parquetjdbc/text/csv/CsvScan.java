package io.parquetjdbc.text.csv;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.FileRangeInputStream;
import io.parquetjdbc.text.common.ConstantColumn;
import io.parquetjdbc.text.common.LineCounter;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scans the requested columns of a table's files, in splits that are aligned to record boundaries. */
final class CsvScan implements BatchSource {
    /** The size of the stream's and the parser's buffers. */
    private static final long CURSOR_BYTES = 4L * FileRangeInputStream.BUFFER_BYTES;

    private static final int BYTES_PER_VALUE = Long.BYTES + 1;

    /** A parser has no byte position, so a suspended cursor keeps it unless long records have enlarged it beyond this. */
    private static final long MAX_SUSPENDED_PARSER_BYTES = 512 << 10;

    private final CsvTableSchema schema;
    private final List<ConstantColumn> constantColumns;
    private final CsvReadOptions options;
    private final List<Integer> columnIndexes;
    private final List<Integer> convertedIndexes;
    private final RejectedRows.@Nullable Log rejectionLog;
    private final ZoneId zone;
    private final QueryContext context;
    private final List<Split> splits = new ArrayList<>();
    private final int maxBatchRows;
    private final boolean hasOnlyStringColumns;
    /** A batch ends early once its lines exceed this number of characters. */
    private final long maxBatchChars;

    private record Split(CsvFileLayout layout, CsvSplitFinder splitFinder, LineCounter lineCounter, int index) {}

    /** The column indexes of {@code constantColumns} follow those of {@code schema}. {@code rejectionLog} is null unless errors are ignored. */
    CsvScan(
            CsvTableSchema schema,
            List<ConstantColumn> constantColumns,
            CsvReadOptions options,
            List<Integer> columnIndexes,
            ZoneId zone,
            long splitBytes,
            RejectedRows.@Nullable Log rejectionLog,
            QueryContext context) {
        this.schema = schema;
        this.constantColumns = constantColumns;
        this.options = options;
        this.columnIndexes = List.copyOf(columnIndexes);
        this.zone = zone;
        this.rejectionLog = rejectionLog;
        // Which rows are rejected must not depend on the columns that a query selects.
        IntStream validatedIndexes = IntStream.range(
                        0, rejectionLog == null ? 0 : schema.columns().size())
                .filter(index -> !schema.columns().get(index).type().equals(DataType.VARCHAR));
        convertedIndexes = Stream.concat(columnIndexes.stream(), validatedIndexes.boxed())
                .distinct()
                .toList();
        this.context = context;
        hasOnlyStringColumns = schema.columns().stream().allMatch(column -> CsvColumn.isStringType(column.type()));
        for (CsvFileLayout layout : schema.layouts()) {
            CsvSplitFinder splitFinder = new CsvSplitFinder(layout, splitBytes, context);
            LineCounter lineCounter = new LineCounter(layout.file().storedFile(), context);
            IntStream.range(0, splitFinder.getSplitCount())
                    .forEach(index -> splits.add(new Split(layout, splitFinder, lineCounter, index)));
        }
        maxBatchChars = Math.min(2 << 20, context.workingBytes() / 2);
        maxBatchRows = (int) Math.max(
                1, Math.min(Batch.MAX_ROWS, maxBatchChars / BYTES_PER_VALUE / Math.max(1, convertedIndexes.size())));
    }

    @Override
    public int splitCount() {
        return splits.size();
    }

    @Override
    public long getCursorBytes() {
        return CURSOR_BYTES;
    }

    @Override
    public BatchCursor newCursor() {
        return new Cursor();
    }

    private void prefetchFilesAfter(int splitIndex) {
        int end = Math.min(splits.size(), splitIndex + 1 + TextFile.PREFETCH_FILE_COUNT);
        for (Split next : splits.subList(splitIndex + 1, end)) {
            if (next.index() == 0) {
                next.layout().file().prefetchStart(context);
            }
        }
    }

    private final class Cursor implements BatchCursor {
        private final MemoryReservation memory = context.reserve("read a CSV file");
        private final Map<Integer, CsvColumnReader> readers = new HashMap<>();
        /** The readers of the columns that the current file has. */
        private final Map<Integer, CsvColumnReader> activeReaders = new HashMap<>();
        /** The value of each requested column that the current file lacks. */
        private final Map<Integer, FlatVector> constants = new HashMap<>();

        /** Shared with {@code rowReader}. Its elements are null before the first batch and while the cursor is suspended. */
        private @Nullable FieldSink[] sinks = {};

        private boolean hasSinks;
        private @Nullable CsvRowReader rowReader;
        private int splitIndex;
        /** The line of the split on which the last returned row begins, or 0. */
        private long lastLineNumber;

        private boolean isParserReleased;

        @Override
        public void openSplit(int index) {
            closeSplit();
            updateMemoryReservation();
            prefetchFilesAfter(index);
            splitIndex = index;
            lastLineNumber = 0;
            openRowReader();
        }

        /** Opens the current split, and skips the rows that were already returned. */
        private void openRowReader() {
            isParserReleased = false;
            Split split = splits.get(splitIndex);
            long from;
            long to;
            try {
                from = split.splitFinder().getSplitOffset(split.index());
                to = split.splitFinder().getSplitOffset(split.index() + 1);
            } catch (ParquetException e) {
                throw ParquetException.whileReading(split.layout().file().path(), e);
            }
            if (from < to) {
                sinks = new FieldSink[split.layout().columnNames().size()];
                hasSinks = false;
                rowReader = new CsvRowReader(split.layout(), options, sinks, hasOnlyStringColumns, context);
                rowReader.open(from, to, TextFile.READ_AHEAD_BYTES);
                boolean isResuming = lastLineNumber > 0;
                while (isResuming) {
                    isResuming = rowReader.readRow(0) && rowReader.getLineNumber() < lastLineNumber;
                }
                RejectedRows.Log log = rejectionLog;
                if (log != null) {
                    rowReader.setRejectionListener((lineNumber, rejection, recordText) -> log.add(
                            split.layout().file().path(),
                            split.lineCounter().countLinesBefore(from) + lineNumber,
                            rejection.columnName(),
                            rejection.cause(),
                            rejection.message(),
                            recordText));
                }
            }
        }

        private void createSinks(CsvFileLayout layout) {
            Map<String, Integer> positions = CsvTableSchema.createCaseInsensitiveMap();
            layout.columnNames().forEach(name -> positions.put(name, positions.size()));
            activeReaders.clear();
            for (int index : convertedIndexes) {
                CsvColumn column =
                        index < schema.columns().size() ? schema.columns().get(index) : null;
                Integer position = column == null ? null : positions.get(column.name());
                if (column == null) {
                    ConstantColumn constant =
                            constantColumns.get(index - schema.columns().size());
                    constants.put(
                            index,
                            Values.vectorOf(
                                    constant.field().type(),
                                    constant.valueExtractor().apply(layout.file())));
                } else if (position == null) {
                    constants.put(index, Values.vectorOf(column.type(), null));
                } else {
                    CsvColumnReader reader =
                            readers.computeIfAbsent(index, _ -> CsvColumnReader.of(column, options, zone));
                    sinks[position] = reader;
                    activeReaders.put(index, reader);
                }
            }
            hasSinks = true;
        }

        @Override
        public @Nullable Batch next() {
            if (isParserReleased) {
                openRowReader();
            }
            CsvRowReader currentReader = rowReader;
            if (currentReader == null) {
                return null;
            }
            context.checkCancelled();
            if (!hasSinks) {
                createSinks(splits.get(splitIndex).layout());
            }
            activeReaders.values().forEach(reader -> reader.beginBatch(maxBatchRows));
            int rowCount = 0;
            for (long charCount = 0; rowCount < maxBatchRows && charCount <= maxBatchChars; rowCount++) {
                if (!currentReader.readRow(rowCount)) {
                    closeSplit();
                    break;
                }
                charCount += currentReader.getRecordLength();
            }
            lastLineNumber = currentReader.getLineNumber();
            // The reader has already checked the file at the end of a split.
            if (rowReader != null) {
                currentReader.checkUnchanged();
            }
            updateMemoryReservation();
            Vector[] vectors = new Vector[columnIndexes.size()];
            for (int i = 0; i < vectors.length; i++) {
                CsvColumnReader reader = activeReaders.get(columnIndexes.get(i));
                vectors[i] = reader != null
                        ? reader.finishBatch(rowCount)
                        : DictionaryVector.constant(requireNonNull(constants.get(columnIndexes.get(i))), rowCount);
            }
            return rowCount == 0 ? null : new Batch(rowCount, vectors);
        }

        /** The size of string values is known only after they are read, but it is bounded for one batch. */
        private void updateMemoryReservation() {
            long vectorBytes = readers.values().stream()
                    .mapToLong(CsvColumnReader::getRetainedBytes)
                    .sum();
            memory.resize(CURSOR_BYTES
                    + Math.max(vectorBytes, (long) BYTES_PER_VALUE * maxBatchRows * convertedIndexes.size()));
        }

        @Override
        public void suspend() {
            Arrays.fill(sinks, null);
            hasSinks = false;
            readers.clear();
            activeReaders.clear();
            if (rowReader != null && rowReader.getLongRecordBytes() > MAX_SUSPENDED_PARSER_BYTES) {
                closeSplit();
                isParserReleased = true;
            }
            memory.resize(rowReader == null ? 0 : Math.min(CURSOR_BYTES, memory.getReservedBytes()));
        }

        private void closeSplit() {
            CsvRowReader reader = rowReader;
            rowReader = null;
            if (reader != null) {
                reader.close();
            }
        }

        @Override
        public void close() {
            closeSplit();
            memory.close();
        }
    }
}

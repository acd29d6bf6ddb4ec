package io.parquetjdbc.text.json;

import io.parquetjdbc.catalog.RejectedRows;
import io.parquetjdbc.expression.json.JsonMismatchException;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.text.common.ConstantColumn;
import io.parquetjdbc.text.common.TextFile;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans the requested columns of a table's files, in splits that are aligned to record boundaries. */
final class JsonScan implements BatchSource {
    private final JsonTable table;
    private final List<Integer> columnIndexes;
    private final int fileColumnCount;
    /** The file columns that are converted. With {@code ignore_errors} that is all, so that every query sees the same rows. */
    private final List<Integer> convertedIndexes;

    private final List<Split> splits = new ArrayList<>();
    private final RejectedRows.@Nullable Log rejectedRows;
    private final QueryContext context;

    private record Split(JsonSplitFinder splitFinder, int index) {
        TextFile getFile() {
            return splitFinder.getFile();
        }
    }

    JsonScan(JsonTable table, List<Integer> columnIndexes, long splitBytes, QueryContext context) {
        this.table = table;
        this.columnIndexes = List.copyOf(columnIndexes);
        this.context = context;
        fileColumnCount = table.schema.row().children().size();
        convertedIndexes = (table.options.ignoresErrors()
                        ? IntStream.range(0, fileColumnCount).boxed()
                        : columnIndexes.stream()
                                .filter(index -> index < fileColumnCount)
                                .distinct())
                .toList();
        for (int i = 0; i < table.files.size(); i++) {
            JsonSplitFinder splitFinder = new JsonSplitFinder(
                    table.files.get(i), table.schema.layouts().get(i), table.options, splitBytes, context);
            IntStream.range(0, splitFinder.getSplitCount()).forEach(index -> splits.add(new Split(splitFinder, index)));
        }
        rejectedRows = table.options.ignoresErrors()
                ? table.rejectedRows.startScan(
                        table.files.stream().map(TextFile::path).toList(), context)
                : null;
    }

    @Override
    public int splitCount() {
        return splits.size();
    }

    @Override
    public long getCursorBytes() {
        return JsonRecordReader.BASE_BYTES + JsonBatchBuilder.getMaxBytes(context) / 2;
    }

    @Override
    public BatchCursor newCursor() {
        return new Cursor();
    }

    private final class Cursor implements BatchCursor {
        private @Nullable JsonBatchBuilder builder;
        private @Nullable JsonRecordReader records;
        private int splitIndex;

        @Override
        public void openSplit(int index) {
            closeSplit();
            splitIndex = index;
            for (Split next :
                    splits.subList(index + 1, Math.min(splits.size(), index + 1 + TextFile.PREFETCH_FILE_COUNT))) {
                if (next.index() == 0) {
                    next.getFile().prefetchStart(context);
                }
            }
            records =
                    splits.get(index).splitFinder().openSplit(splits.get(index).index());
        }

        @Override
        public @Nullable Batch next() {
            while (records != null) {
                if (builder == null || builder.isOversized()) {
                    releaseBuilder();
                    builder = new JsonBatchBuilder(table, convertedIndexes, context);
                }
                JsonBatchBuilder batch = builder;
                readRecords(records, batch);
                if (batch.getRowCount() > 0) {
                    return createBatch(batch);
                }
            }
            return null;
        }

        private void readRecords(JsonRecordReader reader, JsonBatchBuilder batch) {
            context.checkCancelled();
            batch.reset();
            while (!batch.isFull()) {
                if (!reader.findRecord()) {
                    closeSplit();
                    return;
                }
                try {
                    batch.appendRecord(reader);
                } catch (JsonSyntaxException e) {
                    rejectMalformedRecord(reader, e);
                } catch (JsonMismatchException e) {
                    rejectMismatchedRecord(reader, e);
                }
            }
            reader.checkUnchanged();
        }

        private void rejectMalformedRecord(JsonRecordReader reader, JsonSyntaxException failure) {
            if (rejectedRows == null) {
                throw JsonErrors.createSyntaxError(failure, reader);
            }
            logRecord(
                    rejectedRows, reader, null, RejectedRows.Cause.MALFORMED, JsonErrors.describeSyntaxError(failure));
        }

        private void rejectMismatchedRecord(JsonRecordReader reader, JsonMismatchException failure) {
            if (rejectedRows == null) {
                throw JsonErrors.createMismatchError(failure, reader);
            }
            try {
                // Another record may follow on the same line.
                reader.getParser().skipToDepth(0);
                reader.finishRecord();
            } catch (JsonSyntaxException e) {
                rejectMalformedRecord(reader, e);
                return;
            }
            RejectedRows.Cause cause = switch (failure.getReason()) {
                case INVALID_VALUE -> RejectedRows.Cause.CAST;
                case UNKNOWN_KEY, DUPLICATE_KEY -> RejectedRows.Cause.TOO_MANY_COLUMNS;
            };
            String path = failure.getMapping().path();
            logRecord(rejectedRows, reader, path.isEmpty() ? null : path, cause, JsonErrors.describeMismatch(failure));
        }

        private void logRecord(
                RejectedRows.Log log,
                JsonRecordReader reader,
                @Nullable String column,
                RejectedRows.Cause cause,
                String message) {
            String path = splits.get(splitIndex).getFile().path();
            log.add(path, reader.getLineNumber(), column, cause, message, reader.getRecordText());
        }

        private Batch createBatch(JsonBatchBuilder batch) {
            Vector[] vectors = new Vector[columnIndexes.size()];
            for (int i = 0; i < vectors.length; i++) {
                int index = columnIndexes.get(i);
                if (index < fileColumnCount) {
                    vectors[i] = batch.getColumn(index);
                } else {
                    ConstantColumn constant = table.constantColumns.get(index - fileColumnCount);
                    Object value = constant.valueExtractor()
                            .apply(splits.get(splitIndex).getFile());
                    vectors[i] = DictionaryVector.constant(
                            Values.vectorOf(constant.field().type(), value), batch.getRowCount());
                }
            }
            return new Batch(batch.getRowCount(), vectors);
        }

        @Override
        public void suspend() {
            releaseBuilder();
            if (records != null) {
                records.shrinkBuffer();
            }
        }

        private void releaseBuilder() {
            if (builder != null) {
                builder.close();
                builder = null;
            }
        }

        private void closeSplit() {
            JsonRecordReader reader = records;
            records = null;
            if (reader != null) {
                reader.close();
            }
        }

        @Override
        public void close() {
            releaseBuilder();
            closeSplit();
        }
    }
}

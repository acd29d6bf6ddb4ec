package io.parquetjdbc.records;

import io.parquetjdbc.buffer.ReadAheadConverter;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.ParquetReader;
import io.parquetjdbc.records.mapping.RowMapper;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.LeakedResultCleaner;
import io.parquetjdbc.vector.Batch;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The records of a stream of batches. It closes the batches at their end, on a failure, or after it is garbage-collected. */
final class RecordSpliterator<T> extends Spliterators.AbstractSpliterator<T> {
    /** The rows that are converted together. Their records should still be in the CPU cache when they are consumed. */
    private static final int CHUNK_ROWS = 1024;

    private static final int MAX_SHORT_SCAN_BATCHES = 4;
    private static final Object[] NO_RECORDS = {};

    private final RowMapper mapper;

    /** Null for a query's result, whose batches have all its columns. */
    private final @Nullable ReadAheadConverter converter;

    private final BatchStream batches;
    private @Nullable Batch batch;
    private long batchCount;
    private int nextRow;
    private Object[] records = NO_RECORDS;
    private int nextIndex;
    private boolean isExhausted;
    private volatile boolean closed;

    private RecordSpliterator(RowMapper mapper, @Nullable ReadAheadConverter converter, BatchStream batches) {
        super(Long.MAX_VALUE, ORDERED | NONNULL | IMMUTABLE);
        this.mapper = mapper;
        this.converter = converter;
        this.batches = LeakedResultCleaner.registerResult(this, batches);
    }

    /** Returns the records of {@code reader}, of which it reads only the columns that {@code mapper} needs. */
    static <T> Stream<T> scanFiles(RowMapper mapper, ParquetReader reader) {
        ReadAheadConverter converter = new ReadAheadConverter();
        BatchStream batches = reader.selectPaths(mapper.getRequiredPaths()).read(converter);
        return new RecordSpliterator<T>(mapper, converter, batches).createStream();
    }

    /** Returns a stream that owns {@code batches}. */
    static <T> Stream<T> readResult(RowMapper mapper, BatchStream batches) {
        return new RecordSpliterator<T>(mapper, null, batches).createStream();
    }

    private Stream<T> createStream() {
        return StreamSupport.stream(this, false).onClose(this::close);
    }

    @Override
    @SuppressWarnings("unchecked")
    public boolean tryAdvance(Consumer<? super T> action) {
        try {
            if (nextIndex == records.length && !loadChunk()) {
                return false;
            }
            action.accept((T) records[nextIndex++]);
            return true;
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public void forEachRemaining(Consumer<? super T> action) {
        try {
            do {
                Object[] chunk = records;
                for (int i = nextIndex; i < chunk.length; i++) {
                    action.accept((T) chunk[i]);
                }
            } while (loadChunk());
        } finally {
            close();
        }
    }

    /** Converts the next rows, and returns false if there are none. */
    private boolean loadChunk() {
        records = NO_RECORDS;
        nextIndex = 0;
        if (isExhausted) {
            return false;
        }
        if (!closed && (batch == null || nextRow == batch.size())) {
            startConverterOfLongScan();
            batch = batches.next();
            nextRow = 0;
        }
        if (closed) {
            throw new ParquetException(ErrorCode.WRONG_STATE, "The stream of records has failed or been closed");
        } else if (batch == null) {
            isExhausted = true;
            close();
            return false;
        }
        Object[] converted = converter != null && nextRow == 0 ? converter.getCurrentObjects() : null;
        records = converted != null
                ? converted
                : mapper.readRecords(batch, converter != null, nextRow, Math.min(CHUNK_ROWS, batch.size() - nextRow));
        nextRow += records.length;
        return true;
    }

    /** A short scan would not repay the inspection of the record classes. */
    private void startConverterOfLongScan() {
        if (converter != null && batchCount++ == MAX_SHORT_SCAN_BATCHES) {
            Function<Batch, Object[]> function = mapper.createConcurrentFunction();
            if (function != null) {
                converter.start(function);
            }
        }
    }

    private void close() {
        closed = true;
        batches.close();
    }
}

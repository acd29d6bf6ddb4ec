package io.parquetjdbc.engine.stream;

import io.parquetjdbc.buffer.BatchLimits;
import io.parquetjdbc.buffer.OrderedBatchStream;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the rows at the same position of several inputs side by side, and appends that position, from 1. An input that has
 * ended is padded with NULL. It has one split, but each input runs on all workers.
 */
public record ZipSource(List<Input> inputs, QueryContext context) implements BatchSource {
    public record Input(BatchSource source, List<DataType> types) {}

    @Override
    public int splitCount() {
        return 1;
    }

    @Override
    public BatchCursor newCursor() {
        return new ZipCursor(
                inputs.stream().map(input -> new InputReader(input, context)).toList());
    }

    @Override
    public void release() {
        inputs.forEach(input -> input.source().release());
    }

    private static final class ZipCursor implements BatchCursor {
        private final List<InputReader> readers;
        private final LongVector positions = new LongVector();
        private long rowCount;

        ZipCursor(List<InputReader> readers) {
            this.readers = readers;
        }

        @Override
        public void openSplit(int splitIndex) {}

        @Override
        public @Nullable Batch next() {
            int count = Integer.MAX_VALUE;
            for (InputReader reader : readers) {
                int availableCount = reader.countAvailableRows();
                count = availableCount == 0 ? count : Math.min(count, availableCount);
            }
            if (count == Integer.MAX_VALUE) {
                return null;
            }
            List<Vector> columns = new ArrayList<>();
            for (InputReader reader : readers) {
                reader.takeRows(count, columns);
            }
            positions.reset(count);
            fillSequence(positions.values(), rowCount + 1, count);
            rowCount += count;
            columns.add(positions);
            return new Batch(count, columns.toArray(Vector[]::new));
        }

        private static void fillSequence(long[] values, long first, int count) {
            for (int i = 0; i < count; i++) {
                values[i] = first + i;
            }
        }

        @Override
        public void suspend() {
            readers.forEach(InputReader::suspend);
        }

        @Override
        public void close() {
            readers.forEach(reader -> reader.stream.close());
        }
    }

    private static final class InputReader {
        private final OrderedBatchStream stream;
        private final List<DataType> types;
        private BatchSelector selector = new BatchSelector();

        /** Null once the input has ended. */
        private @Nullable Batch batch = new Batch(0);

        private int nextRow;

        InputReader(Input input, QueryContext context) {
            this.stream = new OrderedBatchStream(input.source(), BatchLimits.INTERACTIVE, context);
            this.types = input.types();
        }

        /** Returns the number of rows that {@link #takeRows} can take, or 0 at the end of the input. */
        int countAvailableRows() {
            while (batch != null && nextRow == batch.size()) {
                batch = stream.next();
                nextRow = 0;
            }
            return batch == null ? 0 : batch.size() - nextRow;
        }

        void takeRows(int count, List<Vector> columns) {
            if (batch == null) {
                types.forEach(type -> columns.add(DictionaryVector.constant(Values.vectorOf(type, null), count)));
                return;
            }
            Batch rows = selector.sliceRows(batch, nextRow, count);
            nextRow += count;
            for (int i = 0; i < types.size(); i++) {
                columns.add(rows.column(i));
            }
        }

        void suspend() {
            selector = new BatchSelector();
            if (batch != null && nextRow < batch.size()) {
                stream.suspend(0);
            } else if (batch != null) {
                batch = new Batch(0);
                nextRow = 0;
                stream.suspendAndReleaseBatch();
            }
        }
    }
}

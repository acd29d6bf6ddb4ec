package io.parquetjdbc.engine.stream;

import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.vector.Batch;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the splits of a source until it is {@linkplain #stop stopped}. The later splits are then empty, and form a second source. */
public final class DivisibleSource implements ForwardingSource {
    private final BatchSource input;
    private volatile boolean isStopped;

    /** The index after the last opened split. Workers open splits out of order, so an earlier split is always read. */
    private int endSplitIndex;

    public DivisibleSource(BatchSource input) {
        this.input = input;
    }

    public void stop() {
        isStopped = true;
    }

    public boolean isStopped() {
        return isStopped;
    }

    /** Returns the splits that were not read, once this source is drained. Releasing the result releases the input. */
    public synchronized BatchSource getRemainder() {
        return new Remainder(input, endSplitIndex);
    }

    private synchronized boolean tryIncludeSplit(int splitIndex) {
        if (!isStopped) {
            endSplitIndex = Math.max(endSplitIndex, splitIndex + 1);
        }
        return splitIndex < endSplitIndex;
    }

    @Override
    public BatchSource input() {
        return input;
    }

    @Override
    public BatchCursor newCursor() {
        return new Cursor(input.newCursor(), splitIndex -> tryIncludeSplit(splitIndex) ? splitIndex : -1);
    }

    private record Remainder(BatchSource input, int firstSplitIndex) implements BatchSource {
        @Override
        public int splitCount() {
            return input.splitCount() - firstSplitIndex;
        }

        @Override
        public List<Integer> getBarriers() {
            return input.getBarriers().stream()
                    .map(barrier -> barrier - firstSplitIndex)
                    .filter(barrier -> barrier > 0)
                    .toList();
        }

        @Override
        public long getCursorBytes() {
            return splitCount() == 0 ? 0 : input.getCursorBytes();
        }

        @Override
        public BatchCursor newCursor() {
            return new Cursor(input.newCursor(), splitIndex -> firstSplitIndex + splitIndex);
        }

        @Override
        public void release() {
            input.release();
        }
    }

    private static final class Cursor implements BatchCursor {
        private final BatchCursor input;
        private final IntUnaryOperator splitMapper;
        private boolean isEmpty;

        /** @param splitMapper returns the input's index of a split, or -1 if the split is empty */
        Cursor(BatchCursor input, IntUnaryOperator splitMapper) {
            this.input = input;
            this.splitMapper = splitMapper;
        }

        @Override
        public void openSplit(int splitIndex) {
            int inputSplitIndex = splitMapper.applyAsInt(splitIndex);
            isEmpty = inputSplitIndex < 0;
            if (!isEmpty) {
                input.openSplit(inputSplitIndex);
            }
        }

        @Override
        public @Nullable Batch next() {
            return isEmpty ? null : input.next();
        }

        @Override
        public void suspend() {
            input.suspend();
        }

        @Override
        public void close() {
            input.close();
        }
    }
}

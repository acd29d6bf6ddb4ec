package io.parquetjdbc.engine.stream;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.evaluate.BatchProjector;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.runtime.BatchCursor;
import io.parquetjdbc.runtime.BatchSource;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.RowFilter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A source whose batches each pass through a stage, on the worker that read them. */
public record TransformSource(BatchSource input, Supplier<Stage> stageFactory) implements ForwardingSource {
    /** A transformation of batches. Each worker has its own instance. */
    public interface Stage {
        default void startSplit(int splitIndex) {}

        /** Returns the first output batch for {@code batch}. An empty result is skipped. */
        Batch apply(Batch batch);

        /** Returns the next output batch for the last input batch, or null if there is none. */
        default @Nullable Batch pollOutput() {
            return null;
        }

        /**
         * Called before the input cursor is {@linkplain BatchCursor#suspend suspended}, which invalidates the last input batch. A
         * stage with output pending copies the rows that it still needs. It drops all other references to input vectors.
         */
        default void suspend() {}

        /** Releases the memory that the stage has reserved. */
        default void close() {}
    }

    private record ProjectionStage(BatchProjector projector) implements Stage {
        @Override
        public Batch apply(Batch batch) {
            return projector.project(batch);
        }

        @Override
        public @Nullable Batch pollOutput() {
            return projector.pollOutput();
        }

        @Override
        public void suspend() {
            projector.suspend();
        }

        @Override
        public void close() {
            projector.close();
        }
    }

    private static final class FilterStage implements Stage {
        private final Expression condition;
        private final int[] rows = new int[Batch.MAX_ROWS];
        private @Nullable RowFilter filter;
        private BatchSelector selector = new BatchSelector();

        FilterStage(Expression condition) {
            this.condition = condition;
        }

        @Override
        public Batch apply(Batch batch) {
            if (filter == null) {
                filter = Evaluator.createFilter(condition);
            }
            return selector.selectRows(batch, rows, filter.select(batch, rows));
        }

        @Override
        public void suspend() {
            filter = null;
            selector = new BatchSelector();
        }
    }

    public static BatchSource createProjection(BatchSource input, List<? extends Expression> expressions) {
        return new TransformSource(input, () -> createProjectionStage(expressions));
    }

    public static Stage createProjectionStage(List<? extends Expression> expressions) {
        return new ProjectionStage(new BatchProjector(expressions));
    }

    public static BatchSource createFilter(BatchSource input, Expression condition) {
        return new TransformSource(input, () -> new FilterStage(condition));
    }

    @Override
    public BatchCursor newCursor() {
        Stage stage = stageFactory.get();
        BatchCursor cursor = input.newCursor();
        return new BatchCursor() {
            @Override
            public void openSplit(int splitIndex) {
                cursor.openSplit(splitIndex);
                stage.startSplit(splitIndex);
            }

            @Override
            public @Nullable Batch next() {
                while (true) {
                    Batch result = stage.pollOutput();
                    if (result == null) {
                        Batch batch = cursor.next();
                        if (batch == null) {
                            return null;
                        }
                        result = stage.apply(batch);
                    }
                    if (result.size() > 0) {
                        return result;
                    }
                }
            }

            @Override
            public void suspend() {
                stage.suspend();
                cursor.suspend();
            }

            @Override
            public void close() {
                stage.close();
                cursor.close();
            }
        };
    }

    @Override
    public void release() {
        input.release();
    }
}

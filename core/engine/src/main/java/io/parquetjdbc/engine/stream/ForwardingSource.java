package io.parquetjdbc.engine.stream;

import io.parquetjdbc.runtime.BatchSource;
import java.util.List;

/** A source that has the splits, barriers and cursor size of its input. An implementation decides whether it releases the input. */
public interface ForwardingSource extends BatchSource {
    BatchSource input();

    @Override
    default int splitCount() {
        return input().splitCount();
    }

    @Override
    default List<Integer> getBarriers() {
        return input().getBarriers();
    }

    @Override
    default long getCursorBytes() {
        return input().getCursorBytes();
    }
}

package io.parquetjdbc.text.csv;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a non-string value until its row is known to be valid, for a sink that cannot discard one. */
final class DeferredSink extends FieldSink {
    private final FieldSink target;
    private char @Nullable [] value;

    DeferredSink(FieldSink target, List<String> nullMarkers) {
        super(nullMarkers, false);
        this.target = target;
    }

    @Override
    void setValue(int row, char[] chars, int from, int to) {
        value = Arrays.copyOfRange(chars, from, to);
    }

    @Override
    void setNull(int row) {
        value = null;
    }

    @Override
    void discardRow(int row) {
        value = null;
    }

    /** Passes the current row's value to the target, unless it is NULL. */
    void flushValue() {
        if (value != null) {
            target.setValue(0, value, 0, value.length);
        }
    }
}

package io.parquetjdbc.records.mapping;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/** Appends Java values to a vector. A primitive is passed as a {@code long} or a {@code double}. */
abstract class ValueWriter {
    final DataType type;

    ValueWriter(DataType type) {
        this.type = type;
    }

    abstract FlatVector getVector();

    /** Appends an object, or NULL for null. */
    abstract void writeObject(@Nullable Object value);

    void writeLong(long value) {
        throw new IllegalStateException("A " + type + " cannot be written as a long");
    }

    void writeDouble(double value) {
        throw new IllegalStateException("A " + type + " cannot be written as a double");
    }
}

package io.parquetjdbc.records.mapping;

import io.parquetjdbc.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/** Converts rows of a vector to Java values. Not thread-safe. */
interface ValueReader {
    /**
     * Returns a new array with the value of each of {@code rows}: a {@code double[]} for {@code float} and {@code double},
     * a {@code long[]} for the other primitives, and otherwise an {@code Object[]}. Only a {@link NullHandlingReader} takes
     * null rows.
     */
    Object readValues(FlatVector vector, int[] rows);

    /** Returns the array of {@code vector} itself if it has the values of {@code rows} at those indexes, and otherwise null. */
    default @Nullable Object findStoredValues(FlatVector vector, int[] rows) {
        return null;
    }
}

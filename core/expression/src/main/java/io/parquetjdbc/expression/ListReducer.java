package io.parquetjdbc.expression;

import io.parquetjdbc.vector.FlatVector;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes an aggregate's result from the values that a group has collected. The engine applies {@link #function} to the lists
 * of groups that fit in memory. Each subtype describes the function well enough to compute it over spilled values too.
 */
public sealed interface ListReducer {
    /** Returns the function of one list, which is NULL for a NULL list. */
    BoundScalarFunction function();

    /**
     * A function of the sorted values, such as a median. Two instances are equal if their functions are.
     *
     * @param readsFewValues whether {@code function} selects numbers by rank instead of sorting them
     * @param resultAppender appends the result for one group to a vector
     * @param countedForm builds the same aggregate over the distinct values and their counts, or is null if there is none
     */
    record Holistic(
            BoundScalarFunction function,
            boolean readsFewValues,
            BiConsumer<SortedValues, FlatVector> resultAppender,
            @Nullable BiFunction<Expression, Expression, AggregateCall> countedForm)
            implements ListReducer {
        public Holistic withCountedForm(BiFunction<Expression, Expression, AggregateCall> form) {
            return new Holistic(function, readsFewValues, resultAppender, form);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Holistic that && function.equals(that.function);
        }

        @Override
        public int hashCode() {
            return function.hashCode();
        }
    }

    /** Concatenates non-null strings, with {@code separator} between them. */
    record Join(BoundScalarFunction function, String separator) implements ListReducer {}

    /**
     * Retains the first occurrence of each value. If the result is a map, the values are its entries, and the first occurrence
     * of each key gets that key's last value.
     */
    record Deduplication(BoundScalarFunction function) implements ListReducer {}

    /**
     * Retains the first {@code length} values of an ordered list, so the engine need not collect the others. Rows whose value or
     * first sort key is NULL are skipped; in the list that {@code function} receives, they must be NULL and come last.
     */
    record Prefix(BoundScalarFunction function, int length) implements ListReducer {}
}

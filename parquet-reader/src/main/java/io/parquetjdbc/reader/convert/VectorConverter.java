package io.parquetjdbc.reader.convert;

import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.FlatVector;

/** Converts vectors without nulls. The result is valid until the next call. Not thread-safe. */
public interface VectorConverter {
    FlatVector apply(FlatVector input);

    /**
     * Returns a converter from the physical values of {@code leaf} to {@code targetType}, which is at least as wide as
     * the leaf's SQL type.
     */
    static VectorConverter of(ColumnDescriptor leaf, DataType targetType) {
        VectorConverter leafConverter = leaf.semantics() == null
                ? PhysicalTypeConverters.of(leaf)
                : SemanticConversions.of(leaf, leaf.semantics(), targetType);
        if (targetType.isJsonb()) {
            // Unlike the physical vector, this one compares by value.
            FlatVector documents = targetType.newVector();
            return leafConverter.andThen(input -> input.copyOver(documents));
        }
        return leaf.type().equals(targetType)
                ? leafConverter
                : leafConverter.andThen(TypeWidening.of(leaf.type(), targetType));
    }

    /** Returns a converter that applies this converter and then {@code next}. */
    default VectorConverter andThen(VectorConverter next) {
        return input -> next.apply(apply(input));
    }
}

package io.parquetjdbc.records.mapping;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The declared type of a record component or of a part of one, with its type variables resolved. */
sealed interface JavaType {
    Class<?> rawClass();

    /** A primitive, an enum or a class that {@link ScalarTypes} lists. */
    record ScalarType(Class<?> rawClass) implements JavaType {}

    /** {@link Optional}, or its variant for a primitive {@code value}. */
    record OptionalType(Class<?> rawClass, JavaType value) implements JavaType {}

    record ArrayType(Class<?> rawClass, JavaType element) implements JavaType {}

    /** A list or a set. {@code factory} creates an empty one for an expected size. */
    record CollectionType(Class<?> rawClass, JavaType element, IntFunction<Collection<@Nullable Object>> factory)
            implements JavaType {}

    /** A map. {@code factory} creates an empty one for an expected size. */
    record MapType(
            Class<?> rawClass,
            JavaType key,
            JavaType value,
            IntFunction<Map<@Nullable Object, @Nullable Object>> factory)
            implements JavaType {}

    /** A record, with the type of each component. */
    record RecordType(RecordClass recordClass, List<JavaType> componentTypes) implements JavaType {
        @Override
        public Class<?> rawClass() {
            return recordClass.getType();
        }
    }
}

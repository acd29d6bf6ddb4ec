package io.parquetjdbc.records.mapping;

import io.parquetjdbc.records.mapping.JavaType.ArrayType;
import io.parquetjdbc.records.mapping.JavaType.CollectionType;
import io.parquetjdbc.records.mapping.JavaType.MapType;
import io.parquetjdbc.records.mapping.JavaType.OptionalType;
import io.parquetjdbc.records.mapping.JavaType.RecordType;
import io.parquetjdbc.records.mapping.JavaType.ScalarType;
import java.util.ArrayList;

/**
 * Determines whether the creation of a value runs code of the application. Such code may depend on its thread or on the order
 * of the rows, so only the stream's consumer may run it.
 */
final class ApplicationCode {
    private ApplicationCode() {}

    /** Initializes the record classes within {@code type}, so that no worker runs a static initializer. */
    static boolean isRunToCreate(JavaType type) {
        return switch (type) {
            case ScalarType _ -> false;
            case OptionalType optional -> isRunToCreate(optional.value());
            case ArrayType array -> isRunToCreate(array.element());
            case CollectionType collection ->
                collection.rawClass().isAssignableFrom(ArrayList.class)
                        ? isRunToCreate(collection.element())
                        : isRunToCompare(collection.element());
            case MapType map -> isRunToCompare(map.key()) || isRunToCreate(map.value());
            case RecordType record ->
                !record.recordClass().hasTrivialConstructor()
                        || record.componentTypes().stream().anyMatch(ApplicationCode::isRunToCreate);
        };
    }

    /** A set or a map calls {@code hashCode}, {@code equals} or {@code compareTo}, which a record may override. */
    private static boolean isRunToCompare(JavaType type) {
        return !(type instanceof ScalarType);
    }
}

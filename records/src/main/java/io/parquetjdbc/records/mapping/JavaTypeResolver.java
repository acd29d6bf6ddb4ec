package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.records.mapping.JavaType.ArrayType;
import io.parquetjdbc.records.mapping.JavaType.CollectionType;
import io.parquetjdbc.records.mapping.JavaType.MapType;
import io.parquetjdbc.records.mapping.JavaType.OptionalType;
import io.parquetjdbc.records.mapping.JavaType.RecordType;
import io.parquetjdbc.records.mapping.JavaType.ScalarType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the declared type of {@code component} to a {@link JavaType}.
 *
 * @param typeArguments the values of the type variables of the component's record
 * @param enclosingRecords the records that contain the component
 */
record JavaTypeResolver(
        RecordClass.Component component, Map<Type, JavaType> typeArguments, List<Class<?>> enclosingRecords) {
    /** Throws if {@code type} is not a record, or has a component that no column can store. */
    static RecordType resolveRecord(Class<?> type) {
        return resolveRecord(type, List.of(), List.of());
    }

    private static RecordType resolveRecord(Class<?> type, List<JavaType> arguments, List<Class<?>> enclosingRecords) {
        RecordClass recordClass = RecordClass.of(type);
        Map<Type, JavaType> typeArguments = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            typeArguments.put(type.getTypeParameters()[i], arguments.get(i));
        }
        List<Class<?>> path = new ArrayList<>(enclosingRecords);
        path.add(type);
        List<JavaType> componentTypes = new ArrayList<>();
        for (RecordClass.Component component : recordClass.getComponents()) {
            componentTypes.add(
                    new JavaTypeResolver(component, typeArguments, path).resolveType(component.genericType()));
        }
        return new RecordType(recordClass, componentTypes);
    }

    private JavaType resolveType(Type type) {
        return switch (type) {
            case Class<?> rawClass -> resolveClass(rawClass, List.of());
            case ParameterizedType generic ->
                resolveClass(
                        (Class<?>) generic.getRawType(),
                        Stream.of(generic.getActualTypeArguments())
                                .map(this::resolveType)
                                .toList());
            case WildcardType wildcard -> resolveType(wildcard.getUpperBounds()[0]);
            case GenericArrayType array -> {
                JavaType element = resolveType(array.getGenericComponentType());
                yield new ArrayType(element.rawClass().arrayType(), element);
            }
            default -> {
                JavaType argument = typeArguments.get(type);
                if (argument == null) {
                    throw createUnsupportedError("the type variable " + type + " has no argument");
                }
                yield argument;
            }
        };
    }

    private JavaType resolveClass(Class<?> type, List<JavaType> arguments) {
        if (ScalarTypes.findStoredType(type) != null) {
            return new ScalarType(type);
        } else if (type.isArray()) {
            return new ArrayType(type, resolveType(type.getComponentType()));
        } else if (type.isRecord()) {
            if (enclosingRecords.contains(type)) {
                throw createUnsupportedError(
                        type.getSimpleName() + " contains itself, and a Parquet schema cannot be recursive");
            }
            return resolveRecord(type, arguments, enclosingRecords);
        } else if (type == OptionalInt.class) {
            return new OptionalType(type, new ScalarType(int.class));
        } else if (type == OptionalLong.class) {
            return new OptionalType(type, new ScalarType(long.class));
        } else if (type == OptionalDouble.class) {
            return new OptionalType(type, new ScalarType(double.class));
        }
        JavaType container = arguments.isEmpty() ? null : findContainerType(type, arguments);
        if (container == null) {
            throw createUnsupportedError(
                    arguments.isEmpty() && type.getTypeParameters().length > 0
                            ? type.getName() + " needs type arguments"
                            : "there is no SQL type for " + type.getName());
        }
        return container;
    }

    private static @Nullable JavaType findContainerType(Class<?> type, List<JavaType> arguments) {
        JavaType first = arguments.getFirst();
        if (type == Optional.class) {
            return new OptionalType(type, first);
        } else if (Collection.class.isAssignableFrom(type)) {
            if (type.isAssignableFrom(ArrayList.class)) {
                return new CollectionType(type, first, ArrayList::new);
            } else if (type.isAssignableFrom(LinkedHashSet.class)) {
                return new CollectionType(type, first, LinkedHashSet::newLinkedHashSet);
            }
            return type.isAssignableFrom(TreeSet.class) ? new CollectionType(type, first, _ -> new TreeSet<>()) : null;
        } else if (type.isAssignableFrom(LinkedHashMap.class)) {
            return new MapType(type, first, arguments.get(1), LinkedHashMap::newLinkedHashMap);
        }
        return type.isAssignableFrom(TreeMap.class)
                ? new MapType(type, first, arguments.get(1), _ -> new TreeMap<>())
                : null;
    }

    private ParquetException createUnsupportedError(String reason) {
        return ParquetException.unsupported("Cannot map the component " + component.description() + ": " + reason);
    }
}

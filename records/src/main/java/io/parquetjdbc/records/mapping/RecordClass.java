package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.records.annotation.Column;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The components of a record class, and the generated code that constructs and deconstructs it. Thread-safe. */
public final class RecordClass {
    /** Stores each entry in its record's class, so that it does not pin that class's loader. */
    private static final ClassValue<RecordClass> CACHE = new ClassValue<>() {
        @Override
        protected RecordClass computeValue(Class<?> type) {
            return new RecordClass(type);
        }
    };

    /** The records of ancestor loaders. In {@link #CACHE} their entries would pin the loader of this library. */
    private static final Map<Class<?>, RecordClass> ANCESTOR_CACHE = new ConcurrentHashMap<>();

    private final Class<?> type;
    private final List<Component> components;
    private @Nullable RecordConstructor constructor;
    private @Nullable RecordDeconstructor deconstructor;
    private volatile @Nullable Boolean isConstructorTrivial;

    /**
     * A component and its {@link Column} annotation. An absent precision or scale is -1.
     *
     * @param description the record, the name and the type, for messages
     */
    record Component(
            String columnName, String description, Type genericType, Method accessor, int precision, int scale) {
        boolean hasPrecisionOrScale() {
            return precision != -1 || scale != -1;
        }
    }

    private RecordClass(Class<?> type) {
        this.type = type;
        this.components = Stream.of(type.getRecordComponents())
                .map(this::describeComponent)
                .toList();
    }

    public static RecordClass of(Class<?> type) {
        if (!type.isRecord()) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, type.getName() + " is not a record class");
        }
        return isAncestorLoader(type.getClassLoader())
                ? ANCESTOR_CACHE.computeIfAbsent(type, RecordClass::new)
                : CACHE.get(type);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isAncestorLoader(@Nullable ClassLoader candidate) {
        for (ClassLoader loader = RecordClass.class.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader.getParent() == candidate) {
                return true;
            }
        }
        return false;
    }

    private Component describeComponent(RecordComponent component) {
        Column annotation = component.getAnnotation(Column.class);
        Method accessor = component.getAccessor();
        makeAccessible(accessor);
        return new Component(
                annotation == null || annotation.name().isEmpty() ? component.getName() : annotation.name(),
                type.getSimpleName() + "." + component.getName() + " ("
                        + component.getType().getSimpleName() + ")",
                component.getGenericType(),
                accessor,
                annotation == null ? -1 : annotation.precision(),
                annotation == null ? -1 : annotation.scale());
    }

    private void makeAccessible(AccessibleObject member) {
        if (!member.trySetAccessible()) {
            throw new ParquetException(
                    ErrorCode.ACCESS_DENIED,
                    "Cannot access the record " + type.getName() + ": add \"opens " + type.getPackageName() + ";\" to "
                            + type.getModule());
        }
    }

    Class<?> getType() {
        return type;
    }

    List<Component> getComponents() {
        return components;
    }

    public List<String> getColumnNames() {
        return components.stream().map(Component::columnName).toList();
    }

    /** Returns the boxed components of {@code record}, for a parameter. */
    public List<@Nullable Object> getComponentValues(Object record) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Component component : components) {
            try {
                values.add(component.accessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The accessor of " + component.description() + " failed: " + e.getCause(),
                        e);
            }
        }
        return values;
    }

    synchronized RecordConstructor getConstructor() {
        if (constructor == null) {
            try {
                Constructor<?> canonical = findCanonicalConstructor();
                makeAccessible(canonical);
                constructor = RecordBytecode.generateConstructor(canonical);
            } catch (ReflectiveOperationException | IllegalArgumentException e) {
                throw createGenerationError(e);
            }
        }
        return constructor;
    }

    /** Not synchronized: it may wait for a static initializer, which may read records of this class. */
    boolean hasTrivialConstructor() {
        Boolean isTrivial = isConstructorTrivial;
        if (isTrivial == null) {
            isTrivial = ConstructorInspector.isTrivial(findCanonicalConstructor());
            isConstructorTrivial = isTrivial;
        }
        return isTrivial;
    }

    private Constructor<?> findCanonicalConstructor() {
        try {
            return type.getDeclaredConstructor(components.stream()
                    .map(component -> component.accessor().getReturnType())
                    .toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw createGenerationError(e);
        }
    }

    synchronized RecordDeconstructor getDeconstructor() {
        if (deconstructor == null) {
            try {
                deconstructor = RecordBytecode.generateDeconstructor(
                        components.stream().map(Component::accessor).toList());
            } catch (ReflectiveOperationException e) {
                throw createGenerationError(e);
            }
        }
        return deconstructor;
    }

    private ParquetException createGenerationError(Exception cause) {
        return new ParquetException(
                ErrorCode.UNSUPPORTED, "Cannot map the record " + type.getName() + ": " + cause, cause);
    }
}

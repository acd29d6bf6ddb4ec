package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.records.mapping.JavaType.ArrayType;
import io.parquetjdbc.records.mapping.JavaType.CollectionType;
import io.parquetjdbc.records.mapping.JavaType.MapType;
import io.parquetjdbc.records.mapping.JavaType.OptionalType;
import io.parquetjdbc.records.mapping.JavaType.RecordType;
import io.parquetjdbc.records.mapping.JavaType.ScalarType;
import io.parquetjdbc.records.mapping.NestedReaders.ArrayReader;
import io.parquetjdbc.records.mapping.NestedReaders.CollectionReader;
import io.parquetjdbc.records.mapping.NestedReaders.MapReader;
import io.parquetjdbc.table.RequiredSubfields;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import io.parquetjdbc.type.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * Matches Java types with SQL types, and builds their readers. It throws for a mismatch that does not depend on the values.
 *
 * @param zone converts between instants and wall-clock values
 */
record ReaderBinder(ZoneId zone) {
    private static final int MAX_LISTED_NAMES = 20;

    /** A reader, and the subfields that it accesses. */
    record BoundReader(ValueReader reader, RequiredSubfields subfields) {}

    /** The reader of a record, and the subfields that each of its components accesses. */
    record BoundRecord(StructReader reader, List<RequiredSubfields> subfields) {}

    /** Returns a reader that also takes null rows. */
    BoundReader bindValue(JavaType javaType, DataType type, Binding binding) {
        BoundReader present = bindPresentValue(javaType, type, binding);
        Object nullValue = switch (javaType.rawClass().getName()) {
            case "java.util.Optional" -> Optional.empty();
            case "java.util.OptionalInt" -> OptionalInt.empty();
            case "java.util.OptionalLong" -> OptionalLong.empty();
            case "java.util.OptionalDouble" -> OptionalDouble.empty();
            default -> null;
        };
        return new BoundReader(
                new NullHandlingReader(present.reader(), javaType.rawClass(), nullValue, binding), present.subfields());
    }

    BoundRecord bindRecord(RecordType record, List<Field> fields, Binding binding) {
        List<Integer> fieldIndexes = new ArrayList<>();
        List<ValueReader> readers = new ArrayList<>();
        List<RequiredSubfields> subfields = new ArrayList<>();
        for (RecordClass.Component component : record.recordClass().getComponents()) {
            int fieldIndex = findField(component, fields, binding);
            Field field = fields.get(fieldIndex);
            BoundReader bound = bindValue(
                    record.componentTypes().get(readers.size()),
                    field.type(),
                    binding.bindComponent(component, field.name()));
            fieldIndexes.add(fieldIndex);
            readers.add(bound.reader());
            subfields.add(bound.subfields());
        }
        return new BoundRecord(
                new StructReader(record.recordClass().getConstructor(), fieldIndexes, readers, binding), subfields);
    }

    private static int findField(RecordClass.Component component, List<Field> fields, Binding parent) {
        List<Integer> matches = FieldNameMatcher.findJavaName(component.columnName(), fields);
        if (matches.size() == 1) {
            return matches.getFirst();
        }
        Binding binding = parent.bindComponent(component, component.columnName());
        if (matches.isEmpty()) {
            throw binding.createReadError(ErrorCode.UNKNOWN_COLUMN, "It does not exist among " + formatNames(fields));
        }
        throw binding.createReadError(
                ErrorCode.DUPLICATE_NAME,
                "The name is ambiguous, since it matches "
                        + formatNames(matches.stream().map(fields::get).toList()));
    }

    private static String formatNames(List<Field> fields) {
        return fields.stream()
                .limit(MAX_LISTED_NAMES)
                .map(Field::name)
                .collect(Collectors.joining(", ", "[", fields.size() > MAX_LISTED_NAMES ? ", ...]" : "]"));
    }

    private BoundReader bindPresentValue(JavaType javaType, DataType type, Binding binding) {
        if (type.kind() == Kind.NULL && !javaType.rawClass().isPrimitive()) {
            return new BoundReader((_, rows) -> new Object[rows.length], RequiredSubfields.ALL);
        }
        return switch (javaType) {
            case OptionalType optional -> {
                BoundReader value = bindPresentValue(optional.value(), type, binding);
                yield new BoundReader(createOptionalReader(optional.rawClass(), value.reader()), value.subfields());
            }
            case ScalarType(Class<?> scalarClass)
            when ScalarTypes.canRead(scalarClass, type) -> {
                Class<?> unwrapped = ScalarTypes.unwrapClass(scalarClass);
                ValueReader reader = ScalarReader.create(unwrapped, type, zone, binding);
                yield new BoundReader(
                        unwrapped == scalarClass ? reader : Primitives.createBoxingReader(unwrapped, reader),
                        RequiredSubfields.ALL);
            }
            case ScalarType(Class<?> scalarClass)
            when scalarClass == byte[].class && type.kind() == Kind.ARRAY ->
                bindPresentValue(new ArrayType(scalarClass, new ScalarType(byte.class)), type, binding);
            case ArrayType array
            when type.kind() == Kind.ARRAY -> {
                BoundReader element = bindChild(array.element(), type, 0, binding);
                yield new BoundReader(
                        new ArrayReader(array.element().rawClass(), element.reader()), element.subfields());
            }
            case CollectionType collection
            when type.kind() == Kind.ARRAY -> {
                BoundReader element = bindChild(collection.element(), type, 0, binding);
                yield new BoundReader(new CollectionReader(collection, element.reader(), binding), element.subfields());
            }
            case MapType map
            when type.kind() == Kind.MAP -> {
                BoundReader key = bindChild(map.key(), type, 0, binding);
                BoundReader value = bindChild(map.value(), type, 1, binding);
                yield new BoundReader(
                        new MapReader(map, key.reader(), value.reader(), binding),
                        key.subfields().merge(value.subfields()));
            }
            case RecordType record
            when type.kind() == Kind.STRUCT -> {
                BoundRecord bound = bindRecord(record, type.children(), binding);
                RequiredSubfields subfields = RequiredSubfields.STRUCTURE_ONLY;
                for (int i = 0; i < bound.subfields().size(); i++) {
                    subfields = subfields.merge(
                            bound.subfields().get(i).wrapInParent(bound.reader().getFieldIndex(i)));
                }
                yield new BoundReader(bound.reader(), subfields);
            }
            default ->
                throw binding.createReadError(
                        ErrorCode.TYPE_MISMATCH,
                        "A value of type " + type + " cannot be read as "
                                + javaType.rawClass().getSimpleName());
        };
    }

    /** Binds the element of a list, or the key or value of a map. The subfields are relative to {@code parentType}. */
    private BoundReader bindChild(JavaType javaType, DataType parentType, int childIndex, Binding parent) {
        Field child = parentType.children().get(childIndex);
        BoundReader bound = bindValue(javaType, child.type(), parent.appendPath(child.name()));
        return new BoundReader(bound.reader(), bound.subfields().wrapInParent(childIndex));
    }

    private static ValueReader createOptionalReader(Class<?> optionalClass, ValueReader reader) {
        if (optionalClass == OptionalInt.class) {
            return Primitives.mapLongs(reader, value -> OptionalInt.of((int) value));
        } else if (optionalClass == OptionalLong.class) {
            return Primitives.mapLongs(reader, OptionalLong::of);
        } else if (optionalClass == OptionalDouble.class) {
            return Primitives.mapDoubles(reader, OptionalDouble::of);
        }
        return (vector, rows) -> {
            Object[] values = (Object[]) reader.readValues(vector, rows);
            for (int i = 0; i < values.length; i++) {
                values[i] = Optional.of(values[i]);
            }
            return values;
        };
    }
}

package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.records.mapping.JavaType.ArrayType;
import io.parquetjdbc.records.mapping.JavaType.CollectionType;
import io.parquetjdbc.records.mapping.JavaType.MapType;
import io.parquetjdbc.records.mapping.JavaType.OptionalType;
import io.parquetjdbc.records.mapping.JavaType.RecordType;
import io.parquetjdbc.records.mapping.JavaType.ScalarType;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the SQL type of a Java type, and builds its writer. */
final class ValueWriters {
    private ValueWriters() {}

    static StructWriter createRecordWriter(RecordType record, Binding binding, ByteCounter counter) {
        List<RecordClass.Component> components = record.recordClass().getComponents();
        if (components.isEmpty()) {
            throw ParquetException.unsupported(
                    "Cannot write the record " + record.rawClass().getName() + ": it has no components");
        }
        ValueWriter[] writers = new ValueWriter[components.size()];
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < writers.length; i++) {
            RecordClass.Component component = components.get(i);
            JavaType javaType = record.componentTypes().get(i);
            writers[i] = createWriter(
                    javaType, component, binding.bindComponent(component, component.columnName()), counter);
            fields.add(new Field(
                    component.columnName(),
                    writers[i].type,
                    !javaType.rawClass().isPrimitive()));
        }
        return new StructWriter(fields, record.recordClass().getDeconstructor(), writers);
    }

    /** @param component the component whose annotation applies, or null for the key of a map */
    private static ValueWriter createWriter(
            JavaType javaType, RecordClass.@Nullable Component component, Binding binding, ByteCounter counter) {
        return switch (javaType) {
            case ScalarType(Class<?> scalarClass) ->
                ScalarWriters.create(ScalarTypes.getStoredType(scalarClass, component), binding, counter);
            case OptionalType optional ->
                new OptionalWriter(createWriter(optional.value(), component, binding, counter));
            case ArrayType array ->
                new ListWriter(
                        createWriter(array.element(), component, binding.appendPath("element"), counter), counter);
            case CollectionType collection ->
                new ListWriter(
                        createWriter(collection.element(), component, binding.appendPath("element"), counter), counter);
            case MapType map ->
                new MapWriter(
                        createWriter(map.key(), null, binding.appendPath("key"), counter),
                        createWriter(map.value(), component, binding.appendPath("value"), counter),
                        binding,
                        counter);
            case RecordType record -> {
                if (component != null && component.hasPrecisionOrScale()) {
                    throw ScalarTypes.createAnnotationError(component);
                }
                yield createRecordWriter(record, binding, counter);
            }
        };
    }

    /** Returns the flat size of a value of {@code type}, without its strings and list elements. */
    static long getFixedBytes(DataType type) {
        return type.kind() == Kind.STRUCT
                ? type.children().stream()
                        .mapToLong(field -> getFixedBytes(field.type()))
                        .sum()
                : Long.BYTES;
    }

    static final class StructWriter extends ValueWriter {
        private final List<Field> fields;
        private final RecordDeconstructor deconstructor;
        private final ValueWriter[] writers;
        private final StructVector vector;

        private StructWriter(List<Field> fields, RecordDeconstructor deconstructor, ValueWriter[] writers) {
            super(DataType.nested(Kind.STRUCT, fields));
            this.fields = fields;
            this.deconstructor = deconstructor;
            this.writers = writers;
            this.vector = new StructVector(
                    Stream.of(writers).map(ValueWriter::getVector).toArray(FlatVector[]::new));
        }

        /** Returns the fields as columns, of which the primitives are not nullable. */
        List<Field> getFields() {
            return fields;
        }

        @Override
        StructVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object record) {
            if (record == null) {
                vector.appendNull();
            } else {
                vector.extend(1);
                deconstructor.writeComponents(record, writers);
            }
        }
    }

    private static final class OptionalWriter extends ValueWriter {
        private final ValueWriter writer;

        OptionalWriter(ValueWriter writer) {
            super(writer.type);
            this.writer = writer;
        }

        @Override
        FlatVector getVector() {
            return writer.getVector();
        }

        @Override
        void writeObject(@Nullable Object value) {
            switch (value) {
                case Optional<?> optional -> writer.writeObject(optional.orElse(null));
                case OptionalInt optional when optional.isPresent() -> writer.writeLong(optional.getAsInt());
                case OptionalLong optional when optional.isPresent() -> writer.writeLong(optional.getAsLong());
                case OptionalDouble optional when optional.isPresent() -> writer.writeDouble(optional.getAsDouble());
                case null, default -> writer.writeObject(null);
            }
        }
    }

    private static final class ListWriter extends ValueWriter {
        private final ValueWriter elementWriter;
        private final ListVector vector;
        private final ByteCounter counter;
        private final long elementBytes;

        ListWriter(ValueWriter elementWriter, ByteCounter counter) {
            super(DataType.array(elementWriter.type));
            this.elementWriter = elementWriter;
            this.vector = new ListVector(elementWriter.getVector());
            this.counter = counter;
            this.elementBytes = getFixedBytes(elementWriter.type);
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value == null) {
                vector.appendNull();
                return;
            }
            int start = vector.elements().size();
            if (value instanceof Collection<?> elements) {
                for (Object element : elements) {
                    elementWriter.writeObject(element);
                }
            } else {
                Primitives.writeElements(value, elementWriter);
            }
            int length = vector.elements().size() - start;
            vector.appendList(length);
            counter.addBytes(length * elementBytes);
        }
    }

    private static final class MapWriter extends ValueWriter {
        private final ValueWriter keyWriter;
        private final ValueWriter valueWriter;
        private final StructVector entries;
        private final ListVector vector;
        private final Binding binding;
        private final ByteCounter counter;
        private final long entryBytes;

        MapWriter(ValueWriter keyWriter, ValueWriter valueWriter, Binding binding, ByteCounter counter) {
            super(DataType.map(keyWriter.type, valueWriter.type));
            this.keyWriter = keyWriter;
            this.valueWriter = valueWriter;
            this.entries = new StructVector(keyWriter.getVector(), valueWriter.getVector());
            this.vector = new ListVector(entries);
            this.binding = binding;
            this.counter = counter;
            this.entryBytes = getFixedBytes(type.elementType());
        }

        @Override
        FlatVector getVector() {
            return vector;
        }

        @Override
        void writeObject(@Nullable Object value) {
            if (value == null) {
                vector.appendNull();
                return;
            }
            int length = 0;
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                keyWriter.writeObject(entry.getKey());
                if (entries.field(0).isNull(entries.extend(1))) {
                    throw binding.createWriteError(
                            ErrorCode.NOT_NULL, "A key is null, which a Parquet map cannot store");
                }
                valueWriter.writeObject(entry.getValue());
                length++;
            }
            vector.appendList(length);
            counter.addBytes(length * entryBytes);
        }
    }
}

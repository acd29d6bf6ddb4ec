package io.parquetjdbc.reader.variant;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Reconstructs variants from their {@code metadata}, {@code value} and {@code typed_value} columns. Not thread-safe.
 */
public final class VariantAssembler {
    public static final int MAX_DEPTH = 500;

    private final LongAdder typedValueCount;
    private final int metadataIndex;
    private final ShreddedGroup root;
    private final BytesVector result = (BytesVector) DataType.VARIANT.newVector();
    private final StringBuilder json = new StringBuilder();
    private ByteBuffer metadata = ByteBuffer.allocate(0);

    /**
     * A group with a {@code value} field, a {@code typed_value} field or both. The index of an absent field is -1.
     *
     * @param children the groups of a shredded array's element or of a shredded object's fields
     */
    private record ShreddedGroup(int valueIndex, int typedValueIndex, DataType type, List<ShreddedGroup> children) {
        static ShreddedGroup of(ParquetField group) {
            int typedValueIndex = findFieldIndex(group, "typed_value", null);
            int valueIndex = findFieldIndex(group, "value", Kind.VARBINARY);
            if (typedValueIndex < 0 && valueIndex < 0) {
                throw ParquetException.corrupt(
                        "the variant group " + group.field().name() + " has neither value nor typed_value");
            } else if (typedValueIndex < 0) {
                return new ShreddedGroup(valueIndex, typedValueIndex, DataType.NULL, List.of());
            }
            ParquetField column = group.children().get(typedValueIndex);
            ColumnDescriptor leaf = column.leaf();
            boolean isFixedLengthBinary =
                    leaf != null && leaf.typeLength() > 0 && leaf.type().kind() == Kind.VARBINARY;
            if (isFixedLengthBinary
                    || column.getType().kind() == Kind.MAP
                    || column.getType().kind() == Kind.VARIANT
                    || (leaf != null && leaf.annotation().kind() == LogicalTypeAnnotation.LogicalTypeKind.UNSIGNED)) {
                throw ParquetException.corrupt(
                        "the variant group " + group.field().name() + " has a typed_value of type " + column.getType()
                                + ", which is not a shredded variant type");
            }
            for (ParquetField child : column.children()) {
                if (child.getType().kind() != Kind.STRUCT) {
                    throw ParquetException.corrupt(
                            "the shredded variant field " + child.field().name() + " has type " + child.getType()
                                    + ", expected a group of value and typed_value");
                }
            }
            return new ShreddedGroup(
                    valueIndex,
                    typedValueIndex,
                    column.getType(),
                    column.children().stream().map(ShreddedGroup::of).toList());
        }

        boolean isMissing(StructVector group, int row) {
            return group.isNull(row)
                    || (!isFieldPresent(group, valueIndex, row) && !isFieldPresent(group, typedValueIndex, row));
        }
    }

    /** @param typedValueCount counts the values that become strings because JSON lacks their type */
    public VariantAssembler(ParquetField column, MemoryReservation memory, LongAdder typedValueCount) {
        this.typedValueCount = typedValueCount;
        result.watchGrowth(memory::add);
        metadataIndex = findFieldIndex(column, "metadata", Kind.VARBINARY);
        root = ShreddedGroup.of(column);
        if (metadataIndex < 0) {
            throw ParquetException.corrupt(
                    "the variant group " + column.field().name() + " has no binary metadata field");
        }
    }

    private static int findFieldIndex(ParquetField group, String name, @Nullable Kind kind) {
        for (int i = 0; i < group.children().size(); i++) {
            Field field = group.children().get(i).field();
            if (field.name().equals(name) && (kind == null || field.type().kind() == kind)) {
                return i;
            }
        }
        return -1;
    }

    private static boolean isFieldPresent(StructVector group, int fieldIndex, int row) {
        return fieldIndex >= 0 && !group.field(fieldIndex).isNull(row);
    }

    /** Returns the JSON text of each row. The result is valid until the next call. */
    public BytesVector assemble(StructVector groups) {
        result.reset(0);
        for (int row = 0; row < groups.size(); row++) {
            if (groups.isNull(row)) {
                result.appendNull();
                continue;
            }
            if (!isFieldPresent(groups, metadataIndex, row)) {
                throw ParquetException.corrupt("a non-null variant has null metadata");
            }
            metadata = VariantValue.slice((BytesVector) groups.field(metadataIndex), row);
            json.setLength(0);
            appendValue(root, groups, row);
            result.append(json.toString().getBytes(UTF_8));
        }
        return result;
    }

    private void appendValue(ShreddedGroup shreddedGroup, StructVector group, int row) {
        if (shreddedGroup.isMissing(group, row)) {
            json.append("null");
            return;
        }
        VariantValue encodedValue = isFieldPresent(group, shreddedGroup.valueIndex(), row)
                ? new VariantValue(
                        metadata,
                        VariantValue.slice((BytesVector) group.field(shreddedGroup.valueIndex()), row),
                        typedValueCount)
                : null;
        FlatVector typedValue = isFieldPresent(group, shreddedGroup.typedValueIndex(), row)
                ? group.field(shreddedGroup.typedValueIndex())
                : null;
        if (typedValue == null) {
            requireNonNull(encodedValue).appendTo(json, 0);
        } else if (typedValue instanceof StructVector fields && (encodedValue == null || encodedValue.isObject())) {
            appendObject(shreddedGroup, fields, row, encodedValue);
        } else if (encodedValue != null) {
            throw ParquetException.corrupt("a variant has both a value and a typed_value of type "
                    + shreddedGroup.type() + ", which conflict");
        } else if (typedValue instanceof ListVector lists) {
            json.append('[');
            for (int i = 0; i < lists.lengths()[row]; i++) {
                json.append(i == 0 ? "" : ",");
                appendValue(shreddedGroup.children().get(0), (StructVector) lists.elements(), lists.starts()[row] + i);
            }
            json.append(']');
        } else {
            VariantValue.appendScalar(
                    json, shreddedGroup.type(), Values.get(shreddedGroup.type(), typedValue, row), typedValueCount);
        }
    }

    /** A shredded field takes precedence over {@code unshreddedFields}, even if it marks the field as missing. */
    private void appendObject(
            ShreddedGroup shreddedGroup, StructVector typedValue, int row, @Nullable VariantValue unshreddedFields) {
        SortedMap<String, Runnable> fields =
                unshreddedFields == null ? new TreeMap<>() : unshreddedFields.createFieldAppenders(json, 0);
        for (int i = 0; i < typedValue.fieldCount(); i++) {
            ShreddedGroup child = shreddedGroup.children().get(i);
            StructVector group = (StructVector) typedValue.field(i);
            String name = shreddedGroup.type().children().get(i).name();
            if (child.isMissing(group, row)) {
                fields.remove(name);
            } else {
                fields.put(name, () -> appendValue(child, group, row));
            }
        }
        VariantValue.appendObject(json, fields);
    }
}

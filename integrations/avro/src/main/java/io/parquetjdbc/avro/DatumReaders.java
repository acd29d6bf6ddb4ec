package io.parquetjdbc.avro;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

/** Creates the readers of nullable and nested values. Each method returns null if the Avro schema does not describe the SQL type. */
final class DatumReaders {
    private DatumReaders() {}

    /** Returns a reader that accepts null rows, and fails on them unless {@code schema} is nullable. */
    static @Nullable DatumReader findReader(DataType type, Schema schema) {
        DatumReader valueReader = schema.isUnion() ? findUnionReader(type, schema) : findValueReader(type, schema);
        if (valueReader == null) {
            return null;
        }
        boolean isNullable = schema.isNullable();
        return (vector, row) -> {
            Object value = vector.isNull(row) ? null : valueReader.read(vector, row);
            if (value == null && !isNullable) {
                throw new ParquetException(
                        ErrorCode.NOT_NULL,
                        "A value is NULL, which the Avro type " + schema.getName() + " does not allow");
            }
            return value;
        };
    }

    private static @Nullable DatumReader findValueReader(DataType type, Schema schema) {
        return switch (schema.getType()) {
            case ARRAY -> type.kind() == Kind.ARRAY || type.kind() == Kind.MAP ? findArrayReader(type, schema) : null;
            case MAP -> type.kind() == Kind.MAP ? findMapReader(type, schema) : null;
            default ->
                type.kind() == Kind.STRUCT && schema.getType() == Schema.Type.RECORD
                        ? RecordReader.find(type.children(), schema)
                        : ScalarReaders.findReader(type, schema);
        };
    }

    /** parquet-avro stores any union but an optional value as a group, with a field {@code memberN} for each non-null branch. */
    private static @Nullable DatumReader findUnionReader(DataType type, Schema union) {
        List<Schema> branches =
                union.getTypes().stream().filter(branch -> !branch.isNullable()).toList();
        if (branches.size() == 1 && union.isNullable()) {
            return findValueReader(type, branches.getFirst());
        } else if (type.kind() != Kind.STRUCT || type.children().size() != branches.size()) {
            return null;
        }
        DatumReader[] branchReaders = new DatumReader[branches.size()];
        for (int i = 0; i < branchReaders.length; i++) {
            DatumReader branchReader = findValueReader(type.child(i), branches.get(i));
            if (branchReader == null || !type.children().get(i).name().equals("member" + i)) {
                return null;
            }
            branchReaders[i] = branchReader;
        }
        return (vector, row) -> {
            for (int i = 0; i < branchReaders.length; i++) {
                FlatVector member = ((StructVector) vector).field(i);
                if (!member.isNull(row)) {
                    return branchReaders[i].read(member, row);
                }
            }
            return null;
        };
    }

    private static @Nullable DatumReader findArrayReader(DataType type, Schema schema) {
        DatumReader elementReader = findReader(type.elementType(), schema.getElementType());
        if (elementReader == null) {
            return null;
        }
        return (vector, row) -> {
            ListVector lists = (ListVector) vector;
            int start = lists.starts()[row];
            int length = lists.lengths()[row];
            List<@Nullable Object> elements = new GenericData.Array<>(length, schema);
            for (int i = start; i < start + length; i++) {
                elements.add(elementReader.read(lists.elements(), i));
            }
            return elements;
        };
    }

    private static @Nullable DatumReader findMapReader(DataType type, Schema schema) {
        Schema keySchema = Schema.create(Schema.Type.STRING);
        if (ScalarReaders.usesJavaStrings(schema)) {
            GenericData.setStringType(keySchema, GenericData.StringType.String);
        }
        DatumReader keyReader = findReader(type.child(0), keySchema);
        DatumReader valueReader = findReader(type.child(1), schema.getValueType());
        if (keyReader == null || valueReader == null) {
            return null;
        }
        return (vector, row) -> {
            ListVector maps = (ListVector) vector;
            StructVector entries = (StructVector) maps.elements();
            int start = maps.starts()[row];
            int length = maps.lengths()[row];
            Map<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(length);
            for (int i = start; i < start + length; i++) {
                map.put(keyReader.read(entries.field(0), i), valueReader.read(entries.field(1), i));
            }
            return map;
        };
    }
}

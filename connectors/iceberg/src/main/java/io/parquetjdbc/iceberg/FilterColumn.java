package io.parquetjdbc.iceberg;

import io.parquetjdbc.table.ColumnPath;
import io.parquetjdbc.type.DataType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A column or struct field of a primitive type, by which files can be pruned. */
record FilterColumn(int fieldId, Type icebergType, DataType type, boolean isTopLevel) {
    /** Returns null if {@code path} is a hidden column or has no primitive type. */
    static @Nullable FilterColumn find(Schema schema, ColumnPath path) {
        if (path.columnIndex() >= schema.columns().size()) {
            return null;
        }
        NestedField field = schema.columns().get(path.columnIndex());
        for (int index : path.fieldIndexes()) {
            field = field.type().asNestedType().fields().get(index);
        }
        return field.type().isPrimitiveType()
                ? new FilterColumn(
                        field.fieldId(),
                        field.type(),
                        IcebergTypes.toDataType(field.type()),
                        path.fieldIndexes().isEmpty())
                : null;
    }
}

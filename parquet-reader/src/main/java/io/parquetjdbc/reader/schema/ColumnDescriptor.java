package io.parquetjdbc.reader.schema;

import io.parquetjdbc.reader.format.LogicalTypeAnnotation;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.type.DataType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A leaf column of a file.
 *
 * @param index the index of its column chunk in each row group
 * @param path its dot-separated path from the schema root, for error messages
 * @param typeLength the byte width of an INT96 or FIXED_LEN_BYTE_ARRAY value, otherwise 0
 * @param annotation an annotation that is valid for {@code physicalType}
 * @param semantics the interpretation that the writer's key-value metadata specifies, or null
 */
public record ColumnDescriptor(
        int index,
        String path,
        PhysicalType physicalType,
        int typeLength,
        LogicalTypeAnnotation annotation,
        DataType type,
        int maxDefinitionLevel,
        int maxRepetitionLevel,
        @Nullable WriterSemantics semantics) {

    /** Returns a copy that is read as {@code newType}, which has the same physical values. */
    public ColumnDescriptor withType(DataType newType) {
        return withSemantics(semantics, newType);
    }

    /** Returns a copy that is read as {@code newType} with {@code newSemantics}. */
    ColumnDescriptor withSemantics(@Nullable WriterSemantics newSemantics, DataType newType) {
        return new ColumnDescriptor(
                index,
                path,
                physicalType,
                typeLength,
                annotation,
                newType,
                maxDefinitionLevel,
                maxRepetitionLevel,
                newSemantics);
    }

    /** Returns whether the pages of this leaf and of {@code other} are decoded identically. */
    public boolean hasSamePhysicalLayout(ColumnDescriptor other) {
        return physicalType == other.physicalType
                && typeLength == other.typeLength
                && annotation.equals(other.annotation)
                && Objects.equals(semantics, other.semantics)
                && maxDefinitionLevel == other.maxDefinitionLevel
                && maxRepetitionLevel == other.maxRepetitionLevel;
    }
}

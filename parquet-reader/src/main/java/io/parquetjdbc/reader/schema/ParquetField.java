package io.parquetjdbc.reader.schema;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.FieldNameMatcher;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A top-level or nested field of a file, with the legacy layouts of lists and maps normalized to one.
 *
 * @param definitionLevel the minimum definition level of a non-null value; a list or map has entries at higher levels
 * @param repetitionLevel for a list or map, the repetition level that starts another entry of it
 * @param leaf null for a struct, list, map or variant
 * @param schemaIndex the index of its element in the footer's schema, or -1 if no element declares it as it is read
 * @param constant null, or the value of a struct field that the file lacks; see {@link #createConstantChild}
 */
public record ParquetField(
        Field field,
        int definitionLevel,
        int repetitionLevel,
        List<ParquetField> children,
        @Nullable ColumnDescriptor leaf,
        int schemaIndex,
        @Nullable Object constant) {

    public ParquetField(
            Field field,
            int definitionLevel,
            int repetitionLevel,
            List<ParquetField> children,
            @Nullable ColumnDescriptor leaf,
            int schemaIndex) {
        this(field, definitionLevel, repetitionLevel, children, leaf, schemaIndex, null);
    }

    /**
     * Creates a field without a schema element: one that a table format declares, or an unannotated repeated field's
     * list.
     */
    public ParquetField(
            Field field,
            int definitionLevel,
            int repetitionLevel,
            List<ParquetField> children,
            @Nullable ColumnDescriptor leaf) {
        this(field, definitionLevel, repetitionLevel, children, leaf, -1);
    }

    /** Returns a field of this struct that has {@code value} wherever the struct is not null. Its only child is a leaf that supplies the levels. */
    public ParquetField createConstantChild(Field childField, Object value) {
        ParquetField firstLeaf = this;
        while (firstLeaf.leaf == null) {
            firstLeaf = firstLeaf.children.getFirst();
        }
        return new ParquetField(childField, definitionLevel, repetitionLevel, List.of(firstLeaf), null, -1, value);
    }

    public DataType getType() {
        return field.type();
    }

    public Stream<ColumnDescriptor> getLeaves() {
        return leaf != null ? Stream.of(leaf) : children.stream().flatMap(ParquetField::getLeaves);
    }

    /** Returns the child that corresponds to child {@code index} of {@code targetType}, or null if there is none. */
    public @Nullable ParquetField findChild(DataType targetType, int index) {
        if (targetType.kind() != getType().kind()) {
            return null;
        }
        int childIndex = targetType.equals(getType())
                ? index
                : FieldNameMatcher.matchFields(targetType.children(), getType().children())[index];
        return childIndex >= 0 && childIndex < children.size() ? children.get(childIndex) : null;
    }
}

package io.parquetjdbc.catalog.mapping;

import com.google.common.collect.Streams;
import io.parquetjdbc.catalog.IdentifierMatcher;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.convert.TypeWidening;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ColumnSource;
import io.parquetjdbc.reader.schema.ColumnDescriptor;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a table's fields in one data file, which may have been written before fields were added, dropped, renamed, moved or widened.
 *
 * @param formatName the table format's name, for messages
 * @param missingValueFunction returns the value of a field that the file lacks
 */
public record FieldMapper(
        ParquetFile file, String formatName, Function<MappedField, @Nullable Object> missingValueFunction) {
    private static final int UUID_BYTES = 16;

    public FieldMapper(ParquetFile file, String formatName) {
        this(file, formatName, MappedField::defaultValue);
    }

    public boolean hasFieldIds() {
        return file.getColumns().stream().anyMatch(column -> getFieldId(column) >= 0);
    }

    /** Returns the source of a top-level {@code field}. Throws if the file stores it as a type that cannot be converted. */
    public ColumnSource getColumnSource(MappedField field) {
        ParquetField fileField = findField(file.getColumns(), field);
        return fileField == null
                ? new ColumnSource.Constant(missingValueFunction.apply(field))
                : new ColumnSource.FileColumn(toLogicalField(fileField, field.name(), field));
    }

    private int getFieldId(ParquetField fileField) {
        // The element of an unannotated repeated field has the field's schema element.
        int schemaIndex = fileField.schemaIndex() >= 0
                ? fileField.schemaIndex()
                : fileField.children().getFirst().schemaIndex();
        return file.getFooter().schema().get(schemaIndex).fieldId();
    }

    private @Nullable ParquetField findField(List<ParquetField> siblings, MappedField field) {
        if (field.type().kind() == Kind.NULL) {
            return null;
        }
        List<ParquetField> namedCandidates = siblings;
        if (field.fieldId() >= 0) {
            for (ParquetField sibling : siblings) {
                if (getFieldId(sibling) == field.fieldId()) {
                    return sibling;
                }
            }
            namedCandidates =
                    siblings.stream().filter(sibling -> getFieldId(sibling) < 0).toList();
        }
        for (String name : field.physicalNames()) {
            List<ParquetField> matches = IdentifierMatcher.findMatches(
                    namedCandidates, sibling -> sibling.field().name(), name);
            if (!matches.isEmpty()) {
                return matches.getFirst();
            }
        }
        return null;
    }

    /** Returns {@code fileField} with the table's logical names, without the fields that the table has dropped. */
    private ParquetField toLogicalField(ParquetField fileField, String name, MappedField field) {
        DataType tableType = field.type();
        ColumnDescriptor leaf = fileField.leaf() == null ? null : reinterpretLeaf(fileField.leaf(), tableType);
        DataType fileType = leaf == null ? fileField.getType() : leaf.type();
        if (tableType.kind() == Kind.VARIANT && fileType.kind() == Kind.STRUCT) {
            return createField(name, tableType, fileField, fileField.children(), null);
        } else if (fileType.kind() != Kind.NULL && !TypeWidening.canRead(fileType, tableType)) {
            throw ParquetException.unsupported(
                    "The column " + name + " is " + tableType + " in its " + formatName + " table, and reading it from "
                            + fileType + " in " + file.getStoredFile().location() + " is not supported");
        } else if (!fileType.isNested()) {
            return createField(name, fileType, fileField, fileField.children(), leaf);
        }
        List<ParquetField> children = tableType.kind() == Kind.STRUCT
                ? mapStructFields(fileField, field)
                : Streams.zip(
                                fileField.children().stream(),
                                field.children().stream(),
                                (child, tableChild) ->
                                        toLogicalField(child, child.field().name(), tableChild))
                        .toList();
        DataType type = DataType.nested(
                tableType.kind(), children.stream().map(ParquetField::field).toList());
        return createField(name, type, fileField, children, null);
    }

    /** Some writers omit the annotation of a UUID, or mark every timestamp as an instant. The table's type decides. */
    private static ColumnDescriptor reinterpretLeaf(ColumnDescriptor leaf, DataType tableType) {
        Kind fileKind = leaf.type().kind();
        if (tableType.kind() == Kind.UUID && fileKind == Kind.VARBINARY && leaf.typeLength() == UUID_BYTES) {
            return leaf.withType(DataType.UUID);
        }
        return tableType.kind() == Kind.TIMESTAMP && fileKind == Kind.TIMESTAMP_TZ
                ? leaf.withType(DataType.timestamp(leaf.type().scale()))
                : leaf;
    }

    private List<ParquetField> mapStructFields(ParquetField struct, MappedField field) {
        List<ParquetField> children = new ArrayList<>();
        for (MappedField child : field.children()) {
            ParquetField fileChild = findField(struct.children(), child);
            Object missingValue = fileChild == null ? missingValueFunction.apply(child) : null;
            if (fileChild != null) {
                children.add(toLogicalField(fileChild, child.name(), child));
            } else if (missingValue != null) {
                children.add(struct.createConstantChild(child.toField(), missingValue));
            }
        }
        // One leaf is needed for the struct's definition levels. Its name matches no field.
        if (children.isEmpty()) {
            ParquetField first = struct.children().getFirst();
            children.add(createField("", first.getType(), first, first.children(), first.leaf()));
        }
        return children;
    }

    private static ParquetField createField(
            String name,
            DataType type,
            ParquetField fileField,
            List<ParquetField> children,
            @Nullable ColumnDescriptor leaf) {
        return new ParquetField(
                new Field(name, type, true), fileField.definitionLevel(), fileField.repetitionLevel(), children, leaf);
    }
}

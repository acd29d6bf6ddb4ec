package io.parquetjdbc.writer.schema;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.PhysicalType;
import io.parquetjdbc.reader.format.ThriftFields.SchemaElementField;
import io.parquetjdbc.reader.schema.ParquetField;
import io.parquetjdbc.reader.schema.SchemaReader;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.writer.format.ThriftStruct;
import io.parquetjdbc.writer.schema.LeafColumn.PathElement;
import io.parquetjdbc.writer.variant.DocumentColumns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the Parquet schema for a list of columns. Lists and maps use the standard three-level structure. */
public final class FileSchema {
    private static final int REQUIRED = 0;
    private static final int OPTIONAL = 1;
    private static final int REPEATED = 2;

    private final boolean int96Timestamps;
    private final List<ThriftStruct> elements = new ArrayList<>();
    private final List<LeafColumn> leaves = new ArrayList<>();
    private final List<String> jsonbPaths = new ArrayList<>();
    private final Set<Integer> duplicateFieldIds = new HashSet<>();

    /**
     * Builds the schema elements and the leaves.
     *
     * @param metadata one for each of {@code columns}
     * @param templates existing columns whose physical layout the columns of those names take
     * @throws ParquetException if a column cannot be stored
     */
    public FileSchema(
            List<Field> columns,
            List<ColumnMetadata> metadata,
            Map<String, ParquetField> templates,
            boolean int96Timestamps) {
        this.int96Timestamps = int96Timestamps;
        checkNames(columns, "the file");
        Set<Integer> fieldIds = new HashSet<>();
        for (ColumnMetadata column : metadata) {
            column.streamFieldIds().filter(id -> !fieldIds.add(id)).forEach(duplicateFieldIds::add);
        }
        elements.add(new ThriftStruct()
                .set(SchemaElementField.NAME, "schema")
                .set(SchemaElementField.NUM_CHILDREN, columns.size()));
        for (int column = 0; column < columns.size(); column++) {
            Field field = columns.get(column);
            boolean nullable = field.nullable() || field.type().kind() == Kind.NULL;
            addField(
                    new Parent(column, List.of(), List.of(), false),
                    field.name(),
                    field.type(),
                    nullable,
                    metadata.get(column),
                    templates.get(field.name()));
        }
    }

    public List<ThriftStruct> getElements() {
        return elements;
    }

    public List<LeafColumn> getLeaves() {
        return leaves;
    }

    /** Returns the dotted paths of the leaves that are JSONB, which Parquet declares as JSON. */
    public List<String> getJsonbPaths() {
        return jsonbPaths;
    }

    private static void checkNames(List<Field> fields, String ownerDescription) {
        if (fields.isEmpty()) {
            throw ParquetException.unsupported(ownerDescription + " has no columns, and Parquet needs one");
        }
        Set<String> fieldNames = new HashSet<>();
        for (Field field : fields) {
            if (!fieldNames.add(field.name())) {
                throw new ParquetException(
                        ErrorCode.DUPLICATE_NAME,
                        ownerDescription + " has two columns named " + field.name() + ". Rename one");
            }
        }
    }

    /**
     * The parent of a field: the index of its top-level column, its path in the schema, and the path elements that lead
     * to it.
     */
    private record Parent(
            int columnIndex, List<String> pathInSchema, List<PathElement> pathElements, boolean isFiniteVector) {}

    private void addField(
            Parent parent,
            String name,
            DataType type,
            boolean nullable,
            ColumnMetadata metadata,
            @Nullable ParquetField template) {
        List<String> pathInSchema = appendToCopy(parent.pathInSchema(), name);
        String description = "column " + String.join(".", pathInSchema);
        if (pathInSchema.size() > SchemaReader.MAX_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "column " + pathInSchema.get(0) + " is nested more than " + SchemaReader.MAX_DEPTH
                            + " groups deep");
        }
        ThriftStruct element = addElement(name, nullable ? OPTIONAL : REQUIRED);
        if (metadata.fieldId() >= 0 && !duplicateFieldIds.contains(metadata.fieldId())) {
            element.set(SchemaElementField.FIELD_ID, metadata.fieldId());
        }
        PreservedType preserved = metadata.preservedType();
        if (type.isJsonb()) {
            jsonbPaths.add(String.join(".", pathInSchema));
        }
        switch (type.isJsonb() ? Kind.VARCHAR : type.kind()) {
            case VARIANT -> {
                LogicalTypeWriter.annotate(
                        element.set(SchemaElementField.NUM_CHILDREN, DocumentColumns.VARIANT_FIELDS.size()), type);
                for (int i = 0; i < DocumentColumns.VARIANT_FIELDS.size(); i++) {
                    Field field = DocumentColumns.VARIANT_FIELDS.get(i);
                    List<PathElement> pathElements = appendToCopy(parent.pathElements(), new PathElement(nullable, i));
                    Parent variant = new Parent(parent.columnIndex(), pathInSchema, pathElements, false);
                    addField(variant, field.name(), field.type(), field.nullable(), ColumnMetadata.NONE, null);
                }
            }
            case STRUCT -> {
                checkNames(type.children(), description);
                PreservedAnnotations.annotate(
                        element.set(
                                SchemaElementField.NUM_CHILDREN, type.children().size()),
                        type,
                        preserved);
                for (int i = 0; i < type.children().size(); i++) {
                    Parent struct = new Parent(
                            parent.columnIndex(),
                            pathInSchema,
                            appendToCopy(parent.pathElements(), new PathElement(nullable, i)),
                            false);
                    addChild(struct, type.children().get(i).name(), type, i, true, metadata, template);
                }
            }
            case ARRAY, MAP -> {
                PreservedAnnotations.annotate(element.set(SchemaElementField.NUM_CHILDREN, 1), type, preserved);
                PreservedType.FixedList list = preserved instanceof PreservedType.FixedList fixed
                        ? fixed
                        : new PreservedType.FixedList(0, false);
                List<PathElement> pathElements =
                        appendToCopy(parent.pathElements(), new PathElement(nullable, true, 0, list.length()));
                String entryName = type.kind() == Kind.ARRAY ? "list" : "key_value";
                addElement(entryName, REPEATED)
                        .set(SchemaElementField.NUM_CHILDREN, type.children().size());
                addEntries(
                        new Parent(
                                parent.columnIndex(),
                                appendToCopy(pathInSchema, entryName),
                                pathElements,
                                list.finiteVector()),
                        type,
                        metadata,
                        template);
            }
            default -> {
                PhysicalTypeMapping mapping = PhysicalTypeMapping.of(
                                type.isJsonb() ? DataType.JSON : type,
                                int96Timestamps,
                                preserved,
                                parent.isFiniteVector())
                        .adoptLayout(template == null ? null : template.leaf());
                setLeafType(element, mapping);
                leaves.add(new LeafColumn(
                        parent.columnIndex(),
                        appendToCopy(parent.pathElements(), new PathElement(nullable, 0)),
                        pathInSchema,
                        mapping));
            }
        }
    }

    /** Adds child {@code index} of the nested {@code type}, to which {@code metadata} and {@code template} belong. */
    private void addChild(
            Parent parent,
            String name,
            DataType type,
            int index,
            boolean nullable,
            ColumnMetadata metadata,
            @Nullable ParquetField template) {
        ParquetField childTemplate =
                template == null || !template.getType().equals(type) ? null : template.findChild(type, index);
        boolean isRequired = childTemplate != null && !childTemplate.field().nullable();
        addField(parent, name, type.child(index), nullable && !isRequired, metadata.getChild(index), childTemplate);
    }

    private void addEntries(Parent entry, DataType type, ColumnMetadata metadata, @Nullable ParquetField template) {
        if (type.kind() == Kind.ARRAY) {
            addChild(entry, "element", type, 0, !entry.isFiniteVector(), metadata, template);
            return;
        }
        for (int i = 0; i < 2; i++) {
            Parent struct = new Parent(
                    entry.columnIndex(),
                    entry.pathInSchema(),
                    appendToCopy(entry.pathElements(), new PathElement(false, i)),
                    false);
            boolean isValue = i == 1;
            addChild(struct, isValue ? "value" : "key", type, i, isValue, metadata, template);
        }
    }

    private ThriftStruct addElement(String name, int repetition) {
        ThriftStruct element = new ThriftStruct()
                .set(SchemaElementField.NAME, name)
                .set(SchemaElementField.REPETITION_TYPE, repetition);
        elements.add(element);
        return element;
    }

    private static void setLeafType(ThriftStruct element, PhysicalTypeMapping mapping) {
        element.set(SchemaElementField.TYPE, mapping.physicalType().getCode());
        if (mapping.physicalType() == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            element.set(SchemaElementField.TYPE_LENGTH, mapping.width());
        }
        if (mapping.physicalType() != PhysicalType.INT96) {
            PreservedAnnotations.annotate(element, mapping.type(), mapping.preservedType());
        }
    }

    private static <T> List<T> appendToCopy(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}

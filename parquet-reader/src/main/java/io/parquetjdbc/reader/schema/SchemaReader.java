package io.parquetjdbc.reader.schema;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.format.Footer;
import io.parquetjdbc.reader.format.LogicalTypeAnnotation.LogicalTypeKind;
import io.parquetjdbc.reader.format.RowGroup;
import io.parquetjdbc.reader.format.SchemaElement;
import io.parquetjdbc.reader.metadata.ArrowSchema;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the columns of a file from the footer's flattened schema, following the specification's rules for lists and
 * maps.
 */
public final class SchemaReader {
    /** The maximum nesting depth of groups. A list or map uses two levels. */
    public static final int MAX_DEPTH = 200;

    /** With the path of a JSON leaf, the key-value entry that says that the leaf's text is that of JSONB. */
    public static final String JSONB_KEY_PREFIX = "parquetjdbc.jsonb.";

    private final Iterator<SchemaElement> elements;
    private final Map<String, String> keyValueMetadata;
    private int elementCount;
    private int leafCount;
    private long pathCharacters;

    /** Whether any leaf has a type that {@link DataFrameTypes} may reinterpret. */
    private boolean hasRetypableLeaf;

    private record Node(
            SchemaElement element,
            int schemaIndex,
            int definitionLevel,
            int repetitionLevel,
            List<Node> children,
            @Nullable ColumnDescriptor leaf) {
        String getName() {
            return element.name();
        }

        boolean hasSingleRepeatedChild() {
            return children.size() == 1 && children.get(0).element().isRepeated();
        }
    }

    private SchemaReader(Footer footer) {
        this.elements = footer.schema().iterator();
        this.keyValueMetadata = footer.keyValueMetadata();
    }

    /** Returns the top-level columns. */
    public static List<ParquetField> readColumns(Footer footer) {
        SchemaReader reader = new SchemaReader(footer);
        List<Node> nodes = reader.readChildren(reader.readNextElement(), "", 0, 0, 0);
        for (RowGroup rowGroup : footer.rowGroups()) {
            if (rowGroup.getColumnChunkCount() != reader.leafCount && rowGroup.getRowCount() > 0) {
                throw ParquetException.corrupt(
                        "row group " + rowGroup.getIndex() + " has " + rowGroup.getColumnChunkCount()
                                + " column chunks, but the schema has " + reader.leafCount + " leaf columns");
            }
        }
        boolean hasDataFrameTypes = footer.keyValueMetadata().containsKey(ArrowSchema.KEY)
                || footer.keyValueMetadata().containsKey("pandas");
        return hasDataFrameTypes && reader.hasRetypableLeaf
                ? DataFrameTypes.applyRecordedTypes(createFields(nodes), footer)
                : createFields(nodes);
    }

    private SchemaElement readNextElement() {
        if (!elements.hasNext()) {
            throw ParquetException.corrupt("the schema ends after " + elementCount
                    + " elements, before its root or the last child that num_children declares");
        }
        elementCount++;
        return elements.next();
    }

    private List<Node> readChildren(
            SchemaElement parent, String prefix, int definitionLevel, int repetitionLevel, int depth) {
        if (depth > MAX_DEPTH) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED, "its schema is nested more than " + MAX_DEPTH + " groups deep");
        }
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < parent.childCount(); i++) {
            int schemaIndex = elementCount;
            SchemaElement element = readNextElement();
            String path = prefix + element.name();
            pathCharacters += path.length();
            InputSizeLimit.PATH_CHARACTERS.check(pathCharacters);
            int childDefinitionLevel = definitionLevel + (element.isOptional() || element.isRepeated() ? 1 : 0);
            int childRepetitionLevel = repetitionLevel + (element.isRepeated() ? 1 : 0);
            if (element.physicalType() != null) {
                ColumnDescriptor leaf = ParquetTypeMapper.createColumnDescriptor(
                        element, leafCount++, path, childDefinitionLevel, childRepetitionLevel, keyValueMetadata);
                Kind kind = leaf.type().kind();
                hasRetypableLeaf |=
                        kind == Kind.BIGINT || kind == Kind.TIME || (kind == Kind.VARBINARY && leaf.typeLength() == 16);
                nodes.add(new Node(element, schemaIndex, childDefinitionLevel, childRepetitionLevel, List.of(), leaf));
            } else {
                List<Node> children =
                        readChildren(element, path + ".", childDefinitionLevel, childRepetitionLevel, depth + 1);
                // A group with no leaf stores nothing, not even whether it is null.
                if (!children.isEmpty()) {
                    nodes.add(
                            new Node(element, schemaIndex, childDefinitionLevel, childRepetitionLevel, children, null));
                }
            }
        }
        return nodes;
    }

    private static List<ParquetField> createFields(List<Node> nodes) {
        return nodes.stream().map(node -> createField(node, node.getName())).toList();
    }

    private static ParquetField createField(Node node, String name) {
        return node.element().isRepeated()
                ? createCollectionField(
                        Kind.ARRAY, name, false, node, List.of(createValueField(node, "element", false)), -1)
                : createValueField(node, name, node.element().isOptional());
    }

    /** Returns the field for a single value of {@code node}, ignoring whether it is repeated. */
    private static ParquetField createValueField(Node node, String name, boolean nullable) {
        ColumnDescriptor leaf = node.leaf();
        if (leaf != null) {
            return new ParquetField(
                    new Field(name, leaf.type(), nullable),
                    node.definitionLevel(),
                    0,
                    List.of(),
                    leaf,
                    node.schemaIndex());
        }
        LogicalTypeKind logicalTypeKind = node.element().annotation().kind();
        Node entry = node.children().get(0);
        if (node.hasSingleRepeatedChild() && logicalTypeKind == LogicalTypeKind.LIST) {
            return createCollectionField(
                    Kind.ARRAY,
                    name,
                    nullable,
                    entry,
                    List.of(createListElementField(node, entry)),
                    node.schemaIndex());
        }
        boolean isMap = logicalTypeKind == LogicalTypeKind.MAP || logicalTypeKind == LogicalTypeKind.MAP_KEY_VALUE;
        if (node.hasSingleRepeatedChild()
                && isMap
                && entry.leaf() == null
                && entry.children().size() <= 2) {
            List<ParquetField> entryFields = new ArrayList<>();
            for (Node entryChild : entry.children()) {
                entryFields.add(createField(entryChild, entryFields.isEmpty() ? "key" : "value"));
            }
            return createCollectionField(Kind.MAP, name, nullable, entry, entryFields, node.schemaIndex());
        }
        List<ParquetField> fields = createFields(node.children());
        DataType type = logicalTypeKind == LogicalTypeKind.VARIANT
                ? DataType.VARIANT
                : DataType.nested(
                        Kind.STRUCT, fields.stream().map(ParquetField::field).toList());
        return new ParquetField(
                new Field(name, type, nullable), node.definitionLevel(), 0, fields, null, node.schemaIndex());
    }

    private static ParquetField createListElementField(Node list, Node repeatedNode) {
        boolean isElementItself = repeatedNode.children().size() != 1
                || repeatedNode.hasSingleRepeatedChild()
                || repeatedNode.getName().equals("array")
                || repeatedNode.getName().equals(list.getName() + "_tuple");
        return isElementItself
                ? createValueField(repeatedNode, "element", false)
                : createField(repeatedNode.children().get(0), "element");
    }

    private static ParquetField createCollectionField(
            Kind kind, String name, boolean nullable, Node repeatedNode, List<ParquetField> children, int schemaIndex) {
        List<Field> fields =
                new ArrayList<>(children.stream().map(ParquetField::field).toList());
        if (kind == Kind.MAP && fields.size() == 1) {
            fields.add(new Field("value", DataType.NULL, true));
        }
        Field field = new Field(name, DataType.nested(kind, fields), nullable);
        return new ParquetField(
                field, repeatedNode.definitionLevel() - 1, repeatedNode.repetitionLevel(), children, null, schemaIndex);
    }
}

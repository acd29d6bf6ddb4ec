package io.parquetjdbc.expression.json;

import static io.parquetjdbc.expression.json.JsonTree.NONE;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** DuckDB's structures: documents that have a type name for each scalar and one element in each array, such as <code>{"a":["DOUBLE"]}</code>. */
public final class JsonStructures {
    private final JsonTree tree;
    /** The string node of each type name. */
    private final Map<JsonType, Integer> typeNodes = new EnumMap<>(JsonType.class);

    /** Adds nodes to {@code tree}, which must be retained while this object is used. */
    public JsonStructures(JsonTree tree) {
        this.tree = tree;
        for (JsonType type : JsonType.values()) {
            typeNodes.put(type, tree.addString(type.getNameBytes(), 0, type.getNameBytes().length));
        }
    }

    private int getNode(JsonType type) {
        return requireNonNull(typeNodes.get(type));
    }

    private boolean isType(int structure, JsonType type) {
        return tree.hasSameText(structure, getNode(type));
    }

    /** Replaces {@code node} by its structure, and returns it. */
    public int inferStructure(int node) {
        if (!tree.isContainer(node)) {
            tree.setValue(
                    node, getNode(JsonType.of(tree.text.getBytes(), tree.getTextStart(node), tree.getTextEnd(node))));
        } else if (tree.isArray(node)) {
            int merged = tree.addCopy(getNode(JsonType.NULL));
            for (int element = tree.getFirstChild(node); element != NONE; element = tree.getNextSibling(element)) {
                mergeStructure(merged, inferStructure(element));
            }
            int array = tree.addContainer(false);
            tree.appendChild(array, merged);
            tree.setValue(node, array);
        } else if (tree.getFirstChild(node) == NONE) {
            tree.setValue(node, getNode(JsonType.JSON));
        } else {
            for (int field = tree.getFirstChild(node); field != NONE; field = tree.getNextSibling(field)) {
                inferStructure(field);
            }
        }
        return node;
    }

    /** Changes {@code target} to the structure that also covers {@code source}, whose nodes it may reuse. */
    private void mergeStructure(int target, int source) {
        if (tree.isObject(target) && tree.isObject(source)) {
            for (int field = tree.getFirstChild(source); field != NONE; field = tree.getNextSibling(field)) {
                int previous = tree.findField(target, tree.getKeyStart(field), tree.getKeyEnd(field));
                if (previous == NONE) {
                    tree.appendField(target, tree.getKeyStart(field), tree.getKeyEnd(field), tree.addCopy(field));
                } else {
                    mergeStructure(previous, field);
                }
            }
        } else if (tree.isArray(target) && tree.isArray(source)) {
            mergeStructure(tree.getFirstChild(target), tree.getFirstChild(source));
        } else if (!tree.hasSameText(target, source) && !isType(source, JsonType.NULL)) {
            tree.setValue(target, isType(target, JsonType.NULL) ? source : getNode(getCommonType(target, source)));
        }
    }

    private JsonType getCommonType(int structure, int other) {
        if (!isNumberType(structure) || !isNumberType(other)) {
            return JsonType.JSON;
        }
        return isType(structure, JsonType.DOUBLE) || isType(other, JsonType.DOUBLE)
                ? JsonType.DOUBLE
                : JsonType.HUGEINT;
    }

    private boolean isNumberType(int structure) {
        return isType(structure, JsonType.UBIGINT)
                || isType(structure, JsonType.BIGINT)
                || isType(structure, JsonType.HUGEINT)
                || isType(structure, JsonType.DOUBLE);
    }

    /** Returns the structure that covers all {@code structures}, which are strings or null. */
    public static String mergeStructures(List<?> structures) {
        JsonTree tree = new JsonTree();
        JsonStructures merger = new JsonStructures(tree);
        int merged = tree.addCopy(merger.getNode(JsonType.NULL));
        for (Object structure : structures) {
            if (structure instanceof String json) {
                merger.mergeStructure(merged, tree.parse(json));
            }
        }
        return JsonTreeWriter.formatCompact(tree, merged);
    }

    /** Returns the SQL type that {@code structure} describes. */
    public static DataType parseType(String structure, Function<String, DataType> typeParser) {
        JsonTree tree = new JsonTree();
        return toType(tree, tree.parse(structure), typeParser);
    }

    private static DataType toType(JsonTree tree, int structure, Function<String, DataType> typeParser) {
        if (tree.isString(structure)) {
            String name = tree.decodeString(tree.getTextStart(structure), tree.getTextEnd(structure));
            return name.equalsIgnoreCase("NULL") ? DataType.NULL : typeParser.apply(name);
        } else if (tree.isArray(structure) && tree.countChildren(structure) == 1) {
            return DataType.array(toType(tree, tree.getFirstChild(structure), typeParser));
        } else if (!tree.isObject(structure) || tree.getFirstChild(structure) == NONE) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A JSON structure consists of type names, objects with keys, and arrays of one element, not "
                            + JsonTreeWriter.formatCompact(tree, structure));
        }
        List<Field> fields = new ArrayList<>();
        for (int field = tree.getFirstChild(structure); field != NONE; field = tree.getNextSibling(field)) {
            String name = tree.decodeString(tree.getKeyStart(field), tree.getKeyEnd(field));
            fields.add(new Field(name, toType(tree, field, typeParser), true));
        }
        return DataType.nested(Kind.STRUCT, fields);
    }
}

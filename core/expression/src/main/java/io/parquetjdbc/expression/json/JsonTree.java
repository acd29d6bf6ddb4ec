package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.JsonEscapes;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Utf8Buffer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Mutable JSON values in two reusable arrays, so that a row allocates nothing. A node is an int, and may have a key. The text
 * of a scalar or key is compact JSON with only the required escapes, so equal strings have equal bytes. Not thread-safe.
 */
public final class JsonTree {
    public static final int NONE = -1;

    /** The first byte of the value, or {@link #REMOVED}. */
    private static final int KIND = 0;
    /** The range of a scalar's text, or the first and the last child of a container. */
    private static final int START = 1;

    private static final int END = 2;
    private static final int KEY_START = 3;
    private static final int KEY_END = 4;
    private static final int NEXT = 5;
    private static final int NODE_INTS = 6;
    private static final int REMOVED = 0;
    private static final int MAX_LINEAR_SEARCH_FIELDS = 64;
    /** Longer numbers are compared and printed by their source text, since their arithmetic takes quadratic time. */
    private static final int MAX_NUMBER_DIGITS = 1000;

    final Utf8Buffer text = Utf8Buffer.createForValues();
    /** The fields by key of each object that is too large for a linear search. */
    private final Map<Integer, Map<String, Integer>> fieldIndexes = new HashMap<>();

    private int[] nodes = new int[16 * NODE_INTS];
    private int size;
    private int retainedSize;
    private int retainedTextSize;

    /** Makes {@link #clear} keep the current nodes. They may be copied, but must not be changed. */
    public void retainNodes() {
        retainedSize = size;
        retainedTextSize = text.size();
    }

    public void clear() {
        size = retainedSize;
        text.truncate(retainedTextSize);
        if (!fieldIndexes.isEmpty()) {
            fieldIndexes.keySet().removeIf(object -> object >= retainedSize);
        }
    }

    /** Adds the document in {@code [from, to)} of {@code bytes}. Of two equal keys, the last value is kept. */
    public int parse(byte[] bytes, int from, int to) {
        return JsonTreeParser.parse(this, bytes, from, to);
    }

    /** Like {@link #parse(byte[], int, int)}, but throws a SQL error unless {@code json} is exactly one value. */
    public int parse(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        try {
            return parse(bytes, 0, bytes.length);
        } catch (JsonSyntaxException e) {
            throw e.toValueError(json);
        }
    }

    int addNode(int kind, int start, int end) {
        int node = size;
        if (node == nodes.length) {
            InputSizeLimit.VALUE_ITEMS.check(node / NODE_INTS);
            nodes = Arrays.copyOf(nodes, 2 * node);
        }
        size = node + NODE_INTS;
        nodes[node + KIND] = kind;
        nodes[node + START] = start;
        nodes[node + END] = end;
        nodes[node + NEXT] = NONE;
        return node;
    }

    int addContainer(boolean isObject) {
        return addNode(isObject ? '{' : '[', NONE, NONE);
    }

    /** Adds a string whose content is {@code [from, to)} of {@code bytes}. */
    public int addString(byte[] bytes, int from, int to) {
        int start = text.size();
        JsonCopier.appendString(bytes, from, to, text);
        return addNode('"', start, text.size());
    }

    /** Adds a node with the value of {@code node}. Both share their children, so only one of them may then be changed. */
    int addCopy(int node) {
        return addNode(nodes[node + KIND], nodes[node + START], nodes[node + END]);
    }

    boolean isObject(int node) {
        return nodes[node + KIND] == '{';
    }

    boolean isArray(int node) {
        return nodes[node + KIND] == '[';
    }

    boolean isContainer(int node) {
        return (nodes[node + KIND] | 0x20) == '{';
    }

    boolean isString(int node) {
        return nodes[node + KIND] == '"';
    }

    boolean isNull(int node) {
        return nodes[node + KIND] == 'n';
    }

    boolean isNumber(int node) {
        return nodes[node + KIND] >= '-' && nodes[node + KIND] <= '9';
    }

    int getTextStart(int scalar) {
        return nodes[scalar + START];
    }

    int getTextEnd(int scalar) {
        return nodes[scalar + END];
    }

    int getKeyStart(int field) {
        return nodes[field + KEY_START];
    }

    int getKeyEnd(int field) {
        return nodes[field + KEY_END];
    }

    /** Returns {@link #NONE} for a scalar or an empty container. */
    int getFirstChild(int node) {
        return isContainer(node) ? skipRemoved(nodes[node + START]) : NONE;
    }

    int getNextSibling(int node) {
        return skipRemoved(nodes[node + NEXT]);
    }

    @AllowInlining
    private int skipRemoved(int first) {
        int node = first;
        while (node != NONE && nodes[node + KIND] == REMOVED) {
            node = nodes[node + NEXT];
        }
        return node;
    }

    int countChildren(int container) {
        int count = 0;
        for (int child = getFirstChild(container); child != NONE; child = getNextSibling(child)) {
            count++;
        }
        return count;
    }

    /** Returns the child at {@code index}, which counts from the end if it is negative, or {@link #NONE}. */
    int findElement(int array, long index) {
        long remainingCount = index < 0 ? index + countChildren(array) : index;
        int child = remainingCount < 0 ? NONE : getFirstChild(array);
        for (; child != NONE && remainingCount > 0; remainingCount--) {
            child = getNextSibling(child);
        }
        return child;
    }

    /** Returns the field whose key equals the string node {@code key}, or {@link #NONE}. */
    int findField(int object, int key) {
        return findField(object, getTextStart(key), getTextEnd(key));
    }

    /** Returns the field whose quoted key is {@code [keyStart, keyEnd)} of the text, or {@link #NONE}. */
    @AllowInlining
    int findField(int object, int keyStart, int keyEnd) {
        int visitedCount = 0;
        for (int field = nodes[object + START]; field != NONE; field = nodes[field + NEXT]) {
            if (isTextEqual(getKeyStart(field), getKeyEnd(field), keyStart, keyEnd) && nodes[field + KIND] != REMOVED) {
                return field;
            } else if (++visitedCount > MAX_LINEAR_SEARCH_FIELDS) {
                return findIndexedField(object, keyStart, keyEnd);
            }
        }
        return NONE;
    }

    private int findIndexedField(int object, int keyStart, int keyEnd) {
        Map<String, Integer> fields = fieldIndexes.computeIfAbsent(object, _ -> {
            Map<String, Integer> index = new HashMap<>();
            for (int field = getFirstChild(object); field != NONE; field = getNextSibling(field)) {
                index.put(getRawText(getKeyStart(field), getKeyEnd(field)), field);
            }
            return index;
        });
        int field = fields.getOrDefault(getRawText(keyStart, keyEnd), NONE);
        return field == NONE || nodes[field + KIND] == REMOVED ? NONE : field;
    }

    private boolean isTextEqual(int start, int end, int otherStart, int otherEnd) {
        byte[] bytes = text.getBytes();
        return end - start == otherEnd - otherStart && Arrays.equals(bytes, start, end, bytes, otherStart, otherEnd);
    }

    /** Returns whether both nodes are scalars with the same text. */
    boolean hasSameText(int node, int other) {
        return nodes[node + KIND] == nodes[other + KIND]
                && !isContainer(node)
                && isTextEqual(getTextStart(node), getTextEnd(node), getTextStart(other), getTextEnd(other));
    }

    /** Returns the bytes in {@code [start, end)} of the text, each as one character. */
    String getRawText(int start, int end) {
        return new String(text.getBytes(), start, end - start, ISO_8859_1);
    }

    /** Returns the content of the quoted string in {@code [start, end)} of the text. */
    String decodeString(int start, int end) {
        byte[] content = new byte[end - start];
        return new String(content, 0, JsonEscapes.decode(text.getBytes(), start + 1, end - 1, content), UTF_8);
    }

    /** Returns null if {@code number} exceeds {@link #MAX_NUMBER_DIGITS} in length or in scale. */
    @Nullable
    BigDecimal toBigDecimal(int number) {
        if (getTextEnd(number) - getTextStart(number) > MAX_NUMBER_DIGITS) {
            return null;
        }
        try {
            BigDecimal value = new BigDecimal(getRawText(getTextStart(number), getTextEnd(number)));
            return Math.abs((long) value.scale()) > MAX_NUMBER_DIGITS ? null : value;
        } catch (NumberFormatException _) { // The exponent exceeds an int.
            return null;
        }
    }

    /** Appends {@code child}, which must have no parent. */
    void appendChild(int container, int child) {
        insertAfter(container, nodes[container + END], child);
    }

    /** Inserts {@code child}, which must have no parent, after {@code previous}, or first if that is {@link #NONE}. */
    void insertAfter(int container, int previous, int child) {
        int link = previous == NONE ? container + START : previous + NEXT;
        nodes[child + NEXT] = nodes[link];
        nodes[link] = child;
        if (nodes[container + END] == previous) {
            nodes[container + END] = child;
        }
    }

    /** Appends {@code value}, which must have no parent, with a key that {@code object} lacks. */
    void appendField(int object, int keyStart, int keyEnd, int value) {
        nodes[value + KEY_START] = keyStart;
        nodes[value + KEY_END] = keyEnd;
        appendChild(object, value);
        Map<String, Integer> fields = fieldIndexes.isEmpty() ? null : fieldIndexes.get(object);
        if (fields != null) {
            fields.put(getRawText(keyStart, keyEnd), value);
        }
    }

    /** Gives {@code node} the value of {@code source}, as {@link #addCopy} does. */
    void setValue(int node, int source) {
        System.arraycopy(nodes, source + KIND, nodes, node + KIND, END + 1);
        if (node != source && !fieldIndexes.isEmpty()) {
            fieldIndexes.remove(node);
        }
    }

    /** Removes {@code node} from its parent. */
    void remove(int node) {
        nodes[node + KIND] = REMOVED;
    }
}

package io.parquetjdbc.expression.json;

import static io.parquetjdbc.expression.json.JsonTree.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonScanner;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;

/** Formats the nodes of a {@link JsonTree}. Not thread-safe. */
public final class JsonTreeWriter {
    private static final int INDENT_WIDTH = 4;
    private static final int MAX_INSERTION_SORT_FIELDS = 32;

    private final JsonTree tree;
    private final boolean isJsonb;
    private final boolean sortsKeys;
    private final Utf8Buffer output = Utf8Buffer.createForValues();
    /** The children of the containers that are being written, in output order. */
    private int[] childStack = new int[16];

    /**
     * @param type the type whose stored text is written. JSON is compact, a VARIANT also has its keys sorted, and JSONB is as
     *     PostgreSQL prints it: shorter keys first, a space after each separator, and numbers without an exponent.
     */
    public JsonTreeWriter(JsonTree tree, DataType type) {
        this.tree = tree;
        isJsonb = type.isJsonb();
        sortsKeys = type.kind() == Kind.VARIANT;
    }

    /** Returns the text of {@code root}, which is valid until the next call. */
    public Utf8Buffer format(int root) {
        output.clear();
        appendValue(root, 0);
        return output;
    }

    /** Replaces the nodes of the tree by the document in {@code json}, and formats it. */
    public Utf8Buffer reformat(Utf8Buffer json) {
        tree.clear();
        return format(tree.parse(json.getBytes(), 0, json.size()));
    }

    /** Like {@link #format}, but with one item on each line, and four spaces for each level. */
    public Utf8Buffer formatIndented(int root) {
        output.clear();
        appendIndented(root, 0);
        return output;
    }

    static String formatCompact(JsonTree tree, int root) {
        Utf8Buffer json = new JsonTreeWriter(tree, DataType.JSON).format(root);
        return new String(json.getBytes(), 0, json.size(), UTF_8);
    }

    private void appendText(int start, int end) {
        output.append(tree.text.getBytes(), start, end - start);
    }

    private void appendSeparator(char separator) {
        output.append(separator);
        if (isJsonb) {
            output.append(' ');
        }
    }

    /** {@code stackSize} entries of the stack are in use. */
    private void appendValue(int node, int stackSize) {
        if (tree.isContainer(node)) {
            appendContainer(node, stackSize);
            return;
        }
        BigDecimal number = isJsonb && tree.isNumber(node) && !isPlainNumber(node) ? tree.toBigDecimal(node) : null;
        if (number == null) {
            appendText(tree.getTextStart(node), tree.getTextEnd(node));
        } else {
            output.append(number.toPlainString().getBytes(UTF_8));
        }
    }

    /** Returns whether {@code number} has no exponent, and cannot be a negative zero. */
    @AllowInlining
    private boolean isPlainNumber(int number) {
        byte[] bytes = tree.text.getBytes();
        int start = tree.getTextStart(number);
        boolean isPlain = bytes[start] != '-' || bytes[start + 1] != '0';
        for (int i = start; i < tree.getTextEnd(number); i++) {
            isPlain &= bytes[i] <= '9';
        }
        return isPlain;
    }

    private void appendContainer(int container, int stackSize) {
        boolean isObject = tree.isObject(container);
        int end = stackSize;
        for (int child = tree.getFirstChild(container); child != NONE; child = tree.getNextSibling(child)) {
            childStack = end < childStack.length ? childStack : Arrays.copyOf(childStack, 2 * end);
            childStack[end++] = child;
        }
        if (isObject && sortsKeys) {
            sortFields(stackSize, end);
        }
        output.append(isObject ? '{' : '[');
        for (int i = stackSize; i < end; i++) {
            int child = childStack[i];
            if (i > stackSize) {
                appendSeparator(',');
            }
            if (isObject) {
                appendText(tree.getKeyStart(child), tree.getKeyEnd(child));
                appendSeparator(':');
            }
            appendValue(child, end);
        }
        output.append(isObject ? '}' : ']');
    }

    private void sortFields(int from, int to) {
        if (to - from > MAX_INSERTION_SORT_FIELDS || !hasAsciiKeys(from, to)) {
            sortByDecodedKeys(from, to);
            return;
        }
        for (int i = from + 1; i < to; i++) {
            int field = childStack[i];
            int position = i;
            for (; position > from && compareAsciiKeys(childStack[position - 1], field) > 0; position--) {
                childStack[position] = childStack[position - 1];
            }
            childStack[position] = field;
        }
    }

    /** Returns whether the keys are ASCII without escapes, so that their bytes order them. */
    private boolean hasAsciiKeys(int from, int to) {
        for (int i = from; i < to; i++) {
            int end = tree.getKeyEnd(childStack[i]);
            if (JsonScanner.findSpecialByte(tree.text.getBytes(), tree.getKeyStart(childStack[i]) + 1, end)
                    != end - 1) {
                return false;
            }
        }
        return true;
    }

    private int compareAsciiKeys(int field, int other) {
        int start = tree.getKeyStart(field);
        int end = tree.getKeyEnd(field) - 1;
        int otherStart = tree.getKeyStart(other);
        int otherEnd = tree.getKeyEnd(other) - 1;
        byte[] bytes = tree.text.getBytes();
        return isJsonb && end - start != otherEnd - otherStart
                ? (end - start) - (otherEnd - otherStart)
                : Arrays.compare(bytes, start, end, bytes, otherStart, otherEnd);
    }

    private void sortByDecodedKeys(int from, int to) {
        record DecodedField(String key, int node) {}
        DecodedField[] fields = new DecodedField[to - from];
        Arrays.setAll(fields, i -> {
            int node = childStack[from + i];
            String key = tree.decodeString(tree.getKeyStart(node), tree.getKeyEnd(node));
            // JSONB orders by UTF-8 bytes.
            return new DecodedField(isJsonb ? new String(key.getBytes(UTF_8), ISO_8859_1) : key, node);
        });
        Arrays.sort(
                fields,
                Comparator.comparingInt(
                                (DecodedField field) -> isJsonb ? field.key().length() : 0)
                        .thenComparing(DecodedField::key));
        for (int i = 0; i < fields.length; i++) {
            childStack[from + i] = fields[i].node();
        }
    }

    private void appendIndented(int node, int indent) {
        if (tree.getFirstChild(node) == NONE) {
            appendValue(node, 0);
            return;
        }
        boolean isObject = tree.isObject(node);
        char separator = isObject ? '{' : '[';
        for (int child = tree.getFirstChild(node); child != NONE; child = tree.getNextSibling(child)) {
            output.append(separator);
            startLine(indent + INDENT_WIDTH);
            if (isObject) {
                appendText(tree.getKeyStart(child), tree.getKeyEnd(child));
                output.append(':');
                output.append(' ');
            }
            appendIndented(child, indent + INDENT_WIDTH);
            separator = ',';
        }
        startLine(indent);
        output.append(isObject ? '}' : ']');
    }

    private void startLine(int indent) {
        InputSizeLimit.VALUE_CHARACTERS.check(output.size());
        output.append('\n');
        for (int i = 0; i < indent; i++) {
            output.append(' ');
        }
    }
}

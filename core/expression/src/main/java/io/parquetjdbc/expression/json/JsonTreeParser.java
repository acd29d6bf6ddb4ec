package io.parquetjdbc.expression.json;

import static io.parquetjdbc.expression.json.JsonTree.NONE;

import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.JsonEscapes;
import io.parquetjdbc.type.JsonScanner;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.LittleEndianBytes;

/** Parses one document into a {@link JsonTree}. */
final class JsonTreeParser {
    private final JsonTree tree;
    /** The tree's text when parsing began. It ends with the document. */
    private final byte[] bytes;

    private final int start;
    private final int limit;
    private int offset;
    /** The range in the tree's text of the last string, which is its normalized copy if it has optional escapes. */
    private int stringStart;

    private int stringEnd;

    private JsonTreeParser(JsonTree tree, int start) {
        this.tree = tree;
        this.start = start;
        bytes = tree.text.getBytes();
        limit = tree.text.size();
        offset = JsonScanner.skipWhitespace(bytes, start, limit);
    }

    /** Returns the root. Throws {@link JsonSyntaxException} unless {@code [from, to)} of {@code document} is exactly one value. */
    static int parse(JsonTree tree, byte[] document, int from, int to) {
        int start = tree.text.size();
        tree.text.append(document, from, to - from);
        JsonTreeParser parser = new JsonTreeParser(tree, start);
        int root = parser.readValue(0);
        parser.requireSyntax(parser.peekByte() == -1 && parser.offset == parser.limit);
        return root;
    }

    /** Skips whitespace, and returns the next byte, or -1 at the end. */
    private int peekByte() {
        offset = JsonScanner.skipWhitespace(bytes, offset, limit);
        return JsonScanner.getByte(bytes, offset, limit);
    }

    private int readValue(int depth) {
        int first = JsonScanner.getByte(bytes, offset, limit);
        if (first == '"') {
            readString();
            return tree.addNode(first, stringStart, stringEnd);
        } else if (first == '{' || first == '[') {
            return readContainer(first == '{', depth + 1);
        }
        int valueStart = offset;
        offset = JsonScanner.findScalarEnd(bytes, valueStart, limit);
        requireSyntax(offset != JsonScanner.INVALID);
        return tree.addNode(first, valueStart, offset);
    }

    private int readContainer(boolean isObject, int depth) {
        requireSyntax(depth <= Utf8JsonParser.MAX_DEPTH);
        int container = tree.addContainer(isObject);
        int closingByte = isObject ? '}' : ']';
        offset++;
        // A Bloom filter of the keys, which avoids most searches for a duplicate.
        long keyBits = 0;
        for (int next = peekByte(); next != closingByte; ) {
            if (isObject) {
                requireSyntax(next == '"');
                long bits = hashKey(readString());
                readFieldValue(container, (keyBits & bits) == bits, depth);
                keyBits |= bits;
            } else {
                tree.appendChild(container, readValue(depth));
            }
            next = peekByte();
            if (next != closingByte) {
                requireSyntax(next == ',');
                offset++;
                next = peekByte();
                requireSyntax(next != closingByte);
            }
        }
        offset++;
        return container;
    }

    /** Returns two bits for the last string, which is in {@code text}. */
    private long hashKey(byte[] text) {
        int length = stringEnd - stringStart - 1;
        long hash = (LittleEndianBytes.getPartial(text, stringStart + 1, length) + length) * 0x9E3779B97F4A7C15L;
        return 1L << (hash >>> 58) | 1L << (hash >>> 52);
    }

    /** The key is the last string. */
    private void readFieldValue(int object, boolean mayBeDuplicate, int depth) {
        int keyStart = stringStart;
        int keyEnd = stringEnd;
        offset = JsonScanner.skipColon(bytes, offset, limit);
        requireSyntax(offset != JsonScanner.INVALID);
        int value = readValue(depth);
        int duplicate = mayBeDuplicate ? tree.findField(object, keyStart, keyEnd) : NONE;
        if (duplicate == NONE) {
            tree.appendField(object, keyStart, keyEnd, value);
        } else {
            tree.setValue(duplicate, value);
        }
    }

    /** Consumes a string, and returns the array that contains it. */
    private byte[] readString() {
        stringStart = offset;
        int specialOffset = JsonScanner.findSpecialByte(bytes, offset + 1, limit);
        if (JsonScanner.getByte(bytes, specialOffset, limit) != '"') {
            return readSpecialString(specialOffset);
        }
        offset = specialOffset + 1;
        stringEnd = offset;
        return bytes;
    }

    private byte[] readSpecialString(int specialOffset) {
        int quoteOffset = JsonScanner.findStringEnd(bytes, specialOffset, limit);
        requireSyntax(quoteOffset != JsonScanner.INVALID);
        offset = quoteOffset + 1;
        stringEnd = offset;
        for (int i = specialOffset; i < quoteOffset; i++) {
            if (bytes[i] == '\\' && (bytes[++i] == 'u' || bytes[i] == '/')) {
                byte[] content = new byte[quoteOffset - stringStart];
                int length = JsonEscapes.decode(bytes, stringStart + 1, quoteOffset, content);
                stringStart = tree.text.size();
                JsonCopier.appendString(content, 0, length, tree.text);
                stringEnd = tree.text.size();
                break;
            }
        }
        return tree.text.getBytes();
    }

    private void requireSyntax(boolean isValid) {
        if (!isValid) {
            throwSyntaxError();
        }
    }

    /** Parses the document again with the streaming parser, whose error has the cause. */
    private void throwSyntaxError() {
        Utf8JsonParser parser = new Utf8JsonParser(false);
        parser.readRoot(bytes, start, limit);
        parser.finishDocument();
        throw new IllegalStateException("The streaming parser accepts a document that the tree's parser rejects");
    }
}

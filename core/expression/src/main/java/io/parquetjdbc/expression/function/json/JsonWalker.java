package io.parquetjdbc.expression.function.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.json.JsonProjection.Property;
import io.parquetjdbc.expression.json.JsonMatches;
import io.parquetjdbc.expression.json.JsonPath;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;

/** Lists the rows of {@code json_each} or {@code json_tree}, for one document at a time. Not thread-safe. */
final class JsonWalker {
    private static final int KEY = 0;
    private static final int VALUE = 1;
    private static final int TYPE = 2;
    private static final int ATOM = 3;
    private static final int ID = 4;
    private static final int PARENT = 5;
    private static final int FULL_KEY = 6;
    private static final int PATH = 7;

    /** The level of the values that are not within the selected one, whose level is 0. */
    private static final int OUTSIDE = -1;

    private final Utf8JsonParser parser = new Utf8JsonParser(false);
    /** Reads each listed value, which {@code parser} then descends into. */
    private final Utf8JsonParser valueParser = new Utf8JsonParser(false);

    private final JsonMatches matches = new JsonMatches(valueParser);
    private final JsonProjection projection;
    private final boolean isRecursive;
    private final ListVector result;
    private final StructVector rows;
    private final Utf8Buffer fullKey = Utf8Buffer.createForValues();
    private int documentEnd;
    private int selectedStart;
    /** Values and keys are numbered in the order of the document, from 0. */
    private long nextId;

    JsonWalker(DataType documentType, boolean isRecursive, ListVector result) {
        this.isRecursive = isRecursive;
        this.result = result;
        projection = new JsonProjection(valueParser, documentType);
        rows = (StructVector) result.elements();
    }

    static DataType getRowType(DataType valueType) {
        return DataType.nested(
                Kind.STRUCT,
                List.of(
                        new Field("key", DataType.VARCHAR, true),
                        new Field("value", valueType, true),
                        new Field("type", DataType.VARCHAR, true),
                        new Field("atom", valueType, true),
                        new Field("id", DataType.BIGINT, true),
                        new Field("parent", DataType.BIGINT, true),
                        new Field("fullkey", DataType.VARCHAR, true),
                        new Field("path", DataType.VARCHAR, true)));
    }

    /** Appends the list of rows for the value at {@code path} of the document in {@code [from, to)} of {@code bytes}. */
    void appendRows(byte[] bytes, int from, int to, JsonPath path) {
        int firstRow = rows.size();
        if (path.hasWildcard()) {
            throw CallBinding.createInvalidArgumentError("The path of json_each or json_tree cannot have a wildcard");
        }
        if (path.steps().isEmpty() || matches.find(bytes, from, to, path) > 0) {
            JsonToken root = parser.readRoot(bytes, from, to);
            selectedStart = path.steps().isEmpty() ? parser.getValueStart() : matches.getStart(0);
            documentEnd = to;
            nextId = 0;
            fullKey.clear();
            fullKey.append('$');
            visitValue(root, OUTSIDE, 0);
            parser.finishDocument();
        }
        result.appendList(rows.size() - firstRow);
    }

    /** Consumes the value whose first token was just read. If it is a child that is listed, its key and path are appended. */
    private void visitValue(JsonToken token, int inheritedLevel, long parentId) {
        long id = nextId++;
        int level = parser.getValueStart() == selectedStart ? 0 : inheritedLevel;
        if (level == 0 && (isRecursive || !token.isStructStart())) {
            rows.field(KEY).appendNull();
            appendFullKey(PATH, fullKey.size());
            appendRow(id, OUTSIDE);
        } else if (isListedChild(level)) {
            appendRow(id, isRecursive ? parentId : OUTSIDE);
        }
        if (token.isStructStart()) {
            visitChildren(token == JsonToken.START_OBJECT, level == OUTSIDE ? OUTSIDE : level + 1, id);
        }
    }

    private boolean isListedChild(int level) {
        return level == 1 || (level > 1 && isRecursive);
    }

    private void visitChildren(boolean isObject, int level, long parentId) {
        int pathLength = fullKey.size();
        boolean isListed = isListedChild(level);
        long index = 0;
        for (JsonToken item = parser.readItem(); !item.isStructEnd(); item = parser.readItem()) {
            nextId += isObject ? 1 : 0;
            if (isListed) {
                appendFullKey(PATH, pathLength);
            }
            if (isListed || (level == OUTSIDE && parser.getValueStart() <= selectedStart)) {
                appendStep(isObject, index++, isListed);
            }
            visitValue(item, level, parentId);
            fullKey.truncate(pathLength);
        }
    }

    /** Extends the full key by the current key or by {@code index}, which is also the row's key if {@code isListed}. */
    private void appendStep(boolean isObject, long index, boolean isListed) {
        BytesVector keys = (BytesVector) rows.field(KEY);
        if (isObject) {
            parser.loadKey();
            fullKey.append('.');
            if (isName(parser.getTextBytes(), parser.getTextStart(), parser.getTextByteCount())) {
                fullKey.append(parser.getTextBytes(), parser.getTextStart(), parser.getTextByteCount());
            } else {
                JsonCopier.appendQuotedText(parser, fullKey);
            }
            if (isListed) {
                JsonProjection.appendText(parser, keys);
            }
        } else {
            fullKey.append('[');
            int start = fullKey.size();
            fullKey.appendPhysicalValue(DataType.BIGINT, index, ' ');
            if (isListed) {
                keys.append(fullKey.getBytes(), start, fullKey.size() - start);
            }
            fullKey.append(']');
        }
    }

    private static boolean isName(byte[] bytes, int start, int length) {
        for (int i = 0; i < length; i++) {
            byte value = bytes[start + i];
            boolean isLetter = (value | 0x20) >= 'a' && (value | 0x20) <= 'z';
            if (!isLetter && (i == 0 || (value != '_' && (value < '0' || value > '9')))) {
                return false;
            }
        }
        return length > 0;
    }

    /** Appends the other columns of the value that {@code parser} has started. {@code parentId} is negative for NULL. */
    private void appendRow(long id, long parentId) {
        JsonToken token = valueParser.readRoot(parser.getInput(), parser.getValueStart(), documentEnd);
        projection.appendProperty(Property.SQL_TYPE, token, rows.field(TYPE));
        if (token.isStructStart() || token == JsonToken.VALUE_NULL) {
            rows.field(ATOM).appendNull();
        } else {
            projection.appendProperty(Property.VALUE, token, rows.field(ATOM));
        }
        projection.appendProperty(Property.VALUE, token, rows.field(VALUE));
        ((LongVector) rows.field(ID)).append(id);
        if (parentId < 0) {
            rows.field(PARENT).appendNull();
        } else {
            ((LongVector) rows.field(PARENT)).append(parentId);
        }
        appendFullKey(FULL_KEY, fullKey.size());
        rows.extend(1);
    }

    private void appendFullKey(int column, int length) {
        ((BytesVector) rows.field(column)).append(fullKey.getBytes(), 0, length);
    }
}

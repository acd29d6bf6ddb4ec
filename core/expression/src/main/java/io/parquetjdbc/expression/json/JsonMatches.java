package io.parquetjdbc.expression.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.json.JsonPath.Child;
import io.parquetjdbc.expression.json.JsonPath.Dialect;
import io.parquetjdbc.expression.json.JsonPath.Step;
import io.parquetjdbc.expression.json.JsonPath.Wildcard;
import io.parquetjdbc.type.JsonFieldPrefix;
import io.parquetjdbc.type.Utf8JsonParser;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the byte ranges of the values that a path selects, in one document at a time. Not thread-safe. */
public final class JsonMatches {
    private static final int EXPECTED_STEPS = 4;
    private static final int EXPECTED_FIELDS = 64;

    private final Utf8JsonParser parser;
    private final @Nullable ExpectedField[] expectedFields = new ExpectedField[EXPECTED_STEPS * EXPECTED_FIELDS];
    /** The start and the end of each value. The matches are the values from {@code first}; earlier ones are intermediate. */
    private int[] ranges = new int[16];

    private int first;
    private int size;

    /** The field that was last read at one position of an object. */
    private static final class ExpectedField {
        private final JsonFieldPrefix prefix = new JsonFieldPrefix();
        private byte[] key = {};
        private int keyLength;

        /** Like {@link Utf8JsonParser#readField}. */
        JsonToken readField(Utf8JsonParser parser) {
            JsonToken value = parser.tryReadField(prefix);
            return value != null ? value : readUnexpectedField(parser);
        }

        private JsonToken readUnexpectedField(Utf8JsonParser parser) {
            int start = parser.getOffset();
            JsonToken value = parser.readField();
            if (value != JsonToken.END_OBJECT) {
                prefix.set(parser.getInput(), start, parser.getValueStart());
                parser.loadKey();
                keyLength = parser.getTextByteCount();
                key = key.length >= keyLength ? key : new byte[keyLength];
                System.arraycopy(parser.getTextBytes(), parser.getTextStart(), key, 0, keyLength);
            }
            return value;
        }

        boolean hasKey(byte[] other) {
            return keyLength == other.length && Arrays.equals(key, 0, keyLength, other, 0, keyLength);
        }
    }

    public JsonMatches(Utf8JsonParser parser) {
        this.parser = parser;
    }

    /** Validates the document in {@code [from, to)} of {@code bytes}, and returns the number of matches of {@code path}. */
    public int find(byte[] bytes, int from, int to, JsonPath path) {
        first = 0;
        size = 0;
        int stepIndex = findDescent(path, 0);
        collectMatches(parser.readRoot(bytes, from, to), path, 0, stepIndex);
        parser.finishDocument();
        while (stepIndex < path.steps().size()) {
            int segmentStart = stepIndex + 1;
            addDescendants(segmentStart < path.steps().size());
            stepIndex = findDescent(path, segmentStart);
            int candidateEnd = size;
            for (int i = first; i < candidateEnd; i++) {
                collectMatches(startValue(i), path, segmentStart, stepIndex);
            }
            first = candidateEnd;
        }
        return size == first && path.fallback() != null ? find(bytes, from, to, path.fallback()) : size - first;
    }

    /** Makes the parser start the match at {@code index}, and returns its first token. */
    public JsonToken startMatch(int index) {
        return startValue(first + index);
    }

    /** Returns the offset of the match at {@code index}. */
    public int getStart(int index) {
        return ranges[2 * (first + index)];
    }

    private JsonToken startValue(int index) {
        return parser.readRoot(parser.getInput(), ranges[2 * index], ranges[2 * index + 1]);
    }

    private static int findDescent(JsonPath path, int from) {
        int index = from;
        while (index < path.steps().size() && path.steps().get(index) != Wildcard.DESCENDANTS) {
            index++;
        }
        return index;
    }

    /** Adds the values at any depth below the matches, level by level. */
    private void addDescendants(boolean keepsMatches) {
        int matchEnd = size;
        for (int i = first; i < size; i++) {
            if (startValue(i).isStructStart()) {
                for (JsonToken item = parser.readItem(); !item.isStructEnd(); item = parser.readItem()) {
                    addValue(item);
                }
            }
        }
        first = keepsMatches ? first : matchEnd;
    }

    private void addValue(JsonToken token) {
        if (2 * size == ranges.length) {
            InputSizeLimit.VALUE_ITEMS.check(size);
            ranges = Arrays.copyOf(ranges, 2 * ranges.length);
        }
        ranges[2 * size] = parser.getValueStart();
        parser.skipValue(token);
        ranges[2 * size++ + 1] = parser.getOffset();
    }

    /** Consumes the value that starts with {@code token}, and adds its matches of the steps in {@code [stepIndex, stepEnd)}. */
    private void collectMatches(JsonToken token, JsonPath path, int stepIndex, int stepEnd) {
        if (stepIndex == stepEnd) {
            addValue(token);
            return;
        }
        Step step = path.steps().get(stepIndex);
        boolean selectsFields = step instanceof Child child ? child.keyBytes != null : step == Wildcard.FIELDS;
        Long index = step instanceof Child child ? child.index : null;
        if (token == JsonToken.START_OBJECT && selectsFields) {
            collectFields(path, stepIndex, stepEnd);
        } else if (token == JsonToken.START_ARRAY && (index != null || step == Wildcard.ELEMENTS)) {
            collectElements(path, stepIndex, stepEnd);
        } else if (path.dialect() == Dialect.LAX && token == JsonToken.START_ARRAY) {
            for (JsonToken item = parser.readElement(); item != JsonToken.END_ARRAY; item = parser.readElement()) {
                if (item == JsonToken.START_OBJECT) {
                    collectFields(path, stepIndex, stepEnd);
                } else {
                    parser.skipValue(item);
                }
            }
        } else if (path.dialect() == Dialect.LAX && !selectsFields && (index == null || index == 0 || index == -1)) {
            collectMatches(token, path, stepIndex + 1, stepEnd);
        } else {
            parser.skipValue(token);
        }
    }

    private void collectFields(JsonPath path, int stepIndex, int stepEnd) {
        byte[] key = path.steps().get(stepIndex) instanceof Child child ? child.keyBytes : null;
        int initialSize = size;
        boolean isSearching = true;
        for (int position = 0; ; position++) {
            ExpectedField expected = getExpectedField(stepIndex, position);
            JsonToken value = expected.readField(parser);
            if (value == JsonToken.END_OBJECT) {
                return;
            } else if (key == null) {
                collectMatches(value, path, stepIndex + 1, stepEnd);
            } else if (isSearching && expected.hasKey(key)) {
                size = initialSize;
                collectMatches(value, path, stepIndex + 1, stepEnd);
                isSearching = path.dialect() != Dialect.DUCKDB;
            } else {
                parser.skipValue(value);
            }
        }
    }

    /** The last entry of a step serves all later positions, and the last step all later steps. */
    private ExpectedField getExpectedField(int stepIndex, int position) {
        int index = Math.min(stepIndex, EXPECTED_STEPS - 1) * EXPECTED_FIELDS + Math.min(position, EXPECTED_FIELDS - 1);
        ExpectedField field = expectedFields[index];
        if (field == null) {
            field = new ExpectedField();
            expectedFields[index] = field;
        }
        return field;
    }

    private void collectElements(JsonPath path, int stepIndex, int stepEnd) {
        Long index = path.steps().get(stepIndex) instanceof Child child ? child.index : null;
        if (index != null && index < 0) {
            collectElementFromEnd(-index, path, stepIndex, stepEnd);
            return;
        }
        long position = 0;
        for (JsonToken item = parser.readElement(); item != JsonToken.END_ARRAY; item = parser.readElement()) {
            if (index == null || position++ == index) {
                collectMatches(item, path, stepIndex + 1, stepEnd);
            } else {
                parser.skipValue(item);
            }
        }
    }

    /** Which element is selected is known only at the end, so each is searched, and the other matches are then dropped. */
    private void collectElementFromEnd(long distance, JsonPath path, int stepIndex, int stepEnd) {
        int[] sizesBefore = {size, 0, 0, 0};
        int count = 0;
        for (JsonToken item = parser.readElement(); item != JsonToken.END_ARRAY; item = parser.readElement()) {
            collectMatches(item, path, stepIndex + 1, stepEnd);
            sizesBefore = ++count < sizesBefore.length ? sizesBefore : Arrays.copyOf(sizesBefore, 2 * count);
            sizesBefore[count] = size;
        }
        size = sizesBefore[0];
        if (distance > 0 && distance <= count) {
            int element = count - (int) distance;
            int matchCount = sizesBefore[element + 1] - sizesBefore[element];
            System.arraycopy(ranges, 2 * sizesBefore[element], ranges, 2 * size, 2 * matchCount);
            size += matchCount;
        }
    }
}

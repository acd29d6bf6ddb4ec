package io.parquetjdbc.expression.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonMapping.Mode;
import io.parquetjdbc.expression.json.JsonMismatchException.Reason;
import io.parquetjdbc.type.JsonFieldPrefix;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Map;
import java.util.TreeMap;

/** Reads objects as structs. A missing key is NULL. */
final class JsonStructReader extends JsonVectorReader {
    /** Limits the keys that are cached besides those of the mapping, since objects may use ids as keys. */
    private static final int MAX_EXTRA_KEYS = 256;

    private static final int MAX_EXTRA_KEY_BYTES = 100;

    private final StructVector structs;
    private final FlatVector[] fieldVectors;
    private final JsonVectorReader[] fieldReaders;
    private final JsonKeyTable<FieldMatch> matchesByKey = new JsonKeyTable<>();
    private final FieldMatch objectStart = new FieldMatch(-1, false);
    private final FieldMatch uncachedKey = new FieldMatch(-1, false);
    private final Map<String, FieldMatch> inexactMatches = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    /** Whether each field that the current object has set came from a key in the same letter case. */
    private final boolean[] isSetByExactKey;

    private int extraKeyCount;

    /** The field of a key, and the key that followed it last. */
    private static final class FieldMatch {
        /** -1 if the key is skipped. */
        final int fieldIndex;

        final boolean isExact;
        final JsonFieldPrefix nextPrefix = new JsonFieldPrefix();
        FieldMatch next = this;

        FieldMatch(int fieldIndex, boolean isExact) {
            this.fieldIndex = fieldIndex;
            this.isExact = isExact;
        }
    }

    JsonStructReader(JsonMapping mapping, StructVector structs) {
        super(mapping, structs);
        this.structs = structs;
        fieldReaders = new JsonVectorReader[structs.fieldCount()];
        fieldVectors = new FlatVector[fieldReaders.length];
        isSetByExactKey = new boolean[fieldReaders.length];
        for (int i = 0; i < fieldReaders.length; i++) {
            JsonMapping field = mapping.children().get(i);
            fieldVectors[i] = structs.field(i);
            fieldReaders[i] = create(field, fieldVectors[i]);
            matchesByKey.put(field.key(), new FieldMatch(i, true));
            if (mapping.mode() != Mode.INFERRED) {
                inexactMatches.putIfAbsent(field.key(), new FieldMatch(i, false));
            }
        }
        mapping.skippedKeys().forEach(key -> matchesByKey.put(key, new FieldMatch(-1, true)));
    }

    @Override
    public void appendValue(Utf8JsonParser parser, JsonToken token) {
        if (token != JsonToken.START_OBJECT) {
            rejectValue(parser, token);
            return;
        }
        int row = structs.size();
        int setFieldCount = 0;
        FieldMatch match = objectStart;
        while (true) {
            JsonToken value = parser.tryReadField(match.nextPrefix);
            value = value != null ? value : readUnexpectedField(parser, match);
            if (value == JsonToken.END_OBJECT) {
                break;
            }
            match = match.next;
            int index = match.fieldIndex;
            if (index < 0) {
                parser.skipValue(value);
            } else if (fieldVectors[index].size() == row) {
                isSetByExactKey[index] = match.isExact;
                fieldReaders[index].appendValue(parser, value);
                setFieldCount++;
            } else {
                readRepeatedField(parser, value, match);
            }
        }
        for (int i = 0; setFieldCount < fieldReaders.length; i++) {
            if (fieldVectors[i].size() == row) {
                fieldVectors[i].appendNull();
                setFieldCount++;
            }
        }
        structs.extend(1);
    }

    /** Reads the next field, and makes it the expected one after {@code previous}. */
    private JsonToken readUnexpectedField(Utf8JsonParser parser, FieldMatch previous) {
        int start = parser.getOffset();
        JsonToken value = parser.readField();
        if (value != JsonToken.END_OBJECT) {
            parser.loadKey();
            FieldMatch match = matchesByKey.find(parser);
            previous.next = match != null ? match : matchUnknownKey(parser);
            previous.nextPrefix.set(parser.getInput(), start, parser.getValueStart());
        }
        return value;
    }

    private FieldMatch matchUnknownKey(Utf8JsonParser parser) {
        String key = parser.getTextAsString();
        if (mapping.mode() == Mode.INFERRED) {
            throw new JsonMismatchException(Reason.UNKNOWN_KEY, mapping, key);
        }
        FieldMatch match = inexactMatches.getOrDefault(key, uncachedKey);
        if (extraKeyCount < MAX_EXTRA_KEYS && parser.getTextByteCount() <= MAX_EXTRA_KEY_BYTES) {
            extraKeyCount++;
            match = new FieldMatch(match.fieldIndex, false);
            matchesByKey.put(key, match);
        }
        return match;
    }

    /** A key in the field's letter case takes precedence over one in another. */
    private void readRepeatedField(Utf8JsonParser parser, JsonToken value, FieldMatch match) {
        int index = match.fieldIndex;
        if (match.isExact && !isSetByExactKey[index]) {
            isSetByExactKey[index] = true;
            fieldReaders[index].truncate(structs.size());
            fieldReaders[index].appendValue(parser, value);
        } else if (match.isExact != isSetByExactKey[index]
                || mapping.mode() == Mode.CAST
                || mapping.mode() == Mode.TRY_CAST) {
            parser.skipValue(value);
        } else {
            throw new JsonMismatchException(
                    Reason.DUPLICATE_KEY, mapping, mapping.children().get(index).key());
        }
    }

    @Override
    public void truncate(int rowCount) {
        super.truncate(rowCount);
        for (JsonVectorReader field : fieldReaders) {
            field.truncate(structs.size());
        }
    }
}

package io.parquetjdbc.expression.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonMismatchException.Reason;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads arrays as lists, and objects as maps. */
final class JsonListReader extends JsonVectorReader {
    /** The number of entries up to which a key is compared with each earlier one. */
    private static final int MAX_SMALL_MAP_SIZE = 16;

    private final ListVector lists;
    private final FlatVector elements;
    private final JsonVectorReader valueReader;
    /** Null for a list. */
    private final @Nullable JsonScalarReader keyReader;

    JsonListReader(JsonMapping mapping, ListVector lists) {
        super(mapping, lists);
        this.lists = lists;
        elements = lists.elements();
        if (mapping.type().kind() == Kind.MAP) {
            keyReader = new JsonScalarReader(mapping.children().getFirst(), ((StructVector) elements).field(0));
            valueReader = create(mapping.children().getLast(), ((StructVector) elements).field(1));
        } else {
            keyReader = null;
            valueReader = create(mapping.children().getFirst(), elements);
        }
    }

    @Override
    public void appendValue(Utf8JsonParser parser, JsonToken token) {
        if (keyReader != null && token == JsonToken.START_OBJECT) {
            appendMap(parser, keyReader);
        } else if (keyReader == null && token == JsonToken.START_ARRAY) {
            int length = 0;
            for (JsonToken value = parser.readElement(); value != JsonToken.END_ARRAY; value = parser.readElement()) {
                valueReader.appendValue(parser, value);
                length++;
            }
            lists.appendList(length);
        } else {
            rejectValue(parser, token);
        }
    }

    private void appendMap(Utf8JsonParser parser, JsonScalarReader keys) {
        int firstEntry = elements.size();
        int outerDepth = parser.getDepth() - 1;
        FlatVector keyVector = ((StructVector) elements).field(0);
        Set<Integer> laterKeys = new TreeSet<>((left, right) -> keyVector.compare(left, keyVector, right));
        for (JsonToken value = parser.readField(); value != JsonToken.END_OBJECT; value = parser.readField()) {
            parser.loadKey();
            boolean isConverted = keys.tryAppendText(parser);
            if (!isConverted || isLastKeyRepeated(keyVector, firstEntry, laterKeys)) {
                if (mapping.mode() != JsonMapping.Mode.TRY_CAST) {
                    throw isConverted
                            ? new JsonMismatchException(Reason.DUPLICATE_KEY, mapping, parser.getTextAsString())
                            : new JsonMismatchException(Reason.INVALID_VALUE, keys.mapping, parser.getTextAsString());
                }
                parser.skipToDepth(outerDepth);
                truncate(lists.size());
                lists.appendNull();
                return;
            }
            valueReader.appendValue(parser, value);
            elements.extend(1);
        }
        lists.appendList(elements.size() - firstEntry);
    }

    /** @param laterKeys the rows of the map's keys after the first {@link #MAX_SMALL_MAP_SIZE} */
    private static boolean isLastKeyRepeated(FlatVector keys, int firstEntry, Set<Integer> laterKeys) {
        int lastEntry = keys.size() - 1;
        for (int entry = firstEntry; entry < Math.min(lastEntry, firstEntry + MAX_SMALL_MAP_SIZE); entry++) {
            if (keys.compare(entry, keys, lastEntry) == 0) {
                return true;
            }
        }
        return lastEntry - firstEntry >= MAX_SMALL_MAP_SIZE && !laterKeys.add(lastEntry);
    }

    /** The complete elements of discarded rows stay in the vector, where no row refers to them. */
    @Override
    public void truncate(int rowCount) {
        super.truncate(rowCount);
        valueReader.truncate(elements.size());
        if (keyReader != null) {
            keyReader.truncate(elements.size());
        }
    }
}

package io.parquetjdbc.text.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonKeyTable;
import io.parquetjdbc.expression.json.JsonMapping;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8JsonParser;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the sampled values at one path, and infers the type that preserves them all. That is JSON if their types differ. */
final class JsonTypeSniffer {
    private static final int MAX_COLUMNS = 10_000;
    /** The number of keys above which objects are maps whatever their values, unless the threshold is higher. */
    private static final int MAX_STRUCT_FIELDS = 1000;

    private static final int BOOLEAN = 1;
    private static final int NUMBER = 2;
    private static final int STRING = 4;
    private static final int ARRAY = 8;
    private static final int OBJECT = 16;

    private final JsonSample sample;
    private final String key;
    private final String path;
    private final int depth;
    private final Map<String, JsonTypeSniffer> fields = new LinkedHashMap<>();
    private @Nullable JsonKeyTable<JsonTypeSniffer> fieldsByKey;
    private @Nullable JsonTypeSniffer elements;
    private @Nullable JsonTypeSniffer mapValues;
    private @Nullable JsonNumberSniffer numbers;
    private @Nullable JsonStringSniffer strings;
    private int jsonTypes;
    private long objectCount;
    private long fieldValueCount;
    private int lastFileNumber;
    /** Whether the objects became maps after some of their values were sampled. */
    private boolean hasMissedValues;

    JsonTypeSniffer(JsonSample sample, String key, String path, int depth) {
        this.sample = sample;
        this.key = key;
        this.path = path;
        this.depth = depth;
    }

    /** Consumes the value whose first token, {@code token}, was just read. */
    void addValue(Utf8JsonParser parser, JsonToken token) {
        lastFileNumber = sample.getFileNumber();
        jsonTypes |= switch (token) {
            case START_OBJECT -> OBJECT;
            case START_ARRAY -> ARRAY;
            case VALUE_STRING -> STRING;
            case VALUE_TRUE, VALUE_FALSE -> BOOLEAN;
            case VALUE_NULL -> 0;
            default -> NUMBER;
        };
        if (isTooDeep() || !sample.getOptions().columns().isEmpty()) {
            parser.skipValue(token);
        } else if (token == JsonToken.START_OBJECT) {
            addObject(parser);
        } else if (token == JsonToken.START_ARRAY) {
            JsonTypeSniffer sniffer = getElements();
            for (JsonToken value = parser.readElement(); value != JsonToken.END_ARRAY; value = parser.readElement()) {
                sniffer.addValue(parser, value);
            }
        } else if (token == JsonToken.VALUE_STRING) {
            strings = strings != null ? strings : sample.createStringSniffer();
            strings.addString(parser);
        } else if (token.isNumeric()) {
            numbers = numbers != null ? numbers : new JsonNumberSniffer();
            numbers.addNumber(parser, token);
        }
    }

    private boolean isTooDeep() {
        return depth >= sample.getOptions().maxDepth();
    }

    /** Returns whether the keys of the objects are the table's columns, which cannot be a map. */
    private boolean isRecord() {
        return depth == 0 && !Objects.equals(sample.getOptions().hasObjectRecords(), false);
    }

    private void addObject(Utf8JsonParser parser) {
        objectCount++;
        for (JsonToken value = parser.readField(); value != JsonToken.END_OBJECT; value = parser.readField()) {
            parser.loadKey();
            JsonTypeSniffer field = fieldsByKey == null ? mapValues : fieldsByKey.find(parser);
            (field != null ? field : addField(parser.getTextAsString())).addValue(parser, value);
            fieldValueCount++;
        }
    }

    private JsonTypeSniffer addField(String fieldKey) {
        if (!isRecord()
                && fields.size()
                        >= Math.max(MAX_STRUCT_FIELDS, sample.getOptions().mapKeyThreshold())) {
            return convertToMap();
        } else if (fields.size() == MAX_COLUMNS) {
            throw sample.createLimitError(MAX_COLUMNS, "keys");
        }
        JsonTypeSniffer field = createChild(fieldKey, Kind.STRUCT);
        fields.put(fieldKey, field);
        fieldsByKey = fieldsByKey != null ? fieldsByKey : new JsonKeyTable<>();
        fieldsByKey.put(fieldKey, field);
        return field;
    }

    private JsonTypeSniffer createChild(String childKey, Kind kind) {
        String childPath = JsonMapping.getChildPath(path, kind, childKey);
        sample.addPath(childPath);
        return new JsonTypeSniffer(sample, childKey, childPath, depth + 1);
    }

    private JsonTypeSniffer getElements() {
        elements = elements != null ? elements : createChild("", Kind.ARRAY);
        return elements;
    }

    private JsonTypeSniffer convertToMap() {
        fields.clear();
        fieldsByKey = null;
        hasMissedValues = true;
        mapValues = createChild("", Kind.MAP);
        return mapValues;
    }

    /** Converts the objects whose keys are data, at any depth, and returns whether the sample must be read again. */
    boolean convertObjectsToMaps() {
        if (!isRecord() && fields.size() > sample.getOptions().mapKeyThreshold() && (isSparse() || isUniform())) {
            convertToMap();
        }
        if (hasMissedValues) {
            hasMissedValues = false;
            return true;
        }
        boolean needsSample = elements != null && elements.convertObjectsToMaps();
        needsSample |= mapValues != null && mapValues.convertObjectsToMaps();
        for (JsonTypeSniffer field : fields.values()) {
            needsSample |= field.convertObjectsToMaps();
        }
        return needsSample;
    }

    private boolean isSparse() {
        return 2 * fieldValueCount < objectCount * fields.size();
    }

    private boolean isUniform() {
        return Integer.bitCount(fields.values().stream()
                        .mapToInt(field -> field.jsonTypes)
                        .reduce(0, (a, b) -> a | b))
                <= 1;
    }

    boolean hasKeys() {
        return !fields.isEmpty();
    }

    boolean mayBeObject() {
        return jsonTypes == 0 || (jsonTypes & OBJECT) != 0;
    }

    /** Returns the keys in the order of their first appearance. */
    List<String> getKeys() {
        return List.copyOf(fields.keySet());
    }

    Set<String> getKeysOfCurrentFile() {
        return fields.values().stream()
                .filter(field -> isRecord() && field.lastFileNumber == sample.getFileNumber())
                .map(field -> field.key)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    JsonTypeSniffer getChild(String childKey) {
        return requireNonNull(fields.get(childKey));
    }

    /** Returns the field of the sampled values, under {@code fieldKey}. Throws if a date format is ambiguous. */
    JsonField resolveField(String fieldKey) {
        if (isTooDeep()) {
            return JsonField.createInferred(fieldKey, DataType.JSON, List.of());
        } else if (jsonTypes == OBJECT && hasKeys()) {
            return JsonField.createStruct(
                    fieldKey,
                    fields.values().stream()
                            .map(field -> field.resolveField(field.key))
                            .toList(),
                    true);
        } else if (jsonTypes == OBJECT) {
            JsonField keys = JsonField.createInferred("", DataType.VARCHAR, List.of());
            JsonField values = (mapValues != null ? mapValues : createChild("", Kind.MAP)).resolveField("");
            return JsonField.createInferred(fieldKey, DataType.map(keys.type(), values.type()), List.of(keys, values));
        } else if (jsonTypes == ARRAY) {
            JsonField element = getElements().resolveField("");
            return JsonField.createInferred(fieldKey, DataType.array(element.type()), List.of(element));
        } else if (jsonTypes == STRING) {
            return requireNonNull(strings).resolveField(fieldKey, path, sample.getProvenFormats());
        }
        return JsonField.createInferred(fieldKey, inferScalarType(), List.of());
    }

    private DataType inferScalarType() {
        if (jsonTypes == NUMBER) {
            return requireNonNull(numbers).inferType(false);
        } else if (jsonTypes == (NUMBER | STRING) && requireNonNull(strings).hasOnlyNonFiniteNumbers()) {
            return requireNonNull(numbers).inferType(true);
        }
        return jsonTypes == BOOLEAN ? DataType.BOOLEAN : DataType.JSON;
    }
}

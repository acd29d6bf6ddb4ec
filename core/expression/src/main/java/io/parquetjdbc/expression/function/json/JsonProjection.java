package io.parquetjdbc.expression.function.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonType;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.LongVector;

/** Appends one property of JSON values to a vector. Not thread-safe. */
final class JsonProjection {
    enum Property {
        /** The value, as a document. */
        VALUE,
        /** The content of a string, NULL for null, and the JSON of any other value. */
        TEXT,
        /** Like {@link #TEXT}, but NULL for an object or array. */
        SCALAR_TEXT,
        EXISTS,
        ARRAY_LENGTH,
        KEYS,
        /** PostgreSQL's name of the type. */
        JSON_TYPE,
        /** DuckDB's name of the type. */
        SQL_TYPE;

        /** @param valueType the type of {@link #VALUE} */
        DataType getType(DataType valueType) {
            return switch (this) {
                case VALUE -> valueType;
                case EXISTS -> DataType.BOOLEAN;
                case ARRAY_LENGTH -> DataType.BIGINT;
                case KEYS -> DataType.array(DataType.VARCHAR);
                case TEXT, SCALAR_TEXT, JSON_TYPE, SQL_TYPE -> DataType.VARCHAR;
            };
        }
    }

    private final Utf8JsonParser parser;
    /** Whether every part of a document is already in the form in which its type stores it. */
    private final boolean isCanonical;

    private final Utf8Buffer buffer = Utf8Buffer.createForValues();

    JsonProjection(Utf8JsonParser parser, DataType documentType) {
        this.parser = parser;
        isCanonical = documentType.kind() == Kind.VARIANT;
    }

    /** Appends the property of a value that does not exist. */
    static void appendMissing(Property property, FlatVector result) {
        if (property == Property.EXISTS) {
            ((LongVector) result).append(0);
        } else {
            result.appendNull();
        }
    }

    /** Appends the property of the value whose first token, {@code token}, was just read. VALUE and TEXT consume the value. */
    void appendProperty(Property property, JsonToken token, FlatVector result) {
        switch (property) {
            case VALUE -> appendDocument(token, (BytesVector) result);
            case TEXT, SCALAR_TEXT -> {
                if (token == JsonToken.VALUE_NULL || (token.isStructStart() && property == Property.SCALAR_TEXT)) {
                    result.appendNull();
                } else if (token.isStructStart()) {
                    appendDocument(token, (BytesVector) result);
                } else {
                    parser.loadScalar(token);
                    appendText(parser, (BytesVector) result);
                }
            }
            case EXISTS -> ((LongVector) result).append(1);
            case ARRAY_LENGTH -> ((LongVector) result).append(token == JsonToken.START_ARRAY ? countElements() : 0);
            case KEYS -> appendKeys(token, (ListVector) result);
            case JSON_TYPE -> Values.append(DataType.VARCHAR, result, getJsonTypeName(token));
            case SQL_TYPE -> {
                byte[] name = JsonType.of(parser.getInput(), parser.getValueStart(), parser.getOffset())
                        .getNameBytes();
                ((BytesVector) result).append(name, 0, name.length);
            }
        }
    }

    /** Appends the current text of {@code parser}. */
    static void appendText(Utf8JsonParser parser, BytesVector result) {
        result.append(parser.getTextBytes(), parser.getTextStart(), parser.getTextByteCount());
    }

    private void appendDocument(JsonToken token, BytesVector result) {
        if (isCanonical) {
            int start = parser.getValueStart();
            parser.skipValue(token);
            result.append(parser.getInput(), start, parser.getOffset() - start);
        } else {
            buffer.clear();
            JsonCopier.copyCompact(parser, token, buffer);
            result.append(buffer.getBytes(), 0, buffer.size());
        }
    }

    private long countElements() {
        long count = 0;
        for (JsonToken item = parser.readElement(); item != JsonToken.END_ARRAY; item = parser.readElement()) {
            parser.skipValue(item);
            count++;
        }
        return count;
    }

    private void appendKeys(JsonToken token, ListVector result) {
        BytesVector keys = (BytesVector) result.elements();
        int firstKey = keys.size();
        if (token == JsonToken.START_OBJECT) {
            for (JsonToken value = parser.readField(); value != JsonToken.END_OBJECT; value = parser.readField()) {
                parser.loadKey();
                appendText(parser, keys);
                parser.skipValue(value);
            }
        }
        result.appendList(keys.size() - firstKey);
    }

    static String getJsonTypeName(JsonToken token) {
        return switch (token) {
            case START_OBJECT -> "object";
            case START_ARRAY -> "array";
            case VALUE_STRING -> "string";
            case VALUE_TRUE, VALUE_FALSE -> "boolean";
            case VALUE_NULL -> "null";
            default -> "number";
        };
    }
}

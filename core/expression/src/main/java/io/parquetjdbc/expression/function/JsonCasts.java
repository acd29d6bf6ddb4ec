package io.parquetjdbc.expression.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.json.JsonMapping;
import io.parquetjdbc.expression.json.JsonMapping.Mode;
import io.parquetjdbc.expression.json.JsonMismatchException;
import io.parquetjdbc.expression.json.JsonTree;
import io.parquetjdbc.expression.json.JsonTreeWriter;
import io.parquetjdbc.expression.json.JsonVectorReader;
import io.parquetjdbc.expression.json.JsonVectorWriter;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonSyntaxException;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * CAST to or from JSON, JSONB or VARIANT, and from a string to a nested type.
 *
 * @param nullsInvalidValues whether a value, element or field that cannot be converted is NULL
 * @param nullsMalformedText whether a string that is not JSON is NULL
 */
public record JsonCasts(DataType from, DataType to, ZoneId zone, boolean nullsInvalidValues, boolean nullsMalformedText)
        implements Kernel {

    JsonCasts(DataType from, DataType to, ZoneId zone, boolean isTryCast) {
        this(from, to, zone, isTryCast, isTryCast);
    }

    static Kernel createKernel(DataType from, DataType to, ZoneId zone, boolean isTryCast) {
        return new JsonCasts(from, to, zone, isTryCast);
    }

    /** Returns whether {@code text} is exactly one JSON value. */
    static boolean isValid(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return isValid(new Utf8JsonParser(false), bytes, 0, bytes.length);
    }

    /** Returns whether {@code [from, to)} of {@code bytes} is exactly one JSON value. Throws if it is nested too deeply to tell. */
    public static boolean isValid(Utf8JsonParser parser, byte[] bytes, int from, int to) {
        try {
            parser.readRoot(bytes, from, to);
            parser.finishDocument();
            return true;
        } catch (JsonSyntaxException e) {
            if (e.isTooDeep()) {
                throw e.toValueError("");
            }
            return false;
        }
    }

    @Nullable
    Object convert(Object value) {
        FlatVector result = to.newVector();
        result.reset(1);
        apply(new FlatVector[] {Values.vectorOf(from, value)}, result);
        return Values.get(to, result, 0);
    }

    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        // A string is parsed, except that it becomes a string in a VARIANT.
        boolean isParsed = from.isDocument() || (from.kind() == Kind.VARCHAR && (to.isJson() || to.isNested()));
        if (!isParsed) {
            encodeValues(arguments[0], (BytesVector) result);
        } else if (to.kind() == Kind.VARCHAR && (to.isJson() || from.isJson())) {
            viewDocuments((BytesVector) arguments[0], (BytesVector) result);
        } else {
            convertDocuments((BytesVector) arguments[0], result);
        }
    }

    private void encodeValues(FlatVector input, BytesVector result) {
        JsonVectorWriter writer = new JsonVectorWriter(from, zone);
        JsonTreeWriter normalizer = to.kind() == Kind.VARIANT ? new JsonTreeWriter(new JsonTree(), to) : null;
        Utf8Buffer json = Utf8Buffer.createForValues();
        for (int row = 0; row < result.size(); row++) {
            json.clear();
            if (!result.isNull(row)) {
                writer.appendValue(input, row, json);
                Utf8Buffer stored = normalizer == null ? json : normalizer.reformat(json);
                result.set(row, stored.getBytes(), 0, stored.size());
            } else {
                result.set(row, json.getBytes(), 0, 0);
            }
        }
    }

    /** The text stays as it is. */
    private void viewDocuments(BytesVector input, BytesVector result) {
        CastKernels.viewStrings(input, result);
        Utf8JsonParser parser = new Utf8JsonParser(false);
        for (int row = 0; row < result.size() && !from.isDocument(); row++) {
            try {
                if (!result.isNull(row)) {
                    parser.readRoot(input.data(), input.starts()[row], input.starts()[row] + input.lengths()[row]);
                    parser.finishDocument();
                }
            } catch (JsonSyntaxException e) {
                if (!nullsMalformedText) {
                    throw e.toValueError(input.string(row));
                }
                result.writableNulls()[row] = 1;
            }
        }
    }

    private void convertDocuments(BytesVector input, FlatVector result) {
        int rowCount = result.size();
        byte[] nulls = result.mayHaveNulls() ? result.writableNulls().clone() : null;
        result.reset(0);
        Mode mode = nullsInvalidValues ? Mode.TRY_CAST : Mode.CAST;
        JsonVectorReader reader =
                JsonVectorReader.create(JsonMapping.of("", "", to, mode, this::createConverter), result);
        Utf8JsonParser parser = new Utf8JsonParser(false);
        for (int row = 0; row < rowCount; row++) {
            try {
                JsonToken token = nulls != null && nulls[row] != 0 ? null : startDocument(parser, input, row);
                if (token == null) {
                    result.appendNull();
                    continue;
                } else if (token == JsonToken.VALUE_NULL && to.isDocument()) {
                    Values.append(to, result, "null");
                } else {
                    reader.appendValue(parser, token);
                }
                parser.finishDocument();
            } catch (JsonSyntaxException e) {
                if (!nullsMalformedText) {
                    throw e.toValueError(input.string(row));
                }
                reader.truncate(row);
                result.appendNull();
            } catch (JsonMismatchException e) {
                throw createMismatchError(e);
            }
        }
    }

    /** Returns null for a malformed {@link ArrayLiteral} or {@link NestedLiteral} that becomes NULL. */
    private @Nullable JsonToken startDocument(Utf8JsonParser parser, BytesVector input, int row) {
        int start = input.starts()[row];
        int end = start + input.lengths()[row];
        boolean isPlainText = !from.isDocument() && to.isNested();
        if (!isPlainText || isValid(parser, input.data(), start, end)) {
            JsonToken token = parser.readRoot(input.data(), start, end);
            if (!isPlainText || token != JsonToken.START_OBJECT || to.kind() != Kind.ARRAY) {
                return token;
            }
        }
        try {
            String text = input.string(row);
            boolean isArrayLiteral =
                    to.kind() == Kind.ARRAY && text.stripLeading().startsWith("{");
            byte[] json = (isArrayLiteral ? ArrayLiteral.toJson(text) : NestedLiteral.toJson(text, to)).getBytes(UTF_8);
            return parser.readRoot(json, 0, json.length);
        } catch (ParquetException e) {
            if (nullsMalformedText) {
                return null;
            }
            throw e;
        }
    }

    private JsonMapping.ScalarConverter createConverter(JsonMapping mapping) {
        DataType type = mapping.type();
        return (parser, vector) -> {
            String text = parser.getTextAsString();
            Object value;
            try {
                value = switch (type.kind()) {
                    case NULL -> null;
                    case VARBINARY -> Base64.getDecoder().decode(text);
                    default -> ValueCasts.convert(text, DataType.VARCHAR, type, zone);
                };
            } catch (ParquetException e) {
                if (nullsInvalidValues) {
                    return false;
                }
                throw e;
            } catch (DateTimeException | IllegalArgumentException _) {
                return false;
            }
            Values.append(type, vector, value);
            return true;
        };
    }

    private static ParquetException createMismatchError(JsonMismatchException failure) {
        return failure.getReason() == JsonMismatchException.Reason.INVALID_VALUE
                ? new ParquetException(
                        ErrorCode.INVALID_CAST,
                        "The value " + failure.getText() + " is not a valid "
                                + failure.getMapping().type())
                : new ParquetException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The keys of a map must be unique, but '" + failure.getText() + "' occurs twice");
    }
}

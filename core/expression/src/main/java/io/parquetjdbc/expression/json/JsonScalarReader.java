package io.parquetjdbc.expression.json;

import com.fasterxml.jackson.core.JsonToken;
import io.parquetjdbc.expression.json.JsonMapping.Mode;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.JsonCopier;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Utf8Buffer;
import io.parquetjdbc.type.Utf8JsonParser;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** Reads values of a flat type. Those that need no rounding or parsing are appended directly, and the others by the mapping's converter. */
final class JsonScalarReader extends JsonVectorReader {
    private final FlatVector vector;
    private final DataType type;
    private final Target target;
    private final boolean isInferred;
    private final long maxUnscaledValue;
    private final JsonMapping.ScalarConverter converter;
    private final Utf8Buffer buffer = Utf8Buffer.createForValues();
    /** Null unless the type is JSONB or VARIANT. */
    private final @Nullable JsonTreeWriter normalizer;

    private enum Target {
        STRING,
        EXACT_NUMBER,
        DOUBLE,
        BOOLEAN,
        DOCUMENT,
        OTHER
    }

    JsonScalarReader(JsonMapping mapping, FlatVector vector) {
        super(mapping, vector);
        this.vector = vector;
        type = mapping.type();
        normalizer = type.kind() == Kind.VARIANT ? new JsonTreeWriter(new JsonTree(), type) : null;
        isInferred = mapping.mode() == Mode.INFERRED;
        converter = mapping.converterFactory().apply(mapping);
        target = switch (type.kind()) {
            case VARCHAR -> type.isJson() ? Target.DOCUMENT : Target.STRING;
            case VARIANT -> Target.DOCUMENT;
            case DOUBLE -> Target.DOUBLE;
            case BOOLEAN -> Target.BOOLEAN;
            default -> type.isExactNumber() && !type.isStoredAsBytes() ? Target.EXACT_NUMBER : Target.OTHER;
        };
        maxUnscaledValue = switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> Values.powerOfTen(Math.min(type.precision(), DataType.LONG_DIGITS)) - 1;
        };
    }

    @Override
    public void appendValue(Utf8JsonParser parser, JsonToken token) {
        if (token == JsonToken.VALUE_NULL) {
            vector.appendNull();
        } else if (target == Target.STRING && token == JsonToken.VALUE_STRING) {
            parser.loadScalar(token);
            appendString(parser);
        } else if (!(token.isNumeric() && tryAppendNumber(parser, token))) {
            appendOtherValue(parser, token);
        }
    }

    /** Appends the current text of {@code parser}, such as a key, or returns false if the type cannot hold it. */
    boolean tryAppendText(Utf8JsonParser parser) {
        if (target == Target.STRING) {
            appendString(parser);
            return true;
        }
        return converter.tryAppend(parser, vector);
    }

    private void appendString(Utf8JsonParser parser) {
        BytesVector strings = (BytesVector) vector;
        int length = parser.getTextByteCount();
        int start = strings.allocateRow(strings.extend(1), length);
        LittleEndianBytes.copyForward(parser.getTextBytes(), parser.getTextStart(), strings.data(), start, length);
    }

    private boolean tryAppendNumber(Utf8JsonParser parser, JsonToken token) {
        if (target == Target.EXACT_NUMBER) {
            int missingDigits = type.scale() - parser.getScale();
            if (!parser.hasUnscaledValue()
                    || missingDigits < 0
                    || parser.getDigitCount() + missingDigits > DataType.LONG_DIGITS) {
                return false;
            }
            long value = parser.getUnscaledValue() * Values.powerOfTen(missingDigits);
            if (Math.abs(value) > maxUnscaledValue) {
                return false;
            }
            ((LongVector) vector).append(value);
            return true;
        } else if (target != Target.DOUBLE) {
            return false;
        }
        double value = JsonNumbers.parseDouble(parser, token);
        boolean isValid = isInferred
                ? JsonNumbers.isNearlyExact(parser, token, value)
                : !Double.isInfinite(value) || parser.getDigitCount() == 0;
        if (isValid) {
            ((DoubleVector) vector).append(value);
        }
        return isValid;
    }

    private void appendOtherValue(Utf8JsonParser parser, JsonToken token) {
        if (target == Target.BOOLEAN && token.isBoolean()) {
            ((LongVector) vector).append(token == JsonToken.VALUE_TRUE ? 1 : 0);
        } else if (target == Target.DOCUMENT || (target == Target.STRING && !isInferred)) {
            buffer.clear();
            JsonCopier.copyCompact(parser, token, buffer);
            Utf8Buffer stored = normalizer == null ? buffer : normalizer.reformat(buffer);
            ((BytesVector) vector).append(stored.getBytes(), 0, stored.size());
        } else if (token.isStructStart() || !isConvertible(token)) {
            rejectValue(parser, token);
        } else {
            parser.loadScalar(token);
            if ((isInferred && target == Target.DOUBLE && !JsonNumbers.isNotFinite(parser))
                    || !converter.tryAppend(parser, vector)) {
                rejectValue(parser, token);
            }
        }
    }

    /** An inferred type takes only the JSON type that the sample had. NaN and the infinities may be strings. */
    private boolean isConvertible(JsonToken token) {
        if (!isInferred) {
            return true;
        }
        return type.isExactNumber()
                ? token.isNumeric()
                : token == JsonToken.VALUE_STRING && type.kind() != Kind.BOOLEAN;
    }
}

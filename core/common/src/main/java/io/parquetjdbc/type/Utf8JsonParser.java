package io.parquetjdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadContext;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's streaming parser, extended to read many documents in place. Not thread-safe.
 *
 * <p>Jackson copies each key and number to characters, and needs a new parser for each document. This class scans
 * standard JSON with {@link JsonScanner}, and exposes its values as byte ranges. It delegates
 * non-standard syntax and the diagnosis of errors to Jackson. Callers use only the methods that are declared
 * here, which throw {@link JsonSyntaxException} for malformed input.
 */
public final class Utf8JsonParser extends JacksonFallbackParser {
    public static final int MAX_DEPTH = StreamReadConstraints.DEFAULT_MAX_DEPTH;

    private final JsonReadContext rootContext;
    private final JsonNumberScanner number = new JsonNumberScanner();
    private byte[] decodedBytes = NO_BYTES;
    private int keyStart;
    private int keyEnd;
    private boolean isKeyPlain;
    private int valueStart;
    private boolean isStringPlain;
    private boolean isTextDecoded;
    private int textStart;
    private int textLength;

    /** @param isLenient whether to accept {@code NaN}, {@code Infinity} and a comma after the last item of a container */
    public Utf8JsonParser(boolean isLenient) {
        super(isLenient);
        rootContext = _parsingContext;
    }

    /** Starts the document in {@code [from, to)} of {@code bytes}, and returns the first token of its value. */
    @SuppressWarnings("ReferenceEquality")
    public JsonToken readRoot(byte[] bytes, int from, int to) {
        // The conditions avoid the garbage collector's write barrier.
        if (_inputBuffer != bytes) {
            _inputBuffer = bytes;
        }
        if (_parsingContext != rootContext) {
            _parsingContext = rootContext;
        }
        _inputPtr = from;
        _inputEnd = to;
        int offset = skipWhitespace(from);
        if (offset == to) {
            throw new JsonSyntaxException("the input is empty", false);
        }
        return readValueAt(offset);
    }

    /** Reads the next field of the current object, and returns the first token of its value, or {@code END_OBJECT}. */
    public JsonToken readField() {
        int offset = skipWhitespace(_inputPtr);
        int next = getByte(offset);
        if (next == '}') {
            return closeContainer(offset, JsonToken.END_OBJECT);
        } else if (_parsingContext.hasCurrentIndex()) {
            if (next != ',') {
                return readNonStandardValue();
            }
            offset = skipWhitespace(offset + 1);
        }
        if (getByte(offset) != '"') {
            return readNonStandardValue();
        }
        keyStart = offset + 1;
        keyEnd = findStringEnd(keyStart);
        isKeyPlain = isStringPlain;
        offset = skipWhitespace(keyEnd + 1);
        return getByte(offset) == ':' ? readValueAt(offset + 1) : readNonStandardValue();
    }

    /**
     * Like {@link #readField()} if the next bytes are {@code prefix}, but the key cannot be loaded. Otherwise returns null.
     * The prefix must come from the same position in an object: the first field, or a later one.
     */
    public @Nullable JsonToken tryReadField(JsonFieldPrefix prefix) {
        return prefix.matches(_inputBuffer, _inputPtr, _inputEnd) ? readValueAt(_inputPtr + prefix.getLength()) : null;
    }

    /** Returns the first token of the next element of the current array, or {@code END_ARRAY}. */
    public JsonToken readElement() {
        int offset = skipWhitespace(_inputPtr);
        int next = getByte(offset);
        if (next == ']') {
            return closeContainer(offset, JsonToken.END_ARRAY);
        } else if (!_parsingContext.hasCurrentIndex()) {
            return readValueAt(offset);
        }
        return next == ',' ? readValueAt(offset + 1) : readNonStandardValue();
    }

    /** Calls {@link #readField()} in an object, and {@link #readElement()} in an array. */
    public JsonToken readItem() {
        return _parsingContext.inObject() ? readField() : readElement();
    }

    /** Validates and consumes the rest of the value whose first token, {@code token}, was just read. */
    public void skipValue(JsonToken token) {
        if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
            skipToDepth(getDepth() - 1);
        }
    }

    /** Validates and consumes input until only {@code depth} containers are open. */
    public void skipToDepth(int depth) {
        // After one failure, a retry in each nested container would take quadratic time.
        boolean usesScanner = true;
        while (getDepth() > depth) {
            if (usesScanner && !_parsingContext.hasCurrentIndex()) {
                usesScanner = trySkipContainer();
            } else {
                readItem();
            }
        }
    }

    /** Consumes the container that was just opened, unless {@link JsonScanner} rejects it. */
    private boolean trySkipContainer() {
        int end = getDepth() + JsonScanner.MAX_SKIPPED_DEPTH <= MAX_DEPTH
                ? JsonScanner.findContainerEnd(_inputBuffer, valueStart, _inputEnd)
                : JsonScanner.INVALID;
        if (end != JsonScanner.INVALID) {
            _inputPtr = end;
            _parsingContext = _parsingContext.getParent();
        }
        return end != JsonScanner.INVALID;
    }

    /** Returns the number of open containers. */
    public int getDepth() {
        return _parsingContext.getNestingDepth();
    }

    /** Returns the offset of the first byte after the last token that is not whitespace, or the end of the input. */
    public int findNextOffset() {
        return skipWhitespace(_inputPtr);
    }

    /** Consumes the open containers, and throws unless the input ends after them. */
    public void finishDocument() {
        skipToDepth(0);
        if (findNextOffset() < _inputEnd) {
            throw JsonSyntaxException.createTrailingContentError();
        }
    }

    /** Drops the references to the last document and to the decoded copies of its strings. */
    public void releaseInput() {
        _inputBuffer = NO_BYTES;
        decodedBytes = NO_BYTES;
        _textBuffer.releaseBuffers();
    }

    public byte[] getInput() {
        return _inputBuffer;
    }

    /** Returns the offset in {@link #getInput()} of the last token that started a value. */
    public int getValueStart() {
        return valueStart;
    }

    /** Returns the offset in {@link #getInput()} after the last token. */
    public int getOffset() {
        return _inputPtr;
    }

    /** Makes the key of the last field the current text. */
    public void loadKey() {
        loadText(keyStart, keyEnd, isKeyPlain);
    }

    /** Makes the scalar {@code token}, which was just read, the current text: the content of a string, or a literal. */
    public void loadScalar(JsonToken token) {
        if (token == JsonToken.VALUE_STRING) {
            loadText(valueStart + 1, _inputPtr - 1, isStringPlain);
        } else {
            loadText(valueStart, _inputPtr, true);
        }
    }

    /** Returns the array that contains the current text in UTF-8. It is {@link #getInput()} unless the text has escapes. */
    public byte[] getTextBytes() {
        return isTextDecoded ? decodedBytes : _inputBuffer;
    }

    public int getTextStart() {
        return textStart;
    }

    public int getTextByteCount() {
        return textLength;
    }

    /** Returns whether the current text has escapes in the input. */
    public boolean isTextEscaped() {
        return isTextDecoded;
    }

    public String getTextAsString() {
        return new String(getTextBytes(), textStart, textLength, UTF_8);
    }

    /** Returns whether {@link #getUnscaledValue()} and {@link #getScale()} represent the current number exactly. */
    public boolean hasUnscaledValue() {
        return number.digitCount <= DataType.LONG_DIGITS && !number.hasExponent;
    }

    /** Returns whether the current number has an exponent, or is NaN or infinite. */
    public boolean hasExponent() {
        return number.hasExponent;
    }

    public long getUnscaledValue() {
        return number.unscaledValue;
    }

    /** Returns the number of digits between the point and the exponent of the current number. */
    public int getScale() {
        return number.scale;
    }

    /** Returns the number of digits before the exponent of the current number, or 0 for NaN and the infinities. */
    public int getDigitCount() {
        return number.digitCount;
    }

    private int getByte(int offset) {
        return offset < _inputEnd ? _inputBuffer[offset] : -1;
    }

    private int skipWhitespace(int from) {
        return JsonScanner.skipWhitespace(_inputBuffer, from, _inputEnd);
    }

    private JsonToken closeContainer(int offset, JsonToken token) {
        _inputPtr = offset + 1;
        _parsingContext = _parsingContext.getParent();
        return token;
    }

    private JsonToken readValueAt(int from) {
        int offset = from;
        int first = getByte(offset);
        if (first <= ' ') {
            offset = skipWhitespace(offset);
            first = getByte(offset);
        }
        valueStart = offset;
        if (first == '"') {
            return acceptToken(findStringEnd(offset + 1) + 1, JsonToken.VALUE_STRING);
        } else if (first >= '-' && first <= '9') {
            return readNumber(offset);
        }
        return first == '{' || first == '[' ? openContainer(offset, first == '{') : readLiteral(offset, first);
    }

    private JsonToken acceptToken(int end, JsonToken token) {
        _inputPtr = end;
        _parsingContext.expectComma();
        return token;
    }

    private JsonToken openContainer(int offset, boolean isObject) {
        if (getDepth() >= MAX_DEPTH) {
            throw new JsonSyntaxException("more than " + MAX_DEPTH + " levels of nesting", true);
        }
        JsonToken token = acceptToken(offset + 1, isObject ? JsonToken.START_OBJECT : JsonToken.START_ARRAY);
        _parsingContext = isObject
                ? _parsingContext.createChildObjectContext(0, 0)
                : _parsingContext.createChildArrayContext(0, 0);
        return token;
    }

    private JsonToken readLiteral(int offset, int first) {
        int end = JsonScanner.findLiteralEnd(_inputBuffer, offset, _inputEnd);
        if (end == JsonScanner.INVALID || !JsonScanner.isTokenEnd(_inputBuffer, end, _inputEnd)) {
            return readNonStandardValue();
        } else if (first == 'n') {
            return acceptToken(end, JsonToken.VALUE_NULL);
        }
        return acceptToken(end, first == 't' ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE);
    }

    private JsonToken readNumber(int start) {
        int end = number.scan(_inputBuffer, start, _inputEnd);
        if (end == JsonScanner.INVALID) {
            return readNonStandardValue();
        }
        return acceptToken(
                end,
                number.scale == 0 && !number.hasExponent ? JsonToken.VALUE_NUMBER_INT : JsonToken.VALUE_NUMBER_FLOAT);
    }

    private JsonToken readNonStandardValue() {
        number.setNotFinite();
        return delegateValue();
    }

    /** Returns the offset of the quote that ends the string whose content starts at {@code from}. */
    private int findStringEnd(int from) {
        int offset = JsonScanner.findSpecialByte(_inputBuffer, from, _inputEnd);
        isStringPlain = getByte(offset) == '"';
        if (isStringPlain) {
            return offset;
        }
        int end = JsonScanner.findStringEnd(_inputBuffer, offset, _inputEnd);
        return end != JsonScanner.INVALID ? end : delegateString(from);
    }

    private void loadText(int from, int to, boolean isPlain) {
        textStart = from;
        textLength = to - from;
        isTextDecoded = !isPlain && containsBackslash(from, to);
        if (isTextDecoded) {
            decodedBytes = decodedBytes.length >= textLength ? decodedBytes : new byte[textLength + textLength / 4];
            textStart = 0;
            textLength = JsonEscapes.decode(_inputBuffer, from, to, decodedBytes);
        }
    }

    private boolean containsBackslash(int from, int to) {
        for (int i = from; i < to; i++) {
            if (_inputBuffer[i] == '\\') {
                return true;
            }
        }
        return false;
    }
}

package io.parquetjdbc.type;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.util.regex.Pattern;

/** The part of {@link Utf8JsonParser} that lets Jackson read non-standard input and diagnose malformed input. */
abstract sealed class JacksonFallbackParser extends UTF8StreamJsonParser permits Utf8JsonParser {
    /** Numbers are only copied, and a document is already in memory, so only its depth needs a limit. */
    private static final StreamReadConstraints CONSTRAINTS = StreamReadConstraints.builder()
            .maxNumberLength(Integer.MAX_VALUE)
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    private static final ByteQuadsCanonicalizer NO_SYMBOLS = ByteQuadsCanonicalizer.createRoot();
    static final byte[] NO_BYTES = {};

    JacksonFallbackParser(boolean isLenient) {
        super(
                new IOContext(
                        CONSTRAINTS,
                        StreamWriteConstraints.defaults(),
                        ErrorReportConfiguration.defaults(),
                        new BufferRecycler(),
                        ContentReference.redacted(),
                        false),
                isLenient
                        ? JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS
                                        .mappedFeature()
                                        .getMask()
                                | JsonReadFeature.ALLOW_TRAILING_COMMA
                                        .mappedFeature()
                                        .getMask()
                        : 0,
                null,
                null,
                NO_SYMBOLS.makeChildOrPlaceholder(0),
                NO_BYTES,
                0,
                0,
                0,
                false);
    }

    /** Lets Jackson validate a string from the character at {@code from}, and returns the offset of its closing quote. */
    final int delegateString(int from) {
        int savedOffset = _inputPtr;
        try {
            _inputPtr = from;
            _currToken = JsonToken.VALUE_STRING;
            _skipString();
            return _inputPtr - 1;
        } catch (IOException e) {
            throw translateException(e);
        } finally {
            _inputPtr = savedOffset;
        }
    }

    /** Lets Jackson read from the end of the last token. The input there is non-standard or malformed. */
    final JsonToken delegateValue() {
        try {
            _currToken = null;
            _tokenIncomplete = false;
            JsonToken token = nextValue();
            if (token != null && (token.isStructEnd() || isNaN())) {
                return token;
            }
            // Jackson has read a valid prefix, such as the 1 of 1x, and would reject the next byte.
            if (_parsingContext.getNestingDepth() > 0) {
                nextToken();
            }
            throw JsonSyntaxException.createTrailingContentError();
        } catch (IOException e) {
            throw translateException(e);
        }
    }

    private static JsonSyntaxException translateException(IOException failure) {
        String reason = failure instanceof JsonProcessingException parseException
                ? parseException.getOriginalMessage()
                : failure.getMessage();
        return new JsonSyntaxException(
                JacksonDetails.PATTERN.matcher(String.valueOf(reason)).replaceAll(""), false);
    }

    /** Matches the parts of Jackson's messages that name its own options and locations. */
    private static final class JacksonDetails {
        static final Pattern PATTERN = Pattern.compile(
                " \\((?:start marker at|for \\w+ starting at|not recognized as one since) .*\\)$|: enable `.*$");
    }
}

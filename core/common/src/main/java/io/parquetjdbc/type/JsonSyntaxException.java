package io.parquetjdbc.type;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;

/**
 * Thrown by {@link Utf8JsonParser} for malformed input. The caller converts it to a {@link ParquetException} that names
 * the value or the file. It has no stack trace, because validation and {@code ignore_errors} catch it once per row.
 */
public final class JsonSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean isTooDeep;

    JsonSyntaxException(String reason, boolean isTooDeep) {
        super(reason, null, false, false);
        this.isTooDeep = isTooDeep;
    }

    public static JsonSyntaxException createTrailingContentError() {
        return new JsonSyntaxException("unexpected content after the top-level value", false);
    }

    public String getReason() {
        return requireNonNull(getMessage());
    }

    /** Returns whether the input exceeds the nesting limit, in which case it may be valid JSON. */
    public boolean isTooDeep() {
        return isTooDeep;
    }

    /** Returns the error for the SQL value {@code json}. */
    public ParquetException toValueError(String json) {
        if (isTooDeep) {
            return new ParquetException(ErrorCode.LIMIT_EXCEEDED, "A JSON document has " + getReason());
        }
        return new ParquetException(
                ErrorCode.INVALID_CAST,
                "The string '" + json.substring(0, Math.min(100, json.length())) + "' is not valid JSON: "
                        + getReason());
    }
}

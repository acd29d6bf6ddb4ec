package io.parquetjdbc.expression.json;

/**
 * Thrown by a {@link JsonVectorReader} for valid JSON that its type cannot hold. The caller converts it to an error for the
 * cast or the file. It has no stack trace, because {@code ignore_errors} catches it once per row.
 */
public final class JsonMismatchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        INVALID_VALUE,
        UNKNOWN_KEY,
        DUPLICATE_KEY
    }

    private final Reason reason;
    private final transient JsonMapping mapping;
    private final String text;

    JsonMismatchException(Reason reason, JsonMapping mapping, String text) {
        super(null, null, false, false);
        this.reason = reason;
        this.mapping = mapping;
        this.text = text;
    }

    public Reason getReason() {
        return reason;
    }

    /** Returns the mapping of the value, or of the object that has the key. */
    public JsonMapping getMapping() {
        return mapping;
    }

    /** Returns the key, or the start of the value as JSON. */
    public String getText() {
        return text;
    }
}

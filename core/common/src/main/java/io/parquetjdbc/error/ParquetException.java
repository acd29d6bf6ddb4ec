package io.parquetjdbc.error;

/** An exception with an {@link ErrorCode} and a user-facing message. */
public final class ParquetException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    public ParquetException(ErrorCode code, String message) {
        super(redactUrls(message));
        this.code = code;
    }

    public ParquetException(ErrorCode code, String message, Throwable cause) {
        super(redactUrls(message), cause);
        this.code = code;
    }

    /** Any message may quote a path or a literal of a statement, and so a presigned URL. */
    private static String redactUrls(String message) {
        return message != null && message.contains("://") ? UrlSecrets.redactText(message) : message;
    }

    public static ParquetException corrupt(String message) {
        return new ParquetException(ErrorCode.CORRUPT_FILE, message);
    }

    public static ParquetException exists(String location) {
        return new ParquetException(
                ErrorCode.FILE_EXISTS, location + " exists already, and only OVERWRITE replaces it");
    }

    public static ParquetException unsupported(String message) {
        return new ParquetException(ErrorCode.UNSUPPORTED, message);
    }

    /**
     * Adds {@code location}, such as a file, row group and column, to the message of {@code failure}. Readers validate
     * all file content, so an exception of any other class is a bug and becomes {@link ErrorCode#INTERNAL}.
     */
    public static ParquetException whileReading(String location, RuntimeException failure) {
        if (failure instanceof ParquetException parquetException) {
            return new ParquetException(
                    parquetException.code,
                    "Cannot read " + location + ": " + parquetException.getMessage(),
                    parquetException);
        }
        return new ParquetException(
                ErrorCode.INTERNAL, "Internal error while reading " + location + ": " + failure, failure);
    }

    public ErrorCode code() {
        return code;
    }
}

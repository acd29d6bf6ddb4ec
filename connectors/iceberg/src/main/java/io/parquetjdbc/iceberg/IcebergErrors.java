package io.parquetjdbc.iceberg;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.io.EOFException;
import java.util.Objects;
import java.util.concurrent.Callable;

/** Translates the exceptions of iceberg-core, Avro and Jackson, which report invalid input with exceptions of many classes. */
final class IcebergErrors {
    private static final int MAX_MESSAGE_LENGTH = 300;

    private IcebergErrors() {}

    /** Runs {@code parser}, and throws any failure as a {@link ParquetException} that names {@code subject}. */
    static <T> T translateErrors(String subject, Callable<T> parser) {
        try {
            return parser.call();
        } catch (Exception e) {
            for (Throwable cause : Throwables.getCausalChain(e)) {
                if (cause instanceof ParquetException parquetException) {
                    throw ParquetException.whileReading(subject, parquetException);
                }
            }
            Throwable cause = Throwables.getRootCause(e);
            String message = cause instanceof EOFException
                    ? "it is truncated"
                    : Objects.requireNonNullElse(cause.getMessage(), "it is malformed");
            // The library's messages may quote a whole JSON document.
            throw new ParquetException(
                    cause instanceof UnsupportedOperationException || message.startsWith("Cannot parse type string")
                            ? ErrorCode.UNSUPPORTED
                            : ErrorCode.CORRUPT_FILE,
                    "Cannot read " + subject + ": " + Ascii.truncate(message, MAX_MESSAGE_LENGTH, "..."),
                    e);
        }
    }

    static ParquetException createEncryptionError(String subject) {
        return ParquetException.unsupported(subject + " uses Iceberg's table encryption, which is not supported");
    }
}

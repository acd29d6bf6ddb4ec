package io.parquetjdbc.records.mapping;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.time.DateTimeException;

/**
 * A component and the column, struct field or element that it is read from or written to, for messages.
 *
 * @param target describes the component, or the outermost record if {@code path} is empty
 * @param noun what the first name of {@code path} is: "column" or "field"
 * @param path the column's name, followed by those of the nested fields
 */
record Binding(String target, String noun, String path) {
    Binding appendPath(String name) {
        return new Binding(target, noun, path + "." + name);
    }

    /** Returns the binding of {@code component} with the field {@code name}. */
    Binding bindComponent(RecordClass.Component component, String name) {
        return new Binding(component.description(), noun, path.isEmpty() ? name : path + "." + name);
    }

    ParquetException createReadError(ErrorCode code, String reason) {
        return new ParquetException(
                code,
                "Cannot read " + (path.isEmpty() ? "a row" : noun + " " + path) + " into " + target + ": " + reason);
    }

    ParquetException createReadError(RuntimeException cause) {
        ParquetException error = createReadError(getCode(cause), getReason(cause));
        error.initCause(cause);
        return error;
    }

    ParquetException createWriteError(ErrorCode code, String reason) {
        return new ParquetException(code, "Cannot write " + target + " to column " + path + ": " + reason);
    }

    ParquetException createWriteError(RuntimeException cause) {
        ParquetException error = createWriteError(getCode(cause), getReason(cause));
        error.initCause(cause);
        return error;
    }

    private static ErrorCode getCode(RuntimeException failure) {
        return switch (failure) {
            case ParquetException known -> known.code();
            case DateTimeException _, ArithmeticException _ -> ErrorCode.OVERFLOW;
            default -> ErrorCode.INVALID_ARGUMENT;
        };
    }

    private static String getReason(RuntimeException failure) {
        return failure instanceof ParquetException ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}

package io.parquetjdbc.storage;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.List;

/**
 * The declaration of a connection option.
 *
 * @param key the option's name, which is case-insensitive
 * @param isSecret whether the value is omitted from displayed URLs, property information and the shell's history
 * @param choices the values that tools offer, with the default first; empty for free text
 */
public record ConnectionOption(String key, String description, boolean isSecret, List<String> choices) {
    public static ConnectionOption ofString(String key, String description) {
        return new ConnectionOption(key, description, false, List.of());
    }

    /** Creates a boolean option that defaults to false. */
    public static ConnectionOption ofFlag(String key, String description) {
        return new ConnectionOption(key, description, false, List.of("false", "true"));
    }

    /** Creates a boolean option that defaults to true. */
    public static ConnectionOption ofEnabledFlag(String key, String description) {
        return new ConnectionOption(key, description, false, List.of("true", "false"));
    }

    public static ConnectionOption ofSecret(String key, String description) {
        return new ConnectionOption(key, description, true, List.of());
    }

    /** Creates the error for a value that is not {@code expected}. It omits the value, which may contain a secret. */
    public ParquetException newInvalidValueError(String expected) {
        return new ParquetException(ErrorCode.INVALID_ARGUMENT, "The option " + key + " must be " + expected);
    }
}

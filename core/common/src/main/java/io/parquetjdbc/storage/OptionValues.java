package io.parquetjdbc.storage;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The immutable values of a connection's options, by case-insensitive key. A blank value counts as absent. */
public final class OptionValues {
    private final Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public OptionValues(Map<String, ?> values) {
        this.values.putAll(values);
    }

    public @Nullable String getString(ConnectionOption option) {
        Object value = values.get(option.key());
        return value == null || value.toString().isBlank() ? null : value.toString();
    }

    /** Returns false if the option is absent, and throws if it is neither {@code true} nor {@code false}. */
    public boolean getFlag(ConnectionOption option) {
        String text = getString(option);
        return switch (text == null ? option.choices().getFirst() : text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw option.newInvalidValueError("true or false");
        };
    }

    /** Returns a value that a program passed as an object, such as a supplier of credentials. */
    public @Nullable Object getObject(String key) {
        return values.get(key);
    }
}

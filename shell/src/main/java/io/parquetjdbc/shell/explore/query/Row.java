package io.parquetjdbc.shell.explore.query;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result row as text. {@code labels} is shared by all rows of a result. */
public record Row(List<String> labels, List<@Nullable String> values) {
    public @Nullable String findText(String label) {
        return values.get(labels.indexOf(label));
    }

    /** Returns the value of the column {@code label}, or the empty string for NULL. */
    public String getText(String label) {
        return requireNonNullElse(findText(label), "");
    }

    /** Returns the value of the column {@code label}, or 0 for NULL. */
    public long getLong(String label) {
        return Long.parseLong(requireNonNullElse(findText(label), "0"));
    }

    public boolean getBoolean(String label) {
        return Boolean.parseBoolean(findText(label));
    }
}

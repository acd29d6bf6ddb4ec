package io.parquetjdbc.sql.parse;

import io.parquetjdbc.sql.syntax.TypeNameSpec;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A named expression or query with parameters. Its syntax trees are never modified.
 *
 * @param isTable whether the body is a query
 * @param overloads a call uses the first that accepts its arguments
 * @param definitionText the SQL text after the name
 */
public record Macro(String name, boolean isTable, List<Overload> overloads, String definitionText) {
    /** A parameter. An argument is cast to {@code type} unless that is null. */
    public record Parameter(
            String name,
            @Nullable TypeNameSpec type,
            @Nullable SqlNode defaultValue) {}

    public record Overload(List<Parameter> parameters, SqlNode body) {}

    /** Returns the parameter lists for an error message, such as {@code (a, b := ...)}. */
    public String formatSignatures() {
        return overloads.stream()
                .map(overload -> overload.parameters().stream()
                        .map(parameter -> parameter.name() + (parameter.defaultValue() == null ? "" : " := ..."))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(" or "));
    }
}

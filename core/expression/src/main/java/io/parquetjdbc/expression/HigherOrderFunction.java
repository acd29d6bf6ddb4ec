package io.parquetjdbc.expression;

import org.jspecify.annotations.Nullable;

/** A function that applies a lambda to the elements of a list. */
public enum HigherOrderFunction {
    /** The lambda maps an element and its 1-based index to an element of the result. */
    TRANSFORM,

    /** The lambda maps an element and its 1-based index to whether the result has the element. */
    FILTER,

    /** The lambda maps the accumulator, an element and its 1-based index to the next accumulator. */
    REDUCE;

    /** Returns the function with the lower-case {@code name}, or null if that function takes no lambda. */
    public static @Nullable HigherOrderFunction find(String name) {
        return switch (name) {
            case "list_transform", "array_transform", "list_apply", "array_apply", "apply", "transform" -> TRANSFORM;
            case "list_filter", "array_filter", "filter" -> FILTER;
            case "list_reduce", "array_reduce", "reduce" -> REDUCE;
            default -> null;
        };
    }

    /** Returns the number of the lambda's parameters, without the optional index. */
    public int getRequiredParameterCount() {
        return this == REDUCE ? 2 : 1;
    }
}

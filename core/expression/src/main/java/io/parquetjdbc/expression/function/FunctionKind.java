package io.parquetjdbc.expression.function;

/** Which rows a function reads. */
public enum FunctionKind {
    /** Reads one row. */
    SCALAR,
    /** Reads a group, or a window frame. */
    AGGREGATE,
    /** Reads a window partition, and requires OVER. */
    WINDOW
}

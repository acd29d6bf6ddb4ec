package io.parquetjdbc.sql.syntax;

/** Which rows UNPIVOT omits for NULL values. The last two differ only if there are several value columns. */
public enum UnpivotNulls {
    KEEP,
    /** The rule of the standard clause. */
    DROP_IF_ALL,
    /** The rule of DuckDB's statement. */
    DROP_IF_ANY
}

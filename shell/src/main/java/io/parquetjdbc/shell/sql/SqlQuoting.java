package io.parquetjdbc.shell.sql;

/** Quotes names and values for generated SQL. */
public final class SqlQuoting {
    private SqlQuoting() {}

    public static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoteString(String value) {
        return "'" + value.replace("'", "''") + "'";
    }
}

package io.parquetjdbc.sql.parse;

import org.jspecify.annotations.Nullable;

/** DuckDB's catalog functions, as table macros over {@code information_schema}. */
public final class CatalogMacros {
    private static final String TABLE_NAME_COLUMNS =
            "table_catalog AS database_name, table_schema AS schema_name, table_name";

    private CatalogMacros() {}

    public static @Nullable Macro findMacro(String name) {
        String definition = switch (name) {
            case "duckdb_tables" -> "() AS TABLE SELECT " + TABLE_NAME_COLUMNS + """
                        , false AS internal, table_type = 'LOCAL TEMPORARY' AS temporary
                        FROM information_schema.tables WHERE table_type <> 'VIEW'""";
            case "duckdb_views" ->
                "() AS TABLE SELECT " + TABLE_NAME_COLUMNS
                        + " AS view_name, false AS internal, view_definition AS sql FROM information_schema.views";
            case "duckdb_columns" -> "() AS TABLE SELECT " + TABLE_NAME_COLUMNS + """
                        , column_name, ordinal_position AS column_index, false AS internal, column_default,
                        is_nullable = 'YES' AS is_nullable, data_type, numeric_precision, numeric_scale
                        FROM information_schema.columns""";
            case "duckdb_schemas" ->
                "() AS TABLE SELECT catalog_name AS database_name, schema_name FROM information_schema.schemata";
            case "duckdb_settings" ->
                "() AS TABLE SELECT name, setting AS value, description FROM information_schema.settings";
            case "pragma_table_info" -> """
                        (table_name) AS TABLE
                        SELECT CAST(row_number() OVER () - 1 AS INTEGER) AS cid, column_name AS name, column_type AS type
                        FROM (DESCRIBE FROM query_table(table_name))""";
            default -> null;
        };
        return definition == null
                ? null
                : ((SessionStatement.CreateMacro) StatementParser.parse("CREATE MACRO " + name + definition)).macro();
    }
}

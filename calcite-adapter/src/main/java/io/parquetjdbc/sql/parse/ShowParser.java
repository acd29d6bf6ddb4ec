package io.parquetjdbc.sql.parse;

import io.parquetjdbc.config.Setting;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;

/** Parses the tokens after SHOW into a query. */
record ShowParser(TokenCursor cursor) {
    private static final String TABLES_QUERY =
            "SELECT table_schema, table_name, table_type FROM information_schema.tables";

    private static final String ALL_TABLES_QUERY = """
            SELECT t.table_catalog AS database, t.table_schema AS schema, t.table_name AS name, column_names, column_types,
                table_type = 'LOCAL TEMPORARY' AS temporary
            FROM information_schema.tables t LEFT JOIN (
                SELECT table_schema, table_name, list(column_name ORDER BY ordinal_position) AS column_names,
                    list(data_type ORDER BY ordinal_position) AS column_types
                FROM information_schema.columns GROUP BY table_schema, table_name
            ) c ON c.table_schema = t.table_schema AND c.table_name = t.table_name
            ORDER BY 2, 3""";

    ParsedStatement parseShow() {
        if (cursor.isAtEnd(0) || skipLastWords("all", "tables")) {
            return StatementParser.parse(ALL_TABLES_QUERY);
        } else if (skipLastWords("tables") || skipLastWords("full", "tables")) {
            return StatementParser.parse(TABLES_QUERY);
        } else if (cursor.skipIfMatches("tables", "from") || cursor.skipIfMatches("tables", "in")) {
            String schema = SessionParser.parseSchemaName(cursor).replace("'", "''");
            return StatementParser.parse(TABLES_QUERY + " WHERE lower(table_schema) = lower('" + schema + "')");
        } else if (skipLastWords("schemas")) {
            return StatementParser.parse("SELECT schema_name FROM information_schema.schemata");
        } else if (skipLastWords("databases")) {
            return StatementParser.parse("SELECT current_database() AS database_name");
        } else if (skipLastWords("all")) {
            return StatementParser.parse("SELECT name, setting, description FROM information_schema.settings");
        } else if (skipLastWords("macros")) {
            return StatementParser.parse(
                    "SELECT routine_name, routine_type, routine_definition FROM information_schema.routines");
        } else if (skipLastWords("variables")) {
            return StatementParser.parse("SELECT name, value, type FROM information_schema.variables");
        } else if (skipLastWords("time", "zone")) {
            return createSettingQuery(Setting.TIMEZONE);
        } else if (skipLastWords("transaction", "isolation", "level")) {
            return createSettingQuery(Setting.TRANSACTION_ISOLATION);
        }
        Setting setting = cursor.isAtEnd(1) ? Setting.findByName(cursor.peekToken(0).image) : null;
        if (setting != null) {
            return createSettingQuery(setting);
        } else if (!cursor.skipIfMatches("columns", "from")) {
            cursor.skipIfMatches("columns", "in");
        }
        return cursor.parseQueryOrTable(Mode.DESCRIBE);
    }

    /** Advances past {@code words} if they end the statement, and returns whether they do. */
    private boolean skipLastWords(String... words) {
        return cursor.isAtEnd(words.length) && cursor.skipIfMatches(words);
    }

    private static ParsedStatement createSettingQuery(Setting setting) {
        return StatementParser.parse("SELECT current_setting('%1$s') AS \"%1$s\"".formatted(setting.getName()));
    }
}

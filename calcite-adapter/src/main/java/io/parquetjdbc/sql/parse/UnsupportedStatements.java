package io.parquetjdbc.sql.parse;

import io.parquetjdbc.error.ErrorCode;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognizes the statements of PostgreSQL and DuckDB that are not supported, so that they are not reported as syntax errors. */
final class UnsupportedStatements {
    private static final Set<String> DEFINITION_KEYWORDS = Set.of("CREATE", "DROP", "ALTER");
    private static final Set<String> MODIFIERS = Set.of("OR", "REPLACE", "TEMP", "TEMPORARY", "UNIQUE", "PERSISTENT");

    private UnsupportedStatements() {}

    /** Throws if the statement at {@code cursor} is one of them. */
    static void rejectStatement(TokenCursor cursor) {
        String name = getWord(cursor, 0);
        String alternative;
        if (DEFINITION_KEYWORDS.contains(name)) {
            int offset = 1;
            while (MODIFIERS.contains(getWord(cursor, offset))) {
                offset++;
            }
            String objectType = getWord(cursor, offset);
            alternative = findObjectAlternative(objectType);
            name += " " + (objectType.equals("MATERIALIZED") ? "MATERIALIZED VIEW" : objectType);
        } else {
            alternative = findStatementAlternative(name);
        }
        if (alternative != null) {
            throw cursor.createError(ErrorCode.UNSUPPORTED, name + " is not supported. " + alternative);
        }
    }

    private static String getWord(TokenCursor cursor, int offset) {
        return cursor.peekToken(offset).image.toUpperCase(Locale.ROOT);
    }

    private static @Nullable String findObjectAlternative(String objectType) {
        return switch (objectType) {
            case "INDEX" ->
                "Scans skip data by its statistics, so write the table in key order, or use COPY ... (BLOOM_FILTER (column))";
            case "SEQUENCE" -> "Number rows with row_number() OVER (), or use uuid()";
            case "TYPE", "DOMAIN" -> "Write the underlying type, such as VARCHAR for an enum";
            case "MATERIALIZED" -> "Use CREATE OR REPLACE [TEMP] TABLE ... AS";
            case "VIEW" -> "Use CREATE OR REPLACE VIEW";
            case "DATABASE" -> "A connection has one location, in which CREATE SCHEMA makes a directory";
            case "SECRET" -> "Credentials are options of the connection, or come from the AWS configuration";
            case "EXTENSION" -> "Parquet, CSV, JSON, Delta, Iceberg, S3 and HTTP are built in";
            case "PROCEDURE", "TRIGGER", "RULE", "AGGREGATE", "OPERATOR" ->
                "CREATE MACRO names an expression or a query";
            case "USER", "ROLE", "POLICY" -> "The store's permissions apply";
            case "EXTERNAL", "FOREIGN" -> "Use CREATE VIEW name AS FROM 'path'";
            case "SYSTEM", "SESSION" -> "Use SET";
            default -> null;
        };
    }

    private static @Nullable String findStatementAlternative(String keyword) {
        return switch (keyword) {
            case "ATTACH", "DETACH" ->
                "Add the location to the option allowedLocations, and name its files by absolute path";
            case "INSTALL", "LOAD", "FORCE" ->
                "There are no extensions: Parquet, CSV, JSON, Delta, Iceberg, S3 and HTTP are built in";
            case "PRAGMA" -> "Use SET, SHOW or DESCRIBE";
            case "DECLARE", "FETCH", "MOVE", "CLOSE" ->
                "Every result set streams its rows; SET VARIABLE stores a value";
            case "SAVEPOINT", "RELEASE" ->
                "A statement that fails is undone alone, and ROLLBACK undoes the transaction";
            case "OPTIMIZE", "CLUSTER", "REINDEX" -> "CALL parquet_compact(table) merges small files";
            case "REFRESH" -> "Each statement reads the current files and their statistics";
            case "EXPORT", "IMPORT" -> "Use COPY for each table";
            case "COMMENT" -> "Tables and columns have no comments";
            case "GRANT", "REVOKE" -> "The store's permissions apply";
            case "LOCK" -> "Of two conflicting commits, the later fails with SQLState 40001";
            case "DISCARD" -> "Use RESET ALL and DROP, or open a new connection";
            case "DO", "LISTEN", "UNLISTEN", "NOTIFY" -> "There is no server to run it";
            default -> null;
        };
    }
}

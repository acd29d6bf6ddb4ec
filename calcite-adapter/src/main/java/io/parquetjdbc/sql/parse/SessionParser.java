package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the statements that read or change the state of a connection. */
record SessionParser(TokenCursor cursor) {
    /** Returns null, without advancing the cursor, if the statement is of another type. */
    @Nullable
    ParsedStatement tryParseStatement() {
        boolean orReplace = cursor.matchesNext("create", "or", "replace");
        if (cursor.skipIfMatches("show")) {
            return new ShowParser(cursor).parseShow();
        } else if (cursor.skipIfMatches("set", "transaction")) {
            return new SessionStatement.SetTransaction(parseTransactionModes(), /* isSessionDefault= */ false);
        } else if (cursor.skipIfMatches("set", "session", "characteristics", "as", "transaction")) {
            return new SessionStatement.SetTransaction(parseTransactionModes(), /* isSessionDefault= */ true);
        } else if (cursor.skipIfMatches("set")) {
            return new SettingParser(cursor).parseSet();
        } else if (cursor.skipIfMatches("reset")) {
            return new SettingParser(cursor).parseReset();
        } else if (cursor.skipIfMatches("use")) {
            return new SessionStatement.UseSchema(parseSchemaName(cursor));
        } else if (cursor.skipIfMatches("begin") || cursor.skipIfMatches("start", "transaction")) {
            skipTransactionKeyword();
            return new SessionStatement.Begin(parseTransactionModes());
        } else if (cursor.skipIfMatches("commit") || cursor.skipIfMatches("end")) {
            return parseEndTransaction(/* isCommit= */ true);
        } else if (cursor.skipIfMatches("rollback") || cursor.skipIfMatches("abort")) {
            return parseEndTransaction(/* isCommit= */ false);
        } else if (cursor.skipIfMatches("drop", "view")) {
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            TableName name = parseViewName();
            cursor.expectEnd();
            return new ParsedStatement.DropView(name, ifExists);
        } else if (skipCreate("view")) {
            return parseCreateView(orReplace);
        } else if (skipCreate("macro") || skipCreate("function")) {
            return new MacroParser(cursor).parseCreate(orReplace);
        } else if (cursor.skipIfMatches("drop", "macro") || cursor.skipIfMatches("drop", "function")) {
            return new MacroParser(cursor).parseDrop();
        } else if (cursor.skipIfMatches("prepare")) {
            return new MacroParser(cursor).parsePrepare();
        } else if (cursor.skipIfMatches("execute")) {
            return new MacroParser(cursor).parseTableCall(cursor.parseLabel());
        } else if (cursor.skipIfMatches("deallocate")) {
            cursor.skipIfMatches("prepare");
            return new MacroParser(cursor).parseDrop();
        } else if (cursor.skipIfMatches("pragma", "table_info")) {
            return new MacroParser(cursor).parseTableCall("pragma_table_info");
        } else if (loadsBuiltInExtension() || isMaintenanceStatement()) {
            return new SessionStatement.NoOperation();
        }
        UnsupportedStatements.rejectStatement(cursor);
        return null;
    }

    /** Advances past {@code CREATE [OR REPLACE] [TEMP | TEMPORARY] objectType} if it is next, and returns whether it is. */
    private boolean skipCreate(String objectType) {
        int offset = cursor.matchesNext("create", "or", "replace") ? 3 : 1;
        String modifier = cursor.peekToken(offset).image;
        offset += modifier.equalsIgnoreCase("temp") || modifier.equalsIgnoreCase("temporary") ? 1 : 0;
        boolean matches =
                cursor.matchesNext("create") && cursor.peekToken(offset).image.equalsIgnoreCase(objectType);
        for (int i = 0; matches && i <= offset; i++) {
            cursor.consumeToken();
        }
        return matches;
    }

    /** Statistics are read from the files, and a commit is durable and leaves no dead rows. */
    private boolean isMaintenanceStatement() {
        return (cursor.matchesNext("analyze") && !cursor.startsQuery(1))
                || cursor.matchesNext("vacuum")
                || cursor.matchesNext("checkpoint")
                || cursor.matchesNext("force", "checkpoint");
    }

    private boolean loadsBuiltInExtension() {
        return (cursor.matchesNext("install") || cursor.matchesNext("load"))
                && cursor.isAtEnd(2)
                && cursor.peekToken(1).image.matches("(?i)['\"]?(aws|delta|httpfs|iceberg|icu|json|parquet)['\"]?");
    }

    /** Parses the schema name that ends the statement. Its parts are nested directories. */
    static String parseSchemaName(TokenCursor cursor) {
        if (cursor.peekToken(1).kind == DOT && cursor.peekToken(2).image.equalsIgnoreCase(Catalog.DEFAULT_SCHEMA)) {
            cursor.skipIfMatches(Catalog.DATABASE_NAME, ".");
        }
        List<String> parts = new ArrayList<>();
        do {
            parts.add(
                    cursor.peekToken(0).kind == QUOTED_STRING
                            ? TokenCursor.unquoteToken(cursor.consumeToken())
                            : cursor.parseLabel());
        } while (cursor.skipIfMatches("."));
        cursor.expectEnd();
        return String.join("/", parts);
    }

    private void skipTransactionKeyword() {
        if (!cursor.skipIfMatches("transaction")) {
            cursor.skipIfMatches("work");
        }
    }

    private SessionStatement.TransactionModes parseTransactionModes() {
        Boolean isReadOnly = null;
        String isolationLevel = "";
        while (!cursor.isAtEnd(0)) {
            if (cursor.skipIfMatches("read", "only")) {
                isReadOnly = true;
            } else if (cursor.skipIfMatches("read", "write")) {
                isReadOnly = false;
            } else if (cursor.skipIfMatches("isolation", "level")) {
                isolationLevel = parseIsolationLevel();
            } else if (!cursor.skipIfMatches("deferrable") && !cursor.skipIfMatches("not", "deferrable")) {
                cursor.expectToken(",");
            }
        }
        return new SessionStatement.TransactionModes(isReadOnly, isolationLevel);
    }

    private String parseIsolationLevel() {
        for (String level : List.of("READ COMMITTED", "READ UNCOMMITTED", "REPEATABLE READ", "SERIALIZABLE")) {
            if (cursor.skipIfMatches(level.split(" ", -1))) {
                return level;
            }
        }
        throw cursor.createUnexpectedTokenError();
    }

    private SessionStatement parseEndTransaction(boolean isCommit) {
        skipTransactionKeyword();
        if (cursor.matchesNext("to")) {
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED,
                    "Savepoints are not supported. A statement that fails is undone alone, and ROLLBACK undoes the transaction");
        }
        cursor.expectEnd();
        return new SessionStatement.EndTransaction(isCommit);
    }

    private ParsedStatement parseCreateView(boolean orReplace) {
        boolean ifNotExists = cursor.skipIfMatches("if", "not", "exists");
        TableName name = parseViewName();
        List<String> columnNames = cursor.matchesNext("(") ? cursor.parseList(cursor::parseName) : List.of();
        cursor.expectToken("as");
        String queryText = cursor.getRemainingText();
        return new ParsedStatement.CreateView(
                name, columnNames, cursor.parseQuery(Mode.RUN), queryText, orReplace, ifNotExists, Map.of());
    }

    private TableName parseViewName() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(cursor.parseName());
        } while (cursor.skipIfMatches("."));
        return new TableName(List.copyOf(parts), /* isPath= */ false);
    }
}

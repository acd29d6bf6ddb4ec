package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.config.Setting;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.grammar.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the tokens after SET and RESET. */
record SettingParser(TokenCursor cursor) {
    SessionStatement parseSet() {
        if (cursor.skipIfMatches("variable")) {
            String name = cursor.parseLabel();
            expectAssignment();
            return new SessionStatement.SetVariable(name, parseLastExpression());
        }
        boolean isLocal = parseScope();
        if (cursor.skipIfMatches("time", "zone")) {
            return parseTimeZone(isLocal);
        } else if (cursor.matchesNext("schema") && cursor.peekToken(1).kind == QUOTED_STRING) {
            return parseValue(cursor.parseLabel(), isLocal);
        } else if (cursor.skipIfMatches("names")) {
            return parseValue(Setting.CLIENT_ENCODING.getName(), isLocal);
        } else if (cursor.matchesNext("role") || cursor.matchesNext("authorization")) {
            throw cursor.createError(ErrorCode.UNSUPPORTED, "Roles are not supported. The store's permissions apply");
        }
        String name = parseSettingName();
        expectAssignment();
        return parseValue(name, isLocal);
    }

    SessionStatement parseReset() {
        SessionStatement statement;
        if (cursor.skipIfMatches("variable")) {
            statement = new SessionStatement.SetVariable(cursor.parseLabel(), null);
        } else if (cursor.skipIfMatches("all")) {
            statement = new SessionStatement.ResetAllSettings();
        } else {
            boolean isLocal = parseScope();
            statement = new SessionStatement.SetSetting(
                    cursor.skipIfMatches("time", "zone") ? Setting.TIMEZONE.getName() : parseSettingName(),
                    List.of(),
                    isLocal);
        }
        cursor.expectEnd();
        return statement;
    }

    /** Returns whether the scope is LOCAL. GLOBAL equals SESSION, since a connection is the whole database instance. */
    private boolean parseScope() {
        return !cursor.skipIfMatches("session") && !cursor.skipIfMatches("global") && cursor.skipIfMatches("local");
    }

    private String parseSettingName() {
        StringBuilder name = new StringBuilder(cursor.parseLabel());
        while (cursor.skipIfMatches(".")) {
            name.append('.').append(cursor.parseLabel());
        }
        return name.toString();
    }

    private void expectAssignment() {
        if (!cursor.skipIfMatches("to")) {
            cursor.expectToken("=");
        }
    }

    private SessionStatement parseTimeZone(boolean isLocal) {
        String name = Setting.TIMEZONE.getName();
        if (cursor.skipIfMatches("local")) {
            cursor.expectEnd();
            return new SessionStatement.SetSetting(name, List.of(), isLocal);
        }
        return parseValue(name, isLocal);
    }

    private SessionStatement parseValue(String name, boolean isLocal) {
        if (cursor.skipIfMatches("default")) {
            cursor.expectEnd();
            return new SessionStatement.SetSetting(name, List.of(), isLocal);
        }
        List<String> values = peekConstants();
        return values != null
                ? new SessionStatement.SetSetting(name, values, isLocal)
                : new SessionStatement.ComputeSetting(name, parseLastExpression(), isLocal);
    }

    private ParsedStatement.Select parseLastExpression() {
        ParsedStatement.Select query = cursor.parseExpressionAsQuery();
        cursor.expectEnd();
        return query;
    }

    /** Returns the comma-separated words and strings that end the statement, or null if anything else follows. */
    private @Nullable List<String> peekConstants() {
        List<String> values = new ArrayList<>();
        for (int offset = 0; ; offset += 2) {
            Token token = cursor.peekToken(offset);
            if (token.kind == QUOTED_STRING || token.kind == QUOTED_IDENTIFIER) {
                values.add(TokenCursor.unquoteToken(token));
            } else if (token.kind != NULL && TokenCursor.isWord(token)) {
                values.add(token.image);
            } else {
                return null;
            }
            if (cursor.peekToken(offset + 1).kind != COMMA) {
                return cursor.isAtEnd(offset + 1) ? values : null;
            }
        }
    }
}

package io.parquetjdbc.sql.parse;

import io.parquetjdbc.error.ErrorCode;

/** Parses the clauses FOR UPDATE and FOR SHARE at the end of a query. All strengths mean the same, and apply to all of its tables. */
final class LockingClauseParser {
    private LockingClauseParser() {}

    /** Parses the remainder of the statement, which starts with FOR. */
    static ParsedStatement parseClauses(TokenCursor cursor, ParsedStatement.Select select) {
        while (cursor.skipIfMatches("for")) {
            if (!cursor.skipIfMatches("update")
                    && !cursor.skipIfMatches("share")
                    && !cursor.skipIfMatches("no", "key", "update")
                    && !cursor.skipIfMatches("key", "share")) {
                throw cursor.createUnexpectedTokenError();
            }
            if (cursor.skipIfMatches("of")) {
                do {
                    cursor.parseName();
                } while (cursor.skipIfMatches(","));
            }
            if (cursor.matchesNext("skip", "locked")) {
                throw cursor.createError(
                        ErrorCode.UNSUPPORTED,
                        "SKIP LOCKED is not supported, since no row is locked: a conflict fails the commit");
            }
            cursor.skipIfMatches("nowait");
        }
        cursor.expectEnd();
        return new ParsedStatement.LockingSelect(select);
    }
}

package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.calcite.runtime.CalciteContextException;

/**
 * Parses the keywords that determine the statement type, and delegates the statement's query to the generated grammar.
 */
public final class StatementParser {
    private static final List<List<String>> LOCKING_CLAUSES = List.of(
            List.of("for", "update"),
            List.of("for", "share"),
            List.of("for", "no", "key"),
            List.of("for", "key", "share"));

    private final TokenCursor cursor;

    private StatementParser(String sql) {
        this.cursor = new TokenCursor(sql);
    }

    public static ParsedStatement parse(String sql) {
        return parse(sql, _ -> {});
    }

    /** Like {@link #parse(String)}, and passes the number of tokens to {@code tokenCountListener} before it builds the tree. */
    public static ParsedStatement parse(String sql, IntConsumer tokenCountListener) {
        return runParser(() -> {
            StatementParser parser = new StatementParser(sql);
            tokenCountListener.accept(parser.cursor.getTokenCount());
            return parser.parseStatement();
        });
    }

    /** Parses a type name such as {@code decimal(10, 2)}. */
    public static DataType parseType(String typeName) {
        return runParser(() -> {
            TokenCursor cursor = new TokenCursor(typeName);
            DataType type = cursor.parseType();
            cursor.expectEnd();
            return type;
        });
    }

    static <T> T runParser(Supplier<T> action) {
        try {
            return action.get();
        } catch (CalciteContextException e) {
            throw SqlErrors.of(e);
        }
    }

    private ParsedStatement parseStatement() {
        if (cursor.skipIfMatches("explain")) {
            Mode mode = cursor.skipIfMatches("analyze") ? Mode.EXPLAIN_ANALYZE : Mode.EXPLAIN;
            cursor.skipIfMatches("plan", "for");
            return cursor.parseQuery(mode);
        } else if (cursor.skipIfMatches("describe") || cursor.skipIfMatches("desc")) {
            return cursor.parseQueryOrTable(Mode.DESCRIBE);
        } else if (cursor.matchesNext("{", "?", "=", "call")) {
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED, "No procedure has a result parameter; use {call name(...)}");
        } else if (cursor.startsQuery(0) && !cursor.startsWriteWithCommonTables()) {
            ParsedStatement.Select select = cursor.parseQueryBefore(Mode.RUN, LOCKING_CLAUSES);
            return cursor.matchesNext("for") ? LockingClauseParser.parseClauses(cursor, select) : select;
        }
        ParsedStatement sessionStatement = new SessionParser(cursor).tryParseStatement();
        return sessionStatement != null ? sessionStatement : new WriteParser(cursor).parseStatement();
    }
}

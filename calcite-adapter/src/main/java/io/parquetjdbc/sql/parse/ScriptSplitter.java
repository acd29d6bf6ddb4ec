package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.EOF;
import static io.parquetjdbc.sql.grammar.GrammarConstants.HOOK;
import static io.parquetjdbc.sql.grammar.GrammarConstants.SEMICOLON;

import io.parquetjdbc.sql.grammar.Token;
import java.util.ArrayList;
import java.util.List;

/** Splits SQL text into statements at the semicolons that are outside quotes and comments. */
public final class ScriptSplitter {
    /**
     * One statement of a script, from its first token to its last.
     *
     * @param line the line of the script at which it starts
     */
    public record Statement(String sql, int line, int parameterCount) {}

    private ScriptSplitter() {}

    /** Returns the non-empty statements of {@code sql}, or an empty list if no token follows a semicolon. */
    public static List<Statement> splitScript(String sql) {
        SqlLexer lexer = new SqlLexer(sql);
        List<Statement> statements = new ArrayList<>();
        int partCount = 0;
        for (Token token = lexer.readToken(); token.kind != EOF; partCount++) {
            Token first = token;
            Token last = null;
            int parameterCount = 0;
            for (; token.kind != EOF && token.kind != SEMICOLON; token = lexer.readToken()) {
                parameterCount += token.kind == HOOK ? 1 : 0;
                last = token;
            }
            if (last != null) {
                statements.add(new Statement(lexer.getText(first, last), first.beginLine, parameterCount));
            }
            if (token.kind == SEMICOLON) {
                token = lexer.readToken();
            }
        }
        return partCount > 1 ? statements : List.of();
    }

    public static int countParameters(String sql) {
        return new TokenList(sql).countParameters();
    }
}

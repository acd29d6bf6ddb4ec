package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;
import static io.parquetjdbc.sql.grammar.GrammarConstants.TRAILING_COMMA;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.sql.grammar.Grammar;
import io.parquetjdbc.sql.grammar.ParseException;
import io.parquetjdbc.sql.grammar.Token;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import io.parquetjdbc.sql.syntax.UnsupportedSyntaxException;
import io.parquetjdbc.type.DataType;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** A position in a statement's token list, with methods that parse the following tokens and advance past them. */
final class TokenCursor {
    private static final Set<Integer> QUERY_START_KINDS = Set.of(SELECT, FROM, WITH, VALUES, LPAREN);

    private final TokenList tokens;
    private int index;
    private boolean hasClassifiedTokens;

    TokenCursor(String sql) {
        this.tokens = new TokenList(sql);
    }

    /** Returns whether the next tokens equal {@code expectedTokens}, ignoring case. */
    boolean matchesNext(String... expectedTokens) {
        return IntStream.range(0, expectedTokens.length).allMatch(i -> tokens.matchesAny(index + i, expectedTokens[i]));
    }

    /** Advances past the next tokens if they equal {@code expectedTokens}, and returns whether they did. */
    boolean skipIfMatches(String... expectedTokens) {
        boolean matches = matchesNext(expectedTokens);
        index += matches ? expectedTokens.length : 0;
        return matches;
    }

    void expectToken(String expectedToken) {
        if (!skipIfMatches(expectedToken)) {
            throw createUnexpectedTokenError();
        }
    }

    void expectEnd() {
        skipIfMatches(";");
        if (tokens.getKind(index) != EOF) {
            throw createUnexpectedTokenError();
        }
    }

    /** Returns whether the statement ends {@code offset} tokens after the cursor. */
    boolean isAtEnd(int offset) {
        int kind = tokens.getKind(index + offset);
        return kind == EOF || (kind == SEMICOLON && tokens.getKind(index + offset + 1) == EOF);
    }

    Token peekToken(int offset) {
        return tokens.get(index + offset);
    }

    Token consumeToken() {
        return tokens.get(index++);
    }

    /** Returns whether a query starts {@code offset} tokens after the cursor. */
    boolean startsQuery(int offset) {
        return QUERY_START_KINDS.contains(tokens.getKind(index + offset))
                || tokens.startsTableQuery(index + offset)
                || QueryKeywords.findQueryKind(tokens, index + offset) != EOF;
    }

    /** Returns the SQL text from the cursor to the end of the statement. */
    String getRemainingText() {
        return tokens.getTextFrom(index);
    }

    int countParameters() {
        return tokens.countParameters();
    }

    int countPrecedingParameters() {
        int parameterCount = 0;
        for (int i = 0; i < index; i++) {
            parameterCount += tokens.getKind(i) == HOOK ? 1 : 0;
        }
        return parameterCount;
    }

    boolean startsName() {
        int kind = tokens.getKind(index);
        return kind == QUOTED_IDENTIFIER || kind == BACK_QUOTED_IDENTIFIER || isUnquotedName(kind);
    }

    private static boolean isUnquotedName(int kind) {
        return kind == IDENTIFIER || KeywordClassifier.NAME_KEYWORDS.contains(kind);
    }

    String parseName() {
        Token token = peekToken(0);
        if (token.kind == QUOTED_IDENTIFIER || token.kind == BACK_QUOTED_IDENTIFIER) {
            return unquoteToken(consumeToken());
        } else if (!isUnquotedName(token.kind)) {
            throw createUnexpectedTokenError();
        }
        return consumeToken().image;
    }

    /** Like {@link #parseName}, where no keyword can be meant, so that a reserved word is a name too. */
    String parseLabel() {
        return isWord(peekToken(0)) ? consumeToken().image : parseName();
    }

    /** Returns whether {@code token} is an unquoted identifier or a keyword. */
    static boolean isWord(Token token) {
        return token.kind == IDENTIFIER || KeywordClassifier.isKeywordImage(token.image);
    }

    static String unquoteToken(Token token) {
        String quote = token.image.substring(0, 1);
        return token.image.substring(1, token.image.length() - 1).replace(quote + quote, quote);
    }

    /** Parses a parenthesized, comma-separated list, calling {@code itemParser} for each element. */
    <T> List<T> parseList(Supplier<T> itemParser) {
        List<T> items = new ArrayList<>();
        expectToken("(");
        do {
            items.add(itemParser.get());
        } while (skipIfMatches(","));
        expectToken(")");
        return items;
    }

    DataType parseType() {
        SqlParserPos position = getPosition();
        return SqlErrors.withPosition(position, parseTypeSpec()::resolve);
    }

    TypeNameSpec parseTypeSpec() {
        return runProduction(tokens.size() - 1, grammar -> {
            TypeNameSpec typeSpec = grammar.NamedTypeSpec();
            while (!consumeToken().equals(grammar.token)) {
                /* The grammar stops where the type does. */
            }
            return typeSpec;
        });
    }

    /** Parses the query from the cursor to the end of the statement. */
    ParsedStatement.Select parseQuery(ParsedStatement.Mode mode) {
        return parseQuery(mode, tokens.size() - 1);
    }

    /**
     * Parses the expression after the last consumed token as a query of one column. The expression ends with the statement,
     * or before a comma or a closing parenthesis outside its own brackets.
     */
    ParsedStatement.Select parseExpressionAsQuery() {
        int endIndex = index;
        while (!tokens.matchesAny(endIndex, ",", ")", ";") && tokens.getKind(endIndex) != EOF) {
            endIndex = tokens.findIndexAfter(endIndex);
        }
        SqlParserPos position = getPosition();
        if (startsQuery(0) && !matchesNext("(")) {
            throw createError(ErrorCode.SYNTAX, "Expected an expression. Write a subquery in parentheses");
        }
        tokens.startSelectList(--index, endIndex);
        ParsedStatement.Select query = parseQueryTokens(ParsedStatement.Mode.WRITE, endIndex);
        if (!(query.query() instanceof SqlSelect select)
                || select.getFrom() != null
                || select.getWhere() != null
                || select.getSelectList().getFirst().getKind() == SqlKind.AS) {
            throw SqlErrors.withPosition(
                    position, ErrorCode.SYNTAX, "Expected one expression. Write a subquery in parentheses");
        }
        return query;
    }

    /** Parses the query in the parentheses that open at the cursor. */
    ParsedStatement.Select parseParenthesizedQuery(ParsedStatement.Mode mode) {
        int indexAfterParentheses = tokens.findIndexAfter(index++);
        int endIndex = TokenList.isClosingBracket(tokens.getKind(indexAfterParentheses - 1))
                ? indexAfterParentheses - 1
                : indexAfterParentheses;
        ParsedStatement.Select query = parseQuery(mode, endIndex);
        expectToken(")");
        return query;
    }

    private ParsedStatement.Select parseQuery(ParsedStatement.Mode mode, int endIndex) {
        // After AS or a table name, FROM and VALUES were classified as aliases.
        if (matchesNext("from")) {
            peekToken(0).kind = FROM;
        } else if (matchesNext("values")) {
            peekToken(0).kind = VALUES;
        }
        if (!startsQuery(0)) {
            throw createUnexpectedTokenError();
        }
        return parseQueryTokens(mode, endIndex);
    }

    /**
     * Parses the remainder of a statement such as {@code DESCRIBE t}, whose keyword has been consumed: a query, or
     * anything that may follow FROM.
     */
    ParsedStatement.Select parseQueryOrTable(ParsedStatement.Mode mode) {
        if (startsQuery(0) || matchesNext("values", "(")) {
            return parseQuery(mode);
        }
        // The statement's keyword has the role of TABLE in TABLE t.
        index--;
        peekToken(0).kind = IMPLICIT_SELECT;
        return parseQueryTokens(mode, tokens.size() - 1);
    }

    private ParsedStatement.Select parseQueryTokens(ParsedStatement.Mode mode, int endIndex) {
        DialectKeywords.classify(tokens, index, endIndex);
        SqlNodeList statements = runProduction(endIndex, grammar -> {
            grammar.setNextParameterIndex(countPrecedingParameters());
            return grammar.SqlStmtList();
        });
        if (statements.size() > 1) {
            throw SqlErrors.createSyntaxError(statements.get(1), "Only one statement can be run at a time");
        }
        index = endIndex;
        return new ParsedStatement.Select(mode, statements.get(0), tokens.countParameters());
    }

    /** Parses the query from the cursor to the first of the {@code endClauses} outside brackets, or to the end. */
    ParsedStatement.Select parseQueryBefore(ParsedStatement.Mode mode, List<List<String>> endClauses) {
        return parseQuery(mode, findClause(endClauses));
    }

    private int findClause(List<List<String>> clauses) {
        for (int i = index; i < tokens.size() - 1; i = tokens.findIndexAfter(i)) {
            for (List<String> clause : clauses) {
                // Anywhere else, the first word of a clause is a name or an operator.
                boolean matches =
                        KeywordClassifier.endsOperand(tokens.getKind(i - 1)) || tokens.matchesAny(i - 1, "all", "only");
                for (int offset = 0; matches && offset < clause.size(); offset++) {
                    matches = tokens.matchesAny(i + offset, clause.get(offset));
                }
                if (matches) {
                    return i;
                }
            }
        }
        return tokens.size() - 1;
    }

    /** Whether a WITH clause starts at the cursor, and INSERT, UPDATE, DELETE or MERGE follows it. */
    boolean startsWriteWithCommonTables() {
        int i = index;
        while (tokens.getKind(index) == WITH && tokens.getKind(i) != EOF) {
            boolean isParenthesized = tokens.getKind(i) == LPAREN;
            i = tokens.findIndexAfter(i);
            if (isParenthesized && !tokens.matchesAny(i, ",", "as")) {
                return tokens.matchesAny(i, "insert", "update", "delete", "merge");
            }
        }
        return false;
    }

    /** Classifies the keywords of the expressions and subqueries after the cursor, unless an earlier call has. */
    void classifyRemainingTokens() {
        if (!hasClassifiedTokens) {
            hasClassifiedTokens = true;
            DialectKeywords.classify(tokens, index, tokens.size() - 1);
        }
    }

    /** Runs {@code production} at the cursor, and advances past the tokens that it consumes. */
    <T> T parsePrefix(Production<T> production) {
        return parsePrefix(production, tokens.size() - 1);
    }

    /** Like {@link #parsePrefix(Production)}, but stops at {@code endClause}, which the grammar could take for an alias or an operator. */
    <T> T parsePrefixBefore(Production<T> production, String... endClause) {
        return parsePrefix(production, findClause(List.of(List.of(endClause))));
    }

    private <T> T parsePrefix(Production<T> production, int endIndex) {
        classifyRemainingTokens();
        return runProduction(endIndex, grammar -> {
            grammar.setNextParameterIndex(countPrecedingParameters());
            T result = production.parse(grammar);
            while (!consumeToken().equals(grammar.token)) {
                /* The grammar stops where the production does. */
            }
            return result;
        });
    }

    SqlNode parseExpression() {
        return parsePrefix(Grammar::StatementExpression);
    }

    /** Parses an expression without parameters, and returns its SQL text. It ends before NOT NULL, as in a column definition. */
    String parseExpressionText() {
        Token first = peekToken(0);
        int parameterCount = countPrecedingParameters();
        parsePrefixBefore(Grammar::StatementExpression, "not", "null");
        if (countPrecedingParameters() > parameterCount) {
            throw SqlErrors.withPosition(
                    getTokenPosition(first), ErrorCode.SYNTAX, "This expression cannot have parameters (?)");
        }
        return tokens.getText(first, peekToken(-1));
    }

    interface Production<T> {
        T parse(Grammar grammar) throws ParseException;
    }

    /** Runs {@code production} on the tokens from the cursor up to, but not including, {@code endIndex}. */
    private <T> T runProduction(int endIndex, Production<T> production) {
        Grammar grammar = new Grammar(new StringReader("")) {
            @Override
            protected SqlParserPos getPos() throws ParseException {
                PlanningCancellation.checkCancelled();
                return super.getPos();
            }

            @Override
            protected String getSourceText(Token first, Token last) {
                return tokens.getText(first, last);
            }
        };
        grammar.setQuotedCasing(Casing.UNCHANGED);
        grammar.setUnquotedCasing(Casing.UNCHANGED);
        grammar.setIdentifierMaxLength(Integer.MAX_VALUE);
        grammar.setConformance(SqlConformanceEnum.LENIENT);
        // The grammar reads from its lexer only where the chain of tokens ends.
        Token previous = grammar.token;
        for (int i = index; i < endIndex; i++) {
            if (tokens.getKind(i) != TRAILING_COMMA) {
                previous.next = tokens.get(i);
                previous = previous.next;
            }
        }
        previous.next = tokens.createEndToken(endIndex);
        try {
            return production.parse(grammar);
        } catch (ParseException e) {
            throw createUnexpectedTokenError(requireNonNull(e.currentToken).next);
        } catch (UnsupportedSyntaxException e) {
            throw SqlErrors.withPosition(e.getPosition(), ErrorCode.UNSUPPORTED, requireNonNull(e.getMessage()));
        }
    }

    ParquetException createUnexpectedTokenError() {
        return createUnexpectedTokenError(peekToken(0));
    }

    ParquetException createError(ErrorCode code, String message) {
        return SqlErrors.withPosition(getTokenPosition(peekToken(0)), code, message);
    }

    private ParquetException createUnexpectedTokenError(Token token) {
        if (token.image.equals("?") && tokens.followsOperand(token)) {
            return SqlErrors.withPosition(
                    getTokenPosition(token),
                    ErrorCode.SYNTAX,
                    "Syntax error: did not expect ?, which marks a parameter. Write the JSON operators ?, ?| and ?& as"
                            + " ??, ??| and ??&");
        }
        int colonIndex = tokens.findNamedParameter();
        if (colonIndex >= 0) {
            return SqlErrors.withPosition(
                    getTokenPosition(tokens.get(colonIndex)),
                    ErrorCode.UNSUPPORTED,
                    "Named parameters such as :" + tokens.get(colonIndex + 1).image
                            + " are not supported. Write ?, or let the client substitute them (in LibreOffice Base,"
                            + " \"Replace named parameters with ?\")");
        }
        return SqlErrors.withPosition(
                getTokenPosition(token),
                ErrorCode.SYNTAX,
                "Syntax error: "
                        + (token.kind == EOF ? "unexpected end of statement" : "did not expect " + token.image));
    }

    SqlParserPos getPosition() {
        return getTokenPosition(peekToken(0));
    }

    private static SqlParserPos getTokenPosition(Token token) {
        return new SqlParserPos(Math.max(1, token.beginLine), Math.max(1, token.beginColumn));
    }

    int getTokenCount() {
        return tokens.size();
    }
}

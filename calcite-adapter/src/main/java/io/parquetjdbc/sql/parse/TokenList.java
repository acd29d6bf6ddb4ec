package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;
import static io.parquetjdbc.sql.grammar.GrammarConstants.BACK_QUOTED_IDENTIFIER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.IDENTIFIER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.QUOTED_IDENTIFIER;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.sql.grammar.Token;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The tokens of a statement. */
final class TokenList {
    private static final Set<Integer> OPENING_BRACKET_KINDS = Set.of(LPAREN, LBRACKET, LBRACE);
    private static final Set<Integer> TABLE_NAME_START_KINDS =
            Set.of(IDENTIFIER, QUOTED_IDENTIFIER, BACK_QUOTED_IDENTIFIER, QUOTED_STRING);

    private final String sql;
    private final SqlLexer lexer;
    private final List<Token> tokens = new ArrayList<>();
    private final int[] lexerKinds;

    TokenList(String sql) {
        this.sql = sql;
        this.lexer = new SqlLexer(sql);
        do {
            InputSizeLimit.STATEMENT_TOKENS.check(tokens.size());
            tokens.add(lexer.readToken());
        } while (tokens.get(tokens.size() - 1).kind != EOF);
        tokens.forEach(TokenList::normalizeLiteral);
        this.lexerKinds = KeywordClassifier.classify(tokens);
    }

    private static void normalizeLiteral(Token token) {
        if (token.kind == DOLLAR_QUOTED) {
            token.kind = QUOTED_STRING;
            token.image =
                    "'" + token.image.substring(2, token.image.length() - 2).replace("'", "''") + "'";
        } else if (token.kind == GROUPED_NUMBER) {
            int exactKind = token.image.contains(".") ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
            token.kind = token.image.contains("e") || token.image.contains("E") ? APPROX_NUMERIC_LITERAL : exactKind;
            token.image = token.image.replace("_", "");
        } else if (token.kind == NUMBER_AND_NAME) {
            normalizePrefixedInteger(token);
        }
    }

    /** Converts {@code 0x1F}, {@code 0o17} and {@code 0b11} to decimal. Any other token keeps its kind, which no production accepts. */
    private static void normalizePrefixedInteger(Token token) {
        String image = token.image.toLowerCase(Locale.ROOT).replace("_", "");
        if (image.matches("0x[0-9a-f]{1,256}|0o[0-7]{1,256}|0b[01]{1,256}")) {
            int radix = switch (image.charAt(1)) {
                case 'x' -> 16;
                case 'o' -> 8;
                default -> 2;
            };
            token.kind = UNSIGNED_INTEGER_LITERAL;
            token.image = new BigInteger(image.substring(2), radix).toString();
        }
    }

    /** Returns an EOF token at the position of the token at {@code index}. */
    Token createEndToken(int index) {
        Token source = get(index);
        Token token = new Token();
        token.kind = EOF;
        token.image = "";
        token.beginLine = source.beginLine;
        token.beginColumn = source.beginColumn;
        token.endLine = source.endLine;
        token.endColumn = source.endColumn;
        return token;
    }

    int size() {
        return tokens.size();
    }

    Token get(int index) {
        return tokens.get(Math.min(index, tokens.size() - 1));
    }

    int getKind(int index) {
        return index < 0 ? EOF : get(index).kind;
    }

    boolean matchesAny(int index, String... images) {
        for (String image : images) {
            if (index >= 0 && get(index).image.equalsIgnoreCase(image)) {
                return true;
            }
        }
        return false;
    }

    static boolean isOpeningBracket(int kind) {
        return OPENING_BRACKET_KINDS.contains(kind);
    }

    static boolean isClosingBracket(int kind) {
        return kind == RPAREN || kind == RBRACKET || kind == RBRACE;
    }

    /** Whether the tokens at {@code index} are TABLE and a name or path, which is a query where one may start. */
    boolean startsTableQuery(int index) {
        return matchesAny(index, "table") && TABLE_NAME_START_KINDS.contains(getKind(index + 1));
    }

    boolean followsOperand(Token token) {
        return KeywordClassifier.endsOperand(getKind(tokens.indexOf(token) - 1));
    }

    int countParameters() {
        return (int) tokens.stream().filter(token -> token.kind == HOOK).count();
    }

    /** Returns the SQL text from the token at {@code index} to the end of the statement. */
    String getTextFrom(int index) {
        return sql.substring(lexer.getOffset(get(index))).strip();
    }

    /** Returns the text from the start of {@code first} to the end of {@code last}. */
    String getText(Token first, Token last) {
        return lexer.getText(first, last);
    }

    /**
     * Returns {@code index + 1} or, if the token at {@code index} opens a bracket, the index after the closing bracket.
     */
    int findIndexAfter(int index) {
        int depth = 0;
        int i = index;
        do {
            if (isOpeningBracket(getKind(i))) {
                depth++;
            } else if (isClosingBracket(getKind(i))) {
                depth--;
            }
            i++;
        } while (depth > 0 && getKind(i) != EOF);
        return i;
    }

    /** Returns the index of the colon of the first {@code :name} in the position of an operand, or -1. */
    int findNamedParameter() {
        for (int i = 1; i < tokens.size() - 1; i++) {
            if (getKind(i) == COLON
                    && getKind(i - 1) != LBRACKET
                    && !KeywordClassifier.endsOperand(getKind(i - 1))
                    && TokenCursor.isWord(get(i + 1))) {
                return i;
            }
        }
        return -1;
    }

    /**
     * Turns the token at {@code index} into SELECT, and classifies the tokens after it, up to but not including {@code
     * endIndex}, again as a select list. A keyword after AS would otherwise be an alias.
     */
    void startSelectList(int index, int endIndex) {
        for (int i = index + 1; i < endIndex; i++) {
            get(i).kind = lexerKinds[i];
        }
        get(index).kind = SELECT;
        KeywordClassifier.classify(tokens.subList(index, endIndex));
    }
}

package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;
import static io.parquetjdbc.sql.grammar.GrammarConstants.NAME;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.sql.grammar.Token;
import io.parquetjdbc.sql.syntax.IntervalRewriter;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Determines which tokens of a statement are keywords, and reclassifies the lexer's other keywords as identifiers. */
final class KeywordClassifier {
    /** Keywords in every context, which are never names. */
    private static final Set<Integer> RESERVED_KEYWORDS = Set.of(
            SELECT,
            FROM,
            WHERE,
            HAVING,
            BY,
            AS,
            ON,
            AND,
            OR,
            NOT,
            IN,
            IS,
            NULL,
            TRUE,
            FALSE,
            LIKE,
            BETWEEN,
            CASE,
            WHEN,
            THEN,
            ELSE,
            DISTINCT,
            ALL,
            UNION,
            INTERSECT,
            EXCEPT,
            JOIN,
            WITH,
            QUALIFY,
            LATERAL,
            SYMMETRIC,
            ASYMMETRIC,
            TABLESAMPLE,
            FOR);

    /** Keywords in every context, which the grammar also accepts as names. */
    static final Set<Integer> NAME_KEYWORDS = Set.of(
            ASC,
            DESC,
            NULLS,
            FIRST,
            LAST,
            ILIKE,
            PRECEDING,
            FOLLOWING,
            UNBOUNDED,
            SETS,
            ZONE,
            ORDINALITY,
            PIVOT,
            UNPIVOT);

    private static final Set<Integer> ROW_COUNT_START_KINDS = Set.of(UNSIGNED_INTEGER_LITERAL, HOOK, ALL);
    private static final Set<Integer> JOIN_CONTINUATION_KINDS = Set.of(JOIN, OUTER, INNER, LEFT, RIGHT, FULL);
    private static final Set<Integer> FRAME_START_KINDS =
            Set.of(UNBOUNDED, CURRENT, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, HOOK, INTERVAL);
    private static final Set<Integer> FRAME_END_KINDS = Set.of(PRECEDING, FOLLOWING, ROW);
    private static final Set<Integer> INTERVAL_AMOUNT_KINDS =
            Set.of(QUOTED_STRING, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, HOOK, LPAREN);
    private static final Set<Integer> ROW_COUNT_END_KINDS = Set.of(UNSIGNED_INTEGER_LITERAL, HOOK, FIRST, NEXT);
    private static final Set<Integer> KEYWORDS_AFTER_AS = Set.of(SELECT, WITH, VALUES);

    private final List<Token> tokens;
    /** The token kinds that the lexer assigned. */
    private final int[] lexerKinds;

    private int openCaseCount;

    private KeywordClassifier(List<Token> tokens) {
        this.tokens = tokens;
        this.lexerKinds = tokens.stream().mapToInt(token -> token.kind).toArray();
    }

    /** Classifies {@code tokens}, and returns the kinds that they had. */
    static int[] classify(List<Token> tokens) {
        KeywordClassifier classifier = new KeywordClassifier(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            PlanningCancellation.checkCancelled();
            tokens.get(i).kind = classifier.classifyToken(i);
        }
        return classifier.lexerKinds;
    }

    private int getLexerKind(int index) {
        return index >= 0 && index < lexerKinds.length ? lexerKinds[index] : EOF;
    }

    private int classifyToken(int index) {
        int kind = lexerKinds[index];
        if (kind == BACKTICKED_IDENTIFIER) {
            return BACK_QUOTED_IDENTIFIER;
        } else if (kind == DOUBLE_EQUALS) {
            return EQ;
        } else if (kind == IDENTIFIER || !isKeywordImage(tokens.get(index).image)) {
            return kind;
        } else if (getLexerKind(index - 1) == DOT
                || (getLexerKind(index - 1) == AS && !KEYWORDS_AFTER_AS.contains(kind))) {
            return IDENTIFIER;
        } else if (isStructKey(index)) {
            return IDENTIFIER;
        } else if ((kind == FIRST || kind == LAST) && getLexerKind(index + 1) == LPAREN) {
            return IDENTIFIER;
        } else if (kind == INTERVAL) {
            boolean isSigned = getLexerKind(index + 1) == MINUS && IntervalRewriter.isUnit(getImage(index + 3));
            return isSigned || INTERVAL_AMOUNT_KINDS.contains(getLexerKind(index + 1)) ? INTERVAL_VALUE : IDENTIFIER;
        } else if (!RESERVED_KEYWORDS.contains(kind) && !NAME_KEYWORDS.contains(kind) && !isKeywordInContext(index)) {
            return IDENTIFIER;
        }
        if (kind == CASE) {
            openCaseCount++;
        } else if (kind == END) {
            openCaseCount--;
        }
        return kind;
    }

    /**
     * Whether {@code image} is a keyword. A literal or a quoted identifier may also start with a letter, but contains a
     * quote.
     */
    static boolean isKeywordImage(String image) {
        return !image.isEmpty()
                && Character.isLetter(image.charAt(0))
                && image.indexOf('\'') < 0
                && image.indexOf('"') < 0;
    }

    /**
     * Whether the token is an unquoted key, as in <code>{first: 1}</code>. TRUE, FALSE and NULL remain constants, for
     * maps.
     */
    private boolean isStructKey(int index) {
        int kind = getLexerKind(index);
        return getLexerKind(index + 1) == COLON
                && (getLexerKind(index - 1) == LBRACE || getLexerKind(index - 1) == COMMA)
                && kind != TRUE
                && kind != FALSE
                && kind != NULL;
    }

    private String getImage(int index) {
        return index < tokens.size() ? tokens.get(index).image : "";
    }

    private boolean isKeywordInContext(int index) {
        int previousKind = getLexerKind(index - 1);
        int nextKind = getLexerKind(index + 1);
        boolean followsOperand = index > 0 && endsOperand(tokens.get(index - 1).kind);
        boolean followsCount = ROW_COUNT_END_KINDS.contains(previousKind) && nextKind != COMMA && nextKind != FROM;
        return switch (lexerKinds[index]) {
            case CAST, TRY_CAST, EXTRACT, POSITION, TRIM, EXISTS, ANY, SOME, ROLLUP, CUBE, USING, TABLE ->
                nextKind == LPAREN;
            // In {fn ...} it is a regular function call, which may have a fourth argument.
            case SUBSTRING ->
                nextKind == LPAREN
                        && !(getLexerKind(index - 2) == LBRACE
                                && getImage(index - 1).equalsIgnoreCase("fn"));
            case FILTER -> nextKind == LPAREN && (previousKind == RPAREN || previousKind == NULLS);
            case UNNEST -> nextKind == LPAREN;
            case ARRAY -> nextKind == LBRACKET || nextKind == LPAREN;
            case MAP -> nextKind == LBRACKET;
            case GROUP -> nextKind == BY || previousKind == WITHIN || previousKind == EXCLUDE;
            case EXCLUDE -> FRAME_END_KINDS.contains(previousKind) || previousKind == UNPIVOT;
            case INCLUDE, IGNORE, RESPECT -> nextKind == NULLS;
            case NO -> previousKind == EXCLUDE;
            case TIES -> previousKind == EXCLUDE || (previousKind == WITH && nextKind != AS && nextKind != LPAREN);
            case OTHERS -> previousKind == NO;
            case NAME -> previousKind == BY && (getLexerKind(index - 2) == UNION || getLexerKind(index - 3) == UNION);
            case ORDER, PARTITION -> nextKind == BY;
            case WITHIN -> nextKind == GROUP;
            case GROUPING -> nextKind == SETS;
            case LIMIT, OFFSET -> ROW_COUNT_START_KINDS.contains(nextKind);
            case FETCH -> nextKind == FIRST || nextKind == NEXT;
            case NEXT -> previousKind == FETCH;
            case ONLY -> previousKind == ROW || previousKind == ROWS;
            case LEFT, RIGHT, FULL, INNER, OUTER, CROSS, NATURAL -> JOIN_CONTINUATION_KINDS.contains(nextKind);
            case VALUES ->
                !followsOperand
                        && (nextKind == LPAREN || nextKind == UNSIGNED_INTEGER_LITERAL || nextKind == QUOTED_STRING);
            case OVER -> (previousKind == RPAREN || previousKind == NULLS) && nextKind != COMMA && nextKind != FROM;
            case WINDOW -> getLexerKind(index + 2) == AS && getLexerKind(index + 3) == LPAREN;
            case RECURSIVE -> previousKind == WITH;
            case ROW -> nextKind == LPAREN || previousKind == CURRENT || followsCount;
            case ROWS -> followsCount || startsFrame(index, followsOperand);
            case RANGE, GROUPS -> startsFrame(index, followsOperand);
            case CURRENT -> nextKind == ROW;
            case END -> openCaseCount > 0 && followsOperand;
            case ESCAPE -> followsOperand && (nextKind == QUOTED_STRING || nextKind == HOOK);
            case SIMILAR -> nextKind == TO;
            case TO -> previousKind == SIMILAR || IntervalRewriter.isUnit(getImage(index + 1));
            case UNKNOWN -> previousKind == IS || (previousKind == NOT && getLexerKind(index - 2) == IS);
            case BOTH, LEADING, TRAILING -> previousKind == LPAREN && getLexerKind(index - 2) == TRIM;
            case LOCAL, WITHOUT -> nextKind == TIME;
            case TIME -> nextKind == ZONE || nextKind == QUOTED_STRING;
            case DATE, UUID -> nextKind == QUOTED_STRING;
            case TIMESTAMP -> nextKind == QUOTED_STRING || (nextKind == WITH && previousKind != DOUBLE_COLON);
            default -> false;
        };
    }

    private boolean startsFrame(int index, boolean followsOperand) {
        int nextKind = getLexerKind(index + 1);
        boolean opensWindow =
                getLexerKind(index - 1) == LPAREN && (getLexerKind(index - 2) == OVER || getLexerKind(index - 2) == AS);
        return FRAME_START_KINDS.contains(nextKind) || (nextKind == BETWEEN && (followsOperand || opensWindow));
    }

    static boolean endsOperand(int kind) {
        return switch (kind) {
            case IDENTIFIER,
                    QUOTED_IDENTIFIER,
                    BACK_QUOTED_IDENTIFIER,
                    RPAREN,
                    RBRACKET,
                    RBRACE,
                    HOOK,
                    END,
                    NULL,
                    TRUE,
                    FALSE,
                    UNKNOWN,
                    ISNULL,
                    NOTNULL,
                    QUOTED_STRING,
                    BINARY_STRING_LITERAL,
                    PREFIXED_STRING_LITERAL,
                    UNICODE_STRING_LITERAL,
                    C_STYLE_ESCAPED_STRING_LITERAL,
                    UNSIGNED_INTEGER_LITERAL,
                    DECIMAL_NUMERIC_LITERAL,
                    APPROX_NUMERIC_LITERAL,
                    ASC,
                    DESC,
                    NULLS,
                    FIRST,
                    LAST,
                    PRECEDING,
                    FOLLOWING,
                    SETS,
                    ZONE,
                    ORDINALITY,
                    PIVOT,
                    UNPIVOT -> true;
            default -> false;
        };
    }
}

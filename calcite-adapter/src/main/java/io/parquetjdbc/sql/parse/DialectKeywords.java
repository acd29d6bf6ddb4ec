package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.sql.grammar.Token;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Finds the keywords that exist only within a query, after {@link KeywordClassifier} has classified the entire
 * statement. Most depend on the enclosing bracket or on a later token. Changes token kinds only: no token is added,
 * removed or reordered.
 */
final class DialectKeywords {
    private static final int MAX_BRACKET_DEPTH = 200;
    private static final Set<Integer> SET_OPERATORS = Set.of(UNION, INTERSECT, EXCEPT);

    /** After these token kinds, a token is an identifier even if JOIN follows it. */
    private static final Set<Integer> KINDS_BEFORE_NAME =
            Set.of(FROM, IMPLICIT_SELECT, JOIN, LATERAL, AS, DOT, COMMA, LPAREN);

    private final TokenList tokens;
    private final int startIndex;

    /** The indexes of the unclosed brackets, innermost first. */
    private final Deque<Integer> openBrackets = new ArrayDeque<>();

    /** The indexes of the parentheses of those position() calls whose IN has been found. */
    private final BitSet separatedPositionCalls = new BitSet();

    /** The index of the token after the query of the most recent common table expression. */
    private int commonTableEndIndex = -1;

    private DialectKeywords(TokenList tokens, int startIndex) {
        this.tokens = tokens;
        this.startIndex = startIndex;
    }

    /** Classifies the tokens of the query from {@code startIndex} up to, but not including, {@code endIndex}. */
    static void classify(TokenList tokens, int startIndex, int endIndex) {
        DialectKeywords classifier = new DialectKeywords(tokens, startIndex);
        for (int index = startIndex; index < endIndex; index++) {
            PlanningCancellation.checkCancelled();
            classifier.trackBrackets(index);
            QueryKeywords.classifyToken(tokens, index, classifier.isQueryStart(index));
            classifier.classifyToken(index);
        }
    }

    private void trackBrackets(int index) {
        int kind = tokens.getKind(index);
        if (TokenList.isOpeningBracket(kind)) {
            openBrackets.push(index);
            if (openBrackets.size() > MAX_BRACKET_DEPTH) {
                throw new ParquetException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The statement nests more than " + MAX_BRACKET_DEPTH + " parentheses");
            }
        } else if (TokenList.isClosingBracket(kind) && !openBrackets.isEmpty()) {
            int kindBeforeBracket = tokens.getKind(openBrackets.pop() - 1);
            if (kindBeforeBracket == AS || kindBeforeBracket == MATERIALIZED) {
                commonTableEndIndex = index + 1;
            }
        }
    }

    private void classifyToken(int index) {
        Integer bracketIndex = openBrackets.peek();
        if (bracketIndex != null
                && bracketIndex > 0
                && bracketIndex < index
                && tokens.get(bracketIndex - 1).image.regionMatches(true, 0, "json_", 0, "json_".length())) {
            JsonKeywords.classifyToken(tokens, index, bracketIndex);
        }
        switch (tokens.getKind(index)) {
            case IDENTIFIER -> classifyIdentifier(index);
            case FROM -> setKindIf(isQueryStart(index), index, IMPLICIT_SELECT);
            case IN -> classifyIn(index);
            case IS -> ExpressionKeywords.classifyJsonPredicate(tokens, index);
            case JOIN -> classifyJoinModifiers(index);
            case LBRACE -> classifyBrace(index);
            case LAMBDA ->
                setKindIf(ExpressionKeywords.isLambdaArrow(tokens, index, openBrackets), index, LAMBDA_ARROW);
            case ALL, ANY, SOME ->
                setKindIf(ExpressionKeywords.isPatternQuantifier(tokens, index), index, PATTERN_QUANTIFIER);
            default -> {}
        }
    }

    private void classifyIdentifier(int index) {
        int previousKind = tokens.getKind(index - 1);
        int nextKind = tokens.getKind(index + 1);
        boolean followsOperand = index > startIndex && KeywordClassifier.endsOperand(previousKind);
        String image = getLowerCaseImage(index);
        switch (image) {
            case "at" -> setKindIf(nextKind == TIME && tokens.getKind(index + 2) == ZONE, index, AT);
            case "collate" -> setKindIf(followsOperand && ExpressionKeywords.isName(nextKind), index, COLLATE);
            case "glob" -> setKindIf(ExpressionKeywords.isGlobOperator(tokens, index, startIndex), index, GLOB);
            case "lambda" -> setKindIf(ExpressionKeywords.isLambdaKeyword(tokens, index), index, LAMBDA_KEYWORD);
            case "overlaps" -> setKindIf(previousKind == RPAREN && nextKind == LPAREN, index, OVERLAPS);
            case "isnull" -> setKindIf(followsOperand, index, ISNULL);
            case "notnull" -> setKindIf(followsOperand, index, NOTNULL);
            case "map" ->
                setKindIf(
                        nextKind == LBRACE && previousKind != DOT && previousKind != AS && !isJdbcEscape(index + 1),
                        index,
                        MAP);
            case "materialized" -> classifyMaterialized(index);
            case "insert", "update", "delete", "merge" -> rejectWritingCommonTable(index);
            case "placing" -> setKindIf(followsOperand && isInCallOf("overlay"), index, PLACING);
            case "table" -> setKindIf(isQueryStart(index) && tokens.startsTableQuery(index), index, IMPLICIT_SELECT);
            case "values" -> setKindIf(index == commonTableEndIndex, index, VALUES);
            default -> {
                boolean mayStartLiteral = !followsOperand && previousKind != DOT && previousKind != DOUBLE_COLON;
                setKindIf(
                        mayStartLiteral
                                && ExpressionKeywords.precedesLiteralText(tokens, index)
                                && TypeNameSpec.isScalarTypeName(image),
                        index,
                        TYPE_NAME);
            }
        }
    }

    private boolean isQueryStart(int index) {
        int previousKind = tokens.getKind(index - 1);
        int secondPreviousKind = tokens.getKind(index - 2);
        if (index == startIndex || index == commonTableEndIndex || QueryKeywords.takesQuery(previousKind)) {
            return true;
        } else if (previousKind == LPAREN) {
            boolean opensCall =
                    index - 2 >= startIndex && (secondPreviousKind == IDENTIFIER || secondPreviousKind == TRIM);
            return !opensCall;
        }
        boolean followsByName =
                secondPreviousKind == BY && getLowerCaseImage(index - 1).equals("name");
        int operatorEnd = followsByName ? index - 3 : index - 1;
        int endKind = tokens.getKind(operatorEnd);
        return SET_OPERATORS.contains(
                endKind == ALL || endKind == DISTINCT ? tokens.getKind(operatorEnd - 1) : endKind);
    }

    private void rejectWritingCommonTable(int index) {
        boolean startsCommonTable =
                tokens.getKind(index - 1) == LPAREN && tokens.matchesAny(index - 2, "as", "materialized");
        if (startsCommonTable
                && (tokens.matchesAny(index + 1, "into", "from") || tokens.matchesAny(index + 2, "set"))) {
            Token token = tokens.get(index);
            throw SqlErrors.withPosition(
                    new SqlParserPos(token.beginLine, token.beginColumn),
                    ErrorCode.UNSUPPORTED,
                    "A common table that changes rows is not supported. Run the statements in a transaction, with a temporary table between them");
        }
    }

    private void classifyMaterialized(int index) {
        boolean isNegated = tokens.matchesAny(index - 1, "not");
        if (tokens.getKind(index + 1) == LPAREN && tokens.getKind(index - (isNegated ? 2 : 1)) == AS) {
            setKind(index, MATERIALIZED);
            setKindIf(isNegated, index - 1, NOT);
        }
    }

    /** The first IN of a position() call separates its arguments. */
    private void classifyIn(int index) {
        if (isInCallOf("position") && !separatedPositionCalls.get(openBrackets.getFirst())) {
            separatedPositionCalls.set(openBrackets.getFirst());
            setKind(index, POSITION_IN);
        } else {
            setKindIf(tokens.getKind(index + 1) != LPAREN || tokens.getKind(index + 2) == RPAREN, index, IN_LIST);
        }
    }

    /** Whether the innermost open bracket is the parenthesis of a call of {@code functionName}. */
    private boolean isInCallOf(String functionName) {
        Integer bracketIndex = openBrackets.peek();
        return bracketIndex != null
                && tokens.getKind(bracketIndex) == LPAREN
                && tokens.matchesAny(bracketIndex - 1, functionName);
    }

    /**
     * Classifies the modifiers before JOIN, scanning backward. {@link KeywordClassifier} has found only those of the
     * standard joins.
     */
    private void classifyJoinModifiers(int joinIndex) {
        boolean precedesNewKeyword = false;
        for (int index = joinIndex - 1;
                index > startIndex && !KINDS_BEFORE_NAME.contains(tokens.getKind(index - 1));
                index--) {
            int kind = findJoinModifierKind(getLowerCaseImage(index), index == joinIndex - 1);
            boolean isStandard = kind != SEMI && kind != ANTI && kind != ASOF && kind != POSITIONAL;
            if (kind == IDENTIFIER || (isStandard && !precedesNewKeyword && tokens.getKind(index) != kind)) {
                return;
            }
            precedesNewKeyword = tokens.getKind(index) != kind;
            setKind(index, kind);
        }
    }

    /** Returns the keyword kind that {@code image} has before JOIN, or IDENTIFIER. */
    private static int findJoinModifierKind(String image, boolean isLastModifier) {
        return switch (image) {
            case "semi" -> isLastModifier ? SEMI : IDENTIFIER;
            case "anti" -> isLastModifier ? ANTI : IDENTIFIER;
            case "asof" -> ASOF;
            case "positional" -> POSITIONAL;
            case "cross" -> CROSS;
            case "full" -> FULL;
            case "inner" -> INNER;
            case "left" -> LEFT;
            case "natural" -> NATURAL;
            case "outer" -> OUTER;
            case "right" -> RIGHT;
            default -> IDENTIFIER;
        };
    }

    private void classifyBrace(int index) {
        int kind = findBraceKind(index);
        setKind(index, kind);
        setKindIf(kind == LBRACE_ESCAPE, index + 1, ESCAPE);
    }

    private boolean isJdbcEscape(int braceIndex) {
        return findBraceKind(braceIndex) != LBRACE;
    }

    /** Returns the kind of JDBC escape that the brace at {@code index} starts, or LBRACE for a struct or a map. */
    private int findBraceKind(int index) {
        String image = getLowerCaseImage(index + 1);
        int kindAfterWord = tokens.getKind(index + 2);
        if (kindAfterWord == COLON) {
            return LBRACE;
        } else if (kindAfterWord == QUOTED_STRING && TypeNameSpec.findJdbcEscapeType(image) != null) {
            return LBRACE_LITERAL;
        }
        return switch (image) {
            case "escape" -> LBRACE_ESCAPE;
            case "fn" -> LBRACE_FN;
            case "limit" -> LBRACE_LIMIT;
            case "oj" -> LBRACE_OJ;
            default -> LBRACE;
        };
    }

    private String getLowerCaseImage(int index) {
        return tokens.get(index).image.toLowerCase(Locale.ROOT);
    }

    private void setKind(int index, int kind) {
        tokens.get(index).kind = kind;
    }

    private void setKindIf(boolean condition, int index, int kind) {
        if (condition) {
            setKind(index, kind);
        }
    }
}

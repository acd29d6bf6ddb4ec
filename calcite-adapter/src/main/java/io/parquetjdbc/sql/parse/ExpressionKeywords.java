package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.expression.HigherOrderFunction;
import io.parquetjdbc.sql.grammar.Token;
import java.util.Deque;
import java.util.Locale;

/** Recognizes the tokens of lambdas, typed literals, GLOB, pattern quantifiers and IS JSON, for {@link DialectKeywords}. */
final class ExpressionKeywords {
    private ExpressionKeywords() {}

    static boolean isName(int kind) {
        return switch (kind) {
            case IDENTIFIER, QUOTED_IDENTIFIER, BACK_QUOTED_IDENTIFIER, FIRST, LAST, ZONE -> true;
            default -> false;
        };
    }

    /** Whether the word {@code lambda} at {@code index} precedes parameter names and a colon. */
    static boolean isLambdaKeyword(TokenList tokens, int index) {
        int nameIndex = index + 1;
        while (isName(tokens.getKind(nameIndex)) && tokens.getKind(nameIndex + 1) == COMMA) {
            nameIndex += 2;
        }
        return isName(tokens.getKind(nameIndex)) && tokens.getKind(nameIndex + 1) == COLON;
    }

    /**
     * Whether the {@code ->} at {@code index} belongs to a lambda, and is not the JSON operator. That is so if parameter
     * names precede it, and they start the argument in which a function takes a lambda.
     *
     * @param openBrackets the indexes of the unclosed brackets, innermost first
     */
    static boolean isLambdaArrow(TokenList tokens, int index, Deque<Integer> openBrackets) {
        Integer callIndex = openBrackets.peek();
        int startIndex = findParametersStart(tokens, index);
        if (callIndex == null || startIndex < 0 || tokens.getKind(callIndex) != LPAREN || callIndex == 0) {
            return false;
        } else if (tokens.matchesAny(callIndex - 1, "columns")) {
            return startIndex == callIndex + 1;
        } else if (HigherOrderFunction.find(
                        tokens.get(callIndex - 1).image.replace("\"", "").toLowerCase(Locale.ROOT))
                == null) {
            return false;
        } else if (tokens.getKind(callIndex - 2) == DOT && !tokens.matchesAny(callIndex - 3, "main", "pg_catalog")) {
            // In a chained call, the list precedes the function's name.
            return startIndex == callIndex + 1;
        }
        int commaIndex = callIndex + 1;
        while (commaIndex < startIndex && tokens.getKind(commaIndex) != COMMA) {
            commaIndex = tokens.findIndexAfter(commaIndex);
        }
        return commaIndex == startIndex - 1;
    }

    /** Returns the index of the {@code x} or {@code (x, ...)} that starts an argument and ends at {@code arrowIndex}, or -1. */
    private static int findParametersStart(TokenList tokens, int arrowIndex) {
        int index = arrowIndex - 1;
        if (tokens.getKind(index) == RPAREN) {
            do {
                index -= 2;
            } while (isName(tokens.getKind(index + 1)) && tokens.getKind(index) == COMMA);
            if (!isName(tokens.getKind(index + 1)) || tokens.getKind(index) != LPAREN) {
                return -1;
            }
        } else if (!isName(tokens.getKind(index))) {
            return -1;
        }
        int previousKind = tokens.getKind(index - 1);
        return previousKind == COMMA || previousKind == LPAREN ? index : -1;
    }

    /** Whether the word {@code glob} at {@code index} is between two operands of the query that starts at {@code startIndex}. */
    static boolean isGlobOperator(TokenList tokens, int index, int startIndex) {
        int operandIndex = index - (tokens.getKind(index - 1) == NOT ? 2 : 1);
        int nextKind = tokens.getKind(index + 1);
        return operandIndex >= startIndex
                && KeywordClassifier.endsOperand(tokens.getKind(operandIndex))
                && (nextKind == QUOTED_STRING || nextKind == HOOK || isName(nextKind));
    }

    /** Whether a string follows the token at {@code index}, with at most the modifiers of a type name in between. */
    static boolean precedesLiteralText(TokenList tokens, int index) {
        int nextIndex = index + (tokens.matchesAny(index + 1, "precision", "varying") ? 2 : 1);
        if (tokens.getKind(nextIndex) == LPAREN && tokens.getKind(nextIndex + 1) == UNSIGNED_INTEGER_LITERAL) {
            nextIndex += tokens.getKind(nextIndex + 2) == COMMA ? 5 : 3;
        }
        if (tokens.getKind(nextIndex + 1) == TIME
                && tokens.getKind(nextIndex + 2) == ZONE
                && tokens.matchesAny(nextIndex, "with", "without")) {
            nextIndex += 3;
        }
        return tokens.getKind(nextIndex) == QUOTED_STRING;
    }

    /** Whether the ALL, ANY or SOME at {@code index} follows an operator that matches a pattern. */
    static boolean isPatternQuantifier(TokenList tokens, int index) {
        return switch (tokens.getKind(index - 1)) {
            case LIKE, ILIKE, TO, TILDE, INFIX -> tokens.getKind(index + 1) == LPAREN;
            default -> false;
        };
    }

    /** Classifies the words of {@code IS [NOT] JSON [VALUE | OBJECT | ARRAY | SCALAR]}, if they follow the IS at {@code index}. */
    static void classifyJsonPredicate(TokenList tokens, int index) {
        int jsonIndex = index + (tokens.getKind(index + 1) == NOT ? 2 : 1);
        if (tokens.matchesAny(jsonIndex, "json")) {
            tokens.get(jsonIndex).kind = JSON;
            Token next = tokens.get(jsonIndex + 1);
            next.kind = switch (next.image.toLowerCase(Locale.ROOT)) {
                case "array" -> ARRAY;
                case "object" -> OBJECT;
                case "scalar" -> SCALAR;
                case "value" -> VALUE;
                default -> next.kind;
            };
        }
    }
}

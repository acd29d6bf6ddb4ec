package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import java.util.Locale;
import java.util.Set;

/** Recognizes the keywords among the arguments of the SQL/JSON functions, for {@link DialectKeywords}. */
final class JsonKeywords {
    private static final Set<String> FUNCTION_NAMES = Set.of(
            "json_array", "json_arrayagg", "json_exists", "json_object", "json_objectagg", "json_query", "json_value");
    private static final Set<Integer> KEY_START_KINDS =
            Set.of(QUOTED_STRING, IDENTIFIER, QUOTED_IDENTIFIER, HOOK, CAST, CASE);

    private JsonKeywords() {}

    /** Classifies the token at {@code index}, whose innermost bracket is at {@code bracketIndex} and follows a name. */
    static void classifyToken(TokenList tokens, int index, int bracketIndex) {
        String function = tokens.get(bracketIndex - 1).image.toLowerCase(Locale.ROOT);
        if (FUNCTION_NAMES.contains(function)
                && tokens.getKind(bracketIndex) == LPAREN
                && !tokens.matchesAny(bracketIndex + 1, "select", "with", "from")) {
            tokens.get(index).kind = findKind(tokens, index, function.startsWith("json_object"));
        }
    }

    private static int findKind(TokenList tokens, int index, boolean isObject) {
        int kind = tokens.getKind(index);
        int previousKind = tokens.getKind(index - 1);
        if (previousKind == LPAREN || previousKind == COMMA) {
            boolean isKeyPrefix = isObject
                    && tokens.matchesAny(index, "key")
                    && KEY_START_KINDS.contains(tokens.getKind(index + 1))
                    && !tokens.matchesAny(index + 1, "value");
            return isKeyPrefix ? JSON_KEY : kind;
        } else if (previousKind != JSON_CLAUSE_WORD && !KeywordClassifier.endsOperand(previousKind)) {
            return kind;
        }
        return switch (tokens.get(index).image.toLowerCase(Locale.ROOT)) {
            case "value", ":" -> isObject ? JSON_SEPARATOR : kind;
            case "format" -> tokens.matchesAny(index + 1, "json") ? JSON_FORMAT : kind;
            case "returning" -> JSON_RETURNING;
            case "default" -> JSON_DEFAULT;
            case "with", "without" -> tokens.matchesAny(index + 1, "time", "local") ? kind : JSON_CLAUSE_WORD;
            case "absent", "empty", "error", "false", "keep", "null", "omit", "on", "true", "unknown" ->
                JSON_CLAUSE_WORD;
            case "array", "conditional", "keys", "object", "quotes", "unconditional", "unique", "wrapper" ->
                previousKind == JSON_CLAUSE_WORD ? JSON_CLAUSE_WORD : kind;
            default -> kind;
        };
    }
}

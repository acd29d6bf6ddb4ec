package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.ALL;
import static io.parquetjdbc.sql.grammar.GrammarConstants.AS;
import static io.parquetjdbc.sql.grammar.GrammarConstants.BACK_QUOTED_IDENTIFIER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.BY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.CASE;
import static io.parquetjdbc.sql.grammar.GrammarConstants.CAST;
import static io.parquetjdbc.sql.grammar.GrammarConstants.COLUMNS;
import static io.parquetjdbc.sql.grammar.GrammarConstants.COMMA;
import static io.parquetjdbc.sql.grammar.GrammarConstants.DECIMAL_NUMERIC_LITERAL;
import static io.parquetjdbc.sql.grammar.GrammarConstants.DESCRIBE_QUERY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.DOT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.EOF;
import static io.parquetjdbc.sql.grammar.GrammarConstants.EXCEPT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.FETCH;
import static io.parquetjdbc.sql.grammar.GrammarConstants.FOR;
import static io.parquetjdbc.sql.grammar.GrammarConstants.FOR_LOCK;
import static io.parquetjdbc.sql.grammar.GrammarConstants.FOR_VERSION;
import static io.parquetjdbc.sql.grammar.GrammarConstants.FROM;
import static io.parquetjdbc.sql.grammar.GrammarConstants.GROUP;
import static io.parquetjdbc.sql.grammar.GrammarConstants.HAVING;
import static io.parquetjdbc.sql.grammar.GrammarConstants.HOOK;
import static io.parquetjdbc.sql.grammar.GrammarConstants.IDENTIFIER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.IMPLICIT_SELECT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.IN;
import static io.parquetjdbc.sql.grammar.GrammarConstants.INTERSECT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.INTO;
import static io.parquetjdbc.sql.grammar.GrammarConstants.JOIN;
import static io.parquetjdbc.sql.grammar.GrammarConstants.LIMIT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.LPAREN;
import static io.parquetjdbc.sql.grammar.GrammarConstants.MINUS;
import static io.parquetjdbc.sql.grammar.GrammarConstants.NAME;
import static io.parquetjdbc.sql.grammar.GrammarConstants.NOT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.NULL;
import static io.parquetjdbc.sql.grammar.GrammarConstants.OF;
import static io.parquetjdbc.sql.grammar.GrammarConstants.OFFSET;
import static io.parquetjdbc.sql.grammar.GrammarConstants.ORDER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.PERCENT_REMAINDER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.PIVOT_IN;
import static io.parquetjdbc.sql.grammar.GrammarConstants.PIVOT_QUERY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.QUALIFY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.QUOTED_IDENTIFIER;
import static io.parquetjdbc.sql.grammar.GrammarConstants.QUOTED_STRING;
import static io.parquetjdbc.sql.grammar.GrammarConstants.RBRACE;
import static io.parquetjdbc.sql.grammar.GrammarConstants.RBRACKET;
import static io.parquetjdbc.sql.grammar.GrammarConstants.RPAREN;
import static io.parquetjdbc.sql.grammar.GrammarConstants.SELECT;
import static io.parquetjdbc.sql.grammar.GrammarConstants.SEMICOLON;
import static io.parquetjdbc.sql.grammar.GrammarConstants.STAR;
import static io.parquetjdbc.sql.grammar.GrammarConstants.SUMMARIZE_QUERY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.TIMESTAMP_AS_OF;
import static io.parquetjdbc.sql.grammar.GrammarConstants.TRAILING_COMMA;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNION;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNPACK_STAR;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNPIVOT_QUERY;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNPIVOT_VALUE;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNSIGNED_INTEGER_LITERAL;
import static io.parquetjdbc.sql.grammar.GrammarConstants.USING;
import static io.parquetjdbc.sql.grammar.GrammarConstants.USING_SAMPLE;
import static io.parquetjdbc.sql.grammar.GrammarConstants.VALUES;
import static io.parquetjdbc.sql.grammar.GrammarConstants.VERSION_AS_OF;
import static io.parquetjdbc.sql.grammar.GrammarConstants.WHERE;
import static io.parquetjdbc.sql.grammar.GrammarConstants.WINDOW;
import static io.parquetjdbc.sql.grammar.GrammarConstants.WITH;

import java.util.Locale;

/**
 * Finds the keywords that start a kind of query or one of its clauses. {@link DialectKeywords} passes it each token of
 * a query in order.
 */
final class QueryKeywords {
    private QueryKeywords() {}

    /** @param isQueryStart whether a query may start at {@code index} */
    static void classifyToken(TokenList tokens, int index, boolean isQueryStart) {
        int queryKind = isQueryStart && tokens.getKind(index) != IMPLICIT_SELECT ? findQueryKind(tokens, index) : EOF;
        tokens.get(index).kind = queryKind != EOF ? queryKind : findClauseKind(tokens, index);
        if (queryKind == PIVOT_QUERY || queryKind == UNPIVOT_QUERY) {
            classifyPivotClauses(tokens, index);
        } else if (queryKind != EOF && tokens.matchesAny(index + 1, "values") && tokens.getKind(index + 2) == LPAREN) {
            tokens.get(index + 1).kind = VALUES;
        }
    }

    /** Returns the kind of the keyword if PIVOT, UNPIVOT, DESCRIBE or SUMMARIZE starts a query at {@code index}, else EOF. */
    static int findQueryKind(TokenList tokens, int index) {
        int kind = switch (tokens.get(index).image.toLowerCase(Locale.ROOT)) {
            case "pivot", "pivot_wider" -> PIVOT_QUERY;
            case "unpivot", "pivot_longer" -> UNPIVOT_QUERY;
            case "describe", "desc" -> DESCRIBE_QUERY;
            case "summarize" -> SUMMARIZE_QUERY;
            default -> EOF;
        };
        return switch (tokens.getKind(index + 1)) {
            case IDENTIFIER, QUOTED_IDENTIFIER, BACK_QUOTED_IDENTIFIER, QUOTED_STRING, LPAREN -> kind;
            case SELECT, FROM, WITH, VALUES -> takesQuery(kind) ? kind : EOF;
            default -> takesQuery(kind) && tokens.matchesAny(index + 1, "pivot", "unpivot") ? kind : EOF;
        };
    }

    /** Whether a query without parentheses may follow a keyword of {@code kind}. */
    static boolean takesQuery(int kind) {
        return kind == DESCRIBE_QUERY || kind == SUMMARIZE_QUERY;
    }

    private static int findClauseKind(TokenList tokens, int index) {
        int kind = tokens.getKind(index);
        int previousKind = tokens.getKind(index - 1);
        if (kind == COMMA) {
            boolean followsItem = previousKind != COMMA && !TokenList.isOpeningBracket(previousKind);
            return followsItem && endsList(tokens.getKind(index + 1)) ? TRAILING_COMMA : COMMA;
        } else if (kind == STAR && previousKind != DOT && !KeywordClassifier.endsOperand(previousKind)) {
            if (tokens.matchesAny(index + 1, "columns") && tokens.getKind(index + 2) == LPAREN) {
                return UNPACK_STAR;
            }
            return previousKind == BY ? ALL : STAR;
        } else if (kind == FOR) {
            boolean isLock = tokens.matchesAny(index + 1, "update", "share")
                    || (tokens.matchesAny(index + 1, "no", "key") && tokens.matchesAny(index + 2, "key", "share"));
            // In PIVOT and substring(), FOR may precede a column of such a name.
            return isLock && tokens.getKind(index + 2) != IN && tokens.getKind(index + 2) != RPAREN ? FOR_LOCK : FOR;
        } else if (kind != IDENTIFIER || previousKind == DOT || previousKind == AS) {
            return kind;
        }
        return switch (tokens.get(index).image.toLowerCase(Locale.ROOT)) {
            case "columns" -> isColumnsCall(tokens, index) ? COLUMNS : kind;
            case "limit" -> startsRowCount(tokens, index) ? LIMIT : kind;
            case "offset" -> startsRowCount(tokens, index) ? OFFSET : kind;
            case "version", "system_version" -> tryClassifyAsOf(tokens, index) ? VERSION_AS_OF : kind;
            case "timestamp", "system_time" -> tryClassifyAsOf(tokens, index) ? TIMESTAMP_AS_OF : kind;
            case "using" -> startsSample(tokens, index) ? USING_SAMPLE : kind;
            default -> kind;
        };
    }

    /** Returns whether the word at {@code index} starts a table's version, and if so classifies the keywords around it. Otherwise it is a column with the alias {@code of}. */
    private static boolean tryClassifyAsOf(TokenList tokens, int index) {
        boolean followsFor = tokens.getKind(index - 1) == FOR;
        boolean followsTable = KeywordClassifier.endsOperand(tokens.getKind(index - 1))
                && tokens.getKind(index + 3) != COMMA
                && !endsList(tokens.getKind(index + 3));
        if (tokens.getKind(index + 1) != AS || !tokens.matchesAny(index + 2, "of") || !(followsFor || followsTable)) {
            return false;
        } else if (followsFor) {
            tokens.get(index - 1).kind = FOR_VERSION;
        }
        tokens.get(index + 2).kind = OF;
        return true;
    }

    private static boolean endsList(int kind) {
        return switch (kind) {
            case SELECT, FROM, WHERE, GROUP, HAVING, WINDOW, QUALIFY, ORDER, LIMIT, OFFSET, FETCH -> true;
            case RBRACKET, RBRACE -> true;
            default -> endsQueryBlock(kind);
        };
    }

    private static boolean endsQueryBlock(int kind) {
        return kind == UNION
                || kind == INTERSECT
                || kind == EXCEPT
                || kind == RPAREN
                || kind == SEMICOLON
                || kind == EOF;
    }

    /** It is no call as the alias of a table or the name of a common table, which column names may follow. */
    private static boolean isColumnsCall(TokenList tokens, int index) {
        int previousKind = tokens.getKind(index - 1);
        if (tokens.getKind(index + 1) != LPAREN || previousKind == FROM || previousKind == JOIN) {
            return false;
        }
        int endIndex = tokens.findIndexAfter(index + 1);
        boolean followsDistinctOn = previousKind == RPAREN && !isNameList(tokens, index + 2, endIndex - 1);
        return (followsDistinctOn || !KeywordClassifier.endsOperand(previousKind))
                && !(tokens.getKind(endIndex) == AS && tokens.getKind(endIndex + 1) == LPAREN);
    }

    private static boolean isNameList(TokenList tokens, int startIndex, int endIndex) {
        for (int index = startIndex; index < endIndex; index++) {
            int kind = tokens.getKind(index);
            if (kind != IDENTIFIER && kind != QUOTED_IDENTIFIER && kind != COMMA) {
                return false;
            }
        }
        return true;
    }

    /** As a name, LIMIT or OFFSET would be an alias here, and no expression can follow an alias. */
    private static boolean startsRowCount(TokenList tokens, int index) {
        int previousKind = tokens.getKind(index - 1);
        boolean followsClause = KeywordClassifier.endsOperand(previousKind)
                || previousKind == ALL
                || (previousKind == PERCENT_REMAINDER && tokens.getKind(index + 1) == LPAREN);
        return followsClause
                && switch (tokens.getKind(index + 1)) {
                    case LPAREN, NULL, MINUS, CASE, CAST, QUOTED_STRING, DECIMAL_NUMERIC_LITERAL -> true;
                    case IDENTIFIER ->
                        !tokens.matchesAny(index + 1, "semi", "anti", "asof", "positional", "using", "limit");
                    default -> false;
                };
    }

    private static boolean startsSample(TokenList tokens, int index) {
        return tokens.matchesAny(index + 1, "sample")
                && switch (tokens.getKind(index + 2)) {
                    case UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, HOOK, LPAREN -> true;
                    default -> tokens.getKind(index + 2) == IDENTIFIER && tokens.getKind(index + 3) == LPAREN;
                };
    }

    /** Classifies the keywords outside brackets in the PIVOT or UNPIVOT statement that starts at {@code startIndex}. */
    private static void classifyPivotClauses(TokenList tokens, int startIndex) {
        int intoIndex = -1;
        for (int index = startIndex + 1;
                !endsQueryBlock(tokens.getKind(index)) && tokens.getKind(index) != ORDER;
                index = tokens.findIndexAfter(index)) {
            if (tokens.matchesAny(index, "using")) {
                tokens.get(index).kind = USING;
            } else if (tokens.getKind(startIndex) == PIVOT_QUERY && isPivotIn(tokens, index)) {
                tokens.get(index).kind = PIVOT_IN;
            } else if (tokens.matchesAny(index, "into") && tokens.matchesAny(index + 1, "name")) {
                tokens.get(index).kind = INTO;
                tokens.get(index + 1).kind = NAME;
                intoIndex = index;
            } else if (intoIndex >= 0 && index > intoIndex + 2 && tokens.matchesAny(index, "value", "values")) {
                tokens.get(index).kind = UNPIVOT_VALUE;
                return;
            }
        }
    }

    /** Whether the token at {@code index} is an IN whose list ends an axis, unlike that of {@code WHEN x IN (1) THEN}. */
    private static boolean isPivotIn(TokenList tokens, int index) {
        if (tokens.getKind(index) != IN || tokens.getKind(index - 1) == NOT || tokens.getKind(index + 1) != LPAREN) {
            return false;
        }
        int endIndex = tokens.findIndexAfter(index + 1);
        return tokens.getKind(endIndex) == COMMA
                || endsList(tokens.getKind(endIndex))
                || tokens.matchesAny(endIndex, "using");
    }
}

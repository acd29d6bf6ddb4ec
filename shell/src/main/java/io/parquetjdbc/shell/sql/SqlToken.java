package io.parquetjdbc.shell.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A token of SQL that may be incomplete, from offset {@code start} to {@code end}, exclusive. */
public record SqlToken(Kind kind, int start, int end) {
    /** An unterminated quote or comment extends to the end. The quantifiers are possessive, so that a long token needs no stack. */
    public enum Kind {
        COMMENT("--[^\\n]*+|/\\*.*?(?:\\*/|\\z)"),
        STRING("(?:'[^']*+'?)++|(?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?(?:\\k<tag>|\\z)"),
        QUOTED_NAME("(?:\"[^\"]*+\"?)++|`[^`]*+`?"),
        NUMBER("\\d[\\d_]*+(?:\\.\\d*+)?(?:[eE][+-]?\\d++)?"),
        /** Includes a preceding dot, after which a word is never a keyword. */
        WORD("\\.?[\\p{L}_][\\p{L}\\d_$]*+");

        private final String regex;

        Kind(String regex) {
            this.regex = regex;
        }

        private String getGroupName() {
            return name().replace("_", "");
        }
    }

    private static final Pattern TOKEN = Pattern.compile(
            Arrays.stream(Kind.values())
                    .map(kind -> "(?<" + kind.getGroupName() + ">" + kind.regex + ")")
                    .collect(Collectors.joining("|")),
            Pattern.DOTALL);

    /** Returns the tokens of {@code sql}, without its whitespace and operators. */
    public static List<SqlToken> tokenize(String sql) {
        List<SqlToken> tokens = new ArrayList<>();
        for (Matcher matcher = TOKEN.matcher(sql); matcher.find(); ) {
            for (Kind kind : Kind.values()) {
                if (matcher.start(kind.getGroupName()) >= 0) {
                    tokens.add(new SqlToken(kind, matcher.start(), matcher.end()));
                }
            }
        }
        return tokens;
    }

    /** Returns {@code sql} with a space instead of each comment. */
    public static String removeComments(String sql) {
        StringBuilder code = new StringBuilder();
        int offset = 0;
        for (SqlToken token : tokenize(sql)) {
            if (token.kind == Kind.COMMENT) {
                code.append(sql, offset, token.start).append(' ');
                offset = token.end;
            }
        }
        return code.append(sql, offset, sql.length()).toString();
    }
}

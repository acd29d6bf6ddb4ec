package io.parquetjdbc.expression.function.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.text.LikePattern;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in RE2 syntax, which matches in time linear in the input length. The JDK engine is several times
 * faster than RE2/J but can backtrack exponentially. It therefore runs only the patterns that both engines interpret
 * identically, and under a step limit.
 */
public final class CompiledRegex {
    /** Counted repeats multiply the size of a compiled pattern, and RE2/J does not limit that size. */
    private static final double MAX_REPEATS = 100_000;

    private static final Pattern COUNTED_REPEAT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,9}),?}");

    /**
     * Excludes repeated groups, which can overflow the stack in the JDK engine and capture differently in the two
     * engines.
     */
    private static final java.util.regex.Pattern JDK_COMPATIBLE_TOKEN = java.util.regex.Pattern.compile(
            "\\\\[dDwWsStn\\p{Punct}]|\\[\\^?(?:\\\\[dws\\p{Punct}]|[^\\\\\\[\\]&])++]|\\(\\?:|\\((?!\\?)|\\)(?![*+{])|[$^](?![*+?{])|\\{[1-9]\\d*+(?:,\\d*+)?}|[^\\\\\\[\\]{}()$^]");

    private static final int MAX_JDK_PATTERN_LENGTH = 300;

    /** Alternatives that consume no input do not count against the step limit, and each can double the work. */
    private static final int MAX_ALTERNATIVES = 10;

    private final Pattern re2Pattern;
    private final java.util.regex.@Nullable Pattern jdkPattern;

    /** The tokens of {@code jdkPattern}, or empty if it is null. */
    private final List<String> tokens;

    private final boolean matchesRemainder;

    public CompiledRegex(String pattern, String flagLetters) {
        checkSize(pattern);
        int flags = parseFlags(flagLetters);
        try {
            re2Pattern = Pattern.compile(pattern, flags);
        } catch (PatternSyntaxException e) {
            throw CallBinding.createInvalidArgumentError(
                    "'" + pattern + "' is not a valid regular expression: " + e.getDescription());
        }
        boolean mayUseJdk = (flags & ~Pattern.DOTALL) == 0 && pattern.length() <= MAX_JDK_PATTERN_LENGTH;
        List<String> parsedTokens = mayUseJdk
                ? JDK_COMPATIBLE_TOKEN
                        .matcher(pattern)
                        .results()
                        .map(MatchResult::group)
                        .toList()
                : List.of();
        int remainderIndex = flags == Pattern.DOTALL ? findRemainderWildcard(parsedTokens) : -1;
        matchesRemainder = remainderIndex >= 0;
        jdkPattern = mayUseJdk && isJdkCompatible(pattern, parsedTokens)
                ? tryCompileJdkPattern(
                        matchesRemainder ? parsedTokens.subList(0, remainderIndex) : parsedTokens, flags != 0)
                : null;
        tokens = jdkPattern == null ? List.of() : parsedTokens;
    }

    private static int parseFlags(String flagLetters) {
        return flagLetters
                .chars()
                .map(letter -> switch (letter) {
                    case 'i' -> Pattern.CASE_INSENSITIVE;
                    case 's' -> Pattern.DOTALL;
                    case 'm', 'n' -> Pattern.MULTILINE;
                    case 'c', 'g' -> 0;
                    default ->
                        throw CallBinding.createInvalidArgumentError("Unknown regular expression flag " + (char) letter
                                + "; the supported flags are c, g, i, m and s");
                })
                .reduce(0, (a, b) -> a | b);
    }

    private static void checkSize(String pattern) {
        double groupRepeatProduct = 1;
        double maxAtomRepeat = 1;
        for (Matcher repeatMatcher = COUNTED_REPEAT.matcher(pattern); repeatMatcher.find(); ) {
            int count = Math.max(1, Integer.parseInt(repeatMatcher.group(2)));
            boolean repeatsGroup = repeatMatcher.end(1) > repeatMatcher.start(1);
            groupRepeatProduct *= repeatsGroup ? count : 1;
            maxAtomRepeat = repeatsGroup ? maxAtomRepeat : Math.max(maxAtomRepeat, count);
        }
        if (groupRepeatProduct * maxAtomRepeat > MAX_REPEATS) {
            throw new ParquetException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The regular expression '" + pattern + "' is too large: its counted repeats expand to more than "
                            + (long) MAX_REPEATS + " repetitions");
        }
    }

    /** Returns the index of the {@code .*} or {@code .*$} that ends every alternative of the expression, or -1. */
    private static int findRemainderWildcard(List<String> tokens) {
        int end = !tokens.isEmpty() && tokens.getLast().equals("$") ? tokens.size() - 1 : tokens.size();
        boolean endsWithWildcard = end >= 2 && tokens.subList(end - 2, end).equals(List.of(".", "*"));
        return endsWithWildcard && !hasTopLevelAlternative(tokens) ? end - 2 : -1;
    }

    private static boolean hasTopLevelAlternative(List<String> tokens) {
        int depth = 0;
        for (String token : tokens) {
            depth += getDepthChange(token);
            if (depth == 0 && token.equals("|")) {
                return true;
            }
        }
        return false;
    }

    private static int getDepthChange(String token) {
        if (token.startsWith("(")) {
            return 1;
        }
        return token.equals(")") ? -1 : 0;
    }

    private static boolean isJdkCompatible(String pattern, List<String> tokens) {
        long alternativeCount = Collections.frequency(tokens, "|") + pattern.split("\\)\\?", -1).length - 1L;
        return String.join("", tokens).equals(pattern) && alternativeCount <= MAX_ALTERNATIVES;
    }

    private static java.util.regex.@Nullable Pattern tryCompileJdkPattern(List<String> tokens, boolean isDotAll) {
        try {
            return java.util.regex.Pattern.compile(
                    tokens.stream()
                            .map(token -> token.equals("$") ? "\\z" : token)
                            .collect(Collectors.joining()),
                    java.util.regex.Pattern.UNIX_LINES | (isDotAll ? java.util.regex.Pattern.DOTALL : 0));
        } catch (java.util.regex.PatternSyntaxException e) {
            return null;
        }
    }

    /**
     * Returns a LIKE pattern that matches every string in which this expression has a match. It consists of the literal
     * characters outside all groups and alternatives.
     */
    String createLikePrefilter() {
        if (hasTopLevelAlternative(tokens)) {
            return "%";
        }
        StringBuilder likePattern = new StringBuilder("%");
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            String token = tokens.get(i);
            boolean isOptional = i + 1 < tokens.size() && tokens.get(i + 1).matches("[*?]");
            depth += getDepthChange(token);
            if (i == 0 && token.equals("^")) {
                likePattern.setLength(0);
            } else if (depth == 0 && !isOptional && token.matches("\\\\\\p{Punct}|[^.*+?|()^$\\x{FFFD}]")) {
                likePattern.append(LikePattern.escapeWildcards(token.replaceFirst("^\\\\", "")));
            } else {
                likePattern.append('%');
            }
        }
        return likePattern.append('%').toString();
    }

    /** Returns the text of each capturing group in the first match in {@code text}, or null if there is no match. */
    public @Nullable List<String> findGroups(String text) {
        Matcher matcher = re2Pattern.matcher(text);
        return matcher.find()
                ? IntStream.rangeClosed(1, matcher.groupCount())
                        .mapToObj(group -> Objects.requireNonNullElse(matcher.group(group), ""))
                        .toList()
                : null;
    }

    Pattern getRe2Pattern() {
        return re2Pattern;
    }

    /** Returns null if the engines could interpret the expression differently. */
    java.util.regex.@Nullable Pattern getJdkPattern() {
        return jdkPattern;
    }

    /** Returns whether every match extends to the end of the text with {@code .*}, which the JDK pattern then omits. */
    boolean matchesRemainder() {
        return matchesRemainder;
    }
}

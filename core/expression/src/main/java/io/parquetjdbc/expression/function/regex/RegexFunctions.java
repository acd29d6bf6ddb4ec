package io.parquetjdbc.expression.function.regex;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ConditionalFunctions;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions and operators of regular expressions. */
public final class RegexFunctions implements FunctionGroup {
    /**
     * In these functions a dot does not match a line feed by default. In the others, which are PostgreSQL's, it does.
     */
    private static final Set<String> DUCKDB_FUNCTIONS = Set.of(
            "regexp_matches",
            "regexp_full_match",
            "regexp_extract",
            "regexp_extract_all",
            "string_split_regex",
            "str_split_regex");

    interface MatchFunction {
        @Nullable
        Object apply(RegexMatcher matcher, Object[] values);
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "regexp_like, regexp_matches(text, pattern[, flags])",
                call -> addLikePrefilter(
                        call, bindRegexFunction(call, BOOLEAN, 2, (matcher, values) -> matcher.find(), VARCHAR)));
        registry.defineFunction(
                "regexp_full_match(text, pattern[, flags])",
                call -> addLikePrefilter(
                        call,
                        bindRegexFunction(call, BOOLEAN, 2, (matcher, values) -> matcher.matchesFully(), VARCHAR)));
        registry.defineFunction(
                "regexp_replace(text, pattern, replacement[, start[, n]][, flags])", RegexFunctions::bindReplace);
        registry.defineFunction("regexp_extract(text, pattern[, group][, flags])", call -> bindExtract(call, false));
        registry.defineFunction(
                "regexp_match(text, pattern[, flags])",
                call -> bindRegexFunction(
                        call,
                        DataType.array(VARCHAR),
                        2,
                        (matcher, values) -> matcher.find()
                                ? IntStream.rangeClosed(Math.min(1, matcher.getGroupCount()), matcher.getGroupCount())
                                        .mapToObj(matcher::getGroup)
                                        .toList()
                                : null,
                        VARCHAR));
        registry.defineFunction("regexp_extract_all(text, pattern[, group][, flags])", call -> bindExtract(call, true));
        registry.defineFunction(
                "regexp_split_to_array, string_split_regex, str_split_regex(text, pattern[, flags])",
                call -> bindRegexFunction(
                        call,
                        DataType.array(VARCHAR),
                        2,
                        (matcher, values) -> splitAtMatches(matcher, (String) values[0]),
                        VARCHAR));
        registry.defineOperator("~", 2, 2, call -> call.binder().bindCall("regexp_like", call.arguments()));
        registry.defineOperator(
                "~*",
                2,
                2,
                call -> call.bindFunction("regexp_like", call.getArgument(0), call.getArgument(1), Literals.of("i")));
        registry.defineOperator(
                "!~", 2, 2, call -> ConditionalFunctions.bindNot(call.binder().bindCall("~", call.arguments())));
        registry.defineOperator(
                "!~*", 2, 2, call -> ConditionalFunctions.bindNot(call.binder().bindCall("~*", call.arguments())));
        registry.defineOperator(
                "similar to",
                2,
                3,
                call -> call.bindFunction(
                        "regexp_full_match",
                        call.getArgument(0),
                        call.bindRowFunction(
                                VARCHAR,
                                call.coerceTo(VARCHAR, VARCHAR, VARCHAR).subList(1, call.getArgumentCount()),
                                values -> translateSimilarPattern(
                                        (String) values[0], values.length > 1 ? (String) values[1] : "\\")),
                        Literals.of("s")));
    }

    /** Without {@code n}, only the first match is replaced, unless the flags have {@code g}. An {@code n} of 0 means all. */
    private static Expression bindReplace(CallBinding call) {
        int count = call.getArgumentCount();
        boolean hasFlags =
                count == 6 || (count > 3 && !call.getArgumentType(count - 1).isInteger());
        List<Expression> arguments = new ArrayList<>(call.arguments().subList(0, hasFlags ? count - 1 : count));
        arguments.add(3, hasFlags ? call.getArgument(count - 1) : Literals.of(""));
        return bindRegexFunction(
                call.withArguments(arguments.toArray(Expression[]::new)),
                VARCHAR,
                3,
                RegexFunctions::replaceMatches,
                VARCHAR,
                VARCHAR,
                BIGINT,
                BIGINT);
    }

    /** The group is a number, or a constant list of names for all groups, which gives a struct. */
    private static Expression bindExtract(CallBinding call, boolean extractsAll) {
        if (call.getArgumentCount() > 2 && call.getArgumentType(2).kind() == Kind.ARRAY) {
            return bindNamedGroups(call, extractsAll);
        }
        boolean omitsGroup = call.getArgumentCount() == 3
                && call.getArgument(2) instanceof Literal literal
                && literal.value() instanceof String text
                && !text.matches("\\d+");
        CallBinding fullCall = omitsGroup
                ? call.withArguments(call.getArgument(0), call.getArgument(1), Literals.of(0L), call.getArgument(2))
                : call;
        MatchFunction function = extractsAll
                ? (matcher, values) -> findAllMatches(matcher, () -> matcher.getGroup(getGroupIndex(values)))
                : (matcher, values) ->
                        matcher.find() ? Objects.toString(matcher.getGroup(getGroupIndex(values)), "") : "";
        return bindRegexFunction(
                fullCall, extractsAll ? DataType.array(VARCHAR) : VARCHAR, 3, function, BIGINT, VARCHAR);
    }

    private static Expression bindNamedGroups(CallBinding call, boolean extractsAll) {
        if (!(call.getConstantArgument(2, DataType.array(VARCHAR)) instanceof List<?> names)
                || names.isEmpty()
                || names.stream().filter(Objects::nonNull).distinct().count() < names.size()) {
            throw CallBinding.createInvalidArgumentError("The group names of " + call.name()
                    + " must be distinct and not NULL, and there must be at least one");
        }
        DataType struct = DataType.nested(
                Kind.STRUCT,
                names.stream()
                        .map(name -> new Field((String) name, VARCHAR, true))
                        .toList());
        MatchFunction function = extractsAll
                ? (matcher, _) -> findAllMatches(
                        matcher,
                        () -> IntStream.rangeClosed(1, names.size())
                                .mapToObj(matcher::getGroup)
                                .toList())
                : (matcher, _) -> {
                    boolean isFound = matcher.find();
                    return IntStream.rangeClosed(1, names.size())
                            .mapToObj(group -> isFound ? Objects.toString(matcher.getGroup(group), "") : "")
                            .toList();
                };
        CallBinding unnamedCall =
                call.withArguments(call.getArgument(0), call.getArgument(1), call.coerceOrDefault(3, ""));
        return bindRegexFunction(unnamedCall, extractsAll ? DataType.array(struct) : struct, 2, function, VARCHAR);
    }

    static Expression bindRegexFunction(
            CallBinding call, DataType type, int flagsIndex, MatchFunction function, DataType... extraArgumentTypes) {
        Runnable checkCancelled = call.binder()::checkCancelled;
        boolean isPostgres = !DUCKDB_FUNCTIONS.contains(call.name());
        Function<List<Object>, CompiledRegex> patternCache = RowWiseKernel.memoizeLast(patternAndFlags -> {
            String flags = (String) patternAndFlags.get(1);
            boolean isDotAll = isPostgres && !flags.contains("n") && !flags.contains("m");
            return new CompiledRegex((String) patternAndFlags.get(0), isDotAll ? flags + "s" : flags);
        });
        List<Expression> arguments =
                call.coerceTo(Stream.concat(Stream.of(VARCHAR, VARCHAR), Stream.of(extraArgumentTypes))
                        .toArray(DataType[]::new));
        // A kernel is shared by all workers, so each batch gets a matcher of its own.
        return call.bindKernel(
                type,
                arguments,
                (vectors, result) -> call.binder()
                        .createRowKernel(
                                arguments,
                                type,
                                new MatchingRowFunction(patternCache, flagsIndex, function, checkCancelled))
                        .apply(vectors, result));
    }

    /** Applies {@code function} to rows, and reuses its matcher while they have the same pattern and flags. */
    private static final class MatchingRowFunction implements RowWiseKernel.RowFunction {
        private final Function<List<Object>, CompiledRegex> patternCache;
        private final int flagsIndex;
        private final MatchFunction function;
        private final Runnable checkCancelled;
        private List<Object> patternAndFlags = List.of();
        private @Nullable RegexMatcher matcher;

        MatchingRowFunction(
                Function<List<Object>, CompiledRegex> patternCache,
                int flagsIndex,
                MatchFunction function,
                Runnable checkCancelled) {
            this.patternCache = patternCache;
            this.flagsIndex = flagsIndex;
            this.function = function;
            this.checkCancelled = checkCancelled;
        }

        @Override
        public @Nullable Object apply(Object[] values) {
            checkCancelled.run();
            Object flags = values.length > flagsIndex ? values[flagsIndex] : "";
            if (matcher == null || !values[1].equals(patternAndFlags.get(0)) || !flags.equals(patternAndFlags.get(1))) {
                patternAndFlags = List.of(values[1], flags);
                matcher = new RegexMatcher(patternCache.apply(patternAndFlags), checkCancelled);
            }
            return matcher.apply((String) values[0], readyMatcher -> function.apply(readyMatcher, values));
        }
    }

    /**
     * Precedes {@code regexCondition} with a LIKE on the pattern's literal characters. LIKE rejects most strings many
     * times faster, and scans can use it for pruning.
     */
    private static Expression addLikePrefilter(CallBinding call, Expression regexCondition) {
        String likePattern = call.getArgumentCount() == 2
                        && call.getArgument(0) instanceof Expression.Column
                        && call.getArgument(1) instanceof Expression.Literal literal
                        && literal.value() instanceof String pattern
                ? new CompiledRegex(pattern, "").createLikePrefilter()
                : "%";
        return likePattern.matches("%+")
                ? regexCondition
                : call.bindFunction(
                        "and",
                        call.bindFunction("like", call.getArgument(0), Literals.of(likePattern)),
                        regexCondition);
    }

    private static long getGroupIndex(Object[] values) {
        return values.length > 2 ? (Long) values[2] : 0;
    }

    private static List<@Nullable Object> findAllMatches(RegexMatcher matcher, Supplier<@Nullable Object> matchGetter) {
        List<@Nullable Object> matches = new ArrayList<>();
        while (matcher.find()) {
            matches.add(matchGetter.get());
            InputSizeLimit.VALUE_ITEMS.check(matches.size());
        }
        return matches;
    }

    private static List<String> splitAtMatches(RegexMatcher matcher, String text) {
        List<String> segments = new ArrayList<>();
        int start = 0;
        while (matcher.find()) {
            if (matcher.getEnd() > matcher.getStart()
                    || (matcher.getEnd() > start && matcher.getEnd() < text.length())) {
                segments.add(text.substring(start, matcher.getStart()));
                start = matcher.getEnd();
                InputSizeLimit.VALUE_ITEMS.check(segments.size());
            }
        }
        segments.add(text.substring(start));
        return segments;
    }

    /** In the replacement, a backslash and a digit refer to a group, and {@code \&} to the entire match. */
    private static String replaceMatches(RegexMatcher matcher, Object[] values) {
        String text = (String) values[0];
        String replacement = (String) values[2];
        long start = values.length > 4 ? (Long) values[4] : 1;
        long occurrence = values.length > 5 ? (Long) values[5] : 1;
        boolean isGlobal = values.length > 5 ? occurrence == 0 : ((String) values[3]).contains("g");
        StringBuilder result = new StringBuilder();
        int copiedLength = 0;
        for (boolean isFound = RegexOccurrenceFunctions.findOccurrence(matcher, text, start, isGlobal ? 1 : occurrence);
                isFound;
                isFound = isGlobal && matcher.find()) {
            result.append(text, copiedLength, matcher.getStart());
            copiedLength = matcher.getEnd();
            for (int i = 0; i < replacement.length(); i++) {
                InputSizeLimit.VALUE_CHARACTERS.check(result.length() - (long) text.length());
                char next =
                        replacement.charAt(i) == '\\' && i + 1 < replacement.length() ? replacement.charAt(i + 1) : ' ';
                if (next >= '0' && next <= '9') {
                    result.append(Objects.toString(matcher.getGroup(replacement.charAt(++i) - '0'), ""));
                } else if (next == '&') {
                    result.append(matcher.getGroup(0));
                    i++;
                } else {
                    result.append(replacement.charAt(next == '\\' ? ++i : i));
                }
            }
        }
        return result.append(text, copiedLength, text.length()).toString();
    }

    private static String translateSimilarPattern(String pattern, String escape) {
        StringBuilder regex = new StringBuilder();
        boolean inClass = false;
        for (int i = 0; i < pattern.length(); i++) {
            String character = pattern.substring(i, i + 1);
            if (character.equals(escape) && i + 1 < pattern.length()) {
                char escaped = pattern.charAt(++i);
                regex.append(escaped < 128 ? "\\" : "").append(escaped);
            } else if (inClass && pattern.startsWith("[:", i) && pattern.indexOf(":]", i) > 0) {
                int classEndIndex = pattern.indexOf(":]", i) + 1;
                regex.append(pattern, i, classEndIndex + 1);
                i = classEndIndex;
            } else {
                inClass = character.equals("[") || (inClass && !character.equals("]"));
                regex.append(inClass ? character : translateSimilarCharacter(character));
            }
        }
        return regex.toString();
    }

    private static String translateSimilarCharacter(String character) {
        return switch (character) {
            case "%" -> ".*";
            case "_" -> ".";
            case ".", "^", "$", "\\" -> "\\" + character;
            default -> character;
        };
    }
}

package io.parquetjdbc.expression.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The location of values in a JSON document.
 *
 * @param fallback the path that is tried if this one matches nothing
 */
public record JsonPath(
        List<Step> steps, Dialect dialect, @Nullable JsonPath fallback) {
    public static final JsonPath ROOT = new JsonPath(List.of(), Dialect.DUCKDB, null);

    /** The index of {@code [#]}, the position after the last element. */
    static final long END_INDEX = Long.MAX_VALUE;

    public enum Dialect {
        /** The first of several equal keys is selected. */
        DUCKDB,
        /** The last of several equal keys is selected. */
        POSTGRESQL,
        /** Also, as in SQL/JSON's lax mode, a key applies to each element of an array, and any other value is an array of itself. */
        LAX
    }

    public sealed interface Step {}

    public enum Wildcard implements Step {
        FIELDS,
        ELEMENTS,
        /** The values at any depth. The value itself is one of them if further steps follow. */
        DESCENDANTS
    }

    /** Selects {@code key} in an object, or the zero-based {@code index} in an array. A negative index counts from the end. */
    public static final class Child implements Step {
        final @Nullable String key;
        final byte @Nullable [] keyBytes;
        final @Nullable Long index;

        private Child(@Nullable String key, @Nullable Long index) {
            this.key = key;
            this.index = index;
            keyBytes = key == null ? null : key.getBytes(UTF_8);
        }

        /** A {@code String} is a key, and a {@code Long} an index. */
        public static Child of(Object keyOrIndex) {
            return keyOrIndex instanceof Long index ? new Child(null, index) : new Child((String) keyOrIndex, null);
        }

        /** A key that is also an index if it is an integer. NULL selects nothing. */
        static Child ofKeyOrIndex(@Nullable Object value) {
            String text = value == null ? null : value.toString();
            return new Child(text, text != null && Syntax.INDEX.matcher(text).matches() ? Long.valueOf(text) : null);
        }
    }

    private static final class Syntax {
        static final Pattern INDEX = Pattern.compile("0|-?[1-9]\\d{0,8}");
        static final Pattern STEP = Pattern.compile("""
                (?x) (?<descendants> \\.\\*\\* | \\.(?=\\.) ) | (?<fields> \\.\\* ) | (?<elements> \\[\\*] )
                | \\."(?<quoted> (?:[^"\\\\]++|\\\\.)*+ )" | \\.(?<bare> [^.\\[*"]+ ) | \\['(?<bracketed> [^']* )']
                | \\[(?:\\#(?=-))?(?<index> -?\\d{1,9} )] | (?<end> \\[\\#] ) | \\[last(?:\\s*-\\s*(?<fromLast> \\d{1,9} ))?]""");
        static final Pattern NAME = Pattern.compile("(?U)\\w+");
    }

    /** Returns PostgreSQL's path of one key or one index. */
    public static JsonPath of(Child step) {
        return new JsonPath(List.of(step), Dialect.POSTGRESQL, null);
    }

    /** Returns PostgreSQL's path of {@code keys}, each of which is also an index if it is an integer. */
    public static JsonPath ofKeys(List<?> keys) {
        return new JsonPath(keys.stream().<Step>map(Child::ofKeyOrIndex).toList(), Dialect.POSTGRESQL, null);
    }

    /** Returns whether {@code text} starts like a path expression. A key such as {@code $ref} does not. */
    public static boolean isExpression(Object text) {
        return text instanceof String path && (path.equals("$") || path.startsWith("$.") || path.startsWith("$["));
    }

    /** Parses DuckDB's path argument: an index, an expression such as {@code $.a[0]}, a JSON Pointer, or else one key. */
    public static JsonPath parse(Object path) {
        List<Step> steps;
        if (path instanceof String text && text.startsWith("$")) {
            steps = parseExpression(text, false);
        } else if (path instanceof String text && (text.isEmpty() || text.startsWith("/"))) {
            steps = Stream.of(text.split("/", -1))
                    .skip(1)
                    .map(JsonPath::parsePointerToken)
                    .toList();
        } else {
            steps = List.of(Child.of(path));
        }
        return new JsonPath(steps, Dialect.DUCKDB, null);
    }

    /** Parses the right operand of an arrow: a key or an index as in PostgreSQL, or DuckDB's path where no such key exists. */
    public static JsonPath parseArrowOperand(Object operand) {
        if (isExpression(operand)) {
            return parse(operand);
        }
        JsonPath pointer = operand instanceof String text && text.startsWith("/") ? parse(text) : null;
        return new JsonPath(List.of(Child.of(operand)), Dialect.POSTGRESQL, pointer);
    }

    /** Parses an SQL/JSON path in lax mode, without filters, methods and recursion. */
    public static JsonPath parseStandard(Object path) {
        return new JsonPath(
                parseExpression(path.toString().replaceFirst("^\\s*(lax\\s+)?", ""), true), Dialect.LAX, null);
    }

    /** Returns whether the path can match several values. */
    public boolean hasWildcard() {
        for (Step step : steps) {
            if (step instanceof Wildcard) {
                return true;
            }
        }
        return false;
    }

    private static Step parsePointerToken(String token) {
        String key = token.replace("~1", "/").replace("~0", "~");
        return key.startsWith("-") ? Child.of(key) : Child.ofKeyOrIndex(key);
    }

    private static List<Step> parseExpression(String text, boolean isStandard) {
        List<Step> steps = new ArrayList<>();
        Matcher step = Syntax.STEP.matcher(text);
        boolean isValid = text.startsWith("$");
        for (int position = 1; isValid && position < text.length(); position = isValid ? step.end() : position) {
            isValid = step.region(position, text.length()).lookingAt() && (!isStandard || isStandardStep(step));
            if (isValid) {
                steps.add(createStep(step));
            }
        }
        if (!isValid) {
            throw new ParquetException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'" + text + "' is not a JSON path of names, positions and wildcards, such as $.a[0].b or $.a[*]");
        }
        return steps;
    }

    private static boolean isStandardStep(Matcher step) {
        String name = step.group("bare");
        String index = step.group("index");
        return step.group("descendants") == null
                && (name == null || Syntax.NAME.matcher(name).matches())
                && (index == null || !index.startsWith("-"));
    }

    private static Step createStep(Matcher step) {
        for (Wildcard wildcard : Wildcard.values()) {
            if (step.group(wildcard.name().toLowerCase(Locale.ROOT)) != null) {
                return wildcard;
            }
        }
        if (step.group("index") != null) {
            return Child.of(Long.valueOf(step.group("index")));
        } else if (step.group("quoted") != null) {
            return Child.of(step.group("quoted").replaceAll("\\\\([\"\\\\])", "$1"));
        } else if (step.group("bare") != null || step.group("bracketed") != null) {
            return Child.of(step.group(step.group("bare") != null ? "bare" : "bracketed"));
        } else if (step.group("end") != null) {
            return Child.of(END_INDEX);
        }
        return Child.of(step.group("fromLast") == null ? -1 : -1 - Long.parseLong(step.group("fromLast")));
    }
}

package io.parquetjdbc.expression.function.regex;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;

/** PostgreSQL's functions that select a match of a regular expression by a start position and an occurrence number. */
public final class RegexOccurrenceFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("regexp_count(text, pattern[, start][, flags])", call -> {
            boolean omitsStart =
                    call.getArgumentCount() == 3 && call.getArgumentType(2).kind() == Kind.VARCHAR;
            CallBinding fullCall = call.withArguments(
                    call.getArgument(0),
                    call.getArgument(1),
                    omitsStart ? Literals.of(1L) : call.coerceOrDefault(2, 1L),
                    call.coerceOrDefault(omitsStart ? 2 : 3, ""));
            return RegexFunctions.bindRegexFunction(
                    fullCall,
                    BIGINT,
                    3,
                    (matcher, values) -> {
                        long count = 0;
                        for (boolean isFound = findOccurrence(matcher, (String) values[0], (Long) values[2], 1);
                                isFound;
                                isFound = matcher.find()) {
                            count++;
                        }
                        return count;
                    },
                    BIGINT,
                    VARCHAR);
        });
        registry.defineFunction(
                "regexp_substr(text, pattern[, start[, n[, flags[, subexpr]]]])",
                call -> RegexFunctions.bindRegexFunction(
                        call,
                        VARCHAR,
                        4,
                        (matcher, values) -> {
                            int start = findGroupBound(matcher, values, 5, false);
                            return start < 0
                                    ? null
                                    : ((String) values[0])
                                            .substring(
                                                    start, matcher.getGroupBound(getGroup(matcher, values, 5), true));
                        },
                        BIGINT,
                        BIGINT,
                        VARCHAR,
                        BIGINT));
        registry.defineFunction(
                "regexp_instr(text, pattern[, start[, n[, endoption[, flags[, subexpr]]]]])",
                call -> RegexFunctions.bindRegexFunction(
                        call,
                        INTEGER,
                        5,
                        (matcher, values) -> {
                            long endOption = getOptional(values, 4, 0);
                            checkArgument(endOption == 0 || endOption == 1, "endoption", endOption);
                            int index = findGroupBound(matcher, values, 6, endOption == 1);
                            return index < 0 ? 0L : ((String) values[0]).codePointCount(0, index) + 1L;
                        },
                        BIGINT,
                        BIGINT,
                        BIGINT,
                        VARCHAR,
                        BIGINT));
        registry.defineFunction(
                "regexp_escape(text)",
                call -> TextBuffer.bindFormatter(call, VARCHAR, call.coerceTo(VARCHAR), arguments -> (row, output) -> {
                    BytesVector strings = (BytesVector) arguments[0];
                    for (int i = strings.starts()[row], end = i + strings.lengths()[row]; i < end; i++) {
                        byte value = strings.data()[i];
                        output.appendRepeated(
                                '\\', value > 0 && value != '_' && !Character.isLetterOrDigit(value) ? 1 : 0);
                        output.appendByte(value);
                    }
                }));
    }

    private static long getOptional(Object[] values, int index, long defaultValue) {
        return index < values.length ? (Long) values[index] : defaultValue;
    }

    /** In a pattern without groups, group 1 is the whole match. */
    private static long getGroup(RegexMatcher matcher, Object[] values, int index) {
        long group = getOptional(values, index, 0);
        checkArgument(group >= 0, "subexpr", group);
        return group == 1 && matcher.getGroupCount() == 0 ? 0 : group;
    }

    private static int findGroupBound(RegexMatcher matcher, Object[] values, int groupArgumentIndex, boolean isEnd) {
        return findOccurrence(matcher, (String) values[0], getOptional(values, 2, 1), getOptional(values, 3, 1))
                ? matcher.getGroupBound(getGroup(matcher, values, groupArgumentIndex), isEnd)
                : -1;
    }

    /** Moves {@code matcher} to match number {@code occurrence} from the position {@code start}, and returns whether there is one. */
    static boolean findOccurrence(RegexMatcher matcher, String text, long start, long occurrence) {
        checkArgument(start >= 1, "start", start);
        checkArgument(occurrence >= 1, "n", occurrence);
        boolean isFound = start == 1
                ? matcher.find()
                : start - 1 <= text.codePointCount(0, text.length())
                        && matcher.findFrom(text.offsetByCodePoints(0, (int) start - 1));
        for (long i = 1; i < occurrence && isFound; i++) {
            isFound = matcher.find();
        }
        return isFound;
    }

    private static void checkArgument(boolean isValid, String parameter, long value) {
        if (!isValid) {
            throw CallBinding.createInvalidArgumentError(
                    "The parameter " + parameter + " of a regular expression function cannot be " + value);
        }
    }
}

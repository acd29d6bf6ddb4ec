package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LittleEndianBytes;
import io.parquetjdbc.vector.LongVector;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The basic string functions. Lengths and positions are in code points, and positions are 1-based. */
public final class StringFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "length, len, char_length, character_length(text)",
                call -> call.getArgumentType(0).isNested()
                        ? call.bindFunction("cardinality", call.getArgument(0))
                        : bindLength(call, call.getArgumentType(0).kind() == Kind.VARBINARY));
        registry.defineFunction("octet_length, strlen(text)", call -> bindLength(call, true));
        registry.defineFunction(
                "bit_length(text)",
                call -> call.bindFunction(
                        "*", call.bindFunction("octet_length", call.getArgument(0)), Literals.of(8L)));
        registry.defineFunction(
                "lower, lcase(text)",
                call -> call.bindKernel(VARCHAR, call.coerceTo(VARCHAR), new CaseConversionKernel(false)));
        registry.defineFunction(
                "upper, ucase(text)",
                call -> call.bindKernel(VARCHAR, call.coerceTo(VARCHAR), new CaseConversionKernel(true)));
        registry.defineFunction("substring, substr(text, start[, length])", StringFunctions::bindSubstring);
        registry.defineOperator("||", 2, 2, StringFunctions::bindConcatenation);
        registry.defineFunction("concat(value, ...)", StringFunctions::bindNullSkippingConcatenation);
        registry.defineFunction("trim, btrim(text[, characters])", call -> bindTrim(call, true, true));
        registry.defineFunction("ltrim(text[, characters])", call -> bindTrim(call, true, false));
        registry.defineFunction("rtrim(text[, characters])", call -> bindTrim(call, false, true));
        registry.defineFunction("starts_with, prefix(text, part)", call -> bindAffixTest(call, true));
        registry.defineFunction("ends_with, suffix(text, part)", call -> bindAffixTest(call, false));
        registry.defineFunction("contains(text, part)", StringFunctions::bindContains);
    }

    private static Expression bindLength(CallBinding call, boolean inBytes) {
        Expression value =
                call.getArgumentType(0).kind() == Kind.VARBINARY ? call.getArgument(0) : call.coerceTo(0, VARCHAR);
        return call.bindKernel(INTEGER, List.of(value), (arguments, result) -> {
            BytesVector strings = (BytesVector) arguments[0];
            long[] counts = ((LongVector) result).values();
            for (int i = 0; i < result.size(); i++) {
                int length = strings.lengths()[i];
                counts[i] = inBytes ? length : Utf8.countCodePoints(strings.data(), strings.starts()[i], length);
            }
        });
    }

    /**
     * As in PostgreSQL, also accepts VARBINARY, and a string literal with a regular expression instead of the start
     * position.
     */
    private static Expression bindSubstring(CallBinding call) {
        if (call.getArgumentCount() == 2
                && call.getArgument(1) instanceof Expression.Literal literal
                && literal.value() instanceof String pattern
                && !pattern.matches("\\s*[+-]?\\d+\\s*")) {
            return call.bindFunction(
                    "element_at", call.bindFunction("regexp_match", call.getArgument(0), literal), Literals.of(1L));
        }
        boolean isBinary = call.getArgumentType(0).kind() == Kind.VARBINARY;
        DataType type = isBinary ? DataType.VARBINARY : VARCHAR;
        return call.bindKernel(
                type,
                call.coerceTo(type, BIGINT, BIGINT),
                (arguments, result) -> computeSubstrings(arguments, isBinary, result));
    }

    private static void computeSubstrings(FlatVector[] arguments, boolean isBinary, FlatVector result) {
        BytesVector strings = (BytesVector) arguments[0];
        BytesVector output = (BytesVector) result;
        output.view(strings.data());
        for (int i = 0; i < result.size(); i++) {
            if (result.isNull(i)) {
                continue;
            }
            long from =
                    Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, ((LongVector) arguments[1]).values()[i]));
            long count = arguments.length < 3 ? 1L << 40 : Math.min(1L << 40, ((LongVector) arguments[2]).values()[i]);
            if (count < 0) {
                throw new ParquetException(
                        ErrorCode.INVALID_ARGUMENT, "A substring cannot have a negative length: " + count);
            }
            int limit = strings.starts()[i] + strings.lengths()[i];
            long effectiveCount = count + Math.min(0, from - 1);
            int start = isBinary
                    ? strings.starts()[i] + Math.clamp(from - 1, 0, strings.lengths()[i])
                    : Utf8.skipCodePoints(strings.data(), strings.starts()[i], limit, from - 1);
            output.starts()[i] = start;
            output.lengths()[i] = isBinary
                    ? Math.clamp(effectiveCount, 0, limit - start)
                    : Utf8.skipCodePoints(strings.data(), start, limit, effectiveCount) - start;
        }
    }

    private static Expression bindConcatenation(CallBinding call) {
        if (call.arguments().stream().anyMatch(operand -> operand.type().kind() == Kind.ARRAY)) {
            return call.binder()
                    .bindCall(
                            "array_cat",
                            call.arguments().stream()
                                    .map(operand -> Set.of(Kind.ARRAY, Kind.NULL)
                                                    .contains(operand.type().kind())
                                            ? operand
                                            : call.bindFunction("list_value", operand))
                                    .toList());
        }
        if (call.arguments().stream().allMatch(value -> value.type().isJson() || TypeCoercion.isUntyped(value))
                && ExpressionBinder.getCommonType(call.arguments()).isJson()) {
            return call.binder().bindCall("json ||", call.arguments());
        }
        DataType type = areAllOfType(call, DataType.VARBINARY) ? DataType.VARBINARY : VARCHAR;
        List<Expression> operands = call.arguments().stream()
                .map(operand -> call.binder().bindCast(operand, type))
                .toList();
        return ExpressionBinder.createCall(
                new BoundScalarFunction(
                        FunctionId.of("||"),
                        "%s || %s",
                        type,
                        call.binder().withMemoryTracking(type, StringFunctions::concatenateStrings)),
                operands);
    }

    /** Returns whether at least one argument has {@code type} and all others have it or are untyped. */
    private static boolean areAllOfType(CallBinding call, DataType type) {
        return call.arguments().stream().anyMatch(value -> value.type().equals(type))
                && call.arguments().stream()
                        .allMatch(value -> value.type().equals(type) || TypeCoercion.isUntyped(value));
    }

    private static Expression bindNullSkippingConcatenation(CallBinding call) {
        ExpressionBinder binder = call.binder();
        if (call.arguments().stream().allMatch(value -> value.type().kind() == Kind.ARRAY)) {
            return binder.bindCall("list_concat", call.arguments());
        }
        List<Expression> operands = call.arguments().stream()
                .map(operand -> binder.bindCall("coalesce", binder.bindCast(operand, VARCHAR), Literals.of("")))
                .toList();
        return call.bindKernel(VARCHAR, operands, StringFunctions::concatenateStrings);
    }

    private static void concatenateStrings(FlatVector[] arguments, FlatVector result) {
        BytesVector joined = (BytesVector) result;
        long totalBytes = 0;
        for (FlatVector argument : arguments) {
            int[] lengths = ((BytesVector) argument).lengths();
            for (int i = 0; i < result.size(); i++) {
                totalBytes += lengths[i];
            }
        }
        joined.expectBytes(totalBytes);
        for (int i = 0; i < result.size(); i++) {
            long length = 0;
            for (FlatVector argument : arguments) {
                length += ((BytesVector) argument).lengths()[i];
            }
            int position = joined.allocateRow(i, (int) Math.min(length, Integer.MAX_VALUE));
            for (FlatVector argument : arguments) {
                BytesVector operand = (BytesVector) argument;
                LittleEndianBytes.copyForward(
                        operand.data(), operand.starts()[i], joined.data(), position, operand.lengths()[i]);
                position += operand.lengths()[i];
            }
        }
    }

    private static Expression bindTrim(CallBinding call, boolean leading, boolean trailing) {
        if (call.getArgumentCount() == 1) {
            return call.bindKernel(
                    VARCHAR,
                    call.coerceTo(VARCHAR),
                    (arguments, result) ->
                            trimSpaces((BytesVector) arguments[0], leading, trailing, (BytesVector) result));
        }
        return call.bindRowLoop(VARCHAR, call.coerceTo(VARCHAR, VARCHAR), (arguments, result) -> {
            BytesVector strings = (BytesVector) arguments[0];
            BytesVector output = (BytesVector) result;
            byte[] data = strings.data();
            IntFunction<BitSet> characterSetCache = RowWiseKernel.memoizeByRow(
                    row -> ((BytesVector) arguments[1])
                            .string(row)
                            .codePoints()
                            .collect(BitSet::new, BitSet::set, BitSet::or),
                    arguments[1]);
            output.view(data);
            return row -> {
                BitSet characters = characterSetCache.apply(row);
                int start = strings.starts()[row];
                int end = start + strings.lengths()[row];
                while (leading
                        && start < end
                        && characters.get(Utf8.decode(data, start, Utf8.findNext(data, start, end)))) {
                    start = Utf8.findNext(data, start, end);
                }
                while (trailing
                        && start < end
                        && characters.get(Utf8.decode(data, Utf8.findPrevious(data, start, end), end))) {
                    end = Utf8.findPrevious(data, start, end);
                }
                output.starts()[row] = start;
                output.lengths()[row] = end - start;
            };
        });
    }

    private static void trimSpaces(BytesVector strings, boolean leading, boolean trailing, BytesVector result) {
        byte[] data = strings.data();
        result.view(data);
        for (int i = 0; i < result.size(); i++) {
            int start = strings.starts()[i];
            int end = start + strings.lengths()[i];
            while (leading && start < end && data[start] == ' ') {
                start++;
            }
            while (trailing && start < end && data[end - 1] == ' ') {
                end--;
            }
            result.starts()[i] = start;
            result.lengths()[i] = end - start;
        }
    }

    private static Expression bindContains(CallBinding call) {
        if (call.getArgumentType(0).isNested()) {
            return call.binder()
                    .bindCall(
                            call.getArgumentType(0).kind() == Kind.MAP ? "map_contains" : "list_contains",
                            call.arguments());
        }
        return bindAsLike(
                call,
                "%",
                "%",
                () -> call.bindFunction(
                        ">", call.bindFunction("strpos", call.getArgument(0), call.getArgument(1)), Literals.of(0L)));
    }

    private static Expression bindAffixTest(CallBinding call, boolean isPrefix) {
        return bindAsLike(
                call,
                isPrefix ? "" : "%",
                isPrefix ? "%" : "",
                () -> call.bindFunction(
                        "=",
                        call.bindFunction(
                                isPrefix ? "left" : "right",
                                call.getArgument(0),
                                call.bindFunction("length", call.getArgument(1))),
                        call.getArgument(1)));
    }

    /**
     * Binds a test for a constant substring as LIKE, which is vectorized and allows pruning. Uses {@code fallback} for
     * a non-constant substring.
     */
    private static Expression bindAsLike(
            CallBinding call, String patternPrefix, String patternSuffix, Supplier<Expression> fallback) {
        List<Expression> arguments = call.coerceTo(VARCHAR, VARCHAR);
        if (arguments.get(1) instanceof Expression.Literal literal && literal.value() instanceof String substring) {
            return call.bindFunction(
                    "like",
                    arguments.get(0),
                    Literals.of(patternPrefix + LikePattern.escapeWildcards(substring) + patternSuffix));
        }
        return fallback.get();
    }
}

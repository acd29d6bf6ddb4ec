package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.INTEGER;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** The functions that map the characters of a string. */
public final class StringTransformFunctions implements FunctionGroup {
    private static final int ASCII_SIZE = 128;
    private static final int DELETED = -1;

    /** The replacement of each code point, or {@link #DELETED}. The first occurrence in {@code from} counts. */
    @SuppressWarnings("ArrayRecordComponent")
    private record TranslationTable(int[] asciiReplacements, Map<Integer, Integer> otherReplacements) {
        static TranslationTable of(CodePoints from, CodePoints to) {
            TranslationTable table = new TranslationTable(new int[ASCII_SIZE], new HashMap<>());
            Arrays.setAll(table.asciiReplacements, codePoint -> codePoint);
            for (int i = from.length - 1; i >= 0; i--) {
                int replacement = i < to.length ? to.values[i] : DELETED;
                if (from.values[i] < ASCII_SIZE) {
                    table.asciiReplacements[from.values[i]] = replacement;
                } else {
                    table.otherReplacements.put(from.values[i], replacement);
                }
            }
            return table;
        }

        int translate(int codePoint) {
            return codePoint < ASCII_SIZE
                    ? asciiReplacements[codePoint]
                    : otherReplacements.getOrDefault(codePoint, codePoint);
        }
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("translate(text, from, to)", StringTransformFunctions::bindTranslate);
        registry.defineFunction(
                "reverse(text)",
                call -> call.bindRowLoop(
                        VARCHAR,
                        call.coerceTo(VARCHAR),
                        (arguments, result) ->
                                row -> writeReversed((BytesVector) arguments[0], row, (BytesVector) result)));
        registry.defineFunction(
                "initcap(text)",
                call -> TextBuffer.bindFormatter(
                        call,
                        VARCHAR,
                        call.coerceTo(VARCHAR),
                        arguments -> (row, output) -> appendCapitalized((BytesVector) arguments[0], row, output)));
        registry.defineFunction("ascii, unicode, ord(text)", StringTransformFunctions::bindFirstCodePoint);
        registry.defineFunction(
                "chr, char(code)",
                call -> TextBuffer.bindFormatter(
                        call,
                        VARCHAR,
                        call.coerceTo(BIGINT),
                        arguments -> (row, output) ->
                                output.appendCodePoint(checkCodePoint(((LongVector) arguments[0]).values()[row]))));
    }

    private static Expression bindTranslate(CallBinding call) {
        return TextBuffer.bindFormatter(call, VARCHAR, call.coerceTo(VARCHAR, VARCHAR, VARCHAR), arguments -> {
            BytesVector strings = (BytesVector) arguments[0];
            IntFunction<TranslationTable> tableCache = RowWiseKernel.memoizeByRow(
                    row -> TranslationTable.of(
                            new CodePoints().load(arguments[1], row), new CodePoints().load(arguments[2], row)),
                    arguments[1],
                    arguments[2]);
            return (row, output) -> {
                TranslationTable table = tableCache.apply(row);
                for (int position = strings.starts()[row], end = position + strings.lengths()[row], next;
                        position < end;
                        position = next) {
                    next = Utf8.findNext(strings.data(), position, end);
                    int replacement = table.translate(Utf8.decode(strings.data(), position, next));
                    if (replacement != DELETED) {
                        output.appendCodePoint(replacement);
                    }
                }
            };
        });
    }

    private static void writeReversed(BytesVector strings, int row, BytesVector result) {
        byte[] data = strings.data();
        int end = strings.starts()[row] + strings.lengths()[row];
        int outputStart = result.allocateRow(row, strings.lengths()[row]);
        byte[] output = result.data();
        for (int position = strings.starts()[row], next; position < end; position = next) {
            if (data[position] >= 0) {
                next = position + 1;
                output[outputStart + end - next] = data[position];
            } else {
                next = Utf8.findNext(data, position, end);
                System.arraycopy(data, position, output, outputStart + end - next, next - position);
            }
        }
    }

    private static void appendCapitalized(BytesVector strings, int row, TextBuffer output) {
        boolean isInWord = false;
        for (int position = strings.starts()[row], end = position + strings.lengths()[row], next;
                position < end;
                position = next) {
            next = Utf8.findNext(strings.data(), position, end);
            int codePoint = Utf8.decode(strings.data(), position, next);
            output.appendCodePoint(isInWord ? Character.toLowerCase(codePoint) : Character.toUpperCase(codePoint));
            isInWord = Character.isLetterOrDigit(codePoint);
        }
    }

    private static Expression bindFirstCodePoint(CallBinding call) {
        long emptyStringResult = call.name().equals("ascii") ? 0 : -1;
        return call.bindKernel(INTEGER, call.coerceTo(VARCHAR), (arguments, result) -> {
            BytesVector strings = (BytesVector) arguments[0];
            for (int row = 0; row < result.size(); row++) {
                int start = strings.starts()[row];
                int end = start + strings.lengths()[row];
                ((LongVector) result).values()[row] = start == end
                        ? emptyStringResult
                        : Utf8.decode(strings.data(), start, Utf8.findNext(strings.data(), start, end));
            }
        });
    }

    private static int checkCodePoint(long code) {
        if (code < 0
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw CallBinding.createInvalidArgumentError(code + " is not the code point of a Unicode character");
        }
        return (int) code;
    }
}

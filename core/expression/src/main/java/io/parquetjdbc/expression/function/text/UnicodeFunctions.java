package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.LongVector;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Unicode normalization, and the functions that count grapheme clusters: what a reader sees as one character. */
public final class UnicodeFunctions implements FunctionGroup {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");
    private static final Pattern GRAPHEME = Pattern.compile("\\X");

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "strip_accents(text)",
                call -> bindNonAsciiMapping(
                        call,
                        text -> Normalizer.normalize(
                                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
                                        .replaceAll(""),
                                Normalizer.Form.NFC)));
        registry.defineFunction("normalize, nfc_normalize(text[, form])", call -> {
            String form = call.getArgumentCount() == 1
                    ? "NFC"
                    : String.valueOf(call.getConstantArgument(1, VARCHAR)).toUpperCase(Locale.ROOT);
            if (!form.matches("NFK?[CD]")) {
                throw CallBinding.createInvalidArgumentError(
                        "The normal form must be 'NFC', 'NFD', 'NFKC' or 'NFKD', not '" + form + "'");
            }
            return bindNonAsciiMapping(
                    call.withName("normalize " + form),
                    text -> Normalizer.normalize(text, Normalizer.Form.valueOf(form)));
        });
        registry.defineFunction(
                "length_grapheme(text)",
                call -> call.bindRowLoop(BIGINT, call.coerceTo(VARCHAR), (arguments, result) -> row -> {
                    BytesVector strings = (BytesVector) arguments[0];
                    ((LongVector) result).values()[row] = hasOnlyByteGraphemes(strings, row)
                            ? strings.lengths()[row]
                            : GRAPHEME.matcher(strings.string(row)).results().count();
                }));
        registry.defineFunction(
                "left_grapheme(text, count)",
                call -> bindGraphemeRange(
                        call, (length, count, _) -> new GraphemeRange(0, count < 0 ? length + count : count)));
        registry.defineFunction(
                "right_grapheme(text, count)",
                call -> bindGraphemeRange(
                        call, (length, count, _) -> new GraphemeRange(count < 0 ? -count : length - count, length)));
        registry.defineFunction(
                "substring_grapheme(text, start[, length])",
                call -> bindGraphemeRange(call, (length, start, count) -> {
                    long index = start < 0 ? length + start : start - 1;
                    return new GraphemeRange(Math.min(index, index + count), Math.max(index, index + count));
                }));
    }

    /** {@code mapping} must not change an ASCII string. */
    private static Expression bindNonAsciiMapping(CallBinding call, UnaryOperator<String> mapping) {
        return TextBuffer.bindFormatter(
                call, VARCHAR, List.of(call.coerceTo(0, VARCHAR)), arguments -> (row, output) -> {
                    BytesVector strings = (BytesVector) arguments[0];
                    if (Utf8.isAscii(strings.data(), strings.starts()[row], strings.lengths()[row])) {
                        output.append(strings, row);
                    } else {
                        output.append(mapping.apply(strings.string(row)));
                    }
                });
    }

    /** Returns whether the string is ASCII without a carriage return, which joins a following line feed. */
    private static boolean hasOnlyByteGraphemes(BytesVector strings, int row) {
        for (int i = strings.starts()[row], end = i + strings.lengths()[row]; i < end; i++) {
            if (strings.data()[i] < 0 || strings.data()[i] == '\r') {
                return false;
            }
        }
        return true;
    }

    /** The 0-based indexes of grapheme clusters from {@code from} up to {@code to}, which may lie outside the string. */
    private record GraphemeRange(long from, long to) {}

    private interface RangeSelector {
        GraphemeRange selectRange(long length, long first, long second);
    }

    private static Expression bindGraphemeRange(CallBinding call, RangeSelector selector) {
        List<Expression> operands =
                List.of(call.coerceTo(0, VARCHAR), call.coerceTo(1, BIGINT), call.coerceOrDefault(2, 1L << 40));
        return TextBuffer.bindFormatter(call, VARCHAR, operands, arguments -> (row, output) -> {
            BytesVector strings = (BytesVector) arguments[0];
            String text = hasOnlyByteGraphemes(strings, row) ? null : strings.string(row);
            int[] ends = text == null
                    ? new int[0]
                    : GRAPHEME.matcher(text)
                            .results()
                            .mapToInt(match -> match.end())
                            .toArray();
            int length = text == null ? strings.lengths()[row] : ends.length;
            GraphemeRange range =
                    selector.selectRange(length, getClamped(arguments[1], row), getClamped(arguments[2], row));
            int from = Math.clamp(range.from(), 0, length);
            int to = Math.clamp(range.to(), from, length);
            if (text == null) {
                output.append(strings.data(), strings.starts()[row] + from, to - from);
            } else if (from < to) {
                output.append(text.substring(from == 0 ? 0 : ends[from - 1], ends[to - 1]));
            }
        });
    }

    private static long getClamped(FlatVector numbers, int row) {
        return Math.clamp(((LongVector) numbers).values()[row], -(1L << 40), 1L << 40);
    }
}

package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BIGINT;
import static io.parquetjdbc.type.DataType.VARBINARY;
import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.build.AllowInlining;
import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.expression.function.Utf8;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;

/** The functions that cut, pad and repeat strings. */
public final class StringPaddingFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction("left(text, count)", call -> bindEnd(call, true));
        registry.defineFunction("right(text, count)", call -> bindEnd(call, false));
        registry.defineFunction("lpad(text, length[, fill])", call -> bindPadding(call, true));
        registry.defineFunction("rpad(text, length[, fill])", call -> bindPadding(call, false));
        registry.defineFunction("repeat(text or list, count)", StringPaddingFunctions::bindRepeat);
        registry.defineFunction(
                "space(count)", call -> call.bindFunction("repeat", Literals.of(" "), call.getArgument(0)));
        registry.defineFunction("overlay(text, replacement, start[, count])", StringPaddingFunctions::bindOverlay);
        registry.defineFunction(
                "concat_ws(separator, value, ...)",
                call -> call.bindFunction(
                        "array_to_string",
                        call.binder()
                                .bindCall(
                                        "list_value",
                                        call.arguments().stream()
                                                .skip(1)
                                                .map(value -> call.binder().bindCast(value, VARCHAR))
                                                .toList()),
                        call.getArgument(0)));
    }

    /** A negative count says how many characters to omit from the other end. */
    private static Expression bindEnd(CallBinding call, boolean isLeft) {
        return call.bindKernel(VARCHAR, call.coerceTo(VARCHAR, BIGINT), (arguments, result) -> {
            BytesVector strings = (BytesVector) arguments[0];
            BytesVector output = (BytesVector) result;
            byte[] data = strings.data();
            output.view(data);
            for (int row = 0; row < output.size(); row++) {
                int start = strings.starts()[row];
                int end = start + strings.lengths()[row];
                long count = ((LongVector) arguments[1]).values()[row];
                long magnitude = Math.abs(Math.max(count, -Long.MAX_VALUE));
                int cut = isLeft == (count >= 0)
                        ? Utf8.skipCodePoints(data, start, end, magnitude)
                        : Utf8.skipCodePointsBackward(data, start, end, magnitude);
                output.starts()[row] = isLeft ? start : cut;
                output.lengths()[row] = isLeft ? cut - start : end - cut;
            }
        });
    }

    private static Expression bindPadding(CallBinding call, boolean padsLeft) {
        List<Expression> operands =
                List.of(call.coerceTo(0, VARCHAR), call.coerceTo(1, BIGINT), call.coerceOrDefault(2, " "));
        return TextBuffer.bindFormatter(call, VARCHAR, operands, arguments -> (row, output) -> {
            BytesVector strings = (BytesVector) arguments[0];
            int start = strings.starts()[row];
            long length = Math.max(0, ((LongVector) arguments[1]).values()[row]);
            int byteCount = Utf8.skipCodePoints(strings.data(), start, start + strings.lengths()[row], length) - start;
            long paddingLength = length - Utf8.countCodePoints(strings.data(), start, byteCount);
            appendFill((BytesVector) arguments[2], row, padsLeft ? paddingLength : 0, output);
            output.append(strings.data(), start, byteCount);
            appendFill((BytesVector) arguments[2], row, padsLeft ? 0 : paddingLength, output);
        });
    }

    /** Appends {@code count} characters of the row's fill, which repeats, or nothing if that is empty. */
    @AllowInlining
    private static void appendFill(BytesVector fills, int row, long count, TextBuffer output) {
        byte[] data = fills.data();
        int start = fills.starts()[row];
        int end = start + fills.lengths()[row];
        InputSizeLimit.VALUE_CHARACTERS.check(start == end ? 0 : count);
        for (int i = 0, position = start; i < count && start < end; i++) {
            int next = Utf8.findNext(data, position, end);
            output.appendCodePoint(Utf8.decode(data, position, next));
            position = next == end ? start : next;
        }
    }

    private static Expression bindRepeat(CallBinding call) {
        if (call.getArgumentType(0).kind() == Kind.ARRAY) {
            Expression count = call.bindFunction("greatest", call.coerceTo(1, BIGINT), Literals.of(0L));
            return call.binder()
                    .bindValueIf(
                            call.bindFunction(
                                    "and",
                                    call.bindFunction("is not null", call.getArgument(0)),
                                    call.bindFunction("is not null", call.getArgument(1))),
                            call.bindFunction(
                                    "flatten",
                                    call.bindFunction(
                                            "list_resize",
                                            call.bindFunction("list_value"),
                                            count,
                                            call.getArgument(0))));
        }
        DataType type = call.getArgumentType(0).kind() == Kind.VARBINARY ? VARBINARY : VARCHAR;
        return call.bindRowLoop(type, call.coerceTo(type, BIGINT), (arguments, result) -> row -> {
            BytesVector strings = (BytesVector) arguments[0];
            BytesVector output = (BytesVector) result;
            int start = strings.starts()[row];
            int length = strings.lengths()[row];
            long count = length == 0 ? 0 : Math.clamp(((LongVector) arguments[1]).values()[row], 0, Integer.MAX_VALUE);
            InputSizeLimit.VALUE_CHARACTERS.check(
                    Math.max(1, Utf8.countCodePoints(strings.data(), start, length)) * count);
            int position = output.allocateRow(row, Math.toIntExact(length * count));
            for (int i = 0; i < count; i++) {
                System.arraycopy(strings.data(), start, output.data(), position + i * length, length);
            }
        });
    }

    private static Expression bindOverlay(CallBinding call) {
        Expression text = call.getArgument(0);
        Expression start = call.getArgument(2);
        Expression count =
                call.getArgumentCount() == 4 ? call.getArgument(3) : call.bindFunction("length", call.getArgument(1));
        Expression head =
                call.bindFunction("substring", text, Literals.of(1L), call.bindFunction("-", start, Literals.of(1L)));
        Expression tail = call.bindFunction("substring", text, call.bindFunction("+", start, count));
        return call.bindFunction("||", call.bindFunction("||", head, call.getArgument(1)), tail);
    }
}

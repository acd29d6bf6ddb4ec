package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.error.InputSizeLimit;
import io.parquetjdbc.expression.BoundScalarFunction.Trait;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.TextBuffer;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.FlatVector;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A parsed template of {@code printf} or {@code format}. Argument 0 is the template's text.
 *
 * @param isStrict whether a NULL argument makes the result NULL
 */
record FormatTemplate(List<Segment> segments, boolean isStrict) {
    /** Literal text, followed by the argument at {@code argumentIndex} unless {@code format} is null. */
    @SuppressWarnings("ArrayRecordComponent")
    record Segment(
            byte[] literal, int argumentIndex, @Nullable FieldFormat format) {
        static Segment of(CharSequence literal, int argumentIndex, @Nullable FieldFormat format) {
            return new Segment(literal.toString().getBytes(UTF_8), argumentIndex, format);
        }
    }

    /** Binds a call whose first operand is a template. {@code factory} returns the template of each row of a batch. */
    static Expression bind(
            CallBinding call,
            List<Expression> operands,
            Function<FlatVector[], IntFunction<FormatTemplate>> factory,
            boolean isAlwaysStrict) {
        List<DataType> types = Expression.getTypes(operands);
        return call.bindRowLoop(
                VARCHAR,
                operands,
                (arguments, result) -> {
                    for (int i = 0; i < (isAlwaysStrict ? arguments.length : 1); i++) {
                        result.addNulls(arguments[i]);
                    }
                    IntFunction<FormatTemplate> templates = factory.apply(arguments);
                    TextBuffer output = new TextBuffer();
                    return row -> templates.apply(row).write(arguments, types, row, output, (BytesVector) result);
                },
                Trait.TAKES_NULLS);
    }

    private void write(FlatVector[] arguments, List<DataType> types, int row, TextBuffer output, BytesVector result) {
        for (int i = 1; isStrict && i < arguments.length; i++) {
            if (arguments[i].isNull(row)) {
                result.writableNulls()[row] = 1;
                return;
            }
        }
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            output.append(segment.literal(), 0, segment.literal().length);
            if (segment.format() != null) {
                segment.format()
                        .append(types.get(segment.argumentIndex()), arguments[segment.argumentIndex()], row, output);
                InputSizeLimit.VALUE_CHARACTERS.check(output.getLength());
            }
        }
        output.moveTo(result, row);
    }
}

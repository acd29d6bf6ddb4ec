package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The function {@code printf}, with C's specifiers and the flag {@code ,} for thousands. */
final class Printf {
    private static final Pattern SPECIFIER = Pattern.compile(
            "%(?:(\\d{1,4})\\$)?([-+ ,0#]*+)(\\*|\\d*+)(?:\\.(\\*|\\d*+))?(?:hh?|ll?|[Ljzt])?(.?)", Pattern.DOTALL);
    private static final Pattern FIELD_SIZE = Pattern.compile("(-?\\d{1,4})?");

    private final String format;
    private final int argumentCount;
    private final IntFunction<String> argumentGetter;
    private int lastIndex;

    /** {@code argumentGetter} supplies a width or precision that is written as {@code *}. */
    private Printf(String format, int argumentCount, IntFunction<String> argumentGetter) {
        this.format = format;
        this.argumentCount = argumentCount;
        this.argumentGetter = argumentGetter;
    }

    static Expression bind(CallBinding call) {
        List<Expression> operands = new ArrayList<>();
        for (Expression value : call.arguments()) {
            boolean keepsType = !operands.isEmpty()
                    && (value.type().isNumber() || value.type().kind() == Kind.BOOLEAN);
            operands.add(keepsType ? value : call.binder().bindCast(value, VARCHAR));
        }
        boolean isConstant = operands.getFirst() instanceof Literal literal
                && !String.valueOf(literal.value()).contains("*");
        return FormatTemplate.bind(
                call,
                operands,
                arguments -> {
                    IntFunction<FormatTemplate> parser = row -> new Printf(
                                    ((BytesVector) arguments[0]).string(row),
                                    arguments.length,
                                    index -> String.valueOf(
                                            Values.get(operands.get(index).type(), arguments[index], row)))
                            .parse();
                    return isConstant ? RowWiseKernel.memoizeByRow(parser, arguments[0]) : parser;
                },
                true);
    }

    private FormatTemplate parse() {
        List<FormatTemplate.Segment> segments = new ArrayList<>();
        int position = 0;
        for (Matcher specifier = SPECIFIER.matcher(format); specifier.find(); position = specifier.end()) {
            String literal = format.substring(position, specifier.start());
            int width = parseFieldSize(specifier.group(3));
            int precision = specifier.group(4) == null ? -1 : parseFieldSize(specifier.group(4));
            char conversion =
                    specifier.group(5).isEmpty() ? ' ' : specifier.group(5).charAt(0);
            if (conversion == '%') {
                segments.add(FormatTemplate.Segment.of(literal + "%", 0, null));
                continue;
            }
            String flags = specifier.group(2);
            FieldFormat.Layout layout =
                    new FieldFormat.Layout(Math.abs(width), width < 0 || flags.contains("-") ? '<' : '>', ' ');
            int index = checkIndex(specifier.group(1) == null ? ++lastIndex : Integer.parseInt(specifier.group(1)));
            segments.add(FormatTemplate.Segment.of(
                    literal,
                    index,
                    new FieldFormat(flags, layout, flags.contains(",") ? "," : "", precision, conversion)));
        }
        segments.add(FormatTemplate.Segment.of(format.substring(position), 0, null));
        return new FormatTemplate(segments, true);
    }

    private int parseFieldSize(String text) {
        String digits = text.equals("*") ? argumentGetter.apply(checkIndex(++lastIndex)) : text;
        if (!FIELD_SIZE.matcher(digits).matches()) {
            throw CallBinding.createInvalidArgumentError(
                    "The width or precision '" + digits + "' is too wide, or is not an integer");
        }
        return digits.isEmpty() ? 0 : Integer.parseInt(digits);
    }

    private int checkIndex(int index) {
        if (index < 1 || index >= argumentCount) {
            throw CallBinding.createInvalidArgumentError(
                    "The format '" + format + "' refers to value " + index + " of " + (argumentCount - 1));
        }
        return index;
    }
}

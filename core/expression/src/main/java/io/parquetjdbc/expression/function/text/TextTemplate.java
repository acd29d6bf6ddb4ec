package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.VARCHAR;

import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The function {@code format}. A template with a specifier such as {@code %s} is PostgreSQL's, and one with only braces is DuckDB's. */
final class TextTemplate {
    private static final Pattern POSTGRES_TOKEN =
            Pattern.compile("%%|%(?:(?<position>[1-9]\\d{0,3})\\$)?(?<left>-)?(?<width>\\d{1,4})?(?<type>[sLI])|%");
    private static final Pattern BRACE_TOKEN =
            Pattern.compile("\\{\\{|}}|\\{(?<position>\\d{0,4})(?::(?<specifier>[^}]*+))?}");
    private static final Pattern BRACE_SPECIFIER = Pattern.compile(
            "(?s)(?:(?<fill>.)?(?<alignment>[<^>]))?(?<flags>[-+ ]?#?0?)(?<width>\\d{1,4})?(?:(?<group>[,_'])|t(?<customGroup>.))?"
                    + "(?:\\.(?<precision>\\d{1,4}))?(?<type>[sdcboxXfFeEgG])?");

    private final String template;
    private final int argumentCount;
    private int nextIndex = 1;

    private TextTemplate(String template, int argumentCount) {
        this.template = template;
        this.argumentCount = argumentCount;
    }

    static Expression bind(CallBinding call) {
        List<Expression> operands = new ArrayList<>();
        for (Expression value : call.arguments()) {
            operands.add(
                    !operands.isEmpty() && value.type().isNumber()
                            ? value
                            : call.binder().bindCast(value, VARCHAR));
        }
        return FormatTemplate.bind(
                call,
                operands,
                arguments -> RowWiseKernel.memoizeByRow(
                        row -> new TextTemplate(((BytesVector) arguments[0]).string(row), arguments.length).parse(),
                        arguments[0]),
                false);
    }

    private FormatTemplate parse() {
        boolean isPostgres = !template.contains("{")
                || POSTGRES_TOKEN.matcher(template).results().anyMatch(token -> token.group("type") != null);
        List<FormatTemplate.Segment> segments = new ArrayList<>();
        int position = 0;
        for (Matcher token = (isPostgres ? POSTGRES_TOKEN : BRACE_TOKEN).matcher(template);
                token.find();
                position = token.end()) {
            String literal = template.substring(position, token.start());
            if (Set.of("%%", "{{", "}}").contains(token.group())) {
                segments.add(FormatTemplate.Segment.of(literal + token.group().charAt(0), 0, null));
            } else {
                FieldFormat format = isPostgres
                        ? parsePostgresSpecifier(token)
                        : parseBraceSpecifier(Objects.toString(token.group("specifier"), ""));
                String number = Objects.toString(token.group("position"), "");
                int index = number.isEmpty() ? nextIndex : Integer.parseInt(number) + (isPostgres ? 0 : 1);
                segments.add(FormatTemplate.Segment.of(literal, consumeArgument(index), format));
            }
        }
        segments.add(FormatTemplate.Segment.of(template.substring(position), 0, null));
        return new FormatTemplate(segments, !isPostgres);
    }

    private FieldFormat parsePostgresSpecifier(Matcher token) {
        char conversion = switch (token.group("type")) {
            case null ->
                throw CallBinding.createInvalidArgumentError("format supports only %s, %L, %I and %% in '" + template
                        + "'; use printf for other specifiers");
            case "L" -> FieldFormat.QUOTED_LITERAL;
            case "I" -> FieldFormat.QUOTED_IDENTIFIER;
            default -> 's';
        };
        FieldFormat.Layout layout = new FieldFormat.Layout(
                parseNumber(token.group("width"), 0), token.group("left") == null ? '>' : '<', ' ');
        return new FieldFormat("", layout, "", -1, conversion);
    }

    private FieldFormat parseBraceSpecifier(String text) {
        Matcher specifier = BRACE_SPECIFIER.matcher(text);
        if (!specifier.matches()) {
            throw CallBinding.createInvalidArgumentError("The specifier {:" + text + "} in '" + template
                    + "' is not of the form {:[[fill]align][sign][#][0][width][,][.precision][type]}");
        }
        FieldFormat.Layout layout = new FieldFormat.Layout(
                parseNumber(specifier.group("width"), 0),
                getCharacterOrDefault(specifier.group("alignment")),
                Objects.toString(specifier.group("fill"), " ").codePointAt(0));
        return new FieldFormat(
                specifier.group("flags") + FieldFormat.SIGNED_FLAG,
                layout,
                Objects.toString(specifier.group("group"), Objects.toString(specifier.group("customGroup"), "")),
                parseNumber(specifier.group("precision"), -1),
                getCharacterOrDefault(specifier.group("type")));
    }

    private static char getCharacterOrDefault(@Nullable String text) {
        return text == null ? FieldFormat.BY_TYPE : text.charAt(0);
    }

    private static int parseNumber(@Nullable String digits, int defaultValue) {
        return digits == null ? defaultValue : Integer.parseInt(digits);
    }

    private int consumeArgument(int index) {
        if (index >= argumentCount) {
            throw CallBinding.createInvalidArgumentError(
                    "format needs " + index + " values for '" + template + "', and has " + (argumentCount - 1));
        }
        nextIndex = index + 1;
        return index;
    }
}

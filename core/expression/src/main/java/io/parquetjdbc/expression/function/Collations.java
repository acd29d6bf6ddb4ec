package io.parquetjdbc.expression.function;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.TextCollation;
import io.parquetjdbc.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Binds the calls and casts that involve a string with a {@link TextCollation}. The collation is part of the string's type,
 * so grouping, DISTINCT and set operations get it from the vectors, while comparisons and sorts use the strings' keys.
 */
final class Collations {
    private Collations() {}

    /** Binds {@code text COLLATE name}, where {@code name} is one or more names that are joined by dots. */
    static Expression bindCollate(CallBinding call) {
        Expression text = call.coerceTo(0, DataType.VARCHAR);
        String name = String.valueOf(call.getConstantArgument(1, DataType.VARCHAR));
        TextCollation collation = null;
        for (String component : name.toLowerCase(Locale.ROOT).split("\\.", -1)) {
            collation = switch (component) {
                case "nocase" -> TextCollation.combine(collation, TextCollation.NOCASE);
                case "noaccent" -> TextCollation.combine(collation, TextCollation.NOACCENT);
                case "binary", "c", "default", "pg_catalog", "posix", "ucs_basic" -> collation;
                default ->
                    throw ParquetException.unsupported("The collation " + name
                            + " is not supported; use NOCASE, NOACCENT, NOCASE.NOACCENT or \"C\"");
            };
        }
        return changeCollation(text, collation);
    }

    /** Binds a call of which at least one argument is a collated string. */
    static Expression bindCall(CallBinding call) {
        TextCollation collation = null;
        boolean hasOnlyStrings = true;
        for (Expression argument : call.arguments()) {
            collation = TextCollation.combine(collation, argument.type().collation());
            hasOnlyStrings &=
                    argument.type().kind() == Kind.VARCHAR || argument.type().kind() == Kind.NULL;
        }
        if (hasOnlyStrings && comparesArguments(call.name())) {
            List<Expression> keys = new ArrayList<>();
            for (Expression argument : call.arguments()) {
                keys.add(bindKey(call.binder().bindCast(argument, DataType.VARCHAR), requireNonNull(collation)));
            }
            return call.binder().bindCall(call.name(), keys);
        }
        Expression result = FunctionRegistry.INSTANCE.bind(call);
        // As in PostgreSQL, a string that is computed from a collated string has its collation.
        return result.type().equals(DataType.VARCHAR) ? changeCollation(result, collation) : result;
    }

    /** Whether the result of the function depends only on where its arguments match. */
    private static boolean comparesArguments(String name) {
        return switch (name) {
            case "=",
                    "<>",
                    "<",
                    "<=",
                    ">",
                    ">=",
                    "in",
                    "between",
                    "is distinct from",
                    "is not distinct from",
                    "like",
                    "ilike",
                    "glob",
                    "contains",
                    "starts_with",
                    "prefix",
                    "ends_with",
                    "suffix",
                    "instr",
                    "strpos",
                    "locate" -> true;
            default -> false;
        };
    }

    /** Returns the string whose code point order is the order of {@code text} in {@code collation}. */
    static Expression bindKey(Expression text, TextCollation collation) {
        Kernel kernel = (arguments, result) -> {
            for (int row = 0; row < result.size(); row++) {
                if (!result.isNull(row)) {
                    collation.writeKey((BytesVector) arguments[0], row, (BytesVector) result);
                }
            }
        };
        return ExpressionBinder.createCall(
                new BoundScalarFunction(
                        FunctionId.of("collation key", collation), collation + "_KEY(%s)", DataType.VARCHAR, kernel),
                changeCollation(text, null));
    }

    /** Returns the string {@code text} with {@code collation}, which is null for code point order. */
    static Expression changeCollation(Expression text, @Nullable TextCollation collation) {
        DataType type = DataType.varchar(collation);
        if (text.type().equals(type)) {
            return text;
        } else if (text instanceof Expression.Call call
                && call.function().id().name().equals("collate")) {
            return changeCollation(call.arguments().getFirst(), collation);
        }
        Kernel kernel =
                (arguments, result) -> CastKernels.viewStrings((BytesVector) arguments[0], (BytesVector) result);
        String displayFormat =
                "%s COLLATE " + (collation == null ? "\"C\"" : collation.name().replace('_', '.'));
        return ExpressionBinder.createCall(
                new BoundScalarFunction(FunctionId.of("collate"), displayFormat, type, kernel), text);
    }
}

package io.parquetjdbc.expression.function.text;

import static io.parquetjdbc.type.DataType.BOOLEAN;
import static io.parquetjdbc.type.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ConditionalFunctions;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.RowWiseKernel;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.LongVector;
import java.util.List;

/** LIKE and ILIKE. A constant prefix becomes a range predicate, which scans can use for pruning. */
public final class LikeFunctions implements FunctionGroup {
    /** The default of PostgreSQL, H2 and JDBC metadata patterns. */
    private static final String DEFAULT_ESCAPE = "\\";

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineOperator("like", 2, 3, LikeFunctions::bindLike);
        registry.defineOperator("ilike", 2, 3, call -> {
            List<Expression> lowerCaseArguments = call.coerceTo(VARCHAR, VARCHAR, VARCHAR).stream()
                    .map(input -> call.binder().bindCall("lower", input))
                    .toList();
            return call.binder().bindCall("like", lowerCaseArguments);
        });
    }

    private static Expression bindLike(CallBinding call) {
        Expression input = call.coerceTo(0, VARCHAR);
        Expression pattern = call.coerceTo(1, VARCHAR);
        String escape = call.getArgumentCount() == 3 ? (String) call.getConstantArgument(2, VARCHAR) : DEFAULT_ESCAPE;
        if (escape == null) {
            return new Expression.Literal(null, BOOLEAN);
        }
        String escapeClause = call.getArgumentCount() == 3
                ? " ESCAPE " + ExpressionFormatter.escapeFormat(ExpressionFormatter.format(Literals.of(escape)))
                : "";
        if (!(pattern instanceof Expression.Literal literal && literal.value() instanceof String constant)) {
            Kernel kernel = RowWiseKernel.createKernel(
                    List.of(input, pattern),
                    BOOLEAN,
                    values -> new LikePattern((String) values[1], escape, call.binder()::checkCancelled)
                            .matches((String) values[0]));
            return ExpressionBinder.createCall(
                    new BoundScalarFunction(
                            FunctionId.of("like", escape), "%s LIKE %s" + escapeClause, BOOLEAN, kernel),
                    input,
                    pattern);
        }
        LikePattern compiled = new LikePattern(constant, escape, call.binder()::checkCancelled);
        String displayFormat =
                "%s LIKE " + ExpressionFormatter.escapeFormat(ExpressionFormatter.format(literal)) + escapeClause;
        byte[] prefix = compiled.getPrefix();
        ValueSet range = compiled.isExact() ? ValueSet.equalTo(VARCHAR, prefix) : ValueSet.startingWith(prefix);
        if (compiled.isExact() || compiled.isPrefixOnly()) {
            return ConditionalFunctions.createValueSetPredicate(input, range, range.otherValues(), displayFormat);
        }
        Expression fullMatch = ExpressionBinder.createCall(
                new BoundScalarFunction(
                        FunctionId.of("like", escape, constant),
                        displayFormat,
                        BOOLEAN,
                        (arguments, result) -> compiled.matchRows(
                                (BytesVector) arguments[0], result.size(), ((LongVector) result).values())),
                input);
        if (prefix.length == 0 || !(input instanceof Expression.Column)) {
            return fullMatch;
        }
        String prefixDisplayFormat = "starts_with(%s, "
                + ExpressionFormatter.escapeFormat(ExpressionFormatter.format(Literals.of(new String(prefix, UTF_8))))
                + ")";
        return ConditionalFunctions.createLogical(
                false,
                List.of(
                        ConditionalFunctions.createValueSetPredicate(
                                input, range, range.otherValues(), prefixDisplayFormat),
                        fullMatch));
    }
}

package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.DecimalTypes;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Binds {@code + - * / %}. Integer division truncates; {@link DecimalTypes} defines the result types for decimals. */
public final class ArithmeticFunctions implements FunctionGroup {
    @Override
    public void register(FunctionRegistry registry) {
        registry.defineOperator(
                "+",
                1,
                2,
                call -> call.getArgumentCount() == 1
                        ? getNumericArgument(call, 0)
                        : bindOperator(call, ArithmeticOperator.ADD));
        registry.defineOperator(
                "-", 1, 2, call -> call.getArgumentCount() == 1 ? bindNegation(call) : bindSubtraction(call));
        registry.defineOperator("*", 2, 2, call -> bindOperator(call, ArithmeticOperator.MULTIPLY));
        registry.defineOperator("/", 2, 2, call -> bindOperator(call, ArithmeticOperator.DIVIDE));
        registry.defineOperator("%", 2, 2, call -> bindOperator(call, ArithmeticOperator.REMAINDER));
    }

    private static Expression bindSubtraction(CallBinding call) {
        return call.getArgumentType(0).isJson()
                ? call.binder().bindCall("jsonb -", call.arguments())
                : bindOperator(call, ArithmeticOperator.SUBTRACT);
    }

    /** Returns the argument at {@code index} as a number, parsing a string literal. Throws if it is not numeric. */
    public static Expression getNumericArgument(CallBinding call, int index) {
        Expression value = call.getArgument(index);
        if (value instanceof Expression.Literal literal && literal.value() instanceof String text) {
            value = Literals.createNumeric((BigDecimal) ValueParser.parse(text, DataType.BIGINT));
        } else if (value.type().kind() == Kind.VARIANT) {
            value = call.binder().bindCast(value, DataType.DOUBLE);
        } else if (TypeCoercion.isUntyped(value)) {
            value = call.binder().bindCast(value, DataType.INTEGER);
        }
        if (!value.type().isNumber()) {
            throw call.createTypeMismatchError();
        }
        return value;
    }

    private static Expression bindNegation(CallBinding call) {
        // Multiplying keeps the sign of a floating zero, and its result type is the argument's or a wider one.
        DataType type = call.getArgumentType(0).kind() == Kind.REAL ? DataType.REAL : DataType.TINYINT;
        Expression minusOne = call.binder().bindCast(Literals.of(-1L), type);
        if (call.getArgumentType(0).kind() == Kind.INTERVAL) {
            return call.binder().bindCall("*", call.getArgument(0), minusOne);
        }
        Expression value = getNumericArgument(call, 0);
        Expression product = call.binder().bindCall("*", value, minusOne);
        return value.type().kind() == Kind.DECIMAL ? call.binder().bindCast(product, value.type()) : product;
    }

    private static Expression bindOperator(CallBinding call, ArithmeticOperator operator) {
        if (IntervalArithmetic.hasTemporalOperand(call)) {
            return IntervalArithmetic.bindOperator(call, operator);
        }
        ExpressionBinder binder = call.binder();
        Expression left = getNumericArgument(call, 0);
        Expression right = getNumericArgument(call, 1);
        DataType type = getResultType(operator, left.type(), right.type());
        if (type.isFloatingPoint()) {
            Expression result = createCall(
                    operator,
                    DataType.DOUBLE,
                    binder.bindCast(left, DataType.DOUBLE),
                    binder.bindCast(right, DataType.DOUBLE));
            return binder.bindCast(result, type);
        }
        if (type.isInteger()) {
            return createCall(operator, type, left, right);
        }
        return bindDecimals(binder, operator, type, left, right);
    }

    private static Expression bindDecimals(
            ExpressionBinder binder, ArithmeticOperator operator, DataType type, Expression left, Expression right) {
        int droppedDigits = left.type().scale() + right.type().scale() - type.scale();
        int addedDigits = type.scale() + right.type().scale() - left.type().scale();
        Kernel kernel;
        if (type.isStoredAsBytes()
                || left.type().isStoredAsBytes()
                || right.type().isStoredAsBytes()
                || (operator == ArithmeticOperator.DIVIDE && addedDigits > DataType.WIDE_DIGITS)) {
            kernel = DecimalKernels.createBigDecimalKernel(operator, List.of(left, right), type, RoundingMode.HALF_UP);
        } else if (operator == ArithmeticOperator.DIVIDE) {
            kernel = (arguments, result) -> DecimalKernels.divide(
                    (LongVector) arguments[0], (LongVector) arguments[1], addedDigits, (LongVector) result, type);
        } else if (operator != ArithmeticOperator.MULTIPLY) {
            return createCall(
                    operator, type, castToScale(binder, left, type.scale()), castToScale(binder, right, type.scale()));
        } else if (droppedDigits > 0) {
            kernel = (arguments, result) -> DecimalKernels.multiply(
                    (LongVector) arguments[0], (LongVector) arguments[1], droppedDigits, (LongVector) result, type);
        } else {
            return createCall(operator, type, left, right);
        }
        return ExpressionBinder.createCall(createFunction(operator, type, kernel), left, right);
    }

    /**
     * Binds {@code div}, the integer part of a quotient. For exact numbers no fraction is computed, so the result is
     * never rounded up.
     */
    public static Expression bindTruncatedQuotient(CallBinding call) {
        Expression dividend = getNumericArgument(call, 0);
        Expression divisor = getNumericArgument(call, 1);
        if (getResultType(ArithmeticOperator.DIVIDE, dividend.type(), divisor.type())
                        .kind()
                != Kind.DECIMAL) {
            return call.bindFunction("trunc", call.bindFunction("/", dividend, divisor));
        }
        DataType type = DecimalTypes.getTruncatedQuotientType(dividend.type(), divisor.type());
        List<Expression> operands = List.of(dividend, divisor);
        return call.bindKernel(type, operands, DecimalKernels.createTruncatingDivisionKernel(operands, type));
    }

    private static BoundScalarFunction createFunction(ArithmeticOperator operator, DataType type, Kernel kernel) {
        return new BoundScalarFunction(
                FunctionId.of(operator.symbol),
                "%s " + ExpressionFormatter.escapeFormat(operator.symbol) + " %s",
                type,
                kernel);
    }

    /** Returns a call that applies {@code operator} to the unscaled values, ignoring their scales. */
    public static Expression createCall(ArithmeticOperator operator, DataType type, Expression left, Expression right) {
        Kernel kernel = (arguments, result) -> operator.apply(arguments[0], arguments[1], result, type);
        BoundScalarFunction function = createFunction(operator, type, kernel);
        return right.type().kind() == Kind.DATE
                ? InfinityGuard.applyToDifference(function, List.of(left, right))
                : InfinityGuard.apply(function, left, right);
    }

    private static Expression castToScale(ExpressionBinder binder, Expression value, int scale) {
        DataType type = value.type();
        return type.scale() == scale ? value : binder.bindCast(value, DecimalTypes.getRescaledType(type, scale));
    }

    private static DataType getResultType(ArithmeticOperator operator, DataType left, DataType right) {
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return left.kind() == Kind.REAL && right.kind() == Kind.REAL ? DataType.REAL : DataType.DOUBLE;
        } else if (left.isInteger() && right.isInteger()) {
            return left.kind() == Kind.BIGINT || right.kind() == Kind.BIGINT ? DataType.BIGINT : DataType.INTEGER;
        }
        return switch (operator) {
            case DIVIDE -> DecimalTypes.getQuotientType(left, right);
            case MULTIPLY -> DecimalTypes.getProductType(left, right);
            case ADD, SUBTRACT, REMAINDER -> DecimalTypes.getAdditionType(left, right);
        };
    }
}

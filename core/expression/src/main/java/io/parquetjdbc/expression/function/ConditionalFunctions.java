package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Expression.Logical;
import io.parquetjdbc.expression.Expression.ValueSetPredicate;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.runtime.ProductInfo;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** AND, OR, NOT, the IS NULL and IS TRUE predicates, and the functions that select one of their arguments. */
public final class ConditionalFunctions implements FunctionGroup {
    private static final int UNLIMITED_ARGUMENTS = Integer.MAX_VALUE;
    private static final ValueSet TRUE = ValueSet.equalTo(DataType.BOOLEAN, true);
    private static final ValueSet FALSE = TRUE.otherValues();

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineOperator("and", 0, UNLIMITED_ARGUMENTS, call -> createLogical(false, getBooleanArguments(call)));
        registry.defineOperator("or", 0, UNLIMITED_ARGUMENTS, call -> createLogical(true, getBooleanArguments(call)));
        registry.defineOperator(
                "not", 1, 1, call -> bindNot(getBooleanArguments(call).get(0)));
        registry.defineOperator("is null", 1, 1, call -> bindIsNull(call.getArgument(0)));
        registry.defineOperator(
                "is not null",
                1,
                1,
                call -> createValueSetPredicate(
                        call.getArgument(0), ValueSet.NOT_NULL, ValueSet.NULL, "%s IS NOT NULL"));
        registry.defineOperator(
                "is true", 1, 1, call -> bindIsTrue(getBooleanArguments(call).get(0)));
        registry.defineOperator(
                "is not true",
                1,
                1,
                call -> bindNot(bindIsTrue(getBooleanArguments(call).get(0))));
        registry.defineOperator(
                "is false",
                1,
                1,
                call -> bindIsTrue(bindNot(getBooleanArguments(call).get(0))));
        registry.defineOperator(
                "is not false",
                1,
                1,
                call -> bindNot(bindIsTrue(bindNot(getBooleanArguments(call).get(0)))));

        registry.defineOperator(
                "between symmetric",
                3,
                3,
                call -> call.bindFunction(
                        "or",
                        call.bindFunction("between", call.getArgument(0), call.getArgument(1), call.getArgument(2)),
                        call.bindFunction("between", call.getArgument(0), call.getArgument(2), call.getArgument(1))));
        registry.defineFunction("coalesce, ifnull, nvl(value, ...)", ConditionalFunctions::bindCoalesce);
        registry.defineFunction(
                "nullif(value, other)",
                call -> call.binder()
                        .bindCase(
                                List.of(call.binder().bindCall("=", call.arguments())),
                                List.of(new Literal(null, DataType.NULL), call.getArgument(0))));
        registry.defineFunction(
                "if, iif(condition, then, else)",
                call -> call.binder()
                        .bindCase(List.of(call.getArgument(0)), call.arguments().subList(1, 3)));
        registry.defineFunction(
                "error(message)", call -> ErrorFunction.createCall(call.coerceTo(0, DataType.VARCHAR), DataType.NULL));
        registry.defineFunction("version()", call -> Literals.of(ProductInfo.NAME + " " + ProductInfo.VERSION));
        registry.defineFunction(
                "current_user, session_user, user()", call -> Literals.of(System.getProperty("user.name")));

        registry.defineFunction(
                "typeof, pg_typeof(value)",
                call -> Literals.of(call.getArgumentType(0).toString()));
        registry.defineOperator(
                "only row",
                2,
                2,
                call -> call.binder()
                        .bindCase(
                                List.of(call.bindFunction(">", call.getArgument(1), Literals.of(1L))),
                                List.of(
                                        call.bindKernel(
                                                call.getArgumentType(0),
                                                List.of(call.getArgument(1)),
                                                (arguments, result) -> {
                                                    throw new ParquetException(
                                                            ErrorCode.TOO_MANY_ROWS,
                                                            "A scalar subquery returned more than one row");
                                                }),
                                        call.getArgument(0))));
    }

    private static List<Expression> getBooleanArguments(CallBinding call) {
        return call.arguments().stream().map(call.binder()::bindCondition).toList();
    }

    public static Expression createValueSetPredicate(
            Expression operand, ValueSet whenTrue, ValueSet whenFalse, String displayFormat) {
        return ExpressionBinder.foldConstants(new ValueSetPredicate(operand, whenTrue, whenFalse, displayFormat));
    }

    public static Expression bindIsNull(Expression value) {
        return createValueSetPredicate(value, ValueSet.NULL, ValueSet.NOT_NULL, "%s IS NULL");
    }

    public static Expression bindIsTrue(Expression condition) {
        if (condition instanceof ValueSetPredicate predicate) {
            ValueSet falseValues = predicate
                    .whenTrue()
                    .otherValues()
                    .withNull(!predicate.whenTrue().containsNull());
            return new ValueSetPredicate(
                    predicate.operand(),
                    predicate.whenTrue(),
                    falseValues,
                    "(" + predicate.displayFormat() + ") IS TRUE");
        }
        return createValueSetPredicate(condition, TRUE, FALSE.withNull(true), "%s IS TRUE");
    }

    /** Pushes the negation down to the leaf predicates, so that scans can still use them for pruning. */
    public static Expression bindNot(Expression condition) {
        if (condition instanceof ValueSetPredicate predicate) {
            String displayFormat = "NOT (" + predicate.displayFormat() + ")";
            return new ValueSetPredicate(
                    predicate.operand(),
                    /* whenTrue= */ predicate.whenFalse(),
                    /* whenFalse= */ predicate.whenTrue(),
                    displayFormat);
        } else if (condition instanceof Logical logical) {
            return createLogical(
                    !logical.isDisjunction(),
                    logical.terms().stream().map(ConditionalFunctions::bindNot).toList());
        } else if (condition instanceof Expression.Let let) {
            return new Expression.Let(let.variable(), let.value(), bindNot(let.body()));
        }
        return createValueSetPredicate(condition, FALSE, TRUE, "NOT %s");
    }

    public static Expression createLogical(boolean isDisjunction, List<Expression> terms) {
        List<Expression> remainingTerms = new ArrayList<>();
        for (Expression term : terms) {
            if (term instanceof Logical nestedLogical && nestedLogical.isDisjunction() == isDisjunction) {
                remainingTerms.addAll(nestedLogical.terms());
            } else if (!(term instanceof Literal literal) || literal.value() == null) {
                remainingTerms.add(term);
            } else if (literal.value().equals(isDisjunction)) {
                return literal;
            }
        }
        if (remainingTerms.size() > 1) {
            return ExpressionBinder.foldConstants(new Logical(isDisjunction, remainingTerms));
        }
        return remainingTerms.isEmpty() ? new Literal(!isDisjunction, DataType.BOOLEAN) : remainingTerms.get(0);
    }

    private static Expression bindCoalesce(CallBinding call) {
        if (call.getArgumentCount() > 2
                && !call.arguments().subList(1, call.getArgumentCount() - 1).stream()
                        .allMatch(Expression::isTrivial)) {
            // Each argument but the last is used twice. Nesting keeps the later ones from being evaluated for every
            // row.
            DataType type = ExpressionBinder.getCommonType(call.arguments());
            List<Expression> values = call.arguments().stream()
                    .map(value -> call.binder().bindCast(value, type))
                    .toList();
            int middle = values.size() / 2;
            return call.bindFunction(
                    "coalesce",
                    call.binder().bindCall("coalesce", values.subList(0, middle)),
                    call.binder().bindCall("coalesce", values.subList(middle, values.size())));
        }
        List<Expression> notNullChecks = call.arguments().subList(0, call.getArgumentCount() - 1).stream()
                .map(value -> call.binder().bindCall("is not null", value))
                .toList();
        return call.binder().bindCase(notNullChecks, call.arguments());
    }
}

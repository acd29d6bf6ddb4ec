package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.evaluate.Evaluator;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds typed expressions for one execution of a statement, which has one time zone and one current time. */
public final class ExpressionBinder {
    /** A binder for expressions that depend on neither the time zone nor the current time. */
    public static final ExpressionBinder DEFAULT = new ExpressionBinder(ZoneOffset.UTC, Instant.EPOCH, null);

    /** A number of 8 bytes becomes an object of 24 bytes, with references in the argument, the result and a sort's buffer. */
    private static final int BOXED_SIZE_FACTOR = 5;

    private final ZoneId zone;
    private final Instant currentTime;
    private final @Nullable QueryContext context;
    private final ParameterInference parameterInference;
    private final @Nullable BiConsumer<Expression, DataType> castListener;

    /** If {@code context} is null, the expressions neither check for cancellation nor reserve memory. */
    public ExpressionBinder(ZoneId zone, Instant currentTime, @Nullable QueryContext context) {
        this(zone, currentTime, context, null);
    }

    /** @param castListener receives the operand and the target type of each cast, implicit ones included */
    public ExpressionBinder(
            ZoneId zone,
            Instant currentTime,
            @Nullable QueryContext context,
            @Nullable BiConsumer<Expression, DataType> castListener) {
        this.castListener = castListener;
        this.zone = zone;
        this.currentTime = currentTime;
        this.context = context;
        this.parameterInference = new ParameterInference(zone);
    }

    public ZoneId getZone() {
        return zone;
    }

    public Instant getCurrentTime() {
        return currentTime;
    }

    /** Returns the context that the bound expressions check for cancellation and reserve memory from, if there is one. */
    public @Nullable QueryContext getContext() {
        return context;
    }

    public void checkCancelled() {
        if (context != null) {
            context.cancellation().throwIfCancelled();
        }
    }

    /** Wraps {@code kernel} to reserve memory for its results if {@code type} has variable-length values. */
    public Kernel withMemoryTracking(DataType type, Kernel kernel) {
        return context != null && (type.isNested() || type.isStoredAsBytes())
                ? new MemoryTrackingKernel(kernel, context)
                : kernel;
    }

    /** Like {@link RowWiseKernel#createKernel}, but reserves the Java objects of a large nested operand. */
    public Kernel createRowKernel(List<Expression> operands, DataType type, RowWiseKernel.RowFunction function) {
        Kernel kernel = RowWiseKernel.createKernel(operands, type, function);
        return operands.stream().anyMatch(operand -> operand.type().isNested())
                ? withScratchReservation(BOXED_SIZE_FACTOR, kernel)
                : kernel;
    }

    /**
     * Wraps {@code kernel} to reserve its temporary structures for a row that is too large for a batch.
     *
     * @param sizeFactor their size relative to the row's flat size
     */
    public Kernel withScratchReservation(int sizeFactor, Kernel kernel) {
        return context == null ? kernel : new ScratchReservationKernel(kernel, sizeFactor, context);
    }

    /**
     * Binds a statement whose parameters have {@code values}. A {@link ParameterValue} is typed by the call or cast that receives it.
     *
     * @param statementBinder builds the statement with this binder from the expressions of its parameters; it may be called several times
     */
    public <T> T bindStatement(List<? extends @Nullable Object> values, Function<List<Expression>, T> statementBinder) {
        return parameterInference.bindStatement(values, statementBinder);
    }

    /**
     * Binds a call of a scalar function or operator. Throws if {@code name} is unknown or does not accept
     * {@code arguments}.
     */
    public Expression bindCall(String name, List<? extends Expression> arguments) {
        return bindCall(name, arguments, null);
    }

    public Expression bindCall(String name, Expression... arguments) {
        return bindCall(name, List.of(arguments));
    }

    /**
     * Binds a call of a function of any kind. An aggregate or window function becomes an expression over the columns
     * that the collector of {@code aggregateContext} returns.
     */
    public Expression bindCall(
            String name, List<? extends Expression> arguments, @Nullable AggregateCallContext aggregateContext) {
        checkCancelled();
        return parameterInference.bindCall(
                name,
                List.copyOf(arguments),
                aggregateContext == null,
                values -> SharedArguments.shareArguments(
                        values, bindDefinition(new CallBinding(this, name, values, aggregateContext))));
    }

    /** COLLATE changes a type as a cast does, so it is not in the registry. */
    private static Expression bindDefinition(CallBinding call) {
        if (call.name().equals("collate")) {
            return Collations.bindCollate(call);
        }
        for (Expression argument : call.arguments()) {
            if (argument.type().collation() != null) {
                return Collations.bindCall(call);
            }
        }
        return FunctionRegistry.INSTANCE.bind(call);
    }

    /** Binds a CAST. Throws if there is no cast from the type of {@code value} to {@code type}. */
    public Expression bindCast(Expression value, DataType type) {
        if (value.type().collation() != null && !value.type().equals(type)) {
            return bindCast(Collations.changeCollation(value, null), type);
        } else if (type.collation() != null && !value.type().equals(type)) {
            return Collations.changeCollation(bindCast(value, DataType.VARCHAR), type.collation());
        }
        if (castListener != null) {
            castListener.accept(value, type);
        }
        Expression operand = parameterInference.resolveForCast(value, type);
        return SharedArguments.shareArguments(List.of(operand), CastBinder.bind(operand, type, zone));
    }

    /** Binds a TRY_CAST, which returns NULL for a value that cannot be converted to {@code type}. */
    public Expression bindTryCast(Expression value, DataType type) {
        Expression operand = parameterInference.resolveForCast(value, type);
        return SharedArguments.shareArguments(List.of(operand), CastBinder.bindTryCast(operand, type, zone));
    }

    /** Binds access to the field {@code name} of a struct, or to the key {@code name} of a map or variant. */
    public Expression bindFieldAccess(Expression value, String name) {
        return SharedArguments.shareArguments(List.of(value), NestedTypes.bindFieldAccess(this, value, name));
    }

    /** Binds a searched CASE. {@code results} has one more element than {@code conditions}, for ELSE. */
    public Expression bindCase(List<Expression> conditions, List<Expression> results) {
        return parameterInference.bindCall("case", results, true, values -> createCase(conditions, values));
    }

    private Expression createCase(List<Expression> conditions, List<Expression> results) {
        DataType type = getCommonType(results);
        return foldConstants(new Expression.Case(
                conditions.stream().map(this::bindCondition).toList(),
                results.stream().map(result -> bindCast(result, type)).toList()));
    }

    /**
     * Binds {@code CASE operand WHEN ...}. {@code branchValues} has the WHEN values of each branch, and {@code results}
     * has one more element, for ELSE.
     */
    public Expression bindSimpleCase(
            Expression operand, List<List<Expression>> branchValues, List<Expression> results) {
        List<Expression> conditions = branchValues.stream()
                .map(values -> bindCall(
                        "or",
                        values.stream()
                                .map(value -> bindCall("=", operand, value))
                                .toList()))
                .toList();
        return SharedArguments.shareArguments(List.of(operand), bindCase(conditions, results));
    }

    /**
     * Binds a condition that is true if the comparison {@code symbol} is true between the first of {@code rows} and any
     * other.
     */
    public Expression bindRowComparison(String symbol, List<List<Expression>> rows) {
        return SharedArguments.shareArguments(
                rows.stream().flatMap(List::stream).toList(), RowComparisons.compareWithAny(this, symbol, rows));
    }

    /** Binds {@code CASE WHEN condition THEN value END}. */
    public Expression bindValueIf(Expression condition, Expression value) {
        return bindCase(List.of(condition), List.of(value, Literals.of(null)));
    }

    /** Returns {@code value} as a BOOLEAN. Throws if it cannot be implicitly cast to one. */
    public Expression bindCondition(Expression value) {
        if (value.type().kind() != Kind.BOOLEAN
                && value.type().kind() != Kind.VARIANT
                && !TypeCoercion.isUntyped(value)) {
            throw new ParquetException(ErrorCode.TYPE_MISMATCH, "A condition must be BOOLEAN, not " + value.type());
        }
        return bindCast(value, DataType.BOOLEAN);
    }

    /** Returns the type to which {@code values} are coerced in one column. Throws if there is none. */
    public static DataType getCommonType(List<? extends Expression> values) {
        return TypeCoercion.getCommonType(values);
    }

    /** Returns the expression by which {@code value} is sorted and compared. */
    public Expression bindSortKey(Expression value) {
        if (value.type().collation() != null) {
            return Collations.bindKey(value, value.type().collation());
        }
        return switch (value.type().kind()) {
            case INTERVAL -> IntervalArithmetic.bindLengthInSeconds(value);
            case VARIANT -> NestedTypes.wrapInStruct(value);
            default -> value;
        };
    }

    /** Returns a call of {@code function}, or its value if {@code arguments} are constant. */
    public static Expression createCall(BoundScalarFunction function, List<Expression> arguments) {
        return foldConstants(new Expression.Call(function, arguments));
    }

    public static Expression createCall(BoundScalarFunction function, Expression... arguments) {
        return createCall(function, List.of(arguments));
    }

    /**
     * Returns {@code expression} with {@code replacement} applied to each column, and with the resulting constants
     * folded.
     */
    public static Expression substituteColumns(
            Expression expression, Function<Column, ? extends Expression> replacement) {
        return expression.transform(subexpression -> {
            if (subexpression instanceof Column column) {
                return replacement.apply(column);
            }
            return subexpression instanceof Expression.Logical logical
                    ? ConditionalFunctions.createLogical(logical.isDisjunction(), logical.terms())
                    : foldConstants(subexpression);
        });
    }

    /** Folds the constants of {@code expression}, whose children must already be folded. */
    public static Expression foldConstants(Expression expression) {
        BoundScalarFunction function = expression instanceof Expression.Call call ? call.function() : null;
        if (expression instanceof Expression.Case caseExpression) {
            return removeDeadBranches(caseExpression);
        } else if (expression instanceof Expression.Let let) {
            return let.value() instanceof Literal || let.body() instanceof Literal
                    ? substituteColumns(let.substituteVariable(let.value()), column -> column)
                    : let;
        } else if (function != null
                && !function.hasTrait(BoundScalarFunction.Trait.TAKES_NULLS)
                && expression.getChildren().stream()
                        .anyMatch(argument -> argument instanceof Literal literal && literal.value() == null)) {
            return new Literal(null, function.type());
        } else if (expression instanceof Literal
                || expression instanceof Expression.Variable
                || !hasConstantOperands(expression)
                || expression.isVolatile()) {
            return expression;
        }
        try {
            return new Literal(Evaluator.evaluateConstant(expression), expression.type());
        } catch (ParquetException _) {
            // The error is raised only if the expression is evaluated for a row.
            return expression;
        }
    }

    private static boolean hasConstantOperands(Expression expression) {
        if (expression instanceof Expression.HigherOrderCall || expression instanceof Expression.Try) {
            return expression.isClosed();
        }
        return !(expression instanceof Expression.Lambda)
                && expression.getChildren().stream().allMatch(Literal.class::isInstance);
    }

    private static Expression removeDeadBranches(Expression.Case caseExpression) {
        List<Expression> conditions = new ArrayList<>();
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < caseExpression.results().size(); i++) {
            Expression condition = i < caseExpression.conditions().size()
                    ? caseExpression.conditions().get(i)
                    : Literals.of(true);
            if (condition instanceof Literal literal && !Objects.equals(literal.value(), true)) {
                continue;
            }
            values.add(caseExpression.results().get(i));
            if (condition instanceof Literal) {
                break;
            }
            conditions.add(condition);
        }
        return conditions.isEmpty() ? values.get(0) : new Expression.Case(conditions, values);
    }
}

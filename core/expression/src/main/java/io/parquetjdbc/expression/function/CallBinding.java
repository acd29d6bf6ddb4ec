package io.parquetjdbc.expression.function;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call that is being bound: the function name as written, and the arguments before coercion.
 *
 * @param aggregateContext null for a scalar function
 */
public record CallBinding(
        ExpressionBinder binder,
        String name,
        List<Expression> arguments,
        @Nullable AggregateCallContext aggregateContext) {
    public int getArgumentCount() {
        return arguments.size();
    }

    public Expression getArgument(int index) {
        return arguments.get(index);
    }

    public DataType getArgumentType(int index) {
        return getArgument(index).type();
    }

    public AggregateCallContext requireAggregateContext() {
        return requireNonNull(aggregateContext);
    }

    public CallBinding withArguments(Expression... newArguments) {
        return new CallBinding(binder, name, List.of(newArguments), aggregateContext);
    }

    /** Returns this call under {@code newName}, for a subexpression that computes another function than the call. */
    public CallBinding withName(String newName) {
        return new CallBinding(binder, newName, arguments, aggregateContext);
    }

    /** Returns the optional argument at {@code index} implicitly cast to the type of {@code defaultValue}, or that value. */
    public Expression coerceOrDefault(int index, Object defaultValue) {
        Literal literal = Literals.of(defaultValue);
        return index < getArgumentCount() ? coerceTo(index, literal.type()) : literal;
    }

    /**
     * Returns the argument at {@code index} implicitly cast to {@code type}. Throws if that requires an explicit CAST.
     */
    public Expression coerceTo(int index, DataType type) {
        if (!TypeCoercion.isImplicitlyCastable(getArgument(index), type)) {
            throw createTypeMismatchError();
        }
        return binder.bindCast(getArgument(index), type);
    }

    /**
     * Returns each argument implicitly cast to the type at the same index of {@code types}. Extra types are ignored.
     */
    public List<Expression> coerceTo(DataType... types) {
        return IntStream.range(0, getArgumentCount())
                .mapToObj(index -> coerceTo(index, types[index]))
                .toList();
    }

    /**
     * Returns the argument at {@code index}, and throws unless it has the nested {@code kind}. An untyped NULL becomes
     * a NULL of that kind whose child types are NULL.
     */
    public Expression getNestedArgument(int index, Kind kind) {
        if (getArgumentType(index).kind() == Kind.NULL) {
            return binder.bindCast(
                    getArgument(index),
                    kind == Kind.MAP ? DataType.map(DataType.NULL, DataType.NULL) : DataType.array(DataType.NULL));
        } else if (getArgumentType(index).kind() != kind) {
            throw createTypeMismatchError();
        }
        return getArgument(index);
    }

    /** Returns the value of the argument at {@code index} as {@code type}. Throws unless the argument is a constant. */
    @Nullable
    public Object getConstantArgument(int index, DataType type) {
        if (coerceTo(index, type) instanceof Literal literal) {
            return literal.value();
        }
        throw ParquetException.unsupported("Argument " + (index + 1) + " of " + name + " must be a constant");
    }

    /** Binds a call of {@code functionName}, for a function that is defined in terms of another. */
    public Expression bindFunction(String functionName, Expression... operands) {
        return binder.bindCall(functionName, operands);
    }

    /** Binds this call to {@code kernel}, applied to {@code operands} instead of the original arguments. */
    public Expression bindKernel(
            DataType type, List<Expression> operands, Kernel kernel, BoundScalarFunction.Trait... traits) {
        return ExpressionBinder.createCall(
                BoundScalarFunction.createNamed(name, operands.size(), type, binder.withMemoryTracking(type, kernel))
                        .withTraits(traits),
                operands);
    }

    /** Binds this call to a {@link RowLoopKernel}. Each constant that {@code factory} captures must be an operand too. */
    public Expression bindRowLoop(
            DataType type,
            List<Expression> operands,
            RowLoopKernel.WriterFactory factory,
            BoundScalarFunction.Trait... traits) {
        return bindKernel(type, operands, new RowLoopKernel(binder, type, factory), traits);
    }

    /** Like {@link #bindRowLoop}, for a writer whose temporary structures take {@code sizeFactor} times a row's size. */
    public Expression bindRowLoopWithScratch(
            int sizeFactor,
            DataType type,
            List<Expression> operands,
            RowLoopKernel.WriterFactory factory,
            BoundScalarFunction.Trait... traits) {
        return bindKernel(
                type,
                operands,
                binder.withScratchReservation(sizeFactor, new RowLoopKernel(binder, type, factory)),
                traits);
    }

    /** Binds this call to {@code function}, which is applied to the Java objects of one row at a time. */
    public Expression bindRowFunction(DataType type, List<Expression> operands, RowWiseKernel.RowFunction function) {
        return bindKernel(type, operands, binder.createRowKernel(operands, type, rowValues -> {
            binder.checkCancelled();
            return function.apply(rowValues);
        }));
    }

    /** Like {@link #bindRowFunction}, but {@code function} also receives NULL arguments. */
    public Expression bindNullAwareRowFunction(
            DataType type, List<Expression> operands, Function<List<@Nullable Object>, @Nullable Object> function) {
        return bindKernel(
                type,
                operands,
                binder.createRowKernel(operands, type, rowValues -> {
                    binder.checkCancelled();
                    return function.apply(Arrays.asList(rowValues.clone()));
                }),
                BoundScalarFunction.Trait.TAKES_NULLS);
    }

    public ParquetException createTypeMismatchError() {
        String types = arguments.stream().map(value -> value.type().toString()).collect(Collectors.joining(", "));
        return new ParquetException(
                ErrorCode.TYPE_MISMATCH, name.toUpperCase(Locale.ROOT) + " cannot be applied to (" + types + ")");
    }

    public static ParquetException createInvalidArgumentError(String message) {
        return new ParquetException(ErrorCode.INVALID_ARGUMENT, message);
    }
}

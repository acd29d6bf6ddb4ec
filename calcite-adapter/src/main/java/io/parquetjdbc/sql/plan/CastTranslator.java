package io.parquetjdbc.sql.plan;

import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.operator.ConstraintCheckKernel;
import io.parquetjdbc.expression.json.JsonStructures;
import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.OperatorDescriptor;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.TypeConstraint;
import io.parquetjdbc.vector.FlatVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Binds CAST and TRY_CAST with the modifiers of their type names, and adds the location in the statement to the errors of casts. */
final class CastTranslator {
    private CastTranslator() {}

    static Expression bindCast(ExpressionBinder binder, Expression operand, OperatorDescriptor.Cast cast) {
        DataType type = cast.type();
        if (cast.fractionDigits() >= 0) {
            // The intermediate type keeps all digits, so that the value is rounded only once.
            boolean hasExactType =
                    operand.type().kind() == type.kind() && operand.type().scale() > cast.fractionDigits();
            Expression exact = hasExactType ? operand : convert(binder, operand, withNanoseconds(type), cast);
            return convert(
                    binder,
                    binder.bindCall("round seconds", exact, Literals.of((long) cast.fractionDigits())),
                    type,
                    cast);
        } else if (cast.constraint() != null) {
            return bindConstrainedCast(binder, operand, cast, cast.constraint());
        } else if (cast.preservesPrecision() && type.kind() == Kind.DECIMAL) {
            DataType operandType = operand.type();
            boolean hasMoreDigits = operandType.kind() == Kind.DECIMAL
                    && (operandType.scale() > type.scale()
                            || operandType.precision() - operandType.scale() > type.precision() - type.scale());
            type = hasMoreDigits ? operandType : type;
        } else if (cast.preservesPrecision()) {
            if (operand instanceof Literal
                    && binder.bindCast(operand, withNanoseconds(type)) instanceof Literal folded
                    && folded.value() != null) {
                return Literals.of(folded.value());
            }
            type = operand.type().isTimestamp() && operand.type().scale() == 9 ? withNanoseconds(type) : type;
        }
        return convert(binder, operand, type, cast);
    }

    private static Expression convert(
            ExpressionBinder binder, Expression operand, DataType type, OperatorDescriptor.Cast cast) {
        return cast.nullOnFailure() ? binder.bindTryCast(operand, type) : binder.bindCast(operand, type);
    }

    private static DataType withNanoseconds(DataType type) {
        return switch (type.kind()) {
            case TIMESTAMP -> DataType.timestamp(9);
            case TIMESTAMP_TZ -> DataType.timestampTz(9);
            default -> type;
        };
    }

    private static Expression bindConstrainedCast(
            ExpressionBinder binder, Expression operand, OperatorDescriptor.Cast cast, TypeConstraint constraint) {
        DataType type = cast.type();
        if (constraint instanceof TypeConstraint.IntegerRange range
                && new BigDecimal(range.max()).precision() > type.precision()) {
            // HUGEINT has some values of 39 digits. Arithmetic on that type is far slower, so only an operand that
            // needs it gets it.
            boolean needsAllDigits = (operand instanceof Literal literal && literal.value() instanceof String text)
                    ? text.length() > type.precision()
                    : operand.type().precision() - operand.type().scale() > type.precision();
            if (!needsAllDigits) {
                return convert(binder, operand, type, cast);
            }
            type = DataType.decimal(type.precision() + 1, 0);
        }
        return ConstraintCheckKernel.bindCheck(
                binder, convert(binder, operand, type, cast), constraint, cast.nullOnFailure());
    }

    /**
     * Returns {@code bound}, the result of binding a call to {@code operands}, with casts whose errors name the call's
     * position and columns. That applies to an explicit cast, and to the implicit casts of a string that is not a constant.
     */
    static Expression addErrorLocation(
            Expression bound, List<Expression> operands, OpaqueOperatorTable.OperatorUsage usage) {
        boolean mayHaveCast = usage.descriptor() instanceof OperatorDescriptor.Cast;
        for (Expression operand : operands) {
            mayHaveCast |= operand.type().kind() == Kind.VARCHAR && !(operand instanceof Literal);
        }
        if (!mayHaveCast) {
            return bound;
        }
        Set<Expression> operandSet = Collections.newSetFromMap(new IdentityHashMap<>());
        operandSet.addAll(operands);
        return wrapCasts(bound, operandSet, usage);
    }

    /** Returns {@code expression} itself if it has no cast above {@code operands}, since parameters are tracked by identity. */
    @SuppressWarnings("ReferenceEquality")
    private static Expression wrapCasts(
            Expression expression, Set<Expression> operands, OpaqueOperatorTable.OperatorUsage usage) {
        if (operands.contains(expression)) {
            return expression;
        }
        List<Expression> children = new ArrayList<>();
        boolean isChanged = false;
        for (Expression child : expression.getChildren()) {
            children.add(wrapCasts(child, operands, usage));
            isChanged |= children.getLast() != child;
        }
        if (expression instanceof Expression.Call call && isCast(call.function().id())) {
            return new Expression.Call(
                    call.function()
                            .withKernel(LocatingKernel.wrap(call.function().kernel(), usage)),
                    List.copyOf(children));
        }
        return isChanged ? expression.withChildren(List.copyOf(children)) : expression;
    }

    private static boolean isCast(FunctionId id) {
        return id.name().equals("cast") || id.name().equals("check constraint");
    }

    /** Adds the position and the columns of a call to the data errors of {@code kernel}. */
    private record LocatingKernel(Kernel kernel, OpaqueOperatorTable.OperatorUsage usage) implements Kernel {
        static Kernel wrap(Kernel kernel, OpaqueOperatorTable.OperatorUsage usage) {
            return kernel instanceof LocatingKernel ? kernel : new LocatingKernel(kernel, usage);
        }

        @Override
        public void apply(FlatVector[] arguments, FlatVector result) {
            try {
                kernel.apply(arguments, result);
            } catch (ParquetException e) {
                if (!e.code().sqlState().startsWith("22")) {
                    throw e;
                }
                List<String> labels = usage.columnLabels();
                String source = labels.isEmpty()
                        ? ""
                        : " (from " + (labels.size() == 1 ? "column " : "columns ") + String.join(", ", labels) + ")";
                throw SqlErrors.withPosition(usage.position(), e.code(), e.getMessage() + source);
            }
        }
    }

    /** Replaces the constant structure of {@code from_json} and its aliases by a NULL of its type, since functions cannot parse type names. */
    static List<Expression> resolveJsonStructure(String function, List<Expression> operands) {
        if ((function.startsWith("from_json") || function.startsWith("json_transform"))
                && operands.size() == 2
                && operands.get(1) instanceof Expression.Literal literal
                && literal.value() instanceof String structure) {
            DataType type = JsonStructures.parseType(structure, StatementParser::parseType);
            return List.of(operands.get(0), new Expression.Literal(null, type));
        }
        return operands;
    }
}

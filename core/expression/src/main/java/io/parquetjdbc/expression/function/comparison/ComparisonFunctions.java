package io.parquetjdbc.expression.function.comparison;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ConditionalFunctions;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.function.NestedCasts;
import io.parquetjdbc.expression.function.RealLiterals;
import io.parquetjdbc.expression.function.TypeCoercion;
import io.parquetjdbc.expression.function.ValueCasts;
import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.filter.ValueSet;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.InfiniteTimes;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.vector.KeyHasher;
import io.parquetjdbc.vector.LongVector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons, IN, BETWEEN, GREATEST and LEAST. A comparison with a constant becomes a {@link ValueSet} of the other
 * operand's type, so that operand is never cast, the constant is never rounded, and scans can use it for pruning.
 */
public final class ComparisonFunctions implements FunctionGroup {
    private static final int MAX_DISPLAYED_VALUES = 20;
    /**
     * The type of a string that is compared with an exact number. It can represent any result of decimal arithmetic.
     */
    private static final DataType WIDEST_DECIMAL = DataType.decimal(2 * DataType.WIDE_DIGITS, DataType.WIDE_DIGITS);
    /** Replaces NaN and infinity in comparisons with exact numbers. */
    private static final BigDecimal NON_FINITE_SUBSTITUTE = BigDecimal.ONE.scaleByPowerOfTen(10_000);

    @Override
    public void register(FunctionRegistry registry) {
        for (ComparisonOperator comparison : ComparisonOperator.values()) {
            registry.defineOperator(
                    comparison.symbol,
                    2,
                    2,
                    call -> bindComparison(call, comparison, call.getArgument(0), call.getArgument(1)));
        }
        registry.defineOperator("in", 2, Integer.MAX_VALUE, ComparisonFunctions::bindIn);
        registry.defineOperator(
                "between",
                3,
                3,
                call -> ConditionalFunctions.createLogical(
                        false,
                        List.of(
                                bindComparison(
                                        call, ComparisonOperator.AT_LEAST, call.getArgument(0), call.getArgument(1)),
                                bindComparison(
                                        call, ComparisonOperator.AT_MOST, call.getArgument(0), call.getArgument(2)))));
        registry.defineOperator("is not distinct from", 2, 2, ComparisonFunctions::bindNotDistinct);
        registry.defineOperator("is distinct from", 2, 2, call -> ConditionalFunctions.bindNot(bindNotDistinct(call)));
        registry.defineFunction("greatest(value, ...)", call -> bindGreatestOrLeast(call, ComparisonOperator.AT_LEAST));
        registry.defineFunction("least(value, ...)", call -> bindGreatestOrLeast(call, ComparisonOperator.AT_MOST));
    }

    private static Expression bindComparison(
            CallBinding call, ComparisonOperator comparison, Expression left, Expression right) {
        if (isNull(left) || isNull(right)) {
            Expression untyped = left.type().kind() == Kind.NULL ? left : right;
            // A literal is not cast: it may stand for a parameter, which would then be described as BOOLEAN.
            return untyped.type().kind() == Kind.NULL && !(untyped instanceof Literal)
                    ? call.binder().bindCast(untyped, DataType.BOOLEAN)
                    : new Literal(null, DataType.BOOLEAN);
        } else if (left instanceof Literal && (!(right instanceof Literal) || takesTypeFrom(left, right))) {
            return bindComparison(call, comparison.swapOperands(), right, left);
        }
        ExpressionBinder binder = call.binder();
        if (left.type().kind() == Kind.BOOLEAN
                && right.type().isInteger()
                && right instanceof Literal number
                && number.value() instanceof Long bit
                && (bit == 0 || bit == 1)) {
            return bindComparison(call, comparison, left, Literals.of(bit == 1));
        }
        Object constant =
                right instanceof Literal literal ? findComparableConstant(left.type(), literal, binder) : null;
        if (constant != null) {
            ValueSet values = comparison.getMatchingValues(left.type(), constant);
            String displayFormat = comparison.symbol + " "
                    + ExpressionFormatter.escapeFormat(ExpressionFormatter.format((Literal) right));
            return ConditionalFunctions.createValueSetPredicate(
                    left, values, values.otherValues(), "%s " + displayFormat);
        }
        List<Expression> operands = coerceOperands(call, left, right);
        return operands.get(1) instanceof Literal && !operands.get(0).equals(left)
                ? bindComparison(call, comparison, operands.get(0), operands.get(1))
                : ExpressionBinder.createCall(comparison.createFunction(), operands);
    }

    /** Returns both operands with the same physical representation. Integers of all widths already have one. */
    private static List<Expression> coerceOperands(CallBinding call, Expression left, Expression right) {
        if (left.type().isInteger() && right.type().isInteger()) {
            return List.of(left, right);
        }
        DataType type = getComparisonType(call, left, right);
        boolean overflowsOnlyByRescaling = type.isExactNumber()
                && type.isStoredAsBytes()
                && Stream.of(left.type(), right.type())
                        .allMatch(operandType -> operandType.isExactNumber() && !operandType.isStoredAsBytes());
        return Stream.of(left, right)
                .map(value -> overflowsOnlyByRescaling
                        ? rescaleSaturating(call.binder(), value, type.scale())
                        : call.binder().bindSortKey(call.binder().bindCast(value, type)))
                .toList();
    }

    /**
     * Rescales {@code value} to {@code scale} within 128 bits, saturating on overflow, as for a sum that is compared
     * with a value of larger scale. The result is exact because the other operand is not rescaled, and so never reaches
     * the saturation limit.
     */
    private static Expression rescaleSaturating(ExpressionBinder binder, Expression value, int scale) {
        DataType type = DataType.decimal(DataType.WIDE_DIGITS, scale);
        int digits = scale - value.type().scale();
        Kernel kernel = (arguments, result) ->
                DecimalRescaler.scaleUpSaturated((LongVector) arguments[0], digits, (LongVector) result);
        return digits == 0
                ? binder.bindCast(value, type)
                : ExpressionBinder.createCall(
                        new BoundScalarFunction(
                                FunctionId.of("rescale", scale), "RESCALE(%s, " + scale + ")", type, kernel),
                        List.of(value));
    }

    private static boolean isNull(Expression value) {
        return value.type().kind() == Kind.NULL || (value instanceof Literal literal && literal.value() == null);
    }

    /** Returns whether the constant {@code left} must be interpreted in the type of the constant {@code right}. */
    private static boolean takesTypeFrom(Expression left, Expression right) {
        if (TypeCoercion.isUntyped(left)) {
            return !TypeCoercion.isUntyped(right);
        }
        return (left.type().kind() != Kind.REAL && right.type().kind() == Kind.REAL)
                || (left.type().isInteger() && right.type().kind() == Kind.BOOLEAN);
    }

    private static boolean isTextOrDocument(Expression value) {
        return value.type().kind() == Kind.VARCHAR || value.type().kind() == Kind.VARIANT;
    }

    private static DataType getComparisonType(CallBinding call, Expression left, Expression right) {
        if ((left.type().isJsonb() && isTextOrDocument(right)) || (right.type().isJsonb() && isTextOrDocument(left))) {
            return DataType.JSONB;
        } else if ((left.type().kind() == Kind.VARIANT) != (right.type().kind() == Kind.VARIANT)) {
            DataType nonVariantType = left.type().kind() == Kind.VARIANT ? right.type() : left.type();
            return nonVariantType.isExactNumber() ? WIDEST_DECIMAL : nonVariantType;
        } else if (RealLiterals.areComparedAsReal(left.type(), right.type())) {
            return DataType.REAL;
        }
        DataType commonType = TypeCoercion.getCommonType(left.type(), right.type());
        DataType otherType = left.type().kind() == Kind.VARCHAR ? right.type() : left.type();
        if (commonType == null
                && (left.type().kind() == Kind.VARCHAR || right.type().kind() == Kind.VARCHAR)) {
            // Partition values such as month=01 are strings, and must still equal 1.
            commonType = otherType.isExactNumber() && !otherType.isStoredAsBytes() ? WIDEST_DECIMAL : otherType;
        }
        if (commonType == null) {
            throw call.createTypeMismatchError();
        }
        return commonType;
    }

    /**
     * Converts {@code literal} for use in a {@link ValueSet} of {@code type}. Returns null if the other operand must be
     * cast instead.
     */
    private static @Nullable Object findComparableConstant(DataType type, Literal literal, ExpressionBinder binder) {
        Object value = requireNonNull(literal.value());
        if (type.kind() == Kind.INTERVAL
                || type.collation() != null
                || literal.type().collation() != null
                || NestedCasts.isNestedOrVariant(type)
                || NestedCasts.isNestedOrVariant(literal.type())) {
            return null;
        } else if (value instanceof String text) {
            Object parsed = ValueParser.parse(text, type);
            value = type.kind() == Kind.REAL
                    ? ValueCasts.convert(parsed, DataType.DOUBLE, type, binder.getZone())
                    : parsed;
        } else if (TypeCoercion.getCommonType(type, literal.type()) == null) {
            return null;
        }
        if (type.isFloatingPoint()) {
            double number = ((Number) value).doubleValue();
            return type.kind() == Kind.REAL ? RealLiterals.normalizeRealConstant(number) : number;
        } else if (value instanceof Double number) {
            if (Double.isFinite(number)) {
                return ValueCasts.toPrintedDecimal(number, literal.type());
            }
            return number < 0 ? NON_FINITE_SUBSTITUTE.negate() : NON_FINITE_SUBSTITUTE;
        }
        return TypeCoercion.isPointInTime(type) ? findComparableTime(type, value, binder.getZone()) : value;
    }

    private static @Nullable Object findComparableTime(DataType type, Object value, ZoneId zone) {
        if (InfiniteTimes.getSign(value) != 0) {
            return InfiniteTimes.getValue(type, InfiniteTimes.getSign(value));
        } else if (value instanceof Instant instant) {
            // Without a fixed offset, a wall-clock column can be compared only row by row.
            boolean isFixedOffset = zone.getRules().isFixedOffset();
            if (type.kind() == Kind.TIMESTAMP_TZ) {
                return instant;
            }
            return isFixedOffset ? findComparableTime(type, LocalDateTime.ofInstant(instant, zone), zone) : null;
        }
        LocalDateTime wallClock = value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
        if (type.kind() == Kind.DATE) {
            BigDecimal day = BigDecimal.valueOf(wallClock.toLocalDate().toEpochDay());
            return wallClock.toLocalTime().equals(LocalTime.MIDNIGHT) ? day : day.add(new BigDecimal("0.5"));
        }
        return type.kind() == Kind.TIMESTAMP
                ? wallClock
                : ValueCasts.convert(
                        value,
                        value instanceof LocalDate ? DataType.DATE : DataType.timestamp(9),
                        DataType.timestampTz(9),
                        zone);
    }

    @SuppressWarnings("ReferenceEquality")
    private static Expression bindIn(CallBinding call) {
        Expression operand = call.getArgument(0);
        List<ValueSet> sets = new ArrayList<>();
        List<String> displayedValues = new ArrayList<>();
        List<Expression> disjuncts = new ArrayList<>();
        boolean hasNull = false;
        for (Expression item : call.arguments().subList(1, call.getArgumentCount())) {
            Expression equality = bindComparison(call, ComparisonOperator.EQUAL, operand, item);
            if (item instanceof Literal literal && literal.value() == null) {
                hasNull = true;
                displayedValues.add("NULL");
            } else if (equality instanceof Expression.ValueSetPredicate predicate
                    && predicate.operand() == operand
                    && item instanceof Literal literal) {
                sets.add(predicate.whenTrue());
                displayedValues.add(ExpressionFormatter.format(literal));
            } else {
                disjuncts.add(equality);
            }
        }
        if (!displayedValues.isEmpty()) {
            ValueSet members = ValueSet.unionOf(sets);
            String list = String.join(
                            ", ", displayedValues.subList(0, Math.min(MAX_DISPLAYED_VALUES, displayedValues.size())))
                    + (displayedValues.size() > MAX_DISPLAYED_VALUES
                            ? ", ... " + displayedValues.size() + " values"
                            : "");
            String displayFormat = "%s IN (" + ExpressionFormatter.escapeFormat(list) + ")";
            disjuncts.add(
                    0,
                    ConditionalFunctions.createValueSetPredicate(
                            operand, members, hasNull ? ValueSet.NONE : members.otherValues(), displayFormat));
        }
        return ConditionalFunctions.createLogical(true, disjuncts);
    }

    private static Expression bindNotDistinct(CallBinding call) {
        if (call.arguments().stream().noneMatch(value -> value instanceof Literal || isNull(value))) {
            Kernel kernel = (arguments, result) -> {
                for (int row = 0; row < result.size(); row++) {
                    ((LongVector) result).values()[row] =
                            KeyHasher.isKeyEqual(arguments[0], row, arguments[1], row) ? 1 : 0;
                }
            };
            return ExpressionBinder.createCall(
                    new BoundScalarFunction(
                                    ComparisonPredicate.NULL_SAFE_EQUAL,
                                    "%s IS NOT DISTINCT FROM %s",
                                    DataType.BOOLEAN,
                                    kernel)
                            .withTraits(BoundScalarFunction.Trait.TAKES_NULLS),
                    coerceOperands(call, call.getArgument(0), call.getArgument(1)));
        }
        Expression bothNull = ConditionalFunctions.createLogical(
                false,
                List.of(
                        ConditionalFunctions.bindIsNull(call.getArgument(0)),
                        ConditionalFunctions.bindIsNull(call.getArgument(1))));
        return ConditionalFunctions.createLogical(
                true,
                List.of(
                        ConditionalFunctions.bindIsTrue(bindComparison(
                                call, ComparisonOperator.EQUAL, call.getArgument(0), call.getArgument(1))),
                        bothNull));
    }

    /** Binds GREATEST or LEAST, which ignore NULL and return the first of equal arguments. */
    private static Expression bindGreatestOrLeast(CallBinding call, ComparisonOperator comparison) {
        DataType type = ExpressionBinder.getCommonType(call.arguments());
        List<Expression> values = call.arguments().stream()
                .map(value -> call.binder().bindCast(value, type))
                .toList();
        if (values.size() > 2) {
            // A balanced tree of pairs, since comparing each argument with each later one is quadratic.
            int middle = values.size() / 2;
            return call.bindFunction(
                    call.name(),
                    call.binder().bindCall(call.name(), values.subList(0, middle)),
                    call.binder().bindCall(call.name(), values.subList(middle, values.size())));
        }
        if (values.size() == 1) {
            return values.getFirst();
        }
        Expression first = values.getFirst();
        Expression selectsFirst = ConditionalFunctions.createLogical(
                false,
                List.of(
                        ConditionalFunctions.bindNot(ConditionalFunctions.bindIsNull(first)),
                        call.bindFunction("is not false", bindComparison(call, comparison, first, values.getLast()))));
        return call.binder().bindCase(List.of(selectsFirst), values);
    }
}

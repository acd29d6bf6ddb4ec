package io.parquetjdbc.expression.function;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.BoundScalarFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Column;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.expression.ExpressionFormatter;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.DecimalRescaler;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.LongVector;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds CAST. {@link CastKernels} has vectorized kernels for the common casts; {@link ValueCasts} converts the others
 * one value at a time.
 */
final class CastBinder {

    private CastBinder() {}

    static Expression bind(Expression value, DataType to, ZoneId zone) {
        DataType from = value.type();
        if (from.equals(to)) {
            return value;
        } else if (from.kind() == Kind.NULL) {
            return bindUntypedValue(value, to);
        } else if (!ValueCasts.isDefined(from, to)) {
            throw new ParquetException(ErrorCode.TYPE_MISMATCH, "There is no cast from " + from + " to " + to);
        } else if (from.kind() == Kind.TIMESTAMP_TZ && (to.kind() == Kind.DATE || to.kind() == Kind.TIMESTAMP)) {
            return bind(bindToWallClock(value, zone), to, zone);
        }
        String displayFormat = createDisplayFormat(to);
        if (isListOfNumbersCast(from, to) && !(value instanceof Literal)) {
            return ElementMapping.bind(
                    ExpressionBinder.DEFAULT,
                    value,
                    bind(new Column(0, from.child(0)), to.child(0), zone),
                    displayFormat);
        }
        if (ValueCasts.isJsonCast(from, to)) {
            return ExpressionBinder.createCall(
                    new BoundScalarFunction(
                            FunctionId.of("cast"), displayFormat, to, JsonCasts.createKernel(from, to, zone, false)),
                    value);
        }
        Kernel rowWiseKernel = RowWiseKernel.createKernel(
                List.of(value), to, values -> NestedCasts.convert(values[0], from, to, zone));
        Kernel vectorizedKernel = CastKernels.findKernel(from, to, rowWiseKernel);
        Kernel kernel = Objects.requireNonNullElse(vectorizedKernel, rowWiseKernel);
        boolean isMonotonic = vectorizedKernel != null && (to.kind() == Kind.DATE || to.isTimestamp());
        BoundScalarFunction cast = new BoundScalarFunction(FunctionId.of("cast"), displayFormat, to, kernel)
                .withMonotonicTraitIf(isMonotonic);
        return isMonotonic || to.kind() == Kind.TIME
                ? InfinityGuard.apply(cast, value)
                : ExpressionBinder.createCall(cast, value);
    }

    /** Casts {@code value}, whose type is NULL. Unless it is a literal, it is still evaluated, since it may call {@code error}. */
    private static Expression bindUntypedValue(Expression value, DataType to) {
        if (value instanceof Literal) {
            return new Literal(null, to);
        }
        // Every row is NULL, so the kernel has no value to convert.
        Kernel kernel = RowWiseKernel.createKernel(List.of(value), to, _ -> null);
        return new Expression.Call(
                new BoundScalarFunction(FunctionId.of("cast"), createDisplayFormat(to), to, kernel), List.of(value));
    }

    private static String createDisplayFormat(DataType to) {
        return "CAST(%s AS " + ExpressionFormatter.escapeFormat(to.toString()) + ")";
    }

    private static boolean isListOfNumbersCast(DataType from, DataType to) {
        return from.kind() == Kind.ARRAY
                && to.kind() == Kind.ARRAY
                && from.child(0).isNumber()
                && (to.child(0).isNumber() || to.child(0).equals(DataType.VARCHAR))
                && to.equals(DataType.array(to.child(0)));
    }

    static Expression bindTryCast(Expression value, DataType to, ZoneId zone) {
        DataType from = value.type();
        if (from.equals(to) || from.kind() == Kind.NULL || !ValueCasts.isDefined(from, to)) {
            return bind(value, to, zone);
        }
        Kernel kernel = ValueCasts.isJsonCast(from, to)
                ? JsonCasts.createKernel(from, to, zone, true)
                : RowWiseKernel.createKernel(
                        List.of(value), to, values -> NestedCasts.convertOrNull(values[0], from, to, zone));
        return ExpressionBinder.createCall(
                new BoundScalarFunction(FunctionId.of("try_cast"), "TRY_" + createDisplayFormat(to), to, kernel),
                value);
    }

    /** Returns an expression for the wall-clock time of {@code instant} in {@code zone}. */
    static Expression bindToWallClock(Expression instant, ZoneId zone) {
        DataType to = DataType.timestamp(instant.type().scale());
        ZoneRules rules = zone.getRules();
        Kernel rowWiseKernel = RowWiseKernel.createKernel(
                List.of(instant), to, values -> LocalDateTime.ofInstant((Instant) values[0], zone));
        Kernel kernel = (arguments, result) -> {
            LongVector input = (LongVector) arguments[0];
            if (DecimalRescaler.countMagnitudeBits(input) > 62) {
                rowWiseKernel.apply(arguments, result);
            } else {
                addOffsets(input.values(), rules, Values.powerOfTen(to.scale()), (LongVector) result);
            }
        };
        return InfinityGuard.apply(
                new BoundScalarFunction(FunctionId.of("cast", zone), "CAST(%s AS " + to + ")", to, kernel)
                        .withMonotonicTraitIf(rules.isFixedOffset()),
                instant);
    }

    private static void addOffsets(long[] instants, ZoneRules rules, long unitsPerSecond, LongVector result) {
        long[] shifted = result.values();
        long validFrom = 0;
        long validUntil = 0;
        long offset = 0;
        for (int i = 0; i < result.size(); i++) {
            long value = instants[i];
            if ((value < validFrom || value >= validUntil) && !result.isNull(i)) {
                Instant instant = Instant.ofEpochSecond(Math.floorDiv(value, unitsPerSecond));
                offset = rules.getOffset(instant).getTotalSeconds() * unitsPerSecond;
                validFrom = getTransitionTime(
                        rules.previousTransition(instant.plusNanos(1)), unitsPerSecond, Long.MIN_VALUE);
                validUntil = getTransitionTime(rules.nextTransition(instant), unitsPerSecond, Long.MAX_VALUE);
            }
            shifted[i] = value + offset;
        }
    }

    private static long getTransitionTime(
            @Nullable ZoneOffsetTransition transition, long unitsPerSecond, long defaultValue) {
        return transition == null ? defaultValue : transition.toEpochSecond() * unitsPerSecond;
    }
}

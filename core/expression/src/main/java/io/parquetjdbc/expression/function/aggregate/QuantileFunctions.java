package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.FunctionId;
import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.expression.ListReducer;
import io.parquetjdbc.expression.SortedValues;
import io.parquetjdbc.expression.function.AggregateCallContext;
import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.order.QuantileSketch;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.FloatFormatter;
import io.parquetjdbc.type.Kind;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.ListVector;
import io.parquetjdbc.vector.StructVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exact and approximate quantiles. */
public final class QuantileFunctions implements FunctionGroup {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        registry.defineFunction(
                "median(value)",
                call -> bindQuantile(
                        call.withArguments(call.getArgument(0), Literals.of(0.5)),
                        Interpolation.getResultType(call.getArgumentType(0)) != null));
        registry.defineFunction("quantile_cont(value, fraction)", call -> bindQuantile(call, true));
        registry.defineFunction("quantile_disc, quantile(value, fraction)", call -> bindQuantile(call, false));
        registry.defineFunction(
                "approx_quantile, approx_percentile, reservoir_quantile(value, fraction)",
                QuantileFunctions::bindApproximateQuantile);
        registry.defineFunction(
                "percentile_cont, percentile_disc(fraction)",
                call -> bindQuantile(
                        call.withArguments(getOrderValue(call), call.getArgument(0)),
                        call.name().endsWith("cont")));
    }

    static Expression getOrderValue(CallBinding call) {
        if (call.requireAggregateContext().order().size() != 1) {
            throw new ParquetException(ErrorCode.SYNTAX, call.name() + " needs WITHIN GROUP (ORDER BY one value)");
        }
        return call.requireAggregateContext().orderValues().getFirst();
    }

    /** Whether the call has {@code ORDER BY value DESC}, among its arguments or in WITHIN GROUP. */
    static boolean isDescending(CallBinding call, Expression value) {
        AggregateCallContext context = call.requireAggregateContext();
        return !context.order().isEmpty()
                && context.order().getFirst().descending()
                && context.orderValues().getFirst().equals(value);
    }

    private static Expression bindQuantile(CallBinding call, boolean interpolates) {
        ListReducer reducer = createReducer(call, interpolates);
        DataType type = interpolates ? Interpolation.getResultType(call.getArgumentType(0)) : null;
        // Dates are interpolated as timestamps.
        Expression value = type != null && type.isTimestamp()
                ? call.binder().bindCast(call.getArgument(0), type)
                : call.getArgument(0);
        return BasicAggregateFunctions.bindReducedBag(call, value, reducer);
    }

    /** A window frame, and a type that a sketch cannot hold, get the exact quantile. */
    private static Expression bindApproximateQuantile(CallBinding call) {
        DataType valueType = call.getArgumentType(0);
        if (call.requireAggregateContext().collector().isWindow() || !QuantileSketch.isSupported(valueType)) {
            return bindQuantile(call, false);
        }
        ListReducer.Holistic exact = createReducer(call, false);
        Kernel kernel = (arguments, result) -> {
            ListVector values = (ListVector) ((StructVector) arguments[0]).field(0);
            ListVector sketches = (ListVector) ((StructVector) arguments[0]).field(1);
            int rowCount = result.size();
            result.reset(0);
            for (int row = 0; row < rowCount; row++) {
                if (arguments[0].isNull(row) || values.isNull(row)) {
                    result.appendNull();
                } else if (sketches.isNull(row)) {
                    exact.resultAppender().accept(new QuickSelect(values, row, valueType), result);
                } else {
                    QuantileSketch sketch =
                            new QuantileSketch(valueType, _ -> call.binder().checkCancelled());
                    sketch.merge(sketches, row);
                    sketch.addValues(values, row);
                    exact.resultAppender().accept(sketch.toSortedValues(valueType), result);
                }
            }
        };
        return ExpressionBinder.createCall(
                exact.function().withKernel(kernel),
                BasicAggregateFunctions.bindAggregate(call, AggregateFunction.QUANTILE_SKETCH, call.getArgument(0)));
    }

    private static ListReducer.Holistic createReducer(CallBinding call, boolean interpolates) {
        boolean hasFractionList = call.getArgumentType(1).kind() == Kind.ARRAY;
        Object fractionArgument = call.getConstantArgument(1, hasFractionList ? DataType.array(DOUBLE) : DOUBLE);
        List<?> items = fractionArgument instanceof List<?> list ? list : Collections.singletonList(fractionArgument);
        List<@Nullable BigDecimal> fractions = new ArrayList<>();
        for (Object item : items) {
            if (item instanceof Double number && !(number >= 0 && number <= 1)) {
                throw CallBinding.createInvalidArgumentError("The fraction of " + call.name()
                        + " must be from 0 to 1, not " + FloatFormatter.format(number));
            }
            fractions.add(item == null ? null : BigDecimal.valueOf((Double) item));
        }
        DataType type = interpolates ? Interpolation.getResultType(call.getArgumentType(0)) : call.getArgumentType(0);
        if (type == null) {
            throw call.createTypeMismatchError();
        }
        boolean descending = isDescending(call, call.getArgument(0));
        DataType resultType = hasFractionList ? DataType.array(type) : type;
        return ListReducers.createHolistic(
                call.binder(),
                descending ? FunctionId.of(call.name(), fractions, "desc") : FunctionId.of(call.name(), fractions),
                type.isTimestamp() ? type : call.getArgumentType(0),
                resultType,
                true,
                (sorted, result) -> {
                    List<@Nullable Object> quantiles = new ArrayList<>();
                    for (BigDecimal fraction : fractions) {
                        if (fraction == null) {
                            quantiles.add(null);
                        } else if (interpolates) {
                            BigDecimal ascending = descending ? BigDecimal.ONE.subtract(fraction) : fraction;
                            quantiles.add(Interpolation.interpolate(sorted, ascending, type));
                        } else {
                            quantiles.add(getDiscreteQuantile(sorted, fraction, descending));
                        }
                    }
                    Values.append(
                            resultType, result, fractionArgument instanceof List ? quantiles : quantiles.getFirst());
                });
    }

    private static Object getDiscreteQuantile(SortedValues sorted, BigDecimal fraction, boolean descending) {
        long rank = fraction.multiply(BigDecimal.valueOf(sorted.size()))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        long index = Math.max(0, rank - 1);
        return sorted.get(descending ? sorted.size() - 1 - index : index);
    }
}

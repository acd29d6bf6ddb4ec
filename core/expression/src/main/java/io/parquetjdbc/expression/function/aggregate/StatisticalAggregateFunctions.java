package io.parquetjdbc.expression.function.aggregate;

import static io.parquetjdbc.type.DataType.DOUBLE;

import io.parquetjdbc.expression.AggregateFunction;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.FunctionGroup;
import io.parquetjdbc.expression.function.FunctionKind;
import io.parquetjdbc.expression.function.FunctionRegistry;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.vector.DoubleVector;
import io.parquetjdbc.vector.StructVector;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The statistical aggregates, all from the moments of pairs of numbers. */
public final class StatisticalAggregateFunctions implements FunctionGroup {
    /** The fields of {@link AggregateFunction#MOMENTS_TYPE}. */
    private record Moments(double n, double meanX, double meanY, double xx, double yy, double xy) {
        static Moments readFrom(StructVector states, int row) {
            IntToDoubleFunction field = index -> ((DoubleVector) states.field(index)).values()[row];
            return new Moments(
                    field.applyAsDouble(0),
                    field.applyAsDouble(1),
                    field.applyAsDouble(2),
                    field.applyAsDouble(3),
                    field.applyAsDouble(4),
                    field.applyAsDouble(5));
        }

        double computeSlope() {
            return xy / xx;
        }

        double computeRSquared() {
            return yy == 0 ? 1 : computeSlope() * xy / yy;
        }
    }

    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public void register(FunctionRegistry registry) {
        defineStatistic(registry, "var_samp, variance(x)", m -> m.n < 2 ? null : m.xx / (m.n - 1));
        defineStatistic(registry, "var_pop(x)", m -> m.xx / m.n);
        defineStatistic(registry, "stddev_samp, stddev(x)", m -> m.n < 2 ? null : Math.sqrt(m.xx / (m.n - 1)));
        defineStatistic(registry, "stddev_pop(x)", m -> Math.sqrt(m.xx / m.n));
        defineStatistic(registry, "sem(x)", m -> Math.sqrt(m.xx) / m.n);
        defineStatistic(registry, "covar_samp(y, x)", m -> m.n < 2 ? null : m.xy / (m.n - 1));
        defineStatistic(registry, "covar_pop(y, x)", m -> m.xy / m.n);
        defineStatistic(registry, "corr(y, x)", m -> m.xx == 0 || m.yy == 0 ? null : m.xy / Math.sqrt(m.xx * m.yy));
        defineStatistic(registry, "regr_slope(y, x)", m -> m.xx == 0 ? null : m.computeSlope());
        defineStatistic(registry, "regr_intercept(y, x)", m -> m.xx == 0 ? null : m.meanY - m.computeSlope() * m.meanX);
        defineStatistic(registry, "regr_r2(y, x)", m -> m.xx == 0 ? null : m.computeRSquared());
        defineStatistic(registry, "regr_avgx(y, x)", Moments::meanX);
        defineStatistic(registry, "regr_avgy(y, x)", Moments::meanY);
        defineStatistic(registry, "regr_sxx(y, x)", Moments::xx);
        defineStatistic(registry, "regr_syy(y, x)", Moments::yy);
        defineStatistic(registry, "regr_sxy(y, x)", Moments::xy);
        registry.defineFunction(
                "regr_count(y, x)",
                call -> call.binder().bindCall("count", call.arguments(), call.requireAggregateContext()));
        registry.defineFunction("weighted_avg, wavg(value, weight)", call -> {
            Expression weight = call.coerceTo(1, DOUBLE);
            Expression product = call.bindFunction("*", call.coerceTo(0, DOUBLE), weight);
            Expression usedWeight =
                    call.binder().bindValueIf(call.bindFunction("is not null", call.getArgument(0)), weight);
            return call.bindFunction(
                    "/",
                    BasicAggregateFunctions.bindAggregate(call, AggregateFunction.SUM, product),
                    call.bindFunction(
                            "nullif",
                            BasicAggregateFunctions.bindAggregate(call, AggregateFunction.SUM, usedWeight),
                            Literals.of(0.0)));
        });
        registry.defineFunction(
                "geomean, geometric_mean(x)",
                call -> call.bindFunction(
                        "exp",
                        BasicAggregateFunctions.bindAggregate(
                                call, AggregateFunction.AVG, call.bindFunction("ln", call.getArgument(0)))));
    }

    private static void defineStatistic(
            FunctionRegistry registry, String declaration, Function<Moments, @Nullable Double> formula) {
        registry.defineFunction(declaration, call -> {
            Expression pair = call.bindFunction(
                    "row", call.coerceTo(call.getArgumentCount() - 1, DOUBLE), call.coerceTo(0, DOUBLE));
            return call.bindKernel(
                    DOUBLE,
                    List.of(BasicAggregateFunctions.bindAggregate(call, AggregateFunction.MOMENTS, pair)),
                    (arguments, values) -> {
                        for (int row = 0; row < values.size(); row++) {
                            Double value = values.isNull(row)
                                    ? null
                                    : formula.apply(Moments.readFrom((StructVector) arguments[0], row));
                            if (value == null) {
                                values.writableNulls()[row] = 1;
                            } else {
                                ((DoubleVector) values).values()[row] = value;
                            }
                        }
                    });
        });
    }
}

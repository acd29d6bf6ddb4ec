package io.parquetjdbc.session;

import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.plan.BindContext;
import io.parquetjdbc.sql.plan.ProbeContext;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives the resolver the tables and parameters of the statement that {@code planner} plans.
 *
 * @param parameters the values of an execution, or null if the statement is only described
 */
record PlannerProbeContext(
        Planner planner,
        QueryContext context,
        ZoneId zone,
        @Nullable List<? extends @Nullable Object> parameters,
        int parameterCount)
        implements ProbeContext {
    @Override
    public <T> T bind(Function<BindContext, T> action) {
        if (parameters != null) {
            Planner.checkParameterCount(parameters, parameterCount);
        }
        ExpressionBinder binder = new ExpressionBinder(zone, Instant.now(), context);
        return binder.bindStatement(
                parameters == null ? Collections.nCopies(parameterCount, null) : parameters,
                values -> action.apply(planner.createBindContext(binder, values, parameters == null, (_, _) -> {})));
    }

    @Override
    public boolean completeListings(QueryPlan plan) {
        return planner.getTables().readDeferredFooters() || planner.getTables().extendListings(plan);
    }
}

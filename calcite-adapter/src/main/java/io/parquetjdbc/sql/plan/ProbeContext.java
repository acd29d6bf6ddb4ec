package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.QueryPlan;
import java.util.function.Function;

/** What a {@link io.parquetjdbc.sql.resolve.QueryProbe} needs of the execution that a statement is resolved for. */
public interface ProbeContext {
    /** Returns the result of {@code action} for the parameters and tables of the execution. */
    <T> T bind(Function<BindContext, T> action);

    /** Lists the files that {@code plan} needs. Returns whether there were further ones, which may change a table's columns. */
    boolean completeListings(QueryPlan plan);
}

package io.parquetjdbc.sql.plan;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.table.TableProvider;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The inputs for binding a statement for one execution.
 *
 * @param isDescribing whether the plan is bound only for its types, with NULL for each parameter
 * @param parameterTypeListener receives the index and the inferred type of each parameter
 */
public record BindContext(
        QueryContext context,
        ExpressionBinder binder,
        List<Expression> parameters,
        boolean isDescribing,
        BiConsumer<Integer, DataType> parameterTypeListener,
        Function<TableName, TableProvider> tableResolver,
        Function<TableReference, RowSource> sourceResolver) {}

package io.parquetjdbc.sql.plan;

import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.optimizer.MaterializedRelations;
import io.parquetjdbc.sql.resolve.TableSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The state of translating one statement.
 *
 * @param materializedScans the scans of materialized common tables, and of the work tables of the recursive ones that are being
 *     translated
 * @param outerValueResolver returns the value for a correlation ID of an enclosing query that is not being translated
 */
record TranslationContext(
        LogicalQuery query,
        BindContext bindContext,
        MaterializedRelations materializedRelations,
        Map<TableSource, PlanNode.MaterializedScan> materializedScans,
        IntFunction<Expression> outerValueResolver) {
    TranslationContext(LogicalQuery query, BindContext bindContext, IntFunction<Expression> outerValueResolver) {
        this(query, bindContext, new MaterializedRelations(), new HashMap<>(), outerValueResolver);
    }

    ExpressionBinder getBinder() {
        return bindContext.binder();
    }

    /**
     * Registers {@code rows} as a materialized relation and returns its scan, or null if it depends on an outer row or
     * a recursion.
     */
    PlanNode.@Nullable MaterializedScan tryMaterialize(RelationPlan rows) {
        SubPlan relation = rows.toSubPlan();
        return materializedRelations.canMaterialize(relation.plan())
                ? materializedRelations.addRelation(relation)
                : null;
    }
}

package io.parquetjdbc.sql.plan;

import com.google.common.collect.Lists;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.Expression.Literal;
import io.parquetjdbc.optimizer.Optimizer;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.resolve.ExpressionProbe;
import io.parquetjdbc.sql.resolve.QueryProbe;
import io.parquetjdbc.sql.resolve.StatementAnalysis;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Answers the resolver by translating a query of the unfinished statement, with only those roots that it references. */
final class PlanProbe implements QueryProbe {
    /** Makes resolution start again, since the definitions of the tables that it has read are outdated. */
    static final class OutdatedDefinitionsException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private OutdatedDefinitionsException() {
            super(null, null, false, false);
        }
    }

    private final StatementAnalysis analysis;
    private final EngineContext engine;
    private final ProbeContext probeContext;
    private final Map<Integer, DataType> correlatedTypes = new HashMap<>();

    private record RunnablePlan(QueryPlan plan, QueryContext context) {}

    PlanProbe(StatementAnalysis analysis, EngineContext engine, ProbeContext probeContext) {
        this.analysis = analysis;
        this.engine = engine;
        this.probeContext = probeContext;
    }

    @Override
    public List<DataType> getColumnTypes(SqlNode query) {
        return probeContext.bind(bindContext -> Expression.getTypes(
                translate(query, createTranslation(bindContext)).row()));
    }

    @Override
    public @Nullable List<List<Literal>> readRows(SqlNode query, long maxRows) {
        analysis.disableCaching();
        RunnablePlan runnable = probeContext
                .bind(bindContext -> planQuery(query, maxRows, bindContext))
                .orElse(null);
        if (runnable == null) {
            return null;
        } else if (probeContext.completeListings(runnable.plan())) {
            throw new OutdatedDefinitionsException();
        }
        List<DataType> types = runnable.plan().result().getTypes();
        List<List<Literal>> rows = new ArrayList<>();
        try (BatchStream batches = PlanExecutor.run(runnable.plan(), runnable.context())) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    List<Literal> values = new ArrayList<>();
                    for (DataType type : types) {
                        values.add(new Literal(Values.get(type, batch.column(values.size()), row), type));
                    }
                    rows.add(values);
                }
            }
        }
        return rows;
    }

    @Override
    public boolean isDescribing() {
        return probeContext.bind(BindContext::isDescribing);
    }

    @Override
    public RuntimeException createUnknownColumnsException() {
        return new UnknownColumnsException(
                probeContext.bind(bindContext -> bindContext.parameters().size()));
    }

    @Override
    public long getMemoryLimit() {
        return probeContext.bind(bindContext -> bindContext.context().memoryLimit());
    }

    private Optional<RunnablePlan> planQuery(SqlNode query, long maxRows, BindContext bindContext) {
        TranslationContext translation = createTranslation(bindContext);
        SubPlan result = translate(query, translation).toSubPlan();
        if (!translation.materializedRelations().canMaterialize(result.plan())) {
            return Optional.empty();
        }
        QueryPlan plan =
                new QueryPlan(translation.materializedRelations().getRelations(), result).withRowLimit(maxRows);
        return Optional.of(new RunnablePlan(Optimizer.optimize(plan, bindContext.context()), bindContext.context()));
    }

    private RelationPlan translate(SqlNode query, TranslationContext translation) {
        return new RelTranslator(translation, Map.of()).translate(convertQuery(query));
    }

    private RelNode convertQuery(SqlNode query) {
        return RelConverter.getRelTrees(analysis, List.of(query), engine).getFirst();
    }

    private TranslationContext createTranslation(BindContext bindContext) {
        LogicalQuery partialQuery = new LogicalQuery(
                ParsedStatement.Mode.RUN,
                0,
                Set.of(),
                Lists.transform(analysis.getRoots(), this::convertQuery),
                RelConverter.convertValueLists(analysis),
                analysis.getOperators(),
                analysis.getTables(),
                List.of(),
                analysis.getDefinitions(),
                analysis.getReferenceCounts(),
                /* isCacheable= */ false);
        return new TranslationContext(partialQuery, bindContext, this::createOuterColumn);
    }

    /** Returns a column that represents a value of an enclosing query, which is not part of the probe's plan. */
    private Expression createOuterColumn(int correlationId) {
        DataType type = correlatedTypes.get(correlationId);
        if (type == null) {
            type = new ExpressionProbe(analysis).getType(analysis.getCorrelatedValue(correlationId));
            correlatedTypes.put(correlationId, type);
        }
        return Expression.Column.createUnique(type);
    }
}

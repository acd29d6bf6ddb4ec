package io.parquetjdbc.sql.plan;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.TableReference;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.optimizer.Optimizer;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.resolve.OpaqueOperatorTable;
import io.parquetjdbc.sql.resolve.PlaceholderTable;
import io.parquetjdbc.sql.resolve.SessionScope;
import io.parquetjdbc.sql.resolve.StatementAnalysis;
import io.parquetjdbc.sql.resolve.TableDefinition;
import io.parquetjdbc.sql.resolve.TableSource;
import io.parquetjdbc.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A statement as Calcite's relational trees. It depends only on the definitions of its tables. Thread-safe.
 *
 * @param comparedLiterals those of the parsed statement, for executions that do not parse it again
 * @param roots the trees, of which the last produces the result
 * @param valueLists the cells of each VALUES clause
 * @param operators the descriptors of the calls in the trees
 * @param tables the tables that the trees scan, by generated name
 * @param isCacheable false if it also depends on the data or the parameters of one execution, as a PIVOT's columns may
 */
public record LogicalQuery(
        ParsedStatement.Mode mode,
        int parameterCount,
        Set<String> comparedLiterals,
        List<RelNode> roots,
        List<List<RexNode>> valueLists,
        OpaqueOperatorTable operators,
        Map<String, PlaceholderTable> tables,
        List<String> labels,
        Map<TableReference, TableDefinition> definitions,
        Map<TableSource, Integer> referenceCounts,
        boolean isCacheable) {

    /** Plans {@code statement} without a connection. */
    public static LogicalQuery of(
            ParsedStatement.Select statement,
            EngineContext engine,
            Function<TableReference, TableDefinition> definitionResolver) {
        return of(statement, engine, SessionScope.EMPTY, null, definitionResolver);
    }

    public static LogicalQuery of(
            ParsedStatement.Select statement,
            EngineContext engine,
            SessionScope sessionScope,
            @Nullable ProbeContext probeContext,
            Function<TableReference, TableDefinition> definitionResolver) {
        StatementAnalysis analysis = null;
        while (analysis == null) {
            try {
                analysis = StatementAnalysis.of(
                        statement,
                        sessionScope,
                        definitionResolver,
                        partial -> new PlanProbe(
                                partial, engine, requireNonNull(probeContext, "The statement needs a connection")));
            } catch (PlanProbe.OutdatedDefinitionsException _) {
                // This ends, since each attempt has listed further files.
            }
        }
        return new LogicalQuery(
                statement.mode(),
                statement.parameterCount(),
                statement.comparedLiterals(),
                RelConverter.getRelTrees(analysis, analysis.getRoots(), engine),
                RelConverter.convertValueLists(analysis),
                analysis.getOperators(),
                analysis.getTables(),
                analysis.getLabels(),
                analysis.getDefinitions(),
                analysis.getReferenceCounts(),
                analysis.isCacheable());
    }

    /**
     * Returns the optimized plan for one execution.
     *
     * @param targetTypes the types of the columns that an INSERT assigns; empty for any other statement
     */
    public QueryPlan bind(BindContext bindContext, List<DataType> targetTypes) {
        TranslationContext translation = new TranslationContext(this, bindContext, id -> {
            throw new IllegalStateException("No enclosing query supplies the correlated value " + id);
        });
        RelTranslator relTranslator = new RelTranslator(translation, Map.of());
        RelationPlan rows = targetTypes.isEmpty()
                ? relTranslator.translateRoot(roots.size() - 1)
                : new InsertSourceTranslator(relTranslator, targetTypes).translate(roots.getLast());
        // The statistics and dictionaries of a written file must not depend on a collation.
        SubPlan result = rows.removeCollations().toSubPlan();
        return Optimizer.optimize(
                new QueryPlan(translation.materializedRelations().getRelations(), result), bindContext.context());
    }
}

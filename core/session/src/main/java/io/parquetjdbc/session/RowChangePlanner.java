package io.parquetjdbc.session;

import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.SortExpression;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.UpsertRewriter;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the changes of an UPDATE, DELETE or MERGE, and checks them against the table's constraints. It does not
 * depend on how the table is stored: {@code planner} must resolve the table with the hidden columns of {@code target}.
 */
record RowChangePlanner(Planner planner, RowChangeQuery.Target target, String sql, QueryContext context) {
    RowChangeQuery createQuery(RowChangeStatement statement, boolean isReturning) {
        return new RowChangeQuery(
                statement,
                target,
                isReturning,
                select -> planner.describeGenerated(select, List.of()).columns().stream()
                        .map(column -> column.field().name())
                        .toList());
    }

    List<DataType> describeParameters(RowChangeStatement statement) {
        RowChangeQuery query = createQuery(statement, false);
        return planner.describeGenerated(query.createQuery(), query.getResultTypes())
                .parameters();
    }

    /** Runs {@code query}. The caller closes the result. */
    RowChanges collectChanges(
            RowChangeQuery query, List<? extends @Nullable Object> parameters, @Nullable ReturnedRows returnedRows) {
        RowChangeStatement statement = query.getStatement();
        QueryPlan plan = planner.bindRowChanges(query, sql, parameters).plan();
        if (!plan.result().getTypes().equals(query.getResultTypes())) {
            throw new ParquetException(
                    ErrorCode.SYNTAX, "Each value of " + statement.getKeyword() + " must be one expression");
        }
        RowChanges changes = new RowChanges(target.columns(), query, context);
        try {
            try (BatchStream rows = PlanExecutor.run(sortByPosition(plan), context)) {
                changes.collect(rows);
            }
            if (query.mayViolateConstraints()) {
                new ConstraintChecker(planner, statement.name(), target.constraints(), sql, context)
                        .checkChanges(changes, target);
            }
            if (returnedRows != null) {
                returnedRows.evaluate(
                        RowRuns.createSource(
                                target.columns(), List.of(changes.getWrittenRows(), changes.getDeletedRows())),
                        planner);
            }
            return changes;
        } catch (RuntimeException | Error e) {
            changes.close();
            throw e;
        }
    }

    private static QueryPlan sortByPosition(QueryPlan plan) {
        SubPlan result = plan.result();
        if (isInTableOrder(result.plan())) {
            return plan;
        }
        List<SortExpression> order = result.columns().subList(0, 2).stream()
                .map(SortExpression::createAscending)
                .toList();
        return new QueryPlan(plan.shared(), result.withPlan(new PlanNode.Sort(result.plan(), order)));
    }

    private static boolean isInTableOrder(PlanNode node) {
        return (node instanceof PlanNode.Project || node instanceof PlanNode.Filter)
                ? isInTableOrder(node.getInputs().getFirst())
                : node instanceof PlanNode.Scan;
    }

    /** Returns the query of a MERGE that inserts or updates {@code proposedRows}, which have the columns of the table. */
    RowChangeQuery createQuery(WriteStatement.Upsert upsert, RowRuns proposedRows, boolean isReturning) {
        UpsertRewriter rewriter = new UpsertRewriter(upsert, target.columns(), target.constraints());
        RowSource source = RowRuns.createSource(target.columns(), List.of(proposedRows));
        if (upsert.action() != WriteStatement.ConflictAction.IGNORE) {
            new ConstraintChecker(planner, upsert.name(), target.constraints(), sql, context)
                    .checkDistinct(rewriter.findConflictKeys(), source);
        }
        return createQuery(
                rewriter.rewriteAsMerge(GeneratedTables.register("proposed rows", source, planner)), isReturning);
    }
}

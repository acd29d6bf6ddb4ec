package io.parquetjdbc.session;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.InsertTarget;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.TableRewriter;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes or runs UPDATE, DELETE, MERGE and INSERT ... ON CONFLICT on a table of Parquet files. */
record RowChangeExecutor(Session session, Planner planner, String sql, QueryContext context) {
    List<DataType> describeParameters(RowChangeStatement statement) {
        return createPlanner(ChangedTable.open(statement.name(), statement.getKeyword(), session, planner, context))
                .describeParameters(statement);
    }

    private RowChangePlanner createPlanner(ChangedTable table) {
        return new RowChangePlanner(planner, table.register(planner, table.constraints()), sql, context);
    }

    long run(
            RowChangeStatement statement,
            List<? extends @Nullable Object> parameters,
            StatementOutput output,
            @Nullable ReturnedRows returnedRows) {
        ChangedTable table = ChangedTable.open(statement.name(), statement.getKeyword(), session, planner, context);
        TableRewriter rewriter = table.createRewriter(output);
        if (statement.deletesAllRows() && returnedRows == null) {
            return rewriter.deleteAllRows();
        }
        RowChangePlanner changePlanner = createPlanner(table);
        RowChangeQuery query = changePlanner.createQuery(statement, returnedRows != null);
        checkFixedColumns(table, query);
        try (RowChanges changes = changePlanner.collectChanges(query, parameters, returnedRows)) {
            return writeChanges(table, rewriter, query, changes, output);
        }
    }

    long run(
            WriteStatement.Upsert upsert,
            List<? extends @Nullable Object> parameters,
            StatementOutput output,
            @Nullable ReturnedRows returnedRows) {
        ChangedTable table = ChangedTable.open(upsert.name(), "INSERT", session, planner, context);
        TableRewriter rewriter = table.createRewriter(output);
        InsertPlanner insertPlanner =
                new InsertPlanner(session, planner, table.getColumns(), table.constraints(), sql, context);
        SpillFile spillFile = new SpillFile(context);
        try {
            RowRuns proposedRows = RowRuns.collect(
                    insertPlanner.planRows(upsert.insert(), List.of(parameters), new long[1]), spillFile, context);
            RowChangePlanner changePlanner = createPlanner(table);
            RowChangeQuery query = changePlanner.createQuery(upsert, proposedRows, returnedRows != null);
            checkFixedColumns(table, query);
            try (RowChanges changes = changePlanner.collectChanges(query, parameters, returnedRows)) {
                return writeChanges(table, rewriter, query, changes, output);
            }
        } finally {
            spillFile.close();
        }
    }

    private static void checkFixedColumns(ChangedTable table, RowChangeQuery query) {
        for (int columnIndex : table.findFixedColumns()) {
            if (query.mayInsertRows() || query.getPatchedColumns().contains(columnIndex)) {
                throw ParquetException.unsupported("The path " + table.name() + " determines the column "
                        + table.getColumns().get(columnIndex).name() + ". To assign it, name the whole table");
            }
        }
    }

    private long writeChanges(
            ChangedTable table,
            TableRewriter rewriter,
            RowChangeQuery query,
            RowChanges changes,
            StatementOutput output) {
        StoredTable storedTable = table.storedTable();
        if (query.mayViolateConstraints()
                && changes.getWrittenRows().getRowCount() > 0
                && storedTable.hasOwnDirectory()) {
            output.guardUniqueKeys(storedTable.getDirectory(), table.constraints());
        }
        rewriter.applyChanges(changes);
        if (changes.getInsertedRows().getRowCount() > 0 && storedTable.hasOwnDirectory()) {
            output.appendRows(
                    new InsertTarget(storedTable.getDirectory(), table.catalogTable(), session.catalog(), context),
                    RowRuns.createPlan(table.getColumns(), changes.getInsertedRows()));
        }
        return changes.getRowCount();
    }
}

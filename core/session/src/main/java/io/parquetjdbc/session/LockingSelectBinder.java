package io.parquetjdbc.session;

import io.parquetjdbc.catalog.StoredTable;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.ParsedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds a query with FOR UPDATE or FOR SHARE. The lock is optimistic: nothing waits, and the transaction's changes fail to commit
 * if another writer has changed one of the query's tables.
 */
record LockingSelectBinder(Session session, ParsedStatement.Select select, String sql, QueryContext context) {
    Planner.BoundStatement bind(List<? extends @Nullable Object> parameters, long maxRows) {
        // The guard precedes the read, so that it covers every change that the query does not see.
        if (session.transaction().isWritable() && !session.transaction().isAutoCommit()) {
            guardTables();
        }
        Planner.BoundStatement statement = session.readConsistently(
                context, snapshot -> new Planner(snapshot, context).bindGenerated(select, sql, parameters, List.of()));
        return maxRows == 0
                ? statement
                : new Planner.BoundStatement(
                        statement.mode(), statement.plan().withRowLimit(maxRows), statement.columns());
    }

    private void guardTables() {
        session.transaction().runWriteStatement(session.catalog(), context, (view, output) -> {
            Planner planner = new Planner(session.withView(view, output.createEditor()), context);
            planner.describeGenerated(select, List.of());
            for (TableName name : planner.getTables().getTableNames()) {
                StoredTable table = planner.getTables().getWriteTargets().getStoredTable(name);
                if (!table.hasOwnDirectory()) {
                    throw ParquetException.unsupported(
                            "FOR UPDATE and FOR SHARE need a table that is a directory, and " + name + " is not");
                }
                output.guardTable(table);
            }
            return new long[0];
        });
    }
}

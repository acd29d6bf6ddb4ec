package io.parquetjdbc.session;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.catalog.CatalogTable;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.catalog.WriteTarget;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.InsertTarget;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.session.write.Transaction;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes or runs INSERT and COPY FROM on a table of Parquet files. */
record InsertExecutor(Session session, Planner planner, String sql, QueryContext context) {
    /**
     * A table that receives rows.
     *
     * @param directory null for a table without a directory, whose last file is rewritten
     */
    private record Target(
            TableName name,
            List<Field> columns,
            TableConstraints constraints,
            @Nullable InsertTarget directory) {}

    List<DataType> describeParameters(WriteStatement.Insert insert) {
        return createPlanner(getTarget(insert.name())).describeParameters(insert);
    }

    /** Returns the number of rows inserted for each set of parameters. */
    long[] run(
            WriteStatement.Insert insert,
            List<? extends List<? extends @Nullable Object>> batch,
            StatementOutput output,
            @Nullable ReturnedRows returnedRows) {
        Target target = getTarget(insert.name());
        long[] rowCounts = new long[batch.size()];
        long rowCount =
                insertRows(target, createPlanner(target).planRows(insert, batch, rowCounts), output, returnedRows);
        return batch.size() == 1 ? new long[] {rowCount} : rowCounts;
    }

    long run(WriteStatement.CopyFrom copy, List<? extends @Nullable Object> parameters, StatementOutput output) {
        Target target = getTarget(copy.name());
        return insertRows(target, createPlanner(target).planRows(copy, parameters), output, null);
    }

    private InsertPlanner createPlanner(Target target) {
        return new InsertPlanner(session, planner, target.columns(), target.constraints(), sql, context);
    }

    private long insertRows(
            Target target, QueryPlan query, StatementOutput output, @Nullable ReturnedRows returnedRows) {
        InsertTarget directory = target.directory();
        if (directory != null && returnedRows == null && !target.constraints().restrictsRows()) {
            return output.insertRows(directory, query);
        }
        SpillFile spillFile = new SpillFile(context);
        try {
            RowRuns rows = RowRuns.collect(query, spillFile, context);
            RowSource source = RowRuns.createSource(target.columns(), List.of(rows));
            new ConstraintChecker(planner, target.name(), target.constraints(), sql, context).checkInsertedRows(source);
            if (returnedRows != null) {
                returnedRows.evaluate(source, planner);
            }
            if (rows.getRowCount() > 0 && directory == null) {
                appendToFile(target.name(), rows, output);
            } else if (rows.getRowCount() > 0) {
                output.guardUniqueKeys(
                        planner.getTables().getWriteTargets().getTableTarget(session.qualifyName(target.name())),
                        target.constraints());
                output.insertRows(requireNonNull(directory), RowRuns.createPlan(target.columns(), rows));
            }
            return rows.getRowCount();
        } finally {
            spillFile.close();
        }
    }

    private void appendToFile(TableName name, RowRuns rows, StatementOutput output) {
        ChangedTable table = ChangedTable.open(name, "INSERT", session, planner, context);
        if (!table.findFixedColumns().isEmpty()) {
            throw ParquetException.unsupported(name + " is a file in a partition. Insert into the whole table");
        }
        rows.forEach(batch -> TableWriter.checkNotNullConstraints(batch, table.getColumns(), name.toString()));
        table.createRewriter(output).appendRows(rows.iterator());
    }

    private Target getTarget(TableName name) {
        ChangedTable.requireNoView(name, "INSERT", session);
        TableName qualifiedName = session.qualifyName(name);
        InsertTarget directory =
                session.transaction().getInsertTarget(qualifiedName, () -> resolveDirectory(qualifiedName), context);
        if (directory != null) {
            return new Target(name, directory.getColumns(), directory.getConstraints(), directory);
        }
        ChangedTable table = ChangedTable.open(name, "INSERT", session, planner, context);
        return new Target(name, table.getColumns(), table.constraints(), null);
    }

    private Transaction.@Nullable ResolvedTarget resolveDirectory(TableName name) {
        WriteTarget destination = planner.getTables().getWriteTargets().getTableTarget(name);
        CatalogTable table = planner.getTables().getFullyListedTable(name);
        return destination.isDirectory()
                ? new Transaction.ResolvedTarget(
                        new InsertTarget(destination, table, session.catalog(), context),
                        table.table().files().size())
                : null;
    }
}

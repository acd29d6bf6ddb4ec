package io.parquetjdbc.session;

import com.google.common.base.Ascii;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.TableConstraints.Check;
import io.parquetjdbc.sql.parse.TableConstraints.UniqueKey;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import io.parquetjdbc.type.ValueFormatter;
import io.parquetjdbc.type.Values;
import io.parquetjdbc.vector.Batch;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Enforces the constraints of a table with queries, before its rows are written. It does not depend on how they are stored. */
record ConstraintChecker(
        Planner planner, TableName tableName, TableConstraints constraints, String sql, QueryContext context) {
    /** Throws if the table's current rows violate a constraint. */
    void checkTable() {
        checkRows(SqlText.quoteTable(tableName), Long.MAX_VALUE);
    }

    /** Throws if {@code rows}, which have the table's columns, cannot be the table's only rows. */
    void checkRows(RowSource rows) {
        checkRows(GeneratedTables.register("new rows", rows, planner), rows.estimateRowCount());
    }

    /** Throws if {@code rows}, which have the table's columns, cannot be added to the table. */
    void checkInsertedRows(RowSource rows) {
        checkAgainstTable(rows, "");
    }

    void checkChanges(RowChanges changes, RowChangeQuery.Target target) {
        List<Field> idColumns = List.of(
                new Field(target.fileIndexName(), DataType.BIGINT, false),
                new Field(target.rowIndexName(), DataType.BIGINT, false));
        String changedIds = GeneratedTables.register(
                "changed rows", RowRuns.createSource(idColumns, List.of(changes.getChangedRowIds())), planner);
        checkAgainstTable(
                RowRuns.createSource(target.columns(), List.of(changes.getWrittenRows())),
                " ANTI JOIN " + changedIds + " AS changed ON "
                        + formatEquality(
                                "changed", idColumns.stream().map(Field::name).toList()));
    }

    /** Throws if two of {@code rows} have the same value of one of {@code keys}. */
    void checkDistinct(List<UniqueKey> keys, RowSource rows) {
        String table = GeneratedTables.register("new rows", rows, planner);
        for (UniqueKey key : rows.estimateRowCount() > 1 ? keys : List.<UniqueKey>of()) {
            String duplicate = findDuplicate(key, table);
            if (duplicate != null) {
                throw new ParquetException(
                        ErrorCode.TOO_MANY_ROWS,
                        "The statement has several rows with (" + String.join(", ", key.columnNames()) + ") = ("
                                + duplicate + "), and can change a row of " + tableName + " only once");
            }
        }
    }

    /** @param exclusion the join that removes the rows that {@code rows} replace */
    private void checkAgainstTable(RowSource rows, String exclusion) {
        if (rows.estimateRowCount() == 0) {
            return;
        }
        String newRows = GeneratedTables.register("new rows", rows, planner);
        checkRows(newRows, rows.estimateRowCount());
        for (UniqueKey key : constraints.uniqueKeys()) {
            String keyColumns = key.columnNames().stream()
                    .map(name -> "stored." + SqlText.quoteName(name))
                    .collect(Collectors.joining(", "));
            rejectDuplicate(
                    key,
                    findFirstRow("SELECT " + keyColumns + " FROM " + SqlText.quoteTable(tableName)
                            + " AS stored SEMI JOIN " + newRows + " AS added ON "
                            + formatEquality("added", key.columnNames()) + exclusion));
        }
    }

    private static String formatEquality(String otherAlias, List<String> columnNames) {
        return columnNames.stream()
                .map(SqlText::quoteName)
                .map(name -> "stored." + name + " = " + otherAlias + "." + name)
                .collect(Collectors.joining(" AND "));
    }

    private void checkRows(String table, long rowCount) {
        for (Check check : constraints.checks()) {
            String row = findFirstRow("SELECT * FROM " + table + " AS " + SqlText.quoteName(tableName.getAlias())
                    + " WHERE NOT (" + check.conditionSql() + ")");
            if (row != null) {
                throw new ParquetException(
                        ErrorCode.CHECK_VIOLATION,
                        "The row (" + row + ") violates the constraint " + check.name() + " of " + tableName
                                + ": CHECK (" + check.conditionSql() + ")");
            }
        }
        for (UniqueKey key : rowCount > 1 ? constraints.uniqueKeys() : List.<UniqueKey>of()) {
            rejectDuplicate(key, findDuplicate(key, table));
        }
    }

    /** A key with a NULL equals no other. */
    private @Nullable String findDuplicate(UniqueKey key, String table) {
        String columns = SqlText.quoteNames(key.columnNames());
        String condition = key.columnNames().stream()
                .map(name -> SqlText.quoteName(name) + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
        return findFirstRow("SELECT " + columns + " FROM " + table + " WHERE " + condition + " GROUP BY " + columns
                + " HAVING count(*) > 1");
    }

    private void rejectDuplicate(UniqueKey key, @Nullable String values) {
        if (values != null) {
            throw new ParquetException(
                    ErrorCode.UNIQUE_VIOLATION,
                    "The duplicate key (" + String.join(", ", key.columnNames()) + ") = (" + values
                            + ") violates the constraint " + key.name() + " of " + tableName);
        }
    }

    /** Returns the values of the first row of {@code query}, for a message, or null if there is no row. */
    private @Nullable String findFirstRow(String query) {
        QueryPlan plan =
                planner.bindGenerated(SqlText.parseQuery(query), sql, 1).plan();
        try (BatchStream rows = PlanExecutor.run(plan, context)) {
            Batch batch = rows.next();
            if (batch == null) {
                return null;
            }
            StringJoiner values = new StringJoiner(", ");
            for (int i = 0; i < batch.columnCount(); i++) {
                DataType type = plan.result().columns().get(i).type();
                Object value = Values.get(type, batch.column(i).flat(), 0);
                values.add(
                        value == null
                                ? "NULL"
                                : Ascii.truncate(ValueFormatter.format(type, value, ZoneOffset.UTC), 100, "..."));
            }
            return values.toString();
        }
    }
}

package io.parquetjdbc.session;

import io.parquetjdbc.buffer.SpillFile;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.temporary.SegmentPatcher;
import io.parquetjdbc.session.temporary.SegmentWriter;
import io.parquetjdbc.session.temporary.TemporaryTable;
import io.parquetjdbc.session.temporary.TemporaryTable.Definition;
import io.parquetjdbc.session.temporary.TemporaryTables;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.sql.parse.WriteStatement.AlterAction;
import io.parquetjdbc.sql.parse.WriteStatement.CreateMode;
import io.parquetjdbc.table.RowSource;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Computes the effect of one step on a temporary table. Its rows and constraints are handled by the planners that stored tables
 * use, and only the storage differs.
 */
record TemporaryTableExecutor(Session session, Planner planner, String sql, QueryContext context) {
    /**
     * The effect of a step.
     *
     * @param removedName the table to drop, if any
     * @param table the table to add or replace after that, if any
     * @param needsRowCheck whether the rows of {@code table} have yet to be checked against its constraints
     */
    record Change(@Nullable String removedName, @Nullable TemporaryTable table, long rowCount, boolean needsRowCheck) {
        static final Change NONE = new Change(null, null, 0, false);

        static Change of(TemporaryTable table, long rowCount) {
            return new Change(null, table, rowCount, false);
        }
    }

    /** Returns the type of each parameter of {@code statement}, or null if the types do not depend on the table. */
    @Nullable
    List<DataType> describeParameters(WriteStatement statement) {
        return switch (statement) {
            case WriteStatement.Insert insert ->
                createInsertPlanner(getTable(insert.name())).describeParameters(insert);
            case WriteStatement.Upsert upsert -> describeParameters(upsert.insert());
            case RowChangeStatement change ->
                createChangePlanner(getTable(change.name())).describeParameters(change);
            default -> null;
        };
    }

    Change run(
            WriteStatement.TableStatement step,
            List<? extends @Nullable Object> parameters,
            @Nullable ReturnedRows returnedRows) {
        return switch (step) {
            case WriteStatement.CreateTable create -> createTable(create);
            case WriteStatement.CreateTableAs create -> createTable(create, parameters);
            case WriteStatement.Insert insert -> insertRows(insert, List.of(parameters), new long[1], returnedRows);
            case WriteStatement.CopyFrom copy ->
                appendRows(
                        copy.name(), createInsertPlanner(getTable(copy.name())).planRows(copy, parameters), null);
            case RowChangeStatement change -> changeRows(change, parameters, returnedRows);
            case WriteStatement.Upsert upsert -> upsertRows(upsert, parameters, returnedRows);
            case WriteStatement.Truncate truncate -> deleteAllRows(getTable(truncate.name()));
            case WriteStatement.DropTable drop ->
                drop.ifExists() && planner.getTables().findTemporaryTable(drop.name()) == null
                        ? Change.NONE
                        : new Change(getTable(drop.name()).name(), null, 0, false);
            case WriteStatement.AlterTable alter -> alterTable(alter.name(), alter.action());
            case WriteStatement.Returning _ -> throw new IllegalArgumentException("RETURNING is not a step");
        };
    }

    TemporaryTable getTable(TableName name) {
        TemporaryTable table = planner.getTables().findTemporaryTable(name);
        if (table == null) {
            throw new ParquetException(ErrorCode.UNKNOWN_TABLE, "There is no temporary table named " + name);
        }
        return table;
    }

    private SegmentWriter createWriter(TemporaryTable table) {
        return new SegmentWriter(table, session.executionConfig(), context);
    }

    private Change createTable(WriteStatement.CreateTable create) {
        if (!shouldCreateTable(create.name(), create.mode())) {
            return Change.NONE;
        }
        TableConstraints constraints = new ConstraintValidator(planner, create.name(), create.columns(), sql, context)
                .validate(create.constraints());
        return Change.of(createEmptyTable(create.name(), create.columns(), constraints), 0);
    }

    private Change createTable(WriteStatement.CreateTableAs create, List<? extends @Nullable Object> parameters) {
        if (!shouldCreateTable(create.name(), create.mode())) {
            return Change.NONE;
        }
        Planner.BoundStatement query = planner.bind(create.query(), sql, parameters);
        List<Field> columns =
                Session.renameLeadingColumns(TableDefinitionExecutor.getNullableColumns(query), create.columnNames());
        TemporaryTable table = createWriter(createEmptyTable(create.name(), columns, TableConstraints.NONE))
                .appendRows(query.plan());
        return Change.of(table, table.getRowCount());
    }

    private boolean shouldCreateTable(TableName name, CreateMode mode) {
        if (!TemporaryTables.acceptsName(name)) {
            throw new ParquetException(
                    ErrorCode.SYNTAX, "A temporary table is in the schema temp, so it cannot be named " + name);
        } else if (session.findView(new TableName(List.of(name.getAlias()), false)) != null) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME, "There is a view named " + name.getAlias() + " already");
        }
        boolean isNew = planner.getTables().findTemporaryTable(name) == null;
        if (!isNew && mode == CreateMode.FAIL_IF_EXISTS) {
            throw new ParquetException(
                    ErrorCode.DUPLICATE_NAME,
                    "There is a temporary table named " + name + " already; CREATE OR REPLACE TEMP TABLE replaces it");
        }
        return isNew || mode == CreateMode.OR_REPLACE;
    }

    private static TemporaryTable createEmptyTable(TableName name, List<Field> columns, TableConstraints constraints) {
        Set<String> columnNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Field column : columns) {
            if (!columnNames.add(column.name())) {
                throw new ParquetException(
                        ErrorCode.SYNTAX,
                        "The table " + name + " has the column " + column.name() + " twice; rename one with AS");
            }
        }
        return TemporaryTable.create(new Definition(name.getAlias(), columns, constraints));
    }

    private InsertPlanner createInsertPlanner(TemporaryTable table) {
        Definition definition = table.getDefinition();
        return new InsertPlanner(session, planner, definition.columns(), definition.constraints(), sql, context);
    }

    /** If {@code batch} has several sets of parameters, {@code rowCounts} receives the number of rows of each. */
    Change insertRows(
            WriteStatement.Insert insert,
            List<? extends List<? extends @Nullable Object>> batch,
            long[] rowCounts,
            @Nullable ReturnedRows returnedRows) {
        QueryPlan query = createInsertPlanner(getTable(insert.name())).planRows(insert, batch, rowCounts);
        return appendRows(insert.name(), query, returnedRows);
    }

    private Change appendRows(TableName name, QueryPlan query, @Nullable ReturnedRows returnedRows) {
        TemporaryTable table = getTable(name);
        Definition definition = table.getDefinition();
        QueryPlan checkedRows = query;
        if (returnedRows != null || definition.constraints().restrictsRows()) {
            RowRuns rows = RowRuns.collect(query, new SpillFile(context), context);
            RowSource source = RowRuns.createSource(definition.columns(), List.of(rows));
            new ConstraintChecker(planner, name, definition.constraints(), sql, context).checkInsertedRows(source);
            if (returnedRows != null) {
                returnedRows.evaluate(source, planner);
            }
            checkedRows = RowRuns.createPlan(definition.columns(), rows);
        }
        TemporaryTable newTable = createWriter(table).appendRows(checkedRows);
        return Change.of(newTable, newTable.getRowCount() - table.getRowCount());
    }

    private RowChangePlanner createChangePlanner(TemporaryTable table) {
        Definition definition = table.getDefinition();
        RowChangeQuery.Target target = new RowChangeQuery.Target(
                definition.columns(),
                Set.of(),
                definition.constraints(),
                table.getSegmentIndexName(),
                table.getRowIndexName());
        return new RowChangePlanner(planner, target, sql, context);
    }

    private static Change deleteAllRows(TemporaryTable table) {
        return Change.of(TemporaryTable.create(table.getDefinition()), table.getRowCount());
    }

    private Change changeRows(
            RowChangeStatement statement,
            List<? extends @Nullable Object> parameters,
            @Nullable ReturnedRows returnedRows) {
        TemporaryTable table = getTable(statement.name());
        if (statement.deletesAllRows() && returnedRows == null) {
            return deleteAllRows(table);
        }
        RowChangePlanner changePlanner = createChangePlanner(table);
        RowChangeQuery query = changePlanner.createQuery(statement, returnedRows != null);
        return applyChanges(table, changePlanner.collectChanges(query, parameters, returnedRows));
    }

    private Change upsertRows(
            WriteStatement.Upsert upsert,
            List<? extends @Nullable Object> parameters,
            @Nullable ReturnedRows returnedRows) {
        TemporaryTable table = getTable(upsert.name());
        RowRuns proposedRows = RowRuns.collect(
                createInsertPlanner(table).planRows(upsert.insert(), List.of(parameters), new long[1]),
                new SpillFile(context),
                context);
        RowChangePlanner changePlanner = createChangePlanner(table);
        RowChangeQuery query = changePlanner.createQuery(upsert, proposedRows, returnedRows != null);
        return applyChanges(table, changePlanner.collectChanges(query, parameters, returnedRows));
    }

    /** Applies and closes {@code changes}. */
    private Change applyChanges(TemporaryTable table, RowChanges changes) {
        try (changes) {
            TemporaryTable newTable = new SegmentPatcher(createWriter(table), changes).patchTable();
            if (changes.getInsertedRows().getRowCount() > 0) {
                newTable = createWriter(newTable)
                        .appendRows(RowRuns.createPlan(table.getDefinition().columns(), changes.getInsertedRows()));
            }
            return Change.of(newTable, changes.getRowCount());
        }
    }

    private Change alterTable(TableName name, AlterAction action) {
        TemporaryTable table = getTable(name);
        Definition definition = table.getDefinition();
        if (action instanceof AlterAction.RenameTable(String newName)) {
            if (!newName.equalsIgnoreCase(table.name())) {
                shouldCreateTable(new TableName(List.of(newName), false), CreateMode.FAIL_IF_EXISTS);
            }
            Definition renamed = new Definition(newName, definition.columns(), definition.constraints());
            return new Change(table.name(), table.withDefinition(renamed, context), 0, false);
        }
        TableAlteration alteration =
                TableAlteration.create(action, name, definition.columns(), definition.constraints());
        if (alteration == null) {
            return Change.NONE;
        }
        Definition altered = new Definition(
                table.name(),
                alteration.columns(),
                new ConstraintValidator(planner, name, alteration.columns(), sql, context)
                        .validate(alteration.constraints()));
        TemporaryTable newTable;
        if (alteration.valueSqls().isEmpty()
                && altered.columns().size() == definition.columns().size()) {
            newTable = table.withDefinition(altered, context);
        } else {
            Planner.BoundStatement query = planner.bindGenerated(
                    SqlText.parseQuery(alteration.formatQuery(name, definition.columns())),
                    sql,
                    List.of(),
                    altered.columns().stream().map(Field::type).toList());
            newTable = createWriter(TemporaryTable.create(altered)).appendRows(query.plan());
        }
        return new Change(null, newTable, 0, alteration.needsRowCheck(definition.constraints()));
    }
}

package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.BatchInsertSource;
import io.parquetjdbc.session.write.RowChanges;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.TableRewriter;
import io.parquetjdbc.session.write.TableRewriter.ColumnEdit;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.RowChangeQuery;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.sql.parse.WriteStatement.AlterAction;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs one action of ALTER TABLE on a table of Parquet files. It rewrites every file, so that each has the new columns. */
record AlterTableExecutor(Session session, Planner planner, String sql, StatementOutput output, QueryContext context) {
    long run(WriteStatement.AlterTable alter) {
        TableName name = alter.name();
        if (alter.ifExists() && !planner.getTables().getStatementCatalog().exists(session.qualifyName(name))) {
            return 0;
        } else if (alter.action() instanceof AlterAction.RenameTable(String newName)) {
            return new TableDefinitionExecutor(session, planner, sql, output, context).renameTable(name, newName);
        }
        ChangedTable table = ChangedTable.open(name, "ALTER TABLE", session, planner, context);
        TableAlteration alteration =
                TableAlteration.create(alter.action(), name, table.getColumns(), table.constraints());
        if (alteration == null
                || (alteration.edits().isEmpty() && alteration.constraints().equals(table.constraints()))) {
            return 0;
        }
        alteration.edits().forEach(edit -> checkNotPartitionColumn(table, edit));
        TableConstraints constraints = new ConstraintValidator(planner, name, alteration.columns(), sql, context)
                .validate(alteration.constraints());
        TableRewriter rewriter = table.createRewriter(output);
        output.claimAllFiles(table.storedTable());
        if (alteration.needsRowCheck(table.constraints())) {
            checkRows(table, alteration, constraints);
        }
        Map<String, String> keyValues = Map.of(TableConstraints.FOOTER_KEY, constraints.format());
        if (alteration.valueSqls().isEmpty()) {
            rewriter.rewriteAllFiles(alteration.edits(), Map.of(), keyValues);
            return 0;
        }
        try (RowChanges values = computeValues(table, alteration)) {
            rewriter.rewriteAllFiles(alteration.edits(), values.getChangesByFile(), keyValues);
        }
        return 0;
    }

    private static void checkNotPartitionColumn(ChangedTable table, ColumnEdit edit) {
        if (table.findPartitionColumns().contains(edit.columnIndex())
                || table.findFixedColumns().contains(edit.columnIndex())) {
            throw ParquetException.unsupported("The column "
                    + table.getColumns().get(edit.columnIndex()).name() + " names the directories of " + table.name()
                    + ", so ALTER TABLE cannot change it. Use COPY with PARTITION_BY and OVERWRITE");
        }
    }

    private void checkRows(ChangedTable table, TableAlteration alteration, TableConstraints constraints) {
        ParsedStatement.Select query = SqlText.parseQuery(alteration.formatQuery(table.name(), table.getColumns()));
        QueryPlan plan = planner.bindGenerated(
                        query,
                        sql,
                        List.of(),
                        alteration.columns().stream().map(Field::type).toList())
                .plan();
        new ConstraintChecker(planner, table.name(), constraints, sql, context)
                .checkRows(BatchInsertSource.ofQueries(alteration.columns(), new long[1], _ -> plan));
    }

    /** Runs an UPDATE of all rows, as if the table had only the assigned columns, in their new types. */
    private RowChanges computeValues(ChangedTable table, TableAlteration alteration) {
        List<Field> assignedColumns = alteration.edits().stream()
                .flatMap(edit -> edit instanceof ColumnEdit.Assign assign && assign.valueIndex() >= 0
                        ? Stream.of(assign.field())
                        : Stream.empty())
                .toList();
        String assignments = IntStream.range(0, assignedColumns.size())
                .mapToObj(i -> SqlText.quoteName(assignedColumns.get(i).name()) + " = ("
                        + alteration.valueSqls().get(i) + ")")
                .collect(Collectors.joining(", "));
        RowChangeStatement update = (RowChangeStatement)
                StatementParser.parse("UPDATE " + SqlText.quoteTable(table.name()) + " SET " + assignments);
        RowChangeQuery.Target oldTarget = table.register(planner, TableConstraints.NONE);
        RowChangePlanner changePlanner = new RowChangePlanner(
                planner,
                new RowChangeQuery.Target(
                        assignedColumns,
                        Set.of(),
                        TableConstraints.NONE,
                        oldTarget.fileIndexName(),
                        oldTarget.rowIndexName()),
                sql,
                context);
        return changePlanner.collectChanges(changePlanner.createQuery(update, false), List.of(), null);
    }
}

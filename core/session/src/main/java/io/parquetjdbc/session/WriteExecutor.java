package io.parquetjdbc.session;

import com.google.common.collect.Maps;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.FileProcedures;
import io.parquetjdbc.session.write.StatementOutput;
import io.parquetjdbc.session.write.StoredConstraints;
import io.parquetjdbc.sql.parse.RowChangeStatement;
import io.parquetjdbc.sql.parse.WriteStatement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one step of a statement that writes, for one set of parameters, by dispatching on its type. */
record WriteExecutor(Session session, Planner planner, String sql, StatementOutput output, QueryContext context) {
    /**
     * Returns the number of rows written.
     *
     * @param returnedRows null unless the statement has a RETURNING clause
     */
    long run(
            WriteStatement statement,
            List<? extends @Nullable Object> parameters,
            @Nullable ReturnedRows returnedRows) {
        TableDefinitionExecutor definitions = new TableDefinitionExecutor(session, planner, sql, output, context);
        return switch (statement) {
            case WriteStatement.Copy copy ->
                new CopyExecutor(session, planner, sql, output, context)
                        .run(
                                copy.query(),
                                bindConstant(copy.target(), parameters).toString(),
                                bindOptions(copy.options(), parameters),
                                parameters);
            case WriteStatement.CopyFrom copy ->
                new InsertExecutor(session, planner, sql, context).run(copy, parameters, output);
            case WriteStatement.Call call -> callProcedure(call, parameters);
            case RowChangeStatement change ->
                new RowChangeExecutor(session, planner, sql, context).run(change, parameters, output, returnedRows);
            case WriteStatement.Upsert upsert ->
                new RowChangeExecutor(session, planner, sql, context).run(upsert, parameters, output, returnedRows);
            case WriteStatement.CreateTable create -> definitions.createTable(create);
            case WriteStatement.CreateTableAs create -> definitions.createTable(create, parameters);
            case WriteStatement.DropTable drop -> definitions.dropTable(drop);
            case WriteStatement.Truncate truncate ->
                ChangedTable.open(truncate.name(), "TRUNCATE", session, planner, context)
                        .createRewriter(output)
                        .deleteAllRows();
            case WriteStatement.AlterTable alter ->
                new AlterTableExecutor(session, planner, sql, output, context).run(alter);
            case WriteStatement.CreateSchema create -> definitions.createSchema(create);
            case WriteStatement.DropSchema drop -> definitions.dropSchema(drop);
            case WriteStatement.Insert _, WriteStatement.Compound _, WriteStatement.Returning _ ->
                throw new IllegalArgumentException(statement.getClass().getSimpleName() + " is not a step");
        };
    }

    private long callProcedure(WriteStatement.Call call, List<? extends @Nullable Object> parameters) {
        return new FileProcedures(planner.getTables().getStatementCatalog(), output, this::compactTable, context)
                .callProcedure(
                        call.procedure(),
                        call.arguments().stream()
                                .map(argument ->
                                        bindConstant(argument, parameters).toString())
                                .toList(),
                        bindOptions(call.options(), parameters));
    }

    /** @param table a table's name or, if there is none of that name, a path */
    private long compactTable(String table, long maxFileBytes) {
        TableName name = TableName.parseQualifiedName(table);
        if (table.contains("/") && !planner.getTables().getStatementCatalog().exists(session.qualifyName(name))) {
            name = new TableName(List.of(table), true);
        }
        ChangedTable changedTable = ChangedTable.open(name, "parquet_compact", session, planner, context);
        return changedTable
                .createRewriter(output)
                .compactFiles(maxFileBytes, StoredConstraints.toKeyValues(changedTable.constraints()));
    }

    static Object bindConstant(Object constant, List<? extends @Nullable Object> parameters) {
        Object value = constant;
        if (constant instanceof WriteStatement.Parameter parameter) {
            value = Literals.of(parameters.get(parameter.index())).value();
        } else if (constant instanceof List<?> list) {
            value = list.stream().map(item -> bindConstant(item, parameters)).toList();
        }
        if (value == null) {
            throw new ParquetException(ErrorCode.INVALID_ARGUMENT, "A path or an option cannot be NULL");
        }
        return value;
    }

    static StatementOptions bindOptions(Map<String, Object> options, List<? extends @Nullable Object> parameters) {
        return new StatementOptions(Maps.transformValues(options, value -> bindConstant(value, parameters)));
    }
}

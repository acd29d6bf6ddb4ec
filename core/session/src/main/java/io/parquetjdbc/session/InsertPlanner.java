package io.parquetjdbc.session;

import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.catalog.FileFormats;
import io.parquetjdbc.engine.plan.Assignment;
import io.parquetjdbc.engine.plan.PlanNode;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.engine.plan.SubPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.expression.function.ExpressionBinder;
import io.parquetjdbc.expression.function.Literals;
import io.parquetjdbc.expression.option.StatementOptions;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.BatchInsertSource;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.ColumnDefaults;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.WriteStatement;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans the rows of INSERT and COPY FROM in the columns and types of their table. It does not depend on how that is stored.
 *
 * @param columns the table's columns
 */
record InsertPlanner(
        Session session,
        Planner planner,
        List<Field> columns,
        TableConstraints constraints,
        String sql,
        QueryContext context) {
    List<DataType> describeParameters(WriteStatement.Insert insert) {
        List<Field> assignedColumns = findAssignedColumns(insert);
        if (insert.isRowOfParameters()) {
            checkValueCount(insert.parameterCount(), assignedColumns);
            return getTypes(assignedColumns);
        }
        return ColumnDefaults.hasDefaultKeyword(insert.query())
                ? planner.describeGenerated(substituteDefaults(insert, assignedColumns), getTypes(assignedColumns))
                        .parameters()
                : planner.describeInsertParameters(insert.query(), sql, getTypes(assignedColumns));
    }

    /**
     * Returns the rows for all sets of parameters.
     *
     * @param rowCounts receives the number of rows of each set, as they are read, if there are several sets
     */
    QueryPlan planRows(
            WriteStatement.Insert insert, List<? extends List<? extends @Nullable Object>> batch, long[] rowCounts) {
        List<Field> assignedColumns = findAssignedColumns(insert);
        List<DataType> types = getTypes(assignedColumns);
        if (insert.isRowOfParameters()) {
            checkValueCount(insert.parameterCount(), assignedColumns);
            Arrays.fill(rowCounts, 1);
            return completeRows(
                    BatchInsertSource.ofValues(assignedColumns, batch, createBinder())
                            .toQueryPlan(),
                    assignedColumns);
        }
        boolean hasDefaultKeyword = ColumnDefaults.hasDefaultKeyword(insert.query());
        IntFunction<QueryPlan> queryPlanner = index -> hasDefaultKeyword
                ? planner.bindGenerated(substituteDefaults(insert, assignedColumns), sql, batch.get(index), types)
                        .plan()
                : planner.bindInsertSource(insert.query(), sql, batch.get(index), types)
                        .plan();
        if (batch.size() == 1) {
            return completeRows(queryPlanner.apply(0), assignedColumns);
        }
        IntFunction<QueryPlan> castPlanner =
                index -> project(queryPlanner.apply(index), assignedColumns, assignedColumns);
        return completeRows(
                BatchInsertSource.ofQueries(assignedColumns, rowCounts, castPlanner)
                        .toQueryPlan(),
                assignedColumns);
    }

    /** Returns the rows of a file. Those of JSON are matched by name, and the others by position. */
    QueryPlan planRows(WriteStatement.CopyFrom copy, List<? extends @Nullable Object> parameters) {
        String path = WriteExecutor.bindConstant(copy.path(), parameters).toString();
        StatementOptions options = WriteExecutor.bindOptions(copy.options(), parameters);
        FileFormat formatOfPath = FileFormats.findByPath(path);
        String defaultFormat = FileFormats.getExtension(path).equals("txt") ? "csv" : FileFormats.PARQUET;
        String format = options.getString("format", formatOfPath == null ? defaultFormat : formatOfPath.getName())
                .toLowerCase(Locale.ROOT);
        FileFormat fileFormat = FileFormats.findByName(format);
        if (!format.equals(FileFormats.PARQUET)
                && (fileFormat == null || fileFormat.getReadFunctions().isEmpty())) {
            throw options.createInvalidValueError("format", "parquet, csv or json");
        }
        List<Field> listedColumns = findColumns(copy.columnNames());
        Map<String, Object> readOptions = options.getValuesExcept(List.of("format", "null", "array"));
        if (options.getValue("null") != null) {
            readOptions.put("nullstr", options.getValue("null"));
        }
        if (format.equals("csv")) {
            readOptions.putIfAbsent("hive_partitioning", false);
            readOptions.putIfAbsent(
                    "types",
                    listedColumns.stream()
                            .map(column -> (column.type().isNested() ? DataType.VARCHAR : column.type()).toString())
                            .toList());
        }
        StringJoiner call = new StringJoiner(
                ", ",
                (fileFormat == null
                                ? "read_parquet"
                                : fileFormat.getReadFunctions().getFirst()) + "(",
                ")");
        call.add(SqlText.formatConstant(path));
        readOptions.forEach((name, value) -> call.add(SqlText.quoteName(name) + " = " + SqlText.formatConstant(value)));
        Planner.BoundStatement query = planner.bindGenerated(SqlText.parseQuery("SELECT * FROM " + call), sql, 0);
        return completeRows(
                query.plan(), format.equals("json") ? findColumns(listedColumns, query.columns()) : listedColumns);
    }

    private List<Field> findAssignedColumns(WriteStatement.Insert insert) {
        return switch (insert.matching()) {
            case BY_POSITION -> findColumns(insert.columnNames());
            case BY_NAME ->
                findColumns(
                        columns,
                        planner.describeGenerated(insert.query(), List.of()).columns());
            case DEFAULT_VALUES -> columns.subList(0, 1);
        };
    }

    private List<Field> findColumns(List<String> names) {
        return names.isEmpty()
                ? columns
                : TableWriter.findColumnIndexes(columns, names).stream()
                        .map(columns::get)
                        .toList();
    }

    private static List<Field> findColumns(List<Field> candidates, List<ResultField> queryColumns) {
        List<String> labels =
                queryColumns.stream().map(column -> column.field().name()).toList();
        return TableWriter.findColumnIndexes(candidates, labels).stream()
                .map(candidates::get)
                .toList();
    }

    private ParsedStatement.Select substituteDefaults(WriteStatement.Insert insert, List<Field> assignedColumns) {
        return ColumnDefaults.substituteDefaults(insert.query(), assignedColumns, constraints);
    }

    private static List<DataType> getTypes(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    private ExpressionBinder createBinder() {
        return new ExpressionBinder(session.zone(), Instant.now(), context);
    }

    private static void checkValueCount(int valueCount, List<Field> assignedColumns) {
        if (valueCount != assignedColumns.size()) {
            throw new ParquetException(
                    ErrorCode.SYNTAX,
                    "INSERT has " + valueCount + " values for " + assignedColumns.size() + " columns");
        }
    }

    /** Returns {@code query}, whose values are those of {@code assignedColumns}, with defaults for the table's other columns. */
    private QueryPlan completeRows(QueryPlan query, List<Field> assignedColumns) {
        if (columns.stream()
                .allMatch(column -> assignedColumns.contains(column)
                        || !constraints.defaults().containsKey(column.name()))) {
            return project(query, assignedColumns, columns);
        }
        QueryPlan castQuery = project(query, assignedColumns, assignedColumns);
        String table = GeneratedTables.register(
                "assigned values", BatchInsertSource.ofQueries(assignedColumns, new long[1], _ -> castQuery), planner);
        String items = columns.stream()
                .map(column -> assignedColumns.contains(column)
                        ? SqlText.quoteName(column.name())
                        : constraints.defaults().getOrDefault(column.name(), "NULL"))
                .collect(Collectors.joining(", "));
        return planner.bindGenerated(
                        SqlText.parseQuery("SELECT " + items + " FROM " + table), sql, List.of(), getTypes(columns))
                .plan();
    }

    /** Returns {@code query} projected to {@code outputColumns}: a cast for each assigned column, and NULL for the others. */
    private QueryPlan project(QueryPlan query, List<Field> assignedColumns, List<Field> outputColumns) {
        List<Expression.Column> queryColumns = query.result().columns();
        checkValueCount(queryColumns.size(), assignedColumns);
        ExpressionBinder binder = createBinder();
        List<Assignment<Expression>> values = outputColumns.stream()
                .map(column -> Assignment.of(binder.bindCast(
                        assignedColumns.contains(column)
                                ? queryColumns.get(assignedColumns.indexOf(column))
                                : Literals.of(null),
                        column.type())))
                .toList();
        return new QueryPlan(
                query.shared(),
                new SubPlan(
                        PlanNode.Project.of(query.result().plan(), values),
                        Assignment.appendColumns(List.of(), values)));
    }
}

package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.engine.PlanExecutor;
import io.parquetjdbc.engine.plan.QueryPlan;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.BatchStream;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.session.write.RowRuns;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.TableConstraints.Check;
import io.parquetjdbc.sql.parse.TableConstraints.UniqueKey;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Checks the definitions of a table's constraints, and gives them the form in which they are stored. */
record ConstraintValidator(
        Planner planner, TableName tableName, List<Field> columns, String sql, QueryContext context) {
    /** Returns {@code constraints}, each with a name and with its columns spelled as the table has them. */
    TableConstraints validate(TableConstraints constraints) {
        if (constraints.isEmpty()) {
            return constraints;
        } else if (constraints.uniqueKeys().stream()
                        .filter(UniqueKey::isPrimary)
                        .count()
                > 1) {
            throw new ParquetException(ErrorCode.SYNTAX, tableName + " can have only one primary key");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(
                        constraints.uniqueKeys().stream().map(UniqueKey::name),
                        constraints.checks().stream().map(Check::name))
                .filter(name -> !name.isEmpty() && !names.add(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new ParquetException(
                            ErrorCode.DUPLICATE_NAME, tableName + " has a constraint named " + name + " already");
                });
        List<UniqueKey> keys = new ArrayList<>();
        for (UniqueKey key : constraints.uniqueKeys()) {
            List<String> columnNames = resolveNames(key.columnNames());
            String suffix = key.isPrimary() ? "pkey" : String.join("_", columnNames) + "_key";
            keys.add(new UniqueKey(chooseName(key.name(), suffix, names), key.isPrimary(), columnNames));
        }
        List<Check> checks = new ArrayList<>();
        constraints
                .checks()
                .forEach(
                        check -> checks.add(new Check(chooseName(check.name(), "check", names), check.conditionSql())));
        Map<String, String> defaults = new LinkedHashMap<>();
        constraints.defaults().forEach((name, valueSql) -> {
            Field column = columns.get(
                    TableWriter.findColumnIndexes(columns, List.of(name)).getFirst());
            checkDefault(valueSql, column.type());
            defaults.put(column.name(), valueSql);
        });
        TableConstraints named = new TableConstraints(keys, checks, defaults);
        // Binding the queries reports unknown columns and wrong types.
        new ConstraintChecker(planner, tableName, named, sql, context)
                .checkRows(RowRuns.createSource(columns, List.of()));
        return named;
    }

    private List<String> resolveNames(List<String> columnNames) {
        return TableWriter.findColumnIndexes(columns, columnNames).stream()
                .map(index -> columns.get(index).name())
                .toList();
    }

    /** Follows PostgreSQL's names, such as {@code t_pkey} and {@code t_check1}. */
    private String chooseName(String givenName, String suffix, Set<String> usedNames) {
        String name = givenName;
        for (int number = 0; name.isEmpty(); number++) {
            String candidate = tableName.getAlias() + "_" + suffix + (number == 0 ? "" : number);
            name = usedNames.add(candidate) ? candidate : "";
        }
        return name;
    }

    private void checkDefault(String valueSql, DataType type) {
        QueryPlan plan = planner.bindGenerated(SqlText.parseQuery("SELECT " + valueSql), sql, List.of(), List.of(type))
                .plan();
        try (BatchStream rows = PlanExecutor.run(plan, context)) {
            rows.next();
        }
    }
}

package io.parquetjdbc.session;

import com.google.common.collect.Maps;
import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.session.write.TableRewriter.ColumnEdit;
import io.parquetjdbc.session.write.TableWriter;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.sql.parse.TableConstraints;
import io.parquetjdbc.sql.parse.TableConstraints.Check;
import io.parquetjdbc.sql.parse.TableConstraints.UniqueKey;
import io.parquetjdbc.sql.parse.WriteStatement.AlterAction;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one action of ALTER TABLE does to the columns and constraints of a table, however that is stored.
 *
 * @param columns the new columns
 * @param valueSqls for each {@link ColumnEdit.Assign} with a value index, the expression of its values over the old columns
 * @param constraints the new constraints, which have yet to be validated
 */
record TableAlteration(
        List<Field> columns, List<ColumnEdit> edits, List<String> valueSqls, TableConstraints constraints) {
    /** Returns the alteration of a table with {@code columns} and {@code constraints}, or null if {@code action} has no effect. */
    static @Nullable TableAlteration create(
            AlterAction action, TableName name, List<Field> columns, TableConstraints constraints) {
        TableAlteration table = new TableAlteration(columns, List.of(), List.of(), constraints);
        return switch (action) {
            case AlterAction.AddColumn add ->
                add.ifNotExists() && table.hasColumn(add.column().name()) ? null : table.addColumn(add);
            case AlterAction.DropColumn drop ->
                drop.ifExists() && !table.hasColumn(drop.columnName()) ? null : table.dropColumn(drop.columnName());
            case AlterAction.RenameColumn rename -> table.renameColumn(rename.columnName(), rename.newName());
            case AlterAction.SetType set -> table.setType(set);
            case AlterAction.SetNullable set -> table.setNullable(set.columnName(), set.isNullable());
            case AlterAction.SetDefault set -> table.setDefault(set.columnName(), set.valueSql());
            case AlterAction.AddConstraints add ->
                add.constraints().isEmpty() ? null : table.addConstraints(add.constraints());
            case AlterAction.DropConstraint drop -> table.dropConstraint(drop, name);
            case AlterAction.RenameTable _ -> throw new IllegalArgumentException("RENAME TO changes no column");
        };
    }

    /** Whether existing rows must be checked against the constraints. */
    boolean needsRowCheck(TableConstraints oldConstraints) {
        return constraints.restrictsRows()
                && (!valueSqls.isEmpty()
                        || constraints.uniqueKeys().size()
                                > oldConstraints.uniqueKeys().size()
                        || constraints.checks().size() > oldConstraints.checks().size());
    }

    private boolean hasColumn(String name) {
        return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }

    private int findColumn(String name) {
        return TableWriter.findColumnIndexes(columns, List.of(name)).getFirst();
    }

    private static ParquetException createDuplicateError(String name) {
        return new ParquetException(ErrorCode.DUPLICATE_NAME, "There is a column named " + name + " already");
    }

    private TableAlteration withConstraints(TableConstraints newConstraints) {
        return new TableAlteration(columns, edits, valueSqls, newConstraints);
    }

    /** @param columnIndex -1 for a new column */
    private TableAlteration assignColumn(int columnIndex, Field field, @Nullable String valueSql) {
        List<Field> newColumns = new ArrayList<>(columns);
        if (columnIndex < 0) {
            newColumns.add(field);
        } else {
            newColumns.set(columnIndex, field);
        }
        ColumnEdit edit = new ColumnEdit.Assign(columnIndex, field, valueSql == null ? -1 : valueSqls.size());
        return new TableAlteration(
                newColumns,
                Stream.concat(edits.stream(), Stream.of(edit)).toList(),
                Stream.concat(valueSqls.stream(), Stream.ofNullable(valueSql)).toList(),
                constraints);
    }

    private TableAlteration addColumn(AlterAction.AddColumn add) {
        Field column = add.column();
        if (hasColumn(column.name())) {
            throw createDuplicateError(column.name());
        }
        String defaultSql = add.constraints().defaults().get(column.name());
        boolean needsValues =
                defaultSql != null || !column.nullable() || add.constraints().restrictsRows();
        return assignColumn(-1, column, needsValues ? Objects.requireNonNullElse(defaultSql, "NULL") : null)
                .withConstraints(constraints.concat(add.constraints()));
    }

    /** As in PostgreSQL, the constraints that involve the column are dropped with it. */
    private TableAlteration dropColumn(String name) {
        int columnIndex = findColumn(name);
        String storedName = columns.get(columnIndex).name();
        if (columns.size() == 1) {
            throw ParquetException.unsupported(
                    storedName + " is the only column, and a table needs one. Use DROP TABLE");
        }
        return new TableAlteration(
                columns.stream()
                        .filter(column -> !column.name().equals(storedName))
                        .toList(),
                List.of(new ColumnEdit.Drop(columnIndex)),
                List.of(),
                new TableConstraints(
                        constraints.uniqueKeys().stream()
                                .filter(key -> !key.columnNames().contains(storedName))
                                .toList(),
                        constraints.checks().stream()
                                .filter(check -> !check.mayReference(storedName))
                                .toList(),
                        Maps.filterKeys(constraints.defaults(), key -> !key.equals(storedName))));
    }

    private TableAlteration renameColumn(String name, String newName) {
        int columnIndex = findColumn(name);
        Field column = columns.get(columnIndex);
        if (!column.name().equalsIgnoreCase(newName) && hasColumn(newName)) {
            throw createDuplicateError(newName);
        }
        for (Check check : constraints.checks()) {
            if (check.mayReference(column.name())) {
                throw new ParquetException(
                        ErrorCode.DEPENDENT_OBJECTS,
                        "The constraint " + check.name() + " refers to " + column.name()
                                + ". Drop it first, and add it again with the new name");
            }
        }
        UnaryOperator<String> renamer = columnName -> columnName.equals(column.name()) ? newName : columnName;
        Map<String, String> defaults = new LinkedHashMap<>();
        constraints.defaults().forEach((columnName, valueSql) -> defaults.put(renamer.apply(columnName), valueSql));
        List<UniqueKey> keys = constraints.uniqueKeys().stream()
                .map(key -> new UniqueKey(
                        key.name(),
                        key.isPrimary(),
                        key.columnNames().stream().map(renamer).toList()))
                .toList();
        return new TableAlteration(
                columns.stream()
                        .map(field -> new Field(renamer.apply(field.name()), field.type(), field.nullable()))
                        .toList(),
                List.of(new ColumnEdit.Rename(columnIndex, newName)),
                List.of(),
                new TableConstraints(keys, constraints.checks(), defaults));
    }

    private @Nullable TableAlteration setType(AlterAction.SetType set) {
        int columnIndex = findColumn(set.columnName());
        Field column = columns.get(columnIndex);
        return set.valueSql() == null && set.type().equals(column.type())
                ? null
                : assignColumn(
                        columnIndex,
                        new Field(column.name(), set.type(), column.nullable()),
                        Objects.requireNonNullElse(set.valueSql(), SqlText.quoteName(column.name())));
    }

    private TableAlteration setNullable(String name, boolean isNullable) {
        int columnIndex = findColumn(name);
        Field column = columns.get(columnIndex);
        if (isNullable
                && constraints.uniqueKeys().stream()
                        .anyMatch(key -> key.isPrimary() && key.columnNames().contains(column.name()))) {
            throw new ParquetException(
                    ErrorCode.DEPENDENT_OBJECTS,
                    "The column " + column.name() + " is in the primary key, so it cannot be NULL");
        }
        // Assigning the column to itself checks its values.
        return column.nullable() == isNullable
                ? this
                : assignColumn(
                        columnIndex,
                        new Field(column.name(), column.type(), isNullable),
                        isNullable ? null : SqlText.quoteName(column.name()));
    }

    private TableAlteration setDefault(String name, @Nullable String valueSql) {
        Map<String, String> defaults = new LinkedHashMap<>(constraints.defaults());
        defaults.compute(columns.get(findColumn(name)).name(), (_, _) -> valueSql);
        return withConstraints(new TableConstraints(constraints.uniqueKeys(), constraints.checks(), defaults));
    }

    private TableAlteration addConstraints(TableConstraints added) {
        TableAlteration alteration = withConstraints(constraints.concat(added));
        for (UniqueKey key : added.uniqueKeys()) {
            for (String columnName : key.isPrimary() ? key.columnNames() : List.<String>of()) {
                alteration = alteration.setNullable(columnName, false);
            }
        }
        return alteration;
    }

    private @Nullable TableAlteration dropConstraint(AlterAction.DropConstraint drop, TableName tableName) {
        TableConstraints remaining = new TableConstraints(
                constraints.uniqueKeys().stream()
                        .filter(key -> !key.name().equalsIgnoreCase(drop.constraintName()))
                        .toList(),
                constraints.checks().stream()
                        .filter(check -> !check.name().equalsIgnoreCase(drop.constraintName()))
                        .toList(),
                constraints.defaults());
        if (!remaining.equals(constraints)) {
            return withConstraints(remaining);
        } else if (drop.ifExists()) {
            return null;
        }
        throw new ParquetException(ErrorCode.SYNTAX, tableName + " has no constraint named " + drop.constraintName());
    }

    /**
     * Returns a query of the table's rows in the new columns.
     *
     * @param oldColumns the columns before this alteration
     */
    String formatQuery(TableName name, List<Field> oldColumns) {
        List<@Nullable String> items = new ArrayList<>();
        oldColumns.forEach(column -> items.add(SqlText.quoteName(column.name())));
        for (ColumnEdit edit : edits) {
            switch (edit) {
                case ColumnEdit.Drop(int columnIndex) -> items.set(columnIndex, null);
                case ColumnEdit.Assign assign
                when assign.columnIndex() < 0 ->
                    items.add(assign.valueIndex() < 0 ? "NULL" : valueSqls.get(assign.valueIndex()));
                case ColumnEdit.Assign assign
                when assign.valueIndex() >= 0 -> items.set(assign.columnIndex(), valueSqls.get(assign.valueIndex()));
                case ColumnEdit.Assign _, ColumnEdit.Rename _ -> {}
            }
        }
        return "SELECT " + items.stream().filter(Objects::nonNull).collect(Collectors.joining(", ")) + " FROM "
                + SqlText.quoteTable(name);
    }
}

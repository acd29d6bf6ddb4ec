package io.parquetjdbc.sql.parse;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A statement that writes files. Its constants are strings, numbers, booleans, {@link Parameter}s, and lists of those.
 */
public sealed interface WriteStatement extends ParsedStatement {
    default int parameterCount() {
        return 0;
    }

    record Parameter(int index) {}

    /** A statement that creates, changes or drops one table. */
    sealed interface TableStatement extends WriteStatement
            permits CreateTable,
                    CreateTableAs,
                    Insert,
                    Upsert,
                    Returning,
                    CopyFrom,
                    DropTable,
                    Truncate,
                    AlterTable,
                    RowChangeStatement {
        TableName name();
    }

    /** A statement with several tables or actions, such as {@code DROP TABLE a, b}. Its steps commit together. */
    record Compound(List<TableStatement> steps) implements WriteStatement {}

    /** What CREATE does if the name is in use. */
    enum CreateMode {
        FAIL_IF_EXISTS,
        IF_NOT_EXISTS,
        OR_REPLACE
    }

    record Copy(Select query, Object target, Map<String, Object> options, int parameterCount)
            implements WriteStatement {}

    /** A COPY FROM statement. {@code columnNames} is empty for all columns. */
    record CopyFrom(
            TableName name, List<String> columnNames, Object path, Map<String, Object> options, int parameterCount)
            implements TableStatement {}

    record CreateTable(
            TableName name,
            CreateMode mode,
            boolean isTemporary,
            List<Field> columns,
            TableConstraints constraints,
            Map<String, Object> options)
            implements TableStatement {}

    /**
     * A CREATE TABLE AS statement.
     *
     * @param columnNames the aliases of the query's leading columns
     */
    record CreateTableAs(
            TableName name,
            CreateMode mode,
            boolean isTemporary,
            List<String> columnNames,
            Map<String, Object> options,
            Select query,
            int parameterCount)
            implements TableStatement {}

    /**
     * An INSERT statement.
     *
     * @param columnNames the target columns; empty for all columns
     *
     * @param isRowOfParameters whether the query is exactly {@code VALUES (?, ...)}
     */
    record Insert(
            TableName name,
            List<String> columnNames,
            ColumnMatching matching,
            Select query,
            boolean isRowOfParameters,
            int parameterCount)
            implements TableStatement {}

    /** How the columns of an INSERT's query are matched with those of the table. */
    enum ColumnMatching {
        BY_POSITION,
        BY_NAME,
        /** The query is {@code VALUES (DEFAULT)}, for the first column. */
        DEFAULT_VALUES
    }

    /**
     * An INSERT with ON CONFLICT, OR REPLACE or OR IGNORE.
     *
     * @param position the position of the table's name
     * @param keyNames the columns after ON CONFLICT; empty for the table's own keys
     * @param update the clause after DO UPDATE
     */
    record Upsert(
            Insert insert,
            String alias,
            SqlParserPos position,
            List<String> keyNames,
            ConflictAction action,
            RowChangeStatement.@Nullable Clause update)
            implements TableStatement {
        @Override
        public TableName name() {
            return insert.name();
        }

        @Override
        public int parameterCount() {
            return insert.parameterCount();
        }
    }

    enum ConflictAction {
        IGNORE,
        UPDATE,
        REPLACE
    }

    /**
     * An INSERT, UPDATE, DELETE or MERGE with a RETURNING clause.
     *
     * @param alias qualifies the table's columns in {@code items}
     */
    record Returning(TableStatement statement, String alias, List<SqlNode> items) implements TableStatement {
        @Override
        public TableName name() {
            return statement.name();
        }

        @Override
        public int parameterCount() {
            return statement.parameterCount();
        }

        /** Returns the query of the items, given the SQL text of a table with the affected rows. */
        public Select createQuery(String affectedRows) {
            SqlNode table = requireNonNull(((SqlSelect)
                            SqlText.parseQuery("SELECT 1 FROM " + affectedRows).query())
                    .getFrom());
            SqlNode query = SqlNodes.createSelect(
                    items, SqlNodes.as(table, List.of(alias)), items.getFirst().getParserPosition());
            return new Select(Mode.WRITE, query, parameterCount());
        }
    }

    record DropTable(TableName name, boolean ifExists) implements TableStatement {}

    record Truncate(TableName name) implements TableStatement {}

    record AlterTable(TableName name, boolean ifExists, AlterAction action) implements TableStatement {}

    /** One action of ALTER TABLE. */
    sealed interface AlterAction {
        record RenameTable(String newName) implements AlterAction {}

        /** ADD COLUMN, with the constraints and the default in its definition. */
        record AddColumn(Field column, boolean ifNotExists, TableConstraints constraints) implements AlterAction {}

        record DropColumn(String columnName, boolean ifExists) implements AlterAction {}

        record RenameColumn(String columnName, String newName) implements AlterAction {}

        /** SET DATA TYPE. {@code valueSql} is the expression after USING, or null to cast the column. */
        record SetType(
                String columnName, DataType type, @Nullable String valueSql) implements AlterAction {}

        record SetNullable(String columnName, boolean isNullable) implements AlterAction {}

        /** SET DEFAULT, or DROP DEFAULT if {@code valueSql} is null. */
        record SetDefault(String columnName, @Nullable String valueSql) implements AlterAction {}

        record AddConstraints(TableConstraints constraints) implements AlterAction {}

        record DropConstraint(String constraintName, boolean ifExists) implements AlterAction {}
    }

    record CreateSchema(TableName name, boolean ifNotExists) implements WriteStatement {}

    record DropSchema(TableName name, boolean ifExists, boolean isCascade) implements WriteStatement {}

    record Call(String procedure, List<Object> arguments, Map<String, Object> options, int parameterCount)
            implements WriteStatement {}
}

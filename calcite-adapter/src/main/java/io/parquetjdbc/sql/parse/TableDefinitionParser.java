package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.COMMA;
import static io.parquetjdbc.sql.grammar.GrammarConstants.RPAREN;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.sql.parse.WriteStatement.AlterAction;
import io.parquetjdbc.sql.parse.WriteStatement.CreateMode;
import io.parquetjdbc.sql.parse.WriteStatement.TableStatement;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses CREATE, ALTER, DROP and TRUNCATE of tables, and CREATE and DROP of schemas. */
record TableDefinitionParser(TokenCursor cursor) {
    /** Returns null, without advancing the cursor, if the statement is of another type. */
    @Nullable
    WriteStatement tryParseStatement() {
        if (cursor.skipIfMatches("create", "schema")) {
            boolean ifNotExists = cursor.skipIfMatches("if", "not", "exists");
            return new WriteStatement.CreateSchema(WriteParser.parseTableName(cursor), ifNotExists);
        } else if (cursor.skipIfMatches("drop", "schema")) {
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            return new WriteStatement.DropSchema(WriteParser.parseTableName(cursor), ifExists, parseCascade());
        } else if (cursor.skipIfMatches("drop", "table")) {
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            return parseSteps(() -> new WriteStatement.DropTable(WriteParser.parseTableName(cursor), ifExists));
        } else if (cursor.skipIfMatches("truncate", "table") || cursor.skipIfMatches("truncate")) {
            return parseSteps(() -> new WriteStatement.Truncate(WriteParser.parseTableName(cursor)));
        } else if (cursor.skipIfMatches("alter", "table")) {
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            TableName name = WriteParser.parseTableName(cursor);
            return parseSteps(() -> new WriteStatement.AlterTable(name, ifExists, parseAlterAction()));
        }
        return startsCreateTable() ? parseCreateTable() : null;
    }

    /** No object depends on a table, so CASCADE and RESTRICT have no effect on one. */
    private WriteStatement parseSteps(Supplier<TableStatement> stepParser) {
        List<TableStatement> steps = new ArrayList<>();
        do {
            steps.add(stepParser.get());
            parseCascade();
        } while (cursor.skipIfMatches(","));
        return steps.size() == 1 ? steps.getFirst() : new WriteStatement.Compound(steps);
    }

    private boolean parseCascade() {
        return !cursor.skipIfMatches("restrict") && cursor.skipIfMatches("cascade");
    }

    private boolean startsCreateTable() {
        int offset = 1;
        while (cursor.peekToken(offset).image.matches("(?i)or|replace|local|global|temp|temporary")) {
            offset++;
        }
        return cursor.matchesNext("create") && cursor.peekToken(offset).image.equalsIgnoreCase("table");
    }

    private WriteStatement parseCreateTable() {
        cursor.expectToken("create");
        CreateMode mode = cursor.skipIfMatches("or", "replace") ? CreateMode.OR_REPLACE : CreateMode.FAIL_IF_EXISTS;
        boolean hasScope = cursor.skipIfMatches("local") || cursor.skipIfMatches("global");
        boolean isTemporary = cursor.skipIfMatches("temp") || cursor.skipIfMatches("temporary");
        if (hasScope && !isTemporary) {
            throw cursor.createUnexpectedTokenError();
        }
        cursor.expectToken("table");
        if (mode != CreateMode.OR_REPLACE && cursor.skipIfMatches("if", "not", "exists")) {
            mode = CreateMode.IF_NOT_EXISTS;
        }
        TableName name = WriteParser.parseTableName(cursor);
        if (cursor.matchesNext("(") && cursor.peekToken(2).kind != COMMA && cursor.peekToken(2).kind != RPAREN) {
            ColumnDefinitionParser elements = new ColumnDefinitionParser(cursor);
            elements.parseElementList();
            cursor.skipIfMatches("on", "commit", "preserve", "rows");
            return new WriteStatement.CreateTable(
                    name,
                    mode,
                    isTemporary,
                    elements.getColumns(),
                    elements.getConstraints(),
                    new WriteParser(cursor).parseTableOptions(isTemporary));
        }
        List<String> columnNames = cursor.matchesNext("(") ? cursor.parseList(cursor::parseName) : List.of();
        cursor.skipIfMatches("on", "commit", "preserve", "rows");
        if (cursor.matchesNext("partitioned") || cursor.matchesNext("partition")) {
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED,
                    "CREATE TABLE has no partition clause. Write COPY (query) TO '" + name.getAlias()
                            + "' (PARTITION_BY (columns))");
        }
        Map<String, Object> options = new WriteParser(cursor).parseTableOptions(isTemporary);
        cursor.expectToken("as");
        return new WriteStatement.CreateTableAs(
                name, mode, isTemporary, columnNames, options, cursor.parseQuery(Mode.WRITE), cursor.countParameters());
    }

    private AlterAction parseAlterAction() {
        if (cursor.skipIfMatches("rename", "to")) {
            return new AlterAction.RenameTable(cursor.parseName());
        } else if (cursor.skipIfMatches("rename")) {
            cursor.skipIfMatches("column");
            String columnName = cursor.parseName();
            cursor.expectToken("to");
            return new AlterAction.RenameColumn(columnName, cursor.parseName());
        } else if (cursor.skipIfMatches("add")) {
            return parseAddAction();
        } else if (cursor.skipIfMatches("drop", "constraint")) {
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            return new AlterAction.DropConstraint(cursor.parseName(), ifExists);
        } else if (cursor.skipIfMatches("drop")) {
            cursor.skipIfMatches("column");
            boolean ifExists = cursor.skipIfMatches("if", "exists");
            return new AlterAction.DropColumn(cursor.parseName(), ifExists);
        }
        cursor.expectToken("alter");
        cursor.skipIfMatches("column");
        return parseColumnAction(cursor.parseName());
    }

    private AlterAction parseAddAction() {
        ColumnDefinitionParser definition = new ColumnDefinitionParser(cursor);
        if (definition.tryParseTableConstraint()) {
            return new AlterAction.AddConstraints(definition.getConstraints());
        }
        cursor.skipIfMatches("column");
        boolean ifNotExists = cursor.skipIfMatches("if", "not", "exists");
        definition.parseColumn();
        Field column = definition.getColumns().getFirst();
        return new AlterAction.AddColumn(column, ifNotExists, definition.getConstraints());
    }

    private AlterAction parseColumnAction(String columnName) {
        if (cursor.skipIfMatches("set", "not", "null")) {
            return new AlterAction.SetNullable(columnName, false);
        } else if (cursor.skipIfMatches("drop", "not", "null")) {
            return new AlterAction.SetNullable(columnName, true);
        } else if (cursor.skipIfMatches("set", "default")) {
            return new AlterAction.SetDefault(columnName, ColumnDefinitionParser.parseStoredExpression(cursor));
        } else if (cursor.skipIfMatches("drop", "default")) {
            return new AlterAction.SetDefault(columnName, null);
        }
        cursor.skipIfMatches("set", "data");
        cursor.expectToken("type");
        DataType type = cursor.parseType();
        return new AlterAction.SetType(
                columnName, type, cursor.skipIfMatches("using") ? cursor.parseExpressionText() : null);
    }
}

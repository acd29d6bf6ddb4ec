package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;
import static io.parquetjdbc.sql.grammar.GrammarConstants.UNSIGNED_INTEGER_LITERAL;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.grammar.Grammar;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.sql.parse.WriteStatement.ColumnMatching;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlRowOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses COPY, INSERT and CALL, and dispatches the other statements that write. */
record WriteParser(TokenCursor cursor) {
    private static final List<String> UNSUPPORTED_STATEMENT_KEYWORDS = List.of("upsert", "create", "drop", "alter");
    private static final List<List<String>> CLAUSES_AFTER_INSERT_SOURCE =
            List.of(List.of("returning"), List.of("on", "conflict", "("), List.of("on", "conflict", "do"));
    private static final List<String> ASSIGNMENT_OPERATORS = List.of("=", "=>", ":=");
    private static final int MAX_LONG_DIGITS = 18;

    WriteStatement parseStatement() {
        List<SqlNode> commonTables = cursor.matchesNext("with") ? cursor.parsePrefix(Grammar::WithList) : List.of();
        if (cursor.skipIfMatches("insert")) {
            return parseInsert(commonTables);
        } else if (cursor.skipIfMatches("update")) {
            return new RowChangeParser(cursor, commonTables).parseUpdate();
        } else if (cursor.skipIfMatches("delete", "from")) {
            return new RowChangeParser(cursor, commonTables).parseDelete();
        } else if (cursor.skipIfMatches("merge", "into")) {
            return new RowChangeParser(cursor, commonTables).parseMerge();
        } else if (cursor.skipIfMatches("copy")) {
            return parseCopy();
        } else if (cursor.skipIfMatches("call")) {
            return parseCall(/* isJdbcEscape= */ false);
        } else if (cursor.skipIfMatches("{", "call")) {
            return parseCall(/* isJdbcEscape= */ true);
        }
        WriteStatement definition = new TableDefinitionParser(cursor).tryParseStatement();
        if (definition != null) {
            cursor.expectEnd();
            return definition;
        } else if (UNSUPPORTED_STATEMENT_KEYWORDS.stream().anyMatch(cursor::matchesNext)) {
            String statementName = cursor.peekToken(0).image + " " + cursor.peekToken(1).image;
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED, statementName.toUpperCase(Locale.ROOT) + " is not supported");
        }
        throw cursor.createUnexpectedTokenError();
    }

    static TableName parseTableName(TokenCursor cursor) {
        if (cursor.peekToken(0).kind == QUOTED_STRING) {
            return new TableName(List.of(TokenCursor.unquoteToken(cursor.consumeToken())), true);
        }
        List<String> nameParts = new ArrayList<>();
        do {
            nameParts.add(cursor.parseName());
        } while (cursor.skipIfMatches("."));
        return new TableName(nameParts, false);
    }

    private WriteStatement parseCopy() {
        ParsedStatement.Select query;
        if (cursor.matchesNext("(")) {
            query = cursor.parseParenthesizedQuery(Mode.WRITE);
        } else {
            SqlParserPos position = cursor.getPosition();
            TableName name = parseTableName(cursor);
            List<String> columnNames = cursor.matchesNext("(") ? cursor.parseList(cursor::parseName) : List.of();
            if (cursor.skipIfMatches("from")) {
                if (cursor.matchesNext("stdin")) {
                    throw cursor.createError(
                            ErrorCode.UNSUPPORTED,
                            "COPY FROM STDIN is not supported. Name a file, or use a batch of INSERT");
                }
                return new WriteStatement.CopyFrom(
                        name, columnNames, parseScalar(), parseCopyOptions(), cursor.countParameters());
            }
            query = createTableQuery(name, columnNames, position);
        }
        cursor.expectToken("to");
        return new WriteStatement.Copy(query, parseConstant(), parseCopyOptions(), cursor.countParameters());
    }

    /** Parses the options in parentheses, or in PostgreSQL's older form {@code DELIMITER ';' CSV HEADER}. */
    private Map<String, Object> parseCopyOptions() {
        cursor.skipIfMatches("with");
        Map<String, Object> options = new LinkedHashMap<>();
        if (cursor.matchesNext("(")) {
            cursor.parseList(() -> parseOption(options));
        }
        while (Stream.of("csv", "header", "delimiter", "null", "quote", "escape")
                .anyMatch(cursor::matchesNext)) {
            String name = cursor.consumeToken().image.toLowerCase(Locale.ROOT);
            cursor.skipIfMatches("as");
            switch (name) {
                case "csv" -> options.put("format", name);
                case "header" -> options.put(name, true);
                default -> options.put(name, parseScalar());
            }
        }
        cursor.expectEnd();
        return options;
    }

    private static ParsedStatement.Select createTableQuery(
            TableName name, List<String> columnNames, SqlParserPos position) {
        List<SqlIdentifier> items = columnNames.isEmpty()
                ? List.of(SqlIdentifier.star(position))
                : columnNames.stream()
                        .map(column -> new SqlIdentifier(column, position))
                        .toList();
        SqlNode query = SqlNodes.createSelect(items, createTableNode(name, position), position);
        return new ParsedStatement.Select(Mode.WRITE, query, /* parameterCount= */ 0);
    }

    /** Returns the node that denotes {@code name} in FROM. */
    static SqlNode createTableNode(TableName name, SqlParserPos position) {
        return name.isPath()
                ? SqlNodes.createPathTable(
                        SqlLiteral.createCharString(name.parts().getFirst(), position))
                : new SqlIdentifier(name.parts(), position);
    }

    /** Parses one option into {@code options} and returns its name. An option without a value is true. */
    private String parseOption(Map<String, Object> options) {
        String name = cursor.consumeToken().image.toLowerCase(Locale.ROOT);
        if (!cursor.skipIfMatches("=") && !cursor.skipIfMatches("=>")) {
            cursor.skipIfMatches(":=");
        }
        if (options.put(name, cursor.matchesNext(",") || cursor.matchesNext(")") ? (Object) true : parseConstant())
                != null) {
            throw cursor.createError(ErrorCode.SYNTAX, "The option " + name + " is specified twice");
        }
        return name;
    }

    private Object parseConstant() {
        if (cursor.matchesNext("(")) {
            return cursor.parseList(this::parseScalar);
        }
        return cursor.skipIfMatches("*") ? "*" : parseNestedValue();
    }

    /** Parses a scalar, a list in brackets, or a struct, which becomes a map. */
    private Object parseNestedValue() {
        if (cursor.skipIfMatches("[")) {
            List<Object> elements = new ArrayList<>();
            while (!cursor.skipIfMatches("]")) {
                if (!elements.isEmpty()) {
                    cursor.expectToken(",");
                }
                elements.add(parseScalar());
            }
            return elements;
        } else if (!cursor.skipIfMatches("{")) {
            return parseScalar();
        }
        return parseStructMembers(/* isNested= */ false);
    }

    private Map<String, Object> parseStructMembers(boolean isNested) {
        Map<String, Object> members = new LinkedHashMap<>();
        do {
            String name = cursor.peekToken(0).kind == QUOTED_STRING
                    ? TokenCursor.unquoteToken(cursor.consumeToken())
                    : cursor.parseName();
            cursor.expectToken(":");
            Object value;
            if (isNested) {
                value = parseScalar();
            } else {
                value = cursor.skipIfMatches("{") ? parseStructMembers(/* isNested= */ true) : parseNestedValue();
            }
            if (members.put(name, value) != null) {
                throw cursor.createError(ErrorCode.SYNTAX, "The field " + name + " is specified twice");
            }
        } while (cursor.skipIfMatches(","));
        cursor.expectToken("}");
        return members;
    }

    /** Parses the clause {@code WITH (option value, ...)} of CREATE TABLE, if there is one. */
    Map<String, Object> parseTableOptions(boolean isTemporary) {
        Map<String, Object> options = new LinkedHashMap<>();
        if (cursor.skipIfMatches("with")) {
            if (isTemporary) {
                throw cursor.createError(ErrorCode.UNSUPPORTED, "A temporary table has no options");
            }
            cursor.parseList(() -> parseOption(options));
        }
        return options;
    }

    private Object parseScalar() {
        int parameterIndex = cursor.matchesNext("?") ? cursor.countPrecedingParameters() : -1;
        if (cursor.skipIfMatches("?")) {
            return new WriteStatement.Parameter(parameterIndex);
        } else if (cursor.matchesNext("true") || cursor.matchesNext("false")) {
            return Boolean.valueOf(cursor.consumeToken().image);
        } else if (cursor.peekToken(0).kind == UNSIGNED_INTEGER_LITERAL
                && cursor.peekToken(0).image.length() <= MAX_LONG_DIGITS) {
            return Long.valueOf(cursor.consumeToken().image);
        }
        return cursor.peekToken(0).kind == QUOTED_STRING
                ? TokenCursor.unquoteToken(cursor.consumeToken())
                : cursor.parseName();
    }

    private WriteStatement parseInsert(List<SqlNode> commonTables) {
        boolean isReplace = cursor.skipIfMatches("or", "replace");
        boolean isIgnore = !isReplace && cursor.skipIfMatches("or", "ignore");
        cursor.expectToken("into");
        SqlParserPos position = cursor.getPosition();
        TableName name = parseTableName(cursor);
        String alias = cursor.skipIfMatches("as") ? cursor.parseName() : name.getAlias();
        WriteStatement.Insert insert = parseInsertSource(name, commonTables);
        RowChangeParser clauseParser = new RowChangeParser(cursor, List.of());
        WriteStatement.TableStatement statement = insert;
        if (isReplace || isIgnore) {
            WriteStatement.ConflictAction action =
                    isReplace ? WriteStatement.ConflictAction.REPLACE : WriteStatement.ConflictAction.IGNORE;
            statement = new WriteStatement.Upsert(insert, alias, position, List.of(), action, null);
        } else if (cursor.skipIfMatches("on", "conflict")) {
            statement = clauseParser.parseConflictClause(insert, alias, position);
        }
        return clauseParser.finishStatement(statement, alias);
    }

    private WriteStatement.Insert parseInsertSource(TableName name, List<SqlNode> commonTables) {
        SqlParserPos position = cursor.getPosition();
        ColumnMatching matching =
                cursor.skipIfMatches("by", "name") ? ColumnMatching.BY_NAME : ColumnMatching.BY_POSITION;
        cursor.skipIfMatches("by", "position");
        boolean hasColumnList =
                matching == ColumnMatching.BY_POSITION && cursor.matchesNext("(") && !cursor.startsQuery(1);
        List<String> columnNames = hasColumnList ? cursor.parseList(cursor::parseName) : List.of();
        SqlNode source;
        if (cursor.skipIfMatches("default", "values")) {
            matching = ColumnMatching.DEFAULT_VALUES;
            source = SqlText.parseQuery("VALUES (DEFAULT)").query();
        } else {
            source = cursor.parseQueryBefore(Mode.WRITE, CLAUSES_AFTER_INSERT_SOURCE)
                    .query();
        }
        SqlNode query =
                commonTables.isEmpty() ? source : new SqlWith(position, SqlNodes.list(commonTables, position), source);
        return new WriteStatement.Insert(
                name,
                columnNames,
                matching,
                new ParsedStatement.Select(Mode.WRITE, query, cursor.countParameters()),
                matching == ColumnMatching.BY_POSITION && countRowParameters(query) == cursor.countParameters(),
                cursor.countParameters());
    }

    /** Returns the number of parameters if {@code query} is {@code VALUES (?, ...)} with one row, and otherwise -1. */
    private static int countRowParameters(SqlNode query) {
        return query instanceof SqlCall values
                        && values.getKind() == SqlKind.VALUES
                        && values.operandCount() == 1
                        && values.operand(0) instanceof SqlCall row
                        && row.getOperator() instanceof SqlRowOperator operator
                        && operator.getFieldNames() == null
                        && row.getOperandList().stream().allMatch(SqlDynamicParam.class::isInstance)
                ? row.operandCount()
                : -1;
    }

    /** Parses the tokens after CALL, or after <code>{call</code> if {@code isJdbcEscape}. */
    private WriteStatement parseCall(boolean isJdbcEscape) {
        String procedureName = cursor.parseName().toLowerCase(Locale.ROOT);
        List<Object> arguments = new ArrayList<>();
        Map<String, Object> options = new LinkedHashMap<>();
        cursor.parseList(() -> ASSIGNMENT_OPERATORS.contains(cursor.peekToken(1).image)
                ? parseOption(options)
                : arguments.add(parseScalar()));
        if (isJdbcEscape) {
            cursor.expectToken("}");
        }
        cursor.expectEnd();
        return new WriteStatement.Call(procedureName, arguments, options, cursor.countParameters());
    }
}

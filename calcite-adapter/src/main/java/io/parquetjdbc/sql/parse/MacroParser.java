package io.parquetjdbc.sql.parse;

import static io.parquetjdbc.sql.grammar.GrammarConstants.*;

import io.parquetjdbc.catalog.Catalog;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.grammar.Token;
import io.parquetjdbc.sql.parse.ParsedStatement.Mode;
import io.parquetjdbc.sql.parse.WriteStatement.CreateMode;
import io.parquetjdbc.sql.syntax.Construct;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses the statements that define and drop macros. PREPARE defines a table macro, and EXECUTE calls it. */
record MacroParser(TokenCursor cursor) {
    private static final List<String> DEFAULT_OPERATORS = List.of(":=", "=>", "=", "default");

    /** Parses the tokens after CREATE ... MACRO. */
    SessionStatement parseCreate(boolean orReplace) {
        boolean ifNotExists = cursor.skipIfMatches("if", "not", "exists");
        String name = parseMacroName();
        if (cursor.countParameters() > 0) {
            throw cursor.createError(ErrorCode.SYNTAX, "A macro cannot have parameters (?); give them names");
        }
        String definitionText = cursor.getRemainingText();
        List<Macro.Overload> overloads = new ArrayList<>();
        boolean isTable;
        do {
            List<Macro.Parameter> parameters = parseParameters();
            if (cursor.matchesNext("returns")) {
                throw cursor.createError(
                        ErrorCode.UNSUPPORTED,
                        "PostgreSQL's function bodies are not supported. Write CREATE MACRO name(a, b) AS expression");
            }
            cursor.expectToken("as");
            isTable = overloads.isEmpty() && cursor.skipIfMatches("table");
            overloads.add(new Macro.Overload(
                    parameters, isTable ? cursor.parseQuery(Mode.RUN).query() : parseExpression()));
        } while (cursor.skipIfMatches(","));
        cursor.expectEnd();
        CreateMode mode = ifNotExists ? CreateMode.IF_NOT_EXISTS : CreateMode.FAIL_IF_EXISTS;
        return new SessionStatement.CreateMacro(
                new Macro(name, isTable, overloads, definitionText), orReplace ? CreateMode.OR_REPLACE : mode);
    }

    /** Parses the tokens after DROP MACRO. */
    SessionStatement parseDrop() {
        if (!cursor.isAtEnd(1)) {
            cursor.skipIfMatches("table");
        }
        boolean ifExists = cursor.skipIfMatches("if", "exists");
        String name = parseMacroName();
        cursor.skipIfMatches("(", ")");
        cursor.expectEnd();
        return new SessionStatement.DropMacro(name, ifExists);
    }

    private String parseMacroName() {
        cursor.skipIfMatches("temp", ".");
        cursor.skipIfMatches(Catalog.DEFAULT_SCHEMA, ".");
        if (cursor.matchesNext(SqlNodes.PATH_FUNCTION)) {
            throw cursor.createError(
                    ErrorCode.DUPLICATE_NAME, "A macro cannot replace read_parquet, which every path in FROM calls");
        }
        String name = cursor.parseLabel();
        if (cursor.matchesNext(".")) {
            throw cursor.createError(ErrorCode.UNSUPPORTED, "A macro belongs to the connection, and has no schema");
        }
        return name;
    }

    private <T> List<T> parseOptionalList(Supplier<T> itemParser) {
        return cursor.skipIfMatches("(", ")") ? List.of() : cursor.parseList(itemParser);
    }

    private List<Macro.Parameter> parseParameters() {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return parseOptionalList(() -> {
            String name = cursor.parseName();
            if (!names.add(name)) {
                throw cursor.createError(ErrorCode.SYNTAX, "The macro has two parameters named " + name);
            }
            boolean hasType = Stream.concat(DEFAULT_OPERATORS.stream(), Stream.of(",", ")"))
                    .noneMatch(cursor::matchesNext);
            TypeNameSpec type = hasType ? cursor.parseTypeSpec() : null;
            boolean hasDefault = DEFAULT_OPERATORS.stream().anyMatch(cursor::skipIfMatches);
            return new Macro.Parameter(name, type, hasDefault ? parseExpression() : null);
        });
    }

    private SqlNode parseExpression() {
        SqlNode item = ((SqlSelect) cursor.parseExpressionAsQuery().query())
                .getSelectList()
                .getFirst();
        return item instanceof SqlCall call && Construct.find(call) == Construct.LABELLED_ITEM ? call.operand(0) : item;
    }

    /** Parses the tokens after PREPARE. */
    SessionStatement parsePrepare() {
        String name = parseMacroName();
        String definitionText = cursor.getRemainingText();
        List<TypeNameSpec> types = cursor.matchesNext("(") ? cursor.parseList(cursor::parseTypeSpec) : List.of();
        cursor.expectToken("as");
        if (Stream.of("insert", "update", "delete", "merge", "copy").anyMatch(cursor::matchesNext)) {
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED, "PREPARE supports only queries. Use a PreparedStatement for a write");
        }
        List<String> names = collectPlaceholders(types.size());
        List<Macro.Parameter> parameters = IntStream.range(0, names.size())
                .mapToObj(i -> new Macro.Parameter(names.get(i), i < types.size() ? types.get(i) : null, null))
                .toList();
        Macro.Overload overload =
                new Macro.Overload(parameters, cursor.parseQuery(Mode.RUN).query());
        return new SessionStatement.CreateMacro(
                new Macro(name, /* isTable= */ true, List.of(overload), definitionText), CreateMode.OR_REPLACE);
    }

    /** Returns {@code $1} up to the highest number used or {@code declaredCount}, and then each {@code $name}. */
    private List<String> collectPlaceholders(int declaredCount) {
        int numberedCount = declaredCount;
        Set<String> names = new LinkedHashSet<>();
        for (int offset = 0; !cursor.isAtEnd(offset); offset++) {
            Token token = cursor.peekToken(offset);
            if (token.kind == HOOK) {
                throw cursor.createError(ErrorCode.SYNTAX, "The parameters of PREPARE are written $1, $2 or $name");
            } else if (token.kind == IDENTIFIER && token.image.matches("\\$\\d{1,4}")) {
                numberedCount = Math.max(numberedCount, Integer.parseInt(token.image.substring(1)));
            } else if (token.kind == IDENTIFIER && token.image.startsWith("$")) {
                names.add(token.image);
            }
        }
        return Stream.concat(IntStream.rangeClosed(1, numberedCount).mapToObj(number -> "$" + number), names.stream())
                .toList();
    }

    /** Parses the optional arguments that end the statement, and returns the query of the table macro {@code name}. */
    ParsedStatement parseTableCall(String name) {
        SqlParserPos position = cursor.getPosition();
        List<SqlNode> arguments = cursor.matchesNext("(") ? parseOptionalList(this::parseArgument) : List.of();
        cursor.expectEnd();
        SqlNode table =
                SqlStdOperatorTable.COLLECTION_TABLE.createCall(position, SqlNodes.call(name, position, arguments));
        return new ParsedStatement.Select(
                Mode.RUN,
                SqlNodes.createSelect(List.of(SqlIdentifier.star(position)), table, position),
                cursor.countParameters());
    }

    private SqlNode parseArgument() {
        SqlIdentifier name = null;
        if (cursor.peekToken(1).image.equals(":=")) {
            name = new SqlIdentifier("$" + cursor.parseLabel(), cursor.getPosition());
            cursor.consumeToken();
        }
        return SqlNodes.createArgument(name, parseExpression());
    }
}

package io.parquetjdbc.sql.parse;

import io.parquetjdbc.catalog.TableName;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.grammar.Grammar;
import io.parquetjdbc.sql.parse.RowChangeStatement.Action;
import io.parquetjdbc.sql.parse.RowChangeStatement.Clause;
import io.parquetjdbc.sql.parse.RowChangeStatement.Match;
import io.parquetjdbc.sql.parse.RowChangeStatement.ValueMapping;
import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Parses UPDATE, DELETE and MERGE, after their keywords.
 *
 * @param commonTables the items of the WITH clause before the statement
 */
record RowChangeParser(TokenCursor cursor, List<SqlNode> commonTables) {
    private record Target(TableName name, String alias, SqlParserPos position) {}

    WriteStatement parseUpdate() {
        Target target = parseTarget();
        cursor.expectToken("set");
        Clause assignments = parseAssignments(target, Match.MATCHED, null);
        SqlNode source = parseOptionalSource("from");
        return finishStatement(target, source, null, List.of(addWhereCondition(assignments)));
    }

    private Clause addWhereCondition(Clause assignments) {
        return new Clause(
                Match.MATCHED,
                parseOptionalCondition("where"),
                Action.UPDATE,
                ValueMapping.EXPLICIT,
                assignments.columns(),
                assignments.values());
    }

    WriteStatement parseDelete() {
        Target target = parseTarget();
        SqlNode source = parseOptionalSource("using");
        Clause clause = createClause(Match.MATCHED, parseOptionalCondition("where"), Action.DELETE);
        return finishStatement(target, source, null, List.of(clause));
    }

    WriteStatement parseMerge() {
        Target target = parseTarget();
        cursor.expectToken("using");
        SqlNode source = cursor.parsePrefix(Grammar::FromClause);
        SqlNode joinCondition;
        if (cursor.skipIfMatches("using")) {
            source = SourceAliases.ensureAlias(source, target.alias());
            joinCondition = parseJoinColumns(target.alias(), SourceAliases.getAlias(source));
        } else {
            cursor.expectToken("on");
            joinCondition = cursor.parseExpression();
        }
        List<Clause> clauses = new ArrayList<>();
        do {
            clauses.add(parseMergeClause(target, clauses));
        } while (cursor.matchesNext("when"));
        return finishStatement(target, source, joinCondition, clauses);
    }

    private WriteStatement finishStatement(
            Target target, @Nullable SqlNode source, @Nullable SqlNode joinCondition, List<Clause> clauses) {
        return finishStatement(
                new RowChangeStatement(
                        target.name(),
                        target.alias(),
                        target.position(),
                        commonTables,
                        source,
                        joinCondition,
                        clauses,
                        cursor.countParameters()),
                target.alias());
    }

    /** Parses the rest of {@code statement}, which is an optional RETURNING clause. */
    WriteStatement finishStatement(WriteStatement.TableStatement statement, String alias) {
        List<SqlNode> items = new ArrayList<>();
        if (cursor.skipIfMatches("returning")) {
            do {
                cursor.parsePrefix(grammar -> {
                    grammar.AddSelectItem(items);
                    return items;
                });
            } while (cursor.skipIfMatches(","));
        }
        cursor.expectEnd();
        return items.isEmpty() ? statement : new WriteStatement.Returning(statement, alias, items);
    }

    /** Parses what follows ON CONFLICT. */
    WriteStatement.Upsert parseConflictClause(WriteStatement.Insert insert, String alias, SqlParserPos position) {
        List<String> keyNames = cursor.matchesNext("(") ? cursor.parseList(cursor::parseName) : List.of();
        cursor.expectToken("do");
        if (cursor.skipIfMatches("nothing")) {
            return new WriteStatement.Upsert(
                    insert, alias, position, keyNames, WriteStatement.ConflictAction.IGNORE, null);
        }
        cursor.expectToken("update");
        cursor.expectToken("set");
        Clause update =
                addWhereCondition(parseAssignments(new Target(insert.name(), alias, position), Match.MATCHED, null));
        return new WriteStatement.Upsert(
                insert, alias, position, keyNames, WriteStatement.ConflictAction.UPDATE, update);
    }

    private Target parseTarget() {
        SqlParserPos position = cursor.getPosition();
        TableName name = WriteParser.parseTableName(cursor);
        boolean hasAlias = cursor.skipIfMatches("as")
                || (cursor.startsName()
                        && Stream.of("set", "using", "returning").noneMatch(cursor::matchesNext));
        Target target = new Target(name, hasAlias ? cursor.parseName() : name.getAlias(), position);
        cursor.classifyRemainingTokens();
        return target;
    }

    private @Nullable SqlNode parseOptionalSource(String keyword) {
        return cursor.skipIfMatches(keyword) ? cursor.parsePrefixBefore(Grammar::FromClause, "returning") : null;
    }

    private @Nullable SqlNode parseOptionalCondition(String keyword) {
        return cursor.skipIfMatches(keyword) ? cursor.parseExpression() : null;
    }

    private SqlNode parseJoinColumns(String targetAlias, String sourceAlias) {
        SqlParserPos position = cursor.getPosition();
        return cursor.parseList(cursor::parseName).stream()
                .<SqlNode>map(name -> SqlStdOperatorTable.EQUALS.createCall(
                        position,
                        new SqlIdentifier(List.of(targetAlias, name), position),
                        new SqlIdentifier(List.of(sourceAlias, name), position)))
                .reduce((left, right) -> SqlStdOperatorTable.AND.createCall(position, left, right))
                .orElseThrow();
    }

    private Clause parseMergeClause(Target target, List<Clause> earlierClauses) {
        SqlParserPos position = cursor.getPosition();
        cursor.expectToken("when");
        Match match = parseMatch();
        if (earlierClauses.stream().anyMatch(clause -> clause.match() == match && clause.condition() == null)) {
            throw SqlErrors.withPosition(
                    position, ErrorCode.SYNTAX, "This WHEN clause is unreachable: an earlier one has no condition");
        }
        SqlNode condition = parseOptionalCondition("and");
        cursor.expectToken("then");
        if (cursor.skipIfMatches("do", "nothing")) {
            return createClause(match, condition, Action.DO_NOTHING);
        } else if (match == Match.NOT_MATCHED_BY_TARGET) {
            cursor.expectToken("insert");
            return parseInsertAction(condition);
        } else if (cursor.skipIfMatches("delete")) {
            return createClause(match, condition, Action.DELETE);
        }
        cursor.expectToken("update");
        if (match == Match.MATCHED && (cursor.skipIfMatches("set", "*") || !cursor.matchesNext("set"))) {
            return new Clause(match, condition, Action.UPDATE, parseSourceMapping(), List.of(), List.of());
        }
        cursor.expectToken("set");
        return parseAssignments(target, match, condition);
    }

    private Match parseMatch() {
        boolean isNegated = cursor.skipIfMatches("not");
        cursor.expectToken("matched");
        if (!isNegated) {
            return Match.MATCHED;
        } else if (cursor.skipIfMatches("by", "source")) {
            return Match.NOT_MATCHED_BY_SOURCE;
        }
        cursor.skipIfMatches("by", "target");
        return Match.NOT_MATCHED_BY_TARGET;
    }

    private static Clause createClause(Match match, @Nullable SqlNode condition, Action action) {
        return new Clause(match, condition, action, ValueMapping.EXPLICIT, List.of(), List.of());
    }

    private ValueMapping parseSourceMapping() {
        if (cursor.skipIfMatches("by", "name")) {
            return ValueMapping.SOURCE_BY_NAME;
        }
        return cursor.skipIfMatches("by", "position") ? ValueMapping.SOURCE_BY_POSITION : ValueMapping.SOURCE;
    }

    private Clause parseInsertAction(@Nullable SqlNode condition) {
        if (cursor.skipIfMatches("default", "values")) {
            return createClause(Match.NOT_MATCHED_BY_TARGET, condition, Action.INSERT);
        }
        List<SqlIdentifier> columns = cursor.matchesNext("(") ? cursor.parseList(this::parseIdentifier) : List.of();
        if (columns.isEmpty() && !cursor.matchesNext("values")) {
            ValueMapping mapping = parseSourceMapping();
            cursor.skipIfMatches("*");
            return new Clause(Match.NOT_MATCHED_BY_TARGET, condition, Action.INSERT, mapping, List.of(), List.of());
        }
        cursor.expectToken("values");
        List<SqlNode> values = cursor.parseList(cursor::parseExpression);
        return new Clause(
                Match.NOT_MATCHED_BY_TARGET, condition, Action.INSERT, ValueMapping.EXPLICIT, columns, values);
    }

    private SqlIdentifier parseIdentifier() {
        SqlParserPos position = cursor.getPosition();
        return new SqlIdentifier(cursor.parseName(), position);
    }

    private Clause parseAssignments(Target target, Match match, @Nullable SqlNode condition) {
        List<SqlIdentifier> columns = new ArrayList<>();
        List<SqlNode> values = new ArrayList<>();
        do {
            boolean isRow = cursor.matchesNext("(");
            List<SqlIdentifier> assignedColumns =
                    isRow ? cursor.parseList(() -> parseAssignedColumn(target)) : List.of(parseAssignedColumn(target));
            cursor.expectToken("=");
            columns.addAll(assignedColumns);
            values.addAll(isRow ? parseRowValues(assignedColumns.size()) : List.of(cursor.parseExpression()));
        } while (cursor.skipIfMatches(","));
        return new Clause(match, condition, Action.UPDATE, ValueMapping.EXPLICIT, columns, values);
    }

    private SqlIdentifier parseAssignedColumn(Target target) {
        SqlIdentifier column = parseIdentifier();
        if (column.getSimple().equalsIgnoreCase(target.alias()) && cursor.skipIfMatches(".")) {
            column = parseIdentifier();
        }
        if (cursor.matchesNext(".") || cursor.matchesNext("[")) {
            throw cursor.createError(
                    ErrorCode.UNSUPPORTED,
                    "SET assigns whole columns of " + target.alias() + ". To change a field or an element of "
                            + column.getSimple() + ", assign a new struct or list");
        }
        return column;
    }

    /** Parses the right side of {@code (a, b) = ...}: a row of expressions, or a subquery. */
    private List<SqlNode> parseRowValues(int columnCount) {
        SqlParserPos position = cursor.getPosition();
        cursor.skipIfMatches("row");
        if (cursor.matchesNext("(", "select") || cursor.matchesNext("(", "with")) {
            List<String> aliasNames = IntStream.rangeClosed(0, columnCount)
                    .mapToObj(index -> "column" + index)
                    .toList();
            SqlNode table = SqlNodes.as(cursor.parseExpression(), aliasNames);
            return aliasNames.stream()
                    .skip(1)
                    .<SqlNode>map(
                            name -> SqlNodes.createSelect(List.of(new SqlIdentifier(name, position)), table, position))
                    .toList();
        }
        List<SqlNode> values = cursor.parseList(cursor::parseExpression);
        if (values.size() != columnCount) {
            throw SqlErrors.withPosition(
                    position, ErrorCode.SYNTAX, "SET has " + values.size() + " values for " + columnCount + " columns");
        }
        return values;
    }
}

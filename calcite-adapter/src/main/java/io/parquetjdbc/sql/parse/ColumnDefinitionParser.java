package io.parquetjdbc.sql.parse;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.TableConstraints.Check;
import io.parquetjdbc.sql.parse.TableConstraints.UniqueKey;
import io.parquetjdbc.sql.syntax.SqlNodes;
import io.parquetjdbc.sql.syntax.TypeNameSpec;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses and collects the column definitions and constraints of CREATE TABLE and ALTER TABLE ADD. */
final class ColumnDefinitionParser {
    private final TokenCursor cursor;
    private final List<Field> columns = new ArrayList<>();
    private final List<UniqueKey> uniqueKeys = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private final Map<String, String> defaults = new LinkedHashMap<>();

    ColumnDefinitionParser(TokenCursor cursor) {
        this.cursor = cursor;
    }

    /** Returns the columns, of which those in a primary key are NOT NULL. */
    List<Field> getColumns() {
        return columns.stream()
                .map(column -> new Field(column.name(), column.type(), column.nullable() && !isInPrimaryKey(column)))
                .toList();
    }

    private boolean isInPrimaryKey(Field column) {
        return uniqueKeys.stream()
                .filter(UniqueKey::isPrimary)
                .flatMap(key -> key.columnNames().stream())
                .anyMatch(column.name()::equalsIgnoreCase);
    }

    TableConstraints getConstraints() {
        return new TableConstraints(uniqueKeys, checks, defaults);
    }

    /** Parses the parenthesized list of CREATE TABLE, which may end in a comma. */
    void parseElementList() {
        cursor.expectToken("(");
        do {
            if (!tryParseTableConstraint()) {
                parseColumn();
            }
        } while (cursor.skipIfMatches(",") && !cursor.matchesNext(")"));
        cursor.expectToken(")");
    }

    /** Parses the result of {@link TableConstraints#format}. */
    TableConstraints parseStoredConstraints() {
        do {
            if (cursor.skipIfMatches("default", "(")) {
                String valueSql = parseStoredExpression(cursor);
                cursor.expectToken(")");
                cursor.expectToken("for");
                defaults.put(cursor.parseName(), valueSql);
            } else if (!tryParseConstraint(List.of())) {
                throw cursor.createUnexpectedTokenError();
            }
        } while (cursor.skipIfMatches(","));
        cursor.expectEnd();
        return getConstraints();
    }

    /** Returns the text of a default or a condition. It is stored in files, so it must not be able to read other data. */
    static String parseStoredExpression(TokenCursor cursor) {
        SqlParserPos position = cursor.getPosition();
        String sql = cursor.parseExpressionText();
        if (SqlNodes.streamSubtree(new TokenCursor(sql).parseExpression()).anyMatch(node -> node.isA(SqlKind.QUERY))) {
            throw SqlErrors.withPosition(
                    position, ErrorCode.UNSUPPORTED, "A default or a CHECK constraint cannot have a subquery");
        }
        return sql;
    }

    /** Returns false, without advancing the cursor, if a column definition follows. */
    boolean tryParseTableConstraint() {
        boolean isColumnName = TypeNameSpec.isScalarTypeName(cursor.peekToken(1).image);
        if (isColumnName
                || Stream.of("constraint", "primary", "foreign", "unique", "check")
                        .noneMatch(cursor::matchesNext)) {
            return false;
        }
        if (!tryParseConstraint(List.of())) {
            throw cursor.createUnexpectedTokenError();
        }
        return true;
    }

    void parseColumn() {
        String name = cursor.parseName();
        if (Stream.of("serial", "bigserial", "smallserial").anyMatch(cursor::matchesNext)) {
            rejectGeneratedColumn();
        }
        DataType type = cursor.parseType();
        boolean isNullable = true;
        while (true) {
            if (cursor.skipIfMatches("not", "null")) {
                isNullable = false;
            } else if (cursor.skipIfMatches("default")) {
                defaults.put(name, parseStoredExpression(cursor));
            } else if (Stream.of("generated", "auto_increment", "as").anyMatch(cursor::matchesNext)) {
                rejectGeneratedColumn();
            } else if (cursor.matchesNext("collate")) {
                throw cursor.createError(
                        ErrorCode.UNSUPPORTED,
                        "A collation in a column definition is not supported. Write COLLATE in the query, or in a view of the table");
            } else if (!cursor.skipIfMatches("null") && !tryParseConstraint(List.of(name))) {
                columns.add(new Field(name, type, isNullable));
                return;
            }
        }
    }

    private void rejectGeneratedColumn() {
        throw cursor.createError(
                ErrorCode.UNSUPPORTED,
                "Identity and generated columns are not supported. Insert the values, or use DEFAULT uuid()");
    }

    /** @param definedColumn the column in whose definition the constraint is, or an empty list for a table constraint */
    private boolean tryParseConstraint(List<String> definedColumn) {
        String name = cursor.skipIfMatches("constraint") ? cursor.parseName() : "";
        boolean isPrimary = cursor.skipIfMatches("primary", "key");
        if (isPrimary || cursor.skipIfMatches("unique")) {
            List<String> columnNames = definedColumn.isEmpty() ? cursor.parseList(cursor::parseName) : definedColumn;
            if (!cursor.skipIfMatches("not", "enforced")) {
                uniqueKeys.add(new UniqueKey(name, isPrimary, columnNames));
            }
        } else if (cursor.skipIfMatches("check", "(")) {
            String conditionSql = parseStoredExpression(cursor);
            cursor.expectToken(")");
            if (!cursor.skipIfMatches("not", "enforced")) {
                checks.add(new Check(name, conditionSql));
            }
        } else if (cursor.matchesNext("foreign", "key") || cursor.matchesNext("references")) {
            parseForeignKey();
        } else {
            return !name.isEmpty();
        }
        return true;
    }

    private void parseForeignKey() {
        RuntimeException rejection = cursor.createError(
                ErrorCode.UNSUPPORTED,
                "A foreign key constraint cannot be enforced. Remove it, or declare it NOT ENFORCED");
        if (cursor.skipIfMatches("foreign", "key")) {
            cursor.parseList(cursor::parseName);
        }
        cursor.expectToken("references");
        WriteParser.parseTableName(cursor);
        if (cursor.matchesNext("(")) {
            cursor.parseList(cursor::parseName);
        }
        if (!cursor.skipIfMatches("not", "enforced")) {
            throw rejection;
        }
    }
}

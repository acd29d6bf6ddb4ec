package io.parquetjdbc.sql.parse;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.sql.parse.RowChangeStatement.Action;
import io.parquetjdbc.sql.parse.RowChangeStatement.Clause;
import io.parquetjdbc.sql.parse.RowChangeStatement.Match;
import io.parquetjdbc.sql.parse.RowChangeStatement.ValueMapping;
import io.parquetjdbc.sql.parse.TableConstraints.UniqueKey;
import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Rewrites INSERT ... ON CONFLICT as a MERGE. The proposed row is one struct column named {@code excluded}, so that an
 * unqualified name refers to the table.
 *
 * @param columns the table's columns
 */
public record UpsertRewriter(WriteStatement.Upsert upsert, List<Field> columns, TableConstraints constraints) {
    private static final String PROPOSED_ROW = "excluded";

    /** Returns the keys on which a conflict is detected. Any columns may be named, with or without a constraint. */
    public List<UniqueKey> findConflictKeys() {
        if (!upsert.keyNames().isEmpty()) {
            return List.of(new UniqueKey("ON CONFLICT", false, upsert.keyNames()));
        } else if (upsert.action() == WriteStatement.ConflictAction.IGNORE
                || constraints.uniqueKeys().size() == 1) {
            return constraints.uniqueKeys();
        }
        throw SqlErrors.withPosition(
                upsert.position(),
                ErrorCode.SYNTAX,
                upsert.name() + " has " + constraints.uniqueKeys().size()
                        + " primary and unique keys. Name the columns of the key: ON CONFLICT (columns) DO UPDATE");
    }

    /** Returns the MERGE, given the SQL text of a table with the rows to insert, in the table's columns and types. */
    public RowChangeStatement rewriteAsMerge(String proposedRows) {
        SqlParserPos position = upsert.position();
        List<UniqueKey> keys = findConflictKeys();
        List<SqlIdentifier> names = columns.stream()
                .map(column -> new SqlIdentifier(column.name(), position))
                .toList();
        List<SqlNode> values = columns.stream()
                .<SqlNode>map(column -> new SqlIdentifier(List.of(PROPOSED_ROW, column.name()), position))
                .toList();
        List<Clause> clauses = new ArrayList<>();
        switch (upsert.action()) {
            case IGNORE -> {}
            case UPDATE -> clauses.add(requireNonNull(upsert.update()));
            case REPLACE -> {
                List<SqlIdentifier> listedNames = upsert.insert().columnNames().stream()
                        .map(name -> new SqlIdentifier(name, position))
                        .toList();
                List<SqlIdentifier> assigned = listedNames.isEmpty() ? names : listedNames;
                clauses.add(new Clause(
                        Match.MATCHED,
                        null,
                        Action.UPDATE,
                        ValueMapping.EXPLICIT,
                        assigned,
                        assigned.stream()
                                .<SqlNode>map(
                                        name -> new SqlIdentifier(List.of(PROPOSED_ROW, name.getSimple()), position))
                                .toList()));
            }
        }
        clauses.add(new Clause(Match.NOT_MATCHED_BY_TARGET, null, Action.INSERT, ValueMapping.EXPLICIT, names, values));
        String condition = keys.stream().map(this::formatKeyComparison).collect(Collectors.joining(" OR "));
        return new RowChangeStatement(
                upsert.name(),
                upsert.alias(),
                position,
                List.of(),
                SqlText.parseQuery(formatSource(proposedRows, keys)).query(),
                new TokenCursor(keys.isEmpty() ? "FALSE" : condition).parseExpression(),
                clauses,
                upsert.parameterCount());
    }

    private String formatKeyComparison(UniqueKey key) {
        return key.columnNames().stream()
                .map(SqlText::quoteName)
                .map(name -> SqlText.quoteName(upsert.alias()) + "." + name + " = " + PROPOSED_ROW + "." + name)
                .collect(Collectors.joining(" AND "));
    }

    /** As in PostgreSQL, DO NOTHING also skips a row that conflicts with an earlier one of the same statement. */
    private String formatSource(String proposedRows, List<UniqueKey> keys) {
        String table = proposedRows;
        for (UniqueKey key : upsert.action() == WriteStatement.ConflictAction.IGNORE ? keys : List.<UniqueKey>of()) {
            table = "(SELECT * FROM " + table + " QUALIFY row_number() OVER (PARTITION BY "
                    + SqlText.quoteNames(key.columnNames()) + ") = 1"
                    + key.columnNames().stream()
                            .map(name -> " OR " + SqlText.quoteName(name) + " IS NULL")
                            .collect(Collectors.joining())
                    + ")";
        }
        String fields = columns.stream()
                .map(column -> SqlText.formatConstant(column.name()) + ": " + SqlText.quoteName(column.name()))
                .collect(Collectors.joining(", "));
        return "SELECT {" + fields + "} AS " + PROPOSED_ROW + " FROM " + table;
    }
}

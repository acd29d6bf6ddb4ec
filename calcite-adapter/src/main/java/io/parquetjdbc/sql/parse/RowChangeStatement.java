package io.parquetjdbc.sql.parse;

import io.parquetjdbc.catalog.TableName;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE, DELETE or MERGE statement. The first two have one clause, whose condition is their WHERE.
 *
 * @param alias qualifies the columns of the target table
 * @param position the position of the target table's name
 * @param commonTables the items of the WITH clause
 * @param source the tables after FROM or USING
 * @param joinCondition the ON condition of a MERGE, and null for the other statements
 */
public record RowChangeStatement(
        TableName name,
        String alias,
        SqlParserPos position,
        List<SqlNode> commonTables,
        @Nullable SqlNode source,
        @Nullable SqlNode joinCondition,
        List<Clause> clauses,
        int parameterCount)
        implements WriteStatement.TableStatement {
    /** The rows to which a clause applies. */
    public enum Match {
        MATCHED,
        NOT_MATCHED_BY_TARGET,
        NOT_MATCHED_BY_SOURCE
    }

    public enum Action {
        UPDATE,
        DELETE,
        INSERT,
        DO_NOTHING
    }

    /** How a clause's values are matched with the target's columns. */
    public enum ValueMapping {
        /** The clause lists its values. */
        EXPLICIT,
        /** The source's columns by position, unless their names suggest another order. */
        SOURCE,
        SOURCE_BY_POSITION,
        SOURCE_BY_NAME
    }

    /** A WHEN clause. {@code columns} is empty if {@code values} has one for each column of the table. */
    public record Clause(
            Match match,
            @Nullable SqlNode condition,
            Action action,
            ValueMapping mapping,
            List<SqlIdentifier> columns,
            List<SqlNode> values) {}

    public boolean isMerge() {
        return joinCondition != null;
    }

    /** Returns UPDATE, DELETE or MERGE. */
    public String getKeyword() {
        return isMerge() ? "MERGE" : clauses.getFirst().action().name();
    }

    /** Whether it is a DELETE of all rows, which needs no query. */
    public boolean deletesAllRows() {
        Clause clause = clauses.getFirst();
        return source == null && clause.action() == Action.DELETE && clause.condition() == null && parameterCount == 0;
    }
}

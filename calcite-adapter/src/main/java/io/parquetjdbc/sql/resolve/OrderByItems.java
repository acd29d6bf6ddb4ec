package io.parquetjdbc.sql.resolve;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Decomposes and creates ORDER BY keys. NULL sorts last in both directions unless a key specifies otherwise. */
public final class OrderByItems {
    private OrderByItems() {}

    private static SqlNode getOperand(SqlNode key) {
        return ((SqlCall) key).operand(0);
    }

    private static SqlNode stripNullOrdering(SqlNode key) {
        return key.getKind() == SqlKind.NULLS_FIRST || key.getKind() == SqlKind.NULLS_LAST ? getOperand(key) : key;
    }

    public static SqlNode getValue(SqlNode key) {
        return getSortOrder(key).descending() ? getOperand(stripNullOrdering(key)) : stripNullOrdering(key);
    }

    public static OperatorDescriptor.SortOrder getSortOrder(SqlNode key) {
        return new OperatorDescriptor.SortOrder(
                stripNullOrdering(key).getKind() == SqlKind.DESCENDING, key.getKind() == SqlKind.NULLS_FIRST);
    }

    static SqlNode createKey(SqlNode value, OperatorDescriptor.SortOrder sortOrder) {
        SqlParserPos position = value.getParserPosition();
        return (sortOrder.nullsFirst() ? SqlStdOperatorTable.NULLS_FIRST : SqlStdOperatorTable.NULLS_LAST)
                .createCall(
                        position,
                        sortOrder.descending() ? SqlStdOperatorTable.DESC.createCall(position, value) : value);
    }
}

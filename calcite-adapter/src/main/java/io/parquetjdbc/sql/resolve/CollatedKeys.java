package io.parquetjdbc.sql.resolve;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Litmus;

/** Relates a resolved key of the form {@code x COLLATE name} to the uses of x in the select list. */
final class CollatedKeys {
    private CollatedKeys() {}

    /** Whether {@code key} is {@code value} with a COLLATE clause. */
    static boolean isCollationOf(SqlNode key, SqlNode value) {
        return isCollated(key) && ((SqlCall) key).operand(0).equalsDeep(value, Litmus.IGNORE);
    }

    static boolean hasCollatedKey(List<SqlNode> keys) {
        for (SqlNode key : keys) {
            if (isCollated(key)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCollated(SqlNode key) {
        return OpaqueOperatorTable.findDescriptor(key) instanceof OperatorDescriptor.Scalar scalar
                && scalar.name().equals("collate");
    }

    /** Returns {@code value} with each ungrouped x replaced by the key {@code x COLLATE name}, which is a value of x in the group. */
    static SqlNode replaceUngrouped(SqlNode value, List<SqlNode> groupKeys) {
        if (groupKeys.stream().anyMatch(key -> key.equalsDeep(value, Litmus.IGNORE))) {
            return value;
        }
        for (SqlNode key : groupKeys) {
            if (isCollationOf(key, value)) {
                return key;
            }
        }
        if (!(value instanceof SqlCall call) || call.getOperator().isAggregator()) {
            return value;
        }
        return call.getOperator()
                .createCall(
                        call.getParserPosition(),
                        call.getOperandList().stream()
                                .map(operand -> replaceUngrouped(operand, groupKeys))
                                .toList());
    }
}

package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the syntax tree of {@code last_value(abs(x) IGNORE NULLS)}. The grammar attaches the null treatment to the call that ends the
 * last argument, but it belongs to the enclosing call.
 */
final class NullTreatmentRewriter {
    private NullTreatmentRewriter() {}

    /** Returns {@code call} within the null treatment that ends its arguments, or {@code call} itself if there is none. */
    static SqlCall liftNullTreatment(SqlCall call) {
        Deque<SqlCall> ancestors = new ArrayDeque<>(List.of(call));
        while (ancestors.getFirst().operandCount() > 0
                && ancestors.getFirst().getOperandList().getLast() instanceof SqlCall operand) {
            if (isTrailingNullTreatment(operand)) {
                SqlNode replacement = operand.operand(0);
                for (SqlCall ancestor : ancestors) {
                    List<@Nullable SqlNode> operands = new ArrayList<>(ancestor.getOperandList());
                    operands.set(operands.size() - 1, replacement);
                    replacement = SqlNodes.withChildren(ancestor, operands);
                }
                return operand.getOperator().createCall(operand.getParserPosition(), replacement);
            }
            ancestors.addFirst(operand);
        }
        return call;
    }

    /** Whether {@code call} is a null treatment after its operand's parentheses, as opposed to within them. */
    private static boolean isTrailingNullTreatment(SqlCall call) {
        if (call.getKind() != SqlKind.IGNORE_NULLS && call.getKind() != SqlKind.RESPECT_NULLS) {
            return false;
        }
        SqlParserPos position = call.getParserPosition();
        SqlParserPos operandPosition = call.operand(0).getParserPosition();
        return position.getEndLineNum() == operandPosition.getEndLineNum()
                ? position.getEndColumnNum() > operandPosition.getEndColumnNum()
                : position.getEndLineNum() > operandPosition.getEndLineNum();
    }
}

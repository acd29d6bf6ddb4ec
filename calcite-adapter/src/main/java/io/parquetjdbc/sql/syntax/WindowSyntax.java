package io.parquetjdbc.sql.syntax;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** A window specification with the unit of its frame. Calcite's node distinguishes only ROWS and RANGE. */
public final class WindowSyntax extends SqlWindow {
    /** The unit of the frame's offsets. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    private final Unit unit;

    /**
     * Creates a window without a name.
     *
     * @param base the name of the window that this one extends, if any
     * @param start the start of the frame, or null if no frame is written
     * @param end the end of the frame, or null if none is written
     */
    public WindowSyntax(
            SqlParserPos position,
            @Nullable SqlIdentifier base,
            SqlNodeList partition,
            SqlNodeList order,
            Unit unit,
            @Nullable SqlNode start,
            @Nullable SqlNode end,
            SqlLiteral exclusion) {
        super(
                position,
                null,
                base,
                partition,
                order,
                SqlLiteral.createBoolean(unit == Unit.ROWS, position),
                start,
                end,
                null,
                exclusion);
        this.unit = unit;
    }

    /** Returns this window with the keys and bounds of {@code operands}, which correspond to {@link #getOperandList}. */
    WindowSyntax withOperands(List<@Nullable SqlNode> operands) {
        return new WindowSyntax(
                getParserPosition(),
                getRefName(),
                (SqlNodeList) requireNonNull(operands.get(2)),
                (SqlNodeList) requireNonNull(operands.get(3)),
                unit,
                operands.get(5),
                operands.get(6),
                getExclude());
    }

    public Unit getUnit() {
        return unit;
    }
}

package io.parquetjdbc.sql.parse;

import io.parquetjdbc.type.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Supplies the values of the columns that a statement omits, or sets to DEFAULT. */
public final class ColumnDefaults {
    private ColumnDefaults() {}

    static boolean isDefaultKeyword(SqlNode value) {
        return value instanceof SqlIdentifier name
                && name.isSimple()
                && name.getSimple().equalsIgnoreCase("default")
                && !name.isComponentQuoted(0);
    }

    /** Returns the default of the column {@code columnName}, or NULL if it has none. */
    static SqlNode parseDefault(TableConstraints constraints, String columnName, SqlParserPos position) {
        String sql = constraints.defaults().get(columnName);
        return sql == null ? SqlLiteral.createNull(position) : new TokenCursor(sql).parseExpression();
    }

    /** Whether {@code source} is a VALUES list that has the keyword DEFAULT. */
    public static boolean hasDefaultKeyword(ParsedStatement.Select source) {
        return source.query() instanceof SqlCall values
                && values.getKind() == SqlKind.VALUES
                && values.getOperandList().stream()
                        .anyMatch(row -> row instanceof SqlCall cells
                                && cells.getOperandList().stream().anyMatch(ColumnDefaults::isDefaultKeyword));
    }

    /** Replaces DEFAULT in a VALUES list whose cells are assigned to {@code columns}. */
    public static ParsedStatement.Select substituteDefaults(
            ParsedStatement.Select source, List<Field> columns, TableConstraints constraints) {
        SqlCall values = (SqlCall) source.query();
        List<SqlNode> rows = new ArrayList<>();
        for (SqlNode row : values.getOperandList()) {
            List<SqlNode> cells = new ArrayList<>(((SqlCall) row).getOperandList());
            for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
                if (isDefaultKeyword(cells.get(i))) {
                    cells.set(i, parseDefault(constraints, columns.get(i).name(), row.getParserPosition()));
                }
            }
            rows.add(((SqlCall) row).getOperator().createCall(row.getParserPosition(), cells));
        }
        return new ParsedStatement.Select(
                source.mode(),
                values.getOperator().createCall(values.getParserPosition(), rows),
                source.parameterCount());
    }
}

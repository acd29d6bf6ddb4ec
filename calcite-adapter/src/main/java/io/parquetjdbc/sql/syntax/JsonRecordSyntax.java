package io.parquetjdbc.sql.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The column definition list of {@code json_to_record(json) AS t(column type, ...)} and of its JSONB and recordset variants. */
public final class JsonRecordSyntax {
    /** The table function whose argument is a list of structs, and whose alias names all their fields. */
    public static final String ROWS_FUNCTION = "json records";

    private static final Set<String> FUNCTION_NAMES =
            Set.of("json_to_record", "json_to_recordset", "jsonb_to_record", "jsonb_to_recordset");

    private JsonRecordSyntax() {}

    public static boolean isRecordFunction(String lowerCaseName) {
        return FUNCTION_NAMES.contains(lowerCaseName);
    }

    /**
     * Returns a call of {@link #ROWS_FUNCTION} for the rows of {@code table}, and appends the names of {@code
     * columns} to {@code aliasNames}.
     */
    public static SqlNode defineColumns(
            SqlNode table, List<TypeNameSpec.FieldSpec> columns, List<String> aliasNames, SqlParserPos position) {
        SqlCall call = table.getKind() == SqlKind.COLLECTION_TABLE ? ((SqlCall) table).operand(0) : null;
        String name = call == null ? "" : call.getOperator().getName().toLowerCase(Locale.ROOT);
        if (call == null || !isRecordFunction(name) || call.operandCount() != 1) {
            throw new UnsupportedSyntaxException(
                    position,
                    "A list of column types after anything but json_to_record(json) or json_to_recordset(json)");
        }
        columns.forEach(column -> aliasNames.add(column.name()));
        TypeNameSpec rowType = new TypeNameSpec("struct", -1, -1, columns, position);
        boolean isSet = name.endsWith("set");
        SqlNode structure =
                JsonClauses.createCast(SqlLiteral.createNull(position), isSet ? rowType.array(-1) : rowType);
        SqlNode value = SqlNodes.call("from_json_strict", position, List.of(call.operand(0), structure));
        SqlNode rows = isSet ? value : SqlNodes.call("list_value", position, List.of(value));
        return SqlStdOperatorTable.COLLECTION_TABLE.createCall(
                position, SqlNodes.call(ROWS_FUNCTION, position, List.of(rows)));
    }
}

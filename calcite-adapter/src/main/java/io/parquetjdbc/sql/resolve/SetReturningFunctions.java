package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.syntax.SqlNodes;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's functions that return the elements of a list as rows, in a select list or in FROM. */
final class SetReturningFunctions {
    private SetReturningFunctions() {}

    /** Returns the expression of the list that {@code call} unnests, or null if {@code name} is no such function. */
    static @Nullable SqlNode findList(String name, SqlCall call) {
        SqlParserPos position = call.getParserPosition();
        return switch (name) {
            case "regexp_split_to_table" -> SqlNodes.call("regexp_split_to_array", position, call.getOperandList());
            case "string_to_table" -> SqlNodes.call("string_to_array", position, call.getOperandList());
            case "generate_subscripts" ->
                SqlNodes.call(
                        "generate_series",
                        position,
                        List.of(
                                SqlNodes.createInteger(1, position),
                                SqlNodes.call("array_length", position, call.getOperandList())));
            default -> null;
        };
    }
}

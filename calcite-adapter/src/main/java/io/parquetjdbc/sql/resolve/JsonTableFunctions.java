package io.parquetjdbc.sql.resolve;

import io.parquetjdbc.sql.parse.SqlErrors;
import io.parquetjdbc.sql.syntax.JsonRecordSyntax;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The JSON functions that return rows. Each is a scalar function that returns a list, which is unnested. */
final class JsonTableFunctions {
    private JsonTableFunctions() {}

    /** Returns the columns of the function {@code name} in FROM, or an empty list if it is not one of these. */
    private static List<String> getColumns(String name) {
        return switch (name) {
            case "json_each", "json_tree" -> List.of("key", "value", "type", "atom", "id", "parent", "fullkey", "path");
            case "jsonb_each", "json_each_text", "jsonb_each_text" -> List.of("key", "value");
            case "json_array_elements",
                    "jsonb_array_elements",
                    "json_array_elements_text",
                    "jsonb_array_elements_text" -> List.of("value");
            case "json_object_keys", "jsonb_object_keys", "jsonb_path_query" -> List.of(name);
            default -> List.of();
        };
    }

    static boolean isTableFunction(String name) {
        return !getColumns(name).isEmpty()
                || name.equals(JsonRecordSyntax.ROWS_FUNCTION)
                || JsonRecordSyntax.isRecordFunction(name);
    }

    /** Returns whether {@code name} returns rows in a select list too. There, {@code json_object_keys} returns a list. */
    static boolean returnsRowsInSelectList(String name) {
        return !getColumns(name).isEmpty() && !name.equals("json_object_keys");
    }

    /** Returns the query for a call in FROM, whose {@code arguments} are resolved. */
    static QueryBlock createQuery(
            SqlCall call, List<SqlNode> arguments, List<String> aliasNames, OpaqueOperatorTable operators) {
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        SqlParserPos position = call.getParserPosition();
        if (JsonRecordSyntax.isRecordFunction(name)) {
            throw SqlErrors.createSyntaxError(
                    call, name + " needs an alias with column types, such as AS t(id int, name text)");
        }
        boolean isRecord = name.equals(JsonRecordSyntax.ROWS_FUNCTION);
        List<String> columns = isRecord ? aliasNames.stream().skip(1).toList() : getColumns(name);
        SqlNode row = createUnnest(
                isRecord ? arguments.getFirst() : operators.createFunctionCall(name, position, arguments), operators);
        List<SqlNode> values = (columns.size() == 1 && !isRecord)
                ? List.of(row)
                : LongStream.rangeClosed(1, columns.size())
                        .mapToObj(number -> operators.createFunctionCall(
                                "element_at", row, operators.createConstant(number, position)))
                        .toList();
        return new QueryBlock(QueryBlock.createSelect(values, null, position), columns);
    }

    static SqlNode createUnnest(SqlNode list, OpaqueOperatorTable operators) {
        return operators.createCall(new OperatorDescriptor.Unnest(), list.getParserPosition(), List.of(list));
    }
}

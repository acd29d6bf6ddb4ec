package io.parquetjdbc.session;

import io.parquetjdbc.catalog.TableFunctionCall;
import io.parquetjdbc.sql.parse.SqlText;
import io.parquetjdbc.table.RowSource;
import java.util.List;
import java.util.Map;

/** Makes rows that a statement has computed readable by the queries that it generates. */
final class GeneratedTables {
    private GeneratedTables() {}

    /** Registers {@code rows} as the table function {@code name}, which is in lower case, and returns the SQL text of its call. */
    static String register(String name, RowSource rows, Planner planner) {
        planner.getTables().putRowSource(new TableFunctionCall(name, List.of(), Map.of()), rows);
        return SqlText.quoteName(name) + "()";
    }
}

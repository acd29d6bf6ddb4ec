package io.parquetjdbc.sql.parse;

import io.parquetjdbc.catalog.TableName;
import java.util.List;
import java.util.stream.Collectors;

/** Quotes names and values for the queries that the driver generates. */
public final class SqlText {
    private SqlText() {}

    public static String quoteName(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns the quoted {@code names}, separated by commas. */
    public static String quoteNames(List<String> names) {
        return names.stream().map(SqlText::quoteName).collect(Collectors.joining(", "));
    }

    public static String quoteTable(TableName name) {
        return name.isPath()
                ? formatConstant(name.parts().getFirst())
                : name.parts().stream().map(SqlText::quoteName).collect(Collectors.joining("."));
    }

    /** Returns the literal of an integer, a boolean or a list, or else that of the text of {@code value}. */
    public static String formatConstant(Object value) {
        return switch (value) {
            case Long _, Boolean _ -> value.toString();
            case List<?> list -> list.stream().map(SqlText::formatConstant).collect(Collectors.joining(", ", "[", "]"));
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }

    /** Parses a generated query without parameters. */
    public static ParsedStatement.Select parseQuery(String sql) {
        return (ParsedStatement.Select) StatementParser.parse(sql);
    }
}

package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.sql.SqlQuoting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Completes paths through {@code glob}, so they are relative to the connection's location, and may be remote. */
record PathCompletions(Connection connection) {
    private static final int MAX_COMPLETION_COUNT = 1000;
    /** The text before a string that is a path: a keyword, or a table function with any earlier paths of a list. */
    private static final Pattern BEFORE_PATH = Pattern.compile(
            "(?i)\\b(?:(?:FROM|JOIN|TO|INTO|DESCRIBE|SUMMARIZE)\\s*|(?:read_\\w+|parquet_\\w+|sniff_csv|glob)\\s*\\(\\s*(?:\\[(?:\\s*'[^']*+'\\s*,)*+\\s*)?)$");

    /** Returns the completions of {@code typedPrefix}, an unterminated string after {@code precedingSql}. A file's includes the closing quote. */
    List<String> getCompletions(String precedingSql, String typedPrefix) throws SQLException {
        if (!BEFORE_PATH.matcher(precedingSql).find()) {
            return List.of();
        }
        String pattern = typedPrefix.substring(1).replace("''", "'").replaceAll("[*?\\[{]", "[$0]") + "*";
        List<String> completions = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT file FROM glob([%s, %s]) LIMIT %d"
                        .formatted(
                                SqlQuoting.quoteString(pattern + "/"),
                                SqlQuoting.quoteString(pattern),
                                MAX_COMPLETION_COUNT))) {
            // glob normalizes directories, and a completion must start with what was typed.
            String typedDirectory = typedPrefix.substring(0, Math.max(1, typedPrefix.lastIndexOf('/') + 1));
            while (rows.next()) {
                String path = rows.getString(1);
                String name = path.substring(path.lastIndexOf('/', path.length() - 2) + 1);
                completions.add(typedDirectory + name.replace("'", "''") + (path.endsWith("/") ? "" : "'"));
            }
        }
        return completions;
    }
}

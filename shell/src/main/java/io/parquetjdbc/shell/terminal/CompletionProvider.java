package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.sql.SqlQuoting;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Computes the completions for a position in a statement. Metadata is queried on each call, so new files and views
 * appear immediately.
 */
final class CompletionProvider {
    private static final String IDENTIFIER_REGEX = "(\"[^\"]*\"|[\\p{L}\\p{N}_]+)";
    private static final Pattern IDENTIFIER = Pattern.compile(IDENTIFIER_REGEX);
    private static final Pattern QUALIFIER = Pattern.compile(IDENTIFIER_REGEX + "\\.$");
    private static final Pattern BEFORE_TABLE =
            Pattern.compile("(?i)\\b(FROM|JOIN|DESCRIBE|SUMMARIZE|INTO|TABLE)\\s+$");
    private static final Pattern QUALIFIER_CHAIN = Pattern.compile("(?:" + IDENTIFIER_REGEX + "\\.)+$");
    /** A path or a call that reads files, as a FROM item. */
    private static final Pattern FILE_SOURCE =
            Pattern.compile("(?i)(?:\\b(?:FROM|JOIN)\\s*)('[^']*+'|read_\\w+\\s*\\([^()]*+\\))");
    /**
     * The maximum number of tables whose columns are offered if the statement references no table. Each table requires
     * reading its footers.
     */
    private static final int MAX_FALLBACK_TABLE_COUNT = 10;

    private final Connection connection;
    private final DatabaseMetaData metadata;
    private final String defaultSchema;

    private record Table(String schema, String name, boolean isTemporary) {
        String getQuotedName() {
            return SqlQuoting.quoteIdentifier(schema) + "." + SqlQuoting.quoteIdentifier(name);
        }
    }

    CompletionProvider(Connection connection) throws SQLException {
        this.connection = connection;
        this.metadata = connection.getMetaData();
        this.defaultSchema = connection.getSchema();
    }

    /**
     * Returns the completions of {@code typedPrefix}, which begins at offset {@code start} of {@code sql}. Names are
     * quoted where necessary.
     */
    List<String> getCompletions(String sql, int start, String typedPrefix) throws SQLException {
        String precedingSql = sql.substring(0, start);
        if (typedPrefix.startsWith("'")) {
            return new PathCompletions(connection).getCompletions(precedingSql, typedPrefix);
        }
        String prefix = unquote(typedPrefix);
        Stream<String> names = listNames(sql, precedingSql).stream()
                .filter(name -> startsWith(name, prefix))
                .map(name -> typedPrefix.startsWith("\"") || !name.matches("[\\p{L}_][\\p{L}\\p{N}_]*")
                        ? SqlQuoting.quoteIdentifier(name)
                        : name);
        boolean expectsName = typedPrefix.isEmpty()
                || precedingSql.endsWith(".")
                || BEFORE_TABLE.matcher(precedingSql).find();
        // Functions and keywords would outnumber the names, so they are offered only if no name matches.
        List<String> matches = names.distinct().toList();
        return expectsName || (!matches.isEmpty() && !precedingSql.isBlank())
                ? matches
                : listKeywordsAndFunctions(typedPrefix);
    }

    private List<String> listNames(String sql, String precedingSql) throws SQLException {
        List<Table> tables = listTables();
        Matcher qualifier = QUALIFIER.matcher(precedingSql);
        if (qualifier.find()) {
            String qualifierName = unquote(qualifier.group(1));
            List<String> tableNamesInSchema = tables.stream()
                    .filter(table -> table.schema.equalsIgnoreCase(qualifierName))
                    .map(Table::name)
                    .toList();
            if (!tableNamesInSchema.isEmpty()) {
                return tableNamesInSchema;
            }
            List<String> fields = listStructFields(sql, precedingSql, tables);
            List<Table> namedTables = findReferencedTables(qualifier.group(1), tables);
            if (!fields.isEmpty() || !namedTables.isEmpty()) {
                return fields.isEmpty() ? listColumns(namedTables) : fields;
            }
            // An alias may refer to any table of the statement.
            return Stream.concat(listColumns(findReferencedTables(sql, tables)).stream(), listFileColumns(sql).stream())
                    .toList();
        } else if (BEFORE_TABLE.matcher(precedingSql).find()) {
            return tables.stream()
                    .map(table -> table.isTemporary || table.schema.equals(defaultSchema) ? table.name : table.schema)
                    .toList();
        } else if (precedingSql.isBlank()) {
            return List.of();
        }
        List<Table> referencedTables = findReferencedTables(sql, tables);
        List<String> fileColumns = listFileColumns(sql);
        List<Table> candidateTables = referencedTables.isEmpty() && fileColumns.isEmpty()
                ? tables.stream()
                        .filter(table -> table.schema.equals(defaultSchema))
                        .limit(MAX_FALLBACK_TABLE_COUNT)
                        .toList()
                : referencedTables;
        return Stream.of(
                        listColumns(candidateTables).stream(),
                        fileColumns.stream(),
                        referencedTables.stream().map(Table::name))
                .flatMap(names -> names)
                .toList();
    }

    private static Stream<String> findFileSources(String sql) {
        return FILE_SOURCE.matcher(sql).results().map(match -> match.group(1));
    }

    private List<String> listFileColumns(String sql) {
        return findFileSources(sql)
                .flatMap(source -> describeQuery("FROM " + source).stream())
                .toList();
    }

    /** Returns the fields of the struct that the names at the end of {@code precedingSql} refer to, or none if they refer to no struct. */
    private List<String> listStructFields(String sql, String precedingSql, List<Table> tables) {
        List<String> names = QUALIFIER_CHAIN
                .matcher(precedingSql)
                .results()
                .flatMap(chain -> IDENTIFIER.matcher(chain.group()).results())
                .map(name -> SqlQuoting.quoteIdentifier(unquote(name.group())))
                .toList();
        List<String> sources = Stream.concat(
                        findFileSources(sql),
                        findReferencedTables(sql, tables).stream().map(Table::getQuotedName))
                .toList();
        // The first names may be a schema and a table or alias.
        for (int skippedCount = 0; skippedCount < Math.min(3, names.size()); skippedCount++) {
            String struct = String.join(".", names.subList(skippedCount, names.size()));
            for (String source : sources) {
                List<String> fields =
                        describeQuery("SELECT " + struct + ".* FROM " + source + " AS \"completion source\"");
                if (!fields.isEmpty()) {
                    return fields;
                }
            }
        }
        return List.of();
    }

    /** Returns the column names of {@code query} without running it, or none if it is invalid. */
    private List<String> describeQuery(String query) {
        List<String> names = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            ResultSetMetaData columns = statement.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                names.add(columns.getColumnLabel(i));
            }
        } catch (SQLException _) {
            return List.of();
        }
        return names;
    }

    private List<Table> listTables() throws SQLException {
        List<Table> tables = new ArrayList<>();
        try (ResultSet rows = metadata.getTables(null, null, "%", null)) {
            while (rows.next()) {
                tables.add(new Table(
                        rows.getString("TABLE_SCHEM"),
                        rows.getString("TABLE_NAME"),
                        rows.getString("TABLE_TYPE").endsWith("TEMPORARY")));
            }
        }
        return tables;
    }

    private static List<Table> findReferencedTables(String sql, List<Table> tables) {
        List<String> identifiers = IDENTIFIER
                .matcher(sql)
                .results()
                .map(word -> unquote(word.group()))
                .toList();
        return tables.stream()
                .filter(table -> identifiers.stream().anyMatch(table.name::equalsIgnoreCase))
                .toList();
    }

    private List<String> listColumns(List<Table> tables) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (Table table : tables) {
            try (ResultSet rows = metadata.getColumns(null, table.schema, table.name, "%")) {
                while (rows.next()) {
                    // As a pattern, a name with _ may match other tables.
                    if (rows.getString("TABLE_NAME").equals(table.name)) {
                        columns.add(rows.getString("COLUMN_NAME"));
                    }
                }
            }
        }
        return columns;
    }

    /**
     * Returns the keywords and functions that start with {@code typedPrefix}, in lower case if it is lower case and
     * otherwise in upper case.
     */
    private List<String> listKeywordsAndFunctions(String typedPrefix) throws SQLException {
        String functions = String.join(
                ",",
                metadata.getNumericFunctions(),
                metadata.getStringFunctions(),
                metadata.getTimeDateFunctions(),
                metadata.getSystemFunctions());
        boolean isLowerCase = typedPrefix.equals(typedPrefix.toLowerCase(Locale.ROOT));
        return Stream.concat(SqlKeywords.ALL.stream(), Stream.of(functions.split(",")))
                .filter(word -> startsWith(word, typedPrefix))
                .map(word -> isLowerCase ? word.toLowerCase(Locale.ROOT) : word.toUpperCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    private static boolean startsWith(String name, String prefix) {
        return name.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    private static String unquote(String name) {
        return name.replaceAll("^\"|\"$", "");
    }
}

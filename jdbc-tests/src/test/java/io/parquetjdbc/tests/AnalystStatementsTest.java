package io.parquetjdbc.tests;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import io.parquetjdbc.expression.function.ValueParser;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.workloads.ResultComparator;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the statements in {@code resources/analyst} here and in DuckDB, each on its own copy of the data, and compares the results.
 * {@code exceptions.txt} lists the statements whose results are not equal, and must list no others.
 */
class AnalystStatementsTest {
    private static final Path RESOURCES = Path.of("src/test/resources/analyst");
    private static final String SECTION_PREFIX = "-- # ";

    @TempDir
    Path tempDirectory;

    private enum Outcome {
        EQUAL,
        /** The result differs, or is an error, by a rule in the manual. */
        RULE,
        /** The statement fails, and no rule says that it should. */
        MISSING,
        /** Only DuckDB rejects the statement. */
        DUCKDB_FAILS
    }

    /** A line of {@code exceptions.txt}. The description of the difference must contain {@code expectedText}. */
    private record ListedException(Outcome outcome, String expectedText) {}

    /** The rows of a statement, or its error. */
    private record Result(List<List<Object>> rows, SQLException error) {}

    @Test
    void resultsEqualThoseOfDuckDbExceptAsListed() throws Exception {
        Map<String, ListedException> exceptions = readExceptions();
        List<String> failures = new ArrayList<>();
        Map<Outcome, Integer> outcomeCounts = new EnumMap<>(Outcome.class);
        Path directory = writeData("parquet");
        Path duckDbDirectory = writeData("duckdb");
        try (Connection connection = Sql.connect(directory, "writable=true", "timeZone=UTC");
                Connection duckDb = connectDuckDb(duckDbDirectory)) {
            for (Map.Entry<String, String> statement : readStatements().entrySet()) {
                String sql = statement.getValue();
                // DuckDB would download an extension that it has built in.
                Result expected =
                        sql.startsWith("INSTALL") ? new Result(List.of(), null) : execute(duckDb, sql, duckDbDirectory);
                Result actual = execute(connection, sql, directory);
                ListedException listed = requireNonNullElse(
                        exceptions.remove(statement.getKey()), new ListedException(Outcome.EQUAL, ""));
                Outcome listedOutcome = listed.outcome();
                String difference = findDifference(expected, actual);
                boolean isAsListed = switch (listedOutcome) {
                    case EQUAL -> difference == null;
                    case RULE ->
                        expected.error() == null && difference != null && difference.contains(listed.expectedText());
                    case MISSING ->
                        expected.error() == null
                                && actual.error() != null
                                && difference.contains(listed.expectedText());
                    case DUCKDB_FAILS -> expected.error() != null && actual.error() == null;
                };
                if (isAsListed) {
                    outcomeCounts.merge(listedOutcome, 1, Integer::sum);
                } else {
                    failures.add("%s is not %s: %s%n    %s"
                            .formatted(
                                    statement.getKey(),
                                    listedOutcome,
                                    sql,
                                    requireNonNullElse(difference, "the results are equal")));
                }
            }
        }
        assertThat(failures)
                .withFailMessage(() -> String.join("\n", failures) + "\nAs listed: " + outcomeCounts)
                .isEmpty();
        assertThat(exceptions).as("exceptions without a statement").isEmpty();
    }

    /** Returns the statements in file order, by name. */
    private static Map<String, String> readStatements() throws IOException {
        Map<String, String> statements = new LinkedHashMap<>();
        String section = "";
        int position = 0;
        for (String line : Files.readAllLines(RESOURCES.resolve("statements.sql"))) {
            if (line.startsWith(SECTION_PREFIX)) {
                section = line.substring(SECTION_PREFIX.length());
                position = 0;
            } else if (!line.isBlank() && !line.startsWith("--")) {
                statements.put(section + "-" + ++position, line);
            }
        }
        return statements;
    }

    private static Map<String, ListedException> readExceptions() throws IOException {
        return Files.readAllLines(RESOURCES.resolve("exceptions.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> (line + " ").split(" +", 3))
                .collect(Collectors.toMap(
                        fields -> fields[0],
                        fields -> new ListedException(Outcome.valueOf(fields[1]), fields[2].strip())));
    }

    private Path writeData(String name) throws IOException, SQLException {
        Path directory = tempDirectory.resolve(name);
        Path textFiles = RESOURCES.resolve("files");
        try (Stream<Path> paths = Files.walk(textFiles)) {
            for (Path path : paths.toList()) {
                Files.copy(path, directory.resolve(textFiles.relativize(path)));
            }
        }
        try (Connection duckDb = Sql.connectDuckDb();
                Statement statement = duckDb.createStatement()) {
            statement.execute(Files.readString(RESOURCES.resolve("data.sql")).replace("$DIR", directory.toString()));
        }
        return directory;
    }

    /** Loads each Parquet table, so that DuckDB knows it by name. All settings that affect results, but the time zone, keep their defaults. */
    private static Connection connectDuckDb(Path directory) throws SQLException, IOException {
        Connection duckDb = Sql.connectDuckDb();
        try (Statement statement = duckDb.createStatement();
                DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.parquet")) {
            statement.execute("SET TimeZone = 'UTC'; SET file_search_path = '" + directory + "'");
            statement.execute("CREATE TABLE sales AS FROM 'sales/*/*.parquet'");
            for (Path file : files) {
                statement.execute("CREATE TABLE "
                        + file.getFileName().toString().replace(".parquet", "") + " AS FROM '" + file + "'");
            }
        }
        return duckDb;
    }

    /** Returns the rows of a query, sorted unless it ends in ORDER BY. Other statements have no rows: later queries check their effect. */
    private static Result execute(Connection connection, String sql, Path directory) {
        try (Statement statement = connection.createStatement()) {
            boolean hasRows = statement.execute(sql.replace("$DIR", directory.toString()));
            List<List<Object>> rows =
                    hasRows && !sql.startsWith("COPY") ? readRows(statement.getResultSet()) : new ArrayList<>();
            if (!hasFinalOrderBy(sql)) {
                rows.sort(Comparator.comparing(AnalystStatementsTest::createSortKey));
            }
            return new Result(rows, null);
        } catch (SQLException e) {
            return new Result(List.of(), e);
        }
    }

    /** DuckDB's driver returns an interval as text, which is parsed here. */
    private static List<List<Object>> readRows(ResultSet result) throws SQLException {
        List<Integer> intervalIndexes = new ArrayList<>();
        for (int i = 0; i < result.getMetaData().getColumnCount(); i++) {
            if (result.getMetaData().getColumnTypeName(i + 1).equals("INTERVAL")) {
                intervalIndexes.add(i);
            }
        }
        List<List<Object>> rows = ResultComparator.readRows(result);
        for (List<Object> row : rows) {
            for (int i : intervalIndexes) {
                if (row.get(i) instanceof String text) {
                    row.set(i, ValueParser.parse(text, DataType.INTERVAL));
                }
            }
        }
        return rows;
    }

    private static boolean hasFinalOrderBy(String sql) {
        int index = sql.lastIndexOf("ORDER BY");
        String suffix = sql.substring(Math.max(0, index));
        return index >= 0
                && CharMatcher.is('(').countIn(suffix) == CharMatcher.is(')').countIn(suffix);
    }

    /** Returns a key that does not depend on the type of a number or on its last digits. */
    private static String createSortKey(Object value) {
        return switch (value) {
            case List<?> values ->
                values.stream()
                        .map(AnalystStatementsTest::createSortKey)
                        .toList()
                        .toString();
            case Number number -> Float.toString(number.floatValue() + 0f);
            case null, default -> String.valueOf(value);
        };
    }

    private static String findDifference(Result expected, Result actual) {
        if (expected.error() != null) {
            return (actual.error() == null
                            ? "DuckDB fails: "
                            : "both fail: " + actual.error().getMessage() + "; ")
                    + expected.error().getMessage().lines().findFirst().orElse("");
        } else if (actual.error() != null) {
            return "error: " + actual.error().getMessage().lines().findFirst().orElse("");
        }
        return ResultComparator.findDifference(expected.rows(), actual.rows());
    }
}

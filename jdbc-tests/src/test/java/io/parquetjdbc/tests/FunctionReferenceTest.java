package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.expression.function.FunctionRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the function reference, and compares its names with the registry's. */
class FunctionReferenceTest {
    private static final Path INDEX_PAGE = Path.of("../docs/functions.md");
    private static final Path PAGE_DIRECTORY = Path.of("../docs/functions");
    private static final String FUNCTION_HEADER = "| Function | Meaning | Example | Result |";
    private static final Pattern CELL_SEPARATOR = Pattern.compile("(?<!\\\\)\\|");
    private static final Pattern FUNCTION_NAME = Pattern.compile("(?:^|, )`(\\w+)[(`]");
    private static final Pattern SQL_BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");

    @TempDir
    static Path directory;

    private static Connection connection;
    private static List<Path> pages;
    private static final List<Example> EXAMPLES = new ArrayList<>();

    /** A row of a table whose last columns are Example and Result. {@code names} is empty unless it lists functions. */
    private record Example(List<String> names, String meaning, String sql, String expected) {}

    @BeforeAll
    static void readPages() throws IOException, SQLException {
        connection = Sql.connect(directory, "timeZone=UTC");
        try (Stream<Path> files = Files.list(PAGE_DIRECTORY);
                Statement statement = connection.createStatement()) {
            pages = files.sorted().toList();
            for (Path page : pages) {
                String text = Files.readString(page);
                for (String sql : SQL_BLOCK
                        .matcher(text)
                        .results()
                        .map(block -> block.group(1))
                        .toList()) {
                    statement.execute(sql);
                }
                readExamples(text);
            }
        }
    }

    private static void readExamples(String page) {
        String header = null;
        for (String line : page.lines().toList()) {
            if (!line.startsWith("|")) {
                header = null;
            } else if (header == null) {
                header = line;
            } else if (header.endsWith("| Example | Result |") && !line.startsWith("|-")) {
                List<String> cells = CELL_SEPARATOR
                        .splitAsStream(line.substring(1))
                        .map(cell -> cell.strip().replace("\\|", "|"))
                        .toList();
                List<String> names = header.equals(FUNCTION_HEADER)
                        ? FUNCTION_NAME
                                .matcher(cells.getFirst())
                                .results()
                                .map(name -> name.group(1))
                                .toList()
                        : List.of();
                EXAMPLES.add(new Example(
                        names,
                        cells.get(1),
                        removeBackticks(cells.get(cells.size() - 2)),
                        removeBackticks(cells.getLast())));
            }
        }
    }

    private static String removeBackticks(String cell) {
        assertThat(cell).startsWith("`").endsWith("`");
        return cell.substring(1, cell.length() - 1);
    }

    @AfterAll
    static void closeConnection() throws SQLException {
        connection.close();
    }

    @TestFactory
    Stream<DynamicTest> createExampleTests() {
        return EXAMPLES.stream().map(example -> DynamicTest.dynamicTest(example.sql(), () -> assertResult(example)));
    }

    private static void assertResult(Example example) throws SQLException {
        String sql = example.sql().matches("(SELECT|WITH|FROM) .*") ? example.sql() : "SELECT " + example.sql();
        assertThat(String.join("; ", Sql.readRows(connection, sql)).replace(" | ", ", "))
                .as(sql)
                .isEqualTo(example.expected());
        if (!example.names().isEmpty()) {
            assertThat(example.meaning()).isNotBlank();
            assertThat(sql.toLowerCase(Locale.ROOT))
                    .containsAnyOf(example.names().toArray(String[]::new));
        }
    }

    @Test
    void referenceAndRegistryNameTheSameFunctions() throws SQLException {
        List<String> documentedNames =
                EXAMPLES.stream().flatMap(example -> example.names().stream()).toList();
        assertThat(FunctionRegistry.INSTANCE.getSignatures().stream()
                        .flatMap(signature -> signature.names().stream())
                        .filter(name -> !documentedNames.contains(name)))
                .as("functions without an entry")
                .isEmpty();
        List<String> names = Sql.readColumns(connection.getMetaData().getFunctions(null, null, "%"), "FUNCTION_NAME");
        assertThat(documentedNames.stream().filter(name -> !names.contains(name)))
                .as("entries without a function")
                .isEmpty();
    }

    @Test
    void indexLinksEveryPage() throws IOException {
        assertThat(Files.readString(INDEX_PAGE))
                .contains(pages.stream()
                        .map(page -> "(functions/" + page.getFileName() + ")")
                        .toList());
    }

    @Test
    void databaseMetadataListsFunctions() throws SQLException {
        assertThat(Sql.readColumns(connection.getMetaData().getFunctions(null, null, "substr"), "REMARKS"))
                .containsExactly("substr(text, start[, length])");
        assertThat(connection.getMetaData().getNumericFunctions()).contains("ABS,", ",SQRT,");
    }
}

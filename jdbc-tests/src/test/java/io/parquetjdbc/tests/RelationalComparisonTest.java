package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.ResultComparator;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random multi-table queries return the same rows as in H2 or, for syntax that H2 lacks, as in DuckDB. */
@Tag("slow")
class RelationalComparisonTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 400);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"1, H2", "2, H2", "3, DuckDB", "4, DuckDB"})
    void randomQueriesMatchReferenceEngine(int seed, String referenceName) throws SQLException {
        Random random = new Random(seed);
        try (Connection reference =
                        referenceName.equals("H2") ? DriverManager.getConnection("jdbc:h2:mem:") : Sql.connectDuckDb();
                Connection parquetConnection = Sql.connect(directory, "threads=" + seed)) {
            for (int table = 0; table < 3; table++) {
                populateTable(reference, "t" + table, 4 + 4 * table, random);
            }
            if (referenceName.equals("DuckDB")) {
                // With its optimizer enabled, DuckDB 2.0 returns wrong results for about 0.1% of these queries.
                try (Statement statement = reference.createStatement()) {
                    statement.execute("PRAGMA disable_optimizer");
                }
            }
            RandomRelationalQueryGenerator queries =
                    new RandomRelationalQueryGenerator(random, referenceName.equals("DuckDB"));
            List<String> mismatches = new ArrayList<>();
            int nonEmptyResultCount = 0;
            for (int round = 0; round < ROUNDS; round++) {
                String sql = queries.next();
                List<List<Object>> expected = ResultComparator.readRows(reference, sql);
                Stream.ofNullable(ResultComparator.findDifference(
                                expected, ResultComparator.readRows(parquetConnection, sql)))
                        .forEach(difference -> mismatches.add(difference + " in " + sql));
                nonEmptyResultCount += expected.isEmpty() ? 0 : 1;
            }
            assertThat(mismatches.stream()
                            .sorted(Comparator.comparingInt(String::length))
                            .limit(3))
                    .as("%d mismatches", mismatches.size())
                    .isEmpty();
            assertThat(nonEmptyResultCount).isGreaterThan(ROUNDS / 2);
        }
    }

    /** A ROLLUP anywhere in a statement sends all of it through Calcite's validator and converter. */
    @Test
    void directConversionMatchesValidator() throws SQLException {
        Random random = new Random(5);
        try (Connection scratch = DriverManager.getConnection("jdbc:h2:mem:");
                Connection connection = Sql.connect(directory)) {
            for (int table = 0; table < 3; table++) {
                populateTable(scratch, "t" + table, 4 + 4 * table, random);
            }
            RandomRelationalQueryGenerator queries = new RandomRelationalQueryGenerator(random, true);
            for (int round = 0; round < ROUNDS; round++) {
                String sql = queries.next();
                assertThat(Sql.readRows(connection, sql))
                        .as(sql)
                        .isEqualTo(Sql.readRows(
                                connection,
                                "WITH unused AS (SELECT a FROM t0 GROUP BY ROLLUP (a)) FROM (" + sql + ")"));
            }
        }
    }

    private void populateTable(Connection reference, String table, int rowCount, Random random) throws SQLException {
        List<List<Integer>> rows = Stream.generate(
                        () -> Stream.generate(() -> random.nextInt(6) == 0 ? null : random.nextInt(6))
                                .limit(3)
                                .toList())
                .limit(rowCount)
                .toList();
        new Fixture("optional int32 a; optional int32 b; optional int32 c;")
                .withRowLimits(3, 3)
                .write(directory.resolve(table + ".parquet"), rows);
        try (Statement statement = reference.createStatement()) {
            statement.execute("CREATE TABLE " + table + " (a INT, b INT, c INT)");
            statement.execute("INSERT INTO " + table + " VALUES "
                    + rows.stream()
                            .map(row -> row.toString().replace('[', '(').replace(']', ')'))
                            .collect(Collectors.joining(", ")));
        }
    }
}

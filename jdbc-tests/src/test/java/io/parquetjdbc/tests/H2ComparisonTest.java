package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.fixture.Fixture;
import io.parquetjdbc.workloads.ResultComparator;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random queries return the same rows as in H2 on the same table. */
@Tag("slow")
class H2ComparisonTest {
    /** {@code -Drounds=N} multiplies the query count by N. */
    private static final int QUERY_COUNT = 300 * Integer.getInteger("rounds", 1);

    private static final int FILE_COUNT = 3;
    private static final int ROWS_PER_FILE = 2000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void randomQueriesMatchH2(int seed) throws SQLException {
        Random random = new Random(seed * 31L);
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
                Connection parquetConnection = Sql.connect(directory, "threads=" + seed)) {
            populateTables(h2, random);
            RandomQueryGenerator queries = new RandomQueryGenerator(random);
            int emptyResultCount = 0;
            for (int round = 0; round < QUERY_COUNT; round++) {
                String sql = queries.next();
                List<List<Object>> expected = ResultComparator.readRows(h2, sql);
                assertThat(ResultComparator.findDifference(expected, ResultComparator.readRows(parquetConnection, sql)))
                        .as(sql)
                        .isNull();
                if (expected.isEmpty()) {
                    emptyResultCount++;
                }
            }
            // Empty results compare no values, so most results must have rows.
            assertThat(emptyResultCount).as("queries with an empty result").isLessThan(QUERY_COUNT / 5);
        }
    }

    private void populateTables(Connection h2, Random random) throws SQLException {
        try (Statement statement = h2.createStatement()) {
            statement.execute("""
                    CREATE TABLE t (id BIGINT, small INT, sparse INT, big BIGINT, price DECIMAL(9, 2), ratio DOUBLE,
                        word VARCHAR, code VARCHAR, moment TIMESTAMP, flag BOOLEAN)""");
        }
        for (int file = 0; file < FILE_COUNT; file++) {
            List<List<Object>> rows = new ArrayList<>();
            for (int row = 0; row < ROWS_PER_FILE; row++) {
                rows.add(generateRow((long) file * ROWS_PER_FILE + row, random));
                insertRow(h2, rows.get(row));
            }
            new Fixture("""
                    required int64 id; optional int32 small; optional int32 sparse; optional int64 big;
                    optional int32 price (DECIMAL(9,2)); optional double ratio; optional binary word (STRING);
                    optional binary code (STRING); optional int64 moment (TIMESTAMP(MILLIS,false)); optional boolean flag;
                    """).withRandomSettings(random).write(directory.resolve("t/part-" + file + ".parquet"), rows);
        }
    }

    private static List<Object> generateRow(long id, Random random) {
        List<Object> row = Fixture.row(
                id,
                random.nextInt(12) - 3,
                id / 500 % 3 == 0 ? (Object) random.nextInt(5000) : null,
                random.nextLong() >> 24,
                random.nextInt(3000) - 500,
                (random.nextInt(200) - 40) / 4.0,
                RandomQueryGenerator.WORDS.get(random.nextInt(RandomQueryGenerator.WORDS.size())),
                "c" + random.nextInt(3000),
                Instant.parse("2023-12-01T00:00:00Z").toEpochMilli() + id * 3_000_000 + random.nextInt(9_000_000),
                random.nextBoolean());
        for (int column = 1; column < row.size(); column++) {
            row.set(column, random.nextInt(15) == 0 ? null : row.get(column));
        }
        return row;
    }

    private static void insertRow(Connection h2, List<Object> row) throws SQLException {
        try (PreparedStatement insert = h2.prepareStatement(
                "INSERT INTO t VALUES (?, ?, ?, ?, CAST(? AS INT) * 0.01, ?, ?, ?, DATEADD(MILLISECOND, CAST(? AS BIGINT), TIMESTAMP '1970-01-01 00:00:00'), ?)")) {
            for (int column = 0; column < row.size(); column++) {
                insert.setObject(column + 1, row.get(column));
            }
            insert.execute();
        }
    }
}

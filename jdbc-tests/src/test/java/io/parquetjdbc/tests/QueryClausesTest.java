package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clauses whose results depend on changing files, parameters, threads or memory. */
class QueryClausesTest {
    @TempDir
    Path directory;

    @Test
    void pivotFindsItsValuesInEachExecution() throws Exception {
        String sql = "PIVOT t ON k USING sum(v)";
        Sql.writeParquet(directory.resolve("t/part-0.parquet"), "SELECT 'a' AS k, 1 AS v");
        try (Connection connection = Sql.connect(directory);
                Statement statement = connection.createStatement();
                PreparedStatement prepared = connection.prepareStatement(sql)) {
            statement.execute("CREATE VIEW p AS " + sql);
            assertThat(Sql.readRows(prepared.executeQuery())).containsExactly("1");
            assertThat(Sql.readRows(connection, "FROM p")).containsExactly("1");
            Sql.writeParquet(directory.resolve("t/part-1.parquet"), "SELECT 'b' AS k, 2 AS v");
            assertThat(Sql.readColumns(prepared.executeQuery(), "b", "a")).containsExactly("2 1");
            assertThat(Sql.readRows(connection, sql)).containsExactly("1 | 2");
            assertThat(Sql.readRows(connection, "FROM p")).containsExactly("1 | 2");
        }
    }

    @Test
    void pivotReadsAllPartitions() throws Exception {
        Sql.writeParquet(directory.resolve("t/k=a/part-0.parquet"), "SELECT 1 AS v");
        Sql.writeParquet(directory.resolve("t/k=b/part-0.parquet"), "SELECT 5000000000 AS v, 'x' AS w");
        assertThat(Sql.readRows(directory, "PIVOT (SELECT v FROM t WHERE k = 'a' OR v > 1) ON v"))
                .containsExactly("1 | 1");
    }

    @Test
    void parametersDetermineColumns() throws Exception {
        try (Connection connection = Sql.connect(directory);
                PreparedStatement pivot =
                        connection.prepareStatement("SELECT \"1\", * FROM (PIVOT range(?) ON range USING max(range))");
                PreparedStatement columns =
                        connection.prepareStatement("SELECT COLUMNS(?) FROM (SELECT 1 AS a, 2 AS b)")) {
            assertThat(pivot.getMetaData()).isNull();
            pivot.setInt(1, 2);
            assertThat(Sql.readRows(pivot.executeQuery())).containsExactly("1 | 0 | 1");
            pivot.setInt(1, 3);
            assertThat(Sql.readRows(pivot.executeQuery())).containsExactly("1 | 0 | 1 | 2");
            columns.setString(1, "b");
            assertThat(Sql.readRows(columns.executeQuery())).containsExactly("2");
            columns.setString(1, "a");
            assertThat(Sql.readRows(columns.executeQuery())).containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LIMIT ? + 0",
                "LIMIT (SELECT ?)",
                "LIMIT ? PERCENT",
                "USING SAMPLE ?",
                "USING SAMPLE reservoir(?%)"
            })
    void parametersDetermineRowCounts(String clause) throws Exception {
        try (Connection connection = Sql.connect(directory);
                PreparedStatement statement = connection.prepareStatement("FROM range(100) " + clause)) {
            for (int rowCount : List.of(3, 5)) {
                statement.setInt(1, rowCount);
                assertThat(Sql.readRows(statement.executeQuery())).hasSize(rowCount);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t USING SAMPLE 10% (bernoulli, @)",
                "t TABLESAMPLE reservoir(600) REPEATABLE (@)",
                "(FROM t WHERE id >= 0) USING SAMPLE 10% (reservoir, @)",
                "(SELECT max(id) // 1000 AS id FROM t GROUP BY t.id) USING SAMPLE 10% (system, @)"
            })
    void seedDeterminesSampleOnAnyThreadCount(String table) throws Exception {
        Sql.writeParquet(directory.resolve("t.parquet"), "SELECT range AS id FROM range(6000)", "ROW_GROUP_SIZE 2048");
        String sql = "SELECT id FROM (FROM " + table + ") ORDER BY id";
        List<String> sample = Sql.readRows(directory, sql.replace("@", "1"), "threads=1");
        assertThat(sample).hasSizeBetween(510, 690);
        assertThat(Sql.readRows(directory, sql.replace("@", "1"), "threads=4")).isEqualTo(sample);
        assertThat(Sql.readRows(directory, sql.replace("@", "2"), "threads=4")).isNotEqualTo(sample);
    }

    /** The keys and times repeat and have NULLs. The side with fewer rows is the build side. */
    @ParameterizedTest
    @CsvSource({
        ">=, max, BIGINT, 300, 40",
        ">, max, DOUBLE, 40, 300",
        ">, max, DOUBLE, 300, 40",
        "<=, min, VARCHAR, 40, 300",
        "<, min, BIGINT, 300, 40",
        "<=, min, DOUBLE, 300, 40",
        ">, max, VARCHAR, 300, 40"
    })
    void asofJoinFindsTheNearestRow(String operator, String aggregate, String type, int leftCount, int rightCount)
            throws Exception {
        String table =
                "(SELECT range AS id, nullif(hash(range, @) % 4, 0) AS k, (nullif(hash(range, @, 1) % 30, 0)::int - 9)::"
                        + type + " AS t FROM range(@))";
        String left = table.replace("@", Integer.toString(leftCount)) + " l";
        String right = table.replace("@", Integer.toString(rightCount)) + " r";
        for (String key : List.of("", " AND l.k = r.k")) {
            String join = " JOIN " + right + " ON l.t " + operator + " r.t" + key;
            assertThat(Sql.readRows(directory, "SELECT l.id, r.t FROM " + left + " ASOF LEFT" + join + " ORDER BY 1"))
                    .isEqualTo(Sql.readRows(
                            directory,
                            "SELECT l.id, " + aggregate + "(r.t) FROM " + left + " LEFT" + join
                                    + " GROUP BY 1 ORDER BY 1"));
        }
    }
}

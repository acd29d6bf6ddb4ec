package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.parquetjdbc.cancellation.PlanningCancellation;
import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.CancellationToken;
import io.parquetjdbc.runtime.EngineContext;
import io.parquetjdbc.sql.grammar.Grammar;
import io.parquetjdbc.sql.parse.ParsedStatement;
import io.parquetjdbc.sql.parse.StatementParser;
import io.parquetjdbc.sql.plan.LogicalQuery;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.parser.Span;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statements whose plans would be exponential or quadratic in size if operands were copied, and cancelled planning. */
class PlanningScaleTest {
    private static final int DEPTH = 40;

    @TempDir
    static Path directory;

    private static String buildNestedSql(String template, String innermost, int depth) {
        String sql = innermost;
        for (int i = 0; i < depth; i++) {
            sql = template.replace("@", sql);
        }
        return sql;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            greatest(least(@, 3), 1)                           | 10
            coalesce(nullif(@, 0), 7)                          | 17
            coalesce(nullif(i, i), @, 7)                       | 10
            CASE @ WHEN 0 THEN 1 WHEN 1 THEN 1 ELSE 2 END      | 8
            (@ BETWEEN 1 AND i)::int                           | 4
            (@ BETWEEN SYMMETRIC i AND 1)::int                 | 5
            (@ IN (i, 1))::int                                 | 5
            (@ IS DISTINCT FROM 0)::int                        | 4
            ((@, 1) IN ((1, 1), (2, 1)))::int                  | 2
            ((@, 1) > (0, 1))::int                             | 4
            """)
    void nestedCallsAreNotCopied(String template, String expectedSum) throws SQLException {
        String value = buildNestedSql(template, "i", DEPTH);
        assertThat(Sql.readRows(
                        directory,
                        "SELECT sum(x) FROM (SELECT " + value + " AS x FROM range(5) t(i) WHERE " + value
                                + " >= 0) WHERE x BETWEEN 0 AND 9"))
                .containsExactly(expectedSum);
    }

    @Test
    void indexedColumnNamesPreferTheExactSpelling() throws SQLException {
        String columns = IntStream.range(0, 100).mapToObj(i -> i + " AS c" + i).collect(Collectors.joining(", "));
        String sum =
                IntStream.range(0, 100).mapToObj(i -> "C" + i + " + t.c" + i).collect(Collectors.joining(" + "));
        assertThat(Sql.readRows(
                        directory, "SELECT " + sum + ", x, X, t.X FROM (SELECT " + columns + ", 1 AS x, 2 AS X) t"))
                .containsExactly("9900 | 1 | 2 | 2");
    }

    @Test
    void fullJoinsUsingOneColumnAreNotCopied() throws SQLException {
        String joins = IntStream.range(1, DEPTH)
                .mapToObj(i -> " FULL JOIN range(" + i + ", " + (i + 2) + ") t" + i + "(x) USING (x)")
                .collect(Collectors.joining());
        assertThat(Sql.readRows(directory, "SELECT count(*), max(x) FROM range(2) t0(x)" + joins))
                .containsExactly("41 | 40");
    }

    @Test
    void nestedNotInSubqueriesAreNotCopied() throws SQLException {
        String query = buildNestedSql("SELECT i FROM range(5) t(i) WHERE i NOT IN (@)", "SELECT 3", 30);
        assertThat(Sql.readRows(directory, query)).containsExactly("3");
    }

    @Test
    void plansLongValuesList() throws SQLException {
        String rows = IntStream.range(0, 5000).mapToObj(i -> "(" + i + ", 'a')").collect(Collectors.joining(", "));
        assertThat(Sql.readRows(directory, "SELECT count(*), max(column1) FROM (VALUES " + rows + ")"))
                .containsExactly("5000 | 4999");
    }

    @Test
    void longChainsKeepTheirPrecedence() throws SQLException {
        String condition = IntStream.range(0, 2000)
                .mapToObj(i -> "NOT i <> " + 2 * i + " AND i BETWEEN 1 AND 7")
                .collect(Collectors.joining(" OR "));
        assertThat(Sql.readRows(directory, "SELECT i FROM range(10) t(i) WHERE " + condition))
                .containsExactly("2", "4", "6");
        String union =
                IntStream.range(0, 100).mapToObj(i -> "SELECT " + i % 3).collect(Collectors.joining(" UNION ALL "));
        assertThat(Sql.readRows(directory, "SELECT count(*) FROM (" + union + " UNION SELECT 7 UNION ALL SELECT 7)"))
                .containsExactly("5");
        Sql.assertFails(
                () -> Sql.readRows(directory, "SELECT 1" + " + 1".repeat(3000)), "54000", "more than 2000 operators");
    }

    @Test
    void pushesDownFiltersWithSharedOperands() throws Exception {
        Sql.writeParquet(
                directory.resolve("days.parquet"),
                "SELECT DATE '2000-01-01' + i::int AS day FROM range(10240) t(i)",
                "ROW_GROUP_SIZE 2048");
        for (String condition : List.of(
                "year(day) BETWEEN 2001 AND 2002",
                "year(day) NOT BETWEEN 2002 AND 2100",
                "year(day) IN (2001, 2002)",
                "year(day) BETWEEN 2001 AND 2001 OR day = DATE '2002-05-05'")) {
            assertThat(String.join(
                            "\n", Sql.readRows(directory, "EXPLAIN ANALYZE SELECT day FROM days WHERE " + condition)))
                    .as(condition)
                    .contains("row groups: 1 read, 4 skipped");
        }
    }

    @Test
    void parsingAndResolvingStopWhenCancelled() {
        assertCancelled(() -> StatementParser.parse("SELECT 1"));
        ParsedStatement.Select select = (ParsedStatement.Select) StatementParser.parse("SELECT 1");
        assertCancelled(() -> LogicalQuery.of(select, EngineContext.getDefault(), _ -> {
            throw new AssertionError("The statement names no table");
        }));
    }

    @Test
    void reportsCancellationThatCalciteHasWrapped() {
        assertCancelled(() -> Span.of().end(new Grammar(new StringReader("")) {
            @Override
            protected SqlParserPos getPos() {
                PlanningCancellation.checkCancelled();
                return SqlParserPos.ZERO;
            }
        }));
    }

    private static void assertCancelled(Supplier<?> phase) {
        CancellationToken cancellation = new CancellationToken(null);
        cancellation.cancel();
        assertThatThrownBy(() -> PlanningCancellation.runPhase(cancellation, phase))
                .isInstanceOfSatisfying(
                        ParquetException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
    }
}

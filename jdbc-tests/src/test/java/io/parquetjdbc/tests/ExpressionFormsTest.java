package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests lambdas, list operators and collations where parameters, files or the memory limit are involved. */
class ExpressionFormsTest {
    @TempDir
    Path directory;

    private List<String> executeQuery(String sql, Object... parameters) throws SQLException {
        try (Connection connection = Sql.connect(directory);
                PreparedStatement statement = connection.prepareStatement(sql)) {
            assertThat(statement.getMetaData().getColumnCount()).isPositive();
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return Sql.readRows(statement.executeQuery());
        }
    }

    @Test
    void bindsParametersInLambdas() throws SQLException {
        assertThat(executeQuery(
                        "SELECT [x * ? FOR x IN ? IF x > ?], list_reduce([1, 2], (a, x) -> a + x, ?)",
                        10,
                        List.of(1, 2, 3),
                        1,
                        4))
                .containsExactly("[20,30] | 7");
    }

    @Test
    void matchesGroupKeyWithParameterInLambda() throws SQLException {
        String sql =
                "SELECT list_filter(l, x -> x > ?), count(*) FROM (VALUES ([1, 3]), ([2, 3])) AS t(l) GROUP BY list_filter(l, x -> x > ?)";
        assertThat(executeQuery(sql, 2, 2)).containsExactly("[3] | 2");
        Sql.assertFails(() -> executeQuery(sql, 2, 1), "42601", "same parameter values");
    }

    @Test
    void bindsListParametersOfOperators() throws SQLException {
        assertThat(executeQuery(
                        "SELECT 2 IN ?, 'ab' LIKE ANY (?), [1, 2] @> ?, [1, 2] && ?",
                        List.of(1, 2),
                        List.of("x", "a%"),
                        List.of(2),
                        List.of(3)))
                .containsExactly("true | true | true | false");
    }

    @Test
    void readsFieldsThatLambdaOrItsConsumerUses() throws SQLException, IOException {
        Sql.writeParquet(
                directory.resolve("t.parquet"), "SELECT [{a: 1, b: 'x', c: 10}, NULL, {a: 2, b: 'y', c: 20}] AS items");
        assertThat(Sql.readRows(directory, "SELECT list_filter(items, i -> i.a = 2)[1].b FROM t"))
                .containsExactly("y");
        assertThat(Sql.readRows(directory, "SELECT list_filter(items, i -> i.a = 2) FROM t"))
                .containsExactly("[{\"a\":2,\"b\":\"y\",\"c\":20}]");
        assertThat(Sql.readRows(directory, "SELECT [i.c FOR i IN items IF i.b <> 'x'] FROM t"))
                .containsExactly("[20]");
        assertThat(Sql.readRows(directory, "SELECT [i IS NULL FOR i IN items] FROM t"))
                .containsExactly("[false,true,false]");
    }

    /** The results of one batch would take 120 MB. */
    @Test
    void boundsBatchesThatLambdaEnlarges() throws SQLException {
        String sql =
                "SELECT sum(strlen(list_transform([n, n, n], x -> repeat('a', 10000 + x % 2))[3])) FROM range(4096) AS r(n)";
        assertThat(Sql.readRows(directory, sql, "memoryLimit=64MB")).containsExactly("40962048");
    }

    @Test
    void rejectsListThatExceedsMemoryLimit() {
        String sql = "SELECT len(list_transform(range(n + 2000), x -> repeat('a', 20000 + x))) FROM range(1) AS r(n)";
        Sql.assertFails(() -> Sql.readRows(directory, sql, "memoryLimit=32MB"), "53200");
    }

    @Test
    void writesCollatedStringsInCodePointOrder() throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable=true");
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE t AS SELECT s COLLATE NOCASE AS s, [s COLLATE NOCASE] AS l FROM (VALUES ('a'), ('A'), ('B')) AS v(s)");
            assertThat(Sql.readRows(connection, "SELECT s, l[1] FROM t ORDER BY s"))
                    .containsExactly("A | A", "B | B", "a | a");
            assertThat(Sql.readRows(connection, "SELECT min(s), max(s) FROM t")).containsExactly("A | a");
        }
    }
}

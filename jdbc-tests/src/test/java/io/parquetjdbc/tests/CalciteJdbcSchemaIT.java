package io.parquetjdbc.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.ParquetDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL that stock Calcite's {@link JdbcSchema} sends to the shaded jar. */
class CalciteJdbcSchemaIT {
    @AutoClose
    private static CalciteConnection calcite;

    @BeforeAll
    static void connect(@TempDir Path directory) throws SQLException {
        try (Connection connection = Sql.connect(directory, "writable")) {
            connection.createStatement().execute("""
                    CREATE TABLE t AS SELECT i AS id, nullif('n' || i, 'n3') AS name, {'zip': i} AS address, [i] AS list,
                        TIMESTAMP '2024-03-10 02:30:00' + i * INTERVAL '15 days' AS sold_at
                    FROM range(1, 4) r(i)""");
        }
        ParquetDataSource dataSource = new ParquetDataSource();
        dataSource.setUrl("jdbc:parquet:" + directory + "?basicTypes=true");
        calcite = DriverManager.getConnection("jdbc:calcite:lex=JAVA").unwrap(CalciteConnection.class);
        calcite.getRootSchema()
                .add("lake", JdbcSchema.create(calcite.getRootSchema(), "lake", dataSource, null, "main"));
        calcite.setSchema("lake");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT address, list FROM t WHERE id = 2                                        => {"zip":2} | [2]
            SELECT CAST(id AS VARCHAR), coalesce(name, 'x') FROM t WHERE id = 3             => 3 | x
            SELECT CAST(floor(sold_at TO MONTH) AS DATE), count(*) FROM t \
                GROUP BY floor(sold_at TO MONTH) ORDER BY 1                                 => 2024-03-01 | 1; 2024-04-01 | 2
            SELECT CAST(ceil(sold_at TO DAY) + INTERVAL '100' DAY(3) AS DATE) FROM t WHERE id = 1 => 2024-07-04
            SELECT id FROM t ORDER BY name DESC NULLS LAST LIMIT 1 OFFSET 1                 => 1
            SELECT id, (SELECT name FROM t u WHERE u.id = 1) FROM t WHERE id = 3            => 3 | n1
            SELECT v.label FROM t JOIN (VALUES (1, 'a'), (9, 'b')) v(id, label) ON t.id = v.id => a
            """)
    void runsPushedDownQuery(String sql, String expectedRows) throws SQLException {
        assertThat(String.join("; ", Sql.readRows(calcite, sql))).isEqualTo(expectedRows);
    }
}

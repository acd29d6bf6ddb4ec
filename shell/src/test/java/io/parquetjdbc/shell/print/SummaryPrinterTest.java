package io.parquetjdbc.shell.print;

import static org.assertj.core.api.Assertions.assertThat;

import io.parquetjdbc.shell.layout.Theme;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class SummaryPrinterTest {
    private static List<String> formatSummary(String sql, int width) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:parquet:../samples");
                Statement statement = connection.createStatement()) {
            return SummaryPrinter.forStatement(sql)
                    .formatLines(
                            statement.executeQuery(sql), statement::executeQuery, new Theme(false, false, true), width)
                    .stream()
                    .map(String::stripTrailing)
                    .toList();
        }
    }

    @Test
    void drawsHistogramsAndOmitsStatisticsThatDoNotFit() throws SQLException {
        List<String> lines = formatSummary("""
                SUMMARIZE SELECT range AS uniform, (range * range)::DOUBLE AS skewed, range % 3 * 2 AS gaps, range < 25 AS flag,
                    DATE '2025-01-01' + range::INT AS day, 'key ' || range % 20 AS text, repeat([1], range % 2) AS list,
                    NULL::INT AS nothing, 'NaN'::DOUBLE * range AS nan, {'a': 1} AS struct
                FROM range(100) -- a comment""", 80);
        assertThat(String.join("\n", lines)).isEqualTo("""
                column   type         min         histogram   max         distinct  nulls   avg
                uniform  BIGINT       0           ▇▇▇▇▇▇▇▇▇▇  99               100     0%  49.5
                skewed   DOUBLE       0.0         ▇▃▂▂▂▁▁▁▁▁  9801.0           100     0%  3284
                gaps     BIGINT       0           ▇ ▇ ▇       4                  3     0%  1.98
                flag     BOOLEAN      false       ▇▂          true               2     0%
                day      DATE         2025-01-01  ▇▇▇▇▇▇▇▇▇▇  2025-04-10       100     0%
                text     VARCHAR      key 0       ▁▇▁▁▁▁▁▁▁▁  key 9             20     0%
                list     ARRAY(INTE…              ▇▇                             2     0%
                nothing  INTEGER                                                 0   100%
                nan      DOUBLE       NaN         ▇           NaN                1     0%   NaN
                struct   STRUCT(a I…                                             1     0%
                FROM (SUMMARIZE ...) also shows std, q25, q50, q75""");
    }

    @Test
    void drawsHistogramForEveryOrderedType() throws SQLException {
        List<String> lines = formatSummary("""
                SUMMARIZE SELECT TIME '01:00' + to_minutes(range), TIMESTAMPTZ '2025-01-01' + to_hours(range), to_days(range::INT),
                    uuid(), encode(chr(200 + range::INT)), range::REAL, range * 1e30::DECIMAL(34),
                    9223372036854775807 - range * 100000, MAP {range: 1}, repeat('a', range::INT), '[' || range || ']', to_json(range)
                FROM range(50)""", 400);
        assertThat(lines.subList(1, lines.size())).hasSize(12).allMatch(line -> line.contains("▇"));
    }

    @Test
    void bucketsHexadecimalValuesWithoutGaps() throws SQLException {
        List<String> lines = formatSummary(
                "SUMMARIZE SELECT unhex(hex(range) || '0') AS b, repeat(hex(range), 32)::UUID AS u FROM range(16)",
                200);
        assertThat(lines.subList(1, lines.size())).hasSize(2).allMatch(line -> line.contains(" ▇▇▇▇▇▇▇▇ "));
    }

    @Test
    void acceptsBoundsThatDifferBeyondThePrecision() throws SQLException {
        List<String> lines = formatSummary(
                "SUMMARIZE SELECT make_timestamp_ns(1700000000000000000 + range) AS t, 1.00000001 + range * 1e-9 AS x, 9223372036854775807 - range AS n FROM range(20)",
                200);
        assertThat(List.of(lines.get(1), lines.get(3))).allMatch(line -> line.contains(" ▇▇▇▇▇▇▇▇▇▇ "));
        assertThat(lines.get(2)).matches("x +DOUBLE +1 +[▁-▇]{10} +1 .*");
    }

    @Test
    void acceptsCommentsBeforeTheSource() throws SQLException {
        assertThat(formatSummary("SUMMARIZE /* a */ -- b\n SELECT '--' AS s", 200))
                .isEqualTo(formatSummary("SUMMARIZE SELECT '--' AS s", 200));
    }

    @Test
    void acceptsTablesPathsAndEmptyResults() throws SQLException {
        assertThat(formatSummary("summarize 'zones.parquet'", 200))
                .isEqualTo(formatSummary("SUMMARIZE main.zones", 200));
        assertThat(formatSummary("SUMMARIZE (SELECT 1 AS n WHERE false)", 200))
                .last()
                .asString()
                .matches("n +INTEGER +0 +0%");
    }
}

package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.ResultComparator;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the queries of a suite through this driver and through DuckDB's, reading every value of every row. */
record JdbcSuite(String name, Pattern nameFilter) {
    /** The number of leading rows that are compared individually. The remaining rows are summed per column. */
    private static final int COMPARED_ROW_COUNT = 100;

    SuiteReport run(List<BenchmarkDataset> variants) throws Exception {
        return run(variants, "");
    }

    /** Applies {@code memoryLimit} to both engines, unless it is empty. */
    SuiteReport run(List<BenchmarkDataset> variants, String memoryLimit) throws Exception {
        SuiteReport report = new SuiteReport(name);
        for (BenchmarkDataset variant : variants) {
            try (Connection parquetConnection =
                            DriverManager.getConnection(variant.getUrl() + "&memoryLimit=" + memoryLimit);
                    Connection duckdb = DuckDb.connectWithViews(variant.directory())) {
                if (!memoryLimit.isEmpty()) {
                    ResultComparator.readRows(
                            duckdb,
                            "SET temp_directory = "
                                    + DuckDb.quoteLiteral(variant.directory().resolveSibling("spilled")),
                            "SET memory_limit = '" + memoryLimit + "'",
                            "SELECT 1");
                }
                for (Map.Entry<String, String> query :
                        ClasspathResources.readQueries(name + ".sql").entrySet()) {
                    String title = variant.name() + "/" + query.getKey();
                    String sql = query.getValue();
                    if (nameFilter.matcher(title).find()) {
                        report.addResult(
                                title,
                                BenchmarkRunner.measureMedianMillis(
                                        title,
                                        List.of(
                                                () -> readDigest(duckdb, sql),
                                                () -> readDigest(parquetConnection, sql))),
                                PeakMemory.measureQuery(duckdb, parquetConnection, sql));
                    }
                }
            }
        }
        report.printSummary();
        return report;
    }

    static double[] readDigest(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int[] types = new int[rows.getMetaData().getColumnCount()];
            for (int i = 0; i < types.length; i++) {
                types[i] = rows.getMetaData().getColumnType(i + 1);
            }
            double[] digest = new double[types.length * (COMPARED_ROW_COUNT + 1) + 1];
            int rowCount = 0;
            for (; rows.next(); rowCount++) {
                int rowOffset = types.length * Math.min(rowCount, COMPARED_ROW_COUNT);
                for (int i = 0; i < types.length; i++) {
                    double value = readDigest(rows, i + 1, types[i]);
                    // DuckDB's getDouble gives NaN for NULL.
                    digest[rowOffset + i] += Double.isNaN(value) && rows.wasNull() ? 0 : value;
                }
            }
            digest[digest.length - 1] = rowCount;
            return digest;
        }
    }

    /** Reads a value with the typical getter for {@code type}, and reduces it to a number. */
    private static double readDigest(ResultSet rows, int column, int type) throws SQLException {
        return switch (type) {
            case Types.SMALLINT, Types.INTEGER -> rows.getInt(column);
            case Types.BIGINT -> (double) rows.getLong(column);
            case Types.DOUBLE -> rows.getDouble(column);
            case Types.BOOLEAN -> rows.getBoolean(column) ? 1 : 0;
            case Types.VARCHAR -> Objects.hashCode(rows.getString(column));
            case Types.DECIMAL -> digestDecimal(rows.getBigDecimal(column));
            case Types.DATE -> rows.getDate(column).hashCode();
            case Types.TIMESTAMP -> rows.getTimestamp(column).hashCode();
            default -> rows.getObject(column) instanceof Number number ? number.doubleValue() : 0;
        };
    }

    /** DuckDB reports a sum of integers as a HUGEINT, so an integer digests to its value whatever its type. */
    private static double digestDecimal(@Nullable BigDecimal value) {
        return value != null && value.scale() == 0 ? value.doubleValue() : Objects.hashCode(value);
    }
}

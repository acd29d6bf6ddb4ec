package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.ResultComparator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Benchmarks JDBC access paths: getters, prepared statements, unprepared statements and metadata calls. */
record JdbcApiSuite(Pattern nameFilter) {
    private static final String ROWS_QUERY =
            "SELECT id, site, score, browser, price, seen_at FROM events WHERE id < 1000000";
    private static final List<String> LABELS = List.of("id", "site", "score", "browser", "price", "seen_at");

    private interface ConnectionTask {
        double run(Connection connection) throws SQLException;
    }

    private interface RowReader {
        double run(ResultSet row) throws SQLException;
    }

    void run(BenchmarkDataset dataset) throws Exception {
        Map<String, ConnectionTask> tasks = new LinkedHashMap<>();
        tasks.put(
                "getters by index",
                createScanTask(
                        row -> row.getLong(1) + row.getInt(2) + row.getDouble(3) + Objects.hashCode(row.getString(4))));
        tasks.put(
                "getters by label",
                createScanTask(row -> row.getLong("id")
                        + row.getInt("site")
                        + row.getDouble("score")
                        + Objects.hashCode(row.getString("browser"))));
        tasks.put("getObject", createScanTask(row -> {
            double sum = 0;
            for (int i = 1; i <= LABELS.size(); i++) {
                sum += Objects.hashCode(row.getObject(i));
            }
            return sum;
        }));
        tasks.put("getString", createScanTask(row -> {
            double sum = 0;
            for (int i = 1; i <= LABELS.size(); i++) {
                sum += row.getString(i) == null ? 0 : 1;
            }
            return sum;
        }));
        tasks.put(
                "java.time",
                createScanTask(row -> row.getObject(6, LocalDateTime.class).getSecond()));
        tasks.put("20 prepared lookups", JdbcApiSuite::runPreparedLookups);
        tasks.put("20 new statements", JdbcApiSuite::runNewStatements);
        tasks.put(
                "getTables",
                connection -> ResultComparator.readRows(
                                connection.getMetaData().getTables(null, "main", "events", null))
                        .size());
        tasks.put(
                "getColumns",
                connection -> ResultComparator.readRows(
                                connection.getMetaData().getColumns(null, "main", "events", "%"))
                        .size());
        SuiteReport report = new SuiteReport("interfaces");
        try (Connection parquetConnection = DriverManager.getConnection(dataset.getUrl());
                Connection duckdb = DuckDb.connectWithViews(dataset.directory())) {
            for (Map.Entry<String, ConnectionTask> task : tasks.entrySet()) {
                if (nameFilter.matcher(task.getKey()).find()) {
                    List<BenchmarkRunner.BenchmarkTask> engineTasks =
                            List.of(() -> new double[] {task.getValue().run(duckdb)}, () ->
                                    new double[] {task.getValue().run(parquetConnection)});
                    report.addResult(
                            task.getKey(),
                            BenchmarkRunner.measureMedianMillis(task.getKey(), engineTasks),
                            PeakMemory.measureTasks(duckdb, engineTasks));
                }
            }
        }
        report.printSummary();
    }

    private static ConnectionTask createScanTask(RowReader rowReader) {
        return connection -> {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(ROWS_QUERY)) {
                double sum = 0;
                while (rows.next()) {
                    sum += rowReader.run(rows);
                }
                return sum;
            }
        };
    }

    private static double runPreparedLookups(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT site, score FROM events WHERE id = ?")) {
            double sum = 0;
            for (int i = 0; i < 20; i++) {
                statement.setLong(1, i * 234_567L);
                sum += ResultComparator.readRows(statement.executeQuery()).hashCode();
            }
            return sum;
        }
    }

    /** Runs statements with unique SQL text, so that none can use a cached plan. */
    private static double runNewStatements(Connection connection) throws SQLException {
        double sum = 0;
        for (int i = 0; i < 20; i++) {
            sum += ResultComparator.readRows(
                            connection,
                            "SELECT count(*) AS n" + System.nanoTime() + " FROM events WHERE id < 0 AND site = " + i)
                    .hashCode();
        }
        return sum;
    }
}

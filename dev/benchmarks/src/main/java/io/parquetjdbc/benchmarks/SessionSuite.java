package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Benchmarks temporary tables and macros. DuckDB keeps its tables in memory, in its own format. */
record SessionSuite(Pattern nameFilter) {
    private static final String SOURCE_QUERY =
            "SELECT id, site, score, browser, price, seen_at FROM events WHERE id < ";
    private static final int INSERT_COUNT = 1000;

    private static final String SETUP_SCRIPT = """
            CREATE TEMP TABLE large AS %1$s 3000000;
            CREATE TEMP TABLE small AS %1$s 10000;
            CREATE MACRO square(x) AS x * x;
            CREATE MACRO visits_of(s) AS TABLE SELECT * FROM small WHERE site = s""".formatted(SOURCE_QUERY);

    private interface ConnectionTask {
        double run(Connection connection) throws SQLException;
    }

    void run(BenchmarkDataset dataset) throws Exception {
        SuiteReport report = new SuiteReport("sessions");
        try (Connection parquetConnection = DriverManager.getConnection("jdbc:parquet:" + dataset.directory());
                Connection duckdb = DuckDb.connectWithViews(dataset.directory())) {
            executeScript(duckdb, SETUP_SCRIPT);
            executeScript(parquetConnection, SETUP_SCRIPT);
            for (Map.Entry<String, ConnectionTask> task : createTasks().entrySet()) {
                if (nameFilter.matcher(task.getKey()).find()) {
                    report.addResult(
                            task.getKey(),
                            BenchmarkRunner.measureMedianMillis(
                                    task.getKey(),
                                    List.of(() -> new double[] {task.getValue().run(duckdb)}, () ->
                                            new double[] {task.getValue().run(parquetConnection)})));
                }
            }
        }
        report.printSummary();
    }

    private static Map<String, ConnectionTask> createTasks() {
        Map<String, ConnectionTask> tasks = new LinkedHashMap<>();
        for (String table : List.of("small", "large")) {
            String source = SOURCE_QUERY + (table.equals("small") ? 10_000 : 3_000_000);
            tasks.put("create " + table, createTask("CREATE OR REPLACE TEMP TABLE t AS " + source, "count(*) FROM t"));
            tasks.put("scan " + table, createTask("", "sum(score) + max(site) FROM " + table));
            tasks.put("filter " + table, createTask("", "sum(score) FROM " + table + " WHERE site < 20 AND price > 5"));
            tasks.put("lookup " + table, createTask("", "site FROM " + table + " WHERE id = 7777"));
            tasks.put(
                    "group " + table,
                    createTask("", "max(n) FROM (SELECT sum(site) AS n FROM " + table + " GROUP BY browser)"));
            tasks.put("join " + table, createTask("", "sum(b.score) FROM small JOIN " + table + " b USING (id)"));
            tasks.put("macro " + table, createTask("", "sum(square(score + 1)) FROM " + table));
            tasks.put(
                    "update a tenth of " + table,
                    createTask("UPDATE " + table + " SET score = -score WHERE id % 10 = 0", "count(*) FROM small"));
            tasks.put(
                    "update one row of " + table,
                    createTask("UPDATE " + table + " SET score = -score WHERE id = 7777", "count(*) FROM small"));
        }
        tasks.put("table macro", createTask("", "count(*) FROM visits_of(7)"));
        tasks.put("1,000 prepared inserts", connection -> insertRows(connection, /* isBatch= */ false));
        tasks.put("batch of 1,000 inserts", connection -> insertRows(connection, /* isBatch= */ true));
        tasks.put("1,000 literal inserts", connection -> {
            createEmptyTable(connection);
            for (int i = 0; i < INSERT_COUNT; i++) {
                executeScript(connection, "INSERT INTO t VALUES (" + i + ", 'n" + System.nanoTime() + "', 0.5)");
            }
            return readNumber(connection, "sum(id) FROM t");
        });
        return tasks;
    }

    /** Returns a task that runs {@code statement}, unless it is empty, and then selects one number with {@code query}. */
    private static ConnectionTask createTask(String statement, String query) {
        return connection -> {
            if (!statement.isEmpty()) {
                executeScript(connection, statement);
            }
            return readNumber(connection, query);
        };
    }

    private static double insertRows(Connection connection, boolean isBatch) throws SQLException {
        createEmptyTable(connection);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
            for (int i = 0; i < INSERT_COUNT; i++) {
                insert.setLong(1, i);
                insert.setString(2, "n" + i);
                insert.setDouble(3, 0.5);
                if (isBatch) {
                    insert.addBatch();
                } else {
                    insert.executeUpdate();
                }
            }
            insert.executeBatch();
        }
        return readNumber(connection, "sum(id) FROM t");
    }

    private static void createEmptyTable(Connection connection) throws SQLException {
        executeScript(connection, "CREATE OR REPLACE TEMP TABLE t (id BIGINT, name VARCHAR, score DOUBLE)");
    }

    private static void executeScript(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static double readNumber(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + query)) {
            result.next();
            return result.getDouble(1);
        }
    }
}

package io.parquetjdbc.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Times scans and writes of encrypted files beside those of a plain file, warm and as the first statement of a new JVM. */
public record EncryptionSuite(Pattern nameFilter) {
    private static final String OPTIONS =
            "?writable&warmup=false&encryptionKeys=k:MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5MDE=";
    private static final int NEW_JVM_COUNT = 3;

    /** The table of each variant, and its value of ENCRYPTION_CONFIG. */
    private static final List<Map.Entry<String, String>> VARIANTS = List.of(
            Map.entry("plain", "false"),
            Map.entry("gcm", "{footer_key: 'k'}"),
            Map.entry("ctr", "{footer_key: 'k', algorithm: 'AES_GCM_CTR_V1'}"));

    /** In each statement, the first argument is the table and the second its ENCRYPTION_CONFIG. */
    private static final List<Map.Entry<String, String>> STATEMENTS = List.of(
            Map.entry("scan", "SELECT sum(site) + sum(score) + max(length(browser)) + count(price + 1) FROM %s"),
            Map.entry("lookup", "SELECT max(score) FROM %s WHERE id = 777777"),
            Map.entry(
                    "write",
                    "COPY (FROM plain LIMIT 2000000) TO 'output_%s.parquet' (OVERWRITE, ENCRYPTION_CONFIG %s)"));

    /** Runs one statement in this new JVM, and prints the milliseconds from before the connection. */
    public static void main(String[] arguments) throws SQLException {
        long startNanos = System.nanoTime();
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            executeStatement(connection, arguments[1]);
        }
        System.out.println((System.nanoTime() - startNanos) / 1e6);
    }

    void run(BenchmarkDataset events) throws Exception {
        Path directory = Files.createDirectories(events.directory().resolveSibling("encryption"));
        String url = "jdbc:parquet:" + directory + OPTIONS + "&allowedLocations=" + events.directory();
        try (Connection connection = DriverManager.getConnection(url)) {
            for (Map.Entry<String, String> variant : VARIANTS) {
                if (!Files.exists(directory.resolve(variant.getKey() + ".parquet"))) {
                    executeStatement(
                            connection,
                            "COPY (SELECT id, site, score, browser, price, seen_at FROM '%s/events.parquet') TO '%s.parquet' (ENCRYPTION_CONFIG %s)"
                                    .formatted(events.directory(), variant.getKey(), variant.getValue()));
                }
            }
            for (Map.Entry<String, String> statement : STATEMENTS) {
                List<String> variantSql = VARIANTS.stream()
                        .map(variant -> statement.getValue().formatted(variant.getKey(), variant.getValue()))
                        .toList();
                timeWarmRuns(statement.getKey() + ", warm", variantSql, connection);
                timeFirstRuns(statement.getKey() + ", new JVM", variantSql, url);
            }
        }
    }

    private void timeWarmRuns(String name, List<String> variantSql, Connection connection) throws Exception {
        if (nameFilter.matcher(name).find()) {
            List<BenchmarkRunner.BenchmarkTask> tasks = new ArrayList<>();
            variantSql.forEach(sql -> tasks.add(() -> new double[] {executeStatement(connection, sql)}));
            printResult(name, BenchmarkRunner.measureMedianMillis(name, tasks));
        }
    }

    private void timeFirstRuns(String name, List<String> variantSql, String url) throws Exception {
        if (nameFilter.matcher(name).find()) {
            double[] medianMillis = new double[variantSql.size()];
            for (int variantIndex = 0; variantIndex < medianMillis.length; variantIndex++) {
                double[] millis = new double[NEW_JVM_COUNT];
                for (int i = 0; i < millis.length; i++) {
                    String output =
                            ChildJvm.PARQUET.runMain(EncryptionSuite.class, List.of(url, variantSql.get(variantIndex)));
                    millis[i] = Double.parseDouble(output.lines().toList().getLast());
                }
                Arrays.sort(millis);
                medianMillis[variantIndex] = millis[millis.length / 2];
            }
            printResult(name, medianMillis);
        }
    }

    private static void printResult(String name, double[] millis) {
        StringBuilder line = new StringBuilder("%-18s".formatted(name));
        for (int i = 0; i < millis.length; i++) {
            line.append(String.format(
                    Locale.ROOT, "  %s %8.1f ms (%.2fx)", VARIANTS.get(i).getKey(), millis[i], millis[i] / millis[0]));
        }
        System.out.println(line);
    }

    /** Returns the first value of the result, or the number of rows written. */
    private static double executeStatement(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return statement.getLargeUpdateCount();
            }
            ResultSet rows = statement.getResultSet();
            rows.next();
            return rows.getDouble(1);
        }
    }
}

package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.ResultComparator;
import io.parquetjdbc.workloads.TpcData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TPC-H at scale 1, and TPC-DS, which is timed at scale 0.1 and checked in a small heap at scale 1. */
record TpcSuite(Path dataDirectory, Pattern nameFilter) {
    static Map<String, String[]> readTpchQueries() throws Exception {
        Map<String, String[]> queries = new LinkedHashMap<>();
        for (int queryNumber = 1; queryNumber <= 22; queryNumber++) {
            queries.put("q" + queryNumber, TpcData.readTpchQuery(queryNumber));
        }
        return queries;
    }

    SuiteReport runTpch(boolean isTimed) throws Exception {
        return run(
                "TPC-H",
                isTimed
                        ? List.of(
                                new BenchmarkDataset("pyarrow", getPyarrowTpchDirectory()),
                                new BenchmarkDataset("duckdb", getDuckDbTpchDirectory()))
                        : List.of(new BenchmarkDataset("duckdb", getDuckDbTpchDirectory())),
                readTpchQueries(),
                isTimed);
    }

    private Path getDuckDbTpchDirectory() throws Exception {
        return TpcData.generateTpch(dataDirectory.resolve("tpch"), 1);
    }

    Path getPyarrowTpchDirectory() throws Exception {
        return Pyarrow.rewriteDirectory(getDuckDbTpchDirectory(), dataDirectory.resolve("tpch-pyarrow"));
    }

    /**
     * Reads the {@code .sql} files in the directory {@code TPCDS_QUERIES}, since the project cannot redistribute the
     * queries.
     */
    static Map<String, String[]> readTpcdsQueries() throws Exception {
        String directory = System.getenv("TPCDS_QUERIES");
        if (directory == null) {
            throw new IllegalArgumentException("Set TPCDS_QUERIES to a directory with a .sql file for each query");
        }
        Map<String, String[]> queries = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of(directory))) {
            for (Path file : files.toList()) {
                queries.put(file.getFileName().toString(), new String[] {Files.readString(file)});
            }
        }
        return queries;
    }

    Path getPyarrowTpcdsDirectory() throws Exception {
        return Pyarrow.rewriteDirectory(
                TpcData.generateTpcds(dataDirectory.resolve("tpcds-0.1"), 0.1),
                dataDirectory.resolve("tpcds-pyarrow-0.1"));
    }

    SuiteReport runTpcds(boolean isTimed) throws Exception {
        Map<String, String[]> queries = readTpcdsQueries();
        BenchmarkDataset dataset = isTimed
                ? new BenchmarkDataset("pyarrow", getPyarrowTpcdsDirectory())
                : new BenchmarkDataset("duckdb", TpcData.generateTpcds(dataDirectory.resolve("tpcds-1.0"), 1));
        return run("TPC-DS", List.of(dataset), queries, isTimed);
    }

    private SuiteReport run(
            String suite, List<BenchmarkDataset> variants, Map<String, String[]> queries, boolean isTimed)
            throws Exception {
        SuiteReport report = new SuiteReport(suite);
        List<String> mismatches = new ArrayList<>();
        int comparedCount = 0;
        for (BenchmarkDataset variant : variants) {
            try (Connection parquetConnection = DriverManager.getConnection(variant.getUrl());
                    Connection duckdb = DuckDb.connectWithViews(variant.directory())) {
                for (Map.Entry<String, String[]> query : queries.entrySet()) {
                    String title = variant.name() + "/" + query.getKey();
                    String[] sql = query.getValue();
                    if (!nameFilter.matcher(title).find()) {
                        continue;
                    }
                    String difference = findDifference(duckdb, parquetConnection, sql);
                    comparedCount++;
                    if (difference != null) {
                        mismatches.add(title + ": " + difference);
                    } else if (isTimed) {
                        report.addResult(
                                title,
                                BenchmarkRunner.measureMedianMillis(
                                        title,
                                        List.of(() -> countRows(duckdb, sql), () -> countRows(parquetConnection, sql))),
                                PeakMemory.measureQuery(duckdb, parquetConnection, sql[sql.length - 1]));
                    }
                }
            }
        }
        System.out.printf(
                "%s: %d of %d results equal DuckDB's, in a heap of %,d MB%n",
                suite,
                comparedCount - mismatches.size(),
                comparedCount,
                Runtime.getRuntime().maxMemory() >> 20);
        report.printSummary();
        if (!mismatches.isEmpty()) {
            throw new IllegalStateException("The results differ for " + mismatches);
        }
        return report;
    }

    private static @Nullable String findDifference(Connection duckdb, Connection parquetConnection, String[] sql) {
        try {
            return ResultComparator.findDifference(
                    ResultComparator.readRows(duckdb, sql), ResultComparator.readRows(parquetConnection, sql));
        } catch (SQLException e) {
            return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        }
    }

    static double[] countRows(Connection connection, String[] sql) throws SQLException {
        return new double[] {ResultComparator.readRows(connection, sql).size()};
    }
}

package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures the time from process start to exit: for a one-row query, and for a script in the shell. */
final class ColdStartSuite {
    private static final String LAUNCHER = "bin/parquet-sql";
    private static final String QUERY =
            "SELECT region, count(*) FROM %s WHERE id < 50 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1";

    private ColdStartSuite() {}

    static void runOneQuery(BenchmarkDataset dataset) throws Exception {
        String directory = dataset.directory().toString();
        String query = QUERY.formatted("events");
        List<String> duckdbArguments =
                List.of("jdbc:duckdb:", QUERY.formatted(DuckDb.quoteLiteral(directory + "/events.parquet")));
        BenchmarkRunner.BenchmarkTask duckdb =
                () -> parseLastNumbers(ChildJvm.DUCKDB.runMain(ColdStartMain.class, duckdbArguments));
        compareTasks(
                "cold start, plain",
                "the jar alone",
                duckdb,
                () -> parseLastNumbers(
                        ChildJvm.PARQUET.runMain(ColdStartMain.class, List.of("jdbc:parquet:" + directory, query))));
        compareTasks(
                "cold start, launcher",
                LAUNCHER,
                duckdb,
                () -> parseLastNumbers(ChildJvm.runProcess(List.of(LAUNCHER, directory, "-e", query))));
    }

    /**
     * Runs all queries of {@code workload} in one process: the shell, which prints the results, and a program on DuckDB's
     * driver, which reads them. The first-run suite compares the answers.
     */
    static void runScript(Workload workload) throws Exception {
        Path script = Files.createTempFile("script", ".sql");
        try {
            Files.writeString(
                    script,
                    workload.queries().values().stream()
                            .flatMap(Stream::of)
                            .collect(Collectors.joining(";\n", "", ";\n")));
            compareTasks(
                    "script",
                    workload.name() + " through " + LAUNCHER,
                    () -> {
                        FirstRunSuite.FIRST_RUN.runQueries(ChildJvm.DUCKDB, workload);
                        return new double[0];
                    },
                    () -> {
                        ChildJvm.runProcess(
                                List.of(LAUNCHER, workload.directory().toString(), "-f", script.toString()));
                        return new double[0];
                    });
        } finally {
            Files.delete(script);
        }
    }

    private static void compareTasks(
            String suite, String name, BenchmarkRunner.BenchmarkTask duckdb, BenchmarkRunner.BenchmarkTask parquet)
            throws Exception {
        SuiteReport report = new SuiteReport(suite);
        report.addResult(name, BenchmarkRunner.measureMedianMillis(suite, List.of(duckdb, parquet)));
        report.printSummary();
    }

    /** The JVM's native-access warnings precede the result in {@code output}. */
    private static double[] parseLastNumbers(String output) {
        double[] numbers = Pattern.compile("\\d+")
                .matcher(output)
                .results()
                .mapToDouble(match -> Double.parseDouble(match.group()))
                .toArray();
        return Arrays.copyOfRange(numbers, numbers.length - 2, numbers.length);
    }
}

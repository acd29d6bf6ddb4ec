package io.parquetjdbc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.parquetjdbc.workloads.DuckDb;
import io.parquetjdbc.workloads.FaultInjectingProxy;
import io.parquetjdbc.workloads.MinioServer;
import io.parquetjdbc.workloads.ResultComparator;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Benchmarks cold queries on MinIO with 30 ms of added latency per request. Each run uses a new endpoint, so nothing is
 * cached. DuckDB's JDBC driver would have to download its S3 extension, so the baseline is its Python package, which
 * reports its own timings.
 */
record S3Suite(Path dataDirectory, Pattern nameFilter) {
    private static final Duration LATENCY = Duration.ofMillis(30);
    private static final int WARM_UP_ROUNDS = 3;
    private static final int MEASURED_ROUNDS = 5;
    private static final int PARTITION_COUNT = 2000;

    /** One timed run. {@code rowCount} and {@code sum}, the sum of the first column, are compared between engines. */
    private record Measurement(double millis, double rowCount, double sum, int requestCount, long responseBytes) {}

    private interface Engine {
        double[] measureQuery(FaultInjectingProxy proxy, String sql) throws Exception;
    }

    void run() throws Exception {
        MinioServer minio = MinioServer.getShared()
                .orElseThrow(() -> new IllegalStateException("The S3 suite needs minio on the PATH, or Docker"));
        minio.uploadDirectory("bench", writeData());
        Process python = new ProcessBuilder(
                        Pyarrow.PYTHON,
                        "-u",
                        "-c",
                        ClasspathResources.readString("s3_peer.py"),
                        MinioServer.ACCESS_KEY,
                        MinioServer.SECRET_KEY,
                        MinioServer.REGION)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<Double> ratios = new ArrayList<>();
        System.out.printf(
                "%-28s %10s %10s %7s   requests and MB, DuckDB and driver%n", "", "DuckDB ms", "driver ms", "ratio");
        try (PrintWriter duckDbInput = new PrintWriter(python.outputWriter(UTF_8), true);
                BufferedReader duckDbOutput = python.inputReader(UTF_8)) {
            Engine duckdb = (proxy, sql) -> {
                duckDbInput.println(proxy.getPort() + " " + sql);
                return Stream.of(requireNonNull(duckDbOutput.readLine(), "PYTHON needs duckdb and its httpfs extension")
                                .split(" "))
                        .mapToDouble(Double::parseDouble)
                        .toArray();
            };
            for (Map.Entry<String, String> query :
                    ClasspathResources.readQueries("s3.sql").entrySet()) {
                if (nameFilter.matcher(query.getKey()).find()) {
                    ratios.add(measureSpeedup(minio, query.getKey(), query.getValue(), duckdb));
                }
            }
        }
        System.out.printf("%ns3: %.2fx DuckDB%n", BenchmarkRunner.computeGeometricMean(ratios));
    }

    private static double measureSpeedup(MinioServer minio, String name, String sql, Engine duckdb) throws Exception {
        List<Measurement> duckDbRuns = new ArrayList<>();
        List<Measurement> parquetRuns = new ArrayList<>();
        for (int round = 0; round < WARM_UP_ROUNDS + MEASURED_ROUNDS; round++) {
            duckDbRuns.add(measureThroughProxy(minio, duckdb, sql));
            parquetRuns.add(measureThroughProxy(minio, S3Suite::measureParquetQuery, sql));
            BenchmarkRunner.checkResultsMatch(
                    name,
                    new double[] {
                        duckDbRuns.get(round).rowCount(), duckDbRuns.get(round).sum()
                    },
                    new double[] {
                        parquetRuns.get(round).rowCount(),
                        parquetRuns.get(round).sum()
                    });
        }
        Measurement duckDbMedian = getMedian(duckDbRuns);
        Measurement parquetMedian = getMedian(parquetRuns);
        System.out.printf(
                "  %-26s %10.0f %10.0f %6.2fx   %5d %7.2f   %5d %7.2f%n",
                name,
                duckDbMedian.millis(),
                parquetMedian.millis(),
                duckDbMedian.millis() / parquetMedian.millis(),
                duckDbMedian.requestCount(),
                duckDbMedian.responseBytes() / 1e6,
                parquetMedian.requestCount(),
                parquetMedian.responseBytes() / 1e6);
        return duckDbMedian.millis() / parquetMedian.millis();
    }

    private static Measurement getMedian(List<Measurement> runs) {
        return runs.stream()
                .skip(WARM_UP_ROUNDS)
                .sorted(Comparator.comparingDouble(Measurement::millis))
                .toList()
                .get(MEASURED_ROUNDS / 2);
    }

    private static Measurement measureThroughProxy(MinioServer minio, Engine engine, String sql) throws Exception {
        try (FaultInjectingProxy proxy = new FaultInjectingProxy(minio.getPort(), LATENCY)) {
            double[] result = engine.measureQuery(proxy, sql);
            return new Measurement(
                    result[0], result[1], result[2], proxy.getRequests().size(), proxy.getResponseBytes());
        }
    }

    private static double[] measureParquetQuery(FaultInjectingProxy proxy, String sql) throws SQLException {
        String url = "jdbc:parquet:s3://" + MinioServer.BUCKET + "/bench?warmup=false&endpoint=" + proxy.getUrl()
                + "&region=" + MinioServer.REGION;
        try (Connection connection = DriverManager.getConnection(url, MinioServer.ACCESS_KEY, MinioServer.SECRET_KEY)) {
            proxy.resetCounts();
            long start = System.nanoTime();
            List<List<@Nullable Object>> rows = ResultComparator.readRows(connection, sql);
            return new double[] {
                (System.nanoTime() - start) / 1e6,
                rows.size(),
                rows.stream()
                        .mapToDouble(row -> ((Number) requireNonNull(row.getFirst())).doubleValue())
                        .sum()
            };
        }
    }

    /** Writes TPC-H's tables as pyarrow does, and the first rows of lineitem as many small partitions. */
    private Path writeData() throws Exception {
        Path directory = dataDirectory.resolve("s3-tables");
        if (!Files.exists(directory)) {
            Path tpch = new TpcSuite(dataDirectory, nameFilter).getPyarrowTpchDirectory();
            Path temporaryPath = Files.createTempDirectory(dataDirectory, "s3-");
            for (String table : List.of("lineitem", "orders", "customer", "nation")) {
                Files.copy(tpch.resolve(table + ".parquet"), temporaryPath.resolve(table + ".parquet"));
            }
            try (Connection duckdb = DuckDb.connectWithViews(tpch);
                    Statement statement = duckdb.createStatement()) {
                statement.execute("SET partitioned_write_max_open_files = " + PARTITION_COUNT);
                statement.execute(
                        "COPY (SELECT l_orderkey, l_quantity, l_shipdate, l_orderkey // 500 AS day FROM lineitem WHERE day < "
                                + PARTITION_COUNT + ") TO " + DuckDb.quoteLiteral(temporaryPath.resolve("events"))
                                + " (FORMAT parquet, PARTITION_BY day)");
            }
            Files.move(temporaryPath, directory);
        }
        return directory;
    }
}

package io.parquetjdbc.benchmarks;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import io.parquetjdbc.workloads.DeltaTableWriter;
import io.parquetjdbc.workloads.IcebergTableWriter;
import io.parquetjdbc.workloads.ResultComparator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** TPC-H at scale 1 on the same Parquet files as plain, Iceberg and Delta tables, and on the last two with 1% of the rows in deletion vectors. */
record TableFormatSuite(Path dataDirectory, Pattern nameFilter) {
    /** The first rows are kept, since deleting a nation or a region would make some queries trivial. */
    private static final LongPredicate ONE_PERCENT =
            position -> position >= 25 && new SplittableRandom(position).nextInt(100) == 0;

    private interface TableWriter {
        void writeTable(Path parquetFile, Path tableDirectory) throws Exception;
    }

    void run() throws Exception {
        Path plain = new TpcSuite(dataDirectory, nameFilter).getPyarrowTpchDirectory();
        List<BenchmarkDataset> datasets = List.of(
                new BenchmarkDataset("plain", plain),
                convertTables(
                        "iceberg", plain, (file, table) -> IcebergTableWriter.writeTable(file, table, _ -> false)),
                convertTables(
                        "delta", plain, (file, table) -> DeltaTableWriter.writeTable(List.of(file), table, _ -> false)),
                convertTables(
                        "iceberg-deletes",
                        plain,
                        (file, table) -> IcebergTableWriter.writeTable(file, table, ONE_PERCENT)),
                convertTables(
                        "delta-deletes",
                        plain,
                        (file, table) -> DeltaTableWriter.writeTable(List.of(file), table, ONE_PERCENT)));
        try (Connection plainConnection = connect(datasets.get(0));
                Connection iceberg = connect(datasets.get(1));
                Connection delta = connect(datasets.get(2));
                Connection icebergWithDeletes = connect(datasets.get(3));
                Connection deltaWithDeletes = connect(datasets.get(4))) {
            System.out.printf("  %-6s", "ms");
            datasets.forEach(dataset -> System.out.printf(" %16s", dataset.name()));
            List<double[]> timings = new ArrayList<>();
            for (Map.Entry<String, String[]> query : Maps.filterKeys(
                            TpcSuite.readTpchQueries(), nameFilter.asPredicate()::test)
                    .entrySet()) {
                checkSameResult(query, plainConnection, iceberg);
                checkSameResult(query, plainConnection, delta);
                checkSameResult(query, icebergWithDeletes, deltaWithDeletes);
                timings.add(timeQuery(
                        query, List.of(plainConnection, iceberg, delta, icebergWithDeletes, deltaWithDeletes)));
            }
            for (int i = 1; i < datasets.size(); i++) {
                int datasetIndex = i;
                List<Double> ratios = timings.stream()
                        .map(millis -> millis[datasetIndex] / millis[0])
                        .toList();
                System.out.printf(
                        "%ntable-formats, %s: %.2fx the time on plain files",
                        datasets.get(i).name(), BenchmarkRunner.computeGeometricMean(ratios));
            }
            System.out.println();
        }
    }

    private static Connection connect(BenchmarkDataset dataset) throws SQLException {
        return DriverManager.getConnection(dataset.getUrl());
    }

    /** Writes a table for each file of {@code plainDirectory}, unless an earlier run has finished doing so. */
    private BenchmarkDataset convertTables(String name, Path plainDirectory, TableWriter writer) throws Exception {
        Path directory = dataDirectory.resolve("tpch-" + name);
        if (!Files.exists(directory)) {
            Path temporaryDirectory = Files.createTempDirectory(dataDirectory, "tpch-" + name);
            for (Path file : MoreFiles.listFiles(plainDirectory)) {
                writer.writeTable(file, temporaryDirectory.resolve(MoreFiles.getNameWithoutExtension(file)));
            }
            Files.move(temporaryDirectory, directory);
        }
        return new BenchmarkDataset(name, directory);
    }

    private static void checkSameResult(Map.Entry<String, String[]> query, Connection expected, Connection actual)
            throws SQLException {
        String difference = ResultComparator.findDifference(
                ResultComparator.readRows(expected, query.getValue()),
                ResultComparator.readRows(actual, query.getValue()));
        if (difference != null) {
            throw new IllegalStateException("The results of " + query.getKey() + " differ: " + difference);
        }
    }

    private static double[] timeQuery(Map.Entry<String, String[]> query, List<Connection> connections)
            throws Exception {
        // Deletes change the results, so the tasks return no digest.
        double[] millis = BenchmarkRunner.measureMedianMillis(
                query.getKey(),
                connections.stream()
                        .<BenchmarkRunner.BenchmarkTask>map(connection -> () -> {
                            ResultComparator.readRows(connection, query.getValue());
                            return new double[0];
                        })
                        .toList());
        System.out.printf("%n  %-6s", query.getKey());
        Arrays.stream(millis).forEach(value -> System.out.printf(" %16.2f", value));
        return millis;
    }
}

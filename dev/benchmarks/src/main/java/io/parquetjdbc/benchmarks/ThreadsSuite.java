package io.parquetjdbc.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares this driver's speed with one thread, one thread per core, and far more threads than cores. */
final class ThreadsSuite {
    private static final int OVERSUBSCRIBED_THREAD_COUNT = 32;

    private ThreadsSuite() {}

    static void run(List<Workload> workloads, Pattern nameFilter) throws Exception {
        int coreCount = Runtime.getRuntime().availableProcessors();
        System.out.printf(
                "  %-30s %9s %9s %9s %9s%n",
                "ms by thread count", 1, coreCount, OVERSUBSCRIBED_THREAD_COUNT, "speed-up");
        for (Workload workload : workloads) {
            String url = "jdbc:parquet:" + workload.directory() + "?threads=";
            List<Double> speedUps = new ArrayList<>();
            List<Double> overheads = new ArrayList<>();
            try (Connection singleThreaded = DriverManager.getConnection(url + 1);
                    Connection allCores = DriverManager.getConnection(url + coreCount);
                    Connection oversubscribed = DriverManager.getConnection(url + OVERSUBSCRIBED_THREAD_COUNT)) {
                for (Map.Entry<String, String[]> query : workload.queries().entrySet()) {
                    String title = workload.name() + "/" + query.getKey();
                    if (nameFilter.matcher(title).find()) {
                        double[] millis = BenchmarkRunner.measureMedianMillis(
                                title,
                                Stream.of(singleThreaded, allCores, oversubscribed)
                                        .<BenchmarkRunner.BenchmarkTask>map(
                                                connection -> () -> TpcSuite.countRows(connection, query.getValue()))
                                        .toList());
                        speedUps.add(millis[0] / millis[1]);
                        overheads.add(millis[2] / millis[1]);
                        System.out.printf(
                                "  %-30s %9.1f %9.1f %9.1f %8.2fx%n",
                                title, millis[0], millis[1], millis[2], millis[0] / millis[1]);
                    }
                }
            }
            if (!speedUps.isEmpty()) {
                double speedUp = BenchmarkRunner.computeGeometricMean(speedUps);
                System.out.printf(
                        "threads, %s: %d run %.2fx as fast as one, a serial share of %.0f%%, and %d take %.2fx their time%n",
                        workload.name(),
                        coreCount,
                        speedUp,
                        100 * computeSerialShare(speedUp, coreCount),
                        OVERSUBSCRIBED_THREAD_COUNT,
                        BenchmarkRunner.computeGeometricMean(overheads));
            }
        }
    }

    /** Solves Amdahl's law. Contention for caches and memory counts as serial work. */
    private static double computeSerialShare(double speedUp, int coreCount) {
        return (coreCount / speedUp - 1) / (coreCount - 1);
    }
}

package io.parquetjdbc.benchmarks;

import io.parquetjdbc.benchmarks.FirstRunMain.QueryRun;
import io.parquetjdbc.workloads.ResultComparator;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Times each query of a workload once, in order, in new JVMs of its own for each engine.
 *
 * @param idleMillis the pause after connecting
 * @param pauseMillis the pause before each query
 * @param jvmCount the number of JVMs per engine; a query's time is the median over them
 */
record FirstRunSuite(String name, long idleMillis, long pauseMillis, int jvmCount) {
    static final FirstRunSuite FIRST_RUN = new FirstRunSuite("first", 0, 0, Integer.getInteger("jvms", 5));
    static final FirstRunSuite INTERACTIVE =
            new FirstRunSuite("interactive", 15_000, 500, Integer.getInteger("jvms", 3));

    /** Returns the geometric mean of DuckDB's time over this driver's. */
    double run(Workload workload) throws Exception {
        List<QueryRun[]> duckdbRuns = new ArrayList<>();
        List<QueryRun[]> parquetRuns = new ArrayList<>();
        for (int i = 0; i < jvmCount; i++) {
            duckdbRuns.add(runQueries(ChildJvm.DUCKDB, workload));
            parquetRuns.add(runQueries(ChildJvm.PARQUET, workload));
        }
        SuiteReport report = new SuiteReport(name + " " + workload.name());
        List<String> queryNames = List.copyOf(workload.queries().keySet());
        for (int i = 0; i < queryNames.size(); i++) {
            for (QueryRun[] runs : parquetRuns) {
                String difference = ResultComparator.findDifference(duckdbRuns.getFirst()[i].rows(), runs[i].rows());
                if (difference != null) {
                    throw new IllegalStateException("The results of " + queryNames.get(i) + " differ: " + difference);
                }
            }
            report.addResult(
                    queryNames.get(i), new double[] {getMedianMillis(duckdbRuns, i), getMedianMillis(parquetRuns, i)});
        }
        report.printSummary();
        return report.computeMeanRatio("");
    }

    private static double getMedianMillis(List<QueryRun[]> runsByJvm, int queryIndex) {
        return runsByJvm.stream()
                .mapToDouble(runs -> runs[queryIndex].millis())
                .sorted()
                .toArray()[runsByJvm.size() / 2];
    }

    @SuppressWarnings("BanSerializableRead") // The input is the output of our own child process.
    QueryRun[] runQueries(ChildJvm jvm, Workload workload) throws Exception {
        Path outputFile = Files.createTempFile("first-run", ".bin");
        try {
            List<String> arguments = new ArrayList<>(List.of(
                    jvm.name().toLowerCase(Locale.ROOT),
                    workload.directory().toString(),
                    String.valueOf(idleMillis),
                    String.valueOf(pauseMillis),
                    outputFile.toString()));
            workload.queries()
                    .values()
                    .forEach(statements -> arguments.add(String.join(FirstRunMain.STATEMENT_SEPARATOR, statements)));
            jvm.runMain(FirstRunMain.class, arguments);
            try (ObjectInputStream input = new ObjectInputStream(Files.newInputStream(outputFile))) {
                return (QueryRun[]) input.readObject();
            }
        } finally {
            Files.delete(outputFile);
        }
    }
}

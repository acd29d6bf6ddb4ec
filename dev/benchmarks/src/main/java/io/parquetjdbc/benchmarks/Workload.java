package io.parquetjdbc.benchmarks;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A suite's queries and the pyarrow-written tables that they read.
 *
 * @param queries the statements of each query by its name; the last statement produces the result
 */
record Workload(String name, Path directory, Map<String, String[]> queries) {
    /** Generates the data of the suite {@code name}, unless {@code dataDirectory} has it. */
    static Workload load(String name, Path dataDirectory) throws Exception {
        TpcSuite tpc = new TpcSuite(dataDirectory, Pattern.compile(""));
        return switch (name) {
            case "tpch" -> new Workload(name, tpc.getPyarrowTpchDirectory(), TpcSuite.readTpchQueries());
            case "tpcds" -> new Workload(name, tpc.getPyarrowTpcdsDirectory(), TpcSuite.readTpcdsQueries());
            case "clicks" -> readQueries(name, new AnalyticsData(dataDirectory).getClicksDataset());
            case "h2o" -> readQueries(name, new AnalyticsData(dataDirectory).getH2oDataset());
            case "scan", "lookup" -> readQueries(name, new TripsData(dataDirectory).getPyarrowDataset());
            default -> throw new IllegalArgumentException("Unknown workload: " + name);
        };
    }

    private static Workload readQueries(String name, BenchmarkDataset dataset) throws Exception {
        return new Workload(
                name, dataset.directory(), Maps.transformValues(ClasspathResources.readQueries(name + ".sql"), sql ->
                        new String[] {sql}));
    }
}

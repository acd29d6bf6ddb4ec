package io.parquetjdbc.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The entry point of {@code dev/benchmarks/run}. Arguments: the data directory, the suite name, and an optional regex
 * that selects queries.
 */
public final class BenchmarkMain {
    private static final String CHARTED_WRITER = "pyarrow/";

    private BenchmarkMain() {}

    public static void main(String[] arguments) throws Exception {
        TripsData trips = new TripsData(Path.of(arguments[0]).toAbsolutePath());
        EventsData events = new EventsData(trips.dataDirectory());
        AnalyticsData analytics = new AnalyticsData(trips.dataDirectory());
        String suite = arguments[1];
        Pattern nameFilter = Pattern.compile(arguments.length > 2 ? arguments[2] : "");
        System.out.printf(
                "%n== %s: Java %s, %d cores%n",
                suite, Runtime.version(), Runtime.getRuntime().availableProcessors());
        TpcSuite tpc = new TpcSuite(trips.dataDirectory(), nameFilter);
        SpeedChart chart = new SpeedChart(trips.dataDirectory());
        SuiteReport warmReport = null;
        switch (suite) {
            case "scan", "lookup" -> warmReport = new JdbcSuite(suite, nameFilter).run(trips.getVariants());
            case "fetch" -> new JdbcSuite(suite, nameFilter).run(trips.getVariants());
            case "operators", "functions" -> new JdbcSuite(suite, nameFilter).run(List.of(events.getDefaultDataset()));
            case "expressions", "relations" ->
                new JdbcSuite(suite, nameFilter).run(List.of(events.getDefaultDataset(), events.getSmallDataset()));
            case "clicks" -> warmReport = new JdbcSuite(suite, nameFilter).run(List.of(analytics.getClicksDataset()));
            case "h2o" -> new JdbcSuite(suite, nameFilter).run(List.of(analytics.getH2oDataset()));
            case "formats" -> new JdbcSuite(suite, nameFilter).run(events.getFormatDatasets());
            case "json" -> new JdbcSuite(suite, nameFilter).run(List.of(events.getJsonDataset()));
            case "lake" -> new JdbcSuite(suite, nameFilter).run(List.of(events.getLakeDataset()));
            case "small" -> new JdbcSuite(suite, nameFilter).run(List.of(events.getSmallDataset()));
            case "spill" -> new JdbcSuite(suite, nameFilter).run(List.of(events.getDefaultDataset()), "300MB");
            case "tenfold" -> new JdbcSuite("scan", nameFilter).run(List.of(trips.getTenfoldDataset()));
            case "encryption" -> new EncryptionSuite(nameFilter).run(events.getDefaultDataset());
            case "sessions" -> new SessionSuite(nameFilter).run(events.getDefaultDataset());
            case "interfaces" -> new JdbcApiSuite(nameFilter).run(events.getDefaultDataset());
            case "arrow" ->
                new ArrowSuite(nameFilter).run(List.of(events.getDefaultDataset(), events.getSmallDataset()));
            case "write" ->
                new WriteSuite(
                                tpc.getPyarrowTpchDirectory(),
                                trips.dataDirectory().resolve("written"),
                                nameFilter)
                        .run();
            case "threads" ->
                ThreadsSuite.run(
                        loadWorkloads(List.of("scan", "clicks", "h2o", "tpch"), trips.dataDirectory()), nameFilter);
            case "first" -> runFirstRunSuite(FirstRunSuite.FIRST_RUN, nameFilter, trips.dataDirectory());
            case "interactive" -> runFirstRunSuite(FirstRunSuite.INTERACTIVE, nameFilter, trips.dataDirectory());
            case "cold" -> ColdStartSuite.runOneQuery(events.getSmallDataset());
            case "script" -> ColdStartSuite.runScript(Workload.load("tpch", trips.dataDirectory()));
            case "chart" -> chart.writeSvg(Path.of("docs", "speed.svg"));
            case "nested" -> NestedSuite.run(trips.dataDirectory().resolve("nested"));
            case "s3" -> new S3Suite(trips.dataDirectory(), nameFilter).run();
            case "records" ->
                new RecordsSuite(trips.dataDirectory().resolve("written"), nameFilter)
                        .run(
                                TripsData.listFiles(trips.getPyarrowDataset()).getFirst(),
                                NestedSuite.getCustomersFile(
                                        trips.dataDirectory().resolve("nested")));
            case "reader" -> ReaderSuite.run(trips.getVariants());
            case "heap" ->
                HeapSuite.run(trips.createTenTimesHeapTable(Runtime.getRuntime().maxMemory()));
            case "tpch" -> warmReport = tpc.runTpch(/* isTimed= */ true);
            case "tpcds" -> warmReport = tpc.runTpcds(/* isTimed= */ true);
            case "table-formats" -> new TableFormatSuite(trips.dataDirectory(), nameFilter).run();
            case "tpch-heap" -> tpc.runTpch(/* isTimed= */ false);
            case "tpcds-heap" -> tpc.runTpcds(/* isTimed= */ false);
            default -> throw new IllegalArgumentException("Unknown suite: " + suite);
        }
        if (warmReport != null && List.of("", CHARTED_WRITER).contains(nameFilter.pattern())) {
            chart.saveRatio("warm", suite, warmReport.computeMeanRatio(CHARTED_WRITER));
        }
        System.out.printf(
                "%s: peak resident memory of both engines: %,d MB%n", suite, PeakMemory.readPeakResidentBytes() >> 20);
    }

    /** {@code nameFilter} selects whole workloads, since a query's time depends on those before it. */
    private static void runFirstRunSuite(FirstRunSuite suite, Pattern nameFilter, Path dataDirectory) throws Exception {
        List<String> names = Stream.of("lookup", "scan", "tpch", "clicks", "tpcds")
                .filter(name -> !name.equals("tpcds") || System.getenv("TPCDS_QUERIES") != null)
                .filter(nameFilter.asPredicate())
                .toList();
        for (Workload workload : loadWorkloads(names, dataDirectory)) {
            new SpeedChart(dataDirectory).saveRatio(suite.name(), workload.name(), suite.run(workload));
        }
    }

    private static List<Workload> loadWorkloads(List<String> names, Path dataDirectory) throws Exception {
        List<Workload> workloads = new ArrayList<>();
        for (String name : names) {
            workloads.add(Workload.load(name, dataDirectory));
        }
        return workloads;
    }
}

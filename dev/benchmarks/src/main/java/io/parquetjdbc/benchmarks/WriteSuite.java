package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;

/** Writes TPC-H's lineitem, converts it from and to CSV and JSON, merges copies of it, and changes its rows. */
record WriteSuite(Path tpchDirectory, Path outputDirectory, Pattern nameFilter) {
    /** Trims the quote with which the CSV writer escapes comments that a spreadsheet would evaluate as formulas. */
    private static final String DIGEST_QUERY =
            "SELECT count(*), sum(l_orderkey)::double, sum(l_extendedprice)::double, sum(length(ltrim(l_comment, '''')))::double, max(l_shipdate) FROM ";

    void run() throws Exception {
        Files.createDirectories(outputDirectory);
        Path csv = outputDirectory.resolve("lineitem.csv");
        SuiteReport report = new SuiteReport("write");
        try (Connection parquetConnection = DriverManager.getConnection("jdbc:parquet:" + tpchDirectory
                        + "?warmup=false&writable&allowedLocations=" + outputDirectory);
                Connection duckdb = DuckDb.connectWithViews(tpchDirectory)) {
            for (String codec : List.of("snappy", "zstd")) {
                measureCopy(codec, "lineitem", ".parquet", "COMPRESSION " + codec, duckdb, parquetConnection, report);
            }
            report.printSummary();
            SuiteReport csvReport = new SuiteReport("csv");
            if (!Files.exists(csv)) {
                execute(duckdb, "COPY lineitem TO " + DuckDb.quoteLiteral(csv));
            }
            measureCopy(
                    "from csv",
                    "(FROM read_csv(" + DuckDb.quoteLiteral(csv) + "))",
                    ".parquet",
                    "COMPRESSION snappy",
                    duckdb,
                    parquetConnection,
                    csvReport);
            measureCopy("to csv", "lineitem", ".csv", "HEADER true", duckdb, parquetConnection, csvReport);
            measureCopy(
                    "from csv, ignoring errors",
                    "(FROM read_csv(" + DuckDb.quoteLiteral(csv) + ", store_rejects = true))",
                    ".parquet",
                    "COMPRESSION snappy",
                    duckdb,
                    parquetConnection,
                    csvReport);
            measureCopy(
                    "to csv, formatted",
                    "lineitem",
                    ".csv",
                    "DATEFORMAT '%Y/%m/%d', FORCE_QUOTE *",
                    duckdb,
                    parquetConnection,
                    csvReport);
            csvReport.printSummary();
            measureJson(duckdb, parquetConnection);
            if (nameFilter.matcher("merge").find()) {
                measureMerge(parquetConnection);
            }
            new ChangeSuite(tpchDirectory, outputDirectory, nameFilter).run(duckdb, parquetConnection);
        }
    }

    private void measureJson(Connection duckdb, Connection parquetConnection) throws Exception {
        SuiteReport report = new SuiteReport("json");
        Path json = outputDirectory.resolve("lineitem.jsonl");
        if (!Files.exists(json) && nameFilter.matcher("from json").find()) {
            execute(duckdb, "COPY lineitem TO " + DuckDb.quoteLiteral(json));
        }
        String source = "(FROM read_json(" + DuckDb.quoteLiteral(json) + "))";
        measureCopy("from json", source, ".parquet", "COMPRESSION snappy", duckdb, parquetConnection, report);
        measureCopy("to json", "lineitem", ".json", "FORMAT json", duckdb, parquetConnection, report);
        report.printSummary();
    }

    static double[] execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return new double[0];
        }
    }

    private void measureCopy(
            String name,
            String source,
            String extension,
            String option,
            Connection duckdb,
            Connection parquetConnection,
            SuiteReport report)
            throws Exception {
        if (!nameFilter.matcher(name).find()) {
            return;
        }
        Path duckDbFile = outputDirectory.resolve("duckdb" + extension);
        Path parquetFile = outputDirectory.resolve("driver" + extension);
        String copy = "COPY %s TO %s (%s, OVERWRITE true)";
        List<BenchmarkRunner.BenchmarkTask> engineTasks = List.of(
                () -> execute(duckdb, copy.formatted(source, DuckDb.quoteLiteral(duckDbFile), option)),
                () -> execute(parquetConnection, copy.formatted(source, DuckDb.quoteLiteral(parquetFile), option)));
        report.addResult(
                name,
                BenchmarkRunner.measureMedianMillis(name, engineTasks),
                PeakMemory.measureTasks(duckdb, engineTasks));
        BenchmarkRunner.checkResultsMatch(
                name,
                JdbcSuite.readDigest(duckdb, DIGEST_QUERY + DuckDb.quoteLiteral(duckDbFile)),
                JdbcSuite.readDigest(duckdb, DIGEST_QUERY + DuckDb.quoteLiteral(parquetFile)));
        System.out.printf(
                "    our file is %.3f of the size of DuckDB's %,d MB%n",
                (double) Files.size(parquetFile) / Files.size(duckDbFile), Files.size(duckDbFile) >> 20);
    }

    /** Compares a merge with a file copy. The copy is synced to disk, as the merged file is. */
    private void measureMerge(Connection parquetConnection) throws Exception {
        Path source = tpchDirectory.resolve("lineitem.parquet");
        execute(
                parquetConnection,
                "CALL parquet_split('lineitem', " + DuckDb.quoteLiteral(outputDirectory.resolve("pieces"))
                        + ", overwrite = true)");
        double[] millis = BenchmarkRunner.measureMedianMillis(
                "merge",
                List.of(
                        () -> {
                            try (FileChannel copy = FileChannel.open(
                                    Files.copy(
                                            source,
                                            outputDirectory.resolve("copy.parquet"),
                                            StandardCopyOption.REPLACE_EXISTING),
                                    StandardOpenOption.WRITE)) {
                                copy.force(true);
                            }
                            return new double[0];
                        },
                        () -> execute(
                                parquetConnection,
                                "CALL parquet_merge(" + DuckDb.quoteLiteral(outputDirectory.resolve("pieces")) + ", "
                                        + DuckDb.quoteLiteral(outputDirectory.resolve("merged.parquet"))
                                        + ", overwrite = true)")));
        BenchmarkRunner.checkResultsMatch(
                "merge",
                JdbcSuite.readDigest(parquetConnection, DIGEST_QUERY + "lineitem"),
                JdbcSuite.readDigest(
                        parquetConnection,
                        DIGEST_QUERY + DuckDb.quoteLiteral(outputDirectory.resolve("merged.parquet"))));
        System.out.printf(
                "merge: %.0f ms, against %.0f ms to copy the bytes: %.2fx%n",
                millis[1], millis[0], millis[0] / millis[1]);
    }
}

package io.parquetjdbc.benchmarks;

import io.parquetjdbc.workloads.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Changes a copy of a small and of a large TPC-H table. DuckDB cannot change a Parquet file, so it writes the changed rows to a new one. */
record ChangeSuite(Path tpchDirectory, Path outputDirectory, Pattern nameFilter) {
    /**
     * A statement on the table {@code $TABLE}, and the query of its result. {@code $KEY} is an integer column, and
     * {@code $TEXT} a string column.
     */
    private record Change(String name, String statement, String query) {}

    private static final List<Change> CHANGES = List.of(
            new Change(
                    "update few rows",
                    "UPDATE $TABLE SET $TEXT = 'x' WHERE $KEY = 7",
                    "SELECT * REPLACE (if($KEY = 7, 'x', $TEXT) AS $TEXT) FROM $TABLE"),
            new Change(
                    "update all rows",
                    "UPDATE $TABLE SET $KEY = $KEY + 1",
                    "SELECT * REPLACE ($KEY + 1 AS $KEY) FROM $TABLE"),
            new Change("delete few rows", "DELETE FROM $TABLE WHERE $KEY = 7", "FROM $TABLE WHERE $KEY <> 7"),
            new Change("delete a tenth", "DELETE FROM $TABLE WHERE $KEY % 10 = 0", "FROM $TABLE WHERE $KEY % 10 <> 0"),
            new Change(
                    "merge into",
                    "MERGE INTO $TABLE USING (SELECT range * 100 AS id FROM range(60000)) ON $KEY = id WHEN MATCHED THEN UPDATE SET $TEXT = 'x'",
                    "SELECT t.* REPLACE (if(id IS NULL, $TEXT, 'x') AS $TEXT) FROM $TABLE t LEFT JOIN (SELECT range * 100 AS id FROM range(60000)) ON $KEY = id"));

    void run(Connection duckdb, Connection parquetConnection) throws Exception {
        SuiteReport report = new SuiteReport("change");
        for (Change change : CHANGES) {
            measureChange(change, "supplier", "s_suppkey", "s_comment", duckdb, parquetConnection, report);
            measureChange(change, "orders", "o_orderkey", "o_comment", duckdb, parquetConnection, report);
        }
        report.printSummary();
    }

    /** Each run starts from the original file, which is linked so that restoring it costs nothing. */
    private void measureChange(
            Change change,
            String table,
            String key,
            String text,
            Connection duckdb,
            Connection parquetConnection,
            SuiteReport report)
            throws Exception {
        String name = change.name() + " of " + table;
        if (!nameFilter.matcher(name).find()) {
            return;
        }
        Path original = Files.copy(
                tpchDirectory.resolve(table + ".parquet"),
                outputDirectory.resolve("original.parquet"),
                StandardCopyOption.REPLACE_EXISTING);
        Path duckDbFile = outputDirectory.resolve("theirs.parquet");
        Path changedFile = outputDirectory.resolve("changed.parquet");
        BiFunction<String, Path, String> formatter = (sql, file) -> sql.replace("$TABLE", DuckDb.quoteLiteral(file))
                .replace("$KEY", key)
                .replace("$TEXT", text);
        List<BenchmarkRunner.BenchmarkTask> engineTasks = List.of(
                () -> WriteSuite.execute(
                        duckdb,
                        "COPY (" + formatter.apply(change.query(), original) + ") TO "
                                + DuckDb.quoteLiteral(duckDbFile)),
                () -> {
                    Files.deleteIfExists(changedFile);
                    Files.createLink(changedFile, original);
                    return WriteSuite.execute(parquetConnection, formatter.apply(change.statement(), changedFile));
                });
        report.addResult(
                name,
                BenchmarkRunner.measureMedianMillis(name, engineTasks),
                PeakMemory.measureTasks(duckdb, engineTasks));
        String digestQuery = "SELECT count(*), sum($KEY)::double, sum(length($TEXT))::double FROM $TABLE";
        BenchmarkRunner.checkResultsMatch(
                name,
                JdbcSuite.readDigest(duckdb, formatter.apply(digestQuery, duckDbFile)),
                JdbcSuite.readDigest(duckdb, formatter.apply(digestQuery, changedFile)));
    }
}
